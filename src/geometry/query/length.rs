//! A length that can be compared with a tolerance without taking a root.

use std::cmp::Ordering;

use crate::geometry::number::{Bounded, Number, Rational, Wide};

/// A float length is used when its relative error is proven to be below this.
const ACCURACY: f64 = 1e-13;

/// The length d + offset, where d is known by its signed square, d·|d|. The signed square rises
/// with d, so lengths can be compared, and the least or greatest picked, by their squares.
#[derive(Clone, Debug)]
pub(crate) struct Length<N> {
    pub(super) square: N,
    pub(super) offset: N,
}

impl<N: Number> Length<N> {
    #[inline]
    pub(super) fn plain(value: N) -> Self {
        Self { square: N::zero(), offset: value }
    }

    /// `None` when the arithmetic cannot tell.
    #[inline]
    pub(super) fn compare(&self, limit: &N) -> Option<Ordering> {
        self.square.sub(&limit.sub(&self.offset).signed_square()).sign()
    }

    /// Whether there is a limit, and this length is certainly above it.
    #[inline]
    pub(super) fn exceeds(&self, limit: Option<&N>) -> bool {
        limit.and_then(|limit| self.compare(limit)) == Some(Ordering::Greater)
    }

    pub(super) fn neg(&self) -> Self {
        Self { square: self.square.neg(), offset: self.offset.neg() }
    }
}

impl Length<Bounded> {
    /// The value, if it is proven to have 13 digits.
    #[inline]
    pub(super) fn accurate(&self) -> Option<f64> {
        let Self { square, offset } = self;
        let root = square.value.abs().sqrt();
        // The second bound holds even if the true square has the other sign.
        let root_error = if square.sign().is_some() { square.error / root } else { f64::INFINITY };
        let root_error = root_error.min((2.0 * square.error).sqrt());
        let value = root.copysign(square.value) + offset.value;
        (root_error + root * f64::EPSILON + offset.error < value.abs() * ACCURACY).then_some(value)
    }
}

// Where d and the offset have opposite signs, both arithmetics below use
// d + offset = (d² − offset²) / (d − offset), in which nothing cancels after the root.

impl Length<Rational> {
    /// The value, rounded once.
    pub fn to_f64(&self) -> f64 {
        let (negative, offset) = (self.square.sign() == Some(Ordering::Less), &self.offset);
        let root = self.square.approximate().root();
        let root = if negative { root.neg() } else { root };
        if offset.sign() == Some(if negative { Ordering::Greater } else { Ordering::Less }) {
            let excess = self.square.abs().sub(&offset.square());
            excess.approximate().over(&root.sub(&offset.approximate())).to_f64()
        } else {
            root.add(&offset.approximate()).to_f64()
        }
    }
}

impl Length<Wide> {
    #[inline]
    pub fn to_f64(&self) -> f64 {
        let Self { square, offset } = self;
        let root = square.high.abs().sqrt().copysign(square.high);
        if root * offset.high < 0.0 {
            square.abs().sub(&offset.square()).high / (root - offset.high)
        } else {
            root + offset.high
        }
    }
}
