//! Sliding over the joints of fixed bodies.
//!
//! To a body that lies on one tile or segment, the corner of the next looks like an obstacle. Game
//! engines call the result a ghost collision. Both cures here start from the surface that the body
//! is lying on, since nothing at or below its level can be hit.

use glam::DVec2;

use super::bodies::Bodies;
use super::contacts::Contact;
use super::pairs::{Other, Pairs};
use crate::geometry::Core;
use crate::sim::model::SolverBody;
use crate::sim::tolerances::{GRAZE, SAME_SURFACE};

/// For each body, the sum of the impulses with which it pressed on fixed things in the last slice.
/// The manifolds of sharp shapes use its direction. It is empty if no body has vertices.
pub(super) struct Grounds(Vec<DVec2>);

pub(super) fn grounds(pairs: &Pairs, old: &[Contact], bodies: &Bodies) -> Grounds {
    if !bodies.figures.iter().any(|figure| matches!(figure.expand().core(), Core::Hull(_))) {
        return Grounds(Vec::new());
    }
    let mut sums = vec![DVec2::ZERO; bodies.figures.len()];
    let moves = |index: usize| bodies.dynamics[index].moves();
    for pair in &pairs.list {
        let (body, sign) = match pair.parties() {
            (a, Other::Body(b)) if !moves(a) => (b, -1.0),
            (_, Other::Body(b)) if moves(b) => continue,
            (a, _) => (a, 1.0),
        };
        for contact in pair.contacts_in(old) {
            sums[body] += contact.jacobian.normal * (contact.impulse * sign);
        }
    }
    Grounds(sums)
}

impl Grounds {
    /// For a pair of which one is fixed, the normal of the other's ground, from `a` to `b`.
    #[inline]
    pub fn under_pair(&self, a: usize, b: usize, dynamics: &[SolverBody]) -> Option<DVec2> {
        let (on_a, on_b) = (self.0.get(a)?, self.0.get(b)?);
        (dynamics[a].moves() != dynamics[b].moves()).then(|| (*on_a - *on_b).try_normalize())?
    }
}

/// A contact between something fixed and a circle, or a round end of a capsule.
pub(super) struct RoundEnd {
    contact: usize,
    body: usize,
    /// From the body's centroid.
    centre: DVec2,
    radius: f64,
    /// The direction and the distance from that centre to the fixed surface.
    toward: DVec2,
    distance: f64,
    is_on_corner: bool,
}

impl RoundEnd {
    /// `None` for a body with sharp corners.
    #[inline]
    pub fn of(
        index: usize,
        contact: &Contact,
        is_on_corner: bool,
        bodies: &Bodies,
    ) -> Option<Self> {
        let ((a, b), normal) = (contact.jacobian.indices(), contact.jacobian.normal);
        let (side, body, toward) =
            if bodies.dynamics[a].moves() { (0, a, normal) } else { (1, b, -normal) };
        let radius = bodies.figures[body].expand().radius();
        let arm =
            normal * contact.r_cross_t[side] - normal.perp() * contact.jacobian.r_cross_n[side];
        let (centre, distance) = (arm - toward * radius, radius + contact.gap);
        (radius > 0.0).then_some(Self {
            contact: index,
            body,
            centre,
            radius,
            toward,
            distance,
            is_on_corner,
        })
    }
}

/// A round end that lies on one fixed surface cannot reach a corner that is behind it. That
/// contact's normal is askew, so any load left on it would push the body along. It hands its load
/// to the surface, and is opened for the rest of the slice. So is a second copy of the surface.
pub(super) fn hide(contacts: &mut [Contact], mut ends: Vec<RoundEnd>) {
    ends.sort_by(|a, b| a.body.cmp(&b.body).then(a.distance.total_cmp(&b.distance)));
    for of_one_body in ends.chunk_by(|a, b| a.body == b.body) {
        for (place, end) in of_one_body.iter().enumerate() {
            let is_same_end =
                |other: &&RoundEnd| other.centre.distance(end.centre) < end.radius * GRAZE;
            let Some(nearest) = of_one_body[..place].iter().find(is_same_end) else { continue };
            let (alignment, hidden) = (nearest.toward.dot(end.toward), &mut contacts[end.contact]);
            let is_behind = alignment * end.distance >= nearest.distance - hidden.allowance;
            if is_behind {
                hidden.gap = f64::INFINITY;
                let load = std::mem::take(&mut hidden.impulse);
                let friction = std::mem::take(&mut hidden.tangent_impulse);
                contacts[nearest.contact].impulse += load;
                // Only the first contact of a block carries friction.
                let is_second =
                    nearest.contact > 0 && contacts[nearest.contact - 1].block.is_some();
                contacts[nearest.contact - usize::from(is_second)].tangent_impulse += friction;
            }
        }
    }
}
