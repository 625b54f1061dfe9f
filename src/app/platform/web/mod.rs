//! The browser. Miniquad's script does the drawing, and our own in `assets/web` does the rest.

mod clock;
pub mod files;
mod fonts;
mod host;
mod job;
pub mod page;
mod report;
pub mod storage;

use egui::Pos2;
use egui::os::OperatingSystem;
use macroquad::miniquad::conf;

use super::Arrival;
use super::signal::Signal;
pub use clock::Instant;
pub use fonts::fonts;
pub use job::{HAS_THREADS, Job, give_way, in_parallel};
use report::PageReport;

/// The page has looked for WebGL 2 by now.
pub fn check_display() -> Result<(), String> {
    Ok(())
}

/// The decimal mark of the browser's language. It names no separator of lists.
pub fn marks_of_the_region() -> [Option<char>; 2] {
    [host::ask("decimalMark", "").chars().next(), None]
}

/// Returns at once, and the page then asks for each frame. The window is as large as the page.
pub fn open<F: Future<Output = ()>>(
    _size: [u32; 2],
    run: impl FnOnce(Window) -> F + 'static,
) -> Result<(), String> {
    let platform =
        conf::Platform { webgl_version: conf::WebGLVersion::WebGL2, ..Default::default() };
    let conf = conf::Conf { high_dpi: true, icon: None, platform, ..Default::default() };
    macroquad::Window::from_config(conf, async { run(Window { scale: 1.0 }).await });
    std::panic::set_hook(Box::new(|panic| host::tell("panicked", &panic.to_string())));
    Ok(())
}

pub struct Window {
    scale: f32,
}

impl Window {
    pub fn operating_system(&self) -> OperatingSystem {
        OperatingSystem::from_user_agent(&host::ask("userAgent", ""))
    }

    /// The pixels in a point.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// What has happened since the last call.
    pub fn signals(&mut self) -> Vec<Signal> {
        let (scale, reports): (f32, Vec<PageReport>) =
            serde_json::from_str(&host::ask("reports", "")).expect("the page is of this version");
        self.scale = scale;
        reports.into_iter().map(Signal::from).collect()
    }

    /// A page cannot sleep. It rests by asking for no frame.
    pub fn rest(&mut self, _due: Option<Instant>, _has_news: impl FnMut() -> bool) -> bool {
        false
    }

    pub fn end_frame(&mut self, _started: Instant, next: Option<Instant>) {
        if let Some(next) = next {
            let delay = next.saturating_duration_since(Instant::now());
            host::tell("wakeAfter", &delay.as_millis().to_string());
        }
    }

    pub fn set_title(&mut self, title: &str) {
        host::tell("setTitle", title);
    }

    /// Where text is being typed, if it is. A tablet shows its keyboard then.
    pub fn set_caret(&mut self, caret: Option<Pos2>) {
        let place = caret.map(|at| [at.x / self.scale, at.y / self.scale]);
        host::tell("setCaret", &serde_json::json!(place).to_string());
    }

    /// Returns the refusal, if there is one by now.
    pub fn copy(&mut self, text: &str) -> Option<Signal> {
        host::call("copy", text, &[]).err().map(refusal)
    }

    /// The clipboard's text comes as a later signal.
    pub fn paste(&mut self) -> Option<Signal> {
        host::call("paste", "", &[]).err().map(refusal)
    }
}

fn refusal(fault: std::io::Error) -> Signal {
    Signal::Arrival(Arrival::Fault(fault.to_string()))
}
