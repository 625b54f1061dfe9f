//! Segments, capsules and polygons in impacts whose outcome is known on paper.

use super::*;

const BOTH: [(Solver, f64); 2] = [(Solver::Exact, 1e-13), (Solver::Stepped, 1e-9)];
const TRIANGLE: [[f64; 2]; 3] = [[0.0, 0.0], [3.0, 0.0], [0.0, 3.0]];

/// The times of a run's impacts.
fn impact_times(settings: Settings, bodies: impl IntoIterator<Item = Body>, time: f64) -> Vec<f64> {
    let (mut world, mut times) = (World::new(settings, bodies).unwrap(), Vec::new());
    world.advance_with(time, |impact| times.push(impact.time)).unwrap();
    times
}

#[test]
fn a_ball_hits_the_end_of_a_segment_or_a_capsule() {
    let (top, bottom) = ([0.0, 0.0], [0.0, -3.0]);
    for (radius, post) in [(1.0, segment(top, bottom)), (0.25, fixed(capsule(top, bottom, 0.75)))] {
        for (solver, within) in BOTH {
            let ball = circle(-5.0, 0.6, radius).with_velocity(v(1.0, 0.0));
            let world = run(elastic().with_solver(solver), [ball, post.clone()], 5.2);
            assert_near(&positions(&world)[..1], &[v(-1.08, 1.56)], within);
            assert_near(&velocities(&world)[..1], &[v(-0.28, 0.96)], within);
        }
    }
}

#[test]
fn every_solver_bounces_a_ball_off_the_side_of_a_segment_far_from_its_middle() {
    for solver in [Solver::Exact, Solver::Stepped, Solver::Textbook] {
        for side in [1.0, -1.0] {
            let ball = circle(8.0, 2.0 * side, 0.5).with_velocity(v(0.25, -side));
            let world =
                run(elastic().with_solver(solver), [ball, segment([-10.0, 0.0], [10.0, 0.0])], 3.0);
            assert_near(&velocities(&world)[..1], &[v(0.25, side)], 1e-14);
        }
    }
}

#[test]
fn a_shape_is_not_taken_for_its_mirror_image() {
    // From the left the ball meets an upright side, and from the right a slope of 45°.
    let wedge = fixed(polygon(&TRIANGLE));
    for (solver, within) in BOTH {
        for (x, speed, want) in [(-3.0, 1.0, v(-1.0, 0.0)), (6.0, -1.0, v(0.0, 1.0))] {
            let ball = circle(x, 1.5, 0.25).with_velocity(v(speed, 0.0));
            for bodies in [[ball.clone(), wedge.clone()], [wedge.clone(), ball]] {
                let world = run(elastic().with_solver(solver), bodies, 6.0);
                assert_near(&[velocities(&world).into_iter().sum()], &[want], within);
            }
        }
        // Its right angle reaches the left wall after 2 s, and its tip the right wall 7 s later.
        let settings = elastic().with_solver(solver).with_walls(v(-2.0, -9.0), v(8.0, 9.0));
        let times = impact_times(settings, [polygon(&TRIANGLE).with_velocity(v(-1.0, 0.0))], 10.0);
        assert_near(&[v(times[0], times[1])], &[v(2.0, 9.0)], within);
    }
}

#[test]
fn a_triangle_turns_about_its_centroid() {
    // Its centroid is (1, 1) and its inertia equals its mass, so a lever of 1 gives an impulse of 2/3.
    for corners in [TRIANGLE, [TRIANGLE[2], TRIANGLE[1], TRIANGLE[0]]] {
        let bodies = [circle(-1.5, 2.0, 0.5).with_velocity(v(1.0, 0.0)), polygon(&corners)];
        let world = run(elastic().with_rotation(true), bodies, 1.1);
        assert_near(&velocities(&world), &[v(1.0 / 3.0, 0.0), v(2.0 / 3.0, 0.0)], 1e-9);
        assert!((world.get(1).unwrap().spin().to_radians() + 2.0 / 3.0).abs() < 1e-9);
        assert!((world.angular_momentum() + 2.0).abs() < 1e-9);
    }
}

#[test]
fn a_spinning_body_swings_its_origin_round_its_centroid() {
    let body = polygon(&TRIANGLE).with_velocity(v(2.0, 0.0)).with_spin(90.0);
    let body = run(elastic().with_rotation(true), [body], 1.0).get(0).unwrap();
    assert_near(&[body.centroid(), body.position()], &[v(3.0, 1.0), v(4.0, 0.0)], 1e-12);
}

#[test]
fn energy_and_angular_momentum_are_taken_at_the_centroid() {
    // Turned a quarter about its origin, the triangle has its centroid at (−1, 1).
    let body = polygon(&TRIANGLE).with_angle(90.0).with_mass(2.0).with_velocity(v(0.0, 3.0));
    let world = World::new(elastic().with_gravity(DOWN), [body]).unwrap();
    assert_eq!((world.energy(), world.angular_momentum()), (9.0 + 20.0, -6.0));
}

#[test]
fn a_capsule_has_the_inertia_of_a_bar_and_two_half_discs() {
    // A 2 × 2 bar has 8/3. Two half discs of radius 1, each centred 1 + 4/3π out, have 3π/2 + 8/3.
    let (pi, shape) =
        (std::f64::consts::PI, Shape::capsule(v(4.0, 1.0), v(6.0, 1.0), 1.0).unwrap());
    let body = Body::new(shape, DVec2::ZERO).with_spin(1.0_f64.to_degrees());
    assert_eq!(body.mass(), 4.0 + pi);
    let world = World::new(elastic().with_rotation(true), [body]).unwrap();
    assert!((world.angular_momentum() - (16.0 / 3.0 + 1.5 * pi)).abs() < 1e-14);
}

#[test]
fn a_coordinate_that_does_not_move_stays_as_it_was_typed() {
    let shape = polygon(&[[0.1, 0.2], [1.3, 0.1], [0.2, 1.7]]).shape();
    for solver in [Solver::Exact, Solver::Stepped, Solver::Textbook] {
        let body = Body::new(shape, v(0.3, 0.1)).with_angle(10.0).with_velocity(v(1.0, 0.0));
        assert_eq!(positions(&run(elastic().with_solver(solver), [body], 1.0))[0].y, 0.1);
    }
}

#[test]
fn a_polygon_with_a_rectangles_corners_moves_like_it() {
    let corners = [[1.0, 0.5], [1.0, -0.5], [-1.0, -0.5], [-1.0, 0.5]];
    let others = [
        circle(-4.0, 0.9, 0.5).with_velocity(v(3.0, 0.0)),
        rect(4.0, 1.0, 1.0, 1.0).with_velocity(v(-1.0, 0.0)).with_angle(20.0),
    ];
    let boxed = elastic().with_walls(v(-6.0, -4.0), v(6.0, 4.0));
    for (settings, within) in [
        (boxed, 1e-11),
        (boxed.with_gravity(DOWN), 1e-11),
        (boxed.with_rotation(true).with_dt(1e-4), 1e-6),
    ] {
        let [of_box, of_polygon] = [rect(0.0, 0.0, 2.0, 1.0), polygon(&corners)].map(|twin| {
            run(settings, [twin.with_angle(35.0)].into_iter().chain(others.clone()), 4.0)
        });
        assert!(of_box.collisions() >= 2);
        assert_near(&positions(&of_polygon), &positions(&of_box), within);
    }
}

#[test]
fn every_shape_lands_on_every_other_at_the_time_that_a_fall_takes() {
    // Each shape reaches exactly 1 up and 1 down from its origin, straight above and below it.
    let shapes = [
        circle(0.0, 0.0, 1.0),
        rect(0.0, 0.0, 3.0, 2.0),
        capsule([0.0, -0.5], [0.0, 0.5], 0.5),
        capsule([-1.0, 0.0], [2.0, 0.0], 1.0),
        polygon(&[[0.0, -1.0], [2.0, 0.0], [0.0, 1.0], [-1.0, 0.5]]),
        polygon(&[[-1.0, -1.0], [2.0, -1.0], [1.0, 1.0], [-0.5, 1.0]]),
    ];
    let segments = [segment([-2.0, 1.0], [3.0, 1.0]), segment([0.0, 1.0], [1.0, -3.0])];
    for ground in shapes.iter().cloned().map(fixed).chain(segments) {
        for falling in &shapes {
            for degrees in [0.0, 17.3, 200.0] {
                let bodies = [carried(falling, 0.0, v(0.0, 7.0)), ground.clone()];
                let bodies = bodies.map(|body| carried(&body, degrees, v(3.0, -8.0)));
                let gravity = DVec2::from_angle(f64::to_radians(degrees)).rotate(DOWN);
                let times = impact_times(elastic().with_gravity(gravity), bodies, 1.001);
                assert!(
                    times.len() == 1 && (times[0] - 1.0).abs() < 1e-14,
                    "{times:?}: {falling:?} on {ground:?} at {degrees}°"
                );
            }
        }
    }
}

#[test]
fn a_joint_gives_one_bounce_to_any_shape() {
    let floor = [segment([-5.0, 0.0], [0.0, 0.0]), segment([0.0, 0.0], [5.0, 0.0])];
    let shapes = [
        circle(0.0, 0.5, 0.5),
        rect(0.5, 0.5, 1.0, 1.0),
        capsule([0.0, 0.25], [0.5, 1.0], 0.25),
        polygon(&[[0.0, 0.0], [0.75, 1.0], [-0.25, 1.0]]),
    ];
    for shape in shapes {
        for sideways in [0.0, 0.125, -0.5] {
            let velocity = v(sideways, -1.0);
            let body = carried(&shape, 0.0, velocity * -2.0).with_velocity(velocity);
            let world = run(elastic(), [body].into_iter().chain(floor.clone()), 3.0);
            assert_near(&velocities(&world)[..1], &[v(sideways, 1.0)], 1e-14);
            assert_eq!(world.collisions(), 1, "{shape:?}");
        }
    }
}

#[test]
fn a_tip_that_lands_in_a_valley_is_turned_by_both_sides() {
    let valley = [segment([-5.0, 1.0], [0.0, 0.0]), segment([0.0, 0.0], [5.0, 1.0])];
    let dart = polygon(&[[0.0, 0.0], [0.75, 1.0], [-0.25, 1.0]]);
    let velocity = v(0.05, -1.0);
    let dart = carried(&dart, 0.0, -velocity).with_velocity(velocity);
    let mut normals = Vec::new();
    let mut world = World::new(elastic(), [dart].into_iter().chain(valley)).unwrap();
    world.advance_with(2.0, |impact| normals.push(impact.normal)).unwrap();
    assert_near(&velocities(&world)[..1], &[-velocity], 1e-14);
    normals.sort_by(|a, b| a.x.total_cmp(&b.x));
    assert_near(&normals, &[v(-1.0, -5.0).normalize(), v(1.0, -5.0).normalize()], 1e-14);
}

#[test]
fn overlapped_shapes_are_moved_apart_and_not_through_a_segment() {
    let heap = (0..60).map(|k| {
        let shape = match k % 3 {
            0 => polygon(&[[5.0, 5.0], [6.0, 5.0], [5.0, 5.7]]),
            1 => capsule([5.0, 5.0], [5.5, 5.3], 0.2),
            _ => circle(5.0, 5.0, 0.3),
        };
        carried(&shape, 0.0, v(-5.0, -4.5))
    });
    let bodies = heap.chain([segment([-20.0, 0.0], [20.0, 0.0])]);
    let world = run(elastic().with_arena(DVec2::ZERO, 6.0), bodies, 0.01);
    assert_exact(&world);
    assert!(world.relations()[..60].iter().all(|&relation| relation <= Relation::Touching));
    assert!(world.bodies().take(60).all(|body| body.centroid().y > 0.0));
}

#[test]
fn impossible_shapes_are_refused_by_name() {
    let refusal = |settings, body| World::new(settings, [body]).unwrap_err().to_string();
    let moving = refusal(elastic(), segment([0.0, 0.0], [1.0, 0.0]).with_kind(Kind::Dynamic));
    assert!(moving.starts_with("kind of a segment must be \"fixed\""), "{moving}");
    assert!(
        refusal(elastic(), capsule([1.0, 1.0], [1.0, 1.0], 1.0))
            .starts_with("vertices must be two different")
    );
    assert!(
        refusal(elastic(), polygon(&[[0.0, 0.0], [1.0, 0.0], [0.0, 1e31]]))
            .starts_with("vertices must be")
    );
    assert!(
        refusal(elastic(), polygon(&[[0.0, 0.0], [1.0, 0.0], [0.5, 1e-16]])).contains("too thin")
    );
    let arena = refusal(elastic().with_arena(DVec2::ZERO, 0.0), circle(0.0, 0.0, 1.0));
    assert!(arena.starts_with("arena radius must be a number above zero"), "{arena}");
}

#[test]
fn a_box_that_is_wedged_against_the_end_of_a_segment_cannot_hang_the_clock() {
    // The ceiling, the left wall and the top of a post at its lower right corner all hold it.
    let settings = elastic().with_walls(v(0.0, -5.0), v(5.0, 1.0)).with_gravity(DOWN);
    let wedged = rect(0.5, 0.5, 1.0, 1.0).with_velocity(v(-1.0, 1.0));
    let world = run(settings, [wedged, segment([1.0, 0.0], [1.0, -1.0])], 0.1);
    assert!(warns_of(&world, "wedged"), "{:?}", world.warnings());
    assert!(world.collisions() < 100_000, "{}", world.collisions());
}
