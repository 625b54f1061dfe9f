//! Exact quotients.

use std::cmp::Ordering;

use super::{Exact, Number, Scalar};

/// A fraction that is never reduced. The queries divide only a few times, so its terms stay short,
/// and a greatest common divisor would cost more than it saved.
#[derive(Clone, Debug)]
pub(crate) struct Rational {
    numerator: Exact,
    /// Above zero. `None` is 1, as it is throughout for circles and upright boxes.
    denominator: Option<Exact>,
}

fn times(number: &Exact, factor: &Option<Exact>) -> Exact {
    factor.as_ref().map_or_else(|| number.clone(), |factor| number.mul(factor))
}

impl From<Exact> for Rational {
    fn from(numerator: Exact) -> Self {
        Self { numerator, denominator: None }
    }
}

impl Rational {
    /// The value, if no division went into it.
    pub fn undivided(self) -> Option<Exact> {
        self.denominator.is_none().then_some(self.numerator)
    }

    /// The value to far more bits than a float has.
    pub fn approximate(&self) -> Exact {
        let quotient = self.denominator.as_ref().map(|divisor| self.numerator.over(divisor));
        quotient.unwrap_or_else(|| self.numerator.clone())
    }

    fn with_numerator(&self, numerator: Exact) -> Self {
        Self { numerator, denominator: self.denominator.clone() }
    }

    fn shares_denominator(&self, other: &Self) -> bool {
        match (&self.denominator, &other.denominator) {
            (Some(mine), Some(theirs)) => mine.compare(theirs).is_eq(),
            (mine, theirs) => mine.is_none() && theirs.is_none(),
        }
    }

    fn denominator_product(&self, other: &Self) -> Option<Exact> {
        let product = self.denominator.as_ref().map(|mine| times(mine, &other.denominator));
        product.or_else(|| other.denominator.clone())
    }

    /// The two numerators over the product of the denominators.
    fn cross_multiplied(&self, other: &Self) -> [Exact; 2] {
        [times(&self.numerator, &other.denominator), times(&other.numerator, &self.denominator)]
    }

    fn compare(&self, other: &Self) -> Ordering {
        if self.shares_denominator(other) {
            return self.numerator.compare(&other.numerator);
        }
        let [mine, theirs] = self.cross_multiplied(other);
        mine.compare(&theirs)
    }
}

impl Number for Rational {
    fn of(value: f64) -> Self {
        Exact::of(value).into()
    }

    fn add(&self, other: &Self) -> Self {
        if self.shares_denominator(other) {
            return self.with_numerator(self.numerator.add(&other.numerator));
        }
        let [mine, theirs] = self.cross_multiplied(other);
        Self { numerator: mine.add(&theirs), denominator: self.denominator_product(other) }
    }

    fn mul(&self, other: &Self) -> Self {
        let numerator = self.numerator.mul(&other.numerator);
        Self { numerator, denominator: self.denominator_product(other) }
    }

    fn neg(&self) -> Self {
        self.with_numerator(self.numerator.neg())
    }

    fn abs(&self) -> Self {
        self.with_numerator(self.numerator.abs())
    }

    fn max(&self, other: &Self) -> Self {
        if self.compare(other).is_ge() { self.clone() } else { other.clone() }
    }

    fn min(&self, other: &Self) -> Self {
        if self.compare(other).is_le() { self.clone() } else { other.clone() }
    }

    fn sign(&self) -> Option<Ordering> {
        self.numerator.sign()
    }
}

impl Scalar for Rational {
    fn divide(&self, divisor: &Self) -> Self {
        assert!(divisor.numerator.signum().is_gt(), "a divisor is above zero");
        let [numerator, denominator] = self.cross_multiplied(divisor);
        Self { numerator, denominator: Some(denominator) }
    }
}
