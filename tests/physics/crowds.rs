//! Islands of thousands of bodies, which keep the same laws as those of a few.

use super::*;

/// Discs packed in rows, each of which has about three contacts of its own.
fn packed(columns: u32, rows: u32) -> (Settings, Vec<Body>) {
    let disc = |k: u32| {
        let (column, row) = (k % columns, k / columns);
        circle(
            f64::from(column) + 0.5 + f64::from(row % 2) / 2.0,
            0.5 + f64::from(row) * 0.75_f64.sqrt(),
            0.5,
        )
    };
    let walls = room().with_walls(DVec2::ZERO, v(f64::from(columns) + 0.5, 90.0));
    (walls.with_solver(Solver::Stepped).with_friction(0.5), (0..columns * rows).map(disc).collect())
}

/// For about 3,000 contacts and about 9,000.
const COLUMNS: [u32; 2] = [50, 150];

#[test]
#[ignore = "a long run"]
fn a_bed_of_thousands_takes_a_blow_and_reads_touching_throughout() {
    for columns in COLUMNS {
        let (settings, mut bodies) = packed(columns, 20);
        bodies.push(
            rect(20.0, 22.0, 3.0, 2.0)
                .with_mass(30.0)
                .with_angle(20.0)
                .with_velocity(v(2.0, -15.0)),
        );
        let mut world = World::new(settings.with_restitution(0.2), bodies).unwrap();
        let start = world.energy();
        for step in 1..=20 {
            world.advance_to(f64::from(step) / 15.0).unwrap();
            assert_no_overlap(&world);
            assert!(world.energy() < start * (1.0 + 1e-4), "{columns} columns, step {step}");
        }
        assert!(world.collisions() > 0 && world.warnings().is_empty(), "{:?}", world.warnings());
    }
}

#[test]
#[ignore = "a long run"]
fn thousands_of_mixed_shapes_read_touching_as_they_fall_into_a_pile() {
    let body = |k: u32| {
        let (x, y) = (
            f64::from(k % 100) * 1.2 + 0.7 + f64::from(k / 100 % 3) * 0.1,
            f64::from(k / 100) * 1.2 + 1.0,
        );
        if k.is_multiple_of(3) { rect(x, y, 0.9, 0.7) } else { circle(x, y, 0.45) }
    };
    let settings =
        room().with_walls(DVec2::ZERO, v(120.5, 40.0)).with_friction(0.5).with_restitution(0.3);
    let mut world = World::new(settings, (0..2000).map(body)).unwrap();
    for step in 1..=15 {
        world.advance_to(f64::from(step) / 5.0).unwrap();
        assert_no_overlap(&world);
    }
    assert_eq!(guards(&world), []);
}

#[test]
#[ignore = "a long run"]
fn a_hit_beside_a_bed_of_thousands_is_as_exact_as_one_alone() {
    for columns in COLUMNS {
        let (settings, bed) = packed(columns, 20);
        let pair =
            [circle(10.0, 60.7, 0.1).with_velocity(v(90.0, 0.0)), rect(30.0, 60.0, 0.05, 4.0)];
        let settings = settings.with_restitution(0.8);
        let want = velocities(&run(settings.with_solver(Solver::Exact), pair.clone(), 0.3));
        assert!(want[1].x > 10.0);
        assert_near(
            &velocities(&run(settings, pair.into_iter().chain(bed), 0.3))[..2],
            &want,
            1e-9,
        );
    }
}

#[test]
fn a_tall_pyramid_bears_its_weight_from_the_first_step() {
    let settings = room().with_walls(v(-5.0, 0.0), v(50.0, 50.0)).with_solver(Solver::Stepped);
    let mut world = World::new(settings.with_friction(0.6), pyramid(40)).unwrap();
    for step in 1..=30 {
        world.advance_to(f64::from(step) / 60.0).unwrap();
        assert_no_overlap(&world);
        assert_near(&positions(&world)[819..], &[v(19.5, 39.5)], 0.005);
    }
}

#[test]
#[ignore = "a long run"]
fn a_pyramid_of_thousands_stands_still() {
    let settings = room().with_walls(v(-5.0, 0.0), v(160.0, 160.0)).with_solver(Solver::Stepped);
    let start = pyramid(155);
    let world = run(settings.with_friction(0.6), start.clone(), 1.0);
    assert_near(&positions(&world), &start.iter().map(Body::position).collect::<Vec<_>>(), 1e-6);
    assert_eq!(kinds(&world), []);
}

#[test]
#[ignore = "a long run"]
fn a_wide_pile_comes_to_rest_and_reads_touching() {
    let mut rng = Rng::seed_from_u64(5);
    let disc = |k: u32| {
        let x = f64::from(k % 80) * 1.1 + rng.random_range(0.56..0.64);
        circle(x, f64::from(k / 80) * 1.1 + 0.6, 0.5)
    };
    let settings = room().with_walls(DVec2::ZERO, v(88.1, 30.0));
    let world = run(settings.with_friction(0.6).with_restitution(0.0), (0..1200).map(disc), 6.0);
    let mean = velocities(&world).iter().map(|it| it.length()).sum::<f64>() / 1200.0;
    assert!(mean < 1e-3, "the mean speed is {mean}");
    assert_no_overlap(&world);
}
