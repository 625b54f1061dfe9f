//! What must hold for any scene, tried on seeded random ones.

use rand::seq::SliceRandom;
use tangency::geometry::{Epsilon, proximity};

use super::*;

pub(super) const HALF: f64 = 12.0;

fn boxed() -> Settings {
    elastic().with_walls(DVec2::splat(-HALF), DVec2::splat(HALF))
}

/// Up to `most` bodies of mixed shapes, sizes, masses and kinds, clear of each other.
fn scene(rng: &mut Rng, most: usize, with_fixed: bool) -> Vec<Body> {
    let mut bodies: Vec<Body> = Vec::new();
    let smallest = [0.5, 0.5, 0.1, 0.004][rng.random_range(0..4)];
    for _ in 0..rng.random_range(2..=most) {
        let size = smallest * f64::powf(2.0 / smallest, rng.random_range(0.0..1.0));
        let [x, y] = [(); 2].map(|()| rng.random_range(-1.0..1.0) * (HALF - 1.5 * size));
        let body = match rng.random_range(0..4) {
            0 => rect(x, y, 2.0 * size, size),
            1 => rect(x, y, 2.0 * size, size * rng.random_range(0.3..2.0))
                .with_angle(rng.random_range(0.0..360.0)),
            _ => circle(x, y, size),
        };
        let body = body
            .with_mass(rng.random_range(0.2..5.0))
            .with_velocity(v(rng.random_range(-6.0..6.0), rng.random_range(-6.0..6.0)));
        if bodies.iter().all(|other| proximity(&figure(other), &figure(&body)).gap > 0.01) {
            bodies.push(if with_fixed && rng.random_range(0..6) == 0 { fixed(body) } else { body });
        }
    }
    bodies
}

/// An energy on the scale of the scene's, which is not zero however the origin lies.
pub(super) fn energy_scale(bodies: &[Body]) -> f64 {
    bodies.iter().map(|body| body.mass() * 100.0).sum()
}

#[test]
fn exact_keeps_energy_and_lets_nothing_overlap() {
    for (seed, mut rng) in seeds(60) {
        let gravity =
            if seed % 2 == 0 { DVec2::ZERO } else { v(rng.random_range(-3.0..3.0), -10.0) };
        let bodies = scene(&mut rng, 150, true);
        let mut world = World::new(
            boxed().with_gravity(gravity).with_epsilon(Epsilon::new(1e-10).unwrap()),
            bodies.clone(),
        )
        .unwrap();
        let start = world.energy();
        for step in 1..=150 {
            world.advance_to(f64::from(step) * 0.04).unwrap();
            assert!(
                world.relations().iter().all(|&relation| relation <= Relation::Touching),
                "seed {seed}, step {step}"
            );
        }
        assert!((world.energy() - start).abs() < 1e-13 * energy_scale(&bodies), "seed {seed}");
        assert_eq!(world.warnings(), [], "seed {seed}");
    }
}

#[test]
fn every_solver_keeps_momentum_without_walls() {
    for (seed, mut rng) in seeds(60) {
        let solver = [Solver::Exact, Solver::Stepped, Solver::Textbook][seed as usize % 3];
        let settings = elastic().with_solver(solver).with_restitution(rng.random_range(0.0..=1.0));
        let mut world = World::new(settings, scene(&mut rng, 100, false)).unwrap();
        let start = world.momentum();
        world.advance_to(5.0).unwrap();
        assert!(world.momentum().distance(start) < 1e-10, "seed {seed}");
    }
}

#[test]
fn a_short_elastic_run_retraces_itself() {
    let mut impacts = 0;
    for (_, mut rng) in seeds(60) {
        let bodies = scene(&mut rng, 30, true);
        let there = run(boxed(), bodies.clone(), 1.0);
        let back = run(
            boxed(),
            there.bodies().map(|body| body.clone().with_velocity(-body.velocity())),
            1.0,
        );
        assert_near(
            &positions(&back),
            &bodies.iter().map(Body::position).collect::<Vec<_>>(),
            1e-7,
        );
        impacts += there.collisions();
    }
    assert!(impacts > 300);
}

#[test]
fn order_and_frame_of_reference_change_nothing_beyond_rounding() {
    for (_, mut rng) in seeds(60) {
        let bodies = scene(&mut rng, 40, false);
        let want = velocities(&run(elastic(), bodies.clone(), 1.0));

        let mut order: Vec<usize> = (0..bodies.len()).collect();
        order.shuffle(&mut rng);
        let shuffled = run(elastic(), order.iter().map(|&k| bodies[k].clone()), 1.0);
        assert_near(
            &velocities(&shuffled),
            &order.iter().map(|&k| want[k]).collect::<Vec<_>>(),
            1e-7,
        );

        let (degrees, drift) = (rng.random_range(0.0..360.0), v(13.0, -7.0));
        let moved = bodies.iter().map(|body| carried(body, degrees, v(50.0, 20.0)));
        let moving = run(
            elastic(),
            moved.map(|body| body.clone().with_velocity(body.velocity() + drift)),
            1.0,
        );
        let turn = DVec2::from_angle(f64::to_radians(degrees));
        assert_near(
            &velocities(&moving),
            &want.iter().map(|&velocity| turn.rotate(velocity) + drift).collect::<Vec<_>>(),
            1e-7,
        );
    }
}

pub(super) fn any_settings(rng: &mut Rng) -> Settings {
    let mut pick = |values: &[f64]| values[rng.random_range(0..values.len())];
    elastic()
        .with_gravity(v(pick(&[0.0, 0.0, 3.0]), pick(&[0.0, -10.0, -10.0, -40.0])))
        .with_restitution(pick(&[0.0, 0.3, 0.9, 1.0]))
        .with_friction(pick(&[0.0, 0.0, 0.4, 2.0]))
        .with_dt(pick(&[1.0 / 60.0, 1.0 / 60.0, 1.0 / 30.0, 0.004]))
        .with_rotation(pick(&[0.0, 1.0]) > 0.0)
        .with_solver(if pick(&[0.0, 1.0]) > 0.0 { Solver::Exact } else { Solver::Stepped })
}

#[test]
fn a_run_does_not_depend_on_the_frame_rate() {
    for (seed, mut rng) in seeds(40) {
        let (settings, bodies) = (
            any_settings(&mut rng).with_walls(DVec2::splat(-HALF), DVec2::splat(HALF)),
            scene(&mut rng, 40, true),
        );
        let whole = run(settings, bodies.clone(), 3.0);
        let (mut framed, mut time) = (World::new(settings, bodies).unwrap(), 0.0);
        while time < 3.0 {
            time = f64::min(time + rng.random_range(0.0..0.05), 3.0);
            framed.advance_to(time).unwrap();
        }
        assert!(
            framed.bodies().eq(whole.bodies()) && framed.collisions() == whole.collisions(),
            "seed {seed}"
        );
    }
}

#[test]
fn under_any_settings_nothing_escapes_and_no_energy_is_gained() {
    for (seed, mut rng) in seeds(80) {
        let (settings, bodies) = (
            any_settings(&mut rng).with_walls(DVec2::splat(-HALF), DVec2::splat(HALF)),
            scene(&mut rng, 60, true),
        );
        let mut world = World::new(settings, bodies.clone()).unwrap();
        let mut least = world.energy();
        for step in 1..=24 {
            world.advance_to(f64::from(step) / 4.0).unwrap();
            assert!(
                positions(&world).iter().all(|p| p.abs().max_element() < HALF),
                "seed {seed}: {settings:?}"
            );
            let gain = (world.energy() - least) / energy_scale(&bodies);
            assert!(gain < 1e-4, "seed {seed}, step {step}: gained {gain} under {settings:?}");
            least = least.min(world.energy());
        }
    }
}
