//! Where a pair touches, or is about to.
//!
//! A contact is a plane that the pair may not cross during a slice. Taken where the shapes are
//! now, that plane would stop a body that is only going to pass by, and snag one on every seam of
//! a tiled floor. So it is taken where they will hit, or where they will be nearest.

use glam::DVec2;

use crate::geometry::{Figure, nearest, separating_axes};
use crate::sim::flight::RelativeMotion;

/// Slices. A near miss is followed this far ahead, so that no slice ends just short of a corner.
const LOOK_AHEAD: f64 = 2.0;
/// A share of the graze. A pair that moves less than this in a slice is taken where it is.
const CREEP: f64 = 0.5;
/// A share of the graze by which the second rectangle's axis must win. Between near-equal axes a
/// resting pair then keeps to one.
const AXIS_BIAS: f64 = 0.05;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Point {
    /// From each body's centre to the contact.
    pub arms: [DVec2; 2],
    /// The gap now, along the normal.
    pub gap: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Manifold {
    /// From the first body to the second.
    pub normal: DVec2,
    pub points: [Option<Point>; 2],
}

pub(super) fn with_wall(figure: &Figure, (outward, place): (DVec2, f64)) -> Manifold {
    let clearance = place - outward.dot(figure.centre);
    let point =
        |arm: DVec2| Some(Point { arms: [arm, DVec2::ZERO], gap: clearance - outward.dot(arm) });
    let points = if figure.is_round() {
        [point(outward * figure.radius), None]
    } else {
        facing_side(figure, outward).map(point)
    };
    Manifold { normal: outward, points }
}

/// `flight` is that of the second figure, with the graze as its slop.
#[inline]
pub(super) fn between(
    first: &Figure,
    second: &Figure,
    flight: &RelativeMotion,
    slice: f64,
) -> Manifold {
    match (first.is_round(), second.is_round()) {
        (false, false) => between_rects(first, second, flight, slice),
        (true, true) => {
            let span = first.radius + second.radius;
            let there = flight.offset + flight.velocity * encounter(flight, span, slice);
            let normal = there.try_normalize().unwrap_or(DVec2::X);
            let arms = [normal * first.radius, normal * -second.radius];
            Manifold {
                normal,
                points: [Some(Point { arms, gap: normal.dot(flight.offset) - span }), None],
            }
        }
        _ => between_circle_and_rect(first, second, flight, slice),
    }
}

/// When the offset's length falls to `span`, or else when it is least, within the look-ahead.
#[inline(always)]
fn encounter(flight: &RelativeMotion, span: f64, slice: f64) -> f64 {
    if flight.velocity.abs().max_element() * slice < flight.slop * CREEP {
        return 0.0;
    }
    let closest = -flight.offset.dot(flight.velocity) / flight.velocity.length_squared();
    let hit = flight.until_circle(span);
    // A pair that touches already and hits later is hit where it touches.
    let touching = flight.offset.length_squared() < (span + flight.slop).powi(2);
    let time = if hit < closest {
        if touching { time_to_surface(flight, span) } else { hit }
    } else {
        closest
    };
    time.clamp(0.0, LOOK_AHEAD * slice)
}

fn time_to_surface(flight: &RelativeMotion, span: f64) -> f64 {
    if flight.offset.length() <= span {
        0.0
    } else {
        RelativeMotion { slop: 0.0, ..*flight }.until_circle(span)
    }
}

fn between_circle_and_rect(
    first: &Figure,
    second: &Figure,
    flight: &RelativeMotion,
    slice: f64,
) -> Manifold {
    let first = first.at(DVec2::ZERO);
    let now = nearest(&first, &second.at(flight.offset));
    // Seen from the rectangle's nearest point, the circle is a circle.
    let (radius, to_centre) =
        (first.radius + second.radius, now.normal * (now.gap + first.radius + second.radius));
    let rect = if first.is_round() { second } else { &first };
    let at_corner = rect.unturn(now.normal).abs().min_element() > 1e-9;
    let time = if at_corner {
        encounter(&RelativeMotion { offset: to_centre, ..*flight }, radius, slice)
    } else {
        0.0
    };
    let there = flight.offset + flight.velocity * time;
    let near = if time > 0.0 { nearest(&first, &second.at(there)) } else { now };
    let gap = near.gap - near.normal.dot(flight.velocity) * time;
    Manifold {
        normal: near.normal,
        points: [Some(Point { arms: [near.on_first, near.on_second - there], gap }), None],
    }
}

/// The ends of the rectangle's side that faces a direction most squarely, from its centre.
#[inline]
fn facing_side(figure: &Figure, direction: DVec2) -> [DVec2; 2] {
    let (local, half) = (figure.unturn(direction), figure.half());
    let (u, v) = (figure.axis * half.x, figure.axis.perp() * half.y);
    let (middle, along) = if local.x.abs() > local.y.abs() {
        (u * local.x.signum(), v)
    } else {
        (v * local.y.signum(), u)
    };
    [middle - along, middle + along]
}

fn between_rects(first: &Figure, second: &Figure, flight: &RelativeMotion, slice: f64) -> Manifold {
    let axes = separating_axes(&first.at(DVec2::ZERO), &second.at(flight.offset));
    let travel = flight.velocity * slice;
    let best_by = |score: &[f64; 4]| {
        let biased = |k: usize| score[k] - if k < 2 { 0.0 } else { flight.slop * AXIS_BIAS };
        (1..4)
            .fold((0, biased(0)), |best, k| if biased(k) > best.1 { (k, biased(k)) } else { best })
    };
    // An axis that parts them all through the slice is enough. Failing that they hit, on the axis
    // where their shadows meet last.
    let (mut chosen, clearance) =
        best_by(&std::array::from_fn(|k| axes[k].separation + axes[k].normal.dot(travel).min(0.0)));
    let mut time = 0.0;
    if clearance < -flight.slop {
        let (widest, separation) = best_by(&std::array::from_fn(|k| axes[k].separation));
        if separation < -flight.slop {
            chosen = widest;
        } else if let Some((hit, axis)) = flight.between_rects(first, second) {
            (chosen, time) = (axis, hit.min(slice));
        } else {
            return Manifold::default();
        }
    }

    // Clip the other rectangle's facing side to the width of the side that owns the axis.
    let (normal, offset) = (axes[chosen].normal, flight.offset + flight.velocity * time);
    let (owner, other, sign) =
        if chosen < 2 { (first, second, 1.0) } else { (second, first, -1.0) };
    let (outward, tangent, half) = (normal * sign, normal.perp(), owner.half());
    let (depth, width) = if chosen % 2 == 0 { (half.x, half.y) } else { (half.y, half.x) };
    let [from, to] = facing_side(other, -outward);
    let (from, to) = (from + offset * sign, to + offset * sign);
    let (start, end) = (tangent.dot(from), tangent.dot(to));
    let (low, high) = (start.min(end).max(-width), start.max(end).min(width));
    if high - low < flight.slop / 2.0
        && time == 0.0
        && width > flight.slop
        && (end - start).abs() > flight.slop
    {
        return Manifold::default();
    }
    let point = |along: f64| {
        let on_other = from + (to - from) * ((along - start) / (end - start)).clamp(0.0, 1.0);
        let gap = outward.dot(on_other) - depth;
        let (own_arm, other_arm) = (on_other - outward * gap, on_other - offset * sign);
        let arms = if chosen < 2 { [own_arm, other_arm] } else { [other_arm, own_arm] };
        Some(Point { arms, gap: gap - normal.dot(flight.velocity) * time })
    };
    Manifold { normal, points: [point(low), point(high)] }
}
