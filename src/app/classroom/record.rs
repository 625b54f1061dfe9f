//! What a student has done in one lesson. It is saved, so a field is only ever added, or else
//! converted in `upgrade`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::app::disk::fingerprint;
use crate::lesson::{Lesson, LessonStep};

/// Of a step's attempts, so many are kept in words. The rest are only counted.
const MOST_TRIES: usize = 50;

/// Characters.
pub const LONGEST_SENTENCE: usize = 500;

/// How a step ended. Where several apply, it is the last of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Mark {
    /// At the first attempt, with any prediction right.
    Passed,
    /// The step asked only for a sentence, which is not marked.
    Written,
    /// After an attempt that failed or was given up.
    PassedLater,
    /// The experiment was done, and it went against the prediction.
    Mispredicted,
    /// The student asked to be shown the solution.
    Shown,
}

impl Mark {
    /// In the window and in the teacher's table alike.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Written => "written",
            Self::PassedLater => "passed later",
            Self::Mispredicted => "wrong prediction",
            Self::Shown => "shown",
        }
    }
}

/// How one attempt went. Each can be overtaken by the next, as a run goes on.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Verdict {
    /// The run has reached a hit, which may have told the student enough, and has not been judged.
    Unfinished,
    Wrong,
    Right,
}

impl Verdict {
    /// How an attempt ends in [`StepRecord::tries`].
    fn ending(self) -> &'static str {
        [" (not finished)", " (wrong)", " (right)"][self as usize]
    }

    pub fn is_of(self, attempt: &str) -> bool {
        attempt.ends_with(self.ending())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Prediction {
    /// An index into the step's choices.
    Choice(usize),
    Number(f64),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Of this go alone. The step's own is [`StepRecord::first_mark`].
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
    /// The step's [`id`](LessonStep::id) and [`marking`](LessonStep::marking). With none, the id is enough.
    pub id: String,
    pub marking: Option<u64>,
    pub question: String,
    pub round: Round,
    pub first_mark: Option<Mark>,
    pub first_prediction: Option<Given>,
    pub first_answer: Option<Given>,
    pub sentence: Option<String>,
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

    /// How many attempts did not succeed.
    pub fn slips(&self) -> u32 {
        let right = self.tries.iter().filter(|it| Verdict::Right.is_of(it)).count();
        self.attempts.saturating_sub(right as u32)
    }

    /// The best mark that is still to be had, after all that was done in any go.
    pub fn best_mark_left(&self) -> Mark {
        match &self.first_prediction {
            _ if self.saw_solution => Mark::Shown,
            Some(Given { is_right: Some(false), .. }) => Mark::Mispredicted,
            _ if self.slips() > 0 => Mark::PassedLater,
            _ => Mark::Passed,
        }
    }

    fn is_of(&self, step: &Self) -> bool {
        self.id == step.id && (self.marking.is_none() || self.marking == step.marking)
    }

    /// What this window has done since `base`, on top of what is `stored`. Another window may have
    /// changed that meanwhile, and what it did came first.
    fn merged(&self, base: &Self, stored: Self) -> Self {
        let is_done_elsewhere = stored.round != base.round && stored.round.outcome.is_some();
        let keeps_own_round = self.round != base.round && !is_done_elsewhere;
        let first = |own: &Option<Given>, base: &Option<Given>, stored: Option<Given>| {
            if stored == *base { own.clone() } else { stored.or_else(|| own.clone()) }
        };
        let shared = self.tries.iter().zip(&base.tries).take_while(|(own, old)| own == old).count();
        let mut tries = stored.tries;
        for withdrawn in &base.tries[shared..] {
            tries.iter().rposition(|it| it == withdrawn).map(|place| tries.remove(place));
        }
        let new_tries = self.tries[shared..].iter().cloned();
        let merged = Self {
            id: stored.id,
            marking: self.marking,
            question: if self.question.is_empty() {
                stored.question
            } else {
                self.question.clone()
            },
            round: if keeps_own_round { self.round.clone() } else { stored.round },
            first_mark: stored.first_mark,
            first_prediction: first(
                &self.first_prediction,
                &base.first_prediction,
                stored.first_prediction,
            ),
            first_answer: first(&self.first_answer, &base.first_answer, stored.first_answer),
            sentence: stored.sentence.or_else(|| self.sentence.clone()),
            attempts: stored.attempts.saturating_add(self.attempts).saturating_sub(base.attempts),
            tries: tries.into_iter().chain(new_tries).take(MOST_TRIES).collect(),
            had_hint: self.had_hint || stored.had_hint,
            saw_solution: self.saw_solution || stored.saw_solution,
        };
        // A guess in one window spoils a success in another.
        let own_mark = self.first_mark.map(|own| own.max(merged.best_mark_left()));
        Self { first_mark: merged.first_mark.or(own_mark), ..merged }
    }

    /// The same experiment is the same attempt, if it was left unfinished just before.
    pub fn note_attempt(&mut self, what: &str, verdict: Verdict) {
        self.withdraw_attempt(what, Verdict::Unfinished);
        let has_room = self.tries.len() < MOST_TRIES;
        self.tries.extend(has_room.then(|| [what, verdict.ending()].concat()));
        // Without its words, an unfinished attempt could not be withdrawn again.
        if has_room || verdict != Verdict::Unfinished {
            self.attempts = self.attempts.saturating_add(1);
        }
    }

    /// Takes the last attempt back, if it is this one.
    pub fn withdraw_attempt(&mut self, what: &str, verdict: Verdict) {
        if self.tries.pop_if(|last| last.strip_suffix(verdict.ending()) == Some(what)).is_some() {
            self.attempts = self.attempts.saturating_sub(1);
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

    /// A record for each step as the lesson has them now. An answer stays with its step however
    /// that is moved or reworded, and never passes to one with another right answer.
    pub fn of(lesson: &Lesson, earlier: Option<&Self>) -> Self {
        let blank = |step: &LessonStep| StepRecord {
            id: step.id.clone(),
            marking: Some(step.marking),
            ..StepRecord::default()
        };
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
            |(own, base): (&StepRecord, _)| match retired.iter().position(|it| it.is_of(own)) {
                Some(place) => own.merged(base, retired.remove(place)),
                None => own.clone(),
            };
        let steps = self.steps.iter().zip(&base.steps).map(merge).collect();
        retired.retain(StepRecord::is_begun);
        Self { steps, retired, ..self.clone() }
    }

    pub fn marks(&self) -> impl ExactSizeIterator<Item = Option<Mark>> {
        self.steps.iter().map(|step| step.first_mark)
    }
}
