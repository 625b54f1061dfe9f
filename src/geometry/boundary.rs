//! The solids that enclose a world. Unlike a shape, each goes on for ever.

use glam::DVec2;

use super::Aabb;

/// A straight wall: every point p with `normal · p ≥ offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct HalfPlane {
    /// A unit vector that points into the solid.
    pub normal: DVec2,
    pub offset: f64,
}

/// A round wall: every point that is `radius` or more from `centre`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Arena {
    pub centre: DVec2,
    pub radius: f64,
}

impl Arena {
    /// The box around the free space.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.centre, DVec2::splat(self.radius))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Boundary {
    Wall(HalfPlane),
    Arena(Arena),
}

impl Aabb {
    /// The walls that enclose this box: left, bottom, right and top.
    #[inline]
    pub fn walls(&self) -> [HalfPlane; 4] {
        [
            (DVec2::NEG_X, -self.min.x),
            (DVec2::NEG_Y, -self.min.y),
            (DVec2::X, self.max.x),
            (DVec2::Y, self.max.y),
        ]
        .map(|(normal, offset)| HalfPlane { normal, offset })
    }
}
