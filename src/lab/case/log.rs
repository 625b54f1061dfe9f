//! A case and its log: the frame on show, and the pairs that the whole log stands for.

use std::sync::Arc;

use super::{Case, Change};
use crate::lab::input::log::{Frame, Log};
use crate::lab::reader::is_function;
use crate::lab::{CaseError, Pair, WorldScale};

/// The frame of a log that is furthest from the origin, and those in which each shape is largest.
#[derive(Clone, Copy)]
pub(crate) struct Extremes([usize; 3]);

impl Extremes {
    pub fn of(log: &Log) -> Self {
        let (mut frames, mut most) = ([0; 3], [0.0; 3]);
        for (at, frame) in log.frames.iter().enumerate() {
            let Ok(pair) = Pair::of(frame.shapes.clone()) else { continue };
            for (k, value) in [pair.extent()].into_iter().chain(pair.sizes()).enumerate() {
                if value > most[k] {
                    (frames[k], most[k]) = (at, value);
                }
            }
        }
        Self(frames)
    }
}

impl Case {
    /// A new case for the text of a function or of a log.
    pub fn starting_from(text: &str) -> Result<Self, String> {
        let mut case = Self::default();
        let taken = match Log::read(text) {
            Ok(log) if log.is_plainly_one() || !is_function(text) => {
                case.take_log(text.into(), &log)
            }
            Err(fault) if !is_function(text) => {
                return Err(format!("is no case or function, and as a log: {fault}"));
            }
            _ => case.paste(text),
        };
        taken.map(|()| case).map_err(|fault| fault.to_string())
    }

    /// Takes a log that was read from `text`. The same log with an answer added keeps its frame.
    pub fn take_log(&mut self, text: Arc<str>, log: &Log) -> Result<(), CaseError> {
        let is_reread = self.log().is_some_and(|old| text.starts_with(old.trim_end()));
        let epsilon = log.frames[0].epsilon.clone().filter(|_| !is_reread).map(Change::Epsilon);
        let meant = Change::MeantToTouch(is_reread && self.meant_to_touch);
        self.show_frame(log, if is_reread { self.frame } else { 0 })?;
        let mut changes = [Change::Log(Some(text)), meant].into_iter().chain(epsilon);
        changes.try_for_each(|change| self.apply(change))
    }

    /// A frame's pair, as the case's test takes it.
    pub fn pair_of(&self, frame: &Frame) -> Result<Pair, CaseError> {
        frame.pair(self.judge().ok().map(|judge| &judge.code))
    }

    /// Puts a frame's pair in the case.
    pub fn show_frame(&mut self, log: &Log, at: usize) -> Result<(), CaseError> {
        let at = at.min(log.frames.len() - 1);
        self.apply(Change::Pair(self.pair_of(&log.frames[at])?.into()))?;
        self.apply(Change::Frame(at))
    }

    /// The frame that the pair is, unless it has been changed since.
    pub fn frame_on_show(&self, log: &Log) -> Option<usize> {
        let mut shown = self.clone();
        (shown.show_frame(log, self.frame).is_ok() && shown == *self).then_some(self.frame)
    }

    /// The case whose search and advice hold for every frame of the log, and for the pair on show.
    /// It is the same whichever frame that is.
    pub fn covering(&self, log: &Log, Extremes(frames): Extremes) -> Self {
        let shown = |at: usize| {
            let mut case = self.clone();
            let fits = case.show_frame(log, at).is_ok() && case.pair.kinds() == self.pair.kinds();
            fits.then_some(case)
        };
        let mut cases: Vec<_> = frames.into_iter().filter_map(shown).collect();
        if cases.is_empty() || self.frame_on_show(log).is_none() {
            cases.push(self.clone());
        }
        let sizes =
            [0, 1].map(|k| cases.iter().map(|case| case.pair.sizes()[k]).fold(0.0, f64::max));
        cases.sort_by(|a, b| b.pair.extent().total_cmp(&a.pair.extent()));
        let furthest = cases.swap_remove(0);
        Self { scope: Some(WorldScale::new(furthest.pair.extent(), sizes)), ..furthest }
    }
}
