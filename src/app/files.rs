//! Opening, saving and exporting, and asking first when work would be lost.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::desk::Desk;
use super::disk::news_of_saving;
use super::exports::{Exports, Order};
use super::link;
use super::platform::{Instant, files, page};
use super::recovery::Draft;
use super::ui::{FilePicker, Notices, Theme, ask};
use super::worker::Worker;
use super::workspace::{Work, Workspace};
use crate::launch::Subject;
use crate::scene::SceneError;
use crate::scene::catalogue::BuiltIn;

/// How long opening is waited for, so that all but a huge scene is shown in the same frame.
const PATIENCE: Duration = Duration::from_millis(50);

/// Something that would replace or close some work.
pub enum Intent {
    Show(Subject),
    /// Work that the browser's history held, and no file does.
    ShowUnsaved(Subject),
    /// Work that was recovered after a crash.
    Restore(Subject, Draft),
    Quit,
}

pub enum Purpose {
    Open,
    Save(Work),
    Export(Order),
}

pub struct Files {
    pub picker: FilePicker<Purpose>,
    /// The seconds between the samples of an export.
    pub interval: f64,
    /// An intent that is waiting for answers, with the work that may be given up for it.
    waiting: Option<(Intent, Vec<Work>)>,
    /// Work that was to be saved over a file that has changed on disk.
    conflict: Option<Work>,
    /// The fingerprint of each text that has been saved, and where.
    pub written: Vec<(u64, PathBuf)>,
    opener: Worker<Result<Subject, SceneError>>,
    pub exports: Exports,
}

impl Default for Files {
    fn default() -> Self {
        let (picker, opener, exports) = Default::default();
        Self {
            picker,
            interval: 0.1,
            waiting: None,
            conflict: None,
            written: Vec::new(),
            opener,
            exports,
        }
    }
}

impl Intent {
    fn endangers(&self, work: Work) -> bool {
        match self {
            Self::Show(subject) | Self::ShowUnsaved(subject) | Self::Restore(subject, _) => {
                Work::of(subject) == Some(work)
            }
            Self::Quit => true,
        }
    }
}

impl Files {
    pub fn is_asking(&self) -> bool {
        let is_choosing = self.picker.is_open() || self.exports.asking.is_some();
        self.waiting.is_some() || self.conflict.is_some() || is_choosing
    }

    /// Whether something is to be shown once a question has been answered.
    pub fn is_waiting(&self) -> bool {
        self.waiting.is_some()
    }

    /// Begins an export, unless it would be empty.
    pub fn export(&mut self, order: Order, notices: &mut Notices) {
        match order.lack() {
            Some(lack) => notices.refusal(lack),
            None => self.exports.asking = Some(order),
        }
    }

    /// Does it, once all unsaved work in its way has been saved or given up.
    pub fn intend(&mut self, desk: &mut Desk, intent: Intent) {
        self.waiting = Some((intent, Vec::new()));
        self.proceed(desk);
    }

    fn in_the_way(&self, workspace: &Workspace) -> Option<Work> {
        let (intent, given_up) = self.waiting.as_ref()?;
        let is_at_risk = |&work: &Work| intent.endangers(work) && workspace.is_unsaved(work);
        Work::ALL.into_iter().filter(is_at_risk).find(|work| !given_up.contains(work))
    }

    fn proceed(&mut self, desk: &mut Desk) {
        if self.in_the_way(&desk.workspace).is_some() {
            return;
        }
        match self.waiting.take().map(|(intent, _)| intent) {
            Some(Intent::Show(subject)) => desk.workspace.show(subject),
            Some(Intent::ShowUnsaved(subject)) => desk.workspace.show_unsaved(subject),
            Some(Intent::Restore(subject, draft)) => {
                desk.recovery.restore(&mut desk.workspace, subject, draft)
            }
            Some(Intent::Quit) => desk.is_closing = true,
            None => {}
        }
        self.start_beside(&desk.workspace);
    }

    /// Has the picker start in the folder of the work on show.
    pub fn start_beside(&mut self, workspace: &Workspace) {
        if let Some(path) = workspace.work().and_then(|work| workspace.path(work)) {
            self.picker.start_beside(path);
        }
    }

    /// In the lab, a file that is no TOML is a log or a function.
    pub fn open_file(&mut self, desk: &mut Desk, path: &Path) {
        if path.is_dir() {
            let folder = path.display();
            return desk
                .notices
                .refusal(format!("{folder} is a folder. Drop one of the files in it."));
        }
        let is_toml = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("toml"));
        if let Some(lab) = desk.workspace.lab().filter(|_| !is_toml) {
            return lab
                .open(path, &mut desk.notices)
                .unwrap_or_else(|fault| desk.notices.error(fault));
        }
        let path = path.to_owned();
        self.opener.start(move |_| Subject::open_file(&path));
        self.take_opened(desk, PATIENCE);
    }

    /// It takes the place of any dialog that is up.
    pub fn open_dropped(&mut self, desk: &mut Desk, path: &Path) {
        (self.waiting, self.conflict) = (None, None);
        self.picker.close();
        self.exports.asking = None;
        self.open_file(desk, path);
    }

    pub fn open_link(&mut self, desk: &mut Desk, fragment: &str) {
        match link::open(fragment) {
            Ok(subject) => self.intend(desk, Intent::Show(subject)),
            Err(fault) => desk.notices.error(fault),
        }
    }

    pub fn open_built_in(&mut self, desk: &mut Desk, built_in: &'static BuiltIn) {
        self.opener.start(|_| Subject::built_in_scene(built_in));
        self.take_opened(desk, PATIENCE);
    }

    /// Shows what is being opened, if it has been read within `patience`.
    fn take_opened(&mut self, desk: &mut Desk, patience: Duration) {
        let has_budget = desk.workspace.sandbox.state.playback.has_budget;
        let outcome = self.opener.wait(has_budget.then(|| Instant::now() + patience));
        desk.notices.set_waiting("Opening…", self.opener.is_occupied());
        match outcome {
            Some(Ok(subject)) => self.intend(desk, Intent::Show(subject)),
            Some(Err(fault)) => desk.notices.error(fault.to_string()),
            None => {}
        }
    }

    /// Writes work to its file. It asks first if there is none, or if that has changed on disk.
    pub fn save(&mut self, desk: &mut Desk, work: Work) {
        match desk.workspace.file(work) {
            None => self.save_as(&desk.workspace, work),
            Some(file) if file.has_changed() => self.conflict = Some(work),
            Some(file) => self.write(desk, work, file.path().into()),
        }
    }

    pub fn save_as(&mut self, workspace: &Workspace, work: Work) {
        let (title, stem) = match work {
            Work::Scene => ("Save the scene", "scene"),
            Work::Case => ("Save the case", "case"),
        };
        let own = workspace.path(work).and_then(Path::file_stem).map(|stem| stem.to_string_lossy());
        self.picker.ask_save(Purpose::Save(work), title, own.as_deref().unwrap_or(stem), "toml");
    }

    fn write(&mut self, desk: &mut Desk, work: Work, path: PathBuf) {
        let has_edits = desk.workspace.is_unsaved(work);
        match desk.workspace.write(work, &path) {
            Ok(fingerprint) => {
                if has_edits && !files::ARE_ON_DISK {
                    desk.recovery.keep_download(&desk.workspace, work);
                }
                desk.notices.info(news_of_saving(&path));
                self.written.push((fingerprint, path));
            }
            Err(fault) => {
                self.waiting = None;
                desk.notices.error(fault);
            }
        }
        self.proceed(desk);
    }

    /// Draws whichever dialog is up, and acts on its answer.
    pub fn dialogs(&mut self, context: &egui::Context, theme: &'static Theme, desk: &mut Desk) {
        match (self.conflict, self.in_the_way(&desk.workspace)) {
            _ if self.picker.is_open() => {}
            (Some(work), _) => self.ask_about_conflict(context, theme, desk, work),
            (None, Some(work)) => self.ask_about_unsaved(context, theme, desk, work),
            (None, None) if self.waiting.is_some() => self.proceed(desk),
            (None, None) => {}
        }
        let options = |ui: &mut egui::Ui, purpose: &Purpose| {
            if matches!(purpose, Purpose::Export(order) if order.is_csv()) {
                self.exports.choose_dialect(ui);
            }
        };
        match self.picker.show(context, theme, options) {
            Some((Purpose::Open, path)) => self.open_file(desk, &path),
            Some((Purpose::Save(work), path)) => self.write(desk, work, path),
            Some((Purpose::Export(order), path)) => {
                // The page around a frame may block the download.
                if matches!(order, Order::Answers(..)) && !page::is_in_a_frame() {
                    desk.workspace.logbook.mark_saved();
                }
                self.exports.start(order, theme, path);
            }
            None => {}
        }
        if self.opener.is_occupied() && !self.is_asking() {
            self.take_opened(desk, Duration::ZERO);
            context.request_repaint_after_secs(0.05);
        }
        // The picker comes a frame later, or it would take the same press of Enter.
        if let Some(order) = self.exports.ask(context, theme) {
            let (title, stem, extension) = order.words();
            self.picker.ask_save(Purpose::Export(order), title, &stem, extension);
            context.request_repaint();
        }
    }

    fn ask_about_unsaved(
        &mut self,
        context: &egui::Context,
        theme: &Theme,
        desk: &mut Desk,
        work: Work,
    ) {
        let title = format!("Save “{}”?", desk.workspace.title(work));
        let words = [&title, "It has edits that are in no file yet."];
        match (
            ask(context, theme, words, &[(true, "Save"), (false, "Don't save")]),
            &mut self.waiting,
        ) {
            (Some(Some(true)), _) => self.save(desk, work),
            (Some(Some(false)), Some((_, given_up))) => {
                given_up.push(work);
                self.proceed(desk);
            }
            (Some(_), _) => self.waiting = None,
            (None, _) => return,
        }
        context.request_repaint();
    }

    fn ask_about_conflict(
        &mut self,
        context: &egui::Context,
        theme: &Theme,
        desk: &mut Desk,
        work: Work,
    ) {
        #[derive(Clone, Copy)]
        enum Answer {
            SaveAs,
            Overwrite,
            Reload,
        }
        let title = format!("“{}” has changed on disk", desk.workspace.title(work));
        let words = [
            &title,
            "Another program has written to it since it was opened here. Saving over it would lose that.",
        ];
        let answers = [
            (Answer::SaveAs, "Save as…"),
            (Answer::Overwrite, "Overwrite it"),
            (Answer::Reload, "Load the file"),
        ];
        let Some(answer) = ask(context, theme, words, &answers) else { return };
        self.conflict = None;
        match (answer, desk.workspace.file(work)) {
            (Some(Answer::SaveAs), _) => self.save_as(&desk.workspace, work),
            (Some(Answer::Overwrite), Some(file)) => self.write(desk, work, file.path().into()),
            (Some(Answer::Reload), Some(file)) => {
                let text = file.read();
                self.waiting = None;
                desk.workspace.reload(work, text, &mut desk.notices);
            }
            _ => self.waiting = None,
        }
        context.request_repaint();
    }
}
