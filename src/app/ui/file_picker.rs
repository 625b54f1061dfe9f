//! Choosing a file inside the window, which works on every desktop. A browser has its own dialog for
//! opening, and is asked only for the name of a download.

use std::path::{Path, PathBuf};

use egui::{Button, Key, RichText, ScrollArea, TextEdit, Ui};

use super::theme::Theme;
use super::{icons, widgets};
use crate::app::platform::files;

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
    /// The name to go back to when the one that was typed turns out to be a folder's.
    proposed: String,
    drives: Vec<PathBuf>,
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
    /// Asks for a file that exists. An empty `extension` stands for any. Where the system has a dialog
    /// of its own, the file comes as if it had been dropped on the window.
    pub fn ask_open(&mut self, purpose: Purpose, title: &str, extension: &'static str) {
        if !files::browse() {
            self.asking = Some((purpose, Dialog::new(title, extension, false, String::new())));
        }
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

    pub fn close(&mut self) {
        self.asking = None;
    }

    pub fn is_open(&self) -> bool {
        self.asking.is_some()
    }

    /// Draws the dialog if it is open, and returns the answer once there is one. `options` adds
    /// what else there is to choose for the purpose.
    pub fn show(
        &mut self,
        context: &egui::Context,
        theme: &Theme,
        options: impl FnOnce(&mut Ui, &Purpose),
    ) -> Option<(Purpose, PathBuf)> {
        let (purpose, dialog) = self.asking.as_mut()?;
        let modal = super::dialog(context, theme, ("file picker", 480.0), |ui| {
            dialog.show(ui, theme, &mut self.folder, |ui| options(ui, purpose))
        });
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
            proposed: name.clone(),
            name,
            drives: files::drives(),
            entries: None,
            problem: None,
            replacing: None,
            focus_name: true,
        }
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        theme: &Theme,
        folder: &mut PathBuf,
        options: impl FnOnce(&mut Ui),
    ) -> Option<PathBuf> {
        ui.heading(&self.title);
        let (mut confirmed, mut hint) = (false, "The file's name");
        if files::ARE_ON_DISK {
            self.places(ui, folder);
            (confirmed, hint) = (self.list(ui, theme, folder), "A file's name, or a whole path");
        }
        let field = TextEdit::singleline(&mut self.name).hint_text(hint);
        let field = field.align(egui::Align2::LEFT_CENTER);
        let field = field.min_size(egui::vec2(0.0, widgets::row_height(ui, 0.0)));
        let mut field = field.margin(egui::vec2(6.0, 5.0)).desired_width(f32::INFINITY).show(ui);
        confirmed |= field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if field.response.changed() {
            (self.problem, self.replacing) = (None, None);
        }
        if std::mem::take(&mut self.focus_name) {
            field.response.request_focus();
            widgets::select_all(ui, &mut field, &self.name);
        }
        options(ui);
        ui.colored_label(theme.warning, self.problem.as_deref().unwrap_or(""));
        ui.horizontal(|ui| {
            let verb = match (self.saving, &self.replacing) {
                (false, _) => "Open",
                (true, Some(_)) => "Replace",
                (true, None) if files::ARE_ON_DISK => "Save",
                (true, None) => "Download",
            };
            confirmed |= widgets::primary_button(ui, theme, verb).clicked();
            if ui.button("Cancel").clicked() {
                ui.close();
            }
        });
        confirmed.then(|| self.confirm(folder)).flatten()
    }

    /// Buttons that lead to other folders, and the path of this one.
    fn places(&mut self, ui: &mut Ui, folder: &mut PathBuf) {
        let mut chosen = None;
        ui.horizontal_wrapped(|ui| {
            if widgets::icon_button(ui, icons::ARROW_UP, false, "The folder above").clicked() {
                chosen = folder.parent().map(Path::to_owned);
            }
            let home = files::home().map(|home| ("Home".into(), home));
            let drives = self.drives.iter().map(|drive| {
                (drive.to_string_lossy().trim_matches(['/', '\\']).to_owned(), drive.clone())
            });
            for (name, place) in home.into_iter().chain(drives) {
                if ui.button(name).clicked() {
                    chosen = Some(place);
                }
            }
            ui.add(egui::Label::new(RichText::new(folder.to_string_lossy()).weak()).truncate());
        });
        chosen.into_iter().for_each(|place| self.enter(folder, place));
    }

    /// The name in the field stays as it is.
    fn enter(&mut self, folder: &mut PathBuf, place: PathBuf) {
        *folder = std::path::absolute(&place).unwrap_or(place);
        (self.entries, self.problem, self.replacing, self.focus_name) = (None, None, None, true);
    }

    /// Returns whether a file was chosen outright.
    fn list(&mut self, ui: &mut Ui, theme: &Theme, folder: &mut PathBuf) -> bool {
        let entries = self.entries.get_or_insert_with(|| {
            list_folder(folder, self.extension).unwrap_or_else(|fault| {
                self.problem = Some(format!("This folder cannot be read: {fault}"));
                Vec::new()
            })
        });
        let height = (ui.ctx().content_rect().height() - 280.0).clamp(60.0, 260.0);
        let (mut chosen, mut entered) = (false, None);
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
                    // The second click of a double click on a folder lands on one of its entries.
                    let is_stray = row.double_clicked() && *name != self.name;
                    if row.clicked() && !is_stray && !is_file {
                        entered = Some(folder.join(name));
                    } else if row.clicked() && !is_stray {
                        self.name.clone_from(name);
                        (self.problem, self.replacing) = (None, None);
                        chosen = row.double_clicked();
                    }
                }
            });
        });
        entered.into_iter().for_each(|place| self.enter(folder, place));
        chosen
    }

    fn confirm(&mut self, folder: &mut PathBuf) -> Option<PathBuf> {
        self.focus_name = true;
        let name = unquoted(self.name.trim());
        let mut path = match (name.strip_prefix("~/"), files::home()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ if files::ARE_ON_DISK => folder.join(name),
            _ => Path::new(name).file_name().unwrap_or(self.proposed.as_ref()).into(),
        };
        if path.is_dir() {
            self.enter(folder, path);
            self.name.clone_from(&self.proposed);
            return None;
        }
        if path.extension().is_none() && (self.saving || !path.exists()) {
            path.set_extension(self.extension);
        }
        if !self.saving && !path.exists() {
            self.problem = Some("There is no such file.".into());
        } else if let (true, Err(fault)) = (self.saving, crate::text::check_replaceable(&path)) {
            self.problem = Some(format!("It cannot be replaced: {fault}."));
        } else if self.saving && path.exists() && self.replacing.as_ref() != Some(&path) {
            (self.problem, self.replacing) =
                (Some("That file exists. Replace it?".into()), Some(path));
        } else {
            return Some(path);
        }
        None
    }
}

/// Windows's "Copy as path", and a terminal, put quotes around a path.
fn unquoted(name: &str) -> &str {
    let inside = |quote| name.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(name)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_path_is_taken_and_a_folder_gives_the_proposed_name_back() {
        let root = tempfile::tempdir().unwrap();
        let (mut folder, class) = (root.path().to_owned(), root.path().join("class 9"));
        std::fs::create_dir(&class).unwrap();
        let mut dialog = Dialog::new("Save", "toml", true, "break.toml".into());
        dialog.name = format!(" \"{}\" ", class.display());
        assert_eq!(dialog.confirm(&mut folder), None);
        assert_eq!(dialog.confirm(&mut folder), Some(class.join("break.toml")));
        for (typed, name) in [("'my scene'", "my scene.toml"), ("Ann's", "Ann's.toml")] {
            dialog.name = typed.into();
            assert_eq!(dialog.confirm(&mut folder), Some(class.join(name)));
        }
    }
}
