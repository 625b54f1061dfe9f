//! The one thing that matters most about a case. The headline and the next step both follow from it.

use super::panel::View;
use crate::formula::FormulaError;
use crate::lab::input::log::LogError;
use crate::lab::{
    Blame, Change, Cure, Diagnosis, Finding, Kind, Question, SearchReport, Surveyed, Timeline,
};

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
    IllogicalElsewhere(&'a SearchReport),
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
    /// Rounding makes the test wrong far from touching, though not on this pair.
    Unstable(&'a SearchReport),
    /// The test's logic could not be held to any truth.
    Unchecked(&'a SearchReport),
    /// Nothing is amiss with this test, but another in the text is not known to be sound.
    OtherTest(&'a Surveyed),
    /// With no diagnosis, the shapes only just touch, and either verdict is right.
    Right(Option<&'a Diagnosis>),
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
        let (report, diagnosis) = (self.studies.report(), self.findings.diagnosis.as_ref());
        let found = |finding: Finding| report.filter(|report| report.verdict == finding);
        let is_the_test_blamed = diagnosis.is_some_and(|it| it.blame == Some(Blame::Formula));
        let advice = self
            .studies
            .advice()
            .filter(|(advice, is_fresh)| *is_fresh && !matches!(advice.cure, Cure::Epsilon(_)));
        let parted = advice.and_then(|(advice, _)| advice.parted.as_deref());
        let parted = parted.filter(|_| report.is_some_and(|report| report.verdict.is_sound()));
        match (diagnosis, illogical, self.timeline()) {
            (Some(it), Some(_), _) if is_the_test_blamed => Standing::Illogical(it),
            (_, Some(report), _) => Standing::IllogicalElsewhere(report),
            (.., Some(Timeline { remedy: Some(change), .. })) if self.heeds_the_game => {
                Standing::Disputed(change)
            }
            _ if is_the_test_blamed && let Some(it) = found(Finding::Unchecked) => {
                Standing::Unchecked(it)
            }
            // A push-out that was tried and ends the hit never leaves a tie to be wrong about.
            (Some(it), ..) if it.blame.is_some() && (parted.is_none() || is_the_test_blamed) => {
                Standing::Wrong(it)
            }
            (.., Some(it)) if !it.flickers.is_empty() && parted.is_none() => {
                Standing::Flickering(it)
            }
            (.., Some(it)) if !it.wrong.is_empty() && parted.is_none() => {
                Standing::WrongInTheLog(it)
            }
            _ if let Some(report) = found(Finding::Unstable) => Standing::Unstable(report),
            _ if let Some(report) = found(Finding::Unchecked) => Standing::Unchecked(report),
            _ if let Some(other) = self.worst_other() => Standing::OtherTest(other),
            _ if let Some(how) = parted => Standing::Parted(how),
            _ if self.case.why_not_given().is_some() => Standing::NoVerdict,
            (None, ..) if self.case.asks() == Question::AsExact || self.case.is_whole() => {
                Standing::NoVerdict
            }
            _ => Standing::Right(diagnosis),
        }
    }

    /// The worst of the text's other tests, unless they are all sound.
    fn worst_other(self) -> Option<&'a Surveyed> {
        let others = self.studies.survey().iter().filter(|it| Some(&*it.0) != self.entry());
        let findings = others.map(|other| (other.1.clone().unwrap_or(Finding::Unchecked), other));
        let unsound = findings.filter(|(it, _)| !it.is_sound() && !self.studies.is_surveying());
        unsound.max_by_key(|(finding, _)| *finding).map(|(_, other)| other)
    }
}
