//! Lasting contact and friction, by sequential impulses.
//!
//! Contacts are rigid, and overlap is removed by moving bodies, never by speeding them up, so a
//! body at rest lies on its support and not in it.

use glam::DVec2;

use super::contacts::Contact;
use super::{Bodies, Shift};
use crate::sim::impulse::{Line, Mover};
use crate::sim::state::State;
use crate::sim::tolerances::CORRECTION;

/// Visits every index below `count`, in four interleaved runs. Neighbouring contacts share a body
/// and must wait for each other; the processor can work on the four runs at once.
#[inline(always)]
fn interleaved(count: usize, mut visit: impl FnMut(usize)) {
    const RUNS: usize = 4;
    let length = if count < 256 { 0 } else { count / RUNS };
    for k in 0..length {
        (0..RUNS).for_each(|run| visit(run * length + k));
    }
    (length * RUNS..count).for_each(visit);
}

/// Adds to `shifts` what an impulse along a line does to its two movers.
#[inline(always)]
pub(super) fn shift_by(shifts: &mut [Shift], bodies: &[Mover], line: &Line, impulse: f64) {
    for (side, impulse) in [(0, -impulse), (1, impulse)] {
        let index = line.movers[side] as usize;
        let (shift, mover) = (&mut shifts[index], &bodies[index]);
        shift.linear += line.normal * (impulse * mover.inverse_mass);
        shift.angular += line.levers[side] * (impulse * mover.inverse_inertia);
    }
}

/// Scales the inherited impulses to the new sub-step, and sums them for each body. Each sub-step
/// can then repeat them all with one addition a body.
pub(super) fn warm_start(contacts: &mut [Contact], bodies: &mut Bodies, scale: f64) {
    for contact in contacts.iter_mut().filter(|contact| contact.impulse > 0.0) {
        contact.impulse *= scale;
        contact.sliding_impulse *= scale;
        shift_by(&mut bodies.support, &bodies.movers, &contact.line, contact.impulse);
        shift_by(&mut bodies.support, &bodies.movers, &contact.tangent(), contact.sliding_impulse);
    }
}

/// Applies gravity and the last sub-step's impulses, then corrects each contact's impulses once.
pub(super) fn hold(contacts: &mut [Contact], bodies: &mut Bodies, h: f64, state: &mut State) {
    let Bodies { movers, moved, support, .. } = bodies;
    let fall = state.settings.gravity * h;
    for (mover, support) in movers.iter_mut().zip(&mut *support).filter(|(mover, _)| mover.moves())
    {
        // Until the loop below, `support` holds the velocity that the body would have without it.
        let free = Shift { linear: mover.velocity + fall, angular: mover.spin };
        (mover.velocity, mover.spin) =
            (free.linear + support.linear, free.angular + support.angular);
        *support = free;
    }

    let per_second = h.recip();
    interleaved(contacts.len(), |k| {
        let contact = &mut contacts[k];
        // A contact that is still open may close, but no further.
        let excess = contact.line.speed(movers) + contact.gap_after(moved).max(0.0) * per_second;
        let impulse = (contact.impulse - excess * contact.mass).max(0.0);
        contact.line.push(movers, impulse - std::mem::replace(&mut contact.impulse, impulse));
        if contact.friction > 0.0 {
            let (tangent, grip) = (contact.tangent(), contact.friction * impulse);
            let sliding = (contact.sliding_impulse - tangent.speed(movers) * contact.sliding_mass)
                .min(grip)
                .max(-grip);
            tangent
                .push(movers, sliding - std::mem::replace(&mut contact.sliding_impulse, sliding));
        }
    });

    let (mut outside, mut work) = (DVec2::ZERO, 0.0);
    for (mover, support) in movers.iter().zip(support).filter(|(mover, _)| mover.moves()) {
        let free = *support;
        *support =
            Shift { linear: mover.velocity - free.linear, angular: mover.spin - free.angular };
        let impulse = support.linear / mover.inverse_mass;
        outside += impulse;
        work += impulse.dot(free.linear - fall + mover.velocity) / 2.0;
        if mover.inverse_inertia > 0.0 {
            work += support.angular * (free.angular + mover.spin) / (2.0 * mover.inverse_inertia);
        }
    }
    // Impulses between moving bodies cancel in the sum.
    state.ledger.walls += outside;
    state.ledger.contact += work;
}

/// Moves every body. One that nothing supports follows its parabola exactly.
pub(super) fn drift(bodies: &mut Bodies, h: f64, gravity: DVec2) {
    for ((mover, moved), support) in
        bodies.movers.iter().zip(&mut bodies.moved).zip(&bodies.support)
    {
        let flying = mover.moves() && support.linear == DVec2::ZERO;
        moved.linear += (mover.velocity - gravity * if flying { h / 2.0 } else { 0.0 }) * h;
        moved.angular += mover.spin * h;
    }
}

/// Moves bodies out of each other, without touching their velocities.
pub(super) fn correct(contacts: &[Contact], bodies: &mut Bodies) {
    interleaved(contacts.len(), |k| {
        let contact = &contacts[k];
        let depth = -contact.gap_after(&bodies.moved) - contact.allowance;
        if depth > 0.0 {
            shift_by(
                &mut bodies.moved,
                &bodies.movers,
                &contact.line,
                CORRECTION * depth * contact.mass,
            );
        }
    });
}

/// The work of friction in the last sub-step: zero or negative.
pub(super) fn friction_work(contacts: &[Contact], bodies: &Bodies) -> f64 {
    let sliding = contacts.iter().filter(|contact| contact.sliding_impulse != 0.0);
    sliding
        .map(|contact| (contact.sliding_impulse * contact.tangent().speed(&bodies.movers)).min(0.0))
        .sum()
}
