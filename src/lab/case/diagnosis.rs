//! Says in words whether a verdict is right, and if not, what is at fault.
//!
//! The test is run three times, and the first run that goes wrong takes the blame:
//!
//! ```text
//! typed numbers, no rounding     wrong: the test itself, or the width of its band
//! stored numbers, no rounding    wrong: storage
//! stored numbers, in floats      wrong: arithmetic
//! ```

use super::trace::{Hazard, TraceLine, trace};
use super::{Case, Change};
use crate::formula::row::EPS;
use crate::formula::{Formula, Precision};
use crate::geometry::number::{Exact, Number};
use crate::lab::draw::CLEAR_SHARE;
use crate::lab::pair::Reading;
use crate::lab::question::Question;
use crate::lab::recipe::Recipe;
use crate::lab::search::{CONSTANTS, NO_BAND};
use crate::lab::truth::TestOutcome;
use crate::lab::wanted::Written;
use crate::text::{brief, excerpt};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blame {
    Formula,
    /// The test's band is not ε wide, as when its ε is an area.
    Tolerance,
    Storage,
    Arithmetic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tone {
    Good,
    Neutral,
    Bad,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Diagnosis {
    pub tone: Tone,
    /// `None` when the verdict is right.
    pub blame: Option<Blame>,
    pub headline: String,
    pub detail: String,
}

/// What is at fault when the verdict is not the `wanted` one.
pub(super) fn blame(case: &Case, formula: &Formula, wanted: bool) -> Blame {
    let (reading, mut inputs) = (case.reading(), case.exact_inputs(case.reading()));
    let fails = |inputs: &[Exact]| formula.unrounded_verdict(inputs) == Some(!wanted);
    let clearance = case.truth(reading).clearance().abs();
    // A turn is rounded, so next to a boundary it can differ from the test's own.
    let is_in_doubt =
        case.pair().layout().is_turned(&case.row()) && clearance <= CONSTANTS * case.pair().size();
    if fails(&inputs) && !is_in_doubt && case.meant_boundary().is_none() {
        inputs[EPS] = inputs[EPS].mul(&Exact::of(NO_BAND));
        let mut row = case.row();
        row[EPS] *= NO_BAND;
        let outlines = &case.pair().outlines(reading);
        let written = Written { outlines, inputs: &inputs, meant_to_touch: None };
        let right = case.subject().and_then(|it| it.wanted_of(case.asks(), &row, &written));
        let is_the_band = case.is_tolerant() && formula.unrounded_verdict(&inputs) == right;
        return if is_the_band { Blame::Tolerance } else { Blame::Formula };
    }
    let stored = case.exact_inputs(Reading::Stored(case.precision()));
    match formula.unrounded_verdict(&stored) {
        Some(verdict) if verdict != wanted => Blame::Storage,
        // It divides by zero, or takes the root of a negative number, with no rounding either.
        None if formula.unrounded(&inputs)[formula.result].is_none() => Blame::Formula,
        _ => Blame::Arithmetic,
    }
}

fn of_storage(case: &Case) -> String {
    let precision = case.precision();
    let [typed, kept] =
        [Reading::Typed, Reading::Stored(precision)].map(|it| case.truth(it).clearance());
    if case.meant_boundary().is_some() && kept != 0.0 {
        format!(
            "Stored in {precision} they are {} off touching, before any arithmetic.",
            brief(kept.abs(), 2)
        )
    } else if kept == typed || !case.asks().is_of_places() {
        format!("Storing the numbers in {precision} is enough to turn it, before any arithmetic.")
    } else {
        let moved = brief((kept - typed).abs(), 2);
        format!(
            "Storing the numbers in {precision} moves the gap by {moved}, before any arithmetic."
        )
    }
}

/// `None` when the test cannot be run on this pair, or there is no right verdict.
pub(crate) fn diagnose(case: &Case) -> Option<Diagnosis> {
    let formula = case.judge().ok().filter(|_| case.why_not_given().is_none())?.code.formula();
    if let Some(effect) = case.flaw().filter(|_| case.outcome() == Some(TestOutcome::Flawed)) {
        let headline = format!("A wrong {}: the test itself is at fault", effect.noun());
        let detail = format!("Here {}.", effect.describe());
        return Some(Diagnosis { tone: Tone::Bad, blame: Some(Blame::Formula), headline, detail });
    }
    if let (Question::Responds, Some(effect)) = (case.asks(), case.effects().last()) {
        let (headline, detail) =
            ("No flaw shows here".into(), format!("Here {}.", effect.describe()));
        return Some(Diagnosis { tone: Tone::Neutral, blame: None, headline, detail });
    }
    let (verdict, wanted, reading) = (case.verdict()?, case.right_verdict()?, case.reading());
    let blame = (verdict != wanted).then(|| blame(case, formula, wanted));
    let premise = if case.meant_boundary().is_some() {
        "They were meant to touch".into()
    } else if case.asks() == Question::AsExact {
        format!("With no rounding the answer is {wanted}")
    } else if case.asks().is_swept() {
        if wanted { "They meet on the way" } else { "They do not meet on the way" }.into()
    } else if case.judged_relation(reading) != case.truth(reading).exactly.relation {
        "They are within ε of touching".into()
    } else {
        format!("The question is “{}?”", case.asks().name())
    };
    let opening = match blame {
        None => format!("{premise}, and the test says {verdict}."),
        Some(_) => format!("{premise}, so the test should say {wanted}."),
    };
    let stored = case.exact_inputs(Reading::Stored(case.precision()));
    let at_fault =
        |what| format!("{}: {what} at fault", if wanted { "A miss" } else { "A false hit" });
    let (tone, headline, reason) = match blame {
        None if formula.unrounded_verdict(&stored) == Some(!wanted) => (
            Tone::Neutral,
            "Right, but by luck".into(),
            "Without rounding in its steps it would be wrong: two errors happen to cancel.".into(),
        ),
        None => (Tone::Good, "The test is right here".into(), String::new()),
        Some(Blame::Formula) => (
            Tone::Bad,
            at_fault("the test itself is"),
            "It is wrong with no rounding at all, so no precision will mend it.".into(),
        ),
        Some(Blame::Tolerance) => (
            Tone::Neutral,
            "The test's band is not ε wide here".into(),
            "Its ε is an area, a share or one-sided, so it differs from a length of ε near the boundary.".into(),
        ),
        Some(Blame::Storage) => (Tone::Bad, at_fault("the inputs are"), of_storage(case)),
        Some(Blame::Arithmetic) => (Tone::Bad, at_fault("the arithmetic is"), worst_step(case)),
    };
    Some(Diagnosis {
        tone,
        blame,
        headline,
        detail: format!("{opening} {reason}").trim_end().into(),
    })
}

/// Names the step whose rounding did the most harm.
fn worst_step(case: &Case) -> String {
    let harm = |line: &TraceLine| match line.hazard {
        Some(Hazard::NotFinite) => 3.0,
        Some(Hazard::EpsilonVanished | Hazard::EpsilonOneStep) => 2.0,
        Some(Hazard::Cancellation(bits)) => 1.0 + f64::from(bits) / 64.0,
        _ if line.rounding == 0.0 => 0.0,
        _ => (line.rounding / line.value).abs().min(1.0),
    };
    let steps = trace(case).into_iter().filter(|line| !line.is_input && harm(line) > 0.0);
    let cause = steps.rev().max_by(|a, b| harm(a).total_cmp(&harm(b))).map(|line| {
        let text = format!("`{}`", excerpt(&line.text));
        match line.hazard {
            Some(Hazard::NotFinite) => format!(", but {text} is not finite"),
            Some(Hazard::EpsilonVanished) => format!(", but ε vanishes in {text}"),
            Some(Hazard::EpsilonOneStep) => format!(", but {text} is only one float further"),
            Some(Hazard::Cancellation(bits)) => {
                format!(", but {text} loses {bits} bits to cancellation")
            }
            None => format!(", but {text} is rounded by {}", brief(line.rounding.abs(), 2)),
        }
    });
    format!("The stored numbers are good enough{}.", cause.unwrap_or_default())
}

impl Case {
    /// The three truths as one sentence.
    pub fn truths_in_words(&self) -> String {
        let relations = Reading::ALL.map(|reading| self.truth(reading).exactly.relation);
        let [typed, double, single] = relations.map(|relation| {
            ["are separate", "touch", "overlap", "lie one inside the other"][relation as usize]
        });
        match (typed == double, double == single) {
            (true, true) => format!("The shapes {typed} as typed, in f64 and in f32."),
            (true, false) => {
                format!("The shapes {typed} as typed and in f64, but {single} in f32.")
            }
            (false, true) => {
                format!("The shapes {typed} as typed, but {double} in f64 and in f32.")
            }
            (false, false) => {
                format!("The shapes {typed} as typed, {double} in f64, and {single} in f32.")
            }
        }
    }

    /// What is wrong with ε for this pair, whatever the verdict.
    pub fn warning(&self) -> Option<String> {
        let (epsilon, precision) = (self.epsilon().value(), self.precision());
        let window = self.recipe().is_some_and(|recipe| recipe.name == "squared-window");
        let empty_from = empty_window(epsilon, precision);
        // Someone's own ε may be in any units. The advice tries it instead.
        let is_a_length = !window && self.recipe().is_some_and(|recipe| recipe.name != "relative");
        if !self.is_tolerant() {
            None
        } else if window && 2.0 * self.pair().size() >= empty_from {
            let from = brief(empty_from, 3);
            Some(format!(
                "No {precision} lies between r*r and r*r + ε once r1 + r2 reaches {from}: this test is never true."
            ))
        } else if !is_a_length {
            None
        } else if epsilon < self.spacing() {
            let spacing = brief(self.spacing(), 2);
            Some(format!(
                "ε is below the float spacing here: neighbouring {precision} positions are {spacing} apart."
            ))
        } else if self.asks().is_tangency() && epsilon > CLEAR_SHARE * self.pair().size() {
            Some("ε is more than 1% of the shapes' size: pairs with a visible gap count as touching.".into())
        } else {
            None
        }
    }

    /// Each recipe for these shapes, the right verdict, and its verdicts in f32 and in f64.
    pub fn recipe_table(&self) -> Vec<(&'static Recipe, bool, [bool; 2])> {
        let row = |recipe| {
            let mut case = self.clone();
            case.apply(Change::Recipe(recipe)).ok()?;
            case.apply(Change::Epsilon(self.epsilon().clone())).ok()?;
            let [single, double] = Precision::ALL.map(|precision| {
                case.apply(Change::Precision(precision)).ok()?;
                case.verdict()
            });
            Some((recipe, case.wanted(), [single?, double?]))
        };
        Recipe::fitting(self.pair().kinds()).filter_map(row).collect()
    }
}

/// The least r for which r² + ε rounds to r² or the float after it. That is where floats come to
/// be more than ε / 1.5 apart.
fn empty_window(epsilon: f64, precision: Precision) -> f64 {
    if epsilon == 0.0 {
        return 0.0;
    }
    libm::scalbn(1.0, libm::frexp(epsilon / 1.5).1 + precision.bits() - 1).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::EXAMPLES;
    use crate::lab::case::random_cases;

    #[test]
    fn each_example_fails_in_its_own_way() {
        use Blame::{Arithmetic, Storage};
        let blames = EXAMPLES[..7].iter().map(|example| diagnose(&example.case()).unwrap().blame);
        let want = [
            Some(Storage),
            Some(Storage),
            Some(Arithmetic),
            Some(Arithmetic),
            None,
            Some(Storage),
            Some(Storage),
        ];
        assert_eq!(blames.collect::<Vec<_>>(), want);
        let words = "The shapes touch as typed, overlap in f64, and are separate in f32.";
        assert_eq!(EXAMPLES[1].case().truths_in_words(), words);
        for (example, says) in
            [(0, "below the float spacing"), (2, "reaches 2.83"), (4, "visible gap")]
        {
            assert!(EXAMPLES[example].case().warning().unwrap().contains(says));
        }
    }

    #[test]
    fn an_outer_test_is_blamed_for_an_inner_contact_only_if_it_is_asked_about_one() {
        let mut case = EXAMPLES[1].case();
        case.apply(Change::Tangent(crate::lab::Side::Inside)).unwrap();
        assert_eq!(diagnose(&case).unwrap().blame, None);
        case.apply(Change::Asks(Some(Question::Touching))).unwrap();
        assert_eq!(diagnose(&case).unwrap().blame, Some(Blame::Formula));
    }

    #[test]
    fn any_case_can_be_explained() {
        for case in random_cases(2).take(1500) {
            let words = format!("{:?} {:?} {:?}", diagnose(&case), case.warning(), case.bound());
            assert!(!words.contains("NaN"), "{words}");
            assert_eq!(case.recipe_table().len(), Recipe::fitting(case.pair().kinds()).count());
        }
    }
}
