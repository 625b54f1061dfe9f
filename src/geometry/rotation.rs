//! Angles as rotations: in floats for the solvers, and in any [`Number`] for the relations.

use glam::DVec2;

use super::number::{Exact, Number, Scalar, cross, dot};

const QUARTER_AXES: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];

/// The cosine and sine of an angle in degrees, exact at multiples of 90°.
pub(crate) fn axis_of(degrees: f64) -> DVec2 {
    if degrees == 0.0 {
        return DVec2::X;
    }
    let turn = if degrees.abs() < 360.0 { degrees } else { degrees % 360.0 };
    let quarters = (turn / 90.0) as i32;
    if f64::from(quarters) * 90.0 == turn {
        return QUARTER_AXES[quarters.rem_euclid(4) as usize];
    }
    let (sin, cos) = libm::sincos(turn.to_radians());
    DVec2::new(cos, sin)
}

/// The direction of a vector, however long or short it is; (1, 0) for the zero vector.
#[inline]
pub(crate) fn unit(vector: DVec2) -> DVec2 {
    let largest = vector.abs().max_element();
    if largest == 0.0 { DVec2::X } else { (vector / largest).normalize() }
}

/// An angle, as its rounded cosine and sine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Angle(DVec2);

impl Angle {
    pub const ZERO: Self = Self(DVec2::X);

    pub fn of(degrees: f64) -> Self {
        Self(axis_of(degrees))
    }

    pub fn of_exact(degrees: &Exact) -> Self {
        Self::of(degrees.to_f64())
    }

    pub(super) fn rotation<N: Scalar>(self) -> Rotation<N> {
        Rotation((self != Self::ZERO).then(|| self.0.to_array().map(N::of)))
    }
}

/// A cosine and a sine, or `None` for no turn at all, which costs no arithmetic.
#[derive(Clone, Debug)]
pub(super) struct Rotation<N>(pub Option<[N; 2]>);

impl<N: Number> Rotation<N> {
    #[inline]
    pub fn apply(&self, [x, y]: [N; 2]) -> [N; 2] {
        match &self.0 {
            None => [x, y],
            Some([c, s]) => [c.mul(&x).sub(&s.mul(&y)), s.mul(&x).add(&c.mul(&y))],
        }
    }

    #[inline]
    pub fn undo(&self, vector: [N; 2]) -> [N; 2] {
        match &self.0 {
            None => vector,
            Some(axis) => [dot(axis, &vector), cross(axis, &vector)],
        }
    }

    /// This rotation as seen from a turned frame.
    #[inline]
    pub fn relative_to(&self, frame: &Self) -> Self {
        Self(match &self.0 {
            Some(axis) => Some(frame.undo(axis.clone())),
            None => frame.0.as_ref().map(|[c, s]| [c.clone(), s.neg()]),
        })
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
