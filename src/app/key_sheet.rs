//! The sheet that lists every key and gesture.

use egui::{Grid, RichText, Ui};

use super::actions::{EDIT, FILE, Group, LESSONS, TIME, TOOLS, VIEW};
use super::ui::{Theme, fonts, widgets};

const GESTURES: [(&str, &str); 11] = [
    ("Move, and throw", "Drag a body"),
    ("Push other bodies", "Shift-drag"),
    ("Do not snap", "Alt-drag"),
    ("Select several", "Drag elsewhere"),
    ("Add to the selection", "Shift-click"),
    ("Menu", "Right-click"),
    ("Pan", "Right-drag"),
    ("Zoom at the pointer", "Scroll"),
    ("Move the selection", "Arrow keys"),
    ("Go to a field", "Tab"),
    ("Predict, in a lesson", "1 to 9"),
];

/// Points: room for the three columns.
const SHEET_WIDTH: f32 = 840.0;

/// Returns whether the sheet should close.
pub fn show(context: &egui::Context, theme: &Theme) -> bool {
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
                            &[None, Some(&TOOLS)][..],
                            &[Some(&EDIT), Some(&FILE), Some(&LESSONS)],
                            &[Some(&TIME), Some(&VIEW)],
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

/// A group of keys, or else the gestures.
fn key_group(ui: &mut Ui, group: Option<&Group>) {
    let (title, rows): (&str, Vec<(&str, String)>) = match group.copied() {
        Some((title, entries)) => (
            title,
            entries.iter().filter_map(|entry| Some((entry.label, entry.keys(ui.ctx())?))).collect(),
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
