//! Which solver moves each body.
//!
//! Lasting contacts link bodies into islands. A body is in flight under [`Exact`], or in an island
//! that is either at rest, which costs nothing, or moving under [`stepped`](super::stepped). An island
//! takes in what it is about to meet, and lets go of what has no lasting contact. The end of its step
//! is one more event in order of time, so islands never wait for each other, and share nothing.

mod gather;
mod plan;
mod show;

use std::collections::BTreeSet;

use glam::DVec2;

use super::audit::Audit;
use super::exact::{Exact, Handover, Launch, Lease};
use super::impact::ImpactCluster;
use super::model::{Burst, Observer, Scratch, Solver, SolverBody, State, WarningKind};
use super::stepped::{ImpactInstant, Island, IslandBody, Load, StepOutcome};
use super::tolerances::WORK_PER_EVENT;
use gather::Gathering;
use plan::Plan;

#[derive(Clone, Debug)]
pub(super) struct Islands {
    exact: Exact,
    /// An island's number is its place here.
    tracked: Vec<Option<TrackedIsland>>,
    vacant: Vec<u32>,
    /// The end of each moving island's step, as the bits of a time, and its number.
    due: BTreeSet<(u64, u32)>,
    /// The weight of the islands at rest, and the time up to which their support is in the books.
    resting: (DVec2, f64),
    /// The world's time at which a push next begins or ends, or a burst goes off.
    cue: f64,
    audit: Audit,
    gathering: Scratch<Gathering>,
    cluster: Scratch<ImpactCluster>,
}

/// An island, with the step that it is taking unless it is at rest.
#[derive(Clone, Debug)]
struct TrackedIsland {
    island: Island,
    step: Option<IslandStep>,
}

/// The step that an island is taking. Its times are those of [`Exact`]'s clock.
#[derive(Clone, Debug)]
struct IslandStep {
    start: f64,
    end: f64,
    /// The steps that the island has taken since the last multiple of `dt`, this one included.
    count: u32,
    outcome: StepOutcome,
}

impl Islands {
    /// Starts from the world as it is, and from the `loads` that its contacts last bore.
    pub fn new(
        state: &mut State,
        loads: Vec<Load>,
        is_crowded: bool,
        observer: &mut dyn Observer,
    ) -> Self {
        let mut exact = Exact::new(state);
        let mut bodies = exact.predict_all(state);
        let is_still = |index: usize| state.motions[index].velocity == DVec2::ZERO;
        let rests = state.settings.gravity != DVec2::ZERO;
        bodies.retain(|&index| is_crowded || (rests && is_still(index)));
        bodies
            .extend(loads.iter().map(|load| load.key.first as usize).filter(|&it| state.moves(it)));
        bodies.extend(state.rig.tied_bodies().filter(|&index| state.moves(index)));
        if state.settings.table_friction > 0.0 {
            let moving = (0..state.bodies.len()).filter(|&index| state.moves(index));
            bodies.extend(moving.filter(|&index| rests || exact.outline_turns(index)));
        }
        let mut islands = Self {
            exact,
            tracked: Vec::new(),
            vacant: Vec::new(),
            due: BTreeSet::new(),
            resting: (DVec2::ZERO, 0.0),
            cue: state.rig.next_cue(),
            audit: Audit::default(),
            gathering: Scratch::default(),
            cluster: Scratch::default(),
        };
        islands.gathering.0.loads = loads;
        islands.gathering.0.squashes = state.rig.squashes.clone();
        let cause = if is_crowded { WarningKind::Crowded } else { WarningKind::Resting };
        islands.regroup(Handover { bodies, cause: Some(cause) }, true, state, observer);
        islands
    }

    /// Runs toward `target`, and says whether it got there before `observer` had had enough.
    pub fn run_until(
        &mut self,
        state: &mut State,
        target: f64,
        observer: &mut dyn Observer,
    ) -> bool {
        let mut end = target;
        while !observer.is_abandoned() {
            let due = self.due.first().map_or(f64::INFINITY, |&(bits, _)| f64::from_bits(bits));
            let due = due.min((self.cue - self.exact.origin).max(self.exact.now));
            let work = match self.exact.run_until(due, &mut end, state, observer) {
                Err(handover) => self.regroup(handover, false, state, observer),
                Ok(()) if self.exact.origin + due <= end => {
                    self.exact.now = due;
                    self.regroup(
                        Handover { bodies: Vec::new(), cause: None },
                        false,
                        state,
                        observer,
                    )
                }
                Ok(()) => break,
            };
            if observer.should_stop(1 + work / WORK_PER_EVENT) {
                end = end.min(self.exact.moment());
            }
        }
        state.time = end;
        self.show(self.exact.now.max(end - self.exact.origin), state, observer);
        end == target && !observer.is_abandoned()
    }

    /// Ends the steps that are due or that a handover cuts short, forms the islands of their bodies
    /// anew, and has each take its next step. Returns a rough count of the work.
    fn regroup(
        &mut self,
        handover: Handover,
        is_start: bool,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> u64 {
        let mut gathering = std::mem::take(&mut self.gathering.0);
        let (now, next_tick) = (self.exact.now, self.next_tick(state));
        gathering.begin(next_tick - now, state);
        while let Some(&(_, number)) = self.due.first().filter(|due| due.0 == now.to_bits()) {
            self.dissolve(number, &mut gathering, state, observer);
        }
        gathering.take_over(self, &handover.bodies, !is_start, state, observer);
        let bursts = self.take_cues(&mut gathering, state, observer);
        let groups = gathering.spread(self, state, observer);
        let (mut work, mut launched) = (gathering.work, Vec::new());
        for body in gathering.freed() {
            self.exact.launch(body.index, launch(body, body.motion, true), None);
            launched.push(body.index);
        }
        self.gathering.0 = gathering;

        let gravity = state.settings.pull();
        let mut plans = Vec::with_capacity(groups.len());
        for (mut island, count) in groups {
            launched.extend(island.moving().map(|body| body.index));
            if island.moving().all(|body| body.is_at_rest(gravity)) {
                self.put_to_rest(&mut island, state);
                self.insert(TrackedIsland { island, step: None }, state);
            } else {
                plans.push(self.plan(island, count + 1, next_tick, &bursts, state, observer));
            }
        }
        plan::carry_out(&mut plans, next_tick - now, &state.settings, &|| observer.is_abandoned());
        for Plan { island, count, outcome, .. } in plans {
            let time = self.exact.origin + now;
            outcome.doubt.into_iter().for_each(|doubt| state.warn(time, doubt));
            if let Some(joint) = island.most_loaded_joint().filter(|_| outcome.is_held_still) {
                state.warn_of_joint(time, joint);
            }
            if outcome.slides && state.settings.solver == Solver::Exact {
                let is_driven = island.is_rigged() || state.settings.table_friction > 0.0;
                let cause = match is_driven {
                    true => Some(WarningKind::Driven),
                    false => handover
                        .cause
                        .or((!state.has_handed_over()).then_some(WarningKind::Resting)),
                };
                cause.into_iter().for_each(|cause| state.warn(time, cause));
            }
            work += outcome.work;
            self.insert(
                TrackedIsland {
                    island,
                    step: Some(IslandStep::new(now, next_tick, count, outcome)),
                },
                state,
            );
        }
        launched.iter().for_each(|&index| self.exact.look_ahead(index, state));
        self.audit.check_contact(self.exact.origin + now, state);
        work
    }

    /// Gathers the bodies whose pushes change now, and returns the bursts that go off.
    fn take_cues(
        &mut self,
        to: &mut Gathering,
        state: &mut State,
        observer: &dyn Observer,
    ) -> Vec<Burst> {
        let mut all = Vec::new();
        while self.cue - self.exact.origin <= self.exact.now {
            let (bursts, pushed) = state.rig.advance(self.cue);
            let groups = pushed
                .iter()
                .map(std::slice::from_ref)
                .chain(bursts.iter().map(|it| &it.bodies[..]));
            for group in groups {
                let moving: Vec<usize> =
                    group.iter().copied().filter(|&it| state.moves(it)).collect();
                to.take_over(self, &moving, true, state, observer);
            }
            all.extend(bursts);
            self.cue = state.rig.next_cue();
        }
        all
    }

    /// The next multiple of `dt`. No step goes past one, so islands that meet are soon in step.
    fn next_tick(&self, state: &State) -> f64 {
        let (Exact { origin, now, .. }, dt) = (&self.exact, state.settings.dt);
        let last = ((origin + now) / dt).floor();
        let mut ticks = [1.0, 2.0].into_iter().map(|more| (last + more) * dt - origin);
        ticks.find(|tick| tick > now).unwrap_or((now + dt).max(now.next_up()))
    }

    /// Takes an island's impacts that are due, and chooses the length of its next step.
    fn plan(
        &mut self,
        mut island: Island,
        count: u32,
        tick: f64,
        bursts: &[Burst],
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Plan {
        let (now, moment, cluster) = (self.exact.now, self.exact.moment(), &mut self.cluster.0);
        let mut instant = ImpactInstant {
            time: self.exact.origin + now,
            moment,
            state,
            observer,
            cluster,
            bursts,
        };
        let length = (plan::is_worth_trying(&island, count) || !bursts.is_empty())
            .then(|| island.prepare(tick - now, &mut instant));
        Plan { island, count, length, outcome: StepOutcome::default() }
    }

    /// Stops what little motion is left, and books it as lasting contact.
    fn put_to_rest(&mut self, island: &mut Island, state: &mut State) {
        for body in island.bodies.iter_mut().filter(|body| body.motion.moves()) {
            state.ledger.contact -= body.motion.energy();
            state.ledger.walls -= body.motion.velocity / body.motion.inverse_mass;
            (body.motion.velocity, body.motion.spin) = (DVec2::ZERO, 0.0);
        }
        island.pairs = Vec::new();
        self.change_resting_weight(island.weight(state.settings.gravity), state);
    }

    fn change_resting_weight(&mut self, change: DVec2, state: &mut State) {
        let (weight, since) = self.resting;
        state.ledger.walls -= weight * (self.exact.now - since);
        self.resting = (weight + change, self.exact.now);
    }

    /// Gives an island a number, and its bodies their trajectories.
    fn insert(&mut self, tracked: TrackedIsland, state: &State) {
        let number = self.vacant.pop().unwrap_or_else(|| {
            self.tracked.push(None);
            self.tracked.len() as u32 - 1
        });
        let until = tracked.step.as_ref().map_or(f64::INFINITY, |step| step.end);
        for (slot, body) in
            tracked.island.bodies.iter().enumerate().filter(|(_, it)| it.motion.moves())
        {
            let (launch, margin) = match tracked.step.as_ref().map(|step| &step.outcome) {
                Some(end) if end.is_held_still => (launch(body, end.paths[slot], false), 0.0),
                Some(end) if end.bodies[slot].is_held || state.settings.table_friction > 0.0 => {
                    (launch(body, end.paths[slot], false), tracked.island.stray(slot, end))
                }
                step => (launch(body, body.motion, step.is_some()), 0.0),
            };
            self.exact.launch(body.index, launch, Some(Lease { island: number, until, margin }));
        }
        if tracked.step.is_some() {
            self.due.insert((until.to_bits(), number));
        }
        self.tracked[number as usize] = Some(tracked);
    }

    /// Brings an island to the present, and hands its bodies and loads to a gathering.
    fn dissolve(
        &mut self,
        number: u32,
        to: &mut Gathering,
        state: &mut State,
        observer: &dyn Observer,
    ) {
        let TrackedIsland { island, step } =
            self.tracked[number as usize].take().expect("it has a lease");
        self.vacant.push(number);
        let Some(step) = step else {
            self.change_resting_weight(-island.weight(state.settings.gravity), state);
            to.remember(island.tensions, island.squashes);
            let mut bodies = island.bodies;
            bodies.iter_mut().for_each(IslandBody::stir);
            return to.add_island(bodies, island.loads, 0, false);
        };
        self.due.remove(&(step.end.to_bits(), number));
        let now = self.exact.now;
        if now <= step.start {
            // The step has not begun, and all that it took in are still needed.
            to.remember(island.tensions, island.squashes);
            return to.add_island(island.bodies, island.loads, step.count.max(1), true);
        }
        let count = if now < step.end { step.count.max(1) } else { step.count };
        let outcome = step.cut_short(&island, now, state, observer).unwrap_or(step.outcome);
        outcome.doubt.into_iter().for_each(|doubt| state.warn(self.exact.origin + now, doubt));
        state.ledger.enter_contact(&outcome.entry);
        state.ledger.peak = state.ledger.peak.max(island.kinetic_energy());
        if island.is_rigged() || state.settings.table_friction > 0.0 {
            let after = outcome.bodies.iter().map(|body| body.motion.energy());
            state.ledger.peak = state.ledger.peak.max(after.sum());
        }
        to.remember(outcome.tensions, outcome.squashes);
        to.add_island(outcome.bodies, outcome.loads, count, false);
    }
}

impl IslandStep {
    fn new(start: f64, tick: f64, count: u32, outcome: StepOutcome) -> Self {
        let ends_tick = outcome.length >= tick - start;
        let end =
            if ends_tick { tick } else { (start + outcome.length).clamp(start.next_up(), tick) };
        Self { start, end, count: if end == tick { 0 } else { count }, outcome }
    }

    /// The island at a time within the step, unless that is its end.
    fn cut_short(
        &self,
        island: &Island,
        time: f64,
        state: &State,
        observer: &dyn Observer,
    ) -> Option<StepOutcome> {
        let halt = || observer.is_abandoned();
        (self.end - time > 4.0 * f64::EPSILON * self.end)
            .then(|| island.part_of(&self.outcome, time - self.start, &state.settings, &halt))
    }
}

fn launch(body: &IslandBody, motion: SolverBody, falls: bool) -> Launch {
    Launch {
        centroid: body.figure.position,
        angle: body.figure.angle(),
        radius: body.figure.outer_radius(),
        body: motion,
        falls,
    }
}
