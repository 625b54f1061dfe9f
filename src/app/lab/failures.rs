//! What the search found, with a button for each failing pair.

use egui::{RichText, Ui};

use super::panel::{LabRequest, Requests, View, aside, beside_buttons, capitalised, in_code_marks};
use crate::app::ui::fonts::bold;
use crate::app::ui::widgets;
use crate::lab::{Example, Field, INPUTS, Precision};
use crate::text::counted;

/// Each shape's numbers: `x1 0  y1 0  r1 1`.
fn numbers(example: &Example, precision: Precision) -> String {
    let shape = |shape: usize| {
        let number = |field: Field| {
            format!(
                "{}={}",
                INPUTS[field.of(shape)],
                precision.shortest(example.row[field.of(shape)])
            )
        };
        example.layout.fields(shape).map(number).collect::<Vec<_>>().join(" ")
    };
    format!("{}   {}", shape(0), shape(1))
}

pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    let View { case, studies, theme, .. } = view;
    let Some(report) = studies.report() else {
        let idle = "The search starts once the test can be run.";
        return drop(ui.weak(if studies.is_searching() { "Searching…" } else { idle }));
    };
    ui.label(RichText::new(report.headline.replace('`', "")).font(bold(14.0)));
    report.notes.iter().for_each(|note| drop(ui.label(in_code_marks(note, theme.muted))));
    for (index, example) in report.examples.iter().enumerate() {
        let (kind, colour) = match example.effect {
            Some(effect) => (format!("A wrong {}", effect.noun()), theme.error),
            None if example.wanted => ("A miss".into(), theme.warning),
            None => ("A false hit".into(), theme.error),
        };
        let open = |ui: &mut Ui| {
            if ui.button("Open").clicked() {
                requests.push(LabRequest::Failure(index));
            }
        };
        theme.card().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            beside_buttons(ui, open, |ui| {
                ui.label(RichText::new(kind).font(bold(13.0)).color(colour));
                ui.label(capitalised(
                    &example.effect.map_or(example.shows.clone(), |_| example.fault()),
                ));
            });
            let call = case.call(example.layout, &example.row);
            ui.label(aside(call.unwrap_or_else(|| numbers(example, case.precision()))).monospace());
        });
    }
    if !report.assumed.is_empty() {
        widgets::section(ui, "What was assumed");
        report.assumed.iter().for_each(|guess| drop(ui.label(in_code_marks(guess, theme.text))));
    }
    ui.add_space(4.0);
    ui.label(aside(format!("{} were tried.", counted(report.tried, "pair"))));
}
