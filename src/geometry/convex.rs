//! A figure's core as a list of corners, which is all that the queries for any shape need of it.

use glam::DVec2;

use super::extrema::greater;
use super::{Figure, Points};

/// It is turned as its figure is, and measured from the figure's position.
#[derive(Clone)]
pub(crate) struct Convex {
    /// Anticlockwise.
    pub corners: Points,
    /// Side `k` begins at corner `k`. A segment has two sides, back to back, and a point has none.
    pub normals: Points,
    /// The radius around the core.
    pub radius: f64,
}

impl Convex {
    #[inline(always)]
    pub fn of(figure: &Figure) -> Self {
        Self { corners: figure.offsets(), normals: figure.normals(), radius: figure.radius() }
    }

    /// How far the core reaches along a direction.
    #[inline(always)]
    pub fn extent(&self, direction: DVec2) -> f64 {
        support(&self.corners, direction)
    }
}

/// The support function: how far the furthest of some points lies along a direction.
#[inline(always)]
pub(super) fn support(points: &[DVec2], direction: DVec2) -> f64 {
    points.iter().fold(f64::NEG_INFINITY, |most, point| greater(point.dot(direction), most))
}
