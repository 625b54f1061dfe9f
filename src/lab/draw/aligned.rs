//! Pairs in the special positions that levels are built of: upright walls, and things in a line.
//!
//! Their numbers are not round, so a test that divides by what should be zero meets rounding there,
//! however far the pair is from touching.

use super::{Draw, World};
use crate::formula::row::vertex;
use crate::lab::pair::Row;

impl Draw {
    pub fn aligned(&mut self, world: &World) -> Option<Row> {
        let spread = self.pick(&[0.3, 0.6, 1.5]);
        let (mut row, host) = (self.anywhere(world, spread)?, self.pick(&[0, 1]));
        let (axis, count) = (self.pick(&[0, 1]), self.layout.vertices[host]);
        let edge = self.uniform(0.0, count as f64) as usize;
        let ends = [edge, (edge + 1) % count.max(1)];
        // Each of these three is done or not, at random.
        let is_in_line = count > 0 && self.pick(&[true, false]);
        if count > 0 && self.uniform(0.0, 1.0) < if is_in_line { 0.2 } else { 0.7 } {
            row[vertex(host, ends[1], axis)] = row[vertex(host, ends[0], axis)];
        }
        if is_in_line {
            let points = self.layout.points(&row, host);
            self.put_in_line(&mut row, 1 - host, ends.map(|k| points[k]));
        } else if self.pick(&[true, false]) {
            self.put_level(&mut row, host, 1 - axis);
        }
        self.layout.is_sound(&row).then_some(row)
    }

    /// Puts a shape on the line through two points: both ends of a segment, or else its handle.
    fn put_in_line(&mut self, row: &mut Row, shape: usize, [from, to]: [glam::DVec2; 2]) {
        let places = [(); 2].map(|()| from.lerp(to, self.uniform(-3.0, 4.0)));
        self.layout.place(row, shape, places[0], self.precision);
        if self.layout.vertices[shape] == 2 {
            (0..2).for_each(|axis| {
                row[vertex(shape, 1, axis)] = self.precision.round(places[1][axis])
            });
        }
    }

    /// Moves a shape along an axis until it shares a coordinate with the other.
    fn put_level(&mut self, row: &mut Row, shape: usize, axis: usize) {
        let [own, other] = [shape, 1 - shape].map(|shape| {
            let inputs = self.layout.coordinates(shape).filter(|it| it.1 == axis);
            self.pick(&inputs.map(|it| it.0).collect::<Vec<_>>())
        });
        self.shift(row, shape, glam::DVec2::AXES[axis] * (row[other] - row[own]));
        row[own] = row[other];
    }
}
