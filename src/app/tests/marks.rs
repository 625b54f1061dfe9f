//! That a mark says what happened: no guess passes for knowing, and no right answer for a wrong one.

use egui::{Key, PointerButton};

use super::bench::NONE;
use super::classroom::{Computer, with_steps};
use super::student::Student;
use crate::app::classroom::Mark;
use crate::app::platform::{Arrival, Program};
use crate::app::ui::icons;
use crate::export::Cell;

fn double_click(student: &mut Student, label: &str) {
    student.bench.idle(0.6);
    let at = student.place_of(label);
    (0..2).for_each(|_| student.bench.click_on_screen(PointerButton::Primary, at, NONE));
}

#[test]
fn counting_up_to_the_answer_is_a_later_pass_and_a_fresh_start_does_not_hide_it() {
    let mut student = Student::at("restitution", 4);
    student.run(1.0);
    (1..=6).for_each(|tenths| student.give(&format!("0.{tenths}")));
    student.bench.assert_shows("Right at try 6: 0.6");
    student.start_again();
    assert_eq!(student.mark(), Some(Mark::PassedLater));
    student.run(1.0);
    student.give("0.6");
    assert!(student.bench.find(icons::CHECK_CIRCLE).is_none());
    assert_eq!(student.reported("result"), Cell::text("passed later"));
}

#[test]
fn a_first_pass_is_not_lost_by_playing_with_the_step_again() {
    let mut student = Student::at("impulse", 0);
    student.give("6");
    student.start_again();
    ["9", "6"].into_iter().for_each(|typed| student.give(typed));
    student.bench.assert_shows("The step keeps its mark: passed.");
    assert_eq!(student.reported("result"), Cell::text("passed"));
}

#[test]
fn x_and_then_y_are_one_attempt_and_x_twice_is_two() {
    let typed = |values: &[(&str, f64)]| {
        let mut student = Student::at("push-out", 2);
        values.iter().for_each(|&(label, value)| student.fill_in(label, value));
        ["result", "attempts", "tries"].map(|column| student.reported(column))
    };
    let right = "ball x is 2.1 m, ball y is 2.8 m (right)";
    assert_eq!(
        typed(&[("ball x", 2.1), ("ball y", 2.8)]),
        [Cell::text("passed"), Cell::Number(1.0), Cell::text(right)]
    );
    assert_eq!(
        typed(&[("ball x", 2.3), ("ball y", 2.8), ("ball x", 2.1)]),
        [
            Cell::text("passed later"),
            Cell::Number(2.0),
            Cell::text(format!("ball x is 2.3 m, ball y is 2.8 m (wrong); {right}"))
        ]
    );
}

#[test]
fn a_run_that_is_dropped_after_its_hit_counts_and_a_first_look_does_not() {
    let after = |first: Option<f64>, seconds: f64| {
        let mut student = Student::at("restitution", 0);
        first.into_iter().for_each(|value| student.fill_in("restitution", value));
        student.bench.play(seconds);
        student.start_again();
        student.set_up();
        student.run(1.0);
        (student.mark().unwrap(), student.reported("attempts"))
    };
    // They hit at 1 s, and the step judges them at 1.4 s.
    assert_eq!(after(Some(0.5), 1.1), (Mark::PassedLater, Cell::Number(2.0)));
    for (first, seconds) in [(None, 2.0), (Some(0.5), 0.5), (Some(0.25), 1.1)] {
        assert_eq!(after(first, seconds), (Mark::Passed, Cell::Number(1.0)), "{first:?}");
    }
}

#[test]
fn a_sentence_comes_before_the_explanation_and_reaches_the_teacher_as_text() {
    let computer = Computer::with_lesson(&with_steps(
        "[[step]]\ntext = 'Add.'\nnumber = 2\nwrite = 'Why?'\nexplain = 'Just because.'
        [[step]]\ntext = 'Look back.'\nwrite = 'What surprised you?'",
    ));
    let mut student = computer.student();
    student.give("2");
    student.click("Hand in");
    assert!(student.bench.find("Just because.").is_none() && student.bench.find("Next").is_none());
    drop(student);

    let mut student = computer.student();
    student.write("=1+1, *so*  \"two\"");
    student.bench.assert_shows("Just because.");
    student.bench.assert_shows("You wrote: =1+1, *so* \"two\"");
    student.click("Next");
    assert_eq!((student.mark(), student.reported("result")), (None, Cell::text("not begun")));
    student.write("动量守恒");
    let rows = computer.answers("Zoë");
    let cells: Vec<_> = rows.iter().map(|row| [4, 5, 16].map(|k| row[k].as_str())).collect();
    assert_eq!(
        cells,
        [
            ["Add. Why?", "passed", "'=1+1, *so* \"two\""],
            ["Look back. What surprised you?", "written", "动量守恒"]
        ]
    );
}

#[test]
fn a_double_click_is_one_click() {
    let mut student = Student::at("impulse", 0);
    double_click(&mut student, "Hint");
    assert!(student.room().round().has_hint && student.mark().is_none());
    student.give("6");
    student.bench.assert_shows("Right with a hint: 6");
    double_click(&mut student, "Next");
    assert_eq!(student.room().step, 1);
}

#[test]
fn play_stops_at_the_hit_with_its_card_and_an_impulse_may_be_in_newton_seconds() {
    let mut student = Student::at("impulse", 3);
    student.play(3.0);
    student.bench.idle(0.5);
    student.bench.assert_shows("cue hits target at 1.33333 s");
    student.give("−4.5 N·s");
    assert_eq!(student.mark(), Some(Mark::Passed));
}

#[test]
fn the_card_keeps_a_mystery_restitution_back_until_it_has_been_measured() {
    let mut student = Student::at("restitution", 4);
    student.click(icons::SKIP_FORWARD);
    student.bench.idle(0.5);
    student.bench.assert_shows("cue hits target");
    assert!(student.bench.find("Working").is_none() && student.bench.find("0.6").is_none());
    student.run(1.0);
    student.give("0.6");
    student.bench.key(NONE, Key::B);
    student.bench.idle(0.5);
    student.bench.assert_shows("Working");
}

#[test]
fn a_wrong_prediction_is_told_apart_from_what_happened() {
    let mut student = Student::at("sticking", 4);
    student.give("2.8");
    student.run(1.0);
    student.bench.assert_shows("Not what you predicted: it was 2 m/s");
    student.bench.assert_shows("to the left, so it is negative");
}

#[test]
fn a_bullet_that_flies_away_is_not_said_to_have_ended_in_the_plate() {
    let mut student = Student::at("tunnelling", 3);
    student.choose(1);
    student.fill_in("bullet vx", -30.0);
    student.run(1.0);
    assert!(student.word().contains("never reach the plate"), "{}", student.word());
}

#[test]
fn a_choice_shows_its_emphasis_and_its_numbers() {
    let step = "[[step]]\nid = 1\ntext = 'How fast?'\nchoices = ['*Under* {cue.vx} m/s', '3*4*5']
        answer = 1\ngoal = 'true'";
    let computer = Computer::with_lesson(&with_steps(step).replace("format = 1", "format = 2"));
    let mut student = computer.student();
    student.place_of("3*4*5");
    student.click("Under 3 m/s");
    assert_eq!(student.reported("prediction"), Cell::text("Under 3 m/s"));
}

#[test]
fn a_link_to_the_list_leaves_a_lesson() {
    let mut student = Student::at("impulse", 0);
    student.bench.app.receive(Arrival::Link("lessons".into()));
    student.bench.idle(0.1);
    student.bench.assert_shows("Save my answers…");
}
