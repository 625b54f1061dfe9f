//! The gap, the normal and the nearest points of a pair.

use glam::DVec2;

use super::number::Bounded;
use super::outline::Length;
use super::{Figure, Outline};

/// A float gap is used when its relative error is proven to be below this.
const GAP_ACCURACY: f64 = 1e-13;
/// A side within this many radians of facing the normal squarely counts as facing it.
const SQUARELY: f64 = 1e-9;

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

/// Measures a pair. The gap has the right sign and 13 or more correct digits however small it
/// is, and is infinite only where the true gap is beyond `f64`.
pub fn proximity(first: &Figure, second: &Figure) -> Proximity {
    // Scaling by a power of two keeps the squares below in range, and changes no digit.
    let magnitude = |f: &Figure| f.centre.abs().max(f.size).max_element().max(f.radius);
    let exponent = libm::frexp(magnitude(first).max(magnitude(second))).1.clamp(-1000, 1000);
    let (down, up) = (libm::scalbn(1.0, -exponent), libm::scalbn(1.0, exponent));
    let scaled = |f: &Figure| Figure {
        centre: f.centre * down,
        size: f.size * down,
        radius: f.radius * down,
        ..*f
    };
    let near = nearest(&scaled(first), &scaled(second));
    Proximity {
        gap: gap(first, second),
        on_first: near.on_first * up,
        on_second: near.on_second * up,
        ..near
    }
}

/// The gap of [`proximity`], alone.
pub(crate) fn gap(first: &Figure, second: &Figure) -> f64 {
    let accurate = |length: &Length<Bounded>| {
        let root = length.square.value.sqrt();
        let root_error = (length.square.error / root).min(length.square.error.sqrt());
        let value = root + length.offset.value;
        let error = root_error + root * f64::EPSILON + length.offset.error;
        (error < value.abs() * GAP_ACCURACY).then_some(value)
    };
    Outline::of(first)
        .gaps(&Outline::of(second), |gaps| {
            gaps.iter().try_fold(f64::INFINITY, |least, gap| Some(least.min(accurate(gap)?)))
        })
        .flatten()
        .unwrap_or_else(|| Outline::of(first).gap(&Outline::of(second)))
}

/// The largest signed distance from any point of `inner` to `outer`.
pub(crate) fn reach(inner: &Figure, outer: &Figure) -> f64 {
    Outline::of(inner).reach(&Outline::of(outer))
}

/// [`proximity`] in plain floats, for figures of ordinary size.
pub(crate) fn nearest(first: &Figure, second: &Figure) -> Proximity {
    let (gap, normal) = match (first.is_round(), second.is_round()) {
        (_, true) => {
            let (distance, normal) = toward(first, second.centre - first.centre);
            (distance - second.radius, normal)
        }
        (true, false) => {
            let (distance, normal) = toward(second, first.centre - second.centre);
            (distance - first.radius, -normal)
        }
        (false, false) => between_rects(first, second),
    };
    let on_first = meeting_point(first, second, normal);
    Proximity { gap, normal, on_first, on_second: on_first + normal * gap }
}

/// The first figure's furthest point along `normal` that is opposite the second's nearest.
pub(crate) fn meeting_point(first: &Figure, second: &Figure, normal: DVec2) -> DVec2 {
    let (tangent, offset) = (normal.perp(), second.centre - first.centre);
    let (low, high) = facing_span(first, normal, tangent);
    let (other_low, other_high) = facing_span(second, -normal, tangent);
    let shift = offset.dot(tangent);
    let middle = (low.max(other_low + shift) + high.min(other_high + shift)) / 2.0;
    first.centre + normal * first.extent_along(normal) + tangent * middle
}

/// The signed distance and the outward normal from a figure to a point, given from its centre.
fn toward(figure: &Figure, offset: DVec2) -> (f64, DVec2) {
    let local = figure.unturn(offset);
    let beyond = local.abs() - figure.half();
    let outside = beyond.max(DVec2::ZERO);
    let (distance, direction) = match outside.length() {
        0.0 if beyond.x >= beyond.y => (beyond.x, DVec2::X),
        0.0 => (beyond.y, DVec2::Y),
        length => (length, outside / length),
    };
    (distance - figure.radius, figure.axis.rotate(direction * local.signum()))
}

/// One of the four directions that can part two rectangles.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeparatingAxis {
    /// A unit vector that points from the first rectangle's side to the second's.
    pub normal: DVec2,
    /// The gap between the two shadows on this axis; negative where they overlap.
    pub separation: f64,
    /// The distance between the centres, along the axis, at which the shadows just meet.
    pub span: f64,
}

/// The first rectangle's two axes, then the second's.
#[inline]
pub(crate) fn separating_axes(first: &Figure, second: &Figure) -> [SeparatingAxis; 4] {
    let offset = second.centre - first.centre;
    let (a, b, turn) = (first.half(), second.half(), first.unturn(second.axis).abs());
    let across = DVec2::new(turn.y, turn.x);
    let axis = |direction: DVec2, span: f64| {
        let along = direction.dot(offset);
        SeparatingAxis { normal: direction * along.signum(), separation: along.abs() - span, span }
    };
    [
        axis(first.axis, a.x + b.dot(turn)),
        axis(first.axis.perp(), a.y + b.dot(across)),
        axis(second.axis, b.x + a.dot(turn)),
        axis(second.axis.perp(), b.y + a.dot(across)),
    ]
}

fn between_rects(first: &Figure, second: &Figure) -> (f64, DVec2) {
    let widest = separating_axes(first, second).into_iter().fold(
        (f64::NEG_INFINITY, DVec2::X),
        |best, axis| {
            if axis.separation > best.0 { (axis.separation, axis.normal) } else { best }
        },
    );
    if widest.0 <= 0.0 {
        return widest;
    }
    let offset = second.centre - first.centre;
    let outward = second.corners().map(|corner| toward(first, offset + corner));
    let inward =
        first.corners().map(|corner| toward(second, corner - offset)).map(|(d, n)| (d, -n));
    let closest =
        outward.into_iter().chain(inward).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or(widest);
    // When the two agree, a side is nearest, and its own normal is the more accurate.
    let rounding = (offset.abs() + first.size + second.size).max_element() * (8.0 * f64::EPSILON);
    if closest.0 <= widest.0 + rounding { widest } else { closest }
}

/// The offset from a figure's centre to its furthest point toward a unit direction, or to the
/// middle of a side that faces that way.
pub(crate) fn support(figure: &Figure, direction: DVec2) -> DVec2 {
    let (low, high) = facing_span(figure, direction, direction.perp());
    direction * figure.extent_along(direction) + direction.perp() * low.midpoint(high)
}

/// Where along `tangent`, from the centre, the figure's furthest part toward `direction` lies.
/// It is an interval when that part is a side.
fn facing_span(figure: &Figure, direction: DVec2, tangent: DVec2) -> (f64, f64) {
    let (facing, along) = (figure.unturn(direction), figure.unturn(tangent) * figure.half());
    (0..2).fold((0.0, 0.0), |(low, high), k| {
        if facing[k].abs() < SQUARELY {
            (low - along[k].abs(), high + along[k].abs())
        } else {
            (low + along[k] * facing[k].signum(), high + along[k] * facing[k].signum())
        }
    })
}
