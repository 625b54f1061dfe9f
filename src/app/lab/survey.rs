//! Every collision test in the text, with its verdict. A click puts one on show.

use egui::{Button, Color32, RichText, ScrollArea, Ui};

use super::panel::{Requests, View};
use crate::app::ui::{Theme, icons};
use crate::lab::{Change, Finding};

/// The list scrolls beyond this height, in points.
const TALLEST: f32 = 110.0;

/// A finding in a few words, with its sign and its colour. `None` is a test that cannot be run.
fn verdict(finding: Option<Finding>, theme: &Theme) -> (&'static str, &'static str, Color32) {
    match finding {
        Some(Finding::Right | Finding::Rounding) => (icons::CHECK, "OK", theme.good),
        Some(Finding::Unchecked) => (icons::INFO, "not checked", theme.warning),
        Some(Finding::Unstable) => (icons::WARNING, "unstable", theme.error),
        Some(Finding::Logic) => (icons::WARNING, "wrong", theme.error),
        None => (icons::INFO, "cannot be run", theme.warning),
    }
}

pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    let (studies, theme) = (view.studies, view.theme);
    if studies.survey().is_empty() {
        return;
    }
    ScrollArea::vertical().id_salt("lab survey").max_height(TALLEST).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (name, finding) in studies.survey() {
            let is_on_show = view.entry() == Some(name);
            // The user may have said more about the test on show, such as what it asks.
            let own = studies.report().filter(|_| is_on_show).map(|report| report.verdict);
            let (icon, words, colour) = verdict(own.or(finding.clone().ok()), theme);
            let colour = if studies.is_surveying() { theme.muted } else { colour };
            let row = Button::new(RichText::new(name).monospace())
                .right_text(RichText::new(format!("{icon} {words}")).size(12.0).color(colour))
                .frame_when_inactive(is_on_show)
                .min_size(egui::vec2(ui.available_width(), 0.0));
            let mut row = ui.add(row.truncate());
            if let Err(reason) = finding {
                row = row.on_hover_text(reason);
            }
            if row.clicked() && !is_on_show {
                requests.change(Change::Entry(Some(name.clone())));
            }
        }
    });
}
