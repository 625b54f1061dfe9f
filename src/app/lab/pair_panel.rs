//! The pair's numbers, and the controls that arrange it.

use egui::{CollapsingHeader, Grid, Id, Key, Label, RichText, Slider, SliderClamping, Ui};

use super::panel::{Requests, View, arrow_steps, pick, shape_colour};
use crate::app::ui::fonts::bold;
use crate::app::ui::widgets;
use crate::lab::{Change, Field, INPUTS, Kind, Precision, Side, Typed};
use crate::text::brief;

const LABEL_WIDTH: f32 = 34.0;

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
        let width = (ui.available_width() - LABEL_WIDTH - 12.0) / 2.0;
        Grid::new("lab pair").min_col_width(LABEL_WIDTH).spacing([6.0, 4.0]).show(ui, |ui| {
            numbers(ui, view, width, requests);
        });
        extras(ui, view, requests);
        let header = CollapsingHeader::new(RichText::new("Arrange").weak());
        header.show_unindented(ui, |ui| self.arrange(ui, view, requests));
    }

    fn arrange(&mut self, ui: &mut Ui, view: View, requests: &mut Requests) {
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
            let (far, tip) =
                (view.case.position(0).abs().max_element(), "Carry the pair away from the origin");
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

/// What a field is called in the row that both shapes share.
fn row_name(field: Field) -> &'static str {
    INPUTS[field.of(0)].trim_end_matches('1')
}

fn numbers(ui: &mut Ui, view: View, width: f32, requests: &mut Requests) {
    let layout = view.case.pair().layout();
    ui.label("");
    for (shape, kind) in layout.kinds.into_iter().enumerate() {
        let name = |kind: Kind| format!("{}  {}", shape + 1, kind.name().replace('-', " "));
        let shown =
            RichText::new(name(kind)).font(bold(12.0)).color(shape_colour(view.theme, shape));
        let kinds = Kind::ALL.map(|kind| (kind, name(kind), ""));
        let chosen = pick(ui, &format!("lab kind {shape}"), shown, width, kinds);
        requests.changes.extend(chosen.map(|kind| Change::Kind(shape, kind)));
    }
    ui.end_row();
    let fields = [0, 1].map(|shape| Vec::from_iter(layout.fields(shape)));
    let mut rows = fields.concat();
    // Vertices come where x and y would, before the sizes.
    rows.sort_by_key(|field| {
        (!matches!(field, Field::X | Field::Y | Field::Vertex(..)), field.of(0))
    });
    rows.dedup();
    for field in rows {
        ui.weak(row_name(field));
        for (shape, own) in fields.iter().enumerate() {
            if own.contains(&field) {
                number(ui, view, shape, field, width, requests);
            } else {
                ui.label("");
            }
        }
        ui.end_row();
    }
}

/// The test's inputs that are no part of a shape, such as velocities.
fn extras(ui: &mut Ui, view: View, requests: &mut Requests) {
    let width = (ui.available_width() - 18.0) / 4.0;
    let grid =
        Grid::new("lab extras").min_col_width(width).max_col_width(width).spacing([6.0, 4.0]);
    grid.show(ui, |ui| {
        for two in view.case.extras().chunks(2) {
            for (name, number, is_given) in two {
                let colour = if *is_given { view.theme.muted } else { view.theme.warning };
                let label = ui.add(Label::new(RichText::new(*name).color(colour)).truncate());
                if !is_given {
                    label.on_hover_text("No value was given for this, so the lab chose one");
                }
                let id = Id::unique(("lab extra", name));
                if let Some(text) = widgets::text_field(ui, id, number.text(), width, "") {
                    requests.typed(name, &text, |number| Change::Extra(name.to_string(), number));
                }
            }
            ui.end_row();
        }
    });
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
