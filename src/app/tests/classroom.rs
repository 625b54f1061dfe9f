//! The lesson player: what it lets pass, what it keeps, and what it hands to a teacher.

use std::fs;
use std::path::{Path, PathBuf};

use egui::{Event, Key, PointerButton};
use glam::DVec2;
use tempfile::TempDir;

use super::bench::{Bench, NONE};
use super::student::Student;
use crate::app::classroom::Mark;
use crate::launch::Subject;

const RELEASED: &str = include_str!("../../../tests/fixtures/lesson-format-1.toml");

/// The lesson that the manual prints.
pub fn example() -> &'static str {
    let manual = include_str!("../../../docs/lessons.md");
    manual.split("```").nth(1).unwrap().trim_start_matches("toml")
}

/// The released lesson's scene, with other steps.
pub fn with_steps(steps: &str) -> String {
    format!("{}{steps}", &RELEASED[..RELEASED.find("[[step]]").unwrap()])
}

pub struct Computer(TempDir);

impl Computer {
    pub fn with_lesson(text: &str) -> Self {
        let computer = Self(tempfile::tempdir().unwrap());
        fs::write(computer.file("stop.toml"), text).unwrap();
        computer
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn start(&self, subject: Subject) -> Bench {
        Bench::showing(subject, Some(self.file("data")))
    }

    pub fn student(&self) -> Student {
        Student::with(self.start(Subject::open(&self.file("stop.toml")).unwrap()))
    }

    /// The rows that a student of this name hands in.
    pub fn answers(&self, name: &str) -> Vec<Vec<String>> {
        let mut bench = self.start(Subject::Lessons);
        if bench.find(name).is_none() {
            bench.press("Your name");
            bench.frame(vec![Event::Text(name.into())]);
        }
        bench.press("Save my answers…");
        fs::remove_file(self.file("answers.csv")).ok();
        bench.save_at(&self.file("answers.csv"));
        assert!(fs::read(self.file("answers.csv")).unwrap().starts_with(b"\xef\xbb\xbfstudent,"));
        let mut reader = csv::Reader::from_path(self.file("answers.csv")).unwrap();
        reader.records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
    }
}

#[test]
fn the_steps_that_the_manual_offers_can_be_added_to_its_lesson_and_done() {
    let blocks = include_str!("../../../docs/lessons.md").split("```toml").skip(1);
    let lesson: String = blocks.map(|block| block.split("```").next().unwrap()).collect();
    let computer = Computer::with_lesson(&lesson);
    let mut student = computer.student();
    student.go_to(2);
    student.give("1.5");
    student.run(1.0);
    student.go_to(3);
    student.drag("target", DVec2::new(0.0, 3.0), 0.0);
    student.run(1.0);
    student.go_to(4);
    student.write("Momentum has a sign.");
    let marks: Vec<_> = student.room().record.marks().flatten().collect();
    assert_eq!(marks, [Mark::Passed, Mark::Passed, Mark::Written]);
    assert_eq!(student.room().record.steps[3].tries, ["target at (0, 3) (right)"]);
}

#[test]
fn nothing_moves_before_the_prediction_and_a_prediction_stands() {
    let mut student = Student::at("impulse", 1);
    for key in [Key::Space, Key::N, Key::Period, Key::H, Key::H] {
        student.bench.key(NONE, key);
    }
    assert_eq!(student.state().world().timestamp(), 0.0);
    student.bench.assert_shows("Make your prediction first.");
    assert!(student.bench.find("Press play").is_none());

    [Key::Num2, Key::Num1].into_iter().for_each(|key| student.bench.key(NONE, key));
    student.run(1.0);
    assert_eq!(student.mark(), Some(Mark::Mispredicted));
    assert!(student.bench.find(crate::app::ui::icons::CHECK_CIRCLE).is_none());
}

#[test]
fn a_question_and_an_explanation_keep_their_numbers() {
    let computer = Computer::with_lesson(&with_steps(
        "[[step]]\ntext = 'It has {cue.px}.'\nwatch = 'Now {cue.px}.'\ngoal = 'collisions > 0'
        explain = 'It went to {cue.px}.'\nsetup = ['target.mass = 6']\nsolution = ['play 1']",
    ));
    let mut student = computer.student();
    student.run(1.0);
    ["It has 6.", "Now −3.", "It went to −3."].iter().for_each(|it| student.bench.assert_shows(it));
    student.bench.key(NONE, Key::Home);
    ["It has 6.", "Now 6.", "It went to −3."].iter().for_each(|it| student.bench.assert_shows(it));
}

#[test]
fn a_released_lesson_is_not_passed_by_a_grab_and_says_what_a_failed_run_came_to() {
    let computer = Computer::with_lesson(RELEASED);
    let mut student = computer.student();
    student.choose(1);
    student.play(1.0);
    let place = student.position("cue");
    student.drag("cue", place, 0.5);
    student.bench.idle(2.5);
    assert_eq!(student.mark(), None);
    assert_eq!(student.word(), "That did not do it: collisions is 1, cue vx is −1.286 m/s.");
    student.set_up();
    student.run(1.0);
    assert_eq!(student.mark(), Some(Mark::Passed));
}

#[test]
fn a_released_step_that_is_about_dragging_can_still_be_dragged() {
    for rest in
        ["", "solution = ['cue.x = -2']", "controls = ['epsilon']", "solution = ['cue.radius = 3']"]
    {
        let step =
            format!("[[step]]\ntext = 'Touch.'\ngoal = 'cue.target.relation == touching'\n{rest}");
        let computer = Computer::with_lesson(&with_steps(&step));
        let mut student = computer.student();
        student.drag("cue", DVec2::new(-2.0, 0.0), 0.0);
        assert_eq!(student.mark(), Some(Mark::Passed), "{rest}");
    }
}

#[test]
fn sweeping_a_body_through_the_goal_does_not_meet_it() {
    let mut student = Student::at("relations", 0);
    let camera = *student.state().view.camera();
    let [from, by, to] = [-7.0, -4.0, -5.5].map(|x| camera.to_screen(DVec2::new(x, 0.0)));
    student.bench.button(PointerButton::Primary, from, true, NONE);
    [by, by].into_iter().for_each(|at| _ = student.bench.frame(vec![Event::PointerMoved(at)]));
    student.bench.idle(0.1);
    student.bench.assert_shows("They are now touching.");
    student.bench.button(PointerButton::Primary, to, false, NONE);
    student.bench.idle(0.1);
    assert_eq!((student.mark(), student.word().as_str()), (None, "There is still a gap of 1.5 m."));
}

#[test]
fn a_run_that_has_missed_cannot_meet_the_goal_later() {
    let computer = Computer::with_lesson(&with_steps(
        "[[step]]\ntext = 'Wait.'\ngoal = 'time > 1'\nsolution = ['play 2']
        misses = [{ when = 'time > 0.5', say = 'Too late.' }]",
    ));
    let mut student = computer.student();
    student.bench.play(1.2);
    assert_eq!((student.mark(), student.word().as_str()), (None, "Too late."));
    student.bench.key(NONE, Key::Home);
    assert_eq!(student.word(), "");
}

#[test]
fn progress_outlasts_the_window_and_reaches_the_teacher() {
    let computer = Computer::with_lesson(example());
    let mut student = computer.student();
    student.choose(2);
    for mass in [4.0, 1.0] {
        student.fill_in("target mass", mass);
        student.run(1.0);
    }
    // A second go does not change what was first answered.
    student.room().start_again();
    student.bench.idle(0.1);
    student.choose(1);
    student.set_up();
    student.run(1.0);
    assert_eq!(student.mark(), Some(Mark::Mispredicted));
    drop(student);

    // The file is in the list, and opens at the step that is left.
    let mut bench = computer.start(Subject::Lessons);
    bench.press("Stop the cue ball");
    let mut student = Student::with(bench);
    assert_eq!(student.room().step, 1);
    student.run(1.0);
    for (typed, word) in
        [("4,500", "could be 4500 or 4.500"), ("-4.5", "the wrong sign"), ("4,5 kg m/s", "")]
    {
        student.give(typed);
        assert!(student.word().contains(word), "{}", student.word());
    }
    student.bench.assert_shows("Right at try 2: 4.5 kg·m/s");

    let rows = computer.answers("=Zoë Müller");
    let tries =
        "target mass is 4 kg (wrong); target mass is 1 kg (right); target mass is 1 kg (right)";
    assert_eq!(rows[0][..4], ["'=Zoë Müller", "stop", "Stop the cue ball", "1"]);
    assert_eq!(rows[0][4], "The cue ball moves at 3 m/s. What kind of target will stop it?");
    assert_eq!(
        rows[0][5..14],
        ["wrong prediction", "A heavier one", "no", "", "", "3", tries, "no", "no"]
    );
    assert_eq!(rows[1][5..11], ["passed later", "", "", "-4.5", "no", "2"]);

    // An answer follows its step when one is added and when it is reworded. It does not pass to a step
    // with another right answer.
    let new = "[[step]]\nid = 3\ntext = 'New.'\ngoal = 'false'\n[[step]]";
    let edited = example().replacen("[[step]]", new, 1).replace("What kind of", "Which");
    let edited = edited.replace("A heavier one", "A heavy one").replace("\"target.px", "\"cue.px");
    fs::write(computer.file("stop.toml"), edited).unwrap();
    drop(computer.student());
    let rows = computer.answers("=Zoë Müller");
    let results: Vec<_> = rows.iter().map(|row| [row[3].as_str(), &row[5], &row[15]]).collect();
    assert_eq!(
        results,
        [
            ["1", "not begun", "3"],
            ["2", "wrong prediction", "stop"],
            ["3", "not begun", "momentum"],
            ["", "passed later", "momentum"]
        ]
    );

    let mut bench = computer.start(Subject::Lessons);
    bench.press("New student…");
    bench.press("Forget them");
    bench.press("Save my answers…");
    assert_eq!(bench.errors(), "There are no answers to save yet.");
    bench.assert_shows("Stop the cue ball");
}

#[test]
fn a_step_of_format_1_keeps_its_answers_through_a_new_wording_if_it_is_given_its_id() {
    let computer = Computer::with_lesson(RELEASED);
    computer.student().choose(1);
    let id = &computer.answers("Ada")[0][15];
    let mended = RELEASED.replace("text = \"The balls", &format!("id = '{id}'\ntext = \"They"));
    fs::write(computer.file("stop.toml"), mended).unwrap();
    computer.student().bench.assert_shows("You predict: It stops");
}

#[test]
fn two_windows_keep_each_others_progress() {
    let computer = Computer::with_lesson(example());
    let built_in = Subject::open_lesson(Path::new("cradle")).unwrap();
    let mut students = [computer.student(), Student::with(computer.start(built_in))];
    students.iter_mut().for_each(|student| student.choose(0));
    let rows = computer.answers("Ada");
    let begun: Vec<_> =
        rows.iter().filter(|row| row[5] == "unfinished").map(|row| &row[1]).collect();
    assert_eq!(begun, ["stop", "cradle"]);
}

#[test]
fn progress_that_cannot_be_read_is_named_and_left_as_it_is() {
    for (text, words) in [("{\"lessons\": [", "is damaged"), ("{\"format\": 3}", "a newer release")]
    {
        let computer = Computer::with_lesson(example());
        fs::create_dir(computer.file("data")).unwrap();
        fs::write(computer.file("data/progress.json"), text).unwrap();
        let mut student = computer.student();
        student.choose(0);
        assert!(student.bench.errors().contains(words), "{}", student.bench.errors());
        assert_eq!(fs::read_to_string(computer.file("data/progress.json")).unwrap(), text);
        assert_eq!(student.bench.app.desk.workspace.logbook.rows().len(), 3);
    }
}

#[test]
fn progress_and_a_lesson_with_questions_of_format_1_open_whole() {
    let computer = Computer::with_lesson(include_str!(
        "../../../tests/fixtures/lesson-format-1-questions.toml"
    ));
    fs::create_dir(computer.file("data")).unwrap();
    let progress = include_str!("../../../tests/fixtures/progress-format-1.json");
    fs::write(computer.file("data/progress.json"), progress).unwrap();
    let rows = computer.answers("Zoë");
    assert_eq!(rows[0][..2], ["Zoë", "impulse"]);
    assert_eq!(
        rows[0][5..12],
        ["passed later", "", "", "9", "no", "2", "answered 9 (wrong); answered 6 (right)"]
    );
    assert_eq!(rows[2][5..8], ["wrong prediction", "1", "no"]);

    let mut student = computer.student();
    let step = student.step();
    assert!(step.task.is_some() && step.watch.is_some() && step.view.is_some());
    assert_eq!((step.misses.len(), step.drag, student.state().world().count()), (1, vec![0], 2));
    student.give("2,9");
    student.drag("cue", DVec2::new(-3.0, 0.0), 0.0);
    student.run(1.0);
    assert_eq!(student.mark(), Some(Mark::Passed));
}

#[test]
fn the_lab_does_not_offer_the_tolerance_that_a_lesson_asks_for() {
    let offers = |is_a_question: Option<bool>| {
        let mut student = Student::at("equality", 2);
        let lab = &mut student.room().lab;
        lab.is_a_question = is_a_question.unwrap_or(lab.is_a_question);
        lab.wait_for_results();
        student.bench.idle(0.1);
        student.bench.find("Use ε = ").is_some()
    };
    assert!(!offers(None) && offers(Some(false)));
}
