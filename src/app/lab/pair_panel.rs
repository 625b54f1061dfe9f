//! The pair's numbers, and the controls that arrange it.

use egui::{Grid, Id, Key, RichText, Slider, SliderClamping, Ui};

use super::panel::{Requests, View, arrow_steps, shape_colour};
use crate::app::ui::fonts::bold;
use crate::app::ui::{icons, widgets};
use crate::lab::{Change, Field, INPUTS, Kind, Precision, Side, Typed};
use crate::text::brief;

const LABEL_WIDTH: f32 = 34.0;

pub(super) fn paste_id() -> Id {
    Id::unique("lab paste")
}

#[derive(Default)]
pub(super) struct PairPanel {
    /// The rung that the size slider last chose, and the size that it gave.
    sized: Option<(i32, f64)>,
}

/// The sliders step along 1, 2, 5, 10, 20…, whose ratios are all short decimals.
/// This is rung `to` over rung `from`; rung 0 is 1.
fn ratio(to: i32, from: i32) -> Typed {
    let digit = |rung: i32| [1.0, 2.0, 5.0][rung.rem_euclid(3) as usize];
    let text = format!("{}e{}", digit(to) / digit(from), to.div_euclid(3) - from.div_euclid(3));
    text.parse().unwrap_or_default()
}

fn nearest_rung(value: f64) -> i32 {
    (3.0 * value.log10()).round().clamp(-900.0, 900.0) as i32
}

impl PairPanel {
    pub fn show(&mut self, ui: &mut Ui, view: View, requests: &mut Requests) {
        ui.add_space(-8.0);
        widgets::section(ui, "Pair");
        let hint = "Paste a log line or a CSV row";
        if let Some(text) = widgets::text_field(ui, paste_id(), "", ui.available_width(), hint) {
            requests.pasted = Some(text).filter(|text| !text.trim().is_empty());
        }
        let width = (ui.available_width() - LABEL_WIDTH - 12.0) / 2.0;
        Grid::new("lab pair").min_col_width(LABEL_WIDTH).spacing([6.0, 4.0]).show(ui, |ui| {
            numbers(ui, view, width, requests);
        });
        ui.horizontal(|ui| {
            ui.label("Make tangent");
            for (side, name) in [(Side::Outside, "Outside"), (Side::Inside, "Inside")] {
                let tip = "Move shape 2 until the pair touches exactly, as typed";
                if ui.button(name).on_hover_text(tip).clicked() {
                    requests.change(Change::Tangent(side));
                }
            }
        });
        self.sliders(ui, view, requests);
    }

    fn sliders(&mut self, ui: &mut Ui, view: View, requests: &mut Requests) {
        let (pair, double) = (view.case.pair(), view.case.precision() == Precision::F64);
        let width = ui.available_width() - 130.0;
        let slider = |ui: &mut Ui, name: &str, tip: &str, rung: i32, range, value: f64| {
            let mut chosen = rung;
            ui.label(name).on_hover_text(tip);
            ui.spacing_mut().slider_width = width;
            let slider =
                Slider::new(&mut chosen, range).show_value(false).clamping(SliderClamping::Edits);
            let id = ui.add(slider).id;
            ui.label(RichText::new(brief(value, 4)).monospace());
            ui.end_row();
            (chosen != rung).then_some((id, chosen))
        };
        Grid::new("lab sliders").spacing([6.0, 2.0]).show(ui, |ui| {
            let size = pair.size();
            let kept = self.sized.filter(|(_, gave)| (size / gave - 1.0).abs() < 1e-9);
            let rung = kept.map_or(nearest_rung(size), |(rung, _)| rung);
            let tip = "Scale the pair about the centre of shape 1";
            if let Some((id, to)) =
                slider(ui, "Size", tip, rung, -18..=if double { 42 } else { 18 }, size)
            {
                let factor = ratio(to, rung);
                self.sized = Some((to, size * factor.value()));
                requests.continue_with(id, Change::Scale(factor));
            }
            // The rung below 1 is the origin.
            let far = [Field::X, Field::Y].map(|field| view.case.number(0, field).value().abs());
            let (far, tip) = (far[0].max(far[1]), "Carry the pair away from the origin");
            let rung = nearest_rung(far).max(-1);
            if let Some((id, to)) =
                slider(ui, "Distance", tip, rung, -1..=if double { 48 } else { 24 }, far)
            {
                requests.continue_with(
                    id,
                    Change::Carry(if to < 0 { Typed::default() } else { ratio(to, 0) }),
                );
            }
        });
    }
}

fn numbers(ui: &mut Ui, view: View, width: f32, requests: &mut Requests) {
    let kinds = view.case.pair().kinds();
    ui.label("");
    for (shape, kind) in kinds.into_iter().enumerate() {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let title = RichText::new(format!("Shape {}", shape + 1)).font(bold(12.0));
            ui.label(title.color(shape_colour(view.theme, shape)));
            ui.add_space(2.0);
            ui.spacing_mut().button_padding.x = 5.0;
            for (option, icon, name) in [
                (Kind::Circle, icons::CIRCLE, "Circle"),
                (Kind::Rect, icons::RECTANGLE, "Rectangle"),
            ] {
                if ui.selectable_label(kind == option, icon).on_hover_text(name).clicked() {
                    requests.change(Change::Kind(shape, option));
                }
            }
        });
    }
    ui.end_row();
    for field in Field::ALL {
        let has = kinds.map(|kind| kind.fields().contains(&field));
        if has == [false; 2] {
            continue;
        }
        ui.weak(INPUTS[field.of(0)].trim_end_matches('1'));
        for (shape, has) in has.into_iter().enumerate() {
            if has {
                number(ui, view, shape, field, width, requests);
            } else {
                ui.label("");
            }
        }
        ui.end_row();
    }
}

fn number(
    ui: &mut Ui,
    view: View,
    shape: usize,
    field: Field,
    width: f32,
    requests: &mut Requests,
) {
    let (name, number) = (INPUTS[field.of(shape)], view.case.number(shape, field));
    let id = Id::unique(("lab number", name));
    if ui.memory(|memory| memory.has_focus(id)) {
        let steps = arrow_steps(ui, Key::ArrowDown, Key::ArrowUp);
        requests.changes.extend(steps.map(|steps| Change::Nudge(shape, field, steps)));
    }
    let entry = ui.scope(|ui| {
        ui.set_min_width(width);
        widgets::text_field(ui, id, number.text(), width, "")
    });
    if let Some(text) = entry.inner {
        requests.typed(name, &text, |number| Change::Number(shape, field, number));
    }
    if let Some(response) = ui.ctx().read_response(id) {
        response.on_hover_ui(|ui| {
            ui.monospace(format!("typed {number}"));
            for precision in [Precision::F64, Precision::F32] {
                ui.monospace(format!("{precision}   {}", number.spelled_out(precision)));
            }
            ui.weak("While typing here, ↑ and ↓ step by one float.");
        });
    }
}
