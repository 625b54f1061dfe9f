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

use std::hint::select_unpredictable;

use arrayvec::ArrayVec;
use glam::DVec2;

use crate::geometry::extrema::{greater, lesser};
use crate::geometry::{Convex, HalfPlane, MAX_VERTICES};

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

/// The lines of the difference's sides, in no order. They are quicker to find than its corners, and are
/// enough for shapes with no radius.
pub(super) struct HalfPlanes(pub ArrayVec<HalfPlane, { 2 * MAX_VERTICES }>);

impl HalfPlanes {
    #[inline(always)]
    pub fn new(first: &Convex, second: &Convex) -> Self {
        let mut planes = ArrayVec::new();
        for (own, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
            for (&normal, &corner) in own.normals.iter().zip(&own.corners) {
                let offset = normal.dot(corner) + other.extent(-normal);
                planes.push(HalfPlane { normal: normal * sign, offset });
            }
        }
        Self(planes)
    }

    /// Each side's normal, and how far a point is outside its line.
    #[inline(always)]
    pub fn separations(&self, point: DVec2) -> impl Iterator<Item = (DVec2, f64)> + Clone {
        self.0.iter().map(move |side| (side.normal, side.normal.dot(point) - side.offset))
    }

    /// The greatest of those. If it is negative it is the gap of the cores, and otherwise that gap is
    /// no less.
    #[inline(always)]
    pub fn separation(&self, point: DVec2) -> f64 {
        self.separations(point).fold(f64::NEG_INFINITY, |most, (_, it)| greater(it, most))
    }
}

pub(super) struct Difference {
    /// Anticlockwise. There are none if both cores are points.
    pub sides: ArrayVec<Side, { 2 * MAX_VERTICES }>,
    /// The sum of the two radii.
    pub radius: f64,
    first_corner: DVec2,
}

impl Difference {
    #[inline(always)]
    pub fn new(first: &Convex, second: &Convex) -> Self {
        let (mut own, mut other) = (Walk::around(first, 1.0), Walk::around(second, -1.0));
        let (first_corner, mut sides) = (own.corner() + other.corner(), ArrayVec::new());
        let mut start = first_corner;
        for _ in 0..own.normals.len() + other.normals.len() {
            let normal = if other.bearing < own.bearing { other.advance() } else { own.advance() };
            let end = own.corner() + other.corner();
            sides.push(Side { start, end, normal });
            start = end;
        }
        Self { sides, radius: first.radius + second.radius, first_corner }
    }

    pub fn corners(&self) -> impl Iterator<Item = DVec2> + '_ {
        let lone = self.sides.is_empty().then_some(self.first_corner);
        self.sides.iter().map(|side| side.start).chain(lone)
    }

    /// The gap of the pair when the second is at `offset`.
    #[inline]
    pub fn gap(&self, offset: DVec2) -> f64 {
        let separations = self.sides.iter().map(|side| side.separation(offset));
        let widest = separations.fold(f64::NEG_INFINITY, greater);
        // From outside, the point is alongside the far sides too, and they do not count.
        let faces = |side: &Side| {
            side.is_alongside(offset) & ((widest < 0.0) | (side.separation(offset) >= 0.0))
        };
        let faces_a_side = self.sides.iter().fold(false, |any, side| any | faces(side));
        let squares = self.corners().map(|corner| corner.distance_squared(offset));
        let to_corner = squares.fold(f64::INFINITY, lesser).sqrt();
        select_unpredictable(faces_a_side, widest, to_corner) - self.radius
    }
}

/// One turn round a core, anticlockwise from the side whose normal has the least bearing.
struct Walk {
    corners: ArrayVec<DVec2, MAX_VERTICES>,
    normals: ArrayVec<DVec2, MAX_VERTICES>,
    /// The [`bearing`] of each normal.
    bearings: [f64; MAX_VERTICES],
    /// The side that comes next.
    side: usize,
    /// The bearing of its normal, counted on past a full turn. It is infinite at the end.
    bearing: f64,
    taken: usize,
}

impl Walk {
    /// A `sign` of −1 turns the core half round.
    #[inline(always)]
    fn around(core: &Convex, sign: f64) -> Self {
        let (corners, normals, bearings) =
            (core.corners.clone(), core.normals.clone(), [0.0; MAX_VERTICES]);
        debug_assert!(normals.is_empty() || normals.len() == corners.len());
        let mut walk =
            Self { corners, normals, bearings, side: 0, bearing: f64::INFINITY, taken: 0 };
        walk.corners.iter_mut().for_each(|corner| *corner *= sign);
        for (side, normal) in walk.normals.iter_mut().enumerate() {
            *normal *= sign;
            walk.bearings[side] = bearing(*normal);
            let (this, least) = ((side, walk.bearings[side]), (walk.side, walk.bearing));
            (walk.side, walk.bearing) = select_unpredictable(this.1 < least.1, this, least);
        }
        walk
    }

    #[inline(always)]
    fn corner(&self) -> DVec2 {
        self.corners[self.side]
    }

    /// Goes along the next side, and returns its normal.
    #[inline(always)]
    fn advance(&mut self) -> DVec2 {
        let normal = self.normals[self.side];
        self.side = if self.side + 1 == self.normals.len() { 0 } else { self.side + 1 };
        self.taken += 1;
        // A corner turns by up to two quarters. Rounding can make a nearly straight one seem to
        // turn backward a little, which must not be taken for most of a full turn.
        let turn = self.bearings[self.side] - self.bearing;
        let turn = turn + 4.0 * (f64::from(turn < -1.0) - f64::from(turn >= 3.0));
        self.bearing += if self.taken < self.normals.len() { turn } else { f64::INFINITY };
        normal
    }
}

/// A number from 0 to 4 that rises with a direction's angle, by 1 for each quarter turn.
#[inline(always)]
fn bearing(direction: DVec2) -> f64 {
    let across = direction.x / direction.abs().element_sum();
    if direction.y >= 0.0 { 1.0 - across } else { 3.0 + across }
}
