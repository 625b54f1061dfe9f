//! The cast for any pair of shapes: the path of their offset, against their Minkowski difference.

use super::{Landing, NEVER, RelativeMotion};
use crate::geometry::query::minkowski::Difference;

impl RelativeMotion {
    pub(super) fn time_to_difference(&self, difference: &Difference) -> f64 {
        if difference.radius > 0.0 {
            self.time_to_rounded(difference)
        } else {
            self.hit_of_sharp(difference).map_or(NEVER, |(time, _)| time)
        }
    }

    /// When the path comes within the radius of a side or of a corner.
    pub(in crate::geometry::query) fn time_to_rounded(&self, difference: &Difference) -> f64 {
        let radius = difference.radius;
        let is_clear = difference.separation(self.offset) > radius;
        let depth = self.depth(if is_clear { 0.0 } else { difference.nearest(self.offset).gap });
        let mut first = NEVER;
        for side in &difference.sides {
            let gap = side.separation(self.offset) - radius;
            if let Some(Landing { hit, sunk }) = self.landing(side.normal, gap, depth) {
                let alongside = |t: &f64| side.is_alongside(self.at(*t));
                first = [hit, sunk].into_iter().find(alongside).map_or(first, |t| t.min(first));
            }
        }
        // A straight path that meets a side has not met a corner before.
        if first < NEVER && self.is_straight() {
            return first;
        }
        difference.corners().fold(first, |first, corner| {
            first.min(Self { offset: self.offset - corner, ..*self }.time_to_circle(radius))
        })
    }

    /// For shapes with no radius, of which one has an area. Gives the time of the hit, and the
    /// index of the side by which the path enters.
    pub(in crate::geometry::query) fn hit_of_sharp(
        &self,
        difference: &Difference,
    ) -> Option<(f64, usize)> {
        let separation_at = |t: f64| difference.separation(self.at(t));
        let depth = self.depth(difference.separation(self.offset));
        let mut best: Option<(f64, usize)> = None;
        for (k, side) in difference.sides.iter().enumerate() {
            let gap = side.separation(self.offset);
            let Some(Landing { hit, sunk }) = self.landing(side.normal, gap, depth) else {
                continue;
            };
            if separation_at(sunk) <= self.slop / 4.0 - depth {
                // At a shallow angle, the path can cross the side's line well before the side.
                let time = if separation_at(hit) <= self.slop { hit } else { sunk };
                best = best.filter(|&(earlier, _)| earlier <= time).or(Some((time, k)));
            }
        }
        best
    }
}
