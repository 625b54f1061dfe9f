//! Numbers of about 106 bits, as the sum of two floats: enough to see between `f64` values, and
//! a hundred times quicker than exact arithmetic.

use std::cmp::Ordering;

use super::{Number, Scalar};

/// `high` is the nearest float, and `low` is what it lacks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Wide {
    pub high: f64,
    low: f64,
}

impl Wide {
    /// The exact sum of two floats (Knuth's two-sum).
    #[inline]
    pub fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let from_b = high - a;
        Self { high, low: (a - (high - from_b)) + (b - from_b) }
    }
}

/// The signs are those of the rounded values: callers allow for that near zero.
impl Number for Wide {
    #[inline]
    fn of(high: f64) -> Self {
        Self { high, low: 0.0 }
    }

    #[inline]
    fn add(&self, other: &Self) -> Self {
        let sum = Self::sum(self.high, other.high);
        Self::sum(sum.high, sum.low + self.low + other.low)
    }

    #[inline]
    fn mul(&self, other: &Self) -> Self {
        let high = self.high * other.high;
        let cross = self.high * other.low + self.low * other.high;
        Self::sum(high, self.high.mul_add(other.high, -high) + cross)
    }

    #[inline]
    fn neg(&self) -> Self {
        Self { high: -self.high, low: -self.low }
    }

    #[inline]
    fn abs(&self) -> Self {
        if self.high < 0.0 { self.neg() } else { *self }
    }

    #[inline]
    fn max(&self, other: &Self) -> Self {
        if (self.high, self.low) < (other.high, other.low) { *other } else { *self }
    }

    #[inline]
    fn sign(&self) -> Option<Ordering> {
        self.high.partial_cmp(&0.0)
    }
}

impl Scalar for Wide {
    /// Long division, with two floats as the digits.
    #[inline]
    fn divide(&self, divisor: &Self) -> Self {
        let high = self.high / divisor.high;
        Self::sum(high, self.sub(&divisor.mul(&Self::of(high))).high / divisor.high)
    }
}
