//! Holding the sandbox and the lab to what a step lets a student change, and see.

use super::lesson::Classroom;
use crate::app::sandbox::{Request, Rules};
use crate::lab::Case;
use crate::lesson::{Action, Effect, Situation};

impl Classroom {
    pub(super) fn accept_the_case(&mut self) {
        if self.case.0 != *self.lab.case() {
            self.case = (self.lab.case().clone(), self.case.1 + 1);
        }
    }

    /// Whether the lab's own fields have changed nothing but what the step has controls for.
    fn lab_is_within_the_rules(&self) -> bool {
        let mut case = self.case.0.clone();
        for control in &self.current().controls {
            let (value, then) = (
                control.value(&self.situation()),
                Situation { case: Some(&case), ..self.situation() },
            );
            if value != control.value(&then)
                && let Ok(Effect::Lab(change)) = Action::Set(control.clone(), value).effect(&then)
            {
                case.apply(change).ok();
            }
        }
        let numbers = |case: &Case| {
            (
                case.pair().clone(),
                case.epsilon().value(),
                case.precision(),
                case.formula_text().to_owned(),
            )
        };
        numbers(&case) == numbers(self.lab.case())
    }

    pub(super) fn enforce(&mut self) {
        let rules = match self.round().outcome {
            Some(_) => Rules::Free,
            None if self.awaits_prediction() => Rules::PredictFirst,
            None => self.rules.clone(),
        };
        if self.is_in_the_lab() && self.case.0 != *self.lab.case() {
            if rules.are_free() || self.lab_is_within_the_rules() {
                self.accept_the_case();
            } else {
                self.lab.reload(self.case.0.clone());
                let news =
                    "That would change the experiment. Use the step's own fields until it is done.";
                self.sandbox.state.requests.push(Request::News(news.into()));
            }
        }
        self.sandbox.state.rules = rules;
        self.hold_back();
    }

    /// Keeps back what the student should not see yet, or has no room for.
    fn hold_back(&mut self) {
        let (step, is_open) = (self.current(), self.round().outcome.is_none());
        let conceals = step.hides_working && is_open;
        let has_dock = step.show.iter().any(|aid| aid.is_in_the_dock());
        let waits = self.sandbox.state.view.screen.is_small() && self.awaits_prediction();
        let view = &mut self.sandbox.state.view;
        view.conceals = conceals;
        if std::mem::replace(&mut self.dock_waits, waits) != waits {
            view.is_dock_open = has_dock && !waits;
        }
    }
}
