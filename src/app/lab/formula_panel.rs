//! The formula: a recipe or someone's own, with any mistake underlined.

use std::ops::Range;

use egui::text::LayoutJob;
use egui::{ComboBox, FontId, Id, RichText, Stroke, TextBuffer, TextEdit, TextFormat, Ui};

use super::panel::{Requests, View};
use crate::app::ui::{Theme, widgets};
use crate::lab::{Change, Question, Recipe};

pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    let View { case, findings, theme } = view;
    ui.add_space(-8.0);
    widgets::section(ui, "Formula");
    let current = case.recipe();
    let recipes = ComboBox::from_id_salt("lab recipe").width(ui.available_width()).height(400.0);
    recipes.selected_text(current.map_or("your own", |recipe| recipe.name)).show_ui(ui, |ui| {
        for recipe in Recipe::fitting(case.pair().kinds()) {
            if ui
                .selectable_label(current == Some(recipe), recipe.name)
                .on_hover_text(recipe.about)
                .clicked()
            {
                requests.change(Change::Recipe(recipe));
                ui.close();
            }
        }
    });

    let (mut text, id) = (case.formula_text().to_string(), Id::unique("lab formula"));
    let mistake = findings.formula.as_ref().err();
    let mut layouter = |ui: &Ui, buffer: &dyn TextBuffer, width: f32| {
        let span = mistake
            .filter(|_| buffer.as_str() == case.formula_text())
            .map(|fault| fault.span.clone());
        let mut job = underlined(buffer.as_str(), span.unwrap_or_default(), theme);
        job.wrap.max_width = width;
        ui.painter().layout_job(job)
    };
    let editor = TextEdit::multiline(&mut text)
        .id(id)
        .font(egui::TextStyle::Monospace)
        .layouter(&mut layouter);
    if ui.add(editor.desired_rows(4).desired_width(ui.available_width()).margin(8)).changed() {
        requests.continue_with(id, Change::Formula(text));
    }
    match mistake {
        Some(fault) => ui.label(RichText::new(&fault.message).size(12.0).color(theme.error)),
        None => {
            let help = "Bindings, then one comparison, with sqrt abs min max clamp hypot fma.";
            ui.label(RichText::new(current.map_or(help, |recipe| recipe.about)).size(12.0).weak())
        }
    };
    ui.horizontal(|ui| {
        ui.label("It asks")
            .on_hover_text("The question that the formula's verdict is held against");
        let asked = |question: Question| format!("{}?", question.name());
        ComboBox::from_id_salt("lab question").selected_text(asked(case.asks())).show_ui(
            ui,
            |ui| {
                for question in Question::ALL {
                    if ui.selectable_label(question == case.asks(), asked(question)).clicked() {
                        requests.change(Change::Asks(question));
                        ui.close();
                    }
                }
            },
        );
    });
}

fn underlined(text: &str, span: Range<usize>, theme: &Theme) -> LayoutJob {
    let plain = TextFormat {
        line_height: Some(17.0),
        ..TextFormat::simple(FontId::monospace(12.0), theme.text)
    };
    let marked = TextFormat {
        color: theme.error,
        underline: Stroke::new(1.5, theme.error),
        ..plain.clone()
    };
    let mut job = LayoutJob::default();
    job.append(&text[..span.start], 0.0, plain.clone());
    job.append(&text[span.clone()], 0.0, marked);
    job.append(&text[span.end..], 0.0, plain);
    job
}
