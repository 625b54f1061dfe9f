//! Going to a time or to an impact, which may take several frames.

use std::sync::Arc;

use super::recording::Recording;
use super::run::{Budget, Progress, Run};

/// How far ahead to look for the next impact.
const SEARCH_SECONDS: f64 = 1e6;
const SEARCH_STEPS: f64 = 3600.0;

#[derive(Clone)]
pub enum Journey {
    To(f64),
    /// Stop at the first impact after `from`. If there is none, go back there, and to what was
    /// `recorded` by then: a long search thins the samples of the past to make room for its own.
    NextImpact {
        from: f64,
        recorded: Arc<Recording>,
    },
    /// Go to the marked impact at `mark`, then on toward `before`, as old marks are thinned out.
    PreviousImpact {
        mark: Option<f64>,
        last: f64,
        before: f64,
    },
}

/// What a search for an impact came to.
pub enum Finding {
    Impact,
    NoImpact,
}

impl Journey {
    /// Works until the budget is spent, and returns what is left to do.
    pub fn pursue(self, run: &mut Run, budget: Budget) -> (Option<Self>, Option<Finding>) {
        match self {
            Self::To(time) => ((!run.travel(time, budget)).then_some(self), None),
            Self::NextImpact { from, ref recorded } => {
                let (world, now) = (run.timeline.world(), run.now());
                let mut until = from + SEARCH_SECONDS;
                if world.is_stepping() {
                    until = until.min(from + SEARCH_STEPS * world.settings().dt);
                }
                // Short legs let the limit follow a handover.
                let leg = until.min(now + (now - from).max(1.0)).max(now);
                match run.forward(leg, true, budget) {
                    Progress { impact: Some(_), .. } => (None, Some(Finding::Impact)),
                    Progress { arrived: true, .. } if leg >= until => {
                        run.timeline.forget_after(from);
                        run.recording.go_back_to(recorded);
                        run.recording.forget_from(from.next_up());
                        (Some(Self::To(from)), Some(Finding::NoImpact))
                    }
                    _ => (Some(self), None),
                }
            }
            Self::PreviousImpact { mark: Some(mark), last, before } => {
                let mark = (!run.travel(mark, budget)).then_some(mark);
                (Some(Self::PreviousImpact { mark, last, before }), None)
            }
            Self::PreviousImpact { mark: None, last, before } => {
                match run.forward(before, true, budget) {
                    Progress { impact: Some(last), .. } if last < before => {
                        (Some(Self::PreviousImpact { mark: None, last, before }), None)
                    }
                    Progress { impact: None, arrived: false } => (Some(self), None),
                    _ => (Some(Self::To(last)), Some(Finding::Impact)),
                }
            }
        }
    }
}
