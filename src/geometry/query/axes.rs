//! Separating axes: the directions along which two figures' shadows may be apart.

use glam::DVec2;

use crate::geometry::Figure;

/// A direction that may part two figures.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeparatingAxis {
    /// A unit vector that points from the first figure's side to the second's.
    pub normal: DVec2,
    /// The gap between the two shadows on this axis; negative where they overlap.
    pub separation: f64,
    /// The distance between the positions, along the axis, at which the shadows just meet.
    pub span: f64,
}

/// The first box's two axes, then the second's. Any other core counts as a box of no size.
#[inline]
pub(crate) fn box_axes(first: &Figure, second: &Figure) -> [SeparatingAxis; 4] {
    let offset = second.position() - first.position();
    let [a, b] = [first, second].map(|figure| figure.shape().size().unwrap_or_default() * 0.5);
    let turn = first.to_local(second.axis()).abs();
    let across = DVec2::new(turn.y, turn.x);
    let axis = |direction: DVec2, span: f64| {
        let along = direction.dot(offset);
        SeparatingAxis { normal: direction * along.signum(), separation: along.abs() - span, span }
    };
    [
        axis(first.axis(), a.x + b.dot(turn)),
        axis(first.axis().perp(), a.y + b.dot(across)),
        axis(second.axis(), b.x + a.dot(turn)),
        axis(second.axis().perp(), b.y + a.dot(across)),
    ]
}
