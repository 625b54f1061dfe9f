//! Classifying the figures on show, by a worker where they are so many that it might outlast a frame.

use std::sync::Arc;
use std::time::Duration;

use crate::app::platform::Instant;
use crate::app::worker::Worker;
use crate::geometry::CompactFigure;
use crate::sim::{Settings, Survey};

/// So few figures are classified within a frame, however they lie.
const FEW: usize = 400;
/// While time runs, a survey of an earlier frame is left to finish, unless it takes this long.
const LONGEST_SURVEY: Duration = Duration::from_secs(2);
/// Relations that have been out of date for this long are not passed off as the present ones.
const OVERDUE: Duration = Duration::from_millis(300);

struct Question {
    figures: Arc<Vec<CompactFigure>>,
    settings: Settings,
}

impl Question {
    /// Takes a `survey` anew, and also gives the seconds that that took.
    fn answer(self, mut survey: Survey, is_abandoned: &dyn Fn() -> bool) -> (Survey, f64) {
        let started = Instant::now();
        survey.take_unless(is_abandoned, &self.figures, &self.settings);
        (survey, started.elapsed().as_secs_f64())
    }
}

#[derive(Default)]
pub struct Classifier {
    /// The newest question, until work on it begins.
    waiting: Option<Question>,
    worker: Worker<(Survey, f64)>,
    /// When the worker began, with how many figures and under what settings.
    begun: Option<(Instant, usize, Settings)>,
    /// When the last survey that was taken went out of date.
    behind_since: Option<Instant>,
    /// An old survey, whose memory the next one can use.
    pub spare: Survey,
}

impl Classifier {
    /// With `is_playing`, these figures are only the next frame of those before.
    pub fn ask(&mut self, figures: &Arc<Vec<CompactFigure>>, settings: Settings, is_playing: bool) {
        let is_of_use = self.begun.is_some_and(|(when, count, old)| {
            is_playing
                && when.elapsed() < LONGEST_SURVEY
                && (count, old) == (figures.len(), settings)
        });
        if !is_of_use {
            self.worker.abandon();
        }
        self.waiting = Some(Question { figures: Arc::clone(figures), settings });
        self.behind_since.get_or_insert_with(Instant::now);
        self.begin();
    }

    fn begin(&mut self) {
        let is_free = !self.worker.is_occupied();
        if let Some(question) = self.waiting.take_if(|next| is_free && next.figures.len() > FEW) {
            self.begun = Some((Instant::now(), question.figures.len(), question.settings));
            let spare = std::mem::take(&mut self.spare);
            self.worker.start(|is_abandoned| question.answer(spare, is_abandoned));
        }
    }

    /// The newest survey, if a new one is ready, and the seconds that it took. It is waited for
    /// until it has run for the time `patience`, or with none until it ends.
    pub fn take(&mut self, patience: Option<Duration>) -> Option<(Survey, f64)> {
        if let Some(question) = self.waiting.take_if(|next| next.figures.len() <= FEW) {
            self.behind_since = None;
            return Some(question.answer(std::mem::take(&mut self.spare), &|| false));
        }
        let mut answer = self.wait(patience);
        if self.waiting.is_some() {
            self.begin();
            answer = self.wait(patience).or(answer);
        }
        if answer.is_some() {
            self.behind_since = self.worker.is_occupied().then(Instant::now);
        }
        answer
    }

    fn wait(&mut self, patience: Option<Duration>) -> Option<(Survey, f64)> {
        let (when, ..) = self.begun?;
        self.worker.wait(patience.map(|patience| when + patience))
    }

    /// Whether the last survey that was taken is of earlier figures than the last that were asked about.
    pub fn is_behind(&self) -> bool {
        self.behind_since.is_some()
    }

    pub fn is_overdue(&self) -> bool {
        self.behind_since.is_some_and(|since| since.elapsed() > OVERDUE)
    }
}
