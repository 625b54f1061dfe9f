//! Makes a failing pair as simple as it can be while it fails in the same way.

use glam::DVec2;

use super::{ROUND_EXTENT, Search};
use crate::formula::Precision;
use crate::lab::draw::{ROUND_SIZE, scale};
use crate::lab::pair::{Field, Row};
use crate::lab::subject::{Halt, Reply};

/// Each round takes one step, for all the failures in one call of the test.
const ROUNDS: usize = 40;
const SLOW_ROUNDS: usize = 8;

/// How hard a number is to read: its digits, and a little for its size and its sign.
fn cost(number: f64, precision: Precision) -> f64 {
    if number == 0.0 {
        return 0.0;
    }
    let text = match precision {
        Precision::F32 => format!("{:e}", number.abs() as f32),
        Precision::F64 => format!("{:e}", number.abs()),
    };
    let (digits, tens) = text.split_once('e').unwrap_or((&text, "0"));
    let (digits, tens) = (digits.replace('.', "").len() as f64, tens.parse().unwrap_or(0.0));
    let has_fraction = digits - 1.0 > tens;
    let (size, sign) = (libm::log2(number.abs()).abs(), f64::from(number < 0.0));
    digits + 0.8 * f64::from(has_fraction) + 0.1 * size + 0.2 * sign
}

fn to_digits(number: f64, digits: usize) -> f64 {
    format!("{number:.*e}", digits - 1).parse().unwrap_or(number)
}

impl Search<'_> {
    /// The inputs that the search chooses.
    fn free(&self) -> impl Iterator<Item = usize> {
        self.subject.layout.used().chain(self.subject.motion.varied())
    }

    pub(super) fn cost(&self, row: &Row) -> f64 {
        self.free().map(|input| cost(row[input], self.subject.precision)).sum()
    }

    /// Rows that differ from this one by a step.
    fn neighbours(&self, row: &Row) -> Vec<Row> {
        let (layout, unit, mut all) = (&self.subject.layout, self.plan.unit, Vec::new());
        let mut changed = |change: &dyn Fn(&mut Row)| {
            let mut new = *row;
            change(&mut new);
            all.push(new);
        };
        let shift = |row: &mut Row, shape: usize, by: DVec2| {
            layout.coordinates(shape).for_each(|(input, axis)| row[input] += by[axis]);
        };
        for (shape, axes) in
            (0..2).flat_map(|k| [DVec2::ONE, DVec2::X, DVec2::Y].map(|axes| (k, axes)))
        {
            let at = layout.position(row, shape);
            for to in [DVec2::ZERO, at.to_array().map(|part| to_digits(part, 1)).into()] {
                changed(&|new| (0..2).for_each(|both| shift(new, both, (to - at) * axes)));
            }
        }
        for factor in [0.1, 0.5, 2.0, 10.0] {
            changed(&|new| scale(layout, new, |length| length * factor));
            let velocities = [0, 1].map(|shape| self.subject.motion.velocity_inputs(shape));
            changed(&|new| {
                scale(layout, new, |length| length * factor);
                velocities.as_flattened().iter().flatten().for_each(|&at| new[at] *= factor);
            });
        }
        let steps = [-1.0, -0.5, 0.5, 1.0].map(|step| step * unit);
        for input in self.free() {
            let number = row[input];
            let shorter = (1..self.subject.precision.bits() as usize / 3)
                .map(|digits| to_digits(number, digits));
            let others = [0.0, unit, -number, number.trunc()]
                .into_iter()
                .chain(steps.map(|step| number + step));
            others.chain(shorter).for_each(|other| changed(&|new| new[input] = other));
            // A tie survives if the second shape moves as one of them grows.
            if Field::at(input).is_some_and(|(_, field)| field.is_size()) {
                for (step, axis) in
                    steps.into_iter().flat_map(|step| DVec2::AXES.map(|axis| (step, axis)))
                {
                    for share in [-1.0, -0.5, 0.5, 1.0] {
                        changed(&|new| {
                            new[input] += step;
                            shift(new, 1, axis * step * share);
                        });
                    }
                }
            }
        }
        all
    }

    /// The neighbours that are simpler and lie in the plan's world, the simplest first.
    fn simpler(&self, row: &Row) -> Vec<Row> {
        let (layout, world) = (&self.subject.layout, self.plan.world);
        let extent = world.extent.max(ROUND_EXTENT * self.plan.unit).max(layout.extent(row));
        let size = layout
            .sizes(row)
            .into_iter()
            .chain(world.sizes)
            .fold(ROUND_SIZE * self.plan.unit, f64::max);
        let stored = |mut new: Row| {
            self.free().filter(|&at| new[at] != row[at]).collect::<Vec<_>>().into_iter().for_each(
                |at| {
                    new[at] = self.subject.precision.round(new[at]) + 0.0;
                },
            );
            let is_inside = layout.extent(&new) <= extent
                && layout.sizes(&new).iter().all(|&it| it <= size)
                && self.subject.motion.is_sound(&new, self.asks.is_ray());
            let new = self.subject.admit(new).filter(|new| {
                is_inside && layout.is_sound(new) && layout.is_strictly_convex(new)
            })?;
            Some((self.cost(&new), new))
        };
        let limit = self.cost(row);
        let mut costed: Vec<_> =
            self.neighbours(row).into_iter().filter_map(stored).filter(|it| it.0 < limit).collect();
        costed.sort_by(|a, b| a.0.total_cmp(&b.0));
        costed.into_iter().map(|(_, row)| row).collect()
    }

    pub(super) fn shrink(&mut self) -> Result<(), Halt> {
        let mut shrinking: Vec<usize> = (0..self.failures.len()).collect();
        for _ in 0..if self.subject.test.is_slow() { SLOW_ROUNDS } else { ROUNDS } {
            let candidates: Vec<_> =
                shrinking.iter().map(|&at| self.simpler(&self.failures[at].row)).collect();
            let replies = self.subject.replies(&candidates.concat())?;
            let (mut rest, mut shrunk) = (&replies[..], Vec::new());
            for (&at, rows) in shrinking.iter().zip(&candidates) {
                let (old, own) =
                    (self.failures[at], rest.split_off(..rows.len()).unwrap_or_default());
                let failure = |(row, reply): (&Row, &Reply)| match old.effect {
                    Some(_) => {
                        let effects =
                            self.subject.effects(self.asks, &self.conventions, row, reply);
                        self.first_flaw(row, reply, &effects)
                    }
                    None => (reply.hit != old.wanted
                        && self.subject.wanted(self.asks, row) == Some(old.wanted)
                        && self.is_firm(row, old.wanted))
                    .then(|| self.failure(row, old.wanted)),
                };
                let mut failures = rows.iter().zip(own).filter_map(failure);
                if let Some(new) = failures.find(|new| new.is_like(&old)) {
                    self.failures[at] = new;
                    shrunk.push(at);
                }
            }
            shrinking = shrunk;
        }
        Ok(())
    }
}
