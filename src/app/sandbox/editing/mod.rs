//! Carrying out the commands that change bodies and settings.

mod build;
mod editor;
mod hand;
mod room;

pub use build::build;
pub use editor::Editor;
pub use hand::{hand, let_go};
