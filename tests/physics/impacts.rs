//! Simultaneous impacts and extremes, under the exact solver.

use super::*;

const ANGLES: [f64; 6] = [0.0, 1.0, 17.3, 45.0, 123.456, 270.0];

/// Runs a scene turned by each angle and moved off the origin, and gives the worlds with their
/// velocities turned back.
fn every_way(
    settings: Settings,
    bodies: &[Body],
    time: f64,
) -> impl Iterator<Item = (World, Vec<DVec2>)> {
    ANGLES.into_iter().map(move |degrees| {
        let world = run(
            settings,
            bodies.iter().map(|body| carried(body, degrees, v(0.7, -3.1) * degrees)),
            time,
        );
        let back = DVec2::from_angle(-degrees.to_radians());
        let velocities =
            velocities(&world).into_iter().map(|velocity| back.rotate(velocity)).collect();
        (world, velocities)
    })
}

#[test]
fn a_cradle_typed_in_decimals_releases_as_many_as_arrive() {
    for (arriving, square) in [(1, false), (2, false), (3, false), (2, true)] {
        let one = |x: f64| if square { rect(x, 0.0, 0.2, 0.2) } else { circle(x, 0.0, 0.1) };
        let movers =
            (0..arriving).map(|k| one(-1.3 + 0.2 * f64::from(k)).with_velocity(v(1.0, 0.0)));
        let bodies: Vec<Body> = movers.chain([0.1, 0.3, 0.5, 0.7, 0.9].map(one)).collect();
        let want: Vec<DVec2> = (0..5 + arriving).map(|k| v(f64::from(k >= 5), 0.0)).collect();
        for (world, got) in every_way(elastic(), &bodies, 3.0) {
            assert_near(&got, &want, 1e-9);
            assert_eq!(world.collisions(), 5 * arriving as u64);
        }
    }
}

#[test]
fn one_ball_on_two_is_symmetric() {
    let bodies = [
        circle(0.0, 1.0, 1.0),
        circle(-5.0, 0.0, 1.0).with_velocity(v(1.0, 0.0)),
        circle(0.0, -1.0, 1.0),
    ];
    let out = 3_f64.sqrt() / 5.0;
    for (_, got) in every_way(elastic(), &bodies, 5.0) {
        assert_near(&got, &[v(0.6, out), v(-0.2, 0.0), v(0.6, -out)], 1e-12);
    }
}

#[test]
fn a_rack_breaks_symmetrically_in_any_order() {
    for (rows, restitution) in [(5, 1.0), (5, 0.9), (10, 1.0)] {
        let places: Vec<(i32, i32)> =
            (0..rows).flat_map(|row| (0..=row).map(move |k| (row, 2 * k - row))).collect();
        let mut bodies: Vec<Body> = places
            .iter()
            .map(|&(row, k)| circle(f64::from(row) * 0.3 * 3_f64.sqrt(), f64::from(k) * 0.3, 0.3))
            .collect();
        bodies.push(circle(-4.6, 0.0, 0.3).with_velocity(v(4.0, 0.0)));
        let settings = elastic().with_restitution(restitution);
        let mut reversed = velocities(&run(settings, bodies.iter().rev().cloned(), 1.001));
        reversed.reverse();
        for (world, got) in every_way(settings, &bodies, 1.001) {
            let mirror = |&(row, k): &(i32, i32)| {
                got[places.iter().position(|&place| place == (row, -k)).unwrap()] * v(1.0, -1.0)
            };
            assert_near(&got[..places.len()], &places.iter().map(mirror).collect::<Vec<_>>(), 1e-9);
            assert_near(&got, &reversed, 1e-9);
            assert!(restitution < 1.0 || (world.energy() - 8.0).abs() < 1e-13);
            assert_eq!(world.warnings(), []);
        }
    }
}

fn tiles() -> impl Iterator<Item = Body> {
    (0..40).map(|k| fixed(rect(f64::from(k) * 0.7, -0.15, 0.7, 0.3)))
}

#[test]
fn a_seam_gives_one_bounce() {
    let falling = [circle(0.35, 2.2, 0.2), rect(0.35, 2.2, 0.4, 0.4)]
        .map(|body| body.with_velocity(v(0.0, -1.0)));
    let corner_first = rect(-0.85, 2.2, 0.4, 0.4).with_velocity(v(0.5, -1.0));
    for body in falling.into_iter().chain([corner_first]) {
        let want = body.velocity() * v(1.0, -1.0);
        for (world, got) in
            every_way(elastic(), &[body].into_iter().chain(tiles()).collect::<Vec<_>>(), 3.0)
        {
            assert_near(&got[..1], &[want], 1e-12);
            assert_eq!(world.collisions(), 1);
        }
    }
}

#[test]
fn sliding_along_tiles_or_past_a_corner_deflects_nothing() {
    for slider in [circle(-2.0, 0.3, 0.3), rect(-2.0, 0.3, 0.5, 0.6)] {
        let bodies: Vec<Body> =
            [slider.with_velocity(v(2.0, 0.0))].into_iter().chain(tiles()).collect();
        for (world, got) in every_way(elastic(), &bodies, 20.0) {
            assert_near(&got[..1], &[v(2.0, 0.0)], 1e-15);
            assert_eq!(world.collisions(), 0);
        }
    }
}

#[test]
#[ignore = "a long run"]
fn a_wedged_body_cannot_hang_the_clock() {
    for (slack, count) in [(0.0, 1), (1e-9, 1), (0.0, 3), (1e-7, 3)] {
        let walls = elastic().with_walls(v(0.0, -100.0), v(2.0 * f64::from(count) + slack, 100.0));
        let row = (0..count).map(|k| {
            circle(1.0 + 2.0 * f64::from(k), 0.0, 1.0).with_velocity(v(f64::from(k == 0), 0.5))
        });
        let world = run(walls, row, 50.0);
        assert!(warns_of(&world, "wedged"), "{:?}", world.warnings());
        assert_near(&velocities(&world)[..1], &[v(0.0, 0.5)], 1e-3);
    }
}

#[test]
#[ignore = "a long run"]
fn two_blocks_count_the_digits_of_pi() {
    for (k, want) in [3, 31, 314, 3141, 31415, 314159, 3141592].into_iter().enumerate() {
        let heavy =
            rect(5.0, 0.0, 1.0, 1.0).with_velocity(v(-1.0, 0.0)).with_mass(100_f64.powi(k as i32));
        let world = run(
            elastic().with_walls(v(0.0, -0.5), v(1e9, 9.0)),
            [rect(2.0, 0.0, 1.0, 1.0), heavy],
            2000.0,
        );
        assert_eq!((world.collisions(), world.warnings()), (want, &[][..]));
    }
}

#[test]
fn nothing_tunnels_at_any_speed() {
    for speed in [1e2, 1e6, 1e12] {
        let world = run(
            elastic(),
            [circle(-5.0, 0.0, 0.01).with_velocity(v(speed, 0.0)), rect(0.0, 0.0, 0.001, 2.0)],
            1.0,
        );
        assert_near(&velocities(&world), &[DVec2::ZERO, v(speed, 0.0)], speed * 1e-14);
    }
}

#[test]
fn an_elastic_ball_keeps_its_height_for_a_thousand_bounces() {
    let falling = elastic().with_gravity(DOWN);
    let on_walls = (falling.with_walls(v(-5.0, 0.0), v(5.0, 20.0)), fixed(circle(3.0, 15.0, 0.1)));
    for (settings, ground) in [
        on_walls,
        (falling, fixed(rect(0.0, -1.0, 4.0, 2.0))),
        (falling, fixed(circle(0.0, -2.0, 2.0))),
    ] {
        let world = run(settings, [circle(0.0, 5.5, 0.5), ground], 2000.0);
        assert_near(&positions(&world)[..1], &[v(0.0, 5.5)], 1e-9);
        assert_eq!(world.collisions(), 1000);
    }
}

#[test]
fn a_falling_ball_meets_a_peg_and_a_corner_on_its_parabola() {
    for (ball, obstacle) in [
        (circle(0.6, 5.8, 0.5), circle(0.0, 0.0, 0.5)),
        (circle(0.6, 5.8, 1.0), rect(-1.0, -1.0, 2.0, 2.0)),
    ] {
        let world = run(elastic().with_gravity(DOWN), [ball, fixed(obstacle)], 1.1);
        assert_near(&velocities(&world)[..1], &[v(9.6, 1.8)], 1e-12);
    }
}

#[test]
fn bodies_that_fly_off_cost_nothing() {
    let burst = (0..400).map(|k| {
        circle(f64::from(k % 20) * 1.5, f64::from(k / 20) * 1.5, 0.5)
            .with_velocity(DVec2::from_angle(f64::from(k * k)) * 1e3)
    });
    let world = run(elastic(), burst, 1e9);
    assert_exact(&world);
    assert!((world.energy() / 2e8 - 1.0).abs() < 1e-13);
}
