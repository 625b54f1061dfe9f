//! The fields of the selected body.

use egui::Ui;

use super::fields::{Number, row};
use crate::app::sandbox::{Command, Sandbox};
use crate::app::ui::{icons, widgets};
use crate::geometry::Form;
use crate::sim::{Body, Edit, Kind};
use crate::text::brief;

pub fn show(ui: &mut Ui, sandbox: &mut Sandbox, index: usize) {
    // Text that was being typed for one body must not land on the next that is selected.
    ui.push_id(index, |ui| fields(ui, sandbox, index));
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        if ui.button(format!("{} Duplicate", icons::COPY)).on_hover_text("Ctrl+D").clicked() {
            sandbox.run(Command::Duplicate);
        }
        if ui.button(format!("{} Delete", icons::TRASH)).on_hover_text("Delete").clicked() {
            sandbox.run(Command::Delete);
        }
    });
}

fn fields(ui: &mut Ui, sandbox: &mut Sandbox, index: usize) {
    let (body, settings) = (sandbox.world().body(index), *sandbox.world().settings());
    let set = |body: Body| Command::Edit(Edit::Set(index, body));
    ui.spacing_mut().item_spacing.y = 3.0;
    widgets::section(ui, if body.shape().radius().is_some() { "Circle" } else { "Rectangle" });
    let name = |ui: &mut Ui| {
        widgets::text_field(
            ui,
            ui.scope_id().with("name"),
            body.name().unwrap_or_default(),
            ui.available_width(),
            "none",
        )
    };
    if let Some(name) = row(ui, "name", "", name) {
        sandbox.run(set(body.clone().with_name(&name)));
    }
    let about = "A dynamic body moves. A fixed one is bounced off. A sensor is passed through.";
    if let Some(kind) = row(ui, "kind", about, |ui| widgets::choice(ui, body.kind, &Kind::NAMED)) {
        sandbox.run(set(body.clone().with_kind(kind)));
    }

    let (position, velocity, moves) =
        (body.position(), body.velocity(), body.kind == Kind::Dynamic);
    let mut numbers = match body.shape().form() {
        Form::Circle(radius) => vec![("radius", radius, "m")],
        Form::Rect(size) => {
            vec![("width", size.x, "m"), ("height", size.y, "m"), ("angle", body.angle(), "°")]
        }
    };
    numbers.extend([("x", position.x, "m"), ("y", position.y, "m")]);
    if moves {
        numbers.extend([("vx", velocity.x, "m/s"), ("vy", velocity.y, "m/s")]);
        numbers.extend((settings.rotation || body.spin() != 0.0).then_some((
            "spin",
            body.spin(),
            "°/s",
        )));
    }
    for (field, value, unit) in numbers {
        Number::new(field, value, unit).changing(moves && sandbox.is_playing()).edit(
            ui,
            sandbox,
            |value| {
                Ok(Edit::Set(index, body.clone().with_field(field, value.unwrap_or_default())?))
            },
        );
    }

    if moves {
        let area = format!("{}, its area", brief(body.shape.area(), 4));
        let mass = Number::new("mass", body.mass, "kg")
            .or_else(&area)
            .about("Left empty, the mass is the area.");
        mass.edit(ui, sandbox, |mass| Ok(Edit::Set(index, Body { mass, ..body.clone() })));
    }
    if body.kind != Kind::Sensor {
        let about =
            "A body's own value replaces the world's. Two own values meet at their geometric mean.";
        let [bounce, grip] = [settings.restitution, settings.friction]
            .map(|value| format!("{}, the world's", brief(value, 4)));
        let restitution =
            Number::new("restitution", body.restitution, "").or_else(&bounce).about(about);
        restitution.edit(ui, sandbox, |restitution| {
            Ok(Edit::Set(index, Body { restitution, ..body.clone() }))
        });
        let friction = Number::new("friction", body.friction, "").or_else(&grip).about(about);
        friction
            .edit(ui, sandbox, |friction| Ok(Edit::Set(index, Body { friction, ..body.clone() })));
    }
}
