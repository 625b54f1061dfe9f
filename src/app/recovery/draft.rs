//! One copy of some work in storage: its text, notes on where it came from, and a lock.
//!
//! The running program holds the lock, and the system lets go of it however the program ends. So a
//! draft whose lock is free was left behind.

use std::io;
use std::path::{Path, PathBuf};

use crate::app::platform::files;
use crate::app::platform::storage::{self, Lock};
use crate::app::workspace::{Work, Workspace};
use crate::launch::Subject;
use crate::scene::{Scene, SceneError};
use crate::text;

/// Bytes, which is more than any path has.
const LARGEST_NOTE: u64 = 1 << 20;
/// The extensions of the text, of the notes and of the lock.
const PARTS: [&str; 5] = ["toml", "source", "known", "downloaded", "lock"];

pub struct Draft {
    pub(super) path: PathBuf,
    lock: Lock,
}

impl Draft {
    /// A path that no other draft has.
    pub(super) fn fresh_path(folder: &Path, work: Work) -> PathBuf {
        folder.join(format!("{}-{}.toml", storage::fresh_name(), work as u8))
    }

    pub(super) fn claim(path: PathBuf) -> io::Result<Self> {
        Ok(Self { lock: Lock::claim(&path.with_extension("lock"))?, path })
    }

    pub(super) fn work(&self) -> Work {
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        if stem.ends_with(&format!("-{}", Work::Case as u8)) { Work::Case } else { Work::Scene }
    }

    fn note(&self, extension: &str) -> Option<String> {
        text::read_file(&self.path.with_extension(extension), LARGEST_NOTE).ok()
    }

    /// The file that the work was opened from.
    pub(super) fn source(&self) -> Option<PathBuf> {
        self.note("source").filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    /// The fingerprint of that file's text, as the work last knew it.
    pub(super) fn known(&self) -> Option<u64> {
        self.note("known")?.parse().ok()
    }

    /// Whether it is the copy of a download, and not of unsaved work.
    pub(super) fn was_downloaded(&self) -> bool {
        files::exists(&self.path.with_extension("downloaded"))
    }

    pub(super) fn mark_downloaded(&self, was_downloaded: bool) {
        let note = self.path.with_extension("downloaded");
        // The note only chooses the words with which the draft is offered.
        let _ = if was_downloaded { storage::keep(&note, "") } else { storage::forget(&note) };
    }

    pub(super) fn open(&self) -> Result<Subject, SceneError> {
        match self.work() {
            Work::Case => Subject::open_case(&self.path),
            Work::Scene => {
                let (scene, source) = (Scene::load(&self.path)?, self.source());
                // Only a file's own lesson is the user's to keep.
                let scene = if source.is_some() { scene } else { scene.without_lesson()? };
                Ok(Subject::Scene(scene.into(), source))
            }
        }
    }

    /// The job of writing the work as it is now, to be done on any thread.
    pub(super) fn writing(
        &self,
        workspace: &Workspace,
    ) -> impl FnOnce() -> Result<(), String> + Send + use<> {
        let (path, work) = (self.path.clone(), self.work());
        let source =
            workspace.path(work).map(|path| std::path::absolute(path).unwrap_or(path.into()));
        let known = workspace.file(work).and_then(|file| file.known).map(|known| known.to_string());
        let text = workspace.draft(work);
        move || {
            let (text, source) = (text()?, source.unwrap_or_default());
            let (source, known) = (source.to_string_lossy(), known.unwrap_or_default());
            let parts = [("source", &*source), ("known", &known), ("toml", &text)];
            let write = |(extension, text)| storage::keep(&path.with_extension(extension), text);
            parts.into_iter().try_for_each(write).map_err(|fault| fault.to_string())
        }
    }

    pub(super) fn remove(self) {
        drop(self.lock);
        for extension in PARTS {
            // What cannot be removed is only offered again.
            let _ = storage::forget(&self.path.with_extension(extension));
        }
    }
}
