//! The fields of the world's settings.

use egui::{RichText, Ui};
use glam::DVec2;

use super::fields::{self, Number, NumberEdit, row};
use crate::app::sandbox::command::{Build, Command, Commands, Time};
use crate::app::sandbox::numbers::rounded_to;
use crate::app::sandbox::stage::Stage;
use crate::app::ui::widgets;
use crate::geometry::{Aabb, Arena};
use crate::sim::{Settings, Solver, WorldProperty};

pub const ABOUT_EPSILON: &str =
    "A gap smaller than ε counts as touching. It never changes how anything moves.";
const EARTH: DVec2 = DVec2::new(0.0, -9.81);
/// Points between the edge of the view and new walls.
const WALL_INSET: f32 = 40.0;

/// The command for a new value of one setting.
pub fn setting(stage: Stage, property: WorldProperty, entry: NumberEdit) -> Command {
    entry.command(|value, gesture| {
        let settings =
            stage.document.start.settings.with_property(property, value.unwrap_or_default())?;
        Ok(Build::Configure(settings, gesture))
    })
}

/// The switch of gravity, which the context menu has too.
pub fn gravity(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let settings = stage.document.start.settings;
    let on =
        widgets::tick(ui, settings.gravity != DVec2::ZERO, "gravity", "Earth's, straight down");
    out.offer(on.map(|on| set_gravity(settings, on)));
}

pub fn set_gravity(settings: Settings, is_on: bool) -> Build {
    Build::Configure(settings.with_gravity(if is_on { EARTH } else { DVec2::ZERO }), None)
}

/// Two numbers of the settings on one row.
fn vector(
    ui: &mut Ui,
    [label, x, y, unit]: [&str; 4],
    mut value: DVec2,
    settings: impl FnOnce(DVec2) -> Settings,
) -> Option<Command> {
    let numbers = [Number::new(x, value.x, unit), Number::new(y, value.y, unit)];
    let (axis, entry) = fields::numbers(ui, label, &format!("{x}, and {y}"), &numbers)?;
    Some(entry.command(|typed, _| {
        value[axis] = typed.unwrap_or_default();
        Ok(Build::Configure(settings(value), None))
    }))
}

fn slider(ui: &mut Ui, stage: Stage, number: Number, property: WorldProperty) -> Option<Command> {
    number.slider_for(property).show(ui).map(|entry| setting(stage, property, entry))
}

pub fn show(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let settings = stage.document.start.settings;
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add_space(6.0);
    for warning in stage.world().warnings().iter().filter(|it| !it.kind().hands_over()) {
        ui.label(RichText::new(warning.to_string()).small().color(stage.theme.warning));
    }
    let about = "e: the share of the approach speed that a bounce gives back. 1 is elastic.";
    let restitution = Number::new("restitution", settings.restitution, "").about(about);
    out.offer(slider(ui, stage, restitution, WorldProperty::Restitution));
    let about = "μ: the most that a contact can grip, for each unit of its push.";
    let friction = Number::new("friction", settings.friction, "").about(about);
    out.offer(slider(ui, stage, friction, WorldProperty::Friction));
    ui.horizontal(|ui| {
        gravity(ui, stage, out);
        let rotation =
            widgets::tick(ui, settings.rotation, "rotation", "Hits and friction spin bodies.");
        let about = "Off, bodies pass through each other and bounce off the walls only.";
        let collide = widgets::tick(ui, settings.collide, "collide", about);
        let changed = (rotation.map(|on| settings.with_rotation(on)))
            .or(collide.map(|on| settings.with_collide(on)));
        out.offer(changed.map(|settings| Build::Configure(settings, None)));
    });
    if settings.gravity != DVec2::ZERO {
        let names = ["g", "gravity x", "gravity y", "m/s²"];
        out.offer(vector(ui, names, settings.gravity, |gravity| settings.with_gravity(gravity)));
    }
    ui.add_space(4.0);
    widgets::fold(ui, "Walls", false, |ui| walls(ui, stage, out));
    sticking_and_slowing(ui, settings, out);
    let is_in_use = settings.solver == Solver::Textbook || stage.playback.ghost().is_some();
    widgets::fold(ui, "Advanced", is_in_use, |ui| advanced(ui, stage, out));
}

/// The tolerance and the solver.
fn advanced(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let settings = stage.document.start.settings;
    let epsilon = Number::new("ε", settings.epsilon.get(), "m").about(ABOUT_EPSILON);
    out.offer(slider(ui, stage, epsilon, WorldProperty::Epsilon));
    let solver = row(ui, "solver", "", |ui| widgets::choice(ui, settings.solver, &Solver::NAMED));
    out.offer(solver.map(|solver| Build::Configure(settings.with_solver(solver), None)));
    ui.label(RichText::new(describe(settings.solver)).small().weak());
    compare(ui, stage, out);
    let dt = Number::new("dt", settings.dt, "s")
        .about("The step of the textbook solver, and the longest for bodies in lasting contact.");
    out.offer(slider(ui, stage, dt, WorldProperty::Dt));
    if let Some(news) = stage.world().handover() {
        let why = news.kind().explanation();
        let text = format!("Some motion is being worked out in small steps, because {why}.");
        ui.label(RichText::new(text).small().color(stage.theme.accent));
    }
}

/// Folded, unless one of them is in use.
fn sticking_and_slowing(ui: &mut Ui, settings: Settings, out: &mut Commands) {
    let Settings { sticky, table_friction, rolling_resistance, .. } = settings;
    let is_used = sticky || table_friction > 0.0 || rolling_resistance > 0.0;
    widgets::fold(ui, "Sticking and slowing", is_used, |ui| {
        let about = "Moving bodies that hit stay joined.";
        let changed = widgets::tick(ui, sticky, "sticky", about).map(|on| settings.with_sticky(on));
        out.offer(changed.map(|settings| Build::Configure(settings, None)));
        let mut number = |number: Number, with: fn(Settings, f64) -> Settings| {
            let configure = |value: Option<f64>, _| {
                Ok(Build::Configure(with(settings, value.unwrap_or_default()), None))
            };
            out.offer(number.show(ui).map(|entry| entry.command(configure)));
        };
        let about = "The friction of a table that is seen from above, as μg. Each body slows at \
            this rate until it stops.";
        number(
            Number::new("table", table_friction, "m/s²").about(about),
            Settings::with_table_friction,
        );
        let about = "Rolling resistance c: a torque of c·N·r against rolling, where N is the force \
            that the contact bears.";
        number(
            Number::new("rolling", rolling_resistance, "").about(about),
            Settings::with_rolling_resistance,
        );
    });
}

fn walls(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (settings, inset) = (stage.document.start.settings, stage.camera().length(WALL_INSET));
    let view = stage.camera().visible().grown(DVec2::splat(-inset));
    let view = Aabb::from_array(view.to_array().map(|edge| rounded_to(edge, inset)));
    ui.horizontal(|ui| {
        let boxed = widgets::tick(ui, settings.walls.is_some(), "a box", "Four straight walls");
        let round = widgets::tick(ui, settings.arena.is_some(), "a round arena", "Solid outside");
        let room = settings.walls.unwrap_or(view);
        let arena = Arena { centre: room.centre(), radius: room.size().min_element() / 2.0 };
        let changed = (boxed.map(|on| Settings { walls: on.then_some(view), ..settings }))
            .or(round.map(|on| Settings { arena: on.then_some(arena), ..settings }));
        out.offer(changed.map(|settings| Build::Configure(settings, None)));
    });
    if let Some(Aabb { min, max }) = settings.walls {
        for (axis, names) in
            [["left, right", "left", "right", "m"], ["bottom, top", "bottom", "top", "m"]]
                .into_iter()
                .enumerate()
        {
            out.offer(vector(ui, names, DVec2::new(min[axis], max[axis]), |sides| {
                let (mut min, mut max) = (min, max);
                (min[axis], max[axis]) = (sides.x, sides.y);
                settings.with_walls(min, max)
            }));
        }
    }
    if let Some(Arena { centre, radius }) = settings.arena {
        let names = ["centre", "centre x", "centre y", "m"];
        out.offer(vector(ui, names, centre, |centre| settings.with_arena(centre, radius)));
        out.offer(Number::new("radius", radius, "m").show(ui).map(|entry| {
            entry.command(|radius, _| {
                Ok(Build::Configure(settings.with_arena(centre, radius.unwrap_or_default()), None))
            })
        }));
    }
}

fn describe(solver: Solver) -> &'static str {
    match solver {
        Solver::Exact => {
            "Jumps from impact to impact. Bodies that slide, roll or tip are stepped while they do."
        }
        Solver::Stepped => {
            "The same motion as exact. It does not tell you when bodies begin to slide, roll or rest."
        }
        Solver::Textbook => "Moves, then looks for overlaps. It hits late, and it tunnels.",
    }
}

fn compare(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let current = stage.playback.ghost().map(|(solver, _)| solver);
    let mut chosen = current;
    row(ui, "compare", "Runs a second solver on the same scene, drawn as outlines.", |ui| {
        let name = |solver: Option<Solver>| solver.map_or("nothing", Solver::name);
        egui::ComboBox::from_id_salt("compare").selected_text(name(current)).show_ui(ui, |ui| {
            for solver in [None].into_iter().chain(Solver::NAMED.map(|(solver, _)| Some(solver))) {
                ui.selectable_value(&mut chosen, solver, name(solver));
            }
        });
    });
    out.offer((chosen != current).then_some(Time::Compare(chosen)));
}
