//! Solving contacts by sweeping over them.
//!
//! A sweep corrects each impulse in turn: projected Gauss–Seidel, as in Box2D.
//! Alone, that needs about n² sweeps for a stack n deep, and m for a mass m times its support's. So
//! each sweep sets out from a little beyond the end of the last, in the direction that they have been
//! going. That is Nesterov's momentum, which makes it about n and √m. The momentum is dropped whenever
//! a sweep goes against it (O'Donoghue and Candès, 2015).

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x4, f64x8};
use glam::DVec2;

use super::Halt;
use super::bundle::{Bundle, Row, Velocity, pack};
use super::rattle::Attempt;
use crate::sim::model::SolverBody;

/// Once the error is within the tolerance, sweeps go on while each leaves less than this share of
/// it. So a simple contact, for which accuracy is cheap, is solved to rounding.
const GOOD_PROGRESS: f64 = 0.5;
/// In tolerances: an error that is only rounding.
const ROUNDING: f64 = 1e-12;
/// Sweeps are stuck if they have not halved the error in this many, nor in as many as went before.
const PATIENCE: usize = 40;
/// The same for sweeps with no momentum, which are tried next.
const PLAIN_PATIENCE: usize = 10;
/// A share of the sum of the bounds on friction. Frozen bounds that end further than this from
/// Coulomb's are taken afresh.
const FRICTION_ERROR: f64 = 0.05;
const MOST_FREEZES: usize = 6;

pub(super) struct Sweeps<'a> {
    bundles: Vec<Bundle>,
    velocities: Vec<Velocity>,
    count: usize,
    wish: f64,
    most: usize,
    halt: &'a Halt<'a>,
    level: Level,
}

impl<'a> Sweeps<'a> {
    /// Sweeps up to `most` times. Returns the error that is left, in tolerances, and the sweeps. If
    /// the error is not within them, it changes nothing.
    pub fn run(
        rows: &mut [Row],
        bodies: &mut [SolverBody],
        wish: f64,
        most: usize,
        attempt: &'a Attempt,
    ) -> (f64, usize) {
        let (halt, level) = (attempt.halt, attempt.island.level.unwrap_or_else(Level::new));
        let (bundles, places) = pack(rows, bodies);
        let velocity =
            |body: &SolverBody| Velocity([body.velocity.x, body.velocity.y, body.spin, 0.0]);
        let mut sweeps = Self {
            bundles,
            velocities: bodies.iter().map(velocity).collect(),
            count: 0,
            wish,
            most,
            halt,
            level,
        };
        let mut error = sweeps.converge(PATIENCE, true);
        // Momentum can also feed a swing among many contacts in a line on one body.
        if error > wish {
            error = sweeps.converge(PLAIN_PATIENCE, false);
        }
        // Coulomb's law can have no answer, or many, and then momentum makes the sweeps flutter. With
        // the bounds on friction frozen the problem is convex, and has one.
        for _ in 0..MOST_FREEZES {
            if error <= wish || sweeps.count >= most {
                break;
            }
            sweeps.bundles.iter_mut().for_each(Bundle::freeze_friction);
            error = sweeps.converge(most, true);
            let [missing, all] =
                sweeps.bundles.iter().map(Bundle::friction_error).sum::<DVec2>().to_array();
            error = if missing > FRICTION_ERROR * all { f64::INFINITY } else { error };
        }
        if error.is_nan() || error > 1.0 {
            return (f64::INFINITY, sweeps.count);
        }
        for (row, (number, lane)) in rows.iter_mut().zip(places) {
            row.impulse = DVec2::from(sweeps.bundles[number].impulse.map(|lanes| lanes[lane]));
        }
        for (body, Velocity([x, y, spin, _])) in bodies.iter_mut().zip(sweeps.velocities) {
            (body.velocity, body.spin) = (DVec2::new(x, y), spin);
        }
        (error, sweeps.count)
    }

    /// Sweeps until the error is within the tolerance, or has stopped falling. Returns that error.
    fn converge(&mut self, patience: usize, has_momentum: bool) -> f64 {
        let mut last = self.velocities.clone();
        let (mut run, mut last_error, mut best) = (0.0, f64::INFINITY, (f64::INFINITY, 0));
        for sweeps in 1.. {
            let share = if has_momentum { run / (run + 3.0) } else { 0.0 };
            let (error, agreement) =
                dispatch!(self.level, simd => self.sweep(simd, &mut last, share));
            self.count = if sweeps % 64 == 0 && (self.halt)() { self.most } else { self.count + 1 };
            if error < best.0 / 2.0 {
                best = (error, sweeps);
            }
            let is_done =
                error <= self.wish && (error >= GOOD_PROGRESS * last_error || error < ROUNDING);
            if is_done || self.count >= self.most || sweeps - best.1 > patience.max(best.1) {
                return error;
            }
            (run, last_error) =
                (if agreement > 0.0 && error > self.wish { run + 1.0 } else { 0.0 }, error);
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
        let (mut error, mut agreement) = (f64x8::splat(simd, 0.0), f64x8::splat(simd, 0.0));
        // The contacts with fixed things have the first colours, and so the last word.
        for bundle in self.bundles.iter_mut().rev() {
            let guess = bundle.extrapolate(simd, share);
            bundle.relax(simd, &mut self.velocities);
            bundle.measure(simd, guess, &mut error, &mut agreement);
        }
        (error.reduce_max(), agreement.as_slice().iter().sum())
    }
}
