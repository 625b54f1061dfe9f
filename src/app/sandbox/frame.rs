//! One frame of the sandbox, from the clock to the picture.

use std::path::PathBuf;

use egui::{CentralPanel, Event, Rect, Response, Sense, Ui};

use super::canvas;
use super::command::{Build, Commands};
use super::panels::{self, hud};
use super::pointer::Pointer;
use super::stage::Layout;
use super::state::State;
use crate::app::platform::Instant;
use crate::app::ui::{Screen, Theme, is_touched};
use crate::scene::Scene;

/// Seconds. A flight takes no longer step than this, however long the window has been idle.
const LONGEST_FLIGHT_STEP: f32 = 0.05;

pub struct Sandbox {
    pub state: State,
    pointer: Pointer,
    /// The impact that the camera has made room for, and the part of the canvas that was clear.
    revealed: Option<(f64, usize, Rect)>,
    /// The part of the canvas that no card covers.
    pub clear: Rect,
}

impl Sandbox {
    pub fn new(scene: Scene, path: Option<PathBuf>) -> Self {
        let state = State::new(scene, path);
        Self { state, pointer: Pointer::default(), revealed: None, clear: Rect::ZERO }
    }

    /// Moves time on, then fills what is left of the window.
    pub fn ui(&mut self, ui: &mut Ui, theme: &Theme, layout: Layout) {
        self.tick(ui.input(|input| input.time));
        if ui.input(|input| input.pointer.any_pressed()) && !self.pointer.is_in_a_gesture() {
            self.state.document.undo.end_gesture();
        }
        self.state.view.suit(Screen::of(ui.ctx()), is_touched(ui.ctx()));
        let mut commands = Commands::default();
        take_paste(ui, &mut commands);
        let stage = self.state.stage(theme, layout);
        panels::show(ui, stage, &self.pointer.hint(stage), &mut commands);
        self.obey(ui, commands);

        CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, theme, layout));
        let state = &self.state;
        if state.view.rig.is_flying() || self.pointer.is_in_a_gesture() {
            ui.ctx().request_repaint();
        } else if state.wants_frames() {
            ui.ctx().request_repaint_after(state.frame_delay());
        }
    }

    pub fn shows_an_impact(&self) -> bool {
        self.revealed.is_some()
    }

    /// Abandons an outline that is half drawn, and says whether there was one.
    pub fn cancel_drawing(&mut self) -> bool {
        self.pointer.cancel_drawing()
    }

    fn tick(&mut self, now: f64) {
        let started = Instant::now();
        let (elapsed, deadline) = self.state.playback.begin_frame(now);
        self.state.advance(elapsed, deadline);
        self.state.playback.end_frame(now, elapsed, started.elapsed());
    }

    /// What was laid out before the commands needs another frame to catch up.
    fn obey(&mut self, ui: &Ui, commands: Commands) {
        for command in commands.0 {
            self.state.run(command);
            ui.ctx().request_repaint();
        }
    }

    fn canvas(&mut self, ui: &mut Ui, theme: &Theme, layout: Layout) {
        let response = ui.allocate_rect(ui.max_rect(), Sense::CLICK | Sense::DRAG);
        let elapsed = ui.input(|input| input.unstable_dt.min(LONGEST_FLIGHT_STEP));
        self.state.view.rig.advance(response.rect, elapsed.into());
        self.follow_pointer(ui, &response, theme, layout);

        self.state.follow_the_centre_of_mass(!self.pointer.is_in_a_gesture());

        let (stage, mut commands) = (self.state.stage(theme, layout), Commands::default());
        panels::context_menu(&response, stage, self.pointer.menu_target(), &mut commands);
        let covered = hud::show(ui, stage, &mut commands);
        let started = Instant::now();
        canvas::draw(&ui.painter_at(response.rect), stage, &self.pointer.marks(stage), &covered);
        self.state.note_draw_cost(started.elapsed().as_secs_f64());
        self.clear = covered.clear;
        self.make_room_for_impact(theme, layout, covered.clear);
        self.obey(ui, commands);
    }

    /// Each event sees what the one before it did, as a press and its release can share a frame.
    fn follow_pointer(&mut self, ui: &Ui, response: &Response, theme: &Theme, layout: Layout) {
        for input in self.pointer.inputs(ui, response) {
            let mut commands = Commands::default();
            self.pointer.handle(input, self.state.stage(theme, layout), &mut commands);
            self.obey(ui, commands);
        }
        self.pointer.hover(ui, response, self.state.stage(theme, layout));
    }

    fn make_room_for_impact(&mut self, theme: &Theme, layout: Layout, clear: Rect) {
        let stage = self.state.stage(theme, layout);
        let Some(impact) = stage.impact() else {
            // On the way from one impact to the next, the camera waits.
            let is_between = stage.playback.is_busy() && !stage.playback.is_playing();
            if !is_between && self.revealed.take().is_some() {
                self.state.view.rig.leave_impact();
            }
            return;
        };
        let key = Some((impact.moment, stage.view.impact, clear));
        if std::mem::replace(&mut self.revealed, key) != key {
            let (bodies, clear) = canvas::room_for_impact(stage, impact, clear);
            let view = &mut self.state.view;
            view.rig.reveal(bodies, clear);
            // A small screen has no room for a sheet and the card.
            view.is_inspector_open = false;
            view.is_dock_open &= !view.screen.is_small() || layout == Layout::Lesson;
        }
    }
}

/// Text that is pasted outside any field is taken for bodies.
fn take_paste(ui: &Ui, commands: &mut Commands) {
    if !ui.ctx().text_edit_focused() && ui.memory(|memory| memory.top_modal_layer()).is_none() {
        ui.input_mut(|input| {
            input.events.retain(|event| {
                let Event::Paste(text) = event else { return true };
                commands.push(Build::Paste(text.clone()));
                false
            });
        });
    }
}
