//! First impulses for a large stack. Starting from none, it would sag and bob for seconds while its
//! weight found the way down.
//!
//! So the weight is handed down first. From the top, each body finds the impulses with which the
//! bodies below it would hold it up if they were fixed, and they take those on as a load. That is the
//! whole answer for a stack. An arch needs sweeps over all its contacts as well.

use glam::DVec2;

use super::bodies::Bodies;
use super::contact::Contact;
use crate::sim::impact::{Jacobian, SweptRow, sweep_until};
use crate::sim::model::SolverBody;
use crate::sim::tolerances::{
    BALANCE, BALANCE_VISITS, LONE_BALANCE_VISITS, RESTING, SMALL_CLUSTER, UPRIGHT,
};

/// Gives the closed contacts of still bodies the impulses that hold them up against `fall`, which
/// is the velocity that gravity adds in a sub-step.
pub(super) fn bear_weight(contacts: &mut [Contact], bodies: &Bodies, fall: DVec2) {
    let is_still = |body: &SolverBody| body.velocity.length() < RESTING * fall.length();
    let rests = |contact: &Contact| {
        let (a, b) = contact.jacobian.ends(&bodies.dynamics);
        contact.gap < contact.allowance && is_still(a) && is_still(b)
    };
    let resting: Vec<usize> = (0..contacts.len()).filter(|&k| rests(&contacts[k])).collect();
    if resting.len() <= SMALL_CLUSTER {
        return;
    }
    let falling = |body: &SolverBody| SolverBody {
        velocity: fall * f64::from(body.moves()),
        spin: 0.0,
        ..*body
    };
    let mut dynamics: Vec<SolverBody> = bodies.dynamics.iter().map(falling).collect();
    let closed: Vec<Contact> = resting.iter().map(|&k| contacts[k]).collect();
    let mut rows: Vec<[SweptRow; 2]> =
        closed.iter().map(|contact| rows_of(contact, contact.jacobian, &dynamics)).collect();
    if !hand_down(&closed, &mut rows, dynamics.clone(), bodies, fall) {
        sweep_until(rows.as_flattened_mut(), &mut dynamics, BALANCE_VISITS, |_, _| false);
    }

    for (k, [normal, tangent]) in resting.into_iter().zip(rows) {
        (contacts[k].impulse, contacts[k].mean_impulses[0]) = (normal.impulse, normal.impulse);
        // The first contact of a block carries the friction of both.
        let carrier = k - usize::from(k > 0 && contacts[k - 1].block.is_some());
        contacts[carrier].tangent_impulse += tangent.impulse;
        contacts[carrier].mean_impulses[1] += tangent.impulse;
    }
}

fn rows_of(contact: &Contact, jacobian: Jacobian, dynamics: &[SolverBody]) -> [SweptRow; 2] {
    SweptRow::of_contact(jacobian, contact.r_cross_t, contact.friction, dynamics)
}

/// Sets the rows' impulses, and says whether they hold every body that has something below it.
fn hand_down(
    contacts: &[Contact],
    rows: &mut [[SweptRow; 2]],
    mut dynamics: Vec<SolverBody>,
    bodies: &Bodies,
    fall: DVec2,
) -> bool {
    let depth = |index: usize| match bodies.dynamics[index].moves() {
        true => bodies.figures[index].position.dot(fall),
        false => f64::INFINITY,
    };
    let upper_of = |contact: &Contact| {
        let (a, b) = contact.jacobian.indices();
        if depth(a) <= depth(b) { a } else { b }
    };
    let mut order: Vec<(usize, usize)> = contacts.iter().map(upper_of).zip(0..).collect();
    order.retain(|&(_, k)| contacts[k].jacobian.normal.dot(fall).abs() > UPRIGHT * fall.length());
    order.sort_by(|a, b| depth(a.0).total_cmp(&depth(b.0)).then(a.cmp(b)));

    let mut all_held = true;
    for supports in order.chunk_by(|a, b| a.0 == b.0) {
        let (upper, radius) = (supports[0].0, bodies.figures[supports[0].0].outer_radius());
        let speed = |body: &SolverBody| body.velocity.length() + body.spin.abs() * radius;
        let least = BALANCE * speed(&dynamics[upper]);
        let is_held = |_: &[SweptRow], pair: &[SolverBody]| speed(&pair[0]) <= least;
        // Friction that is not needed would only push the bodies below apart.
        let attempt = |rubs: bool| {
            let mut pair = [dynamics[upper], SolverBody::default()];
            let local = |&(_, k): &(usize, usize)| {
                let Contact { jacobian, friction, .. } = contacts[k];
                let bodies = jacobian.bodies.map(|body| u32::from(body as usize != upper));
                let contact = Contact { friction: friction * f64::from(rubs), ..contacts[k] };
                rows_of(&contact, Jacobian { bodies, ..jacobian }, &pair)
            };
            let mut found: Vec<SweptRow> = supports.iter().flat_map(local).collect();
            sweep_until(&mut found, &mut pair, LONE_BALANCE_VISITS, is_held);
            is_held(&found, &pair).then_some(found)
        };
        let Some(found) = attempt(false).or_else(|| attempt(true)) else {
            all_held = false;
            continue;
        };
        let own = supports.iter().flat_map(|&(_, k)| [(k, 0), (k, 1)]);
        for ((k, side), found) in own.zip(found) {
            rows[k][side].impulse = found.impulse;
            rows[k][side].jacobian.apply_impulse(&mut dynamics, found.impulse);
        }
    }
    all_held
}
