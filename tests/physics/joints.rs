//! Rods, ropes, springs, pivots and welds, against closed forms and what must be kept.

use std::f64::consts::{PI, TAU};

use super::*;

fn open_air() -> Settings {
    Settings::default().with_gravity(DOWN)
}

fn hung(body: usize, from: DVec2) -> Joint {
    Joint::rope(Anchor::centroid_of(body), Anchor::in_world(from))
}

/// The furthest that the energy strays in a minute, as a share of the most kinetic energy.
fn wavering(mut world: World) -> f64 {
    // The joints first take what the velocities have against them.
    play(&mut world, 1e-9);
    let (start, mut furthest, mut most) = (world.energy(), 0.0_f64, 0.0_f64);
    for frame in 1..=600 {
        play(&mut world, f64::from(frame) * 0.1);
        let moving =
            world.bodies().map(|body| body.mass() * body.velocity().length_squared() / 2.0);
        (furthest, most) = (furthest.max((world.energy() - start).abs()), most.max(moving.sum()));
    }
    furthest / most
}

#[test]
fn a_pendulum_has_the_period_of_the_elliptic_integral() {
    // K(sin(θ/2)) for swings of 90° and of 10°.
    for (degrees, integral) in [(90.0_f64, 1.854_074_677_3), (10.0, 1.573_792_130_9)] {
        let start = DVec2::from_angle((degrees - 90.0).to_radians()) * 2.0;
        let rod = Joint::rod(Anchor::centroid_of(0), Anchor::in_world(DVec2::ZERO));
        let mut world = machine(open_air(), [circle(start.x, start.y, 0.1)], jointed([rod]));
        play(&mut world, 10.25 * 4.0 * 0.2_f64.sqrt() * integral);
        assert_near(&positions(&world), &[v(0.0, -2.0)], 1e-3 * start.x);
    }
}

#[test]
#[ignore = "a long run"]
fn elastic_machines_keep_their_energy_for_a_minute() {
    let (on, world) = (Anchor::centroid_of, Anchor::in_world(DVec2::ZERO));
    let bob = |x, y| circle(x, y, 0.1);
    let stick = |x| rect(x, 0.0, 2.0, 0.1);
    let end = |body, x| Anchor::on_body(body, v(x, 0.0));
    let cradle = (0..5)
        .map(f64::from)
        .map(|x| if x > 0.0 { circle(x, 0.0, 0.5) } else { circle(-2.4, 0.8, 0.5) });
    let walled = open_air().with_walls(v(-0.5, -9.0), v(9.0, 9.0));
    let machines = [
        ("pendulum", machine(open_air(), [bob(2.0, 0.0)], jointed([Joint::rod(on(0), world)]))),
        ("small swing", machine(open_air(), [bob(0.1, -2.0)], jointed([hung(0, DVec2::ZERO)]))),
        (
            "whirl",
            machine(
                open_air(),
                [bob(0.3, 0.0).with_velocity(v(0.0, 9.0))],
                jointed([hung(0, DVec2::ZERO)]),
            ),
        ),
        ("against a wall", machine(walled, [bob(2.0, 0.0)], jointed([Joint::rod(on(0), world)]))),
        (
            "double",
            machine(
                open_air(),
                [bob(1.0, 0.0), bob(1.0, 1.0)],
                jointed([Joint::rod(on(0), world), Joint::rod(on(0), on(1))]),
            ),
        ),
        (
            "two sticks",
            machine(
                open_air(),
                [stick(1.0), stick(3.0)],
                jointed([Joint::pivot(end(0, -1.0), None), Joint::pivot(end(0, 1.0), Some(1))]),
            ),
        ),
        (
            "springy",
            machine(open_air(), [stick(2.0)], jointed([Joint::spring(end(0, -1.0), world, 40.0)])),
        ),
        (
            "stiff",
            machine(
                open_air(),
                [bob(1.0, 0.0)],
                jointed([Joint::spring(on(0), world, 1e3).with_length(0.9)]),
            ),
        ),
        ("cradle", machine(open_air(), cradle, jointed((0..5).map(|k| hung(k, v(k as f64, 4.0)))))),
        (
            "hammer",
            machine(
                open_air(),
                [stick(1.0), rect(2.0, 0.3, 0.2, 0.5)],
                jointed([Joint::pivot(end(0, -1.0), None), Joint::weld(0, Some(1))]),
            ),
        ),
        (
            "nailed twice",
            machine(
                walled,
                [stick(1.0).with_spin(200.0), stick(2.0).with_spin(200.0)],
                jointed([-0.2, -0.9].map(|x| Joint::pivot(end(1, x), Some(0)))),
            ),
        ),
        (
            "braced twice",
            machine(
                walled,
                [bob(1.0, 0.0), bob(2.0, 0.3), bob(1.8, 1.0), bob(0.7, 1.2)],
                jointed((0..4).flat_map(|a| (0..a).map(move |b| Joint::rod(on(a), on(b))))),
            ),
        ),
    ];
    let errors = machines.map(|(name, world)| (name, wavering(world)));
    assert!(errors.iter().all(|&(_, error)| error < 1e-4), "{errors:?}");
}

#[test]
fn a_spring_rings_and_dies_away_at_its_own_rates() {
    for (stiffness, damping) in [(12.0, 0.0), (12.0, 0.6), (4e4, 2.0)] {
        let spring = Joint::spring(Anchor::centroid_of(0), Anchor::centroid_of(1), stiffness);
        let bodies = [rect(0.0, 0.0, 1.0, 1.0), rect(2.5, 0.0, 1.0, 1.0).with_mass(3.0)];
        let mut world =
            machine(elastic(), bodies, jointed([spring.with_length(3.0).with_damping(damping)]));
        assert_share(world.energy(), stiffness / 8.0, 1e-15);
        play(&mut world, 1.0);
        let decay: f64 = damping / 1.5;
        let rate = (stiffness / 0.75 - decay * decay).sqrt();
        let apart = 3.0 - 0.5 * (-decay).exp() * (rate.cos() + decay / rate * rate.sin());
        assert_near(
            &positions(&world),
            &[v(1.875 - 0.75 * apart, 0.0), v(1.875 + 0.25 * apart, 0.0)],
            3e-4,
        );
    }
}

#[test]
fn a_rope_comes_taut_without_a_bounce() {
    // It falls straight from (1.2, 0) to (1.2, −1.6), and keeps only the 0.6 of its speed that is across the rope.
    let mut world = machine(
        open_air(),
        [circle(1.2, 0.0, 0.1)],
        jointed([hung(0, DVec2::ZERO).with_length(2.0)]),
    );
    assert_eq!(play(&mut world, 1.0), []);
    assert_share(world.energy(), 0.36 * 16.0 - 16.0, 1e-4);

    let rope = Joint::rope(Anchor::centroid_of(0), Anchor::centroid_of(1)).with_length(5.0);
    let bodies =
        [circle(0.0, 0.0, 0.5).with_mass(3.0), circle(2.0, 0.0, 0.5).with_velocity(v(4.0, 0.0))];
    let mut world = machine(elastic(), bodies, jointed([rope]));
    play(&mut world, 2.75);
    assert_near(&velocities(&world), &[DVec2::X; 2], 1e-12);
    assert_near(&positions(&world), &[v(2.0, 0.0), v(7.0, 0.0)], 1e-5);
}

#[test]
fn an_impact_passes_through_a_pivot() {
    // About the nail the stick has I = 4/3, so at its tip it weighs as much as the ball.
    let stick = rect(0.0, -1.0, 0.002, 2.0);
    let ball = circle(-1.0, -2.0 + 1e-6, 0.1).with_mass(1.0 / 3.0).with_velocity(v(3.0, 0.0));
    let nail = Joint::pivot(Anchor::on_body(0, v(0.0, 1.0)), None);
    let mut world = machine(Settings::default(), [stick, ball], jointed([nail]));
    assert_eq!(play(&mut world, 0.5).len(), 1);
    assert_near(&velocities(&world)[1..], &[DVec2::ZERO], 1e-4);
    assert_share(world.get(0).unwrap().spin().to_radians(), 1.5, 1e-4);
}

#[test]
fn a_hanging_cradle_passes_as_many_balls_as_arrive() {
    for arriving in 1..=3 {
        let place =
            |k: usize| v(k as f64, 0.0) + if k < arriving { v(-2.4, 0.8) } else { DVec2::ZERO };
        let balls = (0..5).map(|k| circle(place(k).x, place(k).y, 0.5));
        let mut world =
            machine(open_air(), balls, jointed((0..5).map(|k| hung(k, v(k as f64, 4.0)))));
        let mut highest = [0.0_f64; 5];
        for frame in 110..300 {
            play(&mut world, f64::from(frame) * 0.01);
            highest.iter_mut().zip(positions(&world)).for_each(|(it, at)| *it = it.max(at.y));
        }
        for (k, height) in highest.into_iter().enumerate() {
            let want = if k + arriving >= 5 { 0.8 } else { 0.0 };
            assert!((height - want).abs() < 2e-3, "{arriving} arrive: {highest:?}");
        }
    }
}

#[test]
fn a_chain_carries_a_thousand_times_a_link_without_stretching() {
    // It is let go from 60° aside.
    let way = DVec2::from_angle(-PI / 6.0);
    let link = |k: usize| {
        Body::new(Shape::rect(0.2, 0.04).unwrap(), way * (0.2 * k as f64 + 0.1))
            .with_angle(-30.0)
            .with_mass(1.0)
    };
    let load = circle(way.x * 10.0, way.y * 10.0, 0.1).with_mass(1000.0);
    let pins = (0..50).map(|k| Joint::pivot(Anchor::on_body(k, v(0.1, 0.0)), Some(k + 1)));
    let top = Joint::pivot(Anchor::on_body(0, v(-0.1, 0.0)), None);
    let mut world =
        machine(open_air(), (0..50).map(link).chain([load]), jointed(pins.chain([top])));
    let start = world.energy();
    for frame in 1..=30 {
        play(&mut world, f64::from(frame) * 0.1);
        let (mut end, mut gaps) = (DVec2::ZERO, 0.0);
        for link in world.bodies().take(50) {
            let half = DVec2::from_angle(link.angle().to_radians()) * 0.1;
            (gaps, end) = (gaps + end.distance(link.position() - half), link.position() + half);
        }
        assert!(
            gaps + end.distance(positions(&world)[50]) < 1e-6 * 10.0,
            "{gaps} at frame {frame}"
        );
    }
    assert_share(world.energy(), start, 1e-4);
}

#[test]
fn welded_shapes_make_a_cup_that_holds_a_ball_and_a_shelf_that_stays() {
    let settings = room().with_restitution(0.3).with_friction(0.5).with_rolling_resistance(0.05);
    let cup = [rect(0.0, 1.1, 3.0, 0.2), rect(-1.4, 2.0, 0.2, 2.0), rect(1.4, 2.0, 0.2, 2.0)];
    let rest = [
        circle(0.0, 4.0, 0.4).with_velocity(v(1.0, 0.0)),
        rect(8.0, 3.0, 3.0, 0.2),
        rect(9.0, 5.0, 0.5, 0.5),
    ];
    let welds = [Joint::weld(0, Some(1)), Joint::weld(0, Some(2)), Joint::weld(4, None)];
    let mut world = machine(settings, cup.into_iter().chain(rest), jointed(welds));
    play(&mut world, 10.0);
    let at = positions(&world);
    assert_near(&[at[1] - at[0], at[2] - at[0]], &[v(-1.4, 0.9), v(1.4, 0.9)], 1e-4);
    assert!((at[3].x - at[0].x).abs() < 0.91 && (at[3].y - 0.6).abs() < 1e-3, "{at:?}");
    assert_near(&at[4..], &[v(8.0, 3.0), v(9.0, 3.35)], 1e-4);
    assert_eq!(velocities(&world), [DVec2::ZERO; 6]);
}

#[test]
fn a_wheel_on_a_pivot_turns_for_ever_and_a_hanging_weight_rests() {
    let bodies = [rect(0.0, 0.0, 2.0, 2.0).with_spin(360.0), circle(5.0, 0.0, 0.5)];
    let joints = [Joint::pivot(Anchor::centroid_of(0), None), hung(1, v(5.0, 3.0))];
    let mut world = machine(open_air(), bodies, jointed(joints));
    play(&mut world, 20.0);
    assert_share(world.get(0).unwrap().angle().to_radians(), 20.0 * TAU, 1e-12);
    assert_near(&positions(&world), &[DVec2::ZERO, v(5.0, 0.0)], 1e-9);
}

#[test]
fn a_joint_that_cannot_be_is_named() {
    let (on, bodies) = (Anchor::centroid_of, [circle(0.0, 0.0, 1.0), circle(3.0, 0.0, 1.0)]);
    for (joint, words) in [
        (Joint::rod(on(0), on(0)), "joint 2: bodies must be two different"),
        (Joint::rod(on(0), on(7)), "joint 2: body 8 does not exist"),
        (Joint::rope(on(0), on(1)).with_length(2.0), "joint 2: length cannot hold"),
        (Joint::spring(on(0), on(1), f64::NAN), "joint 2: stiffness"),
    ] {
        let world = World::new(elastic(), bodies.clone()).unwrap();
        let refusal = world.with_mechanism(jointed([Joint::weld(0, None), joint])).unwrap_err();
        assert!(refusal.to_string().starts_with(words), "{refusal}");
    }
    // The pivot holds the ball half inside the floor.
    let mut world = machine(room(), [circle(0.0, 0.0, 1.0)], jointed([Joint::pivot(on(0), None)]));
    world.advance_to(1.0).unwrap();
    assert!(warns_of(&world, "joint 1, a pivot, cannot hold"), "{:?}", world.warnings());
    assert_near(&positions(&world), &[DVec2::ZERO], 1e-3);
}

#[test]
fn textbook_says_what_it_ignores() {
    let mut world = machine(
        elastic().with_solver(Solver::Textbook),
        [circle(0.0, 0.0, 1.0)],
        jointed([Joint::weld(0, None)]),
    );
    world.advance_to(0.1).unwrap();
    assert!(warns_of(&world, "ignores joints, pushes, bursts"));
}
