//! The precision and ε, which are always in view, and the ways out of the lab.

use egui::{Align, Button, Id, Layout, RichText, Slider, SliderClamping, Ui};

use super::panel::{Requests, View};
use crate::app::ui::fonts::bold;
use crate::app::ui::{icons, widgets};
use crate::lab::{Change, EXAMPLES, Language, Precision, round_number};

pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    let case = view.case;
    ui.horizontal(|ui| {
        let precisions = Precision::ALL.map(|precision| (precision, precision.name()));
        requests
            .changes
            .extend(widgets::choice(ui, case.precision(), &precisions).map(Change::Precision));
        ui.add_space(4.0);
        ui.label(RichText::new("ε").font(bold(15.0)))
            .on_hover_text("The tolerance, which a formula reads as eps");
        if let Some(text) =
            widgets::text_field(ui, Id::unique("lab epsilon"), case.epsilon().text(), 68.0, "")
        {
            requests.typed("ε", &text, Change::Epsilon);
        }
        ui.spacing_mut().slider_width = (ui.available_width() - 172.0).clamp(40.0, 320.0);
        let least = if case.precision() == Precision::F32 { -9.0 } else { -18.0 };
        let mut decade = case.epsilon().value().log10().clamp(least, 1.0);
        let slider =
            Slider::new(&mut decade, least..=1.0).show_value(false).clamping(SliderClamping::Edits);
        let slider = ui.add(slider.step_by(0.05)).on_hover_text("ε, on a logarithmic scale");
        if slider.changed()
            && let Some(epsilon) = round_number(10_f64.powf(decade), 10_f64.powf(decade) / 9.9)
        {
            requests.continue_with(slider.id, Change::Epsilon(epsilon));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.menu_button("Export", |ui| export(ui, view, requests));
            ui.menu_button("Examples", |ui| {
                for example in &EXAMPLES {
                    if ui.button(example.title).clicked() {
                        requests.case = Some(example.case());
                    }
                }
            });
        });
    });
    ui.add_space(2.0);
}

fn export(ui: &mut Ui, view: View, requests: &mut Requests) {
    let formula = view.findings.formula.as_ref().ok();
    let item = |ui: &mut Ui, enabled: bool, icon: &str, title: &str| {
        let button = ui.add_enabled(enabled, Button::new(format!("{icon}  {title}")));
        button.on_disabled_hover_text("The formula has a mistake").clicked()
    };
    for (language, title, news) in [
        (Language::Rust, "Copy as a Rust test", "Copied a Rust test."),
        (Language::Cpp, "Copy as a C++ test", "Copied a C++ test."),
    ] {
        if item(ui, formula.is_some(), icons::COPY, title)
            && let Some(formula) = formula
        {
            ui.ctx().copy_text(view.case.to_test(formula, language));
            requests.news = Some(news);
        }
    }
    if item(ui, true, icons::COPY, "Copy as a CSV row") {
        ui.ctx().copy_text(view.case.to_csv());
        requests.news = Some("Copied a CSV row with its header.");
    }
    requests.picture |= item(ui, formula.is_some(), icons::IMAGE, "Save the map as a PNG…");
}
