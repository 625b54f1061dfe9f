//! Following the curve of the arena within a slice.
//!
//! ```text
//!    ╲               ╱      A contact is a straight line. A body held to the tangent would end
//!     ●─ _       _ ●        each sub-step in the wall, and lose speed each time it was turned.
//!       ‾ ─●─ ‾             So it is held to the chord instead. It arrives at each point at the
//!                           angle at which it leaves, and keeps its energy.
//! ```
//!
//! This is the SHAKE method of molecular dynamics.

use glam::DVec2;

use super::bodies::{Bodies, Delta};
use super::constraints::Constraints;
use super::contact::Contact;
use crate::geometry::Arena;
use crate::geometry::query::ArenaCorner;
use crate::sim::impact::Jacobian;
use crate::sim::model::SolverBody;

/// The corner of a body's core that one contact with the arena belongs to.
#[derive(Debug)]
pub(super) struct Corner {
    /// The constraint's number, in the order of the pairs.
    pub constraint: usize,
    /// From the centroid, when the slice began.
    offset: DVec2,
    radius: f64,
    arena: Arena,
}

impl Corner {
    pub fn new(constraint: usize, contact: &Contact, radius: f64, arena: Arena) -> Self {
        let offset = contact.arm(0) - contact.jacobian.normal * radius;
        Self { constraint, offset, radius, arena }
    }
}

fn turned(vector: DVec2, radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin).rotate(vector)
}

/// Adds to a body's `support` what an impulse against the arena does to it.
fn add_response(support: &mut Delta, body: &SolverBody, jacobian: &Jacobian, impulse: f64) {
    support.add(
        jacobian.normal * (-impulse * body.inverse_mass),
        jacobian.r_cross_n[0] * (-impulse * body.inverse_inertia),
    );
}

/// Takes each contact with the arena afresh, for a sub-step of length `h`.
pub(super) fn follow(
    corners: &[Corner],
    constraints: &mut Constraints,
    bodies: &mut Bodies,
    h: f64,
) {
    let Bodies { figures, dynamics, moved, support, .. } = bodies;
    // `support` holds what the contacts' impulses do, so it has to turn with them.
    let mut add_impulses = |contact: &Contact, sign: f64| {
        let (index, _) = contact.jacobian.indices();
        let (support, body) = (&mut support[index], &dynamics[index]);
        add_response(support, body, &contact.jacobian, contact.impulse * sign);
        add_response(support, body, &contact.tangent(), contact.tangent_impulse * sign);
    };
    for &Corner { constraint, offset, radius, ref arena } in corners {
        let slot = constraints.slots[constraint];
        let contact = &mut constraints.at(slot)[0];
        let (index, _) = contact.jacobian.indices();
        let (body, centroid) = (dynamics[index], figures[index].position + moved[index].linear());
        let offset = turned(offset, moved[index].angular());
        let now = ArenaCorner::new(arena, centroid, offset, radius);
        let velocity = body.velocity + offset.perp() * body.spin;

        // A corner that is about to hit the wall bounces off the place where it will.
        let is_clear = contact.impulse == 0.0 && now.gap() > contact.allowance;
        let hit = is_clear.then(|| now.normal_of_hit(velocity, h)).flatten();
        let normal = hit.unwrap_or_else(|| now.normal());
        let gap = now.room - normal.dot(now.place);

        add_impulses(contact, -1.0);
        contact.aim(normal, [offset + normal * radius, DVec2::ZERO], dynamics);
        add_impulses(contact, 1.0);
        contact.gap = 0.0;
        contact.gap = gap - contact.gap_after(moved);
        contact.curving = if hit.is_some() {
            0.0
        } else {
            // The corner goes round the centroid on an arc, which the Jacobian takes for straight.
            let swing = turned(offset, body.spin * h) - offset;
            let swerve = normal.dot(swing - offset.perp() * (body.spin * h));
            (now.sagitta(normal.perp_dot(body.velocity * h + swing)) + swerve) / h
        };
        constraints.set(slot, &[*contact], dynamics);
    }
}
