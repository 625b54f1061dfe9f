//! Conservative advancement: stepping toward a hit in strides that cannot pass it.
//!
//! Two convex shapes are apart while some axis has all the corners of one beyond the other. Each
//! corner's height along an axis is a smooth function of time. Its value, speed and acceleration
//! are known, and its jerk has a bound, so a cubic lies below it:
//!
//! ```text
//!   height
//!     │‾‾‾──__                 The stride ends where the cubic reaches the surface. What is
//!     │    ╲  ‾‾─_  true       left of the gap is of the third order in the stride, so three
//!     │     ╲     ╲            or four strides find a hit to rounding, at any rate of spin.
//!   0 ┼──────●─────╲── t
//!         cubic
//! ```
//!
//! An axis holds for as long as its first corner does, and the pair for as long as its best axis.
//! It is a hit when every axis has a corner that is pressing through it.

use std::hint::select_unpredictable;

use glam::DVec2;

use super::{NEVER, RelativeMotion, time_to_fall};
use crate::geometry::extrema::{greater, largest, lesser};
use crate::geometry::query::tolerances::{PROMPT, ROUNDING, STRIDES};

/// To multiply by, which is far quicker than to divide.
const THIRD: f64 = 1.0 / 3.0;

/// The widest axis nearly always gives the longest stride, so the first strides try only those that
/// come within this share of it. A search that goes on may need another, such as a fast spinner's.
const CHOOSINESS: f64 = 0.9;
const CHOOSY_STRIDES: usize = 6;

/// What a search for a hit found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Forecast {
    Hit(f64),
    /// There is no hit before the limit.
    Miss,
    /// The search ran out of strides. There is no hit before this time, and it must go on from there.
    ClearUntil(f64),
}

/// The height of one corner along an axis, and its first two derivatives.
#[derive(Clone, Copy, Debug)]
pub(super) struct Height {
    pub value: f64,
    pub speed: f64,
    pub acceleration: f64,
}

/// A bound on the third derivative of some heights, and the time for which it holds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Jerk {
    pub most: f64,
    pub lasts: f64,
}

impl Jerk {
    pub const NONE: Self = Self { most: 0.0, lasts: NEVER };

    /// For the part of a motion's offset that lies along a unit vector which turns at `spin`. It
    /// is Leibniz's rule, with the offset and the velocity as large as they can get in one radian.
    pub fn of_turning_axis(motion: &RelativeMotion, spin: f64) -> Self {
        if spin == 0.0 {
            return Self::NONE;
        }
        let [d, v, a] = [motion.offset, motion.velocity, motion.acceleration].map(length_at_most);
        let rate = spin.abs();
        Self { most: rate * (rate * (rate * d + 4.0 * v) + 6.5 * a), lasts: rate.recip() }
    }

    /// With that of a corner which goes round at `spin`, at a distance `reach`.
    pub fn with_corner(self, spin: f64, reach: f64) -> Self {
        Self { most: self.most + spin.abs().powi(3) * reach, ..self }
    }
}

impl Height {
    /// A quick bound on how far the height can fall within some time.
    #[inline(always)]
    fn most_fall(&self, jerk: f64, time: f64) -> f64 {
        let gained = (jerk * (THIRD / 2.0) * time - lesser(self.acceleration, 0.0) / 2.0) * time;
        (gained - lesser(self.speed, 0.0)) * time
    }

    /// A time, up to `cap`, within which the height cannot fall by `room`.
    #[inline(always)]
    fn holds_for(&self, room: f64, jerk: f64, cap: f64) -> f64 {
        let Self { speed, acceleration, .. } = *self;
        if self.most_fall(jerk, cap) <= room {
            return cap;
        }
        let plain = lesser(time_to_fall(room, speed, acceleration), cap);
        if jerk == 0.0 {
            return plain;
        }
        // Over a trial time the cubic lies above a parabola. Any trial is safe, and the best is
        // about as long as the jerk takes to undo the room, the speed or the acceleration.
        let per_jerk = 6.0 / jerk;
        let undone =
            greater((greater(speed, 0.0) * per_jerk).sqrt(), 0.5 * acceleration * per_jerk);
        let undone = greater(undone, rough_cube_root(room * per_jerk));
        let trial = lesser(undone, plain);
        lesser(time_to_fall(room, speed, acceleration - jerk * THIRD * trial), trial)
    }
}

/// Within a twelfth, and with no root to wait for.
#[inline(always)]
fn length_at_most(vector: DVec2) -> f64 {
    largest(vector) + 0.415 * lesser(vector.x.abs(), vector.y.abs())
}

/// Within a tenth. A third of a float's exponent is that of its cube root.
fn rough_cube_root(value: f64) -> f64 {
    f64::from_bits(value.to_bits() / 3 + 1.0_f64.to_bits() / 3 * 2)
}

/// The choice of one stride, from the axes that are offered to it.
pub(super) struct Stride {
    /// The motion, with its offset and velocity as they are at this stride's start.
    pub motion: RelativeMotion,
    pub time: f64,
    /// The time that is left before the limit.
    left: f64,
    length: f64,
    /// The share of the widest separation that an axis needs.
    choosiness: f64,
    /// How much later the highest of the pressing corners is at the surface, and its height.
    landing: Option<(f64, f64)>,
}

impl Stride {
    /// Whether an axis with this separation is worth offering, for a pair whose best has `widest`.
    #[inline]
    pub fn parts(&self, separation: f64, widest: f64) -> bool {
        separation >= lesser(widest, widest * self.choosiness) - self.motion.slop
    }

    /// Whether the limit is reached, so that no further axis need be offered.
    #[inline]
    pub fn is_whole(&self) -> bool {
        self.length >= self.left
    }

    /// Offers a time that is known to be free of hits.
    #[inline]
    pub fn allow(&mut self, length: f64) {
        self.length = greater(length, self.length);
    }

    /// Offers an axis by the height of a circle that holds every corner. A fast spinner that stays
    /// clear then costs no more than a slow one.
    #[inline]
    pub fn offer_circle(&mut self, height: Height, jerk: Jerk) {
        if height.value > self.motion.slop {
            self.allow(height.holds_for(height.value, jerk.most, lesser(jerk.lasts, self.left)));
        }
    }

    /// Offers an axis by the heights of its corners. `separation` is the least height.
    #[inline(always)]
    pub fn offer(&mut self, corners: &[Height], separation: f64, jerk: Jerk) {
        let RelativeMotion { slop, noise, .. } = self.motion;
        let patience = greater(self.time, PROMPT);
        let mut length = lesser(jerk.lasts, self.left);
        // The lowest corner nearly always sets the length, and the quick bound then clears the rest.
        let lower =
            |a: usize, b: usize| select_unpredictable(corners[b].value < corners[a].value, b, a);
        let lowest = (1..corners.len()).fold(0, lower);
        // A bit for each corner that is still to be looked at.
        let mut left = 1_u64 << lowest;
        while left != 0 {
            let number = left.trailing_zeros() as usize;
            let height = corners[number];
            // An overlap that is there already does no harm, so depths are measured from it.
            let above = height.value - lesser(separation, 0.0);
            let (approach, room) = (-height.speed, if above > slop { above } else { above + slop });
            if above <= slop
                && approach > noise
                && approach * patience * 2.0 > room
                && approach * approach > 2.0 * height.acceleration * room
            {
                if self.landing.is_none_or(|(_, highest)| height.value > highest) {
                    let to_go = if height.value < -2.0 * slop { 0.0 } else { height.value };
                    self.landing = Some((to_go / approach, height.value));
                }
                return;
            }
            length = height.holds_for(room, jerk.most, length);
            if number == lowest {
                for (other, height) in corners.iter().enumerate() {
                    let above = height.value - lesser(separation, 0.0);
                    let is_clear = (above > slop) & (height.most_fall(jerk.most, length) <= above);
                    left |= u64::from(!is_clear) << other;
                }
            }
            left &= !(1 << number);
        }
        self.allow(length);
    }
}

/// Strides until a hit or the `limit`. `survey` offers each stride its axes, and `rim_speed` bounds
/// the speed that spin gives to any corner.
pub(super) fn advance(
    motion: &RelativeMotion,
    rim_speed: f64,
    limit: f64,
    mut survey: impl FnMut(&mut Stride),
) -> Forecast {
    let mut time = 0.0;
    for number in 0..STRIDES {
        let velocity = motion.velocity + motion.acceleration * time;
        // A place is uncertain by the distance that is covered within the rounding of the time.
        let slop = motion.slop + ROUNDING * (largest(velocity) + rim_speed) * time;
        let motion = RelativeMotion { offset: motion.at(time), velocity, slop, ..*motion };
        let choosiness = if number < CHOOSY_STRIDES { CHOOSINESS } else { 0.0 };
        let mut stride =
            Stride { motion, time, left: limit - time, length: 0.0, choosiness, landing: None };
        survey(&mut stride);
        if stride.is_whole() {
            return Forecast::Miss;
        }
        if let (0.0, Some((later, _))) = (stride.length, stride.landing) {
            // One step of Newton's method takes the time from within the slop to within rounding.
            return Forecast::Hit(if later.abs() < time { time + later } else { time });
        }
        time += stride.length;
    }
    Forecast::ClearUntil(time)
}
