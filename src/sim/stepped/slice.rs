//! A slice: the run of sub-steps for which one set of contacts is found.

use super::bodies::{Bodies, Delta};
use super::constraints::Constraints;
use crate::geometry::query::RelativeMotion;
use crate::sim::model::State;
use crate::sim::tolerances::{GRAZE, pair_size};

/// What the contacts of a slice are found from.
pub(super) struct Slice<'a> {
    pub bodies: &'a Bodies,
    pub state: &'a State,
    pub length: f64,
    /// The constraints of the last slice, unless the new ones are to know nothing of them.
    pub old: Option<&'a Constraints>,
    /// How far each body moved in the last slice, or nothing if no contacts are to be recycled.
    pub last_moves: &'a [Delta],
}

impl Slice<'_> {
    /// The motion of one body as another sees it, and the smaller inner radius.
    #[inline(always)]
    pub fn motion_of(&self, a: usize, b: usize) -> (RelativeMotion, f64) {
        let Bodies { figures, dynamics, .. } = self.bodies;
        let size = pair_size(figures[a].inner_radius(), figures[b].inner_radius());
        let (offset, velocity) = (
            figures[b].position - figures[a].position,
            dynamics[b].velocity - dynamics[a].velocity,
        );
        (RelativeMotion::straight(offset, velocity, GRAZE * size), size)
    }
}
