//! Pairs that move: aimed at each other, grazing, or beside where a test's own verdict turns.

use glam::DVec2;

use super::{Draw, WorldScale};
use crate::geometry::nearest;
use crate::lab::code::Code;
use crate::lab::pair::Row;
use crate::lab::question::{Measure, Question};

/// How many lines are searched for a change of verdict before that is given up.
const TRIES: usize = 6;

impl Draw {
    /// Each part is within ±`reach`.
    pub fn vector(&mut self, reach: f64) -> DVec2 {
        DVec2::from([(); 2].map(|()| self.uniform(-reach, reach)))
    }

    /// Has the mover go along `path`, with any time, masses and restitution. `grain` rounds the velocities.
    pub(super) fn launch(
        &mut self,
        row: &mut Row,
        path: DVec2,
        asks: Question,
        grain: Option<f64>,
    ) {
        let masses = [(); 2].map(|()| self.pick(&[1.0, 1.0, 2.0, 4.0, 0.5]));
        let (time, restitution) = (self.pick(&[1.0, 1.0, 0.5, 2.0]), self.pick(&[1.0, 0.5, 0.0]));
        self.motion.set_terms(row, time, masses, restitution);
        let drift = self.vector(path.length()) * self.pick(&[0.0, 1.0, 1.0]);
        let rounded =
            |vector: DVec2| grain.map_or(vector, |grain| (vector / grain).round() * grain);
        self.motion.launch(row, [path, drift].map(rounded), asks.is_ray(), self.precision);
    }

    /// Sets the mover going: mostly toward the other shape, but also along an axis, away, or not at all.
    pub fn aim(&mut self, row: &mut Row, asks: Question, grain: Option<f64>) {
        let (mover, [a, b]) = (self.motion.mover, self.layout.sizes(row));
        if !self.motion.moves(mover) {
            return;
        }
        let [from, to] = [mover, 1 - mover].map(|shape| self.layout.centre(row, shape));
        let reach = if a + b > 0.0 { a + b } else { from.distance(to).max(1.0) };
        let toward = to - from + self.vector(1.5 * reach);
        let path = toward
            * self.uniform(0.2, 2.5)
            * self.pick(
                &[
                    [DVec2::ONE; 8].as_slice(),
                    &[DVec2::X, DVec2::X, DVec2::Y, DVec2::Y, DVec2::NEG_ONE, DVec2::NEG_ONE],
                    &[DVec2::NEG_X, DVec2::NEG_Y, DVec2::ZERO],
                ]
                .concat(),
            );
        self.launch(row, path, asks, grain);
    }

    /// A pair whose least gap on the way was `gap` before it was stored. Either it grazes, or it ends there.
    pub fn grazing(&mut self, world: &WorldScale, gap: f64, asks: Question) -> Option<Row> {
        let (mut row, mover) = (self.tangent(world, Measure::Gap, gap)?, self.motion.mover);
        let [own, other] = [mover, 1 - mover].map(|shape| self.layout.figure(&row, shape));
        let (normal, size) = (nearest(&own, &other).normal, world.sizes[0] + world.sizes[1]);
        // A swept test loses most of its bits on a long path.
        let length = self.any_scale(size, (world.extent / 4.0).clamp(size, 1e4 * size));
        let (path, share) = match !asks.is_ray() && self.pick(&[true, false, false]) {
            true => ((normal + normal.perp() * self.uniform(-1.0, 1.0)) * length, 1.0),
            false => (normal.perp() * self.sign() * length, self.uniform(0.2, 0.8)),
        };
        self.shift(&mut row, mover, -path * share);
        self.launch(&mut row, path, asks, None);
        Some(row).filter(|row| {
            self.layout.is_sound(row) && self.layout.extent(row) <= world.extent.max(4.0 * size)
        })
    }

    /// A pair of about this size that plainly hits, and not deeply.
    pub fn plain_hit(&mut self, asks: Question, size: f64) -> Option<Row> {
        let world = WorldScale::new(2.0 * size, [size; 2]);
        if asks.is_swept() {
            let mut row = self.anywhere(&world, 2.0)?;
            self.aim(&mut row, asks, None);
            return Some(row);
        }
        let (boundary, depth) = (asks.boundaries()[0], size * self.uniform(0.06, 0.14));
        let mut row =
            self.tangent(&world, boundary, if boundary == Measure::Gap { -depth } else { depth })?;
        self.aim(&mut row, asks, None);
        Some(row)
    }

    /// A pair at which the test's verdict turns, and a direction in which moving shape 2 turns it.
    /// `spread` is as for [`Self::anywhere`].
    pub fn crossing(
        &mut self,
        code: &Code,
        asks: Question,
        world: &WorldScale,
        spread: f64,
    ) -> Option<(Row, DVec2)> {
        let (mut values, precision) = (Vec::new(), self.precision);
        let mut start = self.anywhere(world, spread)?;
        self.aim(&mut start, asks, None);
        let verdict = code.formula().run(&start, precision, &mut values);
        let span = 4.0 * (world.sizes[0] + world.sizes[1]);
        for _ in 0..TRIES {
            let direction = DVec2::from(self.direction().map(|part| part.high));
            let mut far = self.uniform(0.0, span);
            let mut turned_at = |distance: f64| {
                let mut row = start;
                self.shift(&mut row, 1, direction * distance);
                (code.formula().run(&row, precision, &mut values) != verdict).then_some(row)
            };
            let Some(mut row) = turned_at(far) else { continue };
            let mut near = 0.0;
            for _ in 0..precision.bits() {
                let middle = (near + far) / 2.0;
                match turned_at(middle) {
                    Some(nearer) => (row, far) = (nearer, middle),
                    None => near = middle,
                }
            }
            return self.layout.is_sound(&row).then_some((row, direction));
        }
        None
    }
}
