//! The true boundary and the edges of the ε band, by marching squares.

use std::cell::RefCell;

use glam::DVec2;

use super::Lens;
use crate::geometry::number::{Number, Wide};
use crate::lab::Case;
use crate::lab::question::Measure;
use crate::lab::truth::Gauge;

/// A share of a cell. A segment whose middle is further than this from the true line cuts a corner,
/// so its cell is sampled again, with so many cells a side.
const CORNER: f64 = 0.02;
const FINER: usize = 10;

/// A length of the pair, sampled over a rectangle of positions in a [`Lens`].
pub(crate) struct Contours {
    length_at: Box<dyn Fn(DVec2) -> f64>,
    grid: Grid,
}

struct Grid {
    low: DVec2,
    step: f64,
    columns: usize,
    samples: Vec<f64>,
}

impl Contours {
    /// One for each boundary of the case's question that may pass through the rectangle.
    pub fn of_question(case: &Case, lens: &Lens, corners: [DVec2; 2], step: f64) -> Vec<Self> {
        if !case.asks().is_of_places() {
            return Vec::new();
        }
        // A length changes no faster than the shape moves.
        let own = case.position(1) - lens.anchor;
        let furthest = (corners[0] - own).abs().max((corners[1] - own).abs()).length();
        let (gauge, band) =
            (Gauge::new(&case.pair().layout(), &case.row()), case.epsilon().value());
        let boundaries = case.asks().boundaries().iter();
        let near = boundaries.filter(|&&measure| gauge.length(measure).abs() <= furthest + band);
        near.map(|&measure| Self::new(case, lens, measure, corners, step)).collect()
    }

    pub(super) fn new(
        case: &Case,
        lens: &Lens,
        measure: Measure,
        [low, high]: [DVec2; 2],
        step: f64,
    ) -> Self {
        let ([first, second], now) = ([0, 1].map(|k| case.wide_outline(k)), case.position(1));
        let home = [0, 1].map(|k| second.position[k].add(&Wide::sum(lens.anchor[k], -now[k])));
        let second = RefCell::new(second);
        let length_at = move |place: DVec2| {
            let mut second = second.borrow_mut();
            second.position = [0, 1].map(|k| home[k].add(&Wide::of(place[k])));
            match measure {
                Measure::Gap => first.gap(&second).to_f64(),
                Measure::Reach(0) => first.reach(&second).to_f64(),
                Measure::Reach(_) => second.reach(&first).to_f64(),
            }
        };
        let size = ((high - low) / step).to_array().map(|count| count.min(1000.0) as usize + 2);
        Self { grid: Grid::of(&length_at, low, step, size), length_at: Box::new(length_at) }
    }

    /// The segments along which the length is `level`.
    pub fn at(&self, level: f64) -> Vec<[DVec2; 2]> {
        let (mut segments, step) = (Vec::new(), self.grid.step);
        for cell in self.grid.cells() {
            let cuts_a_corner = |[from, to]: [DVec2; 2]| {
                ((self.length_at)(from.lerp(to, 0.5)) - level).abs() > CORNER * step
            };
            if self.grid.segments(cell, level).any(cuts_a_corner) {
                let (low, step) = (self.grid.place(cell), step / FINER as f64);
                let fine = Grid::of(&self.length_at, low, step, [FINER + 1; 2]);
                segments.extend(fine.cells().flat_map(|cell| fine.segments(cell, level)));
            } else {
                segments.extend(self.grid.segments(cell, level));
            }
        }
        segments
    }
}

impl Grid {
    fn of(
        length_at: &dyn Fn(DVec2) -> f64,
        low: DVec2,
        step: f64,
        [columns, rows]: [usize; 2],
    ) -> Self {
        let grid = Self { low, step, columns, samples: Vec::new() };
        Self {
            samples: (0..columns * rows).map(|index| length_at(grid.place(index))).collect(),
            ..grid
        }
    }

    fn place(&self, index: usize) -> DVec2 {
        self.low
            + DVec2::new((index % self.columns) as f64, (index / self.columns) as f64) * self.step
    }

    /// Each cell, as the index of its lower left sample.
    fn cells(&self) -> impl Iterator<Item = usize> {
        let width = self.columns;
        (0..self.samples.len() - width).filter(move |index| index % width != width - 1)
    }

    fn segments(&self, cell: usize, level: f64) -> impl Iterator<Item = [DVec2; 2]> {
        let corners = [cell, cell + 1, cell + 1 + self.columns, cell + self.columns];
        let mut crossings = (0..4).filter_map(move |side| {
            let ends = [corners[side], corners[(side + 1) % 4]];
            let [a, b] = ends.map(|corner| self.samples[corner] - level);
            ((a > 0.0) != (b > 0.0))
                .then(|| self.place(ends[0]).lerp(self.place(ends[1]), a / (a - b)))
        });
        std::iter::from_fn(move || Some([crossings.next()?, crossings.next()?]))
    }
}
