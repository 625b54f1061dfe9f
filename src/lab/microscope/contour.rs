//! The true boundary and the edges of the ε band, by marching squares.

use glam::DVec2;

use super::{Gauge, Lens};
use crate::lab::{Case, Reading};

/// The clearance of the pair, sampled over a rectangle of positions in a [`Lens`].
pub(crate) struct Contours {
    low: DVec2,
    step: f64,
    columns: usize,
    samples: Vec<f64>,
}

impl Contours {
    /// The clearance is the gap or, near an inner contact, the reach.
    pub fn new(case: &Case, lens: &Lens, low: DVec2, high: DVec2, step: f64) -> Self {
        let inner = case.truth(Reading::Stored(case.precision())).is_inner();
        let mut gauge = Gauge::new(case.pair(), case.precision());
        let [columns, rows] =
            ((high - low) / step).to_array().map(|count| count.min(1000.0) as usize + 2);
        let mut contours = Self { low, step, columns, samples: Vec::new() };
        for index in 0..columns * rows {
            gauge.place(lens.anchor, contours.place(index));
            contours.samples.push(if inner { gauge.reach() } else { gauge.gap() });
        }
        contours
    }

    fn place(&self, index: usize) -> DVec2 {
        self.low
            + DVec2::new((index % self.columns) as f64, (index / self.columns) as f64) * self.step
    }

    /// The segments along which the clearance is `level`.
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::{EXAMPLES, Precision};

    #[test]
    fn the_boundary_is_placed_between_two_f64_values() {
        let case = EXAMPLES[1].case();
        let (lens, gap) =
            (Lens::at_contact(&case), case.truth(Reading::Stored(Precision::F64)).gap);
        let half = DVec2::splat(5.0 * lens.finest);
        let segments = Contours::new(&case, &lens, -half, half, 0.7 * lens.finest).at(0.0);
        assert!(segments.len() > 10);
        assert!(segments.iter().flatten().all(|end| (end.x + gap).abs() < 1e-6 * lens.finest));
    }
}
