//! The card that works an impact out. It is a low strip, so that it leaves the canvas its width.

use egui::{Color32, Grid, RichText, Ui};
use glam::DVec2;

use crate::app::sandbox::command::{Commands, Look, Time};
use crate::app::sandbox::numbers::{Components, short, without_rounding};
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{fonts, icons};
use crate::sim::Impact;

/// Points: the table's width with signed numbers, and with vectors.
const NARROW_TABLE: f32 = 290.0;
const WIDE_TABLE: f32 = 405.0;
const FORMULA_WIDTH: f32 = 310.0;
const TEXT: f32 = 12.5;
const DIGITS: usize = 4;
/// The characters of a body's name that fit the table.
const LONGEST_NAME: usize = 14;

fn number(value: f64) -> String {
    short(value, DIGITS)
}

/// The width in which the formula stands beside the table, and not under it.
pub fn width(impact: &Impact) -> f32 {
    let is_straight = Components::of(impact).convention().is_some();
    FORMULA_WIDTH + if is_straight { NARROW_TABLE } else { WIDE_TABLE }
}

pub fn card(ui: &mut Ui, stage: Stage, impact: &Impact, out: &mut Commands) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    heading(ui, stage, impact, out);
    if ui.available_width() >= width(impact) - 1.0 {
        ui.horizontal_top(|ui| {
            ui.vertical(|ui| {
                ui.set_width(ui.available_width() - FORMULA_WIDTH);
                table(ui, stage, impact);
            });
            ui.vertical(|ui| formula(ui, stage, impact, "\n"));
        });
    } else {
        table(ui, stage, impact);
        formula(ui, stage, impact, " ");
    }
}

fn heading(ui: &mut Ui, stage: Stage, impact: &Impact, out: &mut Commands) {
    let count = stage.playback.impacts_on_show().len();
    let place = stage.view.impact % count;
    ui.horizontal(|ui| {
        ui.label(
            RichText::new(format!("Impact at {} s", short(impact.time, 6))).font(fonts::bold(13.5)),
        );
        let against = match impact.second.index() {
            None => Some("against the wall".into()),
            Some(second) => [impact.first, second]
                .into_iter()
                .zip(impact.inverse_masses())
                .find(|&(_, inverse)| inverse == 0.0)
                .map(|(index, _)| format!("against {}, which is fixed", stage.name(index))),
        };
        let is_old = stage.is_before_set_up().then(|| "as it was before your last change".into());
        let notes = [is_old, against, Components::of(impact).convention().map(String::from)];
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            out.offer(
                ui.small_button(icons::X)
                    .on_hover_text("Close")
                    .clicked()
                    .then_some(Time::LeaveImpact),
            );
            if count > 1 {
                let next =
                    ui.small_button(format!("{} of {count} {}", place + 1, icons::CARET_RIGHT));
                let next = next.on_hover_text("The next impact of this moment");
                out.offer(next.clicked().then_some(Look::Impact(place + 1)));
            }
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let notes: Vec<String> = notes.into_iter().flatten().collect();
                ui.add(
                    egui::Label::new(RichText::new(notes.join("; ")).size(TEXT).weak()).truncate(),
                );
            });
        });
    });
}

/// `between` parts the steps of the working: a new line, or a space.
fn formula(ui: &mut Ui, stage: Stage, impact: &Impact, between: &str) {
    let (speed, inverse_effective_mass) = impact.approach();
    let [first, second] = impact.inverse_masses();
    let turning = inverse_effective_mass - first - second;
    let (symbols, numbers) = match turning > inverse_effective_mass * 1e-9 {
        true => (" + (r×n)²/I", format!(" + {}", number(turning))),
        false => ("", String::new()),
    };
    let normal = impact.normal.to_array().map(|part| short(without_rounding(part, 1.0), 3));
    let (e, alone) =
        (impact.restitution, -(1.0 + impact.restitution) * speed / inverse_effective_mass);
    let line = |ui: &mut Ui, text: String| drop(ui.label(RichText::new(text).size(TEXT)));
    line(
        ui,
        format!("vₙ = (v₂ − v₁)·n = {} m/s,  n = ({}, {})", number(speed), normal[0], normal[1]),
    );
    let worked = format!(
        "= −(1 + {})·({}) / ({} + {}{numbers})",
        number(e),
        number(speed),
        number(first),
        number(second)
    );
    line(ui, format!("j = −(1 + e)·vₙ / (1/m₁ + 1/m₂{symbols}){between}{worked}"));
    let result = match impact.shared {
        true => format!(
            "= {} N·s alone, and {} with the others of this instant",
            number(alone),
            number(impact.impulse)
        ),
        false => format!("= {} N·s", number(alone)),
    };
    ui.label(RichText::new(result).font(fonts::bold(TEXT)).color(stage.theme.impulse));
}

fn table(ui: &mut Ui, stage: Stage, impact: &Impact) {
    let (inverse, components, theme) =
        (impact.inverse_masses(), Components::of(impact), stage.theme);
    let moving = || (0..2).filter(|&side| inverse[side] > 0.0);
    let moments = [impact.before, impact.after];
    Grid::new("impact").spacing([14.0, 0.0]).min_row_height(17.0).show(ui, |ui| {
        let mut row = |label: String, cells: [String; 2], colours: [Color32; 2]| {
            ui.label(RichText::new(label).size(TEXT).color(colours[0]));
            cells
                .into_iter()
                .for_each(|cell| drop(ui.label(RichText::new(cell).size(TEXT).color(colours[1]))));
            ui.end_row();
        };
        row(String::new(), ["before".into(), "after".into()], [theme.muted; 2]);
        for side in moving() {
            let index = if side == 0 { Some(impact.first) } else { impact.second.index() };
            let name: String = index.map(|index| stage.name(index)).unwrap_or_default();
            let name = match name.char_indices().nth(LONGEST_NAME) {
                Some((end, _)) => format!("{}…", &name[..end]),
                None => name,
            };
            let label = format!("{} of {name}, m/s", ["v₁", "v₂"][side]);
            row(
                label,
                moments.map(|v| components.spell(v[side], 1.0, DIGITS)),
                [theme.side(side); 2],
            );
        }
        let mass: f64 = moving().map(|side| inverse[side].recip()).sum();
        let momentum = |v: [DVec2; 2]| moving().map(|side| v[side] / inverse[side]).sum::<DVec2>();
        let plain = [theme.muted, theme.text];
        row(
            "momentum, kg·m/s".into(),
            moments.map(|v| components.spell(momentum(v), mass, DIGITS)),
            plain,
        );
        let [before, after] = impact.energy();
        row("energy, J".into(), [before, without_rounding(after, before)].map(number), plain);
    });
}
