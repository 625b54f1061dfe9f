//! The round arena.

use tangency::geometry::Epsilon;

use super::*;

fn bowl() -> Settings {
    elastic().with_arena(DVec2::ZERO, 5.5)
}

#[test]
fn a_billiard_ball_keeps_to_its_caustic() {
    // A chord at 3 from the centre of a circle of radius 5 is 8 long.
    for (solver, within) in [(Solver::Exact, 1e-11), (Solver::Stepped, 1e-6)] {
        let settings = elastic().with_arena(v(1.0, 2.0), 5.5).with_solver(solver);
        let mut world =
            World::new(settings, [circle(1.0, 5.0, 0.5).with_velocity(v(1.0, 0.0))]).unwrap();
        let mut times = Vec::new();
        world.advance_with(801.0, |impact| times.push(impact.time)).unwrap();
        assert_eq!(times.len(), 100);
        assert!((0..).zip(times).all(|(k, time)| (time - f64::from(8 * k + 4)).abs() < within));
        let (place, velocity) = (positions(&world)[0] - v(1.0, 2.0), velocities(&world)[0]);
        assert_near(&[v(place.perp_dot(velocity), velocity.length())], &[v(-3.0, 1.0)], within);
        assert_eq!(world.warnings(), []);
    }
}

#[test]
fn a_falling_corner_meets_the_arena_on_its_parabola() {
    // Each falls 5 in the first second, which brings its furthest point to (3, −4) or beyond it.
    for (body, radius) in [
        (circle(3.0, 1.0, 0.5), 5.5),
        (rect(2.5, 1.5, 1.0, 1.0), 5.0),
        (polygon(&[[3.0, 1.0], [2.0, 2.0], [1.0, 1.0]]), 5.0),
        (capsule([1.0, 2.0], [3.0, 1.0], 0.25), 5.25),
    ] {
        let settings = elastic().with_arena(DVec2::ZERO, radius).with_gravity(DOWN);
        let (mut world, mut impacts) = (World::new(settings, [body]).unwrap(), Vec::new());
        world.advance_with(1.001, |impact| impacts.push(*impact)).unwrap();
        let [impact] = impacts[..] else { panic!("{impacts:?}") };
        assert!((impact.time - 1.0).abs() < 1e-15);
        assert_near(&[impact.normal, impact.after[0]], &[v(0.6, -0.8), v(-9.6, 2.8)], 1e-13);
    }
}

#[test]
fn a_box_that_meets_the_arena_with_two_corners_goes_straight_back() {
    for (solver, within) in [(Solver::Exact, 1e-13), (Solver::Stepped, 1e-9)] {
        let body = rect(0.0, 0.0, 2.0, 2.0).with_velocity(v(0.0, -1.0));
        let world = run(bowl().with_solver(solver), [body], 6.0);
        assert_near(&velocities(&world), &[v(0.0, 1.0)], within);
    }
}

#[test]
fn the_arena_is_solid_all_the_way_out() {
    let relation = |x: f64| {
        let settings = bowl().with_epsilon(Epsilon::ZERO);
        World::new(settings, [fixed(circle(x, 0.0, 0.5))]).unwrap().relations()[0].to_string()
    };
    let got = [5.0_f64.next_down(), 5.0, 5.5, 6.0, 60.0].map(relation);
    assert_eq!(got, ["separate", "touching", "overlapping", "touching", "contained"]);
}

#[test]
fn walls_and_an_arena_both_hold() {
    for solver in [Solver::Exact, Solver::Stepped, Solver::Textbook] {
        let settings = bowl().with_walls(v(-2.0, -9.0), v(9.0, 9.0)).with_solver(solver);
        let ball = circle(0.0, 0.0, 0.5).with_velocity(v(1.0, 0.0));
        let (mut world, mut points) = (World::new(settings, [ball]).unwrap(), Vec::new());
        world.advance_with(13.0, |impact| points.push(impact.point)).unwrap();
        assert_near(&points, &[v(5.5, 0.0), v(-2.0, 0.0)], 1e-9);
    }
}

#[test]
fn a_body_is_brought_inside_if_it_fits_and_is_reported_if_not() {
    let settings = bowl().with_walls(v(-9.0, 1.0), v(9.0, 9.0));
    for (half, fits) in [(1.0, true), (5.0, true), (5.2, false), (20.0, false)] {
        let world = run(settings, [capsule([30.0 - half, -7.0], [30.0 + half, -7.0], 0.25)], 0.1);
        assert_eq!(kinds(&world).contains(&WarningKind::NoRoom), !fits, "half length {half}");
        assert_eq!(world.relations()[0] <= Relation::Touching, fits, "half length {half}");
        assert_eq!(world.energy(), 0.0);
    }
}

#[test]
fn a_ball_slides_round_the_wall_and_keeps_its_speed() {
    for restitution in [0.0, 0.5, 1.0] {
        for speed in [0.5, 5.0, 100.0] {
            let ball = circle(0.0, -5.0, 0.5).with_velocity(v(speed, 0.0));
            let world = run(bowl().with_restitution(restitution), [ball], 20.0);
            assert_eq!(kinds(&world), [WarningKind::Sliding]);
            let kept = velocities(&world)[0].length() / speed;
            assert!((kept - 1.0).abs() < 1e-3, "e = {restitution}, speed {speed}: kept {kept}");
            assert_eq!(world.relations(), [Relation::Touching]);
        }
    }
}

#[test]
fn a_ball_swings_in_a_bowl_with_the_period_of_a_pendulum() {
    // A rolling disc has half as much inertia again as one that slides.
    for (friction, inertia) in [(0.0, 1.0), (0.5, 1.5)] {
        let settings = bowl().with_gravity(DOWN).with_friction(friction).with_rotation(true);
        let swing: f64 = 0.1;
        let start = v(swing.sin(), -swing.cos()) * 5.0;
        let period =
            std::f64::consts::TAU * f64::sqrt(inertia * 5.0 / 10.0) * (1.0 + swing * swing / 16.0);
        let mut world = World::new(settings, [circle(start.x, start.y, 0.5)]).unwrap();
        for (periods, want) in [(10.0, start), (10.25, v(0.0, -5.0))] {
            world.advance_to(periods * period).unwrap();
            assert_near(&positions(&world), &[want], 0.01);
        }
        assert_eq!(world.collisions(), 0);
    }
}

#[test]
fn what_rolls_or_slides_round_a_bowl_keeps_its_energy() {
    // Each starts from rest against the wall, well up the side.
    let shapes = [
        (circle(0.0, -5.0, 0.5), 0.0),
        (circle(0.0, -5.0, 0.5), 2.0),
        (rect(0.0, 0.25 - f64::sqrt(5.5 * 5.5 - 1.0), 2.0, 0.5), 0.0),
        (capsule([-1.4, -4.8], [1.4, -4.8], 0.5), 0.0),
    ];
    for (shape, friction) in shapes {
        for restitution in [0.0, 1.0] {
            let settings = bowl().with_gravity(DOWN).with_rotation(true).with_friction(friction);
            let body = carried(&shape, 70.0, DVec2::ZERO);
            let mut world = World::new(settings.with_restitution(restitution), [body]).unwrap();
            let start = world.energy();
            for second in 1..=60 {
                world.advance_to(f64::from(second)).unwrap();
                // The drop to the bottom is worth about 33.
                let change = (world.energy() - start) / 33.0;
                assert!(
                    change.abs() < 2e-3,
                    "{change} at {second} s: {shape:?}, e = {restitution}"
                );
                assert_eq!(world.relations(), [Relation::Touching]);
            }
        }
    }
}

#[test]
#[ignore = "a long run"]
fn a_ball_that_just_fits_cannot_hang_the_clock() {
    for solver in [Solver::Exact, Solver::Stepped] {
        for gravity in [DVec2::ZERO, DOWN] {
            let ball = circle(0.0, 0.0, 5.5).with_velocity(v(1.0, 0.5));
            let world = run(bowl().with_solver(solver).with_gravity(gravity), [ball], 2.0);
            assert_eq!(world.relations(), [Relation::Touching]);
            assert!(velocities(&world)[0].length() < 1.2, "{:?}", velocities(&world));
        }
    }
}
