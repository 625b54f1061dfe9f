//! What the lab's panels share: what they read, and how they ask for changes.

use egui::{Align, Color32, ComboBox, Id, Key, Layout, RichText, Ui};

use super::findings::Findings;
use super::studies::Studies;
use crate::app::ui::Theme;
use crate::lab::input::log::{Answer, Log, LogError};
use crate::lab::reader::Function;
use crate::lab::{Case, Change, Typed};
pub(super) use crate::text::capitalised;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Tab {
    /// Only where there is no room for a panel.
    Case,
    #[default]
    Picture,
    Search,
    Trace,
    Advice,
}

/// Something asked of the lab that is more than a change to its case.
#[derive(Clone)]
pub enum LabRequest {
    Changes(Vec<Change>),
    Example(Box<Case>),
    /// A function, a formula or a log.
    Paste(String),
    OpenFile,
    Answer(Answer),
    /// Gives up a log that is waiting for an answer.
    Withdraw,
    Frame(usize),
    /// One of the pairs that the search found.
    Failure(usize),
    Tab(Tab),
    Adapters,
    /// A text, and what to call it.
    Copy(String, String),
    SavePicture,
}

/// What the panels asked for in one frame.
#[derive(Default)]
pub struct Requests {
    pub changes: Vec<Change>,
    /// The widget that is being dragged or typed in. Its changes are undone as one.
    pub gesture: Option<Id>,
    pub others: Vec<LabRequest>,
    pub fault: Option<String>,
}

impl Requests {
    pub fn change(&mut self, change: Change) {
        self.changes.push(change);
    }

    pub fn push(&mut self, request: LabRequest) {
        self.others.push(request);
    }

    pub fn continue_with(&mut self, gesture: Id, change: Change) {
        self.gesture = Some(gesture);
        self.change(change);
    }

    /// Reads the number that someone typed for `name`.
    pub fn typed(&mut self, name: &str, text: &str, change: impl FnOnce(Typed) -> Change) {
        let plain = crate::text::with_decimal_point(text).map_err(|doubt| doubt.to_string());
        match plain.and_then(|text| text.parse::<Typed>().map_err(|fault| fault.to_string())) {
            Ok(number) => self.change(change(number)),
            Err(fault) => self.fault = Some(format!("{name}: {fault}")),
        }
    }
}

/// What every panel is drawn from.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub case: &'a Case,
    pub findings: &'a Findings,
    pub studies: &'a Studies,
    pub log: Option<&'a Log>,
    /// The frame of the log that the pair is, unless it has been changed.
    pub frame: Option<usize>,
    /// What a pasted log must be told before it can be read.
    pub doubt: Option<&'a LogError>,
    /// Whether the test should still compute as the game did: nothing about that has been changed by
    /// hand since the log or the test came.
    pub heeds_the_game: bool,
    /// Whether a lesson has asked a question, which the lab's own next step would answer.
    pub is_a_question: bool,
    pub theme: &'a Theme,
}

impl<'a> View<'a> {
    pub fn function(self) -> Option<&'a Function> {
        self.case.judge().ok()?.code.function()
    }

    /// The name of the function that is tested, as the list of a text's tests has it.
    pub fn entry(self) -> Option<&'a str> {
        self.case.choices().entry.as_deref().or(self.function().map(|function| &*function.name))
    }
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
pub fn shape_colour(theme: &Theme, shape: usize) -> Color32 {
    [theme.series[0], theme.series[3]][shape]
}

/// Quiet text that explains what is beside it.
pub fn aside(text: impl Into<String>) -> RichText {
    RichText::new(text).size(12.0).weak()
}

/// A drop-down list. Each option has a label and may have a tip. Returns the one that was chosen.
pub fn pick<T>(
    ui: &mut Ui,
    salt: &str,
    current: RichText,
    width: f32,
    options: impl IntoIterator<Item = (T, String, &'static str)>,
) -> Option<T> {
    let (shown, mut chosen) = (current.text().to_owned(), None);
    let list = ComboBox::from_id_salt(salt).selected_text(current).width(width).height(420.0);
    list.truncate().show_ui(ui, |ui| {
        for (option, label, tip) in options {
            let row = ui.selectable_label(label == shown, label);
            if (if tip.is_empty() { row } else { row.on_hover_text(tip) }).clicked() {
                chosen = Some(option);
                ui.close();
            }
        }
    });
    chosen
}

/// Text in which backticks mark code. A star is a product here, and no emphasis.
pub fn in_code_marks(text: &str, colour: Color32) -> egui::text::LayoutJob {
    let mut job = egui::text::LayoutJob::default();
    for (index, piece) in text.split('`').enumerate() {
        let font = if index % 2 == 0 {
            egui::FontId::proportional(13.0)
        } else {
            egui::FontId::monospace(12.0)
        };
        let format = egui::TextFormat {
            line_height: Some(18.0),
            valign: Align::Center,
            ..egui::TextFormat::simple(font, colour)
        };
        job.append(piece, 0.0, format);
    }
    job
}

/// Buttons at the right, and text that wraps in the room that they leave.
pub fn beside_buttons(ui: &mut Ui, buttons: impl FnOnce(&mut Ui), text: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
                text(ui);
            });
        });
    });
}
