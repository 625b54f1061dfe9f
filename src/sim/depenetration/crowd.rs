//! A set of figures, pushed apart pair by pair until none overlap.

use std::f64::consts::PI;

use glam::DVec2;

use crate::geometry::query::gap_to_boundary;
use crate::geometry::{CompactFigure, Figure, Proximity, nearest};
use crate::sim::broad::HierarchicalGrid;
use crate::sim::model::{State, boundary_scale};
use crate::sim::segments::{Segments, crossing_share, ends_of};
use crate::sim::tolerances::{
    DEPENETRATION_CLEARANCE, DEPENETRATION_OVERSHOOT, DEPENETRATION_PASSES, DEPENETRATION_PATIENCE,
    DEPENETRATION_PROGRESS, DEPENETRATION_WORK, HEAPED_PAIRS, SPIRAL_SPACING, pair_size, slop,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub(in crate::sim) enum Outcome {
    Separated,
    /// There was no room, or the search ran out of iterations. Some overlap is left.
    GaveUp,
}

/// Puts a body where its figure in a crowd has got to. Returns the move, if there was one.
pub(super) fn move_centroid(state: &mut State, index: usize, to: DVec2) -> Option<DVec2> {
    let motion = state.motions[index];
    let shift = to - state.bodies[index].centroid_at(&motion);
    (shift != DVec2::ZERO).then(|| {
        state.place(index, to, motion.angle);
        shift
    })
}

#[derive(Clone)]
pub(super) struct Crowd<'a> {
    state: &'a State,
    segments: &'a Segments,
    /// Each body's figure, about its centroid.
    pub figures: Vec<CompactFigure>,
    /// The share of its smaller body's inner radius by which a pair may overlap.
    allowed: f64,
    pub work: usize,
}

impl<'a> Crowd<'a> {
    pub fn new(state: &'a State, segments: &'a Segments, allowed: f64) -> Self {
        let figures = (0..state.bodies.len()).map(|index| state.centred_figure(index)).collect();
        Self { state, segments, figures, allowed, work: 0 }
    }

    /// The overlap that a pair may keep.
    pub fn allowance(&self, a: &CompactFigure, b: &CompactFigure) -> f64 {
        let size = pair_size(a.inner_radius(), b.inner_radius());
        let scale = a.position.abs().max_element() + a.outer_radius() + b.outer_radius();
        slop(scale, size) / 2.0 + size * self.allowed
    }

    /// Brings a body inside the boundaries, and returns whether it had to be moved.
    pub fn keep_inside(&mut self, index: usize) -> bool {
        let (figure, settings) = (&self.figures[index], &self.state.settings);
        if settings.encloses(&figure.bounds(0.0)) {
            return false;
        }
        let inside = settings.confine(&figure.expand());
        let outside =
            (inside - figure.position).abs().max_element() > self.allowance(figure, figure);
        if outside {
            self.figures[index].position = inside;
        }
        outside
    }

    /// Moves a body, but only half of the way to any segment that the move would take it through.
    fn shift(&mut self, index: usize, by: DVec2) {
        let from = self.figures[index].position;
        let fixed = self.segments.first_crossing(from, from + by).map(|found| found.share);
        let held = self.state.held.filter(|hold| hold.solid);
        let held = held.and_then(|hold| ends_of(&self.figures[hold.index].expand()));
        let held = held.and_then(|ends| crossing_share(ends, from, from + by));
        let share = fixed.into_iter().chain(held).reduce(f64::min).map_or(1.0, |share| share / 2.0);
        self.figures[index].position += by * share;
        self.keep_inside(index);
    }

    /// Pushes until nothing overlaps, searching for pairs up to `rounds` times.
    pub fn settle(&mut self, rounds: usize) -> Outcome {
        let moving: Vec<usize> =
            (0..self.figures.len()).filter(|&index| self.state.moves(index)).collect();
        let solids = self.state.solids();
        for &index in &moving {
            self.keep_inside(index);
        }
        // The least total overlap so far, and the round that had it.
        let mut best = (f64::INFINITY, 0);
        for round in 0..rounds {
            let boxes: Vec<_> = solids
                .iter()
                .map(|&index| &self.figures[index as usize])
                .map(|f| f.bounds(f.inner_radius() / 8.0))
                .collect();
            let grid = HierarchicalGrid::new(&boxes);
            let crowded = grid.pairs_up_to(1000 + HEAPED_PAIRS * boxes.len());
            if crowded.is_none() && round == 0 {
                self.spread(&grid, &solids);
                continue;
            }
            let Some(pairs) =
                crowded.or_else(|| grid.pairs_up_to(DEPENETRATION_WORK / DEPENETRATION_PASSES))
            else {
                return Outcome::GaveUp;
            };
            for pass in 0..DEPENETRATION_PASSES {
                let part = |&(a, b): &(u32, u32)| {
                    self.separate_pair(
                        solids[a as usize] as usize,
                        solids[b as usize] as usize,
                        round,
                    )
                };
                let overlap: f64 = pairs.iter().map(part).sum();
                match (overlap > 0.0, pass) {
                    (false, 0) => return Outcome::Separated,
                    (false, _) => break,
                    (true, 0) if overlap < best.0 * DEPENETRATION_PROGRESS => {
                        best = (overlap, round)
                    }
                    _ => {}
                }
                self.work += pairs.len();
            }
            self.work += 8 * boxes.len();
            if self.work > DEPENETRATION_WORK || round > best.1 + DEPENETRATION_PATIENCE {
                break;
            }
        }
        Outcome::GaveUp
    }

    /// Returns the overlap that it removed.
    fn separate_pair(&mut self, a: usize, b: usize, round: usize) -> f64 {
        let shares = [a, b].map(|index| f64::from(u8::from(self.state.moves(index))));
        let (first, second) = (&self.figures[a], &self.figures[b]);
        if shares == [0.0; 2] || !first.bounds(0.0).meets(&second.bounds(0.0)) {
            return 0.0;
        }
        let figures = [first.expand(), second.expand()];
        let mut near = nearest(&figures[0], &figures[1]);
        if near.gap >= -self.allowance(first, second) {
            return 0.0;
        }
        if let Some(fixed) = shares.iter().position(|&share| share == 0.0) {
            keep_to_own_side(&mut near, &figures, fixed);
        }
        // One pair alone ends up just touching. A crowd is pushed harder, and a little to one side,
        // or a row that is too long for the walls would never leave its line.
        let push = match round {
            0 => near.normal * -near.gap,
            _ => {
                let askew = ((a * 7 + b * 13 + round) % 5) as f64 / 10.0 - 0.2;
                let size = pair_size(first.inner_radius(), second.inner_radius());
                let clearance = size * DEPENETRATION_CLEARANCE * round as f64;
                (near.normal + near.normal.perp() * askew)
                    * (clearance - near.gap * DEPENETRATION_OVERSHOOT)
            }
        };
        // The smaller body gives way. Mass plays no part, so that a crowd settles at any ratio.
        let weights = [shares[0] * second.outer_radius(), shares[1] * first.outer_radius()];
        for (index, weight) in [(a, -weights[0]), (b, weights[1])] {
            if weight != 0.0 {
                self.shift(index, push * (weight / (weights[0] + weights[1])));
            }
        }
        -near.gap
    }

    /// Lays bodies that are heaped on one spot out on a sunflower's spiral around it.
    fn spread(&mut self, grid: &HierarchicalGrid, solids: &[u32]) {
        let golden_angle = PI * (3.0 - 5_f64.sqrt());
        let mut covered = 0.0;
        for (k, index) in solids.iter().map(|&index| index as usize).enumerate() {
            let (bounds, radius) =
                (self.figures[index].bounds(0.0), self.figures[index].outer_radius());
            if self.state.moves(index) && grid.meeting(&bounds).nth(HEAPED_PAIRS).is_some() {
                let (sin, cos) = libm::sincos(golden_angle * k as f64);
                self.shift(index, DVec2::new(cos, sin) * f64::sqrt(covered));
                covered += (SPIRAL_SPACING * radius).powi(2);
            }
        }
    }

    /// Whether every body that moves is inside the walls and the arena. One that is too large for
    /// them is not, although it overlaps no other.
    pub fn fits_boundaries(&self) -> bool {
        let fits = |figure: &CompactFigure| {
            self.state.settings.boundaries_meeting(&figure.bounds(0.0)).all(|(_, boundary)| {
                let allowance =
                    self.allowance(figure, figure) + slop(boundary_scale(&boundary), 0.0);
                gap_to_boundary(&figure.expand(), &boundary) >= -2.0 * allowance
            })
        };
        self.figures
            .iter()
            .enumerate()
            .all(|(index, figure)| !self.state.moves(index) || fits(figure))
    }
}

/// The shortest way out of a segment may take a lopsided body's centroid through it. If so, this
/// changes the normal and the gap to those of the way out on the centroid's own side.
fn keep_to_own_side(near: &mut Proximity, figures: &[Figure; 2], fixed: usize) {
    let Some([a, b]) = ends_of(&figures[fixed]) else { return };
    let (centroid, sign) = (figures[1 - fixed].position(), if fixed == 0 { 1.0 } else { -1.0 });
    let push = near.normal * (sign * -near.gap * DEPENETRATION_OVERSHOOT);
    if crossing_share([a, b], centroid, centroid + push).is_some() {
        let across = (b - a).normalize().perp();
        let outward = across * across.dot(centroid - a).signum();
        near.normal = outward * sign;
        near.gap = outward.dot(centroid - a)
            - figures[1 - fixed].extent_along(-outward)
            - figures[fixed].radius();
    }
}
