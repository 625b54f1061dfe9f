//! What the lab says and draws of tests that move their shapes or give more than a verdict, and of
//! those that it cannot clear.

use egui::{PointerButton, Shape, vec2};
use glam::DVec2;

use super::bench::{Bench, NONE};
use crate::app::ui::Theme;
use crate::lab::{BUGS, Question};

const RAY: &str = "def ray_hits(origin, direction, circle):
    mx, my = origin.x - circle.x, origin.y - circle.y
    b = mx * direction.x + my * direction.y
    c = mx * mx + my * my - circle.r * circle.r
    return b * b - c >= 0";
const TWO_TESTS: &str = "function circlesOverlap(a, b) {
    return Math.hypot(a.x - b.x, a.y - b.y) <= a.r + b.r;
}
function boxesOverlap(a, b) {
    return a.left <= b.right && b.left <= a.right && a.top <= b.bottom;
}";

#[test]
#[ignore = "a long run"]
fn a_late_time_of_impact_is_drawn_beside_the_true_one_and_mended() {
    let mut bench = Bench::with_bug(6);
    assert_eq!(bench.case().asks(), Question::SweepHits);
    ["A wrong time", "true time 0.", "its time 0.", "end of the step", "time_of_impact("]
        .into_iter()
        .for_each(|text| bench.assert_shows(text));
    bench.retype("-b + sqrt", "-b - sqrt");
    bench.assert_shows("which is true");
    bench.assert_is_ok();
}

#[test]
#[ignore = "a long run"]
fn a_push_that_pulls_is_drawn_beside_the_true_one_and_mended() {
    let mut bench = Bench::with_bug(7);
    ["A wrong push", "true push (-", "its push ("]
        .into_iter()
        .for_each(|text| bench.assert_shows(text));
    bench.retype("player.x + dx", "player.x - dx");
    assert!(!bench.is_ok(), "half of the fix is no fix");
    bench.retype("player.y + dy", "player.y - dy");
    bench.assert_shows("which is true");
    bench.assert_is_ok();
}

#[test]
#[ignore = "a long run"]
fn a_log_far_from_the_origin_has_its_wrong_pushes_counted() {
    let mut bench = Bench::with_test(
        "void part(Ball &a, Ball &b) {
            float dx = b.x - a.x, dy = b.y - a.y, d = hypotf(dx, dy), depth = a.r + b.r - d;
            if (d == 0) b.x += depth;
            else if (depth > 0) { b.x -= dx / d * depth; b.y += dy / d * depth; }
        }",
    );
    let frame = |x: i32| format!("a=(3000, 2000) r=4 b=({x}, 2001) r=2\n");
    bench.paste_text(&[3009, 3007, 3005, 3004, 3003].map(frame).concat());
    bench.assert_shows("3 wrong pushes");
    bench.assert_shows("Line 3. A wrong push");
    bench.retype("b.x -= dx", "b.x += dx");
    bench.assert_shows("0 wrong verdicts");
}

#[test]
#[ignore = "a long run"]
fn a_bounce_that_gains_energy_shows_its_velocities_and_is_mended() {
    let mut bench = Bench::with_bug(8);
    ["add energy", "before (", "after (", "if elastic ("]
        .into_iter()
        .for_each(|text| bench.assert_shows(text));
    bench.retype("2 * closing", "closing");
    assert_eq!(bench.find("if elastic"), None);
    bench.assert_is_ok();
}

#[test]
fn a_ray_that_hits_backwards_is_shown_doing_so() {
    let mut bench = Bench::with_test(RAY);
    bench.assert_shows("they first meet");
    bench.assert_shows("ray_hits has a mistake of logic");
    let call = |bench: &Bench| {
        bench.texts.iter().find(|it| it.0.starts_with("ray_hits(")).unwrap().0.clone()
    };
    let failing = call(&bench);
    bench.press("Show the failing pair");
    assert_eq!(call(&bench), failing, "the call under a headline is the one that fails");
    bench.assert_shows("A false hit");
    bench.assert_shows("they stay ");
}

#[test]
fn a_velocity_is_dragged_by_its_tip_and_undone_at_once() {
    let mut bench = Bench::with_bug(6);
    bench.idle(0.5);
    let before = bench.case().clone();
    let knob = bench.shapes.iter().find_map(|clipped| match clipped.shape {
        Shape::Circle(knob) if knob.fill == Theme::DARK.series[0].gamma_multiply(0.25) => {
            Some(knob.center)
        }
        _ => None,
    });
    bench.drag_on_screen(knob.unwrap(), knob.unwrap() + vec2(0.0, 60.0), NONE, 0.1);
    let turned = bench.case().relative_path() - before.relative_path();
    assert!(turned.normalize().abs_diff_eq(DVec2::NEG_Y, 0.2), "{turned}");
    assert_eq!(bench.case().position(0), before.position(0));
    bench.app.desk.workspace.lab.undo();
    assert_eq!(*bench.case(), before);
}

#[test]
fn a_test_that_was_not_checked_is_not_cleared() {
    let mut bench = Bench::with_test(
        "const near = (a, b, skill) => Math.hypot(a.x - b.x, a.y - b.y) * skill < a.r + b.r + a.x",
    );
    bench.assert_shows("near was not checked");
    assert!(!bench.is_ok());
    bench.key(NONE, egui::Key::End);
    let green = Theme::DARK.canvas.blend(Theme::DARK.good.gamma_multiply(0.42));
    assert_eq!(bench.pixels_like(green, 2).0, 0, "nor is its map green");
}

#[test]
fn a_number_with_no_truth_keeps_a_test_from_being_cleared() {
    let bench = Bench::with_test(
        "function hit(a, b) {
            const d = Math.hypot(a.x - b.x, a.y - b.y);
            return d < a.r + b.r ? { damage: 10 * d * a.r } : null;
        }",
    );
    bench.assert_shows("hit was not fully checked");
    assert!(!bench.is_ok());
}

#[test]
fn a_push_with_no_hit_test_is_not_cleared() {
    let bench = Bench::with_test(
        "function separate(a, b) {
            const dx = a.x - b.x, dy = a.y - b.y, apart = Math.hypot(dx, dy);
            const depth = a.r + b.r - apart;
            a.x += apart > 0 ? depth * dx / apart : depth;
            a.y += apart > 0 ? depth * dy / apart : 0;
        }",
    );
    bench.assert_shows("separate was not fully checked");
    bench.assert_shows("Have it return early");
}

#[test]
fn a_function_of_one_radius_is_not_judged_on_unequal_circles() {
    let mut bench =
        Bench::with_test("const hit = (a, b, r) => Math.hypot(a.x - b.x, a.y - b.y) <= 2 * r;");
    bench.assert_shows("OK, if both circles have the one radius");
    bench.paste_text("a=(0, 0) r=3 b=(3, 0) r=1");
    bench.assert_shows("This pair has no verdict");
    bench.assert_shows("so it needs equal ones");
    let (judge, row) = (bench.case().judge().unwrap(), bench.case().row());
    let axis = Vec::from_iter((-8..=8).map(f64::from));
    assert!(judge.grid(&row, &[axis.clone(), axis]).iter().all(|cell| !cell.is_wrong()));
}

#[test]
fn a_test_that_rounding_breaks_far_from_touching_is_called_unstable() {
    let bench = Bench::with_test(
        "bool hit(Circle a, Circle b) {
            float dx = (a.x + 1e8f) - (b.x + 1e8f), dy = a.y - b.y;
            return dx*dx + dy*dy <= (a.r + b.r)*(a.r + b.r);
        }",
    );
    assert!(!bench.is_ok());
    bench.assert_shows("unstable");
}

#[test]
#[ignore = "a long run"]
fn a_sound_test_does_not_hide_a_broken_one_in_the_same_text() {
    let mut bench = Bench::with_test(TWO_TESTS);
    for (name, headline) in
        [("circlesOverlap", "one of 2 tests"), ("boxesOverlap", "boxesOverlap(")]
    {
        let row = bench.texts.iter().find(|(text, _)| text == name).unwrap().1;
        bench.click_on_screen(PointerButton::Primary, row.center(), NONE);
        bench.assert_shows(headline);
        assert!(!bench.is_ok());
    }
    bench.paste_text(&TWO_TESTS.replace("b.bottom;", "b.bottom && b.top <= a.bottom;"));
    bench.press_exactly("Replace it");
    bench.assert_is_ok();
}

#[test]
fn a_verdict_that_hangs_on_a_guess_says_so() {
    let mut bench = Bench::with_test(BUGS[2].source);
    bench.assert_shows("OK, if a rectangle's x and y are its least corner");
    bench.press("Search");
    bench.assert_shows("WHAT WAS ASSUMED");
}

#[test]
fn a_wrong_depth_is_drawn_beside_the_true_one() {
    let bench = Bench::with_test(
        "function collide(a, b) {
            const dx = b.x - a.x, dy = b.y - a.y, d = Math.hypot(dx, dy);
            if (d >= a.r + b.r) return null;
            return { depth: 2 * (a.r + b.r - d), normal: { x: dx / d, y: dy / d } };
        }",
    );
    for text in ["A wrong depth", "true depth 1.2", "its depth 2.4", "which is true"] {
        bench.assert_shows(text);
    }
}
