//! How long a step may be: before it is taken, and once its motion is known.

use super::attempt::Attempt;
use super::bundle::ConstraintRow;
use super::contacts::Contact;
use super::hits::{HOP, Hit, is_timed};
use super::stage::TrialStep;
use super::tolerances::{SKIN, TIMED_SHARE, TRAVEL, TURN};
use super::{Island, IslandBody, Pair};
use crate::sim::model::{Settings, SolverBody};

/// A share of `dt`: the first step of contacts whose forces are not known yet.
const FIRST_STEP: f64 = 0.125;
/// The factor by which a step may be longer than the last.
pub(super) const GROWTH: f64 = 2.0;

/// A share of the time to a hit that was not foreseen. From there it can be.
const SHORT_OF: f64 = 0.9;

/// The length of equal steps, none longer than `pace`, that make up the time that is `left`.
pub(super) fn evenly(pace: f64, left: f64) -> f64 {
    left / (left / pace - 1e-6).ceil().max(1.0)
}

impl Island {
    /// The longest step in which, at their present speeds, the bodies stay within their reach and
    /// no pair sinks in far.
    pub(super) fn longest_step(&self, contacts: &[Contact], settings: &Settings) -> f64 {
        let is_new = self.loads.is_empty() && !(self.is_rigged() && contacts.is_empty());
        let mut longest = settings.dt * if is_new { FIRST_STEP } else { 1.0 };
        if self.is_rigged() {
            longest = longest.min(self.longest_for_springs()).min(self.longest_for_soft_hits()[0]);
        }
        let mut limit = |room: f64, speed: f64| {
            if speed * longest > room {
                longest = room / speed;
            }
        };
        for body in self.moving() {
            limit(body.pace, 1.0);
            limit(1.0, body.swing_rate);
            limit(body.reach - body.figure.inner_radius() * SKIN / 2.0, body.outline_speed());
        }
        for contact in contacts {
            let pair = &self.pairs[contact.pair];
            let [a, b] = pair.ends(&self.bodies);
            let closing = contact.start.normal.dot(a.motion.velocity - b.motion.velocity);
            limit(pair.gap.max(0.0) + TRAVEL * pair.size, closing + a.rim_speed() + b.rim_speed());
        }
        longest
    }

    /// Ends a step at the first hit that is timed, or where a force changes its law.
    pub(super) fn cut_at_first_event(
        &mut self,
        contacts: &[Contact],
        hits: &[Hit],
        length: f64,
        settings: &Settings,
    ) -> f64 {
        let mut cut = length;
        if self.is_rigged() {
            cut = self.cut_at_snap(cut).min(self.longest_for_soft_hits()[1]);
        }
        if settings.table_friction > 0.0 {
            cut = self.cut_at_stop(cut, settings);
        }
        for hit in hits.iter().filter(|hit| hit.is_timed && !hit.is_due()) {
            (self.pairs[hit.pair].is_timed, cut) = (true, cut.min(hit.time));
        }
        let (motions, rates, energy) =
            (self.motions(), self.accelerations(), self.kinetic_energy());
        for contact in contacts.iter().filter(|contact| contact.force.y != 0.0) {
            let pair = &self.pairs[contact.pair];
            let tangent = pair.row(&contact.start).tangent();
            let (slide, rate) = (tangent.speed(&motions), tangent.speed(&rates));
            let matters = || {
                slide * slide
                    > 2.0 * TIMED_SHARE * energy * tangent.inverse_effective_mass(&motions)
            };
            if slide * rate < 0.0 && slide * slide > rate.abs() * pair.slop / 16.0 && matters() {
                cut = cut.min(-slide / rate);
            }
        }
        cut
    }

    /// The bodies' accelerations, in the form that a Jacobian reads.
    pub(super) fn accelerations(&self) -> Vec<SolverBody> {
        let rates = |body: &IslandBody| SolverBody {
            velocity: body.acceleration.0,
            spin: body.acceleration.1,
            ..body.motion
        };
        self.bodies.iter().map(rates).collect()
    }
}

impl Attempt<'_> {
    /// Whether a body has left the region in which it looked for pairs, or may have gone through
    /// something on its way.
    pub(super) fn goes_too_far(&self, trial: &TrialStep) -> bool {
        let Self { island, h, .. } = *self;
        let rim =
            |slot: usize| trial.paths[slot].spin.abs() * island.bodies[slot].figure.corner_radius();
        let strays = |(slot, body): (usize, &IslandBody)| {
            (trial.paths[slot].velocity.length() + rim(slot)) * h > body.reach
        };
        // A pair that ends clear of each other has not swapped sides if it moved less than this.
        let tunnels = |pair: &Pair| {
            let ([a, b], paths) = (pair.ends(&island.bodies), pair.ends(&trial.paths));
            let gained =
                (paths[1].velocity - b.motion.velocity) - (paths[0].velocity - a.motion.velocity);
            let spun = |body: &IslandBody, path: &SolverBody| {
                (path.spin - body.motion.spin).abs() * body.figure.corner_radius()
            };
            (gained.length() + spun(a, paths[0]) + spun(b, paths[1])) * h
                > pair.gap.max(0.0) + 1.5 * pair.size
        };
        island.bodies.iter().enumerate().any(strays) || island.pairs.iter().any(tunnels)
    }

    /// A shorter length of step, if the trial has swallowed a hit that should have been timed or has
    /// gone over an edge.
    pub(super) fn before_missed_event(&self, trial: &TrialStep) -> Option<f64> {
        let (motions, Settings { gravity, dt, .. }) = (self.island.motions(), *self.settings);
        // What gravity gives in a step is in play too. The forces of a pile shift at random by less.
        let energy = self.island.kinetic_energy()
            + self.island.weight(gravity).dot(gravity) * (dt * dt / 2.0);
        let missed = |(contact, row): (&Contact, &ConstraintRow)| {
            let (pair, gap) = (&self.island.pairs[contact.pair], contact.start.gap);
            let speed = row.jacobian.speed(&motions);
            let was_flying = gap > pair.slop || speed * self.h > HOP * pair.slop;
            let taken = row.impulse.x * speed.abs().max(gap / self.h);
            let is_missed = match was_flying {
                true => is_timed(pair, taken, gap, &motions, energy),
                false => {
                    pair.is_timed
                        && gap > pair.slop / 16.0
                        && gap + speed * self.h < -pair.slop / 2.0
                }
            };
            let steady = gap / -speed;
            is_missed.then_some(if steady > 0.0 && steady < self.h {
                SHORT_OF * steady
            } else {
                self.h / 2.0
            })
        };
        let loaded = trial.contacts.iter().zip(&trial.rows);
        let hits = loaded
            .filter(|(contact, row)| row.impulse.x > 0.0 && contact.force.x == 0.0)
            .filter_map(missed);
        hits.chain(self.loses_support(trial).then_some(self.h / 2.0)).reduce(f64::min)
    }

    /// Whether a body that holds a good share of the energy has gone over an edge. It would fall for
    /// the whole of the step, though it was borne for a part.
    fn loses_support(&self, trial: &TrialStep) -> bool {
        let Self { island, h, .. } = *self;
        let least = TIMED_SHARE * island.kinetic_energy();
        let falls = |(slot, body): (usize, &IslandBody)| {
            let is_own = |row: &&ConstraintRow| row.jacobian.bodies.contains(&(slot as u32));
            let borne = || {
                island
                    .loads
                    .iter()
                    .filter(|load| load.key.involves(body.index))
                    .map(|load| load.force.x)
                    .sum::<f64>()
            };
            body.motion.energy() > least && {
                let pressing = island.gravity.min(borne() * body.motion.inverse_mass);
                let support: f64 = trial.rows.iter().filter(is_own).map(|row| row.impulse.x).sum();
                support == 0.0 && pressing * h * h > body.slop() / 2.0
            }
        };
        island.bodies.iter().enumerate().any(falls)
    }

    pub(super) fn turns_too_far(&self, trial: &TrialStep) -> bool {
        self.turning(trial) > 2.0 * GROWTH
    }

    /// The longest step to try after this one.
    pub(super) fn next_pace(&self, trial: &TrialStep) -> f64 {
        (GROWTH * self.pace).min(self.h / self.turning(trial))
    }

    /// The furthest that a loaded contact has turned, as a share of how far it may.
    fn turning(&self, trial: &TrialStep) -> f64 {
        let energy: f64 = trial.paths.iter().map(SolverBody::energy).sum();
        let mut most = 0.0_f64;
        for (contact, row) in trial.contacts.iter().zip(&trial.rows) {
            if row.impulse.x == 0.0 {
                continue;
            }
            let pair = &self.island.pairs[contact.pair];
            let (bodies, paths) = (pair.ends(&self.island.bodies), pair.ends(&trial.paths));
            let spin = |k: usize| {
                if bodies[k].figure.circle_radius().is_some() { 0.0 } else { paths[k].spin.abs() }
            };
            let normal = pair.measure(&contact.feature, pair.ends(&trial.figures)).normal;
            let turn =
                normal.perp_dot(contact.start.normal).abs().max(spin(0).max(spin(1)) * self.h);
            if turn > most * TURN[0] {
                let share = (paths[0].energy() + paths[1].energy()) / energy;
                most = most.max(turn / (TURN[0] / share.sqrt()).min(TURN[1]));
            }
        }
        most
    }
}
