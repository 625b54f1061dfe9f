//! In a large world, waiting for memory is most of the cost of an event, and the queue knows which
//! events come next. Nothing here changes a result.

use super::storage::Exact;
use crate::sim::prefetch::{fetch, fetch_at};

/// With up to so many bodies, the processor keeps them all close at hand. With more it pays to fetch
/// those of each event and their cells, and with more than the second figure, their neighbours too.
const FITS_THE_CACHE: usize = 3_000;
const NEIGHBOURS_FIT: usize = 15_000;

impl Exact {
    /// Each of four coming events has one more link of its chain fetched: the body, its partner,
    /// their cells, and the bodies in those.
    #[inline(always)]
    pub(super) fn prefetch(&self) {
        if self.trajectories.len() <= FITS_THE_CACHE {
            return;
        }
        let Some([fourth, third, second, first]) = self.queue.upcoming([1, 2, 3, 4]) else {
            return;
        };
        for body in [first, self.partner(second)] {
            fetch(&self.trajectories[body]);
            fetch(&self.predictions[body]);
            fetch(self.queue.entry(body));
            self.outlines.get(body).into_iter().for_each(fetch);
            self.spins.get(body).into_iter().for_each(fetch);
        }
        self.around(third, |row| self.cells.fetch(row - 1..row + 2));
        if self.trajectories.len() <= NEIGHBOURS_FIT {
            return;
        }
        self.around(self.partner(third), |row| self.cells.fetch(row - 1..row + 2));
        self.around(fourth, |row| {
            self.cells.hint(row - 1..row + 2, fourth as u32, |body| {
                fetch_at(&self.trajectories, body as usize)
            })
        });
    }

    /// Asks for the shape of a body that a prediction is about to cast against.
    #[inline(always)]
    pub(super) fn prefetch_shape(&self, body: usize) {
        if !self.outlines.is_empty() {
            // An outline reaches into the cache line in which the next begins.
            fetch_at(&self.outlines, body);
            fetch_at(&self.outlines, body + 1);
            fetch_at(&self.half_extents, body);
            fetch_at(&self.spins, body);
        }
    }

    /// The other body of an event, or else the body itself.
    #[inline(always)]
    fn partner(&self, body: usize) -> usize {
        self.predictions[body].next.partner_or(body)
    }

    /// Visits the middle slot of each row of cells that a body will look at after its event.
    #[inline(always)]
    fn around(&self, body: usize, visit: impl Fn(usize)) {
        let prediction = &self.predictions[body];
        let Some(level) = self.layout.levels.get(prediction.level as usize) else { return };
        let stride = level.stride();
        let steps = [-1, -(stride as isize), 1, stride as isize, 0];
        let middle = level.slot(prediction.cell).wrapping_add_signed(steps[prediction.next.side()]);
        visit(middle - stride);
        visit(middle);
        visit(middle + stride);
    }
}
