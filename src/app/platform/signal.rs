//! What a window reports, in the same terms on every system. Positions are in pixels.

use egui::{MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2};

use super::Arrival;
use super::keys::{Held, Keystroke};

// No one system has a use for them all.
#[allow(dead_code)]
#[derive(Clone, Debug, PartialEq)]
pub enum Signal {
    /// The modifier keys as they are from now on.
    Held(Held),
    /// A key went down, or repeated. The text that it types is a signal of its own.
    Key(Keystroke),
    Text(String),
    /// What an input method has so far. It takes the place of what it had before.
    Composing(String),
    /// What it has ended with.
    Composed(String),
    Paste(String),
    Moved(Pos2),
    /// With whether it went down. While one is down, the pointer is followed outside the window.
    Button(PointerButton, Pos2, bool),
    /// The pointer is no longer over the window.
    Left,
    Wheel(MouseWheelUnit, Vec2),
    /// A pinch on a trackpad, by this factor.
    Zoom(f32),
    /// With a number that tells the fingers apart.
    Touch(u64, TouchPhase, Pos2),
    /// Input goes elsewhere now, so no release will be seen for what is held.
    Interrupted,
    Arrival(Arrival),
}
