//! What is pasted or opened: a function, a formula, or a log and its frames.

use std::path::Path;
use std::sync::Arc;

use egui::Id;

use super::Lab;
use super::findings::other_shapes;
use super::microscope::Microscope;
use super::panel::Tab;
use crate::app::ui::Notices;
use crate::lab::input::log::{Answer, LARGEST_LOG, Log};
use crate::lab::reader::is_function;
use crate::lab::{Case, Change};
use crate::text::{self, counted};

/// So many lines are read to tell whether a text is a log.
const GLANCE: usize = 24;
/// A question quotes so many characters of the line that it is about.
const QUOTED: usize = 110;

/// Puts a frame's pair in the case.
fn show_frame(case: &mut Case, log: &Log, at: usize) -> Result<(), String> {
    let at = at.min(log.frames.len() - 1);
    let pair = log.frames[at].pair(case).map_err(|fault| fault.to_string())?;
    let changes = [Change::Pair(pair.into()), Change::Frame(at)];
    changes.into_iter().try_for_each(|change| case.apply(change)).map_err(|it| it.to_string())
}

/// The frame that the case's pair is, unless it has been changed since.
pub(super) fn frame_on_show(case: &Case, log: &Log) -> Option<usize> {
    let mut shown = case.clone();
    (show_frame(&mut shown, log, case.frame()).is_ok() && shown == *case).then(|| case.frame())
}

/// Whether a text starts as a log does. Code has `;` at the ends of its lines, and compares.
pub(super) fn is_log(text: &str) -> bool {
    let start: String = text.split_inclusive('\n').take(GLANCE).collect();
    let is_code = start.lines().any(|line| line.trim_end().ends_with(';')) || compares(&start);
    !is_code && Log::read(&start).map_or_else(|fault| !fault.choices.is_empty(), |_| true)
}

fn compares(text: &str) -> bool {
    [" < ", " > ", "<=", ">=", "=="].iter().any(|sign| text.contains(sign))
}

impl Lab {
    /// Takes a log or a source file as if it had been pasted.
    pub fn open(&mut self, path: &Path, notices: &mut Notices) -> Result<(), String> {
        let text = text::read_file(path, LARGEST_LOG);
        self.paste(&text.map_err(|fault| format!("{}: {fault}", path.display()))?, notices)
    }

    pub(super) fn paste(&mut self, text: &str, notices: &mut Notices) -> Result<(), String> {
        let mut case = self.case.clone();
        // The lab's own example is a hard pair, and someone's function is not to be blamed for it.
        if is_function(text) && case.log().is_none() && case.pair() == Case::default().pair() {
            case.apply(Change::Pair(Case::plain().pair().clone().into()))
                .map_err(|it| it.to_string())?;
        }
        let test = text.replace("\r\n", "\n").trim_matches(['\n', '\u{feff}']).trim_end().into();
        let pasted = case.apply(Change::Paste(test));
        // A formula with a mistake in it is still meant as one, and is shown with it underlined.
        let is_formula =
            || pasted.is_ok() && (case.judge().is_ok() || compares(text) && !is_log(text));
        if !is_function(text) && !is_formula() {
            self.incoming = Some(text.into());
            return Ok(());
        }
        pasted.map_err(|fault| format!("Not read: {fault}"))?;
        if let Some(log) = self.log.as_ref().filter(|_| case.log().is_some()) {
            let (mut framed, at) = (case.clone(), case.frame());
            if show_frame(&mut framed, log, at).is_ok() && other_shapes(&framed).is_none() {
                case = framed;
            } else {
                let changes = [Change::Log(None), Change::MeantToTouch(false)];
                changes
                    .into_iter()
                    .try_for_each(|it| case.apply(it))
                    .map_err(|it| it.to_string())?;
                notices.info("The log was of other shapes, and has been put away.");
            }
        }
        self.arrive(case);
        self.microscope = Microscope::on_the_whole_pair();
        Ok(())
    }

    /// Shows a case that came from outside, and searches afresh at its scale.
    pub(super) fn arrive(&mut self, case: Case) {
        self.replace(case, None);
        (self.microscope, self.tab) = (Microscope::default(), Tab::Picture);
        self.studies.search_afresh();
        (self.seeks_a_failure, self.heeds_the_game) = (self.case.log().is_some(), true);
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        let log = self.incoming.as_ref().or(self.case.log());
        self.incoming = log.map(|log| answer.added_to(log).into());
    }

    pub(super) fn go_to_frame(&mut self, at: usize, gesture: Option<Id>) -> Result<(), String> {
        let (mut case, Some(log)) = (self.case.clone(), &self.log) else { return Ok(()) };
        show_frame(&mut case, log, at)?;
        self.replace(case, gesture);
        Ok(())
    }

    /// Takes in a pasted log once it is read, and keeps the case's own log read.
    pub(super) fn follow_log(&mut self, notices: &mut Notices) -> Result<(), String> {
        self.doubt = None;
        let Some(text) = self.incoming.clone() else {
            self.log = self.case.log().and_then(|text| self.studies.read(text)?.ok());
            return Ok(());
        };
        let log = match self.studies.read(&text) {
            None => return Ok(()),
            Some(Err(mut doubt)) if !doubt.choices.is_empty() => {
                if let Some(line) = doubt.line.and_then(|line| text.lines().nth(line - 1)) {
                    let start: String =
                        line.trim().chars().filter(|&c| c != '`').take(QUOTED).collect();
                    doubt.problem += &format!("\n`{}`", text::printable(&start));
                }
                self.doubt = Some(doubt);
                return Ok(());
            }
            Some(read) => read,
        };
        self.incoming = None;
        let log = log.map_err(|fault| format!("Not read: {fault}"))?;
        self.take_log(text, &log).map_err(|fault| format!("Not read: {fault}"))?;
        notices.info(match log.frames.len() {
            1 => "Pasted a pair.".into(),
            count => format!("Read {}.", counted(count, "frame")),
        });
        self.log = Some(log);
        Ok(())
    }

    fn take_log(&mut self, text: Arc<str>, log: &Log) -> Result<(), String> {
        let mut case = self.case.clone();
        let is_reread = case.log().is_some_and(|old| text.starts_with(old.trim_end()));
        let epsilon = log.frames[0].epsilon.clone().filter(|_| !is_reread).map(Change::Epsilon);
        let meant = Change::MeantToTouch(is_reread && case.meant_to_touch());
        show_frame(&mut case, log, if is_reread { self.case.frame() } else { 0 })?;
        let changes = [Change::Log(Some(text)), meant].into_iter().chain(epsilon);
        changes
            .into_iter()
            .try_for_each(|change| case.apply(change))
            .map_err(|it| it.to_string())?;
        self.arrive(case);
        Ok(())
    }

    /// Goes to the frame that tells the most, as part of the edit that brought it to light.
    pub(super) fn seek_a_failure(&mut self) {
        let (Some((timeline, true)), Some(log)) = (self.studies.timeline(), &self.log) else {
            return;
        };
        if std::mem::take(&mut self.seeks_a_failure)
            && let Some(at) = timeline.most_telling(self.case.frame())
        {
            let mut case = self.case.clone();
            if show_frame(&mut case, log, at).is_ok() {
                (self.case, self.microscope) = (case, Microscope::default());
            }
        }
    }
}
