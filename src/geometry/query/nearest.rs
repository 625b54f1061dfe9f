//! The normal and the nearest points of a pair, in plain floats.

use std::hint::select_unpredictable;

use glam::DVec2;

use super::axes::between_corners;
use super::minkowski::HalfPlanes;
use super::{box_axes, gap};
use crate::geometry::unit;
use crate::geometry::{Boundary, Convex, Core, Figure};

/// Two gaps that differ by less than this share of a pair's size differ only by rounding.
const ROUNDING: f64 = 8.0 * f64::EPSILON;
/// Two to this power, and its reciprocal, are ordinary floats.
const LARGEST_EXPONENT: i32 = 1000;

/// Where two figures are nearest or, if they overlap, deepest.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Proximity {
    /// The distance between the figures or, if they overlap, minus the shortest move that parts
    /// them.
    pub gap: f64,
    /// The unit direction from the first figure to the second; (1, 0) for concentric circles.
    pub normal: DVec2,
    /// The point on the first outline. Where two sides face each other, it is midway along them.
    pub on_first: DVec2,
    /// The point on the second outline: `on_first + gap * normal`.
    pub on_second: DVec2,
}

impl Proximity {
    #[inline]
    fn new(gap: f64, normal: DVec2, on_first: DVec2) -> Self {
        Self { gap, normal, on_first, on_second: on_first + normal * gap }
    }
}

/// The largest magnitude of a coordinate or a side of the core.
#[inline]
fn core_size(figure: &Figure) -> DVec2 {
    match figure.core() {
        Core::Point => DVec2::ZERO,
        Core::Box(size) => *size,
        Core::Hull(hull) => hull.vertices().iter().fold(DVec2::ZERO, |most, at| most.max(at.abs())),
    }
}

/// Measures a pair. The gap has the right sign and 13 or more correct digits however small it
/// is, and is infinite only where the true gap is beyond `f64`.
pub fn proximity(first: &Figure, second: &Figure) -> Proximity {
    // Scaling by a power of two keeps the squares below in range, and changes no digit.
    let magnitude = |f: &Figure| f.position().abs().max(core_size(f)).max_element().max(f.radius());
    let exponent = libm::frexp(magnitude(first).max(magnitude(second))).1;
    let exponent = exponent.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT);
    let (down, up) = (libm::scalbn(1.0, -exponent), libm::scalbn(1.0, exponent));
    let scaled = |f: &Figure| {
        Figure::with_axis(f.shape().scaled(down), f.position() * down, f.angle(), f.axis())
    };
    let near = nearest(&scaled(first), &scaled(second));
    Proximity {
        gap: gap(first, second),
        on_first: near.on_first * up,
        on_second: near.on_second * up,
        ..near
    }
}

/// [`proximity`] in plain floats, for figures of ordinary size.
pub(crate) fn nearest(first: &Figure, second: &Figure) -> Proximity {
    let (gap, normal) = match (first.core(), second.core()) {
        (_, Core::Point) => {
            let (distance, normal) = toward(first, second.position() - first.position());
            (distance - second.radius(), normal)
        }
        (Core::Point, _) => {
            let (distance, normal) = toward(second, first.position() - second.position());
            (distance - first.radius(), -normal)
        }
        (Core::Box(_), Core::Box(_)) => between_boxes(first, second),
        (Core::Box(_) | Core::Hull(_), Core::Box(_) | Core::Hull(_)) => {
            between_hulls(first, second)
        }
    };
    Proximity::new(gap, normal, meeting_point(first, second, normal))
}

/// [`nearest`] with a boundary as the second of the pair. Where the figure is in the solid, the gap
/// is minus the depth of its deepest point.
pub(crate) fn nearest_to_boundary(figure: &Figure, boundary: &Boundary) -> Proximity {
    let position = figure.position();
    match boundary {
        Boundary::Wall(wall) => Proximity::new(
            gap_to_boundary(figure, boundary),
            wall.normal,
            position + figure.support(wall.normal),
        ),
        Boundary::Arena(arena) => {
            let corners = figure.offsets().into_iter().map(|at| position - arena.centre + at);
            let furthest = corners.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
            let furthest = furthest.unwrap_or_default();
            let (gap, normal) =
                (arena.radius - figure.radius() - furthest.length(), unit(furthest));
            Proximity::new(gap, normal, arena.centre + furthest + normal * figure.radius())
        }
    }
}

/// The gap of [`nearest_to_boundary`], alone.
#[inline]
pub(crate) fn gap_to_boundary(figure: &Figure, boundary: &Boundary) -> f64 {
    match boundary {
        Boundary::Wall(wall) => {
            wall.offset - wall.normal.dot(figure.position()) - figure.extent_along(wall.normal)
        }
        Boundary::Arena(_) => nearest_to_boundary(figure, boundary).gap,
    }
}

/// Where `inner` reaches furthest out of `outer`. The gap is that reach, and the normal points out
/// of `outer`, so here it is `on_first` that lies a gap along the normal from `on_second`.
pub(crate) fn furthest_reach(inner: &Figure, outer: &Figure) -> Proximity {
    let corners = inner.vertices().into_iter().map(|corner| nearest(outer, &Figure::point(corner)));
    let furthest = corners.max_by(|a, b| a.gap.total_cmp(&b.gap)).expect("a core has a corner");
    let (gap, normal, on_second) =
        (furthest.gap + inner.radius(), furthest.normal, furthest.on_first);
    Proximity { gap, normal, on_first: on_second + normal * gap, on_second }
}

/// The first figure's furthest point along `normal` that is opposite the second's nearest.
pub(crate) fn meeting_point(first: &Figure, second: &Figure, normal: DVec2) -> DVec2 {
    let (tangent, offset) = (normal.perp(), second.position() - first.position());
    let (low, high) = first.facing_span(normal, tangent);
    let (other_low, other_high) = second.facing_span(-normal, tangent);
    let shift = offset.dot(tangent);
    let middle = (low.max(other_low + shift) + high.min(other_high + shift)) / 2.0;
    first.position() + normal * first.extent_along(normal) + tangent * middle
}

impl Figure {
    /// The signed distance from the outline to a point: negative inside.
    pub(crate) fn distance_to(&self, point: DVec2) -> f64 {
        toward(self, point - self.position()).0
    }
}

/// The signed distance and the outward normal from a figure to a point, given from its position.
#[inline]
pub(super) fn toward(figure: &Figure, offset: DVec2) -> (f64, DVec2) {
    let half = match figure.core() {
        Core::Point => DVec2::ZERO,
        Core::Box(size) => *size * 0.5,
        Core::Hull(_) => return between_hulls(&figure.at(DVec2::ZERO), &Figure::point(offset)),
    };
    let local = figure.to_local(offset);
    let beyond = local.abs() - half;
    let outside = beyond.max(DVec2::ZERO);
    let (distance, direction) = match outside.length() {
        0.0 if beyond.x >= beyond.y => (beyond.x, DVec2::X),
        0.0 => (beyond.y, DVec2::Y),
        length => (length, outside / length),
    };
    (distance - figure.radius(), figure.to_world(direction * local.signum()))
}

/// Of the gap across a side and the gap from a corner, the true one. When the two agree, a side is
/// nearest, and its own normal is the more accurate.
#[inline]
fn side_or_corner(pair: [&Figure; 2], side: (f64, DVec2), corner: (f64, DVec2)) -> (f64, DVec2) {
    let offset = pair[1].position() - pair[0].position();
    let size = (offset.abs() + core_size(pair[0]) + core_size(pair[1])).max_element();
    if corner.0 <= side.0 + size * ROUNDING { side } else { corner }
}

/// The gap and the normal of the first axis with the widest separation.
#[inline]
pub(super) fn widest(axes: impl IntoIterator<Item = (DVec2, f64)>) -> (f64, DVec2) {
    axes.into_iter().fold((f64::NEG_INFINITY, DVec2::X), |best, (normal, separation)| {
        select_unpredictable(separation > best.0, (separation, normal), best)
    })
}

fn between_boxes(first: &Figure, second: &Figure) -> (f64, DVec2) {
    let (separation, normal) =
        widest(box_axes(first, second).map(|axis| (axis.normal, axis.separation)));
    let side = (separation - first.radius() - second.radius(), normal);
    if separation <= 0.0 {
        return side;
    }
    let offset = second.position() - first.position();
    let outward = second.offsets().into_iter().map(|corner| toward(first, offset + corner));
    let inward = first.offsets().into_iter().map(|corner| toward(second, corner - offset));
    let corners = outward
        .map(|(distance, normal)| (distance - second.radius(), normal))
        .chain(inward.map(|(distance, normal)| (distance - first.radius(), -normal)));
    let corner = corners.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(side);
    side_or_corner([first, second], side, corner)
}

/// The gap of convex shapes is their widest separation in any direction. That direction is the
/// normal of a side, or else runs through the nearest two corners.
fn between_hulls(first: &Figure, second: &Figure) -> (f64, DVec2) {
    let (own, other) = (Convex::of(first), Convex::of(second));
    let (offset, radius) = (second.position() - first.position(), own.radius + other.radius);
    let (gap, normal) = widest(HalfPlanes::new(&own, &other).separations(offset));
    let across = between_corners(&own.corners, &other.corners, offset);
    let corner = across.dot(offset) - (own.extent(across) + other.extent(-across));
    side_or_corner([first, second], (gap - radius, normal), (corner - radius, across))
}
