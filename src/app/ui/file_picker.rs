//! Choosing a file inside the window, which works on every desktop.

use std::path::{Path, PathBuf};

use egui::{Button, Key, RichText, ScrollArea, TextEdit, Ui};

use super::theme::Theme;
use super::{icons, widgets};

/// A dialog that asks for a path on behalf of some `Purpose`.
pub struct FilePicker<Purpose> {
    asking: Option<(Purpose, Dialog)>,
    folder: PathBuf,
}

struct Dialog {
    title: String,
    extension: &'static str,
    saving: bool,
    name: String,
    /// Whether each is a file, so that folders sort first, and its name.
    entries: Option<Vec<(bool, String)>>,
    problem: Option<String>,
    /// The existing file that one more press will replace.
    replacing: Option<PathBuf>,
    focus_name: bool,
}

impl<Purpose> Default for FilePicker<Purpose> {
    fn default() -> Self {
        Self { asking: None, folder: std::env::current_dir().unwrap_or_default() }
    }
}

impl<Purpose> FilePicker<Purpose> {
    /// Asks for a file that exists. An empty `extension` stands for any.
    pub fn ask_open(&mut self, purpose: Purpose, title: &str, extension: &'static str) {
        self.asking = Some((purpose, Dialog::new(title, extension, false, String::new())));
    }

    /// Asks where to write, and before replacing a file.
    pub fn ask_save(&mut self, purpose: Purpose, title: &str, stem: &str, extension: &'static str) {
        self.asking =
            Some((purpose, Dialog::new(title, extension, true, format!("{stem}.{extension}"))));
    }

    /// Starts the next dialog in the folder that holds `file`.
    pub fn start_beside(&mut self, file: &Path) {
        if let Some(folder) = std::path::absolute(file).ok().as_deref().and_then(Path::parent) {
            self.folder = folder.into();
        }
    }

    pub fn is_open(&self) -> bool {
        self.asking.is_some()
    }

    /// Draws the dialog if it is open, and returns the answer once there is one.
    pub fn show(&mut self, context: &egui::Context, theme: &Theme) -> Option<(Purpose, PathBuf)> {
        let (_, dialog) = self.asking.as_mut()?;
        let modal = egui::Modal::new(egui::Id::unique("file picker"))
            .frame(theme.card().inner_margin(18))
            .show(context, |ui| dialog.show(ui, theme, &mut self.folder));
        if modal.inner.is_none() && !modal.should_close() {
            return None;
        }
        let (purpose, _) = self.asking.take()?;
        let path = modal.inner?;
        self.start_beside(&path);
        Some((purpose, path))
    }
}

impl Dialog {
    fn new(title: &str, extension: &'static str, saving: bool, name: String) -> Self {
        let title = title.into();
        Self {
            title,
            extension,
            saving,
            name,
            entries: None,
            problem: None,
            replacing: None,
            focus_name: true,
        }
    }

    fn show(&mut self, ui: &mut Ui, theme: &Theme, folder: &mut PathBuf) -> Option<PathBuf> {
        ui.set_width(480.0_f32.min(ui.ctx().content_rect().width() - 60.0));
        ui.heading(&self.title);
        ui.horizontal(|ui| {
            if ui.button(icons::ARROW_UP).on_hover_text("The folder above").clicked()
                && folder.pop()
            {
                self.entries = None;
            }
            if let Some(home) = dirs::home_dir()
                && ui.button("Home").clicked()
            {
                (*folder, self.entries) = (home, None);
            }
            ui.add(egui::Label::new(RichText::new(folder.to_string_lossy()).weak()).truncate());
        });
        let mut confirmed = self.list(ui, theme, folder);

        let field =
            TextEdit::singleline(&mut self.name).hint_text("A file's name, or a whole path");
        let mut field = field.margin(egui::vec2(6.0, 5.0)).desired_width(f32::INFINITY).show(ui);
        confirmed |= field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if field.response.changed() {
            (self.problem, self.replacing) = (None, None);
        }
        if std::mem::take(&mut self.focus_name) {
            field.response.request_focus();
            widgets::select_all(ui, &mut field, &self.name);
        }
        ui.colored_label(theme.warning, self.problem.as_deref().unwrap_or(""));
        ui.horizontal(|ui| {
            let verb = if self.replacing.is_some() {
                "Replace"
            } else if self.saving {
                "Save"
            } else {
                "Open"
            };
            confirmed |= widgets::primary_button(ui, theme, verb).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        confirmed.then(|| self.confirm(folder)).flatten()
    }

    /// Returns whether an entry was chosen outright.
    fn list(&mut self, ui: &mut Ui, theme: &Theme, folder: &Path) -> bool {
        let entries = self.entries.get_or_insert_with(|| {
            list_folder(folder, self.extension).unwrap_or_else(|fault| {
                self.problem = Some(format!("This folder cannot be read: {fault}"));
                Vec::new()
            })
        });
        let height = (ui.ctx().content_rect().height() - 280.0).clamp(60.0, 260.0);
        let mut chosen = false;
        theme.card().fill(theme.field).inner_margin(4).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let area = ScrollArea::vertical()
                .auto_shrink(false)
                .max_height(height)
                .min_scrolled_height(height);
            area.show_rows(ui, ui.spacing().interact_size.y, entries.len(), |ui, rows| {
                for (is_file, name) in &entries[rows] {
                    let label =
                        format!("{}  {name}", if *is_file { icons::FILE } else { icons::FOLDER });
                    let row = ui.add(Button::selectable(*name == self.name, label).truncate());
                    if row.clicked() {
                        self.name.clone_from(name);
                        (self.problem, self.replacing) = (None, None);
                        chosen = !is_file || row.double_clicked();
                    }
                }
            });
        });
        chosen
    }

    fn confirm(&mut self, folder: &mut PathBuf) -> Option<PathBuf> {
        self.focus_name = true;
        let name = self.name.trim();
        let mut path = match (name.strip_prefix("~/"), dirs::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => folder.join(name),
        };
        if path.is_dir() {
            (*folder, self.entries, self.problem) = (path, None, None);
            self.name.clear();
            return None;
        }
        if path.extension().is_none() && (self.saving || !path.exists()) {
            path.set_extension(self.extension);
        }
        if !self.saving && !path.exists() {
            self.problem = Some("There is no such file.".into());
        } else if self.saving && path.exists() && self.replacing.as_ref() != Some(&path) {
            (self.problem, self.replacing) =
                (Some("That file exists. Replace it?".into()), Some(path));
        } else {
            return Some(path);
        }
        None
    }
}

fn list_folder(folder: &Path, extension: &str) -> std::io::Result<Vec<(bool, String)>> {
    let mut entries = Vec::new();
    for path in std::fs::read_dir(folder)?.flatten().map(|entry| entry.path()) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let wanted = path.is_dir()
            || extension.is_empty()
            || path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
        if wanted && !name.starts_with('.') {
            entries.push((!path.is_dir(), name));
        }
    }
    entries.sort_by_key(|(is_file, name)| (*is_file, name.to_lowercase()));
    Ok(entries)
}
