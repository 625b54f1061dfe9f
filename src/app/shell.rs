//! One frame of the whole window, and carrying out what a menu or a key asked for.

use std::path::PathBuf;
use std::time::Duration;

use super::actions::{self, Action};
use super::address::Address;
use super::classroom::{self, Choice, Logbook};
use super::desk::Desk;
use super::exports::Order;
use super::files::{Files, Intent, Purpose};
use super::gallery::Gallery;
use super::platform::files::exists;
use super::platform::{Arrival, Instant, NAME, storage};
use super::recovery::Recovery;
use super::sandbox::{Export, Layout, Replica, Request, State, Time};
use super::shot::Shot;
use super::stray_lesson::StrayLesson;
use super::ui::{Theme, fonts};
use super::workspace::{Mode, Work, Workspace};
use super::{key_sheet, menu, platform};
use crate::launch::{Launch, Subject};
use crate::scene::catalogue::SCENES;
use crate::text::excerpt;

/// Presentation mode enlarges text and lines until the window holds only so many points, within
/// these bounds. Any more on a small projector would leave the panels most of it.
const PRESENTATION_SIZE: egui::Vec2 = egui::vec2(890.0, 660.0);
const PRESENTATION_ZOOMS: [f32; 2] = [1.1, 1.6];
/// Points under the notices, for the scale bar and an export's progress.
const NOTICE_LIFT: f32 = 52.0;
const LOGBOOK_FILE: &str = "progress.json";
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
    shot: Option<Shot>,
    /// Why `shot` failed.
    pub failure: Option<String>,
    address: Address,
    /// Whether a link is to be copied at the end of this frame.
    wants_link: bool,
    stray_lesson: StrayLesson,
    /// Whether the program may end before another frame.
    may_end: bool,
}

impl App {
    /// Without a `data_folder`, nothing is kept between runs.
    pub fn new(launch: Launch, data_folder: Option<PathBuf>) -> Self {
        let kept = |name| data_folder.as_ref().map(|folder| folder.join(name));
        let logbook = kept(LOGBOOK_FILE).map(Logbook::in_file).unwrap_or_default();
        let (mut workspace, mut files) =
            (Workspace::new(launch.subject, logbook), Files::default());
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
        let recovery = kept("unsaved").map(Recovery::in_folder).unwrap_or_default();
        Self {
            desk: Desk::new(workspace, recovery),
            files,
            gallery: Gallery::default(),
            pending: Vec::new(),
            light: launch.light || kept(LIGHT_THEME_FILE).is_some_and(|file| exists(&file)),
            presenting: false,
            showing_keys: false,
            looked_at_files: Instant::now(),
            data_folder,
            shot: launch.shot.map(|(_, path)| Shot::new(path)),
            failure: None,
            address: Address::default(),
            wants_link: false,
            stray_lesson: StrayLesson::default(),
            may_end: false,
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
            (Mode::Sandbox, _) => {
                let lesson = self.stray_lesson.show(ui, theme, &mut workspace.sandbox.state);
                workspace.sandbox.ui(ui, theme, layout);
                if let Some(scene) = lesson {
                    let lesson = Subject::of_scene(scene, workspace.path(Work::Scene));
                    self.files.intend(&mut self.desk, Intent::Show(lesson));
                    ui.ctx().request_repaint();
                }
            }
            (Mode::Lab, _) => {
                workspace.lab.ui(ui, theme, notices);
                if let Some(example) = workspace.lab.chosen_example.take() {
                    let example = Subject::Case(example.into(), None);
                    // What was tried on another example is not worth a question.
                    match workspace
                        .lab
                        .case()
                        .bug()
                        .filter(|_| workspace.file(Work::Case).is_none())
                    {
                        Some(_) => workspace.show(example),
                        None => self.files.intend(&mut self.desk, Intent::Show(example)),
                    }
                }
            }
            (Mode::Lessons, Some(classroom)) => {
                if classroom::show(ui, classroom, theme, notices) {
                    self.leave_classroom();
                }
            }
            (Mode::Lessons, None) => {
                let list = workspace.lessons.get_or_insert_default();
                match list.show(ui, theme, &mut workspace.logbook) {
                    Some(Choice::BuiltIn(lesson)) => workspace.show(Subject::Lesson(lesson)),
                    Some(Choice::File(path)) if !exists(&path) => notices.refusal(format!(
                        "{} is no longer there. Right-click its card to take it off the list.",
                        path.display()
                    )),
                    Some(Choice::File(path)) => self.files.open_file(&mut self.desk, &path),
                    Some(Choice::OtherFile) => self.pending.push(Action::Open),
                    Some(Choice::SaveAnswers) => self.pending.push(Action::SaveAnswers),
                    Some(Choice::CopyAnswers) => {
                        ui.ctx().copy_text(workspace.logbook.as_text(self.files.exports.dialect));
                        notices.info("Copied your answers. They can be pasted in a spreadsheet.");
                    }
                    None => return,
                }
                ui.ctx().request_repaint();
            }
        }
    }

    fn leave_classroom(&mut self) {
        self.desk.workspace.keep_progress(&mut self.desk.notices);
        self.desk.workspace.classroom = None;
    }

    /// Begins an export of the sandbox on show.
    fn export(&mut self, order: impl FnOnce(&State) -> Order) {
        if let Some(order) = self.desk.workspace.sandbox().map(|it| order(&it.state)) {
            self.files.export(order, &mut self.desk.notices);
        }
    }

    fn save_answers(&mut self) {
        let Desk { workspace, notices, .. } = &mut self.desk;
        workspace.logbook.catch_up();
        let (student, rows) = (&workspace.logbook.pages().student, workspace.logbook.rows());
        if rows.len() > 1 && student.is_empty() {
            notices.refusal("Type your name above the list of lessons first, so that your teacher knows whose answers these are.");
        } else {
            self.files.export(Order::Answers(rows, format!("answers {student}")), notices);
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
                Request::SavePlotPicture(chart) => {
                    self.files.exports.asking = Some(Order::Plot(chart))
                }
                Request::SavePlotNumbers(chart) => self
                    .files
                    .export(Order::Rows(chart.rows(), chart.title), &mut self.desk.notices),
            }
            context.request_repaint();
        }
    }

    fn perform(&mut self, action: Action) {
        let (files, desk) = (&mut self.files, &mut self.desk);
        let (work, mode) = (desk.workspace.work(), desk.workspace.mode);
        let classroom = desk.workspace.classroom.as_mut().filter(|_| mode == Mode::Lessons);
        let sheet =
            |what| move |it: &State| Order::Sheet(it.playback.timeline().stand_in().into(), what);
        match (action, classroom, work) {
            (Action::ExportImpacts, ..) => self.export(sheet(Export::Impacts)),
            (Action::ExportStates, ..) => self.export(sheet(Export::States(self.files.interval))),
            (Action::ExportAnimation, ..) => self.export(Order::animation),
            (Action::ExportPicture, ..) => {
                self.desk.workspace.lab().into_iter().for_each(|lab| lab.ask_to_save_picture());
                self.export(|state| Order::Picture(Replica::of(state).into()));
            }
            (Action::SaveAnswers, ..) => self.save_answers(),
            (Action::New, ..) => files.open_built_in(desk, &SCENES[SCENES.len() - 1]),
            (Action::Open, ..) => {
                files.picker.ask_open(Purpose::Open, "Open a scene, a lesson or a case", "toml")
            }
            (Action::Save, _, Some(work)) => files.save(desk, work),
            (Action::SaveAs, _, Some(work)) => files.save_as(&desk.workspace, work),
            (Action::SceneOfLesson, Some(classroom), _) => {
                match classroom.lesson().scene.clone().without_lesson() {
                    Ok(scene) => {
                        files.intend(desk, Intent::Show(Subject::Scene(scene.into(), None)))
                    }
                    Err(fault) => desk.notices.error(fault.to_string()),
                }
            }
            (Action::CopyLink, ..) => self.wants_link = true,
            (Action::Quit, ..) if self.address.exists() => {}
            (Action::Quit, ..) => files.intend(desk, Intent::Quit),
            (Action::Gallery, ..) => self.gallery.is_open = true,
            (Action::Theme, ..) => self.switch_theme(),
            (Action::Present, ..) => self.presenting ^= true,
            (Action::Mode(Mode::Lessons), Some(_), _) => self.leave_classroom(),
            (Action::Mode(mode), ..) => desk.workspace.mode = mode,
            (Action::Keys, ..) => self.showing_keys = true,
            (Action::Turn(forward), Some(classroom), _) => {
                if !classroom.turn(forward) {
                    self.leave_classroom();
                }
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

    /// Keeps all that would otherwise be lost if the program ended now.
    fn keep_work(&mut self, context: &egui::Context) {
        let (desk, is_urgent) = (&mut self.desk, std::mem::take(&mut self.may_end));
        let was_in_a_lesson = desk.workspace.classroom.is_some();
        desk.workspace.keep_progress(&mut desk.notices);
        if was_in_a_lesson && desk.workspace.classroom.is_none() {
            context.request_repaint();
        }
        desk.recovery.keep_drafts(context, &desk.workspace, is_urgent);
        // While a question is up, the entry is still of what is to be shown next.
        if !self.files.is_waiting() {
            self.address.follow(context, desk, is_urgent);
        }
        if is_urgent {
            self.address.guard(desk);
        }
    }

    fn switch_theme(&mut self) {
        self.light ^= true;
        if let Some(folder) = &self.data_folder {
            let file = folder.join(LIGHT_THEME_FILE);
            // A theme that is not remembered is not worth a message.
            let _ = if self.light { storage::keep(&file, "") } else { storage::forget(&file) };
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

/// In steps, so that rounding in the window's size cannot keep changing it.
fn presentation_zoom(context: &egui::Context) -> f32 {
    let window = (context.content_rect().size() * context.zoom_factor()).round();
    let zoom = ((window / PRESENTATION_SIZE).min_elem() * 20.0).floor() / 20.0;
    zoom.clamp(PRESENTATION_ZOOMS[0], PRESENTATION_ZOOMS[1])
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

    fn receive(&mut self, arrival: Arrival) {
        match arrival {
            Arrival::File(path) => self.files.open_dropped(&mut self.desk, &path),
            Arrival::Link(link) => {
                self.address.arrive(&mut self.files, &mut self.desk, &link, None)
            }
            Arrival::Visit(link, visit) => {
                self.address.arrive(&mut self.files, &mut self.desk, &link, Some(&visit))
            }
            Arrival::Hidden => self.may_end = true,
            Arrival::NotCopied => self.desk.notices.take_back_news(),
            Arrival::Stored => self.desk.workspace.logbook.catch_up(),
            Arrival::Fault(fault) => self.desk.notices.correct(fault),
        }
    }

    fn title(&self) -> String {
        let workspace = &self.desk.workspace;
        let lesson = || Some(excerpt(&workspace.classroom.as_ref()?.lesson().title));
        workspace.caption().or_else(lesson).map_or(NAME.into(), |shown| format!("{shown} – {NAME}"))
    }

    fn ui(&mut self, ui: &mut egui::Ui) {
        let context = ui.ctx().clone();
        let theme = Theme::of(self.light);
        theme.apply(&context);
        ui.set_style(context.global_style());
        context.set_zoom_factor(if self.presenting { presentation_zoom(&context) } else { 1.0 });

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
        self.keep_work(&context);
        self.desk.review_notices();
        let Desk { workspace, notices, .. } = &mut self.desk;
        if std::mem::take(&mut self.wants_link) {
            self.address.copy_link(&context, workspace, notices);
        }
        let view = workspace.sandbox().map_or(below_menu, |sandbox| sandbox.clear);
        self.files.exports.follow(&context, theme, view, notices);
        // An impact's card has the foot of the canvas, and its bodies the middle.
        let has_card = workspace.sandbox().is_some_and(|sandbox| sandbox.shows_an_impact());
        let side = if has_card { egui::Align2::CENTER_TOP } else { egui::Align2::CENTER_BOTTOM };
        match &mut self.shot {
            Some(shot) => shot.count_frame(&context),
            None => {
                notices.show(&context, theme, view.with_max_y(view.bottom() - NOTICE_LIFT), side)
            }
        }
    }

    fn close_requested(&mut self) {
        self.files.intend(&mut self.desk, Intent::Quit);
    }

    fn is_finished(&self) -> bool {
        self.desk.is_closing
    }

    fn wants_picture(&self) -> bool {
        self.shot.as_ref().is_some_and(Shot::is_due)
    }

    fn take_picture(&mut self, window: &egui::ColorImage) {
        self.failure = self.shot.take().and_then(|shot| shot.save(window).err());
        self.desk.is_closing = true;
    }
}
