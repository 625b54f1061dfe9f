//! Real numbers whose signs can be proven.
//!
//! An interval around zero does not show that its number is zero. But a number made of fractions
//! and square roots cannot be very small without being zero. Write it as U/L, with U and L
//! algebraic integers whose conjugates are at most u and l in size. After k roots U has at most 2^k
//! conjugates, and their product is an integer. So unless the number is zero, it is at least
//!
//! ```text
//! 1 / (u^(2^k − 1) · l)
//! ```
//!
//! This is the separation bound of Burnikel, Funke, Mehlhorn, Schirra and Schmitt. There is none for
//! a sine, so a tie that goes through one stays unknown, except at whole quarter turns.

use std::cell::Cell;
use std::cmp::Ordering;

use dashu_int::ops::{DivEuclid, RemEuclid, SquareRoot};
use dashu_int::{IBig, UBig};

use super::fraction::{Fraction, bits};
use super::{Arithmetic, Op, Typed, circular};
use crate::geometry::number::{Exact, Number};

/// A number is given up once it needs more bits than this.
const HEAVIEST: usize = 60_000;
/// The highest whole power that is multiplied out.
const HIGHEST_POWER: u8 = 16;

#[derive(Clone, Debug)]
pub(super) enum Real {
    Fraction(Fraction),
    /// π times a fraction.
    HalfTurns(Fraction),
    Between(Interval),
    Infinite(Ordering),
}

#[derive(Clone, Debug)]
pub(super) struct Interval {
    /// In units of 2^−bits.
    ends: [IBig; 2],
    /// `None` for a number that may not be algebraic.
    bound: Option<Bound>,
}

/// The bits of u and of l, and a set with one member for each root that went into the number.
#[derive(Clone, Copy, Debug)]
struct Bound {
    u: f64,
    l: f64,
    roots: u64,
}

pub(super) struct Reals {
    bits: usize,
    roots_taken: Cell<u32>,
    too_coarse: Cell<bool>,
}

/// The least and the greatest of `combine` at the ends of two intervals, which rounds down.
fn span(a: &Interval, b: &Interval, combine: impl Fn(&IBig, &IBig) -> IBig) -> [IBig; 2] {
    let mut all = [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(i, j)| combine(&a.ends[i], &b.ends[j]));
    all.sort();
    let [least, .., greatest] = all;
    [least, greatest + 1]
}

fn between(
    ends: [IBig; 2],
    [a, b]: [&Interval; 2],
    rule: fn(Bound, Bound) -> [f64; 2],
) -> Option<Real> {
    let bound = a.bound.zip(b.bound).map(|(a, b)| {
        let [u, l] = rule(a, b);
        Bound { u, l, roots: a.roots | b.roots }
    });
    ends.iter().all(|end| bits(end) < HEAVIEST).then_some(Real::Between(Interval { ends, bound }))
}

fn light(fraction: Fraction) -> Option<Fraction> {
    fraction.bits().iter().all(|&bits| bits < HEAVIEST).then_some(fraction)
}

fn whole(number: impl Into<IBig>) -> Real {
    Real::Fraction(Fraction::whole(number.into()))
}

impl Reals {
    pub fn new(bits: usize) -> Self {
        Self { bits, roots_taken: Cell::new(0), too_coarse: Cell::new(false) }
    }

    pub fn exact(number: &Exact) -> Real {
        Real::Fraction(Fraction::of(number))
    }

    /// Whether narrower intervals might settle a sign that these left open.
    pub fn wants_more_bits(&self) -> bool {
        self.too_coarse.get()
    }

    pub fn approximate(&self, a: &Real) -> Option<Exact> {
        if let Real::Fraction(fraction) = a {
            return Some(fraction.approximate());
        }
        let [low, _] = self.interval(a)?.ends;
        Some(Exact::new(low, -(self.bits as i64), 0))
    }

    fn around(centre: IBig, radius: IBig) -> Interval {
        Interval { ends: [&centre - &radius, centre + radius], bound: None }
    }

    fn interval(&self, a: &Real) -> Option<Interval> {
        match a {
            Real::Fraction(fraction) => {
                let (low, [u, l]) = (fraction.floor(self.bits), fraction.bits().map(|n| n as f64));
                Some(Interval {
                    ends: [low.clone(), low + 1],
                    bound: Some(Bound { u, l, roots: 0 }),
                })
            }
            Real::HalfTurns(share) => {
                let pi = Self::around(circular::pi(self.bits), circular::ERROR.into());
                self.interval(&self.multiply(&Real::Between(pi), &Real::Fraction(share.clone()))?)
            }
            Real::Between(interval) => Some(interval.clone()),
            Real::Infinite(_) => None,
        }
    }

    fn is_plain_zero(a: &Real) -> bool {
        matches!(a, Real::Fraction(fraction) | Real::HalfTurns(fraction) if fraction.sign().is_eq())
    }
}

impl Arithmetic for Reals {
    type Value = Real;

    fn float(&self, value: f64) -> Option<Real> {
        Some(match value {
            _ if value.is_infinite() => Real::Infinite(value.partial_cmp(&0.0)?),
            0.0 | 1.0 => whole(value as u8),
            _ => Self::exact(&Exact::of(value)),
        })
    }

    fn typed(&self, number: &Typed) -> Option<Real> {
        Some(Self::exact(number.exact()))
    }

    fn pi(&self) -> Real {
        Real::HalfTurns(Fraction::whole(IBig::ONE))
    }

    fn negate(&self, a: &Real) -> Real {
        match a {
            Real::Fraction(a) => Real::Fraction(a.negate()),
            Real::HalfTurns(a) => Real::HalfTurns(a.negate()),
            Real::Between(Interval { ends: [low, high], bound }) => {
                Real::Between(Interval { ends: [-high, -low], bound: *bound })
            }
            Real::Infinite(sign) => Real::Infinite(sign.reverse()),
        }
    }

    fn add(&self, a: &Real, b: &Real) -> Option<Real> {
        match (a, b) {
            (Real::Fraction(a), Real::Fraction(b)) => light(a.add(b)).map(Real::Fraction),
            (Real::HalfTurns(a), Real::HalfTurns(b)) => light(a.add(b)).map(Real::HalfTurns),
            (Real::Infinite(a), Real::Infinite(b)) if a != b => None,
            (Real::Infinite(sign), _) | (_, Real::Infinite(sign)) => Some(Real::Infinite(*sign)),
            (zero, other) | (other, zero) if Self::is_plain_zero(zero) => Some(other.clone()),
            _ => {
                let [a, b] = [&self.interval(a)?, &self.interval(b)?];
                let ends = [0, 1].map(|end| &a.ends[end] + &b.ends[end]);
                between(ends, [a, b], |a, b| [(a.u + b.l).max(a.l + b.u) + 1.0, a.l + b.l])
            }
        }
    }

    fn multiply(&self, a: &Real, b: &Real) -> Option<Real> {
        match (a, b) {
            (Real::Fraction(a), Real::Fraction(b)) => light(a.multiply(b)).map(Real::Fraction),
            (Real::Infinite(sign), other) | (other, Real::Infinite(sign)) => {
                let other = Some(self.sign(other)?).filter(|sign| sign.is_ne())?;
                Some(Real::Infinite(if other.is_lt() { sign.reverse() } else { *sign }))
            }
            _ if Self::is_plain_zero(a) || Self::is_plain_zero(b) => Some(whole(0)),
            (Real::Fraction(a), Real::HalfTurns(b)) | (Real::HalfTurns(a), Real::Fraction(b)) => {
                light(a.multiply(b)).map(Real::HalfTurns)
            }
            _ => {
                let [a, b] = [&self.interval(a)?, &self.interval(b)?];
                let ends = span(a, b, |a, b| (a * b) >> self.bits);
                between(ends, [a, b], |a, b| [a.u + b.u, a.l + b.l])
            }
        }
    }

    fn divide(&self, a: &Real, b: &Real) -> Option<Real> {
        match (a, b) {
            (_, Real::Fraction(b)) => self.multiply(a, &Real::Fraction(b.inverse()?)),
            (Real::HalfTurns(a), Real::HalfTurns(b)) => {
                light(a.multiply(&b.inverse()?)).map(Real::Fraction)
            }
            (Real::Infinite(_), Real::Infinite(_)) => None,
            (_, Real::Infinite(_)) => Some(whole(0)),
            _ if self.sign(b)?.is_eq() => None,
            _ if Self::is_plain_zero(a) => Some(whole(0)),
            _ => {
                let [a, b] = [&self.interval(a)?, &self.interval(b)?];
                if b.ends.iter().any(IBig::is_zero) {
                    return None;
                }
                let floor =
                    |a: &IBig, b: &IBig| ((a * b.signum()) << self.bits).div_euclid(b * b.signum());
                between(span(a, b, floor), [a, b], |a, b| [a.u + b.l, a.l + b.u])
            }
        }
    }

    fn sqrt(&self, a: &Real) -> Option<Real> {
        match (self.sign(a)?, a) {
            (Ordering::Less, _) => return None,
            (Ordering::Equal, _) => return Some(whole(0)),
            (_, Real::Infinite(_)) => return Some(a.clone()),
            (_, Real::Fraction(a)) if let Some(root) = a.sqrt() => {
                return Some(Real::Fraction(root));
            }
            _ => {}
        }
        let Interval { ends, bound } = self.interval(a)?;
        let [low, high] =
            ends.map(|end| IBig::from(UBig::try_from(end << self.bits).unwrap_or_default().sqrt()));
        // √(U/L) = √(U·L)/L
        let this_root = 1_u64.checked_shl(self.roots_taken.replace(self.roots_taken.get() + 1));
        let bound = bound.zip(this_root).map(|(Bound { u, l, roots }, this_root)| Bound {
            u: (u + l) / 2.0,
            l,
            roots: roots | this_root,
        });
        Some(Real::Between(Interval { ends: [low, high + 1], bound }))
    }

    fn floor(&self, a: &Real) -> Option<Real> {
        if let Real::Fraction(a) = a {
            return Some(whole(a.floor(0)));
        }
        let [low, high] = self.interval(a)?.ends.map(|end| end >> self.bits);
        let below = self.compare(a, &whole(high.clone()))?.is_lt();
        (&high - low <= IBig::ONE).then(|| whole(high - u8::from(below)))
    }

    fn sin_cos(&self, a: &Real) -> Option<[Real; 2]> {
        let quarters = match a {
            Real::HalfTurns(share) => share.integer(1),
            _ => Self::is_plain_zero(a).then_some(IBig::ZERO),
        };
        if let Some(quarters) = quarters {
            let quarters = usize::try_from(quarters.rem_euclid(IBig::from(4))).ok()?;
            return Some([[0, 1], [1, 0], [0, -1], [-1, 0]][quarters].map(whole));
        }
        let [low, high] = self.interval(a)?.ends;
        // Neither changes faster than its angle.
        let radius = high - &low + circular::ERROR;
        (bits(&low) < self.bits + circular::LARGEST_ANGLE).then(|| {
            circular::sin_cos(&low, self.bits)
                .map(|value| Real::Between(Self::around(value, radius.clone())))
        })
    }

    fn other(&self, op: Op, a: &Real, b: &Real) -> Option<Real> {
        let (Op::Pow, Real::Fraction(exponent)) = (op, b) else { return None };
        let times = u8::try_from(exponent.integer(0)?).ok().filter(|&n| n <= HIGHEST_POWER)?;
        (0..times).try_fold(whole(1), |power, _| self.multiply(&power, a))
    }

    fn sign(&self, a: &Real) -> Option<Ordering> {
        let Interval { ends: [low, high], bound } = match a {
            Real::Fraction(a) | Real::HalfTurns(a) => return Some(a.sign()),
            Real::Infinite(sign) => return Some(*sign),
            Real::Between(interval) => interval,
        };
        if *low > IBig::ZERO || *high < IBig::ZERO {
            return Some(low.cmp(&IBig::ZERO));
        }
        let zeros = self.bits as f64 - bits(low).max(bits(high)) as f64;
        let Some(Bound { u, l, roots }) = *bound else {
            // No width proves such a tie, so only one narrower interval is worth its cost.
            self.too_coarse.set(self.wants_more_bits() || self.bits == super::BITS[0]);
            return None;
        };
        let is_zero = zeros > (f64::from(roots.count_ones()).exp2() - 1.0) * u + l;
        self.too_coarse.set(self.wants_more_bits() || !is_zero);
        is_zero.then_some(Ordering::Equal)
    }

    fn compare(&self, a: &Real, b: &Real) -> Option<Ordering> {
        match (a, b) {
            (Real::Infinite(a), Real::Infinite(b)) => Some(a.cmp(b)),
            _ => self.sign(&self.add(a, &self.negate(b))?),
        }
    }
}
