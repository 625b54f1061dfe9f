//! The working of an impact: its velocities, its sums, and the formula for its impulse.

use egui::{RichText, Ui};
use glam::DVec2;

use super::table::{TEXT, Table};
use super::{DIGITS, LONGEST_NAME, moving};
use crate::app::sandbox::balance::Balance;
use crate::app::sandbox::numbers::{short, signed, without_rounding};
use crate::app::sandbox::stage::Stage;
use crate::app::ui::fonts;
use crate::measure::angle_between;
use crate::sim::Impact;
use crate::text::shortened;

/// Points: the space after each table, and the least width of the formula beside them.
const GAP: f32 = 22.0;
const FORMULA_WIDTH: f32 = 265.0;
/// Points between two parts that stand one above the other.
const BETWEEN: f32 = 6.0;
/// Points: what the formula's terms for turning add, where there is room to keep them on one line.
const TURNING_WIDTH: f32 = 50.0;

const SYMBOLS: &str = "n is the direction of the hit. vₙ is how fast the gap along n grows, so it \
    is negative. e is the restitution: the share of that speed which the bounce gives back. j is \
    the impulse: the momentum that passes from one body to the other, so that each \
    velocity changes by j/m.";
const ABOUT_THE_IMPULSE: &str = "The formula is for two smooth bodies that meet at one point. \
    Friction, a whole side or other contacts of the same instant can change the impulse.";
const ABOUT_THE_PARTS: &str = "Restitution and friction took theirs at this contact. What was \
    passed on went through the two bodies' other contacts or joints, or to other forces while a \
    soft hit lasted.";

fn number(value: f64) -> String {
    short(value, DIGITS)
}

/// The parts of the energy that are not zero, each before and after. Only moving energy has no
/// table of its own.
fn energy_parts(balance: &Balance) -> Vec<(&'static str, [Option<f64>; 2])> {
    let spinning = balance.either_turns().then(|| ("spinning", balance.spinning.map(Some)));
    let taken = [
        ("lost to sticking", balance.sticking.unwrap_or_default()),
        ("lost to restitution", balance.restitution),
        ("lost to friction", balance.friction),
        ("passed on", balance.energy_passed_on),
    ];
    let taken = taken.into_iter().filter(|&(_, part)| part != 0.0);
    let taken = taken.map(|(name, part)| (name, [None, Some(part)]));
    [("moving", balance.moving.map(Some))].into_iter().chain(spinning).chain(taken).collect()
}

pub struct Working<'a> {
    stage: Stage<'a>,
    impact: &'a Impact,
    balance: &'a Balance,
    motion: Table,
    energy: Option<Table>,
    /// Of those two, each with the space after it.
    widths: [f32; 2],
}

impl<'a> Working<'a> {
    pub fn of(ui: &Ui, stage: Stage<'a>, impact: &'a Impact, balance: &'a Balance) -> Self {
        let (motion, energy) = (motion_table(stage, impact, balance), energy_table(stage, balance));
        let widths = [Some(&motion), energy.as_ref()]
            .map(|table| table.map_or(0.0, |table| table.width(ui) + GAP));
        Self { stage, impact, balance, motion, energy, widths }
    }

    /// The width at which its three parts stand side by side, and no line is broken.
    pub fn best_width(&self) -> f32 {
        let spare = if self.balance.either_turns() { TURNING_WIDTH } else { 0.0 };
        self.widths[0] + self.widths[1] + FORMULA_WIDTH + spare
    }

    /// What does not fit beside the table of motion goes under it.
    pub fn show(&self, ui: &mut Ui) {
        let Self { stage, impact, balance, motion, energy, widths } = self;
        let (room, tables) = (ui.available_width(), widths[0] + widths[1]);
        let (energy_fits, all_fit) = (room >= tables - GAP, room >= tables + FORMULA_WIDTH);
        ui.spacing_mut().interact_size.y = 16.0;
        let show_energy = |ui: &mut Ui, energy: &Table| {
            energy.show(ui).on_hover_text(ABOUT_THE_PARTS);
        };
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = GAP;
            ui.vertical(|ui| {
                if widths[0] - GAP > room {
                    egui::ScrollArea::horizontal().show(ui, |ui| motion.show(ui));
                } else {
                    motion.show(ui);
                }
                for energy in energy.iter().filter(|_| !energy_fits) {
                    ui.add_space(BETWEEN);
                    show_energy(ui, energy);
                }
            });
            energy.iter().filter(|_| energy_fits).for_each(|energy| show_energy(ui, energy));
            if all_fit {
                ui.vertical(|ui| formula(ui, *stage, impact, balance, ["\n", "\n"]));
            }
        });
        if !all_fit {
            ui.add_space(BETWEEN);
            formula(ui, *stage, impact, balance, [",  ", " "]);
        }
        ui.label(RichText::new(SYMBOLS).small().weak());
    }
}

/// `between` parts the normal from the speed, and the steps of the working.
fn formula(ui: &mut Ui, stage: Stage, impact: &Impact, balance: &Balance, between: [&str; 2]) {
    let ((speed, inverse_effective_mass), unit) = (impact.approach(), stage.rounding().unit);
    let [first, second] = impact.inverse_masses();
    let bodies = impact.bodies()[0].into_iter().zip(impact.levers);
    let turning = bodies.map(|(body, lever)| lever * lever * body.inverse_inertia).sum();
    let (velocities, symbols, numbers) =
        match without_rounding(turning, inverse_effective_mass * unit) {
            0.0 => ("(v₂ − v₁)·n", "", String::new()),
            _ => ("(v₂ − v₁)·n at the point", " + Σ(r×n)²/I", format!(" + {}", number(turning))),
        };
    let [x, y] = impact.normal.to_array().map(|part| short(without_rounding(part, unit), 3));
    let line = |ui: &mut Ui, text: String| drop(ui.label(RichText::new(text).size(TEXT)));
    line(ui, format!("n = ({x}, {y}){}vₙ = {velocities} = {} m/s", between[0], number(speed)));
    let e = impact.restitution;
    // A line that is too long breaks before the divisor, and not inside it.
    let divisor = format!("/ ({} + {}{numbers})", number(first), number(second));
    let worked =
        format!("= −(1 + {})·({}) {}", number(e), number(speed), divisor.replace(' ', "\u{a0}"));
    line(ui, format!("j = −(1 + e)·vₙ / (1/m₁ + 1/m₂{symbols}){}{worked}", between[1]));

    let alone = number(-(1.0 + e) * speed / inverse_effective_mass);
    let friction = without_rounding(impact.friction_impulse, impact.impulse * unit);
    let mut result = match number(impact.impulse) {
        given if given == alone => format!("= {given} N·s"),
        given if !impact.shared && friction != 0.0 => {
            format!("= {alone} N·s if smooth, and {given} here")
        }
        given => format!("= {alone} N·s if alone, and {given} here"),
    };
    if friction != 0.0 {
        let cause = if balance.sticking.is_some() { "sticking" } else { "friction" };
        result += &format!("{}{cause}: {} N·s across n", between[0], number(friction.abs()));
    }
    let result = RichText::new(result).font(fonts::bold(TEXT)).color(stage.theme.text);
    ui.label(result).on_hover_text(ABOUT_THE_IMPULSE);
}

fn headed(name: &'static str, stage: Stage, labels: &[&str]) -> Table {
    let mut table = Table::new(name);
    table.row(labels, ["before", "after"].map(String::from), [stage.theme.muted; 2]);
    table
}

/// The angle between the two velocities, before or after, unless one is zero.
fn paths(balance: &Balance, moment: usize) -> Option<String> {
    let [first, second] = balance.velocities.map(|side| side[moment]);
    Some(format!("{:.1}°", angle_between(first, second)?))
}

fn motion_table(stage: Stage, impact: &Impact, balance: &Balance) -> Table {
    let (bodies, theme) = (impact.bodies()[0], stage.theme);
    let moving = moving(impact);
    let mut table = headed("impact motion", stage, &["", ""]);
    for &(side, index) in &moving {
        let (name, colours) = (shortened(&stage.name(index), LONGEST_NAME), [stage.tint(index); 2]);
        let label = format!("{name}, {} kg", number(bodies[side].inverse_mass.recip()));
        let velocities = balance.velocities[side].map(|velocity| balance.spell(velocity, DIGITS));
        table.row(&[&label, ["v₁, m/s", "v₂, m/s"][side]], velocities, colours);
        if balance.turns(side) {
            let label = format!("I = {} kg·m²", number(bodies[side].inverse_inertia.recip()));
            let spins = balance.spins[side].map(|spin| signed(spin, DIGITS));
            table.row(&[&label, ["ω₁, rad/s", "ω₂, rad/s"][side]], spins, colours);
        }
    }
    let (spell, plain) = (|p: DVec2| balance.spell(p, DIGITS), [theme.muted, theme.text]);
    if let (2, None, Some(after)) = (moving.len(), balance.convention(), paths(balance, 1)) {
        let angles = [paths(balance, 0).unwrap_or_default(), after];
        table.row(&["between the paths", "angle"], angles, plain);
    }
    table.row(&["momentum", "kg·m/s"], balance.momentum.map(spell), plain);
    let fixed = if impact.second.index().is_some() { "to the fixed body" } else { "to the wall" };
    let passed_on = Some(balance.momentum_passed_on).filter(|&part| part != DVec2::ZERO);
    for (label, part) in [(fixed, balance.momentum_to_fixed), ("passed on", passed_on)] {
        if let Some(part) = part {
            table.row(&[label, "kg·m/s"], [String::new(), spell(part)], plain);
        }
    }
    if let Some(angular) = &balance.angular {
        let signed = |value| signed(value, DIGITS);
        table.row(&["angular momentum", "kg·m²/s"], angular.total().map(signed), plain);
        if angular.elsewhere != 0.0 {
            let to_fixed = balance.momentum_to_fixed.is_some() && passed_on.is_none();
            let label = if to_fixed { fixed } else { "passed on" };
            table.row(&[label, "kg·m²/s"], [String::new(), signed(angular.elsewhere)], plain);
        }
    }
    if energy_parts(balance).len() == 1 {
        table.row(&["energy", "J"], balance.moving.map(number), plain);
    }
    table
}

/// Each column adds up to the same total. There is none if the energy has only one part.
fn energy_table(stage: Stage, balance: &Balance) -> Option<Table> {
    let parts = Some(energy_parts(balance)).filter(|parts| parts.len() > 1)?;
    let mut table = headed("impact energy", stage, &["energy, J"]);
    for (name, values) in &parts {
        let values = values.map(|value| value.map(number).unwrap_or_default());
        table.row(&[name], values, [stage.theme.muted, stage.theme.text]);
    }
    let total = |moment: usize| parts.iter().filter_map(|(_, values)| values[moment]).sum();
    let totals = [0, 1].map(|moment| number(without_rounding(total(moment), balance.moving[1])));
    table.row(&["total"], totals, [stage.theme.text; 2]);
    Some(table)
}
