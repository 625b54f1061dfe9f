//! The queries, held against each other. `tests/relations` holds them to an oracle.

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::geometry::number::{Number, Rational};
use crate::geometry::{Aabb, Batch, Boundary, Figure};

fn any_figure(rng: &mut Xoshiro256PlusPlus, origin: DVec2, scale: f64) -> Figure {
    let mut length = || scale * [0.0, 1.0, 2.0, rng.random_range(0.1..3.0)][rng.random_range(0..4)];
    let (centre, size) = (origin + DVec2::new(length(), length()), DVec2::new(length(), length()));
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
        let edge = [0.0, gap(&a, &b), reach(&a, &b), reach(&b, &a)][rng.random_range(0..4)].abs();
        let nudged = f64::from_bits((edge.to_bits() + rng.random_range(0..5)).saturating_sub(2));
        (a, b, Epsilon::new(nudged).unwrap())
    })
}

#[test]
fn the_filter_and_the_batch_agree_with_exact_arithmetic() {
    let mut seen = [0; 4];
    for (a, b, epsilon) in hard_pairs() {
        let truth = Outline::of(&a).relate(&Outline::of(&b), &Rational::of(epsilon.get()));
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
    let right = Boundary::Wall(walls.walls()[2]);
    let at = |x| {
        relate_to_boundary(&Figure::circle(DVec2::new(x, 5.0), 1.0).unwrap(), &right, Epsilon::ZERO)
    };
    let got = [5.0, 9.0, 9.5, 11.0, 12.0].map(|x| at(x).name());
    assert_eq!(got, ["separate", "touching", "overlapping", "touching", "contained"]);
}
