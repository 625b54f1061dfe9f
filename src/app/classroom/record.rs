//! What a student has done in one lesson. It is saved, so a field is only ever added.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::lesson::Lesson;

/// Of a step's attempts, so many are kept in words. The rest are only counted.
const MOST_TRIES: usize = 50;

/// How a step ended.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Mark {
    Passed,
    /// The experiment was done, and it went against the prediction.
    Mispredicted,
    /// The student asked to be shown the solution.
    Shown,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Prediction {
    /// An index into the step's choices.
    Choice(usize),
    Number(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    pub mark: Mark,
    /// With its numbers as they were when the goal was met.
    pub explanation: String,
    /// The right number with its unit, if one was asked for.
    pub number: Option<String>,
    pub was_predicted: bool,
}

/// One go at a step. Starting the step again clears it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Round {
    pub prediction: Option<Prediction>,
    pub has_hint: bool,
    pub was_shown: bool,
    pub outcome: Option<Outcome>,
}

/// An answer as it was given, and whether it was right, once that is known.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Given {
    pub text: String,
    pub is_right: Option<bool>,
}

/// Everything but `round` outlasts a fresh start, so the teacher sees how it first went.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct StepRecord {
    /// The step's [`key`](crate::lesson::Step::key).
    pub key: String,
    pub question: String,
    pub round: Round,
    pub first_mark: Option<Mark>,
    pub first_prediction: Option<Given>,
    pub first_answer: Option<Given>,
    pub attempts: u32,
    pub tries: Vec<String>,
    pub had_hint: bool,
    pub saw_solution: bool,
}

impl StepRecord {
    pub fn is_begun(&self) -> bool {
        let is_helped = self.had_hint || self.saw_solution;
        self.attempts > 0
            || self.first_prediction.is_some()
            || self.first_mark.is_some()
            || is_helped
    }

    pub fn note_attempt(&mut self, what: &str, succeeded: bool) {
        self.attempts += 1;
        if self.tries.len() < MOST_TRIES {
            self.tries.push(format!("{what} ({})", if succeeded { "right" } else { "wrong" }));
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LessonRecord {
    pub name: String,
    /// The file, unless it is built in.
    pub path: Option<PathBuf>,
    /// Whether the file has a card in the list.
    pub is_listed: bool,
    pub title: String,
    pub summary: String,
    pub steps: Vec<StepRecord>,
    /// Answers to steps that the lesson no longer has.
    pub retired: Vec<StepRecord>,
}

impl LessonRecord {
    pub fn is_of(&self, name: &str, path: &Option<PathBuf>) -> bool {
        self.path == *path && (path.is_some() || self.name == name)
    }

    /// A record for each step as the lesson has them now. An answer stays with the question that
    /// it was given to, wherever that has moved, and never passes to a question that was rewritten.
    pub fn of(lesson: &Lesson, earlier: Option<&Self>) -> Self {
        let earlier = earlier.into_iter().flat_map(|it| it.steps.iter().chain(&it.retired));
        let mut retired: Vec<StepRecord> = earlier.cloned().collect();
        let record =
            |step: &crate::lesson::Step| match retired.iter().position(|it| it.key == step.key) {
                Some(place) => retired.remove(place),
                None => StepRecord { key: step.key.clone(), ..StepRecord::default() },
            };
        let steps = lesson.steps.iter().map(record).collect();
        retired.retain(StepRecord::is_begun);
        let Lesson { name, path, title, scene, .. } = lesson;
        let (name, path, title) = (name.clone(), path.clone(), title.clone());
        Self { name, path, is_listed: true, title, summary: scene.summary(), steps, retired }
    }

    pub fn marks(&self) -> impl ExactSizeIterator<Item = Option<Mark>> {
        self.steps.iter().map(|step| step.round.outcome.as_ref().map(|outcome| outcome.mark))
    }
}
