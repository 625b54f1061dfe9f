//! Casting a body against its neighbours in vector lanes, without a branch for each.
//!
//! A circle and an upright box are both a box with round corners, and so is the region that the
//! offset between two of them may not enter. Any other shape stands in as its outer circle.
//!
//! ```text
//!      ╭───────────╮  ↙     A lane mirrors its path so that it runs down and to the left. It then
//!      │ ·       · │        crosses the top, the right side, or the arc about one of three
//!      │ ·       · │        corners, and which of those follows from cross products alone.
//!      ╰───────────╯
//! ```
//!
//! A lane answers only for a clear hit or a clear miss. Whatever touches, grazes, curves or has a
//! stand-in is a [`Doubt`], left to the scalar casts. Each lane's answer is the same at any width.

use std::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{f64x2, u32x8};
use glam::DVec2;

use super::event::{Event, Next};
use super::trajectory::{BodyNow, Pull, Trajectory};
use crate::geometry::query::NEVER;
use crate::geometry::query::tolerances::ROUNDING;
use crate::sim::lanes::{LANES, unzip, width};

/// A body that is looking ahead, and what it has found so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Lookout {
    pub me: BodyNow,
    /// A neighbour that need not be looked at.
    pub partner: usize,
    pub nearness: f64,
    pub next: Next,
    /// The bodies and walls that it may be touching.
    pub touching: u32,
}

/// What the lanes read of the solver.
pub(super) struct Surroundings<'a> {
    pub now: f64,
    pub pull: Pull,
    pub trajectories: &'a [Trajectory],
    /// See [`Outline::upright`](super::trajectory::Outline::upright). None if all are circles.
    pub uprights: &'a [DVec2],
}

/// A neighbour that may be hit, but not before `earliest`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Doubt {
    pub body: u32,
    pub earliest: f64,
}

/// The neighbours' motions as the lookout sees them, and the regions that they may not enter.
struct Paths<S: Simd> {
    offset: [S::f64s; 2],
    velocity: [S::f64s; 2],
    half: [S::f64s; 2],
    radius: S::f64s,
    /// The distance within which rounding decides.
    margin: S::f64s,
    /// Whether the region is larger than the true one.
    is_loose: S::mask64s,
    is_curved: S::mask64s,
    are_circles: S::mask64s,
}

/// How paths meet their regions.
struct Entries<S: Simd> {
    time: S::f64s,
    enters: S::mask64s,
    grazes: S::mask64s,
    is_near: S::mask64s,
    is_closing: S::mask64s,
}

impl Surroundings<'_> {
    /// Looks at as many of some bodies as there are lanes, and returns how many that is.
    #[inline(always)]
    pub fn scan<S: Simd>(
        &self,
        simd: S,
        lookout: &mut Lookout,
        bodies: &[u32; LANES],
        doubts: &mut Vec<Doubt>,
    ) -> usize {
        let (paths, width) = (self.paths(simd, lookout, bodies), width::<S>());
        let Entries { time, enters, grazes, is_near, is_closing } =
            paths.entries(!self.uprights.is_empty());
        let is_unclear = is_near | grazes | paths.is_curved;

        let numbers = u32x8::from_slice(simd, bodies);
        let others =
            numbers.simd_ne(lookout.me.index as u32) & numbers.simd_ne(lookout.partner as u32);
        if (is_unclear | paths.is_loose).to_bitmask() & others.to_bitmask() != 0 {
            let touches = is_near & paths.are_circles;
            lookout.touching += (touches.to_bitmask() & others.to_bitmask()).count_ones();
            let is_parting = touches & !(is_closing | paths.is_curved);
            let may_hit = paths.is_loose & enters & time.simd_le(lookout.next.wait);
            let mut lanes =
                ((is_unclear | may_hit) & !is_parting).to_bitmask() & others.to_bitmask();
            let earliest = is_unclear.select(S::f64s::splat(simd, 0.0), time);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % width;
                doubts.push(Doubt { body: bodies[lane], earliest: earliest.as_slice()[lane] });
                lanes &= lanes - 1;
            }
        }

        let is_sure = enters & !(is_unclear | paths.is_loose);
        let times = is_sure.select(time, S::f64s::splat(simd, NEVER));
        let wait = times.reduce_min();
        let index = bodies[times.simd_eq(wait).to_bitmask().trailing_zeros() as usize % LANES];
        let version = self.trajectories[index as usize].version;
        lookout.next.consider(Event::Body { index, version }.after(wait));
        width
    }

    #[inline(always)]
    fn paths<S: Simd>(&self, simd: S, lookout: &Lookout, bodies: &[u32; LANES]) -> Paths<S> {
        let (me, width) = (&lookout.me, width::<S>());
        let mut rows = [[[0.0; 2]; LANES]; 4];
        for lane in 0..width {
            let other = &self.trajectories[bodies[lane] as usize];
            f64x2::from_slice(simd, other.position.as_ref()).store_slice(&mut rows[0][lane]);
            f64x2::from_slice(simd, other.velocity.as_ref()).store_slice(&mut rows[1][lane]);
            rows[2][lane] = [other.since, other.radius];
        }
        if let Pull::Table(_) = self.pull {
            for lane in 0..width {
                let (position, velocity) =
                    self.trajectories[bodies[lane] as usize].at(self.now, self.pull);
                (rows[0][lane], rows[1][lane], rows[2][lane][0]) =
                    (position.into(), velocity.into(), self.now);
            }
        }
        let ([mut x, mut y], [mut vx, mut vy]) = (unzip(simd, &rows[0]), unzip(simd, &rows[1]));
        let [since, outer_radius] = unzip(simd, &rows[2]);
        let (zero, elapsed) = (S::f64s::splat(simd, 0.0), -since + self.now);
        let mut is_curved = S::mask64s::splat(simd, matches!(self.pull, Pull::Table(_)));
        if let Pull::Gravity(gravity) = self.pull {
            let mut falls = [0.0; LANES];
            for lane in 0..width {
                falls[lane] = f64::from(self.trajectories[bodies[lane] as usize].falls);
            }
            let falls = S::f64s::from_slice(simd, &falls[..width]);
            let (gain_x, gain_y) = (elapsed * falls * gravity.x, elapsed * falls * gravity.y);
            (x, y) = (x + (vx + gain_x * 0.5) * elapsed, y + (vy + gain_y * 0.5) * elapsed);
            (vx, vy) = (vx + gain_x, vy + gain_y);
            is_curved = falls.simd_ne(f64::from(self.trajectories[me.index].falls));
        } else {
            (x, y) = (x + vx * elapsed, y + vy * elapsed);
        }

        let mut paths = Paths {
            offset: [x - me.centre.x, y - me.centre.y],
            velocity: [vx - me.velocity.x, vy - me.velocity.y],
            half: [zero; 2],
            radius: outer_radius + me.radius,
            margin: (outer_radius + (vx.abs() + vy.abs()) * self.now) * ROUNDING + lookout.nearness,
            is_loose: S::mask64s::splat(simd, false),
            is_curved,
            are_circles: S::mask64s::splat(simd, me.round),
        };
        if let Some(&own) = self.uprights.get(me.index) {
            for lane in 0..width {
                let half = self.uprights[bodies[lane] as usize].as_ref();
                f64x2::from_slice(simd, half).store_slice(&mut rows[3][lane]);
            }
            let [across, up] = unzip(simd, &rows[3]);
            let (is_box, own_half) = (across.simd_gt(0.0), own.max(DVec2::ZERO));
            paths.half =
                [is_box.select(across, zero) + own_half.x, is_box.select(up, zero) + own_half.y];
            paths.radius = is_box.select(zero, outer_radius)
                + select_unpredictable(own.x > 0.0, 0.0, me.radius);
            paths.is_loose |= across.simd_lt(0.0) | S::mask64s::splat(simd, own.x < 0.0);
            paths.are_circles &= across.simd_eq(0.0);
        }
        paths
    }
}

impl<S: Simd> Paths<S> {
    #[inline(always)]
    fn entries(&self, has_boxes: bool) -> Entries<S> {
        let Self { offset: [x, y], velocity: [vx, vy], half: [across, up], margin, .. } = *self;
        let radius = self.is_loose.select(self.radius + margin, self.radius);
        // What is not near is clearly outside. A path right on the edge would be neither.
        let outer = radius + margin;
        if !has_boxes {
            let (arc, is_near) = (self.arc(self.offset, self.velocity, radius), x * x + y * y);
            return arc.entries(is_near.simd_lt(outer * outer));
        }
        let beyond = [(x.abs() - across).max(0.0), (y.abs() - up).max(0.0)];
        let is_near = (beyond[0] * beyond[0] + beyond[1] * beyond[1]).simd_lt(outer * outer);
        let (x, y) = (vx.simd_gt(0.0).select(-x, x), vy.simd_gt(0.0).select(-y, y));
        let (left, down) = (vx.abs(), vy.abs());
        // Where the path crosses the lines of the top and the right side, times its speed toward them.
        let (above, beside) = (y - (up + radius), x - (across + radius));
        let (on_top, on_right) = (x * down - above * left, y * left - beside * down);
        let corner = [across.copysign(on_top), up.copysign(on_right)];
        let mut arc = self.arc([x - corner[0], y - corner[1]], [-left, -down], radius);
        let (is_top, is_right) =
            (on_top.abs().simd_lt(across * down), on_right.abs().simd_lt(up * left));
        let is_side = is_top | is_right;
        arc.distance = is_side.select(is_top.select(above, beside), arc.distance);
        arc.speed = is_side.select(is_top.select(down, left), arc.speed);
        let is_ahead = arc.distance.simd_gt(0.0);
        arc.enters = is_ahead & (is_side | arc.enters);
        arc.is_closing |= is_ahead & is_side;
        arc.entries(is_near)
    }

    /// Against a circle about zero, as [`RelativeMotion::time_to_circle`] has it.
    ///
    /// [`RelativeMotion::time_to_circle`]: crate::geometry::query::RelativeMotion::time_to_circle
    #[inline(always)]
    fn arc(&self, [x, y]: [S::f64s; 2], [vx, vy]: [S::f64s; 2], radius: S::f64s) -> Approach<S> {
        let (closing, miss, speed_squared) =
            (-(x * vx + y * vy), x * vy - y * vx, vx * vx + vy * vy);
        let discriminant = speed_squared * radius * radius - miss * miss;
        let band = speed_squared * self.margin * (radius + radius + self.margin);
        let is_closing = closing.simd_gt(0.0);
        Approach {
            distance: x * x + y * y - radius * radius,
            speed: closing + discriminant.abs().sqrt(),
            enters: is_closing & discriminant.simd_gt(0.0),
            is_close_call: discriminant.abs().simd_le(band) & !self.is_loose,
            is_closing,
        }
    }
}

/// The time of entry is `distance / speed`, so that sides and arcs share one division.
struct Approach<S: Simd> {
    distance: S::f64s,
    speed: S::f64s,
    enters: S::mask64s,
    /// Whether the path's line passes within the margin of the arc.
    is_close_call: S::mask64s,
    is_closing: S::mask64s,
}

impl<S: Simd> Approach<S> {
    #[inline(always)]
    fn entries(self, is_near: S::mask64s) -> Entries<S> {
        let Self { distance, speed, enters, is_close_call, is_closing } = self;
        let grazes = is_close_call & is_closing;
        Entries { time: distance / speed, enters, grazes, is_near, is_closing }
    }
}
