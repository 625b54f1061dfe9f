//! What a step leaves behind, and hands on to the next.

use glam::DVec3;

use super::{IslandBody, Load};
use crate::sim::model::{ContactEntry, SolverBody, Squash, WarningKind};

/// How an island is after a step.
#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct StepOutcome {
    pub length: f64,
    /// The length that it would have had, had no event cut it short.
    pub(super) pace: f64,
    /// See [`Attempt::pushes_out`](super::attempt::Attempt::pushes_out).
    pub(super) pushes_out: bool,
    /// See [`Attempt::swing_rate`](super::attempt::Attempt::swing_rate).
    pub(super) swing_rate: f64,
    pub retries: u32,
    pub bodies: Vec<IslandBody>,
    /// The steady motion that takes each body there.
    pub paths: Vec<SolverBody>,
    pub loads: Vec<Load>,
    pub tensions: Vec<Tension>,
    pub squashes: Vec<Squash>,
    pub entry: ContactEntry,
    /// Whether a body is moving in lasting contact.
    pub slides: bool,
    /// Why even the shortest step could not be trusted.
    pub doubt: Option<WarningKind>,
    /// Whether the bodies were held still instead.
    pub is_held_still: bool,
    /// The rows and pairs visited.
    pub work: u64,
}

/// What a joint takes from one step to the next. The fields are those of
/// [`IslandJoint`](super::joints::IslandJoint).
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Tension {
    pub number: u32,
    pub(super) force: DVec3,
    pub(super) rest: DVec3,
}
