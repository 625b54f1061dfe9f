//! Set-up becomes part of the start, and play does not.

use egui::{Key, Modifiers};
use glam::DVec2;

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use crate::app::actions::Action;
use crate::app::sandbox::{Build, Field, Time};
use crate::sim::Kind;

#[test]
fn saving_in_mid_flight_writes_the_file_as_it_was() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.play(1.0);
    bench.key(CTRL, Key::S);
    assert_eq!(std::fs::read_to_string(bench.path()).unwrap(), HEAD_ON);
}

#[test]
fn a_typed_value_goes_into_the_start_and_leaves_the_rest_of_it() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.play(1.0);
    let now = bench.world().body(0).position();
    bench.select(&[0]);
    bench.type_in("velocity", "5");
    bench.key(NONE, Key::Enter);
    assert_eq!((bench.world().body(0).position(), bench.world().body(0).velocity().x), (now, 5.0));
    bench.key(NONE, Key::Home);
    for body in [bench.world().body(0), bench.saved().remove(0)] {
        assert_eq!(
            [body.position(), body.velocity()],
            [DVec2::new(-7.0, 0.0), DVec2::new(5.0, 0.0)]
        );
    }
}

#[test]
fn typing_replaces_the_whole_of_a_value_that_is_changing() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.select(&[0]);
    bench.unfold("Size, place and colour");
    bench.key(NONE, Key::Space);
    for _ in 0..12 {
        bench.type_in("x, y", "-9");
        bench.key(NONE, Key::Enter);
        assert_eq!((bench.start()[0].position().x, bench.errors()), (-9.0, String::new()));
    }
}

#[test]
fn what_is_typed_is_kept_when_another_body_is_clicked() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.select(&[0]);
    bench.type_in("mass", "7");
    bench.click([3.0, 0.5], NONE);
    assert_eq!(bench.start().iter().map(|body| body.mass()).collect::<Vec<_>>(), [7.0, 1.0]);
}

#[test]
fn a_body_put_down_while_paused_starts_there_with_the_velocity_it_had() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.play(1.0);
    bench.drag(bench.world().body(0).position().into(), [-10.0, 6.0], NONE, 0.0);
    let start = bench.start();
    assert!(start[0].position().distance(DVec2::new(-10.0, 6.0)) < 0.05);
    assert_eq!([start[0].velocity(), start[1].position()], [DVec2::X * 3.0, DVec2::X * 3.0]);
}

#[test]
fn nudging_or_moving_a_group_in_mid_run_moves_the_start_as_far() {
    let mut bench = Bench::with_file(HEAD_ON);
    let positions = |bench: &mut Bench| {
        bench.start().iter().map(|body| body.position().to_array()).collect::<Vec<_>>()
    };
    bench.run(Time::Seek(1.0));
    bench.key(NONE, Key::G);
    bench.key(CTRL, Key::A);
    bench.key(NONE, Key::ArrowUp);
    assert_eq!(positions(&mut bench), [[-7.0, 1.0], [3.0, 1.0]]);
    bench.drag([-4.0, 1.0], [-5.0, -2.0], NONE, 0.0);
    assert_eq!(positions(&mut bench), [[-8.0, -2.0], [2.0, -2.0]]);
}

#[test]
fn what_cannot_be_seen_of_a_change_is_said() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.run(Time::Seek(1.0));
    bench.key(NONE, Key::C);
    bench.click([-7.0, 0.5], NONE);
    bench.assert_shows("At the start it will overlap heavy");
    bench.select(&[0]);
    bench.unfold("Size, place and colour");
    bench.press("fixed");
    bench.assert_shows("so it was cleared");
    bench.run(Time::Seek(0.5));
    bench.assert_shows("before your last change");
}

#[test]
fn undo_after_a_plain_run_and_home_takes_back_the_edit() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.select(&[0]);
    bench.set(Field::Mass, 9.0);
    bench.play(0.5);
    bench.key(NONE, Key::Home);
    bench.key(CTRL, Key::Z);
    assert_eq!((bench.world().body(0).mass(), bench.world().time()), (2.0, 0.0));
}

#[test]
fn a_push_while_paused_places_only_what_it_moved() {
    let mut bench = Bench::with_file(
        &(HEAD_ON.to_owned()
            + "[[body]]\nshape = 'circle'\nradius = 1\nposition = [0, 6]\nvelocity = [1, 0]"),
    );
    bench.play(1.0);
    bench.drag(bench.world().body(0).position().into(), [4.0, 0.0], Modifiers::SHIFT, 0.1);
    let start = bench.start();
    assert!(start[1].position().x > 5.0, "{start:?}");
    assert_eq!(start[2].position(), DVec2::Y * 6.0);
}

#[test]
fn a_throw_is_play() {
    let mut bench = Bench::with_file(HEAD_ON);
    let start = bench.start();
    bench.key(NONE, Key::Space);
    bench.drag([-7.0, 0.0], [-7.0, 3.0], NONE, 0.0);
    assert!(bench.world().body(0).velocity().y > 10.0);
    assert!(!bench.is_edited());
    bench.key(NONE, Key::Home);
    assert!(bench.world().bodies().eq(start) && !bench.state().playback.is_playing());
}

#[test]
fn everything_on_welcome_can_be_thrown_and_home_puts_it_back() {
    let mut bench = Bench::new("welcome");
    let start = bench.start();
    for (index, body) in start.iter().enumerate().filter(|(_, body)| body.velocity() == DVec2::ZERO)
    {
        // A point of this body that no smaller one covers.
        bench.state().look();
        let points = (0..8).map(|k| body.position() + DVec2::X * f64::from(4 - k) * 0.4);
        let point = points
            .into_iter()
            .find(|&point| {
                bench.state().sight().pick(point, 0.2) == Some(index)
                    && body.figure().distance_to(point) < 0.0
            })
            .unwrap();
        bench.key(NONE, Key::Space);
        bench.drag(point.into(), (point + DVec2::X * 1.2).into(), Modifiers::ALT, 0.0);
        let thrown = bench.world().body(index);
        assert!(thrown.kind == Kind::Dynamic && thrown.velocity().x > 5.0, "{thrown:?}");
        bench.key(NONE, Key::Home);
        assert!(bench.world().bodies().eq(start.clone()) && !bench.is_edited());
    }
}

#[test]
fn set_up_outlives_a_rewind_and_an_edit_in_the_past() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.play(1.0);
    bench.key(NONE, Key::C);
    bench.click([0.0, 6.0], NONE);
    bench.select(&[0]);
    bench.key(NONE, Key::Delete);
    bench.run(Time::Seek(0.5));
    assert_eq!((bench.world().body(0).name(), bench.saved().len()), (Some("heavy"), 2));
    bench.select(&[1]);
    bench.set(Field::Mass, 9.0);
    let saved = bench.saved();
    assert_eq!(
        (saved[0].name(), saved[0].mass(), saved[1].position().y.round()),
        (Some("light"), 9.0, 6.0)
    );
    assert_eq!(bench.world().body(0).position().x, 2.5);
}

#[test]
fn this_moment_can_be_made_the_start_by_name() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.run(Time::Seek(1.0));
    bench.choose("Edit");
    bench.press("Make this moment the start");
    bench.key(CTRL, Key::S);
    assert!(std::fs::read_to_string(bench.path()).unwrap().contains("position = [-4, 0]"));
    bench.run(Build::Undo);
    assert_eq!(bench.start()[0].position().x, -7.0);
}

#[test]
fn a_new_scene_opens_paused() {
    let mut bench = Bench::new("welcome");
    bench.key(NONE, Key::Space);
    bench.app.pending.push(Action::New);
    bench.idle(0.2);
    assert_eq!((bench.world().count(), bench.world().time()), (0, 0.0));
}
