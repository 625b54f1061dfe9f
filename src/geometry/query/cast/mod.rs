//! When two shapes will hit.
//!
//! ```text
//!   gap
//!    │╲            ╱      A path that dips below the surface by less than the slop is a
//!    │ ╲    ╲     ╱       miss, so a body can slide along a row of tiles. One that goes
//!  0 ┼──●────╲───╱── t    deeper is a hit, timed at ●, where it meets the true surface.
//!    │   ╲    ╲_╱         Shapes that already touch or overlap hit now if they are
//!    ┼┄┄┄┄╲┄┄┄┄┄┄┄ −slop  approaching, so an overlap from rounding does no harm.
//! ```
//!
//! A path is a line or a parabola, and every outline is made of sides and arcs. So for shapes that
//! do not turn, each time is the root of a polynomial of degree four at most, in closed form or
//! within a bracket. No such cast can run out of iterations, and [`NEVER`] always means a miss.
//! Shapes that turn have no closed form, and get a [`Forecast`].

mod advancement;
mod boxes;
mod circles;
mod hulls;
mod roots;
mod time_of_impact;
mod turning;
mod turning_core;

use glam::DVec2;

use super::gap_to_boundary;
use super::tolerances::PROMPT;
use crate::geometry::extrema::{greater, lesser};
use crate::geometry::{Aabb, Boundary, Convex, Core, Figure};
pub(crate) use advancement::Forecast;
pub(crate) use roots::time_to_fall;
pub use time_of_impact::{Hit, time_of_impact};

/// The time of a hit that does not happen.
pub(crate) const NEVER: f64 = f64::INFINITY;

/// The motion of the second shape, as seen from the first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RelativeMotion {
    pub offset: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
    /// The depth below which a path is a hit.
    pub slop: f64,
    /// The speed below which an approach is only rounding.
    pub noise: f64,
}

/// What a cast found of two shapes that do not turn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cast {
    /// When they hit.
    pub time: f64,
    /// A gap that they start with at least.
    pub clearance: f64,
}

/// The time at which a path meets a plane, and the time at which it has sunk through the slop.
struct Landing {
    hit: f64,
    sunk: f64,
}

impl RelativeMotion {
    pub fn straight(offset: DVec2, velocity: DVec2, slop: f64) -> Self {
        Self { offset, velocity, acceleration: DVec2::ZERO, slop, noise: 0.0 }
    }

    /// When the two figures hit. Their own positions play no part.
    pub fn cast(&self, first: &Figure, second: &Figure) -> Cast {
        let radius = first.radius() + second.radius();
        match (first.core(), second.core()) {
            (Core::Point, Core::Point) => {
                Cast { time: self.time_to_circle(radius), clearance: 0.0 }
            }
            (Core::Box(size), Core::Point) => {
                self.mapped(|v| first.to_local(v)).cast_rounded_box(*size * 0.5, radius)
            }
            (Core::Point, Core::Box(size)) => {
                self.mapped(|v| second.to_local(-v)).cast_rounded_box(*size * 0.5, radius)
            }
            (Core::Box(_), Core::Box(_)) if radius == 0.0 => self.cast_boxes(first, second),
            _ => self.cast_convex(&Convex::of(first), &Convex::of(second)),
        }
    }

    /// When a figure hits a boundary, which is the second of the pair. The figure's position takes
    /// the place of the offset.
    #[inline]
    pub fn time_to_boundary(&self, figure: &Figure, boundary: &Boundary) -> f64 {
        match boundary {
            Boundary::Wall(wall) => {
                let gap = gap_to_boundary(figure, boundary);
                self.landing(wall.normal, gap, self.depth(gap)).map_or(NEVER, |landing| landing.hit)
            }
            // The point of a convex shape that is furthest from the centre is always at a corner.
            Boundary::Arena(arena) => {
                let (to_centre, room) =
                    (arena.centre - figure.position(), arena.radius - figure.radius());
                let from = |corner: DVec2| Self { offset: to_centre - corner, ..*self };
                let times =
                    figure.offsets().into_iter().map(|at| from(at).time_out_of_circle(room));
                times.fold(NEVER, f64::min)
            }
        }
    }

    /// A quick test of whether the offset can come within a box about zero before `limit`.
    #[inline]
    pub fn may_enter(&self, half: DVec2, limit: f64) -> bool {
        if !self.is_straight() {
            let (bulge, end) = (self.acceleration.abs() * (limit * limit / 8.0), self.at(limit));
            return limit == NEVER
                || Aabb::spanning(self.offset, end)
                    .meets(&Aabb::around(DVec2::ZERO, half + bulge));
        }
        // The times at which it is within each pair of sides. With no speed they are infinite.
        let (a, b) = ((-half - self.offset) / self.velocity, (half - self.offset) / self.velocity);
        let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
        greater(enters, 0.0) <= lesser(leaves, limit)
    }

    #[inline(always)]
    pub fn is_straight(&self) -> bool {
        self.acceleration == DVec2::ZERO
    }

    /// The offset at a time.
    #[inline]
    pub(super) fn at(&self, t: f64) -> DVec2 {
        self.offset + (self.velocity + self.acceleration * (t / 2.0)) * t
    }

    /// The same motion in another frame, given by a linear map that keeps lengths.
    fn mapped(&self, map: impl Fn(DVec2) -> DVec2) -> Self {
        Self {
            offset: map(self.offset),
            velocity: map(self.velocity),
            acceleration: map(self.acceleration),
            ..*self
        }
    }

    /// How far from the surface a path must sink to be a hit, given the gap that it starts with.
    fn depth(&self, gap: f64) -> f64 {
        self.slop - lesser(gap, 0.0)
    }

    /// The time of a hit for shapes that touch already. It is now, unless the approach is so slow
    /// that it may be rounding: then it is when they have `sunk` through the slop.
    fn when_touching(&self, speed: f64, sunk: f64) -> f64 {
        if sunk < PROMPT && speed < -self.noise { 0.0 } else { sunk }
    }

    /// Against the endless plane that lies `gap` below the path along `normal`.
    #[inline(always)]
    fn landing(&self, normal: DVec2, gap: f64, depth: f64) -> Option<Landing> {
        let (speed, pull) = (self.velocity.dot(normal), self.acceleration.dot(normal));
        let sunk = time_to_fall(gap + depth, speed, pull);
        if !(0.0..NEVER).contains(&sunk) {
            return None;
        }
        let climbs_clear = speed > 0.0 && speed * speed > 2.0 * pull.abs() * (self.slop - gap);
        let hit = if gap > self.slop || climbs_clear {
            time_to_fall(gap, speed, pull)
        } else {
            self.when_touching(speed, sunk)
        };
        Some(Landing { hit, sunk })
    }
}
