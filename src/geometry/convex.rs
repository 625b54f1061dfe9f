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

    /// How far the core reaches along a direction: its support function.
    #[inline(always)]
    pub fn extent(&self, direction: DVec2) -> f64 {
        let along = |most: f64, corner: &DVec2| greater(corner.dot(direction), most);
        self.corners.iter().fold(f64::NEG_INFINITY, along)
    }
}
