//! The cards at the foot of a step: a hint, a word on an attempt, how it ended, and a sentence to write.

use egui::{Color32, Key, Response, RichText, TextEdit, Ui, vec2};

use super::clicks::clicked_once;
use super::lesson::Classroom;
use super::record::{LONGEST_SENTENCE, Mark, Outcome};
use super::request::LessonRequest;
use super::style::{TEXT_SIZE, look_of, paragraphs, reveal};
use crate::app::ui::{Theme, fonts, icons, widgets};

struct Card<'a> {
    icon: &'static str,
    lead: String,
    colour: Color32,
    /// Marked-up text.
    text: &'a str,
    /// Quiet lines under it, which are shown just as they are.
    notes: Vec<String>,
}

pub fn show(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<LessonRequest>) {
    let cards = cards(classroom, theme);
    let news = egui::Id::unique(cards.iter().map(|it| (&it.lead, it.text)).collect::<Vec<_>>());
    let mut last = cards.iter().map(|card| card.show(ui, theme).rect).collect::<Vec<_>>().pop();
    if classroom.awaits_sentence() {
        let field = ui.scope(|ui| sentence_field(ui, classroom, theme, out)).response.rect;
        // How the step ended stays in view too, if there is room.
        let both = last.map(|card| card.union(field));
        last = both.filter(|it| it.height() <= ui.clip_rect().height()).or(Some(field));
    }
    reveal(ui, "cards", news, last);
}

fn cards<'a>(classroom: &'a Classroom, theme: &Theme) -> Vec<Card<'a>> {
    let plain = |icon, lead: &str, colour, text: &'a String| Card {
        icon,
        lead: lead.into(),
        colour,
        text,
        notes: Vec::new(),
    };
    let (round, word) = (classroom.round(), classroom.attempt.feedback.as_ref());
    let Some(outcome) = &round.outcome else {
        let hint = plain(icons::LIGHTBULB, "Hint", theme.accent, &classroom.wording.hint);
        let word = word.map(|word| plain(icons::WARNING, "Not yet", theme.warning, word));
        return round.has_hint.then_some(hint).into_iter().chain(word).collect();
    };
    let record = &classroom.record.steps[classroom.step];
    let Some(mark) = record.first_mark else { return Vec::new() };
    let (icon, colour) = look_of(mark.max(outcome.mark), theme);
    let kept = (mark != outcome.mark).then(|| format!("The step keeps its mark: {}.", mark.name()));
    let written = record.sentence.as_ref().map(|sentence| format!("You wrote: {sentence}"));
    vec![Card {
        icon,
        lead: lead(classroom, outcome, mark),
        colour,
        text: if classroom.awaits_sentence() { "" } else { &outcome.explanation },
        notes: kept.into_iter().chain(written).collect(),
    }]
}

/// How this go at the step ended. `first_mark` is of the first.
fn lead(classroom: &Classroom, outcome: &Outcome, first_mark: Mark) -> String {
    let tries = classroom.record.steps[classroom.step].slips() + 1;
    let has_predicted = classroom.round().prediction.is_some();
    let is_a_prediction = classroom.current().reading().is_none();
    let when = match outcome.mark {
        _ if first_mark > outcome.mark => " this time".into(),
        Mark::PassedLater => format!(" at try {tries}"),
        _ if classroom.round().has_hint => " with a hint".into(),
        _ => String::new(),
    };
    match (outcome.mark, &outcome.number) {
        (Mark::Written, _) => "Kept for your teacher".into(),
        (Mark::Shown, Some(number)) => format!("The answer is {number}"),
        (Mark::Shown, None) => "That is one way to do it".into(),
        (Mark::Mispredicted, Some(number)) if is_a_prediction => {
            format!("Not what you predicted: it was {number}")
        }
        (Mark::Mispredicted, _) => "Not what you predicted".into(),
        // A hint comes only after the prediction.
        (Mark::Passed, Some(number)) if is_a_prediction && first_mark == Mark::Passed => {
            format!("Right: {number}")
        }
        (Mark::Passed, None) if has_predicted && first_mark == Mark::Passed => {
            "Just as you predicted".into()
        }
        (_, Some(number)) => format!("Right{when}: {number}"),
        (_, None) if has_predicted && first_mark == Mark::PassedLater => {
            format!("As you predicted, and done{when}")
        }
        (_, None) => format!("Done{when}"),
    }
}

impl Card<'_> {
    fn show(&self, ui: &mut Ui, theme: &Theme) -> Response {
        let tint = |share| theme.panel.lerp_to_gamma(self.colour, share);
        let frame = theme.card().fill(tint(0.08)).stroke((1.0, tint(0.5))).inner_margin(8);
        let contents = |ui: &mut Ui| {
            ui.set_width(ui.available_width());
            ui.spacing_mut().item_spacing.y = 3.0;
            let lead = RichText::new(format!("{} {}", self.icon, self.lead));
            ui.label(lead.font(fonts::bold(13.0)).color(self.colour));
            paragraphs(ui, self.text, TEXT_SIZE - 1.0, theme);
            for note in &self.notes {
                ui.label(RichText::new(note).size(TEXT_SIZE - 2.0).color(theme.muted));
            }
        };
        frame.show(ui, contents).response
    }
}

fn sentence_field(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<LessonRequest>) {
    paragraphs(ui, &classroom.wording.write, TEXT_SIZE, theme);
    // What is half written outlasts a look at another step.
    let id = egui::Id::unique(("sentence", classroom.place()));
    let mut typed: String = ui.data(|data| data.get_temp(id.with("typed"))).unwrap_or_default();
    let field = TextEdit::multiline(&mut typed).id(id).hint_text("Your sentence").return_key(None);
    let field = field.char_limit(LONGEST_SENTENCE).desired_rows(2).margin(vec2(6.0, 4.0));
    let field = ui.add(field.desired_width(f32::INFINITY));
    let is_entered = field.has_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    ui.horizontal(|ui| {
        if clicked_once(&widgets::primary_button(ui, theme, "Hand in")) || is_entered {
            out.push(LessonRequest::Answer(typed.clone()));
        }
        ui.label(RichText::new("Your teacher will read it.").size(TEXT_SIZE - 2.0).weak());
    });
    ui.data_mut(|data| data.insert_temp(id.with("typed"), typed));
}
