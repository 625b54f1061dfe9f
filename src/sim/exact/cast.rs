//! When one body will hit another, or a boundary. Shapes that do not turn have closed forms.

use super::event::{Event, Next};
use super::storage::Exact;
use super::trajectory::BodyNow;
use crate::geometry::Figure;
use crate::geometry::query::{Forecast, Leeway, NEVER, RelativeMotion};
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
        state: &State,
    ) -> (Next, bool) {
        let hit = Event::Body { index: other as u32, version: self.trajectories[other].version };
        let other = self.body_now(other);
        let motion = me.relative_motion(&other, self.now);
        let round = me.round && other.round;
        if round && motion.is_straight() {
            let time = motion.time_to_circle(me.radius + other.radius);
            let passes = self.substep.is_some() && time < limit && {
                let normal = (motion.offset + motion.velocity * time).normalize_or_zero();
                let leeway = self.leeway(state, me.index, Some(other.index));
                -normal.dot(motion.velocity) <= leeway.speed(normal)
            };
            return (hit.after(if passes { NEVER } else { time }), false);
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
        let (forecast, clearance) = self.cast(me, &other, &motion, limit, state);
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
        state: &State,
    ) -> (Forecast, f64) {
        let leeway = self.leeway(state, me.index, Some(other.index));
        let (first, second) = (self.figure(me), self.figure(other));
        let mut clearance = 0.0;
        let forecast = choose(
            me.spin != 0.0 || other.spin != 0.0,
            &leeway,
            || motion.time_of_impact(&first, &second),
            || {
                motion.forecast(
                    [(&first, me.spin), (&second, other.spin)],
                    limit,
                    &leeway,
                    &mut clearance,
                )
            },
        );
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
        let leeway = self.leeway(state, me.index, None);
        let forecast = choose(
            me.spin != 0.0,
            &leeway,
            || motion.time_to_boundary(figure, &boundary),
            || motion.forecast_boundary((figure, me.spin), &boundary, limit, &leeway),
        );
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

/// The closed form where it applies, and otherwise the search. Within a sub-step shapes may overlap
/// a little, which only the search allows for.
#[inline(always)]
fn choose(
    turns: bool,
    leeway: &Leeway,
    closed_form: impl FnOnce() -> f64,
    search: impl FnOnce() -> Forecast,
) -> Forecast {
    if leeway.anyway == NEVER {
        Forecast::Miss
    } else if turns || leeway.duration > 0.0 {
        search()
    } else {
        Forecast::Hit(closed_form())
    }
}
