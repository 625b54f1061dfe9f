//! A shape at a place in the plane.

use glam::DVec2;

use super::{Aabb, Form, GeometryError, Shape};

/// A [`Shape`] with a finite centre and angle.
///
/// Both kinds share one layout: a circle is a rectangle of no size, with a radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub(crate) centre: DVec2,
    /// The cosine and sine of the angle.
    pub(crate) axis: DVec2,
    pub(crate) size: DVec2,
    pub(crate) radius: f64,
}

/// The cosine and sine of an angle in degrees, exact at multiples of 90°.
pub(crate) fn axis_of(degrees: f64) -> DVec2 {
    if degrees == 0.0 {
        return DVec2::X;
    }
    let turn = if degrees.abs() < 360.0 { degrees } else { degrees % 360.0 };
    let quarters = (turn / 90.0) as i32;
    if f64::from(quarters) * 90.0 == turn {
        return [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y][quarters.rem_euclid(4) as usize];
    }
    let (sin, cos) = libm::sincos(turn.to_radians());
    DVec2::new(cos, sin)
}

impl Figure {
    /// Places a shape with its centre at `centre`, turned anticlockwise by `degrees`.
    pub fn new(shape: Shape, centre: DVec2, degrees: f64) -> Result<Self, GeometryError> {
        match [centre.x, centre.y, degrees].into_iter().find(|value| !value.is_finite()) {
            Some(value) => Err(GeometryError::Place(value)),
            None => Ok(Self::placed(shape, centre, degrees)),
        }
    }

    /// A circle.
    pub fn circle(centre: DVec2, radius: f64) -> Result<Self, GeometryError> {
        Self::new(Shape::circle(radius)?, centre, 0.0)
    }

    /// A rectangle of the given width and height, turned anticlockwise by `degrees`.
    pub fn rect(centre: DVec2, size: DVec2, degrees: f64) -> Result<Self, GeometryError> {
        Self::new(Shape::rect(size.x, size.y)?, centre, degrees)
    }

    /// [`Figure::new`] for numbers that are known to be finite.
    #[inline]
    pub(crate) fn placed(shape: Shape, centre: DVec2, degrees: f64) -> Self {
        match shape.form() {
            Form::Circle(radius) => Self { centre, axis: DVec2::X, size: DVec2::ZERO, radius },
            Form::Rect(size @ DVec2::ZERO) => Self { centre, axis: DVec2::X, size, radius: 0.0 },
            Form::Rect(size) => Self { centre, axis: axis_of(degrees), size, radius: 0.0 },
        }
    }

    pub(crate) fn at(self, centre: DVec2) -> Self {
        Self { centre, ..self }
    }

    /// Whether this is a circle or a point.
    pub(crate) fn is_round(&self) -> bool {
        self.size == DVec2::ZERO
    }

    pub(crate) fn half(&self) -> DVec2 {
        self.size * 0.5
    }

    /// A direction in the world, as seen in this figure's own frame.
    pub(crate) fn unturn(&self, direction: DVec2) -> DVec2 {
        DVec2::new(self.axis.dot(direction), self.axis.perp_dot(direction))
    }

    /// The offsets of a rectangle's corners from its centre, anticlockwise.
    pub(crate) fn corners(&self) -> [DVec2; 4] {
        let (u, v) = (self.axis * self.half().x, self.axis.perp() * self.half().y);
        [u + v, v - u, -u - v, u - v]
    }

    /// How far the figure extends from its centre along a unit direction.
    #[inline]
    pub(crate) fn extent_along(&self, direction: DVec2) -> f64 {
        self.unturn(direction).abs().dot(self.half()) + self.radius
    }

    /// The gap to the wall that fills the plane beyond `place` along the unit vector `outward`.
    #[inline]
    pub(crate) fn gap_to_wall(&self, outward: DVec2, place: f64) -> f64 {
        place - outward.dot(self.centre) - self.extent_along(outward)
    }

    /// Half the size of the bounding box.
    #[inline]
    pub(crate) fn extent(&self) -> DVec2 {
        let (axis, half) = (self.axis.abs(), self.half());
        DVec2::new(axis.dot(half), axis.y * half.x + axis.x * half.y) + self.radius
    }

    /// A box that holds every point within `margin` of the figure, whatever the rounding.
    #[inline]
    pub(crate) fn bounds(&self, margin: f64) -> Aabb {
        let half = self.extent() + margin;
        Aabb::around(self.centre, half + (half + self.centre.abs()) * (8.0 * f64::EPSILON))
    }

    /// A radius about the centre that holds the whole figure, whatever the rounding.
    #[inline]
    pub(crate) fn outer_radius(&self) -> f64 {
        // Keeps the sum of squares from underflowing to less than it is.
        const FLOOR: f64 = 1e-300;
        if self.is_round() {
            return self.radius;
        }
        (self.size.length_squared() + FLOOR).sqrt() * (0.5 + 8.0 * f64::EPSILON)
    }

    /// The radius of the largest circle inside.
    pub(crate) fn inner_radius(&self) -> f64 {
        self.half().min_element() + self.radius
    }

    /// The signed distance from the outline to a point: negative inside.
    pub(crate) fn distance_to(&self, point: DVec2) -> f64 {
        let beyond = self.unturn(point - self.centre).abs() - self.half();
        beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - self.radius
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quarter_turns_are_exact() {
        assert_eq!(axis_of(90.0), DVec2::Y);
        assert_eq!(axis_of(-90.0), DVec2::NEG_Y);
        assert_eq!(axis_of(540.0), DVec2::NEG_X);
        assert_eq!(axis_of(360.0 * 1e15), DVec2::X);
        assert_ne!(axis_of(90.0_f64.next_up()), DVec2::Y);
    }
}
