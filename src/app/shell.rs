//! One frame of the whole window, and carrying out what a menu or a key asked for.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::actions::{self, Action};
use super::classroom::{self, Choice, Classroom, Departure};
use super::files::{Desk, Files, Intent, Purpose};
use super::gallery::Gallery;
use super::picture::Picture;
use super::recovery::Recovery;
use super::sandbox::{Build, Export, Layout, Request, Time};
use super::ui::{Notices, Theme, fonts};
use super::workspace::{Mode, Work, Workspace};
use super::{key_sheet, menu, platform};
use crate::launch::Launch;
use crate::scene::catalogue::SCENES;

/// How much larger text and lines are in presentation mode.
const PRESENTATION_ZOOM: f32 = 1.35;
/// A file in the data folder whose presence means that the light theme was last chosen.
const LIGHT_THEME_FILE: &str = "light-theme";
/// How often the open files are looked at.
const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

pub struct App {
    pub desk: Desk,
    pub files: Files,
    pub gallery: Gallery,
    /// Actions to perform once this frame's fields have handed over what was typed in them.
    pub pending: Vec<Action>,
    light: bool,
    presenting: bool,
    showing_keys: bool,
    looked_at_files: Instant,
    /// Where preferences are kept.
    data_folder: Option<PathBuf>,
    /// Why `shot` failed.
    failure: Option<String>,
}

/// Opens the window, and returns when it closes.
pub(crate) fn open(launch: Launch) -> Result<(), String> {
    platform::check_display()?;
    let (size, is_shot) = (launch.size, launch.shot.is_some());
    let mut app = App::new(launch);
    if !is_shot && let Some(folder) = dirs::data_dir().map(|folder| folder.join("tangency")) {
        app.light |= folder.join(LIGHT_THEME_FILE).exists();
        app.desk.recovery = Recovery::in_folder(folder.join("unsaved"));
        app.data_folder = Some(folder);
    }
    let mut app = platform::run(app, size, is_shot)?;
    app.files.finish();
    app.desk.recovery.discard_own();
    app.failure.map_or(Ok(()), Err)
}

impl App {
    pub fn new(launch: Launch) -> Self {
        let (mut workspace, mut files) = (Workspace::new(launch.subject), Files::default());
        files.start_beside(&workspace);
        if launch.paused {
            workspace.sandbox.state.run(Time::Play(false));
        }
        if let Some(((time, _), sandbox)) = launch.shot.as_ref().zip(workspace.sandbox()) {
            sandbox.state.playback.has_budget = false;
            sandbox.state.run(Time::Seek(*time));
            sandbox.state.advance(0.0, None);
        }
        if launch.shot.is_some() {
            workspace.lab().into_iter().for_each(|lab| lab.wait_for_results());
        }
        let picture = launch.shot.map(|(_, path)| Picture::of_the_window(path));
        let (notices, recovery) = (Notices::default(), Recovery::default());
        Self {
            desk: Desk { workspace, notices, recovery, picture, is_closing: false },
            files,
            gallery: Gallery::default(),
            pending: Vec::new(),
            light: launch.light,
            presenting: false,
            showing_keys: false,
            looked_at_files: Instant::now(),
            data_folder: None,
            failure: None,
        }
    }

    fn take_keys(&mut self, context: &egui::Context) {
        let workspace = &mut self.desk.workspace;
        if let (Mode::Lessons, Some(classroom)) = (workspace.mode, &mut workspace.classroom) {
            classroom.catch_tab(context);
        }
        for action in actions::take_shortcuts(context, workspace.sandbox().is_some()) {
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

    fn main_view(&mut self, ui: &mut egui::Ui, theme: &Theme) {
        let Desk { workspace, notices, .. } = &mut self.desk;
        let layout = if self.presenting { Layout::Watching } else { Layout::Editing };
        match (workspace.mode, &mut workspace.classroom) {
            (Mode::Sandbox, _) => workspace.sandbox.ui(ui, theme, layout),
            (Mode::Lab, _) => workspace.lab.ui(ui, theme, notices),
            (Mode::Lessons, Some(classroom)) => {
                let departure = classroom::show(ui, classroom, theme, notices);
                self.leave_classroom(departure);
            }
            (Mode::Lessons, None) => {
                match workspace.lessons.get_or_insert_default().show(ui, theme) {
                    Some(Choice::BuiltIn(lesson)) => {
                        workspace.classroom = Some(Classroom::new(*lesson))
                    }
                    Some(Choice::File) => self.pending.push(Action::Open),
                    None => {}
                }
            }
        }
    }

    fn leave_classroom(&mut self, departure: Option<Departure>) {
        let workspace = &mut self.desk.workspace;
        let left = workspace.classroom.take_if(|_| departure.is_some());
        if let (Some(classroom), Some(Departure::Finished)) = (left, departure) {
            workspace.lessons.get_or_insert_default().finished.insert(classroom.title().into());
        }
    }

    fn answer_requests(&mut self, context: &egui::Context) {
        let workspace = &mut self.desk.workspace;
        let mut requests = std::mem::take(&mut workspace.sandbox.state.requests);
        if let Some(classroom) = &mut workspace.classroom {
            requests.append(&mut classroom.sandbox.state.requests);
        }
        for request in requests {
            match request {
                Request::News(news) => self.desk.notices.info(news),
                Request::Fault(fault) => self.desk.notices.refusal(fault),
                Request::SendToLab => self.send_to_lab(),
                Request::Copy(text) => context.copy_text(text),
                Request::Paste => context.send_viewport_cmd(egui::ViewportCommand::RequestPaste),
                Request::Gallery => self.gallery.is_open = true,
            }
            context.request_repaint();
        }
    }

    fn perform(&mut self, action: Action) {
        let (files, desk) = (&mut self.files, &mut self.desk);
        let (work, mode) = (desk.workspace.work(), desk.workspace.mode);
        let classroom = desk.workspace.classroom.as_mut().filter(|_| mode == Mode::Lessons);
        let mut export =
            |what, title, stem| files.picker.ask_save(Purpose::Export(what), title, stem, "csv");
        match (action, classroom, work) {
            (Action::ExportImpacts, ..) => {
                export(Export::Impacts, "Export every impact so far", "impacts")
            }
            (Action::ExportStates, ..) => {
                export(Export::States(files.interval), "Export the states so far", "states")
            }
            (Action::ExportPicture, ..) => {
                files.picker.ask_save(Purpose::Picture, "Save a picture", "picture", "png")
            }
            (Action::New, ..) => files.open_built_in(desk, &SCENES[SCENES.len() - 1]),
            (Action::Open, ..) => {
                files.picker.ask_open(Purpose::Open, "Open a scene, a lesson or a case", "toml")
            }
            (Action::Save, _, Some(work)) => files.save(desk, work),
            (Action::SaveAs, _, Some(work)) => files.save_as(&desk.workspace, work),
            (Action::SaveMoment, _, Some(Work::Scene)) => {
                desk.workspace.sandbox.state.run(Build::StartHere);
                files.save(desk, Work::Scene);
            }
            (Action::Quit, ..) => files.intend(desk, Intent::Quit),
            (Action::Gallery, ..) => self.gallery.is_open = true,
            (Action::Theme, ..) => self.switch_theme(),
            (Action::Present, ..) => self.presenting ^= true,
            (Action::Mode(Mode::Lessons), Some(_), _) => desk.workspace.classroom = None,
            (Action::Mode(mode), ..) => desk.workspace.mode = mode,
            (Action::Keys, ..) => self.showing_keys = true,
            (Action::Turn(forward), Some(classroom), _) => {
                let departure = classroom.turn(forward);
                self.leave_classroom(departure);
            }
            (Action::Help, Some(classroom), _) => classroom.help(),
            (Action::Predict(choice), Some(classroom), _) => classroom.predict(choice),
            (Action::Cancel, ..) if desk.notices.dismiss_errors() => {}
            _ => self.perform_in_view(action),
        }
    }

    fn perform_in_view(&mut self, action: Action) {
        let workspace = &mut self.desk.workspace;
        match (action, workspace.lab()) {
            (Action::Undo, Some(lab)) => lab.undo(),
            (Action::Redo, Some(lab)) => lab.redo(),
            _ => {
                let Some(sandbox) = workspace.sandbox() else { return };
                if !(action == Action::Cancel && sandbox.cancel_drawing())
                    && let Some(command) = action.command(&sandbox.state)
                {
                    sandbox.state.run(command);
                }
            }
        }
    }

    fn switch_theme(&mut self) {
        self.light ^= true;
        if let Some(folder) = &self.data_folder {
            let file = folder.join(LIGHT_THEME_FILE);
            // A theme that is not remembered is not worth a message.
            let _ = if self.light {
                std::fs::create_dir_all(folder).and_then(|()| std::fs::write(file, ""))
            } else {
                std::fs::remove_file(file)
            };
        }
    }

    fn send_to_lab(&mut self) {
        let Desk { workspace, notices, .. } = &mut self.desk;
        let pair = workspace.sandbox().and_then(|sandbox| {
            sandbox.state.look();
            let (world, sight) = (sandbox.state.world(), sandbox.state.sight());
            Some((sight.pair?.map(|index| world.figure(index)), sight.epsilon()))
        });
        match pair.map(|(figures, epsilon)| workspace.lab.take_pair(figures, epsilon)) {
            Some(Ok(())) => workspace.mode = Mode::Lab,
            Some(Err(fault)) => notices.error(format!("This pair was not sent: {fault}.")),
            None => {
                notices.info("Select a body first. It goes to the lab with its nearest neighbour.")
            }
        }
    }
}

impl platform::Program for App {
    fn prepare(&mut self, context: &egui::Context) {
        fonts::install(context);
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            // So a field hands over what was typed before a press on the canvas changes the selection.
            options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
        });
    }

    fn has_news(&mut self) -> bool {
        let is_time = self.looked_at_files.elapsed() >= BETWEEN_LOOKS;
        if is_time {
            self.looked_at_files = Instant::now();
        }
        is_time && self.desk.workspace.look_at_files()
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        let context = ui.ctx().clone();
        let theme = if self.light { &Theme::LIGHT } else { &Theme::DARK };
        theme.apply(&context);
        ui.set_style(context.global_style());
        context.set_zoom_factor(if self.presenting { PRESENTATION_ZOOM } else { 1.0 });

        self.has_news();
        self.desk.workspace.follow_files(&mut self.desk.notices);
        if !self.files.is_asking() && context.memory(|memory| memory.top_modal_layer().is_none()) {
            self.take_keys(&context);
        }
        let bar = menu::Bar { presenting: self.presenting, interval: &mut self.files.interval };
        self.pending.extend(bar.show(ui, theme, &mut self.desk.workspace));
        match self.desk.recovery.offer(ui, theme) {
            Some(Ok((subject, draft))) => {
                self.files.intend(&mut self.desk, Intent::Restore(subject, draft))
            }
            Some(Err(fault)) => self.desk.notices.error(fault.to_string()),
            None => {}
        }
        let below_menu = ui.available_rect_before_wrap();
        self.main_view(ui, theme);

        self.showing_keys = self.showing_keys && !key_sheet::show(&context, theme);
        if let Some(built_in) = self.gallery.show(&context, theme) {
            self.files.open_built_in(&mut self.desk, built_in);
            context.request_repaint();
        }
        for action in std::mem::take(&mut self.pending) {
            self.perform(action);
            context.request_repaint();
        }
        self.answer_requests(&context);
        self.files.dialogs(&context, theme, &mut self.desk);
        let Desk { workspace, notices, recovery, picture, .. } = &mut self.desk;
        recovery.keep_drafts(&context, workspace, notices);
        let view =
            workspace.sandbox().map_or(below_menu, |sandbox| sandbox.state.view.camera().rect);
        match picture {
            Some(picture) => picture.frame(&context, view),
            None => notices.show(&context, theme, view),
        }
    }

    fn close_requested(&mut self) {
        self.files.intend(&mut self.desk, Intent::Quit);
    }

    fn is_finished(&self) -> bool {
        self.desk.is_closing
    }

    fn wants_picture(&self) -> bool {
        self.desk.picture.as_ref().is_some_and(Picture::is_due)
    }

    fn take_picture(&mut self, window: &egui::ColorImage) {
        let Some(picture) = self.desk.picture.take() else { return };
        self.desk.is_closing |= picture.is_shot;
        match picture.save(window) {
            Ok(news) => self.desk.notices.info(news),
            Err(fault) if self.desk.is_closing => self.failure = Some(fault),
            Err(fault) => self.desk.notices.error(fault),
        }
    }
}
