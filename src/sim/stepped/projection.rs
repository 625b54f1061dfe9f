//! Taking out, by position alone, the overlap that is left at the end of a step.
//!
//! It finds the least moves that leave no contact deep. All bodies count as equally heavy, or a
//! light one under a heavy one would take thousands of sweeps to lift it.
//!
//! The next step goes on from where the bodies were before. Lifting one body opens its other
//! contacts, and a stack that felt that in every step would never stop shivering.

use glam::DVec2;

use super::bodies::{Bodies, Delta};
use super::contact::Contact;
use crate::sim::impact::{Jacobian, SweptRow, sweep_until};
use crate::sim::model::SolverBody;
use crate::sim::tolerances::{
    LEFT_OVERLAP, PROJECTED_OVERLAP, PROJECTED_TURNING, SAME_CONTACT, TANGLED_ALLOWANCES,
};

/// The contacts that pushed, in the order of their bodies, and how hard.
pub(super) type Pushes = Vec<(Jacobian, f64)>;

/// Whether a contact overlaps by much more than its allowance, once the bodies have moved.
#[inline]
pub(super) fn is_deep(contact: &Contact, moved: &[Delta]) -> bool {
    let depth = -contact.gap_after(moved);
    depth > PROJECTED_OVERLAP * contact.allowance && depth < TANGLED_ALLOWANCES * contact.allowance
}

/// Sets the bodies' moves so that no contact is deep, and returns the sweeps that it took. It starts
/// from `pushes`, and leaves its own there.
pub(super) fn project(
    contacts: &[Contact],
    bodies: &mut Bodies,
    pushes: &mut Pushes,
    most_visits: usize,
) -> usize {
    let before = std::mem::take(pushes);
    if !contacts.iter().any(|contact| is_deep(contact, &bodies.moved)) {
        return 0;
    }
    // Moves take the place of velocities, and gaps that of speeds.
    let mut moves: Vec<SolverBody> = bodies.dynamics.iter().map(of_unit_mass).collect();
    let is_in_range =
        |contact: &&Contact| contact.gap.abs() < TANGLED_ALLOWANCES * contact.allowance;
    let row = |contact: &Contact| {
        (SweptRow::new(contact.jacobian, contact.gap, &moves), -LEFT_OVERLAP * contact.allowance)
    };
    let (mut rows, least_gaps): (Vec<_>, Vec<_>) =
        contacts.iter().filter(is_in_range).map(row).unzip();
    inherit(&mut rows, &before);

    // What pushed before may now push too far, which would leave a body floating.
    let is_done = |rows: &[SweptRow], moves: &[SolverBody]| {
        rows.iter().zip(&least_gaps).all(|(row, &least)| {
            let gap = row.speed(moves);
            gap > least && (row.impulse == 0.0 || gap < -least)
        })
    };
    let sweeps = sweep_until(&mut rows, &mut moves, most_visits, is_done);
    pushes
        .extend(rows.iter().filter(|row| row.impulse > 0.0).map(|row| (row.jacobian, row.impulse)));
    for (moved, found) in bodies.moved.iter_mut().zip(moves) {
        moved.set(found.velocity, found.spin);
    }
    sweeps
}

fn of_unit_mass(body: &SolverBody) -> SolverBody {
    if !body.moves() {
        return SolverBody::default();
    }
    let inverse_inertia = PROJECTED_TURNING * body.inverse_inertia / body.inverse_mass;
    SolverBody { velocity: DVec2::ZERO, spin: 0.0, inverse_mass: 1.0, inverse_inertia }
}

/// Each old push goes to the nearest row between the same bodies that faces the same way.
fn inherit(rows: &mut [SweptRow], before: &Pushes) {
    let mut start = 0;
    for (old, push) in before {
        start += rows[start..].iter().take_while(|row| row.jacobian.bodies < old.bodies).count();
        let same = rows[start..].iter_mut().take_while(|row| row.jacobian.bodies == old.bodies);
        let distance = |row: &SweptRow| (row.jacobian.r_cross_n[0] - old.r_cross_n[0]).abs();
        let facing = same.filter(|row| row.jacobian.normal.dot(old.normal) > SAME_CONTACT);
        if let Some(heir) = facing.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            heir.impulse += push;
        }
    }
}
