//! Whole lessons on a phone, with one finger and the keyboard on the screen.

use egui::{
    Event, Key, PointerButton, Pos2, Shape, TouchDeviceId, TouchId, TouchPhase, pos2, vec2,
};

use super::bench::{Bench, NONE};
use super::student::Student;
use crate::app::classroom::Mark;
use crate::app::ui::{fonts, icons};
use crate::launch::Subject;
use crate::lesson::Action;
use crate::scene::catalogue::LESSONS;

const PHONE: egui::Vec2 = vec2(390.0, 720.0);

struct Finger(Bench);

impl Finger {
    /// What the platform makes of a finger that lands on the first place, and lifts from the last.
    fn stroke(&mut self, places: &[Pos2]) {
        let touch = |phase, pos| Event::Touch {
            device_id: TouchDeviceId(0),
            id: TouchId(0),
            phase,
            pos,
            force: None,
        };
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: NONE,
        };
        let (first, last) = (places[0], places[places.len() - 1]);
        let landing = [touch(TouchPhase::Start, first), Event::PointerMoved(first)];
        self.0.frame([&landing[..], &[button(first, true)]].concat());
        for &place in &places[1..] {
            self.0.frame(vec![touch(TouchPhase::Move, place), Event::PointerMoved(place)]);
        }
        self.0.frame(vec![button(last, false), touch(TouchPhase::End, last)]);
        self.0.frame(vec![Event::PointerGone]);
        self.0.idle(0.5);
    }

    /// Where a text is, if it is wholly in view.
    fn sees(&self, label: &str) -> Option<Pos2> {
        self.0.shapes.iter().find_map(|clipped| {
            let Shape::Text(text) = &clipped.shape else { return None };
            let rect = text.galley.rect.translate(text.pos.to_vec2());
            let is_in_view = clipped.clip_rect.expand(1.0).contains_rect(rect);
            (text.galley.text() == label && is_in_view).then_some(rect.center())
        })
    }

    /// Swipes upward until a text is in view.
    #[track_caller]
    fn find(&mut self, label: &str) -> Pos2 {
        for _ in 0..40 {
            if let Some(place) = self.sees(label) {
                return place;
            }
            // It rests before it lifts, so that nothing coasts on.
            self.stroke(
                &(0..14).map(|k| pos2(300.0, 640.0 - 20.0 * k.min(4) as f32)).collect::<Vec<_>>(),
            );
        }
        panic!("“{label}” cannot be reached among {:?}", self.0.texts)
    }

    #[track_caller]
    fn tap(&mut self, label: &str) {
        let place = self.find(label);
        self.stroke(&[place]);
    }

    fn type_at(&mut self, place: Pos2, text: &str) {
        self.stroke(&[place]);
        self.0.frame(vec![Event::Text(text.into())]);
    }
}

/// `numbers` are the answers that the lesson asks for, in turn.
fn take(title: &str, numbers: &[&str]) {
    let mut finger = Finger(Bench::showing(Subject::Lessons, None).resized(PHONE));
    finger.tap(title);
    let mut numbers = numbers.iter();
    loop {
        let mut student = Student::with(finger.0);
        let (step, choices) = (student.step(), student.room().wording.choices.clone());
        let is_last = student.room().step + 1 == student.room().record.steps.len();
        let seconds = step.playing_time().unwrap_or(0.1) / step.speed;
        finger = Finger(student.bench);
        let mut give = |finger: &mut Finger, verb| {
            let place = finger.find("number");
            finger.type_at(place, numbers.next().unwrap());
            finger.tap(verb);
        };

        match step.answer {
            Some(answer) => finger.tap(&fonts::unmarked(&choices[answer])),
            None if step.has_prediction() => give(&mut finger, "Predict"),
            None => {}
        }
        for action in &step.solution {
            if let Action::Set(quantity, value) = action {
                let place = finger.find(&quantity.to_string());
                finger.type_at(pos2(250.0, place.y), &value.to_string());
                finger.0.key(NONE, Key::Enter);
            }
        }
        if step.needs_time() {
            finger.tap(icons::PLAY);
            finger.0.idle(seconds);
        }
        if step.reading().is_some() {
            give(&mut finger, "Check");
        }
        finger.0.idle(0.5);
        if step.write.is_some() {
            let place = finger.find("Your sentence");
            finger.type_at(place, "It has to add up.");
            finger.tap("Hand in");
        }
        finger.tap(if is_last { "Finish" } else { "Next" });
        if is_last {
            break;
        }
    }
    let record = &finger.0.app.desk.workspace.logbook.pages().lessons[0];
    assert!(record.marks().all(|mark| mark == Some(Mark::Passed)), "{:?}", record.steps);
    assert!(numbers.next().is_none() && finger.0.errors().is_empty());
}

#[test]
#[ignore = "a long run"]
fn the_lessons_with_joints_bursts_and_soft_hits_are_solved_by_touch() {
    take("Crashes that stick", &["2"]);
    take("Explosions and recoil", &["1"]);
    take("Crumple zones", &["4460"]);
    take("The ballistic pendulum", &["2", "0,2", "600"]);
}

#[test]
fn every_choice_is_in_view_without_scrolling() {
    for lesson in LESSONS {
        let mut student = Student::with(Student::at(lesson.name, 0).bench.resized(PHONE));
        for step in 0..student.room().record.steps.len() {
            student.go_to(step);
            let choices = student.room().wording.choices.clone();
            let finger = Finger(student.bench);
            let hidden = choices.iter().find(|it| finger.sees(&fonts::unmarked(it)).is_none());
            assert_eq!(hidden, None, "{} {}", lesson.name, step + 1);
            student = Student::with(finger.0);
        }
    }
}

#[test]
fn a_button_and_the_tab_lead_from_a_lesson_to_the_list() {
    for label in [icons::DOTS_NINE, "Lessons"] {
        let mut finger = Finger(Student::at("sticking", 0).bench.resized(PHONE));
        finger.tap(label);
        finger.0.assert_shows("Save my answers…");
    }
}

#[test]
fn a_lesson_in_the_lab_is_solved_by_touch() {
    take("Checking a swept test", &["0.35"]);
}
