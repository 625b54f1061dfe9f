//! The loop of frames. One is laid out only when something has changed.

use std::cell::RefCell;
use std::rc::Rc;

use egui::{CursorIcon, OutputCommand, PlatformOutput, ViewportCommand};
use macroquad::miniquad::{self, window};

use super::input::Input;
use super::painter::Painter;
use super::signal::Signal;
use super::system::Window;
use super::{Instant, Program};

/// Macroquad's own graphics context.
#[allow(unsafe_code)]
fn with_graphics<T>(draw: impl FnOnce(&mut dyn miniquad::RenderingBackend) -> T) -> T {
    // SAFETY: this runs on the window's thread, the borrow ends with the call, and no caller
    // reaches macroquad's context another way while it lasts.
    draw(unsafe { macroquad::window::get_internal_gl() }.quad_context)
}

struct Frames {
    context: egui::Context,
    window: Window,
    input: Input,
    painter: Painter,
    fixed_size: Option<[u32; 2]>,
    /// When egui wants the next frame, if it does.
    due: Option<Instant>,
    /// The size in pixels, and the scale, of the last frame that was laid out.
    laid_out: ([u32; 2], f32),
    title: String,
    cursor: miniquad::CursorIcon,
}

pub async fn run<P: Program>(
    program: Rc<RefCell<P>>,
    window: Window,
    fixed_size: Option<[u32; 2]>,
) {
    let context = egui::Context::default();
    context.set_os(window.operating_system());
    program.borrow_mut().prepare(&context);
    macroquad::input::prevent_quit();
    let mut frames = Frames {
        input: Input::new(context.os().is_mac()),
        context,
        window,
        painter: with_graphics(Painter::new),
        fixed_size,
        due: Some(Instant::now()),
        laid_out: ([0, 0], 0.0),
        title: String::new(),
        cursor: miniquad::CursorIcon::Default,
    };
    while !program.borrow().is_finished() {
        frames.step(&mut *program.borrow_mut());
        macroquad::window::next_frame().await;
    }
}

impl Frames {
    fn step(&mut self, program: &mut impl Program) {
        if macroquad::input::is_quit_requested() {
            program.close_requested();
            self.due = Some(Instant::now());
        }
        if !self.is_wanted() && self.window.rest(self.due, || program.has_news()) {
            self.due = Some(Instant::now());
        }
        let started = Instant::now();
        if self.is_wanted() {
            self.lay_out(program);
        }
        let (size, scale) = (self.laid_out.0, self.context.pixels_per_point());
        if program.wants_picture() {
            let picture = with_graphics(|graphics| self.painter.picture(graphics, size, scale));
            program.take_picture(&picture);
            self.due = Some(started);
        }
        with_graphics(|graphics| self.painter.paint(graphics, None, size, scale));
        self.window
            .end_frame(started, if self.input.is_pending() { Some(started) } else { self.due });
    }

    fn size_and_scale(&self) -> ([u32; 2], f32) {
        let (width, height) = window::screen_size();
        match self.fixed_size {
            Some(size) => (size, 1.0),
            None => ([width, height].map(|side| side.max(1.0) as u32), self.window.scale()),
        }
    }

    /// Takes in the window's signals, and says whether a new frame is called for.
    fn is_wanted(&mut self) -> bool {
        let signals = self.window.signals();
        self.take(signals);
        self.input.is_pending()
            || self.size_and_scale() != self.laid_out
            || self.due.is_some_and(|due| due <= Instant::now())
    }

    fn take(&mut self, signals: impl IntoIterator<Item = Signal>) {
        let pixels_per_point = self.window.scale() * self.context.zoom_factor();
        for signal in signals.into_iter().filter(|_| self.fixed_size.is_none()) {
            self.input.take(signal, pixels_per_point, &mut || self.window.paste());
        }
    }

    fn lay_out(&mut self, program: &mut impl Program) {
        let (started, (size, scale)) = (Instant::now(), self.size_and_scale());
        self.input.arrivals.drain(..).for_each(|arrival| program.receive(arrival));
        let raw = self.input.next_frame(size, scale, self.context.zoom_factor());
        let mut output = self.context.run_ui(raw, |ui| program.ui(ui));
        let delay = output.viewport_output.values().map(|viewport| viewport.repaint_delay).min();
        self.due = delay.and_then(|delay| started.checked_add(delay));
        self.laid_out = (size, scale);

        self.obey(&output.platform_output);
        let mut commands = output.viewport_output.values().flat_map(|viewport| &viewport.commands);
        if commands.any(|command| matches!(command, ViewportCommand::RequestPaste)) {
            let pasted = self.window.paste();
            self.take(pasted);
        }
        let title = program.title();
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let primitives = self.context.tessellate(output.shapes, output.pixels_per_point);
        with_graphics(|graphics| {
            self.painter.update_textures(graphics, &mut output.textures_delta);
            self.painter.upload(graphics, &primitives);
        });
    }

    /// Carries out what egui asks of the system.
    fn obey(&mut self, output: &PlatformOutput) {
        for command in &output.commands {
            if let OutputCommand::CopyText(text) = command {
                let refusal = self.window.copy(text);
                self.take(refusal);
            }
        }
        let scale = self.context.pixels_per_point();
        self.window.set_caret(output.ime.map(|ime| ime.cursor_rect.left_bottom() * scale));
        let cursor = match output.cursor_icon {
            CursorIcon::Text => miniquad::CursorIcon::Text,
            CursorIcon::PointingHand | CursorIcon::Grab => miniquad::CursorIcon::Pointer,
            CursorIcon::Move | CursorIcon::Grabbing => miniquad::CursorIcon::Move,
            CursorIcon::Crosshair => miniquad::CursorIcon::Crosshair,
            CursorIcon::ResizeHorizontal | CursorIcon::ResizeColumn => {
                miniquad::CursorIcon::EWResize
            }
            CursorIcon::ResizeVertical | CursorIcon::ResizeRow => miniquad::CursorIcon::NSResize,
            _ => miniquad::CursorIcon::Default,
        };
        // Windows obeys at once, even while the pointer is on the frame with a cursor of its own.
        if std::mem::replace(&mut self.cursor, cursor) != cursor {
            window::set_mouse_cursor(cursor);
        }
    }
}
