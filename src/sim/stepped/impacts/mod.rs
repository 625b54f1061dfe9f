//! Telling impacts from lasting contact, and moving the bodies through a sub-step.
//!
//! A contact that closes faster than its leeway is an impact. The contact solver leaves it alone,
//! and the event-driven solver meets it at its true time and place.

mod flight;

use std::f64::consts::SQRT_2;

use glam::DVec2;

pub(super) use flight::Flight;

use super::arena::Corner;
use super::bodies::{Bodies, Delta, Size};
use super::constraints::Constraints;
use super::contact::Contact;
use super::lanes::lanes_of;
use super::pace::Pace;
use super::pairs::Other;
use super::processor::Processor;
use super::sweeps::{Direction, Sift};
use crate::sim::exact::Exact;
use crate::sim::model::{SolverBody, State, WarningKind};
use crate::sim::tolerances::{
    AGITATION_RATE, CLAIM_MARGIN, CURVING_SLACK, HURRIED_STEP_WORK, JUMBLED, STACKED_RESTING,
    STEP_WORK, STEP_WORK_PER_BODY, TANGLED_OVERLAP, WORK_PER_EVENT, pair_size,
};

#[derive(Clone, Debug)]
pub(super) struct Impacts {
    engine: Exact,
    /// When a contact last bore a load on each body.
    last_loaded: Vec<f64>,
    /// Whether an impact or an edit has changed its velocity since the contact solver last acted.
    jolted: Vec<bool>,
    /// Whether its impacts are looked for from the start of this sub-step.
    alert: Vec<bool>,
    /// The engine's count of its work when the step began, and the most that it may reach.
    work: (u64, u64),
}

impl Impacts {
    /// `loaded` are the pairs that are known to have borne a load just now.
    pub fn new(loaded: impl Iterator<Item = (usize, Other)>, state: &State) -> Self {
        let count = state.bodies.len();
        let mut last_loaded = vec![f64::NEG_INFINITY; count];
        for index in loaded.flat_map(|(a, other)| [Some(a), other.body()]).flatten() {
            last_loaded[index] = if state.moves(index) { state.time } else { f64::NEG_INFINITY };
        }
        let mut engine = Exact::for_substeps(state);
        // Until their contacts say otherwise, any of the bodies that found no room may be tangled.
        let tangled = state.has_warned(WarningKind::NoRoom);
        let footings = engine.footings_mut();
        footings.supported = last_loaded.iter().map(|&time| time == state.time).collect();
        footings.tangled.fill(tangled);
        Self {
            engine,
            last_loaded,
            jolted: vec![true; count],
            alert: vec![false; count],
            work: (0, 0),
        }
    }

    /// Whether a body is in lasting contact, or may be about to be.
    pub fn is_pressed(&self, index: usize) -> bool {
        let footings = self.engine.footings();
        footings.supported[index] || footings.tangled[index] || footings.slack[index] > 0.0
    }

    /// Whether there may be anything for the contact solver to do.
    pub fn may_press(&self, state: &State) -> bool {
        state.settings.gravity != DVec2::ZERO
            || (0..self.alert.len()).any(|index| self.is_pressed(index))
    }

    /// Whether so many bodies are tangled that fine work would be wasted on them.
    pub fn is_jumbled(&self) -> bool {
        let tangled = &self.engine.footings().tangled;
        tangled.iter().filter(|&&it| it).count() > JUMBLED.max(tangled.len() / JUMBLED)
    }

    pub fn begin_step(&mut self, pace: &Pace, state: &State) {
        let hurried = state.has_warned(WarningKind::TooManyBounces);
        self.engine.begin_step(pace.h, pace.step.end, hurried);
        let done = self.engine.work();
        let each = STEP_WORK_PER_BODY * (state.bodies.len() * pace.substeps()) as u64;
        self.work = (done, done + each + if hurried { HURRIED_STEP_WORK } else { STEP_WORK });
    }

    /// The work of the step's impacts, counted as `exact` counts its own.
    pub fn events_in_step(&self) -> u64 {
        (self.engine.work() - self.work.0) / WORK_PER_EVENT
    }

    /// Bodies that overlap deeply have no moment of impact, so the contact solver alone parts them.
    pub fn note_tangles(
        &mut self,
        constraints: &Constraints,
        bodies: &Bodies,
        heaped: bool,
        state: &State,
    ) {
        if !state.has_warned(WarningKind::NoRoom) && !state.has_warned(WarningKind::Heaped) {
            return;
        }
        let tangled = &mut self.engine.footings_mut().tangled;
        tangled.fill(heaped);
        for contact in constraints.contacts() {
            let (a, b) = contact.jacobian.indices();
            let size = |index: usize| {
                bodies.figures.get(index).map_or(0.0, |figure| figure.inner_radius())
            };
            if contact.gap < -TANGLED_OVERLAP * pair_size(size(a), size(b)) {
                for index in [a, b].into_iter().filter(|&index| bodies.dynamics[index].moves()) {
                    tangled[index] = true;
                }
            }
        }
    }

    /// Notes which bodies bear on other moving ones. A body stays so for as long as it is supported.
    pub fn note_stacks(&mut self, constraints: &Constraints, bodies: &Bodies) {
        let (stacked, moves) = (&mut self.engine.footings_mut().stacked[..], &bodies.moves[..]);
        constraints.loaded_ends().for_each(|(a, b)| {
            if moves[a] & moves[b] {
                (stacked[a], stacked[b]) = (true, true);
            }
        });
    }

    /// Marks the contacts that are impacts in the coming sub-step.
    pub fn claim(
        &mut self,
        processor: &mut Processor,
        constraints: &mut Constraints,
        corners: &[Corner],
        bodies: &mut Bodies,
        pace: &Pace,
        state: &State,
    ) {
        self.alert.fill(false);
        self.allow_for_curving(constraints, corners, bodies, pace.h);
        constraints.masks.iter_mut().for_each(|masks| masks.impacts = [0; 2]);
        let weight = state.settings.gravity.length();
        if self.any_is_restless(processor, bodies, STACKED_RESTING * weight * pace.h) {
            let lists = (&mut bodies.solved[..], &mut bodies.moved[..]);
            constraints.sweep(processor, Direction::Backward, Sift { h: pace.h, weight }, lists);
            self.confirm_suspects(constraints, bodies, pace.h, state);
        }
        let footings = self.engine.footings_mut();
        for (agitation, &jolted) in footings.agitation.iter_mut().zip(&self.jolted) {
            *agitation += AGITATION_RATE * (f64::from(jolted) - *agitation);
        }
        self.jolted.fill(false);
        footings.slack.fill(0.0);
        self.allow_for_curving(constraints, corners, bodies, pace.h);
    }

    /// Of the contacts that [`Sift`] has marked, leaves marked those that are impacts.
    fn confirm_suspects(
        &mut self,
        constraints: &mut Constraints,
        bodies: &Bodies,
        h: f64,
        state: &State,
    ) {
        for number in 0..constraints.bundles.len() {
            let mut impacts = constraints.masks[number].impacts;
            if impacts == [0; 2] {
                continue;
            }
            let bundle = &constraints.bundles[number];
            for ((point, _), impacts) in constraints.points(number).into_iter().zip(&mut impacts) {
                for lane in lanes_of(*impacts) {
                    let (a, b) = bundle.indices(lane);
                    let jolted = |index: usize| self.jolted.get(index) == Some(&true);
                    let holds = point.impulse[lane] > 0.0 && !jolted(a) && !jolted(b);
                    if holds || !self.is_impact(&bundle.contact(point, lane), bodies, h, state) {
                        *impacts &= !(1 << lane);
                    }
                }
            }
            constraints.masks[number].impacts = impacts;
        }
    }

    /// Lists the velocities for [`Sift`], and says whether there is any need for that.
    /// Between two bodies of a stack, an approach of `jostling` is always lasting.
    fn any_is_restless(
        &self,
        processor: &mut Processor,
        bodies: &mut Bodies,
        jostling: f64,
    ) -> bool {
        let Bodies { dynamics, sizes, loaded, solved, .. } = bodies;
        solved.resize(dynamics.len(), Delta::default());
        solved[sizes.len()] = Delta::new(DVec2::ZERO, 0.0, f64::INFINITY);
        let flags = (&loaded[..], &self.engine.footings().stacked[..]);
        let lists = (&mut solved[..], (&dynamics[..], &sizes[..]), flags);
        let found = processor.by_halves(lists, |_, (listed, (dynamics, sizes), flags)| {
            list_velocities(listed, dynamics, sizes, flags, jostling)
        });
        found.contains(&true)
    }

    /// Whether a contact is about to close too fast to be held. If so its bodies are put on alert.
    #[inline(always)]
    fn is_impact(&mut self, contact: &Contact, bodies: &Bodies, h: f64, state: &State) -> bool {
        let falls =
            |index: usize| f64::from(bodies.dynamics[index].moves() && !bodies.loaded[index]);
        let ((a, b), normal) = (contact.jacobian.indices(), contact.jacobian.normal);
        let speed = contact.jacobian.speed(&bodies.dynamics);
        let pull = (normal.dot(state.settings.gravity) * (falls(a) - falls(b))).max(0.0);
        let gap = contact.gap_after(&bodies.moved);
        // The speed at which it will cross the surface, or did.
        let landing = (speed * speed + 2.0 * pull * gap).max(0.0).sqrt();
        if !((speed < 0.0 || pull > 0.0) & (gap < 2.0 * (landing + contact.curving.abs()) * h)) {
            return false;
        }
        let leeway = self.engine.leeway(state, a, (b < self.alert.len()).then_some(b));
        let is_impact = landing > CLAIM_MARGIN * leeway.speed(normal);
        for index in [a, b].into_iter().filter(|&it| is_impact && bodies.dynamics[it].moves()) {
            self.alert[index] = true;
        }
        is_impact
    }

    /// A body that goes round the arena follows chords, and meets the wall at the end of each.
    fn allow_for_curving(
        &mut self,
        constraints: &Constraints,
        corners: &[Corner],
        bodies: &Bodies,
        h: f64,
    ) {
        for contact in corners.iter().map(|it| constraints.at(constraints.slots[it.constraint])[0])
        {
            if contact.gap_after(&bodies.moved) < contact.allowance + contact.curving * h {
                let body = contact.jacobian.indices().0;
                self.engine.footings_mut().slacken(body, CURVING_SLACK * contact.curving);
            }
        }
    }

    pub fn bytes(&self) -> usize {
        self.engine.bytes()
            + size_of_val(&self.last_loaded[..])
            + self.jolted.len()
            + self.alert.len()
    }
}

/// Says whether any body is fast enough for one of its contacts to be an impact.
#[inline(never)]
fn list_velocities(
    listed: &mut [Delta],
    dynamics: &[SolverBody],
    sizes: &[Size],
    (loaded, stacked): (&[bool], &[bool]),
    jostling: f64,
) -> bool {
    // Gravity may turn a body round that bears no load.
    let lasting = [f64::NEG_INFINITY, f64::NEG_INFINITY, 0.0, jostling];
    let (all, mut any) = (dynamics.iter().zip(sizes).zip(loaded).zip(stacked), false);
    for (listed, (((body, size), &loaded), &stacked)) in listed.iter_mut().zip(all) {
        let lasting = match body.moves() {
            true => lasting[2 * usize::from(loaded) + usize::from(stacked)],
            false => f64::INFINITY,
        };
        // Each of two bodies may go this fast along both axes.
        any = any || size.travel(body.velocity, body.spin) * (2.0 * SQRT_2) >= lasting;
        *listed = Delta::new(body.velocity, body.spin, lasting);
    }
    any
}
