//! Giving an impact a time that depends on its own two bodies alone.
//!
//! A hit is foreseen from whenever a body last looked round, and that depends on the grids, which
//! every body in the world helps to shape. The time differs only by rounding, but a tumbling heap makes
//! anything of that. So when a hit comes due it is cast again, from a moment that the pair fixes.

use super::event::Event;
use super::storage::Exact;
use crate::geometry::query::NEVER;
use crate::sim::model::State;

/// An irrational number, so that no round number lies on the line between two choices.
const ASKEW: f64 = std::f64::consts::LN_2;
/// A share of a body's size. The hit is cast again from about this far before it.
const RUN_UP: f64 = 1.0 / 16.0;
/// A share of that. A cast that differs by more has met a graze, and the first one stands.
const AGREEMENT: f64 = 1e-6;

impl Exact {
    /// Sets the clock to the time of a body's hit, and returns the body that is to lead it.
    pub(super) fn retime(&mut self, index: usize, state: &State) -> usize {
        let (event, foreseen) = (self.predictions[index].next.unpack(), self.now);
        let (lead, other) = match event {
            Event::Body { index: other, .. } => match other as usize {
                other if other < index && self.trajectories[other].moves() => (other, index),
                other => (index, other),
            },
            _ => (index, index),
        };
        let bodies = [lead, other].map(|body| self.body_now(body));
        let size = bodies[0].radius.min(bodies[1].radius);
        let speeds = bodies.map(|body| body.velocity.length() + body.rim_speed());
        let speed = speeds[0] + speeds[1] + (size * self.gravity.length()).sqrt();
        // The power of two below, and then the mark before last on a ruler of those.
        let span =
            f64::from_bits((ASKEW * RUN_UP * size / speed).to_bits() & f64::INFINITY.to_bits());
        let mark = ((foreseen / span + ASKEW).floor() - ASKEW - 1.0) * span;
        self.now = self.trajectories[lead].since.max(self.trajectories[other].since).max(mark);

        let (me, limit) = (self.body_now(lead), 4.0 * span);
        let next = match event {
            Event::Boundary(number) => state.settings.boundary(number).map(|boundary| {
                let motion = me.motion_of_boundary(&boundary, self.now);
                self.next_with_boundary(&me, &self.figure(&me), number, &motion, limit, state)
            }),
            _ => Some(self.next_with_body(&me, other, limit, 0.0).0),
        };
        let time = next
            .filter(|it| it.event.unpack() != Event::Review)
            .map_or(NEVER, |it| self.now + it.wait);
        self.now = if (time - foreseen).abs() < AGREEMENT * span { time } else { foreseen };
        if lead != index {
            // If the hit should change nothing, the body that foresaw it must not be left waiting.
            self.predictions[index].next = Event::Review.pack();
            let version = self.trajectories[index].version;
            self.predictions[lead].next = Event::Body { index: index as u32, version }.pack();
        }
        lead
    }
}
