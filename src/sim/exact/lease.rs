//! Bodies that an island moves.
//!
//! Such a body keeps a trajectory here, which its island renews at every step. It looks out only for
//! bodies that are not of its island, and a hit on one is handed to the island to settle. So nothing
//! in flight can pass through an island unseen, however suddenly it comes.

use glam::DVec2;

use super::storage::{Exact, Lease};
use crate::geometry::{Aabb, CompactFigure};
use crate::sim::model::{SolverBody, State};

/// Where a body is, and how it moves.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Launch {
    pub centroid: DVec2,
    /// Degrees.
    pub angle: f64,
    /// The outer radius.
    pub radius: f64,
    pub body: SolverBody,
    pub falls: bool,
}

impl Exact {
    #[inline(always)]
    pub(super) fn lease_of(&self, index: usize) -> Option<Lease> {
        *self.leases.get(index)?
    }

    #[inline(always)]
    pub fn island_of(&self, index: usize) -> Option<u32> {
        self.lease_of(index).map(|lease| lease.island)
    }

    /// A body's figure about its centroid, and its motion, as its trajectory has them now.
    pub fn body_of(&self, index: usize, state: &State) -> (CompactFigure, SolverBody) {
        let (now, shape) = (self.body_now(index), state.bodies[index].shape.centred());
        let angle = self.spin_at(index, self.now).map(|spin| spin.angle(self.now));
        let figure =
            CompactFigure::new(shape, now.centre, angle.unwrap_or(state.motions[index].angle));
        (figure, self.solver_body(index, now.velocity))
    }

    /// Gives a body a new trajectory from now on. Once all have theirs, each must [look
    /// ahead](Exact::look_ahead).
    pub fn launch(&mut self, index: usize, launch: Launch, lease: Option<Lease>) {
        self.leases.resize(self.trajectories.len(), None);
        self.leases[index] = lease;
        self.redirect(index, launch.centroid, launch.body.velocity);
        self.trajectories[index].falls = launch.falls;
        let (margin, turns) = (lease.map_or(0.0, |lease| lease.margin), !self.spins.is_empty());
        self.trajectories[index].radius = launch.radius + margin;
        if let Some(outline) = self.outlines.get(index) {
            self.half_extents[index] = outline.half_extent(turns) + margin;
            self.uprights[index] = if margin > 0.0 && !self.trajectories[index].round {
                DVec2::NEG_ONE
            } else {
                outline.upright(turns)
            };
        }
        if let Some(spin) = self.spins.get_mut(index) {
            *spin = spin.relaunched(launch.angle, launch.body.spin, self.now);
        }
        let prediction = &mut self.predictions[index];
        prediction.rattles = 0;
        let Some(level) = self.layout.levels.get(prediction.level as usize) else { return };
        if !level.room(prediction.cell).holds(&Aabb::around(launch.centroid, DVec2::ZERO)) {
            self.cells.remove(level.slot(prediction.cell), index as u32);
            prediction.cell = level.locate(launch.centroid);
            self.cells.insert(level.slot(prediction.cell), index as u32);
        }
    }

    pub fn look_ahead(&mut self, index: usize, state: &State) {
        self.predict(index, state);
        if self.credit < 0 {
            self.predict_all(state);
        }
    }

    /// Lists the solid bodies that may meet a box now. The list does not depend on the grids, but its
    /// order does.
    pub fn list_meeting(&mut self, bounds: &Aabb, found: &mut Vec<u32>) {
        self.neighbours.0[0].clear();
        for level in &self.layout.levels {
            let (low, high) = level.around_loosely(bounds);
            for row in low[1]..=high[1] {
                let run = level.slot([low[0], row])..level.slot([high[0], row]) + 1;
                self.cells.gather(run, &mut self.neighbours.0[0]);
            }
        }
        let (trajectories, half_extents) = (&self.trajectories[..], &self.half_extents[..]);
        let (now, pull) = (self.now, self.pull);
        self.neighbours.0[0].retain(|index| {
            let (trajectory, half) = (&trajectories[index], half_extents.get(index).copied());
            let centre = trajectory.at(now, pull).0;
            bounds.meets(&Aabb::around(centre, half.unwrap_or(DVec2::splat(trajectory.radius))))
        });
        found.clear();
        found.extend(self.neighbours.0[0].as_slice());
    }

    /// Drops from a list of neighbours those that the body's own island keeps it clear of.
    #[inline(never)]
    pub(super) fn keep_strangers(&mut self, list: usize, island: u32) {
        let (leases, trajectories) = (&self.leases[..], &self.trajectories[..]);
        self.neighbours.0[list].retain(|other| {
            trajectories[other].moves() & leases[other].is_none_or(|lease| lease.island != island)
        });
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::geometry::Shape;
    use crate::sim::model::{Body, Settings};

    #[test]
    fn the_grids_are_fitted_anew_to_an_island_that_has_crowded_into_one_cell() {
        let place = |k: usize| DVec2::new((k % 20) as f64, (k / 20) as f64);
        let ball = |k| Body::new(Shape::circle(0.4).unwrap(), place(k) * 100.0).settled();
        let state = State::new(Settings::default(), Arc::new((0..400).map(ball).collect()));
        let mut exact = Exact::new(&state);
        exact.predict_all(&state);
        for k in 0..400 {
            let body = state.solver_body(k);
            let launch = Launch { centroid: place(k), angle: 0.0, radius: 0.4, body, falls: false };
            exact.launch(k, launch, Some(Lease { island: 0, until: 1.0, margin: 0.0 }));
        }
        let listed = |exact: &mut Exact| {
            exact.list_neighbours(210, 0);
            exact.neighbours.0[0].count()
        };
        assert_eq!(listed(&mut exact), 399);
        (0..400).for_each(|k| exact.look_ahead(k, &state));
        assert!(listed(&mut exact) < 20);
    }
}
