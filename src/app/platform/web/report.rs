//! The page's events, as `assets/web/input.js` writes them in JSON. Positions are in pixels.

use egui::{Key, MouseWheelUnit, PointerButton, TouchPhase, pos2, vec2};

use crate::app::platform::Arrival;
use crate::app::platform::keys::{Held, Keystroke};
use crate::app::platform::signal::Signal;

#[derive(serde::Deserialize)]
pub enum PageReport {
    Held(Held),
    /// The event's `key` and `code`.
    Key(String, String),
    Text(String),
    Composing(String),
    Composed(String),
    Paste(String),
    Moved(f32, f32),
    Button(#[serde(with = "ButtonName")] PointerButton, f32, f32, bool),
    Left,
    /// With whether it is in lines, and not in points.
    Wheel(f32, f32, bool),
    Zoom(f32),
    Touch(i64, #[serde(with = "PhaseName")] TouchPhase, f32, f32),
    Interrupted,
    Arrival(Arrival),
}

#[derive(serde::Deserialize)]
#[serde(remote = "PointerButton")]
enum ButtonName {
    Primary,
    Secondary,
    Middle,
    Extra1,
    Extra2,
}

#[derive(serde::Deserialize)]
#[serde(remote = "TouchPhase")]
enum PhaseName {
    Start,
    Move,
    End,
    Cancel,
}

impl From<PageReport> for Signal {
    fn from(report: PageReport) -> Self {
        match report {
            PageReport::Held(held) => Self::Held(held),
            PageReport::Key(key, code) => Self::Key(match key.parse() {
                Ok(typed) => Keystroke { typed: Some(typed), place: Key::from_name(&code) },
                Err(_) => Keystroke { typed: None, place: Key::from_name(&key) },
            }),
            PageReport::Text(text) => Self::Text(text),
            PageReport::Composing(text) => Self::Composing(text),
            PageReport::Composed(text) => Self::Composed(text),
            PageReport::Paste(text) => Self::Paste(text),
            PageReport::Moved(x, y) => Self::Moved(pos2(x, y)),
            PageReport::Button(button, x, y, pressed) => Self::Button(button, pos2(x, y), pressed),
            PageReport::Left => Self::Left,
            PageReport::Wheel(x, y, true) => Self::Wheel(MouseWheelUnit::Line, vec2(x, y)),
            PageReport::Wheel(x, y, false) => Self::Wheel(MouseWheelUnit::Point, vec2(x, y)),
            PageReport::Zoom(factor) => Self::Zoom(factor),
            PageReport::Touch(id, phase, x, y) => Self::Touch(id as u64, phase, pos2(x, y)),
            PageReport::Interrupted => Self::Interrupted,
            PageReport::Arrival(arrival) => Self::Arrival(arrival),
        }
    }
}
