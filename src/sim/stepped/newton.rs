//! A jump to the answer, for contacts that sweeps are slow to solve.
//!
//! Once it is known which contacts are open, which grip and which slide, their impulses follow from
//! linear equations, however tall the stack and whatever the masses. So those are solved directly,
//! each contact's state is read off the result, and that is repeated until no state changes. This is
//! the Newton method of Alart and Curnier (1991).

use glam::{DVec2, DVec3};

use super::bundle::ConstraintRow;
use super::factor::{Factor, JacobianRow};
use crate::sim::model::SolverBody;

/// Relative to the inverse of its effective mass. Each contact yields this much to a change of its
/// impulse, so that redundant contacts share the change, and the equations have one answer.
const COMPLIANCE: f64 = 1e-9;
/// In a large pyramid each only halves the error, and balance asks for 1e-13 of it.
const MOST_ITERATIONS: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum ContactMode {
    /// With this normal impulse, which for a contact is zero.
    AtBound(f64),
    Gripping,
    /// With the impulse of friction as a share of the normal one.
    Sliding(f64),
}

/// An equation that holds one speed of a row at zero, by an impulse in some direction.
struct Equation {
    number: usize,
    direction: DVec2,
    stiffness: f64,
    /// What is left of that speed. The impulse is this times the stiffness.
    speed: f64,
    pushed: JacobianRow,
    read: JacobianRow,
}

/// Improves the rows' impulses, and returns their error in tolerances. It stops at the `goal`. If it cannot
/// get below the error `to_beat`, it changes nothing and returns infinity.
pub(super) fn jump(
    factor: &mut Factor,
    rows: &mut [ConstraintRow],
    bodies: &mut [SolverBody],
    to_beat: f64,
    goal: f64,
    refinements: usize,
) -> f64 {
    let (mut trial, mut moved) = (rows.to_vec(), bodies.to_vec());
    let mut states: Vec<ContactMode> =
        rows.iter().map(|row| judge(row, bodies, ContactMode::Gripping).0).collect();
    let (mut best, mut last) = (to_beat, f64::INFINITY);
    for _ in 0..MOST_ITERATIONS {
        iterate(factor, &mut trial, &states, &mut moved, refinements);
        if refinements > 0 {
            // An earlier iteration may have tried impulses so large that their rounding is left.
            moved.copy_from_slice(bodies);
            trial.iter().zip(&*rows).for_each(|(new, old)| {
                new.apply(&mut moved, new.impulse - old.impulse);
            });
        }
        let mut error = 0.0_f64;
        for (row, state) in trial.iter().zip(&mut states) {
            let (next, own) = judge(row, &moved, *state);
            (*state, error) = (next, if own.is_nan() { f64::INFINITY } else { error.max(own) });
        }
        if error < best {
            best = error;
            rows.copy_from_slice(&trial);
            bodies.copy_from_slice(&moved);
        }
        if error < goal || error >= std::mem::replace(&mut last, error) {
            break;
        }
    }
    if best < to_beat { best } else { f64::INFINITY }
}

/// The state that a contact should have next, and its error in tolerances.
fn judge(row: &ConstraintRow, bodies: &[SolverBody], was: ContactMode) -> (ContactMode, f64) {
    let (normal, tangent) = (row.jacobian, row.tangent());
    let responses =
        DVec2::new(normal.inverse_effective_mass(bodies), tangent.inverse_effective_mass(bodies));
    let speeds = DVec2::new(normal.speed(bodies), tangent.speed(bodies)) + DVec2::X * row.bias;
    let wanted = row.impulse - speeds / responses;
    let [least, most] = row.bounds;
    let bound = row.friction * wanted.x.max(0.0);
    let allowed = DVec2::new(wanted.x.max(least).min(most), wanted.y.max(-bound).min(bound));
    let share = row.friction.copysign(wanted.y);
    let state = match was {
        _ if wanted.x <= least => ContactMode::AtBound(least),
        _ if wanted.x > most || least == most => ContactMode::AtBound(most),
        _ if row.friction == 0.0 => ContactMode::Sliding(0.0),
        // A slide that has been reversed has been stopped.
        ContactMode::Sliding(old) if old != share => ContactMode::Gripping,
        _ if wanted.y.abs() < bound => ContactMode::Gripping,
        _ => ContactMode::Sliding(share),
    };
    (state, ((allowed - row.impulse) * responses / row.tolerance).abs().max_element())
}

/// Gives the contacts the impulses that their states call for.
fn iterate(
    factor: &mut Factor,
    rows: &mut [ConstraintRow],
    states: &[ContactMode],
    bodies: &mut [SolverBody],
    refinements: usize,
) {
    for (row, state) in rows.iter_mut().zip(states) {
        let impulse = match *state {
            ContactMode::AtBound(bound) => DVec2::new(bound, 0.0),
            ContactMode::Gripping => row.impulse,
            ContactMode::Sliding(share) => DVec2::new(1.0, share) * row.impulse.x,
        };
        row.apply(bodies, impulse - row.impulse);
        (row.impulse, row.lag) = (impulse, 0.0);
    }
    let masses = factor.reset(bodies);

    let (mut changes, mut equations) =
        (vec![DVec3::ZERO; bodies.len()], Vec::with_capacity(2 * rows.len()));
    for (number, (row, state)) in rows.iter().zip(states).enumerate() {
        let directions: &[DVec2] = match *state {
            ContactMode::AtBound(_) => &[],
            ContactMode::Gripping => &DVec2::AXES,
            ContactMode::Sliding(share) => &[DVec2::new(1.0, share)],
        };
        for (k, &direction) in directions.iter().enumerate() {
            let (jacobian, bias) = [(row.jacobian, row.bias), (row.tangent(), 0.0)][k];
            let stiffness = (COMPLIANCE * jacobian.inverse_effective_mass(bodies)).recip();
            let pushed = JacobianRow::of(row, direction, bodies);
            let read = JacobianRow::of(row, DVec2::AXES[k], bodies);
            let speed = jacobian.speed(bodies) + bias;
            factor.add(&pushed, &read, stiffness);
            pushed.push(&mut changes, -stiffness * speed);
            equations.push(Equation { number, direction, stiffness, speed, pushed, read });
        }
    }
    factor.eliminate();
    factor.solve(&mut changes);
    equations.iter_mut().for_each(|it| it.speed += it.read.speed(&changes));
    // A body that is still free in some direction loses most of the impulse's digits in that sum. What
    // the impulses fail to explain of its change of momentum brings them back.
    for _ in 0..refinements {
        let mut unexplained: Vec<DVec3> =
            masses.iter().zip(&changes).map(|(&m, &v)| -m * v).collect();
        equations.iter().for_each(|it| it.pushed.push(&mut unexplained, -it.stiffness * it.speed));
        factor.solve(&mut unexplained);
        equations.iter_mut().for_each(|it| it.speed += it.read.speed(&unexplained));
        changes.iter_mut().zip(unexplained).for_each(|(change, more)| *change += more);
    }
    for Equation { number, direction, stiffness, speed, .. } in equations {
        let impulse = -(direction * stiffness) * speed;
        rows[number].impulse += impulse;
        rows[number].apply(bodies, impulse);
    }
}
