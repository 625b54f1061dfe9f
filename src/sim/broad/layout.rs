//! The grids of the broad phase.
//!
//! Boxes are sorted into levels by size, and each level has its own grid. A grid's lines follow
//! the quantiles of its boxes' centres, so cells are small where bodies crowd and large where they
//! are few, and the outermost cells reach to infinity.
//!
//! ```text
//!    ┆    ┆ ┆ ┆ ┆       ┆
//!  ┄┄┼────┼─┼─┼─┼───────┼┄┄     No cell is narrower than the level's widest box, so a box
//!    │  o │o│o│o│   o   │       can meet, on its own level, only those whose centres are
//!  ┄┄┼────┼─┼─┼─┼───────┼┄┄     in the 3×3 cells around its own.
//!    ┆    ┆ ┆ ┆ ┆       ┆
//! ```

use std::ops::Range;

use glam::DVec2;

use crate::geometry::Aabb;

/// The ratio of sizes that one level spans.
const LEVEL_RATIO: f64 = 3.0;
/// The most levels on each side of the median size's. They span all the sizes that a body may have.
const LEVELS_EACH_WAY: i32 = 127;
/// So few boxes are quicker to test pair by pair, in one cell.
const HANDFUL: usize = 8;
/// Boxes that share a cell, beyond which another level costs less than testing them all.
const MOST_CROWDING: f64 = 3.5;
const SAMPLES: usize = 2048;
const MOST_QUANTILES: usize = 48;

/// A column and a row. They count from 1, as a ring of empty cells surrounds the grid.
pub(crate) type Cell = [u32; 2];

#[derive(Clone, Debug)]
pub(crate) struct Level {
    /// The largest half-size of any box on this level.
    pub extent: DVec2,
    /// For each axis, the lines from −∞ to ∞. Cell `k` lies between lines `k − 1` and `k`.
    pub lines: [Vec<f64>; 2],
    /// For each axis and cell, the least and the greatest place for a centre that is listed there.
    /// Only [`Layout::loosen`] sets them.
    rooms: [Vec<[f64; 2]>; 2],
    guides: [Guide; 2],
    first_slot: usize,
}

/// Even divisions of an axis, which narrow the search for a cell down to a line or none.
#[derive(Clone, Debug)]
struct Guide {
    start: f64,
    per_unit: f64,
    /// For each division, and for the end, the number of inner lines in earlier divisions.
    before: Vec<u32>,
}

impl Guide {
    fn new(lines: &[f64]) -> Self {
        let inner = &lines[1..lines.len() - 1];
        let (start, end, divisions) = (
            inner.first().copied().unwrap_or(0.0),
            inner.last().copied().unwrap_or(0.0),
            2 * inner.len() + 1,
        );
        let mut guide = Self {
            start,
            per_unit: (divisions as f64 / (end - start)).min(1e300),
            before: vec![0; divisions + 1],
        };
        for &line in inner {
            let division = guide.division(line);
            guide.before[division + 1] += 1;
        }
        (1..=divisions).for_each(|k| guide.before[k] += guide.before[k - 1]);
        guide
    }

    /// It never falls as `place` rises, whatever the rounding, which is all that is needed.
    #[inline]
    fn division(&self, place: f64) -> usize {
        (((place - self.start) * self.per_unit) as u32 as usize).min(self.before.len() - 2)
    }

    #[inline(always)]
    fn locate(&self, lines: &[f64], place: f64) -> u32 {
        let division = self.division(place);
        let (from, to) = (1 + self.before[division], 1 + self.before[division + 1]);
        if to - from <= 1 {
            return from + u32::from((to > from) & (lines[from as usize] <= place));
        }
        from + lines[from as usize..to as usize].partition_point(|&line| line <= place) as u32
    }
}

impl Level {
    /// The distance between the slots of two rows.
    #[inline]
    pub fn stride(&self) -> usize {
        self.lines[0].len() + 1
    }

    /// The places of its cells in a list of the cells of every level.
    pub fn slots(&self) -> Range<usize> {
        self.first_slot..self.first_slot + self.stride() * (self.lines[1].len() + 1)
    }

    /// One cell's place in that list.
    #[inline]
    pub fn slot(&self, [column, row]: Cell) -> usize {
        self.first_slot + row as usize * self.stride() + column as usize
    }

    #[inline(always)]
    pub fn locate(&self, point: DVec2) -> Cell {
        [
            self.guides[0].locate(&self.lines[0], point.x),
            self.guides[1].locate(&self.lines[1], point.y),
        ]
    }

    /// The region of the cells from `low` to `high`.
    #[inline]
    pub fn region(&self, low: Cell, high: Cell) -> Aabb {
        let corner =
            |[x, y]: Cell| DVec2::new(self.lines[0][x as usize], self.lines[1][y as usize]);
        Aabb { min: corner([low[0] - 1, low[1] - 1]), max: corner(high) }
    }

    /// Where a centre may be while it is listed in a cell.
    #[inline]
    pub fn room(&self, [column, row]: Cell) -> Aabb {
        let ([left, right], [bottom, top]) =
            (self.rooms[0][column as usize], self.rooms[1][row as usize]);
        Aabb { min: DVec2::new(left, bottom), max: DVec2::new(right, top) }
    }

    /// Along an axis: the next cell in the direction of `speed` if its room holds `place`, which is in
    /// the room of `cell`. Otherwise `cell`.
    #[inline(always)]
    pub fn ahead(&self, axis: usize, cell: u32, place: f64, speed: f64) -> u32 {
        let rooms = &self.rooms[axis][cell as usize - 1..][..3];
        cell + u32::from((speed > 0.0) & (place > rooms[2][0]))
            - u32::from((speed < 0.0) & (place < rooms[0][1]))
    }

    /// The first and last cells that can hold the centre of a box that meets `bounds`.
    #[inline]
    pub fn around(&self, bounds: &Aabb) -> (Cell, Cell) {
        let reach = bounds.grown(self.extent);
        (self.locate(reach.min), self.locate(reach.max))
    }

    /// The same where a centre may stray from its cell into the rest of its room.
    #[inline]
    pub fn around_loosely(&self, bounds: &Aabb) -> (Cell, Cell) {
        let ((low, high), reach) = (self.around(bounds), bounds.grown(self.extent));
        let room = |axis: usize, cell: u32| self.rooms[axis][cell as usize];
        (
            [0, 1].map(|k| low[k] - u32::from(room(k, low[k] - 1)[1] >= reach.min[k])),
            [0, 1].map(|k| high[k] + u32::from(room(k, high[k] + 1)[0] <= reach.max[k])),
        )
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// From the smallest boxes to the largest.
    pub levels: Vec<Level>,
    pub level_of: Vec<u8>,
    pub slots: usize,
}

/// Up to [`SAMPLES`] of `0..count`, spread so that no pattern in the order can hide from them.
fn sample(count: usize) -> impl Iterator<Item = usize> {
    const GOLDEN: u32 = 0x9e37_79b9;
    let scattered = move |k: usize| {
        ((u64::from((k as u32).wrapping_mul(GOLDEN)) * count as u64) >> 32) as usize
    };
    (0..count.min(SAMPLES)).map(move |k| if count <= SAMPLES { k } else { scattered(k) })
}

fn sorted(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_unstable_by(f64::total_cmp);
    values
}

impl Layout {
    /// Plans grids with about `per_cell` boxes in a cell.
    pub fn plan(boxes: &[Aabb], per_cell: f64) -> Self {
        Self::with_ceilings(boxes, per_cell, &ceilings(boxes))
    }

    /// The same, but the smallest sizes share one level, as many of them as can without crowding its
    /// cells. That takes longer to plan, and leaves fewer levels to look through.
    pub fn plan_few_levels(boxes: &[Aabb], per_cell: f64) -> Self {
        let ceilings = ceilings(boxes);
        let merging = |count: usize| Self::with_ceilings(boxes, per_cell, &ceilings[count..]);
        let counts: Vec<usize> = (1..=ceilings.len()).collect();
        merging(counts.partition_point(|&count| merging(count).crowding(boxes) <= MOST_CROWDING))
    }

    /// How many boxes are in the cell of an average box of the first level.
    fn crowding(&self, boxes: &[Aabb]) -> f64 {
        let Some(level) = self.levels.first() else { return 0.0 };
        let mut counts = vec![0.0; self.slots];
        for (bounds, _) in boxes.iter().zip(&self.level_of).filter(|&(_, &level)| level == 0) {
            counts[level.slot(level.locate(bounds.centre()))] += 1.0;
        }
        counts.iter().map(|count| count * count).sum::<f64>() / counts.iter().sum::<f64>()
    }

    fn with_ceilings(boxes: &[Aabb], per_cell: f64, ceilings: &[f64]) -> Self {
        let width = |index: usize| boxes[index].size().max_element();
        let mut classes = vec![(Vec::<u32>::new(), DVec2::ZERO); ceilings.len() + 1];
        let mut class = 0;
        for (index, bounds) in boxes.iter().enumerate() {
            // Most boxes are in the class of the one before.
            let width = width(index);
            let fits = |k: usize| {
                ceilings.get(k).is_none_or(|&c| width <= c) && (k == 0 || width > ceilings[k - 1])
            };
            if boxes.len() > HANDFUL && !fits(class) {
                class = ceilings.partition_point(|&ceiling| ceiling < width);
            }
            let (members, extent) = &mut classes[class];
            members.push(index as u32);
            let rounding = bounds.max.abs().max(bounds.min.abs()) * (4.0 * f64::EPSILON);
            *extent = extent.max(bounds.size() * 0.5 + rounding);
        }

        let mut layout = Self { level_of: vec![0; boxes.len()], ..Self::default() };
        for (members, extent) in classes.iter().filter(|(members, _)| !members.is_empty()) {
            members
                .iter()
                .for_each(|&index| layout.level_of[index as usize] = layout.levels.len() as u8);
            let centres = |axis: usize| {
                sorted(sample(members.len()).map(|k| boxes[members[k] as usize].centre()[axis]))
            };
            let cells =
                if members.len() <= HANDFUL { 1.0 } else { members.len() as f64 / per_cell };
            let lines = rule([centres(0), centres(1)].map(|c| quantiles(&c)), *extent * 2.0, cells);
            let level = Level {
                extent: *extent,
                guides: [Guide::new(&lines[0]), Guide::new(&lines[1])],
                lines,
                rooms: Default::default(),
                first_slot: layout.slots,
            };
            layout.slots = level.slots().end;
            layout.levels.push(level);
        }
        layout
    }

    /// Makes the grids loose, for boxes that move. Where a cell is wider than it need be, a centre may
    /// stray into it by half of what is to spare, and still be listed in the next. Boxes that are two
    /// cells apart still cannot meet, and one that rattles about a line seldom changes its cell.
    ///
    /// One level finds another's boxes by their true cells, so only a lone level is loosened.
    pub fn loosen(&mut self) {
        let share = if self.levels.len() == 1 { 0.5 } else { 0.0 };
        for level in &mut self.levels {
            level.rooms = [0, 1].map(|axis| {
                let lines = &level.lines[axis];
                let stray = |cell: usize| match lines.get(cell.wrapping_sub(1)..=cell) {
                    Some(&[low, high]) if (high - low).is_finite() => {
                        let rounding = 4.0 * f64::EPSILON * low.abs().max(high.abs());
                        (high - low - 2.0 * level.extent[axis] - rounding).max(0.0) * share
                    }
                    _ => 0.0,
                };
                let room = |cell: usize| {
                    [lines[cell - 1] - stray(cell - 1), lines[cell] + stray(cell + 1)]
                };
                // No centre may be in the ring of empty cells.
                let ring = [[f64::INFINITY, f64::NEG_INFINITY]];
                ring.into_iter().chain((1..lines.len()).map(room)).chain(ring).collect()
            });
        }
    }
}

/// The widths at which one level ends and the next begins, in rising order.
fn ceilings(boxes: &[Aabb]) -> Vec<f64> {
    let width = |bounds: &Aabb| bounds.size().max_element();
    let widths = sorted(sample(boxes.len()).map(|index| width(&boxes[index])));
    let median = widths.get(widths.len() / 2).copied().unwrap_or_default();
    let (least, most) = boxes
        .iter()
        .map(width)
        .fold((median, median), |(least, most), width| (least.min(width), most.max(width)));
    let ceiling = |level: i32| 1.6 * median * LEVEL_RATIO.powi(level);
    let below = (1..=LEVELS_EACH_WAY).take_while(|&k| ceiling(-k) >= least).count() as i32;
    (-below..LEVELS_EACH_WAY).map(ceiling).take_while(|&ceiling| ceiling < most).collect()
}

fn quantiles(sorted: &[f64]) -> Vec<f64> {
    let parts = (sorted.len() / 16).clamp(1, MOST_QUANTILES);
    (0..=parts).map(|k| sorted[k * (sorted.len() - 1) / parts]).collect()
}

/// Lines for about `cells` cells that are square where the boxes are typically spaced.
fn rule(quantiles: [Vec<f64>; 2], narrowest: DVec2, cells: f64) -> [Vec<f64>; 2] {
    let [width, height] = [0, 1].map(|axis| {
        let steps = sorted(quantiles[axis].windows(2).map(|pair| pair[1] - pair[0]));
        (steps[steps.len() / 2] * steps.len() as f64).max(narrowest[axis]).max(f64::MIN_POSITIVE)
    });
    let lines = |axis: usize, wanted: f64| {
        lines_along(&quantiles[axis], narrowest[axis], wanted.min(cells) as usize)
    };
    // Cells that one axis has no room for go to the other.
    let rest = |lines: &[f64]| cells / (lines.len() - 1) as f64;
    let rows = lines(1, rest(&lines(0, (cells * (width / height)).sqrt())));
    [lines(0, rest(&rows)), rows]
}

fn lines_along(quantiles: &[f64], narrowest: f64, cells: usize) -> Vec<f64> {
    let mut lines = vec![f64::NEG_INFINITY];
    let (parts, end) = (quantiles.len() - 1, quantiles[quantiles.len() - 1]);
    for k in 1..cells {
        let (part, share) = (k * parts / cells, (k * parts % cells) as f64 / cells as f64);
        let wanted = quantiles[part] + (quantiles[part + 1] - quantiles[part]) * share;
        let line = wanted.max((lines[lines.len() - 1] + narrowest).next_up());
        if line > end {
            break;
        }
        // Crowded lines are dropped rather than pushed on, or they would run into sparse parts.
        if line - wanted <= narrowest {
            lines.push(line);
        }
    }
    lines.push(f64::INFINITY);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Boxes a unit apart, whose widths take turns.
    fn levels(widths: &[f64], others: &[Aabb]) -> usize {
        let place = |k: usize| DVec2::new((k % 50) as f64, (k / 50) as f64);
        let square =
            |k: usize| Aabb::around(place(k), DVec2::splat(widths[k % widths.len()] / 2.0));
        let boxes: Vec<Aabb> = (0..2500).map(square).chain(others.iter().copied()).collect();
        Layout::plan_few_levels(&boxes, 1.0).levels.len()
    }

    #[test]
    fn sizes_share_a_level_unless_that_would_crowd_it() {
        let widths = [0.9, 0.1, 0.01, 0.001];
        assert_eq!(levels(&widths, &[]), 1);
        assert_eq!(levels(&widths, &[Aabb::around(DVec2::ZERO, DVec2::splat(20.0))]), 2);

        let speck = |k: u32| Aabb::around(DVec2::X * f64::from(k) * 1e-3, DVec2::splat(4e-4));
        assert_eq!(levels(&[0.9], &(0..500).map(speck).collect::<Vec<_>>()), 2);
    }
}
