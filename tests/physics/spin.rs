//! Spin, friction and rest under `exact`.

use tangency::geometry::Epsilon;

use super::every_shape::{any_shape, enclosed, scene_of_every_shape};
use super::*;

fn turning() -> Settings {
    elastic().with_rotation(true)
}

#[track_caller]
fn exactly(settings: Settings, bodies: impl IntoIterator<Item = Body>, time: f64) -> World {
    let world = run(settings, bodies, time);
    assert_eq!((world.solver(), world.warnings()), (Solver::Exact, &[][..]));
    world
}

fn spin_of(world: &World, index: usize) -> f64 {
    world.get(index).unwrap().spin().to_radians()
}

#[test]
fn an_off_centre_hit_is_exact() {
    // An inertia of 17/12 and a lever of 1 give an impulse of 2 / (2 + 12/17) = 17/23.
    let bodies = [circle(-2.0, 1.0, 0.5).with_velocity(DVec2::X), rect(0.0, 0.0, 1.0, 4.0)];
    let world = exactly(turning(), bodies, 1.2);
    assert_near(&velocities(&world), &[v(6.0 / 23.0, 0.0), v(17.0 / 23.0, 0.0)], 1e-15);
    assert!((spin_of(&world, 1) + 12.0 / 23.0).abs() < 1e-15);
}

#[test]
fn a_rod_bats_a_ball_on_time_at_any_rate_of_spin() {
    for spin in [1e-3, 60.0, 6e5, 6e9] {
        // The rod is level, after 30°, when its face meets the ball.
        let rod = rect(0.0, 0.0, 4.0, 0.2).with_angle(-30.0).with_spin(spin);
        let mut world = World::new(turning(), [rod, circle(1.5, 0.5, 0.4)]).unwrap();
        let mut hits = Vec::new();
        world.advance_with(36.0 / spin, |hit| hits.push((hit.time * spin, hit.impulse))).unwrap();
        let [(turned, impulse)] = hits[..] else { panic!("{hits:?} at {spin}") };
        let want = 3.0 * f64::to_radians(spin) / (2.0 + 2.25 * 12.0 / 16.04);
        assert!((turned - 30.0).abs() < 1e-12 && (impulse / want - 1.0).abs() < 1e-12, "{hits:?}");
    }
}

#[test]
fn a_ball_that_drifts_into_a_fast_spinner_meets_its_corner() {
    for spin in [1e2, 1e4, 1e6] {
        let bodies = [
            rect(0.0, 0.0, 2.0, 2.0).with_spin(spin),
            circle(5.0, 0.0, 0.5).with_velocity(-DVec2::X),
        ];
        let start = World::new(turning(), bodies.clone()).unwrap();
        let mut first = f64::INFINITY;
        start.clone().advance_with(4.0, |hit| first = first.min(hit.time)).unwrap();
        // It is within reach from this time on, and a corner comes by within each quarter turn.
        let in_reach = 4.5 - 2.0_f64.sqrt();
        assert!((in_reach..=in_reach + 90.0 / spin).contains(&first), "{first} at {spin}");
        assert!((exactly(turning(), bodies, 4.0).energy() / start.energy() - 1.0).abs() < 1e-14);
    }
}

#[test]
fn a_rough_ball_skids_or_grips() {
    for (friction, speed) in [(0.1, 2.6), (1.0, 2.0)] {
        let settings = room().with_gravity(DVec2::ZERO).with_friction(friction);
        let world = exactly(settings, [circle(0.0, 1.5, 0.5).with_velocity(v(3.0, -2.0))], 1.0);
        assert_near(&velocities(&world), &[v(speed, 2.0)], 1e-14);
        assert!((spin_of(&world, 0) - 4.0 * (speed - 3.0)).abs() < 1e-14);
    }
}

#[test]
fn friction_never_adds_energy() {
    let mut impacts = 0;
    for (seed, mut rng) in seeds(3000) {
        let settings = turning()
            .with_friction(pick(&mut rng, &[0.1, 0.5, 1.0, 5.0]))
            .with_restitution(pick(&mut rng, &[0.5, 0.95, 1.0]))
            .with_walls(v(-99.0, 0.0), v(99.0, 99.0));
        // A slender rod that lands on its tip is where Newton's law would gain.
        let rod = rect(0.0, 2.1, 4.0, pick(&mut rng, &[0.05, 1.0]))
            .with_angle(rng.random_range(0..12) as f64 * 15.0)
            .with_spin(pick(&mut rng, &[0.0, 0.0, 200.0]))
            .with_velocity(v(rng.random_range(-9.0..9.0), rng.random_range(-9.0..-1.0)));
        let mut world = World::new(settings, [rod]).unwrap();
        let start = world.energy();
        world.advance_to(2.0).unwrap();
        assert!(world.energy() <= start * (1.0 + 1e-14), "seed {seed}");
        impacts += world.collisions();
    }
    assert!(impacts > 3000, "{impacts}");
}

#[test]
fn a_tumbling_run_retraces_itself() {
    let mut impacts = 0;
    for (seed, mut rng) in seeds(40) {
        let settings = enclosed(turning().with_gravity(DOWN * (seed % 2) as f64), seed);
        // With a spin, no two sides meet flat, which would be a tie that has no one past.
        let bodies = scene_of_every_shape(&mut rng, 30, true).into_iter();
        let bodies: Vec<Body> =
            bodies.map(|body| body.with_spin(rng.random_range(20.0..90.0))).collect();
        let there = exactly(settings, bodies.clone(), 0.7);
        let reversed =
            |body: Body| body.clone().with_velocity(-body.velocity()).with_spin(-body.spin());
        let back = exactly(settings, there.bodies().map(reversed), 0.7);
        assert_near(
            &positions(&back),
            &bodies.iter().map(Body::position).collect::<Vec<_>>(),
            1e-6,
        );
        impacts += there.collisions();
    }
    assert!(impacts > 150, "{impacts}");
}

#[test]
fn a_symmetric_hit_stays_symmetric() {
    for (seed, mut rng) in seeds(200) {
        let settings = turning()
            .with_solver(pick(&mut rng, &BOTH))
            .with_restitution(pick(&mut rng, &[0.5, 0.9, 1.0]))
            .with_friction(pick(&mut rng, &[0.0, 0.3]));
        let (x, angle) = (pick(&mut rng, &[0.75, 1.0, 1.5]), pick(&mut rng, &[0.0, 30.0, 45.0]));
        let target = pick(&mut rng, &[circle(0.0, 0.0, 0.5), rect(0.0, 0.0, 1.0, 1.0)]);
        let side = |way: f64| carried(&target, way * angle, v(way * x, 0.0));
        let striker = pick(&mut rng, &[rect(0.0, 3.0, 4.0, 0.5), circle(0.0, 3.0, 1.5)]);
        let world =
            run(settings, [side(-1.0), striker.with_velocity(v(0.0, -5.0)), side(1.0)], 0.6);
        let [left, middle, right] = velocities(&world)[..] else { unreachable!() };
        assert!(world.collisions() >= 2, "seed {seed}");
        let faults = [
            left.x + right.x,
            left.y - right.y,
            middle.x,
            spin_of(&world, 1),
            spin_of(&world, 0) + spin_of(&world, 2),
        ];
        assert!(faults.iter().all(|fault| fault.abs() < 1e-10), "seed {seed}: {faults:?}");
    }
}

#[test]
fn a_spinning_bar_that_strikes_two_balls_at_once_stays_in_place() {
    let bar = rect(0.0, 0.0, 4.0, 1.0).with_angle(-10.0).with_spin(1.0_f64.to_degrees());
    let world = exactly(turning(), [bar, circle(1.0, 1.0, 0.5), circle(-1.0, -1.0, 0.5)], 0.3);
    // With an inertia of 17/12 and levers of 1, each impulse is 2 / (1 + 24/17) = 34/41.
    let speed = 34.0 / 41.0;
    assert_near(&velocities(&world), &[DVec2::ZERO, v(0.0, speed), v(0.0, -speed)], 1e-14);
    assert!((spin_of(&world, 0) + 7.0 / 41.0).abs() < 1e-14);
}

#[test]
fn a_box_that_bounces_flat_stays_flat_for_ever() {
    let world = exactly(room(), [rect(0.3, 3.0, 2.0, 1.0).with_velocity(v(1.7, 0.0))], 600.0);
    assert_eq!(world.get(0).unwrap().angle(), 0.0);
    assert!(world.collisions() > 400);
}

#[test]
fn what_rests_in_balance_stays_exactly_where_it_was_put() {
    let on_a_slope =
        [rect(0.0, 0.25, 2.0, 0.5).with_friction(0.5), fixed(rect(0.0, -0.5, 6.0, 1.0))];
    let scenes = [
        pyramid(4),
        pyramid(14),
        (0..5).map(|k| circle(0.0, f64::from(k) + 0.5, 0.5)).collect(),
        vec![rect(0.0, 0.5, 1.0, 1.0), rect(0.4, 1.5, 1.0, 1.0).with_mass(1e3)],
        vec![
            capsule([-1.0, 0.25], [1.0, 0.25], 0.25),
            polygon(&[[-0.5, 0.5], [0.5, 0.5], [0.0, 1.5]]),
        ],
        vec![
            circle(0.0, 2.0 + 0.5 * 2.0_f64.sqrt(), 0.5),
            segment([0.0, 2.0], [2.0, 4.0]),
            segment([0.0, 2.0], [-2.0, 4.0]),
        ],
        on_a_slope.map(|body| carried(&body, -26.0, v(0.0, 5.0)).with_friction(0.5)).to_vec(),
    ];
    for bodies in scenes {
        for restitution in [0.0, 1.0] {
            let world = exactly(room().with_restitution(restitution), bodies.clone(), 1000.0);
            assert_eq!(positions(&world), bodies.iter().map(Body::position).collect::<Vec<_>>());
        }
    }
}

#[test]
fn what_is_out_of_balance_is_handed_over_and_falls() {
    let steep = [rect(0.0, 0.25, 2.0, 0.5), fixed(rect(0.0, -0.5, 6.0, 1.0))];
    let scenes = [
        vec![rect(0.501, 1.5, 1.0, 1.0), rect(0.0, 0.5, 1.0, 1.0)],
        vec![carried(&circle(0.0, 1.0, 0.5), 0.01, v(0.0, 0.5)), circle(0.0, 0.5, 0.5)],
        steep.map(|body| carried(&body, -27.0, v(0.0, 5.0))).to_vec(),
    ];
    for bodies in scenes {
        let world = run(room().with_friction(0.5).with_restitution(0.0), bodies.clone(), 10.0);
        assert_eq!(kinds(&world), [WarningKind::Resting], "{bodies:?}");
        assert!(positions(&world)[0].y < bodies[0].position().y - 0.4, "{bodies:?}");
    }
}

#[test]
fn a_body_falls_when_its_support_is_knocked_away() {
    // The lower box stands on a post, and leaves both it and the upper box behind.
    let bodies = [
        rect(0.0, 6.5, 1.0, 1.0),
        rect(0.0, 5.5, 1.0, 1.0),
        fixed(rect(0.0, 2.5, 1.0, 5.0)),
        circle(-1.5, 5.5, 0.25).with_velocity(v(200.0, 0.0)),
    ];
    let world = run(elastic().with_gravity(DOWN).with_restitution(0.0), bodies, 3.0);
    assert_near(&positions(&world)[..1], &[v(0.0, 5.5)], 1e-4);
}

#[test]
fn neither_a_setting_nor_a_sensor_nor_a_distant_body_changes_a_break() {
    let place =
        |row: i32, k: i32| v(f64::from(row) * 3.0_f64.sqrt(), f64::from(2 * k - row)) * 0.5005;
    let rack = (0..5).flat_map(|row| (0..=row).map(move |k| place(row, k)));
    let mut bodies = vec![circle(-2.0, 0.1, 0.5).with_velocity(v(12.0, 0.0))];
    bodies.extend(rack.map(|at| circle(at.x, at.y, 0.5)));
    let want = velocities(&exactly(elastic(), bodies.clone(), 0.5));
    bodies.push(circle(0.0, 0.0, 9.0).with_kind(Kind::Sensor).with_friction(0.5));
    bodies.push(fixed(rect(900.0, 0.0, 1.0, 1.0)).with_friction(0.5));
    assert_near(&velocities(&exactly(turning(), bodies.clone(), 0.5))[..16], &want, 1e-9);
    assert_near(
        &velocities(&run(turning().with_solver(Solver::Stepped), bodies, 0.5))[..16],
        &want,
        1e-9,
    );
}

#[test]
fn any_shape_tumbles_on_a_floor_for_a_minute() {
    for (seed, mut rng) in seeds(40) {
        let (shape, middle) = any_shape(&mut rng, 1.0);
        let body = Body::new(shape, v(0.0, 5.0) - middle)
            .with_mass(1.0)
            .with_spin(pick(&mut rng, &[0.0, 90.0]));
        let settings = room().with_epsilon(Epsilon::new(1e-10).unwrap());
        let start = World::new(settings, [body.clone()]).unwrap().energy();
        let world = exactly(settings, [body], 60.0);
        assert!((world.energy() / start - 1.0).abs() < 1e-12, "seed {seed}");
        assert_no_overlap(&world);
    }
}
