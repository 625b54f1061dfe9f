//! Keeps the draft of one document up to date.

use std::path::{Path, PathBuf};

use super::Draft;
use crate::app::platform::page;
use crate::app::worker::Worker;
use crate::app::workspace::{Version, Work, Workspace};

/// Seconds from an edit until it is in the draft, if the last draft has been written by then.
pub const DELAY: f64 = 0.4;

pub struct Keeper {
    work: Work,
    /// Where the draft is, or will be.
    path: PathBuf,
    draft: Option<Draft>,
    /// What the draft holds.
    holds: Option<Version>,
    due: Option<f64>,
    writer: Worker<Result<(), String>>,
    /// Why the last draft could not be written.
    pub fault: Option<String>,
    /// Which of the documents that have been opened this is. Each has a path of its own.
    opening: u64,
    /// The copy of its last download.
    copy: Option<Draft>,
    /// Whether it was downloaded where that may be blocked, and no copy could be kept.
    lacks_copy: bool,
}

impl Keeper {
    pub fn new(folder: &Path, work: Work) -> Self {
        let (path, writer) = (Draft::fresh_path(folder, work), Worker::default());
        Self {
            work,
            path,
            draft: None,
            holds: None,
            due: None,
            writer,
            fault: None,
            opening: 0,
            copy: None,
            lacks_copy: false,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.due.is_some() || self.writer.is_occupied()
    }

    /// What is this document's own. A draft that is out of date is not.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        let draft = Some(&self.path).filter(|_| self.fault.is_none());
        draft.into_iter().chain(self.copy.as_ref().map(|copy| &copy.path))
    }

    /// With `is_urgent` it does not put the writing off, and waits for it.
    pub fn keep(&mut self, workspace: &Workspace, now: f64, is_urgent: bool) {
        let version = workspace.version(self.work);
        self.take_outcome(is_urgent);
        // Even a draft that is no longer needed is left until it is written, so that no frame waits.
        if self.writer.is_occupied() {
            return;
        }
        self.follow_opening(workspace);
        if !workspace.is_unsaved(self.work) {
            if !self.lacks_copy {
                self.discard();
            }
        } else if self.holds == Some(version) {
            self.due = None;
        } else if *self.due.get_or_insert(now + DELAY) <= now || is_urgent {
            self.write(workspace);
            self.take_outcome(is_urgent);
        }
    }

    /// Starts afresh if another document has been opened. The copy of the old one's download stays
    /// in storage, for the next visit.
    fn follow_opening(&mut self, workspace: &Workspace) {
        let opening = workspace.version(self.work).opening;
        if std::mem::replace(&mut self.opening, opening) != opening {
            self.discard();
            self.renew_path();
            (self.copy, self.lacks_copy) = (None, false);
        }
    }

    fn renew_path(&mut self) {
        self.path = Draft::fresh_path(self.path.parent().unwrap_or(&self.path), self.work);
    }

    fn write(&mut self, workspace: &Workspace) {
        (self.holds, self.due) = (Some(workspace.version(self.work)), None);
        match self.draft.take().map_or_else(|| Draft::claim(self.path.clone()), Ok) {
            Ok(draft) => {
                let writing = self.draft.insert(draft).writing(workspace);
                self.writer.start(|_| writing());
            }
            Err(fault) => self.fault = Some(fault.to_string()),
        }
    }

    pub fn take_outcome(&mut self, waits: bool) {
        if let Some(outcome) = if waits { self.writer.wait(None) } else { self.writer.poll() } {
            self.fault = outcome.err();
        }
    }

    pub fn discard(&mut self) {
        self.take_outcome(true);
        self.draft.take().into_iter().for_each(Draft::remove);
        (self.holds, self.due, self.fault) = (None, None, None);
    }

    /// The document has just been downloaded, which may have come to nothing. So its draft stays,
    /// as a copy that only the next download of the same document and name replaces.
    pub fn keep_download(&mut self, workspace: &Workspace) {
        self.take_outcome(true);
        self.write(workspace);
        self.take_outcome(true);
        self.lacks_copy = self.fault.is_some() && page::is_in_a_frame();
        if let Some(draft) = self.draft.take_if(|_| self.fault.is_none()) {
            draft.mark_downloaded(true);
            self.renew_path();
            self.adopt_copy(draft, workspace);
        }
    }

    pub fn adopt_copy(&mut self, copy: Draft, workspace: &Workspace) {
        self.follow_opening(workspace);
        let name = copy.source();
        let replaced = self.copy.replace(copy).filter(|older| older.source() == name);
        replaced.into_iter().for_each(Draft::remove);
    }

    /// Takes a draft that was left behind for that of the document which has just been opened.
    pub fn adopt(&mut self, draft: Draft, workspace: &Workspace) {
        self.follow_opening(workspace);
        draft.mark_downloaded(false);
        self.path = self.draft.insert(draft).path.clone();
    }
}
