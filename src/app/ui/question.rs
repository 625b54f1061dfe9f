//! Dialogs, and asking one question: in a dialog, or in a strip.

use super::screen::Screen;
use super::theme::Theme;
use super::widgets;

/// Points that a dialog leaves free at each side of the screen.
const BORDER: f32 = 8.0;

/// A card that blocks the rest of the window. Its contents are `width` points wide where there is
/// room, and they scroll where the screen is too low for them.
pub fn dialog<T>(
    context: &egui::Context,
    theme: &Theme,
    (name, width): (&str, f32),
    contents: impl FnOnce(&mut egui::Ui) -> T,
) -> egui::ModalResponse<T> {
    let frame = theme.card().inner_margin(if Screen::of(context).is_small() { 12 } else { 18 });
    let room = context.content_rect().shrink(BORDER).size() - frame.total_margin().sum();
    egui::Modal::new(egui::Id::unique(name)).frame(frame).show(context, |ui| {
        ui.set_width(width.min(room.x));
        widgets::scrolled_past(ui, room.y, contents)
    })
}

/// Shows it, and returns `Some` once it is closed: with the answer, or with `None` for Cancel.
/// The first answer has the focus, so it must be one that loses nothing.
pub fn ask<T: Copy>(
    context: &egui::Context,
    theme: &Theme,
    [title, text]: [&str; 2],
    answers: &[(T, &str)],
) -> Option<Option<T>> {
    let modal = dialog(context, theme, ("question", 400.0), |ui| {
        ui.heading(title);
        ui.label(text);
        ui.add_space(8.0);
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            for (place, &(answer, label)) in answers.iter().enumerate() {
                let button = if place == 0 {
                    widgets::primary_button(ui, theme, label)
                } else {
                    ui.button(label)
                };
                if ui.memory(|memory| memory.focused().is_none()) {
                    button.request_focus();
                }
                chosen = chosen.or(button.clicked().then_some(answer));
            }
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        chosen
    });
    (modal.inner.is_some() || modal.should_close()).then_some(modal.inner)
}

/// Offers some answers in a tinted strip under the menu, which blocks nothing. Of several answers,
/// the first is the one that most people want.
pub fn strip<T: Copy>(
    ui: &mut egui::Ui,
    theme: &Theme,
    (name, tint): (&str, egui::Color32),
    text: &str,
    answers: &[(T, &str)],
) -> Option<T> {
    let frame = theme.side_panel().fill(theme.panel.lerp_to_gamma(tint, 0.14));
    let panel = egui::Panel::top(egui::Id::unique(("strip", name)));
    let contents = |ui: &mut egui::Ui| {
        ui.label(text);
        let mut chosen = None;
        for (place, &(answer, label)) in answers.iter().enumerate() {
            let button = if place == 0 && answers.len() > 1 {
                widgets::primary_button(ui, theme, label)
            } else {
                ui.button(label)
            };
            chosen = chosen.or(button.clicked().then_some(answer));
        }
        chosen
    };
    let panel = panel.frame(frame.inner_margin(egui::Margin::symmetric(14, 5)));
    panel.show(ui, |ui| ui.horizontal_wrapped(contents).inner).inner
}
