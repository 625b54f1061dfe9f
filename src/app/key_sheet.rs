//! The sheet that lists every key and gesture.

use egui::{Grid, RichText, Ui};

use super::actions::{EDIT, FILE, Group, LESSONS, TIME, TOOLS, VIEW};
use super::ui::{Theme, dialog, fonts, widgets};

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

const BY_TOUCH: [(&str, &str); 6] = [
    ("Move, and throw", "Drag a body"),
    ("See its values", "Tap a body"),
    ("Select several", "Drag elsewhere"),
    ("Menu", "Rest a finger"),
    ("Pan", "Two fingers"),
    ("Zoom", "Pinch"),
];

/// Points: the width of each of the three columns.
const COLUMN: f32 = 280.0;

/// Returns whether the sheet should close.
pub fn show(context: &egui::Context, theme: &Theme) -> bool {
    let modal = dialog(context, theme, ("keys", 3.0 * COLUMN + 20.0), |ui| {
        widgets::closable_heading(ui, "Keys and gestures");
        ui.spacing_mut().interact_size.y = 17.0;
        let columns = [
            &[None, Some(&TOOLS)][..],
            &[Some(&EDIT), Some(&FILE), Some(&LESSONS)],
            &[Some(&TIME), Some(&VIEW)],
        ];
        widgets::scrolled_past(ui, context.content_rect().height() - 120.0, |ui| {
            let count = ((ui.available_width() / COLUMN) as usize).clamp(1, columns.len());
            ui.columns(count, |uis| {
                for (k, column) in columns.into_iter().enumerate() {
                    column.iter().for_each(|&group| key_group(&mut uis[k.min(count - 1)], group));
                }
            });
        });
    });
    modal.should_close() || context.input(|input| input.key_pressed(egui::Key::F1))
}

/// A group of keys, or else the gestures.
fn key_group(ui: &mut Ui, group: Option<&Group>) {
    let (title, rows): (&str, Vec<(&str, String)>) = match group.copied() {
        Some((title, entries)) => (
            title,
            entries.iter().filter_map(|entry| Some((entry.label, entry.keys(ui.ctx())?))).collect(),
        ),
        None => {
            let gestures = widgets::by_hand(ui.ctx(), &GESTURES[..], &BY_TOUCH);
            ("Canvas", gestures.iter().map(|&(what, how)| (what, how.into())).collect())
        }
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
