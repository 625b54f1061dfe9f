//! The library's relations and gaps, held against an oracle of their own.
//!
//! The cases are the same on every run. `PROPTEST_CASES` asks for more of them.

mod boundaries;
mod cases;
mod oracle;

use cases::{
    Outline, Placed, any_angle, any_scale, magnitude, nudged, ordinary_scale, pairs, quarter_turns,
};
use oracle::Oracle;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tangency::DVec2;
use tangency::geometry::{Batch, Epsilon, Inner, Relation, proximity, relate};

/// The share of a pair's magnitude by which two roundings of one angle may move a corner.
const TURN_ROUNDING: f64 = 1e-14;
/// The same for a nearest point, which may be anywhere along a side that is almost square on.
const POINT_ROUNDING: f64 = 1e-8;

fn config() -> ProptestConfig {
    let given = ProptestConfig::default();
    let (cases, rng_seed) = (given.cases.max(5000), RngSeed::Fixed(1));
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..given }
}

/// The library's answer, which `relate` and `Batch` must agree on.
fn answer(pair: &[Placed; 2], epsilon: f64) -> (Relation, Option<Inner>) {
    let ([a, b], epsilon) = (pair.each_ref().map(Placed::figure), Epsilon::new(epsilon).unwrap());
    let (found, mut batched) = (relate(&a, &b, epsilon), (Relation::Separate, None));
    Batch::from_iter([b]).against(&a, epsilon, |_, found| batched = (found.relation, found.inner));
    assert_eq!(batched, (found.relation, found.inner));
    batched
}

fn gap(pair: &[Placed; 2]) -> f64 {
    proximity(&pair[0].figure(), &pair[1].figure()).gap
}

/// The two neighbouring values of ε, up to `highest`, between which an answer last changes.
fn last_change<T: PartialEq>(answer: impl Fn(f64) -> T, highest: f64) -> [f64; 2] {
    let (mut low, mut high, wanted) = (0, highest.to_bits(), answer(highest));
    while high - low > 1 {
        let middle = low.midpoint(high);
        *(if answer(f64::from_bits(middle)) == wanted { &mut high } else { &mut low }) = middle;
    }
    [low, high].map(f64::from_bits)
}

#[test]
fn degenerate_pairs_have_the_gaps_known_by_inspection() {
    let listed = |coordinates: &[f64], radius| {
        let vertices = coordinates.as_chunks().0.iter().copied().map(DVec2::from).collect();
        Placed { outline: Outline::Vertices(vertices, radius), position: DVec2::ZERO, angle: 0.0 }
    };
    let (rod, needle) = ([0.0, 0.0, 3.0, 4.0], [0.0, 0.0, -9.0, 1e-30, -9.0, -1e-30]);
    let cases: [(&[f64], &[f64], _, _, _); 7] = [
        // On one line: apart, end to end, and one within the other.
        (&rod, &[6.0, 8.0, 9.0, 12.0], 0.0, 5.0, (Relation::Separate, None)),
        (&rod, &[3.0, 4.0, 9.0, 12.0], 0.0, 0.0, (Relation::Touching, None)),
        (&rod, &[-3.0, -4.0, 9.0, 12.0], 0.0, 0.0, (Relation::Touching, None)),
        (&rod, &[-3.0, -4.0, 9.0, 12.0], 1.0, -1.0, (Relation::Contained, Some(Inner::First))),
        // Crossing segments have no area in common, and still take a move to part.
        (&[-2.0, 0.0, 2.0, 0.0], &[0.0, -1.0, 0.0, 3.0], 0.0, -1.0, (Relation::Overlapping, None)),
        // Tip to tip, no side's normal shows more than a trace of the gap.
        (&needle, &[2.0, 0.0, 9.0, 1e-30, 9.0, -1e-30], 0.0, 2.0, (Relation::Separate, None)),
        (&needle, &[3.0, 4.0, 3.0, 4.0], 5.0, 0.0, (Relation::Touching, None)),
    ];
    for (first, second, radius, wanted_gap, wanted) in cases {
        for angle in [0.0, 33.0] {
            let pair =
                [listed(first, 0.0), listed(second, radius)].map(|it| Placed { angle, ..it });
            let near = proximity(&pair[0].figure(), &pair[1].figure());
            assert_eq!(answer(&pair, 0.0), wanted, "{pair:?}");
            assert!((near.gap - wanted_gap).abs() <= 1e-13 * wanted_gap.abs(), "{pair:?}");
            assert!((near.on_first.distance(near.on_second) - wanted_gap.abs()).abs() < 1e-13);
        }
    }
}

#[test]
fn turning_a_rectangle_does_not_resize_it() {
    let placed = |outline, angle| Placed { outline, position: DVec2::new(1.0, 2.0), angle };
    let rect = |width, height, angle| placed(Outline::Rect(DVec2::new(width, height)), angle);
    for angle in [10.0, 30.0, 45.0, 200.5, 1e-200, -1e22] {
        for (radius, inner) in [(5.0, Inner::First), (3.0, Inner::Second)] {
            let pair = [rect(6.0, 8.0, angle), placed(Outline::Circle(radius), 0.0)];
            assert_eq!(answer(&pair, 0.0), (Relation::Touching, Some(inner)), "{angle}");
        }
    }
    for twin in [rect(2.0, 1.0, -330.0), rect(2.0, 1.0, 210.0), rect(1.0, 2.0, 120.0)] {
        let pair = [rect(2.0, 1.0, 30.0), twin];
        assert_eq!(answer(&pair, 0.0), (Relation::Touching, Some(Inner::Both)));
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn relations_are_exact_at_every_boundary(pair in pairs(any_scale(), quarter_turns())) {
        // Below the depth of an overlap, only a reach can change the answer.
        let edge = gap(&pair).abs();
        let mut epsilons = vec![0.0, nudged(edge, -1).abs(), edge, nudged(edge, 1)];
        epsilons.extend(last_change(|epsilon| answer(&pair, epsilon), edge * 0.999));
        let oracle = Oracle::new(&pair, &epsilons);
        for epsilon in epsilons {
            prop_assert_eq!(answer(&pair, epsilon), oracle.relation(epsilon), "ε = {:e}", epsilon);
        }
    }

    #[test]
    fn a_gap_has_its_sign_and_thirteen_digits(pair in pairs(any_scale(), quarter_turns())) {
        let gap = gap(&pair);
        let [low, high] = [-1, 1].map(|side| nudged(gap + gap.abs() * 1e-13 * f64::from(side), side));
        let oracle = Oracle::new(&pair, &[low, high]);
        prop_assert_eq!(Some(oracle.gap_against(0.0)), gap.partial_cmp(&0.0));
        prop_assert!(oracle.gap_against(low).is_ge() && oracle.gap_against(high).is_le());
    }

    #[test]
    fn the_nearest_points_lie_on_the_outlines_and_the_normal_parts_them(
        pair in pairs(ordinary_scale(), prop_oneof![quarter_turns(), any_angle()].boxed()),
    ) {
        let near = proximity(&pair[0].figure(), &pair[1].figure());
        let (size, doubt) = (magnitude(&pair), POINT_ROUNDING * magnitude(&pair) + 1e-300);
        let meet = |pair: [Placed; 2]| {
            let oracle = Oracle::new(&pair, &[doubt]);
            oracle.gap_against(doubt).is_le() && oracle.gap_against(-doubt).is_ge()
        };
        prop_assert!((near.normal.length() - 1.0).abs() < 1e-14);
        prop_assert!(near.on_second.distance(near.on_first + near.normal * near.gap) <= 1e-13 * size + 1e-300);
        for (placed, position) in pair.iter().zip([near.on_first, near.on_second]) {
            let point = Placed { outline: Outline::Circle(0.0), position, angle: 0.0 };
            prop_assert!(meet([placed.clone(), point]), "{:?}", near);
        }
        let [first, mut second] = pair;
        second.position -= near.normal * near.gap;
        prop_assert!(meet([first, second]), "{:?}", near);
    }

    #[test]
    fn turning_two_shapes_about_one_point_changes_nothing(
        mut pair in pairs(any_scale(), quarter_turns()),
        // With few bits, adding quarter turns does not round it.
        turn in (-400 * 1024..400 * 1024).prop_map(|steps| f64::from(steps) / 1024.0),
    ) {
        pair[1].position = pair[0].position;
        let edge = gap(&pair).abs();
        let epsilons = [0.0, nudged(edge, -1).abs(), edge];
        let oracle = Oracle::new(&pair, &epsilons);
        pair.iter_mut().for_each(|placed| placed.angle += turn);
        for epsilon in epsilons {
            prop_assert_eq!(answer(&pair, epsilon), oracle.relation(epsilon), "ε = {:e}", epsilon);
        }
    }

    #[test]
    fn turned_shapes_are_right_to_the_rounding_of_their_angles(
        pair in pairs(ordinary_scale(), any_angle()),
        share in 0.0..2.0,
    ) {
        let (gap, doubt) = (gap(&pair), TURN_ROUNDING * magnitude(&pair) + 1e-300);
        let (epsilon, slack) = (gap.abs() * share + doubt, doubt + gap.abs() * 1e-13);
        let limits = [gap - slack, gap + slack, epsilon - doubt, epsilon + doubt];
        let oracle = Oracle::new(&pair, &limits);
        prop_assert!(oracle.gap_against(limits[0]).is_ge() && oracle.gap_against(limits[1]).is_le());
        let either = [oracle.relation(limits[2]), oracle.relation(limits[3])];
        prop_assert!(either.contains(&answer(&pair, epsilon)), "{:?}", either);
    }
}
