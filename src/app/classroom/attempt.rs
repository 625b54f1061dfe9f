//! The attempt that a student is making at a step, and the last attempt that was recorded.

use super::record::Verdict;

/// The moment at which the goal was met.
pub(super) struct Reached {
    pub(super) explanation: String,
    /// The right answer to the step's number.
    pub(super) number: f64,
}

/// The experiment that is set up just now.
#[derive(Default)]
pub struct Attempt {
    pub(super) experiment: [u64; 2],
    /// Whether the student has changed anything since the step began.
    pub(super) is_their_own: bool,
    /// What the record says of it, if it is there.
    pub(super) verdict: Option<Verdict>,
    pub(super) reached: Option<Reached>,
    /// When the run met one of the step's misses. Nothing later in it can meet the goal.
    pub(super) failed_at: Option<f64>,
    /// Whether it has paused itself already.
    pub(super) has_stopped: bool,
    /// What went wrong with it, or with the number that was given for it.
    pub feedback: Option<String>,
}

impl From<[u64; 2]> for Attempt {
    fn from(experiment: [u64; 2]) -> Self {
        Self { experiment, ..Self::default() }
    }
}

/// The latest attempt in the record, which the next change may turn out to be a part of.
#[derive(Default)]
pub struct LastTry {
    /// The numbers that the student can set, as they were then.
    pub(super) values: Vec<f64>,
    /// Which of those the attempt changed.
    pub(super) changed: Vec<bool>,
    pub(super) entry: Option<(String, Verdict)>,
}
