//! Whether new velocities are a collision: they keep momentum, add no energy, and end the approach.

use glam::DVec2;

use super::contact::TrueContact;
use super::{Amount, Effect, Flaw};
use crate::lab::pair::Kind;
use crate::lab::subject::Subject;

/// Shares of the fastest speed: an error that is allowed, and an approach that is plainly one.
const ERROR: f64 = 2e-3;
const PLAIN: f64 = 0.05;
/// A share of the smaller size. Deeper in, only circles have a normal that is beyond dispute.
const SHALLOW: f64 = 0.3;

/// `changes` has none for a shape whose velocity the test never sets.
pub(super) fn judge(
    subject: &Subject,
    row: &[f64],
    contact: &TrueContact,
    changes: [Option<DVec2>; 2],
) -> Effect {
    let (layout, normal) = (&subject.layout, contact.normal);
    let before = [0, 1].map(|shape| subject.motion.velocity(row, shape));
    let given = [0, 1].map(|shape| before[shape] + changes[shape].unwrap_or_default());
    let speed = before[0].length().max(before[1].length());
    let lightness = inverse_masses(subject, row, changes);

    // A test that reads no sizes has been told that its pair is in contact.
    let is_apart = contact.gap > 0.0 && layout.kinds != [Kind::Point; 2];
    let are_round = !layout.kinds.iter().any(|kind| kind.has_edges());
    let has_normal = (are_round || -contact.gap < SHALLOW * contact.size)
        && layout.centre(row, 0) != layout.centre(row, 1)
        && contact.has_one_normal();
    let [approach, left] = [before, given].map(|[first, second]| (first - second).dot(normal));
    let error = ERROR * speed;
    let has_acted = changes.iter().flatten().any(|change| change.length() > error);
    // Each shape's change, over its inverse mass, is the impulse on it.
    let [first, second] = changes.map(Option::unwrap_or_default);
    let unbalanced = (first * lightness[1] + second * lightness[0]).length();
    // With momentum kept, the energy changes as that of the motion of one against the other.
    let [relative, relative_after] = [before, given].map(|[first, second]| first.distance(second));
    let flaw = match () {
        _ if !given.iter().all(|velocity| velocity.is_finite()) => Some(Flaw::NotFinite),
        _ if is_apart => has_acted.then_some(Flaw::Apart),
        _ if has_normal && approach < -PLAIN * speed && has_acted => Some(Flaw::Parting),
        _ if unbalanced > error * (lightness[0] + lightness[1]) => Some(Flaw::Momentum),
        _ if relative_after > relative + error => Some(Flaw::Energy),
        _ if has_normal && approach > PLAIN * speed && left > 10.0 * error => Some(Flaw::Approach),
        _ => None,
    };
    let impulse =
        if is_apart { 0.0 } else { 2.0 * approach.max(0.0) / (lightness[0] + lightness[1]) };
    let truth = [0, 1].map(|k| before[k] + normal * [-impulse, impulse][k] * lightness[k]);
    let amount = Amount::Velocities { before, given, truth };
    Effect { output: 0, amount, scale: 1.0, tolerance: error, is_judged: true, flaw }
}

/// Only their ratio counts. A test that reads no masses may work them out from the sizes, so for
/// unequal shapes they are whatever its impulses imply. A shape that it never moves is a wall.
fn inverse_masses(subject: &Subject, row: &[f64], changes: [Option<DVec2>; 2]) -> [f64; 2] {
    let layout = &subject.layout;
    let are_alike =
        layout.kinds[0] == layout.kinds[1] && layout.half_size(row, 0) == layout.half_size(row, 1);
    match (subject.motion.masses(row), changes) {
        (Some(masses), _) => masses.map(f64::recip),
        (None, [Some(first), Some(second)]) => match [first.length(), second.length()] {
            [a, b] if a > 0.0 && b > 0.0 && (a + b).is_finite() && !are_alike => [a, b],
            _ => [1.0; 2],
        },
        (None, changes) => changes.map(|change| f64::from(change.is_some())),
    }
}
