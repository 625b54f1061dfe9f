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
use crate::lab::pair::Layout;

/// The way that shape 1 goes, as shape 2 sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Path {
    /// Each shape's velocity, and what they are multiplied by.
    pub velocities: [DVec2; 2],
    pub span: f64,
}

impl Motion {
    /// A ray with no range is followed until it is well past the other shape.
    pub fn path(&self, layout: &Layout, row: &[f64], is_ray: bool) -> Path {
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
