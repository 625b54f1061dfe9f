//! The geometry of the microscope: a frame at the contact, and a map of verdicts around it.

mod contour;
mod lens;
mod map;

pub(crate) use contour::Contours;
pub(crate) use lens::Lens;
pub(crate) use map::{Outcome, VerdictMap};

use glam::DVec2;

use super::{Pair, Precision};
use crate::geometry::Outline;
use crate::geometry::number::Wide;

/// Measures a stored pair with its second shape put anywhere, even between two `f64` positions.
struct Gauge([Outline<Wide>; 2]);

impl Gauge {
    fn new(pair: &Pair, precision: Precision) -> Self {
        Self(pair.figures(precision).each_ref().map(Outline::of))
    }

    /// Puts the second shape's centre at `anchor + offset`.
    fn place(&mut self, anchor: DVec2, offset: DVec2) {
        self.0[1].position = [0, 1].map(|k| Wide::sum(anchor[k], offset[k]));
    }

    fn gap(&self) -> f64 {
        let [a, b] = &self.0;
        a.gap(b).to_f64()
    }

    /// The lesser of the shapes' reaches out of each other.
    fn reach(&self) -> f64 {
        let [a, b] = &self.0;
        a.reach(b).to_f64().min(b.reach(a).to_f64())
    }
}

/// The verdict map of the 256 × 256 floats around the second shape's centre.
#[cfg(any(test, feature = "bench"))]
pub(crate) fn standard_map(case: &super::Case) -> Option<VerdictMap> {
    let (precision, lens) = (case.precision(), Lens::at_contact(case));
    let axes = [0, 1].map(|k| {
        let half = 300.0 * lens.finest;
        let mut positions = lens.positions(k, -half..half, 0.0, precision);
        let middle = positions.partition_point(|&position| position < lens.anchor[k]);
        positions.drain(..middle.saturating_sub(128));
        positions.truncate(256);
        positions
    });
    Some(VerdictMap::new(case, &case.formula().ok()?, axes))
}
