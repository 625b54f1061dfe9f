//! Quotients of big integers.

use std::cmp::Ordering;

use dashu_int::ops::{BitTest, DivEuclid, Gcd, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use crate::geometry::number::Exact;

/// Only common factors of two are taken out. That keeps sums and products of floats in lowest
/// terms, and costs far less than a greatest common divisor.
#[derive(Clone, Debug)]
pub(super) struct Fraction {
    top: IBig,
    /// Above zero.
    bottom: IBig,
}

pub(super) fn bits(number: &IBig) -> usize {
    number.unsigned_abs().bit_len()
}

impl Fraction {
    fn new(top: IBig, bottom: IBig) -> Self {
        let Some(twos) = top.trailing_zeros() else { return Self::whole(IBig::ZERO) };
        let twos = twos.min(bottom.trailing_zeros().unwrap_or(0));
        Self { top: top >> twos, bottom: bottom >> twos }
    }

    pub fn whole(top: IBig) -> Self {
        Self { top, bottom: IBig::ONE }
    }

    pub fn of(number: &Exact) -> Self {
        let (digits, tens) = number.decimal();
        let power = IBig::from(10).pow(tens.unsigned_abs() as usize);
        if tens >= 0 {
            return Self::whole(digits * power);
        }
        let common = IBig::from((&digits).gcd(&power));
        Self::new(digits / &common, power / common)
    }

    /// The bits of the numerator and of the denominator.
    pub fn bits(&self) -> [usize; 2] {
        [bits(&self.top), bits(&self.bottom)]
    }

    pub fn sign(&self) -> Ordering {
        self.top.cmp(&IBig::ZERO)
    }

    pub fn negate(&self) -> Self {
        Self { top: -&self.top, bottom: self.bottom.clone() }
    }

    pub fn add(&self, other: &Self) -> Self {
        let top = &self.top * &other.bottom + &other.top * &self.bottom;
        Self::new(top, &self.bottom * &other.bottom)
    }

    pub fn multiply(&self, other: &Self) -> Self {
        Self::new(&self.top * &other.top, &self.bottom * &other.bottom)
    }

    pub fn inverse(&self) -> Option<Self> {
        let top = &self.bottom * self.top.signum();
        self.sign().is_ne().then(|| Self { top, bottom: (&self.top).unsigned_abs().into() })
    }

    /// The square root, if that is a fraction too.
    pub fn sqrt(&self) -> Option<Self> {
        let square = UBig::try_from(&self.top * &self.bottom).ok()?;
        let root = square.sqrt();
        (root.sqr() == square).then(|| Self::new(root.into(), self.bottom.clone()))
    }

    /// The greatest integer that is no more than this number times 2^`shift`.
    pub fn floor(&self, shift: usize) -> IBig {
        (&self.top << shift).div_euclid(&self.bottom)
    }

    /// This number times 2^`shift`, if that is an integer.
    pub fn integer(&self, shift: usize) -> Option<IBig> {
        Some(self.floor(shift)).filter(|whole| whole * &self.bottom == &self.top << shift)
    }

    pub fn approximate(&self) -> Exact {
        Exact::new(self.top.clone(), 0, 0).over(&Exact::new(self.bottom.clone(), 0, 0))
    }
}
