//! Scenes as people build them: things that rest, stack, touch and land flat, with round numbers
//! and equal masses. They are full of exact ties, which random scatters never have.

use super::*;

/// Something that stands on the floor, about `x`.
fn structure(rng: &mut Rng, x: f64) -> Vec<Body> {
    let levels = (0..rng.random_range(1..=4)).map(|k| f64::from(k) + 0.5);
    let across = [x - 1.0, x, x + 1.0];
    match rng.random_range(0..8) {
        0 => levels.map(|y| rect(x, y, 1.0, 1.0)).collect(),
        1 => levels.map(|y| circle(x, y, 0.5)).collect(),
        2 => across.map(|x| circle(x, 0.5, 0.5)).to_vec(),
        3 => across.map(|x| rect(x, 1.0, 0.2, 2.0)).to_vec(),
        4 => {
            let places = [(-1.0, 0.5), (0.0, 0.5), (1.0, 0.5), (-0.5, 1.5), (0.5, 1.5), (0.0, 2.5)];
            places.map(|(along, y)| rect(x + along, y, 1.0, 1.0)).to_vec()
        }
        5 => vec![
            rect(x - 1.0, 0.5, 1.0, 1.0),
            rect(x + 1.0, 0.5, 1.0, 1.0),
            rect(x, 1.25, 3.0, 0.5),
        ],
        6 => vec![
            polygon(&[[x - 0.5, 0.0], [x + 0.5, 0.0], [x, 1.0]]),
            capsule([x - 1.5, 1.25], [x + 1.5, 1.25], 0.25),
        ],
        _ => vec![fixed(rect(x, 1.5, 3.0, 0.5).with_angle(pick(rng, &[0.0, 10.0, 30.0])))],
    }
}

/// Up to three structures, with things dropped on them and slid at them.
fn built_scene(rng: &mut Rng) -> Vec<Body> {
    let mut bodies = Vec::new();
    for x in [-5.0, 0.0, 5.0].into_iter().take(rng.random_range(1..=3)) {
        bodies.extend(structure(rng, x));
        let (x, y) = (x + pick(rng, &[0.0, 0.0, 0.25, 0.5]), pick(rng, &[6.0, 8.0]));
        let bar = rect(x, y, 2.0, 0.5).with_angle(pick(rng, &[0.0, 30.0, 45.0]));
        let dropped = pick(rng, &[circle(x, y, 0.5), rect(x, y, 1.0, 1.0), bar])
            .with_velocity(v(pick(rng, &[0.0, 0.0, 0.0, 1.0, -3.0]), pick(rng, &[0.0, 0.0, -5.0])))
            .with_mass(pick(rng, &[1.0, 1.0, 1.0, 10.0, 0.1]));
        bodies.extend(rng.random_bool(0.7).then_some(dropped));
    }
    let slid = pick(rng, &[circle(-11.0, 0.5, 0.5), rect(-11.0, 0.5, 1.0, 1.0)]);
    let slid = slid.with_velocity(v(pick(rng, &[2.0, 5.0, 20.0]), 0.0));
    bodies.extend(rng.random_bool(0.4).then_some(slid));
    bodies
}

fn any_law(rng: &mut Rng) -> Settings {
    room()
        .with_gravity(pick(rng, &[DVec2::ZERO, DOWN, DOWN, DOWN]))
        .with_restitution(pick(rng, &[0.0, 0.3, 0.5, 0.9, 1.0, 1.0]))
        .with_friction(pick(rng, &[0.0, 0.0, 0.2, 0.5]))
        .with_rotation(rng.random_bool(0.75))
}

#[test]
fn nothing_overlaps_no_energy_is_gained_and_no_guard_is_needed() {
    for (seed, mut rng) in seeds(150) {
        let (settings, bodies) =
            (any_law(&mut rng).with_solver(pick(&mut rng, &BOTH)), built_scene(&mut rng));
        let is_elastic = settings.restitution() == 1.0 && settings.friction() == 0.0;
        let mut world = World::new(settings, bodies).unwrap();
        let (start, mut least) = (world.energy(), world.energy());
        for step in 1..=60 {
            world.advance_to(f64::from(step) / 15.0).unwrap();
            let worst = world.relations().into_iter().max();
            assert!(worst <= Some(Relation::Touching), "seed {seed}, step {step}");
            // Bodies go back to `exact` with whatever error their lasting contact has left.
            let has_stepped = world.solver() == Solver::Stepped
                || world.warnings().iter().any(|warning| warning.kind().hands_over());
            let allowed = start * if has_stepped { 2e-4 } else { 1e-12 };
            assert!(
                world.energy() <= least + allowed,
                "seed {seed}: gained {}",
                world.energy() / least - 1.0
            );
            assert!(
                !is_elastic || world.energy() >= start - 5.0 * allowed,
                "seed {seed}: lost {}",
                1.0 - world.energy() / start
            );
            least = least.min(world.energy());
        }
        assert_eq!(guards(&world), [], "seed {seed}");
    }
}

#[test]
fn stepped_follows_exact_through_the_first_instant_of_impact() {
    let mut compared = 0;
    for (seed, mut rng) in seeds(400) {
        let (settings, bodies) = (any_law(&mut rng), built_scene(&mut rng));
        let mut times = Vec::new();
        World::new(settings, bodies.clone())
            .unwrap()
            .advance_with(1.5, |hit| times.push(hit.time))
            .unwrap();
        let Some(&first) = times.first() else { continue };
        let end = (first / settings.dt() + 0.5).ceil() * settings.dt();
        let [exact, stepped] =
            BOTH.map(|solver| run(settings.with_solver(solver), bodies.clone(), end));
        let handed_over_before = exact.warnings().iter().any(|warning| warning.time() < first);
        if handed_over_before || times.iter().any(|&time| time > first + 1e-9 && time < end + 0.01)
        {
            continue;
        }
        // No body is faster than this as it hits.
        let fastest =
            10.0 * first + bodies.iter().map(|body| body.velocity().length()).fold(0.0, f64::max);
        for (got, want) in velocities(&stepped).into_iter().zip(velocities(&exact)) {
            assert!(
                got.distance(want) < 0.01 * fastest,
                "seed {seed}: {got}, {want} under {settings:?}"
            );
        }
        compared += 1;
    }
    assert!(compared > 100, "{compared}");
}

#[test]
fn exact_carries_every_structure_while_a_gas_flies_above_a_shelf() {
    for (seed, mut rng) in seeds(30) {
        let mut bodies = structure(&mut rng, 0.0);
        let standing: Vec<DVec2> = bodies.iter().map(Body::position).collect();
        bodies.push(segment([-17.0, 6.0], [17.0, 6.0]));
        let flying = |k: u32| {
            rect(f64::from(k) * 2.0 - 9.0, 10.0, 1.0, 0.5).with_spin(f64::from(k + 1) * 20.0)
        };
        bodies.extend((0..10).map(flying));
        let world = run(room(), bodies, 10.0);
        assert_eq!((world.solver(), world.warnings()), (Solver::Exact, &[][..]), "seed {seed}");
        assert_eq!(positions(&world)[..standing.len()], standing);
    }
}
