//! Separating axes: the directions along which two figures' shadows may be apart.

use std::hint::select_unpredictable;

use glam::DVec2;

use crate::geometry::Figure;
use crate::geometry::{Core, unit};

/// Two unit normals whose cross product is below this lie along one axis.
const PARALLEL: f64 = 1e-12;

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

/// The axis along a unit `normal`, with the first figure behind and the second ahead.
#[inline]
fn axis_along(first: &Figure, second: &Figure, normal: DVec2) -> SeparatingAxis {
    let span = first.extent_along(normal) + second.extent_along(-normal);
    let separation = normal.dot(second.position() - first.position()) - span;
    SeparatingAxis { normal, separation, span }
}

/// The direction from the first core's corner to the second's, for the nearest two corners.
#[inline(always)]
pub(super) fn between_corners(first: &[DVec2], second: &[DVec2], offset: DVec2) -> DVec2 {
    let mut nearest = (f64::INFINITY, offset);
    for &start in first {
        for &end in second {
            let step = end - start + offset;
            let found = (step.length_squared(), step);
            nearest = select_unpredictable(found.0 < nearest.0, found, nearest);
        }
    }
    nearest.1.try_normalize().unwrap_or_else(|| unit(nearest.1))
}

/// Enough axes to decide a pair: the figures are apart if and only if their shadows are apart on
/// one of these.
///
/// They are the normals of the first figure's sides and then of the second's, with a figure's
/// opposite sides sharing one. Unless both figures are sharp-cornered polygons, the last axis runs
/// through the nearest two corners.
pub(crate) fn separating_axes(
    first: &Figure,
    second: &Figure,
) -> impl Iterator<Item = SeparatingAxis> + use<> {
    let is_polygon = |figure: &Figure| figure.radius() == 0.0 && figure.offsets().len() > 2;
    let both_polygons = is_polygon(first) && is_polygon(second);
    if both_polygons && matches!((first.core(), second.core()), (Core::Box(_), Core::Box(_))) {
        return Vec::from(box_axes(first, second)).into_iter();
    }
    let distinct = |figure: &Figure| {
        let normals = figure.normals();
        let is_new =
            |k: &usize| normals[..*k].iter().all(|n| n.perp_dot(normals[*k]).abs() > PARALLEL);
        (0..normals.len()).filter(is_new).map(|k| normals[k]).collect::<Vec<_>>()
    };
    let offset = second.position() - first.position();
    let corners =
        (!both_polygons).then(|| between_corners(&first.offsets(), &second.offsets(), offset));
    let axes = [first, second].into_iter().flat_map(distinct).chain(corners).map(|direction| {
        let [ahead, behind] = [direction, -direction].map(|n| axis_along(first, second, n));
        if ahead.separation >= behind.separation { ahead } else { behind }
    });
    axes.collect::<Vec<_>>().into_iter()
}
