//! Taking out, by position alone, the overlap that is left at the end of a step.
//!
//! It finds the least moves that leave no contact deep. All bodies count as equally heavy, or a
//! light one under a heavy one would take thousands of sweeps to lift it. Each sweep also goes on in
//! the direction of the ones before, so that a pile n bodies deep takes about n sweeps and not n².
//! That is the nonsmooth conjugate gradient method of Silcowitz, Niebe and Erleben (2010).
//!
//! The next step goes on from where the bodies were before. Lifting one body opens its other
//! contacts, and a stack that felt that in every step would never stop shivering.

use glam::DVec2;

use super::bodies::{Bodies, Delta};
use super::contact::Contact;
use crate::sim::impact::Jacobian;
use crate::sim::model::SolverBody;
use crate::sim::tolerances::{
    LEFT_OVERLAP, PROJECTED_OVERLAP, PROJECTION_VISITS, TANGLED_ALLOWANCES,
};

/// One contact. The "velocities" that its Jacobian acts on are the moves of the bodies.
struct Row {
    jacobian: Jacobian,
    /// The gap before any move.
    gap: f64,
    /// The overlap that may be left.
    tolerance: f64,
    /// The push that widens the gap by 1.
    mass: f64,
    push: f64,
    /// The change of the push in the last sweep, and the direction in which the search is going.
    change: f64,
    direction: f64,
}

/// Whether a contact overlaps by much more than its allowance, once the bodies have moved.
#[inline]
pub(super) fn is_deep(contact: &Contact, moved: &[Delta]) -> bool {
    let depth = -contact.gap_after(moved);
    depth > PROJECTED_OVERLAP * contact.allowance && depth < TANGLED_ALLOWANCES * contact.allowance
}

/// Sets the bodies' moves so that no contact is deep, and returns the sweeps that it took.
pub(super) fn project(contacts: &[Contact], bodies: &mut Bodies) -> usize {
    if !contacts.iter().any(|contact| is_deep(contact, &bodies.moved)) {
        return 0;
    }
    let mut moves: Vec<SolverBody> = bodies.dynamics.iter().map(of_unit_mass).collect();
    let row = |contact: &Contact| Row {
        jacobian: contact.jacobian,
        gap: contact.gap,
        tolerance: LEFT_OVERLAP * contact.allowance,
        mass: contact.jacobian.inverse_effective_mass(&moves).recip(),
        push: 0.0,
        change: 0.0,
        direction: 0.0,
    };
    let is_in_range =
        |contact: &&Contact| contact.gap.abs() < TANGLED_ALLOWANCES * contact.allowance;
    let mut rows: Vec<Row> = contacts.iter().filter(is_in_range).map(row).collect();

    let (mut last, mut sweeps) = (0.0, 0);
    while sweeps * (rows.len() + 1000) < PROJECTION_VISITS {
        sweeps += 1;
        let (norm, was_deep) = sweep(&mut rows, &mut moves);
        if !was_deep && rows.iter().all(|row| row.gap + row.jacobian.speed(&moves) > -row.tolerance)
        {
            break;
        }
        let carried = if norm < last { norm / last } else { 0.0 };
        last = norm;
        for row in rows.iter_mut().filter(|row| row.direction != 0.0 || row.change != 0.0) {
            let further = (carried * row.direction).max(-row.push);
            row.jacobian.apply_impulse(&mut moves, further);
            (row.push, row.direction) = (row.push + further, further + row.change);
        }
    }
    for (moved, found) in bodies.moved.iter_mut().zip(moves) {
        *moved = Delta { linear: found.velocity, angular: found.spin };
    }
    sweeps
}

fn of_unit_mass(body: &SolverBody) -> SolverBody {
    if !body.moves() {
        return SolverBody::default();
    }
    let inverse_inertia = body.inverse_inertia / body.inverse_mass;
    SolverBody { velocity: DVec2::ZERO, spin: 0.0, inverse_mass: 1.0, inverse_inertia }
}

/// Corrects each push in turn. Returns the squared size of the changes, and whether any row was deep.
fn sweep(rows: &mut [Row], moves: &mut [SolverBody]) -> (f64, bool) {
    let (mut norm, mut was_deep) = (0.0, false);
    for row in rows {
        let gap = row.gap + row.jacobian.speed(moves);
        was_deep |= gap < -2.0 * row.tolerance;
        row.change = (-gap * row.mass).max(-row.push);
        if row.change != 0.0 {
            row.jacobian.apply_impulse(moves, row.change);
            row.push += row.change;
            norm += row.change * row.change;
        }
    }
    (norm, was_deep)
}
