//! Says in words whether a verdict is right, and if not, what is at fault.
//!
//! The formula is run three times, and the first run that goes wrong takes the blame:
//!
//! ```text
//! typed numbers, no rounding     wrong: the formula itself
//! stored numbers, no rounding    wrong: storage
//! stored numbers, in floats      wrong: arithmetic
//! ```

use super::trace::{Hazard, TraceLine, trace};
use super::{Case, Change, Formula, Precision, Question, Reading, Recipe};
use crate::text::{brief, excerpt};

/// A gap above this share of the pair's size is plain to see.
pub(super) const CLEAR_SHARE: f64 = 0.01;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Blame {
    Formula,
    Storage,
    Arithmetic,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Diagnosis {
    pub verdict: bool,
    /// `None` when the verdict is right.
    pub blame: Option<Blame>,
    pub headline: String,
    pub detail: String,
}

pub(crate) fn diagnose(case: &Case, formula: &Formula) -> Diagnosis {
    let (precision, wanted) = (case.precision(), case.wanted());
    let stored = Reading::Stored(precision);
    let verdict = formula.run(&case.inputs(), precision, &mut Vec::new());
    let fails = |reading| formula.unrounded_verdict(&case.exact_inputs(reading)) == Some(!wanted);
    let blame = (verdict != wanted).then(|| match (fails(Reading::Typed), fails(stored)) {
        (true, _) => Blame::Formula,
        (_, true) => Blame::Storage,
        _ => Blame::Arithmetic,
    });

    let (typed, kept) = (case.truth(Reading::Typed), case.truth(stored));
    let near = case.judged_relation(Reading::Typed) != typed.exactly.relation;
    let opening = match (blame, near) {
        (None, false) => format!("Asked “{}?”, the formula says {verdict}.", case.asks().name()),
        (None, true) => format!("As typed they are within ε, and the formula says {verdict}."),
        (Some(_), false) => format!("The formula should say {wanted}."),
        (Some(_), true) => {
            format!("As typed they are within ε, so the formula should say {wanted}.")
        }
    };
    let moved = brief((kept.clearance() - typed.clearance()).abs(), 2);
    let kind = if wanted { "A miss" } else { "A false hit" };
    let (headline, reason) = match blame {
        None if fails(stored) => (
            "Right, but by luck".into(),
            "Without rounding in its steps it would be wrong: two errors happen to cancel.".into(),
        ),
        None => ("The formula is right here".into(), String::new()),
        Some(Blame::Formula) => (
            format!("{kind}: the formula itself is at fault"),
            "It is wrong with no rounding at all, so no precision will mend it.".into(),
        ),
        Some(Blame::Storage) if kept.clearance() == typed.clearance() => (
            format!("{kind}: the inputs are at fault"),
            format!(
                "Storing the numbers in {precision} is enough to turn it, before any arithmetic."
            ),
        ),
        Some(Blame::Storage) => (
            format!("{kind}: the inputs are at fault"),
            format!(
                "Storing the numbers in {precision} moves the gap by {moved}, before any arithmetic."
            ),
        ),
        Some(Blame::Arithmetic) => {
            (format!("{kind}: the arithmetic is at fault"), worst_step(case, formula))
        }
    };
    Diagnosis { verdict, blame, headline, detail: format!("{opening} {reason}").trim_end().into() }
}

/// Names the step whose rounding did the most harm.
fn worst_step(case: &Case, formula: &Formula) -> String {
    let harm = |line: &TraceLine| match line.hazard {
        Some(Hazard::NotFinite) => 3.0,
        Some(Hazard::EpsilonVanished | Hazard::EpsilonOneStep) => 2.0,
        _ if line.rounding == 0.0 => 0.0,
        _ => (line.rounding / line.value).abs().min(1.0),
    };
    let steps = trace(case, formula).into_iter().skip(formula.inputs().count());
    let cause = steps.rev().max_by(|a, b| harm(a).total_cmp(&harm(b))).map(|line| {
        let text = excerpt(&line.text);
        match line.hazard {
            Some(Hazard::NotFinite) => format!(", but {text} is not finite"),
            Some(Hazard::EpsilonVanished) => format!(", but ε vanishes in {text}"),
            Some(Hazard::EpsilonOneStep) => format!(", but {text} is only one float further"),
            _ => format!(", but {text} is rounded by {}", brief(line.rounding.abs(), 2)),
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
        if !self.is_tolerant() {
            None
        } else if window && 2.0 * self.pair().size() >= empty_from {
            let from = brief(empty_from, 3);
            Some(format!(
                "No {precision} lies between r*r and r*r + ε once r1 + r2 reaches {from}: this test is never true."
            ))
        } else if epsilon < self.spacing()
            && self.recipe().is_none_or(|recipe| recipe.name != "relative")
        {
            let spacing = brief(self.spacing(), 2);
            Some(format!(
                "ε is below the float spacing here: neighbouring {precision} positions are {spacing} apart."
            ))
        } else if !window
            && self.asks() == Question::Touching
            && epsilon > CLEAR_SHARE * self.pair().size()
        {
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
        let blames = EXAMPLES.each_ref().map(|example| {
            let case = example.case();
            diagnose(&case, &case.formula().unwrap()).blame
        });
        let want = [
            Some(Storage),
            Some(Storage),
            Some(Arithmetic),
            Some(Arithmetic),
            None,
            Some(Storage),
            Some(Storage),
        ];
        assert_eq!(blames, want);
        let words = "The shapes touch as typed, overlap in f64, and are separate in f32.";
        assert_eq!(EXAMPLES[1].case().truths_in_words(), words);
        for (example, says) in
            [(0, "below the float spacing"), (2, "reaches 2.83"), (4, "visible gap")]
        {
            assert!(EXAMPLES[example].case().warning().unwrap().contains(says));
        }
    }

    #[test]
    fn an_outer_test_is_blamed_for_missing_an_inner_contact() {
        let mut case = EXAMPLES[1].case();
        case.apply(Change::Tangent(crate::lab::Side::Inside)).unwrap();
        assert_eq!(diagnose(&case, &case.formula().unwrap()).blame, Some(Blame::Formula));
    }

    #[test]
    fn any_case_can_be_explained() {
        for case in random_cases(2).take(1500) {
            let detail = case.formula().map(|formula| diagnose(&case, &formula).detail);
            let words = format!("{detail:?} {:?} {:?}", case.warning(), case.advice());
            assert!(!words.contains("NaN"), "{words}");
            assert!(case.recipe_table().len() >= 2);
        }
    }
}
