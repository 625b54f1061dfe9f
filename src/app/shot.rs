//! The picture of the whole window that `tangency shot` is about to take.

use std::path::PathBuf;

use egui::ColorImage;

use super::ui::save_png;

/// Frames to lay out first, so that every panel has found its size.
const SETTLING_FRAMES: u8 = 4;

pub struct Shot {
    path: PathBuf,
    frames_left: u8,
}

impl Shot {
    pub fn new(path: PathBuf) -> Self {
        Self { path, frames_left: SETTLING_FRAMES }
    }

    pub fn count_frame(&mut self, context: &egui::Context) {
        self.frames_left = self.frames_left.saturating_sub(1);
        context.request_repaint();
    }

    pub fn is_due(&self) -> bool {
        self.frames_left == 0
    }

    pub fn save(self, window: &ColorImage) -> Result<(), String> {
        save_png(&self.path, window).map_err(|fault| crate::export::describe(&self.path, &fault))
    }
}
