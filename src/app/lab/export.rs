//! The ways out of the lab: a test, the mended code, a row, a picture, and the user's own program.

use egui::{Button, RichText, ScrollArea, Ui};

use super::panel::{LabRequest, Requests, View, aside, in_code_marks};
use crate::app::ui::{icons, widgets};
use crate::lab::Adapter;

pub(super) fn menu(ui: &mut Ui, view: View, requests: &mut Requests) {
    let case = view.case;
    ui.menu_button("Export", |ui| {
        let mut copy =
            |ui: &mut Ui, what: String, text: &dyn Fn() -> Option<String>| {
                if ui.button(format!("{}  Copy {what}", icons::COPY)).clicked() {
                    match text() {
                        Some(text) => requests.push(LabRequest::Copy(text, what)),
                        None => requests.fault = Some(
                            "No test can be written: a caller cannot see this function's answer."
                                .into(),
                        ),
                    }
                }
            };
        for language in case.test_languages() {
            copy(ui, format!("a {} test", language.name()), &|| case.to_test(language));
        }
        if case.mended_text().is_some() {
            copy(ui, "the mended code".into(), &|| case.mended_text());
        }
        copy(ui, "a CSV row".into(), &|| Some(case.to_csv()));
        let picture = Button::new(format!("{}  Save the map as a PNG…", icons::IMAGE));
        if ui.add_enabled(case.judge().is_ok(), picture).clicked() {
            requests.push(LabRequest::SavePicture);
        }
        ui.separator();
        if ui.button(format!("{}  Test your own program…", icons::PLAY)).clicked() {
            requests.push(LabRequest::Adapters);
        }
    });
}

/// Shows how to test a compiled program. Returns the language on show, unless it was closed.
pub(super) fn adapters(
    context: &egui::Context,
    mut adapter: Adapter,
    view: View,
    requests: &mut Requests,
) -> Option<Adapter> {
    let View { case, theme, .. } = view;
    let code = theme.card().fill(theme.field).inner_margin(8);
    let contents = |ui: &mut Ui| {
        ui.heading("Test your own program");
        let about = "`tangency check` sends pairs to your program and judges its answers, so any language, library and compiler flag can be tested.";
        ui.label(in_code_marks(about, theme.text));
        widgets::section(ui, "1. Call your function from this adapter");
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            for option in Adapter::ALL {
                ui.selectable_value(&mut adapter, option, option.name());
            }
        });
        let text = case.to_adapter(adapter);
        let command = format!("{} -- {}", case.protocol().command(), adapter.program());
        let height = (context.content_rect().height() - 380.0).clamp(60.0, 340.0);
        code.show(ui, |ui| {
            let area = ScrollArea::both()
                .max_height(height)
                .min_scrolled_height(height)
                .auto_shrink(false);
            area.show(ui, |ui| ui.add(egui::Label::new(RichText::new(&text).monospace()).extend()));
        });
        widgets::section(ui, "2. Build it as you build your game, and run");
        code.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.monospace(&command);
        });
        ui.label(aside("Both are for the lab's shapes and precision. Paste any failing pair back into the lab."));
        ui.horizontal_wrapped(|ui| {
            if widgets::primary_button(ui, theme, "Copy the adapter").clicked() {
                requests.push(LabRequest::Copy(text, "the adapter".into()));
            }
            if ui.button("Copy the command").clicked() {
                requests.push(LabRequest::Copy(command, "the command".into()));
            }
            if ui.button("Close").clicked() {
                ui.close();
            }
        });
    };
    let modal = crate::app::ui::dialog(context, theme, ("lab adapters", 660.0), contents);
    (!modal.should_close()).then_some(adapter)
}
