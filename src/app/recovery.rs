//! Unsaved work, kept in the user's data folder against a crash.
//!
//! Each document with unsaved edits has a draft, and beside it a lock file and a note of the file it
//! came from. The running program holds the lock, and the system lets go of it however the program
//! ends. So a draft whose lock is free was left behind.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::SystemTime;

use super::App;
use super::files::{Document, Intent};
use super::sandbox::Command;
use super::ui::{Theme, icons, widgets};
use crate::launch::Subject;
use crate::text;

/// Seconds from an edit until it is in the draft, if the last draft has been written by then.
const DELAY: f64 = 0.4;

/// A draft and its lock.
pub struct Draft {
    path: PathBuf,
    lock: File,
}

impl Draft {
    fn claim(draft: PathBuf) -> io::Result<Self> {
        let lock = File::options().create(true).append(true).open(draft.with_extension("lock"))?;
        lock.try_lock()?;
        Ok(Self { path: draft, lock })
    }

    /// The file that the work was opened from.
    fn source(&self) -> Option<PathBuf> {
        fs::read_to_string(self.path.with_extension("source"))
            .ok()
            .filter(|path| !path.is_empty())
            .map(PathBuf::from)
    }

    fn remove(self) {
        drop(self.lock);
        for extension in ["toml", "source", "lock"] {
            // What cannot be removed is only offered again.
            let _ = fs::remove_file(self.path.with_extension(extension));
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
    writing: Option<JoinHandle<Result<(), String>>>,
}

impl Keeper {
    fn finish_writing(&mut self) -> Result<(), String> {
        self.writing.take().and_then(|writing| writing.join().ok()).unwrap_or(Ok(()))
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
}

impl Recovery {
    pub fn in_folder(folder: PathBuf) -> Self {
        let files = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut drafts: Vec<PathBuf> = files
            .filter(|path| path.extension().is_some_and(|extension| extension == "toml"))
            .collect();
        drafts.sort();
        let orphans = drafts.into_iter().filter_map(|draft| Draft::claim(draft).ok()).collect();
        Self { folder: Some(folder), orphans, ..Self::default() }
    }

    /// For an orderly end, at which nothing is left to recover.
    pub fn discard_own(&mut self) {
        self.keepers.iter_mut().for_each(Keeper::discard);
    }
}

fn new_draft(folder: &Path, document: Document) -> io::Result<Draft> {
    fs::create_dir_all(folder)?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
    Draft::claim(folder.join(format!("{now}-{}-{}.toml", std::process::id(), document as u8)))
}

impl App {
    /// Brings the drafts up to date, a moment after each edit.
    pub(super) fn keep_drafts(&mut self, context: &egui::Context) {
        let now = context.input(|input| input.time);
        for document in [Document::Scene, Document::Case] {
            let outcome = self.keep_draft(document, now);
            if let Err(fault) = outcome.or_else(|fault| {
                if std::mem::replace(&mut self.recovery.has_failed, true) {
                    Ok(())
                } else {
                    Err(fault)
                }
            }) {
                self.notices.error(format!(
                    "Unsaved work cannot be kept against a crash, so save often: {fault}"
                ));
            }
            let keeper = &self.recovery.keepers[document as usize];
            if keeper.due.is_some() || keeper.writing.is_some() {
                context.request_repaint_after_secs(DELAY as f32 / 2.0);
            }
        }
    }

    fn keep_draft(&mut self, document: Document, now: f64) -> Result<(), String> {
        let Some(folder) = self.recovery.folder.clone() else { return Ok(()) };
        if !self.is_unsaved(document) {
            self.recovery.keepers[document as usize].discard();
            return Ok(());
        }
        let source = self
            .path_of(document)
            .and_then(|path| std::path::absolute(path).ok())
            .unwrap_or_default();
        let state = if document == Document::Scene {
            self.sandbox.revision().to_string()
        } else {
            self.lab.case().to_toml()
        };
        let keeper = &mut self.recovery.keepers[document as usize];
        if keeper.writing.as_ref().is_some_and(|writing| !writing.is_finished()) {
            return Ok(());
        }
        keeper.finish_writing()?;
        if state == keeper.holds {
            keeper.due = None;
        } else if *keeper.due.get_or_insert(now + DELAY) <= now {
            (keeper.holds, keeper.due) = (state.clone(), None);
            let file = keeper
                .file
                .take()
                .map_or_else(|| new_draft(&folder, document), Ok)
                .map_err(|fault| format!("{}: {fault}", folder.display()))?;
            let (path, scene) = (
                keeper.file.insert(file).path.clone(),
                (document == Document::Scene).then(|| self.sandbox.draft()),
            );
            keeper.writing = Some(std::thread::spawn(move || {
                let text = scene.map_or(Ok(state), |scene| scene())?;
                let source = text::write_file(
                    &path.with_extension("source"),
                    source.to_string_lossy().as_bytes(),
                );
                source
                    .and_then(|()| text::write_file(&path, text.as_bytes()))
                    .map_err(|fault| format!("{}: {fault}", path.display()))
            }));
        }
        Ok(())
    }

    /// A strip under the menu that offers the newest draft. It blocks nothing.
    pub(super) fn offer_recovery(&mut self, ui: &mut egui::Ui, theme: &Theme) {
        let Some(orphan) = self.recovery.orphans.last() else { return };
        let name = orphan
            .source()
            .and_then(|path| Some(format!(" on {}", path.file_name()?.to_string_lossy())))
            .unwrap_or_default();
        let frame = theme
            .side_panel()
            .fill(theme.panel.lerp_to_gamma(theme.accent, 0.14))
            .inner_margin(egui::Margin::symmetric(14, 5));
        let (restore, discard) = egui::Panel::top("recovery")
            .frame(frame)
            .show(ui, |ui| {
                ui.horizontal(|ui| {
                    ui.label(format!(
                        "{}  Unsaved work{name} was kept when Tangency last stopped.",
                        icons::FLOPPY_DISK
                    ));
                    (
                        widgets::primary_button(ui, theme, "Restore").clicked(),
                        ui.button("Discard").clicked(),
                    )
                })
                .inner
            })
            .inner;
        match self.recovery.orphans.pop_if(|_| restore || discard) {
            Some(orphan) if discard => orphan.remove(),
            Some(orphan) => self.ask_to_restore(orphan),
            None => {}
        }
    }

    fn ask_to_restore(&mut self, orphan: Draft) {
        let is_case = orphan.path.file_stem().is_some_and(|stem| {
            stem.to_string_lossy().ends_with(&format!("-{}", Document::Case as u8))
        });
        let subject = if is_case {
            Subject::open_case(&orphan.path)
        } else {
            crate::scene::Scene::load(&orphan.path)
                .map(|scene| Subject::Scene(scene, orphan.source()))
        };
        match subject {
            Ok(subject) => self.intend(Intent::Restore(subject, orphan)),
            Err(fault) => self.notices.error(fault.to_string()),
        }
    }

    /// Shows recovered work as unsaved. Its draft becomes this program's own.
    pub(super) fn restore(&mut self, subject: Subject, orphan: Draft) {
        let document =
            if matches!(subject, Subject::Scene(..)) { Document::Scene } else { Document::Case };
        self.show(subject);
        if document == Document::Scene {
            self.sandbox.run(Command::Play(false));
            self.sandbox.mark_unsaved();
        } else {
            self.files.case_path = orphan.source();
            self.lab.mark_unsaved();
        }
        let keeper = &mut self.recovery.keepers[document as usize];
        keeper.discard();
        keeper.file = Some(orphan);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::tests::Bench;

    #[test]
    fn work_survives_a_kill_and_is_not_offered_to_a_second_window() {
        let folder = tempfile::tempdir().unwrap();
        let open = || {
            let mut bench = Bench::new("welcome");
            bench.app.recovery = Recovery::in_folder(folder.path().into());
            bench
        };
        let mut first = open();
        first.app.sandbox.run(Command::Select(Some(0)));
        first.app.sandbox.run(Command::Delete);
        let edited: Vec<_> = first.app.sandbox.world().motions().into();
        first.idle(1.0);
        first.app.recovery.keepers[0].finish_writing().unwrap();
        assert!(open().app.recovery.orphans.is_empty());
        drop(first);

        let mut second = open();
        let orphan = second.app.recovery.orphans.pop().unwrap();
        second.app.ask_to_restore(orphan);
        assert_eq!(second.app.sandbox.world().motions(), edited);
        assert!(second.app.sandbox.has_unsaved_edits());
        second.app.sandbox.save(&folder.path().join("kept.scene")).unwrap();
        second.idle(0.1);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
