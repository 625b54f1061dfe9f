//! A lesson in progress. It has a sandbox and a lab of its own, so the user's work is untouched.

pub mod list;
mod panel;

use super::lab::Lab;
use super::sandbox::{Command, Layout, Request, Sandbox};
use super::ui::{Notices, Theme};
use crate::lesson::{Action, Effect, Lesson, Situation, Step};

/// How far a student has got with one step.
#[derive(Clone, Copy, Default)]
struct Progress {
    prediction: Option<usize>,
    hinted: bool,
    met: bool,
}

pub struct Classroom {
    lesson: Lesson,
    step: usize,
    progress: Vec<Progress>,
    /// What is left of a solution that is being shown, last action first.
    script: Vec<Action>,
    /// The time at which the script's `play` ends.
    playing_until: Option<f64>,
    /// Whether this step has paused itself already.
    has_stopped: bool,
    /// A press of Tab that is being kept for the step's first control.
    holds_tab: bool,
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

    fn current(&self) -> &Step {
        &self.lesson.steps[self.step]
    }

    /// Starts a step afresh, from the lesson's own scene.
    fn begin(&mut self, step: usize) {
        (self.step, self.script, self.playing_until) = (step, Vec::new(), None);
        (self.sandbox, self.lab) = (Sandbox::new(self.lesson.scene.clone(), None), Lab::default());
        if let Some(case) = &self.lesson.case {
            self.lab.start_over(case.clone());
        }
        self.has_stopped = false;
        let step = self.current().clone();
        self.sandbox.run(Command::Compare(self.lesson.compare));
        for action in &step.setup {
            self.perform(action, None);
            self.sandbox
                .advance(0.0, Some(std::time::Instant::now() + std::time::Duration::from_secs(1)));
        }
        self.sandbox.aids = step.show.into_iter().collect();
        self.sandbox.run(Command::Select(step.select.first().copied()));
        self.sandbox.run(Command::Partner(step.select.get(1).copied()));
        self.sandbox.forget_edits();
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

    fn situation(&self) -> Situation<'_> {
        let (world, ghost) = (self.sandbox.world(), self.sandbox.ghost().map(|(_, ghost)| ghost));
        Situation {
            world,
            ghost,
            case: self.is_in_the_lab().then(|| self.lab.case()),
            tested: self.sandbox.tested(),
        }
    }

    /// Carries out an action at once. Edits with the same `gesture` are undone together.
    fn perform(&mut self, action: &Action, gesture: Option<egui::Id>) {
        let outcome = action.effect(&self.situation()).map_err(|fault| fault.to_string()).and_then(
            |effect| {
                let command = match (effect, gesture) {
                    (Effect::Lab(change), _) => return self.lab.apply(change),
                    (Effect::World(edit), Some(gesture)) => Command::Adjust(gesture, edit),
                    (Effect::World(edit), None) => Command::Edit(edit),
                    (Effect::Play(seconds), _) => {
                        Command::Seek(self.sandbox.world().time() + seconds)
                    }
                    (Effect::NextImpact, _) => Command::NextImpact,
                    (Effect::Reset, _) => Command::Reset,
                };
                self.sandbox.run(command);
                Ok(())
            },
        );
        if let Err(fault) = outcome {
            self.sandbox.requests.push(Request::Fault(format!("Nothing was changed: {fault}.")));
        }
    }

    /// Goes on with a solution that is being shown, and checks the goal.
    fn update(&mut self) {
        if let Some(until) = self
            .playing_until
            .take_if(|until| self.sandbox.world().time() >= *until || !self.sandbox.is_playing())
        {
            let command =
                if self.sandbox.is_playing() { Command::Seek(until) } else { Command::Play(false) };
            self.sandbox.run(command);
        }
        while !self.sandbox.is_busy()
            && let Some(action) = self.script.pop()
        {
            if let Action::Play(seconds) = action {
                self.playing_until = Some(self.sandbox.world().time() + seconds);
                self.sandbox.run(Command::Play(true));
            } else {
                self.perform(&action, None);
            }
        }
        self.sandbox.look();
        self.progress[self.step].met |= self.current().goal.holds(&self.situation());
        self.stop_at_the_edge();
    }

    /// Once the goal is met, pauses when a body first leaves the view, so that the explanation
    /// stands beside what it explains.
    fn stop_at_the_edge(&mut self) {
        let (world, view) = (self.sandbox.world(), self.sandbox.canvas.camera.visible());
        let may_stop = self.progress[self.step].met
            && self.sandbox.is_playing()
            && world.settings().walls.is_none();
        if may_stop
            && !self.has_stopped
            && world.figures().any(|figure| !view.holds(&figure.bounds(0.0)))
        {
            self.has_stopped = true;
            self.sandbox.run(Command::Play(false));
        }
    }

    pub fn ui(
        &mut self,
        ui: &mut egui::Ui,
        theme: &Theme,
        notices: &mut Notices,
    ) -> Option<Departure> {
        let departure = panel::show(ui, self, theme);
        let shown = (
            self.sandbox.revision(),
            self.sandbox.world().time(),
            self.progress[self.step].met,
            self.lab.case().clone(),
        );
        if self.is_in_the_lab() {
            self.lab.ui(ui, theme, notices);
        } else {
            self.sandbox.ui(ui, theme, Layout::Watching);
        }
        self.update();
        // The panel was drawn first, so it needs another frame to catch up.
        if self.sandbox.is_busy()
            || shown
                != (
                    self.sandbox.revision(),
                    self.sandbox.world().time(),
                    self.progress[self.step].met,
                    self.lab.case().clone(),
                )
        {
            ui.ctx().request_repaint();
        }
        departure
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
                while classroom.sandbox.is_busy() {
                    classroom.sandbox.advance(1.0 / 60.0, None);
                    classroom.update();
                }
                let (current, situation) = (classroom.current(), classroom.situation());
                let texts = [Some(&current.text), current.hint.as_ref(), current.explain.as_ref()]
                    .map(|text| text.unwrap().fill(&situation));
                println!("{} {}: {}", built_in.name, step + 1, texts[2]);
                if before
                    || !current.goal.holds(&situation)
                    || texts.concat().contains(" – ")
                    || !classroom.sandbox.requests.is_empty()
                {
                    failures.push(format!("{} {}, met before: {before}", built_in.name, step + 1));
                }
            }
        }
        assert_eq!(failures, [""; 0]);
    }
}
