//! Unsaved work, kept in the user's data folder against a crash, or in the browser's storage.
//!
//! Each document with unsaved edits has a draft. One that was left behind is offered to the user;
//! but a page that has only been reloaded takes its own drafts back without asking.

mod draft;
mod keeper;

use std::path::PathBuf;

pub use draft::Draft;
pub use keeper::DELAY;
use keeper::Keeper;

use super::disk::Watch;
use super::platform::storage;
use super::ui::{Theme, icons, strip};
use super::workspace::{Work, Workspace};
use crate::launch::Subject;
use crate::scene::SceneError;

#[derive(Default)]
pub struct Recovery {
    /// One for each [`Work`], or none where nothing is to be kept.
    keepers: Vec<Keeper>,
    /// Drafts that were left behind, the newest last, each with the words that offer it.
    orphans: Vec<(Draft, String)>,
}

fn offer_of(orphan: &Draft) -> String {
    let name =
        orphan.source().and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    let words = match (name, orphan.was_downloaded()) {
        (Some(name), true) => {
            format!("A copy of {name} was kept, in case its download did not arrive.")
        }
        (Some(name), false) => {
            format!("Unsaved work on {name} was kept when Tangency last stopped.")
        }
        (None, _) => "Unsaved work was kept when Tangency last stopped.".into(),
    };
    format!("{}  {words}", icons::FLOPPY_DISK)
}

impl Recovery {
    pub fn in_folder(folder: PathBuf) -> Self {
        let mut drafts = storage::list(&folder);
        drafts.retain(|path| path.extension().is_some_and(|extension| extension == "toml"));
        drafts.sort();
        let with_offer = |orphan| {
            let offer = offer_of(&orphan);
            (orphan, offer)
        };
        Self {
            keepers: Work::ALL.map(|work| Keeper::new(&folder, work)).into(),
            orphans: drafts.into_iter().flat_map(Draft::claim).map(with_offer).collect(),
        }
    }

    /// For an orderly end, at which nothing is left to recover.
    pub fn discard_own(&mut self) {
        self.keepers.iter_mut().for_each(Keeper::discard);
    }

    /// Brings the drafts up to date, a moment after each edit. With `is_urgent`, the program may end
    /// before another frame, so they cannot wait.
    pub fn keep_drafts(&mut self, context: &egui::Context, workspace: &Workspace, is_urgent: bool) {
        let now = context.input(|input| input.time);
        for keeper in &mut self.keepers {
            keeper.keep(workspace, now, is_urgent);
            if keeper.is_busy() {
                context.request_repaint_after_secs(DELAY as f32 / 2.0);
            }
        }
    }

    /// Keeps a copy of work that has just been downloaded.
    pub fn keep_download(&mut self, workspace: &Workspace, work: Work) {
        self.keepers.get_mut(work as usize).into_iter().for_each(|it| it.keep_download(workspace));
    }

    /// Why some work's edits are in no draft, while that is so.
    pub fn fault(&self, work: Work) -> Option<&str> {
        self.keepers.get(work as usize)?.fault.as_deref()
    }

    /// Where this program's drafts are, or will be.
    pub fn own_paths(&self) -> Vec<PathBuf> {
        self.keepers.iter().flat_map(Keeper::paths).cloned().collect()
    }

    /// Takes back the drafts that were this page's own before it was reloaded.
    pub fn take_back(&mut self, workspace: &mut Workspace, own: &[PathBuf]) {
        let own = self.orphans.extract_if(.., |(orphan, _)| own.contains(&orphan.path));
        let (copies, drafts): (Vec<_>, _) = own.partition(|(orphan, _)| orphan.was_downloaded());
        for (draft, offer) in drafts {
            match draft.open() {
                Ok(subject) => self.restore(workspace, subject, draft),
                Err(_) => self.orphans.push((draft, offer)),
            }
        }
        for (copy, _) in copies {
            self.keepers[copy.work() as usize].adopt_copy(copy, workspace);
        }
    }

    /// A strip under the menu that offers the newest draft. Returns the work that was asked for.
    pub fn offer(
        &mut self,
        ui: &mut egui::Ui,
        theme: &Theme,
    ) -> Option<Result<(Subject, Draft), SceneError>> {
        let (_, offer) = self.orphans.last()?;
        let answers = [(true, "Restore"), (false, "Discard")];
        let restores = strip(ui, theme, ("recovery", theme.accent), offer, &answers)?;
        let (orphan, _) = self.orphans.pop()?;
        if !restores {
            orphan.remove();
            return None;
        }
        Some(orphan.open().map(|subject| (subject, orphan)))
    }

    /// Shows recovered work as unsaved. Its draft becomes this program's own.
    pub fn restore(&mut self, workspace: &mut Workspace, subject: Subject, orphan: Draft) {
        let work = orphan.work() as usize;
        workspace.show_unsaved(subject);
        workspace.files[work] = orphan.source().map(|path| Watch::new(&path, orphan.known()));
        self.keepers[work].adopt(orphan, workspace);
    }

    #[cfg(test)]
    pub fn finish_writing(&mut self) {
        self.keepers.iter_mut().for_each(|keeper| keeper.take_outcome(true));
        assert_eq!(Work::ALL.map(|work| self.fault(work)), [None; 2]);
    }
}
