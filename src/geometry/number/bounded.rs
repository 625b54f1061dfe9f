//! The float filter: an `f64` that carries a bound on its own error.
//!
//! The invariant is |value − true value| ≤ error. With u = 2⁻⁵³, a rounded result r is within
//! u·|r| of the unrounded one, or within 2⁻¹⁰⁷⁵ of it when a product underflows. So
//!
//! ```text
//! error(a + b) ≤ ea + eb + u·|r|
//! error(a · b) ≤ |a|·eb + |b|·ea + ea·eb + u·|r| + 2⁻¹⁰⁷⁵
//! error(a / b) ≤ (ea + |a / b|·eb) / (b − eb) + u·|r| + 2⁻¹⁰⁷⁵,  for b > eb
//! ```
//!
//! Each bound is itself computed with at most eight roundings, which the factor 1 + 16u covers.
//! An overflow makes the error infinite or NaN. Every comparison with it then fails, and the sign
//! is reported as unknown.

use std::cmp::Ordering;

use super::{Number, Scalar};

const UNIT_ROUNDOFF: f64 = f64::EPSILON / 2.0;
const ROUND_UP: f64 = 1.0 + 16.0 * UNIT_ROUNDOFF;
/// Covers every underflow in a result and in its bound, and is far enough from the subnormal
/// range that ordinary inputs never compute in it, which is slow.
const UNDERFLOW: f64 = 1e-150;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounded {
    pub value: f64,
    pub error: f64,
}

impl Bounded {
    fn rounded(value: f64, inherited: f64) -> Self {
        Self { value, error: (inherited + value.abs() * UNIT_ROUNDOFF) * ROUND_UP + UNDERFLOW }
    }
}

impl Number for Bounded {
    #[inline]
    fn of(value: f64) -> Self {
        Self { value, error: 0.0 }
    }

    #[inline]
    fn add(&self, other: &Self) -> Self {
        Self::rounded(self.value + other.value, self.error + other.error)
    }

    #[inline]
    fn mul(&self, other: &Self) -> Self {
        let inherited =
            self.value.abs() * other.error + (other.value.abs() + other.error) * self.error;
        Self::rounded(self.value * other.value, inherited)
    }

    #[inline]
    fn neg(&self) -> Self {
        Self { value: -self.value, ..*self }
    }

    #[inline]
    fn abs(&self) -> Self {
        Self { value: self.value.abs(), ..*self }
    }

    #[inline]
    fn max(&self, other: &Self) -> Self {
        let doubt = (self.error + other.error) * ROUND_UP;
        let lead = self.value - other.value;
        if lead > doubt {
            *self
        } else if lead < -doubt {
            *other
        } else {
            Self { value: self.value.max(other.value), error: doubt }
        }
    }

    #[inline]
    fn sign(&self) -> Option<Ordering> {
        if self.value.abs() > self.error || self.error == 0.0 {
            self.value.partial_cmp(&0.0)
        } else {
            None
        }
    }
}

impl Scalar for Bounded {
    #[inline]
    fn divide(&self, divisor: &Self) -> Self {
        let (value, least) = (self.value / divisor.value, divisor.value - divisor.error);
        // A small divisor magnifies an underflow in the bound's numerator, so that is covered too.
        let spread = self.error + value.abs() * divisor.error + UNDERFLOW;
        Self::rounded(value, if least > 0.0 { spread / least } else { f64::INFINITY })
    }

    /// When the sign is unknown, the bound covers both outcomes.
    #[inline]
    fn negative_or(self, other: impl FnOnce() -> Self) -> Self {
        match self.sign() {
            Some(Ordering::Less) => self,
            Some(_) => other(),
            None => {
                let other = other();
                let apart = (other.value - self.value).abs();
                Self::rounded(other.value, apart + self.error + other.error)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::number::Rational;

    /// A chain of every operation, in which the first two terms nearly cancel.
    fn chain<N: Scalar>(inputs: [f64; 4]) -> [N; 4] {
        let [a, b, c, d] = inputs.map(N::of);
        let small = a.mul(&b).sub(&N::of(inputs[0] * inputs[1]));
        let quotient = small.add(&c).divide(&small.square().add(&d.square()));
        let chosen = small.clone().negative_or(|| c.abs());
        [quotient.max(&chosen).min(&d), small.signed_square(), quotient, chosen]
    }

    #[test]
    fn the_true_value_is_within_the_bound() {
        let (mut rng, mut finite) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for _ in 0..5000 {
            let decades = [1, 20, 150][rng.random_range(0..3)];
            let inputs = [(); 4].map(|()| {
                rng.random_range(-1.0..1.0) * 10_f64.powi(rng.random_range(-decades..decades))
            });
            let both = chain::<Bounded>(inputs).into_iter().zip(chain::<Rational>(inputs));
            for (float, exact) in both.filter(|(float, _)| float.error.is_finite()) {
                let excess =
                    exact.sub(&Rational::of(float.value)).abs().sub(&Rational::of(float.error));
                assert!(excess.sign().unwrap().is_le(), "{inputs:?}");
                finite += 1;
            }
        }
        assert!(finite > 15_000, "{finite}");
    }
}
