//! The test: its text, and how the lab reads it. Each thing that was inferred can be changed.

use egui::{Align, Grid, Id, Label, Layout, RichText, Slider, SliderClamping, Ui};

use super::editor::Editor;
use super::panel::{LabRequest, Requests, View, aside, pick};
use crate::app::ui::{icons, widgets};
use crate::lab::reader::{Anchor, Answer, Language, Sense};
use crate::lab::{BUGS, Change, EXAMPLES, Precision, Question, Recipe, round_number};

const LABEL_WIDTH: f32 = 74.0;
const ANCHORS: [(Anchor, &str, &str); 4] = [
    (Anchor::Centre, "centre", "x and y are the middle"),
    (
        Anchor::Corner,
        "least corner",
        "x and y are the least of each: the top left when y points down",
    ),
    (
        Anchor::UpperCorner,
        "upper corner",
        "The least x and the greatest y: the top left when y points up",
    ),
    (Anchor::MinMax, "min and max", "Two corners, or four sides"),
];

pub(super) fn show(ui: &mut Ui, editor: &mut Editor, view: View, requests: &mut Requests) {
    heading(ui, view, requests);
    editor.show(ui, view, (0.32 * ui.ctx().content_rect().height()).max(80.0), requests);
    super::survey::show(ui, view, requests);
    match (view.case.judge(), view.case.recipe()) {
        (Err(_), _) | (_, None) => {}
        (_, Some(recipe)) => {
            let keys = egui::KeyboardShortcut::new(egui::Modifiers::COMMAND, egui::Key::V);
            let keys = ui.ctx().format_shortcut(&keys);
            ui.label(aside(format!(
                "{} Paste your own function over it, with {keys}.",
                recipe.about
            )));
        }
    }
    for doubt in &view.findings.doubts {
        let doubt = super::panel::capitalised(doubt).replace('`', "");
        let text = RichText::new(format!("{} {doubt}", icons::INFO));
        ui.label(text.size(12.0).color(view.theme.warning));
    }
    let width = ui.available_width() - LABEL_WIDTH - 6.0;
    Grid::new("lab reading").min_col_width(LABEL_WIDTH).spacing([6.0, 4.0]).show(ui, |ui| {
        reading(ui, view, width, requests);
        arithmetic(ui, view, width, requests);
    });
    super::names::show(ui, view, requests);
}

fn heading(ui: &mut Ui, view: View, requests: &mut Requests) {
    ui.horizontal(|ui| {
        ui.label(widgets::section_title("Test"));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            ui.menu_button("Examples", |ui| {
                for bug in &BUGS {
                    if ui.button(bug.title).clicked() {
                        requests.push(LabRequest::Example(bug.case().into()));
                    }
                }
                ui.separator();
                for example in &EXAMPLES {
                    if ui.button(example.title).clicked() {
                        requests.push(LabRequest::Example(example.case().into()));
                    }
                }
            });
            let current = view.case.recipe();
            let recipes = Recipe::fitting(view.case.pair().kinds());
            let recipes: Vec<_> = recipes.map(|it| (it, it.name.into(), it.about)).collect();
            if !recipes.is_empty() {
                let shown = current.map_or("Recipes", |recipe| recipe.name);
                requests
                    .changes
                    .extend(pick(ui, "lab recipe", shown.into(), 0.0, recipes).map(Change::Recipe));
            }
        });
    });
}

fn row(ui: &mut Ui, label: &str, tip: &str, contents: impl FnOnce(&mut Ui)) {
    ui.label(RichText::new(label).weak()).on_hover_text(tip);
    ui.horizontal(contents);
    ui.end_row();
}

fn reading(ui: &mut Ui, view: View, width: f32, requests: &mut Requests) {
    let (case, function, changes) = (view.case, view.function(), &mut requests.changes);
    if view.findings.is_function {
        row(ui, "Read as", "The language decides how floats, doubles and integers mix", |ui| {
            let language = function.map(|it| it.language).or(case.choices().language);
            let languages = Language::ALL.map(|it| (Some(it), it.name().into(), ""));
            let shown = language.map_or("language", Language::name).into();
            changes.extend(pick(ui, "lab language", shown, 96.0, languages).map(Change::Language));
            match function {
                Some(function) if function.entries.len() > 1 => {
                    let entries =
                        function.entries.iter().map(|it| (Some(it.clone()), it.clone(), ""));
                    let shown = RichText::new(&function.name).monospace();
                    changes.extend(
                        pick(ui, "lab entry", shown, width - 104.0, entries).map(Change::Entry),
                    );
                }
                Some(function) => {
                    drop(ui.add(Label::new(RichText::new(&function.name).monospace()).truncate()))
                }
                None => {}
            }
        });
    }
    if case.judge().is_err() && view.findings.is_function {
        return;
    }
    row(ui, "It asks", "The question that the test's verdict is held against", |ui| {
        let asked = |question: Question| format!("{}?", question.name());
        let questions = Question::ALL.map(|it| (Some(it), asked(it), it.about()));
        let inferred =
            (None, "whichever fits best".into(), "Have the lab tell from the test's answers");
        let options = questions.into_iter().chain([inferred]);
        changes.extend(
            pick(ui, "lab question", asked(case.asks()).into(), 150.0, options).map(Change::Asks),
        );
        if case.asks_is_inferred() && case.judge().is_ok() {
            ui.label(aside("inferred")).on_hover_text(case.asks().about());
        }
    });
    if let Some(Answer::Number { hit_when, .. }) = function.map(|function| function.answer) {
        row(ui, "A hit is", "The function returns a number. Which of them mean a hit?", |ui| {
            let senses = Sense::ALL.map(|it| (Some(it), it.name().into(), ""));
            changes.extend(
                pick(ui, "lab sense", hit_when.name().into(), 150.0, senses).map(Change::HitWhen),
            );
        });
    }
    if case.pair().kinds().iter().any(|kind| kind.is_rect()) {
        row(ui, "Boxes by", "What the test means by a rectangle's x and y", |ui| {
            let offered = ANCHORS
                .iter()
                .filter(|it| function.is_some() || matches!(it.0, Anchor::Centre | Anchor::Corner));
            let anchors = offered.map(|&(anchor, name, tip)| (Some(anchor), name.into(), tip));
            let shown = ANCHORS[case.anchor() as usize].1.into();
            changes.extend(pick(ui, "lab anchor", shown, 150.0, anchors).map(Change::Anchor));
            let tip = "y grows down the screen, so a top is the least y";
            changes.extend(
                widgets::tick(ui, case.y_down(), "y down", tip).map(|it| Change::YDown(Some(it))),
            );
        });
    }
}

fn arithmetic(ui: &mut Ui, view: View, width: f32, requests: &mut Requests) {
    let case = view.case;
    row(ui, "Stored in", "How the shapes' numbers are stored", |ui| {
        let precisions = Precision::ALL.map(|precision| (precision, precision.name()));
        requests
            .changes
            .extend(widgets::choice(ui, case.precision(), &precisions).map(Change::Precision));
        if view.function().is_some() {
            let tip = "Round a*b + c once, as compilers do on ARM, or with -march=native";
            let fused = widgets::tick(ui, case.choices().fused, "fused multiply-add", tip);
            requests.changes.extend(fused.map(Change::Fused));
        }
    });
    if !case.is_tolerant() {
        return;
    }
    row(
        ui,
        "Tolerance ε",
        "A formula reads it as eps. In a function it replaces the green literal.",
        |ui| {
            let typed =
                widgets::text_field(ui, Id::unique("lab epsilon"), case.epsilon().text(), 70.0, "");
            typed.inspect(|text| requests.typed("ε", text, Change::Epsilon));
            ui.spacing_mut().slider_width = (width - 82.0).max(40.0);
            let least = if case.precision() == Precision::F32 { -9.0 } else { -18.0 };
            let mut decade = case.epsilon().value().log10().clamp(least, 2.0);
            let slider = Slider::new(&mut decade, least..=2.0)
                .show_value(false)
                .clamping(SliderClamping::Edits);
            let slider = ui.add(slider.step_by(0.05)).on_hover_text("ε, on a logarithmic scale");
            if slider.changed()
                && let Some(epsilon) = round_number(10_f64.powf(decade), 10_f64.powf(decade) / 9.9)
            {
                requests.continue_with(slider.id, Change::Epsilon(epsilon));
            }
        },
    );
    if let Some(function) = view.function().filter(|function| function.tolerances.len() > 1) {
        row(ui, "ε replaces", "The function has several tolerances", |ui| {
            let all =
                function.tolerances.iter().enumerate().map(|(at, it)| (at, it.text.clone(), ""));
            let shown = function.driven.map_or("", |at| &function.tolerances[at].text).into();
            requests
                .changes
                .extend(pick(ui, "lab tolerance", shown, 150.0, all).map(Change::Tolerance));
        });
    }
}
