//! The fixed-step solver, for contact that both lasts and moves.
//!
//! A step is cut into sub-steps, and each has two halves. First the contact solver, which knows
//! nothing of bounces, holds whatever presses. Then the bodies move, and the event-driven solver
//! takes their impacts in order of time, by the same law as under `exact`.
//!
//! A slice is a run of sub-steps that share one set of contacts. It ends when the bodies have moved
//! too far for those to stay true.

mod arena;
mod bodies;
mod bundle;
mod cold_start;
mod colouring;
mod constraints;
mod contact;
mod impacts;
mod lanes;
mod narrow_phase;
mod pace;
mod pairs;
mod processor;
mod projection;
mod seams;
mod second_core;
mod sleep;
mod slice;
mod solve;
mod sweeps;

use glam::DVec2;

use super::model::{Kind, Motion, Observer, Scratch, State, Step, WarningKind};
use super::segments::Segments;
use super::tolerances::{
    GRAZE, PROJECTED_BODIES, PROJECTION_VISITS, RECYCLING_CONTACTS, RECYCLING_DRIFT,
    STRAINED_STEPS, STRAINED_SWEEPS,
};
use crate::geometry::{Proximity, nearest, nearest_to_boundary};
use bodies::{Bodies, Delta};
use constraints::Constraints;
use contact::Contact;
use impacts::{Flight, Impacts};
use narrow_phase::Found;
use pace::Pace;
use pairs::{Other, Pairs};
use processor::Processor;
use sleep::Sleep;
use slice::Slice;
use sweeps::{Direction, Widen};

#[derive(Clone, Debug)]
pub(crate) struct Stepped {
    pairs: Pairs,
    constraints: Constraints,
    impacts: Impacts,
    /// The length of the sub-steps that the contacts' impulses are for, or zero at first.
    substep: f64,
    /// How far each body has moved since the contacts were found. It is empty after an edit.
    last_moves: Vec<Delta>,
    /// The steps for which a scene still gets the most sub-steps, since its overlaps were hard to
    /// take out.
    strained: u32,
    /// The time and the motions before the last step.
    previous: (f64, Vec<Motion>),
    /// What the last step's [`projection`] took.
    pushes: projection::Pushes,
    /// The motions and the account of lasting contact, as they were before [`projection`].
    unprojected: Option<(Vec<Motion>, f64)>,
    sleep: Sleep,
    bodies: Scratch<Bodies>,
    /// Found when first needed after an edit.
    segments: Scratch<Option<Segments>>,
    found: Scratch<Found>,
}

/// Why a step was left unfinished.
enum Halt {
    OutOfWork,
    Overflow,
}

impl Stepped {
    /// Starts from what an earlier solver of the same world knew of its contacts, if there was one.
    pub(super) fn new(earlier: Option<Self>, state: &State) -> Self {
        let strained = earlier.as_ref().map_or(0, |earlier| earlier.strained);
        let (mut pairs, constraints, substep) = earlier
            .map(|earlier| (earlier.pairs, earlier.constraints, earlier.substep))
            .unwrap_or_default();
        pairs.search_again();
        Self {
            impacts: Impacts::new(pairs.loaded(&constraints), state),
            pairs,
            constraints,
            substep,
            last_moves: Vec::new(),
            previous: (state.time, Vec::new()),
            strained,
            pushes: Vec::new(),
            unprojected: None,
            sleep: Sleep::Awake,
            bodies: Scratch::default(),
            segments: Scratch::default(),
            found: Scratch::default(),
        }
    }

    /// Takes one step, and returns a rough count of the work.
    pub(super) fn step(
        &mut self,
        state: &mut State,
        step: Step,
        observer: &mut dyn Observer,
    ) -> u64 {
        self.previous.0 = state.time;
        if let Sleep::Asleep { mass } = self.sleep {
            state.ledger.walls -= state.settings.gravity * (mass * step.length);
            return 0;
        }
        self.previous.1.clone_from(&state.motions);
        if let Some((motions, contact)) = self.unprojected.take() {
            // A body in the user's hand may have been carried since.
            for (index, motion) in motions.into_iter().enumerate() {
                if state.moves(index) {
                    state.motions[index] = motion;
                }
            }
            state.ledger.contact = contact;
        }
        let mut bodies = std::mem::take(&mut self.bodies.0);
        bodies.load(state);
        let mut pace = if self.impacts.may_press(state) {
            Pace::with_contacts(
                step,
                &bodies,
                &self.impacts,
                self.constraints.count(),
                self.strained > 0,
                state,
            )
        } else {
            Pace::in_free_flight(step)
        };
        let threads = if pace.has_contacts { state.settings.threads } else { 1 };
        let processor = &mut Processor::new(state.level, state.bodies.len(), threads);
        self.strained = self.strained.saturating_sub(1);
        self.impacts.begin_step(&pace, state);

        let mut outcome = Ok(());
        while outcome.is_ok() && pace.left() > 0 && !observer.is_abandoned() {
            outcome = self.take_slice(processor, &mut bodies, &mut pace, state, observer);
        }
        match outcome {
            Ok(()) => self.remove_overlaps(processor, &mut bodies, &pace, state),
            Err(Halt::OutOfWork) => {
                state.warn(pace.now(), WarningKind::TooManyBounces);
                self.remove_overlaps(processor, &mut bodies, &pace, state);
            }
            Err(Halt::Overflow) => {
                state.warn(pace.now(), WarningKind::Overflow);
                let previous = std::mem::take(&mut self.previous);
                *self = Self { previous, ..Self::new(None, state) };
            }
        }
        if observer.allows_sleep() {
            self.sleep.watch(&bodies, &self.impacts, step.end, state);
        }
        if self.is_asleep() {
            self.previous.1.clone_from(&state.motions);
        }
        self.bodies.0 = bodies;
        self.impacts.events_in_step()
            + (pace.substeps() * (1 + state.bodies.len() + self.constraints.count())) as u64
    }

    fn take_slice(
        &mut self,
        processor: &mut Processor,
        bodies: &mut Bodies,
        pace: &mut Pace,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Result<(), Halt> {
        bodies.forget_moves();
        let (start, substeps, h) = (pace.now(), pace.slice(bodies, state), pace.h);
        if pace.has_contacts {
            let recycles = !pace.is_at_start() || self.constraints.count() > RECYCLING_CONTACTS;
            self.find_contacts(processor, bodies, substeps as f64 * h, (h, recycles), state);
        } else {
            (self.pairs, self.constraints, self.found) = Default::default();
        }
        let constraints = &mut self.constraints;
        let last = std::mem::replace(&mut self.substep, h);
        let scale = if last == 0.0 { 1.0 } else { h / last };
        solve::warm_start(processor, constraints, bodies, scale, substeps);
        self.impacts.note_tangles(constraints, bodies, self.pairs.is_heaped, state);

        let mut outcome = Ok(());
        for substep in 0..substeps {
            arena::follow(&self.found.0.corners, constraints, bodies, h);
            self.impacts.claim(processor, constraints, &self.found.0.corners, bodies, pace, state);
            if !solve::solve_velocities(processor, constraints, bodies, h, state) {
                return Err(Halt::Overflow);
            }
            if substep == 0 {
                self.impacts.note_stacks(constraints, bodies);
            }
            let flight =
                self.impacts.fly(processor, bodies, pace, self.pairs.is_heaped, state, observer);
            if flight == Flight::Unfinished {
                outcome = Err(Halt::OutOfWork);
                break;
            }
            pace.advance();
            if flight == Flight::Stale {
                break;
            }
        }
        if !bodies.are_sound() {
            return Err(Halt::Overflow);
        }
        self.store(bodies, start, state);
        outcome
    }

    /// Finds the contacts for the next `length` of time, in sub-steps of `h`.
    fn find_contacts(
        &mut self,
        processor: &mut Processor,
        bodies: &Bodies,
        length: f64,
        (h, recycles): (f64, bool),
        state: &mut State,
    ) {
        self.pairs.refresh(bodies, length, state);
        let last_moves = if recycles { &self.last_moves[..] } else { &[] };
        let (found, old) = (&mut self.found.0, Some(&self.constraints));
        Slice { bodies, state, length, old, last_moves }.find_contacts(
            processor,
            &mut self.pairs,
            found,
        );
        if self.substep == 0.0 {
            cold_start::bear_weight(&mut found.fresh, bodies, state.settings.gravity * h);
        }
        if found.sources.iter().any(|source| matches!(source, constraints::Source::Kept(_))) {
            let moves = (&mut [][..], &mut self.last_moves[..]);
            self.constraints.sweep(processor, Direction::Forward, Widen, moves);
        }
        self.constraints.turn(&found.aims);
        let is_edited = self.last_moves.is_empty();
        self.constraints.renew(
            &found.sources,
            &found.fresh,
            &bodies.dynamics,
            processor.middle,
            is_edited,
        );
    }

    /// Writes to the world how the bodies have moved since `start`, and takes them up from there.
    fn store(&mut self, bodies: &mut Bodies, start: f64, state: &mut State) {
        let segments = self.segments.0.get_or_insert_with(|| Segments::of(state, None));
        bodies.store(state, segments, start);
        std::mem::swap(&mut self.last_moves, &mut bodies.moved);
    }

    /// Shows the world without the overlap that the sub-steps have left.
    fn remove_overlaps(
        &mut self,
        processor: &mut Processor,
        bodies: &mut Bodies,
        pace: &Pace,
        state: &mut State,
    ) {
        if bodies.figures.len() > PROJECTED_BODIES
            || !self.impacts.may_press(state)
            || self.impacts.is_jumbled()
        {
            return;
        }
        let is_calm = pace.has_contacts
            && !bodies
                .sizes
                .iter()
                .zip(&self.last_moves)
                .any(|(size, moved)| size.is_exceeded(moved, RECYCLING_DRIFT / 4.0));
        if is_calm
            && !self.constraints.contacts().any(|it| projection::is_deep(&it, &self.last_moves))
        {
            return;
        }
        self.pairs.refresh(bodies, pace.h, state);
        let found = &mut self.found.0;
        let segments = self.segments.0.get_or_insert_with(|| Segments::of(state, None));
        // Parting some pairs may close others that had no contact.
        for (round, most_visits) in PROJECTION_VISITS.into_iter().enumerate() {
            bodies.forget_moves();
            Slice { bodies, state, length: 0.0, old: None, last_moves: &[] }.find_contacts(
                processor,
                &mut self.pairs,
                found,
            );
            let pushes = if round == 0 { &mut self.pushes } else { &mut Vec::new() };
            match projection::project(&found.fresh, bodies, pushes, most_visits) {
                0 => break,
                STRAINED_SWEEPS.. => self.strained = STRAINED_STEPS,
                _ => {}
            }
            self.unprojected.get_or_insert_with(|| (state.motions.clone(), state.ledger.contact));
            state.ledger.enter_lift(bodies.moment_of_moves(), state.settings.gravity);
            bodies.store(state, segments, pace.now());
        }
    }

    /// Follows the removal of a body from the world.
    pub(super) fn remove(&mut self, index: usize) {
        self.pairs.remove(index as u32);
    }

    /// Whether a body that was resting on something fixed still is, after an edit.
    pub(super) fn still_rests(&self, state: &State) -> bool {
        let rests = |body: usize, near: Proximity| {
            let slow = near.normal.dot(state.motions[body].velocity).abs()
                < near.normal.dot(state.settings.gravity) * state.settings.dt;
            slow && near.gap < GRAZE * state.centred_figure(body).inner_radius()
        };
        self.pairs.loaded(&self.constraints).any(|(a, other)| match other {
            Other::Body(b) => [(a, b), (b, a)].into_iter().any(|(body, ground)| {
                state.settings.collide
                    && state.moves(body)
                    && state.role(ground) == Kind::Fixed
                    && rests(body, nearest(&state.figure(body), &state.figure(ground)))
            }),
            Other::Boundary(number) => state.settings.boundary(number).is_some_and(|boundary| {
                state.moves(a) && rests(a, nearest_to_boundary(&state.figure(a), &boundary))
            }),
        })
    }

    /// Whether nothing will move until the next edit.
    pub fn is_asleep(&self) -> bool {
        matches!(self.sleep, Sleep::Asleep { .. })
    }

    /// The time and the motions before the last step, for drawing the moments between.
    pub fn previous(&self) -> (f64, &[Motion]) {
        (self.previous.0, &self.previous.1)
    }

    /// Each contact that bears a load: its point and its normal.
    pub(super) fn loads<'a>(
        &'a self,
        state: &'a State,
    ) -> impl Iterator<Item = (DVec2, DVec2)> + 'a {
        let load = |contact: Contact| {
            let (first, _) = contact.jacobian.indices();
            let point =
                state.bodies.get(first)?.centroid_at(&state.motions[first]) + contact.arm(0);
            (contact.impulse > 0.0).then_some((point, contact.jacobian.normal))
        };
        self.constraints.contacts().filter_map(load)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.pairs.bytes()
            + self.impacts.bytes()
            + self.sleep.bytes()
            + self.constraints.bytes()
            + size_of_val(&self.last_moves[..])
            + size_of_val(&self.pushes[..])
            + size_of_val(&self.previous.1[..])
            + self.unprojected.as_ref().map_or(0, |(motions, _)| size_of_val(&motions[..]))
    }
}
