//! Angles as rotations: in floats for the solvers, and in any [`Number`] for the relations.
//!
//! A rounded cosine and sine are not of length 1, so turning by them would resize a shape. The
//! relations split an angle into whole quarter turns and a rest θ, and round t = tan(θ/2) instead.
//! For any t,
//!
//! ```text
//! (cos, sin) = (1 − t², 2t) / (1 + t²)
//! ```
//!
//! is of length 1 exactly. Angles that are whole quarter turns apart share their t.

use dashu_int::IBig;
use dashu_int::ops::DivRemEuclid;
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

/// An angle, split without rounding into quarter turns and a rest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Angle {
    /// From 0 to 3.
    quarters: u8,
    /// In degrees: above −45, and up to 45.
    rest: f64,
}

impl Angle {
    pub const ZERO: Self = Self { quarters: 0, rest: 0.0 };

    /// A remainder never rounds, and nor does the difference of two floats within a factor of two
    /// of each other, so every step here is exact.
    #[inline]
    pub fn of(degrees: f64) -> Self {
        let turn = if degrees.abs() < 360.0 { degrees } else { degrees % 360.0 };
        let quarters = (turn / 90.0) as i32;
        let rest = turn - f64::from(quarters) * 90.0;
        let more = i32::from(rest > 45.0) - i32::from(rest <= -45.0);
        Self {
            quarters: (quarters + more).rem_euclid(4) as u8,
            rest: rest - f64::from(more) * 90.0,
        }
    }

    /// Only the rest is rounded, so 30.1° and 120.1° are a quarter turn apart as they are written.
    pub fn of_exact(degrees: &Exact) -> Self {
        if degrees.is_zero() {
            return Self::ZERO;
        }
        // 45 − degrees = 90·whole + over, with `over` from 0 up to 90.
        let (digits, tens) = Exact::of(45.0).sub(degrees).decimal();
        let power = |exponent: i64| IBig::from(10).pow(exponent.max(0) as usize);
        let (whole, over) = (digits * power(tens)).div_rem_euclid(power(-tens) * 90_u8);
        let rest = Exact::of(45.0).sub(&Exact::new(over.into(), tens.min(0), tens.min(0)));
        Self { quarters: (-whole).div_rem_euclid(IBig::from(4)).1 % 4_u8, rest: rest.to_f64() }
    }

    #[inline]
    pub(super) fn rotation<N: Scalar>(self) -> Rotation<N> {
        if self.rest == 0.0 {
            let axis = QUARTER_AXES[usize::from(self.quarters)];
            return Rotation((self.quarters != 0).then(|| axis.to_array().map(N::of)));
        }
        let (one, t) = (N::of(1.0), libm::tan(self.rest.to_radians() / 2.0));
        let square = N::of(t).square();
        let norm = one.add(&square);
        let (cos, sin) = (one.sub(&square).divide(&norm), N::of(2.0 * t).divide(&norm));
        Rotation(Some(match self.quarters {
            0 => [cos, sin],
            1 => [sin.neg(), cos],
            2 => [cos.neg(), sin.neg()],
            _ => [sin, cos.neg()],
        }))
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
    use crate::geometry::number::Rational;

    #[test]
    fn quarter_turns_are_exact() {
        assert_eq!(axis_of(90.0), DVec2::Y);
        assert_eq!(axis_of(-90.0), DVec2::NEG_Y);
        assert_eq!(axis_of(540.0), DVec2::NEG_X);
        assert_eq!(axis_of(360.0 * 1e15), DVec2::X);
        assert_ne!(axis_of(90.0_f64.next_up()), DVec2::Y);
    }

    fn awkward_angles() -> impl Iterator<Item = f64> {
        let eighths = (-17..=17).map(|eighths| f64::from(eighths) * 45.0);
        let beside = eighths.flat_map(|angle| [angle.next_down(), angle, angle.next_up()]);
        beside.chain([30.0, -330.0, 200.5, -1e-20, 1e22, f64::MAX])
    }

    #[test]
    fn floats_are_split_as_big_integers_split_them() {
        for degrees in awkward_angles() {
            assert_eq!(Angle::of(degrees), Angle::of_exact(&Exact::of(degrees)), "{degrees}");
        }
    }

    #[test]
    fn a_rotation_has_length_one_and_is_within_rounding_of_the_axis() {
        for degrees in awkward_angles() {
            let axis = Angle::of(degrees).rotation().apply([1.0, 0.0].map(Rational::of));
            assert!(dot(&axis, &axis).sub(&Rational::of(1.0)).sign().unwrap().is_eq());
            let rounded = DVec2::from(axis.map(|part| part.approximate().to_f64()));
            assert!(rounded.distance(axis_of(degrees)) < 8.0 * f64::EPSILON, "{degrees}");
        }
    }
}
