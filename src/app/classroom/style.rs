//! How a lesson's words and marks are shown.

use egui::{Align, Color32, Rect, Ui};

use super::record::Mark;
use crate::app::ui::{Theme, fonts, icons};

pub const TEXT_SIZE: f32 = 14.0;

/// A step's icon and colour. Only one that was passed at the first attempt is green.
pub fn look_of(mark: Mark, theme: &Theme) -> (&'static str, Color32) {
    match mark {
        Mark::Passed => (icons::CHECK_CIRCLE, theme.good),
        Mark::Written => (icons::FILE, theme.accent),
        Mark::PassedLater => (icons::CHECK, theme.warning),
        Mark::Mispredicted => (icons::X_CIRCLE, theme.error),
        Mark::Shown => (icons::EYE, theme.muted),
    }
}

/// A step's part of a bar of progress.
pub fn paint_mark(ui: &Ui, rect: Rect, mark: Option<Mark>, theme: &Theme) {
    let colour = mark.map_or(theme.hovered, |mark| look_of(mark, theme).1);
    // How full it is tells the marks apart without their colours.
    let share = match mark {
        Some(Mark::Mispredicted | Mark::Shown) => 0.0,
        Some(Mark::PassedLater) => 0.5,
        Some(Mark::Passed | Mark::Written) | None => 1.0,
    };
    ui.painter().rect_filled(rect.with_max_x(rect.left() + share * rect.width()), 2, colour);
    ui.painter().rect_stroke(rect, 2, (1.2, colour), egui::StrokeKind::Inside);
}

pub fn paragraphs(ui: &mut Ui, text: &str, size: f32, theme: &Theme) {
    for paragraph in text.split("\n\n").filter(|paragraph| !paragraph.is_empty()) {
        ui.label(fonts::marked_up(paragraph, size, theme.text));
    }
}

/// Scrolls something into view when `news` changes, as it would appear out of sight in a small window.
/// What is too tall shows its top.
pub fn reveal(ui: &Ui, name: &str, news: egui::Id, shown: Option<Rect>) {
    let id = ui.scope_id().with(name);
    if ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or(id, news), news)) != news
        && let Some(rect) = shown
    {
        ui.scroll_to_rect(rect, (rect.height() > ui.clip_rect().height()).then_some(Align::TOP));
    }
}
