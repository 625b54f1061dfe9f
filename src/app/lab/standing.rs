//! The one thing that matters most about a case. The headline and the next step both follow from it.

use super::panel::View;
use crate::formula::FormulaError;
use crate::lab::{Blame, Diagnosis, Finding, Report};
use crate::log::{LogError, Timeline};

/// The first that holds decides, so one right pair never passes for a right test.
#[derive(Clone, Copy)]
pub(super) enum Standing<'a> {
    /// A pasted log is waiting for an answer.
    Asking(&'a LogError),
    Unreadable(&'a FormulaError),
    /// The search found a mistake of logic, which the pair on show does not bring out.
    IllogicalElsewhere(&'a Report),
    NoVerdict,
    /// The search found a mistake of logic, and the pair on show has one.
    Illogical(&'a Diagnosis),
    Wrong(&'a Diagnosis),
    /// The logged shapes all but touch, and their verdict comes and goes.
    Flickering(&'a Timeline),
    WrongInTheLog(&'a Timeline),
    Right(&'a Diagnosis),
}

impl<'a> View<'a> {
    /// The timeline of a log of several frames, once it is for the present test.
    pub fn timeline(self) -> Option<&'a Timeline> {
        let (timeline, is_fresh) = self.studies.timeline()?;
        (is_fresh && timeline.moments.len() > 1).then_some(timeline)
    }

    pub fn standing(self) -> Standing<'a> {
        if let Some(doubt) = self.doubt {
            return Standing::Asking(doubt);
        }
        if let Err(fault) = self.case.judge() {
            return Standing::Unreadable(fault);
        }
        let illogical = self.studies.report().filter(|report| report.verdict == Finding::Logic);
        match (self.findings.diagnosis.as_ref(), illogical, self.timeline()) {
            (Some(it), Some(_), _) if it.blame == Some(Blame::Formula) => Standing::Illogical(it),
            (_, Some(report), _) => Standing::IllogicalElsewhere(report),
            (None, ..) => Standing::NoVerdict,
            (Some(diagnosis), ..) if diagnosis.blame.is_some() => Standing::Wrong(diagnosis),
            (.., Some(timeline)) if !timeline.flickers.is_empty() => Standing::Flickering(timeline),
            (.., Some(timeline)) if !timeline.wrong.is_empty() => Standing::WrongInTheLog(timeline),
            (Some(diagnosis), ..) => Standing::Right(diagnosis),
        }
    }
}
