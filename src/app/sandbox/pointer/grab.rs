//! A body under a pressed pointer: lifting, carrying and throwing it.

use std::collections::VecDeque;

use egui::{Pos2, Vec2};
use glam::DVec2;

use super::snap::Snap;
use super::track;
use crate::app::sandbox::command::{Commands, Hand, Look};
use crate::app::sandbox::selection::{BodyId, id_at, index_of};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::Tab;

/// Points: the move that makes a press a drag.
pub const DRAG: f32 = 3.0;
/// Seconds. A moving body that is pressed for this long is caught.
const CATCH: f64 = 0.15;
/// A throw takes the hand's speed over this many seconds, and where frames are slow over this many.
const THROW_TIME: f64 = 0.09;
const THROW_FRAMES: usize = 2;
/// Points a second.
const SLOWEST_THROW: f32 = 120.0;
const TRAIL_FRAMES: usize = 64;

pub struct Grab {
    id: BodyId,
    /// From the pointer to the body's position.
    offset: DVec2,
    pressed: (f64, Pos2),
    /// Whether a mere click adds the body to the selection, or takes it out.
    toggles: bool,
    /// If it was, a click picks it out of its group or its track.
    was_selected: bool,
    /// Once it is lifted: whether it pushes others.
    solid: Option<bool>,
    /// Where the pointer was at each recent frame.
    trail: VecDeque<(f64, Pos2)>,
}

impl Grab {
    pub fn begin(
        stage: Stage,
        index: usize,
        pointer: Pos2,
        toggles: bool,
        now: f64,
        out: &mut Commands,
    ) -> Self {
        let id = id_at(stage.world(), index);
        let was_selected = stage.view.selection.contains(id);
        if !toggles && !was_selected {
            out.push(Look::Select(track::whole(stage, index)));
        }
        let offset = stage.sight.figures[index].position - stage.camera().to_world(pointer);
        Self {
            id,
            offset,
            pressed: (now, pointer),
            toggles,
            was_selected,
            solid: None,
            trail: [(now, pointer)].into(),
        }
    }

    /// Whether letting go now would be a plain click.
    pub fn is_a_click(&self) -> bool {
        !self.is_lifted() && !self.toggles
    }

    pub fn is_lifted(&self) -> bool {
        self.solid.is_some()
    }

    /// In points a second.
    fn hand_velocity(&self, now: f64, pointer: Pos2) -> Vec2 {
        let frames = self.trail.iter().rev().filter(|(time, _)| *time < now);
        let earlier = frames.skip(THROW_FRAMES - 1).find(|(time, _)| now - time >= THROW_TIME);
        let (then, from) = earlier.or(self.trail.front()).copied().unwrap_or((now, pointer));
        let velocity = (pointer - from) / (now - then).max(THROW_TIME / 4.0) as f32;
        if velocity.length() > SLOWEST_THROW { velocity } else { Vec2::ZERO }
    }

    pub fn drag(&mut self, snap: Snap, pointer: Pos2, solid: bool, now: f64, out: &mut Commands) {
        let (stage, world, camera) = (snap.stage, snap.stage.world(), snap.stage.camera());
        let Some(index) = index_of(world.initial_bodies(), self.id) else { return };
        let is_playing = stage.playback.is_playing();
        let is_moving = is_playing && world.motions()[index].velocity != DVec2::ZERO;
        let is_caught = is_moving && !self.toggles && now - self.pressed.0 > CATCH;
        let is_selected = stage.view.selection.contains(self.id);
        let lifts = match self.solid {
            None => is_caught || self.pressed.1.distance(pointer) > DRAG,
            // An undo or a deletion has taken the body out of the hand.
            Some(_) if world.held().is_none() => return,
            Some(was) => was != solid,
        };
        if lifts {
            out.offer((!is_selected).then(|| Look::Select(vec![self.id])));
            out.push(Hand::Lift { id: self.id, solid });
            self.solid = Some(solid);
        }
        if !self.is_lifted() {
            return;
        }
        let moved = if is_selected { &stage.sight.selected[..] } else { &[index] };
        let wanted = world.figure(index).at(camera.to_world(pointer) + self.offset);
        let to = Snap { is_on: snap.is_on && !solid, ..snap }.body(wanted, moved);
        // While time runs, those that follow would drift if they were not put back each frame.
        if to != world.motions()[index].position || (is_playing && moved.len() > 1) {
            let hand = camera.world_vector(self.hand_velocity(now, pointer));
            let velocity = if is_playing { hand / stage.playback.speed } else { DVec2::ZERO };
            out.push(Hand::Carry { to, velocity });
        }
        self.trail.retain(|&(time, _)| time != now);
        self.trail.push_back((now, pointer));
        self.trail.drain(..self.trail.len().saturating_sub(TRAIL_FRAMES));
    }

    pub fn release(self, stage: Stage, pointer: Pos2, now: f64, out: &mut Commands) {
        if self.is_lifted() {
            out.push(Hand::Release(stage.camera().world_vector(self.hand_velocity(now, pointer))));
        } else if self.toggles {
            out.push(Look::Toggle(self.id));
        } else {
            out.offer(self.was_selected.then(|| Look::Select(vec![self.id])));
            // On a small screen, a tap is what asks for the body's sheet.
            out.offer((!stage.view.is_dock_open).then_some(Look::Tab(Tab::Selection)));
        }
    }
}
