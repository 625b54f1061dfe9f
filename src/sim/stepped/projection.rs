//! Taking out, by position alone, the overlap that is left at the end of a step.
//!
//! Pushing two bodies apart by their masses would take hundreds of passes to lift a deep pile, or a
//! heavy body off a light one. So under gravity the masses are set aside, and the upper body of each
//! pair gives way the most. That only gives back the height that it lost by sinking.
//!
//! The next step goes on from where the bodies were before. Lifting one body opens its other
//! contacts, and a stack that felt that in every step would never stop shivering.

use glam::DVec2;

use super::bodies::{Bodies, Delta};
use super::contact::{Contact, block_of};
use super::solve::{add_response, impulses};
use crate::sim::impact::Jacobian;
use crate::sim::model::SolverBody;
use crate::sim::tolerances::{
    LEVEL_PASSES, PROJECTED_OVERLAP, PROJECTION_PASSES, TANGLED_ALLOWANCES, UPPER_SHARE,
};

/// Whether a contact overlaps by much more than its allowance, once the bodies have moved.
#[inline]
pub(super) fn is_deep(contact: &Contact, moved: &[Delta]) -> bool {
    let depth = -contact.gap_after(moved);
    depth > PROJECTED_OVERLAP * contact.allowance && depth < TANGLED_ALLOWANCES * contact.allowance
}

/// Moves the bodies until no contact is deep, and says whether any was.
pub(super) fn project(contacts: &[Contact], bodies: &mut Bodies, gravity: DVec2) -> bool {
    if !contacts.iter().any(|contact| is_deep(contact, &bodies.moved)) {
        return false;
    }
    let up = -gravity.normalize_or_zero();
    let height = |points: &[Contact]| {
        let (first, _) = points[0].jacobian.indices();
        up.dot(bodies.figures[first].position + points[0].arm(0))
    };
    let all = contacts.chunk_by(|first, _| first.block.is_some());
    let mut pairs: Vec<(f64, &[Contact])> = all.map(|points| (height(points), points)).collect();
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));

    // A pair needs another look only if one of its bodies was moved in this pass or the last.
    let mut moved_in = vec![0; bodies.dynamics.len()];
    for pass in 1..=PROJECTION_PASSES {
        let mut pushed = false;
        for &(_, points) in &pairs {
            let (a, b) = points[0].jacobian.indices();
            if moved_in[a].max(moved_in[b]) + 1 >= pass
                && points.iter().any(|point| is_deep(point, &bodies.moved))
            {
                push_apart(points, bodies, up, pass > LEVEL_PASSES);
                for index in [a, b].into_iter().filter(|&index| bodies.dynamics[index].moves()) {
                    moved_in[index] = pass;
                }
                pushed = true;
            }
        }
        if !pushed {
            break;
        }
    }
    true
}

/// Leaves the one or two contacts of a pair overlapping by a little less than is deep.
fn push_apart(points: &[Contact], bodies: &mut Bodies, up: DVec2, may_turn: bool) {
    let Jacobian { bodies: indices, normal, .. } = points[0].jacobian;
    let weighed = |side: usize, above: f64| {
        let body = bodies.dynamics[indices[side] as usize];
        let body = SolverBody {
            inverse_inertia: if may_turn { body.inverse_inertia } else { 0.0 },
            ..body
        };
        if up == DVec2::ZERO || !body.moves() {
            return body;
        }
        let give = 1.0 + UPPER_SHARE * above.max(0.0);
        let inverse_inertia = give * body.inverse_inertia / body.inverse_mass;
        SolverBody { inverse_mass: give, inverse_inertia, ..body }
    };
    let pair = [weighed(0, -normal.dot(up)), weighed(1, normal.dot(up))];

    let (mut local, mut excess) = ([Contact::default(); 2], [0.0; 2]);
    for (k, point) in points.iter().enumerate() {
        local[k].jacobian = Jacobian { bodies: [0, 1], ..point.jacobian };
        local[k].mass = local[k].jacobian.inverse_effective_mass(&pair).recip();
        excess[k] = point.gap_after(&bodies.moved) + point.allowance * (PROJECTED_OVERLAP - 1.0);
    }
    if points.len() == 2 {
        local[0].block = block_of(&local[0], &local[1], &pair);
    }
    // Two points that push in the same way need only the deeper push.
    let count = 1 + usize::from(local[0].block.is_some());
    if count < points.len() && excess[1] < excess[0] {
        local.swap(0, 1);
        excess.swap(0, 1);
    }
    let mut shifts = [Delta::default(); 2];
    for (point, shift) in local.iter().zip(impulses(&local[..count], [0.0; 2], excess)) {
        add_response(&mut shifts, &pair, &point.jacobian, shift);
    }
    for (index, shift) in indices.into_iter().zip(shifts) {
        let moved = &mut bodies.moved[index as usize];
        (moved.linear, moved.angular) =
            (moved.linear + shift.linear, moved.angular + shift.angular);
    }
}
