//! Rows of typed numbers and sliders.

use std::ops::RangeInclusive;

use egui::{Id, RichText, Ui, vec2};

use crate::app::sandbox::{Command, Request, Sandbox};
use crate::app::ui::widgets;
use crate::sim::Edit;
use crate::text::{brief, excerpt, full};

const LABEL_WIDTH: f32 = 80.0;
const UNIT_WIDTH: f32 = 26.0;

/// A label, and a control beside it.
pub fn row<T>(ui: &mut Ui, label: &str, tooltip: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let size = vec2(LABEL_WIDTH, ui.spacing().interact_size.y);
        ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
            ui.set_min_size(size);
            let label = ui.add(egui::Label::new(RichText::new(label).weak()).truncate());
            if !tooltip.is_empty() {
                label.on_hover_text(tooltip);
            }
        });
        control(ui)
    })
    .inner
}

/// A row with a number that can be typed at full precision.
pub struct Number<'a> {
    label: &'a str,
    unit: &'a str,
    tooltip: &'a str,
    value: Option<f64>,
    /// What stands in for no value. Only then may the field be left empty.
    default: Option<&'a str>,
    slider: Option<(RangeInclusive<f64>, bool)>,
    /// A number that is changing shows few digits until its field is entered.
    changing: bool,
}

/// What someone did to a [`Number`].
pub enum Entry {
    Typed(Option<f64>),
    Dragged(Id, f64),
    Unreadable(String),
}

impl<'a> Number<'a> {
    pub fn new(label: &'a str, value: impl Into<Option<f64>>, unit: &'a str) -> Self {
        Self {
            label,
            unit,
            tooltip: "",
            value: value.into(),
            default: None,
            slider: None,
            changing: false,
        }
    }

    pub fn about(self, tooltip: &'a str) -> Self {
        Self { tooltip, ..self }
    }

    pub fn or_else(self, default: &'a str) -> Self {
        Self { default: Some(default), ..self }
    }

    pub fn changing(self, changing: bool) -> Self {
        Self { changing, ..self }
    }

    /// Adds the slider that suits a setting of the world, if it has one.
    pub fn slider_for(self, setting: &str) -> Self {
        let slider = match setting {
            "epsilon" => Some((1e-12..=2.0, true)),
            "dt" => Some((1e-3..=0.5, true)),
            "restitution" | "friction" => Some((0.0..=1.0, false)),
            _ => None,
        };
        Self { slider, ..self }
    }

    pub fn show(self, ui: &mut Ui) -> Option<Entry> {
        let id = ui.scope_id().with(self.label);
        let is_brief = self.changing && !ui.memory(|memory| memory.has_focus(id));
        let text = self
            .value
            .map(|value| if is_brief { brief(value, 6) } else { full(value) })
            .unwrap_or_default();
        let typed = row(ui, self.label, self.tooltip, |ui| {
            let width =
                ui.available_width() - if self.unit.is_empty() { 0.0 } else { UNIT_WIDTH + 4.0 };
            let typed = widgets::text_field(ui, id, &text, width, self.default.unwrap_or_default());
            if !self.unit.is_empty() {
                ui.label(RichText::new(self.unit).small().weak());
            }
            typed
        });
        let dragged = self.slider.zip(self.value).and_then(|((range, logarithmic), mut value)| {
            row(ui, "", "", |ui| {
                ui.spacing_mut().slider_width = ui.available_width();
                let slider =
                    egui::Slider::new(&mut value, range).logarithmic(logarithmic).show_value(false);
                ui.add(slider.clamping(egui::SliderClamping::Edits))
                    .changed()
                    .then_some(Entry::Dragged(id, value))
            })
        });
        let read = |typed: String| match typed.trim().replace('−', "-").parse() {
            Ok(value) => Entry::Typed(Some(value)),
            Err(_) if typed.trim().is_empty() && self.default.is_some() => Entry::Typed(None),
            Err(_) => Entry::Unreadable(format!(
                "{} must be a number such as 1.5 or 2e-3, not “{}”",
                self.label,
                excerpt(&typed)
            )),
        };
        typed.map(read).or(dragged)
    }

    /// Shows the row, and makes the edit that a new value calls for.
    pub fn edit(
        self,
        ui: &mut Ui,
        sandbox: &mut Sandbox,
        edit: impl FnOnce(Option<f64>) -> Result<Edit, String>,
    ) {
        let command = match self.show(ui) {
            None => return,
            Some(Entry::Typed(value)) => edit(value).map(Command::Edit),
            Some(Entry::Dragged(id, value)) => {
                edit(Some(value)).map(|edit| Command::Adjust(id, edit))
            }
            Some(Entry::Unreadable(fault)) => Err(fault),
        };
        match command {
            Ok(command) => sandbox.run(command),
            Err(fault) => {
                sandbox.requests.push(Request::Fault(format!("Nothing was changed: {fault}.")))
            }
        }
    }
}
