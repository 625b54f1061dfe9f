//! The panels around the canvas.

mod body;
pub mod fields;
mod impact;
mod pair;
mod plots;
mod transport;
mod world;

use egui::{Panel, RichText, ScrollArea, Ui};

pub(super) use impact::impact_card;

use super::{Layout, Sandbox, Tool};
use crate::app::ui::{Theme, fonts, icons, widgets};
use crate::lesson::Aid;

const INSPECTOR_WIDTH: f32 = 304.0;
/// The least width of canvas that plots are shown beside, when they are not part of the inspector.
const ROOM_FOR_PLOTS: f32 = 380.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Tab {
    Selection,
    World,
    Plots,
}

const TOOLS: [(Tool, &str, &str); 4] = [
    (Tool::Select, icons::CURSOR, "Select, drag and throw (V)"),
    (Tool::Circle, icons::CIRCLE, "Add a circle (C)"),
    (Tool::Rect, icons::RECTANGLE, "Add a rectangle (R)"),
    (Tool::Scatter, icons::DOTS_NINE, "Scatter many bodies (S)"),
];

const OVERLAYS: [(Aid, &str, &str); 12] = [
    (Aid::Velocity, "Velocity arrows", "How fast each body moves, and which way"),
    (Aid::Momentum, "Momentum arrows", "Mass times velocity"),
    (
        Aid::Trails,
        "Trails",
        "The last four seconds of the first 64 bodies, and of the selected one",
    ),
    (Aid::Values, "Value labels", "Each body's mass and speed"),
    (Aid::CentreOfMass, "Centre of mass", "With its velocity"),
    (
        Aid::CentreOfMassFrame,
        "Centre-of-mass frame",
        "The view moves with the centre of mass, where the total momentum is zero",
    ),
    (Aid::MomentumDiagram, "Momentum diagram", "Every momentum, tip to tail, and their sum"),
    (Aid::Boxes, "Bounding boxes", "The smallest upright box around each shape"),
    (Aid::BroadPhase, "Broad phase", "Its cells, and the pairs that it passes on to be tested"),
    (Aid::Contacts, "Contact points", "Where bodies press on each other"),
    (Aid::Axes, "Separating axis", "For a selected pair of rectangles, with both shadows"),
    (Aid::Timings, "Frame timings", "The frame's time by phase, and impacts a second"),
];

fn toggle(sandbox: &mut Sandbox, aid: Aid) {
    if !sandbox.aids.remove(&aid) {
        sandbox.aids.insert(aid);
    }
}

/// A checkbox for each overlay.
pub fn aid_menu(ui: &mut Ui, sandbox: &mut Sandbox) {
    ui.spacing_mut().item_spacing.y = 0.0;
    for (aid, label, about) in OVERLAYS {
        if ui.checkbox(&mut sandbox.aids.contains(&aid), label).on_hover_text(about).changed() {
            toggle(sandbox, aid);
        }
    }
}

pub(super) fn show(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme, layout: Layout) {
    if ui.input(|input| input.pointer.any_pressed()) {
        sandbox.end_adjustment();
    }
    sandbox.look();
    transport::show(ui, sandbox, theme);
    let side = Panel::right("inspector")
        .resizable(false)
        .exact_size(INSPECTOR_WIDTH)
        .frame(theme.side_panel());
    if layout == Layout::Watching {
        sandbox.plots_lack_room = ui.available_width() < INSPECTOR_WIDTH + ROOM_FOR_PLOTS;
        if plots::any_on(sandbox) && !sandbox.plots_lack_room {
            side.show(ui, |ui| {
                scrolled(ui, Tab::Plots, |ui| plots::show_those_on(ui, sandbox, theme))
            });
        }
        return;
    }
    Panel::left("tools")
        .resizable(false)
        .exact_size(44.0)
        .frame(theme.side_panel().inner_margin(7))
        .show(ui, |ui| {
            for (tool, icon, tooltip) in TOOLS {
                if widgets::icon_button(ui, icon, sandbox.canvas.tool == tool, tooltip).clicked() {
                    sandbox.canvas.tool = tool;
                }
            }
        });
    side.show(ui, |ui| {
        let tabs = [(Tab::Selection, "Selection"), (Tab::World, "World"), (Tab::Plots, "Plots")];
        if let Some(tab) = widgets::choice(ui, sandbox.tab, &tabs) {
            sandbox.tab = tab;
            if tab == Tab::Plots && !plots::any_on(sandbox) {
                sandbox.aids.extend([Aid::EnergyPlot, Aid::MomentumPlot, Aid::Books]);
            }
        }
        scrolled(ui, sandbox.tab, |ui| match (sandbox.tab, sandbox.selection()) {
            (Tab::Selection, Some(index)) => {
                pair::show(ui, sandbox, theme);
                body::show(ui, sandbox, index);
            }
            (Tab::Selection, None) => introduction(ui, sandbox, theme),
            (Tab::World, _) => world::show(ui, sandbox, theme),
            (Tab::Plots, _) => plots::show(ui, sandbox, theme),
        });
    });
}

/// The plots that are on, for another panel to hold when there is no room for them beside the canvas.
pub fn crowded_out_plots(ui: &mut Ui, sandbox: &mut Sandbox, theme: &Theme) {
    if sandbox.plots_lack_room {
        ui.scope(|ui| plots::show_those_on(ui, sandbox, theme));
    }
}

fn scrolled(ui: &mut Ui, tab: Tab, contents: impl FnOnce(&mut Ui)) {
    ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
    ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, contents);
}

fn introduction(ui: &mut Ui, sandbox: &Sandbox, theme: &Theme) {
    let summary = sandbox.scene.summary();
    if !summary.is_empty() {
        widgets::section(ui, "This scene");
        ui.label(fonts::marked_up(
            &summary.chars().take(600).collect::<String>(),
            13.0,
            theme.text,
        ));
    }
    widgets::section(ui, "Things to try");
    for (lead, rest) in [
        ("Drag a body", "through the others, and watch the colours."),
        ("Let go while moving", "to throw it."),
        ("Bring two edges close,", "and they snap to touching."),
        ("Press C or R, then click,", "to add a circle or a rectangle."),
        ("Press N", "to jump to the next impact and see it worked out."),
        ("Open the World tab", "to turn on gravity, friction and spin."),
    ] {
        ui.label(fonts::marked_up(&format!("*{lead}* {rest}"), 13.0, theme.text));
    }
    ui.add_space(6.0);
    ui.label(RichText::new("Click a body to inspect it. F1 lists every key.").weak());
}
