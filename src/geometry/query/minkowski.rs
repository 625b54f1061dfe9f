//! The Minkowski difference of a pair: the offsets at which the two cores meet.
//!
//! ```text
//!    first     second              difference
//!                                   ┌──────┐
//!    ┌───┐      ╱╲                  │  0   │       ●  the offset from the first
//!    │   │     ╱  ╲                 │      │          position to the second
//!    └───┘    ╱____╲                 ╲    ╱
//!                                     ╲__╱
//! ```
//!
//! It is a convex polygon whose sides are those of the first core and those of the second turned
//! half round, in order of direction. The figures touch when the offset is the sum of their radii
//! away from it. So a question about two shapes becomes one about a point and one shape.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::{Proximity, nearest};
use crate::geometry::{Figure, MAX_VERTICES};

#[derive(Clone, Copy, Debug)]
pub(super) struct Side {
    /// The ends, anticlockwise.
    pub start: DVec2,
    pub end: DVec2,
    /// It points out of the difference, and so from the first figure to the second.
    pub normal: DVec2,
}

impl Side {
    /// How far a point is outside this side's line.
    #[inline]
    pub fn separation(&self, point: DVec2) -> f64 {
        self.normal.dot(point - self.start)
    }

    /// Whether the foot of a point on this side's line lies between its ends.
    #[inline]
    pub fn is_alongside(&self, point: DVec2) -> bool {
        self.normal.perp_dot(point - self.start) >= 0.0
            && self.normal.perp_dot(point - self.end) <= 0.0
    }
}

pub(super) struct Difference<'a> {
    pub first: &'a Figure,
    pub second: &'a Figure,
    /// Anticlockwise. There are none if both cores are points.
    pub sides: ArrayVec<Side, { 2 * MAX_VERTICES }>,
    /// The sum of the two radii.
    pub radius: f64,
    first_corner: DVec2,
}

impl<'a> Difference<'a> {
    /// The figures' own positions play no part.
    pub fn new(first: &'a Figure, second: &'a Figure) -> Self {
        let mut walks = [Walk::around(first, 1.0), Walk::around(second, -1.0)];
        let corner = |walks: &[Walk; 2]| walks[0].corner() + walks[1].corner();
        let (first_corner, mut sides) = (corner(&walks), ArrayVec::new());
        for _ in 0..walks[0].normals.len() + walks[1].normals.len() {
            let (start, of_second) = (corner(&walks), walks[1].bearing < walks[0].bearing);
            let normal = walks[usize::from(of_second)].advance();
            sides.push(Side { start, end: corner(&walks), normal });
        }
        Self { first, second, sides, radius: first.radius() + second.radius(), first_corner }
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> + '_ {
        let lone = self.sides.is_empty().then_some(self.first_corner);
        self.sides.iter().map(|side| side.start).chain(lone)
    }

    /// The greatest separation of any side. If it is negative it is the gap of the cores, and
    /// otherwise that gap is no less.
    pub fn separation(&self, offset: DVec2) -> f64 {
        self.sides.iter().map(|side| side.separation(offset)).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The pair's proximity with the first figure at the origin and the second at `offset`.
    pub fn nearest(&self, offset: DVec2) -> Proximity {
        nearest(&self.first.at(DVec2::ZERO), &self.second.at(offset))
    }
}

/// One turn round a core, anticlockwise from the side whose normal has the least bearing.
struct Walk {
    corners: ArrayVec<DVec2, MAX_VERTICES>,
    normals: ArrayVec<DVec2, MAX_VERTICES>,
    /// The side that comes next.
    side: usize,
    /// The [`bearing`] of its normal, counted on past a full turn. It is infinite at the end.
    bearing: f64,
    taken: usize,
}

impl Walk {
    /// A `sign` of −1 turns the core half round.
    fn around(figure: &Figure, sign: f64) -> Self {
        let (mut corners, mut normals) = (figure.offsets(), figure.normals());
        corners.iter_mut().chain(&mut normals).for_each(|vector| *vector *= sign);
        debug_assert!(normals.is_empty() || normals.len() == corners.len());
        let bearings = normals.iter().map(|&normal| bearing(normal)).enumerate();
        let (side, bearing) =
            bearings.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f64::INFINITY));
        Self { corners, normals, side, bearing, taken: 0 }
    }

    fn corner(&self) -> DVec2 {
        self.corners[self.side]
    }

    /// Goes along the next side, and returns its normal.
    fn advance(&mut self) -> DVec2 {
        let normal = self.normals[self.side];
        (self.side, self.taken) = ((self.side + 1) % self.normals.len(), self.taken + 1);
        // A corner turns by up to two quarters. Rounding can make a nearly straight one seem to
        // turn backward a little, which must not be taken for most of a full turn.
        let turn = bearing(self.normals[self.side]) - self.bearing;
        let turn = turn - 4.0 * ((turn + 1.0) / 4.0).floor();
        self.bearing += if self.taken < self.normals.len() { turn } else { f64::INFINITY };
        normal
    }
}

/// A number from 0 to 4 that rises with a direction's angle, by 1 for each quarter turn.
fn bearing(direction: DVec2) -> f64 {
    let across = direction.x / direction.abs().element_sum();
    if direction.y >= 0.0 { 1.0 - across } else { 3.0 + across }
}
