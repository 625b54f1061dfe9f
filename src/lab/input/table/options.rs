//! What the user has chosen for a table: its numbers, its test, and the answers to add.

use crate::formula::{Precision, Typed};
use crate::lab::input::DecimalMark;
use crate::lab::input::log::Answer;
use crate::lab::{Origin, Question, Source};

pub(crate) struct Options {
    /// The ε of rows that have none. It also takes the place of a tolerance that is written in the test.
    pub epsilon: Option<Typed>,
    pub precision: Precision,
    pub as_typed: bool,
    pub origin: Origin,
    pub decimal: Option<DecimalMark>,
    /// If it states a question, the right verdict is added too.
    pub test: Option<Source>,
    /// A summary holds the test to the question that fits best, if none is given.
    pub is_summed_up: bool,
    /// Whether a pair that is within rounding of touching is to be judged as if it touched.
    pub meant_to_touch: bool,
    /// For a log, the answers to what it may leave in doubt.
    pub log: Option<Vec<Answer>>,
}

impl Options {
    pub fn asks(&self) -> Option<Question> {
        self.test.as_ref()?.stated()
    }

    /// How many columns the answers take.
    pub(super) fn added(&self) -> usize {
        match self.asks() {
            None => 3 + usize::from(self.test.is_some()),
            Some(asks)
                if asks.is_swept() || matches!(asks, Question::PushesOut | Question::Responds) =>
            {
                6
            }
            Some(_) => 5,
        }
    }
}
