//! A polygon that is being clicked out, corner by corner.

use egui::Pos2;
use glam::DVec2;

use super::handles::GRIP;
use super::sketch;
use super::snap::Snap;
use crate::app::sandbox::change::Refusal;
use crate::app::sandbox::command::{Build, Commands};
use crate::app::sandbox::stage::Stage;
use crate::geometry::MAX_VERTICES;

#[derive(Default)]
pub struct Outline {
    pub corners: Vec<DVec2>,
}

impl Outline {
    /// Whether a body is being dragged out whole, and not clicked out corner by corner.
    pub fn drags_out(&self, stage: Stage, from: DVec2, at: Pos2) -> bool {
        self.corners.is_empty() && sketch::is_drag(stage, from, at)
    }

    /// The corners, with the one that a click here would add. On the first or the last, it adds none.
    pub fn corners_with(&self, snap: Snap, at: Pos2) -> Vec<DVec2> {
        let (mut corners, camera) = (self.corners.clone(), snap.stage.camera());
        let point = camera.to_world(at);
        let corner = corners
            .last()
            .map_or_else(|| snap.point(point, &[]), |&last| snap.end(last, point, &[]));
        let is_on = |end: &DVec2| camera.to_screen(*end).distance(at) <= GRIP || *end == corner;
        if !corners.first().into_iter().chain(corners.last()).any(is_on) {
            corners.push(corner);
        }
        corners
    }

    pub fn add_corner(&mut self, snap: Snap, at: Pos2, out: &mut Commands) {
        let corners = self.corners_with(snap, at);
        let closes = corners.len() == self.corners.len() || corners.len() == MAX_VERTICES;
        match sketch::outlined(snap.stage, &corners) {
            Err(fault) if corners.len() >= 3 => return out.push(Refusal::from(fault)),
            _ => self.corners = corners,
        }
        if closes {
            self.close(snap.stage, out);
        }
    }

    pub fn close(&mut self, stage: Stage, out: &mut Commands) {
        if let Ok(body) = sketch::outlined(stage, &self.corners) {
            self.corners.clear();
            out.push(Build::Draw(body));
        }
    }
}
