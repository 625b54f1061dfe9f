//! Typing in the lab changes only the text, and nothing that the user brought is lost.

use egui::text::{CCursor, CCursorRange};
use egui::{Event, Key, Modifiers, Rect, TextEdit};

use super::bench::{Bench, CTRL, HEAD_ON, NONE};
use crate::app::lab::{canvas_id, editor_id};
use crate::app::ui::Theme;
use crate::lab::{BUGS, Case, Change, EXAMPLES, Kind};
use crate::launch::Subject;

const CIRCLE_AND_BOX: &str = "bool hit(Circle c, Box b) {
    float dx = c.x - fmaxf(b.x, fminf(c.x, b.x + b.w));
    float dy = c.y - fmaxf(b.y, fminf(c.y, b.y + b.h));
    return dx*dx + dy*dy <= c.r;
}";
const TOUCHING: &str = "bool touch(Ball a, Ball b) {
    return fabsf(hypotf(a.x - b.x, a.y - b.y) - a.r - b.r) < 1e-5f;
}";

impl Bench {
    pub(super) fn with_test(text: &str) -> Self {
        let mut bench = Self::lab();
        bench.paste_text(text);
        bench
    }

    fn put_the_cursor_after(&mut self, text: &str) {
        let end = self.case().formula_text().find(text).unwrap() + text.len();
        self.context.memory_mut(|memory| memory.request_focus(editor_id()));
        self.idle(0.04);
        let mut state = TextEdit::load_state(&self.context, editor_id()).unwrap();
        state.cursor.set_char_range(Some(CCursorRange::one(CCursor::new(end))));
        state.store(&self.context, editor_id());
    }

    /// Rubs out `old` and types `new`, one key at a time. No key may change more than the text.
    pub(super) fn retype(&mut self, old: &str, new: &str) {
        let rest = |case: &Case| {
            let numbers = case.pair().used().map(|input| case.pair().number(input).clone());
            let settings = (case.precision(), case.choices().clone(), case.log().cloned());
            (case.pair().layout(), numbers.collect::<Vec<_>>(), settings, case.frame())
        };
        let (before, wanted) =
            (rest(self.case()), self.case().formula_text().replacen(old, new, 1));
        self.put_the_cursor_after(old);
        for key in old.chars().map(|_| None).chain(new.chars().map(Some)) {
            match key {
                None => self.key(NONE, Key::Backspace),
                Some(letter) => drop(self.frame(vec![Event::Text(letter.into())])),
            }
            self.idle(0.04);
            assert_eq!(rest(self.case()), before, "{}", self.case().formula_text());
        }
        assert_eq!(self.case().formula_text(), wanted);
    }

    /// How many pixels of the picture are within a `shade` of this colour, and the box that holds them.
    pub(super) fn pixels_like(&mut self, colour: egui::Color32, shade: u8) -> (usize, Rect) {
        self.idle(1.0);
        let (view, picture) =
            (self.context.read_response(canvas_id()).unwrap().rect, self.picture());
        let is_like = |&(_, pixel): &(usize, &egui::Color32)| {
            (0..3).all(|channel| pixel[channel].abs_diff(colour[channel]) <= shade)
        };
        let place =
            |(at, _)| egui::pos2((at % picture.width()) as f32, (at / picture.width()) as f32);
        let places = picture.pixels().iter().enumerate().filter(is_like).map(place);
        let places: Vec<_> = places.filter(|&place| view.contains(place)).collect();
        (places.len(), Rect::from_points(&places))
    }
}

#[test]
#[ignore = "a long run"]
fn a_fix_is_typed_one_key_at_a_time() {
    let mut bench = Bench::with_test(CIRCLE_AND_BOX);
    bench.assert_shows("mistake of logic");
    bench.retype("dx*dx + dy*dy <= c.r;", "dx*dx + dy*dy <= c.r*c.r;");
    assert_eq!(bench.case().pair().kinds(), [Kind::Circle, Kind::Rect]);
    bench.assert_is_ok();
}

#[test]
#[ignore = "a long run"]
fn typing_leaves_the_log_on_its_frame() {
    let mut bench = Bench::with_bug(2);
    bench.retype("< player.y + player.h;", "<= player.y + player.h;");
}

#[test]
#[ignore = "a long run"]
fn a_function_that_is_typed_for_other_shapes_gets_them_on_request() {
    let mut bench = Bench::with_test(CIRCLE_AND_BOX);
    bench.retype("dx*dx + dy*dy <= c.r;", "dx == 0 && dy == 0;");
    bench.assert_shows("The function takes a point and a rect.");
    bench.press("Use its shapes");
    assert_eq!(bench.case().pair().kinds(), [Kind::Point, Kind::Rect]);
}

#[test]
#[ignore = "a long run"]
fn a_tolerance_that_is_typed_after_the_advice_counts() {
    for typed in ["2e-3f", "1e-5f"] {
        let mut bench = Bench::with_test(TOUCHING);
        bench.app.desk.workspace.lab.apply(Change::Epsilon("0.01".parse().unwrap())).unwrap();
        bench.retype("a.y - b.y", "b.y - a.y");
        assert_eq!(bench.case().epsilon().value(), 0.01, "an edit elsewhere keeps it");
        bench.retype("1e-5f", typed);
        assert_eq!(
            bench.case().epsilon().value(),
            typed.trim_end_matches('f').parse::<f64>().unwrap()
        );
    }
}

#[test]
#[ignore = "a long run"]
fn a_log_is_a_log_whatever_stands_above_it() {
    let frames = BUGS[0].log.unwrap();
    let banners = ["=== Level 1 ===", "level == 1", "fps < 60;", &"-- loading\n".repeat(500)];
    for (banner, is_in_the_code) in banners.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let mut bench = Bench::with_test(TOUCHING);
        if is_in_the_code {
            bench.put_the_cursor_after("1e-5f;");
        }
        bench.paste_text(&format!("{banner}\n{frames}"));
        assert_eq!(bench.case().formula_text(), TOUCHING, "{banner}");
        bench.assert_shows("60 frames");
    }
}

#[test]
fn stray_text_does_not_take_the_place_of_a_function() {
    let mut bench = Bench::with_test(TOUCHING);
    for stray in ["=== Level 1 ===", "x1 + r3 < x2", "see you at 5", "true", "1 < 2"] {
        bench.paste_text(stray);
        assert_eq!(bench.case().formula_text(), TOUCHING);
        assert!(bench.errors().starts_with("Not read"));
    }
    let bench = Bench::with_test("x1 + r3 < x2");
    bench.assert_shows("cannot run what is underlined");
}

#[test]
fn no_shortcut_deletes_code() {
    let mut bench = Bench::with_test(TOUCHING);
    for key in [Key::K, Key::U, Key::W, Key::H] {
        bench.put_the_cursor_after("fabsf(");
        bench.key(CTRL | Modifiers::CTRL, key);
        assert_eq!(bench.case().formula_text(), TOUCHING);
    }
}

#[test]
fn a_pair_from_the_sandbox_leaves_the_tolerance_and_the_log() {
    let mut bench = Bench::with_file(HEAD_ON);
    bench.app.desk.workspace.lab.wait_for_results();
    bench.select(&[0]);
    bench.key(CTRL, Key::Num2);
    [TOUCHING, BUGS[0].log.unwrap()].into_iter().for_each(|text| bench.paste_text(text));
    bench.key(CTRL, Key::Num1);
    bench.key(NONE, Key::L);
    bench.idle(0.1);
    assert_eq!((bench.case().epsilon().value(), bench.case().pair().sizes()), (1e-5, [1.0; 2]));
    bench.assert_shows("60 frames");
}

#[test]
fn an_example_asks_before_it_replaces_unsaved_work() {
    let mut bench = Bench::with_test(TOUCHING);
    for answer in ["Cancel", "Don't save"] {
        assert_eq!(bench.case().formula_text(), TOUCHING);
        bench.press("Examples");
        bench.press(EXAMPLES[1].title);
        bench.press(answer);
    }
    assert_eq!(*bench.case(), EXAMPLES[1].case());
}

#[test]
fn an_example_is_not_saved_over_the_file_that_was_open() {
    let mut bench = Bench::with_file(&EXAMPLES[3].case().to_toml());
    bench.press("Examples");
    bench.press(BUGS[0].title);
    bench.key(CTRL, Key::S);
    assert_eq!(std::fs::read_to_string(bench.path()).unwrap(), EXAMPLES[3].case().to_toml());
}

#[test]
fn a_recipe_asks_before_it_replaces_a_function() {
    let mut bench = Bench::with_test(TOUCHING);
    for answer in ["Cancel", "Copy my test"] {
        assert_eq!(bench.case().formula_text(), TOUCHING);
        bench.press_exactly("Recipes");
        bench.press("squared-band");
        bench.press(answer);
    }
    assert_eq!(
        (bench.case().recipe().unwrap().name, &*bench.clipboard),
        ("squared-band", TOUCHING)
    );
}

#[test]
fn a_paste_asks_before_it_replaces_a_function_that_is_in_no_file() {
    let mut bench = Bench::with_test(TOUCHING);
    for answer in ["Cancel", "Copy my test"] {
        bench.paste_text(CIRCLE_AND_BOX);
        assert_eq!(bench.case().formula_text(), TOUCHING);
        bench.press(answer);
    }
    assert_eq!((bench.case().formula_text(), &*bench.clipboard), (CIRCLE_AND_BOX, TOUCHING));
    bench.app.desk.workspace.lab.mark_saved();
    bench.paste_text(TOUCHING);
    assert_eq!(bench.case().formula_text(), TOUCHING);
}

#[test]
fn a_source_file_or_a_log_opens_in_the_lab_and_is_not_the_file_that_is_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("hit.c");
    std::fs::write(&path, CIRCLE_AND_BOX).unwrap();
    let mut bench = Bench::showing(Subject::open_in_lab(&path).unwrap(), None);
    assert_eq!(bench.case().pair().kinds(), [Kind::Circle, Kind::Rect]);
    bench.retype("<= c.r;", "<= c.r*c.r;");
    bench.key(CTRL, Key::S);
    assert_eq!(std::fs::read_to_string(&path).unwrap(), CIRCLE_AND_BOX);
    std::fs::write(&path, BUGS[0].log.unwrap()).unwrap();
    let mut bench = Bench::showing(Subject::open_in_lab(&path).unwrap(), None);
    bench.app.desk.workspace.lab.wait_for_results();
    bench.idle(0.2);
    bench.assert_shows("60 frames");
}

#[test]
fn the_advice_holds_for_the_whole_log() {
    let frame = |step: i32| {
        let (x, turn) = (3_f64.powi(step) + 0.1, f64::from(step));
        let [a, bx, by] = [x, x + 2.0 * turn.cos(), 2.0 * turn.sin()].map(|it| it as f32);
        format!("a=({a:.9}, 0) r=1 b=({bx:.9}, {by:.9}) r=1\n")
    };
    let mut bench = Bench::with_test(TOUCHING);
    bench.paste_text(&(0..9).map(frame).collect::<String>());
    bench.press("These were meant to touch");
    bench.assert_shows("for numbers up to 6561");
    bench.press("Use ε = ");
    bench.assert_shows("Right in all 9 frames");
}

#[test]
fn a_squared_tolerance_has_no_misses_on_the_map_or_in_the_log() {
    let mut bench = Bench::with_test(
        "const touch = (a, b) => Math.abs((a.x-b.x)**2 + (a.y-b.y)**2 - (a.r+b.r)**2) < 0.1",
    );
    let theme = Theme::DARK;
    assert_eq!(bench.pixels_like(theme.canvas.blend(theme.warning.gamma_multiply(0.62)), 12).0, 0);
    bench.assert_shows("the band is the test's own");
    bench.paste_text(&["5", "5.05", "6"].map(|x| format!("a=(0,0) r=3 b=({x},0) r=2\n")).concat());
    bench.assert_shows("0 wrong verdicts");
}

#[test]
fn a_thin_shape_is_drawn_no_longer_than_it_is() {
    for first in ["0 0 4 4", "0 4 4 0", "1 0 2 -1", "0 0 3 0", "1 1 2 3", "0 0 4 3 4 3.03"] {
        let pair = format!("vertices1 = '{first}'\nx2 = 1\ny2 = 0\nr2 = 9");
        let case = Case::parse(&format!("format = 1\nformula = ''\n[pair]\n{pair}")).unwrap();
        let mut bench = Bench::showing(Subject::Case(case.into(), None), None);
        bench.key(NONE, Key::Home);
        let [segment, circle] =
            [0, 3].map(|series| bench.pixels_like(Theme::DARK.series[series], 24));
        assert!(segment.0 > 0 && circle.1.contains_rect(segment.1), "{first}");
    }
}

#[test]
fn the_first_screen_is_an_example_and_no_error() {
    let mut bench = Bench::lab();
    let is_alarming = |bench: &Bench| bench.find(crate::app::ui::icons::WARNING).is_some();
    assert!(bench.texts.iter().any(|(text, _)| text == "Example") && !is_alarming(&bench));
    bench.paste_text(CIRCLE_AND_BOX);
    assert!(bench.texts.iter().all(|(text, _)| text != "Example") && is_alarming(&bench));
}
