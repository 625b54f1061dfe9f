//! Passing over the joints of fixed shapes.
//!
//! ```text
//!    ┌─────┐                 The box's front would stop it at the joint. But the joint is level
//!    │  →  │    __──         with the ground that the box lies on, so what it will meet is the
//!  ──┴─────┴──●‾             top of the next segment. If that does not rise, it meets nothing.
//! ```

use glam::DVec2;

use crate::geometry::Figure;
use crate::geometry::query::RelativeMotion;
use crate::geometry::query::minkowski::{Difference, Side};
use crate::geometry::query::tolerances::{
    NEARLY_PARALLEL, ROUGHLY_PARALLEL, SAME_NORMAL, SIDE_NORMAL,
};

/// A plane that another contact keeps the moving figure from crossing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ground {
    /// From the moving figure toward the plane.
    pub down: DVec2,
    /// From the moving figure's position to the plane.
    pub distance: f64,
}

impl Ground {
    /// The side of `fixed` that lies roughly in the direction `down` from `moving`, unless there is
    /// none, or `moving` reaches more than `slop` past its line.
    pub fn under(moving: &Figure, fixed: &Figure, down: DVec2, slop: f64) -> Option<Self> {
        let normals = fixed.normals().into_iter().map(|normal| -normal);
        let down = normals
            .filter(|normal| normal.dot(down) > ROUGHLY_PARALLEL)
            .max_by(|a, b| a.dot(down).total_cmp(&b.dot(down)))?;
        let distance = down.dot(fixed.position() - moving.position()) - fixed.extent_along(-down);
        (distance - moving.extent_along(down) >= -slop).then_some(Self { down, distance })
    }
}

/// The planes that hold up the moving figure of a pair, whose other figure is fixed.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grounds<'a> {
    pub planes: &'a [Ground],
    pub second_is_fixed: bool,
}

/// A corner of the fixed figure, beyond which the ground carries its side on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Joint {
    pub of_second: bool,
    /// From that figure's position.
    pub corner: DVec2,
}

/// What becomes of a normal, once the grounds are allowed for.
pub(super) enum Passage<'a> {
    Unchanged,
    /// The pair will meet on this side instead, which may begin at a joint.
    Side {
        side: &'a Side,
        past: Option<Joint>,
    },
    /// The whole of the fixed figure is at or below a ground.
    OutOfReach,
}

impl Grounds<'_> {
    /// Whether a normal, from the first figure to the second, is nearly that of a ground.
    pub(super) fn is_continued_by(&self, normal: DVec2) -> bool {
        let down = if self.second_is_fixed { normal } else { -normal };
        self.planes.iter().any(|ground| ground.down.dot(down) > NEARLY_PARALLEL)
    }

    /// Goes round the difference from `normal`, toward the side that faces the way of a ground,
    /// for as long as the fixed figure's corners are no higher than that ground.
    pub(super) fn pass<'a>(
        &self,
        difference: &'a Difference,
        motion: &RelativeMotion,
        mut normal: DVec2,
    ) -> Passage<'a> {
        let (sides, mut passage) = (&difference.sides[..], Passage::Unchanged);
        let (fixed, sign) =
            if self.second_is_fixed { (difference.second, 1.0) } else { (difference.first, -1.0) };
        let gap_across = |side: &Side| side.separation(motion.offset) - difference.radius;
        for ground in self.planes {
            // Normals turn anticlockwise from each side to the next.
            let level = ground.down * sign;
            let way = normal.perp_dot(level).signum();
            let steepness = |normal: DVec2| normal.perp_dot(level) * way;
            for _ in 0..sides.len() {
                let (next, corner) = self.next_side(sides, normal, way);
                let height = ground.distance + fixed.radius()
                    - ground.down.dot(motion.offset * sign + corner);
                // A lip as high as the slop is passed over, but not a gentle slope that rises so far.
                if steepness(normal) <= SAME_NORMAL || height > motion.slop * steepness(normal) {
                    break;
                }
                // A sharp corner that is right at the joint needs the level side to stand on.
                let is_at_joint = || {
                    difference.radius == 0.0 && difference.separation(motion.offset) <= motion.slop
                };
                if steepness(next.normal) <= SAME_NORMAL && !is_at_joint() {
                    return Passage::OutOfReach;
                }
                if gap_across(next) < -motion.slop {
                    break;
                }
                let is_fixed = next.of_second == self.second_is_fixed;
                let past = is_fixed.then_some(Joint { of_second: self.second_is_fixed, corner });
                (normal, passage) = (next.normal, Passage::Side { side: next, past });
            }
        }
        passage
    }

    /// The first side past `normal`, going anticlockwise if `way` is 1 and clockwise if it is −1,
    /// and the fixed figure's corner at which that side is reached.
    fn next_side<'a>(&self, sides: &'a [Side], normal: DVec2, way: f64) -> (&'a Side, DVec2) {
        let is_past = |side: &&Side| normal.perp_dot(side.normal) * way > SIDE_NORMAL;
        let (corner_of, end) =
            (|side: &Side| if way > 0.0 { side.start } else { side.end }, usize::from(way < 0.0));
        // Of the sides that lie past the normal, the first is the one that reaches furthest along it.
        let reach = |side: &&Side| (normal.dot(corner_of(side)), normal.dot(side.normal));
        let by_reach = |a: &&Side, b: &&Side| {
            reach(a).0.total_cmp(&reach(b).0).then(reach(a).1.total_cmp(&reach(b).1))
        };
        let side = sides.iter().filter(is_past).max_by(by_reach).unwrap_or(&sides[0]);
        let on_first = side.on_first[end];
        (side, if self.second_is_fixed { on_first - corner_of(side) } else { on_first })
    }
}
