//! Lengths to add where ε has no place: the slop of a push-out, and the skin of a hit test.

use super::bound::two_digits_above;
use super::percent;
use super::trial::{PAIRS, Setting, Trial};
use crate::geometry::nearest;
use crate::geometry::query::Band;
use crate::lab::pair::Row;
use crate::lab::question::{Measure, Question};
use crate::lab::subject::Halt;
use crate::text::{brief, grouped};

/// The pairs that each length is first tried on.
const FIRST_TRY: usize = 1500;

/// How much further than tangent a push-out should move a shape.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Slop {
    pub length: f64,
    pub why: String,
}

/// What comes of a push-out.
pub(super) enum PushAdvice {
    Parts(String),
    Needs(Slop),
    Sticks(String),
}

/// Twice the least length that leaves no pair wrong, if that leaves none of a fresh set wrong
/// either and is too small to see. `trial` takes a length, a count and a seed.
fn least_length(
    setting: &Setting,
    trial: impl Fn(f64, usize, u64) -> Trial,
) -> Result<Option<(f64, usize)>, Halt> {
    let Setting { subject, world, .. } = setting;
    let mut length =
        subject.precision.spacing(world.extent.max(world.sizes[0]).max(world.sizes[1])) / 4.0;
    while length < world.clear_gap() {
        if trial(length, FIRST_TRY, 4).error(subject, None)? == 0.0 {
            let length = two_digits_above(2.0 * length);
            let fresh = trial(length, PAIRS, 5);
            if !fresh.0.is_empty() && fresh.error(subject, None)? == 0.0 {
                return Ok(Some((length, fresh.0.len())));
            }
        }
        length *= std::f64::consts::SQRT_2;
    }
    Ok(None)
}

/// Overlapping pairs after the function itself has parted them, and then by `slop` more.
fn pushed(setting: &Setting, slop: f64, count: usize, seed: u64) -> Option<Trial> {
    let Setting { subject, asks, .. } = setting;
    let (function, layout) = (subject.code()?.function()?, subject.layout);
    let last = function.moved.iter().rposition(Option::is_some)?;
    let (mut draw, mut values, apart) =
        (subject.draw(seed), Vec::new(), asks.near(Measure::Gap, Band::Above)?);
    let pair = |index| {
        let (world, _) = setting.part(index);
        let depth = world.clear_gap() * draw.uniform(1.0, 10.0);
        let mut row: Row = draw.tangent(&world, Measure::Gap, -depth)?;
        let normal = nearest(&layout.figure(&row, 0), &layout.figure(&row, 1)).normal;
        function.formula.run(&row, subject.precision, &mut values);
        for (shape, steps) in function.moved.iter().enumerate() {
            steps.inspect(|steps| {
                layout.place(&mut row, shape, steps.map(|at| values[at]).into(), subject.precision)
            });
        }
        draw.shift(&mut row, last, normal * if last == 0 { -slop } else { slop });
        layout.is_sound(&row).then_some((row, apart))
    };
    (setting.boundaries == [Measure::Gap]).then(|| Trial((0..count).filter_map(pair).collect()))
}

/// For a test that says when to push.
pub(super) fn slop(setting: &Setting) -> Result<Option<PushAdvice>, Halt> {
    let Setting { subject, asks, boundaries, .. } = setting;
    let is_for_pushing = matches!(
        asks,
        Question::Penetrating | Question::Not(Question::Encloses | Question::Inside)
    );
    if !is_for_pushing && !subject.pushes() {
        return Ok(None);
    }
    // A shape is pushed out of a solid, and back into an arena.
    let side = if boundaries[0] == Measure::Gap { 1.0 } else { -1.0 };
    let trial = |slop: f64, count, seed| {
        pushed(setting, slop, count, seed)
            .unwrap_or_else(|| setting.at_gap(side * slop.max(f64::MIN_POSITIVE), count, seed))
    };
    let stuck = trial(0.0, PAIRS, 5).error(subject, None)?;
    if stuck == 0.0 {
        let count =
            pushed(setting, 0.0, PAIRS, 5).map(|trial| trial.0.len()).filter(|&count| count > 0);
        let how = |count| {
            format!(
                "After its own push-out, it finds no hit in any of {} fresh pairs.",
                grouped(count as u64)
            )
        };
        return Ok(count.map(|count| PushAdvice::Parts(how(count))));
    }
    let stuck =
        format!("After a push-out, this test still finds a hit in {} of pairs.", percent(stuck));
    Ok(Some(match least_length(setting, trial)? {
        None => PushAdvice::Sticks(format!("{stuck} No slop that is too small to see ends that.")),
        Some((length, count)) => {
            let (shown, count) = (brief(length, 2), grouped(count as u64));
            let why = format!(
                "{stuck} Add a slop of {shown} to the push: that ended the hit in all {count} fresh pairs."
            );
            PushAdvice::Needs(Slop { length, why })
        }
    }))
}

/// For a test with no tolerance, a sentence on the skin that would settle every tangent pair.
pub(super) fn skin(setting: &Setting) -> Result<Option<String>, Halt> {
    let (asks, boundary) = (setting.asks, setting.boundaries[0]);
    if asks.is_tangency() {
        return Ok(None);
    }
    let is_inward = asks.near(boundary, Band::Below) == asks.near(boundary, Band::Within);
    let trial =
        |skin: f64, count, seed| setting.at_gap(if is_inward { -skin } else { skin }, count, seed);
    Ok(least_length(setting, trial)?.map(|(length, count)| {
        let change = match (boundary == Measure::Gap, is_inward) {
            (true, true) => "Grow one shape",
            (true, false) => "Shrink one shape",
            (false, true) => "Grow the outer shape",
            (false, false) => "Shrink the outer shape",
        };
        format!(
            "{change} by a skin of {} in the test: it was right about all {} fresh pairs with that much to spare.",
            brief(length, 2),
            grouped(count as u64)
        )
    }))
}
