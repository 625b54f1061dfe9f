//! A student's hands: a lesson is done through its own labels, fields and bodies.

use egui::{Event, Key, PointerButton, Pos2, vec2};
use glam::DVec2;

use super::bench::{Bench, NONE};
use crate::app::classroom::{Classroom, Mark};
use crate::app::sandbox::State;
use crate::app::ui::{fonts, icons};
use crate::export::Cell;
use crate::launch::Subject;
use crate::lesson::{Action, Lesson, LessonStep, body_named};

pub struct Student {
    pub bench: Bench,
    /// Where the last button of the lesson's own was pressed.
    last_click: Option<Pos2>,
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
        let mut student = Self { bench, last_click: None };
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

    pub fn step(&mut self) -> LessonStep {
        self.room().current().clone()
    }

    pub fn mark(&mut self) -> Option<Mark> {
        let room = self.room();
        room.record.steps[room.step].first_mark
    }

    /// Whether this go at the step is over.
    pub fn is_done(&mut self) -> bool {
        self.room().round().outcome.is_some()
    }

    /// The step's cell in a column of the teacher's table.
    pub fn reported(&mut self, column: &str) -> Cell {
        let (step, rows) = (self.room().step, self.bench.app.desk.workspace.logbook.rows());
        rows[1 + step][rows[0].iter().position(|it| *it == Cell::text(column)).unwrap()].clone()
    }

    pub fn start_again(&mut self) {
        self.click(icons::ARROW_COUNTER_CLOCKWISE);
        assert!(self.room().round().prediction.is_none() && !self.room().round().was_shown);
        self.bench.idle(0.4);
    }

    /// Writes in the field for a sentence, and hands that in.
    pub fn write(&mut self, sentence: &str) {
        self.bench.idle(0.5);
        self.click("Your sentence");
        self.bench.frame(vec![Event::Text(sentence.into())]);
        self.click("Hand in");
    }

    pub fn word(&mut self) -> String {
        self.room().attempt.feedback.clone().unwrap_or_default()
    }

    /// Clicks the text that is exactly this, and not so soon as to make a double click.
    #[track_caller]
    pub fn click(&mut self, label: &str) {
        let is_near = |last: Pos2| self.place_of(label).distance(last) < 30.0;
        if self.last_click.is_some_and(is_near) {
            self.bench.idle(0.5);
        }
        let at = self.place_of(label);
        if label != icons::PLAY {
            self.last_click = Some(at);
        }
        self.bench.click_on_screen(PointerButton::Primary, at, NONE);
    }

    #[track_caller]
    pub fn place_of(&self, label: &str) -> Pos2 {
        let found = self.bench.texts.iter().find(|(shown, _)| shown == label);
        found.unwrap_or_else(|| panic!("no “{label}” among {:?}", self.bench.texts)).1.center()
    }

    pub fn choose(&mut self, choice: usize) {
        let label = fonts::unmarked(&self.room().wording.choices[choice]);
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
        self.is_done() || self.room().awaits_reading() || !self.word().is_empty()
    }

    /// Presses play, and waits for news for at most so long.
    pub fn play(&mut self, seconds: f64) {
        self.click(icons::PLAY);
        for _ in 0..(seconds * 10.0 / self.state().playback.speed).ceil() as usize {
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
                // Such a step pauses there by itself.
                Action::NextImpact => self.play(10.0),
                _ => {}
            }
        }
    }

    /// The bodies that the step lets a hand move, each with the place that the solution has it in.
    pub fn placings(&mut self) -> Vec<(String, DVec2)> {
        let (step, mut placings) = (self.step(), Vec::<(String, DVec2)>::new());
        let is_dragged = !step.drag.is_empty();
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
