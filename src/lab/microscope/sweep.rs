//! Where a swept test's shapes go, and how near they come.

use glam::DVec2;

use crate::formula::row::EXTRAS;
use crate::geometry::gap;
use crate::lab::Case;
use crate::lab::reader::ExtraKind;

/// Each round leaves two thirds of the path, so these leave 1e-14 of it.
const ROUNDS: usize = 80;

impl Case {
    /// How far each shape moves in the step that a swept test looks at. A ray has no end, and is
    /// followed until it is well past the other shape.
    pub fn paths(&self) -> [DVec2; 2] {
        let Some(judge) = self.judge().ok().filter(|judge| judge.code.is_swept()) else {
            return [DVec2::ZERO; 2];
        };
        let (mut paths, mut ray, mut time) = ([DVec2::ZERO; 2], DVec2::ZERO, 1.0);
        for (extra, &value) in judge.code.extras().iter().zip(&self.row()[EXTRAS..]) {
            match extra.kind {
                ExtraKind::Velocity { shape, axis: axis @ ..2 } => {
                    paths[shape.unwrap_or(0)][axis] = value
                }
                ExtraKind::Direction { axis: axis @ ..2 } => ray[axis] = value,
                ExtraKind::Time => time = value,
                _ => {}
            }
        }
        let [first, second] = self.pair().figures(self.precision());
        let past =
            first.centroid().distance(second.centroid()) + 4.0 * self.pair().largest_radius();
        [paths[0] * time + ray.normalize_or_zero() * past, paths[1] * time]
    }

    /// The first shape's path as the second sees it. It is zero unless the test is swept.
    pub fn relative_path(&self) -> DVec2 {
        let [first, second] = self.paths();
        first - second
    }

    /// How far along its relative path the first shape is when the gap is least, and that gap.
    pub fn closest_approach(&self) -> Option<(DVec2, f64)> {
        let path = Some(self.relative_path()).filter(|&path| path != DVec2::ZERO)?;
        let [first, second] = self.pair().figures(self.precision());
        let gap_at = |share: f64| gap(&first.moved(share * path), &second);
        // The gap of two convex shapes is convex along a line, so a ternary search finds its least.
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..ROUNDS {
            let third = (high - low) / 3.0;
            if gap_at(low + third) <= gap_at(high - third) {
                high -= third;
            } else {
                low += third;
            }
        }
        Some((low * path, gap_at(low))).filter(|(_, gap)| gap.is_finite())
    }
}
