//! Pairs in the special positions that levels are built of: upright walls, and things in a line.
//!
//! Their numbers are not round, so a test that divides by what should be zero meets rounding there,
//! however far the pair is from touching.

use glam::DVec2;

use super::draft::{LocalShape, Vector, along, between, unit};
use super::{Draw, WorldScale};
use crate::formula::row::vertex;
use crate::geometry::number::{Number, Wide, dot};
use crate::geometry::{Angle, Outline};
use crate::lab::pair::{Kind, Row};
use crate::lab::question::Question;

impl Draw {
    /// A pair that may have an edge along an axis, and may share a coordinate.
    pub fn aligned(&mut self, world: &WorldScale) -> Option<Row> {
        let spread = self.pick(&[0.3, 0.6, 1.5]);
        let (mut row, host) = (self.anywhere(world, spread)?, self.pick(&[0, 1]));
        let (axis, count) = (self.pick(&[0, 1]), self.layout.vertices[host]);
        if count > 0 && self.uniform(0.0, 1.0) < 0.7 {
            let edge = self.uniform(0.0, count as f64) as usize;
            // A wall that was turned by a right angle is often a float off being upright.
            let floats = self.pick(&[0, 0, 0, 0, -1, 1]);
            row[vertex(host, (edge + 1) % count, axis)] =
                self.precision.step(row[vertex(host, edge, axis)], floats);
        }
        if self.pick(&[true, false]) {
            self.put_level(&mut row, host, 1 - axis);
        }
        self.layout.is_sound(&row).then_some(row)
    }

    /// Moves a shape along an axis until it shares a coordinate with the other.
    fn put_level(&mut self, row: &mut Row, shape: usize, axis: usize) {
        let [own, other] = [shape, 1 - shape].map(|shape| {
            let inputs = self.layout.coordinates(shape).filter(|it| it.1 == axis);
            self.pick(&inputs.map(|it| it.0).collect::<Vec<_>>())
        });
        self.shift(row, shape, DVec2::AXES[axis] * (row[other] - row[own]));
        row[own] = row[other];
    }

    /// A pair with an edge or the centre of each shape on one line, along which the mover mostly goes.
    ///
    /// ```text
    /// ---o=========o---------o=======o--->  line
    ///      shape 1    gap     shape 2
    /// ```
    ///
    /// Rounding can move the point where the two edges' lines cross by about an edge's length, and
    /// seldom by more. So most gaps are short, though plain to see. At times a polygon's diagonal
    /// takes the place of an edge: a test that cuts it into triangles may have a crack there.
    pub fn in_line(&mut self, world: &WorldScale, asks: Question) -> Option<Row> {
        let is_upright = self.layout.kinds.contains(&Kind::Rect) || self.uniform(0.0, 1.0) < 0.15;
        let line = match is_upright {
            true => self.pick(&[DVec2::X, DVec2::Y, -DVec2::X, -DVec2::Y]).to_array().map(Wide::of),
            false => self.direction(),
        };
        let mut drafts = self.drafts(world.sizes, world.least_size);
        for draft in drafts.iter_mut().filter(|draft| draft.corners.len() > 1) {
            // Only a thin capsule can have its core near the other's, and still be apart.
            draft.radius = draft.radius.mul(&Wide::of(self.any_scale(0.02, 1.0)));
        }
        let is_across = self.layout.vertices.iter().any(|&count| count > 3)
            && self.pick(&[true, false, false, false]);
        let [[_, front], [back, _]] = [0, 1].map(|shape| {
            let stride = 1 + usize::from(is_across && self.layout.vertices[shape] > 3);
            self.lay_along(&mut drafts[shape], self.layout.kinds[shape], stride, line)
        });
        let (size, radii) =
            (world.sizes[0].max(world.sizes[1]), drafts[0].radius.high + drafts[1].radius.high);
        let (least, most) = match is_across {
            true => (-1.5, 0.0),
            false => self.pick(&[(0.06, 0.3), (0.06, 0.3), (0.06, 0.3), (-4.0, 4.0)]),
        };
        let gap = Wide::of(radii + size * self.uniform(least, most));
        let mut row = self.settle(world, &drafts, between(back, along(front, line, gap)))?;
        if self.uniform(0.0, 1.0) < 0.2 {
            self.aim(&mut row, asks, None);
        } else if self.motion.moves(self.motion.mover) {
            let (mover, length) = (self.motion.mover, self.sign() * size * self.uniform(0.3, 3.0));
            let path = DVec2::from(line.map(|part| part.high)) * length;
            // A path is an edge too, and either of its ends may be the one beside the gap.
            let is_closing = (length > 0.0) == (mover == 0);
            if is_closing && !asks.is_ray() && self.pick(&[true, true, false]) {
                self.shift(&mut row, mover, -path);
            }
            self.launch(&mut row, path, asks, None);
        }
        self.layout.is_sound(&row).then_some(row)
    }

    /// Turns a shape until two of its corners, `stride` apart, lie along a line. Gives them in the
    /// line's order. For a round shape both are its centre.
    fn lay_along(
        &mut self,
        draft: &mut LocalShape,
        kind: Kind,
        stride: usize,
        line: Vector,
    ) -> [Vector; 2] {
        let count = draft.corners.len();
        if count == 1 {
            return [draft.corners[0]; 2];
        }
        let ends = |draft: &LocalShape, first: usize| {
            [first, first + stride].map(|k| draft.corners[k % count])
        };
        let mut first = self.uniform(0.0, count as f64) as usize;
        let [start, end] = ends(draft, first);
        let (own, sense) = (unit(between(start, end)), Wide::of(self.sign()));
        // The turn from those corners to the line, or to the line's opposite.
        let [cos, sin] = [own, [own[1].neg(), own[0]]].map(|axis| dot(&axis, &line).mul(&sense));
        match kind {
            Kind::Rect => first += usize::from(cos.high.abs() < 0.5),
            Kind::TurnedRect => {
                draft.angle += libm::atan2(sin.high, cos.high).to_degrees();
                let centre = [Wide::zero(); 2];
                draft.corners = Outline::rect(centre, draft.half, Angle::of(draft.angle)).offsets();
            }
            _ => {
                for corner in &mut draft.corners {
                    *corner = [[cos, sin.neg()], [sin, cos]].map(|row| dot(&row, corner));
                }
            }
        }
        let [start, end] = ends(draft, first);
        if dot(&between(start, end), &line).high > 0.0 { [start, end] } else { [end, start] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::{Origin, Precision};
    use crate::lab::pair::{EMPTY_ROW, PairLayout};

    #[test]
    fn any_two_shapes_with_edges_are_drawn_with_two_of_them_on_one_line() {
        let kinds = [Kind::Rect, Kind::TurnedRect, Kind::Segment, Kind::Capsule, Kind::Polygon];
        for kinds in kinds.into_iter().flat_map(|a| kinds.map(|b| [a, b])) {
            // A triangle has no diagonal.
            let layout = PairLayout::new(kinds, Origin::Centre);
            let layout =
                PairLayout { vertices: layout.vertices.map(|count| count.min(3)), ..layout };
            let mut draw = Draw::new(layout, Precision::F64, EMPTY_ROW, 1);
            for _ in 0..40 {
                let row =
                    draw.in_line(&WorldScale::new(9.0, [3.0; 2]), Question::NotSeparate).unwrap();
                let [first, second] = [0, 1].map(|shape| {
                    let corners = match layout.points(&row, shape)[..] {
                        [] => (layout.outline::<Wide>(&row, shape).offsets().iter())
                            .map(|at| {
                                layout.centre(&row, shape) + DVec2::from(at.map(|it| it.high))
                            })
                            .collect(),
                        ref points => points.to_vec(),
                    };
                    let ends = corners.iter().zip(corners.iter().cycle().skip(1));
                    Vec::from_iter(ends.map(|(&from, &to)| [from, to]))
                });
                let holds = |[from, to]: [DVec2; 2], point: DVec2| {
                    (to - from).perp_dot(point - from).abs() < 1e-12
                };
                let mut edges = first.iter().flat_map(|&a| second.iter().map(move |&b| (a, b)));
                assert!(edges.any(|(a, b)| holds(a, b[0]) && holds(a, b[1])), "{kinds:?} {row:?}");
            }
        }
    }
}
