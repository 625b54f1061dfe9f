//! All that a tab has open, as it is kept with an entry of the browser's history. A reload, Back and
//! Forward come back to it. A link alone could not say which file the work is of, what stands behind
//! the view on show, or anything too large for it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::classroom::Pages;
use super::desk::Desk;
use super::disk::fingerprint;
use super::files::{Files, Intent};
use super::link;
use super::workspace::{Mode, Work, Workspace};
use crate::lab::Case;
use crate::launch::Subject;
use crate::lesson::Lesson;
use crate::scene::Scene;

/// Bytes of a document's text. Firefox refuses an entry of over 16 MiB, and there are two documents.
const LARGEST_TEXT: usize = 6 << 20;

/// A scene or a case.
#[derive(Serialize, Deserialize)]
struct Paper {
    text: String,
    file: Option<PathBuf>,
    is_unsaved: bool,
}

/// A lesson, and the step on show.
#[derive(Serialize, Deserialize)]
struct Bookmark {
    name: String,
    /// Its path and its text, unless it is built in.
    file: Option<(PathBuf, String)>,
    step: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Visit {
    mode: Mode,
    /// One for each [`Work`], unless it is too large.
    papers: [Option<Paper>; 2],
    lesson: Option<Bookmark>,
    /// The drafts that are this tab's own.
    drafts: Vec<PathBuf>,
    /// The student's, where storage does not keep it.
    progress: Option<Pages>,
}

impl Paper {
    fn of(workspace: &Workspace, work: Work) -> Option<Self> {
        let text = workspace.draft(work)().ok().filter(|text| text.len() <= LARGEST_TEXT)?;
        let file = workspace.path(work).map(PathBuf::from);
        Some(Self { text: text.to_string(), file, is_unsaved: workspace.is_unsaved(work) })
    }

    fn open(self, work: Work) -> Result<Intent, String> {
        let subject = match work {
            Work::Scene => Subject::Scene(
                Scene::parse(&self.text).map_err(|it| it.to_string())?.into(),
                self.file,
            ),
            Work::Case => Subject::Case(
                Case::parse(&self.text).map_err(|it| it.to_string())?.into(),
                self.file,
            ),
        };
        Ok(if self.is_unsaved { Intent::ShowUnsaved(subject) } else { Intent::Show(subject) })
    }
}

impl Bookmark {
    fn open(self, workspace: &mut Workspace) -> Result<(), String> {
        workspace.show(match self.file {
            None => link::open(&format!("lesson/{}", self.name))?,
            Some((path, text)) => {
                let lesson = Lesson::parse(&text).map_err(|fault| fault.to_string())?;
                Subject::Lesson(Lesson { name: self.name, path: Some(path), ..lesson }.into())
            }
        });
        let classroom = workspace.classroom.as_mut();
        classroom
            .filter(|it| self.step < it.lesson().steps.len())
            .into_iter()
            .for_each(|it| it.begin(self.step));
        Ok(())
    }
}

impl Visit {
    pub fn of(Desk { workspace, recovery, .. }: &Desk) -> Self {
        let lesson = workspace.classroom.as_ref().map(|classroom| {
            let Lesson { name, path, scene, .. } = classroom.lesson();
            let file = path.clone().map(|path| (path, scene.text().into()));
            Bookmark { name: name.clone(), file, step: classroom.step }
        });
        let papers = Work::ALL.map(|work| Paper::of(workspace, work));
        let progress = workspace.logbook.unkept().cloned();
        Self { mode: workspace.mode, papers, lesson, drafts: recovery.own_paths(), progress }
    }

    pub fn holds(&self, work: Work) -> bool {
        self.papers[work as usize].is_some()
    }

    /// Puts everything back, in a page that has just loaded. A draft is newer than its paper.
    pub fn resume(self, files: &mut Files, desk: &mut Desk) -> Result<(), String> {
        let (mut faults, mut missing) = (Vec::new(), Vec::new());
        for (work, paper) in Work::ALL.into_iter().zip(self.papers) {
            match paper.map(|paper| paper.open(work)) {
                Some(Ok(intent)) => files.intend(desk, intent),
                Some(Err(fault)) => faults.push(fault),
                None => missing.push(work),
            }
        }
        desk.recovery.take_back(&mut desk.workspace, &self.drafts);
        missing.retain(|&work| !desk.workspace.is_unsaved(work));
        faults.extend(missing.first().map(|_| TOO_LARGE.into()));
        self.progress.into_iter().for_each(|pages| desk.workspace.logbook.take_back(pages));
        faults.extend(self.lesson.and_then(|lesson| lesson.open(&mut desk.workspace).err()));
        desk.workspace.mode = self.mode;
        faults.pop().map_or(Ok(()), Err)
    }

    /// Goes back or forward to what was on show. The other views are left as they are now.
    pub fn revisit(self, files: &mut Files, desk: &mut Desk) -> Result<(), String> {
        let [scene, case] = self.papers;
        let (work, paper, view) = match (self.mode, self.lesson) {
            (Mode::Sandbox, _) => (Work::Scene, scene, Subject::Sandbox),
            (Mode::Lab, _) => (Work::Case, case, Subject::Lab),
            (Mode::Lessons, Some(lesson)) => return lesson.open(&mut desk.workspace),
            (Mode::Lessons, None) => {
                (desk.workspace.mode, desk.workspace.classroom) = (Mode::Lessons, None);
                return Ok(());
            }
        };
        let Some(mut paper) = paper else {
            // Unless other work has been opened since, it is still there.
            files.intend(desk, Intent::Show(view));
            let is_there = Paper::of(&desk.workspace, work).is_none();
            return if is_there { Ok(()) } else { Err(TOO_LARGE.into()) };
        };
        if desk.workspace.draft(work)().is_ok_and(|text| *text == paper.text) {
            files.intend(desk, Intent::Show(view));
            return Ok(());
        }
        // It may have been saved as it was being left.
        let known = fingerprint(&paper.text);
        if let Some((_, file)) = files.written.iter().rfind(|(written, _)| *written == known) {
            (paper.file, paper.is_unsaved) = (Some(file.clone()), false);
        }
        paper.open(work).map(|intent| files.intend(desk, intent))
    }
}

const TOO_LARGE: &str =
    "What was open here was too large for the browser to keep. Open its file again.";
