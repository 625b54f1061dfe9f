//! The card that works an impact out. It is a low strip, so that it leaves the canvas its width.

use egui::{Color32, Grid, RichText, Ui};
use glam::DVec2;

use crate::app::sandbox::balance::{Balance, significant};
use crate::app::sandbox::command::{Commands, Look, Time};
use crate::app::sandbox::numbers::{Components, short, signed, spins, without_rounding};
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{fonts, icons};
use crate::sim::Impact;

/// Points: the width of the table of motion with signed numbers, and with vectors; of the table of
/// energy; and of the formula.
const NARROW_MOTION: f32 = 310.0;
const WIDE_MOTION: f32 = 425.0;
const ENERGY_WIDTH: f32 = 195.0;
const FORMULA_WIDTH: f32 = 260.0;
const TEXT: f32 = 12.5;
const DIGITS: usize = 4;
/// The characters of a body's name that fit the table.
const LONGEST_NAME: usize = 10;

const ABOUT_THE_IMPULSE: &str = "The formula is for two smooth bodies that meet at one point. \
    Friction, a whole side or other contacts of the same instant can change the impulse.";
const ABOUT_THE_PARTS: &str = "Restitution and friction took theirs at this contact. What was \
    passed on went through the two bodies' other contacts of the same instant.";

fn number(value: f64) -> String {
    short(value, DIGITS)
}

/// The parts of the energy that are not zero, each before and after. Only moving energy has no
/// table of its own.
fn energy_parts(balance: &Balance) -> Vec<(&'static str, [Option<f64>; 2])> {
    let spinning = balance.spins.contains(&true).then(|| ("spinning", balance.spinning.map(Some)));
    let taken = [
        ("restitution", balance.restitution),
        ("friction", balance.friction),
        ("passed on", balance.energy_passed_on),
    ];
    let taken = taken.into_iter().filter(|&(_, part)| part != 0.0);
    let taken = taken.map(|(name, part)| (name, [None, Some(part)]));
    [("moving", balance.moving.map(Some))].into_iter().chain(spinning).chain(taken).collect()
}

/// The widths of the two tables.
fn tables_widths(impact: &Impact) -> [f32; 2] {
    let is_straight = Components::of(impact).convention().is_some();
    let has_parts = energy_parts(&Balance::of(impact)).len() > 1;
    [
        if is_straight { NARROW_MOTION } else { WIDE_MOTION },
        if has_parts { ENERGY_WIDTH } else { 0.0 },
    ]
}

/// The width in which the formula stands beside the tables, and not under them.
pub fn width(impact: &Impact) -> f32 {
    tables_widths(impact).iter().sum::<f32>() + FORMULA_WIDTH
}

pub fn card(ui: &mut Ui, stage: Stage, impact: &Impact, out: &mut Commands) {
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.spacing_mut().interact_size.y = 16.0;
    heading(ui, stage, impact, out);
    let (balance, [motion_width, energy_width]) = (Balance::of(impact), tables_widths(impact));
    let room = ui.available_width() + 1.0;
    let (energy_fits, all_fit) = (room >= motion_width + energy_width, room >= width(impact));
    ui.horizontal_top(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.vertical(|ui| {
            ui.set_min_width(motion_width.min(room - 1.0));
            motion_table(ui, stage, impact, &balance);
            if !energy_fits {
                energy_table(ui, stage, &balance);
            }
        });
        if energy_fits {
            ui.vertical(|ui| {
                ui.set_min_width(energy_width);
                energy_table(ui, stage, &balance);
            });
        }
        if all_fit {
            ui.vertical(|ui| formula(ui, stage, impact, ["\n", "\n"]));
        }
    });
    if !all_fit {
        formula(ui, stage, impact, [",  ", " "]);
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

/// `between` parts the normal from the speed, and the steps of the working.
fn formula(ui: &mut Ui, stage: Stage, impact: &Impact, between: [&str; 2]) {
    let (speed, inverse_effective_mass) = impact.approach();
    let [first, second] = impact.inverse_masses();
    let bodies = impact.bodies()[0].into_iter().zip(impact.levers);
    let turning = bodies.map(|(body, lever)| lever * lever * body.inverse_inertia).sum();
    let (velocities, symbols, numbers) = match significant(turning, inverse_effective_mass) {
        0.0 => ("(v₂ − v₁)·n", "", String::new()),
        _ => ("(v₂ − v₁)·n at the point", " + Σ(r×n)²/I", format!(" + {}", number(turning))),
    };
    let [x, y] = impact.normal.to_array().map(|part| short(without_rounding(part, 1.0), 3));
    let line = |ui: &mut Ui, text: String| drop(ui.label(RichText::new(text).size(TEXT)));
    line(ui, format!("n = ({x}, {y}){}vₙ = {velocities} = {} m/s", between[0], number(speed)));
    let e = impact.restitution;
    let worked = format!(
        "= −(1 + {})·({}) / ({} + {}{numbers})",
        number(e),
        number(speed),
        number(first),
        number(second)
    );
    line(ui, format!("j = −(1 + e)·vₙ / (1/m₁ + 1/m₂{symbols}){}{worked}", between[1]));

    let alone = number(-(1.0 + e) * speed / inverse_effective_mass);
    let friction = significant(impact.friction_impulse, impact.impulse);
    let mut result = match number(impact.impulse) {
        given if given == alone => format!("= {given} N·s"),
        given if !impact.shared && friction != 0.0 => {
            format!("= {alone} N·s if smooth, and {given} here")
        }
        given => format!("= {alone} N·s if alone, and {given} here"),
    };
    if friction != 0.0 {
        result += &format!("{}friction: {} N·s across n", between[0], number(friction.abs()));
    }
    let result = RichText::new(result).font(fonts::bold(TEXT)).color(stage.theme.impulse);
    ui.label(result).on_hover_text(ABOUT_THE_IMPULSE);
}

fn table(ui: &mut Ui, name: &str, rows: impl FnOnce(&mut Ui)) -> egui::Response {
    let grid = Grid::new(name).spacing([11.0, 0.0]).min_row_height(17.0).min_col_width(0.0);
    grid.show(ui, rows).response
}

/// The labels, and then the values before and after.
fn row(ui: &mut Ui, labels: &[&str], values: [String; 2], colours: [Color32; 2]) {
    let labels = labels.iter().map(|&label| RichText::new(label).color(colours[0]));
    for cell in labels.chain(values.map(|value| RichText::new(value).color(colours[1]))) {
        ui.label(cell.size(TEXT));
    }
    ui.end_row();
}

fn header(ui: &mut Ui, stage: Stage, labels: &[&str]) {
    row(ui, labels, ["before", "after"].map(String::from), [stage.theme.muted; 2]);
}

fn motion_table(ui: &mut Ui, stage: Stage, impact: &Impact, balance: &Balance) {
    let (bodies, components, theme) = (impact.bodies()[0], Components::of(impact), stage.theme);
    let indices = [Some(impact.first), impact.second.index()].into_iter().enumerate();
    let moving: Vec<(usize, usize)> = indices
        .filter_map(|(side, index)| Some((side, index.filter(|_| bodies[side].moves())?)))
        .collect();
    table(ui, "impact motion", |ui| {
        header(ui, stage, &["", ""]);
        for &(side, index) in &moving {
            let (name, colours) = (stage.name(index), [theme.side(side); 2]);
            let name = match name.char_indices().nth(LONGEST_NAME) {
                Some((end, _)) => format!("{}…", &name[..end]),
                None => name,
            };
            let label = format!("{name}, {} kg", number(bodies[side].inverse_mass.recip()));
            let velocities =
                [impact.before, impact.after].map(|v| components.spell(v[side], 1.0, DIGITS));
            row(ui, &[&label, ["v₁, m/s", "v₂, m/s"][side]], velocities, colours);
            if balance.spins[side] {
                let label = format!("I = {} kg·m²", number(bodies[side].inverse_inertia.recip()));
                let spins = spins(impact, side).map(|spin| signed(spin, DIGITS));
                row(ui, &[&label, ["ω₁, °/s", "ω₂, °/s"][side]], spins, colours);
            }
        }
        let mass = moving.iter().map(|&(side, _)| bodies[side].inverse_mass.recip()).sum();
        let (spell, plain) =
            (|p: DVec2| components.spell(p, mass, DIGITS), [theme.muted, theme.text]);
        row(ui, &["momentum", "kg·m/s"], balance.momentum.map(spell), plain);
        let fixed =
            if impact.second.index().is_some() { "to the fixed body" } else { "to the wall" };
        let passed_on = Some(balance.momentum_passed_on).filter(|&part| part != DVec2::ZERO);
        for (label, part) in [(fixed, balance.momentum_to_fixed), ("passed on", passed_on)] {
            if let Some(part) = part {
                row(ui, &[label, "kg·m/s"], [String::new(), spell(part)], plain);
            }
        }
        if energy_parts(balance).len() == 1 {
            row(ui, &["energy", "J"], balance.moving.map(number), plain);
        }
    });
}

/// Each column adds up to the same total.
fn energy_table(ui: &mut Ui, stage: Stage, balance: &Balance) {
    let (parts, plain) = (energy_parts(balance), [stage.theme.muted, stage.theme.text]);
    if parts.len() > 1 {
        let rows = |ui: &mut Ui| {
            header(ui, stage, &["energy, J"]);
            for (name, values) in &parts {
                row(ui, &[name], values.map(|value| value.map(number).unwrap_or_default()), plain);
            }
            let total = |moment: usize| parts.iter().filter_map(|(_, values)| values[moment]).sum();
            let totals =
                [0, 1].map(|moment| number(without_rounding(total(moment), balance.moving[1])));
            row(ui, &["total"], totals, [stage.theme.text; 2]);
        };
        table(ui, "impact energy", rows).on_hover_text(ABOUT_THE_PARTS);
    }
}
