//! A picture that is about to be taken.

use std::path::PathBuf;

use egui::{ColorImage, Rect};

use super::ui::save_png;

/// Frames to lay out first, so that dialogs have gone and every panel has found its size.
const SETTLING_FRAMES: u8 = 4;

pub struct Picture {
    path: PathBuf,
    frames_left: u8,
    /// Whether it shows the whole window, and the program ends with it.
    pub is_shot: bool,
    /// The part to keep, in points, and the pixels in a point.
    crop: Option<(Rect, f32)>,
}

impl Picture {
    pub fn of_the_view(path: PathBuf) -> Self {
        Self { path, frames_left: SETTLING_FRAMES, is_shot: false, crop: None }
    }

    pub fn of_the_window(path: PathBuf) -> Self {
        Self { is_shot: true, ..Self::of_the_view(path) }
    }

    /// Counts a frame in which `view` is what the user would want a picture of.
    pub fn frame(&mut self, context: &egui::Context, view: Rect) {
        self.frames_left = self.frames_left.saturating_sub(1);
        self.crop = (!self.is_shot).then_some((view, context.pixels_per_point()));
        context.request_repaint();
    }

    pub fn is_due(&self) -> bool {
        self.frames_left == 0
    }

    pub fn save(self, window: &ColorImage) -> Result<String, String> {
        let cropped = self.crop.map(|(view, scale)| {
            let [left, top, right, bottom] = [view.min.x, view.min.y, view.max.x, view.max.y]
                .map(|edge| (edge * scale).round() as usize);
            let (right, bottom) = (right.min(window.width()), bottom.min(window.height()));
            window.region_by_pixels(
                [left.min(right), top.min(bottom)],
                [right.saturating_sub(left), bottom.saturating_sub(top)],
            )
        });
        match save_png(&self.path, cropped.as_ref().unwrap_or(window)) {
            Ok(()) => Ok(format!("Saved {}", self.path.display())),
            Err(fault) => Err(format!("cannot write {}: {fault}", self.path.display())),
        }
    }
}
