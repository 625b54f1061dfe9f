//! The window: a sandbox, a lab and a classroom under one menu bar.

mod actions;
#[cfg(feature = "bench")]
pub mod bench;
mod classroom;
mod files;
mod lab;
mod menu;
mod perform;
mod picture;
mod platform;
mod recovery;
mod sandbox;
#[cfg(test)]
mod tests;
mod ui;

use std::path::PathBuf;

use crate::launch::Launch;
use crate::scene::Scene;
use actions::Action;
use classroom::list::{Choice, LessonList};
use classroom::{Classroom, Departure};
use files::{Document, Files, Intent};
use lab::Lab;
use picture::Picture;
use recovery::Recovery;
use sandbox::{Command, Layout, Request, Sandbox};
use ui::{Notices, Theme};

/// How much larger text and lines are in presentation mode.
const PRESENTATION_ZOOM: f32 = 1.35;

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Sandbox,
    Lab,
    Lessons,
}

struct App {
    mode: Mode,
    sandbox: Sandbox,
    lab: Lab,
    /// Read when the list is first shown.
    lessons: Option<LessonList>,
    classroom: Option<Classroom>,
    light: bool,
    presenting: bool,
    showing_keys: bool,
    /// Actions to perform once this frame's fields have handed over what was typed in them.
    pending: Vec<Action>,
    notices: Notices,
    files: Files,
    recovery: Recovery,
    /// Where preferences are kept.
    data_folder: Option<PathBuf>,
    picture: Option<Picture>,
    /// Why `shot` failed.
    failure: Option<String>,
    finished: bool,
}

/// Opens the window, and returns when it closes.
pub(crate) fn open(launch: Launch) -> Result<(), String> {
    platform::check_display()?;
    let (size, is_shot) = (launch.size, launch.shot.is_some());
    let mut app = App::new(launch);
    if !is_shot && let Some(folder) = dirs::data_dir().map(|folder| folder.join("tangency")) {
        app.light |= folder.join(perform::LIGHT_THEME_FILE).exists();
        app.recovery = Recovery::in_folder(folder.join("unsaved"));
        app.data_folder = Some(folder);
    }
    let mut app = platform::run(app, size, is_shot)?;
    app.files.finish();
    app.recovery.discard_own();
    app.failure.map_or(Ok(()), Err)
}

impl App {
    fn new(launch: Launch) -> Self {
        let welcome = Scene::parse(crate::scene::catalogue::SCENES[0].text).unwrap_or_default();
        let mut app = Self {
            mode: Mode::Sandbox,
            sandbox: Sandbox::new(welcome, None),
            lab: Lab::default(),
            lessons: None,
            classroom: None,
            light: launch.light,
            presenting: false,
            showing_keys: false,
            pending: Vec::new(),
            notices: Notices::default(),
            files: Files::default(),
            recovery: Recovery::default(),
            data_folder: None,
            picture: None,
            failure: None,
            finished: false,
        };
        app.show(launch.subject);
        app.sandbox.run(Command::Play(!launch.paused));
        if let Some((time, path)) = launch.shot {
            if let Some(sandbox) = app.sandbox() {
                sandbox.run(Command::Seek(time));
                sandbox.advance(0.0, None);
                // A second more of the wall clock lets the flashes fade.
                sandbox.advance(1.0, None);
            }
            app.picture = Some(Picture::of_the_window(path));
        }
        app
    }

    /// The sandbox that is on show.
    fn sandbox(&mut self) -> Option<&mut Sandbox> {
        match (self.mode, &mut self.classroom) {
            (Mode::Sandbox, _) => Some(&mut self.sandbox),
            (Mode::Lessons, Some(classroom)) if !classroom.is_in_the_lab() => {
                Some(&mut classroom.sandbox)
            }
            _ => None,
        }
    }

    /// The lab that is on show.
    fn lab(&mut self) -> Option<&mut Lab> {
        match (self.mode, &mut self.classroom) {
            (Mode::Lab, _) => Some(&mut self.lab),
            (Mode::Lessons, Some(classroom)) if classroom.is_in_the_lab() => {
                Some(&mut classroom.lab)
            }
            _ => None,
        }
    }

    /// The document that is on show. A lesson's is not the user's to save.
    fn document(&self) -> Option<Document> {
        match self.mode {
            Mode::Sandbox => Some(Document::Scene),
            Mode::Lab => Some(Document::Case),
            Mode::Lessons => None,
        }
    }

    fn document_title(&self) -> String {
        let Some(document) = self.document() else { return String::new() };
        let case = || {
            self.files
                .case_path
                .as_deref()
                .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()))
        };
        let name = if document == Document::Scene {
            self.sandbox.title.clone()
        } else {
            case().unwrap_or_else(|| "Untitled".into())
        };
        if self.is_unsaved(document) { name + " (edited)" } else { name }
    }

    fn main_view(&mut self, ui: &mut egui::Ui, theme: &Theme) {
        match (self.mode, &mut self.classroom) {
            (Mode::Sandbox, _) => self.sandbox.ui(
                ui,
                theme,
                if self.presenting { Layout::Watching } else { Layout::Editing },
            ),
            (Mode::Lab, _) => self.lab.ui(ui, theme, &mut self.notices),
            (Mode::Lessons, Some(classroom)) => {
                let departure = classroom.ui(ui, theme, &mut self.notices);
                self.leave_classroom(departure);
            }
            (Mode::Lessons, None) => match self.lessons.get_or_insert_default().show(ui, theme) {
                Some(Choice::BuiltIn(lesson)) => self.classroom = Some(Classroom::new(*lesson)),
                Some(Choice::File) => self.pending.push(Action::Open),
                None => {}
            },
        }
    }

    fn leave_classroom(&mut self, departure: Option<Departure>) {
        if let (Some(classroom), Some(Departure::Finished)) =
            (self.classroom.take_if(|_| departure.is_some()), departure)
        {
            self.lessons.get_or_insert_default().finished.insert(classroom.title().into());
        }
    }

    fn answer_requests(&mut self) {
        let lesson = self
            .classroom
            .as_mut()
            .map(|classroom| std::mem::take(&mut classroom.sandbox.requests));
        for request in
            std::mem::take(&mut self.sandbox.requests).into_iter().chain(lesson.unwrap_or_default())
        {
            match request {
                Request::News(news) => self.notices.info(news),
                Request::Fault(fault) => self.notices.error(fault),
                Request::SendToLab => self.perform(Action::SendToLab),
            }
        }
    }
}

impl platform::Program for App {
    fn ui(&mut self, ui: &mut egui::Ui) {
        let context = ui.ctx().clone();
        let theme = if self.light { &Theme::LIGHT } else { &Theme::DARK };
        theme.apply(&context);
        ui.set_style(context.global_style());
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.set_zoom_factor(if self.presenting { PRESENTATION_ZOOM } else { 1.0 });

        let has_dialog =
            self.files.is_asking() || context.memory(|memory| memory.top_modal_layer().is_some());
        if !has_dialog {
            if let (Mode::Lessons, Some(classroom)) = (self.mode, &mut self.classroom) {
                classroom.catch_tab(&context);
            }
            let has_canvas = self.sandbox().is_some();
            for action in actions::take_shortcuts(&context, has_canvas) {
                if action.needs_a_canvas() && self.pending.is_empty() {
                    self.perform(action);
                } else {
                    self.pending.push(action);
                }
            }
            if self.pending.iter().any(|action| action.interrupts_typing()) {
                context.memory_mut(|memory| memory.stop_text_input());
            }
        }
        self.menu_bar(ui, theme);
        self.offer_recovery(ui, theme);
        let below_menu = ui.available_rect_before_wrap();
        self.main_view(ui, theme);
        let view = self.sandbox().map_or(below_menu, |sandbox| sandbox.canvas.camera.rect);

        self.showing_keys = self.showing_keys && !menu::key_sheet(&context, theme);
        let acted = !self.pending.is_empty();
        std::mem::take(&mut self.pending).into_iter().for_each(|action| self.perform(action));
        self.answer_requests();
        self.file_dialogs(&context, theme);
        self.keep_drafts(&context);
        match &mut self.picture {
            Some(picture) => picture.frame(&context, view),
            None => self.notices.show(&context, theme, view),
        }
        if acted {
            context.request_repaint();
        }
    }

    fn close_requested(&mut self) {
        self.intend(Intent::Quit);
    }

    fn is_finished(&self) -> bool {
        self.finished
    }

    fn wants_picture(&self) -> bool {
        self.picture.as_ref().is_some_and(Picture::is_due)
    }

    fn take_picture(&mut self, window: &egui::ColorImage) {
        let Some(picture) = self.picture.take() else { return };
        self.finished |= picture.is_shot;
        match picture.save(window) {
            Ok(news) => self.notices.info(news),
            Err(fault) if self.finished => self.failure = Some(fault),
            Err(fault) => self.notices.error(fault),
        }
    }
}
