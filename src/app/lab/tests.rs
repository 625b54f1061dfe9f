use egui::{Modifiers, RawInput, Rect, vec2};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::*;
use crate::app::ui::fonts;
use crate::geometry::{Epsilon, Figure};
use crate::lab::{Precision, random_change};
use crate::launch::Subject;

/// The lab in a window with no display.
struct Bench {
    lab: Lab,
    context: egui::Context,
    notices: Notices,
    width: f32,
}

impl Bench {
    fn new() -> Self {
        let context = egui::Context::default();
        fonts::install(&context);
        let mut bench =
            Self { lab: Lab::default(), context, notices: Notices::default(), width: 1280.0 };
        bench.frame(Vec::new());
        bench
    }

    /// Returns whether the lab asks for another frame at once.
    fn frame(&mut self, events: Vec<Event>) -> bool {
        let screen_rect = Some(Rect::from_min_size(egui::Pos2::ZERO, vec2(self.width, 600.0)));
        let input = RawInput { screen_rect, events, ..Default::default() };
        let mut output =
            self.context.run_ui(input, |ui| self.lab.ui(ui, &Theme::DARK, &mut self.notices));
        output.textures_delta.clear();
        for clipped in self.context.tessellate(output.shapes, 1.0) {
            if let egui::epaint::Primitive::Mesh(mesh) = clipped.primitive {
                let finite = mesh.vertices.iter().all(|vertex| vertex.pos.is_finite());
                assert!(finite, "{}", self.lab.case().to_toml());
            }
        }
        output.viewport_output.values().any(|viewport| viewport.repaint_delay.is_zero())
    }

    fn press(&mut self, key: Key) {
        let event = |pressed| Event::Key {
            key,
            physical_key: None,
            pressed,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        self.frame(vec![event(true), event(false)]);
    }

    fn paste(&mut self, text: &str) {
        self.frame(vec![Event::Paste(text.into())]);
        self.frame(Vec::new());
    }

    fn x2(&self) -> f32 {
        self.lab.case().number(1, Field::X).stored(Precision::F32) as f32
    }
}

#[test]
fn arrows_and_clicks_move_the_second_shape_by_floats() {
    let mut bench = Bench::new();
    let start = bench.x2();
    bench.press(Key::ArrowRight);
    assert_eq!(bench.x2(), start.next_up());
    bench.frame(Vec::new());
    let pos = bench.context.read_response(microscope::canvas_id()).unwrap().rect.center()
        - vec2(40.0, 0.0);
    let button = |pressed| Event::PointerButton {
        pos,
        button: egui::PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    for event in [Event::PointerMoved(pos), button(true), button(false)] {
        bench.frame(vec![event]);
    }
    assert_eq!(bench.x2(), start.next_down().next_down());
}

#[test]
fn a_paste_is_one_edit_and_a_bad_one_changes_nothing() {
    let mut bench = Bench::new();
    bench.lab.wait_for_results();
    bench.paste("0 0 1 nan 0 1");
    assert_eq!((bench.notices.errors().count(), bench.lab.has_unsaved_edits()), (1, false));
    bench.paste("a=(0,0) r=1 b=(3,0) r=2 eps=0.5");
    assert_eq!((bench.x2(), bench.lab.case().epsilon().value()), (3.0, 0.5));
    bench.lab.undo();
    assert!(!bench.lab.has_unsaved_edits());
    bench.lab.redo();
    assert_eq!(bench.x2(), 3.0);
}

#[test]
fn an_untouched_lab_asks_for_no_frames_and_changes_nothing() {
    let mut bench = Bench::new();
    bench.press(Key::Home);
    assert!((0..200).any(|_| !bench.frame(Vec::new())));
    assert!(!bench.frame(Vec::new()) && !bench.lab.can_undo());
}

#[test]
#[ignore = "a long run"]
fn any_case_is_drawn_at_any_width_and_undone() {
    let (mut bench, mut rng) = (Bench::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    for round in 0..400 {
        let _refused = bench.lab.apply(random_change(&mut rng));
        (bench.width, bench.lab.tab) =
            ([1280.0, 900.0, 560.0][round % 3], layout::TABS[round % 5].0);
        let before = bench.lab.case().clone();
        bench.press([Key::Plus, Key::End, Key::Minus, Key::Home][round / 7 % 4]);
        assert_eq!(*bench.lab.case(), before, "looking changes nothing");
    }
    while bench.lab.can_undo() {
        bench.lab.undo();
    }
    assert_eq!(*bench.lab.case(), Case::default());
}

#[test]
fn a_case_is_saved_and_reopened() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut lab) = (folder.path().join("case.toml"), Lab::default());
    let centre = glam::DVec2::new(0.1, 2.0);
    let figures = [Figure::circle(centre, 1.0), Figure::rect(centre, glam::DVec2::ONE, 30.0)];
    lab.take_pair(figures.map(Result::unwrap), Epsilon::default()).unwrap();
    assert_eq!(lab.case().number(1, Field::Angle).text(), "30");
    assert!(lab.has_unsaved_edits());
    std::fs::write(&path, lab.case().to_toml()).unwrap();
    lab.mark_saved();
    assert!(!lab.has_unsaved_edits());
    assert!(matches!(Subject::open(&path), Ok(Subject::Case(case, _)) if *case == *lab.case()));
}

#[test]
fn the_picture_of_the_map_shows_false_hits() {
    let (case, theme) = (crate::lab::EXAMPLES[3].case(), &Theme::DARK);
    let picture = Microscope::default().picture(&case, theme).unwrap();
    let false_hit = theme.canvas.blend(theme.error.gamma_multiply(0.7));
    assert!(picture.pixels().iter().filter(|&&pixel| pixel == false_hit).count() > 1000);
}
