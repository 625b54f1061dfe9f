//! The gap and the reach, written once for any arithmetic.
//!
//! The gap is the signed distance between the cores, less both radii. Cores that overlap are
//! parted soonest across one of their edges, so their distance is the widest separation across any
//! edge. Cores that do not overlap are nearest at a corner of one of them.
//!
//! The signed distance to a convex shape is a convex function, so a reach is greatest at a corner.

use std::cmp::Ordering;

use super::Outline;
use super::length::Length;
use super::outline::{Core, half_sides};
use crate::geometry::number::{Bounded, Rational, Scalar, dot};
use crate::geometry::{Figure, HalfPlane};

/// The distance between two figures or, if they overlap, minus the shortest move that parts them.
/// It has the right sign, and 13 or more correct digits.
pub(crate) fn gap(first: &Figure, second: &Figure) -> f64 {
    let quick = Outline::<Bounded>::of(first).gap(&Outline::of(second)).accurate();
    quick.unwrap_or_else(|| Outline::<Rational>::of(first).gap(&Outline::of(second)).to_f64())
}

/// The largest signed distance from any point of `inner` to `outer`, rounded once.
pub(crate) fn reach(inner: &Figure, outer: &Figure) -> f64 {
    Outline::<Rational>::of(inner).reach(&Outline::of(outer)).to_f64()
}

impl<N: Scalar> Outline<N> {
    pub fn gap(&self, other: &Self) -> Length<N> {
        self.gap_up_to(other, None)
    }

    /// The gap or, if that is quicker, a lower bound on it that is above `limit`.
    #[inline]
    pub(super) fn gap_up_to(&self, other: &Self, limit: Option<&N>) -> Length<N> {
        let offset = self.radius.add(&other.radius).neg();
        let square = match (&self.core, &other.core) {
            (Core::Point, core) => {
                return Length { square: core.distance(&self.position_in(other)), offset };
            }
            (core, Core::Point) => {
                return Length { square: core.distance(&other.position_in(self)), offset };
            }
            (Core::Box(mine), Core::Box(theirs)) => self
                .box_separation(mine, other, theirs)
                .max(&other.box_separation(theirs, self, mine))
                .signed_square(),
            (mine @ (Core::Box(_) | Core::Hull(_)), theirs @ (Core::Box(_) | Core::Hull(_))) => {
                mine.separation(&other.corners_in(self))
                    .max(&theirs.separation(&self.corners_in(other)))
            }
        };
        let widest = Length { square, offset };
        // Cores that no edge parts, and that do not overlap, touch. The exception is two segments
        // on one line, as nothing above looks along them.
        let touch = widest.square.sign() == Some(Ordering::Equal)
            && !(self.core.is_segment() && other.core.is_segment());
        if touch || widest.exceeds(limit) {
            return widest;
        }
        let square = widest.square.negative_or(|| {
            let clearance = |a: &Self, b: &Self| a.core.clearance(&b.corners_in(a));
            clearance(self, other).min(&clearance(other, self))
        });
        Length { square, ..widest }
    }

    /// The wider of the gaps between two boxes' shadows on this one's two axes.
    #[inline]
    fn box_separation(&self, half: &[N; 2], other: &Self, other_half: &[N; 2]) -> N {
        let (centre, [u, v]) =
            (other.position_in(self), half_sides(other_half, &other.rotation_in(self)));
        let [x, y] =
            [0, 1].map(|k| centre[k].abs().sub(&u[k].abs()).sub(&v[k].abs()).sub(&half[k]));
        x.max(&y)
    }

    /// The largest signed distance from any point of this outline to `outer`.
    pub fn reach(&self, outer: &Self) -> Length<N> {
        self.reach_up_to(outer, None)
    }

    /// The reach or, if that is quicker, a lower bound on it that is above `limit`.
    #[inline]
    pub(super) fn reach_up_to(&self, outer: &Self, limit: Option<&N>) -> Length<N> {
        let offset = self.radius.sub(&outer.radius);
        if matches!(self.core, Core::Point) {
            return Length { square: outer.core.distance(&self.position_in(outer)), offset };
        }
        let corners = self.corners_in(outer);
        let mut reach = Length { square: outer.core.distance(&corners[0]), offset };
        for corner in &corners[1..] {
            if reach.exceeds(limit) {
                break;
            }
            reach.square = reach.square.max(&outer.core.distance(corner));
        }
        reach
    }

    /// The gap to a wall, and the reach out of it.
    #[inline]
    pub(super) fn measure_wall(&self, wall: &HalfPlane) -> [Length<N>; 2] {
        debug_assert_eq!(wall.normal.abs().element_sum(), 1.0, "a wall lies along an axis");
        let normal = wall.normal.to_array().map(N::of);
        let clearance = N::of(wall.offset).sub(&dot(&normal, &self.position));
        let [back, front] = self.core.shadow(&self.to_local(normal));
        [clearance.sub(&front).sub(&self.radius), clearance.sub(&back).add(&self.radius)]
            .map(Length::plain)
    }
}
