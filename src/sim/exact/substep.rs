//! Taking the impacts of one sub-step of `stepped`, in order of time.
//!
//! The contact solver has just given each supported body the velocity that its contacts allow, and
//! such a body now goes straight. The others fall. Impacts among them are found and solved just as
//! under `exact`, except that a slow approach is let pass: the contact solver stops it at the start
//! of the next sub-step. [`Exact::leeway`] draws that line, for both.

use glam::DVec2;

use super::footings::Footings;
use super::spin::Spin;
use super::storage::{Exact, Material};
use crate::geometry::query::{Leeway, NEVER};
use crate::sim::model::{Observer, SolverBody, State};
use crate::sim::tolerances::{
    AGITATED_RESTING, CALM, CREEP_TIME, FREE_RESTING, LOSSY_RESTING, MOST_SINKING, RATTLE, RESTING,
    SEAM, SIDEWAYS_RESTING, STACKED_RESTING, SUBSTEP_RATTLES, rest_overlap,
};

#[derive(Clone, Debug)]
pub(super) struct Substep {
    pub length: f64,
    /// The end of the whole step.
    pub moment: f64,
    pub footings: Footings,
    /// The bodies whose paths have changed in this sub-step.
    pub struck: Vec<usize>,
    /// The bodies that will have left their cells by the end of this sub-step.
    leavers: Vec<usize>,
    /// The length of the gravity vector.
    weight: f64,
    /// Whether the run has had more bounces in a step than it could follow.
    hurried: bool,
}

/// Where a body is, and how it moves.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Launch {
    pub centroid: DVec2,
    /// Degrees.
    pub angle: f64,
    pub body: SolverBody,
    pub falls: bool,
}

impl Substep {
    /// A body that rattles on and on is being pressed against something. `squeezes` of its rattles
    /// may be rightly due to the masses, but a run that is in a hurry does not wait for those.
    pub fn note_rattles(&mut self, index: usize, rattles: u32, squeezes: u32, speed: f64) {
        if self.hurried && rattles >= SUBSTEP_RATTLES {
            self.footings.slacken(index, 2.0 * speed.abs());
        } else if rattles >= SUBSTEP_RATTLES + squeezes {
            self.footings.slacken(index, RATTLE * self.footings.inner_radii[index] / self.length);
        }
    }

    /// Leaves an approach to the contact solver, as far as that lets the body sink in only a little.
    pub fn let_pass(&mut self, index: usize, approach: f64) {
        let most = MOST_SINKING * self.footings.inner_radii[index] / self.length;
        self.footings.slacken(index, (2.0 * approach).min(most));
    }
}

impl Exact {
    pub fn for_substeps(state: &State) -> Self {
        let substep = Substep {
            length: state.settings.dt,
            moment: state.time,
            footings: Footings::of(state),
            struck: Vec::new(),
            weight: state.settings.gravity.length(),
            hurried: false,
            leavers: Vec::new(),
        };
        // With no credit, the grids are planned when they are first needed.
        Self { substep: Some(substep), credit: -1, ..Self::unplanned(state) }
    }

    fn substep_mut(&mut self) -> &mut Substep {
        self.substep.as_mut().expect("it was made for sub-steps")
    }

    fn substep(&self) -> &Substep {
        self.substep.as_ref().expect("it was made for sub-steps")
    }

    pub fn footings(&self) -> &Footings {
        &self.substep().footings
    }

    pub fn footings_mut(&mut self) -> &mut Footings {
        &mut self.substep_mut().footings
    }

    /// Sets the length of the sub-steps of a step that ends at `moment`.
    pub fn begin_step(&mut self, length: f64, moment: f64, hurried: bool) {
        let substep = self.substep_mut();
        (substep.length, substep.moment, substep.hurried) = (length, moment, hurried);
    }

    /// The approaches of a body and another, or a wall, that are lasting contact and not impacts.
    /// They are those whose bounce would be over within a few sub-steps. Under `exact` there are none.
    #[inline]
    pub fn leeway(&self, state: &State, a: usize, b: Option<usize>) -> Leeway {
        let Some(substep) = &self.substep else { return Leeway::default() };
        let moving = |index: usize| self.trajectories[index].moves().then_some(index);
        let (first, second) = match (moving(a), b.and_then(moving)) {
            (Some(a), Some(b)) => (a, b),
            (a, b) => a.or(b).map_or((0, 0), |only| (only, only)),
        };
        let footings @ Footings { supported, stacked, tangled, slack, agitation, .. } =
            &substep.footings;
        let (h, slack) = (substep.length, slack[first].max(slack[second]));
        let mut leeway = Leeway { anyway: slack, duration: h, ..Leeway::default() };
        let Material { restitution, friction } = self.material(state, a, b);
        let loss = 1.0 - restitution;
        if tangled[first] && tangled[second] {
            leeway.anyway = NEVER;
        } else if let Some(size) = footings.supported_size(a, b) {
            // A box that friction holds in place does not rattle against its neighbours.
            let is_box = |index: usize| supported[index] && !self.trajectories[index].round;
            let held = if is_box(first) || is_box(second) { friction.min(1.0) } else { 0.0 };
            // Nor is it worth following every bounce of a lossy crowd as it collapses.
            let agitation = (agitation[first].max(agitation[second]) - CALM).max(0.0);
            let lossy = LOSSY_RESTING + AGITATED_RESTING * agitation;
            // Within a pile, a slow approach is the contact solver's own error.
            let jostling = if stacked[first] && stacked[second] { STACKED_RESTING } else { 0.0 };
            let share = SIDEWAYS_RESTING + lossy * loss * loss + RESTING * held + jostling;
            leeway.along = self.gravity * (RESTING * h);
            let creep = rest_overlap(size) / h.max(CREEP_TIME) * (SIDEWAYS_RESTING + loss * loss);
            leeway.anyway += creep.max(substep.weight * h * share);
            leeway.graze = SEAM * rest_overlap(size) + RESTING * substep.weight * h * h;
        } else if first == second {
            leeway.along = self.gravity * (h * (FREE_RESTING + RESTING * loss));
        }
        leeway
    }

    /// Starts a sub-step at the world's time `start`. Every moving body must then be launched.
    pub fn begin_substep(&mut self, start: f64) {
        (self.origin, self.now) = (start, 0.0);
        self.substep_mut().struck.clear();
        self.queue.restart(self.substep().length);
    }

    #[inline]
    pub fn launch(&mut self, index: usize, Launch { centroid, angle, body, falls }: Launch) {
        let trajectory = &mut self.trajectories[index];
        (trajectory.position, trajectory.velocity) = (centroid, body.velocity);
        (trajectory.since, trajectory.version, trajectory.falls) = (0.0, 0, falls);
        if let Some(spin) = self.spins.get_mut(index) {
            *spin = Spin::in_radians(angle, body.spin, body.inverse_inertia);
        }
        self.predictions[index].rattles = 0;
        self.follow_launch(index);
    }

    /// Moves a body to the cell that it was launched in, and notes if it will leave that.
    #[inline(always)]
    fn follow_launch(&mut self, index: usize) {
        let (trajectory, prediction) = (&self.trajectories[index], &mut self.predictions[index]);
        let Some(level) = self.layout.levels.get(prediction.level as usize) else { return };
        let holds = |cell, point: DVec2| {
            let room = level.room(cell);
            (room.min.cmple(point) & point.cmplt(room.max)).all()
        };
        if !holds(prediction.cell, trajectory.position) {
            self.cells.remove(level.slot(prediction.cell), index as u32);
            prediction.cell = level.locate(trajectory.position);
            self.cells.insert(level.slot(prediction.cell), index as u32);
        }
        let substep = self.substep.as_mut().expect("it was made for sub-steps");
        if !holds(prediction.cell, trajectory.at(substep.length, self.gravity).0) {
            substep.leavers.push(index);
        }
    }

    /// Takes the impacts of the sub-step, and returns how much of it passed before the work reached
    /// `limit`. Those of a body are looked for only if it is `alert`, or once it is struck.
    pub fn drift(
        &mut self,
        alert: &[bool],
        limit: u64,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> f64 {
        let length = self.substep_mut().length;
        if self.credit < 0 {
            self.plan_grids(state);
            self.substep_mut().leavers.clear();
            for index in (0..alert.len()).filter(|&index| state.moves(index)) {
                self.follow_launch(index);
            }
        }
        let mut leavers = std::mem::take(&mut self.substep_mut().leavers);
        leavers.retain(|&index| !alert[index]);
        for index in (0..alert.len()).filter(|&index| alert[index]).chain(leavers) {
            if self.work > limit {
                return 0.0;
            }
            self.predict(index, state);
        }
        while let Some((time, index)) = self.next_event() {
            self.now = time;
            if self.work > limit || observer.is_abandoned() {
                return time;
            }
            let outcome = self.handle(index, state, observer);
            debug_assert!(outcome.is_ok(), "a sub-step has no solver to hand over to");
        }
        length
    }

    /// The bodies whose paths have changed since they were launched.
    pub fn struck(&self) -> &[usize] {
        &self.substep().struck
    }

    /// For a body that was struck since it was launched at `angle`: its centroid, how far it has
    /// turned in radians, and its motion, all at `time` into the sub-step.
    #[inline]
    pub fn landing(&self, index: usize, angle: f64, time: f64) -> (DVec2, f64, SolverBody) {
        let (centroid, velocity) = self.trajectories[index].at(time, self.gravity);
        let turned = self.spins.get(index).map_or(0.0, |spin| spin.turned(angle, time));
        (centroid, turned, self.solver_body(index, velocity))
    }
}
