//! Unsaved work, kept in the user's data folder against a crash, or in the browser's storage.
//!
//! Each document with unsaved edits has a draft, and beside it a lock file and notes of the file it
//! came from. The running program holds the lock, and the system lets go of it however the program
//! ends. So a draft whose lock is free was left behind. It is offered to the user; but a page that
//! has only been reloaded takes its own drafts back without asking.

use std::io;
use std::path::{Path, PathBuf};

use super::disk::Watch;
use super::platform::storage::{self, Lock};
use super::sandbox::Time;
use super::ui::{Notices, Theme, icons, widgets};
use super::worker::Worker;
use super::workspace::{Work, Workspace};
use crate::launch::Subject;
use crate::scene::{Scene, SceneError};
use crate::text;

/// Seconds from an edit until it is in the draft, if the last draft has been written by then.
const DELAY: f64 = 0.4;
/// Bytes, which is more than any path has.
const LARGEST_NOTE: u64 = 1 << 20;

/// A draft and its lock.
pub struct Draft {
    path: PathBuf,
    lock: Lock,
}

impl Draft {
    fn claim(draft: PathBuf) -> io::Result<Self> {
        Ok(Self { lock: Lock::claim(&draft.with_extension("lock"))?, path: draft })
    }

    fn note(&self, extension: &str) -> Option<String> {
        text::read_file(&self.path.with_extension(extension), LARGEST_NOTE).ok()
    }

    /// The file that the work was opened from.
    fn source(&self) -> Option<PathBuf> {
        self.note("source").filter(|path| !path.is_empty()).map(PathBuf::from)
    }

    /// The fingerprint of that file's text, as the work last knew it.
    fn known(&self) -> Option<u64> {
        self.note("known")?.parse().ok()
    }

    fn open(&self) -> Result<Subject, SceneError> {
        let ending = format!("-{}", Work::Case as u8);
        if self.path.file_stem().is_some_and(|stem| stem.to_string_lossy().ends_with(&ending)) {
            return Subject::open_case(&self.path);
        }
        Scene::load(&self.path).map(|scene| Subject::Scene(scene.into(), self.source()))
    }

    fn remove(self) {
        drop(self.lock);
        for extension in ["toml", "source", "known", "lock"] {
            // What cannot be removed is only offered again.
            let _ = storage::forget(&self.path.with_extension(extension));
        }
    }
}

/// The draft of one document.
#[derive(Default)]
struct Keeper {
    file: Option<Draft>,
    /// What the draft holds: a scene's revision, or a case's text.
    holds: String,
    due: Option<f64>,
    writer: Worker<Result<(), String>>,
}

impl Keeper {
    fn keep(
        &mut self,
        folder: &Path,
        workspace: &Workspace,
        work: Work,
        now: f64,
        is_urgent: bool,
    ) -> Result<(), String> {
        let outcome = if is_urgent { self.writer.wait(None) } else { self.writer.poll() };
        outcome.transpose()?;
        // Even a draft that is no longer needed is left until it is written, so that no frame waits.
        if self.writer.is_occupied() {
            return Ok(());
        }
        if !workspace.is_unsaved(work) {
            self.discard();
            return Ok(());
        }
        let document = &workspace.sandbox.state.document;
        let state = match work {
            Work::Scene => document.revision().to_string(),
            Work::Case => workspace.lab.case().to_toml(),
        };
        if state == self.holds {
            self.due = None;
        } else if *self.due.get_or_insert(now + DELAY) <= now || is_urgent {
            (self.holds, self.due) = (state.clone(), None);
            let file = self.file.take().map_or_else(|| new_draft(folder, work), Ok);
            let file = file.map_err(|fault| format!("{}: {fault}", folder.display()))?;
            let (path, scene) = (
                self.file.insert(file).path.clone(),
                (work == Work::Scene).then(|| document.draft()),
            );
            let source =
                workspace.path(work).map(|path| std::path::absolute(path).unwrap_or(path.into()));
            let source = source.unwrap_or_default().to_string_lossy().into_owned();
            let known =
                workspace.file(work).and_then(|file| file.known).map(|known| known.to_string());
            self.writer.start(move |_| {
                let text = scene.map_or(Ok(state), |scene| scene())?;
                let parts =
                    [("source", source), ("known", known.unwrap_or_default()), ("toml", text)];
                let write = |(extension, text): (_, String)| {
                    storage::keep(&path.with_extension(extension), &text)
                };
                parts
                    .into_iter()
                    .try_for_each(write)
                    .map_err(|fault| format!("{}: {fault}", path.display()))
            });
        }
        if is_urgent { self.finish_writing() } else { Ok(()) }
    }

    fn finish_writing(&mut self) -> Result<(), String> {
        self.writer.wait(None).unwrap_or(Ok(()))
    }

    fn discard(&mut self) {
        self.finish_writing().ok();
        self.file.take().into_iter().for_each(Draft::remove);
        *self = Self::default();
    }
}

#[derive(Default)]
pub struct Recovery {
    /// `None` where nothing is to be kept.
    folder: Option<PathBuf>,
    keepers: [Keeper; 2],
    /// Drafts that were left behind, the newest last.
    orphans: Vec<Draft>,
    has_failed: bool,
    /// Whether the program may end before another frame, so that the drafts cannot wait.
    pub is_urgent: bool,
}

fn new_draft(folder: &Path, work: Work) -> io::Result<Draft> {
    Draft::claim(folder.join(format!("{}-{}.toml", storage::fresh_name(), work as u8)))
}

impl Recovery {
    pub fn in_folder(folder: PathBuf) -> Self {
        let mut drafts = storage::list(&folder);
        drafts.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
        drafts.sort();
        let mut orphans: Vec<_> = drafts.into_iter().flat_map(Draft::claim).collect();
        orphans.sort_by_key(|orphan| orphan.lock.was_ours());
        Self { folder: Some(folder), orphans, ..Self::default() }
    }

    /// For an orderly end, at which nothing is left to recover.
    pub fn discard_own(&mut self) {
        self.keepers.iter_mut().for_each(Keeper::discard);
    }

    /// Brings the drafts up to date, a moment after each edit.
    pub fn keep_drafts(
        &mut self,
        context: &egui::Context,
        workspace: &Workspace,
        notices: &mut Notices,
    ) {
        let Some(folder) = &self.folder else { return };
        let (now, is_urgent) =
            (context.input(|input| input.time), std::mem::take(&mut self.is_urgent));
        for (work, keeper) in Work::ALL.into_iter().zip(&mut self.keepers) {
            if let Err(fault) = keeper.keep(folder, workspace, work, now, is_urgent)
                && !std::mem::replace(&mut self.has_failed, true)
            {
                notices.error(format!(
                    "Unsaved work cannot be kept against a crash, so save often: {fault}"
                ));
            }
            if keeper.due.is_some() || keeper.writer.is_occupied() {
                context.request_repaint_after_secs(DELAY as f32 / 2.0);
            }
        }
    }

    /// A strip under the menu that offers the newest draft. It blocks nothing. Returns the work
    /// that was asked for.
    pub fn offer(
        &mut self,
        ui: &mut egui::Ui,
        theme: &Theme,
    ) -> Option<Result<(Subject, Draft), SceneError>> {
        if let Some(own) = self.orphans.pop_if(|orphan| orphan.lock.was_ours()) {
            ui.ctx().request_repaint();
            return Some(own.open().map(|subject| (subject, own)));
        }
        let source = self.orphans.last()?.source();
        let name =
            source.and_then(|path| Some(format!(" on {}", path.file_name()?.to_string_lossy())));
        let text = format!(
            "{}  Unsaved work{} was kept when Tangency last stopped.",
            icons::FLOPPY_DISK,
            name.unwrap_or_default()
        );
        let frame = theme.side_panel().fill(theme.panel.lerp_to_gamma(theme.accent, 0.14));
        let strip =
            egui::Panel::top("recovery").frame(frame.inner_margin(egui::Margin::symmetric(14, 5)));
        let buttons = |ui: &mut egui::Ui| {
            ui.label(text);
            (
                widgets::primary_button(ui, theme, "Restore").clicked(),
                ui.button("Discard").clicked(),
            )
        };
        let (restore, discard) = strip.show(ui, |ui| ui.horizontal(buttons).inner).inner;
        let orphan = self.orphans.pop_if(|_| restore || discard)?;
        if discard {
            orphan.remove();
            return None;
        }
        Some(orphan.open().map(|subject| (subject, orphan)))
    }

    /// Shows recovered work as unsaved. Its draft becomes this program's own.
    pub fn restore(&mut self, workspace: &mut Workspace, subject: Subject, orphan: Draft) {
        let work = if matches!(subject, Subject::Scene(..)) { Work::Scene } else { Work::Case };
        let mode = workspace.mode;
        workspace.show(subject);
        if orphan.lock.was_ours() {
            workspace.mode = mode;
        }
        match work {
            Work::Scene => {
                workspace.sandbox.state.run(Time::Play(false));
                workspace.sandbox.state.document.mark_unsaved();
            }
            Work::Case => workspace.lab.mark_unsaved(),
        }
        workspace.files[work as usize] =
            orphan.source().map(|path| Watch::new(&path, orphan.known()));
        let keeper = &mut self.keepers[work as usize];
        keeper.discard();
        keeper.file = Some(orphan);
    }

    #[cfg(test)]
    pub fn finish_writing(&mut self) {
        self.keepers.iter_mut().for_each(|keeper| keeper.finish_writing().unwrap());
    }
}
