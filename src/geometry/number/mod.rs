//! The two arithmetics that one set of geometric tests is run in.

mod bounded;
mod exact;

use std::cmp::Ordering;

pub(crate) use bounded::Bounded;
pub(crate) use exact::Exact;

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

    fn halved(&self) -> Self {
        self.mul(&Self::of(0.5))
    }
}
