//! Linux, Windows and macOS. The window is macroquad's, and `native` adds what miniquad leaves out.

pub mod files;
mod fonts;
mod icon;
mod job;
#[cfg_attr(target_os = "linux", path = "x11/mod.rs")]
#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
mod native;
pub mod page;
mod rest;
pub mod storage;

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
pub use std::time::Instant;

use arboard::Clipboard;
use egui::Pos2;
use egui::os::OperatingSystem;
use macroquad::miniquad::{conf, window};

use super::signal::Signal;
use super::{Arrival, NAME};
pub use fonts::fonts;
pub use job::{HAS_THREADS, Job, give_way, in_parallel};
use native::Native;
pub use native::marks_of_the_region;
use rest::Rest;

/// Frames are no closer than this, even where the driver does not wait for the display.
const SHORTEST_FRAME: Duration = Duration::from_millis(6);

const INSTEAD: &str =
    "The commands run, check, classify, advise, picture, animate and scenes need no display.";

pub fn check_display() -> Result<(), String> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err(format!(
            "there is no display: DISPLAY is not set. Start from a desktop with X11 or XWayland, \
             or put xvfb-run before the command. {INSTEAD}"
        ));
    }
    Ok(())
}

/// Opens a window of `size` points, and returns when the future that `run` makes has ended.
/// Macroquad panics when it cannot open one, so that panic is turned into advice.
pub fn open<F: Future<Output = ()>>(
    size: [u32; 2],
    run: impl FnOnce(Window) -> F + 'static,
) -> Result<(), String> {
    static OPENED: AtomicBool = AtomicBool::new(false);
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if OPENED.load(Ordering::Relaxed) {
            report(info);
        }
    }));
    Native::prepare();
    let (window_title, [width, height]) = Native::first_title_and_size(size);
    let conf = conf::Conf {
        window_title,
        window_width: width as i32,
        window_height: height as i32,
        high_dpi: true,
        icon: icon::icon(),
        platform: conf::Platform { linux_wm_class: "tangency", ..Default::default() },
        ..Default::default()
    };
    let fault = Rc::new(RefCell::new(None));
    let noted = Rc::clone(&fault);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            OPENED.store(true, Ordering::Relaxed);
            match Native::attach(size) {
                Ok(native) => {
                    run(Window { rest: Rest::new(native.longest_rest()), native, clipboard: None })
                        .await
                }
                Err(fault) => drop(noted.replace(Some(fault))),
            }
        });
    }));
    let cause = match outcome {
        Ok(()) => fault.take(),
        Err(cause) if OPENED.swap(true, Ordering::Relaxed) => panic::resume_unwind(cause),
        Err(cause) => {
            let literal = cause.downcast_ref::<&str>().copied().unwrap_or("no OpenGL context");
            Some(cause.downcast_ref::<String>().map_or(literal, String::as_str).into())
        }
    };
    cause.map_or(Ok(()), |cause| {
        Err(format!("cannot open a window on this display ({cause}). {} {INSTEAD}", native::ADVICE))
    })
}

/// The pixels of a window of `size` points, cut down to the pixels that there is room for.
fn fitted(size: [u32; 2], scale: f32, room: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| ((size[axis] as f32 * scale).round() as u32).min(room[axis]).max(1))
}

pub struct Window {
    native: Native,
    rest: Rest,
    /// Opened at its first use, and then kept: on X11, what was copied lives only as long as it does.
    clipboard: Option<Clipboard>,
}

impl Window {
    pub fn operating_system(&self) -> OperatingSystem {
        OperatingSystem::from_target_os()
    }

    /// The pixels in a point.
    pub fn scale(&self) -> f32 {
        window::dpi_scale()
    }

    /// What has happened since the last call.
    pub fn signals(&mut self) -> Vec<Signal> {
        // Macroquad would keep every character that was ever typed.
        macroquad::input::clear_input_queue();
        self.native.signals()
    }

    /// Sleeps until there is input, or `due`. Says whether `has_news` cut the sleep short.
    pub fn rest(&mut self, due: Option<Instant>, has_news: impl FnMut() -> bool) -> bool {
        self.rest.wait(due, |patience| self.native.await_input(patience), has_news)
    }

    pub fn end_frame(&mut self, started: Instant, next: Option<Instant>) {
        if next.is_some_and(|next| next <= Instant::now()) {
            self.rest.note_activity();
        }
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(started.elapsed()));
    }

    pub fn set_title(&mut self, title: &str) {
        self.native.set_title(title);
    }

    /// Where text is being typed, if it is. At other times an input method must leave the keys alone.
    pub fn set_caret(&mut self, caret: Option<Pos2>) {
        self.native.set_caret(caret);
    }

    /// Returns the refusal, if there is one.
    pub fn copy(&mut self, text: &str) -> Option<Signal> {
        let fault = self.clipboard().and_then(|clipboard| clipboard.set_text(text)).err()?;
        Some(Signal::Arrival(Arrival::Fault(format!("Nothing was copied. {fault}"))))
    }

    /// Returns the clipboard's text, or the refusal.
    pub fn paste(&mut self) -> Option<Signal> {
        Some(match self.clipboard().and_then(Clipboard::get_text) {
            Ok(text) => Signal::Paste(text),
            Err(fault) => Signal::Arrival(Arrival::Fault(format!("Nothing was pasted. {fault}"))),
        })
    }

    fn clipboard(&mut self) -> Result<&mut Clipboard, arboard::Error> {
        let clipboard = self.clipboard.take().map_or_else(Clipboard::new, Ok)?;
        Ok(self.clipboard.insert(clipboard))
    }
}
