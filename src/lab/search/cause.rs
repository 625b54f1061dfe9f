//! Why a test is wrong about a pair.
//!
//! A test that can be read is run in exact arithmetic, with next to no tolerance: if it is still
//! wrong, its logic is. If it is right there, rounding is the cause, and the test is unstable where that
//! reaches far from any boundary. A program cannot be run so. Its logic is blamed only where no rounding
//! could have reached, or at a tie whose arithmetic has no reason to round.

use glam::DVec2;

use super::Search;
use crate::formula::Precision;
use crate::formula::row::EPS;
use crate::lab::draw::CLEAR_SHARE;
use crate::lab::pair::{PairLayout, Row};
use crate::lab::question::Question;

/// A length below this share of the pair's size is an exact tie.
pub(super) const TIE: f64 = 1e-20;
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

/// A pair is far from a boundary beyond this share of its size, if its numbers are at most so many
/// times its smaller shape. Further out, any test that multiplies two coordinates loses that much.
const FAR: f64 = 0.05;
const NEAR_THE_ORIGIN: f64 = 100.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    Logic,
    Unstable,
    Rounding,
    /// The test's band is not ε wide, as when its ε is an area.
    Tolerance,
}

fn is_round(layout: &PairLayout, row: &Row) -> bool {
    let largest = layout.lengths().map(|input| row[input].abs()).fold(f64::MIN_POSITIVE, f64::max);
    let grain = libm::exp2(libm::log2(largest / MOST_GRAINS).ceil());
    layout.lengths().all(|input| row[input] % grain == 0.0)
}

/// Whether every edge lies along an axis and is a power of two long, so that dividing by its
/// length rounds nothing.
fn has_plain_edges(layout: &PairLayout, row: &Row) -> bool {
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

    /// The size of the largest numbers in play, and that of the smaller shape.
    fn scales(&self, row: &Row) -> [f64; 2] {
        let (layout, least) = (&self.subject.layout, self.subject.layout.least_size(row));
        let is_bounded = self.asks.is_swept() && !self.asks.is_ray();
        let path =
            if is_bounded { self.subject.path(self.asks, row).vector().length() } else { 0.0 };
        [layout.scale(row) + path, if least > 0.0 { least } else { self.plan.unit }]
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
        let [largest, least] = self.scales(row);
        // A direction that is along no axis is stored with a length that is not quite 1.
        let motion = &self.subject.motion;
        let is_slanted = motion.velocity(row, motion.mover).cmpne(DVec2::ZERO).all();
        let stretch =
            f64::from(motion.is_direction && is_slanted) * self.subject.precision.spacing(1.0);
        let leeway = CONSTANTS * size + 4.0 * stretch * largest * largest / least;
        // Another tolerance may be an area, as a divisor's guard is. It reaches further in tiny shapes.
        let reach = 4.0 * (self.plan.unit / least).max(1.0);
        let leeway = others.fold(leeway, |most, other| most.max(reach * other));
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
            // It divides by zero, or takes the root of a negative number. That is its own doing,
            // unless it comes from the stretch.
            (_, None) if stretch == 0.0 => self.cause_from_outside(row),
            (_, Some(true)) if self.subject.is_tolerant => Cause::Tolerance,
            _ if distance <= CLEAR_SHARE * size + 4.0 * self.subject.held_to(row) => {
                Cause::Rounding
            }
            // An integer has overflowed.
            _ if code.takes_integers() => Cause::Logic,
            _ if largest <= NEAR_THE_ORIGIN * least && (is_round || distance > FAR * size) => {
                Cause::Unstable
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
        let ([a, b], [largest, least]) = (layout.sizes(row), self.scales(row));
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
