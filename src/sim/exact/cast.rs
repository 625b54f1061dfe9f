//! When one body will hit another, or a boundary. Shapes that do not turn have closed forms.

use super::event::{Event, Next};
use super::storage::Exact;
use super::trajectory::BodyNow;
use crate::geometry::Figure;
use crate::geometry::query::{Cast, Forecast, NEVER, RelativeMotion};
use crate::sim::model::State;

impl Exact {
    /// What `me` has next with another body, which beyond `limit` may be given as never. Also
    /// whether the two may be touching, unless both are circles, which are counted elsewhere.
    #[inline(always)]
    pub(super) fn next_with_body(
        &self,
        me: &BodyNow,
        other: usize,
        limit: f64,
        nearness: f64,
    ) -> (Next, bool) {
        let hit = Event::Body { index: other as u32, version: self.trajectories[other].version };
        let other = self.body_now(other);
        let motion = me.relative_motion(&other, self.now);
        let round = me.round && other.round;
        if round && motion.is_straight() {
            return (hit.after(motion.time_to_circle(me.radius + other.radius)), false);
        }
        let span = me.radius + other.radius + nearness;
        if round && motion.stays_outside(span, limit) {
            return (hit.after(NEVER), false);
        }
        let boxed = self.half_extent(me) + self.half_extent(&other) + nearness;
        let touches = !round
            & motion.offset.abs().cmple(boxed).all()
            & (motion.offset.length_squared() <= span * span);
        if !motion.may_enter(boxed, limit) {
            return (hit.after(NEVER), touches);
        }
        let (forecast, clearance) = self.cast(me, &other, &motion, limit);
        (self.expect(forecast, hit), touches & (clearance <= nearness))
    }

    /// Also gives a gap that the two have at least, where the search has found one.
    ///
    /// Kept out of line, so that the loop over discs does not make room for two whole figures.
    #[inline(never)]
    fn cast(
        &self,
        me: &BodyNow,
        other: &BodyNow,
        motion: &RelativeMotion,
        limit: f64,
    ) -> (Forecast, f64) {
        let (turns, mut clearance) = (me.spin != 0.0 || other.spin != 0.0, 0.0);
        let timed = |Cast { time, clearance }| (Forecast::Hit(time), clearance);
        let forecast = if self.is_hull(me) || self.is_hull(other) {
            let (first, second) = (self.convex(me), self.convex(other));
            if !turns {
                return timed(motion.cast_convex(&first, &second));
            }
            let pair = [(&first, me.spin), (&second, other.spin)];
            motion.forecast_convex(pair, limit, &mut clearance)
        } else {
            let (first, second) = (self.figure(me), self.figure(other));
            if !turns {
                return timed(motion.cast(&first, &second));
            }
            motion.forecast([(&first, me.spin), (&second, other.spin)], limit, &mut clearance)
        };
        (forecast, clearance)
    }

    /// The same for the boundary with this number.
    pub(super) fn next_with_boundary(
        &self,
        me: &BodyNow,
        figure: &Figure,
        number: u8,
        motion: &RelativeMotion,
        limit: f64,
        state: &State,
    ) -> Next {
        let boundary = state.settings.boundary(number).expect("the caller has met it");
        let forecast = if me.spin != 0.0 {
            motion.forecast_boundary((figure, me.spin), &boundary, limit)
        } else {
            Forecast::Hit(motion.time_to_boundary(figure, &boundary))
        };
        self.expect(forecast, Event::Boundary(number))
    }

    fn expect(&self, forecast: Forecast, hit: Event) -> Next {
        match forecast {
            Forecast::Hit(time) => hit.after(time),
            Forecast::Miss => hit.after(NEVER),
            Forecast::ClearUntil(time) => {
                Event::Review.after(time.max(self.now.next_up() - self.now))
            }
        }
    }
}
