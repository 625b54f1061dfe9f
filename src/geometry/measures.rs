//! A shape's area, centroid and inertia, and the circles around and inside it.

use std::f64::consts::PI;

use glam::DVec2;

use super::{Core, Shape, ShapeKind};

/// Makes a computed length no less than the true one, after a few roundings.
const ROUND_UP: f64 = 1.0 + 16.0 * f64::EPSILON;
/// Keeps a sum of squares from underflowing to less than it is.
const SQUARE_FLOOR: f64 = 1e-300;

/// What the solvers need of a uniform plate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct MassProperties {
    pub area: f64,
    pub centroid: DVec2,
    /// The moment of inertia about the centroid, for a mass of 1.
    pub unit_inertia: f64,
}

impl MassProperties {
    #[inline]
    pub fn of_circle(radius: f64) -> Self {
        let (area, unit_inertia) = (PI * radius * radius, radius * radius / 2.0);
        Self { area, centroid: DVec2::ZERO, unit_inertia }
    }

    #[inline]
    pub fn of_rect(size: DVec2) -> Self {
        let (area, unit_inertia) = (size.x * size.y, size.length_squared() / 12.0);
        Self { area, centroid: DVec2::ZERO, unit_inertia }
    }
}

impl Shape {
    #[inline]
    pub(super) fn mass_properties(&self) -> MassProperties {
        match self.kind() {
            ShapeKind::Circle { radius } => MassProperties::of_circle(radius),
            ShapeKind::Rect { size } => MassProperties::of_rect(size),
        }
    }

    /// The area.
    #[inline]
    pub fn area(&self) -> f64 {
        self.mass_properties().area
    }

    /// The centre of mass, from the shape's origin, before turning.
    #[inline]
    pub fn centroid(&self) -> DVec2 {
        self.mass_properties().centroid
    }

    /// The moment of inertia about the centroid, for a uniform plate of mass 1.
    #[inline]
    pub fn unit_inertia(&self) -> f64 {
        self.mass_properties().unit_inertia
    }

    /// A radius about the origin that holds the whole shape, whatever the rounding.
    #[inline]
    pub(crate) fn outer_radius(&self) -> f64 {
        match self.core() {
            Core::Point => self.rounding(),
            Core::Box(size) => (padded_length(*size) * 0.5 + self.rounding()) * ROUND_UP,
        }
    }

    /// The radius of the largest circle about the centroid that lies inside.
    #[inline]
    pub(crate) fn inner_radius(&self) -> f64 {
        let of_core = match self.core() {
            Core::Point => 0.0,
            Core::Box(size) => size.min_element() * 0.5,
        };
        of_core + self.rounding()
    }
}

#[inline]
fn padded_length(vector: DVec2) -> f64 {
    (vector.length_squared() + SQUARE_FLOOR).sqrt()
}
