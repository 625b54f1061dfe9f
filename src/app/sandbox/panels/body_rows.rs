//! The rows of fields that edit one body, or several at once.

use egui::Ui;

use super::fields::{self, Number, row};
use crate::app::sandbox::change::{Change, Field, Refusal};
use crate::app::sandbox::command::{Command, Commands};
use crate::app::sandbox::numbers::{short, without_rounding};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::Tool;
use crate::app::ui::widgets;
use crate::measure::Readings;
use crate::sim::{Body, Kind};

const MIXED: &str = "mixed";
const KINDS: &str = "A dynamic body moves. A fixed one is bounced off. A sensor is passed through.";
const OWN_VALUES: &str =
    "Left empty, it is the world's. Two bodies' own values meet at their geometric mean.";

/// The value that all share, if they do.
fn common<T: PartialEq>(mut values: impl Iterator<Item = T>) -> Option<T> {
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

/// Rows for some bodies, whose changes `send` makes into commands.
pub struct BodyRows<'a> {
    pub stage: Stage<'a>,
    pub bodies: &'a [Body],
    pub send: fn(Change) -> Command,
}

impl BodyRows<'_> {
    /// Whether a value that time has made is only rounding.
    fn is_rounding(&self, field: Field, value: f64) -> bool {
        let (stage, body) = (self.stage, &self.bodies[0]);
        let is_zero_in_each = |part: fn(&Readings) -> f64| {
            let selected = &stage.sight.selected;
            !selected.is_empty()
                && selected.iter().all(|&index| part(&stage.readings(index)) == 0.0)
        };
        let is_tiny = |scale: f64| without_rounding(value, scale) == 0.0;
        stage.world().time() > 0.0
            && match field {
                Field::X | Field::Y => {
                    is_tiny(body.shape().outer_radius().max(body.position().length()))
                }
                Field::Angle => is_tiny(360.0 * stage.rounding().unit),
                Field::Vx => is_zero_in_each(|body| body.velocity.x),
                Field::Vy => is_zero_in_each(|body| body.velocity.y),
                Field::Speed => is_zero_in_each(|body| body.velocity.length()),
                Field::Direction => is_zero_in_each(|body| (body.velocity + 0.0).to_angle()),
                Field::Spin => {
                    body.turns_in(stage.world().settings()) && is_zero_in_each(|body| body.spin)
                }
                _ => false,
            }
    }

    /// A row of fields, each with its name and unit. One that no body has is left out. A field with
    /// a default is given the words for it in `defaults`.
    pub fn numbers(
        &self,
        ui: &mut Ui,
        label: [&str; 2],
        row: &[(Field, &str, &str)],
        defaults: &[String],
        out: &mut Commands,
    ) {
        let owners = |field: Field| self.bodies.iter().filter(move |body| field.belongs_to(body));
        let row: Vec<_> =
            row.iter().filter(|(field, ..)| owners(*field).next().is_some()).collect();
        let number = |(k, &&(field, name, unit)): (usize, &&(Field, _, _))| {
            let value = common(owners(field).map(|body| field.of(body)));
            let number = Number::new(name, value.flatten(), unit).hint(if value.is_some() {
                name
            } else {
                MIXED
            });
            match defaults.get(k) {
                Some(default) => number.or_else(if value.is_some() { default } else { MIXED }),
                None => number
                    .rounding(value.flatten().is_some_and(|value| self.is_rounding(field, value))),
            }
        };
        let numbers: Vec<Number> = row.iter().enumerate().map(number).collect();
        if !numbers.is_empty()
            && let Some((k, entry)) = fields::numbers(ui, label[0], label[1], &numbers)
        {
            out.push(entry.command(|value, _| match row[k].0 {
                Field::Direction
                    if self.bodies.iter().all(|body| Field::Direction.of(body).is_none()) =>
                {
                    Err(Refusal::AtRest)
                }
                field => Ok((self.send)(Change::Number(field, value))),
            }));
        }
    }

    pub fn kind(&self, ui: &mut Ui, out: &mut Commands) {
        let kind = common(self.bodies.iter().map(|body| body.kind));
        let has_mass = self.bodies.iter().all(|body| Tool::of(body.shape()) != Tool::Segment);
        let kinds = Kind::NAMED.map(|(kind, name)| (Some(kind), name));
        let chosen = row(ui, "kind", KINDS, |ui| {
            widgets::choice(ui, kind, &kinds[usize::from(!has_mass)..])
        });
        out.offer(chosen.flatten().map(Change::Kind).map(self.send));
    }

    pub fn size(&self, ui: &mut Ui, out: &mut Commands) {
        self.numbers(ui, ["radius", ""], &[(Field::Radius, "radius", "m")], &[], out);
        let sides = [(Field::Width, "width", "m"), (Field::Height, "height", "m")];
        self.numbers(ui, ["size", "Width and height"], &sides, &[], out);
        self.numbers(
            ui,
            ["length", "From end to end"],
            &[(Field::Length, "length", "m")],
            &[],
            out,
        );
    }

    pub fn mass(&self, ui: &mut Ui, has_size: bool, out: &mut Commands) {
        let area = common(self.bodies.iter().map(|body| body.shape.area())).filter(|_| has_size);
        let area = area.map_or("by size".into(), |area| format!("{} kg, by size", short(area, 4)));
        let label = ["mass", "Left empty, it is 1 kg for each square metre."];
        self.numbers(ui, label, &[(Field::Mass, "mass", "kg")], &[area], out);
    }

    pub fn colour(&self, ui: &mut Ui, out: &mut Commands) {
        let colour = common(self.bodies.iter().map(|body| body.colour));
        let about = "It shows while the fill is by colour: see Show, on the canvas.";
        let chosen = row(ui, "colour", about, |ui| fields::swatches(ui, colour));
        out.offer(chosen.map(Change::Colour).map(self.send));
    }

    pub(super) fn velocity(&self, ui: &mut Ui, out: &mut Commands) {
        let parts = [(Field::Vx, "vx", "m/s"), (Field::Vy, "vy", "m/s")];
        self.numbers(ui, ["velocity", "To the right, and up: vx, and vy"], &parts, &[], out);
    }

    pub(super) fn place(&self, ui: &mut Ui, out: &mut Commands) {
        let mut numbers = |label, row: &[_]| self.numbers(ui, label, row, &[], out);
        numbers(["x, y", "The position"], &[(Field::X, "x", "m"), (Field::Y, "y", "m")]);
        let polar = [(Field::Speed, "speed", "m/s"), (Field::Direction, "direction", "°")];
        numbers(
            ["speed", "The velocity as a speed, and a direction anticlockwise from the x axis"],
            &polar,
        );
        let spins = self
            .bodies
            .iter()
            .any(|body| body.turns_in(self.stage.world().settings()) || body.spin() != 0.0);
        let turning = [(Field::Angle, "angle", "°"), (Field::Spin, "spin", "°/s")];
        if spins && self.bodies.iter().any(|body| body.kind == Kind::Dynamic) {
            numbers(["angle, spin", "Both anticlockwise"], &turning);
        } else if self.bodies.iter().any(|body| Tool::of(body.shape()) != Tool::Circle) {
            numbers(
                ["angle", "Anticlockwise. For a segment or a capsule it is the slope."],
                &turning[..1],
            );
        }
    }

    pub fn surface(&self, ui: &mut Ui, out: &mut Commands) {
        let settings = &self.stage.document.start.settings;
        for (field, name, worlds) in [
            (Field::Restitution, "restitution", settings.restitution),
            (Field::Friction, "friction", settings.friction),
        ] {
            let default = [format!("{}, as under World", short(worlds, 2))];
            self.numbers(ui, [name, OWN_VALUES], &[(field, name, "")], &default, out);
        }
    }

    pub(super) fn vertices(&self, ui: &mut Ui, out: &mut Commands) {
        let [body] = self.bodies else { return };
        let count = body.shape().vertices().map_or(0, <[_]>::len);
        if count > 0 {
            widgets::fold(ui, "Vertices", false, |ui| {
                for k in 0..count {
                    let label = [&format!("vertex {}", k + 1), "From the position, before turning"];
                    let row = [(Field::Vertex(k, 0), "x", "m"), (Field::Vertex(k, 1), "y", "m")];
                    ui.push_id(k, |ui| self.numbers(ui, label, &row, &[], out));
                }
            });
        }
    }
}
