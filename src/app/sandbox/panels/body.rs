//! The panel of the selected bodies.

use egui::{RichText, Ui};

use super::body_rows::BodyRows;
use super::{material, pair, part};
use crate::app::sandbox::change::Change;
use crate::app::sandbox::command::{Build, Commands};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::Tool;
use crate::app::ui::{fonts, icons, widgets};
use crate::sim::{Body, Kind};
use crate::text::grouped;

/// Whether these are pieces of track. One length or place for them all would make a heap of it.
fn is_track(bodies: &[Body]) -> bool {
    let is_piece =
        |body: &Body| body.kind == Kind::Fixed && Tool::of(body.shape()) == Tool::Segment;
    bodies.len() > 2 && bodies.iter().all(is_piece)
}

/// The selection's relation, mass and velocity. The rest is folded, unless there is nothing else.
pub fn show(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (world, selected) = (stage.world(), &stage.sight.selected);
    let bodies: Vec<Body> = selected.iter().map(|&index| world.body(index)).collect();
    let rows =
        BodyRows { stage, bodies: &bodies, send: |change| Build::Change(change, None).into() };
    let is_still = bodies.iter().all(|body| body.kind != Kind::Dynamic);
    ui.spacing_mut().item_spacing.y = 3.0;
    ui.add_space(4.0);
    // Text that was being typed for one selection must not land on the next.
    let ids = stage.view.selection.ids();
    ui.push_id((ids.first(), ids.last(), ids.len()), |ui| {
        heading(ui, stage, &bodies, out);
        pair::relation(ui, stage);
        ui.add_space(2.0);
        rows.mass(ui, true, out);
        rows.velocity(ui, out);
        stage.sight.single().inspect(|&index| part::links(ui, stage, index, out));
        ui.add_space(2.0);
        widgets::fold(ui, "Size, place and colour", is_still, |ui| {
            rows.kind(ui, out);
            if !is_track(&bodies) {
                rows.size(ui, out);
                rows.place(ui, out);
            }
            rows.colour(ui, out);
            rows.vertices(ui, out);
        });
        material::show(ui, &rows, out);
    });
}

fn heading(ui: &mut Ui, stage: Stage, bodies: &[Body], out: &mut Commands) {
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            let delete = widgets::icon_button(ui, icons::TRASH, false, "Delete");
            out.offer(delete.clicked().then_some(Build::Delete));
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let Some(index) = stage.sight.single() else {
                    let count = grouped(bodies.len() as u64);
                    let title = match is_track(bodies) {
                        true => format!("Track, {count} pieces"),
                        false => format!("{count} bodies"),
                    };
                    return drop(ui.label(RichText::new(title).font(fonts::bold(15.0))));
                };
                let noun = Tool::of(bodies[0].shape()).noun();
                let hint = format!("{}, a {noun}", stage.world().label(index));
                let (id, name) = (ui.scope_id().with("name"), bodies[0].name().unwrap_or_default());
                let typed = widgets::text_field(ui, id, name, ui.available_width(), &hint);
                out.offer(typed.map(|name| Build::Change(Change::Name(name), None)));
            });
        });
    });
}
