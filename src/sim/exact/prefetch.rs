//! In a large world, waiting for memory is most of the cost of an event, and the queue knows which
//! events come next. Nothing here changes a result.

use super::storage::{Event, Exact};
use crate::sim::prefetch::fetch;

impl Exact {
    /// Each of four coming events has one more link of its chain fetched: the body, its partner,
    /// their cells, and the bodies in those.
    #[inline]
    pub(super) fn prefetch(&self) {
        let upcoming = |places| self.queue.upcoming(places);
        let (Some(first), Some(second), Some(third), Some(fourth)) =
            (upcoming(8), upcoming(6), upcoming(4), upcoming(2))
        else {
            return;
        };
        for body in [first, self.partner(second).unwrap_or(second)] {
            fetch(&self.trajectories[body]);
            fetch(&self.predictions[body]);
            fetch(self.queue.entry(body));
        }
        self.around(third, |row| {
            fetch(self.cells.hint(row - 1));
            fetch(self.cells.hint(row + 1));
        });
        self.around(fourth, |row| {
            for slot in row - 1..row + 2 {
                self.trajectories
                    .get(self.cells.hint(slot)[0] as usize)
                    .into_iter()
                    .for_each(fetch);
            }
        });
    }

    fn partner(&self, body: usize) -> Option<usize> {
        if let Event::Body { index, .. } = self.predictions[body].next {
            Some(index as usize)
        } else {
            None
        }
    }

    /// Visits the middle slot of each row of cells around a body, and around its partner.
    #[inline(always)]
    fn around(&self, body: usize, visit: impl Fn(usize)) {
        for body in [Some(body), self.partner(body)].into_iter().flatten() {
            let prediction = &self.predictions[body];
            if let Some(level) = self.layout.levels.get(prediction.level as usize) {
                let middle = level.slot(prediction.cell);
                visit(middle - level.stride());
                visit(middle);
                visit(middle + level.stride());
            }
        }
    }
}
