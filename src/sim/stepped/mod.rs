//! The fixed-step solver, for friction, rotation and lasting contact.
//!
//! A step is cut into slices only when something near is fast. Each slice finds its contacts once,
//! and then takes sub-steps in which they are linear. A sub-step first bounces what is about to
//! hit, using the velocities of that very moment, so that a chain of elastic impacts loses nothing.
//! Whatever still presses is then held by warm-started impulses.

mod arena;
mod bodies;
mod bounce;
mod contact;
mod narrow_phase;
mod pairs;
mod seams;
mod slices;
mod solve;

use glam::DVec2;

use super::model::{Body, Kind, Motion, Observer, Scratch, State, Step, WarningKind};
use super::segments::Segments;
use super::tolerances::{GRAZE, MOST_SLICES, RECYCLING_CONTACTS, SLICE_WORK};
use crate::geometry::{Proximity, nearest, nearest_to_boundary};
use bodies::{Bodies, Delta};
use bounce::SubstepImpacts;
use contact::Contact;
use pairs::{Other, Pairs};

/// Sub-steps in a whole step: more where there are few contacts, which makes light work of heavy
/// loads on light bodies, and fewer in large piles.
const SUBSTEPS: [(usize, f64); 3] = [(2_000, 12.0), (8_000, 6.0), (usize::MAX, 4.0)];

#[derive(Clone, Debug, Default)]
pub(crate) struct Stepped {
    pairs: Pairs,
    contacts: Vec<Contact>,
    /// The length of the sub-steps that the contacts' impulses are for.
    substep: f64,
    /// How far each body moved in the last slice. It is empty after an edit.
    last_moves: Vec<Delta>,
    /// The length of the last slice.
    slice: f64,
    /// The time and the motions before the last step.
    previous: (f64, Vec<Motion>),
    bodies: Scratch<Bodies>,
    /// Found when first needed after an edit.
    segments: Scratch<Option<Segments>>,
    spare_contacts: Scratch<Vec<Contact>>,
    impacts: Scratch<SubstepImpacts>,
}

impl Stepped {
    /// Starts from what an earlier solver of the same world knew of its contacts, if there was one.
    pub(super) fn new(earlier: Option<Self>) -> Self {
        let mut stepped = earlier.unwrap_or_default();
        stepped.pairs.search_again();
        stepped.previous.1.clear();
        stepped.last_moves.clear();
        stepped.segments.0 = None;
        stepped
    }

    /// Takes one step, and returns a rough count of the work.
    pub(super) fn step(
        &mut self,
        state: &mut State,
        step: Step,
        observer: &mut dyn Observer,
    ) -> u64 {
        self.previous.0 = state.time;
        self.previous.1.clone_from(&state.motions);
        let mut bodies = std::mem::take(&mut self.bodies.0);
        let (mut left, mut work) = (step.length, 1);
        while left > 0.0 {
            bodies.load(state);
            let (hurried, bounced) = (work > SLICE_WORK, self.impacts.0.work());
            // Looking further ahead than a few times the last slice would only turn up pairs in vain.
            let horizon =
                if hurried || self.slice == 0.0 { left } else { left.min(4.0 * self.slice) };
            self.pairs.refresh(&bodies, horizon, state);
            let safe = slices::safe_time(&self.pairs, &bodies, horizon, &state.settings);
            if hurried && safe < left {
                state.warn(step.end - left, WarningKind::TooFast);
            }
            // What is left is shared out evenly, so that no sliver of a slice remains.
            let slice =
                if hurried { left } else { left / (left / safe).ceil().clamp(1.0, MOST_SLICES) };
            self.slice = if slice < left { slice } else { safe.max(self.slice) };
            self.take_slice(&mut bodies, state, step.end - left, slice, step.end, observer);
            if bodies.are_sound() {
                let segments = self.segments.0.get_or_insert_with(|| Segments::of(state, None));
                bodies.store(state, segments, step.end - left);
                std::mem::swap(&mut self.last_moves, &mut bodies.moved);
            } else {
                state.warn(step.end - left, WarningKind::Overflow);
                *self = Self { previous: std::mem::take(&mut self.previous), ..Self::default() };
                break;
            }
            left -= slice;
            work += 8
                + bodies.figures.len()
                + self.pairs.list.len()
                + self.contacts.len()
                + (self.impacts.0.work() - bounced) as usize;
        }
        self.bodies.0 = bodies;
        work as u64
    }

    fn take_slice(
        &mut self,
        bodies: &mut Bodies,
        state: &mut State,
        start: f64,
        length: f64,
        moment: f64,
        observer: &mut dyn Observer,
    ) {
        let old = std::mem::replace(&mut self.contacts, std::mem::take(&mut self.spare_contacts.0));
        let last_moves = if old.len() > RECYCLING_CONTACTS { &self.last_moves[..] } else { &[] };
        let slice = slices::Slice { bodies, state, length, old: &old, last_moves };
        let corners = slice.find_contacts(&mut self.pairs, &mut self.contacts);
        self.spare_contacts.0 = old;

        let per_step = SUBSTEPS
            .iter()
            .find(|(most, _)| self.contacts.len() <= *most)
            .map_or(1.0, |&(_, count)| count);
        let substeps = (per_step * length / state.settings.dt).round().max(1.0);
        let h = length / substeps;
        solve::warm_start(
            &mut self.contacts,
            bodies,
            h / std::mem::replace(&mut self.substep, h),
            length / state.settings.dt,
        );
        let order = solve::order(&self.contacts);
        self.impacts.0.prepare(&self.contacts, bodies, state);
        for k in 0..substeps as usize {
            let clock = bounce::Clock { start: start + k as f64 * h, h, moment };
            arena::follow(&corners, &mut self.contacts, bodies, h);
            self.impacts.0.bounce(&self.contacts, bodies, clock, state, observer);
            solve::solve_velocities(&mut self.contacts, &order, bodies, h, state);
            solve::integrate_positions(bodies, h, state.settings.gravity);
        }
        // Friction's share of the contacts' work is judged by the last sub-step.
        let friction = substeps * solve::friction_work(&self.contacts, bodies);
        state.ledger.friction += friction;
        state.ledger.contact -= friction;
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
        self.pairs.loaded(&self.contacts).any(|(a, other)| match other {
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

    /// The time and the motions before the last step, for drawing the moments between.
    pub fn previous(&self) -> (f64, &[Motion]) {
        (self.previous.0, &self.previous.1)
    }

    /// Each contact that bears a load: its point and its normal. `bodies` are those of the world.
    pub fn loads<'a>(&'a self, bodies: &'a [Body]) -> impl Iterator<Item = (DVec2, DVec2)> + 'a {
        let load = |contact: &Contact| {
            let (first, _) = contact.jacobian.indices();
            let point =
                bodies.get(first)?.centroid_at(self.previous.1.get(first)?) + contact.arm(0);
            (contact.impulse > 0.0).then_some((point, contact.jacobian.normal))
        };
        self.contacts.iter().filter_map(load)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.pairs.bytes()
            + size_of_val(&self.contacts[..])
            + size_of_val(&self.last_moves[..])
            + size_of_val(&self.previous.1[..])
    }
}
