//! The list of lessons.

use std::collections::BTreeSet;

use egui::{Align2, CentralPanel, FontId, RichText, ScrollArea, Sense, StrokeKind, Ui, vec2};

use crate::app::ui::{Theme, fonts, icons};
use crate::lesson::Lesson;
use crate::scene::catalogue::LESSONS;

/// Each group's title, and the index of its first lesson.
const GROUPS: [(&str, usize); 3] =
    [("Finding contact", 0), ("Floating point", 6), ("Making things bounce", 8)];
const CARD: egui::Vec2 = vec2(310.0, 88.0);

pub enum Choice {
    BuiltIn(Box<Lesson>),
    File,
}

pub struct LessonList {
    lessons: Vec<(Lesson, String)>,
    /// The titles of the lessons that have been gone through.
    pub finished: BTreeSet<String>,
}

impl Default for LessonList {
    fn default() -> Self {
        let lessons = LESSONS
            .iter()
            .filter_map(|built_in| Some((Lesson::parse(built_in.text).ok()?, built_in.summary())));
        Self { lessons: lessons.collect(), finished: BTreeSet::new() }
    }
}

impl LessonList {
    pub fn show(&self, ui: &mut Ui, theme: &Theme) -> Option<Choice> {
        let mut choice = None;
        CentralPanel::default().frame(egui::Frame::new().fill(theme.canvas)).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let columns = ((ui.available_width() - 48.0) / 280.0).clamp(1.0, 3.0).floor();
                let card = vec2(
                    ((ui.available_width() - 48.0 + 10.0) / columns - 10.0).min(CARD.x),
                    CARD.y,
                );
                let margin = (ui.available_width() - columns * (card.x + 10.0) + 10.0) / 2.0;
                let column = ui.max_rect().shrink2(vec2(margin - 0.5, 0.0));
                ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                    choice = self.contents(ui, theme, card)
                });
            });
        });
        choice
    }

    fn contents(&self, ui: &mut Ui, theme: &Theme, size: egui::Vec2) -> Option<Choice> {
        let mut choice = None;
        ui.add_space(18.0);
        ui.horizontal(|ui| {
            ui.label(RichText::new("Lessons").font(fonts::bold(22.0)));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button(format!("{} Open a lesson file…", icons::FOLDER_OPEN)).clicked() {
                    choice = Some(Choice::File);
                }
            });
        });
        ui.label(RichText::new("Predict, try, and see why. Each takes about five minutes, and the simulation checks every step.").weak());
        ui.spacing_mut().item_spacing = vec2(10.0, 10.0);
        for (group, &(title, first)) in GROUPS.iter().enumerate() {
            crate::app::ui::widgets::section(ui, title);
            let end = GROUPS.get(group + 1).map_or(self.lessons.len(), |next| next.1);
            ui.horizontal_wrapped(|ui| {
                for (index, (lesson, summary)) in
                    self.lessons.iter().enumerate().take(end).skip(first)
                {
                    let mark = if self.finished.contains(&lesson.title) {
                        icons::CHECK.into()
                    } else {
                        (index + 1).to_string()
                    };
                    if card(ui, theme, size, &mark, &lesson.title, summary) {
                        choice = Some(Choice::BuiltIn(lesson.clone().into()));
                    }
                }
            });
        }
        ui.add_space(18.0);
        choice
    }
}

/// Returns whether it was chosen.
fn card(
    ui: &mut Ui,
    theme: &Theme,
    size: egui::Vec2,
    mark: &str,
    title: &str,
    summary: &str,
) -> bool {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    let (painter, lit) = (ui.painter(), response.hovered() || response.has_focus());
    painter.rect(
        rect,
        8,
        if lit { theme.raised } else { theme.panel },
        (1.0, if lit { theme.accent } else { theme.border }),
        StrokeKind::Inside,
    );
    let badge = rect.left_center() + vec2(26.0, 0.0);
    painter.circle_filled(badge, 14.0, theme.accent.gamma_multiply(0.16));
    painter.text(badge, Align2::CENTER_CENTER, mark, fonts::bold(13.0), theme.accent);
    let width = size.x - 62.0;
    let title = painter.layout(title.into(), fonts::bold(13.5), theme.text, width);
    let summary = painter.layout(summary.into(), FontId::proportional(12.0), theme.muted, width);
    let top = rect.left_center() + vec2(52.0, -(title.size().y + 3.0 + summary.size().y) / 2.0);
    painter.galley(top + vec2(0.0, title.size().y + 3.0), summary, theme.muted);
    painter.galley(top, title, theme.text);
    response.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}
