//! The one thing that matters most about a case. The headline and the next step both follow from it.

use super::panel::View;
use crate::formula::FormulaError;
use crate::lab::input::log::{LogError, Timeline};
use crate::lab::{Blame, Change, Cure, Diagnosis, Finding, Kind, Report};

/// The first that holds decides, so one right pair never passes for a right test.
#[derive(Clone, Copy)]
pub(super) enum Standing<'a> {
    /// A pasted log is waiting for an answer.
    Asking(&'a LogError),
    /// One of the lab's own cases, by its title, with nothing changed yet.
    Example(&'static str, &'a Diagnosis),
    /// The function is about these shapes, and the pair has others.
    OtherShapes([Kind; 2]),
    Unreadable(&'a FormulaError),
    /// The search found a mistake of logic, which the pair on show does not bring out.
    IllogicalElsewhere(&'a Report),
    /// The game's own verdicts show that it computes in another way, which this change gives.
    Disputed(&'a Change),
    NoVerdict,
    /// The search found a mistake of logic, and the pair on show has one.
    Illogical(&'a Diagnosis),
    /// The function's own push-out was tried and ends the hit, so a tie need never come up.
    Parted(&'a str),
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
        let example = self.case.example().filter(|_| !self.is_a_question);
        if let Some((example, diagnosis)) = example.zip(self.findings.diagnosis.as_ref()) {
            return Standing::Example(example.title, diagnosis);
        }
        let illogical = self.studies.report().filter(|report| report.verdict == Finding::Logic);
        let is_misfit = self.log.is_some() || self.case.judge().is_err() || illogical.is_some();
        if let Some(forms) = self.findings.other_shapes.filter(|_| is_misfit) {
            return Standing::OtherShapes(forms);
        }
        if let Err(fault) = self.case.judge() {
            return Standing::Unreadable(fault);
        }
        let advice = self
            .studies
            .advice()
            .filter(|(advice, is_fresh)| *is_fresh && !matches!(advice.cure, Cure::Epsilon(_)));
        let parted = advice.and_then(|(advice, _)| advice.parted.as_deref());
        match (self.findings.diagnosis.as_ref(), illogical, self.timeline()) {
            (Some(it), Some(_), _) if it.blame == Some(Blame::Formula) => Standing::Illogical(it),
            (_, Some(report), _) => Standing::IllogicalElsewhere(report),
            (.., Some(Timeline { remedy: Some(change), .. })) if self.heeds_the_game => {
                Standing::Disputed(change)
            }
            (None, ..) => Standing::NoVerdict,
            _ if let Some(how) = parted => Standing::Parted(how),
            (Some(diagnosis), ..) if diagnosis.blame.is_some() => Standing::Wrong(diagnosis),
            (.., Some(timeline)) if !timeline.flickers.is_empty() => Standing::Flickering(timeline),
            (.., Some(timeline)) if !timeline.wrong.is_empty() => Standing::WrongInTheLog(timeline),
            (Some(diagnosis), ..) => Standing::Right(diagnosis),
        }
    }
}
