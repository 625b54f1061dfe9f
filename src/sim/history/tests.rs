//! Stand-ins for a timeline, and the bound on its memory.

use glam::DVec2;

use super::*;
use crate::geometry::{Epsilon, Shape};
use crate::sim::model::{Body, Hold, Impact, Observer, Settings, Solver};
use crate::sim::world::World;

fn gas(settings: Settings, side: u32) -> World {
    let body = |k: u32| {
        let place = DVec2::new(f64::from(k % side), f64::from(k / side)) * 2.0 + 1.0;
        Body::new(Shape::circle(0.5).unwrap(), place)
            .with_velocity(DVec2::from_angle(f64::from(k * k)) * 5.0)
    };
    let settings = settings.with_walls(DVec2::ZERO, DVec2::splat(2.0 * f64::from(side)));
    World::new(settings, (0..side * side).map(body)).unwrap()
}

#[test]
fn a_stand_in_has_the_same_future_whatever_is_done_to_it() {
    let falling = Settings::default().with_gravity(DVec2::NEG_Y * 10.0).with_restitution(0.4);
    for settings in [Settings::default(), falling, falling.with_solver(Solver::Stepped)] {
        let [mut real, mut copy] = [(); 2].map(|()| Timeline::new(gas(settings, 6), DEFAULT_BOUND));
        let (mut impacts, mut copy_impacts) = (0, 0);
        for frame in 1..=90 {
            let time = f64::from(frame) * 0.04;
            real.play_to(time, &mut |_: &Impact| impacts += 1);
            copy.play_to(time, &mut |_: &Impact| copy_impacts += 1);
            copy = copy.stand_in();
            // Only the lift and the release make the solver start afresh.
            let epsilon = Epsilon::new(time).unwrap();
            let edit = match frame % 30 {
                3 => Edit::Configure(real.world().settings().with_epsilon(epsilon)),
                10 => Edit::Lift(Hold { index: 3, solid: false }),
                11..15 => Edit::Carry { to: DVec2::splat(5.0 + time), velocity: DVec2::ZERO },
                15 => Edit::Release(None),
                _ => continue,
            };
            real.edit(edit.clone()).and(copy.edit(edit)).unwrap();
            assert_eq!(real.world().motions(), copy.world().motions(), "frame {frame}");
        }
        assert_eq!((real.world().motions(), impacts), (copy.world().motions(), copy_impacts));
    }
}

/// Counts the work, and abandons the run after some.
struct Impatient(u64);

impl Observer for Impatient {
    fn impact(&mut self, _: &Impact) {}

    fn should_stop(&mut self, work: u64) -> bool {
        self.0 += work;
        self.is_abandoned()
    }

    fn is_abandoned(&self) -> bool {
        self.0 > 1000
    }
}

#[test]
fn an_abandoned_run_ends_at_once() {
    let (mut timeline, mut observer) =
        (Timeline::new(gas(Settings::default(), 6), DEFAULT_BOUND), Impatient(0));
    assert!(!timeline.play_to(1e9, &mut observer));
    assert!(observer.0 < 2000, "{}", observer.0);
}

#[test]
fn edits_of_every_body_at_every_frame_stay_within_the_bound() {
    let bound = 1 << 20;
    let mut timeline = Timeline::new(gas(Settings::default(), 20), bound);
    for frame in 1..=200 {
        timeline.play_to(f64::from(frame) * 0.02, &mut |_: &Impact| {});
        timeline = timeline.stand_in();
        let heavier = timeline.world().bodies().map(|body| body.with_mass(frame.into()));
        timeline.edit(Edit::SetEach(heavier.enumerate().collect())).unwrap();
        assert!(timeline.bytes() <= bound * 5 / 4, "{} bytes", timeline.bytes());
    }
    let end = timeline.world().motions().to_vec();
    for time in [timeline.start(), timeline.end()] {
        timeline.go_to(time, &mut |_: &Impact| {});
    }
    assert_eq!(timeline.world().motions(), end);
}
