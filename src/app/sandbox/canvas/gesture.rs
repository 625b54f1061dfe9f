//! Turning the pointer's events into commands.

use std::collections::VecDeque;

use egui::{CursorIcon, Event, Modifiers, PointerButton, Pos2, Response, Ui};
use glam::DVec2;

use super::handles::Handle;
use super::snap::snap;
use super::{Sandbox, Tool};
use crate::app::sandbox::Command;
use crate::geometry::{Aabb, Shape};
use crate::scene::fill::Fill;
use crate::sim::{Body, Edit, Hold};

/// Points: the move that makes a press a drag, the reach of a snap, and of a click.
const DRAG: f32 = 3.0;
const SNAP: f32 = 6.0;
const PICK: f32 = 3.0;
/// Seconds. A moving body that is pressed for this long is caught.
const CATCH: f64 = 0.15;
/// A throw takes the hand's speed over this many seconds, if it is above so many points a second.
const THROW: (f64, f32) = (0.09, 120.0);
/// Points: the radius of a body that a click makes.
const SPAWN_RADIUS: f32 = 26.0;
/// The most of its area that a scatter covers.
const SCATTER_DENSITY: f64 = 0.18;
const ZOOM_PER_POINT: f64 = 0.004;

#[derive(Default)]
pub enum Gesture {
    #[default]
    Idle,
    Pan {
        last: Pos2,
        /// Where it began, for as long as it may be a click on nothing.
        click: Option<Pos2>,
    },
    Body(Grab),
    Handle(Handle, egui::Id),
    /// Drawing out a new shape or an area, from this point.
    Draw(DVec2),
}

pub struct Grab {
    index: usize,
    /// From the pointer to the body's centre.
    offset: DVec2,
    pressed: (f64, Pos2),
    lifted: bool,
    /// Where the pointer was at each recent frame.
    trail: VecDeque<(f64, Pos2)>,
}

impl Grab {
    /// In points a second.
    fn hand_velocity(&self, now: f64, pointer: Pos2) -> egui::Vec2 {
        let (then, from) = self
            .trail
            .iter()
            .rev()
            .find(|(time, _)| now - time >= THROW.0)
            .or(self.trail.front())
            .copied()
            .unwrap_or((now, pointer));
        let velocity = (pointer - from) / (now - then).max(THROW.0 / 4.0) as f32;
        if velocity.length() > THROW.1 { velocity } else { egui::Vec2::ZERO }
    }
}

impl Sandbox {
    /// Reads this frame's events in order, as a press and its release can fall in one frame.
    pub(super) fn handle_pointer(&mut self, ui: &Ui, response: &Response) {
        let (events, now, modifiers) =
            ui.input(|input| (input.events.clone(), input.time, input.modifiers));
        let is_free = |position: Pos2| {
            let covered =
                ui.ctx().layer_id_at(position).is_some_and(|layer| layer != ui.layer_id());
            response.rect.contains(position)
                && !covered
                && ui.memory(|memory| memory.top_modal_layer()).is_none()
                && !self.canvas.menu_was_open
        };
        let presses: Vec<bool> = events
            .iter()
            .map(|event| matches!(event, Event::PointerButton { pos, .. } if is_free(*pos)))
            .collect();
        for (event, is_free) in events.iter().zip(presses) {
            match *event {
                Event::PointerMoved(position) => self.canvas.pointer = Some(position),
                Event::PointerButton { pos, button, pressed: true, modifiers }
                    if is_free && !self.canvas.is_in_a_gesture() =>
                {
                    self.canvas.pointer = Some(pos);
                    self.press(pos, button, modifiers, now);
                }
                Event::PointerButton { pos, pressed: false, modifiers, .. } => {
                    self.drag(pos, modifiers, now);
                    self.release(pos, now);
                }
                _ => {}
            }
        }
        self.canvas.menu_was_open = ui.ctx().any_popup_open();
        let Some(pointer) = self.canvas.pointer else { return };
        self.drag(pointer, modifiers, now);
        self.look();

        let hovering = response.contains_pointer() && !self.canvas.is_in_a_gesture();
        self.canvas.hovered_handle = match self.canvas.gesture {
            Gesture::Handle(handle, _) => Some(handle),
            _ => self.handle_under(pointer).filter(|_| hovering),
        };
        let picks =
            hovering && self.canvas.tool == Tool::Select && self.canvas.hovered_handle.is_none();
        self.canvas.hovered = picks.then(|| self.body_under(pointer)).flatten();
        if response.contains_pointer() {
            let (scroll, pinch) =
                ui.input(|input| (input.smooth_scroll_delta().y, input.zoom_delta()));
            if scroll != 0.0 || pinch != 1.0 {
                self.canvas
                    .camera
                    .zoom((f64::from(scroll) * ZOOM_PER_POINT).exp() * f64::from(pinch), pointer);
            }
            ui.ctx().set_cursor_icon(match self.canvas.gesture {
                Gesture::Pan { click: None, .. } | Gesture::Body(_) => CursorIcon::Grabbing,
                _ if self.canvas.hovered.is_some() || self.canvas.hovered_handle.is_some() => {
                    CursorIcon::Grab
                }
                _ if self.canvas.tool != Tool::Select => CursorIcon::Crosshair,
                _ => CursorIcon::Default,
            });
        }
    }

    fn body_under(&self, pointer: Pos2) -> Option<usize> {
        self.pick(self.canvas.camera.to_world(pointer), self.canvas.camera.length(PICK))
    }

    fn handle_under(&self, pointer: Pos2) -> Option<Handle> {
        let index = self.selection().filter(|_| self.canvas.tool == Tool::Select)?;
        self.canvas.handle_at(&self.world().body(index), self.sight.figures.get(index)?, pointer)
    }

    fn press(&mut self, pointer: Pos2, button: PointerButton, modifiers: Modifiers, now: f64) {
        self.look();
        let point = self.canvas.camera.to_world(pointer);
        self.canvas.gesture = match (self.handle_under(pointer), self.body_under(pointer)) {
            _ if button != PointerButton::Primary => Gesture::Pan { last: pointer, click: None },
            _ if self.canvas.tool != Tool::Select => Gesture::Draw(point),
            (_, Some(index)) if modifiers.command && self.selection().is_some() => {
                return self.run(Command::Partner(Some(index)));
            }
            (Some(handle), _) => Gesture::Handle(handle, egui::Id::unique(now.to_bits())),
            (_, Some(index)) => {
                let offset = self.sight.figures[index].centre - point;
                if self.partner == Some(index) {
                    (self.selection, self.partner) = (self.partner, self.selection);
                }
                self.run(Command::Select(Some(index)));
                Gesture::Body(Grab {
                    index,
                    offset,
                    pressed: (now, pointer),
                    lifted: false,
                    trail: [(now, pointer)].into(),
                })
            }
            _ => Gesture::Pan { last: pointer, click: Some(pointer) },
        };
        self.canvas.last_dragged = Some(pointer);
    }

    fn drag(&mut self, pointer: Pos2, modifiers: Modifiers, now: f64) {
        let moved = self.canvas.last_dragged.replace(pointer) != Some(pointer);
        let mut gesture = std::mem::take(&mut self.canvas.gesture);
        match &mut gesture {
            Gesture::Pan { last, click } => {
                if moved && click.is_none_or(|start| start.distance(pointer) > DRAG) {
                    self.canvas.camera.pan(pointer - *last);
                    (*last, *click) = (pointer, None);
                }
            }
            Gesture::Body(grab) => self.drag_body(grab, pointer, modifiers, now),
            Gesture::Handle(handle, id) => {
                if let Some(index) = self.selection().filter(|_| moved) {
                    let body = self.canvas.drag_handle(
                        *handle,
                        self.world().body(index),
                        pointer,
                        !modifiers.alt,
                    );
                    self.run(Command::Adjust(*id, Edit::Set(index, body)));
                }
            }
            Gesture::Idle | Gesture::Draw(_) => {}
        }
        self.canvas.gesture = gesture;
    }

    fn drag_body(&mut self, grab: &mut Grab, pointer: Pos2, modifiers: Modifiers, now: f64) {
        let Some(motion) = self.world().motions().get(grab.index).copied() else { return };
        let caught =
            self.is_playing() && motion.velocity != DVec2::ZERO && now - grab.pressed.0 > CATCH;
        let hold = Hold { index: grab.index, solid: modifiers.shift };
        if !grab.lifted && (caught || grab.pressed.1.distance(pointer) > DRAG) {
            grab.lifted = true;
            self.run(Command::Lift(hold));
        }
        // An undo or a deletion takes the body out of the hand.
        let Some(held) = self.world().held().filter(|_| grab.lifted) else { return };
        if held != hold {
            self.run(Command::Lift(hold));
        }
        let camera = self.canvas.camera;
        let mut to = camera.to_world(pointer) + grab.offset;
        to = DVec2::new(self.canvas.tidy(to.x), self.canvas.tidy(to.y));
        if !modifiers.alt && !hold.solid {
            to = self.snapped(grab.index, to);
        }
        if to != motion.position {
            let velocity = if self.is_playing() {
                camera.world_vector(grab.hand_velocity(now, pointer)) / self.playback.speed
            } else {
                DVec2::ZERO
            };
            self.run(Command::Carry { to, velocity });
        }
        if grab.trail.back().is_some_and(|&(time, _)| time == now) {
            grab.trail.pop_back();
        }
        grab.trail.push_back((now, pointer));
        grab.trail.drain(..grab.trail.len().saturating_sub(64));
    }

    /// Where a body that is put at `to` ends up. While time runs, it snaps only to what is still.
    pub fn snapped(&mut self, index: usize, to: DVec2) -> DVec2 {
        self.look();
        let (world, camera) = (self.world(), &self.canvas.camera);
        let is_still = |other: usize| {
            !self.is_playing() || world.motions()[other].velocity.length() < camera.length(1.0)
        };
        let others = self
            .sight
            .figures
            .iter()
            .enumerate()
            .filter(|&(other, _)| other != index && is_still(other));
        snap(
            &world.figure(index).at(to),
            others.map(|(_, figure)| figure),
            world.settings().walls,
            camera.length(SNAP),
        )
    }

    fn release(&mut self, pointer: Pos2, now: f64) {
        match std::mem::take(&mut self.canvas.gesture) {
            Gesture::Pan { click: Some(_), .. } => self.run(Command::Select(None)),
            Gesture::Body(grab) if grab.lifted => {
                let thrown = self.canvas.camera.world_vector(grab.hand_velocity(now, pointer));
                // A body that is put down while time is stopped keeps the velocity it had.
                self.run(Command::Release(
                    (self.is_playing() || thrown != DVec2::ZERO).then_some(thrown),
                ));
            }
            Gesture::Draw(from) if self.canvas.tool == Tool::Scatter => {
                self.run(Command::Scatter(self.scatter_over(from, pointer, now)))
            }
            Gesture::Draw(from) => self
                .canvas
                .drawn_body(from, pointer)
                .into_iter()
                .for_each(|body| self.run(Command::Spawn(body))),
            _ => {}
        }
    }

    fn scatter_over(&self, from: DVec2, pointer: Pos2, now: f64) -> Fill {
        let (camera, options) = (&self.canvas.camera, &self.canvas.scatter);
        let dragged = (camera.to_screen(from) - pointer).abs().min_elem() > 2.0 * DRAG;
        let area =
            if dragged { Aabb::spanning(from, camera.to_world(pointer)) } else { camera.visible() };
        let room = self
            .world()
            .settings()
            .walls
            .map_or(area, |walls| walls.intersection(area))
            .size()
            .max(DVec2::splat(camera.length(1.0)));
        let width = (room.x * room.y * SCATTER_DENSITY / options.count as f64)
            .sqrt()
            .min(camera.length(SPAWN_RADIUS));
        let width = super::rounded_to(width, width / 10.0);
        let shape =
            if options.round { Shape::circle(width / 2.0) } else { Shape::rect(width, width) };
        let model = Body::new(shape.unwrap_or(Shape::POINT), DVec2::ZERO);
        Fill {
            count: options.count,
            area,
            model,
            speed: camera.length(options.briskness),
            seed: now.to_bits(),
        }
    }
}

impl super::Canvas {
    /// The body that the circle or rectangle tool makes, by a click or by a drag.
    pub(super) fn drawn_body(&self, from: DVec2, pointer: Pos2) -> Option<Body> {
        let (to, usual) = (self.camera.to_world(pointer), self.camera.length(SPAWN_RADIUS));
        let usual = super::rounded_to(usual, usual / 4.0);
        let clicked = from.distance(to) < self.camera.length(2.0 * DRAG);
        let size = ((to - from).abs().max(DVec2::splat(self.camera.length(DRAG))))
            .to_array()
            .map(|side| self.tidy(side));
        let (shape, centre) = match (self.tool, clicked) {
            (Tool::Circle, true) => (Shape::circle(usual), from),
            (Tool::Circle, false) => (Shape::circle(self.tidy(from.distance(to))), from),
            (Tool::Rect, true) => (Shape::rect(usual * 2.5, usual * 1.5), from),
            (Tool::Rect, false) => (Shape::rect(size[0], size[1]), (from + to) / 2.0),
            _ => return None,
        };
        Some(Body::new(shape.ok()?, centre.to_array().map(|x| self.tidy(x)).into()))
    }
}
