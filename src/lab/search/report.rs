//! What a search found, in words.

use super::cause::{Cause, Situation};
use super::{Failure, Search};
use crate::formula::Origin;
use crate::formula::row::{EPS, EXTRAS};
use crate::geometry::query::Band;
use crate::lab::fit::{Fit, better_origin};
use crate::lab::pair::{Layout, Row};
use crate::lab::question::{Measure, Question};
use crate::lab::reader::ExtraKind;
use crate::lab::subject::Halt;
use crate::lab::truth::exact_length;
use crate::text::{brief, grouped};

/// What is wrong with a test, from the least to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finding {
    /// No wrong pair was found.
    Right,
    /// It is wrong only next to a boundary.
    Rounding,
    /// It is wrong where rounding cannot be the cause.
    Logic,
}

impl Finding {
    pub(crate) fn name(self) -> &'static str {
        ["right", "rounding", "logic"][self as usize]
    }
}

/// A pair that the test gets wrong.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Example {
    pub layout: Layout,
    pub row: Row,
    pub wanted: bool,
    pub gap: f64,
    /// How the shapes lie, as a clause.
    pub shows: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Report {
    pub verdict: Finding,
    pub asks: Question,
    pub headline: String,
    /// The part of the headline that puts the verdict in doubt.
    pub caveat: Option<String>,
    /// The origin that the test seems to want, if it was given the other.
    pub origin: Option<Origin>,
    pub notes: Vec<String>,
    pub tried: usize,
    pub wrong: usize,
    /// The simplest of each sort, the most telling first.
    pub examples: Vec<Example>,
}

impl Report {
    /// The worse of two reports on one test, with the pairs of both counted.
    pub fn or_worse(self, other: Self) -> Self {
        let (tried, wrong) = (self.tried + other.tried, self.wrong + other.wrong);
        Self { tried, wrong, ..if other.verdict > self.verdict { other } else { self } }
    }
}

impl Search<'_> {
    fn example(&self, failure: &Failure) -> Example {
        let (layout, Failure { row, wanted, .. }) = (self.subject.layout, *failure);
        let outlines = [0, 1].map(|shape| layout.outline(&row, shape));
        let length = |measure| exact_length(&outlines, measure);
        let numbered = |inner: usize| (inner + 1, 2 - inner);
        let mut shows = match failure.situation {
            Situation::Apart => "the shapes are apart".into(),
            Situation::OffACorner => "the shapes are apart, off a corner".into(),
            Situation::Touching => "the shapes touch exactly".into(),
            Situation::InLine => "the segments meet and lie along one line".into(),
            Situation::Overlapping => "the shapes overlap".into(),
            Situation::Coinciding => "the shapes coincide".into(),
            Situation::Inside(inner) => {
                let (inner, outer) = numbered(inner);
                format!("shape {inner} lies inside shape {outer}")
            }
            Situation::TouchingInside(inner) => {
                let (inner, outer) = numbered(inner);
                format!("shape {inner} touches shape {outer} from the inside")
            }
            Situation::NearATie if self.asks == Question::AsExact => {
                format!("with no rounding the test says {wanted}")
            }
            Situation::NearATie => {
                let lengths =
                    self.asks.boundaries().iter().map(|&measure| (measure, length(measure)));
                match lengths.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())) {
                    Some((Measure::Reach(inner), reach)) if reach != 0.0 => {
                        let lies =
                            if reach > 0.0 { "sticks out" } else { "is clear of the outline" };
                        format!("shape {} {lies} by {}", inner + 1, brief(reach.abs(), 2))
                    }
                    Some((_, gap)) if gap > 0.0 => {
                        format!("the shapes are {} apart", brief(gap, 2))
                    }
                    Some((_, gap)) if gap < 0.0 => {
                        format!("the shapes overlap by {}", brief(-gap, 2))
                    }
                    _ => "the shapes touch exactly".into(),
                }
            }
        };
        let is_concentric = layout.centre(&row, 0) == layout.centre(&row, 1);
        if is_concentric
            && !matches!(
                failure.situation,
                Situation::NearATie | Situation::Coinciding | Situation::InLine
            )
        {
            shows += ", with the same centre";
        }
        if failure.cause == Cause::Logic && layout.is_turned(&row) {
            shows += ", and a rectangle is turned";
        }
        if self.subject.code().is_some_and(|code| code.throws(&row, self.subject.precision)) {
            shows += ": the function throws there";
        }
        Example { layout, row, wanted, gap: length(Measure::Gap), shows }
    }

    pub(super) fn report(&self, fitted: &Fit) -> Result<Report, Halt> {
        let examples: Vec<_> = self.failures.iter().map(|failure| self.example(failure)).collect();
        let widest = brief(self.widest, 2);
        let (verdict, headline) = match self.failures.first().zip(examples.first()) {
            None => (Finding::Right, "No wrong pair was found.".into()),
            Some((Failure { cause: Cause::Logic, wanted, .. }, Example { shows, .. })) => (
                Finding::Logic,
                format!("A mistake of logic: the test says {} when {shows}.", !wanted),
            ),
            Some(_) if self.asks == Question::AsExact && self.widest > 0.0 => (
                Finding::Rounding,
                format!("Rounding turns the verdict, up to {widest} from where it should turn."),
            ),
            Some(_) if self.asks == Question::AsExact => {
                (Finding::Rounding, "Rounding turns the verdict.".into())
            }
            Some(_) => (
                Finding::Rounding,
                format!(
                    "No mistake of logic was found. The test is wrong only within {widest} of touching."
                ),
            ),
        };
        let origin = match verdict {
            Finding::Logic => better_origin(&self.subject, fitted)?,
            _ => None,
        };
        let (headline, caveat) = self.qualified(headline, verdict, origin, fitted)?;
        let mut notes = Vec::new();
        self.note_the_question(fitted, verdict, &mut notes);
        self.note_the_inputs(&mut notes);
        if verdict != Finding::Logic {
            notes.extend(self.note_on_storage()?);
        }
        Ok(Report {
            verdict,
            asks: self.asks,
            headline,
            caveat,
            origin,
            notes,
            tried: self.tried,
            wrong: self.wrong,
            examples,
        })
    }

    /// A test can be right about something else than it is held to. The user should hear of that.
    fn note_the_question(&self, fitted: &Fit, verdict: Finding, notes: &mut Vec<String>) {
        let asked = |question: Question| format!("“{}?” ({})", question.name(), question.about());
        let is_inferred = self.plan.asks.is_none();
        if is_inferred {
            let is_best = fitted.perfect().is_none_or(|best| best == self.asks);
            let why = match self.asks {
                Question::AsExact if fitted.is_one_sided => {
                    "as it looks for a contact on one side only"
                }
                Question::AsExact => "as it reads more than the shapes",
                _ if is_best => "which fits it best",
                _ => "as its name suggests",
            };
            notes.push(format!("The test is taken to ask {}, {why}.", asked(self.asks)));
        }
        match self.asks {
            Question::AsExact => notes.push(
                "It is held only to itself in exact arithmetic, so a mistake of logic would go unseen.".into(),
            ),
            Question::OutlinesMeet if is_inferred => notes.push(
                "It says false when one shape lies inside the other. For a hit test that is a mistake: ask “not separate?” to see it.".into(),
            ),
            Question::Contained if is_inferred => notes.push(
                "It does not tell which shape is the inner one. If it should, ask “encloses?” or “inside?”.".into(),
            ),
            _ => {}
        }
        if verdict != Finding::Logic {
            return;
        }
        if let Some(other) = fitted.perfect().filter(|&other| other != self.asks) {
            notes.push(format!(
                "On round numbers it is right if it is meant to ask {}.",
                asked(other)
            ));
        } else if fitted.is_one_sided {
            notes.push("It accepts contacts on one side only, which is right for a test of standing on the ground.".into());
        } else if is_inferred && fitted.is_poor() {
            notes.push("Check how its names were matched to the shapes.".into());
        }
    }

    /// A test can be right about every stored pair and still flicker, as storing moves the pair.
    fn note_on_storage(&self) -> Result<Option<String>, Halt> {
        const PAIRS: usize = 1000;
        let (boundary, world) = (self.asks.boundaries()[0], self.plan.world.rim());
        let Some(wanted) = self.asks.near(boundary, Band::Within) else { return Ok(None) };
        let (mut draw, count) = (
            self.subject.draw(self.plan.seed),
            if self.subject.takes_integers() { 0 } else { PAIRS },
        );
        let rows: Vec<_> = (0..count).filter_map(|_| draw.tangent(&world, boundary, 0.0)).collect();
        let wrong =
            self.subject.verdicts(&rows)?.into_iter().filter(|&verdict| verdict != wanted).count();
        Ok((wrong > 0).then(|| {
            format!(
                "Storing moves a pair too: near {}, it says {} of {}% of the pairs that were tangent before that.",
                brief(world.extent, 6),
                !wanted,
                brief(100.0 * wrong as f64 / rows.len() as f64, 2)
            )
        }))
    }

    fn note_the_inputs(&self, notes: &mut Vec<String>) {
        let base = &self.subject.base;
        if self.subject.is_tolerant && self.asks != Question::AsExact {
            notes.push(format!("It has a tolerance, and is held to ε = {}.", brief(base[EPS], 6)));
        }
        if self.subject.held_to(base) > self.plan.world.clear_gap() {
            notes.push("ε is more than 1% of these shapes' size, so a gap that can be seen counts as touching.".into());
        }
        if self.subject.code().is_none() && !self.subject.is_tolerant && !self.failures.is_empty() {
            notes.push("It showed no tolerance, and is held to ε = 0. If one is built into it, give that as ε.".into());
        }
        if self.failures.iter().any(|failure| failure.cause == Cause::Tolerance) {
            notes.push("Even with no rounding its band is not ε wide: ε is an area in it, a share, or one-sided.".into());
        }
        if self.undefined > 0 {
            let count = grouped(self.undefined as u64);
            notes.push(format!(
                "On {count} pairs it has no exact answer, as after a division by zero."
            ));
        }
        let Some(code) = self.subject.code() else { return };
        for (extra, value) in code.extras().iter().zip(&base[EXTRAS..]) {
            let is_varied =
                matches!(extra.kind, ExtraKind::Velocity { .. } | ExtraKind::Direction { .. });
            if !is_varied && code.deciding_extras().any(|deciding| deciding == extra) {
                notes.push(format!("`{}` was held at {}.", extra.name, brief(*value, 6)));
            }
        }
    }
}
