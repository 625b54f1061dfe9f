//! The core of a figure that turns. A search is compiled once for each kind, so that for circles,
//! boxes and segments its loops have a known length.

use glam::DVec2;

use crate::geometry::convex::support;
use crate::geometry::extrema::greater;
use crate::geometry::{Convex, Figure};

pub(super) trait TurningCore: Clone {
    /// From the figure's position, anticlockwise.
    fn corners(&self) -> impl AsRef<[DVec2]>;

    /// Side `k` begins at corner `k`.
    fn normals(&self) -> impl AsRef<[DVec2]>;

    /// Becomes `start`, turned by the angle of a unit vector.
    fn turn_from(&mut self, start: &Self, turn: DVec2);

    /// How far it reaches along a direction.
    #[inline(always)]
    fn extent(&self, direction: DVec2) -> f64 {
        support(self.corners().as_ref(), direction)
    }
}

/// A circle's.
#[derive(Clone)]
pub(super) struct PointCore;

impl TurningCore for PointCore {
    #[inline(always)]
    fn corners(&self) -> impl AsRef<[DVec2]> {
        [DVec2::ZERO]
    }

    #[inline(always)]
    fn normals(&self) -> impl AsRef<[DVec2]> {
        []
    }

    #[inline(always)]
    fn turn_from(&mut self, _: &Self, _: DVec2) {}

    #[inline(always)]
    fn extent(&self, _: DVec2) -> f64 {
        0.0
    }
}

/// Two corners and an axis. The rest are opposite to those.
#[derive(Clone)]
pub(super) struct BoxCore([DVec2; 3]);

impl BoxCore {
    #[inline(always)]
    pub fn of(figure: &Figure) -> Self {
        let corners = figure.offsets();
        Self([corners[0], corners[1], figure.axis()])
    }
}

impl TurningCore for BoxCore {
    #[inline(always)]
    fn corners(&self) -> impl AsRef<[DVec2]> {
        let [a, b, _] = self.0;
        [a, b, -a, -b]
    }

    #[inline(always)]
    fn normals(&self) -> impl AsRef<[DVec2]> {
        let axis = self.0[2];
        [axis.perp(), -axis, -axis.perp(), axis]
    }

    #[inline(always)]
    fn turn_from(&mut self, &Self([a, b, axis]): &Self, turn: DVec2) {
        self.0 = [turn.rotate(a), turn.rotate(b), turn.rotate(axis)];
    }

    #[inline(always)]
    fn extent(&self, direction: DVec2) -> f64 {
        greater(self.0[0].dot(direction).abs(), self.0[1].dot(direction).abs())
    }
}

/// A segment's or a capsule's: two ends, and the normal of the side that begins at the first.
#[derive(Clone)]
pub(super) struct SegmentCore([DVec2; 3]);

impl SegmentCore {
    #[inline(always)]
    pub fn of(Convex { corners, normals, .. }: &Convex) -> Self {
        Self([corners[0], corners[1], normals[0]])
    }
}

impl TurningCore for SegmentCore {
    #[inline(always)]
    fn corners(&self) -> impl AsRef<[DVec2]> {
        [self.0[0], self.0[1]]
    }

    #[inline(always)]
    fn normals(&self) -> impl AsRef<[DVec2]> {
        [self.0[2], -self.0[2]]
    }

    #[inline(always)]
    fn turn_from(&mut self, &Self([a, b, normal]): &Self, turn: DVec2) {
        self.0 = [turn.rotate(a), turn.rotate(b), turn.rotate(normal)];
    }
}

impl TurningCore for Convex {
    #[inline(always)]
    fn corners(&self) -> impl AsRef<[DVec2]> {
        &self.corners[..]
    }

    #[inline(always)]
    fn normals(&self) -> impl AsRef<[DVec2]> {
        &self.normals[..]
    }

    #[inline]
    fn turn_from(&mut self, start: &Self, turn: DVec2) {
        for (from, to) in [(&start.corners, &mut self.corners), (&start.normals, &mut self.normals)]
        {
            from.iter().zip(to).for_each(|(from, to)| *to = turn.rotate(*from));
        }
    }
}
