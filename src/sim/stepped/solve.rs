//! Lasting contact and friction, by sequential impulses.
//!
//! Contacts are rigid, and overlap is removed by moving bodies, never by speeding them up, so a
//! body at rest lies on its support and not in it.

use std::mem::replace;

use fearless_simd::{Level, dispatch};
use glam::DVec2;

use super::bodies::{Bodies, Delta};
use super::contact::Contact;
use crate::sim::impact::Jacobian;
use crate::sim::model::{SolverBody, State};
use crate::sim::tolerances::{
    CORRECTION, IMPULSE_DAMPING, LEAST_LOAD, MEAN_IMPULSE_RATE, MOST_SWEEPS, SWEEP_TOLERANCE,
    SWEEP_WORK,
};

/// The order in which to solve the pairs, each given by its first contact: four runs, interleaved.
/// Neighbouring pairs share a body and must wait for each other, but the processor can work on the
/// four runs at once.
pub(super) fn order(contacts: &[Contact]) -> Vec<u32> {
    const RUNS: usize = 4;
    let is_first = |&k: &usize| k == 0 || contacts[k - 1].block.is_none();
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

/// Adds to `shifts` what an impulse along a line does to its two bodies.
#[inline(always)]
pub(super) fn add_response(
    shifts: &mut [Delta],
    bodies: &[SolverBody],
    jacobian: &Jacobian,
    impulse: f64,
) {
    for (side, impulse) in [(0, -impulse), (1, impulse)] {
        let index = jacobian.bodies[side] as usize;
        let (shift, body) = (&mut shifts[index], &bodies[index]);
        shift.linear += jacobian.normal * (impulse * body.inverse_mass);
        shift.angular += jacobian.r_cross_n[side] * (impulse * body.inverse_inertia);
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
    let (drawn, following) = (IMPULSE_DAMPING * share_of_step, MEAN_IMPULSE_RATE * share_of_step);
    for contact in contacts
        .iter_mut()
        .filter(|contact| contact.impulse > 0.0 || contact.tangent_impulse != 0.0)
    {
        for (impulse, mean_impulses) in [&mut contact.impulse, &mut contact.tangent_impulse]
            .into_iter()
            .zip(&mut contact.mean_impulses)
        {
            let surplus = *impulse - *mean_impulses;
            (*impulse, *mean_impulses) = (
                (*impulse - surplus * drawn) * scale,
                (*mean_impulses + surplus * following) * scale,
            );
        }
        contact.jacobian.bodies.into_iter().for_each(|index| bodies.loaded[index as usize] = true);
        add_response(&mut bodies.support, &bodies.dynamics, &contact.jacobian, contact.impulse);
        add_response(
            &mut bodies.support,
            &bodies.dynamics,
            &contact.tangent(),
            contact.tangent_impulse,
        );
    }
}

/// Applies gravity and the last sub-step's impulses, then corrects the contacts' impulses. A body
/// that turns out to bear no load is left as it was, to follow its parabola.
pub(super) fn solve_velocities(
    contacts: &mut [Contact],
    order: &[u32],
    bodies: &mut Bodies,
    h: f64,
    state: &mut State,
) {
    let Bodies { dynamics, moved, support, before, .. } = bodies;
    let fall = state.settings.gravity * h;
    before.clone_from(dynamics);
    for (body, support) in dynamics.iter_mut().zip(&*support).filter(|(body, _)| body.moves()) {
        body.velocity += fall + support.linear;
        body.spin += support.angular;
    }

    // The wider instruction sets do the same arithmetic, to the bit, in fewer instructions.
    let lift =
        dispatch!(Level::new(), _simd => sweep_both_ways(contacts, order, dynamics, moved, h));
    state.ledger.enter_lift(lift, state.settings.gravity);

    // A heavy body on a light one, or a tall tower, needs more, and a small scene can afford it.
    for _ in 1..(SWEEP_WORK / contacts.len().max(1)).min(MOST_SWEEPS) {
        let change: f64 = order
            .iter()
            .chain(order.iter().rev())
            .map(|&k| solve(points_of(contacts, k), dynamics))
            .sum();
        if change <= contacts.iter().map(|contact| contact.impulse).sum::<f64>() * SWEEP_TOLERANCE {
            break;
        }
    }

    enter_in_books(contacts, bodies, fall, state);
}

/// Finds who bears a load, what that did to each, and the work of it all.
fn enter_in_books(contacts: &[Contact], bodies: &mut Bodies, fall: DVec2, state: &mut State) {
    let Bodies { dynamics, support, loaded, before, .. } = bodies;
    loaded.fill(false);
    let (mut friction, least) = (0.0, LEAST_LOAD * fall.length());
    for contact in contacts {
        // Bodies that fall side by side press on each other by rounding alone.
        if contact.impulse > contact.mass * least {
            contact.jacobian.bodies.into_iter().for_each(|index| loaded[index as usize] = true);
        }
        if contact.tangent_impulse != 0.0 {
            let tangent = contact.tangent();
            friction +=
                contact.tangent_impulse * (tangent.speed(before) + tangent.speed(dynamics)) / 2.0;
        }
    }
    let (mut outside, mut work) = (DVec2::ZERO, 0.0);
    for (index, (body, before)) in dynamics.iter_mut().zip(&*before).enumerate() {
        if !(loaded[index] && body.moves()) {
            (*body, support[index]) = (*before, Delta::default());
            continue;
        }
        let change = Delta {
            linear: body.velocity - before.velocity - fall,
            angular: body.spin - before.spin,
        };
        let impulse = change.linear / body.inverse_mass;
        outside += impulse;
        work += impulse.dot(before.velocity + body.velocity) / 2.0;
        if body.inverse_inertia > 0.0 {
            work += change.angular * (before.spin + body.spin) / (2.0 * body.inverse_inertia);
        }
        support[index] = change;
    }
    // Impulses between moving bodies cancel in the sum.
    state.ledger.walls += outside;
    state.ledger.friction += friction.min(0.0);
    state.ledger.contact += work - friction.min(0.0);
}

/// One sweep each way. A sweep in one direction only, repeated with a warm start, makes a deep
/// pile sway more and more. Returns the sum of what [`correct`] does.
#[inline(always)]
fn sweep_both_ways(
    contacts: &mut [Contact],
    order: &[u32],
    dynamics: &mut [SolverBody],
    moved: &mut [Delta],
    h: f64,
) -> DVec2 {
    let (per_second, mut lift) = (h.recip(), DVec2::ZERO);
    for &k in order {
        let points = points_of(contacts, k);
        let mut depths = [0.0; 2];
        for (contact, depth) in points.iter_mut().zip(&mut depths) {
            let gap = contact.gap_after(moved);
            // A contact that is still open may close, but no further.
            contact.closing = if gap > 0.0 { gap * per_second } else { 0.0 } - contact.curving;
            *depth = -gap - contact.allowance;
            if contact.is_impact {
                (contact.closing, *depth) = (f64::INFINITY, f64::NEG_INFINITY);
            }
        }
        solve(points, dynamics);
        if depths[0] > 0.0 || depths[1] > 0.0 {
            lift += correct(points, depths, dynamics, moved, h);
        }
    }
    for &k in order.iter().rev() {
        let points = points_of(contacts, k);
        if points.iter().any(|contact| contact.impulse > 0.0) {
            solve(points, dynamics);
        }
    }
    lift
}

/// The one or two contacts of a pair.
#[inline(always)]
fn points_of(contacts: &mut [Contact], first: u32) -> &mut [Contact] {
    let count = 1 + usize::from(contacts[first as usize].block.is_some());
    &mut contacts[first as usize..][..count]
}

/// The impulses, none negative, that take away each point's `excess` of speed, starting from
/// `held`. The two ends of a side are solved together, or the first would tip the body.
#[inline(always)]
fn impulses(points: &[Contact], held: [f64; 2], excess: [f64; 2]) -> [f64; 2] {
    let positive = |impulse: f64| if impulse > 0.0 { impulse } else { 0.0 };
    let [first @ Contact { block: Some(block), .. }, second] = points else {
        return [positive(held[0] - excess[0] * points[0].mass), 0.0];
    };
    let alone = [excess[0] * first.mass, excess[1] * second.mass];
    let both = [
        held[0] - (alone[0] - block.coupling * first.mass * alone[1]) * block.gain,
        held[1] - (alone[1] - block.coupling * second.mass * alone[0]) * block.gain,
    ];
    if both[0] >= 0.0 && both[1] >= 0.0 {
        return both;
    }
    // One end lifts off, and the other takes its load.
    let only_first = held[0] - alone[0] + block.coupling * first.mass * held[1];
    let only_second = held[1] - alone[1] + block.coupling * second.mass * held[0];
    if both[1] < 0.0 && only_first > 0.0 { [only_first, 0.0] } else { [0.0, positive(only_second)] }
}

/// Corrects one pair's impulses, and returns by how much.
#[inline(always)]
fn solve(points: &mut [Contact], dynamics: &mut [SolverBody]) -> f64 {
    // On copies of the two bodies, so that each is fetched and stored once.
    let local = |jacobian: Jacobian| Jacobian { bodies: [0, 1], ..jacobian };
    let (a, b) = points[0].jacobian.ends(dynamics);
    let mut pair = [*a, *b];
    let excess = |contact: &Contact| local(contact.jacobian).speed(&pair) + contact.closing;
    let (held, excess) = match &*points {
        [first, second] => ([first.impulse, second.impulse], [excess(first), excess(second)]),
        _ => ([points[0].impulse, 0.0], [excess(&points[0]), 0.0]),
    };
    if held[0] + held[1] + points[0].tangent_impulse.abs() == 0.0
        && excess[0] >= 0.0
        && excess[1] >= 0.0
    {
        return 0.0;
    }
    let new = impulses(points, held, excess);
    local(points[0].jacobian)
        .apply_impulse(&mut pair, new[0] - replace(&mut points[0].impulse, new[0]));
    if let [_, second] = points {
        local(second.jacobian)
            .apply_impulse(&mut pair, new[1] - replace(&mut second.impulse, new[1]));
    }

    // Both ends of a side slide along one line, so the first carries the friction of the two.
    let contact = &mut points[0];
    if contact.friction > 0.0 {
        let (tangent, limit) = (local(contact.tangent()), contact.friction * (new[0] + new[1]));
        let wanted = contact.tangent_impulse - tangent.speed(&pair) * contact.tangent_mass;
        let capped = if wanted < limit { wanted } else { limit };
        let sliding = if capped > -limit { capped } else { -limit };
        tangent.apply_impulse(&mut pair, sliding - replace(&mut contact.tangent_impulse, sliding));
    }
    for (index, solved) in contact.jacobian.bodies.into_iter().zip(pair) {
        let body = &mut dynamics[index as usize];
        (body.velocity, body.spin) = (solved.velocity, solved.spin);
    }
    (new[0] - held[0]).abs() + (new[1] - held[1]).abs()
}

/// Removes, by position alone, the overlap that the coming drift will not. Returns the sum of mass
/// times shift, which is zero unless one of the two is fixed.
#[inline(always)]
fn correct(
    points: &[Contact],
    depths: [f64; 2],
    dynamics: &[SolverBody],
    moved: &mut [Delta],
    h: f64,
) -> DVec2 {
    let mut excess = [0.0; 2];
    for ((contact, depth), excess) in points.iter().zip(depths).zip(&mut excess) {
        *excess = (contact.jacobian.speed(dynamics).max(0.0) * h - depth) * CORRECTION;
    }
    let shifts = impulses(points, [0.0; 2], excess);
    for (contact, shift) in points.iter().zip(shifts) {
        add_response(moved, dynamics, &contact.jacobian, shift);
    }
    let (a, b) = points[0].jacobian.ends(dynamics);
    points[0].jacobian.normal
        * ((shifts[0] + shifts[1]) * (f64::from(b.moves()) - f64::from(a.moves())))
}

/// Moves a body that meets nothing: along a parabola if it falls, and otherwise straight.
#[inline]
pub(super) fn integrate_position(
    body: &mut SolverBody,
    moved: &mut Delta,
    gravity: Option<DVec2>,
    h: f64,
) {
    let gained = gravity.unwrap_or_default() * h;
    moved.linear += (body.velocity + gained / 2.0) * h;
    moved.angular += body.spin * h;
    body.velocity += gained;
}

#[cfg(test)]
mod tests {
    use super::super::contact::Block;
    use super::*;

    #[test]
    fn the_closing_end_of_a_block_is_pushed_however_fast_the_other_opens() {
        // A body of unit mass and inertia, with contacts 1 to one side and 4 to the other.
        let block = Some(Block { coupling: -3.0, gain: 34.0 / 25.0 });
        let near = Contact { mass: 1.0 / 2.0, block, ..Contact::default() };
        let far = Contact { mass: 1.0 / 17.0, ..Contact::default() };
        assert_eq!(impulses(&[near, far], [0.0; 2], [-1.0, 100.0]), [0.5, 0.0]);
    }
}
