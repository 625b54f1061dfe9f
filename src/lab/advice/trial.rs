//! Finds the ε that a test needs by trying it, in whatever units the test has it.

use crate::formula::row::EPS;
use crate::geometry::query::Band;
use crate::lab::draw::WorldScale;
use crate::lab::pair::Row;
use crate::lab::question::{Measure, Question};
use crate::lab::subject::{Halt, Subject};
use crate::lab::truth::Gauge;

/// The pairs of one trial.
pub(super) const PAIRS: usize = 10_000;
/// The values of ε that are tried: this many to each doubling, between these powers of two.
const RUNGS_PER_DOUBLING: i32 = 4;
const POWERS: [i32; 2] = [-140, 100];
/// So many of the pairs that still fail are tried on every rung, up to so many times.
const CLIMBERS: usize = 16;
const CLIMBS: usize = 12;

/// A test, what it asks, and the pairs that it has to be right about.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub subject: Subject<'a>,
    pub asks: Question,
    /// The ways of touching that matter.
    pub boundaries: &'a [Measure],
    pub world: WorldScale,
}

/// Pairs with their right verdicts.
pub(super) struct Trial(pub Vec<(Row, bool)>);

impl Setting<'_> {
    /// Half of the pairs come from where rounding is worst.
    pub fn part(&self, index: usize) -> (WorldScale, Measure) {
        let world = if index.is_multiple_of(2) {
            self.world.rim()
        } else {
            WorldScale { least_size: 0.25, ..self.world }
        };
        (world, self.boundaries[index / 2 % self.boundaries.len()])
    }

    /// Pairs whose boundary measured `gap` before they were stored.
    pub fn at_gap(&self, gap: f64, count: usize, seed: u64) -> Trial {
        let (mut draw, band) = (self.subject.draw(seed), crate::lab::truth::band(gap, 0.0));
        let pair = |index| {
            let (world, boundary) = self.part(index);
            Some((draw.tangent(&world, boundary, gap)?, self.asks.near(boundary, band)?))
        };
        Trial((0..count).filter_map(pair).collect())
    }

    /// Pairs that were tangent before they were stored. A test that is held to itself, such as one
    /// for standing on the ground, need accept only those that it does with ample tolerance.
    pub fn tangent(&self, seed: u64) -> Result<Trial, Halt> {
        if self.asks != Question::AsExact {
            return Ok(self.at_gap(0.0, PAIRS, seed));
        }
        let all = Self { asks: Question::TouchingOutside, ..*self }.at_gap(0.0, PAIRS, seed);
        // At a corner it is not plain which side a contact is on.
        let layout = &self.subject.layout;
        let is_on_a_side = |row: &Row| {
            let offset = layout.centre(row, 1) - layout.centre(row, 0);
            let overlap = layout.half_size(row, 0) + layout.half_size(row, 1) - offset.abs();
            overlap.max_element() > self.world.clear_gap()
        };
        let rows = all.0.into_iter().map(|(row, _)| row).filter(is_on_a_side);
        let unwanted = Trial(rows.map(|row| (row, false)).collect());
        let accepted = unwanted.failing(&self.subject, Some(self.world.clear_gap() / 2.0))?;
        Ok(Trial(accepted.0.into_iter().map(|(row, _)| (row, true)).collect()))
    }

    /// Pairs that are plainly on one side of every boundary, near it or anywhere.
    pub fn clear(&self, seed: u64) -> Trial {
        if self.asks == Question::AsExact {
            return Self { asks: Question::TouchingOutside, ..*self }.clear(seed);
        }
        let (mut draw, clear) = (self.subject.draw(seed), self.world.clear_gap());
        let pair = |index: usize| {
            let ((world, boundary), gap) =
                (self.part(index), draw.sign() * draw.any_scale(clear, 4.0 * clear));
            let row = match index % 3 {
                0 => draw.anywhere(&WorldScale { least_size: 0.1, ..world }, 1.0)?,
                _ => draw.tangent(&world, boundary, gap)?,
            };
            let gauge = Gauge::new(&self.subject.layout, &row);
            let is_clear = gauge.nearest(self.asks).1.abs() > clear / 2.0;
            let mut band =
                |measure| if gauge.length(measure) > 0.0 { Band::Above } else { Band::Below };
            Some((row, self.asks.answer(&mut band).filter(|_| is_clear)?))
        };
        Trial((0..PAIRS).filter_map(pair).collect())
    }
}

impl Trial {
    /// The pairs that the test gets wrong, with this ε or else with their own.
    pub fn failing(&self, subject: &Subject, epsilon: Option<f64>) -> Result<Self, Halt> {
        let with_epsilon = |&(mut row, _): &(Row, bool)| {
            row[EPS] = epsilon.map_or(row[EPS], |epsilon| subject.precision.round(epsilon));
            row
        };
        let verdicts = subject.verdicts(&self.0.iter().map(with_epsilon).collect::<Vec<_>>())?;
        let wrong = self.0.iter().zip(verdicts).filter(|((_, wanted), verdict)| wanted != verdict);
        Ok(Self(wrong.map(|(pair, _)| *pair).collect()))
    }

    /// The share of the pairs that the test gets wrong.
    pub fn error(&self, subject: &Subject, epsilon: Option<f64>) -> Result<f64, Halt> {
        Ok(self.failing(subject, epsilon)?.0.len() as f64 / self.0.len().max(1) as f64)
    }

    /// The least ε with which the test gets every pair right, to within a rung.
    pub fn least_epsilon(&self, subject: &Subject) -> Result<Option<f64>, Halt> {
        let rungs = (POWERS[0] * RUNGS_PER_DOUBLING..POWERS[1] * RUNGS_PER_DOUBLING).map(|rung| {
            subject.precision.round(libm::exp2(f64::from(rung) / f64::from(RUNGS_PER_DOUBLING)))
        });
        let (mut epsilon, mut failing) = (0.0, self.failing(subject, Some(0.0))?);
        for _ in 0..CLIMBS {
            let climbers = &failing.0[..failing.0.len().min(CLIMBERS)];
            if climbers.is_empty() {
                return Ok(Some(epsilon));
            }
            let above: Vec<f64> = rungs.clone().filter(|&rung| rung > epsilon).collect();
            let on_rung = |&rung: &f64| {
                climbers.iter().map(move |&(mut row, _)| {
                    row[EPS] = rung;
                    row
                })
            };
            let verdicts = subject.verdicts(&above.iter().flat_map(on_rung).collect::<Vec<_>>())?;
            let all_right =
                |verdicts: &[bool]| climbers.iter().zip(verdicts).all(|(pair, &it)| pair.1 == it);
            let Some(rung) = verdicts.chunks(climbers.len()).position(all_right) else { break };
            epsilon = above[rung];
            failing = failing.failing(subject, Some(epsilon))?;
        }
        Ok(None)
    }
}
