//! What the lab's panels share: what they read, and how they ask for changes.

use egui::{Id, Key, Ui};

use super::findings::Findings;
use crate::app::ui::Theme;
use crate::lab::{Case, Change, Typed};

/// What the panels asked for in one frame.
#[derive(Default)]
pub struct Requests {
    pub changes: Vec<Change>,
    /// The widget that is being dragged or typed in. Its changes are undone as one.
    pub gesture: Option<Id>,
    pub case: Option<Case>,
    pub pasted: Option<String>,
    pub picture: bool,
    pub news: Option<&'static str>,
    pub fault: Option<String>,
}

impl Requests {
    pub fn change(&mut self, change: Change) {
        self.changes.push(change);
    }

    pub fn continue_with(&mut self, gesture: Id, change: Change) {
        self.gesture = Some(gesture);
        self.change(change);
    }

    /// Reads the number that someone typed for `name`.
    pub fn typed(&mut self, name: &str, text: &str, change: impl FnOnce(Typed) -> Change) {
        match text.parse() {
            Ok(number) => self.change(change(number)),
            Err(fault) => self.fault = Some(format!("{name}: {fault}")),
        }
    }
}

/// What every panel is drawn from.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub case: &'a Case,
    pub findings: &'a Findings,
    pub theme: &'a Theme,
}

/// How many floats two opposite arrow keys ask for: one a press, or ten with Shift.
pub fn arrow_steps(ui: &Ui, down: Key, up: Key) -> Option<i32> {
    let steps = ui.input_mut(|input| {
        let mut presses = |key| {
            10 * input.count_and_consume_key(egui::Modifiers::SHIFT, key)
                + input.count_and_consume_key(egui::Modifiers::NONE, key)
        };
        presses(up) as i32 - presses(down) as i32
    });
    (steps != 0).then_some(steps)
}

/// The colour that stands for shape 0 or 1.
pub fn shape_colour(theme: &Theme, shape: usize) -> egui::Color32 {
    [theme.series[0], theme.series[3]][shape]
}
