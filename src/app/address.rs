//! In a browser: keeping the address, and its entry in the history, true of what is on show.

use std::path::PathBuf;

use super::classroom::Pages;
use super::desk::Desk;
use super::files::Files;
use super::link;
use super::platform::page;
use super::recovery::DELAY;
use super::ui::Notices;
use super::visit::Visit;
use super::workspace::{Mode, Version, Work, Workspace};
use crate::scene::without_lesson;

/// Enough of what is open to tell when the entry is out of date.
#[derive(PartialEq)]
struct OpenSummary {
    mode: Mode,
    /// With each one's file, and whether it is unsaved.
    works: [(Version, Option<PathBuf>, bool); 2],
    /// Its name, its path and the step on show.
    lesson: Option<(String, Option<PathBuf>, usize)>,
    drafts: Vec<PathBuf>,
    progress: Option<Pages>,
}

impl OpenSummary {
    fn of(Desk { workspace, recovery, .. }: &Desk) -> Self {
        let work = |work| {
            (
                workspace.version(work),
                workspace.path(work).map(PathBuf::from),
                workspace.is_unsaved(work),
            )
        };
        let classroom = workspace.classroom.as_ref();
        Self {
            mode: workspace.mode,
            works: Work::ALL.map(work),
            lesson: classroom
                .map(|it| (it.lesson().name.clone(), it.lesson().path.clone(), it.step)),
            drafts: recovery.own_paths(),
            progress: workspace.logbook.unkept().cloned(),
        }
    }

    /// The list of lessons and each lesson are pages of their own, which Back leads out of. The steps
    /// of a lesson share its page, as the sandbox and the lab share theirs.
    fn is_another_page_than(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|it| {
            let lesson = it.lesson.as_ref().map(|(name, path, _)| (name, path));
            (it.mode == Mode::Lessons).then_some(lesson)
        });
        own != other
    }
}

pub struct Address {
    /// What comes before the `#`. There is none on a desktop.
    base: Option<String>,
    /// What the entry holds, and the link in it.
    entered: Option<(OpenSummary, String)>,
    /// When the entry may next be written. Browsers refuse a page that does so too often.
    free_at: f64,
    /// For each [`Work`], whether the entry could not hold it.
    is_missing: [bool; 2],
    /// Which documents were open when Back or Forward led to a question. If the answer is Cancel
    /// they get a new entry, so that the one which was asked about is still there to go back to.
    asked_with: Option<[u64; 2]>,
}

impl Default for Address {
    fn default() -> Self {
        let base = page::address().map(|(base, _)| base);
        Self { base, entered: None, free_at: 0.0, is_missing: [false; 2], asked_with: None }
    }
}

fn openings(workspace: &Workspace) -> [u64; 2] {
    Work::ALL.map(|work| workspace.version(work).opening)
}

fn link_to(workspace: &Workspace) -> Result<String, String> {
    let document = &workspace.sandbox.state.document;
    match (workspace.mode, &workspace.classroom) {
        (Mode::Sandbox, _) if document.start.scene.has_lesson() => {
            link::to_scene(&without_lesson(&document.draft()()?).map_err(|it| it.to_string())?)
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

    /// The browser has gone to another entry: one that a `visit` was kept with, or a new one.
    pub fn arrive(&mut self, files: &mut Files, desk: &mut Desk, link: &str, visit: Option<&str>) {
        let is_same_link = self.entered.take().is_some_and(|(_, left)| left == link);
        (self.free_at, self.asked_with) = (0.0, None);
        match visit.and_then(|visit| serde_json::from_str::<Visit>(visit).ok()) {
            Some(visit) => {
                visit.revisit(files, desk).unwrap_or_else(|fault| desk.notices.error(fault));
                self.asked_with = files.is_waiting().then(|| openings(&desk.workspace));
            }
            None if is_same_link => {}
            None => {
                files.open_link(desk, link);
                // That link is to the list, and not to whichever lesson is open.
                if link == link::to_mode(Mode::Lessons) {
                    desk.workspace.keep_progress(&mut desk.notices);
                    desk.workspace.classroom = None;
                }
            }
        }
    }

    /// Writes the entry if it is out of date. Only `is_urgent` does so in the middle of a drag.
    pub fn follow(&mut self, context: &egui::Context, desk: &Desk, is_urgent: bool) {
        let Some(outline) = self.exists().then(|| OpenSummary::of(desk)) else { return };
        if self.entered.as_ref().is_some_and(|(entered, _)| *entered == outline) {
            return;
        }
        let (now, is_dragging) = context.input(|input| (input.time, input.pointer.any_down()));
        let has_left =
            self.entered.as_ref().is_some_and(|(it, _)| outline.is_another_page_than(it));
        if !is_urgent && !has_left && (now < self.free_at || is_dragging) {
            return context.request_repaint_after_secs(DELAY as f32 / 2.0);
        }
        if self.asked_with.take() == Some(openings(&desk.workspace)) || has_left {
            page::add_entry();
        }
        let (visit, mode) = (Visit::of(desk), desk.workspace.mode);
        let link = link_to(&desk.workspace).unwrap_or_else(|_| link::to_mode(mode).into());
        let is_kept = serde_json::to_string(&visit).is_ok_and(|visit| page::enter(&link, &visit));
        self.is_missing = Work::ALL.map(|work| !(is_kept && visit.holds(work)));
        (self.entered, self.free_at) = (Some((outline, link)), now + DELAY);
    }

    /// Has the browser ask before the page is left, while that would lose something.
    pub fn guard(&self, Desk { workspace, recovery, .. }: &Desk) {
        let is_at_risk = |work: Work| {
            let is_only_here = self.is_missing[work as usize] && workspace.path(work).is_some();
            recovery.fault(work).is_some() || (is_only_here && !workspace.is_unsaved(work))
        };
        let logbook = &workspace.logbook;
        let loses_answers = logbook.fault.is_some() && logbook.has_unsaved_answers();
        page::ask_before_leaving(Work::ALL.into_iter().any(is_at_risk) || loses_answers);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::classroom::Logbook;
    use crate::app::recovery::Recovery;

    fn outline(link: &str, step: usize) -> OpenSummary {
        let mut workspace = Workspace::new(link::open(link).unwrap(), Logbook::default());
        workspace.classroom.iter_mut().for_each(|classroom| classroom.begin(step));
        OpenSummary::of(&Desk::new(workspace, Recovery::default()))
    }

    #[test]
    fn the_list_and_each_lesson_get_an_entry_of_the_history_and_a_step_does_not() {
        let pages = ["sandbox", "lessons", "lesson/impulse", "lesson/pi"].map(|it| outline(it, 0));
        for (k, page) in pages.iter().enumerate() {
            let same = pages.iter().enumerate().filter(|(_, it)| !it.is_another_page_than(page));
            assert_eq!(same.map(|(place, _)| place).collect::<Vec<_>>(), [k]);
        }
        assert!(!outline("lesson/impulse", 2).is_another_page_than(&pages[2]));
        assert!(!outline("lab", 0).is_another_page_than(&pages[0]));
    }
}
