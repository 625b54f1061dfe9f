//! The bridge between macroquad and egui: the window, its input, and drawing.

mod input;
mod painter;
mod rest;
mod sprites;

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use egui::{ClippedPrimitive, ColorImage, CursorIcon, OutputCommand, ViewportCommand};
use macroquad::miniquad::{self, window};

use input::Input;
use painter::Painter;
use rest::Rest;
pub use sprites::{Paint, Pattern, PolygonSprite, Sprite, paint_sprites};

/// Frames are no closer than this, even where the driver does not wait for the display.
const SHORTEST_FRAME: Duration = Duration::from_millis(6);

const INSTEAD: &str = "The commands run, classify, advise and scenes need no display.";

/// What runs in the window.
pub trait Program {
    /// Called once, before the first frame.
    fn prepare(&mut self, _context: &egui::Context) {}
    /// Asked often while the window is idle: whether something outside it calls for a frame.
    fn has_news(&mut self) -> bool {
        false
    }
    fn ui(&mut self, ui: &mut egui::Ui);
    /// The user has asked the window to close.
    fn close_requested(&mut self);
    fn is_finished(&self) -> bool;
    /// Whether to hand a picture of the frame that was just laid out to [`Program::take_picture`].
    fn wants_picture(&self) -> bool;
    fn take_picture(&mut self, picture: &ColorImage);
}

pub fn check_display() -> Result<(), String> {
    if cfg!(target_os = "linux") && std::env::var_os("DISPLAY").is_none_or(|name| name.is_empty()) {
        return Err(format!(
            "there is no display: DISPLAY is not set. Start from a desktop with X11 or XWayland, \
             or put xvfb-run before the command. {INSTEAD}"
        ));
    }
    Ok(())
}

/// Opens a window and runs `program` until it is finished. With `fixed_size`, the frame is laid out
/// at exactly `size` pixels whatever becomes of the window, and there is no input.
pub fn run<P: Program + 'static>(
    program: P,
    size: [u32; 2],
    fixed_size: bool,
) -> Result<P, String> {
    let program = Rc::new(RefCell::new(program));
    let shared = Rc::clone(&program);
    open(size, async move {
        if !fixed_size {
            scale_window(size);
        }
        frames(&shared, fixed_size.then_some(size)).await
    })?;
    Rc::into_inner(program).map(RefCell::into_inner).ok_or_else(|| "the window closed early".into())
}

/// X11 opens a window at a size in pixels, which is cramped on a HiDPI screen. The other systems
/// scale it themselves.
fn scale_window(size: [u32; 2]) {
    let scale = window::dpi_scale();
    if cfg!(target_os = "linux") && scale > 1.0 {
        let [width, height] = size.map(|side| (side as f32 * scale) as u32);
        window::set_window_size(width, height);
    }
}

/// Runs a macroquad future in a window. Macroquad panics when it cannot open one, so that panic
/// is turned into advice.
pub fn open(size: [u32; 2], future: impl Future<Output = ()> + 'static) -> Result<(), String> {
    static OPENED: AtomicBool = AtomicBool::new(false);
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if OPENED.load(Ordering::Relaxed) {
            report(info);
        }
    }));
    let conf = miniquad::conf::Conf {
        window_title: "Tangency".into(),
        window_width: size[0] as i32,
        window_height: size[1] as i32,
        high_dpi: true,
        icon: None,
        ..Default::default()
    };
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async {
            OPENED.store(true, Ordering::Relaxed);
            future.await;
        });
    }));
    let Err(cause) = outcome else { return Ok(()) };
    if OPENED.swap(true, Ordering::Relaxed) {
        panic::resume_unwind(cause);
    }
    let cause = cause.downcast_ref::<String>().map_or("no OpenGL context", String::as_str);
    Err(format!(
        "cannot open a window on this display ({cause}). It needs a running display and OpenGL; \
         on Debian or Ubuntu, install libgl1, libgl1-mesa-dri, libx11-6, libxi6 and libxkbcommon0. \
         {INSTEAD}"
    ))
}

/// Macroquad's own graphics context.
#[allow(unsafe_code)]
fn with_graphics<T>(draw: impl FnOnce(&mut dyn miniquad::RenderingBackend) -> T) -> T {
    // SAFETY: this runs on the window's thread, the borrow ends with the call, and no caller
    // reaches macroquad's context another way while it lasts.
    draw(unsafe { macroquad::window::get_internal_gl() }.quad_context)
}

async fn frames<P: Program>(program: &RefCell<P>, fixed_size: Option<[u32; 2]>) {
    let context = egui::Context::default();
    program.borrow_mut().prepare(&context);
    let mut painter = with_graphics(Painter::new);
    let (mut input, mut rest) = (Input::new(), Rest::new());
    let mut primitives: Vec<ClippedPrimitive> = Vec::new();
    let (mut changed, mut due, mut laid_out) = (Instant::now(), Some(Instant::now()), [0, 0]);
    macroquad::input::prevent_quit();

    while !program.borrow().is_finished() {
        let started = Instant::now();
        let (width, height) = window::screen_size();
        let size = fixed_size.unwrap_or([width as u32, height as u32]).map(|side| side.max(1));
        let scale = if fixed_size.is_some() { 1.0 } else { window::dpi_scale() };
        let mut raw = input.collect(size, scale, context.zoom_factor());
        if fixed_size.is_some() {
            raw.events.clear();
        }
        if macroquad::input::is_quit_requested() {
            program.borrow_mut().close_requested();
            due = Some(started);
        }

        if !raw.events.is_empty() || size != laid_out || due.is_some_and(|due| due <= started) {
            let mut output = context.run_ui(raw, |ui| program.borrow_mut().ui(ui));
            let delay =
                output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
            due = delay.and_then(|delay| started.checked_add(delay));
            (changed, laid_out) = (started, size);
            obey(&output.platform_output);
            let mut commands =
                output.viewport_output.values().flat_map(|viewport| &viewport.commands);
            if commands.any(|command| matches!(command, ViewportCommand::RequestPaste)) {
                input.paste();
            }
            primitives = context.tessellate(output.shapes, output.pixels_per_point);
            with_graphics(|graphics| painter.update_textures(graphics, &mut output.textures_delta));
        } else if rest.wait(changed, due, || program.borrow_mut().has_news()) {
            due = Some(started);
        }
        let scale = context.pixels_per_point();
        if program.borrow().wants_picture() {
            let picture =
                with_graphics(|graphics| painter.picture(graphics, &primitives, size, scale));
            program.borrow_mut().take_picture(&picture);
            due = Some(started);
        }
        with_graphics(|graphics| painter.paint(graphics, None, &primitives, size, scale));
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(started.elapsed()));
        macroquad::window::next_frame().await;
    }
}

/// Carries out what egui asks of the system.
fn obey(output: &egui::PlatformOutput) {
    for command in &output.commands {
        if let OutputCommand::CopyText(text) = command {
            window::clipboard_set(text);
        }
    }
    window::set_mouse_cursor(match output.cursor_icon {
        CursorIcon::Text => miniquad::CursorIcon::Text,
        CursorIcon::PointingHand | CursorIcon::Grab => miniquad::CursorIcon::Pointer,
        CursorIcon::Move | CursorIcon::Grabbing => miniquad::CursorIcon::Move,
        CursorIcon::Crosshair => miniquad::CursorIcon::Crosshair,
        CursorIcon::ResizeHorizontal | CursorIcon::ResizeColumn => miniquad::CursorIcon::EWResize,
        CursorIcon::ResizeVertical | CursorIcon::ResizeRow => miniquad::CursorIcon::NSResize,
        _ => miniquad::CursorIcon::Default,
    });
}
