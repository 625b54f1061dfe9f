//! The inspector: the selection, the tool in hand or the scene's tips; and the world's settings.

use egui::{Align, Layout, Margin, Panel, ScrollArea, Ui};

use super::{body, pair, part, tips, tools, world};
use crate::app::sandbox::command::{Commands, Look};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::{Tab, Tool};
use crate::app::ui::{icons, widgets};

pub fn show(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (tab, has_selection) =
        (stage.view.tab, !stage.sight.selected.is_empty() || stage.sight.part.is_some());
    let is_introducing = !has_selection && stage.view.tools.active == Tool::Select;
    let first = match (has_selection, is_introducing) {
        (true, _) => "Selection",
        (_, true) => "Scene",
        _ => "Tool",
    };
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let close =
                stage.is_small().then(|| widgets::icon_button(ui, icons::X, false, "Close"));
            out.offer(close.filter(egui::Response::clicked).map(|_| Look::CloseInspector));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let tabs = [(Tab::Selection, first), (Tab::World, "World")];
                out.offer(widgets::tabs(ui, tab, &tabs).map(Look::Tab));
            });
        });
    });
    // A small screen has the tip over the canvas.
    if tab == Tab::Selection && !is_introducing && !stage.is_small() && tips::has_any_left(stage) {
        let frame = egui::Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
        Panel::bottom("tip").resizable(false).frame(frame).show(ui, |ui| tips::one(ui, stage, out));
    }
    ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
    let area = ScrollArea::vertical().id_salt((tab as u8, stage.view.rig.is_close_up()));
    area.min_scrolled_height(0.0).auto_shrink(false).show(ui, |ui| match tab {
        Tab::Selection if let Some(part) = &stage.sight.part => part::show(ui, stage, part, out),
        Tab::Selection if has_selection && stage.view.rig.is_close_up() => {
            pair::close_up(ui, stage, out)
        }
        Tab::Selection if has_selection => {
            body::show(ui, stage, out);
            pair::when_near(ui, stage);
        }
        Tab::Selection if is_introducing => tips::all(ui, stage, out),
        Tab::Selection => tools::settings(ui, stage, out),
        Tab::World => world::show(ui, stage, out),
    });
}
