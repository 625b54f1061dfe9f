//! The fast paths for a circle against a circle or a box.

use glam::DVec2;

use super::{Manifold, ManifoldPoint, creeps};
use crate::geometry::query::tolerances::{LOOK_AHEAD, SIDE_NORMAL};
use crate::geometry::query::{RelativeMotion, nearest};
use crate::geometry::{Core, Figure};

/// The time at which to take the normal of two circles whose radii add up to `span`.
#[inline(always)]
fn time_of_normal(motion: &RelativeMotion, span: f64, duration: f64) -> f64 {
    if creeps(motion, duration) {
        return 0.0;
    }
    motion.time_of_approach(span).clamp(0.0, LOOK_AHEAD * duration)
}

#[inline(always)]
pub(super) fn of_circles(radii: [f64; 2], motion: &RelativeMotion, duration: f64) -> Manifold {
    let span = radii[0] + radii[1];
    let there = motion.offset + motion.velocity * time_of_normal(motion, span, duration);
    let normal = there.try_normalize().unwrap_or(DVec2::X);
    let (arms, gap) = ([normal * radii[0], normal * -radii[1]], normal.dot(motion.offset) - span);
    Manifold { normal, points: [Some(ManifoldPoint { arms, gap }), None], between_corners: true }
}

pub(super) fn of_circle_and_box(
    first: &Figure,
    second: &Figure,
    motion: &RelativeMotion,
    duration: f64,
) -> Manifold {
    let first = first.at(DVec2::ZERO);
    let rect = if matches!(first.core(), Core::Point) { second } else { &first };
    let is_of_corner = |normal: DVec2| rect.to_local(normal).abs().min_element() > SIDE_NORMAL;
    let now = nearest(&first, &second.at(motion.offset));
    // A corner of the box is a circle of no radius.
    let time = if is_of_corner(now.normal) {
        let offset = now.normal * (now.gap + first.radius() + second.radius());
        let span = first.radius() + second.radius();
        time_of_normal(&RelativeMotion { offset, ..*motion }, span, duration)
    } else {
        0.0
    };
    let there = motion.offset + motion.velocity * time;
    let near = if time > 0.0 { nearest(&first, &second.at(there)) } else { now };
    let gap = near.gap - near.normal.dot(motion.velocity) * time;
    Manifold {
        normal: near.normal,
        points: [Some(ManifoldPoint { arms: [near.on_first, near.on_second - there], gap }), None],
        between_corners: is_of_corner(near.normal),
    }
}
