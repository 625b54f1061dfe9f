//! What the lab works out in the background: the search, the advice, the log and the rates.

use std::sync::Arc;
use std::time::Duration;

use super::plots::Sampled;
use super::task::{Cancel, Task};
use crate::lab::input::log::{Log, LogError};
use crate::lab::reader::{Choices, Language};
use crate::lab::{
    Advice, Case, Extremes, Kind, Precision, Question, SearchReport, Surveyed, Timeline, Typed,
};

/// A frame waits this long for new work, so that what is quick never shows as pending.
const PATIENCE: Duration = Duration::from_millis(3);

/// The search starts again once the pair is this many times as large or as far out.
const OUTGROWN: f64 = 8.0;

/// A case without its pair's numbers.
#[derive(Clone, PartialEq)]
struct Test(String, Choices, Question, Typed, Precision, [Kind; 2]);

impl Test {
    fn of(case: &Case) -> Self {
        let (text, choices) = (case.formula_text().into(), case.choices().clone());
        Self(
            text,
            choices,
            case.asks(),
            case.epsilon().clone(),
            case.precision(),
            case.pair().kinds(),
        )
    }
}

#[derive(Default)]
pub(super) struct Studies {
    /// Whether each frame waits for all of its work, as a picture of the window must.
    pub is_patient: bool,
    /// The largest number of the pair that the search started from, and how often it has started.
    /// It does not start again when a shape is dragged, or one of its own pairs is opened.
    searched: Option<f64>,
    starts: u64,
    search: Task<(Test, u64), SearchReport>,
    survey: Task<(String, Option<Language>, Precision), Vec<Surveyed>>,
    advice: Task<Case, Advice>,
    rates: Task<Case, Sampled>,
    log: Task<Arc<str>, Result<Arc<Log>, LogError>>,
    extremes: Task<Arc<str>, Extremes>,
    /// The case on show, and the one that covers its whole log.
    covering: Option<(Case, Case)>,
    timeline: Task<(Test, bool, Arc<str>), Timeline>,
}

impl Studies {
    fn patience(&self) -> Duration {
        if self.is_patient { Duration::MAX } else { PATIENCE }
    }

    /// For a pair that came from outside, at whose scale the search should be.
    pub fn search_afresh(&mut self) {
        self.searched = None;
    }

    /// The log of this text, once it is read.
    pub fn read(&mut self, text: &Arc<str>) -> Option<Result<Arc<Log>, LogError>> {
        self.log.want(text, self.patience(), || {
            let text = text.clone();
            move |_: Cancel| Some(Log::read(&text).map(Arc::new))
        });
        self.log.fresh().cloned()
    }

    /// The case to study, which with a log stands for all of its frames. A log is read first.
    fn cover(&mut self, case: &Case, log: Option<&Arc<Log>>) -> Option<Case> {
        if self.covering.as_ref().is_none_or(|(shown, _)| shown != case) {
            self.covering = None;
            let covering = match case.log().zip(log) {
                None if case.log().is_some() && self.log.is_busy() => return None,
                None => case.clone(),
                Some((text, log)) => {
                    self.extremes.want(text, self.patience(), || {
                        let log = log.clone();
                        move |_: Cancel| Some(Extremes::of(&log))
                    });
                    case.covering(log, *self.extremes.fresh()?)
                }
            };
            self.covering = Some((case.clone(), covering));
        }
        self.covering.as_ref().map(|(_, covering)| covering.clone())
    }

    /// The largest coordinate or size that the advice is for.
    pub fn largest_number(&self) -> f64 {
        self.covering.as_ref().map_or(0.0, |(_, covering)| covering.largest_number())
    }

    pub fn follow(&mut self, case: &Case, log: Option<&Arc<Log>>, wants_rates: bool) {
        let (test, patience) = (Test::of(case), self.patience());
        match log.zip(case.log()) {
            None => self.timeline = Task::default(),
            Some((log, text)) => {
                self.timeline.want(
                    &(test.clone(), case.meant_to_touch(), text.clone()),
                    patience,
                    || {
                        let (case, log) = (case.clone(), log.clone());
                        move |cancel: Cancel| Timeline::new(&case, &log, cancel)
                    },
                );
            }
        }
        // The other tests are the same whichever is on show.
        let text = (case.formula_text().to_owned(), case.choices().language, case.precision());
        self.survey.want(&text, patience, || {
            let case = case.clone();
            move |cancel: Cancel| case.survey(cancel)
        });
        let Some(case) = &self.cover(case, log).filter(|case| case.judge().is_ok()) else {
            (self.search, self.advice, self.rates) = Default::default();
            return;
        };
        self.advice.want(case, patience, || {
            let case = case.clone();
            move |cancel: Cancel| Some(case.advice_unless(cancel)).filter(|_| !cancel())
        });
        let scale = case.largest_number();
        if self.searched.is_none_or(|searched| scale > OUTGROWN * searched) {
            (self.searched, self.starts) = (Some(scale), self.starts + 1);
        }
        self.search.want(&(test, self.starts), patience, || {
            let case = case.clone();
            move |cancel: Cancel| case.search(cancel)
        });
        if !wants_rates {
            self.rates = Task::default();
            return;
        }
        self.rates.want(case, patience, || {
            let case = case.clone();
            move |cancel: Cancel| Sampled::new(&case, cancel)
        });
    }

    pub fn is_busy(&self) -> bool {
        self.is_searching()
            || self.survey.is_busy()
            || self.advice.is_busy()
            || self.rates.is_busy()
            || self.log.is_busy()
            || self.timeline.is_busy()
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_busy() || self.extremes.is_busy()
    }

    /// The tests of a text that has several. The list stays on show while the text is edited.
    pub fn survey(&self) -> &[Surveyed] {
        self.survey.latest().map_or(&[], Vec::as_slice)
    }

    pub fn is_surveying(&self) -> bool {
        self.survey.is_busy()
    }

    pub fn report(&self) -> Option<&SearchReport> {
        self.search.fresh()
    }

    /// With whether it is for the present case, and so may be acted on.
    pub fn advice(&self) -> Option<(&Advice, bool)> {
        Some((self.advice.latest()?, self.advice.fresh().is_some()))
    }

    pub fn rates(&self) -> Option<&Sampled> {
        self.rates.latest()
    }

    /// With whether it is for the present test and log.
    pub fn timeline(&self) -> Option<(&Timeline, bool)> {
        Some((self.timeline.latest()?, self.timeline.fresh().is_some()))
    }
}
