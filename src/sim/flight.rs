//! When two shapes that do not turn will hit.
//!
//! ```text
//!   gap
//!    │╲            ╱      A path that dips below the surface by less than the slop is a
//!    │ ╲    ╲     ╱       miss, so a body can slide along a row of tiles. One that goes
//!  0 ┼──●────╲───╱── t    deeper is a hit, timed at ●, where it meets the true surface.
//!    │   ╲    ╲_╱         Shapes that already touch or overlap hit now if they are
//!    ┼┄┄┄┄╲┄┄┄┄┄┄┄ −slop  approaching, so an overlap from rounding does no harm.
//! ```

use glam::DVec2;

use super::roots::{crossing, cubic_crossings, time_to_fall};
use super::tolerances::PROMPT;
use crate::geometry::{Aabb, Figure, separating_axes};

pub const NEVER: f64 = f64::INFINITY;

/// The motion of the second shape, as seen from the first.
#[derive(Clone, Copy, Debug)]
pub struct RelativeMotion {
    pub offset: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
    /// The depth below which a path is a hit.
    pub slop: f64,
    /// The speed below which an approach is only rounding.
    pub noise: f64,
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

    fn at(&self, t: f64) -> DVec2 {
        self.offset + (self.velocity + self.acceleration * (t / 2.0)) * t
    }

    /// How far from the surface a path must sink to be a hit, given the gap that it starts with.
    fn depth(&self, gap: f64) -> f64 {
        self.slop - gap.min(0.0)
    }

    /// For shapes that touch already. An approach too slow to sink at once is left until it has.
    fn when_touching(&self, speed: f64, sunk: f64) -> f64 {
        if sunk < PROMPT && speed < -self.noise { 0.0 } else { sunk }
    }

    /// Against the plane that lies `gap` below the path along `normal`.
    #[inline]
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

    /// Against an endless plane. The offset plays no part.
    pub fn until_plane(&self, normal: DVec2, gap: f64) -> f64 {
        self.landing(normal, gap, self.depth(gap)).map_or(NEVER, |landing| landing.hit)
    }

    /// Until the offset's length falls to `radius`.
    #[inline(always)]
    pub fn until_circle(&self, radius: f64) -> f64 {
        if self.acceleration != DVec2::ZERO {
            return self.falling_until_circle(radius);
        }
        // With d the offset and v the velocity, |d + v·t| = R has the discriminant
        // v²R² − (d×v)², which unlike (d·v)² − v²(d² − R²) keeps its digits from afar.
        let closing = -self.offset.dot(self.velocity);
        let (speed_squared, miss) =
            (self.velocity.length_squared(), self.offset.perp_dot(self.velocity));
        let discriminant = |radius: f64| speed_squared * radius * radius - miss * miss;
        if closing <= 0.0 || discriminant(radius) <= 0.0 {
            return NEVER;
        }
        let distance = self.offset.length();
        let time = |radius: f64| {
            (distance - radius) * (distance + radius) / (closing + discriminant(radius).sqrt())
        };
        let gap = distance - radius;
        let core = (radius - self.depth(gap)).max(0.0);
        if discriminant(core) <= 0.0 {
            NEVER
        } else if gap > self.slop {
            time(radius)
        } else {
            self.when_touching(-closing / distance, time(core))
        }
    }

    /// The squared distance along a parabola is a quartic. Its turning points cut time into
    /// stretches on which it only falls or only rises, and the first fall to go deep is the hit.
    fn falling_until_circle(&self, radius: f64) -> f64 {
        let (d, v, a) = (self.offset, self.velocity, self.acceleration);
        let gap_at = |t: f64| self.at(t).length() - radius;
        let depth = self.depth(gap_at(0.0));
        let gone = time_to_fall(d.length() + 2.0 * radius, v.length(), -a.length());
        let turning = [d.dot(v), v.dot(v) + d.dot(a), 1.5 * v.dot(a), 0.5 * a.dot(a)];
        let mut from = 0.0;
        for to in cubic_crossings(turning, gone) {
            if gap_at(to) < -depth {
                if gap_at(from) > self.slop {
                    return crossing(gap_at, from, to);
                }
                return self.when_touching(
                    d.dot(v) / d.length(),
                    crossing(|t| gap_at(t) + depth, from, to),
                );
            }
            from = to;
        }
        NEVER
    }

    /// A quick test of whether the offset can come within a box about zero before `limit`.
    #[inline]
    pub fn may_enter(&self, half: DVec2, limit: f64) -> bool {
        if self.acceleration != DVec2::ZERO {
            let (bulge, end) = (self.acceleration.abs() * (limit * limit / 8.0), self.at(limit));
            return limit == NEVER
                || Aabb::spanning(self.offset, end)
                    .meets(&Aabb::around(DVec2::ZERO, half + bulge));
        }
        // The times at which it is within each pair of sides. With no speed they are infinite.
        let (a, b) = ((-half - self.offset) / self.velocity, (half - self.offset) / self.velocity);
        let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
        enters.max(0.0) <= leaves.min(limit)
    }

    /// Until the two figures hit. Their own centres play no part.
    pub fn between(&self, first: &Figure, second: &Figure) -> f64 {
        match (first.is_round(), second.is_round()) {
            (true, true) => self.until_circle(first.radius + second.radius),
            (false, true) => {
                self.mapped(|v| first.unturn(v)).until_rounded_box(first.half(), second.radius)
            }
            (true, false) => {
                self.mapped(|v| second.unturn(-v)).until_rounded_box(second.half(), first.radius)
            }
            (false, false) => self.between_rects(first, second).map_or(NEVER, |(time, _)| time),
        }
    }

    /// Of some pairs of opposite sides, a straight path can enter by one of each only.
    fn sides_to_try(&self, pairs: usize) -> usize {
        if self.acceleration == DVec2::ZERO { pairs } else { 2 * pairs }
    }

    fn mapped(&self, map: impl Fn(DVec2) -> DVec2) -> Self {
        Self {
            offset: map(self.offset),
            velocity: map(self.velocity),
            acceleration: map(self.acceleration),
            ..*self
        }
    }

    /// A circle hits a box when its centre reaches the box grown by its radius: four sides and
    /// four round corners.
    fn until_rounded_box(self, half: DVec2, radius: f64) -> f64 {
        let beyond = self.offset.abs() - half;
        let depth =
            self.depth(beyond.max(DVec2::ZERO).length() + beyond.max_element().min(0.0) - radius);
        let mut first = NEVER;
        let against = -self.velocity.signum();
        let sides = [
            DVec2::X * against,
            DVec2::Y * against,
            DVec2::NEG_X * against,
            DVec2::NEG_Y * against,
        ];
        for &normal in &sides[..self.sides_to_try(2)] {
            let (across, gap) =
                (normal.perp().abs(), normal.dot(self.offset) - normal.abs().dot(half) - radius);
            if let Some(Landing { hit, sunk }) = self.landing(normal, gap, depth) {
                let alongside = |t: &f64| self.at(*t).dot(across).abs() <= half.dot(across);
                first = [hit, sunk].into_iter().find(alongside).map_or(first, |t| t.min(first));
            }
        }
        // A straight path that meets a side has not met a corner before.
        if first < NEVER && self.acceleration == DVec2::ZERO {
            return first;
        }
        for corner in [half, -half, half * DVec2::new(1.0, -1.0), half * DVec2::new(-1.0, 1.0)] {
            first = first.min(Self { offset: self.offset - corner, ..self }.until_circle(radius));
        }
        first
    }

    /// Two rectangles overlap when their shadows do on all four axes. Gives the time of the hit
    /// and the index of the axis on which the shadows meet last.
    pub fn between_rects(&self, first: &Figure, second: &Figure) -> Option<(f64, usize)> {
        let axes = separating_axes(&first.at(DVec2::ZERO), &second.at(self.offset));
        let axes = &axes[..if first.axis == second.axis { 2 } else { 4 }];
        let depth =
            self.depth(axes.iter().map(|axis| axis.separation).fold(f64::NEG_INFINITY, f64::max));
        let mut best: Option<(f64, usize)> = None;
        for (k, axis) in axes.iter().enumerate() {
            let against = axis.normal * -axis.normal.dot(self.velocity).signum();
            for &normal in &[against, -against][..self.sides_to_try(1)] {
                let gap = normal.dot(self.offset) - axis.span;
                let Some(Landing { hit, sunk }) = self.landing(normal, gap, depth) else {
                    continue;
                };
                let there = self.at(sunk);
                let inside = axes.iter().all(|other| {
                    other.normal.dot(there).abs() - other.span <= self.slop / 4.0 - depth
                });
                if inside && best.is_none_or(|(time, _)| hit < time) {
                    best = Some((hit, k));
                }
            }
        }
        best
    }
}
