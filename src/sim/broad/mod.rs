//! The broad phase: which bounding boxes meet.

mod layout;

pub(crate) use layout::{Cell, Layout};

use crate::geometry::Aabb;

/// Boxes a cell.
const PER_CELL: f64 = 1.0;
/// For each box of a sparse set: the most pairs, which is twice a tight packing's, and the most
/// tests of one box against another. A small set may have as many as if it had some more boxes.
const SPARSE_PAIRS: usize = 8;
const SPARSE_TESTS: usize = 100;
const SPARE_BOXES: usize = 100;

#[derive(Clone, Copy, Debug)]
struct Item {
    bounds: Aabb,
    index: u32,
    slot: u32,
}

/// Boxes sorted by level, row and column, so that neighbouring cells of a row are one run.
#[derive(Debug, Default)]
pub(crate) struct HierarchicalGrid {
    pub layout: Layout,
    items: Vec<Item>,
    /// Where each cell's items begin.
    starts: Vec<u32>,
}

impl HierarchicalGrid {
    pub fn new(boxes: &[Aabb]) -> Self {
        let mut grid = Self::default();
        grid.refill(boxes);
        grid
    }

    /// Becomes the grid of other boxes. It keeps its longest list, as fresh memory is slow to come by.
    pub fn refill(&mut self, boxes: &[Aabb]) {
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
        self.items.clear();
        self.items.extend(order.iter().map(item));
        (self.layout, self.starts) = (layout, starts);
    }

    fn run(&self, first: usize, last: usize) -> &[Item] {
        &self.items[self.starts[first] as usize..self.starts[last + 1] as usize]
    }

    /// Every pair of boxes that meet, once, with the lower index first, or `None` if there are more
    /// than `most`.
    pub fn pairs_up_to(&self, most: usize) -> Option<Vec<(u32, u32)>> {
        self.pairs_within(most, usize::MAX)
    }

    /// The same pairs, or `None` if the boxes are so crowded that listing them would take more than
    /// a little work for each.
    pub fn sparse_pairs(&self) -> Option<Vec<(u32, u32)>> {
        let count = self.items.len() + SPARE_BOXES;
        self.pairs_within(SPARSE_PAIRS * count, SPARSE_TESTS * count)
    }

    /// A test is one box against another.
    fn pairs_within(&self, most_pairs: usize, most_tests: usize) -> Option<Vec<(u32, u32)>> {
        let (mut pairs, mut tests) = (Vec::new(), 0);
        for (place, item) in self.items.iter().enumerate() {
            let mut scan = |run: &[Item]| {
                tests += run.len();
                for other in run.iter().filter(|other| item.bounds.meets(&other.bounds)) {
                    pairs.push((item.index.min(other.index), item.index.max(other.index)));
                }
            };
            let (slot, level) =
                (item.slot as usize, self.layout.level_of[item.index as usize] as usize);
            let above = slot + self.layout.levels[level].stride();
            scan(&self.items[place + 1..self.starts[slot + 2] as usize]);
            scan(self.run(above - 1, above + 1));
            for larger in &self.layout.levels[level + 1..] {
                let (low, high) = larger.around(&item.bounds);
                for row in low[1]..=high[1] {
                    scan(self.run(larger.slot([low[0], row]), larger.slot([high[0], row])));
                }
            }
            if pairs.len() > most_pairs || tests > most_tests {
                return None;
            }
        }
        Some(pairs)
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
            let mut found = HierarchicalGrid::new(&boxes).pairs_up_to(usize::MAX).unwrap();
            found.sort_unstable();
            assert_eq!(found, expected, "scene {scene}");
        }
    }

    #[test]
    fn sizes_far_apart_take_no_more_tests_than_one_size() {
        for ratio in [1.0, 1e-4, 1e-8, 1e-14, 1e4, 1e8] {
            // Three lattices, each at its own scale. The first has the median size.
            let lattice = |(side, scale): (u32, f64)| {
                (0..side * side).map(move |k| {
                    let place = DVec2::new(f64::from(k % side), f64::from(k / side)) + 200.0;
                    Aabb::around(place * scale, DVec2::splat(0.4 * scale))
                })
            };
            let lattices = [(100, 1.0), (60, ratio), (60, ratio * ratio)];
            let boxes: Vec<Aabb> = lattices.into_iter().flat_map(lattice).collect();
            let pairs = HierarchicalGrid::new(&boxes).pairs_within(usize::MAX, 30 * boxes.len());
            assert!(pairs.is_some(), "at a ratio of {ratio}");
        }
    }
}
