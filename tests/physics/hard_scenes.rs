//! The scenes on which solvers of lasting contact are known to fail.

use std::f64::consts::PI;

use super::*;

fn rough() -> Settings {
    room().with_walls(v(-20.0, 0.0), v(40.0, 80.0)).with_restitution(0.0).with_friction(0.6)
}

/// Runs with no overlap and no alarm on the way.
#[track_caller]
fn watched(settings: Settings, bodies: &[Body], time: f64) -> World {
    let mut world = World::new(settings, bodies.to_vec()).unwrap();
    for look in 1..=300 {
        world.advance_to(time * f64::from(look) / 300.0).unwrap();
        let overlaps = |(body, relation): (Body, Relation)| {
            body.kind() == Kind::Dynamic && relation > Relation::Touching
        };
        assert!(!world.bodies().zip(world.relations()).any(overlaps), "at {}", world.time());
    }
    assert_eq!(guards(&world), []);
    world
}

#[track_caller]
fn assert_stands(settings: Settings, bodies: &[Body], places: &[DVec2], within: f64) {
    let world = watched(settings, bodies, 10.0);
    assert_near(&positions(&world), places, within);
    assert!(velocities(&world).iter().all(|&it| it == DVec2::ZERO), "it is not at rest");
}

fn places(bodies: &[Body]) -> Vec<DVec2> {
    bodies.iter().map(Body::position).collect()
}

#[test]
fn a_million_to_one_rests() {
    let bodies = [rect(0.0, 0.5, 1.0, 1.0), rect(0.1, 1.6, 1.0, 1.0).with_mass(1e6)];
    assert_stands(rough(), &bodies, &[v(0.0, 0.5), v(0.1, 1.5)], 1e-3);
}

/// A small error in the landing would leave a tall one rocking.
#[test]
fn crooked_towers_of_thirty_to_sixty_stand() {
    for count in [30, 41, 52, 60] {
        let tower = |pitch: f64| -> Vec<Body> {
            (0..count)
                .map(|k| rect(0.05 * f64::from(k % 2), 0.5 + pitch * f64::from(k), 1.0, 1.0))
                .collect()
        };
        assert_stands(rough(), &tower(1.01), &places(&tower(1.0)), 5e-3);
    }
}

#[test]
fn an_arch_bears_a_load() {
    let corner =
        |radius: f64, k: u32| (DVec2::from_angle(PI * f64::from(k) / 15.0) * radius).to_array();
    let stone =
        |k| polygon(&[corner(4.0, k), corner(5.0, k), corner(5.0, k + 1), corner(4.0, k + 1)]);
    let top = corner(5.0, 7)[1];
    let bodies: Vec<Body> =
        (0..15).map(stone).chain([rect(0.0, top + 0.4, 0.8, 0.8).with_mass(0.5)]).collect();
    assert_stands(rough(), &bodies, &places(&bodies), 1e-3);
}

#[test]
fn a_house_of_cards_stands() {
    let ((sin, cos), thickness) = (20_f64.to_radians().sin_cos(), 0.01);
    let (width, height) = (sin + thickness * cos, cos + thickness * sin);
    let (pitch, mut cards) = (2.0 * width + 0.1, Vec::new());
    for (row, k) in (0..4).flat_map(|row| (0..4 - row).map(move |k| (row, k))) {
        let x = (f64::from(k) + f64::from(row) / 2.0) * pitch;
        let y = f64::from(row) * (height + thickness + 2e-4);
        let leaning = |side: f64| {
            rect(x + side * width / 2.0, y + height / 2.0, thickness, 1.0).with_angle(side * 20.0)
        };
        cards.extend([-1.0, 1.0].map(leaning));
        if k < 3 - row {
            cards.push(rect(
                x + pitch / 2.0,
                y + height + thickness / 2.0 + 1e-4,
                pitch - 0.001,
                thickness,
            ));
        }
    }
    assert_stands(rough().with_friction(0.8), &cards, &places(&cards), 2e-3);
}

/// Each comes to lean on the next. When the last lies flat, they all drop in a wave that runs back.
#[test]
fn double_dominoes_fall_twice() {
    let domino =
        |k| rect(f64::from(k), 0.5, 0.25, 1.0).with_spin(if k == 0 { -200.0 } else { 0.0 });
    let world = watched(rough(), &(0..15).map(domino).collect::<Vec<_>>(), 20.0);
    for body in world.bodies() {
        assert!((body.position().y - 0.125).abs() < 1e-3, "one ends at {}", body.position());
    }
}

#[test]
#[ignore = "a long run"]
fn a_heavy_ball_drives_no_grain_through_a_thin_floor() {
    for (seed, mut rng) in seeds(5) {
        let grain = |k: u32| {
            let x = f64::from(k % 12) * 0.25 - 1.375 + rng.random_range(-0.02..0.02);
            circle(x, f64::from(k / 12) * 0.25 + 0.125, 0.1).with_mass(0.03)
        };
        let mut bodies: Vec<Body> = (0..96).map(grain).collect();
        bodies.push(circle(0.0, 12.0, 1.4).with_mass([300.0, 3e3, 3e4][seed.min(2) as usize]));
        bodies.push(segment([-1.5, 0.0], [1.5, 0.0]));
        bodies.extend([-1.5, 1.5].map(|x| segment([x, 0.0], [x, 40.0])));
        let settings =
            Settings::default().with_gravity(DOWN).with_friction(0.3).with_restitution(0.2);
        let world = watched(settings, &bodies, 2.5);
        let is_inside = |at: &DVec2| at.x.abs() < 1.401 && at.y > 0.099;
        assert!(positions(&world)[..97].iter().all(is_inside), "seed {seed}");
    }
}
