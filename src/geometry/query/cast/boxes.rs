//! The fast paths for a box against a circle or another box.

use glam::DVec2;

use super::{Cast, Landing, NEVER, RelativeMotion};
use crate::geometry::Figure;
use crate::geometry::extrema::greater;
use crate::geometry::query::box_axes;

impl RelativeMotion {
    /// Of some pairs of opposite sides, a straight path can enter by one of each only.
    fn sides_to_try(&self, pairs: usize) -> usize {
        if self.is_straight() { pairs } else { 2 * pairs }
    }

    /// A circle hits a box when its centre reaches the box grown by its radius: four sides and
    /// four round corners. The motion is that of the centre, in the box's own frame.
    pub(super) fn cast_rounded_box(self, half: DVec2, radius: f64) -> Cast {
        let beyond = self.offset.abs() - half;
        let clearance = beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - radius;
        let (depth, mut first) = (self.depth(clearance), NEVER);
        let against = -self.velocity.signum();
        let sides = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|axis| axis * against);
        for &normal in &sides[..self.sides_to_try(2)] {
            let (across, gap) =
                (normal.perp().abs(), normal.dot(self.offset) - normal.abs().dot(half) - radius);
            if let Some(Landing { hit, sunk }) = self.landing(normal, gap, depth) {
                let alongside = |t: &f64| self.at(*t).dot(across).abs() <= half.dot(across);
                first = [hit, sunk].into_iter().find(alongside).map_or(first, |t| t.min(first));
            }
        }
        // A straight path that meets a side has not met a corner before.
        if first < NEVER && self.is_straight() {
            return Cast { time: first, clearance };
        }
        for corner in [half, -half, half * DVec2::new(1.0, -1.0), half * DVec2::new(-1.0, 1.0)] {
            first = first.min(Self { offset: self.offset - corner, ..self }.time_to_circle(radius));
        }
        Cast { time: first, clearance }
    }

    /// Two boxes overlap when their shadows do on all four of [`box_axes`].
    pub(super) fn cast_boxes(&self, first: &Figure, second: &Figure) -> Cast {
        debug_assert!(first.radius() + second.radius() == 0.0, "a body's box is not rounded");
        let axes = box_axes(&first.at(DVec2::ZERO), &second.at(self.offset));
        let axes = &axes[..if first.axis() == second.axis() { 2 } else { 4 }];
        let clearance = axes.iter().map(|axis| axis.separation).fold(f64::NEG_INFINITY, greater);
        let (depth, mut time) = (self.depth(clearance), NEVER);
        for axis in axes {
            let against = axis.normal * -axis.normal.dot(self.velocity).signum();
            for &normal in &[against, -against][..self.sides_to_try(1)] {
                let gap = normal.dot(self.offset) - axis.span;
                let Some(Landing { hit, sunk }) = self.landing(normal, gap, depth) else {
                    continue;
                };
                let there = self.at(sunk);
                let inside = axes.iter().all(|other| {
                    other.normal.dot(there).abs() - other.span <= self.slop / 4.0 - depth
                });
                if inside && hit < time {
                    time = hit;
                }
            }
        }
        Cast { time, clearance }
    }
}
