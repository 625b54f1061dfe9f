//! The right answer to a question about shapes that stand still, in exact arithmetic or as good as that.

use std::cell::LazyCell;

use super::pair::PairLayout;
use super::question::{Measure, Question};
use crate::geometry::Outline;
use crate::geometry::number::{Number, Rational, Wide};
use crate::geometry::query::Band;

/// The error of a [`Gauge`] is below this share of the largest number in the row.
const DOUBT_SHARE: f64 = 1e-27;
/// Numbers of these sizes neither overflow nor underflow in a [`Gauge`], which takes fourth powers.
const GAUGED: std::ops::RangeInclusive<f64> = 1e-46..=1e40;
/// A length that is rounded to `f64` is within this share of the true one.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// A verdict, held against the right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TestOutcome {
    Rejected,
    Accepted,
    Miss,
    FalseHit,
    /// The verdict is right, but a time, a depth, a normal, a push or a response is not.
    Flawed,
}

impl TestOutcome {
    pub fn of(verdict: bool, wanted: bool) -> Self {
        match (verdict, wanted) {
            (false, false) => Self::Rejected,
            (true, true) => Self::Accepted,
            (false, true) => Self::Miss,
            (true, false) => Self::FalseHit,
        }
    }

    pub fn is_wrong(self) -> bool {
        !matches!(self, Self::Rejected | Self::Accepted)
    }
}

pub(super) fn band(length: f64, epsilon: f64) -> Band {
    match length {
        _ if length > epsilon => Band::Above,
        _ if length < -epsilon => Band::Below,
        _ => Band::Within,
    }
}

/// A length of a pair, rounded once. Its sign is exact.
pub(super) fn exact_length([a, b]: &[Outline<Rational>; 2], measure: Measure) -> f64 {
    match measure {
        Measure::Gap => a.gap(b).to_f64(),
        Measure::Reach(0) => a.reach(b).to_f64(),
        Measure::Reach(_) => b.reach(a).to_f64(),
    }
}

fn exact_band(outlines: &[Outline<Rational>; 2], measure: Measure, epsilon: &Rational) -> Band {
    // Growing the outer shape takes as much off a gap or a reach.
    let less = |growth: &Rational| {
        let (mut grown, outer) = (outlines.clone(), usize::from(measure == Measure::Reach(0)));
        grown[outer].radius = grown[outer].radius.add(growth);
        exact_length(&grown, measure)
    };
    let (length, rough) = (exact_length(outlines, measure), epsilon.approximate().to_f64());
    match rough == 0.0 || (length.abs() - rough).abs() > ROUNDING * rough + f64::MIN_POSITIVE {
        true => band(length, rough),
        false if less(epsilon) > 0.0 => Band::Above,
        false if less(&epsilon.neg()) < 0.0 => Band::Below,
        false => Band::Within,
    }
}

impl Question {
    /// The right verdict, in exact arithmetic throughout.
    pub(crate) fn of_outlines(
        self,
        outlines: &[Outline<Rational>; 2],
        epsilon: &Rational,
    ) -> Option<bool> {
        self.answer(&mut |measure| exact_band(outlines, measure, epsilon))
    }

    /// The right verdict for a row, and how far either shape can move before it may change. Wide
    /// floats go first, and exact arithmetic settles what they leave in doubt.
    pub(crate) fn of_row(
        self,
        layout: &PairLayout,
        row: &[f64],
        epsilon: f64,
    ) -> Option<(bool, f64)> {
        let (gauge, mut margin) = (Gauge::new(layout, row), f64::INFINITY);
        let exact = LazyCell::new(|| Box::new([0, 1].map(|shape| layout.outline(row, shape))));
        let wanted = self.answer(&mut |measure| {
            let length = gauge.length(measure);
            let clear = (length.abs() - epsilon).abs() - gauge.doubt - ROUNDING * length.abs();
            if clear > 0.0 {
                margin = margin.min(clear);
                return band(length, epsilon);
            }
            margin = 0.0;
            exact_band(&exact, measure, &Rational::of(epsilon))
        })?;
        Some((wanted, margin))
    }
}

/// Measures a row in about twice the bits of an `f64`.
pub(crate) struct Gauge {
    outlines: [Outline<Wide>; 2],
    /// A bound on the error of a length.
    doubt: f64,
}

impl Gauge {
    pub fn new(layout: &PairLayout, row: &[f64]) -> Self {
        let sizes = layout.used().map(|input| row[input].abs()).filter(|&size| size > 0.0);
        let doubts = sizes.map(|size| if GAUGED.contains(&size) { size } else { f64::INFINITY });
        Self {
            outlines: [0, 1].map(|shape| layout.outline(row, shape)),
            doubt: DOUBT_SHARE * doubts.fold(0.0, f64::max),
        }
    }

    pub fn length(&self, measure: Measure) -> f64 {
        let [a, b] = &self.outlines;
        match measure {
            Measure::Gap => a.gap(b).to_f64(),
            Measure::Reach(0) => a.reach(b).to_f64(),
            Measure::Reach(_) => b.reach(a).to_f64(),
        }
    }

    /// The boundary of a question that the pair is nearest to, and its length.
    pub fn nearest(&self, asks: Question) -> (Measure, f64) {
        let lengths = asks.boundaries().iter().map(|&measure| (measure, self.length(measure)));
        lengths.min_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).expect("a question has a boundary")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::{Origin, Precision};
    use crate::geometry::{Classification, Inner, Relation};
    use crate::lab::draw::{Draw, WorldScale};
    use crate::lab::pair::{EMPTY_ROW, Kind};

    /// The right verdict for a pair that has been related already. `exactly` gives its outlines and
    /// ε, for the one thing that a relation leaves open: whether a thin shape that touches another
    /// lies in it.
    fn of_relation(
        asks: Question,
        found: Classification,
        exactly: impl Fn() -> ([Outline<Rational>; 2], Rational),
    ) -> Option<bool> {
        asks.answer(&mut |measure| match (measure, found.relation, found.inner) {
            (_, Relation::Separate, _) => Band::Above,
            (Measure::Gap, Relation::Touching, None) => Band::Within,
            (Measure::Gap, ..) => Band::Below,
            (Measure::Reach(_), Relation::Touching, None) => {
                let (outlines, epsilon) = exactly();
                exact_band(&outlines, measure, &epsilon)
            }
            (Measure::Reach(0), _, Some(Inner::Second))
            | (Measure::Reach(1), _, Some(Inner::First))
            | (_, _, None) => Band::Above,
            (_, Relation::Touching, _) => Band::Within,
            _ => Band::Below,
        })
    }

    #[test]
    fn the_three_ways_to_the_right_verdict_agree_for_every_shape_and_question() {
        let pairings = Kind::ALL.into_iter().flat_map(|a| Kind::ALL.map(|b| [a, b]));
        for (seed, kinds) in pairings.enumerate() {
            let layout = PairLayout::new(kinds, [Origin::Centre, Origin::Corner][seed % 2]);
            let mut draw = Draw::new(layout, Precision::F64, EMPTY_ROW, seed as u64);
            let world = WorldScale::new(300.0, [2.0, 5.0]);
            let mut rows: Vec<_> = (0..12).filter_map(|_| draw.round(0.5)).collect();
            rows.extend(Measure::ALL.into_iter().filter_map(|at| draw.tangent(&world, at, 0.0)));
            for (row, epsilon) in rows.iter().zip([0.0, 0.5, 0.0].into_iter().cycle()) {
                let exact = || ([0, 1].map(|k| layout.outline(row, k)), Rational::of(epsilon));
                let (outlines, tolerance) = exact();
                let found = outlines[0].relate(&outlines[1], &tolerance);
                for asks in Question::ALL {
                    let wanted = of_relation(asks, found, exact);
                    assert_eq!(asks.of_outlines(&outlines, &tolerance), wanted, "{asks:?} {row:?}");
                    let quick = asks.of_row(&layout, row, epsilon).map(|(wanted, _)| wanted);
                    assert_eq!(quick, wanted, "{kinds:?} {asks:?} {row:?}");
                }
            }
        }
    }
}
