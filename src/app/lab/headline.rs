//! The one headline.

use egui::{RichText, Ui};

use super::panel::{Requests, View, beside_buttons, capitalised, in_code_marks};
use super::standing::Standing;
use crate::app::ui::fonts::bold;
use crate::app::ui::{icons, widgets};
use crate::lab::{Change, Cure, Diagnosis, Example, Finding, Kind, Question, Tone};
use crate::text::{brief, counted};

/// The height that is kept for the headline and its detail, so that the picture below keeps still.
/// In a narrow window the detail takes another line.
const HEIGHTS: [f32; 2] = [66.0, 84.0];
const NARROW: f32 = 760.0;

/// What the shapes are, and what the test makes of them.
fn about_the_pair(view: View, diagnosis: &Diagnosis) -> String {
    match view.case.log().is_some() || view.case.asks() == Question::AsExact {
        true => diagnosis.detail.clone(),
        false => format!("{} {}", view.findings.truths_in_words, diagnosis.detail),
    }
}

/// Green is for a test in which neither the search, the advice nor the log has found a fault.
fn when_right(view: View, diagnosis: &Diagnosis) -> (Tone, String) {
    let here = match view.timeline() {
        Some(timeline) => {
            let judged = timeline.moments.iter().filter(|moment| moment.outcome.is_some()).count();
            let all = if judged == timeline.moments.len() { "all " } else { "" };
            format!("Right in {all}{} of the log", counted(judged, "frame"))
        }
        None if diagnosis.tone != Tone::Good => {
            return (diagnosis.tone, diagnosis.headline.clone());
        }
        None => "Right on this pair".into(),
    };
    let (Some(report), Some((advice, _))) = (view.studies.report(), view.studies.advice()) else {
        return (Tone::Neutral, here);
    };
    match (report.verdict, advice.cure) {
        _ if report.caveat.is_some() => (Tone::Neutral, format!("{here}, but see what it asks")),
        (_, Cure::Epsilon(_)) => (Tone::Neutral, format!("{here}, but not safe with this ε")),
        (Finding::Rounding, Cure::None) => {
            (Tone::Neutral, format!("{here}; only rounding can turn it"))
        }
        _ => (Tone::Good, here),
    }
}

/// What a change to the arithmetic brings.
pub(super) fn setting(change: &Change) -> &'static str {
    match change {
        Change::Precision(precision) => precision.name(),
        Change::Fused(true) => "fused multiply-adds",
        _ => "unfused multiply-adds",
    }
}

fn words(view: View, standing: Standing) -> (Tone, String, String) {
    let caveat = view.studies.report().and_then(|report| report.caveat.clone());
    match standing {
        Standing::Asking(doubt) => {
            let line = doubt.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
            (
                Tone::Neutral,
                "The log can be read in more than one way".into(),
                line + &doubt.problem,
            )
        }
        Standing::Unreadable(fault) => {
            let before = view.case.formula_text().get(..fault.span.start).unwrap_or_default();
            let detail = format!("Line {}: {fault}", before.matches('\n').count() + 1);
            (Tone::Neutral, "The lab cannot run what is underlined".into(), detail)
        }
        Standing::OtherShapes(forms) => {
            let [[a, b], [c, d]] = [forms, view.case.pair().kinds()].map(|it| it.map(Kind::name));
            let other = if view.frame.is_some() { "log" } else { "pair" };
            let detail =
                format!("The function takes a {a} and a {b}. The {other} has a {c} and a {d}.");
            let title = format!("The {other} and the function are about different shapes");
            (Tone::Neutral, title, detail)
        }
        Standing::Example(title, diagnosis) => {
            (Tone::Neutral, title.into(), about_the_pair(view, diagnosis))
        }
        Standing::IllogicalElsewhere(_) | Standing::Illogical(_) if let Some(caveat) = caveat => {
            (Tone::Bad, "The test may have a mistake of logic".into(), caveat)
        }
        Standing::IllogicalElsewhere(report) => {
            let (asks, mut detail) = (report.asks, String::new());
            if let Some(Example { wanted, shows, .. }) = report.examples.first() {
                detail = format!("It says {} when {shows}. ", !wanted);
            }
            detail += &format!("It is taken to ask “{}?”: whether {}.", asks.name(), asks.about());
            (Tone::Bad, "The test has a mistake of logic".into(), detail)
        }
        Standing::Disputed(change) => {
            let detail =
                format!("With {}, the test gives every verdict that was logged.", setting(change));
            (Tone::Neutral, "The game's verdicts differ from the lab's".into(), detail)
        }
        Standing::NoVerdict => {
            let detail = "The test cannot be given these numbers, or has no exact answer for them.";
            (Tone::Neutral, "This pair has no verdict".into(), detail.into())
        }
        Standing::Illogical(diagnosis) | Standing::Wrong(diagnosis) => {
            let frame = view.timeline().zip(view.frame).map(|(timeline, at)| timeline.called(at));
            let frame = frame.map(|name| format!("{}. ", capitalised(&name))).unwrap_or_default();
            (diagnosis.tone, frame + &diagnosis.headline, about_the_pair(view, diagnosis))
        }
        Standing::Parted(_) if let Some(caveat) = caveat => {
            (Tone::Neutral, "The push-out parts the shapes, but see what it asks".into(), caveat)
        }
        Standing::Parted(how) => (Tone::Good, "The push-out parts the shapes".into(), how.into()),
        Standing::Flickering(timeline) => {
            let title =
                format!("The verdict flickers: {}", counted(timeline.flickers.len(), "flip"));
            let gaps = timeline.flickers.iter().map(|&at| timeline.moments[at].clearance.abs());
            let detail = format!(
                "At each, the shapes are within {} of touching, and {} positions here are up to {} apart.",
                brief(gaps.fold(0.0, f64::max), 2),
                view.case.precision(),
                brief(view.case.spacing(), 2)
            );
            (Tone::Bad, title + " that rounding decides", detail)
        }
        Standing::WrongInTheLog(timeline) => {
            let title = format!("Wrong in {} of the log", counted(timeline.wrong.len(), "frame"));
            (Tone::Bad, title, "The test is right about the pair on show.".into())
        }
        Standing::Right(diagnosis) => {
            let (tone, title) = when_right(view, diagnosis);
            (tone, title, caveat.unwrap_or_else(|| about_the_pair(view, diagnosis)))
        }
    }
}

pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    let (standing, theme) = (view.standing(), view.theme);
    let (tone, title, detail) = words(view, standing);
    let (icon, colour) = match tone {
        Tone::Good => (icons::CHECK_CIRCLE, theme.good),
        Tone::Neutral => (icons::INFO, theme.text),
        Tone::Bad => (icons::WARNING, theme.error),
    };
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        ui.set_min_height(HEIGHTS[usize::from(ui.available_width() < NARROW)]);
        let is_untouched = matches!(standing, Standing::Example(..));
        let heading = |ui: &mut Ui| {
            if is_untouched || view.case.bug().is_some() {
                widgets::chip(ui, "Example", theme.accent);
            }
            let title = if is_untouched { title } else { format!("{icon}  {title}") };
            ui.label(RichText::new(title).font(bold(17.0)).color(colour));
        };
        beside_buttons(ui, |ui| super::export::menu(ui, view, requests), heading);
        ui.label(in_code_marks(&detail, theme.text));
    });
}
