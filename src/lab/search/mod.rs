//! Looks for pairs that a test gets wrong, tells logic from rounding, and shrinks what it finds.

mod cause;
mod caveat;
mod guesses;
mod pairs;
mod report;
mod shrink;
mod situation;
#[cfg(test)]
mod tests;

use super::draw::{ROUND_SIZE, WorldScale};
use super::effect::{Conventions, Effect, Flaw};
use super::fit::fit;
use super::pair::Row;
use super::question::Question;
use super::subject::{Halt, Reply, Subject};
use cause::Cause;
pub(super) use cause::{CONSTANTS, NO_BAND};
use pairs::{Pairs, SearchPhase};
pub(crate) use report::{Example, Finding, SearchReport};
use situation::Situation;

/// The pairs that one search tries, and the share of them for a test that is dear to judge or run.
const PAIRS: usize = 200_000;
const DEAR_SHARE: f64 = 0.25;
/// Edges in one line go wrong only on rare pairs, so a test that can be read is never given less
/// than this effort there.
const LEAST_EFFORT_IN_LINE: f64 = 1.0 / 3.0;
/// The rows that go to a test at a time.
const BATCH: usize = 2048;
const SLOW_BATCH: usize = 20_000;
/// Finding a failure's cause can take exact arithmetic. Of each batch, only so many of the simplest
/// failures, and as many of the widest, are looked into.
const LOOKED_INTO: usize = 48;
/// The extents and radii that can be searched, and those that are if nothing else is said.
pub(crate) const SCALES: std::ops::RangeInclusive<f64> = 1e-12..=1e18;
const USUAL_EXTENT: f64 = 10_000.0;
const USUAL_RADIUS: f64 = 100.0;
const MOST_EXAMPLES: usize = 4;
/// The coordinates of round pairs lie within this many of their units.
const ROUND_EXTENT: f64 = 32.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// `None` takes the question that fits best.
    pub asks: Option<Question>,
    pub world: WorldScale,
    /// The power of two of which round pairs are made.
    pub unit: f64,
    pub seed: u64,
    /// The share of the usual number of pairs to try.
    pub effort: f64,
}

impl Plan {
    /// For coordinates within ±`extent`, and radii and half sides up to `radius`.
    pub fn within(
        extent: Option<f64>,
        radius: Option<f64>,
        asks: Option<Question>,
        seed: u64,
    ) -> Self {
        let extent = extent.unwrap_or(USUAL_EXTENT.max(4.0 * radius.unwrap_or(0.0)));
        let radius = radius.unwrap_or(USUAL_RADIUS.min(extent / 4.0));
        let room = (radius / ROUND_SIZE).min(extent / ROUND_EXTENT);
        let unit = if room > 0.0 { libm::exp2(libm::log2(room).floor()).min(1.0) } else { 1.0 };
        Self { asks, world: WorldScale::new(extent, [radius; 2]), unit, seed, effort: 1.0 }
    }
}

#[derive(Clone, Copy)]
struct Failure {
    row: Row,
    wanted: bool,
    cause: Cause,
    situation: Situation,
    /// If the verdict is right, what it gives back that is not.
    effect: Option<Effect>,
}

/// A search in progress.
struct Search<'a> {
    subject: Subject<'a>,
    asks: Question,
    plan: Plan,
    tried: usize,
    wrong: usize,
    /// Pairs that have no right verdict.
    undefined: usize,
    /// Hits for which what the test gives back was judged.
    judged: usize,
    conventions: Conventions,
    /// The wrong pair that is furthest from a boundary: how far, the pair, and its right verdict.
    worst: Option<(f64, Row, bool)>,
    /// The simplest failure of each sort.
    failures: Vec<Failure>,
}

/// One search of a test over each of its layouts. The first settles the question.
pub(crate) fn search_all(subjects: &[Subject], plan: &Plan) -> Result<SearchReport, Halt> {
    let plan = Plan { effort: plan.effort / subjects.len() as f64, ..*plan };
    let mut report = search(&subjects[0], &plan)?;
    for subject in &subjects[1..] {
        let other = search(subject, &Plan { asks: Some(report.asks), ..plan })?;
        report = report.or_worse(other);
    }
    Ok(report)
}

pub(super) fn search(subject: &Subject, plan: &Plan) -> Result<SearchReport, Halt> {
    let fitted = fit(subject)?;
    let asks = plan.asks.unwrap_or(fitted.asks);
    let mut search = Search {
        subject: *subject,
        asks,
        plan: *plan,
        tried: 0,
        wrong: 0,
        undefined: 0,
        judged: 0,
        conventions: Conventions::of(subject, asks)?,
        worst: None,
        failures: Vec::new(),
    };
    let is_dear = subject.test.is_slow() || !asks.is_of_places();
    let has_vertices = subject.layout.kinds.iter().any(|kind| kind.has_vertices());
    let count = PAIRS as f64 * if is_dear || has_vertices { DEAR_SHARE } else { 1.0 };
    let batch = if subject.test.is_slow() { SLOW_BATCH } else { BATCH };
    let mut pairs = Pairs::new(subject, asks, plan);
    for (phase, share) in SearchPhase::shares(subject, asks) {
        let is_kept_up = phase == SearchPhase::InLine && subject.code().is_some();
        let effort = plan.effort.max(if is_kept_up { LEAST_EFFORT_IN_LINE } else { 0.0 });
        let count = (count * effort * share) as usize;
        for start in (0..count).step_by(batch) {
            let drawn = (start..count.min(start + batch)).filter_map(|_| pairs.next(phase));
            search.try_pairs(drawn.unzip(), phase)?;
        }
        // Rounding is of no interest until the logic is mended. But a mistake at a tie may hide a worse one.
        let is_plain = |it: &Failure| it.cause == Cause::Logic && !search.is_tie(&it.row);
        if phase == SearchPhase::Scattered && search.failures.iter().any(is_plain) {
            break;
        }
    }
    search.keep_the_telling();
    search.shrink()?;
    search.report(&fitted)
}

impl Search<'_> {
    /// How far a pair is from the nearest place where the answer to the question changes.
    fn distance(&self, row: &Row) -> f64 {
        self.subject.distance(self.asks, row)
    }

    /// Whether the right verdict is the same for ε as typed and as stored. If not, a test cannot be
    /// blamed for either answer.
    fn is_firm(&self, row: &Row, wanted: bool) -> bool {
        let holds_at = |share: f64| {
            let epsilon = share * self.subject.held_to(row);
            self.asks
                .of_row(&self.subject.layout, row, epsilon)
                .is_none_or(|(right, _)| right == wanted)
        };
        let step = self.subject.precision.spacing(1.0);
        !self.subject.is_tolerant || (holds_at(1.0 - step) && holds_at(1.0 + step))
    }

    /// `offsets` says how far each pair is from the test's own boundary, where that is known.
    fn try_pairs(
        &mut self,
        (rows, offsets): (Vec<Row>, Vec<f64>),
        phase: SearchPhase,
    ) -> Result<(), Halt> {
        let (mut wrong, replies) = (Vec::new(), self.subject.replies(&rows)?);
        for ((row, reply), offset) in rows.iter().zip(&replies).zip(offsets) {
            let wanted = self.subject.wanted(self.asks, row);
            self.undefined += usize::from(wanted.is_none());
            if let Some(wanted) = wanted.filter(|&it| it != reply.hit && self.is_firm(row, it)) {
                let distance =
                    if self.asks == Question::AsExact { offset } else { self.distance(row) };
                if self.worst.is_none_or(|worst| distance > worst.0) {
                    self.worst = Some((distance, *row, wanted));
                }
                wrong.push((row, reply, self.cost(row), distance / self.subject.layout.scale(row)));
            } else if phase.is_plain() {
                let effects = self.subject.effects(self.asks, &self.conventions, row, reply);
                self.judged += usize::from(reply.hit && effects.iter().any(|it| it.is_judged));
                if let Some(failure) = self.first_flaw(row, reply, &effects) {
                    self.keep(failure);
                    self.wrong += 1;
                }
            }
        }
        (self.tried, self.wrong) = (self.tried + rows.len(), self.wrong + wrong.len());
        wrong.sort_by(|a, b| a.2.total_cmp(&b.2));
        let simplest = LOOKED_INTO * self.subject.layout.used().count() / 2;
        if let Some(rest) = wrong.get_mut(simplest..) {
            rest.sort_by(|a, b| b.3.total_cmp(&a.3));
        }
        for &(row, reply, ..) in wrong.iter().take(simplest + LOOKED_INTO) {
            self.keep(self.failure(row, !reply.hit));
        }
        Ok(())
    }

    /// Keeps a failure if it is the simplest of its sort.
    fn keep(&mut self, new: Failure) {
        match self.failures.iter().position(|old| old.is_like(&new)) {
            None => self.failures.push(new),
            Some(at) if self.cost(&new.row) < self.cost(&self.failures[at].row) => {
                self.failures[at] = new
            }
            Some(_) => {}
        }
    }

    /// For a wrong verdict.
    fn failure(&self, row: &Row, wanted: bool) -> Failure {
        let cause = self.cause(row, wanted);
        let situation =
            if cause <= Cause::Unstable { self.situation(row) } else { Situation::NearATie };
        Failure { row: *row, wanted, cause, situation, effect: None }
    }

    /// For a flaw in what comes with a verdict, if there is one.
    fn first_flaw(&self, row: &Row, reply: &Reply, effects: &[Effect]) -> Option<Failure> {
        let effect = Some(*effects.iter().find(|effect| effect.flaw.is_some())?);
        let situation = self.situation(row);
        Some(Failure { row: *row, wanted: reply.hit, cause: Cause::Logic, situation, effect })
    }

    /// Grave failures hide the others, one that can be seen comes before one at a tie, and a wrong
    /// verdict before what comes with a right one. Each flaw is shown once.
    fn keep_the_telling(&mut self) {
        let mut failures = std::mem::take(&mut self.failures);
        if failures.iter().any(|failure| failure.cause <= Cause::Unstable) {
            failures.retain(|failure| failure.cause <= Cause::Unstable);
        }
        let rank = |it: &Failure| {
            let is_excusable = it.situation == Situation::StartsInside
                || it.effect.is_some_and(|effect| effect.excuse().is_some());
            let flaw = it.effect.map(|effect| (effect.flaw, it.situation));
            (it.cause, is_excusable, self.is_tie(&it.row), flaw, self.cost(&it.row))
        };
        failures.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("a cost is a number"));
        for failure in failures {
            let is_told = failure.flaw().is_some()
                && self.failures.iter().any(|it| it.flaw() == failure.flaw());
            let is_first = self.failures.iter().all(|it| it.cause != failure.cause);
            if !is_told && (self.failures.len() < MOST_EXAMPLES || is_first) {
                self.failures.push(failure);
            }
        }
    }
}

impl Failure {
    fn flaw(&self) -> Option<(usize, Flaw)> {
        self.effect.and_then(|effect| Some((effect.output, effect.flaw?)))
    }

    fn is_like(&self, other: &Self) -> bool {
        let sort = |it: &Self| (it.wanted, it.cause, it.situation, it.flaw());
        sort(self) == sort(other)
    }
}
