//! The broad phase: which bounding boxes meet.

mod layout;

use std::ops::{ControlFlow, Range};

pub(crate) use layout::{Cell, Layout};

use crate::geometry::Aabb;

/// Boxes a cell.
const PER_CELL: f64 = 1.0;

#[derive(Clone, Copy, Debug)]
struct Item {
    bounds: Aabb,
    index: u32,
    slot: u32,
}

/// Boxes sorted by level, row and column, so that neighbouring cells of a row are one run.
#[derive(Debug)]
pub(crate) struct HierarchicalGrid {
    pub layout: Layout,
    items: Vec<Item>,
    /// Where each cell's items begin.
    starts: Vec<u32>,
}

impl HierarchicalGrid {
    pub fn new(boxes: &[Aabb]) -> Self {
        let layout = Layout::plan(boxes, PER_CELL);
        let mut starts = vec![0_u32; layout.slots + 2];
        let slot_of = |(bounds, &level): (&Aabb, &u8)| {
            let level = &layout.levels[level as usize];
            level.slot(level.locate(bounds.centre())) as u32
        };
        let slots: Vec<u32> = boxes.iter().zip(&layout.level_of).map(slot_of).collect();
        slots.iter().for_each(|&slot| starts[slot as usize + 2] += 1);
        for slot in 2..starts.len() {
            starts[slot] += starts[slot - 1];
        }
        let mut order = vec![0_u32; boxes.len()];
        for (index, &slot) in slots.iter().enumerate() {
            let next = &mut starts[slot as usize + 1];
            order[*next as usize] = index as u32;
            *next += 1;
        }
        let item = |&index: &u32| Item {
            bounds: boxes[index as usize],
            index,
            slot: slots[index as usize],
        };
        Self { items: order.iter().map(item).collect(), layout, starts }
    }

    fn run(&self, first: usize, last: usize) -> &[Item] {
        &self.items[self.starts[first] as usize..self.starts[last + 1] as usize]
    }

    /// Every pair of boxes that meet, once, with the lower index first.
    pub fn pairs(&self) -> Vec<(u32, u32)> {
        self.pairs_up_to(usize::MAX).unwrap_or_default()
    }

    /// [`HierarchicalGrid::pairs`], or `None` if there are more than `most`.
    pub fn pairs_up_to(&self, most: usize) -> Option<Vec<(u32, u32)>> {
        let mut pairs = Vec::new();
        let flow = self.visit(0..self.items.len(), |a, b| {
            pairs.push((a, b));
            if pairs.len() > most { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        flow.is_continue().then_some(pairs)
    }

    /// Visits the pairs that a share of the boxes is responsible for. Shares that tile
    /// `0..boxes.len()` visit each pair once between them.
    pub fn visit(
        &self,
        share: Range<usize>,
        mut found: impl FnMut(u32, u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for (place, item) in self.items.iter().enumerate().take(share.end).skip(share.start) {
            let mut scan = |run: &[Item]| {
                run.iter().filter(|other| item.bounds.meets(&other.bounds)).try_for_each(|other| {
                    found(item.index.min(other.index), item.index.max(other.index))
                })
            };
            let (slot, level) =
                (item.slot as usize, self.layout.level_of[item.index as usize] as usize);
            let above = slot + self.layout.levels[level].stride();
            scan(&self.items[place + 1..self.starts[slot + 2] as usize])?;
            scan(self.run(above - 1, above + 1))?;
            for larger in &self.layout.levels[level + 1..] {
                let (low, high) = larger.around(&item.bounds);
                for row in low[1]..=high[1] {
                    scan(self.run(larger.slot([low[0], row]), larger.slot([high[0], row])))?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// The indices of the boxes that meet `bounds`.
    pub fn meeting<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = usize> + 'a {
        let runs = self.layout.levels.iter().flat_map(move |level| {
            let (low, high) = level.around(bounds);
            (low[1]..=high[1]).flat_map(move |row| {
                self.run(level.slot([low[0], row]), level.slot([high[0], row]))
            })
        });
        runs.filter(|item| item.bounds.meets(bounds)).map(|item| item.index as usize)
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn it_finds_what_all_pairs_finds() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
        for scene in 0..200 {
            let spread = 10_f64.powi(rng.random_range(0..4));
            let far = [0.0, 1e9][scene % 2];
            let boxes: Vec<Aabb> = (0..rng.random_range(0..500))
                .map(|_| {
                    let mut point =
                        || DVec2::new(rng.random_range(0.0..60.0), rng.random_range(0.0..60.0));
                    let (centre, shape) = (point(), point() / 60.0);
                    let centre = match scene % 5 {
                        0 => centre.round(),
                        1 => centre * DVec2::X,
                        2 => centre + DVec2::splat(1e6 * f64::from(rng.random_range(0..3))),
                        _ => centre,
                    };
                    let half = if scene % 5 == 0 {
                        DVec2::splat(0.5)
                    } else {
                        shape * spread.powf(rng.random_range(-0.6..0.4))
                    };
                    Aabb::around(centre + far, half)
                })
                .collect();
            let count = boxes.len() as u32;
            let all = (0..count).flat_map(|a| (a + 1..count).map(move |b| (a, b)));
            let expected: Vec<_> =
                all.filter(|&(a, b)| boxes[a as usize].meets(&boxes[b as usize])).collect();
            let mut found = HierarchicalGrid::new(&boxes).pairs();
            found.sort_unstable();
            assert_eq!(found, expected, "scene {scene}");
        }
    }
}
