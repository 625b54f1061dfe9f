//! Finding a body's next event.
//!
//! A prediction holds while the body's centre stays in its room: its own cell, cut down so that
//! the cells it examined on other levels are the only ones there that it can reach. Any body that
//! it did not examine must cross a line before the two can meet, and will look again when it does.

use std::hint::select_unpredictable;

use glam::DVec2;

use super::cells::{Cells, Neighbours};
use super::cull::Lookout;
use super::storage::{Event, Exact};
use super::trajectory::BodyNow;
use crate::geometry::Aabb;
use crate::geometry::extrema::{greater, lesser};
use crate::geometry::query::{NEVER, gap_to_boundary};
use crate::sim::broad::Layout;
use crate::sim::model::State;
use crate::sim::tolerances::NEAR;

/// Bodies a cell. More would mean more pairs to test, and fewer more lines to cross.
const PER_CELL: f64 = 0.8;
/// A share of the smaller of two levels' sizes: how far ahead a body looks on the other level.
const LOOK_AHEAD: f64 = 1.0;
/// What a cast between turning shapes costs, counted in looks at a neighbour.
const TURNING_CAST_WORK: usize = 32;
/// A share of two shapes' outer radii: about how near their centres come in a hit.
const TYPICAL_REACH: f64 = 0.8;
/// The bodies whose neighbours are counted, to tell later when the grids have gone stale.
const SAMPLE: usize = 4096;

impl Exact {
    /// How far apart a body and another may be and still count as possibly touching.
    #[inline(always)]
    pub(super) fn nearness(&self, me: &BodyNow) -> f64 {
        me.radius * NEAR + 4.0 * me.relative_motion(me, self.now).slop
    }

    /// Fits the grids to where the bodies are now. Every prediction must then be made afresh.
    pub(super) fn plan_grids(&mut self, state: &State) {
        let solids = state.solids();
        let bodies = solids.iter().map(|&index| self.body_now(index as usize));
        let boxes: Vec<Aabb> =
            bodies.map(|me| self.bounds(&me, 2.0 * self.nearness(&me))).collect();
        self.layout = Layout::plan_few_levels(&boxes, PER_CELL);
        self.layout.loosen();
        self.cells = Cells::new(self.layout.slots);
        let levels = std::mem::take(&mut self.layout.level_of);
        for ((&index, bounds), level) in solids.iter().zip(boxes).zip(levels) {
            let (prediction, grid) =
                (&mut self.predictions[index as usize], &self.layout.levels[level as usize]);
            (prediction.level, prediction.cell) = (level, grid.locate(bounds.centre()));
            self.cells.insert(grid.slot(prediction.cell), index);
        }
        // A sample tells how many neighbours a body has while the grids are fresh.
        let (mut found, mut neighbours, mut bodies) = (Neighbours::default(), 0, 0);
        let moving = (0..self.trajectories.len()).filter(|&index| self.trajectories[index].moves());
        for index in moving.step_by(1 + self.trajectories.len() / SAMPLE) {
            self.find_neighbours(index, &self.body_now(index), &mut found);
            (neighbours, bodies) = (neighbours + found.as_slice().len() as i64, bodies + 1);
        }
        self.allowance = 8 + 2 * neighbours / i64::max(bodies, 1);
        self.credit = self.most_credit();
        self.work += 4 * solids.len() as u64;
    }

    /// Plans the grids and every body's next event. Returns the motionless bodies that may be
    /// touching something.
    pub(super) fn predict_all(&mut self, state: &State) -> Vec<usize> {
        self.plan_grids(state);
        let mut touching = Vec::new();
        for index in 0..self.trajectories.len() {
            let trajectory = self.trajectories[index];
            if trajectory.moves()
                && self.predict(index, state) > 0
                && trajectory.velocity == DVec2::ZERO
            {
                touching.push(index);
            }
        }
        self.credit = self.most_credit();
        touching
    }

    fn most_credit(&self) -> i64 {
        self.allowance * (2 * self.trajectories.len() as i64 + 64)
    }

    pub(super) fn cross(&mut self, index: usize, side: u8) {
        let prediction = &mut self.predictions[index];
        let level = &self.layout.levels[prediction.level as usize];
        self.cells.remove(level.slot(prediction.cell), index as u32);
        let place = &mut prediction.cell[usize::from(side % 2)];
        *place = if side < 2 { *place - 1 } else { *place + 1 };
        self.cells.insert(level.slot(prediction.cell), index as u32);
    }

    /// Lists every body that this one could meet, itself included. Returns its cell, and the room
    /// that the other levels leave it.
    #[inline(always)]
    pub(super) fn find_neighbours(
        &self,
        index: usize,
        me: &BodyNow,
        found: &mut Neighbours,
    ) -> (Aabb, Aabb) {
        found.clear();
        let prediction = &self.predictions[index];
        let Some(own) = self.layout.levels.get(prediction.level as usize) else {
            return (Aabb::EVERYWHERE, Aabb::EVERYWHERE);
        };
        let middle = own.slot(prediction.cell);
        for centre in [middle - own.stride(), middle, middle + own.stride()] {
            self.cells.gather_three(centre - 1, found);
        }
        let mut room = Aabb::EVERYWHERE;
        for (_, level) in
            self.layout.levels.iter().enumerate().filter(|&(k, _)| k != prediction.level as usize)
        {
            let ahead = own.extent.min(level.extent).min_element() * LOOK_AHEAD + self.nearness(me);
            let (low, high) = level.around(&self.bounds(me, ahead));
            for row in low[1]..=high[1] {
                self.cells.gather(level.slot([low[0], row])..level.slot([high[0], row]) + 1, found);
            }
            room = room
                .intersection(level.region(low, high).grown(-level.extent - self.half_extent(me)));
        }
        (own.room(prediction.cell), room)
    }

    /// Plans a moving body's next event. Returns how many bodies and walls it may be touching.
    #[inline(always)]
    pub(super) fn predict(&mut self, index: usize, state: &State) -> u32 {
        self.predict_after(index, index, state)
    }

    /// The same, straight after a `partner` has been given a prediction that allows for this body's
    /// present trajectory. One of the two is enough to foresee their next hit.
    pub(super) fn predict_after(&mut self, index: usize, partner: usize, state: &State) -> u32 {
        let me = self.body_now(index);
        let mut neighbours = std::mem::take(&mut self.neighbours.0);
        let (cell, room) = self.find_neighbours(index, &me, &mut neighbours);
        let nearness = self.nearness(&me);
        let mut touching = 0;

        // Leaving a cell a little late keeps a body that sits on a line from flickering over it.
        let (mut wait, side) = me.time_to_leave(&cell.grown(DVec2::splat(nearness / 2.0)));
        let mut next = Event::Cross(side);
        if self.layout.levels.len() > 1 {
            let review = me.time_to_leave(&room).0.max(self.now.next_up() - self.now);
            if review < wait {
                (wait, next) = (review, Event::Review);
            }
        }

        let left = self.substep.as_ref().map_or(NEVER, |substep| substep.length - self.now);
        wait = lesser(wait, left);

        let reach = cell.grown(DVec2::splat(me.radius + 2.0 * nearness));
        if !state.settings.encloses(&reach) {
            let figure = self.figure(&me);
            for (number, boundary) in state.settings.boundaries_meeting(&reach) {
                let motion = me.motion_of_boundary(&boundary, self.now);
                let gap = gap_to_boundary(&figure, &boundary);
                touching += u32::from(gap < nearness.max(2.0 * motion.slop));
                let (time, event) =
                    self.next_with_boundary(&me, &figure, number, &motion, wait, state);
                if time <= wait && time < NEVER {
                    (wait, next) = (time, event);
                }
            }
        }

        let examined = neighbours.as_slice().len();
        touching += self.cull(&Lookout { me: &me, nearness, limit: wait }, &mut neighbours);
        self.prefetch_shapes(neighbours.as_slice());
        let turns = !self.spins.is_empty() && !self.outlines.is_empty();
        if turns && neighbours.as_slice().len() > 1 {
            self.sort_by_promise(&me, &mut neighbours);
        }
        for &other in neighbours.as_slice() {
            if other as usize == partner {
                touching += u32::from(!(me.round && self.trajectories[partner].round));
                continue;
            }
            let (event, touches) = self.next_with_body(&me, other as usize, wait, nearness, state);
            touching += u32::from(touches);
            (wait, next) = select_unpredictable(event.0 < wait, event, (wait, next));
        }

        self.credit = (self.credit + self.allowance - examined as i64).min(self.most_credit());
        let each = if turns { TURNING_CAST_WORK } else { 4 };
        self.work += (4 + examined / 2 + each * neighbours.as_slice().len()) as u64;
        self.neighbours.0 = neighbours;
        self.predictions[index].next = next;
        self.queue.set(index, if wait >= left { NEVER } else { self.now + wait });
        touching
    }

    /// Puts first the neighbour that is likely to be hit first. That cuts short the searches for hits
    /// on the others, which are slow where shapes turn.
    fn sort_by_promise(&self, me: &BodyNow, neighbours: &mut Neighbours) {
        let wait = |&other: &u32| {
            let trajectory = &self.trajectories[other as usize];
            let (centre, velocity) = trajectory.at(self.now, self.gravity);
            let offset = centre - me.centre;
            let span = TYPICAL_REACH * (me.radius + trajectory.radius);
            (offset.length_squared() - span * span)
                / greater(offset.dot(me.velocity - velocity), f64::MIN_POSITIVE)
        };
        let list = neighbours.as_mut_slice();
        let waits = list.iter().map(wait).enumerate();
        let first = waits.reduce(|best, next| select_unpredictable(next.1 < best.1, next, best));
        list.swap(0, first.map_or(0, |(place, _)| place));
    }
}
