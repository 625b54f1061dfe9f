//! Where a log comes in, and what the lab assumed about it.

use egui::{Id, RichText, Ui};

use super::panel::{LabRequest, Requests, View, aside, beside_buttons};
use crate::app::ui::{icons, widgets};
use crate::lab::Change;
use crate::lab::input::log::{Answer, Log};
use crate::text::counted;

pub(super) fn paste_id() -> Id {
    Id::unique("lab paste")
}

pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    let mut is_opening = false;
    let open = |ui: &mut Ui| {
        is_opening = ui.button("Open…").on_hover_text("A log, a table or a source file").clicked()
    };
    match view.log {
        Some(log) => loaded(ui, view, log, requests),
        None => beside_buttons(ui, open, |ui| {
            let typed = widgets::text_field(
                ui,
                paste_id(),
                "",
                ui.available_width(),
                "Paste a log: one line or thousands",
            );
            requests
                .others
                .extend(typed.filter(|text| !text.trim().is_empty()).map(LabRequest::Paste));
        }),
    }
    requests.others.extend(is_opening.then_some(LabRequest::OpenFile));
}

fn loaded(ui: &mut Ui, view: View, log: &Log, requests: &mut Requests) {
    let (case, mut others) = (view.case, Vec::new());
    let buttons = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        if ui.button(icons::X).on_hover_text("Put the log away, and keep this pair").clicked() {
            others.push(LabRequest::Changes(vec![Change::Log(None), Change::MeantToTouch(false)]));
        }
        if ui.button("Swap").on_hover_text("Take the log's second shape as shape 1").clicked() {
            others.push(LabRequest::Answer(if log.frames[0].is_swapped {
                Answer::InOrder
            } else {
                Answer::Swapped
            }));
        }
    };
    beside_buttons(ui, buttons, |ui| {
        let tip = "Logged numbers are already rounded. Take shapes that are within that rounding of each other to touch exactly.";
        if !case.is_about_contact() {
            return drop(ui.weak(counted(log.frames.len(), "frame")));
        }
        let meant = widgets::tick(ui, case.meant_to_touch(), "These were meant to touch", tip);
        requests.changes.extend(meant.map(Change::MeantToTouch));
    });
    if let Some(assumed) = log.frames[0].assumed {
        ui.horizontal(|ui| {
            ui.label(RichText::new("A logged x, y is").weak());
            let options = [(Answer::Centre, "the centre"), (Answer::Corner, "the least corner")];
            others.extend(widgets::choice(ui, assumed, &options).map(LabRequest::Answer));
        });
    }
    requests.others.append(&mut others);
    for warning in view.studies.timeline().iter().flat_map(|it| &it.0.warnings) {
        ui.label(
            RichText::new(format!("{} {warning}", icons::WARNING))
                .size(12.0)
                .color(view.theme.warning),
        );
    }
    log.notes.iter().for_each(|note| drop(ui.label(aside(note))));
}
