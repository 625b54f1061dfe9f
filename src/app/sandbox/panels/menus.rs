//! The context menu, and the menu of what to show.

use egui::{Button, Key, KeyboardShortcut, Label, Modifiers, Response, RichText, Ui};
use glam::DVec2;

use super::{fields, world};
use crate::app::sandbox::change::{Change, Refusal, with_vertices};
use crate::app::sandbox::command::{Build, Command, Commands, Look, Request};
use crate::app::sandbox::pointer::MenuTarget;
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::View;
use crate::app::ui::widgets;
use crate::lesson::Aid;
use crate::scene::Shading;
use crate::sim::Kind;

type Overlay = (Aid, &'static str, &'static str);

const OVERLAYS: [Overlay; 7] = [
    (Aid::Velocity, "Velocity arrows", "How fast each body moves, and which way"),
    (Aid::Momentum, "Momentum arrows", "Mass times velocity, as a broad arrow"),
    (Aid::Values, "Mass and speed", "Beside each body"),
    (Aid::CentreOfMass, "Centre of mass", "With its velocity"),
    (Aid::MomentumDiagram, "Momentum diagram", "Every momentum, tip to tail, and their sum"),
    (Aid::Ruler, "Ruler", "Drag its ends to measure a length (M)"),
    (Aid::Protractor, "Protractor", "Drag its corner and its arms to measure an angle (O)"),
];

const ADVANCED: [Overlay; 7] = [
    (
        Aid::CentreOfMassFrame,
        "Centre-of-mass frame",
        "The view moves with the centre of mass, where the total momentum is zero",
    ),
    (Aid::Legend, "Legend", "What the four colours mean"),
    (Aid::Contacts, "Contact points", "Where bodies press on each other"),
    (Aid::Boxes, "Bounding boxes", "The smallest upright box around each shape"),
    (Aid::BroadPhase, "Broad phase", "Its cells, and the pairs that it passes on to be tested"),
    (Aid::Axes, "Separating axis", "For the selected pair, with both shadows"),
    (Aid::Timings, "Frame timings", "The frame's time by phase, and impacts a second"),
];

const TRAILS: [(Option<Aid>, &str); 3] =
    [(None, "none"), (Some(Aid::Trails), "fading"), (Some(Aid::LastingTrails), "lasting")];

/// The choice of fill and of trails, and a checkbox for each overlay.
pub fn show_menu(ui: &mut Ui, view: &View, out: &mut Commands) {
    let label = |ui: &mut Ui, text: &str| {
        ui.add_sized([40.0, ui.spacing().interact_size.y], Label::new(RichText::new(text).weak()));
    };
    ui.horizontal(|ui| {
        label(ui, "Fill");
        out.offer(widgets::choice(ui, view.shading, &Shading::NAMED).map(Look::Shade));
    });
    ui.horizontal(|ui| {
        label(ui, "Trails");
        let kinds = [Aid::LastingTrails, Aid::Trails];
        if let Some(chosen) =
            widgets::choice(ui, kinds.into_iter().find(|&it| view.shows(it)), &TRAILS)
        {
            kinds.into_iter().for_each(|aid| out.push(Look::Aid(aid, chosen == Some(aid))));
        }
    });
    ui.separator();
    let mut ticks = |ui: &mut Ui, overlays: &[Overlay]| {
        for &(aid, label, about) in overlays {
            let tick = widgets::tick(ui, view.shows(aid), label, about);
            out.offer(tick.map(|on| Look::Aid(aid, on)));
        }
    };
    ticks(ui, &OVERLAYS);
    widgets::fold(ui, "Advanced overlays", false, |ui| ticks(ui, &ADVANCED));
}

fn item(
    ui: &mut Ui,
    label: &str,
    keys: Option<(Modifiers, Key)>,
    command: impl Into<Command>,
    out: &mut Commands,
) {
    let keys = widgets::by_hand(ui.ctx(), keys, None)
        .map(|(modifiers, key)| ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key)));
    out.offer(
        ui.add(Button::new(label).shortcut_text(keys.unwrap_or_default()))
            .clicked()
            .then_some(command),
    );
}

fn ctrl(key: Key) -> Option<(Modifiers, Key)> {
    Some((Modifiers::COMMAND, key))
}

fn plain(key: Key) -> Option<(Modifiers, Key)> {
    Some((Modifiers::NONE, key))
}

pub fn context_menu(canvas: &Response, stage: Stage, target: MenuTarget, out: &mut Commands) {
    if !stage.rules.are_free() {
        return;
    }
    let contents = |ui: &mut Ui| {
        if let Some(part) = stage.sight.part.filter(|_| target.is_on_part) {
            let label = format!("Delete the {}", part.noun());
            return item(ui, &label, plain(Key::Delete), Build::Delete, out);
        }
        if target.is_on_selection && !stage.sight.selected.is_empty() {
            return on_selection(ui, stage, target, out);
        }
        item(ui, "Paste here", None, Look::PasteAt(target.point), out);
        item(ui, "Select all", ctrl(Key::A), Look::SelectAll, out);
        item(ui, "Fit everything", plain(Key::F), Look::Fit, out);
        ui.separator();
        world::gravity(ui, stage, out);
    };
    canvas.context_menu(|ui| widgets::menu_items(ui, 204.0, contents));
}

fn on_selection(ui: &mut Ui, stage: Stage, target: MenuTarget, out: &mut Commands) {
    let change = |change| Build::Change(change, None);
    let body = stage.sight.single().map(|index| stage.world().body(index));
    if let Some((shape, vertex)) = body.as_ref().map(|body| body.shape()).zip(target.vertex) {
        let mut vertices = shape.vertices().unwrap_or_default().to_vec();
        if vertices.len() > 3.max(vertex) {
            vertices.remove(vertex);
            let command: Command = match with_vertices(shape, &vertices) {
                Ok(shape) => change(Change::Shape(shape)).into(),
                Err(fault) => Refusal::from(fault).into(),
            };
            item(ui, "Remove this vertex", None, command, out);
            ui.separator();
        }
    }
    item(ui, "Cut", ctrl(Key::X), Build::Cut, out);
    item(ui, "Copy", ctrl(Key::C), Look::Copy, out);
    item(ui, "Duplicate", ctrl(Key::D), Build::Duplicate, out);
    item(ui, "Delete", plain(Key::Delete), Build::Delete, out);
    ui.separator();
    let kinds =
        || stage.sight.selected.iter().map(|&index| stage.world().initial_bodies()[index].kind);
    for (kind, label) in [
        (Kind::Dynamic, "Let it move"),
        (Kind::Fixed, "Fix it in place"),
        (Kind::Sensor, "Make it a sensor"),
    ] {
        let has_mass = body.as_ref().is_none_or(|body| body.shape.area() > 0.0);
        if kinds().any(|own| own != kind) && (has_mass || kind != Kind::Dynamic) {
            item(ui, label, None, change(Change::Kind(kind)), out);
        }
    }
    if stage
        .sight
        .selected
        .iter()
        .any(|&index| stage.world().motions()[index].velocity != DVec2::ZERO)
    {
        item(ui, "Stop it", None, change(Change::Velocity(DVec2::ZERO)), out);
    }
    let colour =
        ui.horizontal(|ui| fields::swatches(ui, body.as_ref().map(|body| body.colour))).inner;
    out.offer(colour.map(Change::Colour).map(change));
    if stage.sight.contact.is_some() {
        ui.separator();
        if let Some(earlier) = target.earlier {
            item(ui, "Pair with the last selected", None, Look::Partner(Some(earlier)), out);
        }
        let zoom =
            if stage.view.rig.is_close_up() { "Fly back" } else { "Zoom to ε at its contact" };
        item(ui, zoom, plain(Key::E), Look::CloseUp, out);
        ui.add_enabled_ui(stage.sight.has_pair(), |ui| {
            item(ui, "Open the pair in the lab", plain(Key::L), Request::SendToLab, out)
        });
    }
}
