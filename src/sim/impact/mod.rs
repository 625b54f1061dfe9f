//! The law of impact, for one contact or for several at once.
//!
//! A contact whose normal speed vn is negative is approaching. One contact alone gets
//!
//! ```text
//! j = −(1 + e)·vn / (1/m₁ + 1/m₂ + (r₁×n)²/I₁ + (r₂×n)²/I₂)
//! ```
//!
//! With friction it gets [Stronge's](stronge) impulses, which are the same where friction does not
//! act on the normal speed.
//!
//! Contacts that share a body, such as the two ends of a side, get the least impulses after which
//! each leaves at −e·vn or faster. Their friction is solved with them, so its torque is balanced.

mod cluster;
mod contact;
mod jacobian;
mod reflection;
mod rows;
mod solver;
mod stronge;

use glam::DVec2;

use super::model::{Losses, Response, SolverBody};
pub(super) use cluster::{GROUND, ImpactCluster, Link, LinkKind, Member, Terms};
use contact::ImpactContact;
pub(super) use jacobian::Jacobian;
pub(super) use reflection::Ending;
pub(super) use rows::{Accuracy, TO_ROUNDING};
pub(super) use solver::Convergence;
use solver::ImpactSolver;

/// The law for one contact between two bodies that do not turn.
///
/// `direction` leads from the first to the second, and has the length `length`. Two discs pass the
/// offset of their centres as it is, since rounding it to a unit vector would change the energy.
#[inline]
pub(super) fn bounce(
    before: [SolverBody; 2],
    direction: DVec2,
    length: f64,
    restitution: f64,
) -> Response {
    let [mut a, mut b] = before;
    debug_assert!(a.moves() || b.moves());
    let along = direction.dot(b.velocity - a.velocity);
    let change = -(1.0 + restitution) * along / direction.length_squared();
    let inverse_effective_mass = a.inverse_mass + b.inverse_mass;
    a.velocity -= direction * (change * (a.inverse_mass / inverse_effective_mass));
    b.velocity += direction * (change * (b.inverse_mass / inverse_effective_mass));
    let (impulse, speed) = (change / inverse_effective_mass * length, along / length);
    Response {
        normal: direction / length,
        impulse,
        friction_impulse: 0.0,
        levers: [0.0; 2],
        losses: Losses { restitution: (1.0 - restitution) * impulse * speed / 2.0, friction: 0.0 },
        restitution,
        speed,
        inverse_effective_mass,
        before,
        after: [a, b],
        shared: false,
    }
}

/// The law for one contact between two bodies that can turn, with r × n for each, and no friction.
pub(super) fn bounce_turning(
    before: [SolverBody; 2],
    normal: DVec2,
    r_cross_n: [f64; 2],
    restitution: f64,
) -> Response {
    let (jacobian, mut bodies) = (Jacobian { bodies: [0, 1], normal, r_cross_n }, before);
    let mut contact = ImpactContact::new(0, jacobian, [0.0; 2], restitution, 0.0);
    (contact.before, contact.speed) = (before, jacobian.speed(&before));
    stronge::solve_alone(&mut contact, &before);
    jacobian.apply_impulse(&mut bodies, contact.impulse);
    Response { speed: contact.speed, ..ImpactContact::response(&[contact], &bodies) }
}
