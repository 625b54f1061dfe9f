//! Keeping the bodies in the broad phase's grids, and listing a body's neighbours from them.

use glam::DVec2;

use super::cells::Cells;
use super::storage::{Exact, Prediction};
use crate::geometry::Aabb;
use crate::sim::broad::Layout;
use crate::sim::model::State;

/// Bodies a cell. More would mean more pairs to test, and fewer more lines to cross.
const PER_CELL: f64 = 0.8;
/// A share of the smaller of two levels' sizes: how far ahead a body looks on the other level.
const LOOK_AHEAD: f64 = 1.0;
/// The bodies whose neighbours are counted, to tell later when the grids have gone stale.
const SAMPLE: usize = 4096;

impl Exact {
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
        let (count, mut neighbours, mut bodies) = (self.trajectories.len(), 0, 0);
        let moving = (0..count).filter(|&index| self.trajectories[index].moves());
        for index in moving.step_by(1 + count / SAMPLE).collect::<Vec<usize>>() {
            self.list_neighbours(index, 0);
            (neighbours, bodies) = (neighbours + self.neighbours.0[0].count() as i64, bodies + 1);
        }
        self.allowance = 8 + 2 * neighbours / i64::max(bodies, 1);
        self.credit = self.most_credit();
        self.work += 4 * solids.len() as u64;
    }

    pub(super) fn most_credit(&self) -> i64 {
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

    /// Where rooms overlap, lists a body in the cell that it is heading for. That halves the crossings
    /// in a gas. The body must then look at all of its neighbours.
    #[inline(always)]
    pub(super) fn list_ahead(&mut self, index: usize, centre: DVec2, velocity: DVec2) {
        let [level] = &self.layout.levels[..] else { return };
        let cell = &mut self.predictions[index].cell;
        let ahead = [
            level.ahead(0, cell[0], centre.x, velocity.x),
            level.ahead(1, cell[1], centre.y, velocity.y),
        ];
        if ahead != *cell {
            self.cells.remove(level.slot(*cell), index as u32);
            self.cells.insert(level.slot(ahead), index as u32);
            *cell = ahead;
        }
    }

    /// Lists every other body that this one could meet, in the list with this number. Returns the
    /// room that the other levels leave it.
    #[inline(always)]
    pub(super) fn list_neighbours(&mut self, index: usize, list: usize) -> Option<Aabb> {
        let [only] = &self.layout.levels[..] else { return self.list_every_level(index, list) };
        let middle = only.slot(self.predictions[index].cell);
        self.cells.gather_around(middle, only.stride(), index as u32, &mut self.neighbours.0[list]);
        None
    }

    /// Where a body's centre may be while it is listed in its cell.
    #[inline(always)]
    pub(super) fn room(&self, index: usize) -> Aabb {
        let Prediction { level, cell, .. } = self.predictions[index];
        self.layout.levels.get(level as usize).map_or(Aabb::EVERYWHERE, |own| own.room(cell))
    }

    #[inline(never)]
    fn list_every_level(&mut self, index: usize, list: usize) -> Option<Aabb> {
        let (me, Prediction { level, cell, .. }) = (self.body_now(index), self.predictions[index]);
        let (levels, own, found) =
            (&self.layout.levels, level as usize, &mut self.neighbours.0[list]);
        found.clear();
        self.cells.gather_around(
            levels.get(own)?.slot(cell),
            levels[own].stride(),
            index as u32,
            found,
        );
        let mut room = Aabb::EVERYWHERE;
        for (_, level) in levels.iter().enumerate().filter(|&(k, _)| k != own) {
            let smaller = levels[own].extent.min(level.extent).min_element();
            let (low, high) =
                level.around(&self.bounds(&me, smaller * LOOK_AHEAD + self.nearness(&me)));
            for row in low[1]..=high[1] {
                let run = level.slot([low[0], row])..level.slot([high[0], row]) + 1;
                self.cells.gather(run, &mut self.neighbours.0[list]);
            }
            let held = level.region(low, high).grown(-level.extent - self.half_extent(&me));
            room = room.intersection(held);
        }
        Some(room)
    }
}
