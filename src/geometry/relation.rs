//! The four relations, and the one function that decides between them.

use std::fmt;

use super::number::{Bounded, Exact, Number};
use super::{Aabb, Figure, GeometryError, Outline};

/// How two closed shapes relate, from the weakest relation to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// The gap is above ε.
    #[default]
    Separate,
    /// The outlines meet to within ε, from the outside or from the inside.
    Touching,
    /// Each shape has a part inside the other and a part outside.
    Overlapping,
    /// One shape lies inside the other, more than ε from its outline.
    Contained,
}

impl Relation {
    pub(crate) const ALL: [Self; 4] =
        [Self::Separate, Self::Touching, Self::Overlapping, Self::Contained];

    pub(crate) fn name(self) -> &'static str {
        ["separate", "touching", "overlapping", "contained"][self as usize]
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Which shape of a pair is inside the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Inner {
    /// The first is inside the second.
    First,
    /// The second is inside the first.
    Second,
    /// They coincide to within ε.
    Both,
}

impl Inner {
    pub(crate) fn name(self) -> &'static str {
        ["1", "2", "both"][self as usize]
    }
}

/// The answer for one pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Classification {
    /// The relation.
    pub relation: Relation,
    /// The shape inside, when one is contained or touches from the inside.
    pub inner: Option<Inner>,
}

impl Classification {
    pub(crate) const SEPARATE: Self = Self { relation: Relation::Separate, inner: None };
}

/// The tolerance ε: how near two outlines must be to count as touching. The default is 1e-4.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Epsilon(f64);

impl Epsilon {
    /// Only a gap of exactly zero touches.
    pub const ZERO: Self = Self(0.0);

    /// Refuses a negative or non-finite value.
    pub fn new(value: f64) -> Result<Self, GeometryError> {
        if value.is_finite() && value >= 0.0 {
            Ok(Self(value))
        } else {
            Err(GeometryError::Epsilon(value))
        }
    }

    /// The tolerance as a length.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl Default for Epsilon {
    fn default() -> Self {
        Self(1e-4)
    }
}

/// The squared distance of two centres is certainly above the squared sum of two radii and ε when
/// it is computed to be above `sum² · CLEAR_FACTOR + CLEAR_FLOOR`. The left side has a relative
/// error of at most 4u and the right of 7u, with u = 2⁻⁵³; the floor covers underflow. A left side
/// that overflows is truly above any finite right side, and an infinite right side passes nothing.
pub(super) const CLEAR_FACTOR: f64 = 1.0 + 8.0 * f64::EPSILON;
pub(super) const CLEAR_FLOOR: f64 = 1e-300;

/// Classifies a pair as exact arithmetic on its stored numbers would.
#[inline]
pub fn relate(first: &Figure, second: &Figure, epsilon: Epsilon) -> Classification {
    let sum = first.outer_radius() + second.outer_radius() + epsilon.0;
    if first.centre.distance_squared(second.centre) > sum * sum * CLEAR_FACTOR + CLEAR_FLOOR {
        return Classification::SEPARATE;
    }
    relate_near(first, second, epsilon)
}

/// [`relate`] without its quick way out for distant pairs.
pub(super) fn relate_near(first: &Figure, second: &Figure, epsilon: Epsilon) -> Classification {
    Outline::<Bounded>::of(first)
        .decide(&Outline::of(second), &Bounded::of(epsilon.0))
        .unwrap_or_else(|| Outline::of(first).relate(&Outline::of(second), &Exact::of(epsilon.0)))
}

/// The strongest relation of a figure to four walls, each of which is solid all the way out.
pub(crate) fn relate_to_walls(figure: &Figure, walls: &Aabb, epsilon: Epsilon) -> Relation {
    let outline = Outline::<Bounded>::of(figure);
    let relations = walls.sides().map(|(outward, place)| {
        outline.decide_wall(outward, place, &Bounded::of(epsilon.0)).unwrap_or_else(|| {
            Outline::of(figure).relate_to_wall(outward, place, &Exact::of(epsilon.0))
        })
    });
    relations.into_iter().max().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use glam::DVec2;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::geometry::{Batch, gap, nearest, reach};

    fn any_figure(rng: &mut Xoshiro256PlusPlus, origin: DVec2, scale: f64) -> Figure {
        let mut length =
            || scale * [0.0, 1.0, 2.0, rng.random_range(0.1..3.0)][rng.random_range(0..4)];
        let (centre, size) =
            (origin + DVec2::new(length(), length()), DVec2::new(length(), length()));
        match rng.random_range(0..4) {
            0 | 1 => Figure::circle(centre, size.x),
            2 => Figure::rect(centre, size, 90.0 * f64::from(rng.random_range(0..4))),
            _ => Figure::rect(centre, size, rng.random_range(-180.0..180.0)),
        }
        .unwrap()
    }

    /// Pairs at every scale, most with ε within two floats of a boundary between relations.
    fn hard_pairs() -> impl Iterator<Item = (Figure, Figure, Epsilon)> {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        (0..30_000).map(move |_| {
            let scale = [1.0, 1.0, 1e-6, 1e6, 1e-160, 1e-310, 1e160, 1e300][rng.random_range(0..8)];
            let origin = DVec2::splat(scale * [0.0, 1e3, -1e6][rng.random_range(0..3)]);
            let (a, b) = (any_figure(&mut rng, origin, scale), any_figure(&mut rng, origin, scale));
            let edge =
                [0.0, gap(&a, &b), reach(&a, &b), reach(&b, &a)][rng.random_range(0..4)].abs();
            let nudged =
                f64::from_bits((edge.to_bits() + rng.random_range(0..5)).saturating_sub(2));
            (a, b, Epsilon::new(nudged).unwrap())
        })
    }

    #[test]
    fn the_filter_and_the_batch_agree_with_exact_arithmetic() {
        let mut seen = [0; 4];
        for (a, b, epsilon) in hard_pairs() {
            let truth = Outline::of(&a).relate(&Outline::of(&b), &Exact::of(epsilon.get()));
            assert_eq!(relate(&a, &b, epsilon), truth, "{a:?} {b:?} {epsilon:?}");
            let mut batched = Classification::SEPARATE;
            Batch::from_iter([b]).against(&a, epsilon, |_, found| batched = found);
            assert_eq!(batched, truth, "{a:?} {b:?} {epsilon:?}");
            seen[truth.relation as usize] += 1;
        }
        assert!(seen.iter().all(|&count| count > 500), "{seen:?}");
    }

    #[test]
    fn swapping_a_pair_swaps_only_inner() {
        for (a, b, epsilon) in hard_pairs() {
            let (there, back) = (relate(&a, &b, epsilon), relate(&b, &a, epsilon));
            let swapped = back.inner.map(|inner| match inner {
                Inner::First => Inner::Second,
                Inner::Second => Inner::First,
                Inner::Both => Inner::Both,
            });
            assert_eq!((there.relation, there.inner), (back.relation, swapped), "{a:?} {b:?}");
        }
    }

    #[test]
    fn nearest_points_are_a_gap_apart_along_the_normal() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
        for _ in 0..10_000 {
            let (a, b) =
                (any_figure(&mut rng, DVec2::ZERO, 1.0), any_figure(&mut rng, DVec2::ZERO, 1.0));
            let near = nearest(&a, &b);
            assert!((near.gap - gap(&a, &b)).abs() < 1e-12, "{a:?} {b:?}");
            assert!((near.normal.length() - 1.0).abs() < 1e-12);
            assert!(
                near.on_second.distance(near.on_first + near.normal * near.gap) < 1e-7,
                "{a:?} {b:?}"
            );
            assert!(a.distance_to(near.on_first).abs() < 1e-7, "{a:?} {b:?}");
            assert!(b.distance_to(near.on_second).abs() < 1e-7, "{a:?} {b:?}");
        }
    }

    #[test]
    fn walls_are_solid_all_the_way_out() {
        let walls = Aabb::from_array([0.0, 0.0, 10.0, 10.0]);
        let at = |x| {
            relate_to_walls(
                &Figure::circle(DVec2::new(x, 5.0), 1.0).unwrap(),
                &walls,
                Epsilon::ZERO,
            )
        };
        let got = [5.0, 9.0, 9.5, 11.0, 12.0].map(|x| at(x).name());
        assert_eq!(got, ["separate", "touching", "overlapping", "touching", "contained"]);
    }
}
