//! How often a formula goes wrong on pairs like a case's, at other sizes and places.

use std::f64::consts::TAU;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::diagnosis::CLEAR_SHARE;
use super::{Case, Field, Formula, Kind, Question, Reading};
use crate::geometry::number::{Number, Wide};

/// The pairs of each sort that are tried for one point of a plot.
pub(crate) const TRIALS: u32 = 300;

/// Shares, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rates {
    /// Of pairs that were tangent before rounding, those that the formula rejects. When it asks
    /// "contained?", they are pairs that are clearly contained.
    pub misses: f64,
    /// Of pairs that are 1% of their size too far apart, those that the formula accepts.
    pub false_hits: f64,
}

/// Draws pairs in more bits than an `f64` has, and rounds them.
pub(crate) struct Sampler<'a> {
    case: &'a Case,
    formula: &'a Formula,
    inner: bool,
}

/// A number between `low` and `high` that lies between two floats, so that storing it rounds.
fn draw(rng: &mut Xoshiro256PlusPlus, low: f64, high: f64) -> Wide {
    let value = low + (high - low) * rng.random::<f64>();
    Wide::sum(value, value * f64::EPSILON * rng.random_range(-4.0..4.0))
}

fn direction(rng: &mut Xoshiro256PlusPlus) -> [Wide; 2] {
    let (sin, cos) = libm::sincos(rng.random_range(0.0..TAU));
    let [x, y] = [cos, sin].map(Wide::of);
    let excess = x.square().add(&y.square()).sub(&Wide::of(1.0));
    [x, y].map(|part| part.sub(&part.mul(&excess).halved()))
}

impl<'a> Sampler<'a> {
    pub fn new(case: &'a Case, formula: &'a Formula) -> Self {
        let inner = match case.asks() {
            Question::Touching => case.truth(Reading::Typed).is_inner(),
            Question::NotSeparate => false,
            Question::Contained => true,
        };
        Self { case, formula, inner }
    }

    /// The rates for radii near `size` and coordinates near `distance`.
    pub fn rates(&self, size: f64, distance: f64) -> Rates {
        let (precision, clear) = (self.case.precision(), CLEAR_SHARE * size);
        let (mut inputs, mut values) = (self.case.inputs(), Vec::new());
        let mut accepted = |gap: f64| {
            let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
            let accepts = |_: &u32| {
                for (input, number) in
                    inputs.iter_mut().zip(self.pair(&mut rng, size, distance, gap))
                {
                    *input = precision.round(number.high);
                }
                self.formula.run(&inputs, precision, &mut values)
            };
            (0..TRIALS).filter(accepts).count() as f64 / f64::from(TRIALS)
        };
        let wanted = if self.case.asks() == Question::Contained { -clear } else { 0.0 };
        Rates { misses: 1.0 - accepted(wanted), false_hits: accepted(clear) }
    }

    /// An unturned pair whose gap, or whose reach if it is an inner pair, is `gap`.
    fn pair(&self, rng: &mut Xoshiro256PlusPlus, size: f64, distance: f64, gap: f64) -> [Wide; 12] {
        let (kinds, mut numbers) = (self.case.pair().kinds(), [Wide::zero(); 12]);
        let small = usize::from(kinds != [Kind::Circle, Kind::Rect]);
        // Each shape's half-sides, then its radius.
        let [a, b] = [0, 1].map(|shape| {
            let size = if self.inner && shape == small { 0.4 * size } else { size };
            let [w, h] = [(); 2].map(|()| draw(rng, 0.9 * size, 1.1 * size));
            let zero = Wide::zero();
            let [w, h, r] =
                if kinds[shape] == Kind::Circle { [zero, zero, w] } else { [w, h, zero] };
            numbers[Field::Radius.of(shape)..=Field::Height.of(shape)].copy_from_slice(&[
                r,
                w.add(&w),
                h.add(&h),
            ]);
            [w, h, r]
        });
        let (unit, gap) = (direction(rng), Wide::of(gap));
        let span =
            |a: Wide, b: Wide| if self.inner { a.sub(&b).abs() } else { a.add(&b) }.add(&gap);
        let signed =
            |k: usize, length: Wide| if unit[k].high < 0.0 { length.neg() } else { length };
        let curved =
            kinds == [Kind::Circle; 2] || (kinds[0] != kinds[1] && !self.inner && rng.random());
        let along = rng.random_range(0..2);
        for (k, field) in [Field::X, Field::Y].into_iter().enumerate() {
            let offset = if curved {
                signed(k, a[k].add(&b[k])).add(&span(a[2], b[2]).mul(&unit[k]))
            } else if k == along {
                signed(k, span(a[k].add(&a[2]), b[k].add(&b[2])))
            } else {
                draw(rng, -0.3 * size, 0.3 * size)
            };
            let centre = draw(rng, 0.9 * distance, 1.1 * distance);
            (numbers[field.of(0)], numbers[field.of(1)]) = (centre, centre.add(&offset));
        }
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::{Change, EXAMPLES, Precision, Side};

    fn rates(case: &Case, size: f64, distance: f64) -> Rates {
        Sampler::new(case, &case.formula().unwrap()).rates(size, distance)
    }

    #[test]
    fn the_usual_epsilon_fails_far_out_and_among_tiny_shapes() {
        let case = EXAMPLES[0].case();
        assert!((0.7..0.85).contains(&rates(&case, 20.0, 10_000.0).misses));
        assert_eq!(rates(&case, 1.0, 1.0), Rates { misses: 0.0, false_hits: 0.0 });
        assert_eq!(rates(&case, 1e-3, 0.0).false_hits, 1.0);
    }

    #[test]
    fn the_squared_window_closes_at_a_sum_of_radii_of_2_83() {
        let case = EXAMPLES[2].case();
        assert!(rates(&case, 1.2, 1.0).misses < 0.95);
        assert_eq!(rates(&case, 1.6, 1.0).misses, 1.0);
    }

    #[test]
    fn the_advised_epsilon_misses_nothing_for_any_pairing() {
        for precision in Precision::ALL {
            for example in [0, 5, 6] {
                let mut case = EXAMPLES[example].case();
                let recipe = crate::lab::Recipe::fitting(case.pair().kinds()).next().unwrap();
                let advised = crate::lab::advise(1200.0, 22.0, precision).unwrap().epsilon;
                for change in [
                    Change::Precision(precision),
                    Change::Recipe(recipe),
                    Change::Tangent(Side::Outside),
                ] {
                    case.apply(change).unwrap();
                }
                for (epsilon, enough) in [(advised, true), (advised / 8.0, false)] {
                    case.apply(Change::Epsilon(epsilon.to_string().parse().unwrap())).unwrap();
                    let found = rates(&case, 20.0, 1000.0);
                    assert_eq!(
                        (found.misses == 0.0, found.false_hits),
                        (enough, 0.0),
                        "{example} {precision}"
                    );
                }
            }
        }
    }
}
