//! The points of a manifold, once its normal is known.

use glam::DVec2;

use super::joints::Joint;
use super::{ManifoldPoint, facing_side};
use crate::geometry::Figure;
use crate::geometry::query::RelativeMotion;
use crate::geometry::query::minkowski::Difference;

/// A core's facing side, in coordinates across the normal (x) and along it (y).
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The end with the lesser x, and the other.
    pub low: DVec2,
    pub high: DVec2,
}

impl Edge {
    /// `facing` is 1 for the first figure, which faces along the normal, and −1 for the second.
    pub fn of(figure: &Figure, position: DVec2, normal: DVec2, facing: f64, slop: f64) -> Self {
        let [a, b] = facing_side(figure, normal * facing)
            .map(|end| DVec2::new(normal.perp_dot(position + end), normal.dot(position + end)));
        let tip = if (a.y - b.y) * facing >= 0.0 { a } else { b };
        // A side that is seen end on is only the end that is nearer to the other figure.
        let [low, high] = match b.x - a.x {
            width if width.abs() <= slop => [tip; 2],
            width if width > 0.0 => [a, b],
            _ => [b, a],
        };
        Self { low, high }
    }

    pub fn height_at(&self, x: f64) -> f64 {
        let (low, high) = (self.low, self.high);
        if high.x > low.x {
            low.y + (high.y - low.y) * ((x - low.x) / (high.x - low.x))
        } else {
            low.y
        }
    }

    /// Carries a side that lies square to the normal on past its end at `x`, as far as `other` goes.
    fn extend_past(&mut self, x: f64, other: &Self) {
        if x - self.low.x < self.high.x - x {
            self.low.x = self.low.x.min(other.low.x);
        } else {
            self.high.x = self.high.x.max(other.high.x);
        }
    }

    /// How far it is from lying square to the normal.
    fn slope(&self) -> f64 {
        let run = self.high - self.low;
        if run.x > 0.0 { run.y.abs() / run.x } else { f64::INFINITY }
    }
}

/// The points at the ends of the stretch over which the facing sides are opposite each other, with
/// the figures where they will be at `time`. A side that begins at a `joint` is carried on past it,
/// since a corner that is still on the ground will slide onto that side.
pub(super) fn clip(
    difference: &Difference,
    motion: &RelativeMotion,
    normal: DVec2,
    time: f64,
    joint: Option<Joint>,
) -> [Option<ManifoldPoint>; 2] {
    let (first, second, there) = (difference.first, difference.second, motion.at(time));
    let mut a = Edge::of(first, DVec2::ZERO, normal, 1.0, motion.slop);
    let mut b = Edge::of(second, there, normal, -1.0, motion.slop);
    match joint {
        Some(Joint { of_second: false, corner }) => a.extend_past(normal.perp_dot(corner), &b),
        Some(Joint { of_second: true, corner }) => {
            b.extend_past(normal.perp_dot(there + corner), &a)
        }
        None => {}
    }
    let point = |x: f64, on_first: f64, on_second: f64| {
        let (on_first, on_second) = (on_first + first.radius(), on_second - second.radius());
        let at = |y: f64| normal.perp() * x + normal * y;
        let gap = on_second - on_first - normal.dot(motion.velocity) * time;
        Some(ManifoldPoint { arms: [at(on_first), at(on_second) - there], gap })
    };
    let opposite = |x: f64| point(x, a.height_at(x), b.height_at(x));
    let (low, high) = (a.low.x.max(b.low.x), a.high.x.min(b.high.x));
    if low < high {
        [opposite(low), opposite(high)]
    } else if low == high {
        [opposite(low), None]
    } else {
        // They are not opposite yet. The near end of the steeper side will meet the other's line.
        let (of_a, of_b) = if a.high.x < b.low.x { (a.high, b.low) } else { (a.low, b.high) };
        [point(if a.slope() > b.slope() { of_a.x } else { of_b.x }, of_a.y, of_b.y), None]
    }
}
