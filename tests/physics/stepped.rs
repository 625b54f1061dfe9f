//! Lasting contact, friction and rotation.

use super::*;

fn spinning() -> Settings {
    elastic().with_solver(Solver::Stepped).with_rotation(true)
}

fn on_a_floor(friction: f64) -> Settings {
    spinning()
        .with_gravity(DOWN)
        .with_friction(friction)
        .with_restitution(0.0)
        .with_walls(v(-30.0, 0.0), v(95.0, 60.0))
}

fn fastest(world: &World) -> f64 {
    velocities(world).into_iter().map(DVec2::length).fold(0.0, f64::max)
}

#[test]
fn a_lossy_ball_rests_touching_without_flicker() {
    let bodies = [circle(0.0, 5.5, 0.5), rect(0.0, 5.5, 1.0, 1.0)];
    for (body, solver) in bodies.iter().flat_map(|body| BOTH.map(|solver| (body.clone(), solver))) {
        let settings = elastic()
            .with_solver(solver)
            .with_gravity(DOWN)
            .with_restitution(0.5)
            .with_walls(v(-5.0, 0.0), v(5.0, 20.0));
        let mut world = run(settings, [body], 5.0);
        assert_eq!((world.solver(), world.warnings()), (solver, &[][..]));
        for step in 301..400 {
            world.advance_to(f64::from(step) / 60.0).unwrap();
            assert_eq!(world.relations(), [Relation::Touching]);
            assert!(fastest(&world) < 1e-9);
        }
    }
}

#[test]
fn an_inelastic_collapse_ends_with_one_velocity() {
    let bodies = [
        circle(-3.0, 0.0, 1.0).with_velocity(v(2.0, 0.0)),
        circle(0.0, 0.0, 1.0),
        circle(3.5, 0.0, 1.0).with_velocity(v(-0.5, 0.0)),
    ];
    let world = run(elastic().with_restitution(0.02), bodies, 10.0);
    assert_near(&velocities(&world), &[v(0.5, 0.0); 3], 1e-9);
    assert!(warns_of(&world, "collapse"));
}

#[test]
fn seams_snag_nothing() {
    let tiles = (0..30).map(|k| fixed(rect(f64::from(k), -0.5, 1.0, 1.0)));
    for speed in [0.05, 2.0, 200.0] {
        for slider in [circle(0.0, 0.5, 0.5), rect(0.0, 0.5, 1.0, 1.0)] {
            for settings in
                [elastic().with_gravity(DOWN), spinning().with_gravity(DOWN).with_restitution(0.0)]
            {
                let time = f64::min(20.0 / speed, 60.0);
                let world = run(
                    settings,
                    [slider.clone().with_velocity(v(speed, 0.0))].into_iter().chain(tiles.clone()),
                    time,
                );
                assert_near(&positions(&world)[..1], &[v(speed * time, 0.5)], 1e-3);
                assert_near(&velocities(&world)[..1], &[v(speed, 0.0)], 1e-4);
            }
        }
    }
}

#[test]
fn bounces_have_no_least_speed_and_no_greatest() {
    for speed in [1e-4, 1.0, 1e3, 1e6] {
        for target in [circle(1.0001, 0.0, 0.99), rect(0.0111, 0.0, 0.002, 2.0)] {
            let world =
                run(spinning(), [circle(0.0, 0.0, 0.01).with_velocity(v(speed, 0.0)), target], 3.0);
            assert_near(&velocities(&world), &[DVec2::ZERO, v(speed, 0.0)], speed * 1e-9);
        }
    }
}

#[test]
fn a_bullet_stays_in_a_box_of_thin_plates() {
    let plates = [0.0, 90.0, 180.0, 270.0]
        .map(|degrees| carried(&fixed(rect(5.0, 0.0, 0.001, 10.1)), degrees, DVec2::ZERO));
    for bullet in [circle(0.0, 0.0, 0.05), rect(0.0, 0.0, 0.1, 0.05)] {
        let world = run(
            spinning(),
            [bullet.with_velocity(v(3000.0, 1700.0))].into_iter().chain(plates.clone()),
            1.0,
        );
        assert!(positions(&world)[0].abs().max_element() < 5.0, "{}", positions(&world)[0]);
        assert!((world.energy() / 5_945_000.0 - 1.0).abs() < 1e-6, "{}", world.energy());
    }
}

#[test]
fn a_cradle_on_the_floor_still_works() {
    let row = (0..5).map(|k| circle(f64::from(k), 0.5, 0.5));
    let world = run(
        on_a_floor(0.0).with_restitution(1.0),
        [circle(-2.0, 0.5, 0.5).with_velocity(v(1.0, 0.0))].into_iter().chain(row),
        2.0,
    );
    assert_near(&velocities(&world)[4..], &[DVec2::ZERO, v(1.0, 0.0)], 1e-9);
}

#[test]
fn an_elastic_ball_keeps_its_height() {
    let world = run(on_a_floor(0.0).with_restitution(1.0), [circle(0.0, 5.3, 0.5)], 200.0);
    assert!((world.energy() / 53.0 - 1.0).abs() < 1e-6, "{}", world.energy());
}

#[test]
fn an_off_centre_hit_spins_a_bar() {
    // An inertia of 17/12 and a lever of 1 give an impulse of 2 / (2 + 12/17) = 17/23.
    let world = run(
        spinning(),
        [circle(-2.0, 1.0, 0.5).with_velocity(v(1.0, 0.0)), rect(0.0, 0.0, 1.0, 4.0)],
        1.2,
    );
    assert_near(&velocities(&world), &[v(6.0 / 23.0, 0.0), v(17.0 / 23.0, 0.0)], 1e-9);
    assert!((world.bodies().nth(1).unwrap().spin().to_radians() + 12.0 / 23.0).abs() < 1e-9);
}

#[test]
fn with_rotation_off_nothing_turns() {
    let bodies = [rect(0.0, 3.0, 2.0, 0.5).with_angle(30.0).with_spin(90.0)];
    let world = run(on_a_floor(0.5).with_rotation(false), bodies, 3.0);
    assert_eq!(world.bodies().next().unwrap().angle(), 30.0);
}

#[test]
fn a_sliding_disc_rolls_at_two_thirds_of_its_speed() {
    let disc = run(on_a_floor(0.3), [circle(0.0, 0.5, 0.5).with_velocity(v(3.0, 0.0))], 5.0)
        .bodies()
        .next()
        .unwrap();
    assert_near(&[v(disc.velocity().x, disc.spin().to_radians())], &[v(2.0, -4.0)], 1e-6);
}

#[test]
fn a_box_holds_until_the_friction_angle() {
    // Friction 0.5 holds up to 26.57°. The box's own friction replaces the world's.
    for degrees in [20.0, 26.0, 27.5, 40.0_f64] {
        let bodies = [rect(0.0, 0.25, 2.0, 0.5), fixed(rect(0.0, -0.5, 100.0, 1.0))]
            .map(|body| carried(&body, -degrees, DVec2::ZERO));
        let [slider, ramp] = bodies;
        let world = run(
            spinning().with_gravity(DOWN).with_restitution(0.0),
            [slider.with_friction(0.5), ramp],
            2.0,
        );
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert!(
            (fastest(&world) - 20.0 * (sin - 0.5 * cos).max(0.0)).abs() < 0.01,
            "{degrees}°: {}",
            fastest(&world)
        );
    }
}

#[test]
fn own_restitutions_replace_the_worlds_and_meet_at_their_geometric_mean() {
    for solver in [Solver::Exact, Solver::Stepped] {
        let ball = circle(0.0, 0.0, 1.0).with_velocity(v(1.0, 0.0)).with_restitution(0.9);
        let wall = fixed(rect(3.0, 0.0, 1.0, 9.0));
        let rebound = |wall| {
            velocities(&run(
                elastic().with_restitution(0.0).with_solver(solver),
                [ball.clone(), wall],
                3.0,
            ))[0]
        };
        assert_near(
            &[rebound(wall.clone()), rebound(wall.with_restitution(0.4))],
            &[v(-0.9, 0.0), v(-0.6, 0.0)],
            1e-12,
        );
    }
}

#[test]
fn stacks_stand_quietly_and_read_touching() {
    let pyramid = pyramid(20);
    let tower: Vec<Body> = (0..15).map(|k| rect(0.0, f64::from(k) + 0.5, 1.0, 1.0)).collect();
    let heavy_on_light = vec![rect(0.0, 0.5, 1.0, 1.0), rect(0.0, 1.5, 1.0, 1.0).with_mass(100.0)];
    for (bodies, restitution) in [
        (&pyramid, 0.0),
        (&pyramid, 1.0),
        (&tower, 0.0),
        (&tower, 0.5),
        (&heavy_on_light, 0.0),
        (&heavy_on_light, 1.0),
    ] {
        let world = run(on_a_floor(0.6).with_restitution(restitution), bodies.clone(), 15.0);
        assert_near(
            &positions(&world),
            &bodies.iter().map(Body::position).collect::<Vec<_>>(),
            0.01,
        );
        assert!(
            fastest(&world) < 1e-3,
            "{} bodies at e = {restitution}: {}",
            bodies.len(),
            fastest(&world)
        );
        assert_no_overlap(&world);
    }
}

#[test]
#[ignore = "a long run"]
fn a_pile_of_hundreds_settles_in_its_walls() {
    let bodies = (0..400).map(|k| {
        let (x, y) = (
            f64::from(k % 16) * 1.2 - 9.0 + f64::from(k / 16 % 3) * 0.1,
            f64::from(k / 16) * 1.2 + 1.0,
        );
        if k % 3 == 0 { rect(x, y, 0.9, 0.7) } else { circle(x, y, 0.45) }
    });
    let world = run(
        on_a_floor(0.6).with_restitution(0.3).with_walls(v(-10.0, 0.0), v(10.0, 40.0)),
        bodies,
        20.0,
    );
    let mut speeds: Vec<f64> = velocities(&world).into_iter().map(DVec2::length).collect();
    speeds.sort_by(f64::total_cmp);
    // A disc may still be rolling on top, as nothing resists rolling.
    assert!(speeds[390] < 0.01, "{:?}", &speeds[380..]);
    assert!(positions(&world).iter().all(|p| p.x.abs() < 10.0 && p.y > 0.0 && p.y < 18.0));
}

#[test]
fn a_gas_keeps_its_energy() {
    for squares in [false, true] {
        let bodies = (0..400).map(|k| {
            let (x, y) = (f64::from(k % 20) * 1.62 + 0.81, f64::from(k / 20) * 1.62 + 0.81);
            let body = if squares && k % 7 < 4 { rect(x, y, 0.9, 0.9) } else { circle(x, y, 0.5) };
            body.with_velocity(DVec2::from_angle(f64::from(k * k)) * 5.0)
        });
        let world = run(spinning().with_walls(DVec2::ZERO, v(32.4, 32.4)), bodies, 10.0);
        assert!((world.energy() / 5000.0 - 1.0).abs() < 1e-4, "{}", world.energy());
        assert!(world.collisions() > 10_000);
    }
}

#[test]
fn a_heavy_box_lands_on_a_light_one_and_stays() {
    for (light, heavy, restitution) in [(1.0, 1.0, 0.0), (0.5, 3.0, 0.2)] {
        let bodies = [
            rect(0.0, light / 2.0, light, light),
            rect(0.05, light + heavy / 2.0 + 1.0, heavy, heavy).with_mass(100.0),
        ];
        let world = run(on_a_floor(0.6).with_restitution(restitution), bodies, 10.0);
        assert_near(&positions(&world), &[v(0.0, light / 2.0), v(0.05, light + heavy / 2.0)], 0.02);
        assert!(fastest(&world) < 1e-3);
    }
}

#[test]
fn a_body_too_large_for_its_walls_gains_nothing() {
    let world = run(
        spinning().with_walls(v(-1.0, -1.0), v(1.0, 1.0)),
        [circle(0.0, 0.0, 3.0).with_velocity(v(1.0, 0.5))],
        10.0,
    );
    assert!(world.energy() <= 0.625 && warns_of(&world, "no room"));
}

#[test]
fn wildly_mismatched_bodies_give_no_nan() {
    let bodies = [
        circle(4.0, 3.0, 5e11).with_mass(1e9),
        rect(0.0, 3.0, 0.001, 1.0).with_velocity(v(1e29, -6.0)).with_mass(3e12),
        circle(-3.0, -1.0, 5e28),
    ];
    let world =
        run(spinning().with_friction(0.5).with_walls(v(-5.5, -5.5), v(5.5, 5.5)), bodies, 0.2);
    assert!(world.energy().is_finite() && positions(&world).iter().all(|p| p.is_finite()));
}

#[test]
fn a_ball_that_hits_two_walls_at_once_has_two_impacts() {
    let settings = spinning().with_walls(DVec2::ZERO, v(5.0, 5.0));
    let ball = circle(3.0, 3.0, 1.0).with_velocity(v(1.0, 1.0));
    let mut impacts = Vec::new();
    let mut world = World::new(settings, [ball]).unwrap();
    world.advance_with(2.0, |impact| impacts.push((impact.normal, impact.impulse))).unwrap();
    assert_eq!(impacts, [(DVec2::X, 2.0), (DVec2::Y, 2.0)]);
}
