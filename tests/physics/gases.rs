//! Gases with so many impacts that a rare missed one shows, and the vector casts that time them.

use tangency::geometry::{proximity, time_of_impact};
use tangency::sim::Impact;

use super::time_of_impact::least_gap;
use super::*;

const SIDE: u32 = 24;

/// Bodies of about unit width on a lattice. `make` is given each one's place.
fn gas(pitch: f64, rng: &mut Rng, make: impl Fn(&mut Rng, f64, f64) -> Body) -> Vec<Body> {
    let place = |k: u32| (f64::from(k) + 0.5) * pitch;
    let body = |k: u32| {
        let velocity = DVec2::from_angle(rng.random_range(0.0..7.0)) * 5.0;
        make(rng, place(k % SIDE), place(k / SIDE)).with_velocity(velocity)
    };
    (0..SIDE * SIDE).map(body).collect()
}

fn disc_or_square(rng: &mut Rng, x: f64, y: f64) -> Body {
    if rng.random_bool(0.5) { circle(x, y, 0.5) } else { rect(x, y, 0.9, 0.9) }
}

fn any_size(rng: &mut Rng, x: f64, y: f64) -> Body {
    let [width, height] = [0; 2].map(|_| rng.random_range(0.2..0.9));
    match rng.random_range(0..4) {
        0 => circle(x, y, width / 2.0),
        1 => rect(x, y, width, height),
        2 => rect(x, y, width, height).with_angle(rng.random_range(0.0..90.0)),
        _ => polygon(&[[x + width / 2.0, y], [x - 0.3, y + height / 2.0], [x - 0.3, y - 0.3]]),
    }
}

/// Looks so often that no two bodies could pass through each other unseen.
fn assert_no_hit_is_missed(settings: Settings, make: fn(&mut Rng, f64, f64) -> Body) {
    for ((_, mut rng), pitch) in seeds(3).zip([1.35, 1.7, 3.0]) {
        let walls = settings.with_walls(DVec2::ZERO, DVec2::splat(f64::from(SIDE) * pitch));
        let mut world = World::new(walls, gas(pitch, &mut rng, make)).unwrap();
        for step in 1..=600 {
            world.advance_to(f64::from(step) / 100.0).unwrap();
            assert_no_overlap(&world);
        }
        assert_exact(&world);
        assert_eq!(world.warnings(), []);
        assert!(world.collisions() > 1000, "{}", world.collisions());
    }
}

#[test]
fn no_hit_is_missed_among_discs() {
    assert_no_hit_is_missed(elastic(), |_, x, y| circle(x, y, 0.5));
}

#[test]
fn no_hit_is_missed_among_shapes_that_do_not_turn() {
    assert_no_hit_is_missed(elastic(), disc_or_square);
    assert_no_hit_is_missed(elastic().with_gravity(v(0.3, -1.0)), any_size);
}

#[test]
fn no_hit_is_missed_among_shapes_that_spin() {
    assert_no_hit_is_missed(elastic().with_rotation(true), disc_or_square);
    assert_no_hit_is_missed(elastic().with_rotation(true), any_size);
}

/// Whole numbers make paths that run along a side, clip a corner or have no speed along an axis.
#[test]
fn circles_and_upright_boxes_hit_when_the_scalar_cast_says() {
    let mut counts = [0; 2];
    for (seed, mut rng) in seeds(6000) {
        let mut number = |low: f64, high: f64| {
            let number = rng.random_range(low..high);
            if seed % 2 == 0 { number.round() } else { number }
        };
        let bodies = [seed / 2 % 2, seed / 4 % 2].map(|kind| {
            let (x, y, width) = (number(-4.0, 4.0), number(-4.0, 4.0), number(1.0, 3.0));
            let body = if kind == 0 {
                circle(x, y, width / 2.0)
            } else {
                rect(x, y, width, number(1.0, 3.0))
            };
            body.with_velocity(v(number(-2.0, 2.0), number(-2.0, 2.0)))
        });
        let [first, second] = &bodies;
        let closing = first.velocity() - second.velocity();
        let cast = time_of_impact(&figure(first), closing, &figure(second), DVec2::ZERO).unwrap();
        if cast.is_some_and(|hit| hit.time == 0.0) {
            continue;
        }
        let mut world = World::new(elastic(), bodies.clone()).unwrap();
        let mut impacts: Vec<Impact> = Vec::new();
        world.advance_with(1e4, |impact| impacts.push(*impact)).unwrap();
        counts[impacts.len()] += 1;
        match (impacts.first(), cast) {
            (Some(impact), Some(hit)) => {
                assert!((impact.time / hit.time - 1.0).abs() < 1e-11, "seed {seed}");
            }
            // A graze touches, and pushes nothing.
            (None, Some(_)) => {
                let at = |time: f64| figure(&carried(first, 0.0, closing * time));
                let gap = |time: f64| proximity(&at(time), &figure(second)).gap;
                assert!(least_gap(gap) > -1e-12, "seed {seed}");
            }
            (impact, None) => assert!(impact.is_none(), "seed {seed}"),
        }
    }
    assert!(counts.iter().all(|&count| count > 500), "{counts:?}");
}
