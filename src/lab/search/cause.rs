//! Why a test is wrong about a pair.
//!
//! A test that can be read is run in exact arithmetic, with next to no tolerance: if it is still
//! wrong, its logic is. A program cannot be run so. Its logic is blamed only where no rounding
//! could have reached, or at a tie whose arithmetic has no reason to round.

use super::Search;
use crate::formula::Precision;
use crate::formula::row::EPS;
use crate::geometry::query::Band;
use crate::lab::draw::CLEAR_SHARE;
use crate::lab::pair::{Kind, Layout, Row};
use crate::lab::question::{Measure, Question};
use crate::lab::truth::{Gauge, band};

/// A length below this share of the pair's size is an exact tie.
const TIE: f64 = 1e-20;
/// An error of this share of the pair's size can come from a rounded constant, such as 3.14159.
pub(in crate::lab) const CONSTANTS: f64 = 1e-5;
/// Scaling ε by this leaves a test its ties and no band to speak of.
pub(in crate::lab) const NO_BAND: f64 = 1.0 / (1_u64 << 40) as f64;
/// The root of a difference of squares keeps only half of its bits: about this share in `f32`.
const HALF_THE_BITS: f64 = 1e-3;
/// Round numbers are whole multiples of one power of two, and at most this many of it.
const MOST_GRAINS: f64 = 256.0;
/// A program may have a tolerance of its own that it does not tell, up to this share of a unit.
const UNTOLD_TOLERANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Logic,
    Rounding,
    /// The test's band is not ε wide, as when its ε is an area.
    Tolerance,
}

/// How the shapes of a failing pair lie. A shape is 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Situation {
    Apart,
    /// Apart, though the boxes around them overlap.
    OffACorner,
    Touching,
    /// Two segments that meet, and are parallel.
    InLine,
    Overlapping,
    Inside(usize),
    TouchingInside(usize),
    Coinciding,
    NearATie,
}

impl Situation {
    pub fn of(layout: &Layout, row: &Row) -> Self {
        let (gauge, [a, b]) = (Gauge::new(layout, row), layout.sizes(row));
        match Measure::ALL.map(|measure| band(gauge.length(measure), TIE * (a + b))) {
            [Band::Above, ..] => {
                let offset = layout.centre(row, 1) - layout.centre(row, 0);
                let span = layout.half_size(row, 0) + layout.half_size(row, 1);
                let has_corners = layout.has_boxes() && !layout.is_turned(row);
                if has_corners && offset.abs().cmple(span).all() {
                    Self::OffACorner
                } else {
                    Self::Apart
                }
            }
            [Band::Within, ..] if are_parallel_segments(layout, row) => Self::InLine,
            [Band::Within, ..] => Self::Touching,
            [_, Band::Below, _] => Self::Inside(0),
            [_, _, Band::Below] => Self::Inside(1),
            [_, Band::Within, Band::Within] => Self::Coinciding,
            [_, Band::Within, _] => Self::TouchingInside(0),
            [_, _, Band::Within] => Self::TouchingInside(1),
            _ => Self::Overlapping,
        }
    }
}

fn are_parallel_segments(layout: &Layout, row: &Row) -> bool {
    let along = |shape| layout.points(row, shape)[1] - layout.points(row, shape)[0];
    layout.kinds == [Kind::Segment; 2] && along(0).perp_dot(along(1)) == 0.0
}

fn is_round(layout: &Layout, row: &Row) -> bool {
    let largest = layout.lengths().map(|input| row[input].abs()).fold(f64::MIN_POSITIVE, f64::max);
    let grain = libm::exp2(libm::log2(largest / MOST_GRAINS).ceil());
    layout.lengths().all(|input| row[input] % grain == 0.0)
}

/// Whether every edge lies along an axis and is a power of two long, so that dividing by its
/// length rounds nothing.
fn has_plain_edges(layout: &Layout, row: &Row) -> bool {
    (0..2).all(|shape| {
        let points = layout.points(row, shape);
        points.iter().zip(points.iter().cycle().skip(1)).all(|(&from, &to)| {
            let edge = (to - from).abs();
            edge.min_element() == 0.0 && libm::frexp(edge.max_element()).0 == 0.5
        })
    })
}

impl Search<'_> {
    pub(super) fn is_tie(&self, row: &Row) -> bool {
        let [a, b] = self.subject.layout.sizes(row);
        self.distance(row) <= TIE * (a + b)
    }

    pub(super) fn cause(&self, row: &Row, wanted: bool) -> Cause {
        if self.asks == Question::AsExact {
            return Cause::Rounding;
        }
        let Some(code) = self.subject.code() else { return self.cause_from_outside(row) };
        let (layout, distance) = (&self.subject.layout, self.distance(row));
        let (size, is_round) =
            (layout.sizes(row).into_iter().fold(0.0, f64::max), is_round(layout, row));
        // A turn is rounded, so it makes no exact tie.
        let is_round_tie = is_round && self.is_tie(row) && !layout.is_turned(row);
        let others = code.function().into_iter().flat_map(|function| {
            let all = function.tolerances.iter().enumerate();
            all.filter(|(index, _)| Some(*index) != function.driven).map(|(_, it)| it.value.value())
        });
        let leeway = others.fold(CONSTANTS * size, |most, other| most.max(4.0 * other));
        let is_exactly_wrong = |row: &Row| Some(code.formula().exact_verdict(row)? != wanted);
        if !is_round_tie && distance <= leeway {
            return Cause::Rounding;
        }
        let mut strict = *row;
        if self.subject.is_tolerant {
            strict[EPS] *= NO_BAND;
        }
        let is_wanted_still = self.subject.wanted(self.asks, &strict) == Some(wanted);
        match (is_exactly_wrong(&strict), is_exactly_wrong(row)) {
            (Some(true), _) if is_wanted_still => Cause::Logic,
            // It divides by zero, or takes the root of a negative number.
            (_, None) => self.cause_from_outside(row),
            (_, Some(true)) if self.subject.is_tolerant => Cause::Tolerance,
            // Such as the root of a number that rounds to just below zero, or an integer that overflows.
            _ if (is_round || code.takes_integers())
                && distance > CLEAR_SHARE * size + 4.0 * self.subject.held_to(row) =>
            {
                Cause::Logic
            }
            _ => Cause::Rounding,
        }
    }

    fn cause_from_outside(&self, row: &Row) -> Cause {
        let (layout, epsilon) = (&self.subject.layout, self.subject.held_to(row));
        let is_round = is_round(layout, row);
        if self.is_tie(row) {
            let is_plain = is_round && !layout.is_turned(row) && has_plain_edges(layout, row);
            return if is_plain { Cause::Logic } else { Cause::Rounding };
        }
        let ([a, b], least) = (layout.sizes(row), layout.least_size(row));
        let (largest, least) =
            (layout.extent(row) + a + b, if least > 0.0 { least } else { self.plan.unit });
        // The program may work in f32 whatever it is sent, and may square its coordinates.
        let squares = 8.0 * Precision::F32.spacing(largest * largest) / least;
        let rounding = squares.max(HALF_THE_BITS * largest);
        // Its ε may be a length, an area, or a detour, whose band is a thin ellipse.
        let band = (4.0 * epsilon).max(2.0 * (epsilon * (a + b).max(1.0)).sqrt());
        let untold = if is_round { 0.0 } else { UNTOLD_TOLERANCE * self.plan.unit };
        if self.distance(row) > rounding.max(band).max(untold) {
            Cause::Logic
        } else {
            Cause::Rounding
        }
    }
}
