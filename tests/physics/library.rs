//! What a program can ask of a world, beyond running it.

use tangency::geometry::Epsilon;
use tangency::scene::Scene;
use tangency::sim::WarningKind;

use super::*;

#[test]
fn settings_give_back_what_they_were_given() {
    let settings = elastic()
        .with_solver(Solver::Textbook)
        .with_epsilon(Epsilon::ZERO)
        .with_gravity(DOWN)
        .with_restitution(0.25)
        .with_friction(0.5)
        .with_rotation(true)
        .with_collide(false)
        .with_dt(0.125)
        .with_walls(v(1.0, 2.0), v(3.0, 4.0));
    assert_eq!((settings.solver(), settings.epsilon()), (Solver::Textbook, Epsilon::ZERO));
    assert_eq!([settings.restitution(), settings.friction(), settings.dt()], [0.25, 0.5, 0.125]);
    assert_eq!((settings.gravity(), settings.rotation(), settings.collide()), (DOWN, true, false));
    assert_eq!(settings.walls(), Some((v(1.0, 2.0), v(3.0, 4.0))));
}

#[test]
fn a_warning_has_a_kind_and_a_time() {
    let settings =
        elastic().with_gravity(DOWN).with_restitution(0.0).with_walls(v(-5.0, 0.0), v(5.0, 9.0));
    let world = run(settings, [circle(0.0, 5.5, 0.5).with_velocity(DVec2::X)], 2.0);
    let [warning] = world.warnings() else { panic!("{:?}", world.warnings()) };
    assert_eq!((warning.kind(), warning.time()), (WarningKind::Resting, 1.0));
    assert!(warning.kind().hands_over());
}

#[test]
fn a_loaded_body_equals_the_same_body_built_in_code() {
    let text = "format = 1\n[[body]]\nshape = 'circle'\nradius = 1\nmass = 1\nposition = [2, 3]";
    let world = Scene::parse(text).unwrap().world();
    assert_eq!(world.get(0), Some(circle(2.0, 3.0, 1.0)));
    assert_ne!(world.get(0), Some(circle(2.0, 3.0, 1.0).with_friction(0.0)));
    assert_eq!(world.get(1), None);
}

#[test]
fn a_world_that_has_not_yet_taken_a_step_is_at_time_zero() {
    let world = run(elastic().with_solver(Solver::Textbook), [circle(0.0, 0.0, 1.0)], 0.001);
    assert_eq!(world.time().to_bits(), 0);
}
