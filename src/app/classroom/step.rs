//! What stands under a step's question: the prediction, the task, the fields, and how it went.

use egui::{Button, Color32, Key, Label, RichText, TextEdit, Ui, vec2};

use super::cards;
use super::clicks::clicked_once;
use super::lesson::Classroom;
use super::record::Prediction;
use super::request::LessonRequest;
use super::style::{TEXT_SIZE, paragraphs, reveal};
use crate::app::sandbox::fields::{Number, NumberEdit};
use crate::app::ui::{Screen, Theme, fonts, icons, widgets};
use crate::lesson::{Property, Quantity};
use crate::text::{short, with_unit};

/// Points: a control's label, and its field where that has a slider beside it.
const LEAST_LABEL_WIDTH: f32 = 78.0;
const FIELD_WIDTH: f32 = 78.0;

pub fn show(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<LessonRequest>) {
    let (step, round) = (classroom.current(), classroom.round());
    if classroom.holds_tab {
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::Next));
    }
    let stage = egui::Id::unique((classroom.awaits_prediction(), classroom.awaits_reading()));
    if step.has_prediction() {
        prediction(ui, classroom, theme, out);
    }
    let experiment = (!classroom.awaits_prediction())
        .then(|| ui.scope(|ui| experiment(ui, classroom, theme, out)).response.rect);
    reveal(ui, "experiment", stage, experiment.filter(|_| round.outcome.is_none()));
    cards::show(ui, classroom, theme, out);
}

fn experiment(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<LessonRequest>) {
    if classroom.round().outcome.is_none() {
        paragraphs(ui, &classroom.wording.task, TEXT_SIZE, theme);
    }
    if !classroom.current().controls.is_empty() {
        ui.scope(|ui| controls(ui, classroom, out));
    }
    if let Some(watch) = &classroom.current().watch {
        paragraphs(ui, &watch.fill(&classroom.situation()), TEXT_SIZE - 1.0, theme);
    }
    if classroom.awaits_reading() {
        number_field(ui, classroom, theme, "Check", out);
    }
}

fn prediction(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<LessonRequest>) {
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
            // A small screen needs the room for the choices themselves.
            if Screen::of(ui.ctx()).is_small() {
                ui.spacing_mut().item_spacing.y = 3.0;
            } else {
                ui.label(widgets::section_title("Predict first"));
            }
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
                    clicked_once(&ui.add(button.min_size(size)))
                        .then_some(LessonRequest::Predict(k)),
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
    out: &mut Vec<LessonRequest>,
) {
    let unit = classroom.current().number.as_ref().map_or("", |question| &question.unit);
    let id = ui.scope_id().with("number");
    let mut typed: String = ui.data(|data| data.get_temp(id.with("typed"))).unwrap_or_default();
    ui.horizontal(|ui| {
        let field = TextEdit::singleline(&mut typed).id(id).hint_text("number").char_limit(40);
        let field = field.min_size(vec2(0.0, widgets::row_height(ui, 0.0)));
        let mut field = field
            .align(egui::Align2::LEFT_CENTER)
            .margin(vec2(6.0, 4.0))
            .desired_width(84.0)
            .show(ui);
        if field.response.gained_focus() {
            widgets::select_all(ui, &mut field, &typed);
        }
        if !unit.is_empty() {
            ui.label(unit);
        }
        let is_entered =
            field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if clicked_once(&widgets::primary_button(ui, theme, verb)) || is_entered {
            out.push(LessonRequest::Answer(typed.clone()));
        }
    });
    ui.data_mut(|data| data.insert_temp(id.with("typed"), typed));
}

fn controls(ui: &mut Ui, classroom: &Classroom, out: &mut Vec<LessonRequest>) {
    ui.spacing_mut().item_spacing.y = 3.0;
    let font = egui::TextStyle::Body.resolve(ui.style());
    let width = |it: &Quantity| {
        ui.painter().layout_no_wrap(it.to_string(), font.clone(), Color32::WHITE).size().x
    };
    let widest = classroom.current().controls.iter().map(width).fold(LEAST_LABEL_WIDTH, f32::max);
    let label_size = vec2(widest.min(ui.available_width() / 2.0), ui.spacing().interact_size.y);
    for quantity in classroom.current().controls.clone() {
        let row = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 6.0;
            ui.allocate_ui_with_layout(label_size, *ui.layout(), |ui| {
                ui.set_min_size(label_size);
                ui.add(Label::new(RichText::new(quantity.to_string()).weak()).truncate());
            });
            field(ui, &quantity, classroom.starting_value(&quantity))
        };
        let entry = ui.horizontal(row).inner;
        out.extend(match entry {
            Some(NumberEdit::Typed(Some(value))) => Some(LessonRequest::Set(quantity, value, None)),
            Some(NumberEdit::Dragged(gesture, value)) => {
                Some(LessonRequest::Set(quantity, value, Some(gesture)))
            }
            Some(NumberEdit::Unreadable(refusal)) => Some(LessonRequest::Sandbox(refusal.into())),
            Some(NumberEdit::Typed(None)) | None => None,
        });
    }
}

/// A number's field, or a row of words to choose from.
fn field(ui: &mut Ui, quantity: &Quantity, value: f64) -> Option<NumberEdit> {
    if let Some(words) = quantity.words() {
        let options: Vec<(usize, &str)> = words.iter().copied().enumerate().collect();
        let chosen = widgets::choice(ui, value as usize, &options)?;
        return Some(NumberEdit::Typed(Some(chosen as f64)));
    }
    let name = quantity.to_string();
    let number = Number::new(&name, value.is_finite().then_some(value), quantity.unit());
    match quantity.property() {
        Some(Property::World(setting)) => number.slider_for(setting),
        _ => number,
    }
    .fill(ui, FIELD_WIDTH)
}
