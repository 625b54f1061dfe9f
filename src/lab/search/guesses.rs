//! What was guessed about a test, and what of it could not be checked.

use super::cause::Cause;
use super::{Example, Search};
use crate::formula::row::EXTRAS;
use crate::lab::code::Code;
use crate::lab::fit::Fit;
use crate::lab::pair::Kind;
use crate::lab::question::Question;
use crate::lab::reader::{Anchor, Answer, Extra, is_a_choice};
use crate::lab::subject::Halt;
use crate::text::brief;

impl Search<'_> {
    /// Why no finding about the test's logic could be trusted, if none could.
    pub(super) fn why_unchecked(&self, examples: &[Example], fitted: &Fit) -> Option<String> {
        let (test, motion) = (self.subject.test, &self.subject.motion);
        let is_blamed = self.failures.first().is_some_and(|it| it.cause == Cause::Logic);
        let is_wrong = self.failures.first().is_some_and(|it| it.cause <= Cause::Unstable);
        let is_of_effect = is_blamed && examples[0].effect.is_some();
        let named = |at: usize| format!("`{}`", test.extras()[at - EXTRAS].name);
        // Of shapes that stand still, every other input that decides a verdict is held at a guess.
        let is_guessed = |&(at, extra): &(usize, &Extra)| {
            let decides =
                test.code().is_some_and(|code| code.deciding_extras().any(|it| it == extra));
            decides && extra.default.is_none() && !motion.is_pinned(at)
        };
        let unknown = match self.asks.is_of_places() && !is_of_effect {
            true => (EXTRAS..).zip(test.extras()).find(is_guessed).map(|(at, _)| at),
            false => motion.unknown.filter(|&at| !motion.is_pinned(at)),
        };
        Some(match self.asks {
            Question::AsExact if self.plan.asks.is_some() && 2 * self.undefined < self.tried => {
                return None;
            }
            Question::AsExact if self.plan.asks.is_some() => {
                "most pairs have no exact answer, as after a division by zero".into()
            }
            Question::AsExact if fitted.is_one_sided => {
                "it looks for a contact on one side only, and no question fits that".into()
            }
            Question::AsExact => {
                "it reads more than the shapes, and no question fits what it does".into()
            }
            Question::Responds if self.conventions.unchecked().count() == test.outputs().len() => {
                "it gives no new velocities".into()
            }
            _ if self.tried == 0 => "no pair could be given to it".into(),
            _ if is_blamed && let Some(at) = unknown => {
                format!(
                    "what {} stands for is not known, and with a guess at it {}",
                    named(at),
                    examples[0].fault()
                )
            }
            Question::PushesOut if is_of_effect && motion.moves(motion.mover) => {
                format!(
                    "its push goes by a velocity, and may not be meant to be the shortest; {}",
                    examples[0].fault()
                )
            }
            _ if self.judged == 0 && self.conventions.judges_any() && !is_wrong => {
                "no hit was deep enough, beside ε and its slop, to judge what it gives back".into()
            }
            _ => return None,
        })
    }

    /// What a rectangle's x and y were taken for, if that is a guess.
    fn guess_of_anchor(&self) -> Option<String> {
        let point = match self.subject.guessed_anchor? {
            Anchor::Centre => "centre",
            Anchor::UpperCorner => "upper left corner, with y up",
            Anchor::Corner | Anchor::MinMax => "least corner",
        };
        Some(format!("a rectangle's x and y are its {point}"))
    }

    /// The guesses that a sound verdict hangs on, as clauses.
    pub(super) fn guesses(&self) -> Result<Vec<String>, Halt> {
        let function = self.subject.code().and_then(|code| code.function());
        let sense = function.and_then(|function| match function.answer {
            Answer::Number { hit_when, .. } if self.conventions.unchecked().next().is_some() => {
                Some(format!("a result that is {} is a hit", hit_when.name()))
            }
            _ => function
                .signature
                .miss
                .as_ref()
                .map(|miss| format!("the answer `{miss}` stands for a miss")),
        });
        let is_told =
            self.asks == Question::Responds && self.subject.layout.kinds == [Kind::Point; 2];
        let told = is_told.then(|| "it is called only for shapes in contact".into());
        let unit = self.needs_a_unit_direction()?.then(|| "its direction has length 1".into());
        let motion = &self.subject.motion;
        let is_open = function.is_some() && motion.is_ownerless && self.asks.is_swept();
        let mover = is_open.then(|| format!("it is shape {} that moves", motion.mover + 1));
        let own = function.and_then(|function| function.convention.map(String::from));
        Ok([self.guess_of_anchor(), own, mover, sense, told, unit].into_iter().flatten().collect())
    }

    /// Directions are drawn with length 1. This says whether a longer one would change a verdict.
    fn needs_a_unit_direction(&self) -> Result<bool, Halt> {
        let subject = &self.subject;
        let is_open = subject.motion.is_direction && subject.code().is_some();
        let count = if is_open && self.asks.is_ray() { 200 } else { 0 };
        let mut rows = subject.plain_hits(self.asks, count);
        rows.retain(|row| subject.distance(self.asks, row) > 0.1);
        let before = subject.verdicts(&rows)?;
        for at in subject.motion.velocity_inputs(subject.motion.mover).into_iter().flatten() {
            rows.iter_mut().for_each(|row| row[at] *= 4.0);
        }
        Ok(subject.verdicts(&rows)? != before)
    }

    /// What the test gives back that was held to no truth: either its `labels`, or the rest. A label
    /// is a choice among constants, such as the side that was hit, and has no truth of its own.
    pub(super) fn unjudged(&self, labels: bool) -> Vec<String> {
        let is_label = |&at: &usize| {
            let output = &self.subject.test.outputs()[at];
            let is_choice = |code: &Code| is_a_choice(code.formula(), output.steps[0]);
            !output.is_vector && self.subject.code().is_some_and(is_choice)
        };
        let name = |at: usize| match &*self.subject.test.outputs()[at].name {
            "" => "the value that it returns".into(),
            name if name.contains(' ') => name.into(),
            name if name.starts_with(|it: char| it.is_ascii_digit()) => {
                format!("item {name} of its result")
            }
            name => format!("`{name}`"),
        };
        let unjudged = self.conventions.unchecked().filter(|_| self.asks != Question::AsExact);
        unjudged.filter(|at| is_label(at) == labels).map(name).collect()
    }

    /// Each thing that was guessed, as a sentence.
    pub(super) fn assumed(&self, fitted: &Fit) -> Vec<String> {
        let (subject, mut all) = (&self.subject, Vec::new());
        let function = subject.code().and_then(|code| code.function());
        all.extend(function.iter().flat_map(|it| &it.doubts).map(|doubt| sentence(&doubt.message)));
        all.extend(self.guess_of_anchor().map(|guess| sentence(&guess)));
        if self.plan.asks.is_none() && self.asks != Question::AsExact {
            let is_best = fitted.perfect().is_none_or(|best| best == self.asks);
            let why = if is_best || !self.asks.is_of_places() || self.asks == Question::PushesOut {
                ""
            } else {
                ", as its name suggests"
            };
            all.push(format!("It asks “{}?”{why}: {}.", self.asks.name(), self.asks.about()));
        }
        for (at, extra) in (EXTRAS..).zip(subject.test.extras()) {
            if subject.motion.varied().all(|varied| varied != at) {
                all.push(format!("`{}` is {}.", extra.name, brief(subject.base[at], 6)));
            }
        }
        if subject.motion.is_direction && self.asks.is_ray() {
            all.push("A direction has length 1.".into());
        }
        all
    }
}

fn sentence(clause: &str) -> String {
    let mut letters = clause.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}
