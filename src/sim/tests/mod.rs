//! Edits, the books and the timeline.

mod machines;
mod processors;
mod sleep;

use glam::DVec2;
use rand::rngs::Xoshiro256PlusPlus as Rng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::geometry::{Relation, Shape};

fn ball(x: f64, y: f64) -> Body {
    Body::new(Shape::circle(0.5).unwrap(), DVec2::new(x, y))
}

fn gas(settings: Settings, count: u32) -> World {
    let side = f64::from(count).sqrt().ceil();
    let body = |k: u32| {
        let k = f64::from(k);
        ball(1.0 + 2.0 * (k % side), 1.0 + 2.0 * (k / side).floor())
            .with_velocity(DVec2::from_angle(k * k) * 5.0)
    };
    World::new(settings.with_walls(DVec2::ZERO, DVec2::splat(2.0 * side)), (0..count).map(body))
        .unwrap()
}

fn every_kind_of_world() -> [Settings; 5] {
    let (plain, down) = (Settings::default(), DVec2::new(0.0, -10.0));
    [
        plain,
        plain.with_restitution(0.8),
        plain.with_restitution(0.4).with_gravity(down),
        plain.with_restitution(0.5).with_gravity(down).with_friction(0.4).with_rotation(true),
        plain.with_restitution(0.9).with_solver(Solver::Textbook),
    ]
}

fn unobserved() -> impl Observer {
    |_: &Impact| {}
}

fn random_edits(rng: &mut Rng, world: &World) -> Vec<Edit> {
    let (index, to) = (
        rng.random_range(0..world.count()),
        DVec2::new(rng.random_range(1.0..9.0), rng.random_range(1.0..9.0)),
    );
    match (world.held(), rng.random_range(0..12)) {
        (Some(_), 0..4) => vec![Edit::Release(Some(to))],
        (Some(_), _) => vec![Edit::Carry { to, velocity: DVec2::X }],
        (_, 0) => vec![Edit::Add(vec![ball(to.x, to.y)]), Edit::Remove(index)],
        (_, 1) => vec![Edit::Set(index, world.body(index).with_velocity(to).with_mass(3.0))],
        (_, 2) => vec![Edit::Lift(Hold { index, solid: rng.random() })],
        (_, 3) => vec![Edit::Configure(world.settings().with_dt(rng.random_range(0.01..0.03)))],
        _ => Vec::new(),
    }
}

#[test]
#[ignore = "a long run"]
fn rewinding_and_replaying_gives_the_same_bits_across_edits() {
    for (seed, settings) in (0..).zip(every_kind_of_world()) {
        let mut rng = Rng::seed_from_u64(seed);
        let mut timeline = Timeline::new(gas(settings, 64), DEFAULT_BOUND);
        let mut seen = Vec::new();
        for frame in 1..=150 {
            timeline.play_to(f64::from(frame) * 0.05, &mut unobserved());
            random_edits(&mut rng, timeline.world())
                .into_iter()
                .for_each(|edit| timeline.edit(edit).unwrap());
            seen.push((
                timeline.world().time(),
                timeline.world().motions().to_vec(),
                timeline.world().collisions(),
            ));
        }
        for _ in 0..40 {
            let (time, motions, collisions) = &seen[rng.random_range(0..seen.len())];
            assert!(timeline.go_to(*time, &mut unobserved()));
            let world = timeline.world();
            assert!(
                world.motions() == motions && world.collisions() == *collisions,
                "seed {seed} at {time}"
            );
        }
    }
}

#[test]
fn an_edit_in_the_past_starts_a_new_future() {
    let mut timeline = Timeline::new(gas(Settings::default(), 16), DEFAULT_BOUND);
    timeline.play_to(2.0, &mut unobserved());
    timeline.edit(Edit::Remove(0)).unwrap();
    timeline.play_to(3.0, &mut unobserved());
    timeline.go_to(1.0, &mut unobserved());
    timeline.edit(Edit::Add(vec![ball(4.0, 4.0)])).unwrap();
    assert_eq!(timeline.end(), 1.0);
    timeline.play_to(3.0, &mut unobserved());
    assert_eq!(timeline.world().count(), 17);
}

#[test]
fn a_long_run_stays_within_its_bound_and_can_still_go_back() {
    let bound = 400 << 10;
    let mut timeline = Timeline::new(gas(Settings::default(), 100), bound);
    let mut early = Vec::new();
    for second in 1..=600 {
        timeline.play_to(f64::from(second) * 3.0, &mut unobserved());
        assert!(timeline.bytes() <= bound + (200 << 10), "{} bytes", timeline.bytes());
        if second == 100 {
            early = timeline.world().motions().to_vec();
        }
    }
    timeline.go_to(300.0, &mut unobserved());
    assert_eq!(timeline.world().motions(), early);
}

#[test]
fn the_books_balance() {
    for (seed, settings) in (0..).zip(&every_kind_of_world()[..4]) {
        let mut rng = Rng::seed_from_u64(seed);
        let mut world = gas(*settings, 36);
        for frame in 1..=40 {
            world.advance_to(f64::from(frame) * 0.05).unwrap();
            random_edits(&mut rng, &world).iter().for_each(|edit| world.apply(edit).unwrap());
        }
        let accounts = world.accounts(&world.totals());
        let (start, rest) = (accounts[0].1, accounts[7].1);
        let allowed = if settings.gravity == DVec2::ZERO { 1e-12 } else { 2e-3 };
        assert!(
            rest.energy.abs() < allowed * start.energy && rest.momentum.length() < 1e-9,
            "seed {seed}: {accounts:?}"
        );
    }
}

#[test]
fn a_push_moves_others_and_stops_at_the_wall() {
    let settings = Settings::default().with_walls(DVec2::ZERO, DVec2::new(10.0, 1.0));
    let mut world = World::new(settings, [1.0, 3.0, 5.0].map(|x| ball(x, 0.5))).unwrap();
    world.apply(&Edit::Lift(Hold { index: 0, solid: true })).unwrap();
    for _ in 0..3 {
        world.apply(&Edit::Carry { to: DVec2::new(50.0, 0.5), velocity: DVec2::ZERO }).unwrap();
    }
    let xs: Vec<f64> = world.bodies().map(|body| body.position().x).collect();
    assert!(xs.iter().zip([7.5, 8.5, 9.5]).all(|(got, want)| (got - want).abs() < 0.05), "{xs:?}");
}

fn segment(a: DVec2, b: DVec2) -> Body {
    Body::new(Shape::segment(a, b).unwrap(), DVec2::ZERO).with_kind(Kind::Fixed)
}

/// Takes the first body in a solid hand, and carries it toward a point.
fn pushed(settings: Settings, bodies: impl IntoIterator<Item = Body>, to: DVec2) -> World {
    let mut world = World::new(settings, bodies).unwrap();
    world.apply(&Edit::Lift(Hold { index: 0, solid: true })).unwrap();
    for _ in 0..6 {
        world.apply(&Edit::Carry { to, velocity: DVec2::ZERO }).unwrap();
    }
    world
}

#[test]
fn a_push_takes_nothing_through_a_segment() {
    let corridor = Settings::default().with_walls(DVec2::ZERO, DVec2::new(20.0, 1.0));
    let across = |x: f64| segment(DVec2::new(x, 0.0), DVec2::new(x, 1.0));
    // The hand is a ball, or a segment whose position is 1 to the left of it.
    for (hand, stop) in [(ball(1.0, 0.5), 7.5), (across(1.0), 7.0)] {
        let to = hand.position() + DVec2::X * 15.0;
        let world = pushed(corridor, [hand, ball(3.0, 0.5), ball(5.0, 0.5), across(10.0)], to);
        let xs: Vec<f64> = world.bodies().map(|body| body.position().x).collect();
        assert!(
            xs.iter().zip([stop, 8.5, 9.5]).all(|(got, want)| (got - want).abs() < 0.05),
            "{xs:?}"
        );
    }
}

#[test]
fn a_carried_polygon_follows_the_hand_as_far_as_the_arena() {
    let corners = [[10.0, 0.0], [13.0, 0.0], [10.0, 1.0]].map(DVec2::from);
    let body = Body::new(Shape::polygon(&corners).unwrap(), DVec2::new(-11.0, 0.0));
    let arena = Settings::default().with_arena(DVec2::ZERO, 5.0);
    for (to, stop) in [(-9.0, -9.0), (50.0, -8.0)] {
        let world = pushed(arena, [body.clone()], DVec2::X * to);
        assert!(world.body(0).position().distance(DVec2::X * stop) < 1e-12, "{:?}", world.body(0));
    }
}

#[test]
fn the_books_balance_in_an_arena() {
    let capsule = Shape::capsule(DVec2::X, DVec2::new(1.5, 0.0), 0.2).unwrap();
    for settings in every_kind_of_world() {
        let start = gas(settings, 36);
        let bodies = start.bodies().map(|body| body.with_shape(capsule));
        let mut world = World::new(settings.with_arena(DVec2::splat(6.5), 9.0), bodies).unwrap();
        world.advance_to(3.0).unwrap();
        let accounts = world.accounts(&world.totals());
        let (start, rest) = (accounts[0].1, accounts[7].1);
        let allowed = if settings.gravity == DVec2::ZERO { 1e-12 } else { 2e-3 };
        assert!(accounts[1].1.momentum != DVec2::ZERO);
        assert!(
            rest.energy.abs() < allowed * start.energy && rest.momentum.length() < 1e-9,
            "{accounts:?}"
        );
    }
}

#[test]
fn exact_takes_the_world_back_when_an_edit_allows_it() {
    let falling =
        Settings::default().with_gravity(DVec2::NEG_Y).with_walls(DVec2::ZERO, DVec2::splat(9.0));
    let mut world =
        World::new(falling, [ball(1.0, 0.5).with_velocity(DVec2::X), ball(5.0, 5.0)]).unwrap();
    world.advance_to(1.0).unwrap();
    world.apply(&Edit::Add(vec![ball(7.0, 5.0)])).unwrap();
    world.advance_to(1.5).unwrap();
    assert_eq!(world.handover().map(Warning::kind), Some(WarningKind::Resting));
    assert_eq!(world.restarted().solver(), Solver::Exact);
    world.apply(&Edit::Remove(0)).unwrap();
    world.advance_to(2.0).unwrap();
    assert_eq!((world.solver(), world.warnings()), (Solver::Exact, &[][..]));
}

#[test]
fn a_resting_ball_shows_its_contact_until_it_is_knocked_off_and_the_books_hold_its_weight() {
    for solver in [Solver::Exact, Solver::Stepped] {
        let falling = Settings::default().with_gravity(DVec2::NEG_Y).with_solver(solver);
        let ledge = segment(DVec2::new(-0.1, 0.0), DVec2::new(0.1, 0.0));
        let from_below = ball(0.7, -9.0).with_velocity(DVec2::Y * 9.0);
        let mut world = World::new(falling, [ball(0.0, 0.5), ledge, from_below]).unwrap();
        world.advance_to(0.5).unwrap();
        assert!(
            matches!(world.loads().collect::<Vec<_>>()[..], [(point, _)] if point.length() < 1e-4)
        );
        world.advance_to(1.5).unwrap();
        assert_eq!((world.loads().count(), world.solver()), (0, solver));
        let unexplained = world.accounts(&world.totals())[7].1;
        assert!(unexplained.momentum.length() + unexplained.energy.abs() < 1e-9, "{unexplained:?}");
    }
}

#[test]
fn a_step_that_runs_away_is_dropped() {
    // No file can hold this speed, but bodies of wildly different sizes can drive each other to it.
    let runaway = ball(0.0, 0.0).with_spin(1e170).settled();
    let settings = Settings::default().with_solver(Solver::Stepped).with_gravity(-DVec2::Y);
    let settings = settings.with_walls(DVec2::new(-9.0, -0.5), DVec2::splat(9.0));
    let mut world = World::starting(settings, vec![runaway].into());
    world.advance_to(1.0).unwrap();
    let overflows = |warning: &Warning| warning.kind() == WarningKind::Overflow;
    assert!(world.warnings().iter().any(overflows), "{:?}", world.warnings());
    assert_eq!(world.body(0).position().x, 0.0);
    assert_eq!(world.relations(), [Relation::Touching]);
}
