//! The broad phase: which bounding boxes meet.

mod layout;

use std::ops::Range;

use layout::Level;
pub(crate) use layout::{Cell, Layout};

use super::prefetch::fetch_at;
use crate::geometry::Aabb;

/// Boxes a cell.
const PER_CELL: f64 = 1.0;
/// For each box of a sparse set: the most pairs, which is twice a tight packing's, and the most
/// tests of one box against another. A small set may have as many as if it had some more boxes.
const SPARSE_PAIRS: usize = 8;
const SPARSE_TESTS: usize = 100;
const SPARE_BOXES: usize = 100;
/// The boxes that are tested together. Few runs of three cells are longer.
const AT_ONCE: usize = 4;
/// How far ahead the sort asks for memory. The order of the boxes says nothing of where they are.
const FETCHED_AHEAD: usize = 32;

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
    /// It ends with [`AT_ONCE`] that are in no cell, so that the last run can be tested like any other.
    items: Vec<Item>,
    /// Where each cell's items begin.
    starts: Vec<u32>,
    /// For sorting: each box's slot, and the boxes in the order of their slots.
    slots: Vec<u32>,
    order: Vec<[u32; 2]>,
}

impl HierarchicalGrid {
    pub fn new(boxes: &[Aabb]) -> Self {
        let mut grid = Self::default();
        grid.refill(boxes);
        grid
    }

    /// Becomes the grid of other boxes. It keeps its lists, as fresh memory is slow to come by.
    pub fn refill(&mut self, boxes: &[Aabb]) {
        self.layout = Layout::plan(boxes, PER_CELL);
        let Self { layout, items, starts, slots, order } = self;
        slots.clear();
        slots.extend(boxes.iter().zip(&layout.level_of).map(|(bounds, &level)| {
            let level = &layout.levels[level as usize];
            level.slot(level.locate(bounds.centre())) as u32
        }));
        // A counting sort.
        starts.clear();
        starts.resize(layout.slots + 2, 0);
        slots.iter().for_each(|&slot| starts[slot as usize + 2] += 1);
        starts.iter_mut().fold(0, |sum, start| {
            *start += sum;
            *start
        });
        order.resize(boxes.len(), [0; 2]);
        for (index, &slot) in slots.iter().enumerate() {
            if let Some(&later) = slots.get(index + 2 * FETCHED_AHEAD) {
                fetch_at(starts, later as usize + 1);
                fetch_at(order, starts[slots[index + FETCHED_AHEAD] as usize + 1] as usize);
            }
            let next = &mut starts[slot as usize + 1];
            order[*next as usize] = [index as u32, slot];
            *next += 1;
        }
        items.clear();
        items.extend(order.iter().enumerate().map(|(place, &[index, slot])| {
            if let Some(&[later, _]) = order.get(place + FETCHED_AHEAD) {
                fetch_at(boxes, later as usize);
            }
            Item { bounds: boxes[index as usize], index, slot }
        }));
        items.extend([Item { bounds: Aabb::NOWHERE, index: 0, slot: 0 }; AT_ONCE]);
    }

    /// The places of the items in the slots from `first` to `last`.
    #[inline(always)]
    fn run(&self, first: usize, last: usize) -> Range<usize> {
        self.starts[first] as usize..self.starts[last + 1] as usize
    }

    /// Every pair of boxes that meet, once, with the lower index first, or `None` if there are more
    /// than `most`.
    pub fn pairs_up_to(&self, most: usize) -> Option<Vec<(u32, u32)>> {
        self.pairs_within(most, usize::MAX)
    }

    /// The same pairs, or `None` if the boxes are so crowded that listing them would take more than
    /// a little work for each.
    pub fn sparse_pairs(&self) -> Option<Vec<(u32, u32)>> {
        let count = self.order.len() + SPARE_BOXES;
        self.pairs_within(SPARSE_PAIRS * count, SPARSE_TESTS * count)
    }

    /// A test is one box against another.
    fn pairs_within(&self, most_pairs: usize, most_tests: usize) -> Option<Vec<(u32, u32)>> {
        let (mut pairs, mut tests) = (Vec::new(), 0);
        for (number, level) in self.layout.levels.iter().enumerate() {
            for place in self.run(level.slots().start, level.slots().end - 1) {
                let item = &self.items[place];
                let (slot, above) = (item.slot as usize, item.slot as usize + level.stride());
                tests += self.pair_up(item, place + 1..self.run(slot, slot + 1).end, &mut pairs);
                tests += self.pair_up(item, self.run(above - 1, above + 1), &mut pairs);
                for larger in &self.layout.levels[number + 1..] {
                    for run in self.runs_around(larger, &item.bounds) {
                        tests += self.pair_up(item, run, &mut pairs);
                    }
                }
                if pairs.len() > most_pairs || tests > most_tests {
                    return None;
                }
            }
        }
        Some(pairs)
    }

    /// Pairs an item with those in a run that it meets, and returns the number of tests. A run's
    /// length cannot be predicted, so it tests past the end and then drops those answers.
    #[inline(always)]
    fn pair_up(&self, item: &Item, run: Range<usize>, pairs: &mut Vec<(u32, u32)>) -> usize {
        let mut start = run.start;
        loop {
            let others = &self.items[start..][..AT_ONCE];
            let mut met = 0;
            for (k, other) in others.iter().enumerate() {
                met |= u32::from(item.bounds.meets(&other.bounds)) << k;
            }
            met &= (1 << (run.end - start).min(AT_ONCE)) - 1;
            while met != 0 {
                let other = others[met.trailing_zeros() as usize].index;
                pairs.push((item.index.min(other), item.index.max(other)));
                met &= met - 1;
            }
            start += AT_ONCE;
            if start >= run.end {
                return run.len();
            }
        }
    }

    /// The runs of a level that hold every box there which meets `bounds`.
    #[inline(always)]
    fn runs_around(&self, level: &Level, bounds: &Aabb) -> impl Iterator<Item = Range<usize>> {
        let (low, high) = level.around(bounds);
        (low[1]..high[1] + 1)
            .map(move |row| self.run(level.slot([low[0], row]), level.slot([high[0], row])))
    }

    /// The indices of the boxes that meet `bounds`.
    pub fn meeting<'a>(&'a self, bounds: &'a Aabb) -> impl Iterator<Item = usize> + 'a {
        let runs = self.layout.levels.iter().flat_map(|level| self.runs_around(level, bounds));
        let near = runs.flat_map(|run| &self.items[run]);
        near.filter(|item| item.bounds.meets(bounds)).map(|item| item.index as usize)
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
