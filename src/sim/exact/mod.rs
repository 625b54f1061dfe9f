//! The event-driven solver, which jumps from impact to impact.
//!
//! Each body has a trajectory, which holds from its own last impact, and one prediction: the next
//! event that it expects. A prediction that names another body remembers the version of that body's
//! trajectory, and is made again if it turns out to be stale. Looking at the world reads the
//! trajectories and changes nothing, which is why a run does not depend on the frame rate.

mod cast;
mod cells;
mod cluster;
mod event;
mod footings;
mod gather;
mod grids;
mod pair;
mod predict;
mod prefetch;
mod queue;
mod resolve;
mod rest;
mod scan;
mod spin;
mod storage;
mod substep;
mod trajectory;

use glam::DVec2;

use super::broad::Layout;
use super::model::{Motion, Observer, Scratch, SolverBody, State, WarningKind};
use super::prefetch::fetch_at;
use super::tolerances::{
    COARSE, ELASTIC_RATTLES, LOSSY_RATTLES, LOSSY_REST, SPIN_NOISE, STALLED_EVENTS,
    STALLED_EVENTS_PER_BODY, WORK_PER_EVENT, slop, squeeze_allowance,
};
use cells::Cells;
use event::Event;
pub(super) use footings::Footings;
use queue::{EventQueue, Front};
use spin::Spin;
pub(super) use storage::Exact;
use storage::{Material, Prediction};
pub(super) use substep::Launch;
use trajectory::{Outline, Trajectory};

/// How far ahead a pass over all the bodies asks for them.
const SHOWN_AHEAD: usize = 32;

impl Exact {
    pub fn new(state: &mut State) -> Self {
        let mut exact = Self::unplanned(state);
        let touching = exact.predict_all(state);
        if exact.gravity != DVec2::ZERO {
            exact.settle_all(&touching, state);
        }
        exact
    }

    /// With the bodies' motions, but no grids and no predictions.
    fn unplanned(state: &State) -> Self {
        let count = state.bodies.len();
        let trajectory = |index: usize| {
            let figure = state.centred_figure(index);
            let body @ SolverBody { velocity, inverse_mass, .. } = state.solver_body(index);
            let (radius, round) = (figure.outer_radius(), figure.circle_radius().is_some());
            let (position, falls) = (figure.position, body.moves());
            Trajectory {
                position,
                velocity,
                since: 0.0,
                radius,
                inverse_mass,
                version: 0,
                round,
                falls,
                is_centred: state.bodies[index].shape.centroid() == DVec2::ZERO,
            }
        };
        let spin = |index: usize| match (state.moves(index), &state.motions[index]) {
            (true, motion) => {
                Spin::new(motion.angle, motion.spin, state.bodies[index].inertia().recip())
            }
            (false, motion) => Spin::new(motion.angle, 0.0, 0.0),
        };
        let trajectories: Vec<Trajectory> = (0..count).map(trajectory).collect();
        let inverse_masses = trajectories
            .iter()
            .filter(|trajectory| trajectory.moves())
            .map(|trajectory| trajectory.inverse_mass);
        let squeezes = squeeze_allowance(
            inverse_masses.clone().fold(0.0, f64::max)
                / inverse_masses.fold(f64::INFINITY, f64::min),
        );
        let has_own = state.bodies.iter().any(|body| body.restitution.or(body.friction).is_some());
        let (restitution, friction) = (state.settings.restitution, state.settings.friction);
        let (lossy, all_round) = (!state.is_elastic(), trajectories.iter().all(|body| body.round));
        let outlines: Vec<Outline> =
            (0..if all_round { 0 } else { count }).map(|index| Outline::of(state, index)).collect();
        let each_outline = |measure: fn(&Outline, bool) -> DVec2| {
            let turns = (0..count).map(|index| state.settings.rotation && state.moves(index));
            outlines.iter().zip(turns).map(|(outline, turns)| measure(outline, turns)).collect()
        };
        Self {
            origin: state.time,
            now: 0.0,
            gravity: state.settings.gravity,
            all_centred: trajectories.iter().all(|body| body.is_centred),
            trajectories,
            predictions: vec![Prediction::default(); count],
            half_extents: each_outline(Outline::half_extent),
            uprights: each_outline(Outline::upright),
            outlines,
            spins: (0..if state.settings.rotation { count } else { 0 }).map(spin).collect(),
            substep: None,
            resting: (0.0, 0.0),
            supports: Default::default(),
            layout: Layout::default(),
            cells: Cells::default(),
            queue: EventQueue::new(count),
            material: (!has_own).then_some(Material { restitution, friction }),
            squeezes,
            most_rattles: squeezes + if lossy { LOSSY_RATTLES } else { ELASTIC_RATTLES },
            lossy,
            work: 0,
            allowance: 0,
            credit: 0,
            stalled: 0,
            neighbours: Scratch::default(),
            doubts: Scratch::default(),
            cluster: Scratch::default(),
            level: state.level,
        }
    }

    /// Puts to rest what starts in balance, so that it stays exactly where it was placed.
    fn settle_all(&mut self, touching: &[usize], state: &mut State) {
        let mut cluster = std::mem::take(&mut self.cluster.0);
        let mut seen = vec![false; self.trajectories.len()];
        for &index in touching {
            if !seen[index] {
                self.predictions[index].next = Event::Review.pack();
                self.gather(&mut cluster, index, LOSSY_REST, state);
                cluster.members.iter().for_each(|member| seen[member.index] = true);
                self.settle(&mut cluster, state);
                self.commit(&mut cluster, false, state);
            }
        }
    }

    /// A running count of the neighbours and contacts visited.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// Runs toward `target` and says whether it got there, or why `stepped` must take over.
    pub fn run_until(
        &mut self,
        state: &mut State,
        target: f64,
        observer: &mut dyn Observer,
    ) -> Result<bool, WarningKind> {
        let (mut end, mut outcome) = (target, Ok(true));
        while let Some((time, index)) =
            self.next_event().filter(|&(time, _)| self.origin + time <= end)
        {
            self.stalled = if time > self.now { 0 } else { self.stalled + 1 };
            debug_assert!(time >= self.now, "events come in order of time");
            self.now = time;
            let worked = self.work;
            if let Err(cause) = self.handle(index, state, observer) {
                (end, outcome) = (self.moment(), Err(cause));
                break;
            }
            if self.credit < 0 {
                self.predict_all(state);
            }
            // Other events at this same time are still handled, so that the state is complete.
            if observer.should_stop(1 + (self.work - worked) / WORK_PER_EVENT)
                && self.moment() < end
            {
                (end, outcome) = (self.moment(), Ok(false));
            }
        }
        state.time = end;
        let time = if outcome.is_ok() { self.now.max(end - self.origin) } else { self.now };
        self.book_support(time, state);
        self.show(time, state);
        outcome
    }

    /// The time and the body of the next event.
    #[inline(always)]
    fn next_event(&mut self) -> Option<(f64, usize)> {
        loop {
            match self.queue.front(self.level) {
                Front::Due(time, body) => return Some((time, body)),
                Front::MovedUp => self.prefetch(),
                Front::Changed => {}
                Front::Empty => return None,
            }
        }
    }

    /// Writes every moving body's motion at a time to the world.
    fn show(&self, time: f64, state: &mut State) {
        if self.spins.is_empty() && self.all_centred {
            return show_translations(&self.trajectories, time, self.gravity, &mut state.motions);
        }
        for (index, trajectory) in self.trajectories.iter().enumerate() {
            fetch_at(&self.trajectories, index + SHOWN_AHEAD);
            fetch_at(&state.motions, index + SHOWN_AHEAD);
            if !trajectory.moves() {
                continue;
            }
            let (motion, (centroid, velocity)) =
                (&mut state.motions[index], trajectory.at(time, self.gravity));
            if let Some(spin) = self.spins.get(index) {
                (motion.angle, motion.spin) = (spin.angle(time), spin.degrees);
            }
            motion.velocity = velocity;
            motion.position = match self.outlines.get(index).filter(|_| !trajectory.is_centred) {
                None => centroid,
                Some(outline) if outline.angle == motion.angle => outline.position_for(centroid),
                Some(_) => centroid - state.bodies[index].centroid_offset(motion.angle),
            };
            self.check_clock(index, time, state);
        }
    }

    /// Changes the rate at which a body turns, to so many radians a second, after an impact at the
    /// speed `approach`.
    fn respin(&mut self, index: usize, radians: f64, approach: f64, state: &mut State) {
        // A flat hit must leave a body exactly flat.
        let is_noise = radians.abs() * self.trajectories[index].radius < approach * SPIN_NOISE;
        let radians = if is_noise { 0.0 } else { radians };
        let Some(old) = self.spins.get(index).filter(|old| old.radians != radians) else { return };
        let new = old.changed(radians, self.now);
        self.check_clock(index, self.now, state);
        self.spins[index] = new;
    }

    /// Warns if a body turns a good way within the rounding of the time.
    #[inline]
    fn check_clock(&self, index: usize, time: f64, state: &mut State) {
        let Some(spin) = self.spins.get(index) else { return };
        let error = slop(spin.radians.abs(), 0.0);
        if time * error > COARSE && !self.trajectories[index].round {
            let trusted_until = COARSE / error;
            state.warn(
                self.origin + trusted_until.max(self.trajectories[index].since),
                WarningKind::SpinTooFast,
            );
        }
    }

    #[inline]
    fn handle(
        &mut self,
        index: usize,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Result<(), WarningKind> {
        if self.stalled > STALLED_EVENTS + STALLED_EVENTS_PER_BODY * self.trajectories.len() {
            return Err(WarningKind::Stalled);
        }
        match self.predictions[index].next.unpack() {
            Event::Body { index: other, version }
                if self.trajectories[other as usize].version == version =>
            {
                if !self.bounce_pair(index, other as usize, state, observer) {
                    self.resolve_cluster(index, state, observer)?;
                }
            }
            Event::Boundary(_) => self.resolve_cluster(index, state, observer)?,
            Event::Cross(side) => {
                self.cross(index, side);
                self.predict(index, state);
            }
            Event::Review | Event::Body { .. } => drop(self.predict(index, state)),
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        let lines = self
            .layout
            .levels
            .iter()
            .flat_map(|level| &level.lines)
            .map(|lines| 4 * size_of_val(&lines[..]));
        size_of::<Self>()
            + size_of_val(&self.trajectories[..])
            + size_of_val(&self.predictions[..])
            + size_of_val(&self.outlines[..])
            + size_of_val(&self.half_extents[..])
            + size_of_val(&self.uprights[..])
            + size_of_val(&self.spins[..])
            + self.substep.as_ref().map_or(0, |substep| substep.footings.bytes())
            + self.supports().count() * size_of::<[DVec2; 4]>()
            + lines.sum::<usize>()
            + self.cells.bytes()
            + self.queue.bytes()
    }
}

/// For bodies that do not turn, and whose positions are their centroids.
#[inline(never)]
fn show_translations(paths: &[Trajectory], time: f64, gravity: DVec2, motions: &mut [Motion]) {
    for (path, motion) in paths.iter().zip(motions).filter(|(path, _)| path.moves()) {
        (motion.position, motion.velocity) = path.at(time, gravity);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::geometry::Shape;
    use crate::sim::model::{Body, Impact, Settings};

    /// No scene is known that gets this far, since bodies that are too near to be timed count as
    /// touching.
    #[test]
    fn a_clock_that_has_stalled_hands_over() {
        let ball = |x: f64| Body::new(Shape::circle(1.0).unwrap(), DVec2::X * x).settled();
        let bodies = vec![ball(0.0).with_velocity(DVec2::X), ball(2.0)];
        let mut state = State::new(Settings::default(), Arc::new(bodies));
        let mut exact = Exact::new(&mut state);
        exact.stalled = STALLED_EVENTS + 2 * STALLED_EVENTS_PER_BODY;
        let outcome = exact.run_until(&mut state, 1.0, &mut |_: &Impact| {});
        assert_eq!(outcome, Err(WarningKind::Stalled));
    }
}
