//! Pictures and animations. They are laid out by egui and drawn by the processor, so they come in
//! any size, on any thread, and with no display.

mod gif;
mod raster;

use std::path::PathBuf;

use egui::{ColorImage, Pos2, RawInput, Rect, Ui, ViewportId, vec2};

use super::sandbox::{Chart, Replica, plot_picture};
use super::ui::{Theme, fonts, save_png};
use crate::export::describe;
use crate::launch::{Clip, Sitting};
use gif::Gif;
pub use raster::Raster;

/// Points. A picture is laid out at about this size, so text keeps its share of a larger one.
const USUAL_SIZE: [f32; 2] = [800.0, 560.0];
const PLOT_SIZE: [f32; 2] = [600.0, 340.0];
const LEAST_SCALE: f32 = 0.75;
/// Layouts before the first picture, in which widgets find their sizes.
const SETTLING_PASSES: usize = 3;

/// How far a [`Task`] has got.
pub enum TaskProgress {
    /// A share of the whole.
    At(f32),
    Done,
}

/// The work of writing a file, a little at each call. Dropping it leaves any old file as it was.
pub type Task = Box<dyn FnMut() -> Result<TaskProgress, String> + Send>;

struct Studio {
    context: egui::Context,
    raster: Raster,
    theme: &'static Theme,
    size: [u32; 2],
    scale: f32,
    passes: usize,
}

impl Studio {
    fn new(size: [u32; 2], usual_size: [f32; 2], theme: &'static Theme) -> Self {
        let context = egui::Context::default();
        fonts::install(&context);
        theme.apply(&context);
        let fitting = (size[0] as f32 / usual_size[0]).min(size[1] as f32 / usual_size[1]);
        let (raster, scale) = (Raster::default(), fitting.max(LEAST_SCALE));
        Self { context, raster, theme, size, scale, passes: 0 }
    }

    fn picture(&mut self, mut draw: impl FnMut(&mut Ui, &Theme)) -> ColorImage {
        let points = vec2(self.size[0] as f32, self.size[1] as f32) / self.scale;
        loop {
            let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, points));
            let mut input =
                RawInput { screen_rect, max_texture_side: Some(4096), ..Default::default() };
            input.viewports.entry(ViewportId::ROOT).or_default().native_pixels_per_point =
                Some(self.scale);
            let mut output = self.context.run_ui(input, |ui| draw(ui, self.theme));
            self.raster.update_textures(&mut output.textures_delta);
            self.passes += 1;
            if self.passes > SETTLING_PASSES {
                let primitives = self.context.tessellate(output.shapes, self.scale);
                return self.raster.draw(&primitives, self.size, self.scale, self.theme.canvas);
            }
        }
    }
}

fn save(path: &std::path::Path, picture: &ColorImage) -> Result<TaskProgress, String> {
    save_png(path, picture).map(|()| TaskProgress::Done).map_err(|fault| describe(path, &fault))
}

pub fn plot(chart: Chart, size: [u32; 2], theme: &'static Theme, path: PathBuf) -> Task {
    Box::new(move || {
        let mut studio = Studio::new(size, PLOT_SIZE, theme);
        save(&path, &studio.picture(|ui, theme| plot_picture(ui, &chart, theme)))
    })
}

/// A picture of the moment that `scene` is at, or is on its way to.
pub fn still(mut scene: Replica, size: [u32; 2], theme: &'static Theme, path: PathBuf) -> Task {
    Box::new(move || match scene.travel() {
        Some(share) => Ok(TaskProgress::At(share)),
        None => {
            let mut studio = Studio::new(size, USUAL_SIZE, theme);
            save(&path, &studio.picture(|ui, theme| scene.draw(ui, theme)))
        }
    })
}

pub fn animation(
    mut scene: Replica,
    clip: Clip,
    size: [u32; 2],
    theme: &'static Theme,
    path: PathBuf,
) -> Task {
    let (mut studio, mut file, mut done) = (Studio::new(size, USUAL_SIZE, theme), None, 0);
    scene.seek(clip.from);
    Box::new(move || {
        let fail = |fault| describe(&path, &fault);
        // The file is opened first, so that a bad path is not found only after a long seek.
        let mut gif =
            file.take().map_or_else(|| Gif::create(&path, size, clip.rate), Ok).map_err(fail)?;
        if done > 0 || scene.travel().is_none() {
            if done > 0 {
                scene.play(1.0 / f64::from(clip.rate), clip.speed);
            }
            gif.add(studio.picture(|ui, theme| scene.draw(ui, theme))).map_err(fail)?;
            done += 1;
        }
        if done == clip.frames() {
            return gif.finish().map(|()| TaskProgress::Done).map_err(fail);
        }
        file = Some(gif);
        Ok(TaskProgress::At(done as f32 / clip.frames() as f32))
    })
}

/// Does what `tangency picture` or `tangency animate` asks, and reports each share that is done.
pub(crate) fn take(sitting: Sitting, mut report: impl FnMut(f32)) -> Result<(), String> {
    let Sitting { scene, aids, size, light, time, clip, path } = sitting;
    let mut scene = Replica::of_scene(scene, &aids);
    let mut task = match clip {
        Some(clip) => animation(scene, clip, size, Theme::of(light), path),
        None => {
            scene.seek(time);
            still(scene, size, Theme::of(light), path)
        }
    };
    while let TaskProgress::At(share) = task()? {
        report(share);
    }
    Ok(())
}
