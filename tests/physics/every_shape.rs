//! What must hold for any scene of any shapes, tried on seeded random ones.

use std::f64::consts::TAU;

use tangency::geometry::{Epsilon, proximity, time_of_impact};
use tangency::sim::{Impact, Party};

use super::properties::{HALF, any_settings, energy_scale};
use super::*;

/// Any shape that can move, within `size` of a point that may be far from its origin.
pub(super) fn any_shape(rng: &mut Rng, size: f64) -> (Shape, DVec2) {
    let middle = [DVec2::ZERO, v(size, 0.0), v(30.0, -20.0)][rng.random_range(0..3)];
    let count = rng.random_range(3..=8);
    let (squash, way) =
        (v(size, size * rng.random_range(0.4..1.0)), [1.0, -1.0][rng.random_range(0..2)]);
    let jitter = [0.0, 0.4][rng.random_range(0..2)];
    let vertices: Vec<DVec2> = (0..count)
        .map(|k| way * (f64::from(k) + jitter * rng.random::<f64>()) * TAU / f64::from(count))
        .map(|angle| middle + DVec2::from_angle(angle) * squash)
        .collect();
    let along = v(0.6 * size, 0.0);
    match rng.random_range(0..6) {
        0 => (Shape::circle(0.8 * size).unwrap(), DVec2::ZERO),
        1 => (Shape::rect(1.4 * size, size).unwrap(), DVec2::ZERO),
        2 | 3 => (Shape::capsule(middle - along, middle + along, 0.4 * size).unwrap(), middle),
        _ => (Shape::polygon(&vertices).unwrap(), middle),
    }
}

/// Bodies of every shape within 11.9 of the origin, clear of each other. Half the scenes have round
/// numbers, so that sides meet flat and corners meet corners.
pub(super) fn scene_of_every_shape(rng: &mut Rng, most: usize, with_fixed: bool) -> Vec<Body> {
    let (mut bodies, round) = (Vec::<Body>::new(), rng.random::<bool>());
    for _ in 0..rng.random_range(2..=most) {
        let mut number = |low: f64, high: f64, step: f64| {
            let value = rng.random_range(low..high);
            if round { (value / step).round() * step } else { value }
        };
        let (size, angle) = (number(0.3, 1.5, 0.5), number(0.0, 360.0, 90.0));
        let place = v(number(-10.0, 10.0, 0.5), number(-10.0, 10.0, 0.5));
        let (velocity, mass) =
            (v(number(-6.0, 6.0, 2.0), number(-6.0, 6.0, 2.0)), number(0.6, 3.0, 1.0));
        let (shape, middle) = any_shape(rng, size);
        let origin = place - DVec2::from_angle(angle.to_radians()).rotate(middle);
        let body =
            Body::new(shape, origin).with_angle(angle).with_mass(mass).with_velocity(velocity);
        let body = match rng.random_range(0..12) {
            0 if with_fixed => fixed(body),
            1 if with_fixed => carried(&segment([-size, 0.0], [size, 0.0]), angle, place),
            _ => body,
        };
        let is_clear = |other: &Body| proximity(&figure(other), &figure(&body)).gap > 0.01;
        if place.length() + size < 11.9 && bodies.iter().all(is_clear) {
            bodies.push(body);
        }
    }
    bodies
}

/// Walls, an arena or both.
pub(super) fn enclosed(settings: Settings, seed: u64) -> Settings {
    let walls = settings.with_walls(DVec2::splat(-HALF), DVec2::splat(HALF));
    [walls, settings.with_arena(DVec2::ZERO, HALF), walls.with_arena(v(0.5, 1.0), 14.0)]
        [seed as usize % 3]
}

#[test]
fn exact_keeps_energy_and_lets_nothing_overlap() {
    let mut handed_over = 0;
    for (seed, mut rng) in seeds(90) {
        let gravity =
            if seed % 2 == 0 { DVec2::ZERO } else { v(rng.random_range(-3.0..3.0), -10.0) };
        let settings = elastic()
            .with_gravity(gravity)
            .with_epsilon(Epsilon::new(1e-10).unwrap())
            .with_rotation(seed % 4 >= 2);
        let bodies = scene_of_every_shape(&mut rng, 100, true);
        let mut world = World::new(enclosed(settings, seed), bodies.clone()).unwrap();
        let start = world.energy();
        for step in 1..=60 {
            world.advance_to(f64::from(step) * 0.1).unwrap();
            if world.solver() != Solver::Exact {
                break;
            }
            assert!(
                world.relations().iter().all(|&relation| relation <= Relation::Touching),
                "seed {seed}, step {step}"
            );
            assert!((world.energy() - start).abs() < 1e-13 * energy_scale(&bodies), "seed {seed}");
            assert_eq!(world.warnings(), [], "seed {seed}");
        }
        handed_over += u32::from(world.solver() != Solver::Exact);
    }
    assert_eq!(handed_over, 0);
}

#[test]
fn exact_has_each_impact_when_the_gap_closes() {
    let mut checked = 0;
    for (seed, mut rng) in seeds(60) {
        let gravity = if seed % 2 == 0 { DVec2::ZERO } else { v(1.0, -10.0) };
        let settings = elastic()
            .with_gravity(gravity)
            .with_arena(DVec2::ZERO, HALF)
            .with_rotation(seed % 4 >= 2);
        let mut world = World::new(settings, scene_of_every_shape(&mut rng, 40, true)).unwrap();
        let mut impacts: Vec<Impact> = Vec::new();
        world.clone().advance_with(3.0, |impact| impacts.push(*impact)).unwrap();
        for impact in impacts {
            world.advance_to(impact.time).unwrap();
            let first = figure(&world.get(impact.first).unwrap());
            let gap = match impact.second {
                Party::Body(second) => proximity(&first, &figure(&world.get(second).unwrap())).gap,
                _ => HALF - impact.point.length(),
            };
            let off = proximity(&first, &Figure::circle(impact.point, 0.0).unwrap()).gap;
            assert!(
                gap.abs() < 1e-12 && off.abs() < 1e-12,
                "seed {seed}: {gap:e}, {off:e} for {impact:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 3000, "{checked}");
}

#[test]
fn free_bodies_keep_both_momenta() {
    for (seed, mut rng) in seeds(40) {
        let settings =
            elastic().with_rotation(true).with_restitution([0.0, 0.5, 1.0][seed as usize % 3]);
        let bodies = scene_of_every_shape(&mut rng, 60, false);
        for settings in [settings.with_rotation(false), settings, settings.with_friction(0.5)] {
            let mut world = World::new(settings, bodies.clone()).unwrap();
            let (momentum, angular) = (world.momentum(), world.angular_momentum());
            world.advance_to(3.0).unwrap();
            assert!(world.momentum().distance(momentum) < 1e-10, "seed {seed}");
            // The scale is that of a body's own: a speed of 5 at a distance of 5.
            let scale: f64 = bodies.iter().map(|body| body.mass() * 25.0).sum();
            let drift = (world.angular_momentum() - angular).abs() / scale;
            let allowed = if world.solver() == Solver::Exact { 1e-13 } else { 1e-4 };
            assert!(!settings.rotation() || drift < allowed, "seed {seed}: {drift}");
        }
    }
}

#[test]
fn a_spinning_gas_keeps_its_energy() {
    for (seed, mut rng) in seeds(18) {
        let settings = enclosed(elastic().with_rotation(true), seed);
        let mut world = World::new(settings, scene_of_every_shape(&mut rng, 100, true)).unwrap();
        let start = world.energy();
        world.advance_to(8.0).unwrap();
        assert!(
            (world.energy() - start).abs() <= 1e-13 * start,
            "seed {seed}: {} of {start}",
            world.energy()
        );
    }
}

#[test]
fn a_run_does_not_depend_on_the_frame_rate() {
    for (seed, mut rng) in seeds(30) {
        let (settings, bodies) =
            (enclosed(any_settings(&mut rng), seed), scene_of_every_shape(&mut rng, 30, true));
        let whole = run(settings, bodies.clone(), 2.0);
        let (mut framed, mut time) = (World::new(settings, bodies).unwrap(), 0.0);
        while time < 2.0 {
            time = f64::min(time + rng.random_range(0.0..0.05), 2.0);
            framed = framed.clone();
            framed.advance_to(time).unwrap();
        }
        assert!(framed.bodies().eq(whole.bodies()), "seed {seed}");
    }
}

#[test]
fn under_any_settings_nothing_crosses_a_segment_and_no_energy_is_gained() {
    for (seed, mut rng) in seeds(60) {
        let settings = enclosed(any_settings(&mut rng), seed);
        // A bent floor from wall to wall, with bodies on both sides of it.
        let floor = [segment([-13.0, 2.0], [0.0, -2.0]), segment([0.0, -2.0], [13.0, 2.0])];
        let mut bodies = scene_of_every_shape(&mut rng, 60, true);
        bodies.retain(|body| {
            floor.iter().all(|part| proximity(&figure(part), &figure(body)).gap > 0.0)
        });
        let sides = |world: &World| -> Vec<bool> {
            let above = |at: DVec2| at.y > at.x.abs() * 4.0 / 13.0 - 2.0;
            world.bodies().map(|body| above(body.centroid())).collect()
        };
        let mut world = World::new(settings, bodies.iter().cloned().chain(floor)).unwrap();
        let (start, mut least) = (sides(&world), world.energy());
        for step in 1..=20 {
            world.advance_to(f64::from(step) / 4.0).unwrap();
            assert_eq!(sides(&world), start, "seed {seed}");
            assert!(
                world.bodies().all(|body| body.centroid().abs().max_element() < HALF),
                "seed {seed}"
            );
            let gain = (world.energy() - least) / energy_scale(&bodies);
            assert!(gain < 2e-4, "seed {seed}, step {step}: gained {gain} under {settings:?}");
            least = least.min(world.energy());
        }
        let is_serious = |kind: &WarningKind| *kind != WarningKind::Unconverged;
        assert!(!guards(&world).iter().any(is_serious), "seed {seed}: {:?}", world.warnings());
    }
}

#[test]
fn a_pile_settles_in_a_bowl() {
    for (seed, mut rng) in seeds(4) {
        let settings = elastic()
            .with_gravity(DOWN)
            .with_rotation(true)
            .with_friction(0.6)
            .with_restitution(0.2);
        let bodies = scene_of_every_shape(&mut rng, 100, false);
        let rolls = |body: &Body| body.shape().radius().is_some();
        let bodies = bodies.into_iter().filter(|body| !rolls(body));
        let world = run(settings.with_arena(DVec2::ZERO, HALF), bodies, 20.0);
        let fastest = velocities(&world).into_iter().map(DVec2::length).fold(0.0, f64::max);
        assert!(fastest < 0.01, "seed {seed}: {fastest}");
        assert_no_overlap(&world);
    }
}

#[test]
fn stepped_agrees_with_exact_on_one_hit_of_shapes_with_vertices() {
    let (mut hits, mut worst) = (0, 0.0_f64);
    for (seed, mut rng) in seeds(1000) {
        let speed = [0.5, 5.0, 50.0][seed as usize % 3];
        let pair = [-3.0, 3.0].map(|x| {
            let (shape, middle) = any_shape(&mut rng, 1.0);
            let place = v(x, rng.random_range(-1.0..1.0));
            let body = carried(&Body::new(shape, -middle), rng.random_range(0.0..360.0), place);
            body.with_mass(1.0).with_velocity(v(-x / 3.0 * speed, 0.0))
        });
        if pair.iter().all(|body| body.shape().vertices().is_none()) {
            continue;
        }
        let [exact, stepped] = [Solver::Exact, Solver::Stepped]
            .map(|solver| run(elastic().with_solver(solver), pair.clone(), 6.0 / speed));
        // `stepped` lets a path cut a corner by a 500th of a body's size.
        let [first, second] = pair.each_ref().map(figure);
        let nudged = [-0.002, 0.002].map(|y| {
            let first = Figure::new(first.shape(), first.position() + v(0.0, y), first.angle());
            time_of_impact(&first.unwrap(), DVec2::X, &second, DVec2::ZERO)
                .unwrap()
                .map(|hit| hit.normal)
        });
        if let [Some(one), Some(other)] = nudged
            && one.distance(other) < 0.1
        {
            assert_eq!((exact.collisions(), stepped.collisions()), (1, 1), "seed {seed}");
            worst = worst.max(velocities(&exact)[0].distance(velocities(&stepped)[0]) / speed);
            hits += 1;
        } else if nudged == [None; 2] {
            assert_eq!((exact.collisions(), stepped.collisions()), (0, 0), "seed {seed}");
        }
    }
    assert!(hits > 600 && worst < 1e-6, "{hits} hits, off by up to {worst}");
}
