//! Lasting contact and friction, for one sub-step.
//!
//! Contacts are rigid, and overlap is removed by moving bodies, never by speeding them up, so a
//! body at rest lies on its support and not in it.

use glam::DVec2;

use super::bodies::{Bodies, Delta};
use super::constraints::Constraints;
use super::processor::Processor;
use super::sweeps::Direction::{Backward, Forward};
use super::sweeps::{FirstSweep, FrictionWork, LaterSweep, WarmStart};
use crate::sim::model::{SolverBody, State};
use crate::sim::tolerances::{
    HOVER, IMPULSE_DAMPING, LEAST_LOAD, MEAN_IMPULSE_RATE, MOST_IMPULSE_DAMPING,
    MOST_MEAN_IMPULSE_RATE, MOST_SWEEPS, PROJECTED_BODIES, ROCKING_DAMPING, RUNAWAY, SAG,
    SWEEP_TOLERANCE, SWEEP_WORK,
};

/// Scales the inherited impulses to the new sub-step, and sums them for each body. Each sub-step
/// can then repeat them all with one addition a body.
///
/// Impulses that are carried over and corrected a little at a time act as springs, on which a deep
/// pile would bob for minutes. Drawing each toward its own recent mean damps that, and changes
/// nothing once the pile is still. More sweeps make stiffer springs, which need more damping.
pub(super) fn warm_start(
    processor: &mut Processor,
    constraints: &mut Constraints,
    bodies: &mut Bodies,
    scale: f64,
    substeps: usize,
) {
    let swing = substeps as f64 * (sweeps_for(constraints) as f64).sqrt();
    let shares = |swing: f64| {
        let drawn = (IMPULSE_DAMPING * swing).min(MOST_IMPULSE_DAMPING);
        [drawn, (MEAN_IMPULSE_RATE * swing).min(MOST_MEAN_IMPULSE_RATE)]
    };
    let pass = WarmStart { scale, shares: [shares(swing), shares(swing * ROCKING_DAMPING)] };
    constraints.sweep(processor, Backward, pass, (&mut bodies.support, &mut []));
    let loaded = &mut bodies.loaded[..];
    constraints.loaded_ends().for_each(|(a, b)| (loaded[a], loaded[b]) = (true, true));
}

/// The most sweeps each way in a sub-step. A heavy body on a light one, or a tall tower, needs more
/// than one, and a small scene can afford them.
fn sweeps_for(constraints: &Constraints) -> usize {
    (SWEEP_WORK / constraints.count().max(1)).clamp(1, MOST_SWEEPS)
}

/// Applies gravity and the last sub-step's impulses, then corrects the contacts' impulses. A body
/// that turns out to bear no load is left as it was, to follow its parabola. Says whether the
/// result is [sound](Bodies::are_sound).
pub(super) fn solve_velocities(
    processor: &mut Processor,
    constraints: &mut Constraints,
    bodies: &mut Bodies,
    h: f64,
    state: &mut State,
) -> bool {
    let first = FirstSweep {
        h,
        hover: if constraints.count() > SWEEP_WORK { HOVER } else { 0.0 },
        sag: if bodies.figures.len() > PROJECTED_BODIES { SAG } else { 0.0 },
    };
    let Bodies { dynamics, moved, support, solved, .. } = bodies;
    let fall = state.settings.gravity * h;
    // Adding zero turns −0 into 0, as a lane's impulse of zero might.
    let pushed = |(body, support): (&SolverBody, &Delta)| {
        let linear = body.velocity + (fall * f64::from(body.moves()) + support.linear()) + 0.0;
        Delta::new(linear, body.spin + support.angular() + 0.0, body.inverse_mass)
    };
    solved.resize(dynamics.len(), Delta::default());
    processor.by_halves(
        (&mut solved[..], &dynamics[..], &support[..]),
        |_, (solved, dynamics, support)| {
            solved
                .iter_mut()
                .zip(dynamics.iter().zip(support))
                .for_each(|(to, from)| *to = pushed(from));
        },
    );

    let lift = constraints.sweep(processor, Forward, first, (solved, moved));
    state.ledger.enter_lift(lift, state.settings.gravity);
    // A sweep in one direction only, repeated with a warm start, makes a deep pile sway more and more.
    let (again, back) = (
        LaterSweep { least_load: None },
        LaterSweep { least_load: Some(LEAST_LOAD * fall.length()) },
    );
    constraints.sweep(processor, Backward, back, (solved, &mut []));

    for _ in 1..sweeps_for(constraints) {
        solved.iter_mut().for_each(Delta::forget_load);
        let change = constraints.sweep(processor, Forward, again, (solved, &mut [])).x
            + constraints.sweep(processor, Backward, back, (solved, &mut [])).x;
        if change <= total_impulse(constraints) * SWEEP_TOLERANCE {
            break;
        }
    }

    let Some(work) = take_velocities(processor, bodies, fall, state) else { return false };
    let means = (&mut bodies.solved[..], &mut [][..]);
    let friction = constraints.sweep(processor, Forward, FrictionWork, means).x.min(0.0);
    state.ledger.friction += friction;
    state.ledger.contact += work - friction;
    true
}

fn total_impulse(constraints: &Constraints) -> f64 {
    let seconds = constraints.seconds.iter().map(|seconds| &seconds.point);
    let points = constraints.bundles.iter().map(|bundle| &bundle.first).chain(seconds);
    points.map(|point| point.impulse.iter().sum::<f64>()).sum()
}

/// Gives the loaded bodies their solved velocities, and returns the work of their contacts. It leaves
/// in `solved` the means of the velocities before and after.
fn take_velocities(
    processor: &mut Processor,
    bodies: &mut Bodies,
    fall: DVec2,
    state: &mut State,
) -> Option<f64> {
    let Bodies { dynamics, support, loaded, solved, masses, moved, .. } = bodies;
    let own = (&mut dynamics[..], &mut solved[..], (&mut support[..], &mut loaded[..]));
    let [first, second] =
        processor.by_halves(own, |start, (dynamics, solved, (support, loaded))| {
            take_some(dynamics, solved, support, loaded, (&masses[start..], &moved[start..]), fall)
        });
    (first.2 + second.2 < RUNAWAY).then(|| {
        // Impulses between moving bodies cancel in the sum.
        state.ledger.walls += first.0 + second.0;
        first.1 + second.1
    })
}

/// Returns the momentum from outside, the work, and the sum of all the sizes.
#[inline(never)]
fn take_some(
    dynamics: &mut [SolverBody],
    solved: &mut [Delta],
    support: &mut [Delta],
    loaded: &mut [bool],
    (masses, moved): (&[[f64; 2]], &[Delta]),
    fall: DVec2,
) -> (DVec2, f64, f64) {
    let count = dynamics.len();
    let (solved, support, loaded) =
        (&mut solved[..count], &mut support[..count], &mut loaded[..count]);
    let (masses, moved) = (&masses[..count], &moved[..count]);
    let (mut outside, mut work, mut size) = (DVec2::ZERO, DVec2::ZERO, DVec2::ZERO);
    for index in 0..count {
        let (body, after, [mass, inertia]) = (&mut dynamics[index], solved[index], masses[index]);
        let turning = DVec2::new(after.angular(), moved[index].angular());
        size += after.linear().abs() + moved[index].linear().abs() + turning.abs();
        let (mean, mean_spin) =
            ((body.velocity + after.linear()) / 2.0, (body.spin + after.angular()) / 2.0);
        solved[index].set(mean, mean_spin);
        loaded[index] = after.is_loaded();
        if !loaded[index] {
            support[index].set(DVec2::ZERO, 0.0);
            continue;
        }
        let (gain, spin_gain) =
            (after.linear() - body.velocity - fall, after.angular() - body.spin);
        support[index].set(gain, spin_gain);
        (body.velocity, body.spin) = (after.linear(), after.angular());
        outside += gain * mass;
        work += gain * mass * mean + DVec2::new(spin_gain * inertia * mean_spin, 0.0);
    }
    (outside, work.element_sum(), size.element_sum())
}
