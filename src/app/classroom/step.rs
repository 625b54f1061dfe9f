//! What stands under a step's question: the prediction, the task, the fields, and how it went.

use egui::{Button, Key, RichText, TextEdit, Ui, vec2};

use super::cards;
use super::clicks::clicked_once;
use super::lesson::Classroom;
use super::panel::{TEXT_SIZE, Wish, paragraphs};
use super::record::Prediction;
use crate::app::sandbox::fields::{Entry, Number, row};
use crate::app::ui::{Theme, fonts, icons, widgets};
use crate::lesson::Property;
use crate::text::{short, with_unit};

pub fn show(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<Wish>) {
    let (step, round) = (classroom.current(), classroom.round());
    if classroom.holds_tab {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::Next));
    }
    if step.has_prediction() {
        prediction(ui, classroom, theme, out);
    }
    if !classroom.awaits_prediction() {
        if round.outcome.is_none() {
            paragraphs(ui, &classroom.wording.task, TEXT_SIZE, theme);
        }
        ui.scope(|ui| controls(ui, classroom, out));
        if let Some(watch) = &step.watch {
            paragraphs(ui, &watch.fill(&classroom.situation()), TEXT_SIZE - 1.0, theme);
        }
        if classroom.awaits_reading() {
            number_field(ui, classroom, theme, "Check", out);
        }
    }
    cards::show(ui, classroom, theme, out);
}

fn prediction(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<Wish>) {
    let (step, round) = (classroom.current(), classroom.round());
    let verdict =
        |is_right| if is_right { (icons::CHECK, theme.good) } else { (icons::X, theme.error) };
    let line = |ui: &mut Ui, text: &str, is_right: Option<bool>| {
        let (lead, colour) = is_right.map_or(("You predict:", theme.muted), verdict);
        ui.label(fonts::marked_up(&format!("{lead} {text}"), TEXT_SIZE - 1.0, colour));
    };
    let was_predicted = round.outcome.as_ref().map(|outcome| outcome.was_predicted);
    let choice = |k: usize| classroom.wording.choices.get(k).map_or("", String::as_str);
    match round.prediction {
        // Once it is made, the prediction gives its room to the experiment.
        Some(Prediction::Choice(k)) => {
            line(ui, choice(k), was_predicted);
            let right = step.answer.filter(|_| was_predicted == Some(false));
            right.into_iter().for_each(|right| line(ui, choice(right), Some(true)));
        }
        Some(Prediction::Number(number)) => {
            let unit = step.number.as_ref().map_or("", |question| &question.unit);
            line(ui, &with_unit(short(number, 6), unit), was_predicted);
        }
        None => {
            ui.label(widgets::section_title("Predict first"));
            if step.choices.is_empty() {
                number_field(ui, classroom, theme, "Predict", out);
            }
            for (k, choice) in classroom.wording.choices.iter().enumerate() {
                let button = Button::new((
                    RichText::new((k + 1).to_string()),
                    fonts::marked_up(choice, TEXT_SIZE - 1.0, theme.text),
                    egui::Atom::grow(),
                ));
                let button = button.gap(9.0).wrap();
                let size = vec2(ui.available_width(), ui.spacing().interact_size.y.max(26.0));
                out.extend(
                    clicked_once(&ui.add(button.min_size(size))).then_some(Wish::Predict(k)),
                );
            }
        }
    }
}

fn number_field(
    ui: &mut Ui,
    classroom: &Classroom,
    theme: &Theme,
    verb: &str,
    out: &mut Vec<Wish>,
) {
    let unit = classroom.current().number.as_ref().map_or("", |question| &question.unit);
    let id = ui.scope_id().with("number");
    let mut typed: String = ui.data(|data| data.get_temp(id.with("typed"))).unwrap_or_default();
    ui.horizontal(|ui| {
        let field = TextEdit::singleline(&mut typed).id(id).hint_text("number").char_limit(40);
        let mut field = field.margin(vec2(6.0, 4.0)).desired_width(84.0).show(ui);
        if field.response.gained_focus() {
            widgets::select_all(ui, &mut field, &typed);
        }
        if !unit.is_empty() {
            ui.label(unit);
        }
        let is_entered =
            field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if clicked_once(&widgets::primary_button(ui, theme, verb)) || is_entered {
            out.push(Wish::Answer(typed.clone()));
        }
    });
    ui.data_mut(|data| data.insert_temp(id.with("typed"), typed));
}

fn controls(ui: &mut Ui, classroom: &Classroom, out: &mut Vec<Wish>) {
    ui.spacing_mut().item_spacing.y = 3.0;
    for quantity in classroom.current().controls.clone() {
        let (label, value) = (quantity.to_string(), classroom.starting_value(&quantity));
        let entry = match quantity.words() {
            Some(words) => {
                let options: Vec<(usize, &str)> = words.iter().copied().enumerate().collect();
                row(ui, &label, "", |ui| widgets::choice(ui, value as usize, &options))
                    .map(|chosen| Entry::Typed(Some(chosen as f64)))
            }
            None => {
                let number =
                    Number::new(&label, value.is_finite().then_some(value), quantity.unit());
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
