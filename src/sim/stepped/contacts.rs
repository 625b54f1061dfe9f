//! The contacts of one slice.

use glam::DVec2;

use super::pairs::{Other, Pairs, corner_speed};
use super::{Bodies, Delta, manifold};
use crate::geometry::Figure;
use crate::sim::flight::RelativeMotion;
use crate::sim::impact::Jacobian;
use crate::sim::model::{SolverBody, State};
use crate::sim::tolerances::{GRAZE, INDEPENDENT, RECYCLING_DRIFT, SAME_CONTACT, rest_overlap};

/// One point at which two bodies may push each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    pub jacobian: Jacobian,
    /// The r_cross_n of the tangent, which is the normal turned anticlockwise.
    pub r_cross_t: [f64; 2],
    /// The gap at the start of the slice.
    pub gap: f64,
    /// The speed at which it may close in this sub-step.
    pub closing: f64,
    /// The impulse that changes the normal speed by 1, and the same for the tangent.
    pub mass: f64,
    pub tangent_mass: f64,
    /// The impulses of the last sub-step.
    pub impulse: f64,
    pub tangent_impulse: f64,
    /// The recent means of those two.
    pub mean_impulses: [f64; 2],
    pub friction: f64,
    /// Set on the first of a pair's two contacts.
    pub block: Option<Block>,
    /// The overlap that is left alone.
    pub allowance: f64,
}

/// How the two contacts of one pair act on each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// The change of either's speed for a unit impulse at the other.
    pub coupling: f64,
    /// 1 / (1 − coupling² · mass₁ · mass₂), which inverts the pair's 2×2 system.
    pub gain: f64,
}

impl Contact {
    #[inline(always)]
    pub fn tangent(&self) -> Jacobian {
        Jacobian { normal: self.jacobian.normal.perp(), r_cross_n: self.r_cross_t, ..self.jacobian }
    }

    /// The gap once the bodies have moved.
    #[inline(always)]
    pub fn gap_after(&self, moved: &[Delta]) -> f64 {
        let (Jacobian { normal, r_cross_n, .. }, (a, b)) =
            (self.jacobian, self.jacobian.ends(moved));
        self.gap
            + normal.dot(b.linear - a.linear)
            + (r_cross_n[1] * b.angular - r_cross_n[0] * a.angular)
    }

    /// From the first body's centre to the contact.
    pub fn arm(&self) -> DVec2 {
        self.jacobian.normal * self.r_cross_t[0]
            - self.jacobian.normal.perp() * self.jacobian.r_cross_n[0]
    }
}

/// Fills `contacts` for a slice. Each of the `old` ones hands its impulses to the nearest new one
/// of the same pair. Given the `last_moves` of the bodies, a pair that has barely stirred keeps its
/// contacts as they were.
pub(super) fn find(
    contacts: &mut Vec<Contact>,
    (old, last_moves): (&[Contact], &[Delta]),
    pairs: &mut Pairs,
    bodies: &Bodies,
    slice: f64,
    state: &State,
) {
    contacts.clear();
    let (figures, dynamics) = (&bodies.figures, &bodies.dynamics);
    let walls = state.settings.walls.map(|walls| walls.sides()).unwrap_or_default();
    let shared_friction =
        state.bodies.iter().all(|body| body.friction.is_none()).then_some(state.settings.friction);
    // The contacts with something that cannot move.
    let mut grounded = Vec::new();
    let mut list = std::mem::take(&mut pairs.list);
    for pair in &mut list {
        let (a, other) = pair.parties();
        let first = &figures[a];
        let before = &old[pair.contacts.start as usize..pair.contacts.end as usize];
        if let (Some(contact), Other::Body(b), false) =
            (before.first(), other, last_moves.is_empty())
        {
            let ((moved_a, moved_b), second) = (contact.jacobian.ends(last_moves), &figures[b]);
            let turning = |figure: &Figure, moved: &Delta| {
                moved.angular.abs() * (figure.size.x + figure.size.y)
            };
            pair.drift += (moved_b.linear - moved_a.linear).abs().max_element()
                + turning(first, moved_a)
                + turning(second, moved_b);
            let coming = (dynamics[b].velocity - dynamics[a].velocity).abs().max_element() * slice;
            if dynamics[a].moves()
                && dynamics[b].moves()
                && pair.drift + coming
                    < RECYCLING_DRIFT * first.inner_radius().min(second.inner_radius())
            {
                pair.contacts = contacts.len() as u32..(contacts.len() + before.len()) as u32;
                contacts.extend(
                    before
                        .iter()
                        .map(|contact| Contact { gap: contact.gap_after(last_moves), ..*contact }),
                );
                continue;
            }
        }
        let (mut size, mut reach) =
            (first.inner_radius(), pairs.margin(first) + corner_speed(first, &dynamics[a]) * slice);
        let (manifold, b) = match other {
            Other::Wall(side) => (manifold::with_wall(first, walls[side]), figures.len()),
            Other::Body(b) => {
                let second = &figures[b];
                size = size.min(second.inner_radius());
                reach += pairs.margin(second) + corner_speed(second, &dynamics[b]) * slice;
                let flight = RelativeMotion::straight(
                    second.centre - first.centre,
                    dynamics[b].velocity - dynamics[a].velocity,
                    GRAZE * size,
                );
                (manifold::between(first, second, &flight, slice), b)
            }
        };
        let normal = manifold.normal;
        reach += normal.dot(dynamics[a].velocity - dynamics[b].velocity).max(0.0) * slice;

        let start = contacts.len();
        for point in manifold.points.iter().flatten().filter(|point| point.gap <= reach) {
            let [arm_a, arm_b] = point.arms;
            let jacobian = Jacobian {
                bodies: [a as u32, b as u32],
                normal,
                r_cross_n: [arm_a.perp_dot(normal), arm_b.perp_dot(normal)],
            };
            let r_cross_t = [arm_a.dot(normal), arm_b.dot(normal)];
            contacts.push(Contact {
                jacobian,
                r_cross_t,
                gap: point.gap,
                closing: 0.0,
                mass: jacobian.inverse_effective_mass(dynamics).recip(),
                tangent_mass: Jacobian { r_cross_n: r_cross_t, ..jacobian }
                    .inverse_effective_mass(dynamics)
                    .recip(),
                impulse: 0.0,
                tangent_impulse: 0.0,
                mean_impulses: [0.0; 2],
                block: None,
                friction: shared_friction
                    .unwrap_or_else(|| state.friction(a, (b < figures.len()).then_some(b))),
                allowance: rest_overlap(size),
            });
        }
        join_block(contacts, start, dynamics);
        if !(dynamics[a].moves() && dynamics[b].moves()) {
            grounded.extend(start..contacts.len());
        }
        (pair.contacts, pair.drift) = (start as u32..contacts.len() as u32, 0.0);
        for earlier in
            before.iter().filter(|contact| contact.jacobian.normal.dot(normal) > SAME_CONTACT)
        {
            let distance = |contact: &Contact| {
                (contact.jacobian.r_cross_n[0] - earlier.jacobian.r_cross_n[0]).abs()
            };
            if let Some(heir) = contacts[start..]
                .iter_mut()
                .reduce(|best, next| if distance(next) < distance(best) { next } else { best })
            {
                heir.impulse += earlier.impulse;
                heir.mean_impulses[0] += earlier.mean_impulses[0];
                contacts[start].tangent_impulse += earlier.tangent_impulse;
                contacts[start].mean_impulses[1] += earlier.mean_impulses[1];
            }
        }
    }
    pairs.list = list;
    hide_seams(contacts, &grounded, bodies);
}

/// Ties together the two contacts from `start` on, if there are two. Two that push in much the
/// same way, as they do when nothing can turn, are cut down to the nearer.
#[inline]
fn join_block(contacts: &mut Vec<Contact>, start: usize, dynamics: &[SolverBody]) {
    let [first, second] = &mut contacts[start..] else { return };
    let (a, b) = first.jacobian.ends(dynamics);
    let turning = |side: usize, body: &SolverBody| {
        first.jacobian.r_cross_n[side] * second.jacobian.r_cross_n[side] * body.inverse_inertia
    };
    let coupling = a.inverse_mass + b.inverse_mass + turning(0, a) + turning(1, b);
    let independence = 1.0 - coupling * coupling * first.mass * second.mass;
    if independence > INDEPENDENT {
        first.block = Some(Block { coupling, gain: independence.recip() });
    } else {
        let further = usize::from(first.gap <= second.gap);
        contacts.remove(start + further);
    }
}

/// A circle that lies on one fixed surface cannot reach what is behind it, such as the corner of
/// the next tile. That contact's normal is askew, so any load left on it would push the circle
/// along. It hands its load to the surface, and is opened for good.
fn hide_seams(contacts: &mut [Contact], grounded_contacts: &[usize], bodies: &Bodies) {
    let grounded = |(k, contact): (usize, &Contact)| {
        let (a, b) = contact.jacobian.indices();
        let (circle, sign) = if bodies.dynamics[a].moves() { (a, 1.0) } else { (b, -1.0) };
        let figure = &bodies.figures[circle];
        let toward = contact.jacobian.normal * sign;
        figure.is_round().then_some((circle, k, toward, figure.radius + contact.gap))
    };
    let mut grounds: Vec<_> =
        grounded_contacts.iter().filter_map(|&k| grounded((k, &contacts[k]))).collect();
    grounds.sort_by(|a, b| a.0.cmp(&b.0).then(a.3.total_cmp(&b.3)));
    for around in grounds.chunk_by(|a, b| a.0 == b.0) {
        let (_, nearest, normal, distance) = around[0];
        for &(_, k, toward, further) in &around[1..] {
            if normal.dot(toward) * further >= distance - contacts[k].allowance {
                contacts[nearest].impulse += std::mem::take(&mut contacts[k].impulse);
                contacts[nearest].tangent_impulse +=
                    std::mem::take(&mut contacts[k].tangent_impulse);
                contacts[k].gap = f64::INFINITY;
            }
        }
    }
}
