//! The canvas: what is drawn, and in what order.

mod backdrop;
mod bodies;
mod diagram;
mod drawing;
mod impact;
mod instruments;
mod labels;
mod marks;
mod overlays;
mod pair;
mod parts;
mod pen;
mod thumbnail;
mod trails;

use egui::{Painter, Rect};

pub use bodies::paint_for;
pub use impact::room_for_impact;
pub use pen::arrow;
pub use thumbnail::Thumbnail;

use super::pointer::Marks;
use super::stage::{Layout, Stage};
use crate::app::ui::Screen;
use crate::lesson::Aid;
use pen::Pen;

/// What floats over the canvas.
pub struct Covered {
    pub all: Vec<Rect>,
    /// The part between the legend and the impact card.
    pub clear: Rect,
}

pub fn draw(painter: &Painter, stage: Stage, marks: &Marks, covered: &Covered) {
    let kept_clear = stage.impact().map(|hit| impact::figures(stage, hit)).unwrap_or_default();
    let (camera, taken) = (*stage.camera(), covered.all.clone().into());
    let pen = Pen { painter, camera, theme: stage.theme, taken, kept_clear };
    backdrop::draw(
        &pen,
        stage.world().settings(),
        if stage.view.snapping.grid { 1.0 } else { 0.4 },
    );
    for handle in &marks.handles {
        pen.keep_off(Rect::from_center_size(handle.at, egui::Vec2::splat(12.0)));
    }
    let has_diagram = stage.view.shows(Aid::MomentumDiagram) && stage.impact().is_none();
    if has_diagram {
        pen.keep_off(diagram::card(camera.rect));
    }
    overlays::under(&pen, stage);
    let detailed = bodies::draw(&pen, stage, marks.hovered);
    // Over the bodies, as a large one would hide the whole of its own path.
    trails::lasting(&pen, stage);
    parts::draw(&pen, stage, marks);
    // A picture has no transport to read the time from, and a phone's has no room for it.
    let has_clock = stage.layout == Layout::Picture || stage.view.screen == Screen::Upright;
    if stage.impact().is_none() || stage.layout == Layout::Picture {
        backdrop::scale_bar(&pen, has_clock.then(|| stage.clock()));
    }
    if let Some(hit) = stage.impact() {
        impact::draw(&pen, stage, hit, covered.clear);
    }
    instruments::draw(&pen, stage);
    // A close-up names its two bodies itself.
    if !stage.view.rig.is_close_up() {
        labels::draw(&pen, stage, &detailed);
    }
    overlays::over(&pen, stage);
    if let Some(contact) = stage.sight.contact.filter(|_| stage.impact().is_none()) {
        if let Some(pair) = stage.sight.pair.filter(|_| stage.view.shows(Aid::Axes)) {
            pair::separating_axis(&pen, pair.map(|index| stage.sight.figure(index)).each_ref());
        }
        if stage.layout != Layout::Picture || stage.view.rig.is_close_up() {
            pair::draw(&pen, stage, &contact);
        }
    }
    if stage.layout != Layout::Picture {
        marks::draw(&pen, stage, marks);
    }
    if has_diagram {
        diagram::draw(&pen, stage);
    }
}
