//! The side of a core that faces another shape, seen along their normal.

use std::hint::select_unpredictable;

use glam::DVec2;

use crate::geometry::{Core, Figure};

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
}

/// The ends of the core's side that faces a direction most squarely, from the figure's position.
/// For a point, both are that point.
#[inline]
pub(super) fn facing_side(figure: &Figure, direction: DVec2) -> [DVec2; 2] {
    match figure.core() {
        Core::Point => [DVec2::ZERO; 2],
        Core::Box(size) => {
            let local = figure.to_local(direction);
            let (u, v) = (figure.axis() * (size.x * 0.5), figure.axis().perp() * (size.y * 0.5));
            let (middle, along) = if local.x.abs() > local.y.abs() {
                (u * local.x.signum(), v)
            } else {
                (v * local.y.signum(), u)
            };
            [middle - along, middle + along]
        }
        Core::Hull(hull) => {
            // It is one of the two that meet at the furthest corner.
            let (local, count) = (figure.to_local(direction), hull.corner_count());
            let further = |a: usize, b: usize| {
                select_unpredictable((hull.corner(b) - hull.corner(a)).dot(local) > 0.0, b, a)
            };
            let tip = (1..count).fold(0, further);
            let before = if tip == 0 { count - 1 } else { tip - 1 };
            let faces_more = hull.normal(before).dot(local) > hull.normal(tip).dot(local);
            let side = select_unpredictable(faces_more, before, tip);
            [side, if side + 1 == count { 0 } else { side + 1 }]
                .map(|k| figure.to_world(hull.corner(k)))
        }
    }
}
