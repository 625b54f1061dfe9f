//! What is open: a scene, a case of the lab, and perhaps a lesson.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::classroom::{Classroom, LessonList, Logbook};
use super::disk::{Watch, fingerprint};
use super::lab::Lab;
use super::sandbox::{Sandbox, Time};
use super::ui::Notices;
use crate::lab::Case;
use crate::launch::Subject;
use crate::scene::{Scene, catalogue};
use crate::text;

#[derive(Clone, Copy, Debug, Hash, PartialEq, Serialize, Deserialize)]
pub enum Mode {
    Sandbox,
    Lab,
    Lessons,
}

/// One of the two things that a user can have unsaved edits in.
#[derive(Clone, Copy, PartialEq)]
pub enum Work {
    Scene,
    Case,
}

impl Work {
    pub const ALL: [Self; 2] = [Self::Scene, Self::Case];

    /// The work that showing a subject would replace.
    pub fn of(subject: &Subject) -> Option<Self> {
        match subject {
            Subject::Scene(..) => Some(Self::Scene),
            Subject::Case(..) => Some(Self::Case),
            _ => None,
        }
    }
}

/// Tells one state of some work from every other in this run of the program.
#[derive(Clone, Copy, Debug, Hash, PartialEq)]
pub struct Version {
    /// How many documents of its kind had been opened.
    pub opening: u64,
    revision: u64,
}

pub struct Workspace {
    pub mode: Mode,
    pub sandbox: Sandbox,
    pub lab: Lab,
    /// Read when the list is first shown.
    pub lessons: Option<LessonList>,
    pub classroom: Option<Classroom>,
    pub logbook: Logbook,
    /// The file of each [`Work`] that has one.
    pub files: [Option<Watch>; 2],
    openings: [u64; 2],
    /// Why the window does not show what each file holds, while that is so.
    pub faults: [Option<String>; 2],
}

impl Workspace {
    pub fn new(subject: Subject, logbook: Logbook) -> Self {
        // Behind the lab or a lesson, the sandbox has the default scene.
        let behind = match subject {
            Subject::Scene(..) => Scene::default(),
            _ => Scene::parse(catalogue::SCENES[0].text).unwrap_or_default(),
        };
        let mut workspace = Self {
            mode: Mode::Sandbox,
            sandbox: Sandbox::new(behind, None),
            lab: Lab::default(),
            lessons: None,
            classroom: None,
            logbook,
            files: [None, None],
            openings: [0; 2],
            faults: [None, None],
        };
        workspace.sandbox.state.run(Time::Play(true));
        workspace.show(subject);
        workspace
    }

    pub fn show(&mut self, subject: Subject) {
        if let Some(work) = Work::of(&subject) {
            self.openings[work as usize] += 1;
            self.faults[work as usize] = None;
        }
        self.mode = match subject {
            Subject::Scene(scene, path) => {
                let known = Some(fingerprint(scene.text()));
                self.files[Work::Scene as usize] =
                    path.as_deref().map(|path| Watch::new(path, known));
                let old = std::mem::replace(&mut self.sandbox, Sandbox::new(*scene, path));
                self.sandbox.state.playback.has_budget = old.state.playback.has_budget;
                // An empty scene is there to be built in.
                let has_bodies = self.sandbox.state.world().count() > 0;
                self.sandbox.state.run(Time::Play(has_bodies));
                Mode::Sandbox
            }
            Subject::Case(case, path) => {
                self.lab.start_over(*case);
                self.files[Work::Case as usize] = path.map(|path| {
                    let mut file = Watch::new(&path, None);
                    file.known = file.read().ok().as_deref().map(fingerprint);
                    file
                });
                Mode::Lab
            }
            Subject::Lesson(lesson) => {
                self.classroom = Some(Classroom::new(*lesson, &mut self.logbook));
                Mode::Lessons
            }
            Subject::Sandbox => Mode::Sandbox,
            Subject::Lab => Mode::Lab,
            Subject::Lessons => Mode::Lessons,
        };
    }

    /// Shows work that is in no file of the user's as it stands. Time is stopped.
    pub fn show_unsaved(&mut self, subject: Subject) {
        let work = Work::of(&subject);
        self.show(subject);
        match work {
            Some(Work::Scene) => {
                self.sandbox.state.run(Time::Play(false));
                self.sandbox.state.document.mark_unsaved();
            }
            Some(Work::Case) => self.lab.mark_unsaved(),
            None => {}
        }
    }

    /// Keeps the lesson and the logbook in step. A lesson ends when its student's turn does.
    pub fn keep_progress(&mut self, notices: &mut Notices) {
        if self.classroom.take_if(|classroom| !classroom.keep_progress(&mut self.logbook)).is_some()
        {
            notices.refusal(
                "The lesson was closed, because a new student has started in another window.",
            );
        }
    }

    /// The sandbox that is on show.
    pub fn sandbox(&mut self) -> Option<&mut Sandbox> {
        match (self.mode, &mut self.classroom) {
            (Mode::Sandbox, _) => Some(&mut self.sandbox),
            (Mode::Lessons, Some(classroom)) if !classroom.is_in_the_lab() => {
                Some(&mut classroom.sandbox)
            }
            _ => None,
        }
    }

    /// The lab that is on show.
    pub fn lab(&mut self) -> Option<&mut Lab> {
        match (self.mode, &mut self.classroom) {
            (Mode::Lab, _) => Some(&mut self.lab),
            (Mode::Lessons, Some(classroom)) if classroom.is_in_the_lab() => {
                Some(&mut classroom.lab)
            }
            _ => None,
        }
    }

    /// The work that is on show. A lesson is not the user's to save.
    pub fn work(&self) -> Option<Work> {
        match self.mode {
            Mode::Sandbox => Some(Work::Scene),
            Mode::Lab => Some(Work::Case),
            Mode::Lessons => None,
        }
    }

    pub fn file(&self, work: Work) -> Option<&Watch> {
        self.files[work as usize].as_ref()
    }

    pub fn path(&self, work: Work) -> Option<&Path> {
        self.file(work).map(Watch::path)
    }

    pub fn title(&self, work: Work) -> String {
        match (work, self.path(work).and_then(Path::file_name)) {
            (_, Some(name)) => name.to_string_lossy().into(),
            (Work::Scene, None) => self.sandbox.state.document.title(),
            (Work::Case, None) => "Untitled case".into(),
        }
    }

    /// The name of the work on show, and whether it has been edited.
    pub fn caption(&self) -> Option<String> {
        let edited = |work| if self.is_unsaved(work) { " (edited)" } else { "" };
        self.work().map(|work| self.title(work) + edited(work))
    }

    /// Whether the window holds something that no file does.
    pub fn is_unsaved(&self, work: Work) -> bool {
        self.has_edits(work) || self.file(work).is_some_and(|file| file.is_gone)
    }

    fn has_edits(&self, work: Work) -> bool {
        match work {
            Work::Scene => self.sandbox.state.document.has_unsaved_edits(),
            Work::Case => self.lab.has_unsaved_edits(),
        }
    }

    pub fn version(&self, work: Work) -> Version {
        let revision = match work {
            Work::Scene => self.sandbox.state.document.revision(),
            Work::Case => self.lab.revision(),
        };
        Version { opening: self.openings[work as usize], revision }
    }

    /// The work of making the text that a save would write, to be done on any thread.
    pub fn draft(&self, work: Work) -> Box<dyn FnOnce() -> Result<Arc<str>, String> + Send> {
        match work {
            Work::Scene => Box::new(self.sandbox.state.document.draft()),
            Work::Case => {
                let text = self.lab.case().to_toml();
                Box::new(|| Ok(text.into()))
            }
        }
    }

    /// Returns the fingerprint of what was written. A failure changes nothing, here or on disk.
    pub fn write(&mut self, work: Work, path: &Path) -> Result<u64, String> {
        let refuse = |fault: String| format!("{} was not saved: {fault}", path.display());
        let text = self.draft(work)().map_err(refuse)?;
        text::write_file(path, text.as_bytes()).map_err(|fault| refuse(fault.to_string()))?;
        match work {
            Work::Scene => self.sandbox.state.document.mark_saved(path),
            Work::Case => self.lab.mark_saved(),
        }
        let known = fingerprint(&text);
        self.files[work as usize] = Some(Watch::new(path, Some(known)));
        self.faults[work as usize] = None;
        Ok(known)
    }

    /// Says whether any file has been touched, for [`Workspace::follow_files`] to deal with.
    pub fn look_at_files(&mut self) -> bool {
        let has_progress = self.logbook.look();
        self.files
            .iter_mut()
            .flatten()
            .map(Watch::look)
            .fold(has_progress, |any, is_due| any | is_due)
    }

    /// Takes up each file that has changed, unless that would lose unsaved edits.
    pub fn follow_files(&mut self, notices: &mut Notices) {
        for work in Work::ALL {
            let Some(file) = &mut self.files[work as usize] else { continue };
            let Some(text) = file.fetch() else { continue };
            let is_gone = file.is_gone;
            let is_known = text.as_ref().is_ok_and(|text| file.knows(text));
            // An earlier fault is no longer true of the file.
            self.faults[work as usize] = None;
            if is_known {
                continue;
            } else if is_gone {
                self.faults[work as usize] = Some(format!(
                    "{} is no longer on disk. Saving writes it again.",
                    self.title(work)
                ));
            } else if self.has_edits(work) {
                let title = self.title(work);
                notices.info(format!(
                    "{title} has changed on disk. Your edits are kept, and saving will ask."
                ));
            } else {
                self.reload(work, text, notices);
            }
        }
    }

    /// Shows a new text of a file. One that cannot be read leaves everything as it was.
    pub fn reload(&mut self, work: Work, text: Result<String, String>, notices: &mut Notices) {
        let title = self.title(work);
        let taken = text.and_then(|text| {
            match work {
                Work::Scene => Scene::parse(&text)
                    .map(|scene| self.sandbox.state.reload(scene))
                    .map_err(|fault| format!("{title}: {fault}")),
                Work::Case => Case::parse(&text)
                    .map(|case| self.lab.reload(case))
                    .map_err(|fault| format!("{title}: {fault}")),
            }
            .map(|()| fingerprint(&text))
        });
        match (taken, &mut self.files[work as usize]) {
            (Ok(known), Some(file)) => {
                file.known = Some(known);
                notices.info(format!("Reloaded {title}"));
            }
            (Ok(_), None) => {}
            (Err(fault), _) => self.faults[work as usize] = Some(format!("Not reloaded. {fault}")),
        }
    }
}
