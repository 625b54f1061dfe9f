//! The epsilon lab's view.

use std::path::Path;

use glam::DVec2;

use super::ui::{Notices, Theme};
use crate::geometry::{Epsilon, Shape};

#[derive(Default)]
pub struct Lab {}

impl Lab {
    /// Fills what is left of the window, and handles the lab's own keys. Undo, redo, open and
    /// save arrive through the methods below, from the menu bar and its shortcuts.
    pub fn ui(&mut self, ui: &mut egui::Ui, _theme: &Theme, _notices: &mut Notices) {
        egui::CentralPanel::default().show(ui, |ui| ui.heading("Epsilon lab"));
    }

    /// Takes a pair from the sandbox: each shape with its centre and its angle in degrees.
    pub fn take_pair(&mut self, _pair: [(Shape, DVec2, f64); 2], _epsilon: Epsilon) {}

    pub fn undo(&mut self) {}

    pub fn redo(&mut self) {}

    /// Opens a case file. An error names the file, and leaves the lab as it was.
    pub fn open(&mut self, _path: &Path) -> Result<(), String> {
        Err("no case can be opened".into())
    }

    /// Writes the case. The window asks for the path, and remembers it.
    pub fn save(&mut self, _path: &Path) -> Result<(), String> {
        Err("no case can be saved".into())
    }
}
