//! The card that works an impact out.

use egui::{Grid, RichText, Ui};
use glam::DVec2;

use crate::app::sandbox::Sandbox;
use crate::app::ui::{Theme, fonts, icons};
use crate::sim::Impact;
use crate::text::{brief, excerpt};

const WIDTH: f32 = 330.0;

fn number(value: f64) -> String {
    brief(value, 4)
}

fn vector(v: DVec2) -> String {
    format!("({}, {})", number(v.x), number(v.y))
}

pub fn impact_card(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme) {
    let count = sandbox.impacts_on_show().len();
    let place = sandbox.canvas.impact_shown % count.max(1);
    let Some(impact) = sandbox.impacts_on_show().get(place).copied() else { return };
    let world = sandbox.world();
    let name = |index: Option<usize>| {
        index
            .filter(|&index| index < world.count())
            .map_or("the wall".into(), |index| excerpt(&world.label(index)))
    };
    let names = [name(Some(impact.first)), name(impact.second.index())];

    ui.set_width(WIDTH);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.horizontal(|ui| {
        ui.label(
            RichText::new(format!("Impact at {} s", brief(impact.time, 6))).font(fonts::bold(13.5)),
        );
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if ui.small_button(icons::X).on_hover_text("Close").clicked() {
                sandbox.playback.at_impact = false;
            }
            if count > 1
                && ui
                    .small_button(format!("{} of {count} {}", place + 1, icons::CARET_RIGHT))
                    .on_hover_text("The next impact of this moment")
                    .clicked()
            {
                sandbox.canvas.impact_shown = place + 1;
            }
        });
    });
    ui.add(
        egui::Label::new(RichText::new(format!("1: {}    2: {}", names[0], names[1])).weak())
            .truncate(),
    );
    ui.add_space(3.0);
    formula(ui, &impact, theme);
    ui.separator();
    table(ui, &impact);
}

fn formula(ui: &mut Ui, impact: &Impact, theme: &Theme) {
    let (speed, give) = impact.approach();
    let [first, second] = impact.inverse_masses();
    let turning = give - first - second;
    let turns = turning > give * 1e-9;
    ui.label(format!("vₙ = (v₂ − v₁)·n = {} m/s,   n = {}", number(speed), vector(impact.normal)));
    ui.label(format!("j = −(1 + e)·vₙ / (1/m₁ + 1/m₂{})", if turns { " + (r×n)²/I" } else { "" }));
    let turning = if turns { format!(" + {}", number(turning)) } else { String::new() };
    let (e, alone) = (impact.restitution, -(1.0 + impact.restitution) * speed / give);
    let worked = format!(
        "  = −(1 + {})·({}) / ({} + {}{turning})",
        number(e),
        number(speed),
        number(first),
        number(second)
    );
    ui.label(worked);
    ui.label(
        RichText::new(format!("  = {} N·s", number(alone)))
            .font(fonts::bold(13.0))
            .color(theme.impulse),
    );
    if impact.shared {
        let note = format!(
            "That is for this contact alone. Solved with the others of this instant, it took {} N·s.",
            number(impact.impulse)
        );
        ui.label(RichText::new(note).small().weak());
    }
}

fn table(ui: &mut Ui, impact: &Impact) {
    let inverse = impact.inverse_masses();
    let moving = || (0..2).filter(|&side| inverse[side] > 0.0);
    let momentum = |velocities: [DVec2; 2]| {
        moving().map(|side| velocities[side] / inverse[side]).sum::<DVec2>()
    };
    Grid::new("impact").spacing([14.0, 1.0]).min_row_height(17.0).show(ui, |ui| {
        let mut row = |label: &str, cells: [String; 2], weak: bool| {
            ui.label(RichText::new(label).size(12.0).weak());
            for cell in cells.map(|cell| RichText::new(cell).size(12.0)) {
                ui.label(if weak { cell.weak() } else { cell });
            }
            ui.end_row();
        };
        row("", ["before".into(), "after".into()], true);
        for side in moving() {
            row(
                ["v₁, m/s", "v₂, m/s"][side],
                [impact.before, impact.after].map(|velocities| vector(velocities[side])),
                false,
            );
        }
        row(
            "momentum, kg·m/s",
            [impact.before, impact.after].map(|velocities| vector(momentum(velocities))),
            false,
        );
        row("energy, J", impact.energy().map(number), false);
    });
    if moving().count() == 1 {
        ui.label(RichText::new("The fixed side takes up the change of momentum.").small().weak());
    }
}
