//! The manifold of any pair of shapes: choose a normal on their Minkowski difference, and clip the
//! two facing sides to each other.

use glam::DVec2;

use super::clip::clip;
use super::joints::{Grounds, Passage};
use super::{Manifold, creeps};
use crate::geometry::Figure;
use crate::geometry::query::RelativeMotion;
use crate::geometry::query::minkowski::{Difference, Side};
use crate::geometry::query::tolerances::{
    AXIS_BIAS, LOOK_AHEAD, NEARLY_PARALLEL, ROUND_GRAZE, SAME_NORMAL,
};

/// The [`manifold`](super::manifold) of a fixed figure and a moving one that some other `grounds`
/// hold up. It passes over what those keep out of reach, so that a joint is not taken for an
/// obstacle.
pub(crate) fn manifold_above(
    first: &Figure,
    second: &Figure,
    motion: &RelativeMotion,
    duration: f64,
    grounds: &Grounds,
) -> Manifold {
    let difference = Difference::new(first, second);
    if difference.radius > 0.0 {
        of_rounded(&difference, motion, duration, grounds)
    } else {
        of_sharp(&difference, motion, duration, grounds).unwrap_or_default()
    }
}

fn of_rounded(
    difference: &Difference,
    motion: &RelativeMotion,
    duration: f64,
    grounds: &Grounds,
) -> Manifold {
    let (mut normal, mut time) = rounded_normal(difference, motion, duration);
    let mut joint = None;
    // A round outline that is out of reach keeps its normal, which then does no harm.
    if let Passage::Side { side, past } = grounds.pass(difference, motion, normal) {
        (normal, time, joint) = (side.normal, 0.0, past);
    }
    let points = clip(difference, motion, normal, time, joint);
    Manifold { normal, points, between_corners: !difference.has_side_with(normal) }
}

/// `None` means that the pair is passing by.
fn of_sharp(
    difference: &Difference,
    motion: &RelativeMotion,
    duration: f64,
    grounds: &Grounds,
) -> Option<Manifold> {
    let (side, time) = choose_side(difference, motion, duration);
    let normal = difference.sides[side].normal;
    let (normal, time, joint) = match grounds.pass(difference, motion, normal) {
        // The next segment of a curve is kept even if it is missed, as the ground of the one after.
        Passage::Unchanged => {
            (normal, time.or(grounds.is_continued_by(normal).then_some(0.0))?, None)
        }
        Passage::Side { side, past } => (side.normal, 0.0, past),
        Passage::OutOfReach => return None,
    };
    // Shapes whose shadows across the normal barely meet can slip past each other.
    let stays_beside = |across: DVec2| {
        let span = difference.first.extent_along(across) + difference.second.extent_along(-across);
        let overlap = |time: f64| span - across.dot(motion.at(time));
        overlap(time).max(overlap(LOOK_AHEAD * duration)) < motion.slop / 2.0
    };
    if stays_beside(normal.perp()) || stays_beside(-normal.perp()) {
        return None;
    }
    Some(Manifold {
        normal,
        points: clip(difference, motion, normal, time, joint),
        between_corners: false,
    })
}

/// The normal where the pair will hit or be nearest, and the time of that.
fn rounded_normal(difference: &Difference, motion: &RelativeMotion, duration: f64) -> (DVec2, f64) {
    let now = difference.nearest(motion.offset);
    if creeps(motion, duration) || now.gap < -motion.slop {
        return (now.normal, 0.0);
    }
    let normal_at = |time: f64| {
        if time > 0.0 { difference.nearest(motion.at(time)).normal } else { now.normal }
    };
    let time_to_sink = |slop: f64| RelativeMotion { slop, ..*motion }.time_to_rounded(difference);
    let (hit, horizon) = (time_to_sink(motion.slop * ROUND_GRAZE), LOOK_AHEAD * duration);
    let mut time = if hit > horizon { motion.time_of_near_miss(difference, horizon) } else { hit };
    let mut normal = normal_at(time);
    // For a pair within the slop, the hit is when it has sunk in. A side's normal is the same at
    // any depth, but a corner's has turned by then, and is taken at the surface instead.
    if hit <= horizon && now.gap <= motion.slop && !difference.has_side_with(normal) {
        time = if now.gap > 0.0 { time_to_sink(0.0).min(hit) } else { 0.0 };
        normal = normal_at(time);
    }
    // A pair that touches along this normal already is pushing where it is, not where it will be.
    let is_touching = now.gap <= motion.slop && normal.distance(now.normal) < SAME_NORMAL;
    (normal, if is_touching { 0.0 } else { time })
}

/// The side that the pair will hit on, or else the one that parts it best, and the time at which to
/// take the points. There is no time if the pair is cutting a corner, and will miss.
fn choose_side(
    difference: &Difference,
    motion: &RelativeMotion,
    duration: f64,
) -> (usize, Option<f64>) {
    let (sides, offset, slop) = (&difference.sides, motion.offset, motion.slop);
    // The side with the greatest separation all through some time, and that separation.
    let clearest = |time: f64| {
        let clearance = |side: &Side| {
            side.separation(offset) + side.normal.dot(motion.velocity).min(0.0) * time
        };
        let (best, most) = sides
            .iter()
            .map(clearance)
            .enumerate()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .expect("a sharp body has sides");
        let will_do = |side: &Side| {
            !side.of_second
                && side.normal.dot(sides[best].normal) > NEARLY_PARALLEL
                && clearance(side) >= most - slop * AXIS_BIAS
        };
        let first_figures = sides[best].of_second.then(|| sides.iter().position(will_do)).flatten();
        (first_figures.unwrap_or(best), most)
    };
    let (widest, separation) = clearest(0.0);
    if separation < -slop {
        return (widest, Some(0.0));
    }
    let horizon = LOOK_AHEAD * duration;
    if let Some((time, side)) = motion.hit_of_sharp(difference).filter(|hit| hit.0 <= horizon) {
        return (side, Some(if sides[side].separation(offset) > slop { time } else { 0.0 }));
    }
    // A side that the path reaches just as the duration ends would be hit by rounding alone.
    for (time, least) in [(horizon, -slop), (duration, slop)] {
        let (side, clearance) = clearest(time);
        if clearance >= least {
            return (side, Some(0.0));
        }
    }
    (widest, None)
}
