//! What a student can ask for in a lesson's panel.

use crate::app::sandbox::Command;
use crate::lesson::Quantity;

/// What the student asked for.
pub enum LessonRequest {
    Leave,
    Turn(bool),
    Begin(usize),
    StartAgain,
    Predict(usize),
    Answer(String),
    Help,
    Set(Quantity, f64, Option<egui::Id>),
    Sandbox(Command),
}
