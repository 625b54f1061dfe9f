//! The impacts within one sub-step.
//!
//! A contact that will close at time τ into the sub-step bounces now, by the same law as under
//! `exact`, and its bodies are moved back by τ times their change of velocity. They then end the
//! sub-step where a bounce at τ would have put them, with the energy that it would have left.

use glam::DVec2;

use super::Bodies;
use super::contacts::Contact;
use super::solve::shift_by;
use crate::sim::impulse::{Strike, Striker};
use crate::sim::roots::time_to_fall;
use crate::sim::state::State;
use crate::sim::tolerances::{RESTING_SPEED, SPENT_BOUNCE, SPENT_THUD, SUBSTEP_WORK, speed_noise};
use crate::sim::{Cause, Impact, Party, Watch};

#[derive(Clone, Copy)]
pub(super) struct Clock {
    pub start: f64,
    pub h: f64,
    /// The end of the whole step.
    pub moment: f64,
}

#[derive(Debug, Default)]
pub(super) struct Bouncer {
    /// The contacts that began the slice with no load. Only these can start a bounce.
    open: Vec<u32>,
    candidates: Vec<u32>,
    strikes: Vec<Strike>,
    striker: Striker,
    /// For each contact that is striking, its τ.
    delays: Vec<f64>,
    /// Each body's contacts lie in `by_body`, from its entry in `starts`. Built when first needed.
    starts: Vec<u32>,
    by_body: Vec<u32>,
}

impl Bouncer {
    pub fn prepare(&mut self, contacts: &[Contact], bodies: &Bodies, state: &State) {
        // Where nothing has restitution, only a hard landing is an impact, and a pile has few.
        let is_dead = state.settings.restitution == 0.0
            && state.bodies.iter().all(|body| body.restitution.is_none());
        let gentle = state.settings.gravity.length() * state.settings.dt * (RESTING_SPEED.2 - 2.0);
        let may_start = |contact: &Contact| {
            contact.impulse == 0.0
                && !(is_dead && gentle > 0.0 && contact.line.speed(&bodies.movers) > -gentle)
        };
        self.open.clear();
        self.open
            .extend((0..).zip(contacts).filter(|(_, contact)| may_start(contact)).map(|(k, _)| k));
        self.delays.resize(contacts.len(), 0.0);
        self.starts.clear();
    }

    /// A running count of the contacts visited.
    pub fn work(&self) -> u64 {
        self.striker.work
    }

    pub fn bounce(
        &mut self,
        contacts: &[Contact],
        bodies: &mut Bodies,
        clock: Clock,
        state: &mut State,
        watch: &mut dyn Watch,
    ) {
        self.candidates.clear();
        self.candidates.extend(self.open.iter().filter(|&&k| contacts[k as usize].impulse == 0.0));
        let (limit, mut fastest) =
            (self.work() + SUBSTEP_WORK.0 + SUBSTEP_WORK.1 * contacts.len() as u64, 0.0);
        loop {
            self.choose_strikes(contacts, bodies, clock.h, state);
            fastest = self
                .strikes
                .iter()
                .fold(fastest, |fastest, strike| f64::max(fastest, -strike.speed));
            let spent =
                |strike: &Strike| if strike.restitution > 0.0 { SPENT_BOUNCE } else { SPENT_THUD };
            self.strikes.retain(|strike| -strike.speed > fastest * spent(strike));
            if self.strikes.is_empty() {
                return;
            }
            if self.work() > limit {
                if self.strikes.iter().any(|strike| strike.restitution == 1.0) {
                    state.warn(clock.start, Cause::Rattling);
                }
                return;
            }
            self.striker.strike(&mut bodies.movers, &mut self.strikes);
            self.finish_strikes(contacts, bodies, clock, state, watch);
            self.follow_strikes(contacts, bodies);
        }
    }

    fn choose_strikes(&mut self, contacts: &[Contact], bodies: &Bodies, h: f64, state: &State) {
        let (gravity, dt) = (state.settings.gravity, state.settings.dt);
        let floor = gravity.length() * dt * RESTING_SPEED.1;
        self.strikes.clear();
        for &k in &self.candidates {
            let contact = &contacts[k as usize];
            let (line, (a, b)) = (contact.line, contact.line.indices());
            let (speed, gap) = (line.speed(&bodies.movers), contact.gap_after(&bodies.moved));
            // This is the test by which the contact solver would stop the pair dead.
            let kick = |index: usize| {
                if bodies.movers[index].moves() {
                    gravity * h + bodies.support[index].linear
                } else {
                    DVec2::ZERO
                }
            };
            let gain = if contact.impulse > 0.0 { 0.0 } else { line.normal.dot(kick(b) - kick(a)) };
            if gap.max(0.0) + (speed + gain) * h >= 0.0 {
                continue;
            }
            // Until the hit, only a body in free flight is sure to gain speed.
            let is_flying = |index: usize| {
                bodies.movers[index].moves() && bodies.support[index].linear == DVec2::ZERO
            };
            let pull = match (bodies.movers[a].moves(), bodies.movers[b].moves()) {
                (true, false) if is_flying(a) => -line.normal.dot(gravity),
                (false, true) if is_flying(b) => line.normal.dot(gravity),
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
                bodies.movers[index].moves()
                    && !is_flying(index)
                    && !bodies.figures[index].is_round()
            };
            let grip = match (contact.usual[0] > 0.0, is_held(a) || is_held(b)) {
                (true, _) => gravity.length(),
                (_, true) => gravity.length() * contact.friction.min(1.0),
                _ => 0.0,
            };
            let resting = gravity.dot(line.normal).abs().max(grip) * dt * RESTING_SPEED.0 + floor;
            // With nothing to return, a slow contact is the contact solver's work.
            let slowest =
                if restitution > 0.0 { resting } else { gravity.length() * dt * RESTING_SPEED.2 };
            let noise = speed_noise(bodies.movers[a].velocity, bodies.movers[b].velocity)
                + contact.allowance * SPENT_BOUNCE / dt;
            if -speed > slowest + noise {
                self.delays[k as usize] = delay;
                self.strikes.push(Strike::new(line, speed, restitution, k as usize));
            }
        }
    }

    /// Moves the bodies back, lets friction act, and reports.
    fn finish_strikes(
        &self,
        contacts: &[Contact],
        bodies: &mut Bodies,
        clock: Clock,
        state: &mut State,
        watch: &mut dyn Watch,
    ) {
        // The two ends of a side that lands flat are one impact.
        for points in self.strikes.chunk_by(|a, b| a.line.movers == b.line.movers) {
            let (mut impulse, mut arm) = (0.0, DVec2::ZERO);
            for strike in points {
                let (contact, delay) =
                    (&contacts[strike.tag as usize], self.delays[strike.tag as usize]);
                shift_by(&mut bodies.moved, &bodies.movers, &strike.line, -strike.impulse * delay);
                strike.book(&bodies.movers, state);
                impulse += strike.impulse;
                arm += contact.arm() * strike.impulse;
            }
            if impulse <= 0.0 {
                continue;
            }
            let (strike, arm) = (&points[0], arm / impulse);
            let (contact, delay) =
                (&contacts[strike.tag as usize], self.delays[strike.tag as usize]);
            if contact.friction > 0.0 {
                rub(contact, contact.friction * impulse, delay, bodies, state);
            }
            let (a, b) = strike.line.indices();
            let second = if b < bodies.figures.len() { Party::Body(b) } else { Party::Wall };
            let point = bodies.figures[a].centre
                + bodies.moved[a].linear
                + bodies.movers[a].velocity * delay
                + arm;
            state.collisions += 1;
            let (time, moment) = (clock.start + delay, clock.moment);
            watch.impact(&Impact {
                time,
                moment,
                point,
                impulse,
                ..strike.report(a, second, &bodies.movers)
            });
        }
    }

    /// Makes the contacts of every struck body the next candidates.
    fn follow_strikes(&mut self, contacts: &[Contact], bodies: &Bodies) {
        if self.starts.is_empty() {
            self.index_by_body(contacts, bodies.movers.len());
        }
        self.candidates.clear();
        for index in
            self.strikes.iter().flat_map(|strike| strike.line.movers).map(|index| index as usize)
        {
            if bodies.movers[index].moves() {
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
                contact.line.movers.into_iter().map(move |index| (index as usize, k))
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

/// Stops the sliding at an impact, or slows it as far as `grip` allows.
fn rub(contact: &Contact, grip: f64, delay: f64, bodies: &mut Bodies, state: &mut State) {
    let tangent = contact.tangent();
    let sliding = tangent.speed(&bodies.movers);
    let impulse = (-sliding * contact.sliding_mass).clamp(-grip, grip);
    tangent.push(&mut bodies.movers, impulse);
    shift_by(&mut bodies.moved, &bodies.movers, &tangent, -impulse * delay);
    state.ledger.friction += impulse * (sliding + tangent.speed(&bodies.movers)) / 2.0;
    state.ledger.walls += tangent.outside_share(&bodies.movers) * impulse;
}
