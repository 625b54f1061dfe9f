//! The second stage of a step: velocities at its end that close no contact further.

use glam::DVec2;

use super::attempt::Attempt;
use super::bundle::ConstraintRow;
use super::contacts::{Contact, resolution};
use super::outcome::StepOutcome;
use super::soft_pair::SoftPair;
use super::stage::{SolveStage, TrialStep};
use super::sweeps::COOLING;
use super::tolerances::{BALANCE, ENERGY_GAIN, LEAST_SPEED};
use super::{Load, Pair};
use crate::geometry::query::ManifoldPoint;
use crate::sim::model::{SolverBody, Source, WarningKind};

/// A contact that is closed at the end of the step.
struct ClosedContact<'a> {
    contact: &'a Contact,
    /// Its row in the first stage.
    first: &'a ConstraintRow,
    end: ManifoldPoint,
    /// The impulse that it may take back: that which got its pair out of an overlap.
    credit: f64,
}

impl Attempt<'_> {
    pub fn solve_velocities(&mut self, mut trial: TrialStep) -> StepOutcome {
        let Self { island, h, .. } = *self;
        let mut outcome = StepOutcome {
            length: h,
            bodies: island.bodies.clone(),
            entry: trial.entry,
            ..StepOutcome::default()
        };
        outcome.bodies.iter_mut().for_each(|body| body.is_held = false);
        island.rigging.held.iter().for_each(|&slot| outcome.bodies[slot as usize].is_held = true);
        let (mut motions, most) = (trial.paths.clone(), trial.rows.len());
        let (mut rows, mut closed) = (Vec::with_capacity(most), Vec::with_capacity(most));
        let compounds = island.rigging.compounds.turned(&mut motions, h);
        self.squeeze(&mut trial, &motions, &mut outcome.entry);
        self.accelerate(&mut motions, &trial.figures, &trial.soft, &mut outcome.entry);
        for (contact, first) in trial.contacts.iter().zip(&trial.rows) {
            let pair = &island.pairs[contact.pair];
            let end = pair.measure(&contact.feature, pair.ends(&trial.figures));
            if self.is_closed(contact, first, &trial) {
                let credit = if contact.start.gap.max(pair.gap) < -2.0 * pair.slop {
                    first.impulse.x
                } else {
                    0.0
                };
                // The first stage's impulse is the best guess for the second's.
                let row = ConstraintRow {
                    impulse: first.impulse + DVec2::X * credit,
                    tolerance: first.tolerance,
                    ..pair.row(&end)
                };
                row.apply(&mut motions, first.impulse);
                rows.push(row);
                closed.push(ClosedContact { contact, first, end, credit });
            } else if self.clings(pair, &end, first, &trial) {
                hold(&mut outcome, pair, &end, DVec2::ZERO);
            }
        }
        self.follow = self.follow.max(COOLING);
        for row in self.joint_rows_at_end(&trial) {
            row.apply(&mut motions, row.impulse);
            rows.push(row);
        }
        compounds.fuse(&mut motions);
        self.damp(&mut motions, &trial.figures, &mut outcome.entry);
        let stage = SolveStage {
            is_first: false,
            figures: &trial.figures,
            compounds: &compounds,
            soft: &trial.soft,
        };
        let drag =
            self.add_drag(&stage, closed.iter().map(|it| it.contact), &mut rows, &mut motions);
        let is_solved = self.with_wholes(&compounds, &mut rows, &mut motions, Self::solve);
        let of_joints = &rows[closed.len()..drag.start()];

        for (row, ClosedContact { contact, first, end, credit }) in rows.iter().zip(closed) {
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
        outcome.swing_rate = self.swing_rate(&trial, of_joints);
        let (leeway, is_jerked) = self.enter_joints(&trial, of_joints, &mut outcome);
        let held = self.enter_work(&self.chords(&trial.paths), &trial.figures, &mut outcome.entry)
            + trial.soft.iter().map(|pair| pair.hit.energy() + pair.hit.loss()).sum::<f64>();
        let rubbed = self.enter_drag(&mut trial, (&rows, drag), &motions, &mut outcome.entry);
        let others = island.squashes.iter().filter(|squash| squash.hit().is_none()).copied();
        outcome.squashes = others.chain(trial.soft.iter().map(SoftPair::squash)).collect();

        // What the bodies have gained beyond the work that is known is the contacts' doing.
        let known = outcome.entry.sources.energy() + outcome.entry.restitution + rubbed;
        let (gain, most_gain) = self.move_bodies(&mut outcome, trial, &motions);
        let (gain, mut most_gain) = (gain - known, most_gain);
        if island.is_rigged() || drag.start() < rows.len() {
            let moving: f64 = motions.iter().map(SolverBody::energy).sum();
            most_gain += ENERGY_GAIN * (moving + held + known.abs()) + leeway;
        }
        // In a blow, the mean slide overstates the work of friction.
        let friction = outcome.entry.friction.max(gain.min(0.0));
        outcome.entry.friction = friction + rubbed;
        // With no jerk and no contact to blame, the rest is the error of the step.
        match gain - friction {
            rest if is_jerked => outcome.entry.sources.enter(Source::Joints, rest, DVec2::ZERO),
            rest if outcome.loads.is_empty() && island.is_rigged() => outcome.entry.error = rest,
            rest => outcome.entry.contact = rest,
        }
        outcome.doubt = match gain {
            _ if !gain.is_finite() => Some(WarningKind::Overflow),
            _ if gain > most_gain => Some(WarningKind::SolverError),
            _ => (!is_solved).then_some(WarningKind::Unconverged),
        };
        StepOutcome { pace: self.pace, pushes_out: self.pushes_out, work: self.work, ..outcome }
    }

    /// A step that was cut short says little about the forces, beside the error of its solve.
    pub(super) fn trust(&self) -> f64 {
        (self.h / self.pace).min(1.0)
    }

    /// A contact with no load yet counts too if it has stayed shut, as the load may be shifting onto it.
    #[inline(always)]
    fn is_closed(&self, contact: &Contact, first: &ConstraintRow, trial: &TrialStep) -> bool {
        let (pair, speed) = (&self.island.pairs[contact.pair], first.jacobian.speed(&trial.paths));
        let least = match pair.key.both_move || contact.feature.is_between_corners() {
            true => LEAST_SPEED * first.tolerance.x,
            false => 4.0 * resolution(pair, f64::INFINITY, self.settings.dt),
        };
        first.impulse != DVec2::ZERO || speed.abs().max(speed + first.bias) < least
    }

    /// A lossy pair that moves as one has no load, but would never be done colliding in flight.
    #[inline(always)]
    fn clings(
        &self,
        pair: &Pair,
        end: &ManifoldPoint,
        first: &ConstraintRow,
        trial: &TrialStep,
    ) -> bool {
        let parting = first.jacobian.speed(&trial.paths).abs() * self.settings.dt;
        pair.key.both_move && !pair.material.is_lossless() && end.gap.max(parting) < pair.slop
    }

    /// Puts the bodies where the step ends. Returns the energy that their contacts gave them, and the
    /// most that the errors of a sound step could give.
    fn move_bodies(
        &self,
        outcome: &mut StepOutcome,
        trial: TrialStep,
        motions: &[SolverBody],
    ) -> (f64, f64) {
        let Self { island, settings, h, .. } = *self;
        let (pace, mut gain, mut most_gain) = (self.next_pace(&trial), 0.0, 0.0);
        let (swing_rate, chords) =
            (self.next_swing_rate(outcome.swing_rate), self.chords(&trial.paths).into_owned());
        let swing_time = if island.is_rigged() { island.slowest_swing() } else { 0.0 };
        let is_on_table = settings.table_friction > 0.0;
        for (slot, (body, figure)) in outcome.bodies.iter_mut().zip(trial.figures).enumerate() {
            let (before, path, motion) = (&island.bodies[slot], trial.paths[slot], motions[slot]);
            if !motion.moves() {
                continue;
            }
            (body.figure, body.motion, body.pace, body.kick) = (figure, motion, pace, island.kick);
            (body.swing_rate, body.swing_time) = (swing_rate, swing_time);
            body.is_held |= is_on_table && !body.slides_exactly(settings);
            let speed = |it: &SolverBody| {
                it.velocity.length() + it.spin.abs() * before.figure.outer_radius()
            };
            // Without gravity, a joint or a dent may still hold a body with no force at all.
            let least = if island.is_rigged() { before.slop() / settings.dt } else { 0.0 };
            let is_still = |it: &SolverBody| speed(it) <= BALANCE * (island.gravity * h).max(least);
            most_gain += (LEAST_SPEED * least).powi(2) * before.mass();
            if body.is_held
                && trial.soft.is_empty()
                && [before.motion, path, motion].iter().all(is_still)
            {
                body.stay_as(before);
            } else {
                body.watch(h);
            }
            let lift = 4.0 * before.slop() * (4.0 * h / settings.dt).min(1.0);
            most_gain +=
                ENERGY_GAIN * before.motion.energy() + island.gravity * lift / motion.inverse_mass;
            if !body.is_held && !is_on_table {
                body.acceleration = (settings.gravity, 0.0);
                continue;
            }
            let (linear, angular) = before.acceleration;
            let gained = (
                (motion.velocity - path.velocity) * (2.0 / h),
                (motion.spin - path.spin) * (2.0 / h),
            );
            // A part's path has the velocity of its place at the start, and so has not turned by half.
            let turning = island.rigging.compounds.arm(slot as u32) * (path.spin * path.spin);
            let gained = (gained.0 + turning, gained.1);
            body.acceleration = (
                linear.lerp(gained.0, self.trust()),
                angular + (gained.1 - angular) * self.trust(),
            );
            let fallen = settings.gravity.dot(path.velocity) * h / motion.inverse_mass;
            gain += motion.energy() - before.motion.energy() - fallen;
            outcome.slides |=
                body.is_held && body.speed() * settings.dt > 4.0 * LEAST_SPEED * body.slop();
        }
        outcome.paths = chords;
        (gain, most_gain)
    }
}

/// Notes a lasting contact.
#[inline(always)]
fn hold(outcome: &mut StepOutcome, pair: &Pair, end: &ManifoldPoint, force: DVec2) {
    outcome.loads.push(Load { key: pair.key, arm: end.arms[0], normal: end.normal, force });
    pair.slots.into_iter().for_each(|slot| outcome.bodies[slot as usize].is_held = true);
}
