//! An island moves the same whatever else is in the scene, and is exact again when it can be.

use tangency::geometry::proximity;

use super::*;

/// A few bodies as a person would place them: often at round numbers, so that they fit exactly.
fn ordinary(rng: &mut Rng, gravity: DVec2) -> (Settings, Vec<Body>) {
    let half = pick(rng, &[2.0, 3.0, 5.0, 8.0]);
    let settings = room().with_gravity(gravity).with_rotation(rng.random_bool(0.85));
    let settings = settings.with_restitution(pick(rng, &[0.0, 0.2, 0.5, 0.8, 0.95]));
    let settings = settings.with_friction(pick(rng, &[0.0, 0.2, 0.5, 0.6, 1.0]));
    let walls = [
        [-half, 14.0, -half, 0.0],
        [-half, 0.0, half, 0.0],
        [half, 0.0, half, 14.0],
        [half, 14.0, -half, 14.0],
    ];
    let mut bodies: Vec<Body> = walls.map(|[a, b, c, d]| segment([a, b], [c, d])).into();
    let is_round = rng.random_bool(0.6);
    for _ in 0..rng.random_range(2..16) {
        let size = pick(rng, &[0.1, 0.25, 0.5, 0.5, 1.0]);
        let snap = |at: f64| if is_round { (at * 2.0).round() / 2.0 } else { at };
        let (x, y) = (snap(rng.random_range(-half..half)), snap(rng.random_range(0.0..5.0)) + size);
        let body = match rng.random_range(0..6) {
            0 | 1 => circle(x, y, size),
            2 => rect(x, y, 2.0 * size, 2.0 * size),
            3 => rect(x, y, 4.0 * size, 0.1).with_angle(pick(rng, &[0.0, 30.0, 90.0])),
            4 => capsule([x - size, y], [x + size, y], size / 2.0),
            _ => polygon(&[[x - size, y - size], [x + size, y - size], [x, y + size]]),
        };
        let velocity =
            v(pick(rng, &[0.0, 0.0, 0.0, 1.0, 5.0, -10.0]), pick(rng, &[0.0, 0.0, -5.0]));
        let body = body.with_mass(pick(rng, &[0.1, 1.0, 1.0, 2.0, 100.0])).with_velocity(velocity);
        if bodies.iter().all(|other| proximity(&figure(other), &figure(&body)).gap >= 0.0) {
            bodies.push(body);
        }
    }
    (settings.with_walls(v(-20.0, -1.0), v(400.0, 60.0)), bodies)
}

/// A hundred boxes at rest, a heap that is falling and a ball in flight, all 100 m away or more.
fn distant(rng: &mut Rng) -> Vec<Body> {
    let resting = (0..100).map(|k| rect(200.0 + 1.5 * f64::from(k), -0.5, 1.0, 1.0));
    let falling =
        (0..12).map(|k| rect(150.0 + rng.random_range(-0.5..0.5), 1.5 * f64::from(k), 1.0, 1.0));
    resting.chain(falling).chain([circle(120.0, 30.0, 0.1).with_velocity(v(1.0, 7.0))]).collect()
}

#[test]
fn distant_bodies_change_no_bit_of_the_motion() {
    for (seed, mut rng) in seeds(20) {
        let (settings, bodies) = ordinary(&mut rng, DOWN);
        let alone = run(settings, bodies.clone(), 3.0);
        let joined = run(settings, bodies.iter().cloned().chain(distant(&mut rng)), 3.0);
        assert_eq!(positions(&joined)[..bodies.len()], positions(&alone), "seed {seed}");
        assert_eq!(velocities(&joined)[..bodies.len()], velocities(&alone), "seed {seed}");
    }
}

#[test]
#[ignore = "a long run"]
fn fewer_than_one_ordinary_scene_in_a_hundred_raises_an_alarm_and_none_overlaps() {
    let mut alarms = Vec::new();
    for (seed, mut rng) in seeds(300) {
        let gravity = pick(&mut rng, &[DOWN, DOWN, v(2.0, -10.0), DVec2::ZERO]);
        let (settings, bodies) = ordinary(&mut rng, gravity);
        let mut world = World::new(settings, bodies).unwrap();
        for look in 1..=10 {
            world.advance_to(f64::from(look) * 0.317).unwrap();
            assert!(
                world.relations()[4..].iter().all(|&it| it <= Relation::Touching),
                "seed {seed}"
            );
        }
        alarms.extend(guards(&world).first().map(|&kind| (seed, kind)));
    }
    assert!(alarms.len() < 3, "{alarms:?}");
}

#[test]
fn a_ball_in_flight_stays_exact_while_a_block_slides() {
    let ball = circle(10.0, 5.5, 0.5).with_restitution(1.0).with_friction(0.0);
    let block = rect(-10.0, 0.5, 1.0, 1.0).with_velocity(v(1.0, 0.0));
    let world = run(room(), [ball, block], 8.0);
    assert_eq!(world.solver(), Solver::Stepped);
    assert_near(&positions(&world), &[v(10.0, 5.5), v(-2.0, 0.5)], 1e-9);
}

#[test]
fn a_block_that_slides_off_a_table_is_exact_again() {
    let bodies =
        [rect(-1.0, 10.1, 0.2, 0.2).with_velocity(v(2.0, 0.0)), fixed(rect(-2.0, 9.5, 4.0, 1.0))];
    let mut world = run(room().with_rotation(false), bodies, 0.25);
    assert_eq!(world.solver(), Solver::Stepped);
    // Its far edge leaves the table at 0.55 s.
    world.advance_to(1.55).unwrap();
    assert_exact(&world);
    assert_near(&positions(&world)[..1], &[v(2.1, 5.1)], 0.02);
}

#[test]
fn slow_motion_is_as_right_as_fast() {
    for speed in [0.02, 0.2, 2.0] {
        let block = rect(0.0, 0.05, 0.1, 0.1).with_velocity(v(speed, 0.0));
        let slid =
            positions(&run(room().with_friction(0.5).with_restitution(0.0), [block], 1.0))[0].x;
        assert!((slid / (speed * speed / 10.0) - 1.0).abs() < 1e-3, "{slid} at {speed}");

        let carts =
            [rect(0.0, 0.05, 0.1, 0.1).with_velocity(v(speed, 0.0)), rect(0.11, 0.05, 0.1, 0.1)];
        assert_near(
            &velocities(&run(room(), carts, 1.0)),
            &[DVec2::ZERO, v(speed, 0.0)],
            1e-6 * speed,
        );
    }
}

#[test]
fn a_run_ends_at_the_time_that_was_asked_for() {
    for time in [0.008, 0.1234] {
        let world = run(room(), [rect(0.0, 0.5, 1.0, 1.0).with_velocity(v(1.0, 0.0))], time);
        assert_eq!(world.time(), time);
        assert_near(&positions(&world), &[v(time, 0.5)], 1e-9);
    }
}

#[test]
fn an_exact_fit_keeps_its_energy() {
    let tube = Settings::default().with_walls(v(-10.0, -2.0), v(10.0, 2.0));
    let piston = vec![rect(0.0, 0.0, 1.0, 4.0), circle(-3.0, 1.5, 0.25).with_velocity(v(5.0, 0.0))];
    let well = elastic().with_gravity(DOWN).with_walls(v(-1.0, 0.0), v(1.0, 10.0));
    let balls = vec![circle(-0.5, 0.5, 0.5), circle(0.5, 0.5, 0.5), circle(0.0, 2.5, 0.5)];
    for (settings, bodies) in [(tube, piston), (well, balls)] {
        let [start, end] = [0.0, 3.0].map(|time| run(settings, bodies.clone(), time));
        assert!((end.energy() / start.energy() - 1.0).abs() < 1e-6, "{}", end.energy());
        assert!(end.collisions() > 0 && guards(&end).is_empty(), "{:?}", end.warnings());
    }
}

/// The many contacts in a line on one body are what the sweeps find hardest.
#[test]
fn a_wedge_glides_over_short_tiles_at_any_speed() {
    for speed in [1.0, 20.0, 60.0] {
        let wedge = polygon(&[[-0.5, 0.0], [0.7, 0.0], [0.0, 0.6]]).with_velocity(v(speed, 0.0));
        let tiles = (-20..320).map(|k| fixed(rect(f64::from(k) * 0.1, -0.5, 0.1, 1.0)));
        let settings = Settings::default().with_gravity(DOWN).with_restitution(0.0);
        let mut world = World::new(settings, [wedge].into_iter().chain(tiles)).unwrap();
        for look in 1..=30 {
            world.advance_to(f64::from(look) / 60.0).unwrap();
            assert_near(&velocities(&world)[..1], &[v(speed, 0.0)], 1e-3);
        }
    }
}
