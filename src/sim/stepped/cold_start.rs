//! First impulses for a large stack. Starting from none, it would sag and bob for seconds while its
//! weight found the way down.

use glam::DVec2;

use super::bodies::Bodies;
use super::contact::Contact;
use crate::sim::impact::{SweptRow, sweep_until};
use crate::sim::model::SolverBody;
use crate::sim::tolerances::{BALANCE_VISITS, RESTING, SMALL_CLUSTER};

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
    let rows = |&k: &usize| {
        SweptRow::of_contact(
            contacts[k].jacobian,
            contacts[k].r_cross_t,
            contacts[k].friction,
            &dynamics,
        )
    };
    let mut rows: Vec<SweptRow> = resting.iter().flat_map(rows).collect();
    sweep_until(&mut rows, &mut dynamics, BALANCE_VISITS, |_, _| false);

    for (k, found) in resting.into_iter().zip(rows.chunks(2)) {
        (contacts[k].impulse, contacts[k].mean_impulses[0]) = (found[0].impulse, found[0].impulse);
        // The first contact of a block carries the friction of both.
        let carrier = k - usize::from(k > 0 && contacts[k - 1].block.is_some());
        contacts[carrier].tangent_impulse += found[1].impulse;
        contacts[carrier].mean_impulses[1] += found[1].impulse;
    }
}
