//! `stepped` against `exact`, and what neither may do.

use super::every_shape::any_shape;
use super::*;

/// Both solvers' worlds, a little after the first impact, if that is the only one by then.
fn after_one_hit(settings: Settings, bodies: &[Body]) -> Option<[World; 2]> {
    let mut times = Vec::new();
    let mut world = World::new(settings, bodies.to_vec()).unwrap();
    world.advance_with(2.0, |impact| times.push(impact.time)).unwrap();
    let end = (times.first()? / settings.dt() + 1.5).ceil() * settings.dt();
    let is_alone =
        world.warnings().is_empty() && times.get(1).is_none_or(|&next| next > end + 0.01);
    is_alone.then(|| BOTH.map(|solver| run(settings.with_solver(solver), bodies.to_vec(), end)))
}

#[test]
fn any_single_hit_is_the_same_under_both() {
    let mut hits = 0;
    for (seed, mut rng) in seeds(1500) {
        let settings = elastic()
            .with_gravity(pick(&mut rng, &[DVec2::ZERO, DOWN]))
            .with_restitution(pick(&mut rng, &[0.2, 0.5, 0.9, 1.0]))
            .with_friction(pick(&mut rng, &[0.0, 0.3, 1.5]))
            .with_rotation(rng.random())
            .with_dt(pick(&mut rng, &[1.0 / 60.0, 1.0 / 60.0, 0.1]));
        let speed = pick(&mut rng, &[2.0, 10.0, 50.0, 1000.0]);
        let mut body = |at: DVec2| {
            let (size, angle) =
                (pick(&mut rng, &[0.1, 0.5, 1.0]), rng.random_range(0..24) as f64 * 15.0);
            let (shape, middle) = any_shape(&mut rng, size);
            Body::new(shape, at - DVec2::from_angle(angle.to_radians()).rotate(middle))
                .with_angle(angle)
                .with_mass(pick(&mut rng, &[0.01, 1.0, 1.0, 50.0]))
                .with_spin(if settings.rotation() {
                    pick(&mut rng, &[0.0, 0.0, 300.0])
                } else {
                    0.0
                })
        };
        let (striker, target) = (body(v(0.0, 2.5)), body(DVec2::ZERO));
        let striker =
            striker.with_velocity(DVec2::from_angle(rng.random_range(-2.0..-1.1)) * speed);
        let target = if seed % 3 == 0 { fixed(target) } else { target };
        let Some([exact, stepped]) = after_one_hit(settings, &[striker, target]) else { continue };
        for (want, got) in exact.bodies().zip(stepped.bodies()) {
            let rim = (got.spin() - want.spin()).to_radians().abs() * 0.1;
            let off = got.velocity().distance(want.velocity()) + rim;
            assert!(off < 1e-6 * speed, "seed {seed}: off by {off}\n{got:?}\n{want:?}");
        }
        hits += 1;
    }
    assert!(hits > 600, "{hits}");
}

#[test]
fn a_hit_between_bodies_that_slide_on_a_floor_is_the_same_as_one_in_space() {
    for (seed, mut rng) in seeds(150) {
        let (restitution, speed) =
            (pick(&mut rng, &[0.0, 0.5, 0.9, 1.0]), pick(&mut rng, &[0.1, 1.0, 30.0]));
        let mut body = |x: f64| {
            pick(&mut rng, &[circle(x, 0.5, 0.5), rect(x, 0.5, 1.0, 1.0)])
                .with_mass(pick(&mut rng, &[1.0, 1.0, 7.0]))
        };
        let bodies = [body(-1.0 - 0.113 * speed).with_velocity(v(speed, 0.0)), body(0.0)];
        let settings = room().with_restitution(restitution);
        let want = velocities(&run(settings.with_gravity(DVec2::ZERO), bodies.clone(), 0.2));
        let got = velocities(&run(settings, bodies, 0.2));
        assert!(
            got.iter().zip(&want).all(|(got, want)| got.distance(*want) < 1e-3 * speed),
            "seed {seed}: {got:?}, {want:?}"
        );
    }
}

#[test]
fn a_ball_bounces_for_ever_on_a_resting_one() {
    for tenths in 1..=100 {
        let height = f64::from(tenths) / 10.0;
        for (solver, within) in [(Solver::Exact, 1e-11), (Solver::Stepped, 1e-4)] {
            let bodies = [circle(0.0, 0.5, 0.5), circle(0.0, 1.5 + height, 0.5)];
            let world = run(room().with_solver(solver), bodies, 10.0);
            let gained = (world.energy() - 20.0) / (10.0 * height) - 1.0;
            assert!(
                gained.abs() < within && world.solver() == solver,
                "{solver:?} from {height}: {gained}"
            );
        }
    }
}

#[test]
fn a_box_that_lands_flat_stays_flat_and_stops_where_it_should() {
    for (seed, mut rng) in seeds(60) {
        let (width, friction) =
            (pick(&mut rng, &[1.0, 2.0, 4.0]), pick(&mut rng, &[0.2, 0.5, 0.8]));
        let (height, speed) =
            (pick(&mut rng, &[0.5, 1.5, 4.0_f64]), pick(&mut rng, &[1.0, 3.0, 8.0]));
        let settings =
            room().with_restitution(0.0).with_friction(friction).with_solver(pick(&mut rng, &BOTH));
        let world = run(
            settings,
            [rect(-13.0, height + 0.5, width, 1.0).with_velocity(v(speed, 0.0))],
            6.0,
        );
        let left = f64::max(speed - friction * (20.0 * height).sqrt(), 0.0);
        let stop = speed * (height / 5.0).sqrt() + left * left / (20.0 * friction);
        let end = world.get(0).unwrap();
        assert!(
            (end.position().x + 13.0 - stop).abs() < 0.01 && end.angle().abs() < 1e-3,
            "seed {seed}: {end:?}"
        );
    }
}

#[test]
fn a_heavy_piston_rides_on_a_gas() {
    let gas = (0..100).map(|k| {
        circle(f64::from(k % 20) * 1.5 - 14.0, f64::from(k / 20) * 3.0 + 1.0, 0.2)
            .with_mass(0.125)
            .with_velocity(DVec2::from_angle(f64::from(k * k)) * 5.0)
    });
    let bodies: Vec<Body> = gas.chain([rect(0.0, 16.0, 31.9, 1.0).with_mass(1000.0)]).collect();
    for (settings, within) in
        [(room(), 1e-12), (room().with_rotation(false).with_solver(Solver::Stepped), 1e-4)]
    {
        let start = World::new(settings, bodies.clone()).unwrap().energy();
        let world = run(settings, bodies.clone(), 10.0);
        assert!((world.energy() / start - 1.0).abs() < within, "{}", world.energy() / start);
        assert_eq!(world.warnings(), []);
    }
}

#[test]
fn a_struck_body_does_not_pass_a_thin_plate() {
    for (seed, mut rng) in seeds(300) {
        let on_a_floor = rng.random();
        let settings = if on_a_floor { room() } else { elastic().with_rotation(true) }
            .with_solver(Solver::Stepped)
            .with_restitution(pick(&mut rng, &[0.3, 0.9, 1.0]))
            .with_friction(pick(&mut rng, &[0.0, 0.3]))
            .with_dt(pick(&mut rng, &[1.0 / 60.0, 0.1]));
        let (radius, room) =
            (pick(&mut rng, &[0.05, 0.5]), pick(&mut rng, &[0.0, 0.01, 0.35, 2.0]));
        let light = pick(
            &mut rng,
            &[circle(0.0, radius, radius), rect(0.0, radius, 2.0 * radius, 2.0 * radius)],
        );
        let heavy = circle(-1.5, radius, radius)
            .with_mass(pick(&mut rng, &[1.0, 100.0]))
            .with_velocity(v(pick(&mut rng, &[30.0, 300.0]), 0.0));
        let plate = fixed(rect(radius + room + 0.001, 0.0, 0.002, 4000.0));
        let world = run(settings, [light, heavy, plate], 0.5);
        assert!(
            positions(&world)[..2].iter().all(|at| at.x < radius + room),
            "seed {seed}: {:?}",
            positions(&world)
        );
    }
}

#[test]
fn a_small_ball_or_a_long_step_still_bounces_to_its_height() {
    for (radius, dt) in [(0.0005, 1.0 / 60.0), (0.01, 0.1), (0.1, 0.25), (0.5, 1.0)] {
        for start in [1.0, 2.0, 30.0] {
            let bodies = [
                circle(0.0, start * radius, radius),
                fixed(rect(0.0, -radius / 10.0, 1.0, radius / 5.0)),
            ];
            let settings = elastic().with_gravity(DOWN).with_solver(Solver::Stepped).with_dt(dt);
            let world = run(settings, bodies, 4.0);
            assert!(
                (world.energy() / (10.0 * start * radius) - 1.0).abs() < 1e-6,
                "{radius}, {dt}, {start}"
            );
            assert_eq!(world.warnings(), []);
        }
    }
}
