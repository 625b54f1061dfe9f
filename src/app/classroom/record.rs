//! What a student has done in one lesson. It is saved, so a field is only ever added.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::app::disk::fingerprint;
use crate::lesson::{Lesson, Step};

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

    /// What this window has done since `base`, on top of what is `stored`. Another window may have
    /// changed that meanwhile, and what it did came first.
    fn merged(&self, base: &Self, stored: Self) -> Self {
        let is_done_elsewhere = stored.round != base.round && stored.round.outcome.is_some();
        let keeps_own_round = self.round != base.round && !is_done_elsewhere;
        let first = |own: &Option<Given>, base: &Option<Given>, stored: Option<Given>| {
            if stored == *base { own.clone() } else { stored.or_else(|| own.clone()) }
        };
        let new_tries = self.tries.iter().skip(base.tries.len()).cloned();
        Self {
            key: stored.key,
            question: if self.question.is_empty() {
                stored.question
            } else {
                self.question.clone()
            },
            round: if keeps_own_round { self.round.clone() } else { stored.round },
            first_mark: stored.first_mark.or(self.first_mark),
            first_prediction: first(
                &self.first_prediction,
                &base.first_prediction,
                stored.first_prediction,
            ),
            first_answer: first(&self.first_answer, &base.first_answer, stored.first_answer),
            attempts: stored.attempts.saturating_add(self.attempts - base.attempts),
            tries: stored.tries.into_iter().chain(new_tries).take(MOST_TRIES).collect(),
            had_hint: self.had_hint || stored.had_hint,
            saw_solution: self.saw_solution || stored.saw_solution,
        }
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
    /// Tells one text of a teacher's lesson from another. A built-in lesson has none.
    pub version: String,
    pub steps: Vec<StepRecord>,
    /// Answers to steps that the lesson no longer has.
    pub retired: Vec<StepRecord>,
}

/// A short name for a text. The letter keeps a spreadsheet from taking it for a number.
pub fn version_of(text: &str) -> String {
    format!("v{:010x}", fingerprint(text) >> 24)
}

impl LessonRecord {
    pub fn is_of(&self, name: &str, path: &Option<PathBuf>) -> bool {
        self.path == *path && (path.is_some() || self.name == name)
    }

    /// A record for each step as the lesson has them now. An answer stays with the question that
    /// it was given to, wherever that has moved, and never passes to a question that was rewritten.
    pub fn of(lesson: &Lesson, earlier: Option<&Self>) -> Self {
        let blank = |step: &Step| StepRecord { key: step.key.clone(), ..StepRecord::default() };
        let Lesson { name, path, title, scene, .. } = lesson;
        let (name, path, title) = (name.clone(), path.clone(), title.clone());
        let version = path.as_ref().map(|_| version_of(scene.text())).unwrap_or_default();
        let fresh = Self {
            name,
            path,
            is_listed: true,
            title,
            summary: scene.summary(),
            version,
            steps: lesson.steps.iter().map(blank).collect(),
            retired: Vec::new(),
        };
        match earlier {
            Some(earlier) => fresh.merged(&fresh, earlier),
            None => fresh,
        }
    }

    /// The same for a whole lesson as [`StepRecord::merged`]. `base` has this record's steps.
    pub fn merged(&self, base: &Self, stored: &Self) -> Self {
        let mut retired: Vec<_> = stored.steps.iter().chain(&stored.retired).cloned().collect();
        let merge =
            |(own, base): (&StepRecord, _)| match retired.iter().position(|it| it.key == own.key) {
                Some(place) => own.merged(base, retired.remove(place)),
                None => own.clone(),
            };
        let steps = self.steps.iter().zip(&base.steps).map(merge).collect();
        retired.retain(StepRecord::is_begun);
        Self { steps, retired, ..self.clone() }
    }

    pub fn marks(&self) -> impl ExactSizeIterator<Item = Option<Mark>> {
        self.steps.iter().map(|step| step.round.outcome.as_ref().map(|outcome| outcome.mark))
    }
}
