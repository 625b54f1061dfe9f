//! What a search found, in words.

use super::cause::Cause;
use super::situation::Situation;
use super::{Failure, Search};
use crate::formula::Origin;
use crate::formula::row::EPS;
use crate::geometry::query::Band;
use crate::lab::effect::Effect;
use crate::lab::fit::{Fit, better_origin};
use crate::lab::pair::{PairLayout, Row};
use crate::lab::question::{Measure, Question};
use crate::lab::subject::{Halt, Subject};
use crate::lab::truth::exact_length;
use crate::text::{brief, grouped};

/// What is wrong with a test, from the least to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Finding {
    /// No wrong pair was found.
    Right,
    /// It is wrong only next to a boundary.
    Rounding,
    /// It ran, but its logic could not be held to any truth.
    Unchecked,
    /// It is right in exact arithmetic, but rounding makes it wrong far from any boundary.
    Unstable,
    /// It is wrong where rounding cannot be the cause.
    Logic,
}

impl Finding {
    pub fn name(self) -> &'static str {
        ["right", "rounding", "unchecked", "unstable", "logic"][self as usize]
    }

    pub fn is_sound(self) -> bool {
        self <= Self::Rounding
    }
}

/// A pair that the test gets wrong.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Example {
    pub layout: PairLayout,
    pub row: Row,
    /// The right verdict. The test gives the other, unless the fault is in an `effect`.
    pub wanted: bool,
    pub effect: Option<Effect>,
    pub gap: f64,
    /// How the shapes lie, as a clause.
    pub shows: String,
}

impl Example {
    /// The test's verdict.
    pub fn said(&self) -> bool {
        self.wanted == self.effect.is_some()
    }

    /// What goes wrong and when, as a clause.
    pub fn fault(&self) -> String {
        match self.effect {
            Some(effect) => format!("when {}, {}", self.shows, effect.describe()),
            None => format!("the test says {} when {}", self.said(), self.shows),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SearchReport {
    pub verdict: Finding,
    pub asks: Question,
    pub headline: String,
    /// The part of the headline that puts the verdict in doubt.
    pub caveat: Option<String>,
    /// The origin that the test seems to want, if it was given the other.
    pub origin: Option<Origin>,
    /// Each thing that was guessed.
    pub assumed: Vec<String>,
    /// Those of them that a sound verdict hangs on, as clauses.
    pub guesses: Vec<String>,
    /// What it gives back that was held to no truth. Of a sound test, those are only labels.
    pub unjudged: Vec<String>,
    /// Whether it leaves the hit test to its caller, so that only shapes that overlap were judged.
    pub presumes_overlap: bool,
    pub notes: Vec<String>,
    pub tried: usize,
    pub wrong: usize,
    /// The simplest of each sort, the most telling first. After `rounding`, the last is the worst.
    pub examples: Vec<Example>,
    /// How far from a boundary the worst pair is.
    pub widest: f64,
}

impl SearchReport {
    /// Of the layouts that were searched, the one that the examples are in.
    pub fn subject<'s, 'a>(&self, subjects: &'s [Subject<'a>]) -> &'s Subject<'a> {
        let layout = self.examples.first().map(|example| example.layout);
        subjects.iter().find(|it| Some(it.layout) == layout).unwrap_or(&subjects[0])
    }

    /// The worse of two reports on one test, with the pairs of both counted.
    pub fn or_worse(self, other: Self) -> Self {
        let (tried, wrong) = (self.tried + other.tried, self.wrong + other.wrong);
        let is_worse = (other.verdict, other.widest) > (self.verdict, self.widest)
            && (other.verdict > self.verdict || other.verdict.is_sound());
        Self { tried, wrong, ..if is_worse { other } else { self } }
    }
}

impl Search<'_> {
    fn example(&self, failure: &Failure) -> Example {
        let (layout, Failure { row, wanted, effect, .. }) = (self.subject.layout, *failure);
        let gap = exact_length(&[0, 1].map(|shape| layout.outline(&row, shape)), Measure::Gap);
        Example { layout, row, wanted, effect, gap, shows: self.shows(failure) }
    }

    pub(super) fn report(&self, fitted: &Fit) -> Result<SearchReport, Halt> {
        let mut examples: Vec<_> = self.failures.iter().map(|it| self.example(it)).collect();
        let widest = self.worst.map_or(0.0, |worst| worst.0);
        let (verdict, mut headline) = self.finding(&examples, widest, fitted);
        let guesses = if verdict.is_sound() { self.guesses()? } else { Vec::new() };
        let unjudged = self.unjudged(verdict.is_sound());
        if !guesses.is_empty() {
            headline += &format!(" That holds if {}.", guesses.join(", and if "));
        }
        if verdict.is_sound() && !unjudged.is_empty() {
            headline += &format!(
                " Taken for a label, with no truth to hold it to: {}.",
                unjudged.join(", ")
            );
        }
        if let (Finding::Rounding, Some((_, row, wanted))) = (verdict, self.worst) {
            let (cause, situation) = (Cause::Rounding, Situation::NearATie);
            examples.retain(|example| example.row != row);
            examples.push(self.example(&Failure { row, wanted, cause, situation, effect: None }));
        }
        let origin = match verdict {
            Finding::Logic => better_origin(&self.subject, fitted)?,
            _ => None,
        };
        let (mut headline, caveat) = self.qualified(headline, verdict, origin, fitted)?;
        let presumes_overlap = self.subject.presumes_overlap(self.asks);
        if presumes_overlap && (verdict > Finding::Unchecked || !unjudged.is_empty()) {
            headline += " It has no hit test, so only shapes that overlap were judged.";
        }
        let mut notes = self.notes_on_the_question(fitted, verdict);
        self.note_the_tolerance(&mut notes);
        if verdict.is_sound() {
            notes.extend(self.note_on_storage()?);
        }
        let Self { asks, tried, wrong, .. } = *self;
        let assumed = self.assumed(fitted);
        Ok(SearchReport {
            verdict,
            asks,
            headline,
            caveat,
            origin,
            assumed,
            guesses,
            unjudged,
            presumes_overlap,
            notes,
            tried,
            wrong,
            examples,
            widest,
        })
    }

    fn finding(&self, examples: &[Example], widest: f64, fitted: &Fit) -> (Finding, String) {
        let cause = self.failures.first().map(|it| it.cause);
        if let Some(reason) = self.why_unchecked(examples, fitted) {
            return (Finding::Unchecked, format!("Its logic was not checked: {reason}."));
        }
        let (widest, unjudged) = (brief(widest, 2), self.unjudged(false).join(", "));
        let is_sound = cause.is_none_or(|cause| cause > Cause::Unstable);
        if is_sound && !unjudged.is_empty() {
            let why = "That is no time, depth, normal, push or point of contact";
            let rest = format!("Asked “{}?”, the rest is sound", self.asks.name());
            return (Finding::Unchecked, format!("Not checked: {unjudged}. {why}. {rest}."));
        }
        // A function that has lost its hit test looks the same as one that never needed one.
        if is_sound && self.subject.presumes_overlap(self.asks) {
            let headline = "It is sound for shapes that overlap, but has no hit test of its own. \
                            Not checked: that it is never called for shapes that are apart.";
            return (Finding::Unchecked, headline.into());
        }
        match (cause, self.asks == Question::AsExact) {
            (Some(Cause::Logic), _) => {
                (Finding::Logic, format!("A mistake of logic: {}.", examples[0].fault()))
            }
            (Some(Cause::Unstable), _) => (
                Finding::Unstable,
                format!(
                    "It is right in exact arithmetic, but rounding makes it wrong far from touching: {}.",
                    examples[0].fault()
                ),
            ),
            (None, true) => (Finding::Right, "Rounding changed none of its answers.".into()),
            (Some(_), true) if widest == "0" => {
                (Finding::Rounding, "Rounding can change its answer.".into())
            }
            (Some(_), true) => (
                Finding::Rounding,
                format!(
                    "Rounding can change its answer, up to {widest} from where it should turn."
                ),
            ),
            (_, false) => {
                let claim = match self.asks {
                    Question::Responds => {
                        "It keeps momentum, adds no energy and ends the approach".into()
                    }
                    Question::PushesOut => "It parts the shapes by the shortest push".into(),
                    asks => format!("It answers “{}?” rightly", asks.name()),
                };
                let (verdict, reach) = match cause {
                    None => (Finding::Right, "for every pair that was tried".into()),
                    Some(_) => (Finding::Rounding, format!("except within {widest} of touching")),
                };
                let nouns = self.conventions.nouns(self.asks).join(" and ");
                let besides =
                    if nouns.is_empty() { nouns } else { format!(" It gives the true {nouns}.") };
                (verdict, format!("{claim}, {reach}.{besides}"))
            }
        }
    }

    /// A test can be right about something else than it is held to. The user should hear of that.
    fn notes_on_the_question(&self, fitted: &Fit, verdict: Finding) -> Vec<String> {
        let is_inferred = self.plan.asks.is_none();
        let own = match self.asks {
            Question::AsExact if is_inferred => "Ask “as exact?” to check only its rounding.",
            Question::AsExact => {
                "It is held only to itself in exact arithmetic, so a mistake of logic would go unseen."
            }
            Question::OutlinesMeet if is_inferred => {
                "It says false when one shape lies inside the other. For a hit test that is a mistake: ask “not separate?” to see it."
            }
            Question::Contained if is_inferred => {
                "It does not tell which shape is the inner one. If it should, ask “encloses?” or “inside?”."
            }
            _ => "",
        };
        let mut notes = Vec::from_iter((!own.is_empty()).then(|| own.to_owned()));
        if verdict != Finding::Logic || self.failures[0].effect.is_some() {
            return notes;
        }
        if let Some(other) =
            fitted.perfect().filter(|&other| other != self.asks && other.is_of_places())
        {
            let (name, about) = (other.name(), other.about());
            notes.push(format!(
                "On round numbers it is right if it is meant to ask “{name}?” ({about})."
            ));
        } else if fitted.is_one_sided {
            notes.push("It accepts contacts on one side only, which is right for a test of standing on the ground.".into());
        } else if self.may_be_misread(fitted) {
            notes.push("Check how its names were matched to the shapes.".into());
        }
        notes
    }

    /// A test can be right about every stored pair and still flicker, as storing moves the pair.
    fn note_on_storage(&self) -> Result<Option<String>, Halt> {
        const PAIRS: usize = 1000;
        let (boundary, world) = (self.asks.boundaries()[0], self.plan.world.rim());
        let wanted = self
            .asks
            .near(boundary, Band::Within)
            .filter(|_| self.subject.is_tolerant || self.asks.is_tangency());
        let Some(wanted) = wanted else { return Ok(None) };
        let (mut draw, count) = (
            self.subject.draw(self.plan.seed),
            if self.subject.takes_integers() { 0 } else { PAIRS },
        );
        let rows: Vec<_> = (0..count).filter_map(|_| draw.tangent(&world, boundary, 0.0)).collect();
        let wrong =
            self.subject.verdicts(&rows)?.into_iter().filter(|&verdict| verdict != wanted).count();
        Ok((wrong > 0).then(|| {
            format!(
                "Rounding the inputs moves a pair too: near {}, it says {} for {}% of the pairs that were tangent until they were stored.",
                brief(world.extent, 6),
                !wanted,
                brief(100.0 * wrong as f64 / rows.len() as f64, 2)
            )
        }))
    }

    fn note_the_tolerance(&self, notes: &mut Vec<String>) {
        let base = &self.subject.base;
        if self.subject.is_tolerant && self.asks != Question::AsExact {
            notes.push(format!("It has a tolerance, and is held to ε = {}.", brief(base[EPS], 6)));
        }
        if self.subject.held_to(base) > self.plan.world.clear_gap() {
            notes.push("ε is more than 1% of these shapes' size, so a gap that can be seen counts as touching.".into());
        }
        if self.subject.code().is_none()
            && !self.subject.is_tolerant
            && !self.failures.is_empty()
            && self.asks.is_of_places()
        {
            notes.push("It showed no tolerance, and is held to ε = 0. If one is built into it, give that as ε.".into());
        }
        if self.failures.iter().any(|failure| failure.cause == Cause::Tolerance) {
            notes.push("Even with no rounding its band is not ε wide: ε is an area in it, a share, or one-sided.".into());
        }
        if self.undefined > 0 && self.asks == Question::AsExact {
            let count = grouped(self.undefined as u64);
            notes.push(format!(
                "On {count} pairs it has no exact answer, as after a division by zero."
            ));
        }
    }
}
