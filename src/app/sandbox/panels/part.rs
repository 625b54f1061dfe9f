//! The fields of a joint, a push or a burst.

use egui::{RichText, Ui};
use glam::DVec2;

use super::fields::{self, Number};
use crate::app::sandbox::change::Refusal;
use crate::app::sandbox::command::{Build, Commands, Look};
use crate::app::sandbox::numbers::{prefixed, short, without_rounding};
use crate::app::sandbox::parts::{self, Part, PartChange, PartId};
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{fonts, icons, widgets};
use crate::geometry::axis_of;
use crate::sim::{Anchor, Burst, Joint, JointKind, Kind, Push};
use crate::text::{capitalised, shortened};

/// A body's inspector lists no more of its parts than this.
const MOST_LISTED: usize = 8;
/// The characters of a body's name that fit a row's label.
const LONGEST_NAME: usize = 9;

/// The choice of a joint's kind, and what the current one does.
pub fn kinds(ui: &mut Ui, kind: JointKind) -> Option<JointKind> {
    let chosen = ui.scope(|ui| {
        ui.spacing_mut().button_padding.x = 4.0;
        widgets::tabs(ui, kind, &JointKind::NAMED)
    });
    note(
        ui,
        match kind {
            JointKind::Rod => "Keeps its two ends the same distance apart.",
            JointKind::Rope => "Pulls when it is taut, and never pushes.",
            JointKind::Spring => "Pulls or pushes its ends toward its length.",
            JointKind::Pivot => "A pin that the bodies can turn about.",
            JointKind::Weld => "Makes the bodies move and turn as one.",
        },
    );
    chosen.inner
}

pub fn note(ui: &mut Ui, text: &str) {
    ui.label(RichText::new(text).size(12.0).weak());
}

/// A link to each part that acts on a body, as some are hard to click on the canvas.
pub fn links(ui: &mut Ui, stage: Stage, index: usize, out: &mut Commands) {
    let all = parts::all(stage.world().mechanism());
    let own: Vec<Part> = all.filter(|part| part.bodies().contains(&Some(index))).collect();
    if own.is_empty() {
        return;
    }
    fields::row(ui, "has", "Its joints, pushes and bursts. Click one to change it.", |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            for part in own.iter().take(MOST_LISTED) {
                let link = ui.button(part.noun()).on_hover_text(title(stage, part));
                out.offer(part.id().filter(|_| link.clicked()).map(Look::SelectPart));
            }
            if own.len() > MOST_LISTED {
                ui.weak(format!("and {} more", own.len() - MOST_LISTED));
            }
        });
    });
}

/// What it is, and what it acts on.
pub fn title(stage: Stage, part: &Part) -> String {
    let bodies = match part.bodies().map(|body| body.map(|index| stage.name(index))) {
        [Some(first), Some(second)] => format!("between {first} and {second}"),
        [first, _] => format!("on {}", first.unwrap_or_default()),
    };
    format!("{} {bodies}", capitalised(part.noun()))
}

pub fn show(ui: &mut Ui, stage: Stage, part: &Part, out: &mut Commands) {
    let Some(id) = part.id() else { return };
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add_space(6.0);
    ui.add(egui::Label::new(RichText::new(title(stage, part)).font(fonts::bold(15.0))).truncate());
    ui.add_space(4.0);
    let mut rows = PartRows { stage, id, out };
    ui.push_id(id, |ui| match part {
        Part::Joint(joint) => rows.joint(ui, joint),
        Part::Push(push) => rows.push(ui, push),
        Part::Burst(burst) => rows.burst(ui, burst),
    });
    if !parts::is_live(part, stage.world()) {
        note(ui, "It is over in this run. Home brings it back.");
    }
    ui.add_space(6.0);
    let delete = ui.button(format!("{} Delete the {}", icons::TRASH, part.noun()));
    out.offer(delete.clicked().then_some(Build::Delete));
}

struct PartRows<'a> {
    stage: Stage<'a>,
    id: PartId,
    out: &'a mut Commands,
}

impl PartRows<'_> {
    /// A row of numbers. `change` is given the place of the one that was typed, and its value.
    fn numbers(
        &mut self,
        ui: &mut Ui,
        [label, tooltip]: [&str; 2],
        numbers: &[Number],
        change: impl FnOnce(usize, Option<f64>) -> Result<PartChange, Refusal>,
    ) {
        if let Some((place, entry)) = fields::numbers(ui, label, tooltip, numbers) {
            let adjust = |value, _| Ok(Build::Adjust(self.id, change(place, value)?, None));
            self.out.push(entry.command(adjust));
        }
    }

    fn joint(&mut self, ui: &mut Ui, joint: &Joint) {
        let (stage, poses) = (self.stage, self.stage.world().poses());
        let kind = kinds(ui, joint.kind).map(PartChange::Kind);
        self.out.offer(kind.map(|kind| Build::Adjust(self.id, kind, None)));
        ui.add_space(4.0);
        if joint.kind.has_length() {
            let about = "Left empty, it becomes the distance between the ends.";
            let length = [Number::new("length", joint.length, "m").or_else("")];
            self.numbers(ui, ["length", about], &length, |_, value| Ok(PartChange::Length(value)));
        }
        if joint.kind == JointKind::Spring {
            let label = ["stiffness", "k: the force for each metre of stretch"];
            self.numbers(ui, label, &[Number::new("stiffness", joint.stiffness, "N/m")], |_, k| {
                Ok(PartChange::Stiffness(k.unwrap_or_default()))
            });
            let label = ["damping", "The force against each metre a second of stretching"];
            self.numbers(ui, label, &[Number::new("damping", joint.damping, "N·s/m")], |_, c| {
                Ok(PartChange::Damping(c.unwrap_or_default()))
            });
        }
        let points = joint.points(poses).into_iter().zip(joint.ends).enumerate();
        for (end, (point, Anchor { body, .. })) in points {
            let label = match (joint.kind, body) {
                (JointKind::Pivot, _) if end == 0 => "x, y".into(),
                (JointKind::Pivot | JointKind::Weld, _) => continue,
                (_, Some(index)) => format!("on {}", shortened(&stage.name(index), LONGEST_NAME)),
                (_, None) => "fixed end".into(),
            };
            let numbers = [("x", point.x), ("y", point.y)].map(|(name, value)| {
                Number::new(name, value, "m")
                    .rounding(without_rounding(value, point.length()) == 0.0)
            });
            ui.push_id(end, |ui| {
                self.numbers(ui, [&label, "Where it is now: x, and y"], &numbers, |axis, value| {
                    let point = with_part(point, axis, value);
                    Ok(PartChange::End(end, Anchor::at(point, body, poses).point))
                })
            });
        }
        state_of(stage, joint).inspect(|state| note(ui, state));
    }

    fn push(&mut self, ui: &mut Ui, &Push { force, from, until, .. }: &Push) {
        note(ui, "A steady force on its centre of mass.");
        ui.add_space(4.0);
        let direction = force.try_normalize();
        let degrees = direction.map(|it| it.to_angle().to_degrees());
        let polar =
            [Number::new("force", force.length(), "N"), Number::new("direction", degrees, "°")];
        let label = ["force", "Its size, and its direction anticlockwise from the x axis"];
        self.numbers(ui, label, &polar, |place, value| {
            Ok(PartChange::Force(match (place, value.unwrap_or_default()) {
                (0, size) => direction.unwrap_or(DVec2::X) * size + 0.0,
                (_, degrees) => axis_of(degrees) * force.length() + 0.0,
            }))
        });
        let parts = [Number::new("Fx", force.x, "N"), Number::new("Fy", force.y, "N")];
        self.numbers(ui, ["Fx, Fy", "The same force, in parts"], &parts, |axis, value| {
            Ok(PartChange::Force(with_part(force, axis, value)))
        });
        let end = Some(until).filter(|until| until.is_finite());
        let times =
            [Number::new("from", from, "s"), Number::new("until", end, "s").or_else("for ever")];
        self.numbers(ui, ["from, until", "When it begins and ends"], &times, |place, time| {
            Ok(PartChange::Times(match (place, time) {
                (0, Some(time)) if time < until => [time, until],
                (0, Some(time)) => [time, parts::later(time, parts::later(until, -from))],
                (_, time) => [from, time.unwrap_or(f64::INFINITY)],
            }))
        });
        if let Some(until) = end {
            note(ui, &format!("Its impulse is {} N·s.", short(force.length() * (until - from), 4)));
        }
    }

    fn burst(&mut self, ui: &mut Ui, burst @ &Burst { time, energy, direction, .. }: &Burst) {
        note(ui, "Equal and opposite impulses. It ends any joint between the two.");
        ui.add_space(4.0);
        let label = ["energy", "The kinetic energy that it adds"];
        self.numbers(ui, label, &[Number::new("energy", energy, "J")], |_, energy| {
            Ok(PartChange::Aim(energy.unwrap_or_default(), direction))
        });
        self.numbers(
            ui,
            ["time", "When it goes off"],
            &[Number::new("time", time, "s")],
            |_, time| Ok(PartChange::Times([time.unwrap_or_default(); 2])),
        );
        let about = format!("In which {} is sent", self.stage.name(burst.bodies[1]));
        let number = [Number::new("direction", direction, "°").or_else("straight apart")];
        self.numbers(ui, ["direction", &about], &number, |_, direction| {
            Ok(PartChange::Aim(energy, direction))
        });
        let bodies = self.stage.world().initial_bodies();
        let impulse = parts::impulse_of(burst, bodies);
        let is_alone = |&index: &usize| {
            let welded = parts::with_welded(self.stage.world(), &[index]);
            welded.iter().all(|other| burst.bodies.contains(other))
        };
        if burst.bodies.iter().all(is_alone) {
            let moving = burst.bodies.into_iter().filter(|&k| bodies[k].kind == Kind::Dynamic);
            let speed = |k: usize| {
                format!(
                    "{} off at {} m/s",
                    self.stage.name(k),
                    short(impulse / bodies[k].mass(), 4)
                )
            };
            let speeds = moving.map(speed).collect::<Vec<_>>().join(", and ");
            note(ui, &format!("From rest, {} N·s sends {speeds}.", short(impulse, 4)));
        }
    }
}

fn with_part(mut vector: DVec2, axis: usize, value: Option<f64>) -> DVec2 {
    vector[axis] = value.unwrap_or_default();
    vector
}

/// What a joint is doing now, where there is something to say.
fn state_of(stage: Stage, joint: &Joint) -> Option<String> {
    let world = stage.world();
    if !parts::is_live(&Part::Joint(*joint), world) {
        return None;
    }
    let (span, length) = (joint.span(world.poses()), joint.length?);
    let stretch = without_rounding(span - length, length * stage.rounding().unit);
    match joint.kind {
        JointKind::Rope if stretch < 0.0 => {
            Some(format!("It is slack by {} m.", short(-stretch, 3)))
        }
        JointKind::Spring if stretch != 0.0 => Some(format!(
            "{} by {} m, it {} with {} and holds {}.",
            if stretch > 0.0 { "Stretched" } else { "Squeezed" },
            short(stretch.abs(), 3),
            if stretch > 0.0 { "pulls" } else { "pushes" },
            prefixed(joint.stiffness * stretch.abs(), "N"),
            prefixed(joint.energy_at(span), "J"),
        )),
        _ => None,
    }
}
