//! The impacts within one sub-step.
//!
//! A contact that will close at time τ into the sub-step bounces now, by the same law as under
//! `exact`, and its bodies are moved back by τ times their change of velocity. They then end the
//! sub-step where a bounce at τ would have put them, with the energy that it would have left.

use glam::DVec2;

use super::bodies::Bodies;
use super::contact::Contact;
use super::solve::add_response;
use crate::geometry::query::time_to_fall;
use crate::sim::impact::{ImpactContact, ImpactSolver};
use crate::sim::model::{Encounter, Observer, Party, Response, State, WarningKind};
use crate::sim::tolerances::{
    INELASTIC_RESTING_SPEED, RESTING_SPEED, SIDEWAYS_RESTING_SPEED, SPENT_BOUNCE, SPENT_THUD,
    SUBSTEP_WORK, SUBSTEP_WORK_PER_CONTACT, speed_noise,
};

#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub start: f64,
    pub h: f64,
    /// The end of the whole step.
    pub moment: f64,
}

#[derive(Debug, Default)]
pub(super) struct SubstepImpacts {
    /// The contacts that began the slice with no load. Only these can start a bounce.
    open: Vec<u32>,
    candidates: Vec<u32>,
    hits: Vec<ImpactContact>,
    solver: ImpactSolver,
    /// For each contact that is striking, its τ.
    delays: Vec<f64>,
    /// Each body's contacts lie in `by_body`, from its entry in `starts`. Built when first needed.
    starts: Vec<u32>,
    by_body: Vec<u32>,
}

impl SubstepImpacts {
    pub fn prepare(&mut self, contacts: &[Contact], bodies: &Bodies, state: &State) {
        // Where nothing has restitution, only a hard landing is an impact, and a pile has few.
        let is_inelastic = state.settings.restitution == 0.0
            && state.bodies.iter().all(|body| body.restitution.is_none());
        let gentle =
            state.settings.gravity.length() * state.settings.dt * (INELASTIC_RESTING_SPEED - 2.0);
        let may_start = |contact: &Contact| {
            contact.impulse == 0.0
                && !(is_inelastic
                    && gentle > 0.0
                    && contact.jacobian.speed(&bodies.dynamics) > -gentle)
        };
        self.open.clear();
        self.open
            .extend((0..).zip(contacts).filter(|(_, contact)| may_start(contact)).map(|(k, _)| k));
        self.delays.resize(contacts.len(), 0.0);
        self.starts.clear();
    }

    /// A running count of the contacts visited.
    pub fn work(&self) -> u64 {
        self.solver.work
    }

    pub fn bounce(
        &mut self,
        contacts: &[Contact],
        bodies: &mut Bodies,
        clock: Clock,
        state: &mut State,
        observer: &mut dyn Observer,
    ) {
        self.candidates.clear();
        self.candidates.extend(self.open.iter().filter(|&&k| contacts[k as usize].impulse == 0.0));
        let (limit, mut fastest) =
            (self.work() + SUBSTEP_WORK + SUBSTEP_WORK_PER_CONTACT * contacts.len() as u64, 0.0);
        loop {
            self.choose_hits(contacts, bodies, clock.h, state);
            fastest = self.hits.iter().fold(fastest, |fastest, hit| f64::max(fastest, -hit.speed));
            let spent =
                |hit: &ImpactContact| if hit.restitution > 0.0 { SPENT_BOUNCE } else { SPENT_THUD };
            self.hits.retain(|hit| -hit.speed > fastest * spent(hit));
            if self.hits.is_empty() {
                return;
            }
            if self.work() > limit {
                if self.hits.iter().any(|hit| hit.restitution == 1.0) {
                    state.warn(clock.start, WarningKind::TooManyBounces);
                }
                return;
            }
            self.solver.solve(&mut bodies.dynamics, &mut self.hits);
            self.finish_hits(contacts, bodies, clock, state, observer);
            self.queue_contacts_of_struck(contacts, bodies);
        }
    }

    fn choose_hits(&mut self, contacts: &[Contact], bodies: &Bodies, h: f64, state: &State) {
        let (gravity, dt) = (state.settings.gravity, state.settings.dt);
        let floor = gravity.length() * dt * SIDEWAYS_RESTING_SPEED;
        self.hits.clear();
        for &k in &self.candidates {
            let contact = &contacts[k as usize];
            let (jacobian, (a, b)) = (contact.jacobian, contact.jacobian.indices());
            let (speed, gap) = (jacobian.speed(&bodies.dynamics), contact.gap_after(&bodies.moved));
            // Any contact that the contact solver would find closing must bounce here first, or it
            // would be stopped with no rebound. So this repeats that solver's test.
            let kick = |index: usize| {
                if bodies.dynamics[index].moves() {
                    gravity * h + bodies.support[index].linear
                } else {
                    DVec2::ZERO
                }
            };
            let gain =
                if contact.impulse > 0.0 { 0.0 } else { jacobian.normal.dot(kick(b) - kick(a)) };
            if gap.max(0.0) + (speed + gain - contact.curving) * h >= 0.0 {
                continue;
            }
            // Until the hit, only a body in free flight is sure to gain speed.
            let is_flying = |index: usize| {
                bodies.dynamics[index].moves() && bodies.support[index].linear == DVec2::ZERO
            };
            let pull = match (bodies.dynamics[a].moves(), bodies.dynamics[b].moves()) {
                (true, false) if is_flying(a) => -jacobian.normal.dot(gravity),
                (false, true) if is_flying(b) => jacobian.normal.dot(gravity),
                _ => 0.0,
            };
            // An earlier bounce may have moved a body back, so that its gap opens before it closes.
            let delay = time_to_fall(gap, speed, pull).clamp(0.0, h);
            let speed = speed + pull * delay;
            let other = (b < bodies.figures.len()).then_some(b);
            let restitution = state.restitution(a, other);
            // A box that friction holds in place does not rattle against its neighbours, and nor do
            // bodies that have been leaning on each other.
            let is_held = |index: usize| {
                bodies.dynamics[index].moves()
                    && !is_flying(index)
                    && bodies.figures[index].circle_radius().is_none()
            };
            let holding = match (contact.mean_impulses[0] > 0.0, is_held(a) || is_held(b)) {
                (true, _) => gravity.length(),
                (_, true) => gravity.length() * contact.friction.min(1.0),
                _ => 0.0,
            };
            let resting =
                gravity.dot(jacobian.normal).abs().max(holding) * dt * RESTING_SPEED + floor;
            // With no restitution, the contact solver gives a slow contact the same result.
            let slowest = if restitution > 0.0 {
                resting
            } else {
                gravity.length() * dt * INELASTIC_RESTING_SPEED
            };
            let noise = speed_noise(bodies.dynamics[a].velocity, bodies.dynamics[b].velocity)
                + contact.allowance * SPENT_BOUNCE / dt;
            if -speed > slowest + noise {
                self.delays[k as usize] = delay;
                self.hits.push(ImpactContact::new(jacobian, speed, restitution, k as usize));
            }
        }
    }

    /// Moves the bodies back, lets friction act, and reports.
    fn finish_hits(
        &self,
        contacts: &[Contact],
        bodies: &mut Bodies,
        clock: Clock,
        state: &mut State,
        observer: &mut dyn Observer,
    ) {
        // The two ends of a side that lands flat are one impact.
        let one_side = |a: &ImpactContact, b: &ImpactContact| {
            (a.jacobian.bodies, a.jacobian.normal) == (b.jacobian.bodies, b.jacobian.normal)
        };
        for points in self.hits.chunk_by(one_side) {
            let (mut impulse, mut arm, mut speed) = (0.0, DVec2::ZERO, 0.0);
            for hit in points {
                let (contact, delay) = (&contacts[hit.id as usize], self.delays[hit.id as usize]);
                add_response(
                    &mut bodies.moved,
                    &bodies.dynamics,
                    &hit.jacobian,
                    -hit.impulse * delay,
                );
                impulse += hit.impulse;
                arm += contact.arm(0) * hit.impulse;
                speed += hit.speed * hit.impulse;
            }
            if impulse <= 0.0 {
                continue;
            }
            let (hit, arm, speed) = (&points[0], arm / impulse, speed / impulse);
            let (contact, delay) = (&contacts[hit.id as usize], self.delays[hit.id as usize]);
            if contact.friction > 0.0 {
                apply_friction(contact, contact.friction * impulse, delay, bodies, state);
            }
            let (first, b) = hit.jacobian.indices();
            let second = if b < bodies.figures.len() { Party::Body(b) } else { Party::Wall };
            let point = bodies.figures[first].position
                + bodies.moved[first].linear
                + bodies.dynamics[first].velocity * delay
                + arm;
            let (time, moment) = (clock.start + delay, clock.moment);
            let response = Response { impulse, speed, ..hit.response(&bodies.dynamics) };
            state.record_impact(
                Encounter { time, moment, first, second, point },
                &response,
                observer,
            );
        }
    }

    /// Makes the contacts of every struck body the next candidates.
    fn queue_contacts_of_struck(&mut self, contacts: &[Contact], bodies: &Bodies) {
        if self.starts.is_empty() {
            self.index_by_body(contacts, bodies.dynamics.len());
        }
        self.candidates.clear();
        for index in
            self.hits.iter().flat_map(|hit| hit.jacobian.bodies).map(|index| index as usize)
        {
            if bodies.dynamics[index].moves() {
                self.candidates.extend(
                    &self.by_body[self.starts[index] as usize..self.starts[index + 1] as usize],
                );
            }
        }
        self.candidates.sort_unstable();
        self.candidates.dedup();
    }

    fn index_by_body(&mut self, contacts: &[Contact], bodies: usize) {
        let ends = || {
            (0..).zip(contacts).flat_map(|(k, contact)| {
                contact.jacobian.bodies.into_iter().map(move |index| (index as usize, k))
            })
        };
        self.starts.resize(bodies + 2, 0);
        ends().for_each(|(index, _)| self.starts[index + 2] += 1);
        (2..self.starts.len()).for_each(|index| self.starts[index] += self.starts[index - 1]);
        self.by_body.resize(2 * contacts.len(), 0);
        for (index, k) in ends() {
            self.by_body[self.starts[index + 1] as usize] = k;
            self.starts[index + 1] += 1;
        }
    }
}

/// Stops the sliding at an impact, or slows it as far as `limit` allows.
fn apply_friction(
    contact: &Contact,
    limit: f64,
    delay: f64,
    bodies: &mut Bodies,
    state: &mut State,
) {
    let tangent = contact.tangent();
    let sliding = tangent.speed(&bodies.dynamics);
    let impulse = (-sliding * contact.tangent_mass).clamp(-limit, limit);
    tangent.apply_impulse(&mut bodies.dynamics, impulse);
    add_response(&mut bodies.moved, &bodies.dynamics, &tangent, -impulse * delay);
    state.ledger.friction += impulse * (sliding + tangent.speed(&bodies.dynamics)) / 2.0;
    state.ledger.walls += tangent.external_momentum(&bodies.dynamics) * impulse;
}
