//! The converter from progress of format 1. It knew a step by its whole wording, and had one mark for
//! a success at the first attempt and at any later one.

use serde_json::Value;

use super::pages::Pages;
use super::record::{Mark, StepRecord, Verdict};
use crate::scene::StepIds;

/// The ids of each built-in lesson's steps, in the order in which format 1 stored them.
#[rustfmt::skip]
const BUILT_IN: [(&str, &str); 20] = [
    ("impulse", "momentum total target-speed impulse stop-dead fastest"),
    ("restitution", "part-slowly lumps energy-left lose-it-all mystery"),
    ("cradle", "one-ball two-balls energy tie near-tie"),
    ("right-angle", "measure thin-hit pythagoras wider"),
    ("stacked-balls", "fall height closing-speed all-the-energy"),
    ("off-centre", "centre-speed angular-momentum total spin sweet-spot"),
    ("pi", "equal hundred digits"),
    ("gas", "speeds temperature brownian cooling"),
    ("piston", "force twice-as-fast gas-law float squeeze"),
    ("relations", "touching overlapping contained inside tolerance"),
    ("squared-distance", "square touching inside"),
    ("nearest-point", "corner gap lazy-test inside"),
    ("separating-axes", "one-gap no-gap turn"),
    ("polygon-axes", "boxes count both-shapes convex"),
    ("push-out", "direction depth normal at-rest"),
    ("broad-phase", "boxes pairs passed-on tolerance"),
    ("shield", "inside threshold graze"),
    ("tunnelling", "jump through small-step faster"),
    ("equality", "precision luck tolerance"),
    ("scale", "far-out safe sparks"),
];

fn give_ids(lesson: &mut Value) {
    let built_in = BUILT_IN.iter().find(|it| lesson["path"].is_null() && lesson["name"] == it.0);
    let (mut known, mut ids) =
        (built_in.map_or("", |it| it.1).split_whitespace(), StepIds::default());
    for list in ["steps", "retired"] {
        let steps = lesson.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        for step in steps.filter_map(Value::as_object_mut) {
            let of_key = ids.of_key(step.get("key").and_then(Value::as_str).unwrap_or_default());
            let id = known.next().filter(|_| list == "steps").map_or(of_key, String::from);
            step.insert("id".into(), id.into());
        }
    }
}

/// Whether a wrong attempt is known to have come before the step was passed. An attempt with several
/// fields was logged as wrong after each but the last, so as many as that prove nothing.
fn had_slipped(step: &StepRecord) -> bool {
    let wrong = step.tries.iter().take_while(|it| Verdict::Wrong.is_of(it)).count();
    let fields = step.tries.first().map_or(1, |first| first.split(", ").count());
    wrong >= fields || step.first_answer.as_ref().is_some_and(|it| it.is_right == Some(false))
}

pub fn upgrade(mut stored: Value) -> Result<Pages, serde_json::Error> {
    let lessons = stored.get_mut("lessons").and_then(Value::as_array_mut);
    lessons.into_iter().flatten().for_each(give_ids);
    let mut pages: Pages = serde_json::from_value(stored)?;
    let steps = pages.lessons.iter_mut().flat_map(|it| it.steps.iter_mut().chain(&mut it.retired));
    for step in steps.filter(|step| had_slipped(step)) {
        let latest = step.round.outcome.iter_mut().map(|outcome| &mut outcome.mark);
        for mark in latest.chain(&mut step.first_mark) {
            *mark = Mark::PassedLater.max(*mark);
        }
    }
    Ok(pages)
}
