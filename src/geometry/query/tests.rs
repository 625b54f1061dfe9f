//! The queries, held against each other. `tests/relations` holds them to an oracle.

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::geometry::number::{Number, Rational};
use crate::geometry::{Aabb, Batch, Boundary, Convex, Figure, Shape, axis_of};

fn any_figure(rng: &mut Xoshiro256PlusPlus, origin: DVec2, scale: f64) -> Figure {
    let mut length = || scale * [0.0, 1.0, 2.0, rng.random_range(0.1..3.0)][rng.random_range(0..4)];
    let (centre, size) = (origin + DVec2::new(length(), length()), DVec2::new(length(), length()));
    let ends = [DVec2::new(length(), -length()), DVec2::new(-length(), length())];
    let shape = match rng.random_range(0..6) {
        0 | 1 => Shape::circle(size.x),
        2 | 3 => Shape::rect(size.x, size.y),
        4 => Shape::capsule(ends[0], ends[1], size.x),
        _ => Shape::polygon(&[ends[0], ends[1], size]).or(Shape::segment(ends[0], ends[1])),
    };
    let angle = match rng.random() {
        true => 90.0 * f64::from(rng.random_range(0..4)),
        false => rng.random_range(-360.0..360.0),
    };
    Figure::new(shape.unwrap(), centre, angle).unwrap()
}

/// Pairs at every scale, most with ε within two floats of a boundary between relations.
fn hard_pairs() -> impl Iterator<Item = (Figure, Figure, Epsilon)> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    (0..10_000).map(move |_| {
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
    assert!(seen.iter().all(|&count| count > 200), "{seen:?}");
}

#[test]
fn lanes_agree_with_exact_arithmetic_on_circles_a_few_floats_from_each_boundary() {
    let (mut rng, mut seen) = (Xoshiro256PlusPlus::seed_from_u64(3), [0; 4]);
    for _ in 0..130 {
        let scale = [1.0, 1.0, 1e-6, 1e-150, 1e-162, 1e-310, 1e154, 1e300][rng.random_range(0..8)];
        let epsilon = scale * [0.0, 1e-15, 1e-4, 1.5][rng.random_range(0..4)];
        let pair = |_| {
            let [r1, r2] = [(); 2].map(|()| scale * rng.random_range(0.0..2.0_f64));
            let bound = [r1 + r2, (r1 - r2).abs()][rng.random_range(0..2)]
                + [epsilon, -epsilon][rng.random_range(0..2)];
            let off = f64::from(rng.random_range(-40..40)) * f64::EPSILON * (r1 + r2) / 2.0;
            let place = DVec2::from_angle(rng.random_range(0.0..7.0)) * (bound + off);
            // Some are boxes, so that a block holds both kinds.
            let second = match rng.random_range(0..5) {
                0 => Figure::rect(place, DVec2::splat(r2), 0.0),
                _ => Figure::circle(place, r2),
            };
            (Figure::circle(DVec2::ZERO, r1).unwrap(), second.unwrap())
        };
        let (firsts, seconds): (Vec<Figure>, Vec<Figure>) = (0..141).map(pair).unzip();
        let (epsilon, mut found) =
            (Epsilon::new(epsilon).unwrap(), [Classification::SEPARATE; 139]);
        // The shorter batch ends within a block of its third group.
        let [a, b] = [&firsts[..139], &seconds].map(|it| Batch::from_iter(it.iter().copied()));
        a.pairwise(&b, epsilon, |index, answer| found[index] = answer);
        for ((a, b), found) in firsts.iter().zip(&seconds).zip(found) {
            let truth = Outline::of(a).relate(&Outline::of(b), &Rational::of(epsilon.get()));
            assert_eq!(found, truth, "{a:?} {b:?} {epsilon:?}");
            seen[truth.relation as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 1000), "{seen:?}");
}

#[test]
fn a_batch_that_is_filled_again_reports_none_of_its_old_members() {
    let (disc, tile) =
        (Figure::circle(DVec2::ZERO, 1.0), Figure::rect(DVec2::ZERO, DVec2::ONE, 0.0));
    let (disc, mut batch) = (disc.unwrap(), Batch::from_iter([tile.unwrap(); 200]));
    for count in [67, 3, 0, 260] {
        batch.clear();
        (0..count).for_each(|_| batch.push(disc));
        let mut found = Vec::new();
        batch.against(&disc, Epsilon::ZERO, |index, it| found.push((index, it.inner)));
        batch.pairwise(&batch, Epsilon::ZERO, |index, it| found.push((index, it.inner)));
        let all: Vec<_> = (0..count).map(|index| (index, Some(Inner::Both))).collect();
        assert_eq!(found, all.repeat(2));
    }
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
fn a_cast_ends_where_the_exact_gap_closes_and_never_overstates_the_clearance() {
    let (mut rng, mut seen) = (Xoshiro256PlusPlus::seed_from_u64(6), [0; 2]);
    for _ in 0..4000 {
        let place = DVec2::new(rng.random_range(-6..6).into(), rng.random_range(-6..6).into());
        let (a, b) = (any_figure(&mut rng, DVec2::ZERO, 1.0), any_figure(&mut rng, place, 1.0));
        // Half of the paths run along an axis, and so along some of the sides.
        let quarters = [rng.random_range(0.0..4.0), f64::from(rng.random_range(0..4))];
        let velocity = axis_of(90.0 * quarters[rng.random_range(0..2)]);
        if gap(&a, &b) <= 1e-6 || a.shape().area() + b.shape().area() == 0.0 {
            continue;
        }
        let motion = RelativeMotion::straight(b.position() - a.position(), velocity, 1e-12);
        let gap_at = |time: f64| gap(&a, &b.moved(velocity * time));
        for cast in [motion.cast(&a, &b), motion.cast_convex(&Convex::of(&a), &Convex::of(&b))] {
            assert!(cast.clearance <= gap_at(0.0) + 1e-12, "{a:?} {b:?}");
            assert!(cast.time == NEVER || gap_at(cast.time).abs() < 1e-9, "{a:?} {b:?} {velocity}");
            let is_clear = |k: u32| gap_at(cast.time.min(20.0) * f64::from(k) / 40.0) > -1e-9;
            assert!((0..40).all(is_clear), "{a:?} {b:?} {velocity}");
            seen[usize::from(cast.time == NEVER)] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > 400), "{seen:?}");
}

#[test]
fn capsules_on_one_line_meet_end_to_end_at_any_angle() {
    let shape = Shape::capsule(DVec2::NEG_X, DVec2::X, 0.25).unwrap();
    for degrees in (0..360).map(f64::from) {
        let capsule = Convex::of(&Figure::new(shape, DVec2::ZERO, degrees).unwrap());
        let motion = RelativeMotion::straight(axis_of(degrees) * 4.0, -axis_of(degrees), 1e-12);
        let Cast { time, clearance } = motion.cast_convex(&capsule, &capsule);
        assert!((time - 1.5).abs() < 1e-14 && (clearance - 1.5).abs() < 1e-14, "at {degrees}°");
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

#[test]
fn a_pair_is_apart_if_and_only_if_an_axis_parts_it() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    for _ in 0..10_000 {
        let [a, b] = [(); 2].map(|()| any_figure(&mut rng, DVec2::ZERO, 1.0));
        let widest = separating_axes(&a, &b).map(|axis| axis.separation).fold(f64::MIN, f64::max);
        let gap = gap(&a, &b);
        assert!(widest <= gap + 1e-12, "{a:?} {b:?}");
        assert!(
            if gap > 1e-6 { widest > 0.0 } else { widest >= gap.min(0.0) - 1e-12 },
            "{a:?} {b:?}"
        );
    }
}

#[test]
fn the_float_reach_is_the_exact_one() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(4);
    for _ in 0..5000 {
        let [a, b] = [(); 2].map(|()| any_figure(&mut rng, DVec2::ZERO, 1.0));
        let far = furthest_reach(&a, &b);
        assert!((far.gap - reach(&a, &b)).abs() < 1e-12, "{a:?} {b:?}");
        assert!(a.distance_to(far.on_first) < 1e-7, "{a:?} {b:?}");
        assert!((b.distance_to(far.on_first) - far.gap).abs() < 1e-7, "{a:?} {b:?}");
    }
}

#[test]
fn bounds_hold_the_exactly_turned_figure() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(5);
    // Just short of a whole turn, a long rod's float axis is at its worst.
    let rods = (1..200).map(|step| {
        Figure::rect(DVec2::ZERO, DVec2::new(1e6, 0.0), 360.0 - f64::from(step) * 1e-7).unwrap()
    });
    for figure in rods.chain((0..2000).map(|_| any_figure(&mut rng, DVec2::ZERO, 1.0))) {
        for wall in figure.bounds(0.0).walls() {
            let [gap, _] = Outline::<Rational>::of(&figure).measure_wall(&wall);
            assert!(gap.to_f64() >= 0.0, "{figure:?}");
        }
    }
}
