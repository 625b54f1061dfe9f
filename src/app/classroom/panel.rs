//! The panel that leads a student through a step. The question stays put, and the rest scrolls; on a
//! small screen, all of it does.

use egui::{Align, Label, Layout, Margin, Panel, Rect, RichText, ScrollArea, Sense, Ui, vec2};

use super::clicks::clicked_once;
use super::lesson::Classroom;
use super::request::LessonRequest;
use super::step;
use super::style::{TEXT_SIZE, paint_mark, paragraphs};
use crate::app::ui::{Screen, Theme, fonts, icons, widgets};

/// The panel takes this share of the window's width, within these bounds in points.
const SHARE: f32 = 0.31;
const WIDTHS: [f32; 2] = [270.0, 370.0];
/// The most of the panel's height that the question takes before it too scrolls.
const QUESTION_SHARE: f32 = 0.5;

pub fn show(ui: &mut Ui, classroom: &Classroom, theme: &Theme) -> Vec<LessonRequest> {
    let mut out = Vec::new();
    let width = (ui.available_width() * SHARE).clamp(WIDTHS[0], WIDTHS[1]).round();
    let is_small = Screen::of(ui.ctx()).is_small();
    let frame =
        theme.side_panel().inner_margin(Margin::symmetric(12, if is_small { 5 } else { 9 }));
    let contents = |ui: &mut Ui| {
        match is_small {
            true => thin_heading(ui, classroom, theme),
            false => heading(ui, classroom, theme, &mut out),
        }
        let footer = Panel::bottom("lesson buttons")
            .frame(egui::Frame::new())
            .show_separator_line(false)
            .resizable(false);
        footer.show(ui, |ui| buttons(ui, classroom, theme, &mut out));
        ui.spacing_mut().scroll = egui::style::ScrollStyle::thin();
        // What was typed in a field is remembered under this id, so no other student sees it.
        ui.push_id(classroom.place(), |ui| {
            let question = |ui: &mut Ui| paragraphs(ui, &classroom.wording.text, TEXT_SIZE, theme);
            let scrolled = || ScrollArea::vertical().min_scrolled_height(0.0);
            if !is_small {
                let most = ui.available_height() * QUESTION_SHARE;
                scrolled().id_salt("question").max_height(most).show(ui, question);
            }
            scrolled().auto_shrink(false).show(ui, |ui| {
                if is_small {
                    question(ui);
                }
                step::show(ui, classroom, theme, &mut out);
            });
        });
    };
    let panel = match Screen::of(ui.ctx()) {
        screen @ Screen::Upright => {
            // It gives way to an impact's card, and to a table or a plot.
            let sandbox = &classroom.sandbox;
            let is_shared = sandbox.shows_an_impact() || sandbox.state.view.shows_dock();
            screen.sheet(ui, "lesson", if is_shared { 0.4 } else { 0.5 })
        }
        _ => Panel::left("lesson").resizable(false).exact_size(width),
    };
    panel.frame(frame).show(ui, contents);
    out
}

/// Stands in for the lab, which would give the answer away.
pub fn closed_lab(ui: &mut Ui, theme: &Theme) {
    egui::CentralPanel::default().frame(egui::Frame::new().fill(theme.canvas)).show(ui, |ui| {
        ui.vertical_centered(|ui| {
            ui.add_space(ui.available_height() * 0.4);
            ui.label(RichText::new(icons::FLASK).font(fonts::icon(40.0)).weak());
            ui.label(RichText::new("The lab opens once you have predicted.").size(15.0).weak());
        });
    });
}

fn heading(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<LessonRequest>) {
    ui.label(RichText::new(&classroom.record.title).font(fonts::bold(16.0)));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.spacing_mut().interact_size.y = 14.0;
        let back = ui.link(RichText::new(format!("{} All lessons", icons::CARET_LEFT)).size(12.0));
        out.extend(clicked_once(&back).then_some(LessonRequest::Leave));
        ui.add_space(8.0);
        let count = classroom.record.steps.len();
        let width = ((ui.available_width() - 44.0) / count as f32 - 3.0).max(1.0);
        for (step, mark) in classroom.record.marks().enumerate() {
            let (rect, response) = ui.allocate_exact_size(vec2(width, 14.0), Sense::CLICK);
            paint_step(ui, rect, classroom, step, theme);
            let response = response.on_hover_text(match mark {
                Some(mark) => format!("Step {}: {}", step + 1, mark.name()),
                None => format!("Step {}", step + 1),
            });
            out.extend(response.clicked().then_some(LessonRequest::Begin(step)));
        }
        ui.add_space(4.0);
        ui.label(RichText::new(format!("{} of {count}", classroom.step + 1)).small().weak());
    });
}

/// One line, with nothing to press. The buttons below do all that a finger needs.
fn thin_heading(ui: &mut Ui, classroom: &Classroom, theme: &Theme) {
    let count = classroom.record.steps.len();
    let line = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        ui.label(RichText::new(format!("{} of {count}", classroom.step + 1)).small().weak());
        let width = (0.3 * ui.available_width() / count as f32 - 3.0).clamp(1.0, 18.0);
        let room = vec2((width + 3.0) * count as f32, 14.0);
        let (bar, _) = ui.allocate_exact_size(room, Sense::hover());
        for step in 0..count {
            let corner = bar.min + vec2((width + 3.0) * step as f32, 0.0);
            paint_step(
                ui,
                Rect::from_min_size(corner, vec2(width, room.y)),
                classroom,
                step,
                theme,
            );
        }
        let title = RichText::new(&classroom.record.title).font(fonts::bold(13.0));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add(Label::new(title).truncate())
        });
    };
    ui.allocate_ui_with_layout(
        vec2(ui.available_width(), 18.0),
        Layout::right_to_left(Align::Center),
        line,
    );
}

/// The step on show is thicker than the others.
fn paint_step(ui: &Ui, room: Rect, classroom: &Classroom, step: usize, theme: &Theme) {
    let (is_current, mark) = (step == classroom.step, classroom.record.steps[step].first_mark);
    let bar = room.shrink2(vec2(0.0, if is_current { 2.5 } else { 4.5 }));
    paint_mark(ui, bar, mark, theme);
    if is_current && mark.is_none() {
        ui.painter().rect_filled(bar, 2, theme.accent);
    }
}

fn buttons(ui: &mut Ui, classroom: &Classroom, theme: &Theme, out: &mut Vec<LessonRequest>) {
    let hints = classroom.has_a_hint_left();
    let can_help = !classroom.awaits_prediction() && (hints || classroom.can_show_solution());
    let is_last = classroom.step + 1 == classroom.record.steps.len();
    let (is_small, side) = (Screen::of(ui.ctx()).is_small(), widgets::row_height(ui, 0.0));
    let button = |text| egui::Button::new(text).min_size(vec2(side, side));
    ui.add_space(if is_small { 3.0 } else { 6.0 });
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = if is_small { 2.0 } else { 5.0 };
        if is_small {
            ui.spacing_mut().button_padding.x = 6.0;
            let list = ui.add(button(icons::DOTS_NINE)).on_hover_text("All lessons");
            out.extend(clicked_once(&list).then_some(LessonRequest::Leave));
        }
        let back = ui.add_enabled(classroom.step > 0, button(icons::CARET_LEFT));
        out.extend(
            back.on_hover_text("The step before (Page Up)")
                .clicked()
                .then_some(LessonRequest::Turn(false)),
        );
        let again =
            ui.add(button(icons::ARROW_COUNTER_CLOCKWISE)).on_hover_text("Start this step again");
        out.extend(again.clicked().then_some(LessonRequest::StartAgain));
        if can_help {
            let help = ui.add(button(if hints { "Hint" } else { "Show me" })).on_hover_text("H");
            out.extend(clicked_once(&help).then_some(LessonRequest::Help));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let next = match classroom.round().outcome {
                Some(_) if !classroom.awaits_sentence() => {
                    widgets::primary_button(ui, theme, if is_last { "Finish" } else { "Next" })
                }
                _ => ui.add(button("Skip")),
            };
            out.extend(
                clicked_once(&next.on_hover_text("Page Down")).then_some(LessonRequest::Turn(true)),
            );
        });
    });
}
