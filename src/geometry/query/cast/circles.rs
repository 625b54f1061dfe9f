//! A path against a circle about zero, from the outside or from the inside.

use super::roots::{crossing, cubic_crossings, time_to_fall};
use super::{NEVER, RelativeMotion};
use crate::geometry::extrema::{greater, lesser};

impl RelativeMotion {
    /// When the offset's length falls to `radius`.
    #[inline(always)]
    pub fn time_to_circle(&self, radius: f64) -> f64 {
        if !self.is_straight() {
            return self.parabola_to_circle(radius, 1.0);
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
        let core = greater(radius - self.depth(gap), 0.0);
        if discriminant(core) <= 0.0 {
            NEVER
        } else if gap > self.slop {
            time(radius)
        } else {
            self.when_touching(-closing / distance, time(core))
        }
    }

    /// A quick test of whether the offset stays longer than `radius` until `limit`. It follows the
    /// offset along the direction that it has now.
    #[inline]
    pub fn stays_outside(&self, radius: f64, limit: f64) -> bool {
        let distance = self.offset.length();
        let (speed, pull) = (self.offset.dot(self.velocity), self.offset.dot(self.acceleration));
        let worst = (lesser(speed, 0.0) + lesser(pull, 0.0) * (limit / 2.0)) * limit;
        (distance - radius) * distance + worst > 0.0
    }

    /// When the offset's length rises to `radius`.
    pub(in crate::geometry::query) fn time_out_of_circle(&self, radius: f64) -> f64 {
        if !self.is_straight() {
            return self.parabola_to_circle(radius, -1.0);
        }
        let (speed, distance) = (self.velocity.length(), self.offset.length());
        if speed == 0.0 {
            return NEVER;
        }
        // The path passes zero at the distance `miss`, and is now `along` past that point.
        let heading = self.velocity / speed;
        let (along, miss) = (self.offset.dot(heading), self.offset.perp_dot(heading).abs());
        let time = |radius: f64| {
            let half_chord = ((radius - miss) * (radius + miss)).max(0.0).sqrt();
            let ahead = if along > 0.0 {
                (radius - distance) * (radius + distance) / (half_chord + along)
            } else {
                half_chord - along
            };
            ahead.max(0.0) / speed
        };
        let gap = radius - distance;
        let climbs_clear = along < 0.0 && radius - miss > self.slop;
        if gap > self.slop || climbs_clear {
            time(radius)
        } else {
            self.when_touching(-speed * along / distance, time(radius + self.depth(gap)))
        }
    }

    /// The squared distance along a parabola is a quartic. Its turning points cut time into
    /// stretches on which the gap only falls or only rises, and the first fall to go deep is the
    /// hit. `side` is 1 for a path outside the circle, and −1 for one inside.
    fn parabola_to_circle(&self, radius: f64, side: f64) -> f64 {
        let (d, v, a) = (self.offset, self.velocity, self.acceleration);
        let gap_at = |t: f64| (self.at(t).length() - radius) * side;
        let depth = self.depth(gap_at(0.0));
        let is_inside = side < 0.0;
        let outermost = if is_inside { radius + depth } else { radius };
        // By this time the path is well outside the circle for good.
        let gone = time_to_fall(d.length() + 2.0 * outermost, v.length(), -a.length());
        let turning = [d.dot(v), v.dot(v) + d.dot(a), 1.5 * v.dot(a), 0.5 * a.dot(a)];
        let mut from = 0.0;
        for to in cubic_crossings(turning, gone).chain(is_inside.then_some(gone)) {
            if gap_at(to) < -depth {
                if gap_at(from) > self.slop {
                    return crossing(gap_at, from, to);
                }
                let sunk = crossing(|t| gap_at(t) + depth, from, to);
                return self.when_touching(d.dot(v) / d.length() * side, sunk);
            }
            from = to;
        }
        NEVER
    }
}
