//! Seeded mixtures of joints, pushes, bursts, sticky and soft bodies, and drag.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mixture {
    /// Nothing takes or adds energy.
    Elastic,
    /// Everything that acts between bodies, in empty space.
    Closed,
    /// All of it, in a room.
    Everything,
}

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.random_range(0..options.len())]
}

fn vector(rng: &mut Rng, most: f64) -> DVec2 {
    DVec2::new(rng.random_range(-most..most), rng.random_range(-most..most))
}

/// Nine bodies that close in on each other, with up to six joints among them.
fn mixture(kind: Mixture, seed: u64) -> World {
    let rng = &mut Rng::seed_from_u64(seed);
    let (is_lossy, is_open) = (kind != Mixture::Elastic, kind == Mixture::Everything);
    let mut settings = Settings::default();
    if is_lossy {
        settings = settings.with_restitution(pick(rng, &[0.0, 0.5, 1.0]));
        settings = settings.with_friction(pick(rng, &[0.0, 0.4]));
        settings = settings.with_rolling_resistance(pick(rng, &[0.0, 0.05]));
    }
    if is_open {
        settings = settings.with_walls(DVec2::splat(-5.0), DVec2::splat(5.0));
        settings = settings.with_gravity(DVec2::Y * pick(rng, &[0.0, -10.0]));
        settings = settings.with_table_friction(pick(rng, &[0.0, 0.0, 1.0]));
    }
    let body = |k: u32| {
        let place = DVec2::new(f64::from(k % 3), f64::from(k / 3)) * 2.5 - 2.5;
        let shapes = [
            Shape::circle(0.5),
            Shape::rect(1.2, 0.7),
            Shape::capsule(DVec2::X * -0.4, DVec2::X * 0.4, 0.3),
        ];
        let body = Body::new(pick(rng, &shapes.map(Result::unwrap)), place)
            .with_mass(pick(rng, &[0.3, 1.0, 5.0]))
            .with_velocity(vector(rng, 1.5) - place * 0.6)
            .with_angle(rng.random_range(0.0..180.0));
        match rng.random_range(0..10) {
            0 | 1 => body.with_stiffness(pick(rng, &[5e3, 1e7])),
            2 if is_lossy => body.with_sticky(true),
            3 if is_open => body.with_rotation(false),
            _ => body.with_spin(rng.random_range(-90.0..90.0)),
        }
    };
    let bodies: Vec<Body> = (0..9).map(body).collect();

    let mut mechanism = Mechanism::default();
    for index in (1..9).filter(|index| index % 4 != 0) {
        let neighbour = if index % 3 == 0 { index - 3 } else { index - 1 };
        let own = Anchor::on_body(index, vector(rng, 0.2));
        let other = match is_open && rng.random_bool(0.3) {
            true => Anchor::in_world(bodies[index].position() + vector(rng, 0.5) + DVec2::Y),
            false => Anchor::on_body(neighbour, vector(rng, 0.2)),
        };
        let spring = Joint::spring(own, other, pick(rng, &[5.0, 200.0]));
        mechanism.joints.push(match rng.random_range(0..if is_lossy { 6 } else { 4 }) {
            0 => Joint::rod(own, other),
            1 => spring,
            2 => Joint::pivot(Anchor::on_body(index, vector(rng, 1.0)), other.body),
            3 => Joint::weld(index, other.body),
            4 => Joint::rope(own, other),
            _ => spring.with_damping(0.5),
        });
        if is_lossy && rng.random_bool(0.2) {
            mechanism.bursts.push(Burst::new([neighbour, index], rng.random_range(0.0..0.5), 10.0));
        }
        if is_open && rng.random_bool(0.2) {
            let from = rng.random_range(0.0..2.0);
            mechanism.pushes.push(Push::new(index, vector(rng, 4.0)).during(from, from + 1.0));
        }
    }
    World::new(settings, bodies).unwrap().with_mechanism(mechanism).unwrap()
}

/// A random mixture may well have a burst that cannot move anything, or a body too soft for its load.
fn alarms(world: &World) -> Vec<WarningKind> {
    let is_fair = |kind| matches!(kind, WarningKind::BurstHeld | WarningKind::SquashedFlat);
    let kinds = world.warnings().iter().map(Warning::kind);
    kinds.filter(|&kind| kind.is_alarming() && !is_fair(kind)).collect()
}

/// Tries the `usual` number of seeds and some `hard` ones, and fails with each for which `fault` finds one.
#[track_caller]
fn assert_none(usual: u64, hard: &[u64], fault: impl Fn(u64) -> Option<String>) {
    let count = std::env::var("PROPTEST_CASES").map_or(usual, |cases| cases.parse().unwrap());
    let seeds = (0..count).chain(hard.iter().copied());
    let faults: Vec<_> =
        seeds.filter_map(|seed| Some(format!("seed {seed}: {}", fault(seed)?))).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
#[ignore = "a long run"]
fn elastic_mixtures_keep_their_energy_for_a_minute() {
    assert_none(4, &[], |seed| {
        let mut world = mixture(Mixture::Elastic, seed);
        world
            .apply(&Edit::Configure(
                world.settings().with_walls(DVec2::splat(-7.0), DVec2::splat(7.0)),
            ))
            .unwrap();
        // The joints first take what the random velocities have against them.
        world.advance_to(1e-9).unwrap();
        let start = world.energy();
        world.advance_to(60.0).unwrap();
        let error = world.energy() / start - 1.0;
        (error.abs() > 1e-4 || !alarms(&world).is_empty())
            .then(|| format!("{error:e}, {:?}", alarms(&world)))
    });
}

#[test]
#[ignore = "a long run"]
fn closed_mixtures_keep_their_momentum_and_angular_momentum() {
    // The hard ones have a step of 1e-16 s, redundant contacts, and a soft hit that friction wedges.
    assert_none(40, &[213, 105, 431], |seed| {
        let mut world = mixture(Mixture::Closed, seed);
        let (momentum, angular) = (world.momentum(), world.angular_momentum());
        world.advance_to(5.0).unwrap();
        // A burst along the line of two centroids has no torque.
        let errors =
            [world.momentum().distance(momentum), (world.angular_momentum() - angular).abs()];
        (errors[0] > 1e-9 || errors[1] > 1e-5 || !alarms(&world).is_empty())
            .then(|| format!("{errors:?}, {:?}", alarms(&world)))
    });
}

#[test]
#[ignore = "a long run"]
fn the_books_of_any_mixture_balance() {
    // The hard ones roll in a dent, stick into a loop of pivots, and jam against a wall.
    assert_none(40, &[13, 162, 406], |seed| {
        let mut world = mixture(Mixture::Everything, seed);
        world.advance_to(5.0).unwrap();
        let accounts = world.accounts(&world.totals());
        let in_play = accounts.iter().map(|(_, it)| it.energy.abs()).fold(0.0, f64::max);
        let exchanged = accounts.iter().map(|(_, it)| it.momentum.length()).fold(0.0, f64::max);
        let of =
            |name| accounts.iter().find(|it| it.0 == name).map_or(Account::default(), |it| it.1);
        let (rest, sinks) = (
            of("Solver error"),
            [
                "Lasting contact",
                "Friction",
                "Joints",
                "Sticking",
                "Damping",
                "The table",
                "Rolling resistance",
            ],
        );
        let is_sound = rest.energy.abs() < 1e-3 * in_play
            && rest.momentum.length() < 1e-9 * exchanged
            && sinks.iter().all(|name| of(name).energy < 1e-3 * in_play);
        (!is_sound || !alarms(&world).is_empty())
            .then(|| format!("{:?}, {accounts:?}", world.warnings()))
    });
}

#[test]
#[ignore = "a long run"]
fn looking_at_a_mixture_changes_no_bit_and_any_moment_comes_back() {
    assert_none(8, &[], |seed| {
        let (mut unseen, rng) = (mixture(Mixture::Everything, seed), &mut Rng::seed_from_u64(seed));
        let mut timeline = Timeline::new(unseen.clone(), DEFAULT_BOUND);
        let mut seen = Vec::new();
        for frame in 1..=150 {
            timeline.play_to(f64::from(frame) * 0.02, &mut unobserved());
            if frame == 100 {
                unseen.advance_to(2.0).unwrap();
                assert_eq!(unseen.motions(), timeline.world().motions(), "seed {seed}");
            }
            if frame > 100 {
                random_edits(rng, timeline.world())
                    .into_iter()
                    .for_each(|edit| timeline.edit(edit).unwrap());
            }
            seen.push((timeline.world().time(), timeline.world().motions().to_vec()));
        }
        (0..10).find_map(|_| {
            let (time, motions) = &seen[rng.random_range(0..seen.len())];
            timeline.go_to(*time, &mut unobserved());
            (timeline.world().motions() != motions).then(|| format!("at {time}"))
        })
    });
}

#[test]
fn a_body_in_the_hand_keeps_to_its_joints_and_takes_its_welds_along() {
    let mechanism = Mechanism::default()
        .with_joint(Joint::rope(Anchor::centroid_of(0), Anchor::in_world(DVec2::Y * 5.0)))
        .with_joint(Joint::weld(0, Some(1)));
    for solid in [false, true] {
        let world = World::new(Settings::default(), [ball(0.0, 0.0), ball(0.5, 0.0)]).unwrap();
        let mut world = world.with_mechanism(mechanism.clone()).unwrap();
        world.apply(&Edit::Lift(Hold { index: 0, solid })).unwrap();
        world.apply(&Edit::Carry { to: DVec2::new(-6.0, -3.0), velocity: DVec2::ZERO }).unwrap();
        let [bob, welded] = [0, 1].map(|index| world.body(index).position());
        assert!(bob.distance(DVec2::new(-3.0, 1.0)) < 1e-4, "{bob}");
        assert!(welded.distance(bob + DVec2::X * 0.5) < 1e-12, "{welded}");
    }
}

#[test]
fn an_edit_leaves_a_dent_and_a_deletion_takes_the_joints_with_it() {
    let car = ball(0.0, 0.0).with_stiffness(200.0).with_mass(1.0).with_velocity(DVec2::X * 3.0);
    let settings =
        Settings::default().with_restitution(0.0).with_walls(DVec2::splat(-9.0), DVec2::ONE);
    let mechanism = Mechanism::default()
        .with_joint(Joint::weld(0, Some(2)))
        .with_joint(Joint::rod(Anchor::centroid_of(2), Anchor::centroid_of(3)))
        .with_push(Push::new(0, DVec2::ZERO));
    let bodies = [ball(-5.0, 0.0), car, ball(-5.0, -2.0), ball(-5.0, -4.0)];
    let mut world = World::new(settings, bodies).unwrap().with_mechanism(mechanism).unwrap();
    // In the middle of the hit. The acceleration is the mean over a step, in half of which the force
    // grows by at most k·v·h/2, with h = 0.015·√(m/k).
    world.advance_to(0.2).unwrap();
    let (force, growth) =
        (world.soft_forces().next().unwrap().force, 3.0 * 200_f64.sqrt() * 0.0075);
    assert!((world.acceleration(1).x + force).abs() < growth);
    world.apply(&Edit::Remove(0)).unwrap();
    let mut world = world.snapshot();
    world.advance_to(2.0).unwrap();
    assert!((world.body(0).position().x - 0.5 - 3.0 / 200.0_f64.sqrt()).abs() < 1e-5);
    let left: Vec<Vec<usize>> = world.joints().map(|(_, joint)| joint.bodies().collect()).collect();
    assert_eq!((left, world.mechanism().pushes.len()), (vec![vec![1, 2]], 0));
}
