//! Exact arithmetic on floats and on decimals.

use std::cmp::Ordering;

use dashu_int::ops::{Abs, BitTest, SquareRoot, UnsignedAbs};
use dashu_int::{IBig, UBig};

use super::Number;

/// The bits kept by a quotient or a root: enough that rounding to `f64` hides the rest.
const WORKING_BITS: i64 = 160;

/// The number `digits · 2^twos · 5^fives`. Every float and every decimal has this form, and so
/// have their sums and products.
#[derive(Clone, Debug)]
pub(crate) struct Exact {
    digits: IBig,
    twos: i64,
    fives: i64,
}

impl Exact {
    /// The cost of later arithmetic grows with the exponents, so callers limit them.
    pub fn new(digits: IBig, twos: i64, fives: i64) -> Self {
        Self { digits, twos, fives }
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        self.sub(other).signum()
    }

    pub fn signum(&self) -> Ordering {
        self.digits.cmp(&IBig::ZERO)
    }

    pub fn is_zero(&self) -> bool {
        self.digits.is_zero()
    }

    /// Roughly how many bits this number brings to a sum: what arithmetic on it costs.
    pub fn weight(&self) -> i64 {
        Self::bits(&self.digits) + self.twos.abs() + 3 * self.fives.abs()
    }

    /// The integer and the power of ten whose product this number is.
    pub fn decimal(&self) -> (IBig, i64) {
        let tens = self.twos.min(self.fives);
        (self.digits_at(tens, tens), tens)
    }

    /// The digits, rewritten for exponents that are no larger than this number's own.
    fn digits_at(&self, twos: i64, fives: i64) -> IBig {
        let shifted = &self.digits << (self.twos - twos) as usize;
        match (self.fives - fives) as usize {
            0 => shifted,
            power => shifted * UBig::from(5_u8).pow(power),
        }
    }

    fn bits(digits: &IBig) -> i64 {
        digits.unsigned_abs().bit_len() as i64
    }

    /// The quotient to [`WORKING_BITS`], with no factor of five. `divisor` must not be zero.
    pub fn over(&self, divisor: &Self) -> Self {
        let fives = self.fives.min(divisor.fives);
        let (top, bottom) =
            (self.digits_at(self.twos, fives), divisor.digits_at(divisor.twos, fives));
        let shift = (WORKING_BITS + Self::bits(&bottom) - Self::bits(&top)).max(0);
        Self::new((top << shift as usize) / bottom, self.twos - divisor.twos - shift, 0)
    }

    /// The square root of the magnitude, to [`WORKING_BITS`].
    pub fn root(&self) -> Self {
        let twos = (self.twos - 2 * WORKING_BITS).div_euclid(2);
        let fives = self.fives.div_euclid(2);
        Self::new(self.digits_at(2 * twos, 2 * fives).unsigned_abs().sqrt().into(), twos, fives)
    }

    /// The nearest float, except that only zero gives zero.
    pub fn to_f64(&self) -> f64 {
        if self.is_zero() {
            return 0.0;
        }
        let binary = self.over(&Self::of(1.0));
        let surplus = (Self::bits(&binary.digits) - WORKING_BITS).max(0);
        let leading = (binary.digits >> surplus as usize).to_f64().value();
        let exponent = (binary.twos + surplus).clamp(-5000, 5000) as i32;
        libm::scalbn(leading.abs(), exponent).max(f64::from_bits(1)).copysign(leading)
    }
}

impl Number for Exact {
    fn of(value: f64) -> Self {
        let (fraction, exponent) = libm::frexp(value);
        let digits = (fraction * (1_u64 << 53) as f64) as i64;
        let zeros = digits.trailing_zeros().min(53);
        Self::new(IBig::from(digits >> zeros), i64::from(exponent) - 53 + i64::from(zeros), 0)
    }

    fn add(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other.clone() } else { self.clone() };
        }
        let (twos, fives) = (self.twos.min(other.twos), self.fives.min(other.fives));
        Self::new(self.digits_at(twos, fives) + other.digits_at(twos, fives), twos, fives)
    }

    fn mul(&self, other: &Self) -> Self {
        Self::new(&self.digits * &other.digits, self.twos + other.twos, self.fives + other.fives)
    }

    fn neg(&self) -> Self {
        Self::new(-&self.digits, self.twos, self.fives)
    }

    fn abs(&self) -> Self {
        Self::new((&self.digits).abs(), self.twos, self.fives)
    }

    fn max(&self, other: &Self) -> Self {
        if self.compare(other).is_ge() { self.clone() } else { other.clone() }
    }

    fn sign(&self) -> Option<Ordering> {
        Some(self.signum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_survive_the_round_trip() {
        for value in [0.0, 1.0, -0.1, f64::MAX, f64::MIN_POSITIVE, 5e-324, -123456.789e100] {
            assert_eq!(Exact::of(value).to_f64(), value);
        }
    }

    #[test]
    fn a_decimal_is_not_its_float() {
        let tenth = Exact::new(IBig::ONE, -1, -1);
        assert_eq!(tenth.to_f64(), 0.1);
        assert_eq!(tenth.compare(&Exact::of(0.1)), Ordering::Less);
        assert_eq!(tenth.root().to_f64(), 0.31622776601683794);
    }
}
