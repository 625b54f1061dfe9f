//! Single impacts whose outcome is known on paper.

use super::*;

#[test]
fn unequal_masses_at_three_restitutions() {
    for e in [1.0, 0.5, 0.0] {
        let bodies = [
            circle(0.0, 0.0, 1.0).with_velocity(v(4.0, 0.0)).with_mass(3.0),
            circle(5.0, 0.0, 1.0),
        ];
        let world = run(elastic().with_restitution(e), bodies, 2.0);
        assert_near(&velocities(&world), &[v(3.0 - e, 0.0), v(3.0 + 3.0 * e, 0.0)], 1e-14);
        assert_eq!(world.collisions(), 1);
    }
}

#[test]
fn a_bounce_is_the_same_at_any_speed_and_far_from_the_origin() {
    let root = 3_f64.sqrt();
    for (speed, far, within) in
        [(1e-9, 0.0, 1e-14), (1.0, 0.0, 1e-14), (1e12, 0.0, 1e-14), (1.0, 1e9, 1e-6)]
    {
        let bodies = [
            circle(far, far, 1.0).with_velocity(v(2.0 * speed, 0.0)),
            circle(far + 5.0, far + 1.0, 1.0),
        ];
        let world = run(elastic(), bodies, 3.0 / speed);
        assert_near(
            &velocities(&world),
            &[v(0.5, -root / 2.0) * speed, v(1.5, root / 2.0) * speed],
            within * speed,
        );
        assert!((world.energy() / (2.0 * speed * speed) - 1.0).abs() < 1e-15);
    }
}

#[test]
fn sides_corners_and_mirrors_push_the_right_way() {
    let right = v(1.0, 0.0);
    for striker in
        [circle(0.0, 1.5, 0.5), rect(0.0, 1.5, 1.0, 1.0), rect(0.0, 1.5, 1.0, 1.0).with_angle(45.0)]
    {
        let world = run(elastic(), [striker.with_velocity(right), rect(4.0, 0.0, 2.0, 6.0)], 4.0);
        assert_near(&velocities(&world), &[DVec2::ZERO, right], 1e-14);
    }
    let corner = run(
        elastic(),
        [circle(-5.0, 1.6, 1.0).with_velocity(right), fixed(rect(0.0, 0.0, 2.0, 2.0))],
        6.0,
    );
    assert_near(&velocities(&corner)[..1], &[v(-0.28, 0.96)], 1e-14);
    let mirror = fixed(rect(0.0, 0.0, 6.0, 0.2).with_angle(45.0));
    let turned = run(elastic(), [circle(-5.0, 0.0, 0.5).with_velocity(right), mirror], 8.0);
    assert_near(&velocities(&turned)[..1], &[v(0.0, 1.0)], 1e-14);
}

#[test]
fn squares_that_meet_corner_to_corner_go_back_the_way_they_came() {
    let world = run(
        elastic(),
        [rect(0.0, 0.0, 1.0, 1.0).with_velocity(v(1.0, 1.0)), rect(3.0, 3.0, 1.0, 1.0)],
        4.0,
    );
    assert_near(&velocities(&world), &[DVec2::ZERO, v(1.0, 1.0)], 1e-14);
}

#[test]
fn a_sensor_classifies_and_does_not_push() {
    let bodies = [
        circle(-6.0, 0.0, 1.0).with_velocity(v(1.0, 0.0)),
        circle(0.0, 0.0, 3.0).with_kind(Kind::Sensor),
    ];
    let seen = [1.0, 2.0, 3.0, 4.0, 6.0]
        .map(|time| run(elastic(), bodies.clone(), time).relations()[0].to_string());
    assert_eq!(seen, ["separate", "touching", "overlapping", "touching", "contained"]);
}

#[test]
fn without_collide_only_the_walls_push() {
    let bodies = [circle(-2.0, 0.0, 1.0).with_velocity(v(1.0, 0.0)), circle(0.0, 0.0, 1.0)];
    for solver in [Solver::Exact, Solver::Stepped, Solver::Textbook] {
        let settings = elastic()
            .with_collide(false)
            .with_walls(v(-5.0, -5.0), v(5.0, 5.0))
            .with_solver(solver);
        assert_near(
            &velocities(&run(settings, bodies.clone(), 7.0)),
            &[v(-1.0, 0.0), DVec2::ZERO],
            1e-14,
        );
    }
}

#[test]
fn overlapped_bodies_part_with_their_velocities_unchanged() {
    let heap =
        (0..300).map(|k| if k % 2 == 0 { circle(0.0, 0.0, 0.5) } else { rect(0.0, 0.0, 1.0, 0.6) });
    let row = (0..12).map(|k| circle(f64::from(k) - 5.5, 0.0, 1.0));
    for (bodies, half) in [(heap.collect::<Vec<_>>(), 12.0), (row.collect(), 6.5)] {
        let world = run(elastic().with_walls(v(-half, -half), v(half, half)), bodies, 0.01);
        assert_exact(&world);
        assert_no_overlap(&world);
        assert_eq!(world.energy(), 0.0);
        assert!(warns_of(&world, "moved apart"));
    }
}

#[test]
fn bodies_with_no_room_are_reported() {
    let world =
        run(elastic().with_walls(v(-1.5, -1.5), v(1.5, 1.5)), vec![circle(0.0, 0.0, 1.0); 5], 1.0);
    assert!(warns_of(&world, "no room"));
    assert!(positions(&world).iter().all(|p| p.abs().max_element() <= 0.5));
}

#[test]
fn the_textbook_method_is_late_and_tunnels() {
    let settings = elastic().with_solver(Solver::Textbook).with_dt(0.01);
    let pair = [
        circle(0.0, 0.0, 1.0).with_velocity(v(1.0, 0.0)),
        circle(3.0, 0.0, 1.0).with_velocity(v(-1.0, 0.0)),
    ];
    assert_near(&positions(&run(settings, pair, 1.0)), &[v(0.02, 0.0), v(2.98, 0.0)], 1e-12);
    let bullet = [circle(-5.5, 0.0, 0.1).with_velocity(v(100.0, 0.0)), circle(0.0, 0.0, 0.1)];
    assert_eq!(run(settings, bullet, 1.0).collisions(), 0);
}

#[test]
fn impossible_values_are_refused_by_name() {
    let refusal = |settings, body| World::new(settings, [body]).unwrap_err().to_string();
    assert!(refusal(elastic(), circle(0.0, 0.0, 0.0)).starts_with("radius"));
    assert!(refusal(elastic(), circle(f64::NAN, 0.0, 1.0)).starts_with("position"));
    assert!(refusal(elastic().with_dt(0.0), circle(0.0, 0.0, 1.0)).starts_with("dt"));
    assert!(World::new(elastic(), []).unwrap().advance_to(f64::NAN).is_err());
}
