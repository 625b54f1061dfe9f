//! Selecting, the clipboard, the tools, snapping and the handles.

use egui::{Event, Key, Modifiers, PointerButton};
use glam::DVec2;

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use crate::app::sandbox::{Build, Change, Field, Look};
use crate::geometry::{Relation, Shape};
use crate::sim::{Body, Kind};

fn selected(bench: &mut Bench) -> Vec<usize> {
    bench.state().look();
    bench.state().sight().selected.clone()
}

fn vertices(body: &Body) -> Vec<DVec2> {
    body.shape().vertices().unwrap().iter().map(|&vertex| vertex + body.position()).collect()
}

#[test]
fn a_drag_snaps_to_touching_unless_alt_is_held() {
    for (modifiers, want) in [(NONE, Relation::Touching), (Modifiers::ALT, Relation::Separate)] {
        let mut bench = Bench::new("relations");
        bench.drag([-7.0, 0.0], [-4.06, 0.3], modifiers, 0.3);
        assert_eq!(
            (bench.world().relations()[0], bench.world().body(0).velocity()),
            (want, DVec2::ZERO)
        );
        bench.key(CTRL, Key::Z);
        assert_eq!(bench.world().body(0).position(), DVec2::new(-7.0, 0.0));
        assert!(!bench.is_edited());
    }
}

#[test]
fn several_bodies_are_selected_moved_turned_and_set_as_one() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.drag([-9.0, 3.0], [-6.5, 0.0], NONE, 0.0);
    assert_eq!(selected(&mut bench), [0]);
    bench.click([3.0, 0.5], Modifiers::SHIFT);
    assert_eq!(selected(&mut bench), [0, 1]);

    bench.key(NONE, Key::G);
    bench.drag([3.0, 0.0], [4.1, 2.1], NONE, 0.0);
    let positions = |bench: &mut Bench| {
        bench.start().iter().map(|body| body.position().to_array()).collect::<Vec<_>>()
    };
    assert_eq!(positions(&mut bench), [[-6.0, 2.0], [4.0, 2.0]]);

    let handle = bench.on_screen([-1.0, 3.0]) - egui::vec2(0.0, 28.0);
    let to = bench.on_screen([-8.0, 2.0]);
    bench.drag_on_screen(handle, to, NONE, 0.0);
    assert_eq!(positions(&mut bench), [[-1.0, -3.0], [-1.0, 7.0]]);

    bench.assert_shows("mixed");
    bench.type_in("mass", "4");
    bench.key(NONE, Key::Enter);
    assert!(bench.start().iter().all(|body| body.mass() == 4.0));
    (0..3).for_each(|_| bench.key(CTRL, Key::Z));
    assert!(!bench.is_edited());
}

#[test]
fn a_velocity_can_be_typed_as_a_speed_and_a_direction() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.select(&[1]);
    bench.set(Field::Speed, 4.0);
    assert_eq!(bench.start()[1].velocity(), DVec2::new(-4.0, 0.0));
    bench.set(Field::Direction, 90.0);
    assert_eq!(format!("{}", bench.start()[1].velocity()), "[0, 4]");
}

#[test]
fn bodies_go_through_the_clipboard_as_scene_text() {
    let mut bench = Bench::with_file(HEAD_ON);
    let start = bench.start();
    bench.key(CTRL, Key::A);
    bench.frame(vec![Event::Cut]);
    assert!(bench.world().count() == 0 && bench.clipboard.contains("[[body]]\nname = \"heavy\""));
    bench.paste();
    assert_eq!(bench.saved(), start);
    bench.paste();
    assert_eq!(
        (selected(&mut bench), bench.world().relations()),
        (vec![2, 3], vec![Relation::Separate; 4])
    );

    for (text, words) in [
        ("Dear Sir", "not scene text"),
        ("[[body]]\nshape = 'circle'", "radius is missing"),
        ("", "no bodies"),
    ] {
        bench.clipboard = text.into();
        bench.paste();
        assert!(bench.errors().contains(words) && bench.world().count() == 4, "{}", bench.errors());
    }
}

#[test]
fn the_context_menu_acts_on_what_was_clicked() {
    let mut bench = Bench::with_file(HEAD_ON);
    let menu = |bench: &mut Bench, point: [f64; 2], item| {
        let at = bench.on_screen(point);
        bench.click_on_screen(PointerButton::Secondary, at, NONE);
        bench.press(item);
    };
    menu(&mut bench, [3.0, 0.0], "Fix it in place");
    menu(&mut bench, [3.0, 0.0], "Copy");
    menu(&mut bench, [-10.0, 6.0], "Paste here");
    let copy = bench.start().remove(2);
    assert!(
        copy.kind == Kind::Fixed && copy.position().distance(DVec2::new(-10.0, 6.0)) < 0.1,
        "{copy:?}"
    );
}

#[test]
fn duplicates_land_clear_and_inside_the_walls() {
    for walls in ["walls = [-5, -5, 5, 5]", "arena = [0, 0, 5.2]"] {
        let mut bench = Bench::with_file(&format!(
            "format = 1\n[world]\n{walls}\n[[body]]\nshape = 'circle'\nradius = 1\nposition = [4, 0]"
        ));
        bench.select(&[0]);
        (0..8).for_each(|_| bench.key(CTRL, Key::D));
        let relations = bench.world().relations();
        assert!(
            relations.len() == 9
                && relations.iter().all(|&relation| relation <= Relation::Touching),
            "{relations:?}"
        );
    }
}

#[test]
fn a_tool_remembers_its_kind_size_and_mass() {
    let mut bench = Bench::new("empty");
    bench.key(NONE, Key::R);
    bench.press("fixed");
    (0..3).for_each(|k| {
        bench.drag([-9.0, f64::from(k)], [-3.0, f64::from(k) + 0.5], Modifiers::ALT, 0.0)
    });
    assert!(bench.start().len() == 3 && bench.start().iter().all(|body| body.kind == Kind::Fixed));

    bench.key(NONE, Key::C);
    bench.drag([5.0, 5.0], [7.0, 5.0], NONE, 0.0);
    bench.set(Field::Mass, 3.0);
    bench.click([5.0, -5.0], NONE);
    let start = bench.start();
    assert_eq!(
        (start[4].shape(), start[4].mass(), start[4].kind),
        (start[3].shape(), 3.0, Kind::Dynamic)
    );
}

#[test]
fn a_scatter_takes_the_tool_s_settings() {
    let mut bench = Bench::new("empty");
    bench.key(NONE, Key::S);
    for (row, text) in [("count", "30"), ("radius", "0.25"), ("mass", "2")] {
        bench.type_in(row, text);
        bench.key(NONE, Key::Enter);
    }
    bench.drag([4.0, -8.0], [14.0, 5.0], NONE, 0.0);
    let start = bench.start();
    assert!(
        start.len() == 30
            && start.iter().all(|body| body.mass() == 2.0 && body.shape().radius() == Some(0.25))
    );
    assert!(bench.world().relations().iter().all(|&relation| relation == Relation::Separate));
}

#[test]
fn segments_join_end_to_end_and_keep_to_round_angles() {
    let mut bench = Bench::new("empty");
    bench.key(NONE, Key::W);
    bench.drag([-9.0, 4.0], [-3.0, 2.3], NONE, 0.0);
    bench.key(NONE, Key::A);
    bench.drag([-2.9, 2.2], [3.0, -1.0], NONE, 0.0);
    let [first, second] = [0, 1].map(|index| vertices(&bench.world().body(index)));
    assert!(first[1].distance(second[0]) < 1e-14);
    assert!(((second[1] - second[0]).to_angle().to_degrees() + 30.0).abs() < 1e-12);
}

#[test]
fn a_polygon_is_clicked_out_and_reshaped_and_stays_convex() {
    let mut bench = Bench::new("empty");
    bench.key(NONE, Key::G);
    bench.key(NONE, Key::P);
    [[0.0, 0.0], [6.0, 0.0], [6.0, 6.0], [4.0, 2.0]]
        .into_iter()
        .for_each(|corner| bench.click(corner, NONE));
    assert!(bench.errors().contains("vertex 4"), "{}", bench.errors());
    bench.click([0.0, 0.0], NONE);
    let corners = |bench: &Bench| {
        vertices(&bench.world().body(0))
            .iter()
            .map(|v| (*v * 1e9).round().to_array().map(|x| x / 1e9))
            .collect::<Vec<_>>()
    };
    assert_eq!(corners(&bench), [[0.0, 0.0], [6.0, 0.0], [6.0, 6.0]]);

    bench.key(NONE, Key::V);
    bench.drag([3.0, 3.0], [0.0, 6.0], NONE, 0.0);
    assert_eq!(corners(&bench), [[0.0, 0.0], [6.0, 0.0], [6.0, 6.0], [0.0, 6.0]]);
    bench.drag([0.0, 6.0], [4.0, 2.0], NONE, 0.0);
    assert_ne!(corners(&bench)[3], [4.0, 2.0]);
}

#[test]
fn handles_resize_and_launch() {
    let mut bench = Bench::new("empty");
    bench.run(Build::Draw(Body::new(Shape::circle(2.0).unwrap(), DVec2::ZERO)));
    bench.drag([1.414, -1.414], [3.0, 0.0], NONE, 0.0);
    assert!((bench.start()[0].shape().radius().unwrap() - 3.0).abs() < 0.05);
    let handle = bench.on_screen([-2.121, 2.121]) + egui::vec2(-14.0, -14.0);
    let to = bench.on_screen([5.0, 0.05]);
    bench.drag_on_screen(handle, to, NONE, 0.0);
    let velocity = bench.start()[0].velocity();
    assert!(velocity.x > 1.0 && velocity.y == 0.0, "{velocity}");
}

#[test]
fn no_handle_takes_a_drag_from_anywhere_on_another_body() {
    let mut bench = Bench::new("empty");
    let rod = Body::new(Shape::rect(12.0, 0.3).unwrap(), DVec2::ZERO);
    bench.run(Build::Draw(rod));
    for velocity in [DVec2::ZERO, DVec2::new(-3.0, 3.0)] {
        bench.select(&[0]);
        bench.run(Build::Change(Change::Velocity(velocity), None));
        let rod = bench.start().remove(0);
        for place in (0..40).map(|k| DVec2::new(f64::from(k % 8) - 6.0, 0.85 + f64::from(k / 8))) {
            bench.state().run(Build::Draw(Body::new(Shape::circle(0.6).unwrap(), place)));
            bench.state().run(Look::Cycle(-1));
            bench.drag(place.into(), [9.0, -6.0], NONE, 0.0);
            let start = bench.start();
            assert!(start[0] == rod && start[1].position().x > 8.0, "from {place}");
            bench.state().run(Build::Delete);
        }
    }
}

fn with_a_ramp() -> Bench {
    let mut bench = Bench::with_file("format = 1\n[world]\nwalls = [-16, -10, 16, 10]");
    bench.key(NONE, Key::W);
    bench.drag([3.0, -1.0], [-3.0, 1.0], NONE, 0.0);
    bench.key(NONE, Key::V);
    bench.select(&[0]);
    bench
}

/// From left to right, in degrees.
fn slope(body: &crate::sim::Body) -> f64 {
    let ends = body.shape().vertices().unwrap().to_vec();
    let along = body.figure().to_world(ends[1] - ends[0]);
    (along.y / along.x).atan().to_degrees()
}

#[test]
fn a_ramp_shows_its_true_slope_and_takes_the_one_that_is_typed() {
    let mut bench = with_a_ramp();
    let drawn = bench.start().remove(0);
    assert!((slope(&drawn) + 18.4).abs() < 0.5);
    bench.assert_shows(&format!("{}°", crate::text::short(slope(&drawn), 4)));
    for (typed, wanted) in [("30", 30.0), ("－１２，５°", -12.5), ("0", 0.0)] {
        bench.type_in("angle", typed);
        bench.key(NONE, Key::Enter);
        let ramp = bench.saved().remove(0);
        assert!((slope(&ramp) - wanted).abs() <= 1e-12 * wanted.abs(), "{}", slope(&ramp));
        assert!(
            (Field::Length.of(&ramp).unwrap() - Field::Length.of(&drawn).unwrap()).abs() < 1e-12
        );
        assert_eq!((ramp.position(), ramp.angle()), (drawn.position(), wanted));
    }
}

#[test]
fn a_ramp_that_is_typed_far_from_its_position_turns_where_it_lies() {
    let mut bench = Bench::with_file(
        "format = 1\n[[body]]\nshape = 'capsule'\nvertices = [[10, 4], [14, 8]]\nradius = 0.5\nposition = [0, 0]\nangle = 90",
    );
    bench.select(&[0]);
    bench.unfold("Size, place and colour");
    bench.assert_shows("135°");
    bench.set(Field::Angle, 10.0);
    let ramp = bench.start().remove(0);
    assert!((slope(&ramp) - 10.0).abs() < 1e-12);
    assert!(ramp.figure().centroid().distance([-6.0, 12.0].into()) < 1e-12);
}

#[test]
fn each_copy_of_a_ramp_lands_where_it_can_be_seen_but_a_track_is_pasted_back_in_place() {
    let mut bench = with_a_ramp();
    [Key::D, Key::D].into_iter().for_each(|key| bench.key(CTRL, key));
    bench.frame(vec![egui::Event::Copy]);
    bench.idle(0.04);
    bench.paste();
    let ramps = bench.start();
    assert_eq!(ramps.len(), 4);
    for (k, ramp) in ramps.iter().enumerate() {
        assert!(ramps[..k].iter().all(|other| other.figure().distance_to(ramp.position()) > 0.5));
    }

    let piece = |x| {
        format!("[[body]]\nshape = 'segment'\nvertices = [[0, 0], [2, 0]]\nposition = [{x}, 0]\n")
    };
    let mut bench =
        Bench::with_file(&format!("format = 1\n[world]\nview = [-9, -9, 9, 9]\n{}", piece(0)));
    bench.clipboard = piece(2);
    bench.paste();
    assert_eq!(bench.start()[1].position().to_array(), [2.0, 0.0]);
}

#[test]
fn a_copy_keeps_clear_of_where_its_original_starts() {
    let mut bench = Bench::with_file(super::bench::HEAD_ON);
    bench.select(&[0]);
    bench.frame(vec![egui::Event::Copy]);
    bench.play(1.0);
    bench.paste();
    let start = bench.start();
    assert!(start[2].position().distance(start[0].position()) >= 2.0);
}

#[test]
fn a_drag_on_two_bodies_in_one_place_takes_the_selected_one() {
    let ramp = "[[body]]\nshape = 'segment'\nvertices = [[-3, 1], [3, -1]]\nposition = [0, 0]\n";
    let mut bench =
        Bench::with_file(&format!("format = 1\n[world]\nview = [-9, -9, 9, 9]\n{ramp}{ramp}"));
    bench.select(&[1]);
    bench.drag([1.5, -0.5], [1.5, 4.0], NONE, 0.3);
    let [original, copy] = [0, 1].map(|index| bench.start()[index].position().y);
    assert!(original == 0.0 && copy > 4.0);
}
