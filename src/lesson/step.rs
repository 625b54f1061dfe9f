//! One step of a lesson, and what a student may change in it.

use super::{Action, Aid, Expression, LiveText, NumberQuestion, Quantity};
use crate::geometry::Aabb;
use crate::lab::Case;

/// One idea: predict, try, explain. Each step starts from the lesson's scene as its file has it.
#[derive(Clone, Debug)]
pub(crate) struct LessonStep {
    /// Saved answers are matched to steps by this.
    pub id: String,
    /// A fingerprint of the keys that decide what is right. Answers do not pass to a step that has
    /// kept its id but asks something else.
    pub marking: u64,
    pub text: LiveText,
    /// What to do, which is held back until the prediction has been made.
    pub task: Option<LiveText>,
    /// The one text whose numbers keep moving.
    pub watch: Option<LiveText>,
    /// What a student may predict, and the index of what happens.
    pub choices: Vec<LiveText>,
    pub answer: Option<usize>,
    pub number: Option<NumberQuestion>,
    /// Asks for a sentence, before the explanation is given.
    pub write: Option<LiveText>,
    pub goal: Expression,
    pub misses: Vec<Miss>,
    pub hint: Option<LiveText>,
    pub explain: Option<LiveText>,
    pub setup: Vec<Action>,
    pub solution: Vec<Action>,
    /// The values that the step offers fields for.
    pub controls: Vec<Quantity>,
    /// The bodies that may be dragged. Here and below, a body is its index in the lesson's scene.
    pub drag: Vec<usize>,
    /// Whether anything may be changed, and not only the controls and the places of those bodies.
    pub is_free: bool,
    /// The bodies that the step leaves out.
    pub without: Vec<usize>,
    /// A body to select, and perhaps its partner.
    pub select: Vec<usize>,
    pub show: Vec<Aid>,
    pub view: Option<Aabb>,
    /// The speed of playback, as a share of real time.
    pub speed: f64,
    pub pauses_at_impacts: bool,
    /// Whether the impact card keeps the restitution and its working back until the step is done.
    pub hides_working: bool,
    /// A case for the lab, in place of the lesson's.
    pub case: Option<Case>,
}

/// A way in which an attempt can fail, and what to say about it.
#[derive(Clone, Debug)]
pub(crate) struct Miss {
    pub when: Expression,
    pub say: LiveText,
}

impl LessonStep {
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

    /// Whether all that it asks of a student is a sentence, so that nothing in it can be right or wrong.
    pub fn is_only_written(&self) -> bool {
        let can_change = !self.controls.is_empty() || !self.drag.is_empty() || self.is_free;
        let can_miss_the_goal = can_change && self.goal.quantities().next().is_some();
        self.write.is_some()
            && !can_miss_the_goal
            && self.choices.is_empty()
            && self.number.is_none()
    }
}
