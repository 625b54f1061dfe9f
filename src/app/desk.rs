//! What files are read into and written from, and the messages about it.

use super::recovery::Recovery;
use super::sandbox::Export;
use super::ui::Notices;
use super::workspace::{Mode, Work, Workspace};

pub struct Desk {
    pub workspace: Workspace,
    pub notices: Notices,
    pub recovery: Recovery,
    pub is_closing: bool,
    /// Changes whenever the user moves on to something else.
    doings: Option<egui::Id>,
}

impl Desk {
    pub fn new(workspace: Workspace, recovery: Recovery) -> Self {
        Self { workspace, notices: Notices::default(), recovery, is_closing: false, doings: None }
    }

    /// Takes down each message whose cause has gone, and puts up each fault that has begun.
    pub fn review_notices(&mut self) {
        let Self { workspace, notices, recovery, .. } = self;
        let timeline = workspace.sandbox().map(|sandbox| sandbox.state.playback.timeline());
        if timeline.is_some_and(|timeline| !Export::Impacts.is_empty(timeline)) {
            notices.withdraw(Export::Impacts.lack());
        }
        let doings = Some(egui::Id::unique((
            workspace.mode,
            Work::ALL.map(|work| workspace.version(work)),
            workspace.classroom.as_ref().map(|classroom| (classroom.step, classroom.experiment())),
            &workspace.logbook.pages().student,
        )));
        if std::mem::replace(&mut self.doings, doings) != doings {
            notices.move_on();
        }
        let of_drafts = Work::ALL.into_iter().find_map(|work| recovery.fault(work));
        let of_drafts = of_drafts
            .map(|why| format!("No draft of your work can be kept, so save often: {why}."));
        let of_progress =
            workspace.logbook.fault.clone().filter(|_| workspace.mode == Mode::Lessons);
        let faults = workspace.faults.clone().into_iter().chain([of_drafts, of_progress]);
        notices.set_standing(faults.flatten().collect());
    }
}
