//! A copy of a sandbox to take pictures of. It has the same past, and is seen in the same way.

use std::time::Duration;

use egui::Ui;
use glam::DVec2;

use super::canvas::{self, Covered};
use super::command::{Look, Time};
use super::pointer::Marks;
use super::stage::Layout;
use super::state::State;
use crate::app::platform::Instant;
use crate::app::ui::Theme;
use crate::geometry::Aabb;
use crate::lesson::Aid;
use crate::scene::Scene;

/// The longest that one call works on a seek.
const SEEK_SLICE: Duration = Duration::from_millis(100);

pub struct Replica {
    state: State,
    /// What the picture is to hold, until the camera has been set to it.
    region: Option<Aabb>,
    /// The time that a seek is on its way to.
    target: Option<f64>,
}

impl Replica {
    pub fn of(state: &State) -> Self {
        let mut copy = state.replica();
        copy.playback.has_budget = false;
        Self { region: Some(state.view.rig.subject()), state: copy, target: None }
    }

    /// A scene at its start, with some overlays on besides its own.
    pub fn of_scene(scene: Scene, aids: &[Aid]) -> Self {
        let mut state = State::new(scene, None);
        aids.iter().for_each(|&aid| state.run(Look::Aid(aid, true)));
        Self::of(&state)
    }

    /// Sets out for a time. [`Replica::travel`] then gets there.
    pub fn seek(&mut self, time: f64) {
        self.state.run(Time::Seek(time));
        self.target = Some(time);
    }

    /// Works on a seek for a moment, and gives the share of it that is done if it is not over.
    pub fn travel(&mut self) -> Option<f32> {
        let target = self.target?;
        self.state.advance(0.0, Some(Instant::now() + SEEK_SLICE));
        self.target = self.state.playback.is_busy().then_some(target);
        self.target.map(|_| (self.state.world().time() / target).min(1.0) as f32)
    }

    /// Plays for the `seconds` that one frame of an animation lasts.
    pub fn play(&mut self, seconds: f64, speed: f64) {
        if !self.state.playback.is_playing() {
            self.state.run(Time::Play(true));
        }
        (self.state.playback.speed, self.state.playback.pause_on_impact) = (speed, false);
        self.state.advance(seconds, None);
    }

    /// Fills `ui` with the scene, and nothing that belongs to the window.
    pub fn draw(&mut self, ui: &Ui, theme: &Theme) {
        let (rect, camera) = (ui.max_rect(), &mut self.state.view.rig.camera);
        if let Some(region) = self.region.take() {
            let room = DVec2::new(rect.width().into(), rect.height().into());
            camera.rect = rect;
            let scale = (room / region.size()).min_element();
            *camera = camera.showing(region.centre(), rect.center(), scale);
        }
        self.state.follow_the_centre_of_mass(true);
        let covered = Covered { all: Vec::new(), clear: rect };
        let stage = self.state.stage(theme, Layout::Picture);
        canvas::draw(&ui.painter_at(rect), stage, &Marks::default(), &covered);
    }
}
