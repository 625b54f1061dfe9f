//! A student's hands: a lesson is done through its own labels, fields and bodies.

use egui::{Event, Key, PointerButton, vec2};
use glam::DVec2;

use super::bench::{Bench, NONE};
use crate::app::classroom::{Classroom, Mark};
use crate::app::sandbox::State;
use crate::app::ui::icons;
use crate::launch::Subject;
use crate::lesson::{Action, Lesson, Step, body_named};

pub struct Student {
    pub bench: Bench,
}

impl Student {
    /// At a step, counted from 0, of a built-in lesson or a file.
    pub fn at(lesson: impl AsRef<std::path::Path>, step: usize) -> Self {
        let lesson = Lesson::open(lesson.as_ref()).unwrap();
        let mut student = Self::with(Bench::showing(Subject::Lesson(lesson.into()), None));
        student.go_to(step);
        student
    }

    pub fn with(bench: Bench) -> Self {
        let mut student = Self { bench };
        student.state().playback.has_budget = false;
        student
    }

    pub fn go_to(&mut self, step: usize) {
        while self.room().step < step {
            self.bench.key(NONE, Key::PageDown);
        }
    }

    pub fn room(&mut self) -> &mut Classroom {
        self.bench.app.desk.workspace.classroom.as_mut().unwrap()
    }

    pub fn state(&mut self) -> &mut State {
        &mut self.room().sandbox.state
    }

    pub fn step(&mut self) -> Step {
        self.room().current().clone()
    }

    pub fn mark(&mut self) -> Option<Mark> {
        self.room().round().outcome.as_ref().map(|outcome| outcome.mark)
    }

    pub fn word(&mut self) -> String {
        self.room().attempt.word.clone().unwrap_or_default()
    }

    /// Clicks the text that is exactly this.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let found = self.bench.texts.iter().find(|(shown, _)| shown == label);
        let at =
            found.unwrap_or_else(|| panic!("no “{label}” among {:?}", self.bench.texts)).1.center();
        self.bench.click_on_screen(PointerButton::Primary, at, NONE);
    }

    pub fn choose(&mut self, choice: usize) {
        let label = self.step().choices[choice].clone();
        self.click(&label);
    }

    /// Types in the field beside the button, and presses that.
    #[track_caller]
    pub fn give(&mut self, number: &str) {
        let verb = if self.room().awaits_prediction() { "Predict" } else { "Check" };
        let found = self.bench.texts.iter().find(|(shown, _)| shown == verb);
        let y = found
            .unwrap_or_else(|| panic!("no “{verb}” among {:?}", self.bench.texts))
            .1
            .center()
            .y;
        self.bench.click_on_screen(PointerButton::Primary, egui::pos2(40.0, y), NONE);
        self.bench.frame(vec![Event::Text(number.into())]);
        self.click(verb);
    }

    #[track_caller]
    pub fn fill_in(&mut self, label: &str, value: f64) {
        self.bench.type_in(label, &value.to_string());
        self.bench.key(NONE, Key::Enter);
    }

    pub fn position(&mut self, name: &str) -> DVec2 {
        let world = self.state().world();
        world.body(body_named(world, name).unwrap()).position()
    }

    /// Drags a body to a place, and keeps it there for some seconds before letting go.
    pub fn drag(&mut self, name: &str, to: DVec2, seconds: f64) {
        let (from, camera) = (self.position(name), *self.state().view.camera());
        // Off the very centre, where an instrument or a smaller body may be.
        let [from, to] = [from, to].map(|point| camera.to_screen(point) + vec2(1.0, 1.0));
        self.bench.drag_on_screen(from, to, NONE, seconds);
        self.bench.idle(0.06);
    }

    /// Whether the step has something to say, or to ask.
    fn has_news(&mut self) -> bool {
        self.mark().is_some() || self.room().awaits_reading() || !self.word().is_empty()
    }

    /// Presses play, and waits for news for at most so long.
    pub fn play(&mut self, seconds: f64) {
        self.click(icons::PLAY);
        for _ in 0..(seconds * 10.0).ceil() as usize {
            if self.has_news() {
                break;
            }
            self.bench.idle(0.1);
        }
        self.bench.idle(0.06);
    }

    /// Moves time as the solution does, but for `longer` times as long.
    pub fn run(&mut self, longer: f64) {
        for action in self.step().solution {
            match action {
                Action::Play(seconds) => self.play(seconds * longer + 0.2),
                Action::NextImpact => self.bench.key(NONE, Key::N),
                _ => {}
            }
        }
    }

    /// The bodies that the step lets a hand move, each with the place that the solution has it in.
    pub fn placings(&mut self) -> Vec<(String, DVec2)> {
        let (step, mut placings) = (self.step(), Vec::<(String, DVec2)>::new());
        let is_dragged = step.drag.as_ref().is_some_and(|bodies| !bodies.is_empty());
        for action in step.solution.iter().filter(|_| is_dragged) {
            let Action::Set(quantity, value) = action else { continue };
            let label = quantity.to_string();
            let (name, axis) = label.rsplit_once(' ').unwrap();
            if placings.last().is_none_or(|last| last.0 != name) {
                placings.push((name.into(), self.position(name)));
            }
            placings.last_mut().unwrap().1[usize::from(axis == "y")] = *value;
        }
        placings
    }

    /// Types the solution's values in the step's fields.
    pub fn set_up(&mut self) {
        for action in self.step().solution {
            match action {
                Action::Set(quantity, value) if let Some(words) = quantity.words() => {
                    self.click(words[value as usize])
                }
                Action::Set(quantity, value) => self.fill_in(&quantity.to_string(), value),
                _ => {}
            }
        }
    }
}
