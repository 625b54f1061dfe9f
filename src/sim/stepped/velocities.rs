//! The second stage of a step: velocities at its end that close no contact further.

use glam::DVec2;

use super::bundle::Row;
use super::contacts::Contact;
use super::rattle::{Attempt, Outcome, Trial, resolution};
use super::sweeps::COOLING;
use super::tolerances::{BALANCE, ENERGY_GAIN, LEAST_SPEED};
use super::{Load, Pair};
use crate::geometry::query::ManifoldPoint;
use crate::sim::model::{SolverBody, WarningKind};

/// A contact that is closed at the end of the step.
struct Closed<'a> {
    contact: &'a Contact,
    /// Its row in the first stage.
    first: &'a Row,
    end: ManifoldPoint,
    /// The impulse that it may take back: that which got its pair out of an overlap.
    credit: f64,
}

impl Attempt<'_> {
    pub fn solve_velocities(&mut self, trial: Trial) -> Outcome {
        let Self { island, h, .. } = *self;
        let mut outcome =
            Outcome { length: h, bodies: island.bodies.clone(), ..Outcome::default() };
        outcome.bodies.iter_mut().for_each(|body| body.is_held = false);
        let (mut motions, mut rows, mut closed) = (self.fall(&trial.paths), Vec::new(), Vec::new());
        for (contact, first) in trial.contacts.iter().zip(&trial.rows) {
            let pair = &island.pairs[contact.pair];
            let end = contact.feature.measure(pair.ends(&trial.figures));
            if self.is_closed(contact, first, &trial) {
                let credit = if contact.start.gap.max(pair.gap) < -2.0 * pair.slop {
                    first.impulse.x
                } else {
                    0.0
                };
                // The first stage's impulse is the best guess for the second's.
                let row = Row {
                    impulse: first.impulse + DVec2::X * credit,
                    tolerance: first.tolerance,
                    ..pair.row(&end)
                };
                row.apply(&mut motions, first.impulse);
                rows.push(row);
                closed.push(Closed { contact, first, end, credit });
            } else if self.clings(pair, &end, first, &trial) {
                hold(&mut outcome, pair, &end, DVec2::ZERO);
            }
        }
        self.follow = self.follow.max(COOLING);
        let is_solved = self.solve(&mut rows, &mut motions);

        for (row, Closed { contact, first, end, credit }) in rows.iter().zip(closed) {
            let (pair, second) = (&island.pairs[contact.pair], row.impulse - DVec2::X * credit);
            let total = first.impulse + second;
            let has_acted = total != DVec2::ZERO || first.impulse != DVec2::ZERO;
            if has_acted || self.clings(pair, &end, first, &trial) {
                hold(&mut outcome, pair, &end, contact.force.lerp(total / h, self.trust()));
            }
            outcome.entry.friction += (total.y * first.tangent().speed(&trial.paths)).min(0.0);
            if !pair.key.both_move {
                outcome.entry.momentum -=
                    first.jacobian.normal.rotate(first.impulse) + end.normal.rotate(second);
            }
        }
        let (gain, most_gain) = self.move_bodies(&mut outcome, trial, &motions);
        // In a blow, the mean slide overstates the work of friction.
        outcome.entry.friction = outcome.entry.friction.max(gain.min(0.0));
        outcome.entry.contact = gain - outcome.entry.friction;
        outcome.doubt = match gain {
            _ if !gain.is_finite() => Some(WarningKind::Overflow),
            _ if gain > most_gain => Some(WarningKind::SolverError),
            _ => (!is_solved).then_some(WarningKind::Unconverged),
        };
        Outcome { pace: self.pace, pushes_out: self.pushes_out, work: self.work, ..outcome }
    }

    /// A step that was cut short says little about the forces, beside the error of its solve.
    fn trust(&self) -> f64 {
        (self.h / self.pace).min(1.0)
    }

    /// A contact with no load yet counts too if it has stayed shut, as the load may be shifting onto it.
    #[inline(always)]
    fn is_closed(&self, contact: &Contact, first: &Row, trial: &Trial) -> bool {
        let (pair, speed) = (&self.island.pairs[contact.pair], first.jacobian.speed(&trial.paths));
        let least = match pair.key.both_move || contact.feature.is_between_corners() {
            true => LEAST_SPEED * first.tolerance.x,
            false => 4.0 * resolution(pair, f64::INFINITY, self.settings.dt),
        };
        first.impulse != DVec2::ZERO || speed.abs().max(speed + first.bias) < least
    }

    /// A lossy pair that moves as one has no load, but would never be done colliding in flight.
    #[inline(always)]
    fn clings(&self, pair: &Pair, end: &ManifoldPoint, first: &Row, trial: &Trial) -> bool {
        let parting = first.jacobian.speed(&trial.paths).abs() * self.settings.dt;
        pair.key.both_move && !pair.material.is_lossless() && end.gap.max(parting) < pair.slop
    }

    /// Puts the bodies where the step ends. Returns the energy that their contacts gave them, and the
    /// most that the errors of a sound step could give.
    fn move_bodies(
        &self,
        outcome: &mut Outcome,
        trial: Trial,
        motions: &[SolverBody],
    ) -> (f64, f64) {
        let Self { island, settings, h, .. } = *self;
        let (pace, mut gain, mut most_gain) = (self.next_pace(&trial), 0.0, 0.0);
        for (slot, (body, figure)) in outcome.bodies.iter_mut().zip(trial.figures).enumerate() {
            let (before, path, motion) = (&island.bodies[slot], trial.paths[slot], motions[slot]);
            if !motion.moves() {
                continue;
            }
            (body.figure, body.motion, body.pace, body.kick) = (figure, motion, pace, island.kick);
            let speed = |it: &SolverBody| {
                it.velocity.length() + it.spin.abs() * before.figure.outer_radius()
            };
            let is_still = |it: &SolverBody| speed(it) <= BALANCE * island.gravity * h;
            if body.is_held && [before.motion, path, motion].iter().all(is_still) {
                body.stay_as(before);
            } else {
                body.watch(h);
            }
            let lift = 4.0 * before.slop() * (4.0 * h / settings.dt).min(1.0);
            most_gain +=
                ENERGY_GAIN * before.motion.energy() + island.gravity * lift / motion.inverse_mass;
            if !body.is_held {
                body.acceleration = (settings.gravity, 0.0);
                continue;
            }
            let (linear, angular) = before.acceleration;
            let gained = (
                (motion.velocity - path.velocity) * (2.0 / h),
                (motion.spin - path.spin) * (2.0 / h),
            );
            body.acceleration = (
                linear.lerp(gained.0, self.trust()),
                angular + (gained.1 - angular) * self.trust(),
            );
            let fallen = settings.gravity.dot(path.velocity) * h / motion.inverse_mass;
            gain += motion.energy() - before.motion.energy() - fallen;
            outcome.slides |= body.speed() * settings.dt > 4.0 * LEAST_SPEED * body.slop();
        }
        outcome.paths = trial.paths;
        (gain, most_gain)
    }
}

/// Notes a lasting contact.
#[inline(always)]
fn hold(outcome: &mut Outcome, pair: &Pair, end: &ManifoldPoint, force: DVec2) {
    outcome.loads.push(Load { key: pair.key, arm: end.arms[0], normal: end.normal, force });
    pair.slots.into_iter().for_each(|slot| outcome.bodies[slot as usize].is_held = true);
}
