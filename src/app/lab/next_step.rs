//! The one thing to do next.

use egui::{Margin, Ui};

use super::headline::setting;
use super::panel::{LabRequest, Requests, Tab, View, beside_buttons, in_code_marks};
use super::standing::Standing;
use crate::app::ui::widgets;
use crate::lab::reader::Anchor;
use crate::lab::{Advice, Change, Cure, Kind, Origin};
use crate::text::brief;

const NEAR_THE_ORIGIN: f64 = 100.0;
/// No float holds this distance, as none holds most of a game's.
const FAR_OUT: &str = "10000.1";

/// A sentence, and buttons of which the first is the one to press.
#[derive(Default)]
struct NextStep {
    text: String,
    actions: Vec<(String, LabRequest)>,
    is_pending: bool,
    /// Whether no button is to be pressed rather than another.
    is_even: bool,
}

impl NextStep {
    fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    fn pending(text: &str) -> Self {
        Self { is_pending: true, ..Self::new(text) }
    }

    fn with(mut self, label: impl Into<String>, request: LabRequest) -> Self {
        self.actions.push((label.into(), request));
        self
    }

    fn evenly(self) -> Self {
        Self { is_even: true, ..self }
    }
}

/// The label and the request that take the advised ε.
pub(super) fn taking(advice: &Advice) -> Option<(String, LabRequest)> {
    let Cure::Epsilon(epsilon) = advice.cure else { return None };
    let text = brief(epsilon, 6);
    Some((
        format!("Use ε = {text}"),
        LabRequest::Changes(vec![Change::Epsilon(text.parse().ok()?)]),
    ))
}

/// What mends rounding. A recipe would take the place of the user's own function, so for one of
/// those it is left to the advice's own tab.
fn cure(view: View) -> NextStep {
    let Some((advice, is_fresh)) = view.studies.advice() else {
        return NextStep::pending("Trying tolerances on fresh pairs…");
    };
    let is_recipe = |change: &Change| matches!(change, Change::Recipe(_));
    let offer = advice.offers.first();
    let offer = offer.filter(|it| view.function().is_none() || !it.changes.iter().any(is_recipe));
    let (headline, why) = (format!("{}.", advice.headline), LabRequest::Tab(Tab::Advice));
    let step = match (taking(advice), &advice.slop, offer) {
        (Some((label, request)), ..) => {
            let extent = brief(view.studies.largest_number(), 4);
            let whole = if view.timeline().is_some() { ", as in the whole log" } else { "" };
            let tried = "It was tried on fresh pairs.";
            NextStep::new(format!("{} for numbers up to {extent}{whole}. {tried}", advice.headline))
                .with(label, request)
                .with("Why?", why)
        }
        (_, Some(slop), _) => {
            let copy = LabRequest::Copy(brief(slop.length, 2), "the slop".into());
            NextStep::new(&slop.why).with("Copy the slop", copy).with("Why?", why)
        }
        (.., Some(offer)) => {
            let take = LabRequest::Changes(offer.changes.clone());
            NextStep::new(headline).with(&offer.label, take).with("Why?", why)
        }
        _ => {
            let reason = advice.reasons.first().map_or("", String::as_str);
            NextStep::new(format!("{headline} {reason}")).with("See the advice", why)
        }
    };
    NextStep { is_pending: !is_fresh, ..step }
}

fn when_illogical(view: View) -> NextStep {
    let case = view.case;
    let step = NextStep::new(match case.has_a_flaw() {
        true => "Edit the code. The picture and the search follow as you type.",
        false => "No ε mends this. Edit the test, and the search runs again.",
    });
    let is_a_plain_test = case.judge().is_ok_and(|judge| judge.code.outputs.is_empty());
    let recipes = view.findings.recipes.get_or_init(|| case.recipe_table());
    // The recipes for boxes ignore angles.
    let recipe = recipes.iter().find(|(recipe, wanted, verdicts)| {
        recipe.asks == case.asks()
            && is_a_plain_test
            && *verdicts == [*wanted; 2]
            && !case.pair().kinds().contains(&Kind::TurnedRect)
    });
    let step = step.with("See every failing pair", LabRequest::Tab(Tab::Search)).evenly();
    match recipe {
        Some(&(recipe, ..)) => step.with(
            format!("Try {} instead", recipe.name),
            LabRequest::Changes(vec![Change::Recipe(recipe)]),
        ),
        None => step,
    }
}

fn when_right(view: View) -> NextStep {
    let (case, advice) = (view.case, view.studies.advice().map(|(advice, _)| advice));
    let (Some(report), Some(advice)) = (view.studies.report(), advice) else {
        return NextStep::pending("Searching for a pair that the test gets wrong…");
    };
    if matches!(advice.cure, Cure::Epsilon(_)) {
        return cure(view);
    }
    match case.mended_text().filter(|_| advice.cure == Cure::Enough) {
        Some(mended) => {
            NextStep::new(format!("ε = {} holds, and is not in your code yet.", case.epsilon()))
                .with("Copy the mended code", LabRequest::Copy(mended, "the mended code".into()))
        }
        _ if advice.cure == Cure::Enough => NextStep::new(format!("{}.", advice.headline))
            .with("Why?", LabRequest::Tab(Tab::Advice))
            .evenly(),
        _ => {
            // The caveat already stands under the headline.
            let caveat = report.caveat.as_deref().unwrap_or_default();
            let rest =
                report.headline.strip_prefix(caveat).unwrap_or(&report.headline).trim_start();
            match report.examples.len().checked_sub(1) {
                Some(last) => NextStep::new(rest)
                    .with("Show the worst pair", LabRequest::Failure(last))
                    .evenly(),
                None => NextStep::new(rest),
            }
        }
    }
}

/// Floats are at their best near the origin, so a test that is right there has not shown much.
fn further_out(view: View, step: NextStep) -> NextStep {
    let is_near = view.log.is_none() && view.case.pair().extent() < NEAR_THE_ORIGIN;
    let is_settled = !step.is_pending && (step.is_even || step.actions.is_empty());
    if !is_near || !is_settled || view.case.is_whole() || !view.case.is_tolerant() {
        return step;
    }
    let carry = Change::Carry(FAR_OUT.parse().unwrap_or_default());
    NextStep::new(step.text + " Paste a log to try it at your game's scale.")
        .with("Try it far from the origin", LabRequest::Changes(vec![carry]))
}

/// A typed edit leaves the pair as it is, though the test may now mean another point by x and y.
fn with_another_origin(view: View, step: NextStep) -> NextStep {
    let (label, anchor) = match view.studies.report().and_then(|report| report.origin) {
        Some(Origin::Corner) => ("Give boxes by their corner", Anchor::Corner),
        Some(Origin::Centre) => ("Give boxes by their centre", Anchor::Centre),
        None => return step,
    };
    step.with(label, LabRequest::Changes(vec![Change::Anchor(Some(anchor))]))
}

fn step(view: View) -> NextStep {
    let has_an_epsilon = view.studies.advice().is_some_and(|(it, _)| taking(it).is_some());
    match view.standing() {
        Standing::Example(..) => {
            let step =
                NextStep::new("Paste your own collision function to check it, or mend this one.");
            let advice = view.studies.advice().filter(|(_, is_fresh)| *is_fresh);
            match advice.and_then(|(advice, _)| taking(advice)) {
                Some((label, request)) => step.with(label, request).evenly(),
                None => step.with("See the advice", LabRequest::Tab(Tab::Advice)).evenly(),
            }
        }
        Standing::Asking(doubt) => {
            let answers =
                doubt.choices.iter().map(|&it| (it.label().into(), LabRequest::Answer(it)));
            NextStep { actions: answers.collect(), ..NextStep::new("") }
                .with("Cancel", LabRequest::Withdraw)
                .evenly()
        }
        Standing::Unreadable(fault) if !fault.names.is_empty() => {
            NextStep::new("Choose what the name means in the list under the code, or rename it.")
        }
        Standing::Unreadable(_)
            if view.case.choices().entry.is_some() && view.studies.survey().is_empty() =>
        {
            NextStep::new("The function that was chosen may have been renamed.")
                .with("Test the likeliest one", LabRequest::Changes(vec![Change::Entry(None)]))
                .evenly()
        }
        Standing::Unreadable(_) => NextStep::new(
            "Any language and library can be tested as compiled, with `tangency check`.",
        )
        .with("Show how", LabRequest::Adapters),
        Standing::Unchecked(_) if has_an_epsilon => cure(view),
        Standing::Unchecked(report) if !report.unjudged.is_empty() => NextStep::new(
            "If that is meant as a time, a depth or a normal, name it so to see its fault.",
        ),
        Standing::Unchecked(report) if report.presumes_overlap => NextStep::new(
            "Have it return early for shapes that are apart, and all of it is checked.",
        ),
        Standing::Unchecked(_) => {
            NextStep::new("Say what it asks, or what its names mean, and its logic is checked too.")
                .with("See what was assumed", LabRequest::Tab(Tab::Search))
                .evenly()
        }
        Standing::OtherTest(_) if has_an_epsilon || view.case.mended_text().is_some() => {
            when_right(view)
        }
        Standing::OtherTest((name, _)) => {
            let open = LabRequest::Changes(vec![Change::Entry(Some(name.clone()))]);
            NextStep::new("Each test's verdict is listed under the code.")
                .with("Show that test", open)
        }
        Standing::IllogicalElsewhere(_) | Standing::Unstable(_) => {
            let step = NextStep::new("The search kept the simplest pair that shows it.");
            with_another_origin(view, step.with("Show the failing pair", LabRequest::Failure(0)))
        }
        Standing::OtherShapes(_) if view.case.log().is_none() => {
            NextStep::new("Go on typing, or give the function the shapes that it is about.")
                .with("Use its shapes", LabRequest::Changes(vec![Change::TakeShapes]))
                .evenly()
        }
        Standing::OtherShapes(_) => {
            let afresh = vec![Change::Log(None), Change::Paste(view.case.formula_text().into())];
            NextStep::new("Paste the function that goes with this log, or say what its names mean.")
                .with("Put the log away", LabRequest::Changes(afresh))
                .evenly()
        }
        Standing::Disputed(change) => NextStep::new("The lab should compute as the game does.")
            .with(format!("Use {}", setting(change)), LabRequest::Changes(vec![change.clone()])),
        Standing::NoVerdict => NextStep::new("Change the pair, or open one that the search found.")
            .with("See the search", LabRequest::Tab(Tab::Search)),
        Standing::Illogical(_) => with_another_origin(view, when_illogical(view)),
        Standing::Parted(_) if view.log.is_some() => NextStep::new(
            "Log again with this code. If the shapes still stick, something else moves them.",
        ),
        Standing::Parted(_) => when_right(view),
        // Until the search is in, the fault may yet prove to be one of logic.
        Standing::Wrong(_) if view.studies.is_searching() => {
            NextStep::pending("Searching for mistakes of logic…")
        }
        Standing::Wrong(_) => cure(view),
        Standing::Flickering(_) => {
            let meant = LabRequest::Changes(vec![Change::MeantToTouch(true)]);
            NextStep::new(
                "Logged numbers are already rounded. Were these shapes resting on each other?",
            )
            .with("They were meant to touch", meant)
        }
        Standing::WrongInTheLog(timeline) => {
            NextStep::new("Each mark in the plot is a frame that the test gets wrong.")
                .with("Show the first", LabRequest::Frame(timeline.wrong[0]))
        }
        Standing::Right(_) => further_out(view, when_right(view)),
    }
}

pub(super) fn show(ui: &mut Ui, view: View, requests: &mut Requests) {
    let (step, theme) = (step(view), view.theme);
    let colour = if step.is_pending { theme.muted } else { theme.text };
    let mut button = |ui: &mut Ui, index: usize| {
        let (label, request) = &step.actions[index];
        let button = match index == 0 && !step.is_even {
            true => widgets::primary_button(ui, theme, label),
            false => ui.button(label),
        };
        requests.others.extend((button.clicked() && !step.is_pending).then(|| request.clone()));
    };
    theme.card().inner_margin(Margin::symmetric(10, 6)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        let all = 0..step.actions.len();
        // The answers to a question stand alone, and may be too many for one line.
        if step.text.is_empty() {
            ui.horizontal_wrapped(|ui| all.for_each(|index| button(ui, index)));
        } else {
            let buttons = |ui: &mut Ui| all.rev().for_each(|index| button(ui, index));
            beside_buttons(ui, buttons, |ui| drop(ui.label(in_code_marks(&step.text, colour))));
        }
    });
}
