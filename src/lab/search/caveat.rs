//! What would make a finding no fault of the test, or no comfort.

use super::cause::Cause;
use super::situation::Situation;
use super::{Example, Finding, Search};
use crate::formula::Origin;
use crate::formula::row::EXTRAS;
use crate::lab::fit::{Fit, is_right_if};
use crate::lab::pair::{Field, Kind};
use crate::lab::question::Question;
use crate::lab::reader::{Anchor, Answer, Extra};
use crate::lab::subject::Halt;

impl Search<'_> {
    /// Why no finding about the test's logic could be trusted, if none could.
    pub(super) fn why_unchecked(&self, examples: &[Example], fitted: &Fit) -> Option<String> {
        let (test, motion) = (self.subject.test, &self.subject.motion);
        let is_blamed = self.failures.first().is_some_and(|it| it.cause == Cause::Logic);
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
        let whole = self
            .habits
            .unchecked()
            .map(|at| &test.outputs()[at])
            .any(|it| it.name.is_empty() && it.is_vector);
        Some(match self.asks {
            Question::AsExact if self.plan.asks.is_some() && 2 * self.undefined < self.tried => return None,
            Question::AsExact if self.plan.asks.is_some() => "most pairs have no exact answer, as after a division by zero".into(),
            Question::AsExact if fitted.is_one_sided => "it looks for a contact on one side only, and no question fits that".into(),
            Question::AsExact => "it reads more than the shapes, and no question fits what it does".into(),
            Question::Responds if self.habits.unchecked().count() == test.outputs().len() => "it gives no new velocities".into(),
            _ if self.tried == 0 => "no pair could be given to it".into(),
            _ if is_blamed && let Some(at) = unknown => {
                format!("what {} stands for is not known, and with a guess at it {}", named(at), examples[0].fault())
            }
            Question::PushesOut if is_of_effect && motion.moves(motion.mover) => {
                format!("its push goes by a velocity, and may not be meant to be the shortest; {}", examples[0].fault())
            }
            _ if whole && self.failures.first().is_none_or(|it| it.cause > Cause::Unstable) => {
                "it finds the hits, but the vector that it returns is no push, normal or point of contact".into()
            }
            _ => return None,
        })
    }

    /// What a rectangle's x and y were taken for, if that is a guess.
    pub(super) fn guess_of_anchor(&self) -> Option<String> {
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
            Answer::Number { hit_when, .. } if self.habits.unchecked().next().is_some() => {
                Some(format!("a result that is {} is a hit", hit_when.name()))
            }
            _ => None,
        });
        let is_told =
            self.asks == Question::Responds && self.subject.layout.kinds == [Kind::Point; 2];
        let told = is_told.then(|| "it is called only for shapes in contact".into());
        let unit = self.needs_a_unit_direction()?.then(|| "its direction has length 1".into());
        let motion = &self.subject.motion;
        let is_open = function.is_some() && motion.is_ownerless && self.asks.is_swept();
        let mover = is_open.then(|| format!("it is shape {} that moves", motion.mover + 1));
        Ok([self.guess_of_anchor(), mover, sense, told, unit].into_iter().flatten().collect())
    }

    /// Directions are drawn with length 1. This says whether a longer one would change a verdict.
    fn needs_a_unit_direction(&self) -> Result<bool, Halt> {
        let (subject, mut draw) = (&self.subject, self.subject.draw(0));
        let count = if subject.motion.is_direction && self.asks.is_ray() { 200 } else { 0 };
        let mut rows: Vec<_> =
            (0..count).filter_map(|_| subject.admit(draw.plain_hit(self.asks, 8.0)?)).collect();
        rows.retain(|row| subject.distance(self.asks, row) > 0.1);
        let before = subject.verdicts(&rows)?;
        for at in subject.motion.velocity_inputs(subject.motion.mover).into_iter().flatten() {
            rows.iter_mut().for_each(|row| row[at] *= 4.0);
        }
        Ok(subject.verdicts(&rows)? != before)
    }

    /// What the test gives back that was held to no truth.
    pub(super) fn unchecked(&self) -> Vec<String> {
        let name = |at: usize| match &*self.subject.test.outputs()[at].name {
            "" => "the value that it returns".into(),
            name if name.contains(' ') => name.into(),
            name if name.starts_with(|it: char| it.is_ascii_digit()) => {
                format!("item {name} of its result")
            }
            name => format!("`{name}`"),
        };
        self.habits.unchecked().filter(|_| self.asks != Question::AsExact).map(name).collect()
    }

    /// A way of using a test under which none of its failures would be a mistake.
    fn excuse(&self, fitted: &Fit) -> Option<String> {
        let all = |situations: &[Situation]| {
            self.failures.iter().all(|it| it.effect.is_none() && situations.contains(&it.situation))
        };
        let enters = if self.asks.is_ray() { Question::RayEnters } else { Question::SweepEnters };
        Some(match self.failures[0].effect {
            Some(effect) => effect.excuse()?.into(),
            None if all(&[Situation::StartsInside]) => {
                format!(
                    "it is meant only for shapes that start apart; if so, ask “{}?”",
                    enters.name()
                )
            }
            None if all(&[Situation::StartsInside, Situation::PassesThrough])
                && !self.asks.is_ray()
                && self.failures.iter().all(|it| it.wanted) =>
            {
                "it is meant to look only at the end of the step".into()
            }
            None if self.asks == Question::SweepHits
                && fitted.error(Question::RayHits) == Some(0.0) =>
            {
                "it is meant to look ahead with no end; if so, ask “ray hits?”".into()
            }
            None => return None,
        })
    }

    /// For a test with no mistake of logic: that it answers something else than its name says.
    fn belied_name(&self, fitted: &Fit) -> Option<String> {
        let named = fitted.belied(&self.subject).filter(|_| self.plan.asks.is_none())?;
        Some(format!(
            "The test answers “{}?”, though its name suggests “{}?”.",
            self.asks.name(),
            named.name()
        ))
    }

    /// For a test with a mistake of logic: the convention under which it would be right.
    fn convention(&self, fitted: &Fit) -> Result<Option<String>, Halt> {
        use Question::*;
        let (subject, is_inferred) = (&self.subject, self.plan.asks.is_none());
        let scaled = |fields, factor| is_right_if(subject, self.asks, fields, factor);
        Ok(Some(match (self.asks, fitted.perfect()) {
            _ if self.may_be_half_open(fitted) => {
                "The test counts some exact ties as hits and others not. That is a mistake unless its sides are meant to be half open."
            }
            (NotSeparate | Penetrating, Some(Not(NotSeparate | Penetrating))) => {
                "The test says true when the shapes are apart, and false when they overlap. That is a mistake unless true is meant to be no hit."
            }
            (NotSeparate | Penetrating, Some(OutlinesMeet)) if is_inferred => {
                "The test says false when one shape lies inside the other. That is a mistake unless it is meant to ask only whether the outlines meet."
            }
            (Encloses | StrictlyEncloses, Some(Inside | StrictlyInside)) if is_inferred => {
                "The test says whether shape 2 contains shape 1. That is a mistake unless its name is meant that way round."
            }
            (_, Some(other)) if is_inferred && other != self.asks && other.is_of_places() && self.asks != PushesOut && !self.fails_only_at_ties() => {
                return Ok(Some(format!(
                    "The test answers “{}?”, though its name suggests “{}?”. That is a mistake unless the name misleads.",
                    other.name(),
                    self.asks.name()
                )));
            }
            _ if subject.layout.kinds.contains(&Kind::TurnedRect)
                && scaled(&[Field::Angle], -1.0)? =>
            {
                "The test turns its rectangles clockwise, from y towards x. That is a mistake of sign unless your angles turn that way."
            }
            _ if subject.layout.has_boxes() && scaled(&[Field::Width, Field::Height], 0.5)? => {
                "The test takes a rectangle's width and height for half sizes. That is a mistake unless your game stores them so."
            }
            _ => return Ok(None),
        }.into()))
    }

    /// The headline of a finding, and the caveat that it holds, if any. `origin` is the one that the
    /// test seems to want, if it was given the other.
    pub(super) fn qualified(
        &self,
        headline: String,
        verdict: Finding,
        origin: Option<Origin>,
        fitted: &Fit,
    ) -> Result<(String, Option<String>), Halt> {
        let guesses =
            self.subject.code().and_then(|code| code.function()).map_or(0, |it| it.doubts.len());
        let resting =
            if guesses > 0 { " That rests on how it was read: see what was assumed." } else { "" };
        Ok(if verdict == Finding::Unchecked {
            (headline, None)
        } else if verdict == Finding::Unstable {
            (headline + resting, None)
        } else if verdict.is_sound() {
            match self.belied_name(fitted) {
                Some(caveat) => (format!("{caveat} If that is meant: {headline}"), Some(caveat)),
                None => (headline, None),
            }
        } else if let Some(origin) = origin {
            let points = ["centre", "least corner"];
            let caveat = format!(
                "The test seems to take a rectangle's x and y for its {}, but it was given its {}, and so is wrong.",
                points[origin as usize],
                points[1 - origin as usize]
            );
            (caveat.clone(), Some(caveat))
        } else if let Some(excuse) = self.excuse(fitted) {
            let caveat = format!("That is a mistake unless {excuse}.");
            (format!("{headline} {caveat}"), Some(caveat))
        } else if self.failures[0].effect.is_some() {
            (headline + resting, None)
        } else if let Some(unstable) = self.failures.iter().find(|it| it.cause == Cause::Unstable) {
            let (said, shows) = (!unstable.wanted, self.shows(unstable));
            (
                format!(
                    "{headline} Far from touching, rounding also makes it say {said} when {shows}."
                ),
                None,
            )
        } else if let Some(convention) = self.convention(fitted)? {
            (convention.clone(), Some(convention))
        } else if self.plan.asks.is_none() && fitted.is_poor() && self.asks.is_of_places() {
            let caveat = "question fits it well, so it may be misread, or ask something else.";
            (format!("{headline} But no {caveat}"), Some(format!("No {caveat}")))
        } else if self.fails_only_at_ties() {
            (format!("{headline} It shows only at exact ties."), None)
        } else {
            (headline + resting, None)
        })
    }

    fn fails_only_at_ties(&self) -> bool {
        self.failures.iter().all(|failure| self.is_tie(&failure.row))
    }

    /// Tiles often own two of their sides, so that a point lies in exactly one of them.
    fn may_be_half_open(&self, fitted: &Fit) -> bool {
        let is_tile = |kind: &Kind| matches!(kind, Kind::Point | Kind::Rect | Kind::Polygon);
        self.subject.layout.kinds.iter().all(is_tile)
            && fitted.perfect().is_none()
            && self.fails_only_at_ties()
    }
}
