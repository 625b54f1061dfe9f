//! Finding a body's next event.
//!
//! A prediction holds while the body's centre stays in its room: its own cell, cut down so that
//! the cells it examined on other levels are the only ones there that it can reach. Any body that
//! it did not examine must cross a line before the two can meet, and will look again when it does.

use std::hint::select_unpredictable;

use fearless_simd::{Simd, dispatch};
use glam::DVec2;

use super::event::{Event, Next};
use super::scan::{Doubt, Lookout, Surroundings};
use super::storage::Exact;
use super::trajectory::{BodyNow, Pull};
use crate::geometry::Aabb;
use crate::geometry::extrema::{greater, largest, lesser};
use crate::geometry::query::tolerances::ROUNDING;
use crate::geometry::query::{NEVER, gap_to_boundary};
use crate::sim::lanes::LANES;
use crate::sim::model::State;
use crate::sim::tolerances::NEAR;

/// What a scalar cast costs, and one between turning shapes, counted in looks at a neighbour.
const CAST_WORK: u64 = 4;
const TURNING_CAST_WORK: u64 = 32;
/// A share of two shapes' outer radii: about how near their centres come in a hit.
const TYPICAL_REACH: f64 = 0.8;
/// A share of a body's radius. A neighbour that has further to come is not yet worth a scalar cast.
const DISTANT: f64 = 0.25;

impl Exact {
    /// How far apart a body and another may be and still count as possibly touching.
    #[inline(always)]
    pub(super) fn nearness(&self, me: &BodyNow) -> f64 {
        let travel = (largest(me.velocity) + me.rim_speed()) * (self.now / 2.0);
        me.radius * NEAR + 4.0 * ROUNDING * (largest(me.centre) + travel)
    }

    /// Plans the grids and every body's next event. Returns the bodies that may be touching something.
    pub fn predict_all(&mut self, state: &State) -> Vec<usize> {
        self.plan_grids(state);
        let mut touching = Vec::new();
        for index in 0..self.trajectories.len() {
            if self.trajectories[index].moves() && self.predict(index, state) > 0 {
                touching.push(index);
            }
        }
        self.credit = self.most_credit();
        touching
    }

    /// Plans a moving body's next event. Returns how many bodies and walls it may be touching.
    #[inline(always)]
    pub(super) fn predict(&mut self, index: usize, state: &State) -> u32 {
        self.predict_after(index, index, state)
    }

    /// The same, without a look at one `partner`, which is not counted either. It has been given a
    /// prediction that allows for this body's present trajectory, or the two are flying apart.
    pub(super) fn predict_after(&mut self, index: usize, partner: usize, state: &State) -> u32 {
        self.predict_together(&[(index, partner)], state)[0]
    }

    /// The same for one body or two, each with its partner.
    pub(super) fn predict_together(
        &mut self,
        bodies: &[(usize, usize)],
        state: &State,
    ) -> [u32; 2] {
        dispatch!(self.level, simd => self.predict_with(simd, bodies, state))
    }

    /// Each stage is a long chain of steps that wait for one another. Taking both bodies through one
    /// stage before the next lets the processor work on the two chains at once. What is rare in a gas
    /// is kept out of line.
    #[inline(always)]
    fn predict_with<S: Simd>(
        &mut self,
        simd: S,
        bodies: &[(usize, usize)],
        state: &State,
    ) -> [u32; 2] {
        let bodies = &bodies[..bodies.len().min(2)];
        let (mut lookouts, mut rooms) = ([Lookout::default(); 2], [None; 2]);
        for (list, &(index, _)) in bodies.iter().enumerate() {
            rooms[list] = self.list_neighbours(index, list);
            let listed = self.neighbours.0[list].count() as i64;
            self.credit = (self.credit + self.allowance - listed).min(self.most_credit());
            if let Some(island) = self.island_of(index) {
                self.keep_strangers(list, island);
            }
            self.neighbours.0[list].pad::<LANES>(index as u32);
        }
        for (list, (&(index, partner), lookout)) in bodies.iter().zip(&mut lookouts).enumerate() {
            for &other in self.neighbours.0[list].batch::<LANES>(0) {
                crate::sim::prefetch::fetch_at(&self.trajectories, other as usize);
            }
            let (me, cell) = (self.body_now(index), self.room(index));
            let nearness = self.nearness(&me);
            // Leaving a cell a little late keeps a body that sits on a line from flickering over it.
            let (wait, side) = me.time_to_leave(&cell.grown(DVec2::splat(nearness / 2.0)));
            let next = Event::Cross(side).after(lesser(wait, self.time_left(index)));
            *lookout = Lookout { me, partner, nearness, next, touching: 0 };
            let reach = cell.grown(DVec2::splat(me.radius + 2.0 * nearness));
            if let Pull::Table(slowing) = self.pull {
                self.look_at_stop(lookout, slowing);
            }
            if let Some(room) = rooms[list] {
                self.look_at_room(lookout, room);
            }
            if !state.settings.encloses(&reach) && self.island_of(index).is_none() {
                self.look_at_boundaries(lookout, reach, state);
            }
        }

        let surroundings = Surroundings {
            now: self.now,
            pull: self.pull,
            trajectories: &self.trajectories,
            uprights: &self.uprights,
        };
        let (mut list, mut start) = (0, 0);
        while list < bodies.len() {
            let neighbours = &self.neighbours.0[list];
            start += surroundings.scan(
                simd,
                &mut lookouts[list],
                neighbours.batch(start),
                &mut self.doubts.0[list],
            );
            if start >= neighbours.count() {
                (list, start) = (list + 1, 0);
            }
        }

        for (list, lookout) in lookouts[..bodies.len()].iter_mut().enumerate() {
            if !self.doubts.0[list].is_empty() {
                self.look_at_doubts(lookout, list);
            }
            let (examined, Next { wait, event }) = (self.neighbours.0[list].count(), lookout.next);
            self.work += (6 + examined / 2) as u64;
            self.predictions[lookout.me.index].next = event;
            let left = self.time_left(lookout.me.index);
            self.queue.set(lookout.me.index, if wait >= left { NEVER } else { self.now + wait });
        }
        [lookouts[0].touching, lookouts[1].touching]
    }

    /// For how long a body's trajectory holds, if nothing hits it.
    #[inline(always)]
    fn time_left(&self, index: usize) -> f64 {
        self.lease_of(index).map_or(NEVER, |lease| lease.until - self.now)
    }

    /// Has a body look again when it leaves the room that the other levels gave it.
    #[inline(never)]
    fn look_at_room(&self, lookout: &mut Lookout, room: Aabb) {
        let wait = lookout.me.time_to_leave(&room).0.max(self.now.next_up() - self.now);
        lookout.next.consider(Event::Review.after(wait));
    }

    #[inline(never)]
    fn look_at_boundaries(&self, lookout: &mut Lookout, reach: Aabb, state: &State) {
        let Lookout { me, nearness, next, touching, .. } = lookout;
        let figure = self.figure(me);
        for (number, boundary) in state.settings.boundaries_meeting(&reach) {
            let motion = me.motion_of_boundary(&boundary, self.now);
            let gap = gap_to_boundary(&figure, &boundary);
            *touching += u32::from(gap < nearness.max(2.0 * motion.slop));
            let hit = self.next_with_boundary(me, &figure, number, &motion, next.wait, state);
            if hit.wait <= next.wait && hit.wait < NEVER {
                *next = hit;
            }
        }
    }

    /// Casts against the neighbours that the lanes were in doubt of.
    #[inline(never)]
    fn look_at_doubts(&mut self, lookout: &mut Lookout, list: usize) {
        let Lookout { me, nearness, next, touching, .. } = lookout;
        let mut doubts = std::mem::take(&mut self.doubts.0[list]);
        self.put_off_distant(me, &doubts, next);
        // What may be touching is looked at even if something else is due at once.
        doubts.retain(|doubt| doubt.earliest < next.wait || doubt.earliest == 0.0);
        doubts.iter().for_each(|doubt| self.prefetch_shape(doubt.body as usize));
        let turns = !self.spins.is_empty() && !self.outlines.is_empty();
        if turns && doubts.len() > 1 {
            self.sort_by_promise(me, &mut doubts);
        }
        for Doubt { body, earliest } in doubts.drain(..) {
            if earliest <= next.wait {
                let (hit, touches) = self.next_with_body(me, body as usize, next.wait, *nearness);
                *touching += u32::from(touches);
                next.consider(hit);
                self.work += if turns { TURNING_CAST_WORK } else { CAST_WORK };
            }
        }
        self.doubts.0[list] = doubts;
    }

    /// Has a body look again when the first distant doubt comes near, and so spares the cast now.
    /// As often as not, one of the two is struck before then.
    fn put_off_distant(&self, me: &BodyNow, doubts: &[Doubt], next: &mut Next) {
        for &Doubt { body, earliest } in doubts {
            let velocity = self.trajectories[body as usize].at(self.now, self.pull).1;
            let is_distant = largest(velocity - me.velocity) * earliest > DISTANT * me.radius;
            next.consider(Event::Review.after(select_unpredictable(is_distant, earliest, NEVER)));
        }
    }

    /// Puts first the neighbour that is likely to be hit first. That cuts short the searches for hits
    /// on the others, which are slow where shapes turn.
    fn sort_by_promise(&self, me: &BodyNow, doubts: &mut [Doubt]) {
        let wait = |doubt: &Doubt| {
            let trajectory = &self.trajectories[doubt.body as usize];
            let (centre, velocity) = trajectory.at(self.now, self.pull);
            let offset = centre - me.centre;
            let span = TYPICAL_REACH * (me.radius + trajectory.radius);
            (offset.length_squared() - span * span)
                / greater(offset.dot(me.velocity - velocity), f64::MIN_POSITIVE)
        };
        let waits = doubts.iter().map(wait).enumerate();
        let first = waits.reduce(|best, next| select_unpredictable(next.1 < best.1, next, best));
        doubts.swap(0, first.map_or(0, |(place, _)| place));
    }
}
