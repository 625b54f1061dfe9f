//! Rows of typed numbers, sliders and swatches.

use std::ops::RangeInclusive;

use egui::{Id, RichText, Sense, Ui, Vec2, vec2};

use crate::app::sandbox::change::Refusal;
use crate::app::sandbox::command::Command;
use crate::app::sandbox::numbers::short;
use crate::app::ui::{Theme, widgets};
use crate::scene::colour::{self, Colour};
use crate::sim::WorldProperty;
use crate::text::{excerpt, full, narrowed, with_decimal_point, with_unit};

const LABEL_WIDTH: f32 = 80.0;
const GAP: f32 = 4.0;
/// The digits of a number whose field has not been entered.
const DIGITS: usize = 4;

/// A label, and a control beside it.
pub fn row<T>(ui: &mut Ui, label: &str, tooltip: &str, control: impl FnOnce(&mut Ui) -> T) -> T {
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = GAP;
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

/// A number that is short until its field is entered, and then has every digit.
pub struct Number<'a> {
    name: &'a str,
    unit: &'a str,
    tooltip: &'a str,
    value: Option<f64>,
    /// What an empty field says.
    hint: &'a str,
    may_be_empty: bool,
    /// Whether the value is only the rounding of a result, and shows as zero.
    is_rounding: bool,
    /// Its range, and whether it is logarithmic.
    slider: Option<(RangeInclusive<f64>, bool)>,
}

/// What someone did to a [`Number`].
pub enum NumberEdit {
    Typed(Option<f64>),
    Dragged(Id, f64),
    Unreadable(Refusal),
}

impl NumberEdit {
    /// The command that `make` gives for the new value and its gesture, or else the refusal.
    pub fn command<C: Into<Command>>(
        self,
        make: impl FnOnce(Option<f64>, Option<Id>) -> Result<C, Refusal>,
    ) -> Command {
        let made = match self {
            Self::Typed(value) => make(value, None),
            Self::Dragged(gesture, value) => make(Some(value), Some(gesture)),
            Self::Unreadable(refusal) => Err(refusal),
        };
        made.map_or_else(Into::into, Into::into)
    }
}

impl<'a> Number<'a> {
    pub fn new(name: &'a str, value: impl Into<Option<f64>>, unit: &'a str) -> Self {
        let value = value.into();
        Self {
            name,
            unit,
            tooltip: "",
            value,
            hint: "",
            may_be_empty: false,
            is_rounding: false,
            slider: None,
        }
    }

    pub fn about(self, tooltip: &'a str) -> Self {
        Self { tooltip, ..self }
    }

    pub fn hint(self, hint: &'a str) -> Self {
        Self { hint, ..self }
    }

    /// Lets the field be left empty, for the default that `hint` names.
    pub fn or_else(self, hint: &'a str) -> Self {
        Self { hint, may_be_empty: true, ..self }
    }

    pub fn rounding(self, is_rounding: bool) -> Self {
        Self { is_rounding, ..self }
    }

    /// Adds the slider that suits a setting of the world, if it has one.
    pub fn slider_for(self, setting: WorldProperty) -> Self {
        let slider = match setting {
            WorldProperty::Epsilon => Some((1e-12..=2.0, true)),
            WorldProperty::Dt => Some((1e-3..=0.5, true)),
            WorldProperty::Restitution | WorldProperty::Friction => Some((0.0..=1.0, false)),
            WorldProperty::Gravity => None,
        };
        Self { slider, ..self }
    }

    pub fn with_slider(self, range: RangeInclusive<f64>, logarithmic: bool) -> Self {
        Self { slider: Some((range, logarithmic)), ..self }
    }

    /// A row of its own, with the slider beside the field.
    pub fn show(self, ui: &mut Ui) -> Option<NumberEdit> {
        row(ui, self.name, self.tooltip, |ui| self.fill(ui, 78.0))
    }

    /// Fills the rest of a row. With a slider, the field is `width` wide.
    pub fn fill(&self, ui: &mut Ui, width: f32) -> Option<NumberEdit> {
        let Some(((range, logarithmic), mut value)) = self.slider.clone().zip(self.value) else {
            return self.field(ui, ui.available_width());
        };
        let typed = self.field(ui, width);
        ui.add_space(2.0);
        ui.spacing_mut().slider_width = ui.available_width();
        let slider =
            egui::Slider::new(&mut value, range).logarithmic(logarithmic).show_value(false);
        let is_dragged = ui.add(slider.clamping(egui::SliderClamping::Edits)).changed();
        typed.or(is_dragged.then(|| NumberEdit::Dragged(ui.scope_id().with(self.name), value)))
    }

    /// The field alone.
    pub fn field(&self, ui: &mut Ui, width: f32) -> Option<NumberEdit> {
        let brief = |value: f64| {
            // A count is whole, however long.
            let digits = if value.fract() == 0.0 && value.abs() < 1e7 { 7 } else { DIGITS };
            let value = if self.is_rounding { 0.0 } else { value };
            let text = |digits| with_unit(short(value, digits), self.unit);
            // A digit that was cut off would not be rounded.
            let fits = |text: &String| widgets::fitting_font(ui, text, width).is_some();
            (2..=digits).rev().map(text).find(fits).unwrap_or_else(|| text(digits.min(DIGITS)))
        };
        let texts = self.value.map(|value| [brief(value), full(value + 0.0)]).unwrap_or_default();
        let id = ui.scope_id().with(self.name);
        let typed = widgets::brief_field(ui, id, [&texts[0], &texts[1]], width, self.hint)?;
        let text = narrowed(&typed);
        let number = match with_decimal_point(text.strip_suffix(self.unit).unwrap_or(&text)) {
            Ok(number) => number,
            Err(doubt) => {
                return Some(NumberEdit::Unreadable(Refusal::Unreadable(doubt.to_string())));
            }
        };
        Some(match number.parse() {
            Ok(value) => NumberEdit::Typed(Some(value)),
            Err(_) if number.is_empty() && self.may_be_empty => NumberEdit::Typed(None),
            Err(_) => NumberEdit::Unreadable(Refusal::Unreadable(format!(
                "{} must be a number such as 1.5 or 2e-3, not “{}”",
                self.name,
                excerpt(&typed)
            ))),
        })
    }
}

/// A row of numbers side by side. Returns the place of one that was changed.
pub fn numbers(
    ui: &mut Ui,
    label: &str,
    tooltip: &str,
    numbers: &[Number],
) -> Option<(usize, NumberEdit)> {
    row(ui, label, tooltip, |ui| {
        let count = numbers.len() as f32;
        let width = (ui.available_width() - GAP * (count - 1.0)) / count;
        let entries = numbers
            .iter()
            .enumerate()
            .filter_map(|(k, number)| Some((k, number.field(ui, width)?)));
        // Each field has to be drawn, so this cannot stop at the first entry.
        entries.collect::<Vec<_>>().pop()
    })
}

/// A swatch for each named colour, and one for none. Returns a new choice.
pub fn swatches(ui: &mut Ui, current: Option<Option<Colour>>) -> Option<Option<Colour>> {
    ui.spacing_mut().item_spacing = Vec2::ZERO;
    ui.horizontal_wrapped(|ui| each_swatch(ui, current)).inner
}

fn each_swatch(ui: &mut Ui, current: Option<Option<Colour>>) -> Option<Option<Colour>> {
    let (mut chosen, size) = (None, widgets::row_height(ui, 19.0));
    let radius = size / 3.0;
    let named = colour::NAMED.map(|(colour, name)| (Some(colour), name));
    for (colour, name) in [(None, "no colour of its own")].into_iter().chain(named) {
        let (rect, response) = ui.allocate_exact_size(Vec2::splat(size), Sense::click());
        let (ink, centre) = (ui.visuals().weak_text_color(), rect.center());
        match colour {
            Some(colour) => {
                let edge = (0.5, ink.gamma_multiply(0.6));
                ui.painter().circle(centre, radius, Theme::own(colour), edge);
            }
            None => {
                ui.painter().circle_stroke(centre, radius - 0.5, (1.0, ink));
                ui.painter().line_segment(
                    [-0.6, 0.6].map(|end| centre + vec2(end, -end) * radius),
                    (1.0, ink),
                );
            }
        }
        if current == Some(colour) || response.hovered() || response.has_focus() {
            ui.painter().circle_stroke(centre, radius + 2.5, (1.2, ui.visuals().text_color()));
        }
        chosen = chosen.or(response.on_hover_text(name).clicked().then_some(colour));
    }
    chosen
}
