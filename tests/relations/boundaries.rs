//! A body's relation to the walls and to the arena.

use std::cmp::Ordering;

use proptest::prelude::*;
use tangency::DVec2;
use tangency::geometry::{Epsilon, Relation};
use tangency::sim::{Body, Kind, Settings, World};

use crate::cases::{Outline, Placed, nudged, ordinary_scale, pairs, quarter_turns};
use crate::config;
use crate::oracle::Oracle;

/// Further than any body of these cases reaches.
const FAR: f64 = 1e20;

/// `None` if the shape is too thin for a body.
fn relation(placed: &Placed, settings: Settings, epsilon: f64) -> Option<Relation> {
    let body = Body::new(placed.figure().shape(), placed.position).with_angle(placed.angle);
    let settings = settings.with_epsilon(Epsilon::new(epsilon).unwrap());
    Some(World::new(settings, [body.with_kind(Kind::Fixed)]).ok()?.relations()[0])
}

/// Zero, and the floats around the value of ε below `highest` at which `relation` last changes.
fn hard_epsilons(relation: impl Fn(f64) -> Option<Relation>, highest: f64) -> [f64; 4] {
    let [low, high] = crate::last_change(relation, highest);
    [0.0, low, high, nudged(high, 1)]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: config().cases / 5, ..config() })]

    #[test]
    fn a_wall_is_a_box_without_end(
        [body, other] in pairs(ordinary_scale(), quarter_turns()),
        side in 0..4_usize,
    ) {
        let (mut room, mut solid) = ([-FAR, -FAR, FAR, FAR], [-FAR, -FAR, FAR, FAR]);
        (room[side], solid[side ^ 2]) = (other.position[side % 2], other.position[side % 2]);
        let walls = Settings::default()
            .with_walls(DVec2::new(room[0], room[1]), DVec2::new(room[2], room[3]));
        let corners = [[0, 1], [2, 1], [2, 3], [0, 3]].map(|[x, y]| DVec2::new(solid[x], solid[y]));
        let outline = Outline::Vertices(corners.into(), 0.0);
        let pair = [body, Placed { outline, position: DVec2::ZERO, angle: 0.0 }];

        let epsilons = hard_epsilons(|epsilon| relation(&pair[0], walls, epsilon), FAR / 1e3);
        let oracle = Oracle::new(&pair, &epsilons);
        for epsilon in epsilons {
            if let Some(found) = relation(&pair[0], walls, epsilon) {
                prop_assert_eq!(found, oracle.relation(epsilon).0, "ε = {:e}", epsilon);
            }
        }
    }

    #[test]
    fn an_arena_is_what_a_disc_is_not(
        [body, other] in pairs(ordinary_scale(), quarter_turns()),
        share in prop::sample::select(vec![0.25, 0.5, 1.0, 2.0, 5.0]),
    ) {
        let radius = other.lengths()[0].abs() * share;
        let arena = Settings::default().with_arena(other.position, radius);
        let pair = [body, Placed { outline: Outline::Circle(radius), ..other }];

        let epsilons = hard_epsilons(|epsilon| relation(&pair[0], arena, epsilon), FAR);
        let oracle = Oracle::new(&pair, &epsilons);
        for epsilon in epsilons {
            let Some(found) = relation(&pair[0], arena, epsilon) else { continue };
            let wanted = match () {
                () if oracle.reach_against(0, -epsilon).is_lt() => Relation::Separate,
                () if oracle.reach_against(0, epsilon).is_le() => Relation::Touching,
                () if oracle.gap_against(epsilon).is_gt() => Relation::Contained,
                // No point is further than the radius from the solid.
                () if oracle.gap_against(-epsilon) == Ordering::Less && radius > epsilon => {
                    Relation::Overlapping
                }
                () => Relation::Touching,
            };
            prop_assert_eq!(found, wanted, "ε = {:e}", epsilon);
        }
    }
}
