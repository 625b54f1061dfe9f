//! The arithmetics that one set of geometric tests is run in.
//!
//! | type | is | for |
//! | --- | --- | --- |
//! | [`Bounded`] | a float and a bound on its error | the quick first try |
//! | [`Rational`] | a quotient of two [`Exact`] numbers | what the first try leaves open |
//! | [`Wide`] | the sum of two floats | seeing between floats, in the lab |

mod bounded;
mod exact;
mod rational;
mod wide;

use std::cmp::Ordering;

pub(crate) use bounded::Bounded;
pub(crate) use exact::Exact;
pub(crate) use rational::Rational;
pub(crate) use wide::Wide;

/// Arithmetic without division, whose signs are either right or unknown.
pub(crate) trait Number: Clone {
    /// The value of a finite float.
    fn of(value: f64) -> Self;
    fn add(&self, other: &Self) -> Self;
    fn mul(&self, other: &Self) -> Self;
    fn neg(&self) -> Self;
    fn abs(&self) -> Self;
    fn max(&self, other: &Self) -> Self;
    /// `None` when the arithmetic cannot tell.
    fn sign(&self) -> Option<Ordering>;

    fn zero() -> Self {
        Self::of(0.0)
    }

    fn sub(&self, other: &Self) -> Self {
        self.add(&other.neg())
    }

    fn min(&self, other: &Self) -> Self {
        self.neg().max(&other.neg()).neg()
    }

    fn square(&self) -> Self {
        self.mul(self)
    }

    /// x·|x|, which rises with x.
    fn signed_square(&self) -> Self {
        self.mul(&self.abs())
    }

    fn halved(&self) -> Self {
        self.mul(&Self::of(0.5))
    }
}

/// A [`Number`] that the queries can run in.
pub(crate) trait Scalar: Number {
    /// The quotient by a number whose true value is above zero.
    fn divide(&self, divisor: &Self) -> Self;

    /// This number if it is negative, and otherwise the other.
    #[inline]
    fn negative_or(self, other: impl FnOnce() -> Self) -> Self {
        if self.sign() == Some(Ordering::Less) { self } else { other() }
    }
}

#[inline]
pub(super) fn difference<N: Number>(a: &[N; 2], b: &[N; 2]) -> [N; 2] {
    [a[0].sub(&b[0]), a[1].sub(&b[1])]
}

#[inline]
pub(crate) fn dot<N: Number>(a: &[N; 2], b: &[N; 2]) -> N {
    a[0].mul(&b[0]).add(&a[1].mul(&b[1]))
}

/// Positive when `b` points to the left of `a`.
#[inline]
pub(super) fn cross<N: Number>(a: &[N; 2], b: &[N; 2]) -> N {
    a[0].mul(&b[1]).sub(&a[1].mul(&b[0]))
}

#[inline]
pub(super) fn least<N: Number>(numbers: impl Iterator<Item = N>) -> N {
    numbers.reduce(|a, b| a.min(&b)).expect("a core has a corner")
}

#[inline]
pub(super) fn greatest<N: Number>(numbers: impl Iterator<Item = N>) -> N {
    numbers.reduce(|a, b| a.max(&b)).expect("a core has a corner")
}
