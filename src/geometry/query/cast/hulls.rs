//! The cast for any pair of shapes: the path of their offset, against their Minkowski difference.

use std::hint::select_unpredictable;

use super::{Cast, Landing, NEVER, RelativeMotion};
use crate::geometry::extrema::{greater, lesser};
use crate::geometry::query::minkowski::{Difference, HalfPlanes};
use crate::geometry::query::tolerances::ROUNDING;
use crate::geometry::{Convex, HalfPlane};

impl RelativeMotion {
    /// When two shapes hit, if neither turns.
    #[inline]
    pub fn cast_convex(&self, first: &Convex, second: &Convex) -> Cast {
        let clearance = self.sideways_gap(first, second);
        if clearance > self.slop {
            Cast { time: NEVER, clearance }
        } else if first.radius + second.radius > 0.0 {
            self.cast_rounded(&Difference::new(first, second))
        } else {
            self.cast_sharp(&HalfPlanes::new(first, second))
        }
    }

    /// The gap between the shapes' shadows across a straight path. It never changes.
    #[inline(always)]
    fn sideways_gap(&self, first: &Convex, second: &Convex) -> f64 {
        let across = self.velocity.perp().try_normalize().filter(|_| self.is_straight());
        across.map_or(0.0, |across| {
            let across = across * across.dot(self.offset).signum();
            let span = first.extent(across) + second.extent(-across);
            across.dot(self.offset) - span - (first.radius + second.radius)
        })
    }

    /// When the path comes within the radius of a side or of a corner.
    pub(super) fn cast_rounded(&self, difference: &Difference) -> Cast {
        let (radius, clearance) = (difference.radius, difference.gap(self.offset));
        let (depth, mut time) = (self.depth(clearance), NEVER);
        for side in &difference.sides {
            let gap = side.separation(self.offset) - radius;
            if let Some(Landing { hit, sunk }) = self.landing(side.normal, gap, depth) {
                let alongside = |t: &f64| side.is_alongside(self.at(*t));
                time = [hit, sunk].into_iter().find(alongside).map_or(time, |t| t.min(time));
            }
        }
        // A straight path that meets a side has not met a corner before.
        if time == NEVER || !self.is_straight() {
            for corner in difference.corners() {
                time =
                    time.min(Self { offset: self.offset - corner, ..*self }.time_to_circle(radius));
            }
        }
        Cast { time, clearance }
    }

    /// For shapes with no radius, of which one has an area.
    fn cast_sharp(&self, sides: &HalfPlanes) -> Cast {
        let clearance = sides.separation(self.offset);
        let (depth, mut time) = (self.depth(clearance), NEVER);
        let mut candidates = self.sides_to_enter_by(sides, depth);
        while candidates != 0 {
            let HalfPlane { normal, offset } = sides.0[candidates.trailing_zeros() as usize];
            candidates &= candidates - 1;
            let gap = normal.dot(self.offset) - offset;
            if let Some(Landing { hit, sunk }) = self.landing(normal, gap, depth)
                && sides.separation(self.at(sunk)) <= self.slop / 4.0 - depth
            {
                // At a shallow angle, the path can cross the side's line well before the side.
                let is_on_side = sides.separation(self.at(hit)) <= self.slop;
                time = lesser(if is_on_side { hit } else { sunk }, time);
            }
        }
        Cast { time, clearance }
    }

    /// A bit for each side by which the path may go in to some `depth`. A straight path goes in by the
    /// last line that it crosses, give or take the slop.
    #[inline(always)]
    fn sides_to_enter_by(&self, sides: &HalfPlanes, depth: f64) -> u32 {
        if !self.is_straight() {
            return (1 << sides.0.len()) - 1;
        }
        let heights = || {
            let gaps = sides.separations(self.offset);
            gaps.map(|(normal, gap)| (gap + depth, -normal.dot(self.velocity)))
        };
        let soonest = heights().fold(0.0, |latest, (height, approach)| {
            let time = (height - self.slop) * (1.0 - ROUNDING) / approach;
            greater(select_unpredictable(approach > 0.0, time, 0.0), latest)
        });
        heights().enumerate().fold(0, |bits, (side, (height, approach))| {
            bits | u32::from((approach > 0.0) & (height >= approach * soonest)) << side
        })
    }
}
