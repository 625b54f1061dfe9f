//! Lasting contact and friction, by sequential impulses.
//!
//! Contacts are rigid, and overlap is removed by moving bodies, never by speeding them up, so a
//! body at rest lies on its support and not in it.

use std::mem::replace;

use fearless_simd::{Level, dispatch};
use glam::DVec2;

use super::contacts::Contact;
use super::{Bodies, Shift};
use crate::sim::impulse::{Line, Mover};
use crate::sim::state::State;
use crate::sim::tolerances::{CORRECTION, SETTLING, SWEEPS};

/// The order in which to solve the pairs, each given by its first contact: four runs, interleaved.
/// Neighbouring pairs share a body and must wait for each other, but the processor can work on the
/// four runs at once.
pub(super) fn order(contacts: &[Contact]) -> Vec<u32> {
    const RUNS: usize = 4;
    let is_first = |&k: &usize| k == 0 || contacts[k - 1].twin.is_none();
    // Loaded pairs come before the others, so that the processor can guess which have work to do.
    let (firsts, open): (Vec<usize>, Vec<usize>) =
        (0..contacts.len()).filter(is_first).partition(|&k| contacts[k].impulse > 0.0);
    let length = if firsts.len() < 256 { 0 } else { firsts.len() / RUNS };
    let interleaved = (0..length * RUNS).map(|k| k % RUNS * length + k / RUNS);
    interleaved
        .chain(length * RUNS..firsts.len())
        .map(|k| firsts[k])
        .chain(open)
        .map(|k| k as u32)
        .collect()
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
///
/// Impulses that are carried over and corrected a little at a time act as springs, on which a deep
/// pile would bob for minutes. Drawing each toward its own recent mean damps that, and changes
/// nothing once the pile is still.
pub(super) fn warm_start(
    contacts: &mut [Contact],
    bodies: &mut Bodies,
    scale: f64,
    share_of_step: f64,
) {
    let (drawn, following) = (SETTLING.0 * share_of_step, SETTLING.1 * share_of_step);
    for contact in contacts
        .iter_mut()
        .filter(|contact| contact.impulse > 0.0 || contact.sliding_impulse != 0.0)
    {
        for (impulse, usual) in
            [&mut contact.impulse, &mut contact.sliding_impulse].into_iter().zip(&mut contact.usual)
        {
            let surplus = *impulse - *usual;
            (*impulse, *usual) =
                ((*impulse - surplus * drawn) * scale, (*usual + surplus * following) * scale);
        }
        shift_by(&mut bodies.support, &bodies.movers, &contact.line, contact.impulse);
        shift_by(&mut bodies.support, &bodies.movers, &contact.tangent(), contact.sliding_impulse);
    }
}

/// Applies gravity and the last sub-step's impulses, then corrects the contacts' impulses.
pub(super) fn hold(
    contacts: &mut [Contact],
    order: &[u32],
    bodies: &mut Bodies,
    h: f64,
    state: &mut State,
) {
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

    // The wider instruction sets do the same arithmetic, to the bit, in fewer instructions.
    dispatch!(Level::new(), _simd => sweep_both_ways(contacts, order, movers, moved, h));

    // A heavy body on a light one, or a tall tower, needs more, and a small scene can afford it.
    for _ in 1..(SWEEPS.1 / contacts.len().max(1)).min(SWEEPS.2) {
        let change: f64 = order
            .iter()
            .chain(order.iter().rev())
            .map(|&k| solve(points_of(contacts, k), movers))
            .sum();
        if change <= contacts.iter().map(|contact| contact.impulse).sum::<f64>() * SWEEPS.0 {
            break;
        }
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

/// One sweep each way. A sweep in one direction only, repeated with a warm start, makes a deep
/// pile sway more and more.
#[inline(always)]
fn sweep_both_ways(
    contacts: &mut [Contact],
    order: &[u32],
    movers: &mut [Mover],
    moved: &mut [Shift],
    h: f64,
) {
    let per_second = h.recip();
    for &k in order {
        let points = points_of(contacts, k);
        let mut depths = [0.0; 2];
        for (contact, depth) in points.iter_mut().zip(&mut depths) {
            let gap = contact.gap_after(moved);
            // A contact that is still open may close, but no further.
            contact.closing = if gap > 0.0 { gap * per_second } else { 0.0 };
            *depth = -gap - contact.allowance;
        }
        solve(points, movers);
        if depths[0] > 0.0 || depths[1] > 0.0 {
            correct(points, depths, movers, moved, h);
        }
    }
    for &k in order.iter().rev() {
        let points = points_of(contacts, k);
        if points.iter().any(|contact| contact.impulse > 0.0) {
            solve(points, movers);
        }
    }
}

/// The one or two contacts of a pair.
#[inline(always)]
fn points_of(contacts: &mut [Contact], first: u32) -> &mut [Contact] {
    let count = 1 + usize::from(contacts[first as usize].twin.is_some());
    &mut contacts[first as usize..][..count]
}

/// The impulses, none negative, that take away each point's `excess` of speed, starting from
/// `held`. The two ends of a side are solved together, or the first would tip the body.
#[inline(always)]
fn impulses(points: &[Contact], held: [f64; 2], excess: [f64; 2]) -> [f64; 2] {
    let positive = |impulse: f64| if impulse > 0.0 { impulse } else { 0.0 };
    let [first @ Contact { twin: Some(twin), .. }, second] = points else {
        return [positive(held[0] - excess[0] * points[0].mass), 0.0];
    };
    let alone = [excess[0] * first.mass, excess[1] * second.mass];
    let both = [
        held[0] - (alone[0] - twin.coupling * first.mass * alone[1]) * twin.gain,
        held[1] - (alone[1] - twin.coupling * second.mass * alone[0]) * twin.gain,
    ];
    if both[0] >= 0.0 && both[1] >= 0.0 {
        return both;
    }
    // One end lifts off, and the other takes its load.
    let only_first = held[0] - alone[0] + twin.coupling * first.mass * held[1];
    let only_second = held[1] - alone[1] + twin.coupling * second.mass * held[0];
    if both[0] > both[1] { [positive(only_first), 0.0] } else { [0.0, positive(only_second)] }
}

/// Corrects one pair's impulses, and returns by how much.
#[inline(always)]
fn solve(points: &mut [Contact], movers: &mut [Mover]) -> f64 {
    // On copies of the two movers, so that each is fetched and stored once.
    let local = |line: Line| Line { movers: [0, 1], ..line };
    let (a, b) = points[0].line.ends(movers);
    let mut pair = [*a, *b];
    let excess = |contact: &Contact| local(contact.line).speed(&pair) + contact.closing;
    let (held, excess) = match &*points {
        [first, second] => ([first.impulse, second.impulse], [excess(first), excess(second)]),
        _ => ([points[0].impulse, 0.0], [excess(&points[0]), 0.0]),
    };
    if held[0] + held[1] + points[0].sliding_impulse.abs() == 0.0
        && excess[0] >= 0.0
        && excess[1] >= 0.0
    {
        return 0.0;
    }
    let new = impulses(points, held, excess);
    local(points[0].line).push(&mut pair, new[0] - replace(&mut points[0].impulse, new[0]));
    if let [_, second] = points {
        local(second.line).push(&mut pair, new[1] - replace(&mut second.impulse, new[1]));
    }

    // Both ends of a side slide along one line, so the first carries the friction of the two.
    let contact = &mut points[0];
    if contact.friction > 0.0 {
        let (tangent, grip) = (local(contact.tangent()), contact.friction * (new[0] + new[1]));
        let wanted = contact.sliding_impulse - tangent.speed(&pair) * contact.sliding_mass;
        let capped = if wanted < grip { wanted } else { grip };
        let sliding = if capped > -grip { capped } else { -grip };
        tangent.push(&mut pair, sliding - replace(&mut contact.sliding_impulse, sliding));
    }
    for (index, solved) in contact.line.movers.into_iter().zip(pair) {
        let mover = &mut movers[index as usize];
        (mover.velocity, mover.spin) = (solved.velocity, solved.spin);
    }
    (new[0] - held[0]).abs() + (new[1] - held[1]).abs()
}

/// Removes, by position alone, the overlap that the coming drift will not.
#[inline(always)]
fn correct(points: &[Contact], depths: [f64; 2], movers: &[Mover], moved: &mut [Shift], h: f64) {
    let mut excess = [0.0; 2];
    for ((contact, depth), excess) in points.iter().zip(depths).zip(&mut excess) {
        *excess = (contact.line.speed(movers).max(0.0) * h - depth) * CORRECTION;
    }
    for (contact, shift) in points.iter().zip(impulses(points, [0.0; 2], excess)) {
        shift_by(moved, movers, &contact.line, shift);
    }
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
