//! The event-driven solver, which jumps from impact to impact.
//!
//! Each body has a trajectory, which holds from its own last impact, and one prediction: the next
//! event that it expects. A prediction that names another body remembers the version of that body's
//! trajectory, and is made again if it turns out to be stale. Looking at the world reads the
//! trajectories and changes nothing, which is why a run does not depend on the frame rate.

mod cells;
mod cluster;
mod predict;
mod prefetch;
mod queue;
mod resolve;
mod storage;
mod trajectory;

use super::broad::Layout;
use super::impact::bounce;
use super::model::{Encounter, Observer, Party, Scratch, SolverBody, State, WarningKind};
use super::tolerances::{
    ELASTIC_RATTLES, LOSSY_RATTLES, STALLED_EVENTS, STALLED_EVENTS_PER_BODY, speed_noise,
    squeeze_allowance,
};
use crate::geometry::query::{Contact, contact};
use cells::Cells;
use queue::EventQueue;
pub(super) use storage::Exact;
use storage::{Event, Prediction};
use trajectory::{Outline, Trajectory};

/// The bodies whose trajectories the processor keeps close at hand. With more, it pays to fetch ahead.
const FITS_THE_CACHE: usize = 3_000;

impl Exact {
    pub fn new(state: &State) -> Self {
        let count = state.bodies.len();
        let trajectory = |index: usize| {
            let figure = state.centred_figure(index);
            let SolverBody { velocity, inverse_mass, .. } = state.solver_body(index);
            let (radius, round) = (figure.outer_radius(), figure.circle_radius().is_some());
            let position = figure.position;
            Trajectory { position, velocity, since: 0.0, radius, inverse_mass, version: 0, round }
        };
        let trajectories: Vec<Trajectory> = (0..count).map(trajectory).collect();
        let inverse_masses = trajectories
            .iter()
            .filter(|trajectory| trajectory.moves())
            .map(|trajectory| trajectory.inverse_mass);
        let mass_ratio = inverse_masses.clone().fold(0.0, f64::max)
            / inverse_masses.fold(f64::INFINITY, f64::min);
        let own = || state.bodies.iter().filter_map(|body| body.restitution);
        let lossy = own().chain([state.settings.restitution]).any(|restitution| restitution < 1.0);
        let with_outlines =
            if trajectories.iter().all(|trajectory| trajectory.round) { 0 } else { count };
        let mut exact = Self {
            origin: state.time,
            now: 0.0,
            gravity: state.settings.gravity,
            trajectories,
            predictions: vec![Prediction::default(); count],
            outlines: (0..with_outlines).map(|index| Outline::of(state, index)).collect(),
            layout: Layout::default(),
            cells: Cells::default(),
            queue: EventQueue::new(count),
            restitution: own().next().is_none().then_some(state.settings.restitution),
            most_rattles: squeeze_allowance(mass_ratio)
                + if lossy { LOSSY_RATTLES } else { ELASTIC_RATTLES },
            lossy,
            allowance: 0,
            credit: 0,
            stalled: 0,
            neighbours: Scratch::default(),
            cluster: Scratch::default(),
        };
        exact.plan_grids(state);
        exact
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
            self.queue.peek().filter(|&(time, _)| self.origin + time <= end)
        {
            self.stalled = if time > self.now { 0 } else { self.stalled + 1 };
            debug_assert!(time >= self.now, "events come in order of time");
            self.now = time;
            if self.trajectories.len() > FITS_THE_CACHE {
                self.prefetch();
            }
            if let Err(cause) = self.handle(index, state, observer) {
                (end, outcome) = (self.moment(), Err(cause));
                break;
            }
            // Other events at this same time are still handled, so that the state is complete.
            if observer.should_stop(1) && self.moment() < end {
                (end, outcome) = (self.moment(), Ok(false));
            }
        }
        state.time = end;
        let time = if outcome.is_ok() { self.now.max(end - self.origin) } else { self.now };
        for (index, trajectory) in self.trajectories.iter().enumerate() {
            if trajectory.moves() {
                let (motion, (centroid, velocity)) =
                    (&mut state.motions[index], trajectory.at(time, self.gravity));
                let outline = self.outlines.get(index).filter(|_| !trajectory.round);
                motion.position =
                    outline.map_or(centroid, |outline| outline.position_for(centroid));
                motion.velocity = velocity;
            }
        }
        outcome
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
        match self.predictions[index].next {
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
        if self.credit < 0 {
            self.plan_grids(state);
        }
        Ok(())
    }

    /// Bounces two moving bodies that touch nothing else, which is the common case. Predicting
    /// their next events shows at no extra cost whether they do. If so the bounce is undone, and
    /// the answer is `false`.
    #[inline]
    fn bounce_pair(
        &mut self,
        a: usize,
        b: usize,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> bool {
        let old = [self.trajectories[a], self.trajectories[b]];
        let [(at_a, velocity_a), (at_b, velocity_b)] =
            [old[0].at(self.now, self.gravity), old[1].at(self.now, self.gravity)];
        // The direction of the impulse, its length, and the point.
        let (direction, span, point) = if old[0].round && old[1].round {
            let span = old[0].radius + old[1].radius;
            (at_b - at_a, span, at_a + (at_b - at_a) * (old[0].radius / span))
        } else {
            let (first, second) = (self.body_now(a), self.body_now(b));
            let slop = first.relative_motion(&second, self.now).slop;
            match contact(&self.figure(&first), &self.figure(&second), slop) {
                Contact { corner: None, normal, point, .. } => (normal, 1.0, point),
                _ => return false,
            }
        };
        let speed = direction.dot(velocity_b - velocity_a) / span;
        if !old[1].moves()
            || speed >= -speed_noise(velocity_a, velocity_b)
            || self.predictions[a].rattles >= self.most_rattles
        {
            return false;
        }
        let restitution = self.restitution.unwrap_or_else(|| state.restitution(a, Some(b)));
        let before = [old[0].solver_body(velocity_a), old[1].solver_body(velocity_b)];
        let response = bounce(before, direction, span, restitution);
        self.redirect(a, at_a, response.after[0].velocity);
        self.redirect(b, at_b, response.after[1].velocity);
        // Each body touches the other. A second touch means that they are part of a cluster.
        if self.predict(a, state) > 1 || self.predict(b, state) > 1 {
            self.trajectories[a] = Trajectory { version: old[0].version.wrapping_add(2), ..old[0] };
            self.trajectories[b] = Trajectory { version: old[1].version.wrapping_add(2), ..old[1] };
            self.predict(b, state);
            self.predictions[a].next =
                Event::Body { index: b as u32, version: self.trajectories[b].version };
            return false;
        }
        self.count_rattle(a, old[0].since, speed);
        self.count_rattle(b, old[1].since, speed);
        let (time, moment) = (self.origin + self.now, self.moment());
        let encounter = Encounter { time, moment, first: a, second: Party::Body(b), point };
        state.record_impact(encounter, &response, observer);
        true
    }

    pub fn bytes(&self) -> usize {
        let lines = self
            .layout
            .levels
            .iter()
            .flat_map(|level| &level.lines)
            .map(|lines| 2 * size_of_val(&lines[..]));
        size_of::<Self>()
            + size_of_val(&self.trajectories[..])
            + size_of_val(&self.predictions[..])
            + size_of_val(&self.outlines[..])
            + lines.sum::<usize>()
            + self.cells.bytes()
            + self.queue.bytes()
    }
}
