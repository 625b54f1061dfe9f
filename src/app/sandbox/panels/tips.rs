//! What a scene says about itself, and its things to try.

use egui::{Align, Layout, Margin, Panel, RichText, Ui};

use crate::app::sandbox::command::{Commands, Look, Request};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::tips::Tip;
use crate::app::ui::{fonts, icons, widgets};

const LONGEST_SUMMARY: usize = 600;
const TEXT: f32 = 13.0;

/// The scene's tips, and the place of the one to try next.
fn tips(stage: Stage) -> (Vec<Tip>, Option<usize>) {
    let tips = stage.view.tips.tips(stage.document, stage.view.is_touched);
    let current = stage.view.tips.current(&tips);
    (tips, current)
}

pub fn has_any_left(stage: Stage) -> bool {
    tips(stage).1.is_some()
}

/// The whole introduction, while nothing is selected. What has been done is ticked off.
pub fn all(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (scene, theme) = (&stage.document.start.scene, stage.theme);
    ui.add_space(6.0);
    let title = scene.about().title.clone().unwrap_or_else(|| stage.document.title());
    ui.label(RichText::new(title).font(fonts::bold(15.0)));
    let summary: String = scene.summary().chars().take(LONGEST_SUMMARY).collect();
    if !summary.is_empty() {
        ui.label(fonts::marked_up(&summary, TEXT, theme.muted));
    }
    widgets::section(ui, "Things to try");
    let (tips, current) = tips(stage);
    for (place, tip) in tips.iter().enumerate() {
        let (icon, mark, text) = match tip.is_done {
            true => (icons::CHECK, theme.good, theme.muted),
            false if Some(place) == current => (icons::CARET_RIGHT, theme.accent, theme.text),
            false => ("", theme.muted, theme.muted),
        };
        let frame = egui::Frame::new().inner_margin(Margin { left: 20, ..Margin::ZERO });
        let rect =
            frame.show(ui, |ui| ui.label(fonts::marked_up(&tip.text, TEXT, text))).response.rect;
        ui.painter().text(rect.min, egui::Align2::LEFT_TOP, icon, fonts::icon(15.0), mark);
    }
    ui.add_space(8.0);
    out.offer(
        ui.button(format!("{} More scenes", icons::IMAGE)).clicked().then_some(Request::Gallery),
    );
}

/// The tip to try next, with the buttons that pass over it, or over them all.
pub fn one(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (tips, Some(place)) = tips(stage) else { return };
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if stage.is_small() {
                let close = widgets::icon_button(ui, icons::X, false, "No more tips");
                out.offer(close.clicked().then_some(Look::PassTips(tips.len())));
            }
            let next = widgets::icon_button(ui, icons::CARET_RIGHT, false, "The next tip");
            out.offer(next.clicked().then_some(Look::PassTips(place + 1)));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
                ui.label(fonts::marked_up(&tips[place].text, 12.5, stage.theme.text));
            });
        });
    });
}

/// That tip in a strip over the canvas, for a screen that has no inspector in view.
pub fn strip(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    if has_any_left(stage) {
        let frame = stage.theme.side_panel().fill(stage.theme.raised);
        let frame = frame.inner_margin(Margin { left: 12, right: 2, top: 2, bottom: 2 });
        Panel::top("tip strip").resizable(false).frame(frame).show(ui, |ui| one(ui, stage, out));
    }
}
