//! The fast path for two boxes: choose a separating axis, and clip one side to the other.

use glam::DVec2;

use super::{Manifold, ManifoldPoint, facing_side};
use crate::geometry::Figure;
use crate::geometry::query::tolerances::AXIS_BIAS;
use crate::geometry::query::{RelativeMotion, box_axes};

pub(super) fn of_boxes(
    first: &Figure,
    second: &Figure,
    motion: &RelativeMotion,
    duration: f64,
) -> Manifold {
    let axes = box_axes(&first.at(DVec2::ZERO), &second.at(motion.offset));
    let travel = motion.velocity * duration;
    let best_by = |score: &[f64; 4]| {
        let biased = |k: usize| score[k] - if k < 2 { 0.0 } else { motion.slop * AXIS_BIAS };
        (1..4)
            .fold((0, biased(0)), |best, k| if biased(k) > best.1 { (k, biased(k)) } else { best })
    };
    // An axis that parts them for the whole duration is enough. Failing that they hit, on the axis
    // where their shadows meet last.
    let (mut chosen, clearance) =
        best_by(&std::array::from_fn(|k| axes[k].separation + axes[k].normal.dot(travel).min(0.0)));
    let mut time = 0.0;
    if clearance < -motion.slop {
        let (widest, separation) = best_by(&std::array::from_fn(|k| axes[k].separation));
        if separation < -motion.slop {
            chosen = widest;
        } else if let Some((hit, axis)) = motion.hit_of_boxes(first, second) {
            (chosen, time) = (axis, hit.min(duration));
        } else {
            return Manifold::default();
        }
    }

    // The reference box owns the axis. The incident box's facing side is clipped to its width.
    let (normal, offset) = (axes[chosen].normal, motion.offset + motion.velocity * time);
    let (reference, incident, sign) =
        if chosen < 2 { (first, second, 1.0) } else { (second, first, -1.0) };
    let (outward, tangent) = (normal * sign, normal.perp());
    let half = reference.shape().size().unwrap_or_default() * 0.5;
    let (depth, width) = if chosen % 2 == 0 { (half.x, half.y) } else { (half.y, half.x) };
    let [from, to] = facing_side(incident, -outward);
    let (from, to) = (from + offset * sign, to + offset * sign);
    let (start, end) = (tangent.dot(from), tangent.dot(to));
    let (low, high) = (start.min(end).max(-width), start.max(end).min(width));
    // Boxes that meet only corner to corner can slip past each other.
    if high - low < motion.slop / 2.0
        && time == 0.0
        && width > motion.slop
        && (end - start).abs() > motion.slop
    {
        return Manifold::default();
    }
    let point = |along: f64| {
        let on_incident = from + (to - from) * ((along - start) / (end - start)).clamp(0.0, 1.0);
        let gap = outward.dot(on_incident) - depth;
        let (own_arm, other_arm) = (on_incident - outward * gap, on_incident - offset * sign);
        let arms = if chosen < 2 { [own_arm, other_arm] } else { [other_arm, own_arm] };
        Some(ManifoldPoint { arms, gap: gap - normal.dot(motion.velocity) * time })
    };
    Manifold { normal, points: [point(low), point(high)], between_corners: false }
}
