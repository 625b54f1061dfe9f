//! Tracks: one stroke draws one, a marble runs along it, and it stays grey and whole.

use egui::{Key, Pos2, vec2};
use glam::DVec2;

use super::bench::{Bench, CTRL, NONE};
use crate::app::sandbox::{Build, Look, Time};
use crate::geometry::Shape;
use crate::sim::{Body, Kind};

/// A bowl of radius 9 about the origin, drawn by a hand that trembles by a pixel or two.
fn with_a_bowl() -> Bench {
    let mut bench = Bench::new("empty");
    bench.key(NONE, Key::D);
    let place = |k: i32| {
        let tremor = vec2((k * 7 % 3) as f32, (k * 5 % 4) as f32) - vec2(1.0, 1.5);
        bench.on_screen(DVec2::from_angle(f64::from(180 + 2 * k).to_radians()) * 9.0) + tremor
    };
    let places: Vec<Pos2> = (0..=90).map(place).collect();
    bench.stroke(&places);
    bench.idle(0.1);
    bench
}

#[test]
fn a_stroke_is_a_smooth_grey_chain_and_one_step_of_undo() {
    let mut bench = with_a_bowl();
    let pieces = bench.start();
    assert!((30..90).contains(&pieces.len()), "{}", pieces.len());
    for piece in &pieces {
        assert!(piece.kind == Kind::Fixed && (piece.position().length() - 9.0).abs() < 0.1);
    }
    let sight = bench.state().sight();
    assert_eq!((sight.scenery.len(), sight.counts), (pieces.len(), [0; 4]));
    bench.key(CTRL, Key::Z);
    assert_eq!(bench.world().count(), 0);
}

#[test]
fn a_marble_runs_down_one_side_and_most_of_the_way_up_the_other() {
    let mut bench = with_a_bowl();
    bench.press("Turn it on");
    bench.run(Build::Draw(Body::new(Shape::circle(0.5).unwrap(), DVec2::new(-8.1, -1.0))));
    let (marble, mut highest, mut lit) = (bench.world().count() - 1, -9.0_f64, 0);
    for step in 1..50 {
        bench.run(Time::Seek(f64::from(step) / 10.0));
        let place = bench.world().body(marble).position();
        assert!(place.length() < 8.6, "it has left the bowl at {place}");
        highest = highest.max(if place.x > 0.0 { place.y } else { highest });
        lit = lit.max(bench.state().sight().counts[1]);
    }
    // It has fallen 7.5 m, and climbs at least three quarters of that.
    assert!(highest > -2.9, "{highest}");
    assert!((2..=3).contains(&lit), "only the marble and what it is on are yellow, not {lit}");
}

#[test]
fn a_drag_takes_the_whole_track_and_a_second_click_one_piece() {
    let mut bench = with_a_bowl();
    let before = bench.start();
    bench.key(NONE, Key::V);
    let on_it = before[20].position();
    bench.drag(on_it.into(), (on_it + DVec2::Y * 3.0).into(), egui::Modifiers::ALT, 0.0);
    let shifts = bench.start().into_iter().zip(&before).map(|(a, b)| a.position() - b.position());
    assert!(shifts.into_iter().all(|shift| shift.distance(DVec2::Y * 3.0) < 0.05));
    let on_it = bench.start()[20].position();
    bench.click(on_it.into(), NONE);
    assert_eq!(bench.state().sight().selected.len(), 1);
    assert_eq!(bench.state().sight().counts[1], 2, "the piece shows what it touches");
}

#[test]
fn a_stroke_goes_on_from_the_end_of_a_track_and_a_slip_draws_nothing() {
    let mut bench = with_a_bowl();
    let count = bench.world().count();
    let end = bench.on_screen([9.0, 0.0]);
    bench.stroke(&[end + vec2(40.0, -90.0), end + vec2(42.0, -92.0)]);
    assert_eq!(bench.world().count(), count);
    bench.stroke(&[end, end + vec2(0.0, -60.0), end + vec2(-60.0, -120.0)]);
    bench.key(NONE, Key::V);
    let on_it = bench.start()[3].position();
    bench.click(on_it.into(), NONE);
    let whole = bench.world().count();
    assert!(whole > count && bench.state().sight().selected.len() == whole);
}

#[test]
fn the_menu_takes_the_whole_track_too() {
    let mut bench = with_a_bowl();
    bench.key(NONE, Key::V);
    bench.run(Look::Select(Vec::new()));
    let (count, on_it) = (bench.world().count(), bench.start()[20].position());
    let at = bench.on_screen(on_it);
    bench.click_on_screen(egui::PointerButton::Secondary, at, NONE);
    assert_eq!(bench.state().sight().selected.len(), count);
    bench.assert_shows(&format!("Track, {count} pieces"));
}

#[test]
fn gravity_is_offered_for_as_long_as_a_marble_hangs_over_a_track() {
    let mut bench = with_a_bowl();
    bench.key(NONE, Key::C);
    bench.click([-4.0, 0.0], NONE);
    bench.idle(0.1);
    bench.press("Turn it on");
    assert!(bench.world().settings().gravity.y < 0.0);
}
