//! The quick first try: a float and a bound on its error.
//!
//! Unlike the geometry's filter, this one measures what each operation really lost. So an error of
//! zero stays zero on round numbers, and their many ties are settled here too.

use std::cmp::Ordering;

use super::{Arithmetic, Op, Typed};

/// Covers the few roundings in the calculation of a bound.
const ROUND_UP: f64 = 1.0 + 8.0 * f64::EPSILON;
/// Within this range no product or quotient of two numbers overflows or underflows, and neither
/// does the part of it that rounding drops.
const SAFE: std::ops::Range<f64> = 1e-120..1e120;
/// The error of `libm`'s circular functions on results of at most π, generously.
const LIBRARY_ERROR: f64 = 8.0 * f64::EPSILON;

/// The true value is within `error` of `value`.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    value: f64,
    error: f64,
}

pub(super) struct Floats;

#[inline]
fn estimate(value: f64, error: f64) -> Option<Estimate> {
    let safe = |size: f64| size == 0.0 || SAFE.contains(&size);
    (safe(value.abs()) && safe(error)).then_some(Estimate { value, error: error * ROUND_UP })
}

/// Exactly a·b − c, when c is within rounding of a·b: Dekker's product.
#[inline]
fn residual(a: f64, b: f64, c: f64) -> f64 {
    let halves = |x: f64| {
        let scaled = x * f64::from((1 << 27) + 1);
        let high = scaled - (scaled - x);
        (high, x - high)
    };
    let ((a1, a2), (b1, b2), product) = (halves(a), halves(b), a * b);
    (product - c) + (((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2)
}

impl Arithmetic for Floats {
    type Value = Estimate;

    #[inline]
    fn float(&self, value: f64) -> Option<Estimate> {
        if value.is_infinite() {
            Some(Estimate { value, error: 0.0 })
        } else {
            estimate(value, 0.0)
        }
    }

    #[inline]
    fn typed(&self, number: &Typed) -> Option<Estimate> {
        let value = number.value();
        let error = (value.abs() * f64::EPSILON).max(f64::MIN_POSITIVE);
        estimate(value, if number.is_float() { 0.0 } else { error })
    }

    fn pi(&self) -> Estimate {
        Estimate { value: std::f64::consts::PI, error: f64::EPSILON }
    }

    #[inline]
    fn negate(&self, a: &Estimate) -> Estimate {
        Estimate { value: -a.value, ..*a }
    }

    #[inline]
    fn add(&self, a: &Estimate, b: &Estimate) -> Option<Estimate> {
        // Knuth's two-sum.
        let sum = a.value + b.value;
        let from_b = sum - a.value;
        let lost = (a.value - (sum - from_b)) + (b.value - from_b);
        estimate(sum, a.error + b.error + lost.abs())
    }

    #[inline]
    fn multiply(&self, a: &Estimate, b: &Estimate) -> Option<Estimate> {
        let product = a.value * b.value;
        let inherited = a.value.abs() * b.error + (b.value.abs() + b.error) * a.error;
        estimate(product, inherited + residual(a.value, b.value, product).abs())
    }

    #[inline]
    fn divide(&self, a: &Estimate, b: &Estimate) -> Option<Estimate> {
        let (quotient, least) = (a.value / b.value, b.value.abs() - b.error);
        let lost = residual(quotient, b.value, a.value).abs();
        estimate(quotient, (a.error + quotient.abs() * b.error + lost) / least)
            .filter(|_| least > 0.0)
    }

    #[inline]
    fn sqrt(&self, a: &Estimate) -> Option<Estimate> {
        match self.sign(a)? {
            Ordering::Less => None,
            Ordering::Equal => Some(*a),
            Ordering::Greater => {
                // |√x − r| = |x − r²| / (√x + r)
                let root = a.value.sqrt();
                estimate(root, (a.error + residual(root, root, a.value).abs()) / root)
            }
        }
    }

    fn floor(&self, a: &Estimate) -> Option<Estimate> {
        let whole = a.value.floor();
        let margin = (a.value - whole).min(whole + 1.0 - a.value);
        estimate(whole, 0.0).filter(|_| a.error == 0.0 || margin > 2.0 * a.error)
    }

    fn sin_cos(&self, a: &Estimate) -> Option<[Estimate; 2]> {
        let (sin, cos) = libm::sincos(a.value);
        let error = a.error + if a.value == 0.0 { 0.0 } else { LIBRARY_ERROR };
        Some([estimate(sin, error)?, estimate(cos, error)?])
    }

    fn other(&self, op: Op, a: &Estimate, b: &Estimate) -> Option<Estimate> {
        let (value, moved) =
            (op.in_floats([a.value, b.value, 0.0], <_>::default()), a.error + b.error);
        match op {
            // The angle jumps across the negative x axis, and elsewhere changes by under 2·moved/r.
            Op::Atan2 if self.sign(a).is_some() || b.value > b.error => {
                let reach = a.value.abs().max(b.value.abs()) - moved;
                estimate(value, 2.0 * moved / reach + LIBRARY_ERROR).filter(|_| reach > 0.0)
            }
            // The slope is 1/√(1 − x²), which is under 1/(1 − |x|).
            Op::Asin | Op::Acos => {
                let room = 1.0 - a.value.abs() - moved;
                estimate(value, moved / room + LIBRARY_ERROR).filter(|_| room > 0.0)
            }
            _ => None,
        }
    }

    #[inline]
    fn sign(&self, a: &Estimate) -> Option<Ordering> {
        a.value.partial_cmp(&0.0).filter(|_| a.value.abs() > a.error || a.error == 0.0)
    }

    #[inline]
    fn compare(&self, a: &Estimate, b: &Estimate) -> Option<Ordering> {
        let doubt = (a.error + b.error) * ROUND_UP;
        a.value.partial_cmp(&b.value).filter(|_| doubt == 0.0 || (a.value - b.value).abs() > doubt)
    }

    #[inline]
    fn abs(&self, a: &Estimate) -> Option<Estimate> {
        Some(Estimate { value: a.value.abs(), ..*a })
    }

    #[inline]
    fn extreme(&self, which: Ordering, a: &Estimate, b: &Estimate) -> Option<Estimate> {
        let chosen = if a.value.partial_cmp(&b.value)? == which { a } else { b };
        let error = if self.compare(a, b).is_some() { chosen.error } else { a.error.max(b.error) };
        Some(Estimate { value: chosen.value, error })
    }
}
