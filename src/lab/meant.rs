//! The right verdict for shapes that were meant to touch, but were rounded before they were seen.

use super::code::Code;
use super::draw::World;
use super::question::{Measure, Question};
use super::truth::exact_length;
use crate::formula::Precision;
use crate::formula::row::EPS;
use crate::geometry::Outline;
use crate::geometry::number::Rational;
use crate::geometry::query::Band;

/// Such shapes may be off by this many floats, and by this many of the last place that they were
/// logged to, but by no more than this share of the smaller one's size.
const FLOATS: f64 = 8.0;
const PLACES: f64 = 2.5;
const SHARE: f64 = 0.05;

/// A pair that was meant to touch.
pub(crate) struct Meant {
    pub asks: Question,
    /// One that just holds the pair.
    pub world: World,
    pub precision: Precision,
    /// The value of the last decimal place that its coordinates are written to.
    pub last_place: f64,
}

impl Meant {
    /// The way of touching that the shapes are near enough to, if there is one.
    pub fn boundary(&self, outlines: &[Outline<Rational>; 2]) -> Option<Measure> {
        let World { extent, sizes: [a, b], .. } = self.world;
        let floats = FLOATS * self.precision.spacing(extent.max(a).max(b));
        let leeway = floats + (PLACES * self.last_place).min(SHARE * a.min(b));
        let mut boundaries = self.asks.boundaries().iter().copied();
        boundaries.find(|&boundary| exact_length(outlines, boundary).abs() <= leeway)
    }

    /// The right verdict for a pair on that boundary. A test that is held to itself is to say what
    /// it would with ample tolerance.
    pub fn verdict(&self, boundary: Measure, code: Option<&Code>, row: &[f64]) -> Option<bool> {
        if self.asks != Question::AsExact {
            return self.asks.near(boundary, Band::Within);
        }
        let mut row = row.to_vec();
        row[EPS] = row[EPS].max(self.world.clear_gap());
        code?.formula().exact_verdict(&row)
    }
}
