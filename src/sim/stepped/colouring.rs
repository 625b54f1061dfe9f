//! Colouring the contact graph: dealing the constraints out to bundles, so that no two in a bundle
//! share a moving body.
//!
//! Each goes to the first bundle with a free lane that comes after the others of its two bodies. So
//! a sweep over the bundles does just what a sweep over the constraints, one at a time, would do, and
//! a load still passes up a whole stack in one sweep.

use arrayvec::ArrayVec;

use super::lanes::LANES;
use crate::sim::model::SolverBody;

/// Neighbours in a long list share bodies, and would each need a bundle of their own. So it is taken
/// in tiles, each of so many runs, which are interleaved. With twice as many runs as lanes, the
/// processor can work on two bundles at once.
const RUNS: usize = 2 * LANES;
const RUN_LENGTH: usize = 32;
/// A shorter list keeps its order.
const LONG_LIST: usize = 256;
/// A bundle that is this far from the end is left as it is, so that neighbours stay near in memory.
const OPEN_BUNDLES: usize = 2 * RUNS * RUN_LENGTH / LANES;

/// A constraint's number, and its two bodies.
pub(super) type Edge = (u32, [u32; 2]);

pub(super) struct Colouring<'a> {
    dynamics: &'a [SolverBody],
    /// For each body, the first bundle that comes after all of its own.
    after: Vec<u32>,
    pub bundles: Vec<ArrayVec<Edge, LANES>>,
}

impl<'a> Colouring<'a> {
    pub fn new(dynamics: &'a [SolverBody]) -> Self {
        Self { dynamics, after: vec![0; dynamics.len()], bundles: Vec::new() }
    }

    /// Puts some constraints in new bundles, after those that there are.
    pub fn add(&mut self, edges: &[Edge]) {
        let mut first_open = self.bundles.len();
        let runs = if edges.len() < LONG_LIST { 1 } else { RUNS };
        for tile in edges.chunks(RUNS * RUN_LENGTH) {
            let length = tile.len().div_ceil(runs);
            for start in 0..length {
                for &edge in tile[start..].iter().step_by(length) {
                    self.place(edge, &mut first_open);
                }
            }
            first_open = first_open.max(self.bundles.len().saturating_sub(OPEN_BUNDLES));
        }
    }

    #[inline]
    fn place(&mut self, (number, bodies): Edge, first_open: &mut usize) {
        let is_full = |k: usize| self.bundles.get(k).is_some_and(ArrayVec::is_full);
        while is_full(*first_open) {
            *first_open += 1;
        }
        let [a, b] = bodies.map(|body| body as usize);
        let mut chosen = (*first_open).max(self.after[a].max(self.after[b]) as usize);
        while is_full(chosen) {
            chosen += 1;
        }
        if chosen == self.bundles.len() {
            self.bundles.push(ArrayVec::new());
        }
        self.bundles[chosen].push((number, bodies));
        for body in [a, b].into_iter().filter(|&body| self.dynamics[body].moves()) {
            self.after[body] = chosen as u32 + 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MOVING: SolverBody = SolverBody {
        velocity: glam::DVec2::ZERO,
        spin: 0.0,
        inverse_mass: 1.0,
        inverse_inertia: 0.0,
    };

    /// A grid of bodies that each touch the next in their row and in their column, over a floor.
    fn grid(across: u32, up: u32) -> (Vec<SolverBody>, Vec<Edge>) {
        let floor = across * up;
        let of_body = |k: u32| {
            let beside = (!k.is_multiple_of(across)).then(|| [k - 1, k]);
            beside.into_iter().chain([[k, k.checked_sub(across).unwrap_or(floor)]])
        };
        let mut dynamics = vec![MOVING; floor as usize];
        dynamics.push(SolverBody::default());
        (dynamics, (0..).zip((0..floor).flat_map(of_body)).collect())
    }

    #[test]
    fn bundles_share_no_moving_body_and_are_nearly_full() {
        for (across, up) in [(200, 50), (5000, 1), (1, 5000), (70, 70)] {
            let (dynamics, edges) = grid(across, up);
            let mut colouring = Colouring::new(&dynamics);
            colouring.add(&edges);
            let mut numbers: Vec<u32> =
                colouring.bundles.iter().flatten().map(|edge| edge.0).collect();
            numbers.sort_unstable();
            assert!(numbers.into_iter().eq(0..edges.len() as u32));
            for bundle in &colouring.bundles {
                let bodies = bundle.iter().flat_map(|edge| edge.1);
                let mut moving: Vec<u32> = bodies.filter(|&k| k < across * up).collect();
                moving.sort_unstable();
                assert!(moving.windows(2).all(|pair| pair[0] != pair[1]));
            }
            let full = edges.len() as f64 / (LANES * colouring.bundles.len()) as f64;
            assert!(full > 0.8, "{across}×{up} fills {full} of its lanes");
        }
    }

    #[test]
    fn a_tower_is_taken_from_the_bottom_up() {
        let (dynamics, edges) = grid(1, 20);
        let mut colouring = Colouring::new(&dynamics);
        colouring.add(&edges);
        assert!((0..).zip(&colouring.bundles).all(|(k, bundle)| bundle[..] == [edges[k]]));
    }
}
