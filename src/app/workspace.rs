//! What is open: a scene, a case of the lab, and perhaps a lesson.

use std::path::Path;

use super::classroom::{Classroom, LessonList, Logbook};
use super::disk::{Watch, fingerprint, shelve};
use super::lab::Lab;
use super::sandbox::{Sandbox, Time};
use super::ui::Notices;
use crate::lab::Case;
use crate::launch::Subject;
use crate::scene::{Scene, catalogue};

#[derive(Clone, Copy, PartialEq)]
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
    /// How many things have been opened.
    pub openings: u64,
    /// Whether the last text of each file could not be taken.
    is_stuck: [bool; 2],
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
            openings: 0,
            is_stuck: [false; 2],
        };
        workspace.sandbox.state.run(Time::Play(true));
        workspace.show(subject);
        workspace
    }

    pub fn show(&mut self, subject: Subject) {
        self.openings += 1;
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
            Subject::Lesson(mut lesson) => {
                shelve(&mut lesson);
                let earlier = self.logbook.record(&lesson.name, &lesson.path);
                self.classroom = Some(Classroom::new(*lesson, earlier));
                Mode::Lessons
            }
            Subject::Lab => Mode::Lab,
            Subject::Lessons => Mode::Lessons,
        };
    }

    /// Enters in the logbook whatever is new in the lesson.
    pub fn keep_progress(&mut self, notices: &mut Notices) {
        if let Some(Classroom { record, .. }) = &self.classroom
            && self.logbook.record(&record.name, &record.path) != Some(record)
        {
            self.logbook.keep(record);
        }
        if let Some(fault) = self.logbook.fault.take_if(|_| self.mode == Mode::Lessons) {
            notices.error(fault);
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

    pub fn write(&mut self, work: Work, path: &Path) -> Result<(), String> {
        let text = match work {
            Work::Scene => self.sandbox.state.document.save(path)?,
            Work::Case => self.lab.save(path)?,
        };
        self.files[work as usize] = Some(Watch::new(path, Some(fingerprint(&text))));
        Ok(())
    }

    /// Says whether any file has been touched, for [`Workspace::follow_files`] to deal with.
    pub fn look_at_files(&mut self) -> bool {
        self.files.iter_mut().flatten().map(Watch::look).fold(false, |any, is_due| any | is_due)
    }

    /// Takes up each file that has changed, unless that would lose unsaved edits.
    pub fn follow_files(&mut self, notices: &mut Notices) {
        for work in Work::ALL {
            let Some(file) = &mut self.files[work as usize] else { continue };
            let Some(text) = file.fetch() else { continue };
            let is_gone = file.is_gone;
            let is_known = text.as_ref().is_ok_and(|text| file.knows(text));
            // An earlier fault is no longer true of the file.
            if std::mem::take(&mut self.is_stuck[work as usize]) {
                notices.dismiss_errors();
            }
            if is_known {
                continue;
            } else if is_gone {
                self.is_stuck[work as usize] = true;
                notices.error(format!(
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
            (Err(fault), _) => {
                self.is_stuck[work as usize] = true;
                notices.error(format!("Not reloaded. {fault}"));
            }
        }
    }
}
