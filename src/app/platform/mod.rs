//! All that differs from one system to another: the window and its input, drawing, the clock,
//! jobs, storage and the clipboard.
//!
//! `desktop` and `web` offer the same few names, and one of them is compiled as `system`. Their
//! windows report [`Signal`](signal::Signal)s, and all that follows from those is shared.

mod frames;
mod input;
mod keys;
mod painter;
mod signal;
mod sprites;
#[cfg_attr(not(target_arch = "wasm32"), path = "desktop/mod.rs")]
#[cfg_attr(target_arch = "wasm32", path = "web/mod.rs")]
mod system;
mod touch;

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use egui::ColorImage;

pub use sprites::{Paint, Pattern, PolygonSprite, Sprite, Sprites, paint_shifted, paint_sprites};
pub use system::{
    HAS_THREADS, Instant, Job, check_display, files, fonts, give_way, in_parallel,
    marks_of_the_region, page, storage,
};

/// The window's name, until it shows something that has one.
pub const NAME: &str = "Tangency";

/// Something that reaches the program from outside its window.
#[derive(Clone, Debug, PartialEq, serde::Deserialize)]
pub enum Arrival {
    /// It was dropped on the window, or chosen in the browser's own dialog.
    File(PathBuf),
    /// The part of the page's address after `#` has been changed to this.
    Link(String),
    /// Back or Forward has led to an entry with this link, and this text from [`page::enter`].
    Visit(String, String),
    /// The browser would not copy a text, so the page shows it to be copied by hand.
    NotCopied,
    /// Another tab has changed what is in storage.
    Stored,
    /// The page is out of sight, and may be closed without another frame.
    Hidden,
    /// What the system would not do, in words for the user.
    Fault(String),
}

/// What runs in the window.
pub trait Program {
    /// Called once, before the first frame.
    fn prepare(&mut self, _context: &egui::Context) {}
    /// Asked often while the window is idle: whether something outside it calls for a frame.
    fn has_news(&mut self) -> bool {
        false
    }
    fn receive(&mut self, _arrival: Arrival) {}
    fn ui(&mut self, ui: &mut egui::Ui);
    fn title(&self) -> String {
        NAME.into()
    }
    /// The user has asked the window to close.
    fn close_requested(&mut self);
    fn is_finished(&self) -> bool;
    /// Whether to hand a picture of the frame that was just laid out to [`Program::take_picture`].
    fn wants_picture(&self) -> bool;
    fn take_picture(&mut self, picture: &ColorImage);
}

/// Opens a window of `size` points, or as much as the screen has room for, and runs `program` until
/// it is finished. With `fixed_size`, the frame is laid out at exactly `size` pixels whatever becomes
/// of the window, and there is no input.
///
/// It gives the finished program back. In a browser it gives nothing, and the program runs on.
pub fn run<P: Program + 'static>(
    program: P,
    size: [u32; 2],
    fixed_size: bool,
) -> Result<Option<P>, String> {
    let program = Rc::new(RefCell::new(program));
    let shared = Rc::clone(&program);
    system::open(size, move |window| frames::run(shared, window, fixed_size.then_some(size)))?;
    Ok(Rc::into_inner(program).map(RefCell::into_inner))
}
