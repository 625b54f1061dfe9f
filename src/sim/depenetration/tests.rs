//! Large crowds are parted, or given up on, for a bounded amount of work.

use std::sync::Arc;

use glam::DVec2;

use super::*;
use crate::geometry::{Relation, Shape};
use crate::sim::model::{Body, Hold, Kind, Settings};
use crate::sim::survey::Survey;

const SIDE: u32 = 100;
const COUNT: usize = (SIDE * SIDE) as usize;
/// The room of a gas of unit discs at an area fraction of 0.3.
const ROOM: f64 = 1.6 * SIDE as f64;

fn disc(at: DVec2, radius: f64) -> Body {
    Body::new(Shape::circle(radius).unwrap(), at)
}

fn gas() -> Vec<Body> {
    let place = |k: u32| {
        let site = DVec2::new(f64::from(k % SIDE), f64::from(k / SIDE)) + 0.5;
        site * 1.6 + DVec2::from_angle(f64::from(k * k)) * 0.29
    };
    (0..SIDE * SIDE).map(|k| disc(place(k), 0.5)).collect()
}

fn walled(width: f64) -> Settings {
    Settings::default().with_walls(DVec2::ZERO, DVec2::new(width, ROOM))
}

/// The outcome, the work for each body, and the bodies that are left overlapping.
fn parted(settings: Settings, bodies: Vec<Body>) -> (Outcome, usize, usize) {
    let state = State::new(settings, Arc::new(bodies));
    let segments = Segments::of(&state, None);
    let (mut crowd, mut survey) = (Crowd::new(&state, &segments, 0.0), Survey::default());
    let outcome = separate(&mut crowd, ROUNDS, &|| false);
    survey.take(&crowd.figures, &settings);
    let overlapping = survey.relations.iter().filter(|&&found| found > Relation::Touching).count();
    (outcome, crowd.work / COUNT, overlapping)
}

#[test]
fn a_buried_crowd_finds_the_room_that_there_is() {
    let middle = DVec2::splat(ROOM / 2.0);
    let with = |body: Body| [gas(), vec![body]].concat();
    let heap = |at: DVec2| vec![disc(at, 0.5); COUNT / 2];
    let block = Body::new(Shape::rect(120.0, 60.0).unwrap(), middle).with_angle(30.0);
    let corridor = Settings::default().with_walls(DVec2::ZERO, DVec2::new(1e6, 3.0));
    for (name, settings, bodies) in [
        ("a wall moved to the middle", walled(ROOM / 2.0), gas()),
        ("a wall moved a little", walled(ROOM * 0.9), gas()),
        ("an arena", walled(ROOM).with_arena(middle, 68.0), gas()),
        ("a huge disc", walled(ROOM), with(disc(middle, 55.0))),
        ("a huge fixed block", walled(ROOM), with(block.with_kind(Kind::Fixed))),
        ("a heap in a corner", walled(ROOM), [gas(), heap(DVec2::ZERO)].concat()),
        ("a heap in a corridor", corridor, heap(DVec2::ONE)),
        ("two heaps", Settings::default(), [heap(DVec2::ZERO), heap(DVec2::X * 1e6)].concat()),
    ] {
        let (outcome, work, overlapping) = parted(settings, bodies);
        assert_eq!((outcome, overlapping), (Outcome::Separated, 0), "{name}");
        assert!(work < 400, "{name}: {work} visits a body");
    }
}

#[test]
fn an_overfull_crowd_is_given_up_on_at_once() {
    let swollen = |radius| gas().into_iter().map(|body| disc(body.position(), radius)).collect();
    for (name, settings, bodies) in [
        ("a wall moved most of the way", walled(ROOM / 4.0), gas()),
        ("a wall moved all the way", walled(1e-3), gas()),
        ("radii a little too large", walled(ROOM), swollen(1.0)),
        ("the largest radii", walled(ROOM), swollen(1e30)),
        (
            "a body larger than the room",
            walled(ROOM),
            [gas(), vec![disc(DVec2::ONE, 1e3)]].concat(),
        ),
    ] {
        let (outcome, work, _) = parted(settings, bodies);
        assert!(outcome == Outcome::GaveUp && work < 200, "{name}: {work} visits a body");
    }
}

#[test]
fn bodies_that_overlap_nothing_stay_where_they_are_while_a_heap_is_spread() {
    let bodies = [gas(), vec![disc(DVec2::splat(-100.0), 0.5); 500]].concat();
    let mut state = State::new(Settings::default(), Arc::new(bodies));
    let before = state.motions.clone();
    assert_eq!(depenetrate(&mut state, &mut |_: &_| {}), Outcome::Separated);
    assert_eq!(state.motions[..COUNT], before[..COUNT]);
    let spread =
        state.motions[COUNT..].iter().map(|motion| motion.position.distance(DVec2::splat(-100.0)));
    assert!(spread.fold(0.0, f64::max) < 25.0 && state.has_warned(WarningKind::Depenetrated));
}

#[test]
fn a_push_takes_bounded_work_in_a_large_gas_and_in_a_heap() {
    for (bodies, arrives) in [(gas(), true), (vec![disc(DVec2::splat(9.0), 0.5); COUNT], false)] {
        let mut state = State::new(walled(ROOM), Arc::new(bodies));
        let held = COUNT / 2 + 50;
        state.held = Some(Hold { index: held, solid: true });
        let (segments, to) = (Segments::of(&state, None), state.motions[held].position + 2.0);
        let mut crowd = Crowd::new(&state, &segments, 0.0);
        push::carry(&mut crowd, &segments, held, to);
        assert_eq!(crowd.figures[held].position == to, arrives);
        assert!(crowd.work < 2 * tolerances::PUSH_WORK, "{}", crowd.work);
    }
}
