//! Each warning that a run can give, and a scene that earns it.

use WarningKind::*;

use super::*;

fn stepped() -> Settings {
    elastic().with_solver(Solver::Stepped)
}

#[track_caller]
fn assert_warns(
    kind: WarningKind,
    settings: Settings,
    bodies: impl IntoIterator<Item = Body>,
    time: f64,
) -> World {
    let world = run(settings, bodies, time);
    assert!(kinds(&world).contains(&kind), "no {kind:?} in {:?}", world.warnings());
    assert!(world.energy().is_finite());
    world
}

#[test]
fn each_reason_to_hand_over() {
    let sliding = |x: f64, y: f64| [circle(x, y, 0.5).with_velocity(DVec2::X)];
    let row = [(-3.0, 2.0), (0.0, 0.0), (3.5, -0.5)]
        .map(|(x, speed)| circle(x, 0.0, 1.0).with_velocity(v(speed, 0.0)));
    let cramped = elastic().with_walls(v(-1.5, -1.5), v(1.5, 1.5));
    let worlds = [
        assert_warns(Resting, room(), sliding(0.0, 0.5), 1.0),
        assert_warns(Sliding, elastic().with_arena(DVec2::ZERO, 5.0), sliding(0.0, 4.5), 1.0),
        assert_warns(Collapse, elastic().with_restitution(0.02), row, 10.0),
        assert_warns(
            Crowded,
            cramped.with_gravity(DOWN).with_rotation(true),
            vec![circle(0.0, 0.0, 1.0).with_spin(9.0); 5],
            0.1,
        ),
    ];
    assert!(worlds.iter().all(|world| world.solver() == Solver::Stepped));
}

#[test]
fn overlaps_that_are_parted_and_those_that_cannot_be() {
    assert_warns(Depenetrated, elastic(), [circle(0.0, 0.0, 1.0), circle(1.0, 0.0, 1.0)], 0.1);
    let cramped = stepped().with_walls(v(-1.5, -1.5), v(1.5, 1.5));
    assert_warns(NoRoom, cramped, vec![circle(0.0, 0.0, 1.0); 5], 0.1);
    for solver in [Solver::Stepped, Solver::Textbook] {
        assert_warns(Heaped, cramped.with_solver(solver), vec![circle(0.0, 0.0, 1.0); 800], 0.02);
    }
}

#[test]
fn a_crowd_with_more_area_than_its_walls_is_given_up_on_for_good() {
    let crowd = (0..5000).map(|k| {
        circle(f64::from(k % 50) * 0.4, f64::from(k / 50) * 0.4, 0.5)
            .with_velocity(DVec2::from_angle(f64::from(k)))
    });
    let world =
        assert_warns(Heaped, elastic().with_walls(v(-0.5, -0.5), v(20.5, 40.5)), crowd, 0.2);
    let mut world = world;
    world
        .advance_with(0.4, |impact| assert_eq!(impact.second, tangency::sim::Party::Wall))
        .unwrap();
}

#[test]
fn a_wedge_under_either_solver() {
    for solver in BOTH {
        let tight = elastic().with_solver(solver).with_walls(v(-1.0, -9.0), v(1.0, 9.0));
        assert_warns(Wedged, tight, [circle(0.0, 0.0, 1.0).with_velocity(v(1.0, 0.5))], 0.1);
    }
}

#[test]
fn friction_that_jams_in_a_corner() {
    // With a friction of 1 or more, each wall's friction drives the ball into the other.
    let corner =
        elastic().with_friction(1.0).with_rotation(true).with_walls(DVec2::ZERO, v(9.0, 9.0));
    let ball = circle(1.5, 1.5, 0.5).with_velocity(v(-1.0, -1.0));
    let world = assert_warns(Unconverged, corner, [ball], 2.0);
    assert!(world.energy() <= 1.0);
}

#[test]
fn numbers_that_floats_cannot_hold() {
    assert_warns(TooSmall, elastic(), [circle(1e12, 0.0, 1e-3)], 0.1);
    assert_warns(
        SpinTooFast,
        elastic().with_rotation(true),
        [rect(0.0, 0.0, 1.0, 1.0).with_spin(1e15)],
        1.0,
    );
}

#[test]
fn settings_that_have_no_effect() {
    assert_warns(IdleSpin, elastic(), [rect(0.0, 0.0, 1.0, 1.0).with_spin(9.0)], 0.1);
    let textbook = elastic().with_solver(Solver::Textbook).with_friction(0.5);
    assert_warns(TextbookIgnores, textbook, [circle(0.0, 0.0, 1.0)], 0.1);
}

#[test]
fn an_error_of_over_one_percent_whatever_its_cause() {
    // Falling by the textbook's rule loses g²·dt/2 for each kilogram in each second.
    let falling = elastic().with_solver(Solver::Textbook).with_gravity(DOWN);
    assert_warns(SolverError, falling, [circle(0.0, 0.0, 0.5)], 1.0);
    assert_eq!(kinds(&run(falling.with_dt(1e-3), [circle(0.0, 0.0, 0.5)], 1.0)), []);
    // The wedge takes the energy of an elastic world.
    let tight = stepped().with_walls(v(-1.0, -9.0), v(1.0, 9.0));
    assert_warns(SolverError, tight, [circle(0.0, 0.0, 3.0).with_velocity(DVec2::X)], 0.1);
}
