//! The list of lessons, with the student's name and progress.

use std::path::PathBuf;

use egui::{
    Align2, CentralPanel, FontId, Rect, Response, RichText, ScrollArea, Sense, StrokeKind, Ui,
    Vec2, vec2,
};

use super::clicks::clicked_once;
use super::logbook::Logbook;
use super::record::{LessonRecord, Mark};
use super::style::paint_mark;
use crate::app::platform::{files, page};
use crate::app::ui::{Theme, ask, fonts, icons, widgets};
use crate::lesson::Lesson;
use crate::scene::catalogue::{LESSONS, TRACKS};

const CARD: Vec2 = vec2(310.0, 84.0);
const GAP: f32 = 10.0;

pub enum Choice {
    BuiltIn(Box<Lesson>),
    /// A file that was opened before.
    File(PathBuf),
    OtherFile,
    SaveAnswers,
    CopyAnswers,
}

pub struct LessonList {
    lessons: Vec<Lesson>,
    is_asking_to_clear: bool,
}

impl Default for LessonList {
    fn default() -> Self {
        let lessons = LESSONS.iter().filter_map(|built_in| Lesson::built_in(built_in).ok());
        Self { lessons: lessons.collect(), is_asking_to_clear: false }
    }
}

impl LessonList {
    pub fn show(&mut self, ui: &mut Ui, theme: &Theme, logbook: &mut Logbook) -> Option<Choice> {
        let mut choice = None;
        CentralPanel::default().frame(egui::Frame::new().fill(theme.canvas)).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                let room = ui.available_width() - 48.0 + GAP;
                let columns = (room / 270.0).clamp(1.0, 4.0).floor();
                let card = vec2((room / columns - GAP).min(CARD.x).floor(), CARD.y);
                let margin = (ui.available_width() - columns * (card.x + GAP) + GAP) / 2.0;
                let column = ui.max_rect().shrink2(vec2(margin - 0.5, 0.0));
                ui.scope_builder(egui::UiBuilder::new().max_rect(column), |ui| {
                    choice =
                        self.heading(ui, theme, logbook).or(self.cards(ui, theme, card, logbook));
                });
            });
        });
        if self.is_asking_to_clear {
            let words = [
                "Start as a new student?",
                "The name and every answer on this computer will be forgotten.",
            ];
            let answers = [(false, "Save the answers first…"), (true, "Forget them")];
            if let Some(answer) = ask(ui.ctx(), theme, words, &answers) {
                self.is_asking_to_clear = false;
                match answer {
                    Some(true) => logbook.clear(),
                    Some(false) => choice = Some(Choice::SaveAnswers),
                    None => {}
                }
            }
        }
        choice
    }

    fn heading(&mut self, ui: &mut Ui, theme: &Theme, logbook: &mut Logbook) -> Option<Choice> {
        let mut choice = None;
        ui.add_space(14.0);
        ui.horizontal(|ui| {
            ui.label(RichText::new("Lessons").font(fonts::bold(22.0)));
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                if ui.button(format!("{} Open a lesson file…", icons::FOLDER_OPEN)).clicked() {
                    choice = Some(Choice::OtherFile);
                }
            });
        });
        ui.horizontal_wrapped(|ui| {
            let (id, student) =
                (egui::Id::unique(("student", logbook.pages().turn)), &logbook.pages().student);
            if let Some(name) = widgets::text_field(ui, id, student, 190.0, "Your name") {
                logbook.change(|pages| pages.student = name.trim().into());
            }
            let save = ui.button("Save my answers…").on_hover_text("A CSV to hand to your teacher");
            if save.clicked() {
                choice = Some(Choice::SaveAnswers);
            }
            // The page around a frame may block downloads.
            if page::is_in_a_frame() && ui.button("Copy my answers").clicked() {
                choice = Some(Choice::CopyAnswers);
            }
            self.is_asking_to_clear |= ui.button("New student…").clicked();
            if !files::ARE_ON_DISK && logbook.has_unsaved_answers() {
                let prompt = "Save your answers before you go: a browser may erase them.";
                ui.colored_label(theme.warning, format!("{} {prompt}", icons::WARNING));
            }
        });
        choice
    }

    fn cards(
        &self,
        ui: &mut Ui,
        theme: &Theme,
        size: Vec2,
        logbook: &mut Logbook,
    ) -> Option<Choice> {
        let (mut choice, mut lessons) = (None, self.lessons.iter());
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        let own: Vec<_> = logbook
            .pages()
            .lessons
            .iter()
            .filter(|it| it.is_listed && it.path.is_some())
            .cloned()
            .collect();
        if !own.is_empty() {
            widgets::section(
                ui,
                if files::ARE_ON_DISK { "From files" } else { "From files and links" },
            );
            ui.horizontal_wrapped(|ui| {
                for (place, mut record) in own.iter().cloned().enumerate() {
                    let namesakes = |all: &[LessonRecord]| {
                        all.iter().filter(|it| it.title == record.title).count()
                    };
                    if let (number, count @ 2..) = (namesakes(&own[..=place]), namesakes(&own)) {
                        record.summary =
                            format!("No. {number} of {count} with this title. {}", record.summary);
                    }
                    let (response, path) = (
                        card(ui, theme, size, icons::FILE, &record),
                        record.path.clone().unwrap_or_default(),
                    );
                    response.context_menu(|ui| {
                        if ui.button("Take it off the list").clicked() {
                            logbook.change(|pages| {
                                let stored = pages.record_mut(&record.name, &record.path);
                                stored.into_iter().for_each(|stored| stored.is_listed = false);
                            });
                        }
                    });
                    let origin = match files::ARE_ON_DISK {
                        true => path.display().to_string(),
                        false => format!("{}, version {}", record.name, record.version),
                    };
                    if clicked_once(&response.on_hover_text(origin)) {
                        choice = Some(Choice::File(path));
                    }
                }
            });
        }
        for (track, count) in TRACKS {
            widgets::section(ui, track);
            ui.horizontal_wrapped(|ui| {
                for (number, lesson) in (1..=count).zip(&mut lessons) {
                    let record = LessonRecord::of(lesson, logbook.record(&lesson.name, &None));
                    if clicked_once(&card(ui, theme, size, &number.to_string(), &record)) {
                        choice = Some(Choice::BuiltIn(lesson.clone().into()));
                    }
                }
            });
        }
        ui.add_space(18.0);
        choice
    }
}

fn card(ui: &mut Ui, theme: &Theme, size: Vec2, badge: &str, lesson: &LessonRecord) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    if response.gained_focus() {
        response.scroll_to_me(None);
    }
    let (painter, lit) = (ui.painter(), response.hovered() || response.has_focus());
    let (fill, edge) = if lit { (theme.raised, theme.accent) } else { (theme.panel, theme.border) };
    painter.rect(rect, 8, fill, (1.0, edge), StrokeKind::Inside);
    let is_passed = lesson.marks().all(|mark| matches!(mark, Some(Mark::Passed | Mark::Written)));
    let (badge, colour) =
        if is_passed { (icons::CHECK, theme.good) } else { (badge, theme.accent) };
    let centre = rect.left_center() + vec2(26.0, -3.0);
    painter.circle_filled(centre, 14.0, colour.gamma_multiply(0.12));
    painter.text(centre, Align2::CENTER_CENTER, badge, fonts::bold(13.0), colour);

    let width = size.x - 62.0;
    let [title, summary] = [
        (&lesson.title, fonts::bold(13.5), theme.text, 1),
        (&lesson.summary, FontId::proportional(12.0), theme.muted, 2),
    ]
    .map(|(text, font, colour, rows)| {
        let mut job = egui::text::LayoutJob::simple(text.clone(), font, colour, width);
        job.wrap.max_rows = rows;
        painter.layout_job(job)
    });
    painter.galley(rect.min + vec2(52.0, 11.0), title, theme.text);
    painter.galley(rect.min + vec2(52.0, 31.0), summary, theme.muted);
    let each = (width / lesson.steps.len() as f32).min(26.0);
    for (k, mark) in lesson.marks().enumerate() {
        let corner = rect.left_bottom() + vec2(52.0 + each * k as f32, -15.0);
        paint_mark(ui, Rect::from_min_size(corner, vec2(each * 0.87, 5.0)), mark, theme);
    }
    response.on_hover_cursor(egui::CursorIcon::PointingHand)
}
