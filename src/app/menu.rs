//! The menu bar, and the sheet of keys.

use egui::{Align, Button, Grid, Layout, Margin, Panel, RichText, Ui};

use super::actions::{Action, GROUPS};
use super::files::Intent;
use super::sandbox::aid_menu;
use super::ui::{Theme, fonts, widgets};
use super::{App, Mode};
use crate::scene::catalogue::{BuiltIn, LESSONS, SCENES};

const GESTURES: [(&str, &str); 9] = [
    ("Lift, and throw", "Drag a body"),
    ("Push other bodies", "Shift-drag"),
    ("Do not snap", "Alt-drag"),
    ("Choose a pair", "Ctrl-click"),
    ("Pan", "Drag elsewhere"),
    ("Zoom at the pointer", "Scroll"),
    ("Move the selection", "Arrow keys"),
    ("Go to a field", "Tab"),
    ("Predict, in a lesson", "1 to 9"),
];

/// Points: room for the key sheet's three columns.
const SHEET_WIDTH: f32 = 800.0;

fn shortcut_text(ui: &Ui, shortcut: &egui::KeyboardShortcut) -> String {
    let name = shortcut.logical_key.name();
    let symbol = match shortcut.logical_key.symbol_or_name() {
        "=" => "+",
        symbol => symbol,
    };
    ui.ctx().format_shortcut(shortcut).replace(name, symbol)
}

impl App {
    pub(super) fn menu_bar(&mut self, ui: &mut Ui, theme: &Theme) {
        let frame = theme.side_panel().inner_margin(Margin::symmetric(8, 5));
        Panel::top("menu").frame(frame).show(ui, |ui| {
            egui::MenuBar::new().ui(ui, |ui| {
                ui.spacing_mut().button_padding.x = 8.0;
                ui.spacing_mut().item_spacing.x = 0.0;
                ui.menu_button("File", |ui| self.file_menu(ui));
                ui.menu_button("Edit", |ui| {
                    GROUPS[1].1.iter().for_each(|entry| self.item(ui, entry.action))
                });
                ui.menu_button("Scenes", |ui| {
                    self.scene_items(ui, SCENES);
                    ui.separator();
                    ui.menu_button("From the lessons", |ui| self.scene_items(ui, LESSONS));
                });
                ui.menu_button("View", |ui| self.view_menu(ui));
                ui.menu_button("Help", |ui| {
                    self.item(ui, Action::Keys);
                    ui.label(RichText::new(concat!("Tangency ", env!("CARGO_PKG_VERSION"))).weak());
                });
                ui.add_space(24.0);
                let modes = [
                    (Mode::Sandbox, "Sandbox"),
                    (Mode::Lab, "Epsilon lab"),
                    (Mode::Lessons, "Lessons"),
                ];
                self.pending.extend(widgets::choice(ui, self.mode, &modes).map(Action::Mode));
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if self.presenting
                        && ui.button("End presentation").on_hover_text("F5").clicked()
                    {
                        self.pending.push(Action::Present);
                    }
                    ui.add_space(6.0);
                    ui.add(
                        egui::Label::new(RichText::new(self.document_title()).weak()).truncate(),
                    );
                });
            });
        });
    }

    fn item(&mut self, ui: &mut Ui, action: Action) {
        let Some(entry) = action.entry() else { return };
        ui.set_min_width(220.0);
        let button = Button::new(entry.label)
            .shortcut_text(entry.shortcut.map(|keys| shortcut_text(ui, &keys)).unwrap_or_default());
        if ui.add_enabled(self.can(action), button).clicked() {
            self.pending.push(action);
        }
    }

    fn file_menu(&mut self, ui: &mut Ui) {
        [Action::New, Action::Open, Action::Save, Action::SaveAs]
            .into_iter()
            .for_each(|action| self.item(ui, action));
        ui.separator();
        let stays_open = egui::containers::menu::MenuConfig::new()
            .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
        egui::containers::menu::SubMenuButton::new("Export").config(stays_open).ui(ui, |ui| {
            [Action::ExportPicture, Action::ExportImpacts, Action::ExportStates]
                .into_iter()
                .for_each(|action| self.item(ui, action));
            ui.horizontal(|ui| {
                ui.label(RichText::new("States are sampled every").weak());
                ui.add(
                    egui::DragValue::new(&mut self.files.interval)
                        .range(1e-6..=1e6)
                        .speed(0.002)
                        .max_decimals(6)
                        .suffix(" s"),
                );
            });
            if !self.pending.is_empty() {
                egui::Popup::close_all(ui.ctx());
            }
        });
        ui.separator();
        self.item(ui, Action::Quit);
    }

    fn scene_items(&mut self, ui: &mut Ui, scenes: &'static [BuiltIn]) {
        ui.set_min_width(160.0);
        ui.spacing_mut().item_spacing.y = 0.0;
        for scene in scenes {
            if ui.button(scene.name).on_hover_text(scene.summary()).clicked() {
                self.intend(Intent::OpenBuiltIn(scene));
            }
        }
    }

    fn view_menu(&mut self, ui: &mut Ui) {
        GROUPS[4].1[..5].iter().for_each(|entry| self.item(ui, entry.action));
        if let Some(sandbox) = self.sandbox() {
            ui.separator();
            let stays_open = egui::containers::menu::MenuConfig::new()
                .close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
            egui::containers::menu::SubMenuButton::new("Overlays")
                .config(stays_open)
                .ui(ui, |ui| aid_menu(ui, sandbox));
        }
    }
}

/// Returns whether the sheet should close.
pub fn key_sheet(context: &egui::Context, theme: &Theme) -> bool {
    let modal = egui::Modal::new(egui::Id::unique("keys"))
        .frame(theme.card().inner_margin(18))
        .show(context, |ui| {
            ui.heading("Keys and gestures");
            ui.spacing_mut().interact_size.y = 17.0;
            let room = context.content_rect().size() - egui::vec2(60.0, 130.0);
            ui.set_width(room.x.min(SHEET_WIDTH));
            egui::ScrollArea::both()
                .max_width(room.x)
                .max_height(room.y)
                .min_scrolled_height(room.y)
                .show(ui, |ui| {
                    ui.horizontal_top(|ui| {
                        for column in [
                            &[None, Some(2)][..],
                            &[Some(3), Some(0)],
                            &[Some(4), Some(1), Some(5)],
                        ] {
                            ui.vertical(|ui| column.iter().for_each(|&group| key_group(ui, group)));
                            ui.add_space(14.0);
                        }
                    });
                });
            ui.button("Close").clicked()
        });
    modal.inner || modal.should_close() || context.input(|input| input.key_pressed(egui::Key::F1))
}

/// One of [`GROUPS`], or else the gestures.
fn key_group(ui: &mut Ui, group: Option<usize>) {
    let (title, rows): (&str, Vec<(&str, String)>) = match group.map(|group| GROUPS[group]) {
        Some((title, entries)) => (
            title,
            entries
                .iter()
                .filter_map(|entry| Some((entry.label, shortcut_text(ui, &entry.shortcut?))))
                .collect(),
        ),
        None => ("Canvas", GESTURES.map(|(what, how)| (what, how.into())).into()),
    };
    widgets::section(ui, title);
    Grid::new(title).spacing([12.0, 1.0]).min_col_width(88.0).min_row_height(17.0).show(ui, |ui| {
        for (what, how) in rows {
            ui.horizontal(|ui| {
                ui.set_min_width(145.0);
                ui.label(RichText::new(what).size(12.5));
            });
            ui.label(RichText::new(how).font(fonts::bold(12.0)));
            ui.end_row();
        }
    });
}
