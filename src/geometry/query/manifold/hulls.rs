//! The manifold of any pair of shapes: choose a normal on their Minkowski difference, and clip the
//! two facing sides to each other.

use glam::DVec2;

use super::{Manifold, ManifoldPoint, creeps, facing_side};
use crate::geometry::Figure;
use crate::geometry::query::RelativeMotion;
use crate::geometry::query::minkowski::{Difference, Side};
use crate::geometry::query::tolerances::{AXIS_BIAS, LOOK_AHEAD, SAME_NORMAL, SIDE_NORMAL};

pub(super) fn of_difference(
    difference: &Difference,
    motion: &RelativeMotion,
    duration: f64,
    ground: Option<DVec2>,
) -> Manifold {
    if difference.radius > 0.0 {
        let (normal, time) = rounded_normal(difference, motion, duration);
        let is_own = |side: &Side| side.normal.distance_squared(normal) <= SIDE_NORMAL.powi(2);
        let between_corners = !difference.sides.iter().any(is_own);
        return Manifold {
            normal,
            points: clip(difference, motion, normal, time),
            between_corners,
        };
    }
    let Some((normal, time)) = sharp_normal(difference, motion, duration, ground) else {
        return Manifold::default();
    };
    // Shapes whose shadows across the normal barely meet can slip past each other.
    let (first, second, there) = (difference.first, difference.second, motion.at(time));
    let is_beside = |across: DVec2| {
        let overlap = first.extent_along(across) + second.extent_along(-across) - across.dot(there);
        overlap < motion.slop / 2.0
    };
    if time == 0.0 && (is_beside(normal.perp()) || is_beside(-normal.perp())) {
        return Manifold::default();
    }
    Manifold { normal, points: clip(difference, motion, normal, time), between_corners: false }
}

/// The normal where the pair will hit or be nearest, and the time of that.
fn rounded_normal(difference: &Difference, motion: &RelativeMotion, duration: f64) -> (DVec2, f64) {
    let now = difference.nearest(motion.offset);
    if creeps(motion, duration) || now.gap < -motion.slop {
        return (now.normal, 0.0);
    }
    let (hit, horizon) = (motion.time_to_rounded(difference), LOOK_AHEAD * duration);
    let time = if hit > horizon {
        motion.time_of_near_miss(difference, horizon)
    } else if now.gap > motion.slop {
        hit
    } else {
        0.0
    };
    let normal = if time > 0.0 { difference.nearest(motion.at(time)).normal } else { now.normal };
    // A pair that touches along this normal already is pushing where it is, not where it will be.
    let is_touching = now.gap <= motion.slop && normal.distance(now.normal) < SAME_NORMAL;
    (normal, if is_touching { 0.0 } else { time })
}

/// The normal of the side that the pair will hit on, or else of the one that parts it best, and the
/// time at which to take the points. `None` means that the pair is passing by.
fn sharp_normal(
    difference: &Difference,
    motion: &RelativeMotion,
    duration: f64,
    ground: Option<DVec2>,
) -> Option<(DVec2, f64)> {
    let (sides, offset, slop) = (&difference.sides, motion.offset, motion.slop);
    // The side with the greatest separation all along some travel, and that separation.
    let clearest = |travel: DVec2| {
        let clearance = |side: &Side| {
            let bias = if side.of_second { slop * AXIS_BIAS } else { 0.0 };
            side.separation(offset) + side.normal.dot(travel).min(0.0) - bias
        };
        sides.iter().map(clearance).enumerate().max_by(|a, b| a.1.total_cmp(&b.1))
    };
    let (widest, separation) = clearest(DVec2::ZERO)?;
    if separation < -slop {
        return Some((sides[widest].normal, 0.0));
    }
    let hit = motion.hit_of_sharp(difference).filter(|&(time, _)| time <= LOOK_AHEAD * duration);
    if let Some((time, k)) = hit {
        return Some((
            sides[k].normal,
            if sides[k].separation(offset) > slop { time } else { 0.0 },
        ));
    }
    let (k, _) = clearest(motion.velocity * duration).filter(|&(_, least)| least >= -slop)?;
    let side = ground.map_or(Some(&sides[k]), |up| past_joint(sides, k, motion, up))?;
    Some((side.normal, 0.0))
}

/// The side to use in place of side `k`, for a body that lies on ground with the normal `up`.
///
/// ```text
///    ┌─────┐                 The box's front would stop it at the joint as soon as it sped up.
///    │  →  │    __──         But the joint is level with the ground, so what the box will meet
///  ──┴─────┴──●‾             is the next segment's top. If that does not rise, it meets nothing.
/// ```
fn past_joint<'a>(
    sides: &'a [Side],
    mut k: usize,
    motion: &RelativeMotion,
    up: DVec2,
) -> Option<&'a Side> {
    // Normals turn anticlockwise from each side to the next, so this is the way round toward `up`.
    let way = sides[k].normal.perp_dot(up).signum();
    let is_steeper_than_ground = |side: &Side| side.normal.perp_dot(up) * way > SAME_NORMAL;
    for _ in 0..sides.len() {
        let side = &sides[k];
        let (corner, step) = if way > 0.0 { (side.end, 1) } else { (side.start, sides.len() - 1) };
        if !is_steeper_than_ground(side) || up.dot(motion.offset - corner).abs() > motion.slop {
            break;
        }
        k = (k + step) % sides.len();
        if !is_steeper_than_ground(&sides[k]) && side.separation(motion.offset) > motion.slop {
            return None;
        }
        if sides[k].separation(motion.offset) < -motion.slop {
            return Some(side);
        }
    }
    Some(&sides[k])
}

/// A core's facing side, in coordinates across the normal (x) and along it (y).
#[derive(Clone, Copy)]
struct Edge {
    /// The end with the lesser x, and the other.
    low: DVec2,
    high: DVec2,
    /// The end that is nearer to the other figure.
    tip: DVec2,
}

impl Edge {
    /// `facing` is 1 for the first figure, which faces along the normal, and −1 for the second.
    fn of(figure: &Figure, position: DVec2, normal: DVec2, facing: f64, slop: f64) -> Self {
        let [a, b] = facing_side(figure, normal * facing)
            .map(|end| DVec2::new(normal.perp_dot(position + end), normal.dot(position + end)));
        let tip = if (a.y - b.y) * facing >= 0.0 { a } else { b };
        // A side that is seen end on is only its tip.
        let [low, high] = match b.x - a.x {
            width if width.abs() <= slop => [tip; 2],
            width if width > 0.0 => [a, b],
            _ => [b, a],
        };
        Self { low, high, tip }
    }

    fn height_at(&self, x: f64) -> f64 {
        let (low, high) = (self.low, self.high);
        if high.x > low.x {
            low.y + (high.y - low.y) * ((x - low.x) / (high.x - low.x))
        } else {
            low.y
        }
    }

    /// How far it is from lying square to the normal.
    fn slope(&self) -> f64 {
        let run = self.high - self.low;
        if run.x > 0.0 { run.y.abs() / run.x } else { f64::INFINITY }
    }
}

/// The points at the ends of the stretch over which the facing sides are opposite each other, with
/// the figures where they will be at `time`.
fn clip(
    difference: &Difference,
    motion: &RelativeMotion,
    normal: DVec2,
    time: f64,
) -> [Option<ManifoldPoint>; 2] {
    let (first, second, there) = (difference.first, difference.second, motion.at(time));
    let a = Edge::of(first, DVec2::ZERO, normal, 1.0, motion.slop);
    let b = Edge::of(second, there, normal, -1.0, motion.slop);
    let point = |x: f64, on_first: f64, on_second: f64| {
        let (on_first, on_second) = (on_first + first.radius(), on_second - second.radius());
        let at = |y: f64| normal.perp() * x + normal * y;
        let gap = on_second - on_first - normal.dot(motion.velocity) * time;
        Some(ManifoldPoint { arms: [at(on_first), at(on_second) - there], gap })
    };
    let opposite = |x: f64| point(x, a.height_at(x), b.height_at(x));
    let (low, high) = (a.low.x.max(b.low.x), a.high.x.min(b.high.x));
    if low < high {
        [opposite(low), opposite(high)]
    } else if low == high {
        [opposite(low), None]
    } else {
        // They are not opposite yet. The steeper side's tip is what will meet the other's line.
        [point(if a.slope() > b.slope() { a.tip.x } else { b.tip.x }, a.tip.y, b.tip.y), None]
    }
}
