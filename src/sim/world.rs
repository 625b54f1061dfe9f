//! The world, and the choice of which solver moves it.

use std::sync::Arc;

use glam::DVec2;

use super::depenetration::{Outcome, depenetrate};
use super::islands::Islands;
use super::model::{
    Account, Body, Field, Hold, Impact, Invalid, Joint, Mechanism, Motion, Observer, Poses, Rig,
    Settings, SoftForce, Solver, State, Totals, WallTally, Warning, WarningKind, limits,
};
use super::stepped::Load;
use super::survey::Survey;
use super::{textbook, tolerances};
use crate::geometry::{CompactFigure, Figure, Relation};

/// Bodies and settings at one moment.
#[derive(Clone, Debug)]
pub struct World {
    state: State,
    /// `None` from an edit until time next runs.
    engine: Option<Engine>,
    /// What the lasting contacts bore before the last edit, so that stacks stay firm.
    remembered: Vec<Load>,
}

#[derive(Clone, Debug)]
enum Engine {
    Islands(Box<Islands>),
    Textbook,
}

impl World {
    /// A world at time zero. Refuses a value that is not finite or is past a limit.
    pub fn new(
        settings: Settings,
        bodies: impl IntoIterator<Item = Body>,
    ) -> Result<Self, Invalid> {
        let bodies: Vec<Body> = bodies.into_iter().collect();
        limits::check_settings(&settings)?;
        limits::check_count(bodies.len())?;
        bodies.iter().try_for_each(limits::check_body)?;
        Ok(Self::starting(settings, Arc::new(bodies.into_iter().map(Body::settled).collect())))
    }

    /// A world at time zero, from values that are already checked and settled.
    pub(crate) fn starting(settings: Settings, bodies: Arc<Vec<Body>>) -> Self {
        Self { state: State::new(settings, bodies), engine: None, remembered: Vec::new() }
    }

    /// The same bodies and settings at time zero, with these joints, pushes and bursts. Refuses one
    /// that names no body, or that cannot hold.
    pub fn with_mechanism(self, mechanism: Mechanism) -> Result<Self, Invalid> {
        limits::check_mechanism(&mechanism, Poses::at_start(&self.state.bodies))?;
        Ok(self.restarted().rigged(&mechanism))
    }

    /// Gives a world at time zero a mechanism that is already checked, fitted to its bodies.
    pub(crate) fn rigged(mut self, mechanism: &Mechanism) -> Self {
        self.state.rig = Rig::new(Arc::new(mechanism.fitted(self.poses())));
        self
    }

    /// Runs until `time`, or under `Textbook` until the step nearest to it. A time in the
    /// past changes nothing. Refuses a time that is negative, not finite or above 1e12.
    pub fn advance_to(&mut self, time: f64) -> Result<(), Invalid> {
        self.advance_with(time, |_| {})
    }

    /// [`World::advance_to`], calling `on_impact` for each impact.
    pub fn advance_with(
        &mut self,
        time: f64,
        mut on_impact: impl FnMut(&Impact),
    ) -> Result<(), Invalid> {
        limits::within(Field::Time, &[time], &limits::TIME)?;
        self.run_until(time, &mut on_impact);
        Ok(())
    }

    /// The simulated time.
    pub fn time(&self) -> f64 {
        if self.timestamp().is_subnormal() { 0.0 } else { self.timestamp() }
    }

    /// The bodies as they are now, in the order they were given.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = Body> + '_ {
        (0..self.count()).map(|index| self.body(index))
    }

    /// The body with this index as it is now, or `None` if there are not that many.
    pub fn get(&self, index: usize) -> Option<Body> {
        (index < self.count()).then(|| self.body(index))
    }

    /// Each body's strongest relation to any other body or wall, in the same order.
    pub fn relations(&self) -> Vec<Relation> {
        let figures: Vec<CompactFigure> = self.compact_figures().collect();
        let mut survey = Survey::default();
        survey.take(&figures, self.settings());
        survey.relations
    }

    /// The energy of the dynamic bodies: kinetic, plus potential measured from the origin, plus what
    /// springs and squashed bodies hold.
    pub fn energy(&self) -> f64 {
        self.totals().energy()
    }

    /// The momentum of the dynamic bodies.
    pub fn momentum(&self) -> DVec2 {
        self.totals().momentum
    }

    /// The angular momentum of the dynamic bodies about the origin, anticlockwise, with spin in
    /// radians a second.
    pub fn angular_momentum(&self) -> f64 {
        self.totals().angular_momentum
    }

    /// The impacts so far, those with walls included.
    pub fn collisions(&self) -> u64 {
        self.state.collisions
    }

    /// The solver that was asked for, except that `Exact` reads `Stepped` for as long as some body
    /// moves in lasting contact.
    pub fn solver(&self) -> Solver {
        match self.islands() {
            Some(islands) if islands.is_stepping() => Solver::Stepped,
            _ => self.settings().solver,
        }
    }

    /// What the run has done on its own account, each kind of warning once.
    pub fn warnings(&self) -> &[Warning] {
        &self.state.warnings
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.state.settings
    }

    /// The time by which history orders and looks up states. It is [`World::time`], except that a
    /// world that has started but not yet moved stands one float later, since starting may have
    /// moved its bodies apart.
    pub(crate) fn timestamp(&self) -> f64 {
        self.state.time
    }

    pub(crate) fn count(&self) -> usize {
        self.state.bodies.len()
    }

    pub(crate) fn body(&self, index: usize) -> Body {
        Body { motion: self.state.motions[index], ..self.state.bodies[index].clone() }
    }

    /// The bodies with the motions they start from.
    pub(crate) fn initial_bodies(&self) -> &Arc<Vec<Body>> {
        &self.state.bodies
    }

    pub(crate) fn motions(&self) -> &[Motion] {
        &self.state.motions
    }

    /// A body's name, or its number from 1.
    pub(crate) fn label(&self, index: usize) -> String {
        self.state.bodies[index].name().map_or_else(|| format!("body {}", index + 1), String::from)
    }

    pub(crate) fn figure(&self, index: usize) -> Figure {
        self.state.figure(index)
    }

    pub(crate) fn figures(&self) -> impl ExactSizeIterator<Item = Figure> + '_ {
        (0..self.count()).map(|index| self.state.figure(index))
    }

    /// The figures in the form for keeping in a list.
    pub(crate) fn compact_figures(&self) -> impl ExactSizeIterator<Item = CompactFigure> + '_ {
        let bodies = self.state.bodies.iter().zip(&self.state.motions);
        bodies.map(|(body, motion)| CompactFigure::new(&body.shape, motion.position, motion.angle))
    }

    pub(crate) fn poses(&self) -> Poses<'_> {
        self.state.poses()
    }

    /// The joints, the pushes and the bursts as they were set up, those that are over included.
    pub(crate) fn mechanism(&self) -> &Mechanism {
        &self.state.rig.mechanism
    }

    /// The mechanism of a world that would start from this moment.
    pub(crate) fn mechanism_from_here(&self) -> Mechanism {
        self.state.rig.from(self.time())
    }

    /// The joints that no burst has ended, each with its place in the mechanism's list.
    pub(crate) fn joints(&self) -> impl Iterator<Item = (usize, &Joint)> {
        self.state.rig.joints()
    }

    /// The pairs that have stuck together.
    pub(crate) fn stuck_pairs(&self) -> &[[usize; 2]] {
        self.state.rig.stuck()
    }

    /// The soft hits that are under way.
    pub(crate) fn soft_forces(&self) -> impl Iterator<Item = SoftForce> + '_ {
        self.state.rig.squashes.iter().filter_map(|squash| squash.force_at(self.time()))
    }

    /// The acceleration of a body's centroid, apart from rigid impacts and bursts.
    pub(crate) fn acceleration(&self, index: usize) -> DVec2 {
        let in_flight = || match self.state.moves(index) {
            true => self.settings().pull_on(self.motions()[index].velocity),
            false => DVec2::ZERO,
        };
        self.islands().and_then(|islands| islands.acceleration(index)).unwrap_or_else(in_flight)
    }

    pub(crate) fn held(&self) -> Option<Hold> {
        self.state.held
    }

    pub(crate) fn totals(&self) -> Totals {
        self.state.totals()
    }

    pub(crate) fn wall_tally(&self) -> WallTally {
        self.state.ledger.wall_tally
    }

    /// Where the kinetic energy and the momentum in `totals` came from.
    pub(crate) fn accounts(&self, totals: &Totals) -> Vec<(&'static str, Account)> {
        self.state.accounts(totals)
    }

    /// Whether time is passing in steps, so that a long run would take long.
    pub(crate) fn is_stepping(&self) -> bool {
        self.settings().solver == Solver::Textbook
            || self.islands().is_some_and(Islands::is_stepping)
    }

    /// The first news of a handover, while a world that asked for `exact` has a body under `stepped`.
    pub(crate) fn handover(&self) -> Option<&Warning> {
        let news = self.warnings().iter().find(|warning| warning.kind().hands_over());
        news.filter(|_| self.solver() != self.settings().solver)
    }

    pub(super) fn islands(&self) -> Option<&Islands> {
        match &self.engine {
            Some(Engine::Islands(islands)) => Some(islands),
            _ => None,
        }
    }

    /// Whether every body that can move is at rest on something, so that only an edit can change it.
    pub(crate) fn is_asleep(&self) -> bool {
        let Some(islands) = self.islands() else { return false };
        let moving = || (0..self.count()).filter(|&index| self.state.moves(index));
        let has_stopped = |index: usize| {
            let Motion { velocity, spin, .. } = self.motions()[index];
            velocity == DVec2::ZERO && (spin == 0.0 || !self.state.turns(index))
        };
        let resting = islands.resting_bodies();
        let is_still = match self.settings().table_friction > 0.0 {
            true => islands.takes_no_steps() && moving().all(has_stopped),
            false => resting > 0 && resting == moving().count(),
        };
        is_still && self.state.rig.next_cue() == f64::INFINITY
    }

    /// The point and the normal of each lasting contact.
    pub(crate) fn loads(&self) -> impl Iterator<Item = (DVec2, DVec2)> + '_ {
        self.islands().into_iter().flat_map(Islands::loads).map(|load| {
            let index = load.key.first as usize;
            (self.state.bodies[index].centroid_at(&self.motions()[index]) + load.arm, load.normal)
        })
    }

    /// The same bodies and settings, back where they started.
    pub(crate) fn restarted(&self) -> Self {
        Self::starting(self.state.settings, Arc::clone(&self.state.bodies)).rigged(self.mechanism())
    }

    /// This moment without the solver's working state.
    pub(crate) fn snapshot(&self) -> Self {
        self.snapshot_over(None)
    }

    /// The same in the memory of an `old` world.
    pub(super) fn snapshot_over(&self, old: Option<Self>) -> Self {
        let State { bodies, motions, rig, warnings, .. } = &self.state;
        let mut list = old.map(|old| old.state.motions).unwrap_or_default();
        list.clone_from(motions);
        let (bodies, rig, warnings) = (Arc::clone(bodies), rig.clone(), warnings.clone());
        let state = State { bodies, motions: list, rig, warnings, ..self.state };
        Self { state, engine: None, remembered: Vec::new() }
    }

    /// A snapshot for another solver to go on from.
    pub(crate) fn under(&self, solver: Solver) -> Self {
        let mut world = self.snapshot();
        world.state.settings.solver = solver;
        world
    }

    /// The memory that a copy takes, apart from the shared list of bodies.
    pub(crate) fn bytes(&self) -> usize {
        let engine = self.islands().map_or(size_of_val(&self.remembered[..]), Islands::bytes);
        size_of::<Self>()
            + size_of_val(self.motions())
            + size_of_val(self.warnings())
            + self.state.rig.bytes()
            + engine
    }

    /// The memory of the list of bodies, which copies share until one is edited.
    pub(crate) fn initial_bodies_bytes(&self) -> usize {
        self.count() * size_of::<Body>()
    }

    pub(super) fn state(&self) -> &State {
        &self.state
    }

    /// Makes a change that is not motion. One that `disturbs` the bodies or their laws makes the
    /// solver start afresh.
    pub(super) fn change(&mut self, disturbs: bool, change: impl FnOnce(&mut State)) {
        self.state.by_hand(change);
        if disturbs && let Some(Engine::Islands(islands)) = self.engine.take() {
            self.remembered = islands.loads().copied().collect();
        }
    }

    /// Brings the remembered contacts into line with a list of bodies that has lost some.
    pub(super) fn forget_bodies(&mut self, removed: &[usize]) {
        self.remembered
            .retain_mut(|load| load.key.without(removed).map(|key| load.key = key).is_some());
    }

    /// Runs toward `target`, and says whether it got there before `observer` had had enough.
    pub(crate) fn run_until(&mut self, target: f64, observer: &mut dyn Observer) -> bool {
        if target <= self.state.time {
            return true;
        }
        let (began, starts) = (self.state.time, self.engine.is_none());
        let mut engine = self.engine.take().unwrap_or_else(|| self.start(observer));
        let arrived = match &mut engine {
            Engine::Islands(islands) => islands.run_until(&mut self.state, target, observer),
            Engine::Textbook => textbook::run_until(&mut self.state, target, observer),
        };
        // History looks states up by time, so the state after depenetration needs a later time.
        if starts && self.state.time == began {
            self.state.time = began.next_up();
        }
        self.engine = Some(engine);
        arrived
    }

    fn start(&mut self, observer: &mut dyn Observer) -> Engine {
        let (state, loads) = (&mut self.state, std::mem::take(&mut self.remembered));
        let shown = std::mem::take(&mut state.ledger.pending);
        state.ledger.enter_contact(&shown);
        let (now, settings) = (state.time, state.settings);
        let is_idle =
            |(body, motion): (&Body, &Motion)| motion.spin != 0.0 && !body.turns_in(&settings);
        state.warnings.retain(|warning| !warning.kind().hands_over());
        if state.bodies.iter().zip(&state.motions).any(is_idle) {
            state.warn(now, WarningKind::IdleSpin);
        }
        if settings.solver == Solver::Textbook {
            if state.could_turn() || state.has_friction() {
                state.warn(now, WarningKind::TextbookIgnores);
            }
            let has_drag = settings.table_friction + settings.rolling_resistance > 0.0;
            if has_drag || state.has_sticky_or_soft() || !state.rig.mechanism.is_empty() {
                state.warn(now, WarningKind::TextbookIgnoresMechanism);
            }
            state.rig.squashes.clear();
            return Engine::Textbook;
        }
        let coarse = |figure: CompactFigure| {
            tolerances::slop(figure.position.abs().max_element(), 0.0)
                > figure.outer_radius() * tolerances::COARSE
        };
        if (0..state.bodies.len()).any(|index| coarse(state.centred_figure(index))) {
            state.warn(now, WarningKind::TooSmall);
        }
        let outcome = state.by_hand(|state| depenetrate(state, observer));
        if observer.is_abandoned() {
            // The bodies may still be heaped, and this solver has nothing to set up.
            return Engine::Textbook;
        }
        Engine::Islands(Box::new(Islands::new(state, loads, outcome == Outcome::GaveUp, observer)))
    }
}
