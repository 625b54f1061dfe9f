//! `tangency advise`: the ε that a test needs.

use std::f64::consts::SQRT_2;
use std::io::{self, Write};

use serde_json::{Value, json};

use super::test::{Loaded, Runnable, tell_doubts};
use super::{Failure, values};
use crate::lab::{Advice, Kind, Question, WorldScale, advise, bound, fit};
use crate::text::brief;

#[derive(clap::Args)]
#[command(after_help = "\
With no test, the ε is for abs(sqrt(d2) - r) < eps: it then accepts every pair of circles that was
tangent before its numbers were rounded. With a test, ε is found by trying it, in its own units.

Examples:
  tangency advise --extent 50000 --radius 20 --precision f32
  tangency advise --extent 3000 --radius 16 --precision f32 --source touching.c")]
pub(super) struct AdviseArguments {
    /// Coordinates lie within ±X
    #[arg(long, value_name = "X", value_parser = values::magnitude, allow_hyphen_values = true)]
    extent: f64,
    /// Radii and half sides are at most R
    #[arg(long, value_name = "R", value_parser = values::magnitude, allow_hyphen_values = true)]
    radius: f64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    test: Runnable,
}

pub(super) fn run(arguments: AdviseArguments) -> Result<(), Failure> {
    let AdviseArguments { extent, radius, ref test, .. } = arguments;
    let is_distance = test.readable.recipe.is_some_and(|recipe| recipe.name == "distance");
    let is_usual = (is_distance || !test.is_given())
        && test.shapes.is_none_or(|kinds| kinds == [Kind::Circle; 2]);
    if !is_usual && !test.is_given() {
        return Err(Failure::Refused(
            "shapes other than circles need a test: --recipe, --formula or --source".into(),
        ));
    }
    let loaded = (!is_usual).then(|| test.load(&test.readable.text()?, None, None)).transpose()?;
    let (precision, origin) =
        loaded.as_ref().map_or((test.precision(), test.origin()), |it| (it.precision, it.origin));
    let (mut object, text) = match &loaded {
        Some(loaded) => tried(&arguments, loaded)?,
        None => proven(&arguments)?,
    };
    for (name, value) in [
        ("extent", json!(extent)),
        ("radius", json!(radius)),
        ("precision", json!(precision.name())),
        ("spacing", json!(precision.spacing(extent.next_down().max(0.0)))),
        ("rect_origin", json!(values::origin_name(origin))),
    ] {
        object[name] = value;
    }
    Ok(writeln!(io::stdout(), "{}", if arguments.json { object.to_string() } else { text })?)
}

fn proven(
    AdviseArguments { extent, radius, test, .. }: &AdviseArguments,
) -> Result<(Value, String), Failure> {
    let bound = bound(*extent, *radius, test.precision()).map_err(Failure::Refused)?;
    let object = json!({ "epsilon": bound.epsilon, "storage_error": bound.storage, "arithmetic_error": bound.arithmetic });
    Ok((object, format!("epsilon = {}\n{}", brief(bound.epsilon, 2), bound.reasons.join("\n"))))
}

fn tried(
    &AdviseArguments { extent, radius, ref test, .. }: &AdviseArguments,
    loaded: &Loaded,
) -> Result<(Value, String), Failure> {
    for (flag, value) in [("--extent", extent), ("--radius", radius)] {
        values::in_scale(value)
            .map_err(|problem| Failure::Refused(format!("{flag}: with a test, {problem}")))?;
    }
    let subject = loaded.subjects()?[0];
    if let Some(function) = subject.code().and_then(|code| code.function()) {
        tell_doubts(function)?;
    }
    let own =
        test.readable.recipe.map_or_else(|| fit(&subject).map(|it| it.asks), |it| Ok(it.asks))?;
    // A test of touching that looks from one side is advised about that side.
    let asks = test
        .readable
        .asks
        .filter(|&asks| asks != Question::Touching || !own.is_tangency())
        .unwrap_or(own);
    let world = WorldScale::new(extent, [radius.min(SQRT_2 * extent); 2]);
    let Advice { headline, mut reasons, epsilon, slop, parted, offers, .. } =
        advise(&subject, asks, world)?;
    reasons.splice(0..0, slop.iter().map(|slop| slop.why.clone()));
    reasons.push(format!("The test is taken to ask “{}?”: {}.", asks.name(), asks.about()));
    reasons.extend(offers.into_iter().map(|offer| format!("Another way: {}", offer.why)));
    let slop = slop.map(|slop| slop.length).or(parted.map(|_| 0.0));
    let values = [("epsilon", epsilon), ("slop", slop)].into_iter();
    let lines: Vec<_> =
        values.filter_map(|(name, value)| Some(format!("{name} = {}", brief(value?, 6)))).collect();
    if lines.is_empty() {
        return Err(Failure::Refused(format!("{headline}.\n{}", reasons.join("\n"))));
    }
    let object =
        json!({ "epsilon": epsilon, "slop": slop, "asks": asks.flag(), "reasons": reasons });
    Ok((object, [lines, reasons].concat().join("\n")))
}
