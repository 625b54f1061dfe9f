//! How near two shapes come as one of them moves along a straight path.
//!
//! ```text
//!        ╱‾╲‾‾‾‾‾‾‾‾‾‾‾‾‾╱‾╲      What a convex shape sweeps is the shape at its start, the shape
//!       │ 1 │    band   │ 1 │     at its end, and the band between its two outermost corners.
//!        ╲_╱_____________╲_╱      So a sweep is three questions about shapes that stand still.
//! ```

use std::cmp::Ordering;

use glam::DVec2;

use super::Motion;
use crate::geometry::number::{Scalar, dot};
use crate::geometry::{Angle, Outline};
use crate::lab::pair::PairLayout;

/// The way that shape 1 goes, as shape 2 sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    /// Each shape's velocity, and what they are multiplied by.
    pub velocities: [DVec2; 2],
    pub span: f64,
}

impl Motion {
    /// A ray with no range is followed until it is well past the other shape.
    pub fn path(&self, layout: &PairLayout, row: &[f64], is_ray: bool) -> Path {
        let velocities = [0, 1].map(|shape| self.velocity(row, shape));
        let [time, range] = [self.time, self.range].map(|at| at.map(|at| row[at]));
        let speed = (velocities[0] - velocities[1]).length();
        let span = match range {
            Some(range) if is_ray || self.is_direction => range * time.unwrap_or(1.0),
            _ if is_ray && speed > 0.0 => {
                let [a, b] = layout.sizes(row);
                let past = layout.centre(row, 0).distance(layout.centre(row, 1)) + 3.0 * (a + b);
                libm::scalbn(1.0, libm::frexp(past / speed).1)
            }
            _ => time.unwrap_or(1.0),
        };
        Path { velocities, span }
    }
}

impl Path {
    pub fn vector(&self) -> DVec2 {
        (self.velocities[0] - self.velocities[1]) * self.span
    }

    /// The least gap on the way. Where that is below zero, it may be less deep than the true overlap.
    pub fn least_gap<N: Scalar>(
        &self,
        outlines: &[Outline<N>; 2],
        gap: impl Fn(&[Outline<N>; 2]) -> f64,
    ) -> f64 {
        let [first, second] = self.velocities.map(|velocity| velocity.to_array().map(N::of));
        let path = [0, 1].map(|k| first[k].sub(&second[k]).mul(&N::of(self.span)));
        let (mover, start) = (&outlines[0], gap(outlines));
        if self.vector() == DVec2::ZERO {
            return start;
        }
        let ahead = |point: &[N; 2]| [0, 1].map(|k| point[k].add(&path[k]));
        let leftward = [path[1].neg(), path[0].clone()];
        let order = |a: &&[N; 2], b: &&[N; 2]| {
            dot(a, &leftward).sub(&dot(b, &leftward)).sign().unwrap_or(Ordering::Equal)
        };
        let corners = mover.offsets();
        let (right, left) = (corners.iter().min_by(order), corners.iter().max_by(order));
        let (right, left) = right.zip(left).expect("a core has a corner");
        let mut band = vec![right.clone(), ahead(right)];
        if order(&right, &left).is_lt() {
            band.extend([ahead(left), left.clone()]);
        }
        let band = Outline::hull(band, mover.radius.clone(), mover.position.clone(), Angle::ZERO);
        let pieces = [band, mover.at(ahead(&mover.position))];
        pieces.into_iter().map(|piece| gap(&[piece, outlines[1].clone()])).fold(start, f64::min)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::{Origin, Precision};
    use crate::geometry::number::{Rational, Wide};
    use crate::geometry::time_of_impact;
    use crate::lab::draw::{Draw, WorldScale};
    use crate::lab::pair::{EMPTY_ROW, Kind};

    #[test]
    fn shapes_overlap_on_the_way_just_when_their_time_of_impact_comes_before_the_end() {
        let (mut hits, mut misses) = (0, 0);
        for kinds in Kind::ALL.into_iter().flat_map(|a| Kind::ALL.map(|b| [a, b])) {
            let layout = PairLayout::new(kinds, Origin::Corner);
            let mut draw = Draw::new(layout, Precision::F64, EMPTY_ROW, 1);
            for _ in 0..30 {
                let Some(row) = draw.anywhere(&WorldScale::new(20.0, [3.0; 2]), 1.0) else {
                    continue;
                };
                let velocity = DVec2::from(
                    [(); 2].map(|()| draw.uniform(-9.0, 9.0) * draw.pick(&[0.0, 1.0, 1.0])),
                );
                let path = Path { velocities: [velocity, DVec2::X], span: 0.5 };
                let [a, b] = [0, 1].map(|shape| layout.figure(&row, shape));
                let hit = time_of_impact(&a, velocity, &b, DVec2::X)
                    .unwrap()
                    .is_some_and(|it| it.time < 0.5);
                let wide = path
                    .least_gap::<Wide>(&[0, 1].map(|k| layout.outline(&row, k)), |[a, b]| {
                        a.gap(b).to_f64()
                    });
                let exact = path
                    .least_gap::<Rational>(&[0, 1].map(|k| layout.outline(&row, k)), |[a, b]| {
                        a.gap(b).to_f64()
                    });
                assert!(
                    (exact < 0.0) == hit && (wide - exact).abs() < 1e-12,
                    "{kinds:?}: {wide}, {exact}"
                );
                *if hit { &mut hits } else { &mut misses } += 1;
            }
        }
        assert!(hits > 200 && misses > 200, "{hits} and {misses}");
    }
}
