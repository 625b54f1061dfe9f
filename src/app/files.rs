//! Opening, saving and exporting, and asking first when work would be lost.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::exports::{Exports, Order};
use super::link;
use super::platform::Instant;
use super::recovery::{Draft, Recovery};
use super::ui::{FilePicker, Notices, Theme, ask};
use super::worker::Worker;
use super::workspace::{Work, Workspace};
use crate::launch::Subject;
use crate::scene::catalogue::BuiltIn;
use crate::scene::{Scene, SceneError};

/// How long opening is waited for, so that all but a huge scene is shown in the same frame.
const PATIENCE: Duration = Duration::from_millis(50);

/// Something that would replace or close some work.
pub enum Intent {
    Show(Subject),
    /// Work that was recovered after a crash.
    Restore(Subject, Draft),
    Quit,
}

pub enum Purpose {
    Open,
    Save(Work),
    Export(Order),
}

/// What files are read into and written from.
pub struct Desk {
    pub workspace: Workspace,
    pub notices: Notices,
    pub recovery: Recovery,
    pub is_closing: bool,
}

pub struct Files {
    pub picker: FilePicker<Purpose>,
    /// The seconds between the samples of an export.
    pub interval: f64,
    /// An intent that is waiting for answers, with the work that may be given up for it.
    waiting: Option<(Intent, Vec<Work>)>,
    /// Work that was to be saved over a file that has changed on disk.
    conflict: Option<Work>,
    opener: Worker<Result<Subject, SceneError>>,
    pub exports: Exports,
}

impl Default for Files {
    fn default() -> Self {
        let (picker, opener, exports) = Default::default();
        Self { picker, interval: 0.1, waiting: None, conflict: None, opener, exports }
    }
}

impl Intent {
    fn endangers(&self, work: Work) -> bool {
        match self {
            Self::Show(Subject::Scene(..)) | Self::Restore(Subject::Scene(..), _) => {
                work == Work::Scene
            }
            Self::Show(Subject::Case(..)) | Self::Restore(..) => work == Work::Case,
            Self::Show(_) => false,
            Self::Quit => true,
        }
    }
}

impl Files {
    pub fn is_asking(&self) -> bool {
        let is_choosing = self.picker.is_open() || self.exports.asking.is_some();
        self.waiting.is_some() || self.conflict.is_some() || is_choosing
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

    pub fn open_built_in(&mut self, desk: &mut Desk, built_in: &BuiltIn) {
        let text = built_in.text;
        self.opener.start(|_| Ok(Subject::Scene(Scene::parse(text)?.into(), None)));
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
        match desk.workspace.write(work, &path) {
            Ok(()) => desk.notices.info(format!("Saved {}", path.display())),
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
        match self.picker.show(context, theme) {
            Some((Purpose::Open, path)) => self.open_file(desk, &path),
            Some((Purpose::Save(work), path)) => self.write(desk, work, path),
            Some((Purpose::Export(order), path)) => self.exports.start(order, theme, path),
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
        self.exports.follow(context, theme, &mut desk.notices);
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
