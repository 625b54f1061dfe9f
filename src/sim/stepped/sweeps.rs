//! Solving contacts by sweeping over them.
//!
//! A sweep corrects each impulse in turn: projected Gauss–Seidel, as in Box2D.
//! Alone, that needs about n² sweeps for a stack n deep, and m for a mass m times its support's. So
//! each sweep sets out from a little beyond the end of the last, in the direction that they have been
//! going. That is Nesterov's momentum, which makes it about n and √m. The momentum is dropped whenever
//! a sweep goes against it (O'Donoghue and Candès, 2015).
//!
//! Coulomb's bound on friction depends on the answer, so there may be no answer, or many, and then the
//! sweeps flutter. With the bounds held the problem is convex, and has one. So once the sweeps
//! are stuck, the bounds follow the normal impulses ever more slowly.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4};
use glam::DVec2;

use super::Halt;
use super::attempt::Attempt;
use super::bundle::{Bounds, Bundle, ConstraintRow, Sweep, Velocity, pack, pack_bounds};
use super::tolerances::FRICTION_ERROR;
use crate::sim::model::SolverBody;

/// Once the error is within the tolerance, sweeps go on while each leaves less than this share of
/// it. So a simple contact, for which accuracy is cheap, is solved to rounding.
const GOOD_PROGRESS: f64 = 0.5;
/// In tolerances: an error that is only rounding.
const ROUNDING: f64 = 1e-12;
/// Sweeps are stuck if they have not halved the error in this many, nor in as many as went before.
const PATIENCE: usize = 40;
/// Once they have been stuck, each sweep slows the bounds on friction by this factor.
pub(super) const COOLING: f64 = 0.88;

struct Sweeps<'a> {
    bundles: Vec<Bundle>,
    bounds: Vec<Bounds>,
    velocities: Vec<Velocity>,
    /// The sweeps that may still be made.
    left: usize,
    goal_share: f64,
    follow: f64,
    halt: &'a Halt<'a>,
    level: Level,
}

impl Attempt<'_> {
    /// Sweeps up to `most` times, until the error is the share `goal_share` of the tolerances. Returns the
    /// error that is left, in tolerances. If it is not within them, it changes nothing.
    pub fn sweep(
        &mut self,
        rows: &mut [ConstraintRow],
        bodies: &mut [SolverBody],
        goal_share: f64,
        most: usize,
    ) -> f64 {
        let (bundles, places) = pack(rows, bodies);
        let velocity =
            |body: &SolverBody| Velocity([body.velocity.x, body.velocity.y, body.spin, 0.0]);
        let mut sweeps = Sweeps {
            bounds: pack_bounds(rows, &places, bundles.len()),
            bundles,
            velocities: bodies.iter().map(velocity).collect(),
            left: most,
            goal_share,
            follow: self.follow,
            halt: self.halt,
            level: self.island.level,
        };
        let error = sweeps.solve();
        self.work += ((most - sweeps.left) * rows.len()) as u64;
        if error.is_nan() || error > 1.0 {
            return f64::INFINITY;
        }
        self.follow = sweeps.follow;
        // Momentum magnifies the rounding between the sweeps' velocities and their impulses. Joints can
        // take thousands of sweeps, so there the velocities are taken from the impulses.
        let is_rigged = self.island.is_rigged();
        for (row, (number, lane)) in rows.iter_mut().zip(places) {
            let before = row.impulse;
            sweeps.bundles[number].hand_back(lane, row);
            if is_rigged {
                row.apply(bodies, row.impulse - before);
            }
        }
        if !is_rigged {
            for (body, Velocity([x, y, spin, _])) in bodies.iter_mut().zip(sweeps.velocities) {
                (body.velocity, body.spin) = (DVec2::new(x, y), spin);
            }
        }
        error
    }
}

impl Sweeps<'_> {
    /// Returns the error that is left, or infinity if friction is too far from Coulomb's.
    fn solve(&mut self) -> f64 {
        if self.follow == 1.0 {
            let mut error = self.converge(PATIENCE, true);
            // Momentum can also feed a swing among many contacts in a line on one body.
            if error > self.goal_share && self.left > 0 {
                error = self.converge(PATIENCE / 4, false);
            }
            if error <= self.goal_share || self.left == 0 {
                return error;
            }
            self.follow = COOLING;
        }
        while self.left > 0 {
            let error = self.converge(usize::MAX, true);
            let [missing, all] =
                self.bundles.iter().map(Bundle::friction_error).sum::<DVec2>().to_array();
            if missing <= FRICTION_ERROR * all {
                return error;
            }
            self.follow = COOLING;
        }
        f64::INFINITY
    }

    /// Sweeps until the error is as small as its goal, or has stopped falling. Returns that error.
    fn converge(&mut self, patience: usize, has_momentum: bool) -> f64 {
        let mut last = self.velocities.clone();
        let (mut run, mut last_error, mut best) = (0.0, f64::INFINITY, (f64::INFINITY, 0));
        for sweeps in 1.. {
            let share = if has_momentum { run / (run + 3.0) } else { 0.0 };
            let (error, agreement) =
                dispatch!(self.level, simd => self.sweep(simd, &mut last, share));
            self.left = if sweeps % 64 == 0 && (self.halt)() { 0 } else { self.left - 1 };
            if self.follow < 1.0 {
                self.follow = (self.follow * COOLING).max(f64::EPSILON);
            }
            if error < best.0 / 2.0 {
                best = (error, sweeps);
            }
            let is_done = error <= self.goal_share
                && (error >= GOOD_PROGRESS * last_error || error < ROUNDING);
            if is_done || self.left == 0 || sweeps - best.1 > patience.max(best.1) {
                return error;
            }
            (run, last_error) =
                (if agreement > 0.0 && error > self.goal_share { run + 1.0 } else { 0.0 }, error);
        }
        unreachable!("the sweeps are counted")
    }

    /// Goes on by a `share` of the way from the `last` velocities, and sweeps once. Returns
    /// the error, and how far the sweep went on in the direction of those before it.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, last: &mut [Velocity], share: f64) -> (f64, f64) {
        for (now, last) in self.velocities.iter_mut().zip(last) {
            let (from, to) = (f64x4::from_slice(simd, &last.0), f64x4::from_slice(simd, &now.0));
            *last = *now;
            (to + (to - from) * share).store_slice(&mut now.0);
        }
        let (error, agreement) = (S::f64s::splat(simd, 0.0), Default::default());
        let mut sweep = Sweep { momentum: share, follow: self.follow, error, agreement };
        // The contacts with fixed things have the first colours, and so the last word.
        for (number, bundle) in self.bundles.iter_mut().enumerate().rev() {
            bundle.relax(simd, &mut self.velocities, self.bounds.get(number), &mut sweep);
        }
        (sweep.error.reduce_max(), sweep.agreement.iter().sum())
    }
}
