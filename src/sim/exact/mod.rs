//! The event-driven solver, which jumps from impact to impact.
//!
//! Each body has a trajectory, which holds from its own last impact, and one prediction: the next
//! event that it expects. A prediction that names another body remembers the version of that body's
//! trajectory, and is made again if it turns out to be stale. Looking at the world reads the
//! trajectories and changes nothing, which is why a run does not depend on the frame rate.

mod cast;
mod cells;
mod event;
mod gather;
mod grids;
mod lasting;
mod lease;
mod pair;
mod predict;
mod prefetch;
mod queue;
mod resolve;
mod retime;
mod scan;
mod spin;
mod storage;
mod table;
mod trajectory;

use glam::DVec2;

use super::broad::Layout;
use super::model::{Account, Material, Motion, Observer, Scratch, SolverBody, State, WarningKind};
use super::prefetch::fetch_at;
use super::tolerances::{COARSE, WORK_PER_EVENT, slop};
use cells::Cells;
use event::Event;
pub(super) use lease::Launch;
use queue::{EventQueue, Front};
use spin::Spin;
use storage::Prediction;
pub(super) use storage::{Exact, Lease};
use trajectory::{Outline, Pull, Trajectory};

/// How far ahead a pass over all the bodies asks for them.
const SHOWN_AHEAD: usize = 32;
/// Lossy rattles in a row that mean a collapse. Any rattle is looked into after each so many.
const RATTLES: u32 = 500;
/// Events at one reading of the clock that mean it has stalled: a base, and so many for each body.
const STALLED_EVENTS: usize = 100_000;
const STALLED_EVENTS_PER_BODY: usize = 64;
/// A share of the fastest approach in an instant. A spin that moves the rim more slowly is rounding.
const SPIN_NOISE: f64 = 1e-13;

/// Bodies that must go on from the present instant as an island.
#[derive(Debug, PartialEq)]
pub(super) struct Handover {
    pub bodies: Vec<usize>,
    /// `None` if they have only met an island that is there already.
    pub cause: Option<WarningKind>,
}

impl Exact {
    /// With the bodies' motions. Nothing happens until [`Exact::predict_all`] has been called.
    pub fn new(state: &State) -> Self {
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
        let spin = |index: usize| match (state.turns(index), &state.motions[index]) {
            (true, motion) => {
                Spin::new(motion.angle, motion.spin, state.bodies[index].inertia().recip())
            }
            (false, motion) => Spin::new(motion.angle, 0.0, 0.0),
        };
        let trajectories: Vec<Trajectory> = (0..count).map(trajectory).collect();
        let has_own = state.bodies.iter().any(|body| body.restitution.or(body.friction).is_some());
        let (restitution, friction) = (state.settings.restitution, state.settings.friction);
        let all_round = trajectories.iter().all(|body| body.round);
        let outlines: Vec<Outline> =
            (0..if all_round { 0 } else { count }).map(|index| Outline::of(state, index)).collect();
        let each_outline = |measure: fn(&Outline, bool) -> DVec2| {
            let turns = (0..count).map(|index| state.turns(index));
            outlines.iter().zip(turns).map(|(outline, turns)| measure(outline, turns)).collect()
        };
        let any_turns = state.settings.rotation || (0..count).any(|index| state.turns(index));
        let pull = match (state.settings.gravity, state.settings.table_friction) {
            (DVec2::ZERO, 0.0) => Pull::None,
            (DVec2::ZERO, slowing) => Pull::Table(slowing),
            (gravity, _) => Pull::Gravity(gravity),
        };
        Self {
            pull,
            rubbed: Account::default(),
            has_sticky_or_soft: state.has_sticky_or_soft(),
            origin: state.time,
            now: 0.0,
            gravity: state.settings.gravity,
            all_centred: trajectories.iter().all(|body| body.is_centred),
            trajectories,
            predictions: vec![Prediction::default(); count],
            half_extents: each_outline(Outline::half_extent),
            uprights: each_outline(Outline::upright),
            outlines,
            spins: (0..if any_turns { count } else { 0 }).map(spin).collect(),
            leases: Vec::new(),
            retimes: !matches!(pull, Pull::None) || restitution < 1.0 || friction > 0.0,
            layout: Layout::default(),
            cells: Cells::default(),
            queue: EventQueue::new(count),
            material: (!has_own).then_some(Material { restitution, friction }),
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

    /// Takes the events up to the time `until` of its own clock, and up to the world's time `end`.
    /// If `observer` has had enough, `end` is brought forward to the present.
    pub fn run_until(
        &mut self,
        until: f64,
        end: &mut f64,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Result<(), Handover> {
        while let Some((time, index)) =
            self.next_event().filter(|&(time, _)| time <= until && self.origin + time <= *end)
        {
            self.stalled = if time > self.now { 0 } else { self.stalled + 1 };
            self.now = time;
            let worked = self.work;
            self.handle(index, state, observer)?;
            if self.credit < 0 {
                self.predict_all(state);
            }
            // Other events at this same time are still handled, so that the state is complete.
            if observer.should_stop(1 + (self.work - worked) / WORK_PER_EVENT) {
                *end = end.min(self.moment());
            }
        }
        Ok(())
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
    pub fn show(&self, time: f64, state: &mut State) {
        if self.spins.is_empty() && self.all_centred {
            return show_translations(&self.trajectories, time, self.pull, &mut state.motions);
        }
        for (index, trajectory) in self.trajectories.iter().enumerate() {
            fetch_at(&self.trajectories, index + SHOWN_AHEAD);
            fetch_at(&state.motions, index + SHOWN_AHEAD);
            if !trajectory.moves() {
                continue;
            }
            let (motion, (centroid, velocity)) =
                (&mut state.motions[index], trajectory.at(time, self.pull));
            if let Some(spin) = self.spin_at(index, time).filter(|it| it.inverse_inertia > 0.0) {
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
    ) -> Result<(), Handover> {
        if self.stalled > STALLED_EVENTS + STALLED_EVENTS_PER_BODY * self.trajectories.len() {
            self.stalled = 0;
            return Err(Handover { bodies: vec![index], cause: Some(WarningKind::Stalled) });
        }
        match self.predictions[index].next.unpack() {
            Event::Body { index: other, version }
                if self.trajectories[other as usize].version == version =>
            {
                let lead = if self.retimes { self.retime(index, state) } else { index };
                let other = if lead == index { other as usize } else { index };
                if self.island_of(lead).or(self.island_of(other)).is_some() {
                    return Err(Handover { bodies: vec![lead, other], cause: None });
                }
                if !self.bounce_pair(lead, other, state, observer) {
                    self.resolve_cluster(lead, state, observer)?;
                }
            }
            Event::Boundary(_) => {
                if self.retimes {
                    self.retime(index, state);
                }
                self.resolve_cluster(index, state, observer)?;
            }
            Event::Stop => self.stop(index, state),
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
            + size_of_val(&self.leases[..])
            + lines.sum::<usize>()
            + self.cells.bytes()
            + self.queue.bytes()
    }
}

/// For bodies that do not turn, and whose positions are their centroids.
#[inline(never)]
fn show_translations(paths: &[Trajectory], time: f64, pull: Pull, motions: &mut [Motion]) {
    for (path, motion) in paths.iter().zip(motions).filter(|(path, _)| path.moves()) {
        (motion.position, motion.velocity) = path.at(time, pull);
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
        let mut exact = Exact::new(&state);
        exact.predict_all(&state);
        exact.stalled = STALLED_EVENTS + 2 * STALLED_EVENTS_PER_BODY;
        let outcome = exact.run_until(1.0, &mut 1.0, &mut state, &mut |_: &Impact| {});
        assert_eq!(outcome, Err(Handover { bodies: vec![0], cause: Some(WarningKind::Stalled) }));
    }
}
