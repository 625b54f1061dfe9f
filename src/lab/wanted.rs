//! The one rule for the right verdict. `check`, `classify`, `advise` and the window all ask here.

use super::draw::WorldScale;
use super::question::{Measure, Question};
use super::subject::Subject;
use super::truth::{Gauge, band, exact_length};
use crate::formula::row::EPS;
use crate::geometry::Outline;
use crate::geometry::number::{Exact, Number, Rational, Wide};
use crate::geometry::query::Band;

/// Shapes that were meant to touch may be off by this many floats, and by this many of the last place
/// that they were logged to, but by no more than this share of the smaller one's size.
const FLOATS: f64 = 8.0;
const PLACES: f64 = 2.5;
const SHARE: f64 = 0.05;
/// The error of a sweep's gap in wide floats is below this share of the largest length involved.
const DOUBT_SHARE: f64 = 1e-20;

/// A pair in numbers that need not be floats, such as the decimals that were typed.
pub(crate) struct Written<'a> {
    pub outlines: &'a [Outline<Rational>; 2],
    /// A whole row. If it is empty, ε and the extra inputs are as they are stored.
    pub inputs: &'a [Exact],
    /// If the shapes were meant to touch, the value of the last decimal place of their coordinates.
    pub meant_to_touch: Option<f64>,
}

impl Subject<'_> {
    /// The right verdict for the stored numbers.
    ///
    /// There is none for `responds`, where only the velocities count, nor for `as-exact` after a
    /// division by zero. Nor is there for a push or a sweep of shapes that only just touch, nor
    /// for shapes that are apart under a test that presumes they overlap, nor for sizes that differ
    /// where it has one number for both.
    pub fn wanted(&self, asks: Question, row: &[f64]) -> Option<bool> {
        Some(self.wanted_within(asks, row)?.0)
    }

    /// [`Self::wanted`], and how far either shape can move before that may change.
    pub fn wanted_within(&self, asks: Question, row: &[f64]) -> Option<(bool, f64)> {
        let epsilon = self.held_to(row);
        match asks {
            _ if !self.equal_sizes().hold(row) => None,
            Question::AsExact => Some((self.code()?.formula().exact_verdict(row)?, 0.0)),
            Question::Responds => None,
            _ if asks.is_swept() => self.swept_verdict(asks, row),
            _ => self.still_verdict(asks, |asks| asks.of_row(&self.layout, row, epsilon)),
        }
    }

    /// The right verdict for a pair as it was written. `row` has its stored numbers.
    pub fn wanted_of(&self, asks: Question, row: &[f64], written: &Written) -> Option<bool> {
        let Written { outlines, inputs, .. } = *written;
        if let Some(boundary) = self.meant_boundary(asks, row, written) {
            if asks != Question::AsExact {
                return asks.near(boundary, Band::Within);
            }
            // A test that is held to itself is to say what it would with ample tolerance.
            let mut row = row.to_vec();
            row[EPS] = row[EPS].max(self.world_of(&row).clear_gap());
            return self.wanted(asks, &row);
        }
        let epsilon = match inputs.get(EPS) {
            Some(epsilon) if self.is_tolerant => epsilon.clone().into(),
            _ => Rational::of(self.held_to(row)),
        };
        match asks {
            Question::AsExact if !inputs.is_empty() => {
                self.code()?.formula().unrounded_verdict(inputs)
            }
            Question::AsExact | Question::Responds => self.wanted(asks, row),
            _ if asks.is_swept() => self.exact_sweep(asks, row, outlines),
            _ => Some(
                self.still_verdict(asks, |asks| {
                    Some((asks.of_outlines(outlines, &epsilon)?, 0.0))
                })?
                .0,
            ),
        }
    }

    /// The way in which the shapes were meant to touch, if they were and are near enough to it.
    pub fn meant_boundary(
        &self,
        asks: Question,
        row: &[f64],
        written: &Written,
    ) -> Option<Measure> {
        let last_place = written.meant_to_touch.filter(|_| self.turns_at_contact(asks))?;
        let WorldScale { extent, sizes: [a, b], .. } = self.world_of(row);
        let floats = FLOATS * self.precision.spacing(extent.max(a).max(b));
        let leeway = floats + (PLACES * last_place).min(SHARE * a.min(b));
        let mut boundaries = asks.boundaries().iter().copied();
        boundaries.find(|&boundary| exact_length(written.outlines, boundary).abs() <= leeway)
    }

    /// Whether the test is asked only of shapes that overlap, as it leaves the hit test to its caller.
    pub fn presumes_overlap(&self, asks: Question) -> bool {
        matches!(asks, Question::Penetrating | Question::PushesOut)
            && self.code().and_then(|code| code.function()).is_some_and(|it| it.presumes_overlap)
    }

    /// Whether the right verdict turns where the shapes touch, as that of a swept test does not.
    pub fn turns_at_contact(&self, asks: Question) -> bool {
        asks.is_of_places() || (asks == Question::AsExact && self.is_about_contact())
    }

    /// How far a pair is from the nearest place where the right verdict changes.
    pub fn distance(&self, asks: Question, row: &[f64]) -> f64 {
        match asks.is_swept() {
            true => self.swept_gap(asks, row).abs(),
            false => Gauge::new(&self.layout, row).nearest(asks).1.abs(),
        }
    }

    /// The least gap on the way, in wide floats.
    pub fn swept_gap(&self, asks: Question, row: &[f64]) -> f64 {
        let outlines = [0, 1].map(|shape| self.layout.outline::<Wide>(row, shape));
        self.path(asks, row).least_gap(&outlines, |[a, b]| a.gap(b).to_f64())
    }

    fn world_of(&self, row: &[f64]) -> WorldScale {
        WorldScale::new(self.layout.extent(row), self.layout.sizes(row))
    }

    fn still_verdict(
        &self,
        asks: Question,
        answer: impl Fn(Question) -> Option<(bool, f64)>,
    ) -> Option<(bool, f64)> {
        let found = answer(asks)?;
        let is_tie = asks == Question::PushesOut && answer(Question::TouchingOutside)?.0;
        (!is_tie && (found.0 || !self.presumes_overlap(asks))).then_some(found)
    }

    fn swept_verdict(&self, asks: Question, row: &[f64]) -> Option<(bool, f64)> {
        let (layout, epsilon) = (&self.layout, self.held_to(row));
        let doubt = DOUBT_SHARE * (layout.scale(row) + self.path(asks, row).vector().length());
        let start = match asks.starts_apart() {
            true => Gauge::new(layout, row).length(Measure::Gap) - epsilon - doubt,
            false => f64::INFINITY,
        };
        let gap = self.swept_gap(asks, row);
        let clear = (gap.abs() * (1.0 - f64::EPSILON) - epsilon - doubt).min(start);
        if clear > 0.0 && gap.is_finite() {
            return Some((gap < 0.0, clear));
        }
        let outlines = [0, 1].map(|shape| layout.outline(row, shape));
        doubt.is_finite().then(|| Some((self.exact_sweep(asks, row, &outlines)?, 0.0)))?
    }

    fn exact_sweep(
        &self,
        asks: Question,
        row: &[f64],
        outlines: &[Outline<Rational>; 2],
    ) -> Option<bool> {
        let (gap, epsilon) = (|pair: &_| exact_length(pair, Measure::Gap), self.held_to(row));
        let path = Some(self.path(asks, row)).filter(|path| path.vector().is_finite())?;
        match band(path.least_gap(outlines, gap), epsilon) {
            _ if asks.starts_apart() && gap(outlines) <= epsilon => None,
            Band::Within => None,
            band => Some(band == Band::Below),
        }
    }
}
