//! Several windows, several students and several lessons of one title, on one computer.

use std::fs;

use egui::{Event, Key, PointerButton};

use super::bench::{Bench, NONE};
use super::classroom::{Computer, example};
use super::student::Student;
use crate::app::classroom::Mark;
use crate::app::link;
use crate::launch::Subject;

impl Computer {
    fn in_lesson(&self, link: &str) -> Student {
        Student::with(self.start(link::open(link).unwrap()))
    }

    fn with_link_to(&self, text: &str) -> Student {
        self.in_lesson(&link::to_lesson(text).unwrap())
    }
}

fn forget_the_student(bench: &mut Bench) {
    bench.press("New student…");
    bench.press("Forget them");
}

#[test]
fn a_list_that_was_left_open_does_not_erase_what_another_window_has_solved() {
    let computer = Computer::with_lesson("");
    let mut list = computer.start(Subject::Lessons);
    computer.in_lesson("lesson/impulse").give("6");
    list.press("Impulse and momentum");
    assert_eq!(Student::with(list).room().step, 1);
    assert_eq!(computer.answers("Ada")[0][5], "passed");
}

#[test]
fn two_windows_in_one_lesson_both_count() {
    let computer = Computer::with_lesson("");
    let [mut first, mut second] = [(); 2].map(|()| computer.in_lesson("lesson/impulse"));
    second.give("9");
    first.give("6");
    second.go_to(1);
    second.choose(0);
    first.go_to(2);
    first.give("2");
    let rows = computer.answers("Ada");
    assert_eq!(
        rows[0][5..12],
        ["passed later", "", "", "9", "no", "2", "answered 9 (wrong); answered 6 (right)"]
    );
    assert_eq!([&rows[1][6], &rows[2][6]], ["It will be the same", "2"]);
    second.bench.app.desk.workspace.look_at_files();
    second.bench.key(NONE, Key::PageUp);
    assert_eq!(second.mark(), Some(Mark::PassedLater));
}

#[test]
fn a_new_student_finds_no_number_in_a_box_and_gets_no_answer_from_an_old_window() {
    let computer = Computer::with_lesson("");
    let [mut here, mut old, mut idle] = [(); 3].map(|()| computer.in_lesson("lesson/impulse"));
    here.give("4321");
    here.bench.press("All lessons");
    forget_the_student(&mut here.bench);
    here.bench.press("Impulse and momentum");
    let field = here.bench.find("number").unwrap();
    here.bench.click_on_screen(PointerButton::Primary, field.center(), NONE);
    here.bench.key(egui::Modifiers::COMMAND, Key::Z);
    assert!(here.bench.find("4321").is_none());

    // One old window has not yet noticed when its student answers, and the other has.
    old.bench.click_on_screen(PointerButton::Primary, field.center(), NONE);
    old.bench.frame(vec![Event::Text("6".into())]);
    old.bench.key(NONE, Key::Enter);
    idle.bench.app.desk.workspace.look_at_files();
    idle.bench.idle(0.1);
    for bench in [&old.bench, &idle.bench] {
        assert!(bench.errors().contains("a new student has started"));
        assert!(bench.app.desk.workspace.classroom.is_none());
    }
    assert!(!computer.start(Subject::Lessons).app.desk.workspace.logbook.has_unsaved_answers());
}

#[test]
fn answers_count_as_saved_until_there_is_another() {
    let computer = Computer::with_lesson("");
    let is_unsaved =
        || computer.start(Subject::Lessons).app.desk.workspace.logbook.has_unsaved_answers();
    computer.in_lesson("lesson/impulse").give("6");
    assert!(is_unsaved());
    computer.answers("Ada");
    assert!(!is_unsaved());
    computer.in_lesson("lesson/impulse").choose(0);
    assert!(is_unsaved());
}

#[test]
fn two_links_with_one_title_are_two_lessons() {
    let (computer, other) =
        (Computer::with_lesson(""), example().replacen("radius = 1", "radius = 0.5", 1));
    computer.with_link_to(example()).choose(0);
    computer.with_link_to(&other).choose(2);
    assert!(!computer.with_link_to(example()).room().awaits_prediction());

    let list = computer.start(Subject::Lessons);
    list.assert_shows("No. 2 of 2 with this title.");
    let records = &list.app.desk.workspace.logbook.pages().lessons;
    let texts: Vec<_> =
        records.iter().map(|it| fs::read_to_string(it.path.as_ref().unwrap()).unwrap()).collect();
    assert_eq!(texts, [example(), &other]);
    let rows = computer.answers("Ada");
    assert!(rows[0][1] == "link-stop-the-cue-ball" && rows[2][1] == rows[0][1]);
    assert!(rows[0][6] != rows[2][6] && rows[0][14] != rows[2][14]);
}

#[test]
fn a_mended_link_keeps_the_answers_to_the_steps_that_are_as_they_were() {
    let computer = Computer::with_lesson("");
    computer.with_link_to(example()).choose(0);
    let mended = example().replace("What kind of", "Which");
    assert!(!computer.with_link_to(&mended).room().awaits_prediction());
    let restaged = mended.replacen("[[step]]", "[[step]]\nwithout = []\nsetup = ['cue.vx = 1']", 1);
    assert!(computer.with_link_to(&restaged).room().awaits_prediction());
}

#[test]
fn one_file_is_listed_once_however_its_path_is_spelt() {
    let computer = Computer::with_lesson(example());
    fs::create_dir(computer.file("sub")).unwrap();
    computer.student().choose(0);
    let mut again =
        Student::with(computer.start(Subject::open(&computer.file("sub/../stop.toml")).unwrap()));
    assert!(!again.room().awaits_prediction());
    assert_eq!(again.bench.app.desk.workspace.logbook.pages().lessons.len(), 1);
}
