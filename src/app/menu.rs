//! The menu bar. It only asks, by action.

use egui::containers::menu::{MenuConfig, SubMenuButton};
use egui::{Align, Button, Layout, Margin, Panel, RichText, Ui};

use super::actions::{Action, EDIT, VIEW};
use super::platform::page;
use super::ui::{Screen, Theme, icons, widgets};
use super::workspace::{Mode, Workspace};

const MODES: [(Mode, &str); 3] =
    [(Mode::Sandbox, "Sandbox"), (Mode::Lab, "Epsilon lab"), (Mode::Lessons, "Lessons")];
/// Points: the width of a menu.
const WIDTH: f32 = 260.0;

pub struct Bar<'a> {
    pub presenting: bool,
    /// The seconds between the samples of an export.
    pub interval: &'a mut f64,
}

struct Items<'a> {
    workspace: &'a mut Workspace,
    interval: &'a mut f64,
    chosen: Vec<Action>,
}

impl Bar<'_> {
    pub fn show(self, ui: &mut Ui, theme: &Theme, workspace: &mut Workspace) -> Vec<Action> {
        let mut items = Items { workspace, interval: self.interval, chosen: Vec::new() };
        let is_small = Screen::of(ui.ctx()).is_small();
        let margin = if is_small { Margin::symmetric(4, 2) } else { Margin::symmetric(8, 5) };
        Panel::top("menu").frame(theme.side_panel().inner_margin(margin)).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().button_padding.x = 8.0;
                ui.spacing_mut().item_spacing.x = 0.0;
                if is_small {
                    items.one_menu(ui)
                } else {
                    items.menus(ui)
                }
                // In a lesson, its own tab leads back to the list.
                let mode = widgets::pressed(ui, items.workspace.mode, &MODES);
                items.chosen.extend(mode.map(Action::Mode));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if is_small {
                        return items.undo_button(ui);
                    }
                    if self.presenting
                        && ui.button("End presentation").on_hover_text("F5").clicked()
                    {
                        items.chosen.push(Action::Present);
                    }
                    ui.add_space(6.0);
                    let caption = RichText::new(items.workspace.caption().unwrap_or_default());
                    ui.add(egui::Label::new(caption.weak()).truncate());
                });
            });
        });
        if !items.chosen.is_empty() {
            egui::Popup::close_all(ui.ctx());
        }
        items.chosen
    }
}

impl Items<'_> {
    /// Whether an action would do anything just now.
    fn can(&mut self, action: Action) -> bool {
        match (action, self.workspace.lab()) {
            (Action::Undo, Some(lab)) => return lab.can_undo(),
            (Action::Redo, Some(lab)) => return lab.can_redo(),
            (Action::ExportPicture, Some(_)) => return true,
            _ => {}
        }
        let work = self.workspace.work();
        match (action, self.workspace.sandbox().map(|sandbox| &sandbox.state)) {
            (Action::Save | Action::SaveAs, _) => work.is_some(),
            (Action::ExportPicture, state) => state.is_some(),
            (Action::StartHere, Some(state)) => state.world().time() > 0.0,
            (Action::Undo, state) => state.is_some_and(|state| state.can_undo()),
            (Action::Redo, state) => state.is_some_and(|state| state.document.undo.can_redo()),
            (Action::Delete, Some(state)) if state.sight().part.is_some() => true,
            (Action::Cut | Action::Copy | Action::Duplicate | Action::Delete, Some(state)) => {
                !state.sight().selected.is_empty()
            }
            (Action::SendToLab, Some(state)) => state.sight().has_pair(),
            (_, state) => state.is_some() || !action.needs_a_canvas(),
        }
    }

    fn show(&mut self, ui: &mut Ui, actions: &[Action]) {
        ui.set_min_width(230.0);
        for entry in actions.iter().filter_map(|action| action.entry()) {
            let keys = entry.keys(ui.ctx()).filter(|_| !Screen::of(ui.ctx()).is_small());
            let button = Button::new(entry.label).shortcut_text(keys.unwrap_or_default());
            if ui.add_enabled(self.can(entry.action), button).clicked() {
                self.chosen.push(entry.action);
            }
        }
    }

    fn menus(&mut self, ui: &mut Ui) {
        ui.menu_button("File", |ui| {
            self.show(ui, &[Action::New, Action::Open]);
            ui.separator();
            self.saving(ui);
            let stays_open = egui::PopupCloseBehavior::CloseOnClickOutside;
            let export = SubMenuButton::new("Export");
            export
                .config(MenuConfig::new().close_behavior(stays_open))
                .ui(ui, |ui| self.export(ui));
            ui.separator();
            self.link_or_quit(ui);
        });
        ui.menu_button("Edit", |ui| self.edit(ui));
        self.chosen.extend(ui.button("Scenes").clicked().then_some(Action::Gallery));
        ui.menu_button("View", |ui| self.view(ui));
        ui.menu_button("Help", |ui| self.help(ui));
        ui.add_space(24.0);
    }

    /// All of them behind one button. A phone has no room for a menu beside a menu.
    fn one_menu(&mut self, ui: &mut Ui) {
        widgets::lasting_menu(&widgets::icon_button(ui, icons::LIST, false, "Menu"), WIDTH, |ui| {
            self.show(ui, &[Action::Gallery, Action::New, Action::Open]);
            self.saving(ui);
            indented_fold(ui, "Export", |ui| self.export(ui));
            indented_fold(ui, "Edit", |ui| self.edit(ui));
            indented_fold(ui, "View", |ui| self.view(ui));
            self.help(ui);
            ui.separator();
            self.link_or_quit(ui);
        });
    }

    fn undo_button(&mut self, ui: &mut Ui) {
        let button = |ui: &mut Ui| widgets::icon_button(ui, icons::UNDO, false, "Undo").clicked();
        let is_clicked = ui.add_enabled_ui(self.can(Action::Undo), button).inner;
        self.chosen.extend(is_clicked.then_some(Action::Undo));
    }

    fn saving(&mut self, ui: &mut Ui) {
        let is_in_a_lesson = self.workspace.work().is_none() && self.workspace.sandbox().is_some();
        match is_in_a_lesson {
            true => self.show(ui, &[Action::SceneOfLesson]),
            false => self.show(ui, &[Action::Save, Action::SaveAs]),
        }
    }

    fn link_or_quit(&mut self, ui: &mut Ui) {
        self.show(ui, &[if page::address().is_some() { Action::CopyLink } else { Action::Quit }]);
    }

    fn export(&mut self, ui: &mut Ui) {
        self.show(ui, &[Action::ExportPicture, Action::ExportAnimation]);
        ui.separator();
        self.show(ui, &[Action::SaveAnswers, Action::ExportImpacts, Action::ExportStates]);
        ui.horizontal(|ui| {
            ui.label(RichText::new("States are sampled every").weak());
            let field = widgets::drag_value(self.interval).range(1e-6..=1e6).speed(0.002);
            ui.add(field.max_decimals(6).suffix(" s"));
        });
    }

    fn edit(&mut self, ui: &mut Ui) {
        for entry in EDIT.1 {
            if matches!(entry.action, Action::Cut | Action::StartHere) {
                ui.separator();
            }
            self.show(ui, &[entry.action]);
        }
    }

    fn view(&mut self, ui: &mut Ui) {
        let shown = VIEW.1.iter().map(|entry| entry.action);
        let shown: Vec<_> = shown.take_while(|action| !matches!(action, Action::Mode(_))).collect();
        self.show(ui, &shown);
    }

    fn help(&mut self, ui: &mut Ui) {
        self.show(ui, &[Action::Keys]);
        ui.label(RichText::new(concat!("Tangency ", env!("CARGO_PKG_VERSION"))).weak());
    }
}

fn indented_fold(ui: &mut Ui, title: &str, items: impl FnOnce(&mut Ui)) {
    widgets::fold(ui, title, false, |ui| drop(ui.indent(title, items)));
}
