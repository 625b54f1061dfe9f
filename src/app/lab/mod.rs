//! The epsilon lab's view.
//!
//! Panels read the case and ask for [`Change`]s, which are made after the frame is laid out.

mod details;
mod findings;
mod formula_panel;
mod microscope;
mod pair_panel;
mod panel;
mod plots;
#[cfg(test)]
mod tests;
mod toolbar;

use std::path::Path;

use egui::{CentralPanel, Event, Frame, Id, Key, Margin, Panel, ScrollArea, Ui};

use super::ui::{FilePicker, Notices, Theme, save_png, widgets};
use super::undo::{Step, UndoStack};
use crate::geometry::{Epsilon, Figure};
use crate::lab::{Case, Change, Field, Pair, Precision, Typed, read_pasted};
use crate::text;
use findings::Findings;
use microscope::Microscope;
use pair_panel::PairPanel;
use panel::{Requests, View, arrow_steps};
use plots::Plots;

const CASE_WIDTH: f32 = 320.0;
const DETAILS_WIDTH: f32 = 372.0;
/// The least width that is left to the microscope by a panel beside it.
const MIDDLE_WIDTH: f32 = 500.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    Case,
    #[default]
    Microscope,
    Epsilon,
    Trace,
    Recipes,
}

const TABS: [(Tab, &str); 5] = [
    (Tab::Case, "Case"),
    (Tab::Microscope, "Microscope"),
    (Tab::Epsilon, "Which ε?"),
    (Tab::Trace, "Trace"),
    (Tab::Recipes, "Recipes"),
];

impl Step for Case {
    fn bytes(&self, _: Option<&Self>) -> usize {
        size_of::<Self>()
    }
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
    findings: Option<Findings>,
    tab: Tab,
    pair_panel: PairPanel,
    microscope: Microscope,
    plots: Plots,
    picker: FilePicker<()>,
}

impl Lab {
    pub fn case(&self) -> &Case {
        &self.case
    }

    /// Shows a case that counts as saved, with nothing to undo.
    pub fn start_over(&mut self, case: Case) {
        *self = Self { saved: Saved(Some(case.clone())), case, tab: self.tab, ..Self::default() };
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
        let before = std::mem::replace(&mut self.case, case);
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
            self.case = case;
        }
    }

    pub fn redo(&mut self) {
        if let Some(case) = self.undo.redo(self.case.clone()) {
            self.case = case;
        }
    }

    /// Takes a pair from the sandbox.
    pub fn take_pair(&mut self, figures: [Figure; 2], epsilon: Epsilon) -> Result<(), String> {
        let epsilon =
            Typed::of(epsilon.get(), Precision::F64).map_err(|fault| fault.to_string())?;
        let pair = Pair::from_figures(figures.each_ref()).map_err(|fault| fault.to_string())?;
        self.microscope = Microscope::default();
        self.apply_all([Change::Pair(pair.into()), Change::Epsilon(epsilon)], None)
    }

    /// Writes the case, and returns the text. The window asks for the path, and remembers it.
    pub fn save(&mut self, path: &Path) -> Result<String, String> {
        let text = self.case.to_toml();
        text::write_file(path, text.as_bytes())
            .map_err(|fault| format!("{}: cannot be written: {fault}", path.display()))?;
        self.saved.0 = Some(self.case.clone());
        Ok(text)
    }

    /// Fills what is left of the window, and handles the lab's own keys. Undo, redo, open and
    /// save arrive through the methods above, from the menu bar and its shortcuts.
    pub fn ui(&mut self, ui: &mut Ui, theme: &Theme, notices: &mut Notices) {
        let mut requests = Requests::default();
        if ui.input(|input| input.pointer.any_pressed()) {
            self.undo.end_gesture();
        }
        self.keys(ui, &mut requests);
        let findings = self.findings.take().filter(|findings| findings.case == self.case);
        let findings = findings.unwrap_or_else(|| Findings::of(&self.case));
        self.lay_out(ui, View { case: &findings.case, findings: &findings, theme }, &mut requests);
        if let Err(fault) = self.obey(ui, requests, theme, notices) {
            notices.error(fault);
            ui.ctx().request_repaint();
        }
        if findings.case != self.case {
            ui.ctx().request_repaint();
        }
        self.findings = Some(findings);
    }

    fn keys(&mut self, ui: &Ui, requests: &mut Requests) {
        let (focused, modal) = ui.memory(|memory| (memory.focused(), memory.top_modal_layer()));
        if modal.is_some() {
            return;
        }
        if !ui.ctx().text_edit_focused() || focused == Some(pair_panel::paste_id()) {
            ui.input_mut(|input| {
                input.events.retain(|event| {
                    let Event::Paste(text) = event else { return true };
                    requests.pasted = Some(text.clone());
                    false
                });
            });
        }
        if !ui.ctx().text_edit_focused() {
            self.microscope.keys(ui);
        }
        if focused.is_none_or(|id| id == microscope::canvas_id()) {
            for (field, down, up) in [
                (Field::X, Key::ArrowLeft, Key::ArrowRight),
                (Field::Y, Key::ArrowDown, Key::ArrowUp),
            ] {
                requests
                    .changes
                    .extend(arrow_steps(ui, down, up).map(|steps| Change::Nudge(1, field, steps)));
            }
        }
    }

    /// The case and the details have panels of their own where there is room, and else tabs.
    fn lay_out(&mut self, ui: &mut Ui, view: View, requests: &mut Requests) {
        let room = ui.available_width() - MIDDLE_WIDTH;
        let tabs = match room {
            _ if room >= CASE_WIDTH + DETAILS_WIDTH => &TABS[2..],
            _ if room >= CASE_WIDTH => &TABS[1..],
            _ => &TABS[..],
        };
        let tab =
            tabs.iter().map(|entry| entry.0).find(|&tab| tab == self.tab).unwrap_or(tabs[0].0);
        let tabbed = |lab: &mut Self, ui: &mut Ui, requests: &mut Requests| {
            lab.tab = widgets::choice(ui, tab, tabs).unwrap_or(lab.tab);
            lab.page(ui, tab, view, requests);
        };
        let side = |panel: Panel, width| {
            panel.resizable(false).exact_size(width).frame(view.theme.side_panel())
        };
        if tabs[0].0 != Tab::Case {
            side(Panel::left("lab case"), CASE_WIDTH)
                .show(ui, |ui| self.page(ui, Tab::Case, view, requests));
        }
        let beside = tabs[0].0 == Tab::Epsilon;
        if beside {
            side(Panel::right("lab details"), DETAILS_WIDTH)
                .show(ui, |ui| tabbed(self, ui, requests));
        }
        let frame = Frame::new().fill(view.theme.panel).inner_margin(Margin::symmetric(12, 10));
        CentralPanel::default().frame(frame).show(ui, |ui| {
            toolbar::show(ui, view, requests);
            view.findings.show(ui, view.theme);
            if beside {
                self.page(ui, Tab::Microscope, view, requests);
            } else {
                tabbed(self, ui, requests);
            }
        });
    }

    fn page(&mut self, ui: &mut Ui, tab: Tab, view: View, requests: &mut Requests) {
        if tab == Tab::Microscope {
            return self.microscope.show(ui, view, requests);
        }
        ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
        ScrollArea::vertical().id_salt(tab as u8).auto_shrink(false).show(ui, |ui| match tab {
            Tab::Case if ui.available_width() > 1.6 * CASE_WIDTH => {
                ui.columns_const(|[left, right]| {
                    left.set_max_width(left.available_width() - 8.0);
                    left.vertical(|ui| self.pair_panel.show(ui, view, requests));
                    right.vertical(|ui| formula_panel::show(ui, view, requests));
                })
            }
            Tab::Case => {
                self.pair_panel.show(ui, view, requests);
                ui.add_space(8.0);
                formula_panel::show(ui, view, requests);
            }
            Tab::Epsilon => self.plots.show(ui, view, requests),
            Tab::Trace => details::trace(ui, view),
            Tab::Recipes | Tab::Microscope => details::recipes(ui, view, requests),
        });
    }

    fn obey(
        &mut self,
        ui: &Ui,
        requests: Requests,
        theme: &Theme,
        notices: &mut Notices,
    ) -> Result<(), String> {
        if requests.picture {
            self.picker.ask_save((), "Save the verdict map", "verdict-map", "png");
        }
        if let Some(((), path)) = self.picker.show(ui.ctx(), theme) {
            let picture = self.microscope.picture(&self.case, theme)?;
            save_png(&path, &picture)
                .map_err(|fault| format!("{}: cannot be written: {fault}", path.display()))?;
            notices.info(format!("Saved {}", path.display()));
        }
        if let Some(case) = requests.case {
            self.replace(case, None);
            self.microscope = Microscope::default();
        }
        if let Some(text) = requests.pasted {
            let pasted = read_pasted(&text, self.case.pair().kinds())
                .map_err(|fault| format!("Not pasted: {fault}"))?;
            let news = if pasted.epsilon.is_some() {
                "Pasted a pair and its ε."
            } else {
                "Pasted a pair."
            };
            let changes =
                [Some(Change::Pair(pasted.pair.into())), pasted.epsilon.map(Change::Epsilon)];
            self.apply_all(changes.into_iter().flatten(), None)?;
            notices.info(news);
        }
        if let Some(news) = requests.news {
            notices.info(news);
        }
        if !requests.changes.is_empty() {
            self.apply_all(requests.changes, requests.gesture)?;
        }
        requests.fault.map_or(Ok(()), Err)
    }
}
