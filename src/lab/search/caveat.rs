//! What would make a finding no fault of the test, or no comfort.

use super::{Finding, Search};
use crate::formula::Origin;
use crate::lab::fit::{Fit, is_right_if};
use crate::lab::pair::{Field, Kind};
use crate::lab::question::Question;
use crate::lab::subject::Halt;

impl Search<'_> {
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
    fn convention(&self, fitted: &Fit) -> Result<Option<&'static str>, Halt> {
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
            _ if subject.layout.kinds.contains(&Kind::TurnedRect)
                && scaled(&[Field::Angle], -1.0)? =>
            {
                "The test turns its rectangles clockwise, from y towards x. That is a mistake of sign unless your angles turn that way."
            }
            _ if subject.layout.has_boxes() && scaled(&[Field::Width, Field::Height], 0.5)? => {
                "The test takes a rectangle's width and height for half sizes. That is a mistake unless your game stores them so."
            }
            _ => return Ok(None),
        }))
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
        Ok(if verdict != Finding::Logic {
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
        } else if let Some(convention) = self.convention(fitted)? {
            (convention.into(), Some(convention.into()))
        } else if self.plan.asks.is_none() && fitted.is_poor() {
            let caveat = "question fits it well, so it may be misread, or ask something else.";
            (format!("{headline} But no {caveat}"), Some(format!("No {caveat}")))
        } else if self.fails_only_at_ties() {
            (format!("{headline} It shows only at exact ties."), None)
        } else {
            (headline, None)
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
