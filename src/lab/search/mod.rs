//! Looks for pairs that a test gets wrong, tells logic from rounding, and shrinks what it finds.

mod cause;
mod caveat;
mod pairs;
mod report;
mod shrink;
#[cfg(test)]
mod tests;

use super::draw::{ROUND_SIZE, World};
use super::fit::fit;
use super::pair::Row;
use super::question::Question;
use super::subject::{Halt, Subject};
use super::truth::Gauge;
pub(super) use cause::{CONSTANTS, NO_BAND};
use cause::{Cause, Situation};
use pairs::{Pairs, Phase};
pub use report::Finding;
pub(crate) use report::{Example, Report};

/// The pairs that one search tries, and the share of them for a test that is dear to judge or run.
const PAIRS: usize = 200_000;
const DEAR_SHARE: f64 = 0.25;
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
    pub world: World,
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
        Self { asks, world: World::new(extent, [radius; 2]), unit, seed, effort: 1.0 }
    }
}

#[derive(Clone, Copy)]
struct Failure {
    row: Row,
    wanted: bool,
    cause: Cause,
    situation: Situation,
}

/// A search in progress.
struct Search<'a> {
    subject: Subject<'a>,
    asks: Question,
    plan: Plan,
    tried: usize,
    wrong: usize,
    /// Pairs to which `as-exact` has no answer.
    undefined: usize,
    /// The furthest from a boundary that a wrong pair was.
    widest: f64,
    /// The simplest failure of each sort.
    failures: Vec<Failure>,
}

/// One search of a test over each of its layouts. The first settles the question.
pub(crate) fn search_all(subjects: &[Subject], plan: &Plan) -> Result<Report, Halt> {
    let plan = Plan { effort: plan.effort / subjects.len() as f64, ..*plan };
    let mut report = search(&subjects[0], &plan)?;
    for subject in &subjects[1..] {
        let other = search(subject, &Plan { asks: Some(report.asks), ..plan })?;
        report = report.or_worse(other);
    }
    Ok(report)
}

pub(super) fn search(subject: &Subject, plan: &Plan) -> Result<Report, Halt> {
    let fitted = fit(subject)?;
    let asks = plan.asks.unwrap_or(fitted.asks);
    let mut search = Search {
        subject: *subject,
        asks,
        plan: *plan,
        tried: 0,
        wrong: 0,
        undefined: 0,
        widest: 0.0,
        failures: Vec::new(),
    };
    let is_dear = subject.test.is_slow() || asks == Question::AsExact;
    let has_vertices = subject.layout.kinds.iter().any(|kind| kind.has_vertices());
    let count = PAIRS as f64 * plan.effort * if is_dear || has_vertices { DEAR_SHARE } else { 1.0 };
    let batch = if subject.test.is_slow() { SLOW_BATCH } else { BATCH };
    let mut pairs = Pairs::new(subject, asks, plan);
    for (phase, share) in Phase::shares(subject, asks) {
        let count = (count * share) as usize;
        for start in (0..count).step_by(batch) {
            let drawn = (start..count.min(start + batch)).filter_map(|_| pairs.next(phase));
            search.try_pairs(drawn.unzip())?;
        }
        // Rounding is of no interest until the logic is mended.
        if phase == Phase::Scattered && search.failures.iter().any(|it| it.cause == Cause::Logic) {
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
        Gauge::new(&self.subject.layout, row).nearest(self.asks).1.abs()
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
    fn try_pairs(&mut self, (rows, offsets): (Vec<Row>, Vec<f64>)) -> Result<(), Halt> {
        let mut wrong = Vec::new();
        for ((row, verdict), offset) in rows.iter().zip(self.subject.verdicts(&rows)?).zip(offsets)
        {
            match self.subject.wanted(self.asks, row) {
                None => self.undefined += 1,
                Some(wanted) if wanted == verdict || !self.is_firm(row, wanted) => {}
                Some(wanted) => {
                    let distance =
                        if self.asks == Question::AsExact { offset } else { self.distance(row) };
                    self.widest = self.widest.max(distance);
                    let [a, b] = self.subject.layout.sizes(row);
                    let scale = self.subject.layout.extent(row) + a + b;
                    wrong.push((row, wanted, self.cost(row), distance / scale));
                }
            }
        }
        (self.tried, self.wrong) = (self.tried + rows.len(), self.wrong + wrong.len());
        wrong.sort_by(|a, b| a.2.total_cmp(&b.2));
        let simplest = LOOKED_INTO * self.subject.layout.used().count() / 2;
        if let Some(rest) = wrong.get_mut(simplest..) {
            rest.sort_by(|a, b| b.3.total_cmp(&a.3));
        }
        for &(row, wanted, cost, _) in wrong.iter().take(simplest + LOOKED_INTO) {
            let new = self.failure(row, wanted);
            match self.failures.iter().position(|old| old.is_like(&new)) {
                None => self.failures.push(new),
                Some(at) if cost < self.cost(&self.failures[at].row) => self.failures[at] = new,
                Some(_) => {}
            }
        }
        Ok(())
    }

    fn failure(&self, row: &Row, wanted: bool) -> Failure {
        let cause = self.cause(row, wanted);
        let situation = match cause {
            Cause::Logic => Situation::of(&self.subject.layout, row),
            _ => Situation::NearATie,
        };
        Failure { row: *row, wanted, cause, situation }
    }

    /// Mistakes of logic hide the others, and one that can be seen comes before one at a tie.
    fn keep_the_telling(&mut self) {
        let mut failures = std::mem::take(&mut self.failures);
        if failures.iter().any(|failure| failure.cause == Cause::Logic) {
            failures.retain(|failure| failure.cause == Cause::Logic);
        }
        let rank = |it: &Failure| (it.cause, self.is_tie(&it.row), self.cost(&it.row));
        failures.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).expect("a cost is a number"));
        failures.truncate(MOST_EXAMPLES);
        self.failures = failures;
    }
}

impl Failure {
    fn is_like(&self, other: &Self) -> bool {
        (self.wanted, self.cause, self.situation) == (other.wanted, other.cause, other.situation)
    }
}
