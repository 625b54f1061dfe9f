//! The settings of the tool in hand.

use egui::{RichText, Ui};

use super::body_rows::BodyRows;
use super::fields::{Number, row};
use super::part;
use crate::app::sandbox::command::{Commands, Look};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::{Tool, ToolChange};
use crate::app::ui::{fonts, widgets};
use crate::sim::Kind;

/// What the next joint will be, or how to make a push or a burst.
fn part_settings(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let tools = &stage.view.tools;
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add_space(6.0);
    ui.label(RichText::new(format!("The next {}", tools.active.noun())).font(fonts::bold(15.0)));
    ui.add_space(4.0);
    let ways = if tools.active == Tool::Join {
        out.offer(part::kinds(ui, tools.joint).map(ToolChange::Joint).map(Look::SetTool));
        [
            "*Drag from a body* to another, or to a fixed point in empty space.",
            widgets::by_hand(
                ui.ctx(),
                "*Click a body* to pin it there.",
                "*Tap a body* to pin it there.",
            ),
        ]
    } else {
        [
            "*Drag from a body to empty space* for a push: a steady force along the arrow.",
            "*Drag from a body to another* for a burst that drives the two apart.",
        ]
    };
    for way in ways {
        ui.add_space(4.0);
        ui.label(fonts::marked_up(way, 13.0, stage.theme.text));
    }
}

/// What the next body or part will be like.
pub fn settings(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    if stage.view.tools.active.makes_a_part() {
        return part_settings(ui, stage, out);
    }
    let (tool, Some(model)) = (stage.view.tools.active, stage.view.tools.model(stage.camera()))
    else {
        return;
    };
    let (moves, bodies) = (model.kind == Kind::Dynamic, [model]);
    let rows = BodyRows {
        stage,
        bodies: &bodies,
        send: |change| Look::SetTool(ToolChange::Body(change)).into(),
    };
    let title =
        if tool == Tool::Scatter { "Scatter".into() } else { format!("The next {}", tool.noun()) };
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add_space(6.0);
    ui.label(RichText::new(title).font(fonts::bold(15.0)));
    ui.add_space(4.0);
    ui.push_id(tool as u8, |ui| {
        if tool == Tool::Track {
            return rows.surface(ui, out);
        }
        rows.kind(ui, out);
        if tool == Tool::Scatter {
            scatter(ui, stage, moves, out);
        } else {
            rows.size(ui, out);
        }
        rows.mass(ui, !matches!(tool, Tool::Scatter | Tool::Polygon), out);
        rows.colour(ui, out);
    });
    if !matches!(tool, Tool::Scatter | Tool::Track) {
        let note = "Each one is like the one before, with any changes that you made to it.";
        ui.label(RichText::new(note).small().weak());
    }
}

fn scatter(ui: &mut Ui, stage: Stage, moves: bool, out: &mut Commands) {
    let options = &stage.view.tools.scatter;
    let shapes = [(true, "circles"), (false, "squares")];
    let round = row(ui, "shape", "", |ui| widgets::choice(ui, options.round, &shapes));
    out.offer(round.map(ToolChange::Round).map(Look::SetTool));
    let mut number = |number: Number, change: fn(Option<f64>) -> ToolChange| {
        out.offer(
            number.show(ui).map(|entry| entry.command(|value, _| Ok(Look::SetTool(change(value))))),
        );
    };
    let count = Number::new("count", options.count as f64, "").with_slider(1.0..=100_000.0, true);
    number(count, |count| ToolChange::Count(count.unwrap_or_default().round() as usize));
    let size = Number::new(if options.round { "radius" } else { "side" }, options.size, "m");
    number(size.or_else("to fit the area"), ToolChange::Size);
    if moves {
        let speed = Number::new("speed", options.speed, "m/s").about("In random directions");
        number(speed, |speed| ToolChange::Speed(speed.unwrap_or_default()));
    }
}
