//! What decides which of a body's contacts are lasting ones, under `stepped`.

use crate::sim::model::State;
use crate::sim::tolerances::pair_size;

/// Each list has an item for every body. They are kept apart, since every sub-step runs through some.
#[derive(Clone, Debug)]
pub(in crate::sim) struct Footings {
    /// Whether a contact has borne a load on it within the last step.
    pub supported: Vec<bool>,
    /// Whether another moving body has, too.
    pub stacked: Vec<bool>,
    /// Whether it overlaps something deeply, with no room to part.
    pub tangled: Vec<bool>,
    /// A speed below which its contacts are lasting, whatever else holds.
    pub slack: Vec<f64>,
    /// From 0 to 1: the share of recent sub-steps in which it was struck.
    pub agitation: Vec<f64>,
    pub(super) inner_radii: Vec<f64>,
}

impl Footings {
    pub(super) fn of(state: &State) -> Self {
        let count = state.bodies.len();
        Self {
            supported: vec![false; count],
            stacked: vec![false; count],
            tangled: vec![false; count],
            slack: vec![0.0; count],
            agitation: vec![0.0; count],
            inner_radii: (0..count).map(|it| state.centred_figure(it).inner_radius()).collect(),
        }
    }

    /// Raises a body's slack to at least this speed.
    pub fn slacken(&mut self, index: usize, speed: f64) {
        self.slack[index] = self.slack[index].max(speed);
    }

    /// The smaller inner radius of a pair, if either of the two is supported.
    pub(super) fn supported_size(&self, a: usize, b: Option<usize>) -> Option<f64> {
        let b = b.unwrap_or(a);
        (self.supported[a] || self.supported[b])
            .then(|| pair_size(self.inner_radii[a], self.inner_radii[b]))
    }

    pub(super) fn bytes(&self) -> usize {
        self.slack.len() * 3 * (size_of::<bool>() + size_of::<f64>())
    }
}
