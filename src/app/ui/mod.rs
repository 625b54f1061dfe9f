//! What every view is made of: the theme, fonts, and shared widgets.

mod file_picker;
pub mod fonts;
pub mod icons;
mod notices;
mod picture;
mod question;
mod screen;
mod theme;
pub mod widgets;

pub use file_picker::FilePicker;
pub use notices::Notices;
pub use picture::save_png;
pub use question::{ask, dialog, strip};
pub use screen::{FINGER, Screen, is_touched};
pub use theme::Theme;
#[cfg(test)]
pub use theme::{LEAST_CONTRAST, contrast};
