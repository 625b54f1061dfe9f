//! The part of a shape that is in view, at any zoom.
//!
//! A convex shape is all that lies behind each of its tangent lines. The view starts as a square,
//! and is cut by the tangents along the edges, by a ring of them for a round shape, and by a fine
//! fan where an arc is far larger than the view. Only the distance to each line needs more bits
//! than an `f64` has.

use std::f64::consts::TAU;

use glam::DVec2;

use crate::geometry::number::{Number, Wide, dot};

/// With this many tangents, a circle four times the size of the view is round to within a pixel.
const RING: i32 = 256;
const FAN: i32 = 24;

fn rough(vector: &[Wide; 2]) -> DVec2 {
    DVec2::from(vector.map(|part| part.high))
}

/// The same direction, about one long.
fn shortened(vector: [Wide; 2]) -> Option<[Wide; 2]> {
    let factor = rough(&vector).abs().max_element().recip();
    factor.is_finite().then(|| vector.map(|part| part.mul(&Wide::of(factor))))
}

/// The part of a convex polygon in which `normal · point` is at most `limit`.
fn cut(polygon: &[DVec2], normal: DVec2, limit: f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let [here, there] = [from, to].map(|point| point.dot(normal) - limit);
        kept.extend((here <= 0.0).then_some(from));
        kept.extend(
            ((here <= 0.0) != (there <= 0.0)).then(|| from.lerp(to, here / (here - there))),
        );
    }
    kept
}

/// Every point within `radius` of the hull of `corners` as that moves along `path`, and within `view` of the origin along
/// each axis, as a polygon that runs anticlockwise.
pub(super) fn silhouette(corners: &[[Wide; 2]], radius: f64, path: DVec2, view: f64) -> Vec<DVec2> {
    let turned = |[x, y]: [Wide; 2]| [y, x.neg()];
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let mut normals: Vec<_> = edges
        .filter_map(|(from, to)| shortened(turned([0, 1].map(|k| to[k].sub(&from[k])))))
        .collect();
    let sides = [path, -path].into_iter().map(|way| way.perp().to_array().map(Wide::of));
    normals.extend(sides.filter_map(shortened));
    let moved = corners.iter().map(|corner| [0, 1].map(|k| corner[k].add(&Wide::of(path[k]))));
    let corners: Vec<_> =
        corners.iter().copied().chain(moved.filter(|_| path != DVec2::ZERO)).collect();
    let ring = if radius > 0.0 { RING } else { 4 };
    normals.extend(
        (0..ring).map(|k| {
            DVec2::from_angle(TAU * f64::from(k) / f64::from(ring)).to_array().map(Wide::of)
        }),
    );
    let outward = corners.iter().filter_map(|corner| shortened(corner.map(|part| part.neg())));
    for outward in outward.filter(|_| radius > view) {
        normals.extend((-FAN..=FAN).map(|k| {
            let slope = Wide::of(2.0 * view / radius * f64::from(k) / f64::from(FAN));
            [0, 1].map(|axis| outward[axis].add(&turned(outward)[axis].mul(&slope)))
        }));
    }
    let square =
        [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(|it| view * DVec2::from(it));
    normals.iter().fold(square.into(), |polygon, normal| {
        // One step of Newton's method doubles the bits of the normal's length.
        let length = Wide::of(rough(normal).length());
        let left_over = dot(normal, normal).sub(&length.mul(&length)).high / (2.0 * length.high);
        let rounding = Wide::of(radius).mul(&length.add(&Wide::of(left_over)));
        let limits = corners.iter().map(|corner| dot(corner, normal).add(&rounding).high);
        cut(&polygon, rough(normal), limits.fold(f64::NEG_INFINITY, f64::max))
    })
}
