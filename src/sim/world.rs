//! The world, and the choice of which solver moves it.

use std::sync::Arc;

use glam::DVec2;

use super::audit::Audit;
use super::depenetration::{Outcome, depenetrate};
use super::exact::Exact;
use super::model::{
    Account, Body, Field, Hold, Impact, Invalid, Motion, Observer, Settings, Solver, State, Step,
    Totals, WallTally, Warning, WarningKind, limits,
};
use super::stepped::Stepped;
use super::survey::Survey;
use super::{textbook, tolerances};
use crate::geometry::{CompactFigure, Figure, Relation};

/// Bodies and settings at one moment.
#[derive(Clone, Debug)]
pub struct World {
    state: State,
    /// `None` from an edit until time next runs.
    engine: Option<Engine>,
    /// What `stepped` knew of its contacts before the last edit, so that stacks stay firm.
    remembered: Option<Box<Stepped>>,
}

#[derive(Clone, Debug)]
enum Engine {
    Exact(Box<Exact>),
    Stepped(Box<Stepped>),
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
        Self { state: State::new(settings, bodies), engine: None, remembered: None }
    }

    /// Runs until `time`, or under a fixed-step solver until the step nearest to it. A time in the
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

    /// The energy of the dynamic bodies: kinetic, plus potential measured from the origin.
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

    /// The solver in charge, which is `Stepped` once `Exact` has handed over.
    pub fn solver(&self) -> Solver {
        match self.engine {
            Some(Engine::Stepped(_)) => Solver::Stepped,
            None if self.handover().is_some() => Solver::Stepped,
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
    pub(crate) fn accounts(&self, totals: &Totals) -> [(&'static str, Account); 8] {
        self.state.accounts(totals)
    }

    /// Why `stepped` is, or is about to be, in charge of a world that asked for `exact`.
    pub(crate) fn handover(&self) -> Option<WarningKind> {
        let causes = || self.warnings().iter().map(Warning::kind);
        match self.engine {
            _ if self.settings().solver != Solver::Exact => None,
            Some(Engine::Stepped(_)) => causes().find(|cause| cause.hands_over()),
            Some(_) => None,
            None => {
                self.remembered.as_ref()?.still_rests(&self.state).then_some(WarningKind::Resting)
            }
        }
    }

    /// When `exact` handed over, if it has.
    pub(crate) fn handover_time(&self) -> Option<f64> {
        self.warnings().iter().find(|warning| warning.kind().hands_over()).map(Warning::time)
    }

    /// The stepped solver, if it is in charge.
    pub(crate) fn stepped(&self) -> Option<&Stepped> {
        match &self.engine {
            Some(Engine::Stepped(stepped)) => Some(stepped),
            _ => None,
        }
    }

    /// Whether it is a settled pile that has been put to sleep. An edit wakes it.
    pub(crate) fn is_asleep(&self) -> bool {
        self.stepped().is_some_and(Stepped::is_asleep)
    }

    /// The point and the normal of each lasting contact.
    pub(crate) fn loads(&self) -> impl Iterator<Item = (DVec2, DVec2)> + '_ {
        let exact = match &self.engine {
            Some(Engine::Exact(exact)) => Some(exact.supports()),
            _ => None,
        };
        let stepped = self.stepped().into_iter().flat_map(|stepped| stepped.loads(&self.state));
        stepped.chain(exact.into_iter().flatten())
    }

    /// The same bodies and settings, back where they started.
    pub(crate) fn restarted(&self) -> Self {
        Self::starting(self.state.settings, Arc::clone(&self.state.bodies))
    }

    /// This moment without the solver's working state.
    pub(crate) fn snapshot(&self) -> Self {
        self.under(self.settings().solver)
    }

    /// The same, for another solver to go on from.
    pub(crate) fn under(&self, solver: Solver) -> Self {
        let mut state = self.state.clone();
        state.settings.solver = solver;
        Self { state, engine: None, remembered: None }
    }

    /// The memory that a copy takes, apart from the shared list of bodies.
    pub(crate) fn bytes(&self) -> usize {
        let engine = match &self.engine {
            Some(Engine::Exact(exact)) => exact.bytes(),
            _ => self.stepped().or(self.remembered.as_deref()).map_or(0, Stepped::bytes),
        };
        size_of::<Self>() + size_of_val(self.motions()) + size_of_val(self.warnings()) + engine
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
        if disturbs && let Some(Engine::Stepped(stepped)) = self.engine.take() {
            self.remembered = Some(stepped);
        }
    }

    /// Brings the remembered contacts into line with a list of bodies that has lost some.
    pub(super) fn forget_bodies(&mut self, removed: &[usize]) {
        match (removed, &mut self.remembered) {
            (&[index], Some(stepped)) => stepped.remove(index),
            (_, remembered) => *remembered = None,
        }
    }

    /// Runs toward `target`, and says whether it got there before `observer` had had enough.
    pub(crate) fn run_until(&mut self, target: f64, observer: &mut dyn Observer) -> bool {
        if target <= self.state.time {
            return true;
        }
        let (began, starts) = (self.state.time, self.engine.is_none());
        let mut engine = self.engine.take().unwrap_or_else(|| self.start(observer));
        let arrived = loop {
            match &mut engine {
                Engine::Exact(exact) => match exact.run_until(&mut self.state, target, observer) {
                    Ok(arrived) => break arrived,
                    Err(cause) => engine = self.hand_over(cause),
                },
                Engine::Stepped(stepped) => {
                    break take_steps(
                        &mut self.state,
                        target,
                        observer,
                        |state, step, observer| stepped.step(state, step, observer),
                    );
                }
                Engine::Textbook => {
                    break take_steps(&mut self.state, target, observer, textbook::step);
                }
            }
        };
        // History looks states up by time, so the state after depenetration needs a later time.
        if starts && self.state.time == began {
            self.state.time = began.next_up();
        }
        self.engine = Some(engine);
        arrived
    }

    fn start(&mut self, observer: &mut dyn Observer) -> Engine {
        let needed = self.handover();
        let state = &mut self.state;
        let (now, settings) = (state.time, state.settings);
        state.warnings.retain(|warning| !warning.kind().hands_over());
        if !settings.rotation && state.motions.iter().any(|motion| motion.spin != 0.0) {
            state.warn(now, WarningKind::IdleSpin);
        }
        if settings.solver == Solver::Textbook {
            if settings.rotation || state.has_friction() {
                state.warn(now, WarningKind::TextbookIgnores);
            }
            return Engine::Textbook;
        }
        let coarse = |figure: CompactFigure| {
            tolerances::slop(figure.position.abs().max_element(), 0.0)
                > figure.outer_radius() * tolerances::COARSE
        };
        if (0..state.bodies.len()).any(|index| coarse(state.centred_figure(index))) {
            state.warn(now, WarningKind::TooSmall);
        }
        // Bodies at rest under `stepped` overlap a little, and depenetration would jolt the pile.
        let resting =
            self.remembered.is_some() && (needed.is_some() || settings.solver == Solver::Stepped);
        let outcome = state.by_hand(|state| depenetrate(state, resting, observer));
        if observer.is_abandoned() {
            // The bodies may still be heaped, and this solver has nothing to set up.
            return Engine::Textbook;
        }
        match needed.or((outcome == Outcome::GaveUp).then_some(WarningKind::Crowded)) {
            _ if settings.solver == Solver::Stepped => self.step_from_here(),
            Some(cause) => self.hand_over(cause),
            None => {
                self.remembered = None;
                Engine::Exact(Box::new(Exact::new(state)))
            }
        }
    }

    fn hand_over(&mut self, cause: WarningKind) -> Engine {
        self.state.warn(self.state.time, cause);
        self.step_from_here()
    }

    fn step_from_here(&mut self) -> Engine {
        Engine::Stepped(Box::new(Stepped::new(self.remembered.take().map(|old| *old), &self.state)))
    }
}

/// Steps end at whole multiples of `dt`. After a handover, the first one makes up the difference.
fn take_steps(
    state: &mut State,
    target: f64,
    observer: &mut dyn Observer,
    mut take_step: impl FnMut(&mut State, Step, &mut dyn Observer) -> u64,
) -> bool {
    let dt = state.settings.dt;
    let last = (target / dt).round();
    let mut audit = Audit::default();
    loop {
        let done = (state.time / dt).round();
        let end = (done + 1.0) * dt;
        if done >= last || end <= state.time {
            return true;
        }
        let on_the_grid = (done * dt..=(done * dt).next_up()).contains(&state.time);
        let work = take_step(
            state,
            Step { length: if on_the_grid { dt } else { end - state.time }, end },
            observer,
        );
        state.time = end;
        // A step in sleep does no work, and makes no error.
        if work > 0 {
            audit.check(state);
        }
        if observer.should_stop(work.max(1)) {
            return done + 1.0 >= last;
        }
    }
}
