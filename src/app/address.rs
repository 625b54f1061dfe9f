//! In a browser: the link to what is on show, and keeping it in the address bar, so that a reload
//! or a bookmark comes back to it.

use super::disk::fingerprint;
use super::link;
use super::platform::page;
use super::ui::Notices;
use super::workspace::{Mode, Workspace};
use crate::lab::Case;

/// Enough of what is on show to tell when its link may have changed.
#[derive(PartialEq)]
enum Shown {
    /// Work with unsaved edits, which comes back from its draft; or the list of lessons.
    Only(Mode),
    /// How many things had been opened, and the scene's revision.
    Scene(u64, u64),
    Case(Box<Case>),
    Lesson(u64),
}

pub struct Address {
    /// What comes before the `#`. There is none on a desktop.
    base: Option<String>,
    shown: Option<Shown>,
}

impl Default for Address {
    fn default() -> Self {
        Self { base: page::address().map(|(base, _)| base), shown: None }
    }
}

fn link_to(workspace: &Workspace) -> Result<String, String> {
    let document = &workspace.sandbox.state.document;
    match (workspace.mode, &workspace.classroom) {
        (Mode::Sandbox, _) if document.revision() == 0 => {
            link::to_scene(document.start.scene.text())
        }
        (Mode::Sandbox, _) => link::to_scene(&document.draft()()?),
        (Mode::Lab, _) => link::to_case(workspace.lab.case()),
        (Mode::Lessons, Some(classroom)) => link::to_lesson(classroom.lesson().scene.text()),
        (Mode::Lessons, None) => Ok(link::to_mode(Mode::Lessons).into()),
    }
}

impl Address {
    pub fn exists(&self) -> bool {
        self.base.is_some()
    }

    pub fn copy_link(&self, context: &egui::Context, workspace: &Workspace, notices: &mut Notices) {
        let Some(base) = &self.base else { return };
        match link_to(workspace) {
            Ok(link) => {
                context.copy_text(format!("{base}#{link}"));
                notices.info("Copied the link");
            }
            Err(fault) => notices.refusal(fault),
        }
    }

    /// The user has typed another address, which may not come to be shown.
    pub fn forget(&mut self) {
        self.shown = None;
    }

    pub fn follow(&mut self, workspace: &Workspace) {
        if !self.exists() {
            return;
        }
        let shown = match (workspace.mode, &workspace.classroom) {
            (mode, _) if workspace.work().is_some_and(|work| workspace.is_unsaved(work)) => {
                Shown::Only(mode)
            }
            (Mode::Sandbox, _) => {
                Shown::Scene(workspace.openings, workspace.sandbox.state.document.revision())
            }
            (Mode::Lab, _) => Shown::Case(workspace.lab.case().clone().into()),
            (Mode::Lessons, Some(classroom)) => {
                Shown::Lesson(fingerprint(classroom.lesson().scene.text()))
            }
            (mode, None) => Shown::Only(mode),
        };
        if self.shown.as_ref() != Some(&shown) {
            let link =
                (shown != Shown::Only(workspace.mode)).then(|| link_to(workspace).ok()).flatten();
            page::set_fragment(link.as_deref().unwrap_or(link::to_mode(workspace.mode)));
            self.shown = Some(shown);
        }
    }
}
