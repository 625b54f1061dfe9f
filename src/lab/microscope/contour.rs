//! The true boundary and the edges of the ε band, by marching squares.

use glam::DVec2;

use super::Lens;
use crate::geometry::number::{Number, Wide};
use crate::lab::question::Measure;
use crate::lab::truth::Gauge;
use crate::lab::{Case, Question};

/// A length of the pair, sampled over a rectangle of positions in a [`Lens`].
pub(crate) struct Contours {
    low: DVec2,
    step: f64,
    columns: usize,
    samples: Vec<f64>,
}

impl Contours {
    /// One for each boundary of the case's question that may pass through the rectangle.
    pub fn of_question(case: &Case, lens: &Lens, corners: [DVec2; 2], step: f64) -> Vec<Self> {
        if case.asks() == Question::AsExact {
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
        let ([first, mut second], now) = ([0, 1].map(|k| case.wide_outline(k)), case.position(1));
        let home = [0, 1].map(|k| second.position[k].add(&Wide::sum(lens.anchor[k], -now[k])));
        let [columns, rows] =
            ((high - low) / step).to_array().map(|count| count.min(1000.0) as usize + 2);
        let mut contours = Self { low, step, columns, samples: Vec::new() };
        for index in 0..columns * rows {
            second.position = [0, 1].map(|k| home[k].add(&Wide::of(contours.place(index)[k])));
            contours.samples.push(match measure {
                Measure::Gap => first.gap(&second).to_f64(),
                Measure::Reach(0) => first.reach(&second).to_f64(),
                Measure::Reach(_) => second.reach(&first).to_f64(),
            });
        }
        contours
    }

    fn place(&self, index: usize) -> DVec2 {
        self.low
            + DVec2::new((index % self.columns) as f64, (index / self.columns) as f64) * self.step
    }

    /// The segments along which the length is `level`.
    pub fn at(&self, level: f64) -> Vec<[DVec2; 2]> {
        let (mut segments, width) = (Vec::new(), self.columns);
        for index in (0..self.samples.len() - width).filter(|index| index % width != width - 1) {
            let corners = [index, index + 1, index + 1 + width, index + width, index];
            let mut crossings = corners.windows(2).filter_map(|side| {
                let [a, b] = [side[0], side[1]].map(|corner| self.samples[corner] - level);
                ((a > 0.0) != (b > 0.0))
                    .then(|| self.place(side[0]).lerp(self.place(side[1]), a / (a - b)))
            });
            while let (Some(from), Some(to)) = (crossings.next(), crossings.next()) {
                segments.push([from, to]);
            }
        }
        segments
    }
}
