//! Work that outlasts a frame.

use std::sync::Arc;
use std::time::Duration;

use egui::{ColorImage, vec2};
use glam::DVec2;

use super::bench::{Bench, HEAD_ON};
use crate::app::platform::Instant;
use crate::app::sandbox::{Build, Change, Command, Field, Look, State, Time};
use crate::geometry::{Aabb, Epsilon, Relation};
use crate::scene::fill::Fill;
use crate::scene::{Scene, Shading};
use crate::sim::{Solver, WarningKind};

fn gas(count: usize) -> String {
    let half = (count as f64).sqrt() * 0.81;
    let room = format!("[-{half}, -{half}, {half}, {half}]");
    format!(
        "format = 1\n[world]\nwalls = {room}\n[[fill]]\ncount = {count}\narea = {room}
        shape = 'circle'\nradius = 0.5\nspeed = 5\nseed = 1"
    )
}

/// A frame that waits for nothing.
fn overdue_frame(state: &mut State) {
    state.advance(0.02, Instant::now().checked_sub(Duration::from_secs(1)));
    state.look();
}

#[test]
fn late_and_abandoned_frames_give_the_same_bits() {
    for solver in [Solver::Exact, Solver::Stepped] {
        let scene = Scene::parse(&gas(300)).unwrap();
        let mut plain = scene.world().under(solver);
        let mut state = State::new(scene, None);
        state.run(Build::Configure(*plain.settings(), None));
        state.run(Time::Play(true));
        for frame in 1..=60 {
            overdue_frame(&mut state);
            let epsilon = Epsilon::new(f64::from(frame) * 1e-3).unwrap();
            match frame % 4 {
                0 => state.run(Time::Play(true)),
                1 => state.run(Build::Configure(plain.settings().with_epsilon(epsilon), None)),
                _ => state.advance(0.02, None),
            }
        }
        plain.advance_to(state.world().time()).unwrap();
        assert!(plain.time() > 0.5 && plain.motions() == state.world().motions(), "{solver}");
    }
}

#[test]
fn a_pile_takes_one_whole_step_in_each_frame_and_keeps_to_the_clock() {
    let scene = "format = 2\n[world]\nwalls = [0, 0, 12, 18]\ngravity = [0, -10]\nrestitution = 0
        [[fill]]\ncount = 110\narea = [0, 0, 12, 18]\nshape = 'circle'\nradius = 0.5\nseed = 1";
    let (mut state, dt) = (State::new(Scene::parse(scene).unwrap(), None), 1.0 / 60.0);
    // From the middle of a step, uneven frames end on either side of the middle of each.
    state.run(Time::Seek(90.5 * dt));
    state.advance(0.0, None);
    state.run(Time::Play(true));
    let steps = [1.1, 0.8, 1.2, 0.8, 1.2, 0.8].map(|length| {
        state.advance(length * dt, None);
        state.world().time() / dt
    });
    assert!((state.playback.playhead() - 96.4 * dt).abs() < 1e-12);
    for (frame, step) in (0..).zip(steps) {
        assert!((step - f64::from(92 + frame)).abs() < 1e-9, "{steps:?}");
    }
    // Slow motion shows the moments between.
    state.playback.speed = 0.25;
    (0..7).for_each(|_| state.advance(dt, None));
    assert!((state.world().time() - 98.15 * dt).abs() < 1e-12);
}

#[test]
fn a_large_scene_runs_ahead_of_its_picture_with_the_same_bits_and_loses_no_time() {
    let scene = Scene::parse(&gas(20_000)).unwrap();
    let (mut plain, mut state) = (scene.world(), State::new(scene, None));
    let later = || Instant::now().checked_add(Duration::from_secs(600));
    state.run(Time::Play(true));
    for frame in 0..6 {
        state.advance(0.01, later());
        state.look();
        // The frame has not waited, and what it shows is all of one moment.
        assert!(state.world().time() < 0.01 * (f64::from(frame) + 0.5));
        assert!(state.world().compact_figures().eq(state.sight().figures.iter().cloned()));
    }
    // The frames that went by meanwhile are made up for.
    state.advance(0.0, None);
    assert!((state.world().time() - 0.06).abs() < 1e-12);

    state.advance(0.01, later());
    state.run(Time::Play(false));
    state.look();
    plain.advance_to(state.world().time()).unwrap();
    assert!(plain.motions() == state.world().motions());
    assert!(plain.compact_figures().eq(state.sight().figures.iter().cloned()));
}

#[test]
fn an_edit_can_be_undone_while_its_heap_is_being_parted() {
    let mut state = State::new(Scene::parse(&gas(30_000)).unwrap(), None);
    let (before, settings) = (state.world().motions().to_vec(), *state.world().settings());
    let walls = settings.walls.unwrap();
    state.run(Build::Configure(settings.with_walls(walls.min, walls.max.with_x(0.0)), None));
    state.run(Time::Play(true));
    overdue_frame(&mut state);
    // The frame has ended, and the work has not.
    assert_eq!(state.world().motions(), before);

    state.run(Build::Undo);
    state.advance(0.02, None);
    assert_eq!((state.world().time(), state.world().warnings()), (0.02, &[][..]));

    state.run(Build::Redo);
    state.advance(0.02, None);
    let kinds: Vec<_> = state.world().warnings().iter().map(|warning| warning.kind()).collect();
    assert_eq!(
        (state.world().solver(), &kinds[..]),
        (Solver::Exact, &[WarningKind::Depenetrated][..])
    );
}

#[test]
fn a_huge_scatter_holds_time_and_says_so_until_undo_cancels_it() {
    let mut bench = Bench::with_file(HEAD_ON);
    let model = bench.world().body(0).with_shape(crate::geometry::Shape::circle(0.005).unwrap());
    let area = Aabb::around(DVec2::ZERO, DVec2::splat(10.0));
    let scatter = |count| Fill { count, area, model: model.clone(), speed: 1.0, seed: 1 };
    bench.state().playback.has_budget = true;
    bench.state().run(Time::Play(true));
    bench.run(Build::Scatter(scatter(1_900_000), true));
    bench.assert_shows("Finding room for the new bodies");
    assert!(bench.state().can_undo() && bench.world().time() == 0.0);

    bench.state().run(Build::Undo);
    bench.state().playback.has_budget = false;
    bench.run(Build::Scatter(scatter(10), true));
    assert!(bench.world().count() == 12 && bench.world().time() > 0.0);
}

#[test]
fn a_huge_scene_opens_while_the_old_one_stays_on_show() {
    let mut bench = Bench::with_file(HEAD_ON);
    let huge = bench.path().with_file_name("huge.toml");
    std::fs::write(&huge, gas(500_000)).unwrap();
    bench.state().playback.has_budget = true;
    bench.app.files.open_file(&mut bench.app.desk, &huge);
    bench.idle(0.04);
    bench.assert_shows("Opening…");

    // An edit that is made meanwhile is not lost without a question.
    bench.state().run(Look::SelectAll);
    bench.state().run(Build::Change(Change::Number(Field::Mass, Some(9.0)), None));
    bench.state().playback.has_budget = false;
    bench.idle(0.1);
    bench.assert_shows("Don't save");
    assert!(bench.find("Opening…").is_none() && bench.world().count() == 2);
}

#[test]
fn a_heap_is_classified_and_its_bodies_can_be_inspected() {
    let mut bench = Bench::with_file(&gas(5000));
    bench.run(Look::SelectAll);
    for field in [Field::X, Field::Y] {
        bench.run(Build::Change(Change::Number(field, Some(0.0)), None));
    }
    bench.select(&[4000]);
    bench.set(Field::Radius, 0.25);
    bench.select(&[7]);
    let sight = bench.state().sight();
    assert_eq!((sight.counts, sight.survey.tested < 50_000), ([0, 0, 0, 5000], true));
    assert_eq!(sight.contact.unwrap().relation, Relation::Contained);
}

#[test]
fn bodies_are_left_undrawn_only_when_the_whole_picture_is_too_many_deep() {
    // The dots and the first large bodies are one batch of the drawing, and the rest are another.
    let is_partial = |first: usize, second: usize| {
        let large = |count: usize| {
            "[[body]]\nshape = 'circle'\nradius = 50\nposition = [0, 0]\n".repeat(count)
        };
        let dot = |k: usize| {
            format!("[[body]]\nshape = 'circle'\nradius = 0.001\nposition = [{k}, 99]\n")
        };
        let dots: String = (first..16_384).map(dot).collect();
        let world = "format = 2\n[world]\nview = [-1, -1, 1, 1]\n";
        let mut bench = Bench::with_file(&[world, &large(first), &dots, &large(second)].concat());
        bench.idle(0.05);
        bench.find("too many deep").is_some()
    };
    assert_eq!([is_partial(0, 3), is_partial(40, 3), is_partial(40, 40)], [false, false, true]);
}

#[test]
fn a_large_scene_looks_the_same_from_its_kept_sprites_as_from_new_ones() {
    let wedge =
        "\n[[body]]\nshape = 'polygon'\nvertices = [[0, 0], [9, 0], [0, 7]]\nposition = [0, 0]";
    let mut bench = Bench::with_file(&(gas(20_000).replace("format = 1", "format = 2") + wedge));
    bench.run(Time::Play(false));
    let middle = bench.on_screen([0.0, 0.0]);
    let commands: [Command; 8] = [
        Look::Pan(vec2(40.0, -25.0)).into(),
        Look::Zoom(4.0, middle).into(),
        Look::Pan(vec2(-120.0, 120.0)).into(),
        Look::Pan(vec2(300.0, 0.0)).into(),
        Look::Shade(Shading::Speed).into(),
        Look::Shade(Shading::Relation).into(),
        Look::TryEpsilon(Epsilon::new(0.5).ok()).into(),
        Time::Step(1).into(),
    ];
    let unlike = |a: &ColorImage, b: &ColorImage| {
        let differ = |(a, b): &(&u8, &u8)| a.abs_diff(**b) > 2;
        a.as_raw().iter().zip(b.as_raw()).filter(differ).count()
    };
    let mut before = bench.picture();
    for (number, command) in commands.into_iter().enumerate() {
        bench.run(command);
        bench.idle(0.5);
        let kept = bench.picture();
        // Selecting, even nothing, has the bodies looked at afresh.
        bench.run(Look::Select(Vec::new()));
        bench.idle(0.1);
        assert!(unlike(&kept, &before) > 10_000, "command {number} changes the picture");
        before = bench.picture();
        assert_eq!(unlike(&kept, &before), 0, "after command {number}");
    }
}

#[test]
fn a_settled_pile_says_that_it_is_at_rest_and_asks_for_few_frames_until_it_is_edited() {
    let mut bench = Bench::new("pyramid");
    bench.run(Time::Play(true));
    bench.idle(8.0);
    bench.assert_shows("at rest");
    assert!(!bench.frame(Vec::new()));

    // The clock keeps up however long the frames are, and the bodies are not looked at again.
    let (time, figures) = (bench.world().time(), bench.state().sight().figures.clone());
    bench.state().advance(0.5, None);
    bench.idle(0.1);
    assert!((bench.world().time() - time - 0.6).abs() < 0.02);
    assert!(Arc::ptr_eq(&figures, &bench.state().sight().figures));

    // The boxes above these three fall.
    bench.select(&[8, 9, 10]);
    bench.run(Build::Delete);
    bench.idle(0.1);
    assert!(bench.frame(Vec::new()) && bench.find("at rest").is_none());
}
