//! The epsilon lab's view.
//!
//! Panels read the case and ask for [`Change`]s, which are made after the frame is laid out. What
//! takes longer than a frame is worked out in `studies`.

mod advice;
mod details;
mod editor;
mod export;
mod failures;
mod findings;
mod headline;
mod intake;
mod layout;
mod log_panel;
mod microscope;
mod names;
mod next_step;
mod pair_panel;
mod panel;
mod plots;
mod standing;
mod studies;
mod survey;
mod task;
mod test_panel;
#[cfg(test)]
mod tests;
mod timeline;

use std::sync::Arc;

use egui::{Context, Event, Id, Key, Ui};

use super::disk::news_of_saving;
use super::ui::{FilePicker, Notices, Theme, ask, save_png};
use super::undo::{UndoStack, UndoStep};
use crate::lab::input::log::{Log, LogError};
use crate::lab::reader::is_function;
use crate::lab::{Adapter, Case, Change, Field};
use editor::Editor;
#[cfg(test)]
pub use editor::id as editor_id;
use findings::Findings;
use layout::Panels;
use microscope::Microscope;
#[cfg(test)]
pub use microscope::canvas_id;
use pair_panel::PairPanel;
use panel::{LabRequest, Requests, Tab, View, arrow_steps};
use studies::Studies;

/// How often the window looks for the results of background work.
const POLL_SECONDS: f32 = 0.06;

impl UndoStep for Case {
    fn bytes(&self, before: Option<&Self>) -> usize {
        let own = self.log().filter(|_| before.is_none_or(|before| before.log() != self.log()));
        size_of::<Self>() + self.formula_text().len() + own.map_or(0, |log| log.len())
    }
}

/// What the file picker is open for.
enum Purpose {
    Open,
    Picture,
}

/// Another test than the user's own.
enum Replacement {
    Recipe(Vec<Change>),
    /// The case with a test that was pasted or opened.
    Pasted(Box<Case>),
}

struct Saved(Option<Case>);

impl Default for Saved {
    fn default() -> Self {
        Self(Some(Case::default()))
    }
}

#[derive(Default)]
pub struct Lab {
    case: Case,
    /// The case as its file has it.
    saved: Saved,
    undo: UndoStack<Case>,
    /// Changes whenever the case does.
    revision: u64,
    findings: Option<Findings>,
    studies: Studies,
    /// A pasted log that is being read, or is waiting for the answer to `doubt`.
    incoming: Option<Arc<str>>,
    doubt: Option<LogError>,
    /// The case's log as it was read, and the frame of it that the pair is.
    log: Option<Arc<Log>>,
    frame: Option<usize>,
    /// Whether to go to the log's first wrong frame, once that is known.
    seeks_a_failure: bool,
    heeds_the_game: bool,
    /// The case as the sandbox's pair left it, if nothing had been chosen in the lab before.
    sent: Option<Case>,
    /// What would take the place of the user's own test, and waits for a yes.
    replacing: Option<Replacement>,
    /// An example that was chosen. It is another document, so whoever holds the lab opens it.
    pub chosen_example: Option<Case>,
    /// Whether the case is a lesson's question, for the student to work out.
    pub is_a_question: bool,
    tab: Tab,
    editor: Editor,
    pair_panel: PairPanel,
    microscope: Microscope,
    /// The adapter on show, while that sheet is open.
    adapter: Option<Adapter>,
    picker: FilePicker<Purpose>,
}

impl Lab {
    pub fn case(&self) -> &Case {
        &self.case
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Shows a case that counts as saved, with nothing to undo.
    pub fn start_over(&mut self, case: Case) {
        let is_patient = self.studies.is_patient;
        *self = Self { saved: Saved(Some(case.clone())), case, tab: self.tab, ..Self::default() };
        self.studies.is_patient = is_patient;
        if self.case.log().is_none() && is_function(self.case.formula_text()) {
            (self.microscope, self.tab) = (Microscope::on_the_whole_pair(), Tab::Picture);
        }
    }

    /// Has each frame wait for the search and the advice, so that a picture of it shows them.
    pub fn wait_for_results(&mut self) {
        self.studies.is_patient = true;
    }

    /// Takes a newer text of the case's file. Undo returns to the older.
    pub fn reload(&mut self, case: Case) {
        self.saved.0 = Some(case.clone());
        self.replace(case, None);
    }

    /// For work that was recovered, and so is in no file of the user's yet.
    pub fn mark_unsaved(&mut self) {
        self.saved.0 = None;
    }

    /// Makes a change that can be undone, or says why not.
    pub fn apply(&mut self, change: Change) -> Result<(), String> {
        self.apply_all([change], None)
    }

    fn apply_all(
        &mut self,
        changes: impl IntoIterator<Item = Change>,
        gesture: Option<Id>,
    ) -> Result<(), String> {
        let mut case = self.case.clone();
        changes
            .into_iter()
            .try_for_each(|change| case.apply(change))
            .map_err(|fault| fault.to_string())?;
        self.replace(case, gesture);
        Ok(())
    }

    fn replace(&mut self, case: Case, gesture: Option<Id>) {
        if case == self.case {
            return;
        }
        self.seeks_a_failure = case.meant_to_touch() && !self.case.meant_to_touch();
        let arithmetic = |case: &Case| (case.precision(), case.choices().fused);
        if arithmetic(&case) != arithmetic(&self.case) {
            self.seeks_a_failure |= std::mem::take(&mut self.heeds_the_game);
        }
        self.heeds_the_game &= case.formula_text() == self.case.formula_text();
        let before = std::mem::replace(&mut self.case, case);
        self.revision += 1;
        self.undo.record(gesture, || before);
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.saved.0.as_ref() != Some(&self.case)
    }

    pub fn can_undo(&self) -> bool {
        self.undo.can_undo()
    }

    pub fn can_redo(&self) -> bool {
        self.undo.can_redo()
    }

    pub fn undo(&mut self) {
        if let Some(case) = self.undo.undo(self.case.clone()) {
            (self.case, self.revision) = (case, self.revision + 1);
        }
    }

    pub fn redo(&mut self) {
        if let Some(case) = self.undo.redo(self.case.clone()) {
            (self.case, self.revision) = (case, self.revision + 1);
        }
    }

    /// The case is in its file now.
    pub fn mark_saved(&mut self) {
        self.saved.0 = Some(self.case.clone());
    }

    pub fn ask_to_save_picture(&mut self) {
        self.picker.ask_save(Purpose::Picture, "Save the verdict map", "verdict-map", "png");
    }

    /// Fills what is left of the window, and handles the lab's own keys. Undo, redo, open and
    /// save arrive through the methods above, from the menu bar and its shortcuts.
    pub fn ui(&mut self, ui: &mut Ui, theme: &Theme, notices: &mut Notices) {
        let mut requests = Requests::default();
        if ui.input(|input| input.pointer.any_pressed()) {
            self.undo.end_gesture();
        }
        self.keys(ui, &mut requests);
        let (old_log, followed) = (self.log.clone(), self.follow_log(notices));
        self.studies.follow(&self.case, self.log.as_ref(), self.tab == Tab::Advice);
        self.seek_a_failure();
        let findings = self.findings.take().filter(|findings| findings.case == self.case);
        if findings.is_none()
            || old_log.as_ref().map(Arc::as_ptr) != self.log.as_ref().map(Arc::as_ptr)
        {
            self.frame = self.log.as_ref().and_then(|log| self.case.frame_on_show(log));
        }
        let findings = findings.unwrap_or_else(|| Findings::of(&self.case));
        let view = View {
            case: &findings.case,
            findings: &findings,
            studies: &self.studies,
            log: self.log.as_deref(),
            frame: self.frame,
            doubt: self.doubt.as_ref(),
            heeds_the_game: self.heeds_the_game,
            is_a_question: self.is_a_question,
            theme,
        };
        let (editor, pair, microscope) =
            (&mut self.editor, &mut self.pair_panel, &mut self.microscope);
        Panels { editor, pair, microscope }.show(ui, self.tab, view, &mut requests);
        self.adapter =
            self.adapter.and_then(|it| export::adapters(ui.ctx(), it, view, &mut requests));

        let has_others = !requests.others.is_empty();
        let outcome = followed.and(self.obey(ui, requests, theme, notices));
        if has_others || outcome.is_err() || findings.case != self.case {
            ui.ctx().request_repaint();
        } else if self.studies.is_busy() {
            ui.ctx().request_repaint_after_secs(POLL_SECONDS);
        }
        outcome.unwrap_or_else(|fault| notices.error(fault));
        self.findings = Some(findings);
    }

    fn keys(&mut self, ui: &Ui, requests: &mut Requests) {
        let (focused, modal) = ui.memory(|memory| (memory.focused(), memory.top_modal_layer()));
        if modal.is_some() {
            return;
        }
        let is_typing = ui.ctx().text_edit_focused();
        // A log belongs in no field, and a function that is pasted into a formula replaces it.
        let is_the_labs = |text: &str| match focused {
            Some(id) if id == editor::id() && is_function(text) => {
                !is_function(self.case.formula_text())
            }
            Some(id) if id == editor::id() => intake::is_log(text),
            _ => !is_typing || focused == Some(log_panel::paste_id()) || text.trim().contains('\n'),
        };
        ui.input_mut(|input| {
            input.events.retain(|event| match event {
                Event::Paste(text) if is_the_labs(text) => {
                    requests.push(LabRequest::Paste(text.clone()));
                    false
                }
                _ => true,
            });
        });
        if !is_typing {
            self.microscope.keys(ui);
        }
        if focused.is_none_or(|id| id == microscope::canvas_id()) {
            let up = if self.case.y_down() { -1 } else { 1 };
            let across =
                arrow_steps(ui, Key::ArrowLeft, Key::ArrowRight).map(|steps| (Field::X, steps));
            let upward =
                arrow_steps(ui, Key::ArrowDown, Key::ArrowUp).map(|steps| (Field::Y, up * steps));
            let nudges = across.into_iter().chain(upward);
            requests.changes.extend(nudges.map(|(field, steps)| Change::Nudge(1, field, steps)));
        }
    }

    fn obey(
        &mut self,
        ui: &Ui,
        requests: Requests,
        theme: &Theme,
        notices: &mut Notices,
    ) -> Result<(), String> {
        match self.picker.show(ui.ctx(), theme, |_, _| {}) {
            Some((Purpose::Picture, path)) => {
                let picture = self.microscope.picture(&self.case, theme)?;
                save_png(&path, &picture)
                    .map_err(|fault| format!("{}: cannot be written: {fault}", path.display()))?;
                notices.info(news_of_saving(&path));
            }
            Some((Purpose::Open, path)) => {
                self.open(&path, notices)?;
                ui.ctx().request_repaint();
            }
            None => {}
        }
        if !requests.changes.is_empty() {
            self.apply_or_ask(requests.changes, requests.gesture)?;
        }
        self.ask_about_replacing(ui.ctx(), theme, notices)?;
        for request in requests.others {
            self.grant(ui, request, requests.gesture, notices)?;
        }
        requests.fault.map_or(Ok(()), Err)
    }

    fn apply_or_ask(&mut self, changes: Vec<Change>, gesture: Option<Id>) -> Result<(), String> {
        let is_recipe = |change: &Change| matches!(change, Change::Recipe(_));
        if changes.iter().any(is_recipe) && self.case.has_own_test() {
            self.replacing = Some(Replacement::Recipe(changes));
            return Ok(());
        }
        self.apply_all(changes, gesture)
    }

    fn ask_about_replacing(
        &mut self,
        context: &Context,
        theme: &Theme,
        notices: &mut Notices,
    ) -> Result<(), String> {
        let words = match self.replacing {
            None => return Ok(()),
            Some(Replacement::Recipe(_)) => {
                ["Replace your test with the recipe?", "The pair and the log stay as they are."]
            }
            Some(Replacement::Pasted(_)) => {
                ["Replace your test with the new one?", "The test that is here has not been saved."]
            }
        };
        let answers = [(true, "Copy my test, and replace it"), (false, "Replace it")];
        let Some(answer) = ask(context, theme, words, &answers) else { return Ok(()) };
        context.request_repaint();
        if answer == Some(true) {
            context.copy_text(self.case.formula_text().into());
        }
        match self.replacing.take().filter(|_| answer.is_some()) {
            Some(Replacement::Recipe(changes)) => self.apply_all(changes, None),
            Some(Replacement::Pasted(case)) => self.take_test(*case, notices),
            None => Ok(()),
        }
    }

    fn grant(
        &mut self,
        ui: &Ui,
        request: LabRequest,
        gesture: Option<Id>,
        notices: &mut Notices,
    ) -> Result<(), String> {
        match request {
            LabRequest::Changes(changes) => self.apply_or_ask(changes, None)?,
            LabRequest::Example(case) => {
                (self.chosen_example, self.tab) = (Some(*case), Tab::Picture)
            }
            LabRequest::Paste(text) => self.paste(&text, notices)?,
            LabRequest::OpenFile => {
                self.picker.ask_open(Purpose::Open, "Open a log or a function", "")
            }
            LabRequest::Answer(answer) => self.answer(answer),
            LabRequest::Withdraw => self.incoming = None,
            LabRequest::Frame(at) => self.go_to_frame(at, gesture)?,
            LabRequest::Failure(index) => {
                let Some(report) = self.studies.report() else { return Ok(()) };
                let is_plain = !report.verdict.is_sound();
                let pair = report.examples.get(index).map(|example| self.case.showing(example));
                self.apply_all(pair.into_iter().chain([Change::MeantToTouch(false)]), None)?;
                self.microscope =
                    if is_plain { Microscope::on_the_whole_pair() } else { Microscope::default() };
                self.tab = Tab::Picture;
            }
            LabRequest::Tab(tab) => self.tab = tab,
            LabRequest::Adapters => {
                let function = self.case.judge().ok().and_then(|judge| judge.code.function());
                let own = function.and_then(|function| Adapter::of(function.language));
                self.adapter = own.or(Some(Adapter::ALL[0]));
            }
            LabRequest::Copy(text, what) => {
                ui.ctx().copy_text(text);
                notices.info(format!("Copied {what}."));
            }
            LabRequest::SavePicture => self.ask_to_save_picture(),
        }
        Ok(())
    }
}
