//! The ε that the `distance` recipe needs, from a bound on its error.
//!
//! Let h(x) be half the float spacing just below x, and u = 2^−bits. Two circles that are tangent
//! before rounding have a distance d = r1 + r2, at most D = min(2R, 2√2·X). Then
//!
//! ```text
//! storing four coordinates moves the distance by at most    2√2·h(X)
//! storing two radii moves their sum by at most              2·h(min(R, D))
//! the differences, the squares and their sum add at most    2u·d
//! the root and r1 + r2 each add at most                     h(d)
//! squares that underflow add at most                        min(√(least float), d)
//! ```

use std::f64::consts::SQRT_2;

use crate::formula::Precision;
use crate::text::brief;

/// Covers the terms of second order, the last subtraction, and the storing of ε itself.
const MARGIN: f64 = 1.001;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bound {
    pub epsilon: f64,
    /// The most that storing the numbers can move the gap.
    pub storage: f64,
    /// The most that the formula's own roundings can add.
    pub arithmetic: f64,
    /// The float spacing at the largest coordinate.
    pub spacing: f64,
    pub reasons: [String; 2],
}

/// The bound for coordinates within ±`extent` and radii up to `radius`, neither negative.
pub(crate) fn bound(extent: f64, radius: f64, precision: Precision) -> Result<Bound, String> {
    let spacing_below = |x: f64| precision.spacing(x.next_down().max(0.0));
    let (least, spacing) = (precision.spacing(0.0), spacing_below(extent));
    let longest = (2.0 * radius).min(2.0 * SQRT_2 * extent);
    // With radii of zero, tangent circles have one centre, so storing them opens no gap.
    let storage = match longest > 0.0 {
        true => SQRT_2 * spacing + spacing_below(radius.min(longest)),
        false => 0.0,
    };
    let distance = (longest + storage) * MARGIN;
    if extent.max(radius) > precision.largest() || distance > precision.largest().sqrt() {
        let limit = brief(precision.largest().sqrt(), 2);
        return Err(format!(
            "no ε will do: at this extent and radius a stored distance can pass the limit of {limit}, where its square overflows {precision}"
        ));
    }
    let arithmetic = libm::scalbn(distance, 1 - precision.bits())
        + precision.spacing(distance)
        + least.sqrt().min(distance);
    let epsilon = two_digits_above((storage + arithmetic) * MARGIN + least);
    let [x, step, stored, computed, total] =
        [(extent, 6), (spacing, 2), (storage, 3), (arithmetic, 2), (epsilon, 2)]
            .map(|(v, n)| brief(v, n));
    let reasons = [
        format!(
            "Up to {x}, {precision} values are {step} apart, so storing a tangent pair can move its gap by {stored}."
        ),
        format!("The formula's own roundings add at most {computed}, and ε = {total} covers both."),
    ];
    Ok(Bound { epsilon, storage, arithmetic, spacing, reasons })
}

pub(super) fn two_digits_above(value: f64) -> f64 {
    let rounded = |value: f64| format!("{value:.1e}").parse().unwrap_or(value);
    (0..12)
        .map(|k| rounded(value * (1.0 + 0.01 * f64::from(k))))
        .find(|&r| r >= value)
        .unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The worst error of `distance` in f32 over pairs that are tangent in f64.
    fn worst_error(extent: f64, radius: f64) -> f64 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        let errors = (0..200_000).filter_map(|_| {
            let [r1, r2] = [(); 2].map(|()| rng.random_range(0.0..radius.min(2.0 * extent)));
            let [x1, y1] = [(); 2].map(|()| rng.random_range(-extent..extent));
            let (sin, cos) = libm::sincos(rng.random_range(0.0..std::f64::consts::TAU));
            let (x2, y2) = (x1 + (r1 + r2) * cos, y1 + (r1 + r2) * sin);
            let (dx, dy) = (x1 as f32 - x2 as f32, y1 as f32 - y2 as f32);
            let error = (dx * dx + dy * dy).sqrt() - (r1 as f32 + r2 as f32);
            (x2.abs().max(y2.abs()) <= extent).then_some(f64::from(error.abs()))
        });
        errors.fold(0.0, f64::max)
    }

    #[test]
    fn the_advice_is_enough_and_within_eight_times_the_worst_error() {
        let sizes = [
            (1.0, 1.0),
            (1e4, 20.0),
            (1024.0, 0.5),
            (1030.0, 1030.0),
            (1.0, 1e6),
            (5e4, 1e-3),
            (1e-21, 1e-21),
        ];
        for (extent, radius) in sizes {
            let epsilon = bound(extent, radius, Precision::F32).unwrap().epsilon;
            let worst = worst_error(extent, radius);
            assert!(
                worst < epsilon && epsilon <= 8.0 * worst,
                "{extent} {radius}: {epsilon} {worst}"
            );
        }
    }

    #[test]
    fn overflow_is_refused_and_points_need_next_to_nothing() {
        assert!(bound(1e30, 1.0, Precision::F32).unwrap_err().contains("overflows"));
        assert!(bound(1e30, 1.0, Precision::F64).is_ok());
        let epsilon = bound(100.0, 0.0, Precision::F32).unwrap().epsilon;
        assert!(epsilon as f32 > 0.0 && epsilon < 1e-40);
    }
}
