//! Taking the steps that islands have planned. Islands share nothing, so any number of threads
//! gives the same bits.

use crate::sim::model::{Settings, WarningKind};
use crate::sim::stepped::{Halt, Island, StepOutcome};

/// An island that has taken so many steps within one `dt` is held still for the rest of it.
const MOST_STEPS: u32 = 20_000;
/// The steps that each retry of one counts as, and that one counts as if it gets nowhere.
const RETRY_STEPS: u32 = 20;
const CRAWL_STEPS: u32 = 500;
/// In `dt`. An island that stays stalled is tried again ever less often, but at least so often.
const LONGEST_STALL: u32 = 256;

/// Whether an island may take the step with this `count`.
pub(super) fn is_worth_trying(island: &Island, count: u32) -> bool {
    let stalled_for = island.moving().map(|body| body.stalled_for).min().unwrap_or(0);
    count <= MOST_STEPS
        && (stalled_for.is_power_of_two() || stalled_for.is_multiple_of(LONGEST_STALL))
}

/// An island that is about to take a step.
pub(super) struct Plan {
    pub island: Island,
    /// Its steps since the last multiple of `dt`, this one included.
    pub count: u32,
    /// The length to try, unless it has taken too many.
    pub length: Option<f64>,
    pub outcome: StepOutcome,
}

impl Plan {
    /// An island that cannot be followed is held still for all that is `left` of this `dt`.
    fn carry_out(&mut self, left: f64, settings: &Settings, halt: &Halt) {
        let taken = self.length.map(|length| self.island.step(length, settings, halt));
        let doubt = taken.as_ref().and_then(|it| it.doubt).unwrap_or(WarningKind::TooFast);
        self.outcome = (taken.filter(|outcome| !outcome.is_held_still))
            .unwrap_or_else(|| self.island.hold_still(left, doubt, settings));
        let crawls = self.island.crawls(&self.outcome, settings.dt);
        self.count += RETRY_STEPS * self.outcome.retries + CRAWL_STEPS * u32::from(crawls);
        let StepOutcome { bodies, is_held_still, length, .. } = &mut self.outcome;
        for body in bodies.iter_mut().filter(|_| *length >= left) {
            body.stalled_for = if *is_held_still { body.stalled_for.saturating_add(1) } else { 0 };
            body.pace = if *is_held_still { f64::INFINITY } else { body.pace };
        }
    }
}

/// Gives each plan its outcome.
pub(super) fn carry_out(plans: &mut [Plan], left: f64, settings: &Settings, halt: &Halt) {
    #[cfg(not(target_arch = "wasm32"))]
    if settings.threads > 1 && is_worth_sharing(plans) {
        return share_out(plans, left, settings, halt);
    }
    plans.iter_mut().for_each(|plan| plan.carry_out(left, settings, halt));
}

/// Whether the pairs outside the largest island take longer to solve than a thread takes to wake.
#[cfg(not(target_arch = "wasm32"))]
fn is_worth_sharing(plans: &[Plan]) -> bool {
    const LEAST_PAIRS: usize = 200;
    let pairs = plans.iter().map(|plan| plan.island.pairs.len());
    pairs.clone().sum::<usize>() - pairs.max().unwrap_or(0) >= LEAST_PAIRS
}

/// Each thread takes the next plan that is left. Only the caller's may ask whether to halt, so it
/// passes the answer on.
#[cfg(not(target_arch = "wasm32"))]
fn share_out(plans: &mut [Plan], left: f64, settings: &Settings, halt: &Halt) {
    use std::sync::Mutex;
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    let threads = settings.threads.min(plans.len());
    let (queue, has_halted) = (Mutex::new(plans.iter_mut()), AtomicBool::new(false));
    let next = || queue.lock().expect("taking a plan cannot panic").next();
    let work = |halt: &Halt| {
        std::iter::from_fn(next).for_each(|plan| plan.carry_out(left, settings, halt))
    };
    rayon::in_place_scope(|scope| {
        for _ in 1..threads {
            scope.spawn(|_| work(&|| has_halted.load(Relaxed)));
        }
        work(&|| {
            has_halted.fetch_or(halt(), Relaxed);
            has_halted.load(Relaxed)
        });
    });
}
