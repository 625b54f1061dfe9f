//! A lesson in progress. It has a sandbox and a lab of its own, so the user's work is untouched.

use crate::app::lab::Lab;
use crate::app::sandbox::{Build, Command, Look, Request, Sandbox, Time, id_at};
use crate::lesson::{Action, Effect, Lesson, Quantity, Situation, Step};
use crate::sim::Edit;

/// How far a student has got with one step.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub prediction: Option<usize>,
    pub hinted: bool,
    pub met: bool,
}

pub struct Classroom {
    lesson: Lesson,
    pub step: usize,
    pub progress: Vec<Progress>,
    /// What is left of a solution that is being shown, last action first.
    script: Vec<Action>,
    /// The time at which the script's `play` ends.
    playing_until: Option<f64>,
    /// Whether this step has paused itself already.
    has_stopped: bool,
    /// A press of Tab that is being kept for the step's first control.
    pub holds_tab: bool,
    pub sandbox: Sandbox,
    pub lab: Lab,
}

/// Where the student wants to go.
pub enum Departure {
    ToTheList,
    Finished,
}

impl Classroom {
    pub fn new(lesson: Lesson) -> Self {
        let mut classroom = Self {
            step: 0,
            progress: vec![Progress::default(); lesson.steps.len()],
            script: Vec::new(),
            playing_until: None,
            has_stopped: false,
            holds_tab: false,
            sandbox: Sandbox::new(lesson.scene.clone(), None),
            lab: Lab::default(),
            lesson,
        };
        classroom.begin(0);
        classroom
    }

    pub fn title(&self) -> &str {
        &self.lesson.title
    }

    pub fn is_in_the_lab(&self) -> bool {
        self.lesson.case.is_some()
    }

    pub fn current(&self) -> &Step {
        &self.lesson.steps[self.step]
    }

    /// Starts a step afresh, from the lesson's own scene.
    pub fn begin(&mut self, step: usize) {
        (self.step, self.script, self.playing_until) = (step, Vec::new(), None);
        (self.sandbox, self.lab) = (Sandbox::new(self.lesson.scene.clone(), None), Lab::default());
        if let Some(case) = &self.lesson.case {
            self.lab.start_over(case.clone());
        }
        self.has_stopped = false;
        let step = self.current().clone();
        self.sandbox.state.run(Time::Compare(self.lesson.compare));
        for action in &step.setup {
            self.perform(action, None);
            self.sandbox
                .state
                .advance(0.0, Some(std::time::Instant::now() + std::time::Duration::from_secs(1)));
        }
        let state = &mut self.sandbox.state;
        let ids: Vec<_> = step.select.iter().map(|&index| id_at(state.world(), index)).collect();
        state.run(Look::Select(ids.first().copied().into_iter().collect()));
        state.run(Look::Partner(ids.get(1).copied()));
        state.view.aids = step.show.into_iter().collect();
        state.document.forget_edits();
    }

    /// Goes to the next step or the one before. Past the last step, the lesson is finished.
    pub fn turn(&mut self, forward: bool) -> Option<Departure> {
        match if forward { self.step + 1 } else { self.step.saturating_sub(1) } {
            step if step == self.progress.len() => return Some(Departure::Finished),
            step => self.begin(step),
        }
        None
    }

    pub fn predict(&mut self, choice: usize) {
        if choice < self.current().choices.len() && !self.progress[self.step].met {
            self.progress[self.step].prediction = Some(choice);
        }
    }

    /// Offers the hint, and the next time shows the solution.
    pub fn help(&mut self) {
        if self.current().hint.is_some()
            && !std::mem::replace(&mut self.progress[self.step].hinted, true)
        {
            return;
        }
        if !self.current().solution.is_empty() {
            self.begin(self.step);
            self.script = self.current().solution.iter().rev().cloned().collect();
        }
    }

    /// Makes the first Tab go to the step's controls, and not to the menus. Call it before they are drawn.
    pub fn catch_tab(&mut self, context: &egui::Context) {
        self.holds_tab = !self.current().controls.is_empty()
            && context.memory(|memory| memory.focused().is_none())
            && context
                .input(|input| input.key_pressed(egui::Key::Tab) && input.modifiers.is_none());
        if self.holds_tab {
            context.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        }
    }

    pub fn situation(&self) -> Situation<'_> {
        let (world, ghost) = (
            self.sandbox.state.world(),
            self.sandbox.state.playback.ghost().map(|(_, ghost)| ghost),
        );
        Situation {
            world,
            ghost,
            case: self.is_in_the_lab().then(|| self.lab.case()),
            tested: self.sandbox.state.sight().survey.tested,
        }
    }

    /// Carries out an action at once. Edits with the same `gesture` are undone together.
    fn perform(&mut self, action: &Action, gesture: Option<egui::Id>) {
        let outcome = action.effect(&self.situation()).map_err(|fault| fault.to_string()).and_then(
            |effect| {
                let command: Command = match effect {
                    Effect::Lab(change) => return self.lab.apply(change),
                    Effect::World(Edit::Configure(settings)) => {
                        Build::Configure(settings, gesture).into()
                    }
                    Effect::World(Edit::Set(_, body)) => Build::Replace(body, gesture).into(),
                    Effect::World(edit) => {
                        unreachable!("a lesson only sets values, and cannot {edit:?}")
                    }
                    Effect::Play(seconds) => {
                        Time::Seek(self.sandbox.state.world().time() + seconds).into()
                    }
                    Effect::NextImpact => Time::NextImpact.into(),
                    Effect::Reset => Build::Reset.into(),
                };
                self.sandbox.state.run(command);
                Ok(())
            },
        );
        if let Err(fault) = outcome {
            self.sandbox
                .state
                .requests
                .push(Request::Fault(format!("Nothing was changed: {fault}.")));
        }
    }

    /// Sets a control's value. That is a new experiment, so it goes back to the start.
    pub fn set(&mut self, quantity: Quantity, value: f64, gesture: Option<egui::Id>) {
        self.sandbox.state.run(Build::Reset);
        self.perform(&Action::Set(quantity, value), gesture);
    }

    /// Goes on with a solution that is being shown, and checks the goal.
    pub fn update(&mut self) {
        if let Some(until) = self.playing_until.take_if(|until| {
            self.sandbox.state.world().time() >= *until || !self.sandbox.state.playback.is_playing()
        }) {
            let command = if self.sandbox.state.playback.is_playing() {
                Time::Seek(until)
            } else {
                Time::Play(false)
            };
            self.sandbox.state.run(command);
        }
        while !self.sandbox.state.playback.is_busy()
            && let Some(action) = self.script.pop()
        {
            if let Action::Play(seconds) = action {
                self.playing_until = Some(self.sandbox.state.world().time() + seconds);
                self.sandbox.state.run(Time::Play(true));
            } else {
                self.perform(&action, None);
            }
        }
        self.sandbox.state.look();
        self.progress[self.step].met |= self.current().goal.holds(&self.situation());
        self.stop_at_the_edge();
    }

    /// Once the goal is met, pauses when a body first leaves the view, so that the explanation
    /// stands beside what it explains.
    fn stop_at_the_edge(&mut self) {
        let (world, view) =
            (self.sandbox.state.world(), self.sandbox.state.view.camera().visible());
        let may_stop = self.progress[self.step].met
            && self.sandbox.state.playback.is_playing()
            && world.settings().enclosure().is_none();
        if may_stop
            && !self.has_stopped
            && world.figures().any(|figure| !view.holds(&figure.bounds(0.0)))
        {
            self.has_stopped = true;
            self.sandbox.state.run(Time::Play(false));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::catalogue::LESSONS;

    #[test]
    fn each_goal_is_unmet_before_its_solution_and_met_after() {
        let mut failures = Vec::new();
        for built_in in LESSONS {
            let mut classroom = Classroom::new(
                Lesson::parse(built_in.text)
                    .unwrap_or_else(|fault| panic!("{}: {fault}", built_in.name)),
            );
            for step in 0..classroom.progress.len() {
                classroom.begin(step);
                classroom.update();
                let before = classroom.progress[step].met;
                (0..2).for_each(|_| classroom.help());
                classroom.update();
                while classroom.sandbox.state.playback.is_busy() {
                    classroom.sandbox.state.advance(1.0 / 60.0, None);
                    classroom.update();
                }
                let (current, situation) = (classroom.current(), classroom.situation());
                let texts = [Some(&current.text), current.hint.as_ref(), current.explain.as_ref()]
                    .map(|text| text.unwrap().fill(&situation));
                println!("{} {}: {}", built_in.name, step + 1, texts[2]);
                if before
                    || !current.goal.holds(&situation)
                    || texts.concat().contains(" – ")
                    || !classroom.sandbox.state.requests.is_empty()
                {
                    failures.push(format!("{} {}, met before: {before}", built_in.name, step + 1));
                }
            }
        }
        assert_eq!(failures, [""; 0]);
    }
}
