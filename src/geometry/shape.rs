//! A shape's size, apart from where it stands.

use std::f64::consts::PI;

use glam::DVec2;

/// Why a shape, a figure or a tolerance could not be made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum GeometryError {
    /// A radius, width or height was negative, infinite or NaN.
    #[error("a size must be a finite number, zero or more, not {0}")]
    Size(f64),
    /// A coordinate or an angle was infinite or NaN.
    #[error("a position or angle must be a finite number, not {0}")]
    Place(f64),
    /// A tolerance was negative, infinite or NaN.
    #[error("epsilon must be a finite number, zero or more, not {0}")]
    Epsilon(f64),
}

/// A circle or a rectangle. Its sizes are finite and never negative.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape(Form);

/// A [`Shape`] opened up for matching.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Circle(f64),
    Rect(DVec2),
}

fn checked(size: f64) -> Result<f64, GeometryError> {
    if size.is_finite() && size >= 0.0 { Ok(size) } else { Err(GeometryError::Size(size)) }
}

impl Shape {
    /// A circle. A radius of zero makes a point.
    pub fn circle(radius: f64) -> Result<Self, GeometryError> {
        Ok(Self(Form::Circle(checked(radius)?)))
    }

    /// A rectangle. A side of zero makes a segment.
    pub fn rect(width: f64, height: f64) -> Result<Self, GeometryError> {
        Ok(Self(Form::Rect(DVec2::new(checked(width)?, checked(height)?))))
    }

    /// The radius, if this is a circle.
    pub fn radius(self) -> Option<f64> {
        match self.0 {
            Form::Circle(radius) => Some(radius),
            Form::Rect(_) => None,
        }
    }

    /// The width and height, if this is a rectangle.
    pub fn size(self) -> Option<DVec2> {
        match self.0 {
            Form::Circle(_) => None,
            Form::Rect(size) => Some(size),
        }
    }

    pub(crate) const POINT: Self = Self(Form::Circle(0.0));

    /// The same shape, made smaller by a `factor` from 0 to 1.
    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self(match self.0 {
            Form::Circle(radius) => Form::Circle(radius * factor),
            Form::Rect(size) => Form::Rect(size * factor),
        })
    }

    pub(crate) fn form(self) -> Form {
        self.0
    }

    pub(crate) fn area(self) -> f64 {
        match self.0 {
            Form::Circle(radius) => PI * radius * radius,
            Form::Rect(size) => size.x * size.y,
        }
    }

    /// The moment of inertia about the centre, for a uniform plate of mass 1.
    pub(crate) fn unit_inertia(self) -> f64 {
        match self.0 {
            Form::Circle(radius) => radius * radius / 2.0,
            Form::Rect(size) => size.length_squared() / 12.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn impossible_sizes_cannot_be_constructed() {
        for size in [-1.0, -f64::MIN_POSITIVE, f64::NAN, f64::INFINITY] {
            assert!(Shape::circle(size).is_err());
            assert!(Shape::rect(1.0, size).is_err());
            assert!(Shape::rect(size, 1.0).is_err());
        }
        assert!(Shape::rect(0.0, 0.0).is_ok());
    }
}
