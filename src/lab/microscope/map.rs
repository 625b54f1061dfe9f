//! The formula's verdict, and whether it is right, for a grid of positions of the second shape.

use glam::DVec2;

use super::Gauge;
use crate::geometry::query::Band;
use crate::geometry::{Classification, Epsilon, Relation, relate};
use crate::lab::{Case, EPS, Field, Formula};

/// The error of a [`Gauge`] is below this share of the largest length in play.
const DOUBT_SHARE: f64 = 1e-29;
/// Below this, the squares in a [`Gauge`] underflow.
const DOUBT_FLOOR: f64 = 1e-140;
/// The share of its margin over which one measurement is trusted; the rest covers rounding.
const TRUSTED_SHARE: f64 = 0.999;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Rejected,
    Accepted,
    Miss,
    FalseHit,
}

impl Outcome {
    pub fn of(verdict: bool, wanted: bool) -> Self {
        match (verdict, wanted) {
            (false, false) => Self::Rejected,
            (true, true) => Self::Accepted,
            (false, true) => Self::Miss,
            (true, false) => Self::FalseHit,
        }
    }
}

pub(crate) struct VerdictMap {
    /// The x of each column and the y of each row, rising.
    pub axes: [Vec<f64>; 2],
    /// Row by row.
    pub cells: Vec<Outcome>,
}

impl VerdictMap {
    /// Each verdict is held against the exact relation of the stored numbers.
    ///
    /// A gap changes no faster than a shape moves, so one measurement settles the truth for every
    /// cell of the row that is nearer to it than the nearest boundary.
    pub fn new(case: &Case, formula: &Formula, axes: [Vec<f64>; 2]) -> Self {
        let (precision, mut inputs) = (case.precision(), case.inputs());
        let epsilon = if case.is_tolerant() { inputs[EPS] } else { 0.0 };
        let [first, second] = case.pair().figures(precision);
        let sizes = first.outer_radius() + second.outer_radius();
        let (mut gauge, mut values) = (Gauge::new(case.pair(), precision), Vec::new());
        let mut cells = Vec::with_capacity(axes[0].len() * axes[1].len());
        for &y in &axes[1] {
            let (mut measured_at, mut holds_for, mut wanted) = (0.0, -1.0, false);
            for &x in &axes[0] {
                if x - measured_at >= holds_for || holds_for < 0.0 {
                    let centre = DVec2::new(x, y);
                    gauge.place(centre, DVec2::ZERO);
                    let (mut relation, margin, largest) = read(&gauge, epsilon);
                    let doubt = DOUBT_SHARE * sizes + 8.0 * f64::EPSILON * largest + DOUBT_FLOOR;
                    if margin <= doubt {
                        let epsilon = Epsilon::new(epsilon).unwrap_or(Epsilon::ZERO);
                        relation = relate(&first, &second.at(centre), epsilon).relation;
                    }
                    (measured_at, holds_for) = (x, TRUSTED_SHARE * (margin - doubt));
                    wanted = case.asks().answer(relation);
                }
                (inputs[Field::X.of(1)], inputs[Field::Y.of(1)]) = (x, y);
                cells.push(Outcome::of(formula.run(&inputs, precision, &mut values), wanted));
            }
        }
        Self { axes, cells }
    }
}

/// The relation, the distance to the nearest other one, and the length that decided it.
fn read(gauge: &Gauge, epsilon: f64) -> (Relation, f64, f64) {
    let band = |length: f64| match length {
        _ if length > epsilon => Band::Above,
        _ if length < -epsilon => Band::Below,
        _ => Band::Within,
    };
    let margin = |length: f64| (length.abs() - epsilon).abs();
    let gap = gauge.gap();
    let mut deciding = gap;
    let found = Classification::of(band(gap), || {
        // Which shape is the inner one does not matter here, so the lesser reach stands for both.
        let reach = gauge.reach();
        deciding = if margin(reach) < margin(gap) { reach } else { gap };
        Some([band(reach); 2])
    });
    (found.expect("the reaches are known").relation, margin(deciding), deciding.abs())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::case::random_cases;
    use crate::lab::microscope::{Lens, standard_map};
    use crate::lab::{Change, EXAMPLES, Precision, Typed};

    #[test]
    fn every_cell_is_what_the_case_says_with_the_shape_moved_there() {
        let mut seen = [0; 4];
        let examples = EXAMPLES.iter().map(|example| example.case());
        for (trial, case) in examples.chain(random_cases(3).take(300)).enumerate() {
            let (Ok(formula), precision) = (case.formula(), case.precision()) else { continue };
            let lens = Lens::at_contact(&case);
            let pitch =
                if trial % 4 == 3 { case.pair().size() / 2.0 } else { 0.0 }.max(lens.finest);
            let axes =
                [0, 1].map(|k| lens.positions(k, -5.0 * pitch..5.0 * pitch, pitch, precision));
            let map = VerdictMap::new(&case, &formula, axes);
            let places = map.axes[1].iter().flat_map(|&y| map.axes[0].iter().map(move |&x| [x, y]));
            for (place, &cell) in places.zip(&map.cells) {
                let ([x, y], mut moved) =
                    (place.map(|v| Typed::of(v, precision).unwrap()), case.clone());
                if moved.apply(Change::Place(1, x, y)).is_ok() {
                    let wanted = case
                        .asks()
                        .answer(moved.judged_relation(crate::lab::Reading::Stored(precision)));
                    assert_eq!(
                        cell,
                        Outcome::of(moved.verdict().unwrap(), wanted),
                        "{}",
                        moved.to_toml()
                    );
                    seen[cell as usize] += 1;
                }
            }
        }
        assert!(seen.iter().all(|&count| count > 10), "{seen:?}");
    }

    #[test]
    fn the_standard_map_is_of_neighbouring_floats() {
        for precision in Precision::ALL {
            let mut case = Case::default();
            case.apply(Change::Precision(precision)).unwrap();
            let map = standard_map(&case).unwrap();
            assert_eq!(map.cells.len(), 256 * 256);
            assert!(
                map.axes
                    .iter()
                    .all(|axis| axis.windows(2).all(|w| w[1] == precision.step(w[0], 1)))
            );
        }
    }
}
