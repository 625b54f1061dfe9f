//! Every step of every built-in lesson: solved, got wrong, guessed at, and meddled with by hand.

use egui::Key;
use glam::DVec2;

use super::bench::NONE;
use super::student::Student;
use crate::app::classroom::Mark;
use crate::app::ui::icons;
use crate::export::Cell;
use crate::lesson::{Lesson, Situation};
use crate::scene::Scene;
use crate::scene::catalogue::{LESSONS, TRACKS};
use Slip::{Drag, Field, Number, Prediction};

/// A plausible mistake. Each step with choices is also tried with a wrong one.
#[derive(Clone, Copy)]
enum Slip {
    Prediction,
    /// The right number, worked out on paper, and a wrong one.
    Number(&'static str, &'static str),
    Field(&'static str, f64),
    Drag(&'static str, [f64; 2]),
}

#[rustfmt::skip]
const SLIPS: [(&str, &[Slip]); 25] = [
    ("impulse", &[Number("6", "9"), Prediction, Number("2", "1"), Number("-4.5", "4.5"), Field("target mass", 1.0), Field("target mass", 1.0)]),
    ("sticking", &[Prediction, Prediction, Prediction, Field("wagon mass", 6.0), Number("2", "2.8")]),
    ("explosions", &[Prediction, Field("cannon mass", 9.0), Prediction, Number("1", "-3")]),
    ("crumple-zone", &[Prediction, Prediction, Prediction, Field("soft stiffness", 200_000.0), Number("4456", "700")]),
    ("restitution", &[Field("restitution", 0.75), Number("1", "2"), Prediction, Field("target vx", -4.0), Number("0.6", "0.8")]),
    ("cradle", &[Prediction, Prediction, Number("8", "4"), Prediction, Prediction]),
    ("stacked-balls", &[Number("6", "18"), Prediction, Number("8", "4"), Field("large mass", 0.2)]),
    ("ballistic-pendulum", &[Prediction, Number("2", "28.3"), Number("0.2", "0.4"), Number("600", "42.4")]),
    ("right-angle", &[Number("90", "53"), Prediction, Number("3", "1"), Field("target mass", 0.5)]),
    ("off-centre", &[Prediction, Number("8", "0"), Prediction, Number("0.997", "0.885"), Field("ball y", 1.5)]),
    ("pi", &[Number("3", "2"), Prediction, Field("large mass", 1000.0)]),
    ("gas", &[Prediction, Number("8", "4800"), Prediction, Field("restitution", 0.5)]),
    ("piston", &[Number("61", "3.8"), Prediction, Field("temperature", 6.0), Field("piston mass", 128.0), Prediction]),
    ("relations", &[Drag("ball", [-5.0, 0.0]), Drag("ball", [1.0, 0.0]), Drag("ball", [-7.0, 0.0]), Number("3", "5"), Field("ε", 0.1)]),
    ("squared-distance", &[Number("65", "8.06"), Field("small x", 4.0), Drag("small", [2.0, 1.0])]),
    ("nearest-point", &[Drag("ball", [0.0, 4.0]), Number("3.75", "5"), Drag("ball", [-3.5, 0.0]), Drag("ball", [-3.0, 0.0])]),
    ("separating-axes", &[Drag("tile", [-1.0, 0.5]), Drag("tile", [-1.0, 4.0]), Field("tile angle", 90.0)]),
    ("polygon-axes", &[Drag("ship", [0.0, 1.0]), Number("8", "15"), Field("ship x", -1.0), Prediction]),
    ("push-out", &[Drag("crate", [-5.0, 2.2]), Number("0.5", "3"), Field("ball x", 2.3), Prediction]),
    ("broad-phase", &[Drag("left", [0.0, 0.0]), Number("44850", "89700"), Prediction, Field("ε", 0.1)]),
    ("shield", &[Prediction, Number("10.56", "3.25"), Field("shot y", 4.0)]),
    ("tunnelling", &[Number("1.2", "30"), Prediction, Field("dt", 0.1), Field("bullet vx", 7.0)]),
    ("swept-test", &[Field("vx", 6.0), Field("vx", 100.0), Field("vx", 0.001), Number("0.35", "0.5")]),
    ("equality", &[Prediction, Field("offset", 0.0001), Field("ε", 0.01)]),
    ("scale", &[Field("offset", 5.0), Field("ε", 0.004), Field("x", -0.005)]),
];

fn predict(student: &mut Student, slip: Slip, is_right: bool) {
    let step = student.step();
    match (step.answer, slip) {
        (Some(answer), _) => student.choose((answer + usize::from(!is_right)) % step.choices.len()),
        (None, Number(right, wrong)) if step.has_prediction() => {
            student.give(if is_right { right } else { wrong })
        }
        _ => assert!(!step.has_prediction(), "the table needs a number"),
    }
}

fn solve(student: &mut Student, slip: Slip) {
    student.set_up();
    student.run(1.0);
    if let (true, Number(right, _)) = (student.room().awaits_reading(), slip) {
        student.give(right);
    }
}

/// In the window and in the teacher's table.
#[track_caller]
fn assert_marked(student: &mut Student, mark: Mark) {
    assert!(student.is_done(), "{}", student.word());
    assert_eq!((student.mark(), student.reported("result")), (Some(mark), Cell::text(mark.name())));
    let is_green = student
        .bench
        .texts
        .iter()
        .any(|(text, at)| text.starts_with(icons::CHECK_CIRCLE) && at.left() < 100.0);
    assert_eq!(is_green, mark == Mark::Passed);
}

fn the_solution_passes(mut student: Student, slip: Slip) {
    assert_eq!(student.mark(), None, "it is passed before it is begun");
    let question = student.room().wording.text.clone();
    predict(&mut student, slip, true);
    solve(&mut student, slip);
    assert_marked(&mut student, Mark::Passed);
    if student.step().write.is_some() {
        student.write("It is as it is.");
    }
    let explanation = student.room().round().outcome.clone().unwrap().explanation;
    println!("{question}\n→ {explanation}\n");
    for text in [&question, &explanation] {
        assert!(!text.is_empty() && !text.contains(" – ") && !text.contains("e-1"), "{text}");
    }
    // Neither text follows the scene any further.
    let texts = |student: &mut Student| {
        let texts = student.bench.texts.iter().map(|(text, _)| text.replace('*', ""));
        let is_one = |text: &String| {
            [&question, &explanation]
                .iter()
                .any(|it| it.replace(['*', '`'], "").contains(text) && text.len() > 40)
        };
        texts.filter(is_one).count()
    };
    let shown = texts(&mut student);
    student.bench.key(NONE, Key::Home);
    assert!(shown >= 2 && texts(&mut student) == shown && student.bench.errors().is_empty());
}

/// It stays wrong through a run of guesses, of which the last is right.
fn a_wrong_prediction_is_marked_wrong(mut student: Student, slip: Slip) {
    predict(&mut student, slip, false);
    solve(&mut student, slip);
    assert_marked(&mut student, Mark::Mispredicted);
    student.bench.assert_shows("Not what you predicted");
    for is_right in [false, true] {
        student.start_again();
        predict(&mut student, slip, is_right);
    }
    solve(&mut student, slip);
    assert_marked(&mut student, Mark::Mispredicted);
    student.bench.assert_shows("The step keeps its mark: wrong prediction.");
}

fn make_the_slip(student: &mut Student, slip: Slip) {
    match slip {
        Field(label, value) => student.fill_in(label, value),
        Drag(name, to) => student.drag(name, to.into(), 0.0),
        Number(..) | Prediction => {}
    }
    student.run(4.0);
    if let Number(_, wrong) = slip {
        student.give(wrong);
    }
}

/// It is no pass, and a run of guesses that ends well is only a later one.
fn a_slip_gets_a_word_of_its_own(mut student: Student, slip: Slip) {
    predict(&mut student, slip, true);
    make_the_slip(&mut student, slip);
    let word = student.word();
    println!("✗ {word}\n");
    assert_eq!((student.mark(), student.reported("result")), (None, Cell::text("unfinished")));
    assert!(
        !word.is_empty() && !word.starts_with("That did not") && !word.starts_with("It is not")
    );
    student.bench.assert_shows("Not yet");

    student.start_again();
    predict(&mut student, slip, true);
    make_the_slip(&mut student, slip);
    student.start_again();
    predict(&mut student, slip, true);
    solve(&mut student, slip);
    assert_marked(&mut student, Mark::PassedLater);
    student.bench.assert_shows("at try 3");
}

fn a_drag_passes_only_if_the_step_is_about_it(mut student: Student, slip: Slip) {
    predict(&mut student, slip, true);
    let placings = student.placings();
    if !placings.is_empty() {
        placings.into_iter().for_each(|(name, to)| student.drag(&name, to, 0.0));
        return assert_eq!(student.mark(), Some(Mark::Passed), "{}", student.word());
    }
    if student.mark().is_some() {
        return assert!(student.step().solution.is_empty(), "only a quiz ends with its prediction");
    }
    if student.room().is_in_the_lab() {
        let case = student.room().lab.case().clone();
        student.bench.drag_on_screen(
            egui::pos2(1000.0, 500.0),
            egui::pos2(1100.0, 450.0),
            NONE,
            0.0,
        );
        student.bench.key(NONE, Key::ArrowLeft);
        return assert!(student.mark().is_none() && *student.room().lab.case() == case);
    }
    let start = student.state().document.start.bodies.clone();
    let names: Vec<_> = start.iter().filter_map(|body| body.name()).collect();
    for name in &names {
        let to = student.position(name) + DVec2::new(2.0, 0.1);
        student.drag(name, to, 0.0);
    }
    assert_eq!(student.mark(), None);
    // Catch a body in flight, and hold it for as long as the experiment takes.
    let step = student.step();
    if let Some(seconds) = step.playing_time().filter(|_| !step.controls.is_empty()) {
        student.bench.key(NONE, Key::Space);
        names.iter().take(2).for_each(|name| student.drag(name, DVec2::ZERO, seconds / 2.0));
    }
    let has_edits = student.state().playback.timeline().edit_times().next().is_some();
    assert!(
        student.mark().is_none() && !has_edits && student.state().document.start.bodies == start
    );
}

fn being_shown_is_no_pass(mut student: Student, slip: Slip) {
    predict(&mut student, slip, true);
    if student.mark().is_none() {
        student.click("Hint");
        student.click("Show me");
        while student.mark().is_none() && student.state().playback.is_busy() {
            student.bench.idle(0.1);
        }
        student.bench.idle(0.1);
        assert_marked(&mut student, Mark::Shown);
        student.start_again();
        predict(&mut student, slip, true);
        solve(&mut student, slip);
        assert_marked(&mut student, Mark::Shown);
    }
}

type SlipTrial = fn(Student, Slip);

fn take(lessons: &[(&str, &[Slip])]) {
    let mut failures = Vec::new();
    for &(name, slips) in lessons {
        let steps = Lesson::open(name.as_ref()).unwrap().steps;
        assert_eq!(steps.len(), slips.len(), "{name}");
        for (k, (step, &slip)) in steps.iter().zip(slips).enumerate() {
            let is_a_prediction = matches!(slip, Prediction)
                || (matches!(slip, Number(..)) && step.reading().is_none());
            let trials: [(SlipTrial, bool); 5] = [
                (the_solution_passes, true),
                (a_wrong_prediction_is_marked_wrong, step.has_prediction()),
                (a_slip_gets_a_word_of_its_own, !is_a_prediction),
                (a_drag_passes_only_if_the_step_is_about_it, true),
                (being_shown_is_no_pass, true),
            ];
            assert!(step.has_prediction() || !is_a_prediction, "{name} {} has no slip", k + 1);
            for (trial, (test, _)) in trials.into_iter().enumerate().filter(|(_, it)| it.1) {
                println!("{name} {}, trial {trial}", k + 1);
                if std::panic::catch_unwind(|| test(Student::at(name, k), slip)).is_err() {
                    failures.push(format!("{name} {}, trial {trial}", k + 1));
                }
            }
        }
    }
    assert_eq!(failures, [""; 0]);
}

#[test]
#[ignore = "a long run"]
fn only_the_solution_passes_in_the_first_lessons_of_physics() {
    take(&SLIPS[..5]);
}

#[test]
#[ignore = "a long run"]
fn only_the_solution_passes_in_the_last_lessons_of_physics() {
    take(&SLIPS[5..13]);
}

#[test]
#[ignore = "a long run"]
fn only_the_solution_passes_in_game_programming() {
    take(&SLIPS[13..]);
}

#[test]
fn every_lesson_is_on_a_track_and_no_choice_is_the_usual_answer() {
    assert!(LESSONS.iter().map(|lesson| lesson.name).eq(SLIPS.map(|(name, _)| name)));
    assert_eq!(TRACKS.iter().map(|track| track.1).sum::<usize>(), LESSONS.len());
    let steps = LESSONS.iter().flat_map(|lesson| Lesson::built_in(lesson).unwrap().steps);
    let world = Scene::default().world();
    let start = Situation::at_the_start(&world);
    let (mut places, mut longest) = ([0; 4], 0);
    for step in steps {
        let Some(answer) = step.answer else { continue };
        let lengths: Vec<_> = step.choices.iter().map(|it| it.fill(&start).len()).collect();
        places[answer] += 1;
        longest += usize::from(lengths.iter().filter(|&&it| it >= lengths[answer]).count() == 1);
    }
    let most = places.iter().sum::<usize>() * 2 / 5;
    assert!(places.iter().all(|&count| count <= most) && longest <= most, "{places:?}, {longest}");
}
