//! Bugs as a game's programmer would bring them, each taken from paste to fix.

use egui::{Event, Key, PointerButton};

use super::bench::{Bench, CTRL, NONE};
use crate::lab::{BUGS, Case, Change, Precision, Question};

impl Bench {
    /// The lab, whose frames wait for their results.
    pub(super) fn lab() -> Self {
        let mut bench = Self::new("welcome");
        bench.app.desk.workspace.lab.wait_for_results();
        bench.key(CTRL, Key::Num2);
        bench
    }

    pub(super) fn with_bug(index: usize) -> Self {
        let mut bench = Self::lab();
        [BUGS[index].source]
            .into_iter()
            .chain(BUGS[index].log)
            .for_each(|text| bench.paste_text(text));
        assert_eq!(bench.errors(), "");
        bench
    }

    pub(super) fn paste_text(&mut self, text: &str) {
        self.frame(vec![Event::Paste(text.into())]);
        self.idle(0.1);
    }

    /// Clicks the control whose label is this and no more.
    pub(super) fn press_exactly(&mut self, label: &str) {
        let place = self.texts.iter().find(|(shown, _)| shown == label).unwrap().1;
        self.click_on_screen(PointerButton::Primary, place.center(), NONE);
    }

    /// Whether the headline is a green OK.
    pub(super) fn is_ok(&self) -> bool {
        self.find(&format!("{}  OK", crate::app::ui::icons::CHECK_CIRCLE)).is_some()
    }

    #[track_caller]
    pub(super) fn assert_is_ok(&self) {
        self.assert_shows(&format!("{}  OK", crate::app::ui::icons::CHECK_CIRCLE));
    }

    pub(super) fn case(&self) -> &Case {
        self.app.desk.workspace.lab.case()
    }

    /// Takes the advised ε, sees that the text is left alone, and pastes the mended code back.
    fn take_the_tolerance(&mut self, frames: &str) {
        let before = self.case().formula_text().to_owned();
        self.press("Use ε = ");
        assert_eq!(self.case().formula_text(), before);
        self.assert_shows(&format!("Right in all {frames} of the log"));
        self.assert_shows("OK with ε = ");
        self.press("Copy the mended code");
        let (mended, epsilon) = (self.clipboard.clone(), self.case().epsilon().value());
        assert_eq!(before.lines().zip(mended.lines()).filter(|(old, new)| old != new).count(), 1);
        self.paste_text(&mended);
        assert_eq!(self.case().epsilon().value(), epsilon);
        self.assert_shows("0 wrong verdicts");
        self.assert_shows("holds at this size and distance");
    }
}

#[test]
#[ignore = "a long run"]
fn a_contact_that_flickers_gets_a_tolerance() {
    let mut bench = Bench::with_bug(0);
    assert_eq!((bench.case().epsilon().value(), bench.case().precision()), (1e-4, Precision::F32));
    bench.assert_shows("The verdict flickers: 8 flips");
    bench.press("They were meant to touch");
    bench.assert_shows("Frame 811. A miss: the inputs are at fault");
    bench.take_the_tolerance("60 frames");
    assert!((2.4e-4..1e-3).contains(&bench.case().epsilon().value()));
    bench.press("Export");
    bench.press("Copy a C test");
    for part in ["balls_touch(&a, &b)", "should find a hit here"] {
        assert!(bench.clipboard.contains(part), "{}", bench.clipboard);
    }
}

#[test]
#[ignore = "a long run"]
fn a_ball_in_a_large_arena_gets_a_tolerance() {
    let mut bench = Bench::with_bug(1);
    bench.assert_shows("Reach out of the outer shape");
    bench.press("They were meant to touch");
    bench.assert_shows("A miss");
    bench.take_the_tolerance("48 frames");
    assert!((4.9e-4..4e-3).contains(&bench.case().epsilon().value()));
}

#[test]
#[ignore = "a long run"]
fn a_player_who_is_stuck_on_a_tile_gets_a_slop() {
    let mut bench = Bench::with_bug(2);
    bench.assert_shows("least corner");
    assert_eq!(bench.case().asks(), Question::Penetrating);
    bench.press("They were meant to touch");
    bench.assert_shows("Frame 312. A false hit");
    bench.assert_shows("8 wrong verdicts");
    bench.press("Copy the slop");
    let slop = bench.clipboard.clone();
    assert!((2e-6..2e-5).contains(&slop.parse::<f64>().unwrap()), "{slop}");
    bench.paste_text(&BUGS[2].source.replace(" < ", &format!(" + {slop}f < ")));
    bench.assert_shows("Right in all 32 frames of the log");
}

#[test]
#[ignore = "a long run"]
fn sticky_balls_get_a_slop_for_their_push_out() {
    let mut bench = Bench::with_bug(3);
    bench.press("They were meant to touch");
    bench.assert_shows("After a push-out, this test still finds a hit");
    bench.press("Copy the slop");
    let slop = bench.clipboard.clone();
    assert!((5e-14..1e-12).contains(&slop.parse::<f64>().unwrap()), "{slop}");
    bench.paste_text(&BUGS[3].source.replace("depth / 2", &format!("(depth + {slop}) / 2")));
    bench.assert_shows("The push-out parts the shapes");
}

#[test]
fn a_grazing_shot_is_traced_to_its_discriminant() {
    let mut bench = Bench::with_bug(4);
    assert_eq!(bench.case().asks(), Question::SweepHits);
    bench.assert_shows("b * b - a * c loses");
    bench.assert_shows("15 wrong verdicts");
    bench.assert_shows("Work this test out in f64");
    bench.press_exactly("f64");
    bench.assert_shows("Right in all 40 frames of the log");
}

#[test]
fn a_forgotten_corner_is_found_opened_and_mended() {
    let mut bench = Bench::with_bug(5);
    bench.assert_shows("off a corner");
    bench.press("Show the failing pair");
    bench.assert_shows("A false hit: the test itself is at fault");
    bench.press("Try circle-box instead");
    bench.assert_is_ok();
    let corner = "max(across - brick.width / 2, 0), max(down - brick.height / 2, 0)";
    bench.paste_text(
        &BUGS[5].source.replace("True", &format!("math.hypot({corner}) <= ball.radius")),
    );
    bench.assert_is_ok();
}

#[test]
fn a_sound_function_is_not_blamed_for_the_labs_own_hard_pair() {
    let mut bench = Bench::lab();
    bench.paste_text(BUGS[0].source);
    bench.assert_is_ok();
    bench.press("Try it far from the origin");
    bench.assert_shows("would do for numbers up to");
}

#[test]
fn a_name_that_says_nothing_is_given_its_meaning() {
    let mut bench = Bench::lab();
    bench.paste_text("const hit = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) <= a.r + b.girth");
    bench.assert_shows("b.girth does not say");
    bench.assert_shows("WHAT THE NAMES MEAN");
    let role = Change::Role("b.girth".into(), Some("radius2".parse().unwrap()));
    bench.app.desk.workspace.lab.apply(role).unwrap();
    bench.idle(0.1);
    bench.assert_is_ok();
}

#[test]
fn a_pair_that_check_prints_for_a_point_is_taken_back() {
    let mut bench = Bench::lab();
    bench.paste_text("const hit = (point, c) => Math.hypot(point.x - c.x, point.y - c.y) <= c.r");
    bench.paste_text("  x1=0 y1=0 r1=0 x2=0 y2=2 r2=1");
    bench.assert_is_ok();
}

#[test]
#[ignore = "a long run"]
fn each_bug_is_an_example_whatever_came_before() {
    let mut bench = Bench::lab();
    for (index, bug) in BUGS.iter().enumerate() {
        bench.press("Examples");
        bench.press(bug.title);
        bench.idle(0.1);
        assert_eq!(bench.case(), Bench::with_bug(index).case(), "{}", bug.title);
    }
}

#[test]
#[ignore = "a long run"]
fn the_logged_verdicts_tell_the_precision() {
    let mut bench = Bench::lab();
    bench.paste_text("x1 < x2 + w2 && x2 < x1 + w1 && y1 < y2 + h2 && y2 < y1 + h1");
    bench.press_exactly("f64");
    bench.paste_text(BUGS[2].log.unwrap());
    bench.assert_shows("The game's verdicts differ");
    bench.press("Use f32");
    bench.assert_shows("The verdict flickers");
}

#[test]
fn a_function_is_not_blamed_for_a_log_of_other_shapes() {
    let mut bench = Bench::with_bug(5);
    bench.paste_text(BUGS[0].log.unwrap());
    bench
        .assert_shows("The function takes a circle and a rect. The log has a circle and a circle.");
    bench.paste_text(BUGS[0].source);
    bench.assert_shows("The verdict flickers");
    bench.paste_text(BUGS[5].source);
    assert_eq!(bench.case().log(), None);
}

#[test]
fn a_log_that_can_be_read_in_two_ways_waits_for_an_answer() {
    let mut bench = Bench::lab();
    bench.paste_text("pos=(0, 0) size=(2, 2) pos=(3, 0) size=(4, 4)");
    assert_eq!(*bench.case(), Case::default());
    bench.press("The least corner");
    bench.idle(0.1);
    assert_eq!(bench.case().truth(bench.case().reading()).gap, 1.0);
}

#[test]
#[ignore = "a long run"]
fn a_log_with_too_few_digits_is_warned_of() {
    let mut bench = Bench::lab();
    bench.paste_text("(1.00, 2.00, 0.00) 0.5 (2.25, 2.00, 0.00) 0.75");
    bench.assert_shows("The log is rounded to 0.01: too few digits for ε = 1e-4");
    for log in BUGS.iter().filter_map(|bug| bug.log).take(3) {
        bench.paste_text(log);
        assert_eq!(bench.find("too few digits"), None, "{log}");
    }
}

#[test]
fn a_click_on_the_timeline_opens_that_frame() {
    let mut bench = Bench::with_bug(0);
    let strip = bench.find("logged").unwrap().right_center() + egui::vec2(10.0, 0.0);
    bench.click_on_screen(PointerButton::Primary, strip, NONE);
    assert_eq!((bench.case().frame(), bench.case().position(1).y as f32), (0, 2112.521));
}

#[test]
fn what_cannot_be_run_points_to_check() {
    let mut bench = Bench::lab();
    bench.paste_text("bool hit(Ball a, Ball b) {\n    return engine_overlap(a, b);\n}");
    bench.assert_shows("Line 2: ");
    bench.assert_shows("tangency check -- ./my_test");
    bench.press("Show how");
    bench.press("Copy the adapter");
    assert!(bench.clipboard.contains("int main"));
}

#[test]
fn what_puts_a_finding_in_doubt_is_in_the_headline() {
    let mut bench = Bench::lab();
    bench.paste_text(
        "def hit(a, b):\n    return abs(a.x - b.x) < a.w + b.w and abs(a.y - b.y) < a.h + b.h",
    );
    bench.assert_shows("may have a mistake of logic");
    bench.assert_shows("for half sizes");
    bench.paste_text(
        "def contains(a, b):\n    return math.hypot(a.x - b.x, a.y - b.y) <= a.r + b.r",
    );
    bench.press_exactly("Replace it");
    bench.assert_shows("though its name suggests “encloses?”");
}

#[test]
#[ignore = "a long run"]
fn what_was_inferred_can_be_changed() {
    let mut bench = Bench::lab();
    bench.paste_text(BUGS[2].source);
    bench.press_exactly("least corner");
    bench.press("centre");
    bench.assert_shows("may have a mistake of logic");
    bench.assert_shows("seems to take a rectangle's x and y for its least corner");
    bench.key(CTRL, Key::Z);
    bench.press("y down");
    bench.press("fused multiply-add");
    assert!(bench.case().y_down() && bench.case().choices().fused);
    bench.press("8 names matched");
    bench.idle(0.4);
    bench.press("width of 2");
    bench.press("half width of 1");
    assert_eq!(bench.case().choices().roles[0].0, "tile.w");
}

#[test]
fn a_file_that_is_dropped_on_the_lab_is_read_as_a_log_and_saved_with_the_case() {
    let (mut bench, folder) = (Bench::lab(), tempfile::tempdir().unwrap());
    let path = folder.path().join("Player.log");
    std::fs::write(&path, BUGS[1].log.unwrap()).unwrap();
    bench.app.files.open_file(&mut bench.app.desk, &path);
    bench.idle(0.1);
    bench.assert_shows("48 frames");
    assert_eq!(Case::parse(&bench.case().to_toml()).unwrap(), *bench.case());
}

#[test]
fn a_push_out_that_works_does_not_hide_what_puts_the_test_in_doubt() {
    let mut bench = Bench::lab();
    bench.paste_text(
        "function keepContained(a, b) {
            const dx = b.x - a.x, dy = b.y - a.y, d = Math.hypot(dx, dy);
            if (d >= a.r + b.r) return false;
            const push = a.r + b.r - d + 0.01;
            b.x += (d ? dx / d : 1) * push; b.y += (d ? dy / d : 0) * push;
            return true;
        }",
    );
    bench.assert_shows("The push-out parts the shapes");
    bench.assert_shows("though its name suggests");
}
