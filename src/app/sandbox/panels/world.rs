//! The fields of the world's settings.

use egui::{RichText, Ui};
use glam::DVec2;

use super::fields::{Number, row};
use crate::app::sandbox::{Command, Sandbox, Tab};
use crate::app::ui::{Theme, widgets};
use crate::geometry::Aabb;
use crate::sim::{Edit, Settings, Solver};

const EARTH: DVec2 = DVec2::new(0.0, -9.81);

pub fn show(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme) {
    let settings = *sandbox.world().settings();
    let configure = |sandbox: &mut Sandbox, settings: Settings| {
        sandbox.run(Command::Edit(Edit::Configure(settings)))
    };
    let setting = |ui: &mut Ui, sandbox: &mut Sandbox, number: Number, field: &str| {
        number.slider_for(field).edit(ui, sandbox, |value| {
            settings.with_field(field, value.unwrap_or_default()).map(Edit::Configure)
        });
    };
    ui.spacing_mut().item_spacing.y = 3.0;

    widgets::section(ui, "Relations");
    let about = "A gap smaller than this counts as touching. It never changes how anything moves.";
    setting(ui, sandbox, Number::new("ε", settings.epsilon.get(), "m").about(about), "epsilon");

    widgets::section(ui, "Physics");
    let about = "The share of the approach speed that a bounce gives back: 1 is elastic.";
    setting(
        ui,
        sandbox,
        Number::new("restitution", settings.restitution, "").about(about),
        "restitution",
    );
    let about = "The most that a contact can grip, for each unit of its push.";
    setting(ui, sandbox, Number::new("friction", settings.friction, "").about(about), "friction");
    ui.horizontal(|ui| {
        let (mut gravity, mut rotation, mut collide) =
            (settings.gravity != DVec2::ZERO, settings.rotation, settings.collide);
        if ui.checkbox(&mut gravity, "gravity").changed() {
            configure(sandbox, settings.with_gravity(if gravity { EARTH } else { DVec2::ZERO }));
        }
        if ui
            .checkbox(&mut rotation, "rotation")
            .on_hover_text("Hits and friction spin bodies.")
            .changed()
        {
            configure(sandbox, settings.with_rotation(rotation));
        }
        if ui
            .checkbox(&mut collide, "collide")
            .on_hover_text("Off, bodies pass through each other and bounce off the walls only.")
            .changed()
        {
            configure(sandbox, settings.with_collide(collide));
        }
    });
    for (axis, label) in ["gravity x", "gravity y"].into_iter().enumerate() {
        Number::new(label, settings.gravity[axis], "m/s²").edit(ui, sandbox, |value| {
            let mut gravity = settings.gravity;
            gravity[axis] = value.unwrap_or_default();
            Ok(Edit::Configure(settings.with_gravity(gravity)))
        });
    }

    widgets::section(ui, "Solver");
    if let Some(solver) = widgets::choice(ui, settings.solver, &Solver::NAMED) {
        configure(sandbox, settings.with_solver(solver));
    }
    ui.label(RichText::new(describe(settings.solver)).small().weak());
    compare(ui, sandbox);
    setting(
        ui,
        sandbox,
        Number::new("dt", settings.dt, "s").about("The step of the stepped and textbook solvers."),
        "dt",
    );
    for warning in sandbox.world().warnings() {
        ui.label(RichText::new(warning.to_string()).small().color(theme.warning));
    }

    widgets::section(ui, "Walls");
    let mut walled = settings.walls.is_some();
    if ui.checkbox(&mut walled, "enclose the world").changed() {
        let view = sandbox.canvas.inner_view();
        configure(sandbox, Settings { walls: walled.then_some(view), ..settings });
    }
    for (side, label) in ["left", "bottom", "right", "top"].into_iter().enumerate() {
        let Some(mut sides) = settings.walls.map(Aabb::to_array) else { break };
        Number::new(label, sides[side], "m").edit(ui, sandbox, |value| {
            sides[side] = value.unwrap_or_default();
            Ok(Edit::Configure(Settings { walls: Some(Aabb::from_array(sides)), ..settings }))
        });
    }
}

fn describe(solver: Solver) -> &'static str {
    match solver {
        Solver::Exact => {
            "Jumps from impact to impact. Hands over to stepped for friction, rotation or resting."
        }
        Solver::Stepped => "Fixed steps, with friction, rotation and stacks.",
        Solver::Textbook => "Moves, then looks for overlaps. It hits late, and it tunnels.",
    }
}

fn compare(ui: &mut Ui, sandbox: &mut Sandbox) {
    let current = sandbox.ghost().map(|(solver, _)| solver);
    let mut chosen = current;
    row(ui, "compare", "Runs a second solver on the same scene, drawn as outlines.", |ui| {
        let name = |solver: Option<Solver>| solver.map_or("nothing", Solver::name);
        egui::ComboBox::from_id_salt("compare").selected_text(name(current)).show_ui(ui, |ui| {
            for solver in [None].into_iter().chain(Solver::NAMED.map(|(solver, _)| Some(solver))) {
                ui.selectable_value(&mut chosen, solver, name(solver));
            }
        });
        if current.is_some() && ui.link("see the plots").clicked() {
            sandbox.tab = Tab::Plots;
        }
    });
    if chosen != current {
        sandbox.run(Command::Compare(chosen));
    }
}
