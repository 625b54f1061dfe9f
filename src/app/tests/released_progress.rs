//! Progress that the first release stored, which every later one must open whole.

use std::fs;

use egui::Key;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::bench::NONE;
use super::classroom::Computer;
use super::student::Student;
use crate::app::classroom::{Logbook, Mark};
use crate::launch::Subject;

/// A computer on which the first release has kept this progress.
fn after_the_release(lesson: &str, progress: &str) -> Computer {
    let computer = Computer::with_lesson(lesson);
    fs::create_dir(computer.file("data")).unwrap();
    fs::write(computer.file("data/progress.json"), progress).unwrap();
    computer
}

#[test]
fn released_progress_finds_every_step_of_every_built_in_lesson() {
    let progress = include_str!("../../../tests/fixtures/progress-format-1-every-lesson.json");
    let computer = after_the_release("", progress);
    let stored: serde_json::Value = serde_json::from_str(progress).unwrap();
    for lesson in stored["lessons"].as_array().unwrap() {
        let name = lesson["name"].as_str().unwrap();
        let subject = Subject::open_lesson(name.as_ref()).unwrap();
        let mut student = Student::with(computer.start(subject));
        assert!(student.room().record.retired.is_empty(), "{name}");
        for (k, old) in lesson["steps"].as_array().unwrap().iter().enumerate() {
            student.go_to(k);
            // Each step was left with a prediction of its right choice, and a try that names its place.
            let (room, tried) = (student.room(), old["tries"][0].as_str().unwrap());
            assert_eq!(room.record.steps[k].tries[0], tried);
            let right = room.current().answer.map(|answer| answer as u64);
            assert_eq!(right, old["round"]["prediction"]["Choice"].as_u64(), "{name} {k}");
        }
    }
    let kept = fs::read_to_string(computer.file("data/progress.json")).unwrap();
    assert!(kept.contains("\"format\": 2") && !kept.contains("\"key\""));
}

#[test]
fn released_progress_keeps_its_marks_and_tells_a_later_pass_from_a_first() {
    let computer =
        after_the_release("", include_str!("../../../tests/fixtures/progress-format-1.json"));
    let mut student =
        Student::with(computer.start(Subject::open_lesson("impulse".as_ref()).unwrap()));
    let (later, wrong) = (Some(Mark::PassedLater), Some(Mark::Mispredicted));
    let marks: Vec<_> = student.room().record.marks().collect();
    assert_eq!(marks, [later, wrong, wrong, later, later, wrong]);
    student.bench.assert_shows("Right at try 2: 6 kg·m/s");
    student.bench.key(NONE, Key::PageDown);
    student.bench.assert_shows("Less, as one bounces back");
}

#[test]
fn mangled_released_progress_is_read_or_left_alone_and_never_panics() {
    let progress = include_str!("../../../tests/fixtures/progress-format-1.json");
    let (computer, mut rng) = (after_the_release("", ""), Xoshiro256PlusPlus::seed_from_u64(3));
    let odd = ["[]", "7", "{\"lessons\": [3, {\"steps\": [[], {\"key\": 1}]}]}"].map(String::from);
    let mut read = 0;
    for text in (0..400).map(|_| crate::text::mangled(progress, &mut rng)).chain(odd) {
        fs::write(computer.file("data/progress.json"), &text).unwrap();
        let logbook = Logbook::in_file(computer.file("data/progress.json"));
        read += usize::from(logbook.fault.is_none() && logbook.rows().len() == 7);
        assert_eq!(fs::read_to_string(computer.file("data/progress.json")).unwrap(), text);
    }
    assert!((20..400).contains(&read), "{read}");
}

#[test]
fn released_progress_finds_the_steps_of_a_teachers_released_lesson() {
    let storage = include_str!("../../../tests/fixtures/browser-storage-format-1.json");
    let storage: serde_json::Value = serde_json::from_str(storage).unwrap();
    let mut progress: serde_json::Value =
        serde_json::from_str(storage["/tangency/progress.json"].as_str().unwrap()).unwrap();
    let lesson = storage[progress["lessons"][0]["path"].as_str().unwrap()].as_str().unwrap();
    let computer = after_the_release(lesson, "");
    progress["lessons"][0]["path"] = computer.file("stop.toml").to_str().into();
    fs::write(computer.file("data/progress.json"), progress.to_string()).unwrap();
    let mut student = computer.student();
    student.bench.assert_shows("You predict: It stops");
    assert!(student.room().record.retired.is_empty());
}
