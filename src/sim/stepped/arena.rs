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

use super::bodies::Bodies;
use super::contact::Contact;
use super::solve::add_response;
use crate::geometry::Arena;
use crate::geometry::query::ArenaCorner;

/// The corner of a body's core that one contact with the arena belongs to.
pub(super) struct Corner {
    pub contact: usize,
    /// From the centroid, when the slice began.
    offset: DVec2,
    radius: f64,
    arena: Arena,
}

impl Corner {
    pub fn new(index: usize, contact: &Contact, radius: f64, arena: Arena) -> Self {
        let offset = contact.arm(0) - contact.jacobian.normal * radius;
        Self { contact: index, offset, radius, arena }
    }
}

fn turned(vector: DVec2, radians: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(radians);
    DVec2::new(cos, sin).rotate(vector)
}

/// Takes each contact with the arena afresh, for a sub-step of length `h`.
pub(super) fn follow(corners: &[Corner], contacts: &mut [Contact], bodies: &mut Bodies, h: f64) {
    let Bodies { figures, dynamics, moved, support, .. } = bodies;
    // `support` holds what the contacts' impulses do, so it has to turn with them.
    let mut add_impulses = |contact: &Contact, sign: f64| {
        if contact.impulse != 0.0 || contact.tangent_impulse != 0.0 {
            add_response(support, dynamics, &contact.jacobian, contact.impulse * sign);
            add_response(support, dynamics, &contact.tangent(), contact.tangent_impulse * sign);
        }
    };
    for &Corner { contact, offset, radius, ref arena } in corners {
        let contact = &mut contacts[contact];
        let (index, _) = contact.jacobian.indices();
        let (body, centroid) = (dynamics[index], figures[index].position + moved[index].linear);
        let offset = turned(offset, moved[index].angular);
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
    }
}
