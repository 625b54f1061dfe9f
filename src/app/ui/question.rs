//! A dialog that asks one question.

use super::theme::Theme;
use super::widgets;

/// Shows it, and returns `Some` once it is closed: with the answer, or with `None` for Cancel.
/// The first answer has the focus, so it must be one that loses nothing.
pub fn ask<T: Copy>(
    context: &egui::Context,
    theme: &Theme,
    [title, text]: [&str; 2],
    answers: &[(T, &str)],
) -> Option<Option<T>> {
    let modal = egui::Modal::new(egui::Id::unique("question")).frame(theme.card().inner_margin(18));
    let modal = modal.show(context, |ui| {
        ui.set_width(400.0);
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
