//! The one headline, and the one thing to do next.

use egui::{Align, Button, Color32, Layout, Margin, RichText, Ui};

use super::panel::{Requests, Tab, View, Wish, capitalised};
use crate::app::ui::fonts::bold;
use crate::app::ui::{icons, widgets};
use crate::lab::{Blame, Change, Cure, Finding, Precision, Tone, Typed};
use crate::log::Timeline;
use crate::text::counted;
use crate::text::{brief, grouped};

/// A verdict that flips while the gap is within this many floats of zero is flicker.
const FLICKER_FLOATS: f64 = 4.0;

struct Headline {
    tone: Tone,
    title: String,
    detail: String,
}

/// A sentence, and buttons of which the first is the one to press.
#[derive(Default)]
struct Step {
    text: String,
    actions: Vec<(String, Wish)>,
    is_pending: bool,
}

impl Step {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn pending(text: &str) -> Self {
        Self { is_pending: true, ..Self::new(text) }
    }

    fn with(mut self, label: impl Into<String>, wish: Wish) -> Self {
        self.actions.push((label.into(), wish));
        self
    }
}

fn headline(view: View) -> Headline {
    let View { case, findings, studies, .. } = view;
    if let Some(doubt) = view.doubt {
        let line = doubt.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
        let title = "The log can be read in more than one way".into();
        return Headline { tone: Tone::Neutral, title, detail: line + &doubt.problem };
    }
    if let Err(fault) = case.judge() {
        let before = case.formula_text().get(..fault.span.start).unwrap_or_default();
        let detail = format!("Line {}: {fault}", before.matches('\n').count() + 1);
        return Headline {
            tone: Tone::Neutral,
            title: "The lab cannot run what is underlined".into(),
            detail,
        };
    }
    let Some(diagnosis) = &findings.diagnosis else {
        return Headline {
            tone: Tone::Neutral,
            title: "This pair has no verdict".into(),
            detail: findings.truths_in_words.clone(),
        };
    };
    let (mut tone, mut title) = (diagnosis.tone, diagnosis.headline.clone());
    let mut detail = format!("{} {}", findings.truths_in_words, diagnosis.detail);
    let timeline = studies.timeline().filter(|(it, is_fresh)| *is_fresh && it.moments.len() > 1);
    let timeline = timeline.map(|(timeline, _)| timeline).zip(view.frame);
    // One right pair must not pass for a right test.
    match (studies.report(), timeline) {
        (_, Some((timeline, frame))) if diagnosis.blame.is_some() => {
            title = format!("{}. {title}", capitalised(&timeline.called(frame)));
        }
        _ if diagnosis.blame.is_some() => {}
        (Some(report), _) if report.verdict == Finding::Logic => {
            (tone, title) =
                (Tone::Bad, "Right on this pair, but the test has a mistake of logic".into());
            detail = report.headline.clone();
        }
        (_, Some((timeline, _))) if !timeline.wrong.is_empty() => {
            tone = Tone::Neutral;
            title = format!(
                "Right here, but wrong in {} of the log",
                counted(timeline.wrong.len(), "frame")
            );
        }
        (_, Some((timeline, _))) if flickers(view, timeline) => {
            (tone, title) = (
                Tone::Neutral,
                format!(
                    "The verdict flips {} within rounding",
                    counted(timeline.flips.len(), "time")
                ),
            );
        }
        (None, _) if tone == Tone::Good => tone = Tone::Neutral,
        (_, Some((timeline, _))) if tone == Tone::Good => {
            title = format!("Right in all {} of the log", counted(timeline.moments.len(), "frame"));
        }
        _ => {}
    }
    Headline { tone, title, detail }
}

/// Whether the verdict changes more than once while the shapes all but touch.
fn flickers(view: View, timeline: &Timeline) -> bool {
    let near =
        |at: usize| timeline.moments[at].clearance.abs() <= FLICKER_FLOATS * view.case.spacing();
    !view.case.meant_to_touch()
        && timeline.flips.iter().filter(|&&at| near(at) && near(at - 1)).count() > 1
}

/// The cure for rounding, if one is called for.
fn cure(view: View, is_needed: bool) -> Option<Step> {
    let Some((advice, is_fresh)) = view.studies.advice() else {
        return is_needed.then(|| Step::pending("Trying tolerances on fresh pairs…"));
    };
    let step = Step { is_pending: !is_fresh, ..Step::new(&advice.headline) };
    let why = |step: Step| Some(step.with("Why?", Wish::Tab(Tab::Advice)));
    match (&advice.cure, &advice.slop, advice.offers.first()) {
        (Cure::Epsilon(epsilon), ..) => {
            let typed = Typed::of(*epsilon, Precision::F64).ok()?;
            why(step.with(format!("Use ε = {typed}"), Wish::Changes(vec![Change::Epsilon(typed)])))
        }
        _ if !is_needed => None,
        (_, Some(slop), _) => {
            let length = brief(slop.length, 2);
            let copy = Wish::Copy(length.clone(), "the slop".into());
            why(Step { text: slop.why.clone(), ..step }.with(format!("Copy {length}"), copy))
        }
        (.., Some(offer)) => why(step.with(&offer.label, Wish::Changes(offer.changes.clone()))),
        _ => why(step),
    }
}

fn next_step(view: View) -> Step {
    let View { case, findings, studies, .. } = view;
    if let Some(doubt) = view.doubt {
        let step = Step::new("Your answer is kept with the log.");
        let step =
            doubt.choices.iter().fold(step, |step, &it| step.with(it.label(), Wish::Answer(it)));
        return step.with("Cancel", Wish::Withdraw);
    }
    if case.judge().is_err() {
        let text = "Mend it or paste what it needs. Or test it as compiled, with any library.";
        return Step::new(text).with("Test your own program…", Wish::Adapters);
    }
    let blame = findings.diagnosis.as_ref().and_then(|diagnosis| diagnosis.blame);
    let timeline = studies.timeline().filter(|it| it.1 && view.frame.is_some()).map(|it| it.0);
    let report = studies.report();
    let is_illogical = report.is_some_and(|report| report.verdict == Finding::Logic);
    if blame.is_none() && is_illogical {
        return Step::new("The search found the simplest pair that it gets wrong.")
            .with("Show the failing pair", Wish::Failure(0));
    }
    if timeline.is_some_and(|timeline| timeline.wrong.is_empty() && flickers(view, timeline)) {
        let text = "Logged numbers are already rounded. Were these shapes resting on each other?";
        return Step::new(text)
            .with("They were meant to touch", Wish::Changes(vec![Change::MeantToTouch(true)]));
    }
    if blame == Some(Blame::Formula) && is_illogical {
        let step = Step::new("No ε mends this. Edit the test, and the search runs again.");
        let offer = studies.advice().filter(|it| it.1).and_then(|it| it.0.offers.first());
        return match offer {
            Some(offer) => step.with(&offer.label, Wish::Changes(offer.changes.clone())),
            None => step.with("See every failing pair", Wish::Tab(Tab::Search)),
        };
    }
    if let Some(&first) = timeline.and_then(|it| it.wrong.first()).filter(|_| blame.is_none()) {
        return Step::new("Each ring or cross below is a wrong verdict.")
            .with("Show the first", Wish::Frame(first));
    }
    if let Some(step) = cure(view, blame.is_some()) {
        return step;
    }
    let Some(report) = report else {
        return Step::pending("Searching for a pair that the test gets wrong…");
    };
    if let Some(mended) = case.mended_text() {
        let text = format!("ε = {} holds, and is not in your code yet.", case.epsilon());
        return Step::new(text)
            .with("Copy the mended code", Wish::Copy(mended, "the mended code".into()));
    }
    match report.verdict {
        Finding::Right => Step::new(format!(
            "No wrong pair among the {} that were tried.",
            grouped(report.tried as u64)
        )),
        _ => Step::new(&report.headline).with("Show a failing pair", Wish::Failure(0)),
    }
}

/// Its height stays the same from case to case where it can, so that the picture below keeps still.
pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    let (Headline { tone, title, detail }, theme) = (headline(view), view.theme);
    let (icon, colour) = match tone {
        Tone::Good => (icons::CHECK_CIRCLE, theme.good),
        Tone::Neutral => (icons::INFO, theme.text),
        Tone::Bad => (icons::WARNING, theme.error),
    };
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.set_min_height(if ui.available_width() < 760.0 { 84.0 } else { 66.0 });
        beside_buttons(
            ui,
            |ui| super::export::menu(ui, view, requests),
            |ui| {
                ui.label(RichText::new(format!("{icon}  {title}")).font(bold(17.0)).color(colour));
            },
        );
        ui.label(in_code_marks(&detail, theme.text));
    });
    let step = next_step(view);
    let buttons = |ui: &mut Ui| {
        for (index, (label, wish)) in step.actions.iter().enumerate().rev() {
            let is_chief = index == 0 && view.doubt.is_none();
            let button = |ui: &mut Ui| match is_chief {
                true => widgets::primary_button(ui, theme, label),
                false => ui.add(Button::new(label)),
            };
            if button(ui).clicked() && !step.is_pending {
                requests.wish(wish.clone());
            }
        }
    };
    let colour = if step.is_pending { theme.muted } else { theme.text };
    theme.card().inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
        beside_buttons(ui, buttons, |ui| drop(ui.label(in_code_marks(&step.text, colour))));
    });
}

/// Text in which backticks mark code. A star is a product here, and no emphasis.
pub(super) fn in_code_marks(text: &str, colour: Color32) -> egui::text::LayoutJob {
    let mut job = egui::text::LayoutJob::default();
    for (index, piece) in text.split('`').enumerate() {
        let font = if index % 2 == 0 {
            egui::FontId::proportional(13.0)
        } else {
            egui::FontId::monospace(12.0)
        };
        let format = egui::TextFormat {
            line_height: Some(18.0),
            valign: Align::Center,
            ..egui::TextFormat::simple(font, colour)
        };
        job.append(piece, 0.0, format);
    }
    job
}

/// Buttons at the right, and text that wraps in the room that they leave.
pub(super) fn beside_buttons(
    ui: &mut Ui,
    buttons: impl FnOnce(&mut Ui),
    text: impl FnOnce(&mut Ui),
) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            buttons(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
                text(ui);
            });
        });
    });
}
