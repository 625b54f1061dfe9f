//! One step of a lesson, and what a student may change in it.

use super::quantity::Owner;
use super::{Action, Aid, Expression, LiveText, NumberQuestion, Property, Quantity};
use crate::geometry::Aabb;
use crate::sim::BodyProperty;

/// One idea: predict, try, explain. Each step starts from the lesson's scene as its file has it.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// What it asks and how it is marked, as written. Saved answers are matched to steps by this.
    pub key: String,
    /// The same for what it changes in the scene before it begins.
    pub staging: String,
    pub text: LiveText,
    /// What to do, which is held back until the prediction has been made.
    pub task: Option<LiveText>,
    /// The one text whose numbers keep moving.
    pub watch: Option<LiveText>,
    /// What a student may predict, and the index of what happens.
    pub choices: Vec<String>,
    pub answer: Option<usize>,
    pub number: Option<NumberQuestion>,
    pub goal: Expression,
    pub misses: Vec<Miss>,
    pub hint: Option<LiveText>,
    pub explain: Option<LiveText>,
    pub setup: Vec<Action>,
    pub solution: Vec<Action>,
    /// The values that the step offers fields for.
    pub controls: Vec<Quantity>,
    /// The bodies that may be dragged, if the step says. Here and below, a body is its index in
    /// the lesson's scene.
    pub drag: Option<Vec<usize>>,
    /// The bodies that the step leaves out.
    pub without: Vec<usize>,
    /// A body to select, and perhaps its partner.
    pub select: Vec<usize>,
    pub show: Vec<Aid>,
    pub view: Option<Aabb>,
}

/// A way in which an attempt can fail, and what to say about it.
#[derive(Clone, Debug)]
pub(crate) struct Miss {
    pub when: Expression,
    pub say: LiveText,
}

impl Step {
    pub fn has_prediction(&self) -> bool {
        !self.choices.is_empty() || self.number.as_ref().is_some_and(|it| it.is_prediction)
    }

    /// The number that is asked for once the goal is met.
    pub fn reading(&self) -> Option<&NumberQuestion> {
        self.number.as_ref().filter(|number| !number.is_prediction)
    }

    /// Whether an attempt is a run, and not only a change.
    pub fn needs_time(&self) -> bool {
        let runs = |action: &Action| matches!(action, Action::Play(_) | Action::NextImpact);
        self.solution.iter().any(runs) || (self.solution.is_empty() && self.goal.reads_motion())
    }

    /// The seconds that the solution plays for.
    pub fn playing_time(&self) -> Option<f64> {
        let seconds =
            |action: &Action| if let Action::Play(it) = action { Some(*it) } else { None };
        self.solution.iter().filter_map(seconds).reduce(|a, b| a + b)
    }

    /// The bodies that may be dragged, when nothing else but the controls may be changed. It is
    /// `None` for a step that does not show how it is meant to be done, where anything goes.
    pub fn movable(&self, index_of: impl Fn(&str) -> Option<usize>) -> Option<Vec<usize>> {
        if self.drag.is_some() {
            return self.drag.clone();
        }
        let placed = |quantity: &Quantity| match (&quantity.owner, quantity.property()) {
            (Owner::Body(name, _), Some(Property::Body(BodyProperty::X | BodyProperty::Y))) => {
                index_of(name)
            }
            _ => None,
        };
        let mut bodies: Vec<usize> = self.controls.iter().filter_map(placed).collect();
        for action in &self.solution {
            match action {
                Action::Set(quantity, _) if self.controls.contains(quantity) => {}
                Action::Set(quantity, _) => bodies.push(placed(quantity)?),
                Action::Recipe(_) => return None,
                Action::Play(_) | Action::NextImpact | Action::Reset => {}
            }
        }
        let has_fields = !self.controls.is_empty() && self.goal.reads_motion();
        let is_a_question = self.number.is_some() && self.goal.quantities().next().is_none();
        (!self.solution.is_empty() || has_fields || is_a_question).then_some(bodies)
    }
}
