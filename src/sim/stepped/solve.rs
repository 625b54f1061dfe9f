//! Lasting contact and friction, by sequential impulses.
//!
//! Contacts are rigid, and overlap is removed by moving bodies, never by speeding them up, so a
//! body at rest lies on its support and not in it.

use std::mem::replace;

use glam::DVec2;

use super::contacts::Contact;
use super::{Bodies, Shift};
use crate::sim::impulse::{Line, Mover};
use crate::sim::state::State;
use crate::sim::tolerances::CORRECTION;

/// Visits every contact, in four interleaved runs. Neighbouring contacts share a body and must wait
/// for each other; the processor can work on the four runs at once.
#[inline(always)]
fn interleaved(count: usize) -> impl DoubleEndedIterator<Item = usize> {
    const RUNS: usize = 4;
    let length = if count < 256 { 0 } else { count / RUNS };
    (0..count).map(move |k| if k < length * RUNS { k % RUNS * length + k / RUNS } else { k })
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

/// Applies gravity and the last sub-step's impulses, then corrects each contact's impulses twice.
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

    // One sweep each way. A sweep in one direction only, repeated with a warm start, makes a deep
    // pile sway more and more.
    let per_second = h.recip();
    for k in interleaved(contacts.len()) {
        let contact = &mut contacts[k];
        let gap = contact.gap_after(moved);
        // A contact that is still open may close, but no further.
        contact.closing = gap.max(0.0) * per_second;
        let speed = solve(contact, movers);
        // Overlap that the coming drift will not remove is removed by position alone.
        let depth = -(gap + speed.max(0.0) * h) - contact.allowance;
        if depth > 0.0 {
            shift_by(moved, movers, &contact.line, CORRECTION * depth * contact.mass);
        }
    }
    for k in interleaved(contacts.len()).rev() {
        solve(&mut contacts[k], movers);
    }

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

/// Corrects one contact's impulses, and returns its normal speed as it was.
#[inline(always)]
fn solve(contact: &mut Contact, movers: &mut [Mover]) -> f64 {
    let speed = contact.line.speed(movers);
    let impulse = contact.impulse - (speed + contact.closing) * contact.mass;
    if impulse <= 0.0 && contact.impulse == 0.0 {
        return speed;
    }
    // On copies of the two movers, so that each is fetched and stored once.
    let (a, b) = contact.line.ends(movers);
    let (mut pair, impulse) = ([*a, *b], if impulse > 0.0 { impulse } else { 0.0 });
    Line { movers: [0, 1], ..contact.line }
        .push(&mut pair, impulse - replace(&mut contact.impulse, impulse));
    if contact.friction > 0.0 {
        let (tangent, grip) =
            (Line { movers: [0, 1], ..contact.tangent() }, contact.friction * impulse);
        let wanted = contact.sliding_impulse - tangent.speed(&pair) * contact.sliding_mass;
        let held = if wanted < grip { wanted } else { grip };
        let sliding = if held > -grip { held } else { -grip };
        tangent.push(&mut pair, sliding - replace(&mut contact.sliding_impulse, sliding));
    }
    for side in 0..2 {
        let mover = &mut movers[contact.line.movers[side] as usize];
        (mover.velocity, mover.spin) = (pair[side].velocity, pair[side].spin);
    }
    speed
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

/// The work of friction in the last sub-step: zero or negative.
pub(super) fn friction_work(contacts: &[Contact], bodies: &Bodies) -> f64 {
    let sliding = contacts.iter().filter(|contact| contact.sliding_impulse != 0.0);
    sliding
        .map(|contact| (contact.sliding_impulse * contact.tangent().speed(&bodies.movers)).min(0.0))
        .sum()
}
