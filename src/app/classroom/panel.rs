//! The panel that leads a student through a step.

use egui::{Align, Layout, Panel, RichText, ScrollArea, Sense, Ui, vec2};

use super::lesson::Classroom;
use crate::app::sandbox::Command;
use crate::app::sandbox::fields::{Entry, Number, row};
use crate::app::ui::{Theme, fonts, icons, widgets};
use crate::lesson::{Property, Quantity, Situation};

/// What the student asked for.
pub enum Wish {
    Leave,
    Turn(bool),
    Begin(usize),
    StartAgain,
    Predict(usize),
    Help,
    Set(Quantity, f64, Option<egui::Id>),
    Sandbox(Command),
}

const TEXT_SIZE: f32 = 14.0;

pub fn show(ui: &mut Ui, classroom: &Classroom, theme: &Theme) -> Vec<Wish> {
    let mut out = Vec::new();
    let width = (ui.available_width() * 0.3).clamp(290.0, 340.0);
    let frame = theme.side_panel().inner_margin(16);
    let contents = |ui: &mut Ui| {
        heading(ui, classroom, theme, &mut out);
        let footer = Panel::bottom("lesson buttons")
            .frame(egui::Frame::new())
            .show_separator_line(false)
            .resizable(false);
        footer.show(ui, |ui| buttons(ui, classroom, theme, &mut out));
        ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
        ScrollArea::vertical()
            .id_salt((classroom.title(), classroom.step))
            .auto_shrink(false)
            .show(ui, |ui| step(ui, classroom, theme, &mut out));
    };
    Panel::left("lesson").resizable(false).exact_size(width).frame(frame).show(ui, contents);
    out
}

fn heading(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<Wish>) {
    let leaving = ui.link(format!("{} All lessons", icons::CARET_LEFT)).clicked();
    ui.heading(classroom.title());
    let mut chosen = None;
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let count = classroom.progress.len();
        let width = ((ui.available_width() - 50.0) / count as f32 - 3.0).max(1.0);
        for (step, progress) in classroom.progress.iter().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(width, 14.0), Sense::CLICK);
            let colour = match (progress.met, step == classroom.step) {
                (true, _) => theme.good,
                (_, true) => theme.accent,
                _ => theme.hovered,
            };
            ui.painter().rect_filled(
                rect.shrink2(vec2(0.0, if step == classroom.step { 4.0 } else { 5.5 })),
                2,
                colour,
            );
            chosen = chosen
                .or(response.on_hover_text(format!("Step {}", step + 1)).clicked().then_some(step));
        }
        ui.add_space(6.0);
        ui.label(RichText::new(format!("{} of {count}", classroom.step + 1)).small().weak());
    });
    out.extend(chosen.map(Wish::Begin).or(leaving.then_some(Wish::Leave)));
}

fn step(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<Wish>) {
    let (step, progress) = (classroom.current(), classroom.progress[classroom.step]);
    let situation = classroom.situation();
    let [text, hint, explanation] = [Some(&step.text), step.hint.as_ref(), step.explain.as_ref()]
        .map(|text| text.map(|text| text.fill(&situation)));
    for paragraph in text.unwrap_or_default().split("\n\n") {
        ui.label(fonts::marked_up(paragraph, TEXT_SIZE, theme.text));
    }

    if !step.choices.is_empty() {
        widgets::section(ui, "Predict first");
        for (k, choice) in step.choices.iter().enumerate() {
            let right = progress.met && step.answer == Some(k);
            let label = RichText::new(format!(
                "{}   {choice}",
                if right { icons::CHECK.into() } else { (k + 1).to_string() }
            ));
            let button = egui::Button::new((
                label.color(if right { theme.good } else { theme.text }),
                egui::Atom::grow(),
            ));
            if ui
                .add(
                    button
                        .selected(progress.prediction == Some(k))
                        .wrap()
                        .min_size(vec2(ui.available_width(), 26.0)),
                )
                .clicked()
            {
                out.push(Wish::Predict(k));
            }
        }
    }
    if !step.controls.is_empty() {
        widgets::section(ui, "Try it");
        ui.push_id(classroom.step, |ui| controls(ui, classroom, out));
    }

    out.extend(classroom.sandbox.crowded_out_plots(ui, theme).0.into_iter().map(Wish::Sandbox));

    ui.add_space(6.0);
    let note = |ui: &mut Ui, icon: &str, lead: &str, colour, text: Option<String>| {
        let card = theme
            .card()
            .fill(theme.panel.lerp_to_gamma(colour, 0.09))
            .stroke((1.0, theme.panel.lerp_to_gamma(colour, 0.5)));
        card.show(ui, |ui| {
            ui.set_width(ui.available_width());
            ui.label(RichText::new(format!("{icon} {lead}")).font(fonts::bold(13.0)).color(colour));
            text.into_iter().for_each(|text| {
                drop(ui.label(fonts::marked_up(&text, TEXT_SIZE - 0.5, theme.text)))
            });
        })
    };
    let (card, is_new) = if progress.met {
        let lead = match progress.prediction {
            Some(_) if progress.prediction == step.answer => "Just as you predicted",
            Some(_) => "Not what you predicted",
            None => "Done",
        };
        (note(ui, icons::CHECK_CIRCLE, lead, theme.good, explanation), 2)
    } else if progress.hinted {
        (note(ui, icons::LIGHTBULB, "Hint", theme.warning, hint), 1)
    } else {
        return;
    };
    // In a small window the card would appear out of sight.
    let id = ui.scope_id().with(("card", classroom.step));
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, 0), is_new)) != is_new {
        card.response.scroll_to_me(Some(Align::Max));
    }
}

fn controls(ui: &mut Ui, classroom: &Classroom, out: &mut Vec<Wish>) {
    ui.spacing_mut().item_spacing.y = 3.0;
    if classroom.holds_tab {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::Next));
    }
    for quantity in classroom.current().controls.clone() {
        let (label, value) =
            (quantity.to_string().replace("epsilon", "ε"), quantity.value(&classroom.situation()));
        let entry = match quantity.words() {
            Some(words) => {
                let options: Vec<(usize, &str)> = words.iter().copied().enumerate().collect();
                row(ui, &label, "", |ui| widgets::choice(ui, value as usize, &options))
                    .map(|chosen| Entry::Typed(Some(chosen as f64)))
            }
            None => {
                // A control sets a starting value, so that is what it shows while time runs.
                let world = classroom.sandbox.state.document.start.world();
                let start = quantity.value(&Situation { world: &world, ..classroom.situation() });
                let number = Number::new(&label, start.is_finite().then_some(start), "");
                match quantity.property() {
                    Some(Property::World(setting)) => number.slider_for(setting),
                    _ => number,
                }
                .show(ui)
            }
        };
        out.extend(match entry {
            Some(Entry::Typed(Some(value))) => Some(Wish::Set(quantity, value, None)),
            Some(Entry::Dragged(gesture, value)) => Some(Wish::Set(quantity, value, Some(gesture))),
            Some(Entry::Unreadable(refusal)) => Some(Wish::Sandbox(refusal.into())),
            Some(Entry::Typed(None)) | None => None,
        });
    }
}

fn buttons(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<Wish>) {
    let (progress, step) = (classroom.progress[classroom.step], classroom.current());
    let hints = step.hint.is_some() && !progress.hinted;
    let (can_help, is_last) =
        (hints || !step.solution.is_empty(), classroom.step + 1 == classroom.progress.len());
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 5.0;
        if ui
            .add_enabled(classroom.step > 0, egui::Button::new(icons::CARET_LEFT))
            .on_hover_text("The step before (Page Up)")
            .clicked()
        {
            out.push(Wish::Turn(false));
        }
        if ui
            .button(icons::ARROW_COUNTER_CLOCKWISE)
            .on_hover_text("Start this step again")
            .clicked()
        {
            out.push(Wish::StartAgain);
        }
        if ui
            .add_enabled(can_help, egui::Button::new(if hints { "Hint" } else { "Show me" }))
            .on_hover_text("H")
            .clicked()
        {
            out.push(Wish::Help);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let label = if is_last { "Finish" } else { "Next" };
            let next = if progress.met {
                widgets::primary_button(ui, theme, label)
            } else {
                ui.button(label)
            };
            out.extend(next.on_hover_text("Page Down").clicked().then_some(Wish::Turn(true)));
        });
    });
}
