//! The advice with its reasons, the offers that would change the test, and the rates behind both.

use egui::{RichText, Ui};

use super::next_step::taking;
use super::panel::{LabRequest, Requests, View, beside_buttons, in_code_marks};
use crate::app::ui::fonts::bold;
use crate::app::ui::widgets;

pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    let View { findings, studies, theme, .. } = view;
    let Some((advice, is_fresh)) = studies.advice() else {
        return drop(ui.weak("There is advice once the test has been run."));
    };
    let take = |ui: &mut Ui| {
        let pressed = taking(advice).filter(|(label, _)| ui.button(label).clicked() && is_fresh);
        requests.others.extend(pressed.map(|(_, request)| request));
    };
    beside_buttons(ui, take, |ui| drop(ui.label(RichText::new(&advice.headline).font(bold(14.0)))));
    if let Some(slop) = &advice.slop {
        ui.label(in_code_marks(&slop.why, theme.text));
    }
    ui.label(in_code_marks(&advice.reasons.join(" "), theme.muted));
    if let Some(warning) = &findings.warning {
        ui.colored_label(theme.warning, warning);
    }
    for offer in &advice.offers {
        let take = |ui: &mut Ui| {
            if ui.button(&offer.label).clicked() && is_fresh {
                requests.push(LabRequest::Changes(offer.changes.clone()));
            }
        };
        theme.card().inner_margin(egui::Margin::symmetric(10, 6)).show(ui, |ui| {
            beside_buttons(ui, take, |ui| drop(ui.label(in_code_marks(&offer.why, theme.text))));
        });
    }
    if let Some(rates) = studies.rates() {
        widgets::section(ui, "How often this test fails");
        rates.show(ui, theme);
    }
    super::details::recipes(ui, view, requests);
}
