//! Opening, saving and exporting, and asking first when work would be lost.

use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use super::classroom::Classroom;
use super::sandbox::{Command, Export, Sandbox};
use super::ui::{FilePicker, Theme, widgets};
use super::{App, Mode};
use crate::launch::Subject;
use crate::scene::Scene;
use crate::scene::catalogue::BuiltIn;

/// One of the two things that a user can have unsaved edits in.
#[derive(Clone, Copy, PartialEq)]
pub enum Document {
    Scene,
    Case,
}

/// Something that would replace or close a document.
pub enum Intent {
    OpenBuiltIn(&'static BuiltIn),
    Show(Subject),
    /// Work that was recovered after a crash.
    Restore(Subject, super::recovery::Draft),
    Quit,
}

pub enum Purpose {
    Open,
    Save(Document),
    Export(Export),
    Picture,
}

pub struct Files {
    pub picker: FilePicker<Purpose>,
    pub case_path: Option<PathBuf>,
    /// The seconds between the samples of an export.
    pub interval: f64,
    /// An intent that is waiting for answers, with the documents that may be given up for it.
    waiting: Option<(Intent, Vec<Document>)>,
    exports: Vec<JoinHandle<Result<String, String>>>,
}

impl Default for Files {
    fn default() -> Self {
        Self {
            picker: FilePicker::default(),
            case_path: None,
            interval: 0.1,
            waiting: None,
            exports: Vec::new(),
        }
    }
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.waiting.is_some() || self.picker.is_open()
    }

    /// Lets every export finish.
    pub fn finish(&mut self) {
        self.exports.drain(..).for_each(|export| drop(export.join()));
    }
}

impl Intent {
    fn endangers(&self, document: Document) -> bool {
        match self {
            Self::OpenBuiltIn(_)
            | Self::Show(Subject::Scene(..))
            | Self::Restore(Subject::Scene(..), _) => document == Document::Scene,
            Self::Show(Subject::Case(..)) | Self::Restore(..) => document == Document::Case,
            Self::Show(_) => false,
            Self::Quit => true,
        }
    }
}

impl App {
    pub(super) fn is_unsaved(&self, document: Document) -> bool {
        match document {
            Document::Scene => self.sandbox.has_unsaved_edits(),
            Document::Case => self.lab.has_unsaved_edits(),
        }
    }

    pub(super) fn path_of(&self, document: Document) -> Option<&Path> {
        match document {
            Document::Scene => self.sandbox.path.as_deref(),
            Document::Case => self.files.case_path.as_deref(),
        }
    }

    /// Does it, once every unsaved document in its way has been saved or given up.
    pub(super) fn intend(&mut self, intent: Intent) {
        self.files.waiting = Some((intent, Vec::new()));
        self.proceed();
    }

    fn in_the_way(&self) -> Option<Document> {
        let (intent, given_up) = self.files.waiting.as_ref()?;
        [Document::Scene, Document::Case].into_iter().find(|&document| {
            intent.endangers(document) && self.is_unsaved(document) && !given_up.contains(&document)
        })
    }

    fn proceed(&mut self) {
        if self.in_the_way().is_some() {
            return;
        }
        match self.files.waiting.take().map(|(intent, _)| intent) {
            Some(Intent::OpenBuiltIn(built_in)) => match Scene::parse(built_in.text) {
                Ok(scene) => self.show(Subject::Scene(scene, None)),
                Err(fault) => self.notices.error(fault.to_string()),
            },
            Some(Intent::Show(subject)) => self.show(subject),
            Some(Intent::Restore(subject, orphan)) => self.restore(subject, orphan),
            Some(Intent::Quit) => self.finished = true,
            None => {}
        }
    }

    pub(super) fn show(&mut self, subject: Subject) {
        self.mode = match subject {
            Subject::Scene(scene, path) => {
                path.iter().for_each(|path| self.files.picker.start_beside(path));
                self.sandbox = Sandbox::new(scene, path);
                self.sandbox.run(Command::Play(true));
                Mode::Sandbox
            }
            Subject::Case(case, path) => {
                self.lab.start_over(*case);
                self.files.case_path = Some(path);
                Mode::Lab
            }
            Subject::Lesson(lesson) => {
                self.classroom = Some(Classroom::new(*lesson));
                Mode::Lessons
            }
            Subject::Lab => Mode::Lab,
            Subject::Lessons => Mode::Lessons,
        };
    }

    /// Writes a document to its file. With `elsewhere`, or if it has none, asks where first.
    pub(super) fn save(&mut self, document: Document, elsewhere: bool) {
        match self.path_of(document).map(PathBuf::from) {
            Some(path) if !elsewhere => self.write(document, &path),
            path => {
                let (title, stem) = if document == Document::Scene {
                    ("Save the scene", "scene")
                } else {
                    ("Save the case", "case")
                };
                let stem = path
                    .as_deref()
                    .and_then(Path::file_stem)
                    .map_or(stem.into(), |stem| stem.to_string_lossy());
                self.files.picker.ask_save(Purpose::Save(document), title, &stem, "toml");
            }
        }
    }

    fn write(&mut self, document: Document, path: &Path) {
        let outcome = match document {
            Document::Scene => self.sandbox.save(path),
            Document::Case => {
                self.lab.save(path).map(|()| self.files.case_path = Some(path.into()))
            }
        };
        match outcome {
            Ok(()) => self.notices.info(format!("Saved {}", path.display())),
            Err(fault) => {
                self.files.waiting = None;
                self.notices.error(fault);
            }
        }
        self.proceed();
    }

    pub(super) fn open_file(&mut self, path: &Path) {
        match Subject::open(path) {
            Ok(subject) => self.intend(Intent::Show(subject)),
            Err(fault) => self.notices.error(fault.to_string()),
        }
    }

    /// Draws whichever dialog is up, and acts on its answer.
    pub(super) fn file_dialogs(&mut self, context: &egui::Context, theme: &Theme) {
        if !self.files.picker.is_open() {
            self.ask_about_unsaved(context, theme);
        }
        match self.files.picker.show(context, theme) {
            Some((Purpose::Open, path)) => self.open_file(&path),
            Some((Purpose::Save(document), path)) => self.write(document, &path),
            Some((Purpose::Picture, path)) => {
                self.picture = Some(super::picture::Picture::of_the_view(path))
            }
            Some((Purpose::Export(export), path)) => {
                let work = self.sandbox().map(|sandbox| sandbox.export(export, path));
                self.files.exports.extend(work.map(std::thread::spawn));
            }
            None => {}
        }
        for export in self.files.exports.extract_if(.., |export| export.is_finished()) {
            match export.join().unwrap_or_else(|_| {
                Err("The export stopped short, and nothing was written.".into())
            }) {
                Ok(news) => self.notices.info(news),
                Err(fault) => self.notices.error(fault),
            }
        }
        if !self.files.exports.is_empty() {
            self.notices.info("Exporting…");
            context.request_repaint_after_secs(0.1);
        }
    }

    fn ask_about_unsaved(&mut self, context: &egui::Context, theme: &Theme) {
        let Some(document) = self.in_the_way() else { return };
        let name = if document == Document::Scene {
            format!("“{}”", self.sandbox.title)
        } else {
            "the lab's case".into()
        };
        let modal = egui::Modal::new(egui::Id::unique("unsaved"))
            .frame(theme.card().inner_margin(18))
            .show(context, |ui| {
                ui.set_width(340.0);
                ui.heading(format!("Save {name}?"));
                ui.label("It has edits that are in no file yet.");
                ui.add_space(8.0);
                ui.horizontal(|ui| {
                    let save = widgets::primary_button(ui, theme, "Save");
                    if ui.memory(|memory| memory.focused().is_none()) {
                        save.request_focus();
                    }
                    let discard = ui.button("Don't save").clicked();
                    if ui.button("Cancel").clicked() {
                        ui.close();
                    }
                    (save.clicked(), discard)
                })
                .inner
            });
        match (modal.inner, &mut self.files.waiting) {
            ((true, _), _) => self.save(document, false),
            ((_, true), Some((_, given_up))) => {
                given_up.push(document);
                self.proceed();
            }
            _ if modal.should_close() => self.files.waiting = None,
            _ => {}
        }
    }
}
