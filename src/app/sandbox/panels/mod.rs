//! The panels around the canvas and over it. Each reads the stage, and asks for changes by command.
//!
//! ```text
//! large                          upright
//! +---+-------------+-------+    +-----------+
//! | t |             | in-   |    | a tip     |
//! | o |   canvas    | spec- |    | canvas    |
//! | o |             | tor   |    |           |
//! +---+-------------+-------+    | one sheet |  the inspector or the dock, when asked for
//! | dock, when asked for    |    | transport |
//! | transport               |    | tools     |
//! +-------------------------+    +-----------+
//! ```

mod body;
mod body_rows;
mod books;
mod columns;
mod cues;
mod dock;
pub mod fields;
mod gas;
pub mod hud;
mod impact;
mod inspector;
mod legend;
mod material;
mod menus;
mod pair;
mod part;
mod plot;
mod readings;
mod status;
mod stuck;
mod tips;
mod toolbar;
mod tools;
mod transport;
mod world;

use egui::{Margin, Panel, Ui};

pub use menus::context_menu;
pub use plot::picture as plot_picture;

use super::command::Commands;
use super::stage::{Layout, Stage};
use crate::app::ui::Screen;

/// The share of the height that the dock first takes, and the bounds of that in points.
const DOCK_SHARE: f32 = 0.38;
const DOCK_HEIGHTS: [f32; 2] = [200.0, 340.0];
/// The share of an upright screen's canvas that a sheet takes.
const SHEET_SHARE: f32 = 0.5;
/// The share of a small screen's canvas that a lesson's table or plot takes.
const LESSON_DOCK_SHARE: f32 = 0.44;

/// `hint` is for the status line.
pub fn show(ui: &mut Ui, stage: Stage, hint: &str, out: &mut Commands) {
    let (view, is_editing) = (stage.view, stage.layout == Layout::Editing);
    let (screen, frame) = (view.screen, stage.theme.side_panel());
    let tight = frame.inner_margin(Margin::symmetric(if screen.is_small() { 8 } else { 12 }, 4));
    if is_editing && screen == Screen::Upright {
        toolbar::show(ui, stage, out);
    }
    transport::show(ui, stage, hint, out);
    if view.shows_dock() && screen == Screen::Large {
        let room = ui.available_height();
        let height = (room * DOCK_SHARE).clamp(DOCK_HEIGHTS[0], DOCK_HEIGHTS[1]).round();
        // A height that was dragged out lasts until the window changes its own.
        let panel = Panel::bottom(("dock", room as u32)).resizable(true).default_size(height);
        let panel = panel.size_range(120.0..=(room * 0.7).max(height));
        panel.frame(tight).show(ui, |ui| dock::show(ui, stage, out));
    }
    if is_editing && screen != Screen::Upright {
        toolbar::show(ui, stage, out);
    }
    if is_editing && screen.is_small() {
        tips::strip(ui, stage, out);
    }
    let sheet = screen.sheet(ui, "inspector", SHEET_SHARE);
    if is_editing && screen == Screen::Large {
        sheet.frame(frame).show(ui, |ui| inspector::show(ui, stage, out));
    } else if is_editing && view.is_inspector_open {
        sheet.frame(tight).show(ui, |ui| inspector::show(ui, stage, out));
    } else if screen.is_small() && view.is_dock_open && stage.layout != Layout::Lesson {
        sheet.frame(tight).show(ui, |ui| dock::show(ui, stage, out));
    } else if screen.is_small() && view.is_dock_open && stage.impact().is_none() {
        let strip = Screen::Upright.sheet(ui, "lesson dock", LESSON_DOCK_SHARE);
        strip.frame(tight).show(ui, |ui| dock::strip(ui, stage, out));
    }
}
