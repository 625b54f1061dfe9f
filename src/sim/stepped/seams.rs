//! Sliding over the joints of fixed bodies.
//!
//! To a body that lies on one tile or segment, the corner of the next looks like an obstacle. Game
//! engines call the result a ghost collision. Each contact keeps the body on one side of a plane for
//! the whole slice, so whatever lies on or behind that plane cannot be hit, and needs no contact.
//!
//! There are two passes. Before the contacts are made, a manifold with a hidden corner is exchanged
//! for one with the side that rises beyond it. Afterwards, a round body's contact with a hidden
//! corner that has no such side is opened.

use glam::DVec2;

use super::bodies::Bodies;
use super::contact::Contact;
use super::pairs::{Other, Pairs};
use super::slice::Slice;
use crate::geometry::query::{
    Ground, Grounds, Manifold, boundary_manifolds, manifold, manifold_above,
};
use crate::geometry::{Boundary, CompactFigure, nearest};
use crate::sim::tolerances::{GRAZE, SAME_SURFACE};

/// The manifold of a moving body with something fixed.
struct Support {
    body: usize,
    /// The number of the pair, and its parties.
    pair: usize,
    parties: (usize, Other),
    manifold: Manifold,
}

impl Support {
    /// The side of the fixed body or the wall that this holds its body up on, if there is one. A
    /// side of the moving body would not do, as it turns with that body.
    fn plane(&self, figures: &[CompactFigure]) -> Option<Ground> {
        let (point, figure) = (self.manifold.points[0]?, &figures[self.body]);
        let (fixed, down) = match self.parties {
            (a, Other::Body(b)) if a == self.body => (&figures[b], self.manifold.normal),
            (a, Other::Body(_)) => (&figures[a], -self.manifold.normal),
            (_, Other::Boundary(_)) => {
                let down = self.manifold.normal;
                return Some(Ground { down, distance: down.dot(point.arms[0]) + point.gap });
            }
        };
        Ground::under(&figure.expand(), &fixed.expand(), down, GRAZE * figure.inner_radius())
    }

    fn is_within(&self, gap: f64) -> bool {
        self.manifold.points.iter().flatten().any(|point| point.gap <= gap)
    }
}

/// The manifolds that moving bodies have with fixed bodies, each with the number of its pair, in
/// order. There are none if all the bodies are circles and boxes.
pub(super) fn fixed_manifolds(slice: &Slice, pairs: &Pairs) -> Vec<(usize, Manifold)> {
    let figures = &slice.bodies.figures;
    if !figures.iter().any(CompactFigure::has_vertices) {
        return Vec::new();
    }
    let mut supports = find_supports(slice, pairs);
    supports.sort_by_key(|support| support.body);
    for of_one_body in supports.chunk_by_mut(|a, b| a.body == b.body).filter(|all| all.len() > 1) {
        pass_over_joints(of_one_body, slice);
    }
    supports.retain(|support| matches!(support.parties.1, Other::Body(_)));
    supports.sort_by_key(|support| support.pair);
    supports.into_iter().map(|support| (support.pair, support.manifold)).collect()
}

/// Finds each manifold of one body again, with the others as its ground.
fn pass_over_joints(supports: &mut [Support], slice: &Slice) {
    let figures = &slice.bodies.figures;
    // The nearest goes first. Each then leads on to the next along a curve, and since they are
    // changed one at a time, no two can be dropped for each other's sake.
    supports.sort_by_cached_key(|support| match support.parties {
        (a, Other::Body(b)) => {
            nearest(&figures[a].expand(), &figures[b].expand()).gap.max(0.0).to_bits()
        }
        (_, Other::Boundary(_)) => 0,
    });
    let touching = GRAZE * figures[supports[0].body].inner_radius();
    let mut own: Vec<Option<Ground>> =
        supports.iter().map(|support| support.plane(figures)).collect();
    let mut planes = Vec::new();
    for k in 0..supports.len() {
        let (a, Other::Body(b)) = supports[k].parties else { continue };
        // A later one may still be a ghost itself, so it counts only if it touches.
        let later = (k + 1..supports.len()).filter(|&later| supports[later].is_within(touching));
        planes.clear();
        planes.extend((0..k).chain(later).filter_map(|other| own[other]));
        if !planes.is_empty() && (figures[a].has_vertices() || figures[b].has_vertices()) {
            let grounds = Grounds { planes: &planes, second_is_fixed: supports[k].body == a };
            let (first, second, (motion, _)) =
                (figures[a].expand(), figures[b].expand(), slice.motion_of(a, b));
            supports[k].manifold = manifold_above(&first, &second, &motion, slice.length, &grounds);
            own[k] = supports[k].plane(figures);
        }
    }
}

fn find_supports(slice: &Slice, pairs: &Pairs) -> Vec<Support> {
    let (Bodies { figures, dynamics, .. }, mut supports) = (slice.bodies, Vec::new());
    for (pair, parties) in pairs.list.iter().map(|pair| pair.parties()).enumerate() {
        let body = match parties {
            (a, Other::Body(b)) if !dynamics[a].moves() => b,
            (_, Other::Body(b)) if dynamics[b].moves() => continue,
            (a, _) => a,
        };

        let mut add = |manifold| supports.push(Support { body, pair, parties, manifold });
        match parties {
            (a, Other::Body(b)) => {
                let (motion, _) = slice.motion_of(a, b);
                add(manifold(&figures[a].expand(), &figures[b].expand(), &motion, slice.length));
            }
            (a, Other::Boundary(number)) => {
                if let Some(wall @ Boundary::Wall(_)) = slice.state.settings.boundary(number) {
                    boundary_manifolds(&figures[a].expand(), &wall, add);
                }
            }
        }
    }
    supports
}

/// A contact between something fixed and a circle, or a round end of a capsule.
#[derive(Debug)]
pub(super) struct RoundEnd {
    pub contact: usize,
    body: usize,
    /// From the body's centroid.
    centre: DVec2,
    radius: f64,
    /// The direction and the distance from that centre to the contact's plane.
    toward: DVec2,
    distance: f64,
    /// From that centre to the contact, if it is with a corner or a circle.
    corner: Option<DVec2>,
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
        let (side, body, fixed, toward) =
            if bodies.dynamics[a].moves() { (0, a, b, normal) } else { (1, b, a, -normal) };
        let radius = Some(bodies.figures[body].expand().radius()).filter(|&radius| radius > 0.0)?;
        let (centre, distance) = (contact.arm(side) - toward * radius, radius + contact.gap);
        let corner = is_on_corner.then(|| {
            bodies.figures[fixed].position - bodies.figures[body].position + contact.arm(1 - side)
                - centre
        });
        Some(Self { contact: index, body, centre, radius, toward, distance, corner })
    }

    /// Whether this contact's plane keeps the same round end from reaching another contact.
    fn hides(&self, other: &Self, allowance: f64) -> bool {
        let depth = match other.corner {
            Some(corner) => self.toward.dot(corner),
            None if self.toward.dot(other.toward) > SAME_SURFACE => other.distance,
            None => return false,
        };
        depth >= self.distance - allowance
            && self.centre.distance(other.centre) < self.radius * GRAZE
    }
}

/// Opens, for the rest of the slice, each contact that another hides. A hidden corner's normal is
/// askew, so any load left on it would push the body along. It hands its load to the other.
pub(super) fn hide(contacts: &mut [Contact], ends: &mut [RoundEnd]) {
    // Sides come before corners, and the nearer before the further.
    let rank = |end: &RoundEnd| (end.body, end.corner.is_some());
    ends.sort_by(|a, b| rank(a).cmp(&rank(b)).then(a.distance.total_cmp(&b.distance)));
    for of_one_body in ends.chunk_by(|a, b| a.body == b.body) {
        for (place, end) in of_one_body.iter().enumerate() {
            // The two contacts of a block lie along a side, and must be solved together.
            let is_second = |k: usize| k > 0 && contacts[k - 1].block.is_some();
            if is_second(end.contact) || contacts[end.contact].block.is_some() {
                continue;
            }
            let allowance = contacts[end.contact].allowance;
            let hides = |other: &&RoundEnd| {
                contacts[other.contact].gap < f64::INFINITY && other.hides(end, allowance)
            };
            let Some(other) = of_one_body[..place].iter().find(hides) else { continue };
            // Only the first contact of a block carries friction.
            let carrier = other.contact - usize::from(is_second(other.contact));
            contacts[end.contact].gap = f64::INFINITY;
            contacts[other.contact].impulse += std::mem::take(&mut contacts[end.contact].impulse);
            contacts[carrier].tangent_impulse +=
                std::mem::take(&mut contacts[end.contact].tangent_impulse);
        }
    }
}
