//! What a scene says about itself, and its things to try.

use egui::{Align, Layout, RichText, Ui};

use crate::app::platform::files;
use crate::app::sandbox::command::{Commands, Look, Request};
use crate::app::sandbox::stage::Stage;
use crate::app::ui::{fonts, icons, widgets};

const LONGEST_SUMMARY: usize = 600;

/// For a scene that has none of its own.
const USUAL_TIPS: [&str; 3] = [
    "*Drag a body* while time is stopped to change where it starts. While time runs, you can throw it.",
    "*Press N* to jump to the next impact and see it worked out.",
    "*Press Home* to go back to the start.",
];
/// One more, where there is a file that the window can follow.
const FILE_TIP: &str = "*Edit the file* in any editor. The window follows as you save it.";

fn tips(stage: Stage<'_>) -> Vec<&str> {
    let has_file = files::ARE_ON_DISK && stage.document.path.is_some();
    match &stage.document.start.scene.about().tips[..] {
        [] => USUAL_TIPS.into_iter().chain(has_file.then_some(FILE_TIP)).collect(),
        own => own.iter().map(String::as_str).collect(),
    }
}

/// The whole introduction, while nothing is selected.
pub fn all(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let (scene, theme) = (&stage.document.start.scene, stage.theme);
    ui.add_space(6.0);
    let title = scene.about().title.clone().unwrap_or_else(|| stage.document.title());
    ui.label(RichText::new(title).font(fonts::bold(15.0)));
    let summary: String = scene.summary().chars().take(LONGEST_SUMMARY).collect();
    if !summary.is_empty() {
        ui.label(fonts::marked_up(&summary, 13.0, theme.muted));
    }
    widgets::section(ui, "Things to try");
    for tip in tips(stage) {
        ui.label(fonts::marked_up(tip, 13.0, theme.text));
    }
    ui.add_space(8.0);
    out.offer(
        ui.button(format!("{} More scenes", icons::IMAGE)).clicked().then_some(Request::Gallery),
    );
    ui.label(RichText::new("Click a body to inspect it. F1 lists every key.").small().weak());
}

/// One tip at a time, under a selection's fields.
pub fn one(ui: &mut Ui, stage: Stage, out: &mut Commands) {
    let tips = tips(stage);
    let place = stage.view.tip % tips.len();
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.horizontal(|ui| {
        let title = format!("{} Tip {} of {}", icons::LIGHTBULB, place + 1, tips.len());
        ui.label(RichText::new(title).small().weak());
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let next = ui.add(egui::Button::selectable(false, RichText::new("next").small()));
            out.offer(next.clicked().then_some(Look::Tip(place + 1)));
        });
    });
    ui.label(fonts::marked_up(tips[place], 12.5, stage.theme.text));
}
