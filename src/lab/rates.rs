//! How often a test goes wrong on pairs like a case's, at other sizes and places.

use super::case::Case;
use super::draw::{Draw, WorldScale};
use super::pair::Row;
use super::question::{Measure, Question};
use super::subject::Subject;
use super::truth::{Gauge, band};

/// The pairs of each sort that are tried for one point of a plot.
pub(crate) const TRIALS: u32 = 300;
/// A size or a distance stands for those within this share of it.
const SPREAD: f64 = 0.1;
/// The pairs that are taken beside each place where a swept or an `as-exact` test turns.
const BESIDE_EACH: usize = 6;

/// Shares, from 0 to 1, of the pairs that [`Sampler::labels`] names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rates {
    pub misses: f64,
    pub false_hits: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Sample {
    /// Pairs that touch in this way before rounding, and pairs 1% of their size from that.
    Near(Measure),
    /// Pairs in any position, for a test that is wrong far from any boundary.
    Anywhere,
    /// Pairs within 1% of their size of where the test's own verdict turns.
    Grazing,
}

pub(crate) struct Sampler<'a> {
    subject: Subject<'a>,
    asks: Question,
    /// Each shape's size, as a share of their mean.
    shares: [f64; 2],
    /// How far apart a swept test's shapes start, in sums of their sizes.
    spread: f64,
    sample: Sample,
}

impl<'a> Sampler<'a> {
    pub fn new(case: &'a Case) -> Option<Self> {
        let (subject, asks, row, [a, b]) =
            (case.subject()?, case.asks(), case.row(), case.world().sizes);
        let size = Some(case.pair().size()).filter(|&size| size > 0.0).unwrap_or(1.0);
        let apart = subject.layout.centre(&row, 0).distance(subject.layout.centre(&row, 1));
        let (shares, spread) = ([a / size, b / size], (apart / (a + b)).max(1.0));
        let mut sampler = Self { subject, asks, shares, spread, sample: Sample::Grazing };
        if asks.is_of_places() {
            sampler.sample = Sample::Anywhere;
            if sampler.rates(1.0, 0.0) == (Rates { misses: 0.0, false_hits: 0.0 }) {
                sampler.sample = Sample::Near(Gauge::new(&subject.layout, &row).nearest(asks).0);
            }
        }
        Some(sampler)
    }

    /// What the misses and the false hits are counted among.
    pub fn labels(&self) -> [&'static str; 2] {
        match self.sample {
            Sample::Near(_) if self.asks.on_boundary() => {
                ["tangent pairs", "pairs that are clearly not"]
            }
            Sample::Near(_) => ["pairs that clearly qualify", "tangent pairs"],
            Sample::Anywhere => {
                ["all the pairs that it should accept", "all those that it should reject"]
            }
            Sample::Grazing => ["grazing hits", "near misses"],
        }
    }

    /// The rates for shapes of about `size`, with coordinates near `distance`.
    pub fn rates(&self, size: f64, distance: f64) -> Rates {
        let sizes = self.shares.map(|share| share * size * (1.0 + SPREAD));
        let least = (1.0 - SPREAD) / (1.0 + SPREAD);
        let world = WorldScale {
            least_size: least,
            least_distance: least,
            ..WorldScale::new(distance * (1.0 + SPREAD), sizes)
        };
        let mut draw = self.subject.draw(1);
        let pairs = (0..2 * TRIALS as usize).flat_map(|index| self.pairs(&mut draw, &world, index));
        let (rows, wanted): (Vec<_>, Vec<_>) = pairs.unzip();
        let verdicts = self.subject.verdicts(&rows).unwrap_or_default();
        let [misses, false_hits] = [true, false].map(|right| {
            let these = || wanted.iter().zip(&verdicts).filter(|(wanted, _)| **wanted == right);
            these().filter(|(_, verdict)| **verdict != right).count() as f64
                / these().count().max(1) as f64
        });
        Rates { misses, false_hits }
    }

    /// Some pairs, with their right verdicts.
    fn pairs(&self, draw: &mut Draw, world: &WorldScale, index: usize) -> Vec<(Row, bool)> {
        let (Self { subject, asks, .. }, clear) = (self, world.clear_gap());
        let admitted = |row| subject.admit(row);
        let judged = |row: Row| Some((row, subject.wanted(*asks, &row)?));
        match self.sample {
            Sample::Near(boundary) => {
                let answer = |gap| asks.near(boundary, band(gap, 0.0));
                let other_side = if answer(clear) == answer(0.0) { -clear } else { clear };
                let gap = [0.0, other_side][index % 2];
                draw.tangent(world, boundary, gap).zip(answer(gap)).into_iter().collect()
            }
            Sample::Anywhere => {
                let row =
                    draw.anywhere(&WorldScale { least_size: 0.1, ..*world }, [0.3, 1.0][index % 2]);
                let is_clear = |row: &Row| {
                    Gauge::new(&subject.layout, row).nearest(*asks).1.abs()
                        > clear + 4.0 * subject.held_to(row)
                };
                row.and_then(admitted).filter(is_clear).and_then(judged).into_iter().collect()
            }
            Sample::Grazing => {
                let code = subject.code().filter(|_| index.is_multiple_of(BESIDE_EACH));
                let Some((row, way)) =
                    code.and_then(|code| draw.crossing(code, *asks, world, self.spread))
                else {
                    return Vec::new();
                };
                let beside = |_| {
                    let (mut row, offset) = (row, draw.uniform(-clear, clear));
                    draw.shift(&mut row, 1, way * offset);
                    judged(row)
                };
                (0..BESIDE_EACH).filter_map(beside).collect()
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::{Change, EXAMPLES};

    fn rates(case: &Case, size: f64, distance: f64) -> Rates {
        Sampler::new(case).unwrap().rates(size, distance)
    }

    #[test]
    fn the_usual_epsilon_fails_far_out_and_among_tiny_shapes() {
        let case = EXAMPLES[0].case();
        assert!((0.7..0.85).contains(&rates(&case, 20.0, 10_000.0).misses));
        assert_eq!(rates(&case, 1.0, 1.0), Rates { misses: 0.0, false_hits: 0.0 });
        assert_eq!(rates(&case, 1e-3, 0.0).false_hits, 1.0);
    }

    #[test]
    fn the_squared_window_closes_at_a_sum_of_radii_of_2_83() {
        let case = EXAMPLES[2].case();
        assert!(rates(&case, 1.2, 1.0).misses < 0.95);
        assert_eq!(rates(&case, 1.6, 1.0).misses, 1.0);
    }

    #[test]
    fn a_box_test_that_misses_containment_does_not_score_zero() {
        let mut case = EXAMPLES[6].case();
        let edges_cross = "gx = abs(x1 - x2); gy = abs(y1 - y2);
            gx <= (w1 + w2)/2 && gy <= (h1 + h2)/2 && !(gx < (w1 - w2)/2 && gy < (h1 - h2)/2)";
        case.apply(Change::Formula(edges_cross.into())).unwrap();
        case.apply(Change::Asks(Some(Question::NotSeparate))).unwrap();
        assert!(rates(&case, 1.0, 1.0).misses > 0.01);
        assert_eq!(Sampler::new(&case).unwrap().labels()[0], "all the pairs that it should accept");
    }
}
