//! The one headline.

use egui::{Label, RichText, Sense, Ui};

use super::panel::{LabRequest, Requests, View, beside_buttons, capitalised, in_code_marks};
use super::standing::Standing;
use crate::app::ui::fonts::bold;
use crate::app::ui::{icons, widgets};
use crate::lab::{Change, Cure, Diagnosis, Example, Finding, Kind, Question, Timeline, Tone};
use crate::text::{brief, counted, excerpt};

/// The height that is kept for the headline and its detail, so that the picture below keeps still.
/// In a narrow window the detail takes another line.
const HEIGHTS: [f32; 2] = [66.0, 84.0];
const CALL_HEIGHT: f32 = 17.0;
const NARROW: f32 = 760.0;

/// What the shapes are, and what the test makes of them.
fn about_the_pair(view: View, diagnosis: &Diagnosis) -> String {
    let is_about_places = view.case.asks().is_of_places() && !view.case.has_a_flaw();
    match view.case.log().is_none() && is_about_places {
        true => format!("{} {}", view.findings.truths_in_words, diagnosis.detail),
        false => diagnosis.detail.clone(),
    }
}

/// Green is for a text in which neither the search, the advice nor the log has found a fault, and
/// of which nothing went unchecked. `here` is what is known to be right so far.
fn when_right(view: View, here: &str, is_worth_saying: bool) -> (Tone, String) {
    let studies = view.studies;
    let (Some(report), Some((advice, _)), false) =
        (studies.report(), studies.advice(), studies.is_surveying())
    else {
        return (Tone::Neutral, here.into());
    };
    let but = match advice.cure {
        _ if report.caveat.is_some() => "see what it asks".into(),
        Cure::Epsilon(_) => "not safe with this ε".into(),
        _ if report.asks == Question::AsExact => "only its rounding was checked".into(),
        _ if !report.unjudged.is_empty() => {
            format!("{} went unchecked", report.unjudged.join(" and ").replace('`', ""))
        }
        _ => {
            // The code as it is written has another tolerance, and may not be sound.
            let tuned =
                view.case.mended_text().map(|_| format!(" with ε = {}", view.case.epsilon()));
            let mut ok = format!("OK{}", tuned.unwrap_or_default());
            if !report.guesses.is_empty() {
                ok += &format!(", if {}", report.guesses.join(", and if "));
            }
            return (Tone::Good, if is_worth_saying { format!("{ok}. {here}") } else { ok });
        }
    };
    (Tone::Neutral, format!("{here}, but {but}"))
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
    let name = view.entry().map_or("The test".into(), excerpt);
    match standing {
        Standing::Asking(doubt) => {
            let line = doubt.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
            (
                Tone::Neutral,
                "The log can be read in more than one way".into(),
                line + &doubt.problem,
            )
        }
        Standing::Unreadable(_) if view.case.formula_text().trim().is_empty() => (
            Tone::Neutral,
            "There is no test yet".into(),
            "Paste or type a function or a formula.".into(),
        ),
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
            let headline = view.studies.report().map_or(caveat, |report| report.headline.clone());
            let detail = headline.strip_prefix("A mistake of logic: ").map(capitalised);
            (Tone::Bad, format!("{name} may have a mistake of logic"), detail.unwrap_or(headline))
        }
        Standing::IllogicalElsewhere(report) => {
            let (asks, fault) = (report.asks, report.examples.first().map(Example::fault));
            let fault = fault.map(|fault| capitalised(&fault) + ". ").unwrap_or_default();
            let detail = format!("{fault}It is taken to ask “{}?”.", asks.name());
            (Tone::Bad, format!("{name} has a mistake of logic"), detail)
        }
        Standing::Unstable(report) => {
            (Tone::Bad, format!("{name} is unstable"), report.headline.clone())
        }
        Standing::Unchecked(report) => {
            let is_partly = !report.unjudged.is_empty() || report.presumes_overlap;
            let fully = if is_partly { " fully" } else { "" };
            (Tone::Neutral, format!("{name} was not{fully} checked"), report.headline.clone())
        }
        Standing::OtherTest((other, finding)) => {
            let (tone, fault) = match finding {
                Ok(Finding::Logic) => (Tone::Bad, "has a mistake of logic"),
                Ok(Finding::Unstable) => (Tone::Bad, "is unstable"),
                Ok(_) => (Tone::Neutral, "was not checked"),
                Err(_) => (Tone::Neutral, "cannot be run"),
            };
            let count = view.studies.survey().len();
            let own = view.studies.report().map_or("", |_| ", in which no mistake was found");
            let detail =
                format!("It is one of {count} tests here. The picture is of `{name}`{own}.");
            (tone, format!("{other} {fault}"), detail)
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
        Standing::Parted(how) => {
            let (tone, title) = when_right(view, "The push-out parts the shapes", true);
            (tone, title, caveat.unwrap_or(how.into()))
        }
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
            let (tone, title) = match (view.timeline(), diagnosis) {
                (Some(Timeline { moments, .. }), _)
                    if moments.iter().any(|it| it.outcome.is_some()) =>
                {
                    let judged = moments.iter().filter(|moment| moment.outcome.is_some()).count();
                    let all = if judged == moments.len() { "all " } else { "" };
                    let here = format!("Right in {all}{} of the log", counted(judged, "frame"));
                    when_right(view, &here, true)
                }
                (_, Some(it))
                    if it.tone != Tone::Good && view.case.asks() != Question::Responds =>
                {
                    (it.tone, it.headline.clone())
                }
                _ => when_right(view, "Right on this pair", false),
            };
            let tie =
                "The question leaves this pair open: the shapes only just touch, or start so.";
            let detail = diagnosis.map_or(tie.into(), |it| about_the_pair(view, it));
            (tone, title, caveat.unwrap_or(detail))
        }
    }
}

/// The call that the headline is about.
fn call(view: View, standing: Standing) -> Option<String> {
    match standing {
        Standing::IllogicalElsewhere(report) | Standing::Unstable(report) => {
            report.examples.first().and_then(|it| view.case.call(it.layout, &it.row))
        }
        Standing::Asking(_) | Standing::OtherShapes(_) | Standing::OtherTest(_) => None,
        _ => view.findings.call.clone(),
    }
}

/// Unless it `is_whole`, the [`explanation`] is left for another place.
pub(super) fn show(ui: &mut Ui, view: View, is_whole: bool, requests: &mut Requests) {
    let (standing, theme) = (view.standing(), view.theme);
    let (tone, title, _) = words(view, standing);
    let (icon, colour) = match tone {
        Tone::Good => (icons::CHECK_CIRCLE, theme.good),
        Tone::Neutral => (icons::INFO, theme.text),
        Tone::Bad => (icons::WARNING, theme.error),
    };
    ui.vertical(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        let call_height = if view.findings.is_function { CALL_HEIGHT } else { 0.0 };
        if is_whole {
            ui.set_min_height(HEIGHTS[usize::from(ui.available_width() < NARROW)] + call_height);
        }
        let is_untouched = matches!(standing, Standing::Example(..));
        let heading = |ui: &mut Ui| {
            if is_untouched || view.case.bug().is_some() {
                widgets::chip(ui, "Example", theme.accent);
            }
            let title = if is_untouched { title } else { format!("{icon}  {title}") };
            ui.label(RichText::new(title).font(bold(17.0)).color(colour));
        };
        beside_buttons(ui, |ui| super::export::menu(ui, view, requests), heading);
        if is_whole {
            explanation(ui, view, requests);
        }
    });
}

/// The sentences under the headline, and the call that they are about.
pub(super) fn explanation(ui: &mut Ui, view: View, requests: &mut Requests) {
    let (standing, theme) = (view.standing(), view.theme);
    ui.label(in_code_marks(&words(view, standing).2, theme.text));
    if let Some(call) = call(view, standing) {
        let text = RichText::new(&call).monospace().size(11.5).color(theme.muted);
        let label = ui.add(Label::new(text).truncate().sense(Sense::click()));
        if label.on_hover_text("Click to copy the call").clicked() {
            requests.push(LabRequest::Copy(call, "the call".into()));
        }
    }
}
