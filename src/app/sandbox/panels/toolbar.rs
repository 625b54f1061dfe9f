//! The toolbar: the four tools that everyone needs, and a menu of the rest.

use egui::{Align, Button, Layout, Margin, Panel, Ui};

use crate::app::sandbox::command::{Commands, Look};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::{Snapping, Tab, Tool};
use crate::app::ui::{Screen, icons, widgets};

/// Each tool's icon, name and key. The first few have buttons of their own.
const TOOLS: [(Tool, &str, &str, &str); 10] = [
    (Tool::Select, icons::CURSOR, "Select, drag and throw", "V"),
    (Tool::Circle, icons::CIRCLE, "Add a circle", "C"),
    (Tool::Rect, icons::RECTANGLE, "Add a rectangle", "R"),
    (Tool::Track, icons::TRACK, "Draw a track", "D"),
    (Tool::Segment, icons::SEGMENT, "Segment", "W"),
    (Tool::Capsule, icons::CAPSULE, "Capsule", "U"),
    (Tool::Polygon, icons::POLYGON, "Polygon", "P"),
    (Tool::Scatter, icons::DOTS_NINE, "Scatter many", "S"),
    (Tool::Join, icons::LINK, "Join: rope, rod, spring…", "J"),
    (Tool::Push, icons::ARROW_FAT_LINES_RIGHT, "Push or burst", "K"),
];
const IN_FRONT: usize = 4;

pub fn show(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let frame = stage.theme.side_panel();
    if stage.view.screen == Screen::Upright {
        let panel = Panel::bottom("tool row").resizable(false).show_separator_line(false);
        panel.frame(frame.inner_margin(Margin::symmetric(8, 4))).show(ui, |ui| {
            ui.horizontal(|ui| {
                tools(ui, stage, out);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| details(ui, stage, out));
            });
        });
    } else {
        let margin = if stage.is_small() { 2 } else { 7 };
        let panel = Panel::left("tools").resizable(false).exact_size(44.0);
        panel.frame(frame.inner_margin(margin)).show(ui, |ui| {
            tools(ui, stage, out);
            if stage.is_small() {
                details(ui, stage, out);
            }
        });
    }
}

fn tools(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (active, (front, rest)) = (stage.view.tools.active, TOOLS.split_at(IN_FRONT));
    ui.spacing_mut().item_spacing = egui::Vec2::splat(if stage.is_small() { 2.0 } else { 4.0 });
    for &(tool, icon, name, key) in front {
        let button = widgets::icon_button(ui, icon, active == tool, &format!("{name} ({key})"));
        out.offer(button.clicked().then_some(Look::Tool(tool)));
    }
    // One of the rest stands in the menu's button while it is in hand.
    let in_hand = rest.iter().find(|(tool, ..)| *tool == active);
    let icon = in_hand.map_or(icons::DOTS_THREE, |&(_, icon, ..)| icon);
    let more = widgets::icon_button(ui, icon, in_hand.is_some(), "More tools");
    egui::Popup::menu(&more).show(|ui| {
        widgets::menu_items(ui, 230.0, |ui| {
            for &(tool, icon, name, key) in rest {
                let key = widgets::by_hand(ui.ctx(), key, "");
                let item = Button::selectable(active == tool, format!("{icon}  {name}"));
                out.offer(ui.add(item.shortcut_text(key)).clicked().then_some(Look::Tool(tool)));
            }
            ui.separator();
            let Snapping { grid, angles } = stage.view.snapping;
            let to_grid = widgets::tick(ui, grid, "Snap to the grid", "G");
            out.offer(to_grid.map(|grid| Look::Snap(Snapping { grid, angles })));
            let to_angles = widgets::tick(ui, angles, "Snap angles to 15°", "A");
            out.offer(to_angles.map(|angles| Look::Snap(Snapping { grid, angles })));
        });
    });
}

/// The button that opens the inspector's sheet, at the selection or the tool if there is one.
fn details(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (view, is_open) = (stage.view, stage.view.is_inspector_open);
    let button = match view.screen {
        Screen::Upright => {
            ui.add(Button::selectable(is_open, format!("{} Settings", icons::SLIDERS)))
        }
        _ => widgets::icon_button(ui, icons::SLIDERS, is_open, "Settings"),
    };
    let is_idle = stage.sight.selected.is_empty()
        && stage.sight.part.is_none()
        && view.tools.active == Tool::Select;
    let open = Look::Tab(if is_idle { Tab::World } else { Tab::Selection });
    out.offer(button.clicked().then_some(if is_open { Look::CloseInspector } else { open }));
}
