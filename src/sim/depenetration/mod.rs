//! Moving solid bodies out of each other by position alone, which adds no speed.

use std::f64::consts::PI;

use glam::DVec2;

use super::broad::HierarchicalGrid;
use super::model::{Observer, State, WarningKind};
use super::tolerances::{
    DEPENETRATION_OVERSHOOT, DEPENETRATION_PASSES, DEPENETRATION_PATIENCE, DEPENETRATION_PROGRESS,
    DEPENETRATION_ROUNDS, DEPENETRATION_WORK, GRAZE, HEAPED_PAIRS, PUSH_ROUNDS, PUSH_STRIDES,
    SETTLED_OVERLAP, slop,
};
use crate::geometry::{Figure, nearest};

/// A set of figures being pushed apart.
#[derive(Clone)]
struct Crowd<'a> {
    state: &'a State,
    figures: Vec<Figure>,
    /// The share of its smaller body's inner radius by which a pair may overlap.
    allowed: f64,
    work: usize,
}

impl<'a> Crowd<'a> {
    fn new(state: &'a State, allowed: f64) -> Self {
        Self {
            state,
            figures: (0..state.bodies.len()).map(|index| state.figure(index)).collect(),
            allowed,
            work: 0,
        }
    }

    fn allowance(&self, a: &Figure, b: &Figure) -> f64 {
        let size = a.inner_radius().min(b.inner_radius());
        let scale = a.centre.abs().max_element() + a.outer_radius() + b.outer_radius();
        slop(scale, size) / 2.0 + size * self.allowed
    }

    /// Returns whether the body had to be moved.
    fn keep_inside(&mut self, index: usize) -> bool {
        let figure = self.figures[index];
        let inside = self.state.inside_walls(&figure);
        let outside =
            (inside - figure.centre).abs().max_element() > self.allowance(&figure, &figure);
        if outside {
            self.figures[index].centre = inside;
        }
        outside
    }

    /// Pushes until nothing overlaps, and says whether that came about.
    fn settle(&mut self, rounds: usize) -> bool {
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
                return false;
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
                    (false, 0) => return true,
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
        false
    }

    /// Returns the overlap that it removed.
    fn separate_pair(&mut self, a: usize, b: usize, round: usize) -> f64 {
        let shares = [a, b].map(|index| f64::from(u8::from(self.state.moves(index))));
        let (first, second) = (&self.figures[a], &self.figures[b]);
        if shares == [0.0; 2] || !first.bounds(0.0).meets(&second.bounds(0.0)) {
            return 0.0;
        }
        let near = nearest(first, second);
        if near.gap >= -self.allowance(first, second) {
            return 0.0;
        }
        // One pair alone ends up just touching. A crowd is pushed harder, and a little to one side,
        // or a row that is too long for the walls would never leave its line.
        let push = match round {
            0 => near.normal * -near.gap,
            _ => {
                let askew = ((a * 7 + b * 13 + round) % 5) as f64 / 10.0 - 0.2;
                let clearance =
                    first.inner_radius().min(second.inner_radius()) * 1e-6 * round as f64;
                (near.normal + near.normal.perp() * askew)
                    * (clearance - near.gap * DEPENETRATION_OVERSHOOT)
            }
        };
        // The smaller body gives way. Mass plays no part, so that a crowd settles at any ratio.
        let weights = [shares[0] * second.outer_radius(), shares[1] * first.outer_radius()];
        for (index, weight) in [(a, -weights[0]), (b, weights[1])] {
            if weight != 0.0 {
                self.figures[index].centre += push * (weight / (weights[0] + weights[1]));
                self.keep_inside(index);
            }
        }
        -near.gap
    }

    /// Lays bodies that are heaped on one spot out on a sunflower's spiral around it.
    fn spread(&mut self, grid: &HierarchicalGrid, solids: &[u32]) {
        let golden_angle = PI * (3.0 - 5_f64.sqrt());
        let mut covered = 0.0;
        for (k, index) in solids.iter().map(|&index| index as usize).enumerate() {
            let figure = self.figures[index];
            if self.state.moves(index)
                && grid.meeting(&figure.bounds(0.0)).nth(HEAPED_PAIRS).is_some()
            {
                let (sin, cos) = libm::sincos(golden_angle * k as f64);
                self.figures[index].centre += DVec2::new(cos, sin) * f64::sqrt(covered);
                covered += (1.3 * figure.outer_radius()).powi(2);
                self.keep_inside(index);
            }
        }
    }

    fn fits_walls(&self) -> bool {
        let fits = |index: usize, room: DVec2| {
            let figure = &self.figures[index];
            !self.state.moves(index)
                || (figure.extent() * 2.0 - room).max_element()
                    <= 2.0 * self.allowance(figure, figure)
        };
        self.state
            .settings
            .walls
            .is_none_or(|walls| (0..self.figures.len()).all(|index| fits(index, walls.size())))
    }
}

/// Parts every overlapping pair, and brings bodies inside the walls. Returns whether there was
/// room. With `resting`, the slight overlaps of a pile are left.
pub(super) fn depenetrate(state: &mut State, resting: bool, observer: &mut dyn Observer) -> bool {
    let mut crowd = Crowd::new(state, if resting { SETTLED_OVERLAP } else { 0.0 });
    // This runs again after each move of the hand, so a long search would make dragging slow.
    let has_failed = resting && state.has_warned(WarningKind::NoRoom);
    let rounds =
        if state.held.is_some() || has_failed { PUSH_ROUNDS } else { DEPENETRATION_ROUNDS };
    let parted = crowd.settle(rounds) && crowd.fits_walls();
    for (index, figure) in crowd.figures.into_iter().enumerate() {
        let shift =
            figure.centre - std::mem::replace(&mut state.motions[index].position, figure.centre);
        if shift != DVec2::ZERO {
            observer.depenetrated(index, shift);
            state.warn(state.time, WarningKind::Depenetrated);
        }
    }
    if !parted {
        state.warn(state.time, WarningKind::NoRoom);
    }
    parted
}

/// Moves a held body toward `to` in short strides, pushing others ahead of it. It stops where it,
/// or they, would have to pass through a wall or a fixed body.
pub(super) fn push(state: &mut State, held: usize, to: DVec2, hand_velocity: DVec2) {
    let mut crowd = Crowd::new(state, GRAZE);
    let goal = state.inside_walls(&crowd.figures[held].at(to));
    let fixed: Vec<usize> = state
        .solids()
        .iter()
        .map(|&index| index as usize)
        .filter(|&index| index != held && !state.moves(index))
        .collect();
    let thinnest = (0..crowd.figures.len()).filter(|&index| index == held || state.moves(index));
    let shortest =
        thinnest.map(|index| crowd.figures[index].inner_radius()).fold(f64::INFINITY, f64::min);
    let mut stride = shortest.max(crowd.figures[held].inner_radius() / 8.0) * 0.8;
    let finest = stride / 64.0;

    for _ in 0..PUSH_STRIDES {
        let from = crowd.figures[held].centre;
        if from == goal || stride < finest || crowd.work > DEPENETRATION_WORK / 100 {
            break;
        }
        let mut trial = crowd.clone();
        let hand = &mut trial.figures[held];
        hand.centre = if from.distance(goal) <= stride {
            goal
        } else {
            from + (goal - from).normalize() * stride
        };
        // The hand slides along what it cannot push.
        for obstacle in fixed.iter().map(|&index| &crowd.figures[index]) {
            let near = nearest(obstacle, hand);
            hand.centre -= near.normal * near.gap.min(0.0);
        }
        let hand = *hand;
        let clear = |&index: &usize| {
            nearest(&crowd.figures[index], &hand).gap >= -crowd.allowance(&hand, &hand)
        };
        if fixed.iter().all(clear) && !trial.keep_inside(held) && trial.settle(PUSH_ROUNDS) {
            crowd = trial;
        } else {
            (crowd.work, stride) = (trial.work, stride / 2.0);
        }
    }

    for (index, figure) in crowd.figures.into_iter().enumerate() {
        let motion = &mut state.motions[index];
        let shift = figure.centre - std::mem::replace(&mut motion.position, figure.centre);
        if let Some(direction) =
            shift.try_normalize().filter(|_| index != held && hand_velocity != DVec2::ZERO)
        {
            motion.velocity +=
                direction * (hand_velocity - motion.velocity).dot(direction).max(0.0);
        }
    }
}
