//! An island that has settled is at rest, and nothing else is.

use super::*;

/// A heap of boxes that falls on a floor, with room to its right. All lengths are `scale`
/// times as long.
fn pile(scale: f64, others: impl IntoIterator<Item = Body>) -> World {
    shuffled_pile(0, scale, others)
}

/// The same, with the boxes at other angles for each `seed`.
fn shuffled_pile(seed: u32, scale: f64, others: impl IntoIterator<Item = Body>) -> World {
    let settings = Settings::default().with_solver(Solver::Stepped).with_rotation(true);
    let settings = settings.with_friction(0.6).with_restitution(0.1);
    let settings = settings.with_gravity(DVec2::new(0.0, -10.0) * scale);
    let shapes = [Shape::rect(scale, 0.6 * scale), Shape::rect(0.8 * scale, 0.8 * scale)];
    let body = |k: u32| {
        let place = DVec2::new(f64::from(k % 24) * 1.3 + 1.0, f64::from(k / 24) * 1.3 + 1.0);
        let angle = f64::from(k * k + seed * (k + 1));
        Body::new(shapes[k as usize % 2].unwrap(), place * scale).with_angle(angle)
    };
    let bodies = (0..120).map(body).chain(others);
    World::new(settings.with_walls(DVec2::ZERO, DVec2::splat(60.0 * scale)), bodies).unwrap()
}

fn played(world: World, time: f64) -> Timeline {
    let mut timeline = Timeline::new(world, DEFAULT_BOUND);
    timeline.play_to(time, &mut unobserved());
    timeline
}

/// How far the fastest body that may sleep would go in a second, at a scale of 1.
const CREEP: f64 = 0.01;

fn furthest_apart(a: &[Motion], b: &[Motion]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.position.distance(b.position)).fold(0.0, f64::max)
}

#[test]
#[ignore = "a long run"]
fn a_settled_pile_rests_where_it_stands_at_any_scale_with_or_without_a_timeline() {
    for scale in [1.0, 1e-2, 1e3] {
        let (timeline, mut alone) = (played(pile(scale, []), 30.0), pile(scale, []));
        alone.advance_to(30.0).unwrap();
        assert!(alone.is_asleep(), "it is still moving at a scale of {scale}");
        assert!(alone.motions().iter().all(|it| (it.velocity, it.spin) == (DVec2::ZERO, 0.0)));
        assert_eq!(timeline.world().motions(), alone.motions());
    }
}

#[test]
#[ignore = "a long run"]
fn nearly_every_heap_of_boxes_falls_asleep() {
    let sleeps = |&seed: &u32| played(shuffled_pile(seed, 1.0, []), 20.0).world().is_asleep();
    let asleep = (1..=10).filter(sleeps).count();
    assert!(asleep >= 9, "{asleep} of 10");
}

#[test]
fn the_books_balance_through_a_long_sleep_and_a_rewind_gives_the_same_bits() {
    let mut timeline = played(pile(1.0, []), 1000.0);
    let end = timeline.world().clone();
    let (_, unexplained) = end.accounts(&end.totals()).pop().unwrap();
    assert!(unexplained.momentum.length() < 1e-5 && end.warnings().is_empty(), "{unexplained:?}");

    timeline.go_to(0.5, &mut unobserved());
    assert!(!timeline.world().is_asleep());
    timeline.go_to(1000.0, &mut unobserved());
    assert_eq!(timeline.world().motions(), end.motions());
}

#[test]
fn an_edit_wakes_it_gently() {
    let mut timeline = played(pile(1.0, []), 30.0);
    assert!(timeline.world().is_asleep());
    let before = timeline.world().motions().to_vec();
    timeline.edit(Edit::Add(vec![ball(50.0, 5.5)])).unwrap();
    timeline.play_to(30.5, &mut unobserved());
    let (world, after) = (timeline.world(), timeline.world().motions());
    assert!(!world.is_asleep() && (after[120].position.y - 4.25).abs() < 1e-9);
    assert!(furthest_apart(&before, after) < CREEP / 2.0);
}

#[test]
fn a_ball_that_rolls_bounces_or_spins_keeps_it_awake() {
    let rolling = ball(50.0, 0.5).with_velocity(DVec2::X * 0.05);
    let spinning = ball(50.0, 0.5).with_spin(5.0).with_friction(0.0);
    for restless in [rolling, ball(50.0, 1.75).with_restitution(1.0), spinning] {
        assert!(!played(pile(1.0, [restless]), 30.0).world().is_asleep());
    }
}

#[test]
fn a_ball_that_rolls_slowly_beside_a_box_leaves_it_at_rest() {
    let block = Body::new(Shape::rect(1.0, 1.0).unwrap(), DVec2::new(10.0, 0.5));
    let rolling = ball(11.001, 0.5).with_velocity(DVec2::X * 6e-4);
    let mut world = World::new(*pile(1.0, []).settings(), [block, rolling]).unwrap();
    world.advance_to(2.0).unwrap();
    assert_eq!(world.islands().unwrap().resting_bodies(), 1);
    assert!((world.motions()[1].velocity.x - 4e-4).abs() < 1e-6);
}

#[test]
fn a_ball_that_is_starting_to_roll_off_another_is_not_frozen() {
    let boxes = (0..120).map(|k| {
        Body::new(Shape::rect(1.0, 1.0).unwrap(), DVec2::new(f64::from(k) * 1.5 + 1.0, 0.5))
    });
    let dome = Body::new(Shape::circle(10.0).unwrap(), DVec2::new(200.0, 10.0));
    let bodies = boxes.chain([dome.with_kind(Kind::Fixed), ball(200.001, 20.5)]);
    let settings = pile(1.0, []).settings().with_walls(DVec2::ZERO, DVec2::splat(300.0));
    let timeline = played(World::new(settings, bodies).unwrap(), 20.0);
    assert!(timeline.world().motions()[121].position.y < 1.0);
}
