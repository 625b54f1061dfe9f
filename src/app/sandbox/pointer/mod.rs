//! Turning the pointer's events into commands.

mod band;
mod grab;
mod handles;
mod hint;
mod input;
mod marks;
mod measuring;
mod outline;
mod parts;
mod picking;
mod reshape;
mod rigging;
mod sketch;
mod snap;
mod tangency;
mod track;

use egui::{CursorIcon, PointerButton, Pos2, Rect, Response, Ui};
use glam::DVec2;

pub use handles::{Handle, Placed, selection_bounds};
pub use marks::Marks;

use super::command::{Build, Commands, Look};
use super::parts::PartId;
use super::selection::{BodyId, id_at};
use super::stage::{Layout, Stage};
use super::view::Tool;
use crate::geometry::Aabb;
use crate::sim::Body;
use band::banded;
use grab::{DRAG, Grab};
use handles::handle_at;
use input::{Events, Input, InputKind};
use measuring::Grip;
use outline::Outline;
use parts::Adjustment;
use picking::{body_under, grabbed_by_a_tool, grip_at, is_on_a_solid, part_under};
use reshape::Reshape;
use rigging::Origin;
use snap::Snap;

#[derive(Default)]
enum Gesture {
    #[default]
    Idle,
    Pan {
        last: Pos2,
        /// Where it began, for as long as it may be only a click.
        click: Option<Pos2>,
        button: PointerButton,
    },
    /// Dragging a box out from a point, to add what it meets to these bodies.
    Band(DVec2, Vec<BodyId>),
    Grab(Grab),
    Reshape(Reshape),
    Adjust(Adjustment),
    Measure(Grip),
    /// Drawing a joint, a push or a burst out.
    Rig(Origin),
    /// Drawing a new body or an area out from this point.
    Draw(DVec2),
    /// Drawing a track through these points.
    Stroke(Vec<DVec2>),
}

/// What was under the pointer when the context menu was asked for.
#[derive(Clone, Copy, Default)]
pub struct MenuTarget {
    pub point: DVec2,
    pub is_on_selection: bool,
    pub is_on_part: bool,
    pub vertex: Option<usize>,
    /// The single body that was selected before.
    pub earlier: Option<BodyId>,
}

#[derive(Default)]
pub struct Pointer {
    gesture: Gesture,
    events: Events,
    last_dragged: Option<Pos2>,
    is_hovering: bool,
    is_snapping: bool,
    /// Where a drawing tool is to draw if the grab that it began turns out to be a click.
    unless_grabbed: Option<DVec2>,
    hovered: Option<usize>,
    hovered_part: Option<PartId>,
    hovered_handle: Option<Handle>,
    hovered_grip: Option<Grip>,
    outline: Outline,
    menu_target: MenuTarget,
}

impl Pointer {
    pub fn is_in_a_gesture(&self) -> bool {
        !matches!(self.gesture, Gesture::Idle)
    }

    pub fn menu_target(&self) -> MenuTarget {
        self.menu_target
    }

    pub fn cancel_drawing(&mut self) -> bool {
        !std::mem::take(&mut self.outline.corners).is_empty()
    }

    pub fn inputs(&mut self, ui: &Ui, canvas: &Response) -> Vec<Input> {
        self.events.take(ui, canvas)
    }

    pub fn handle(&mut self, input: Input, stage: Stage, out: &mut Commands) {
        self.is_snapping = !input.modifiers.alt;
        if stage.view.tools.active != Tool::Polygon {
            self.outline.corners.clear();
        }
        match input.kind {
            InputKind::Press(button) if !self.is_in_a_gesture() => {
                self.gesture = self.press(button, &input, stage, out);
                self.last_dragged = Some(input.at);
            }
            InputKind::Press(_) => {}
            InputKind::Move => self.drag(&input, stage, out),
            InputKind::Release => self.release(&input, stage, out),
            InputKind::Zoom(factor) => out.push(Look::Zoom(factor, input.at)),
            InputKind::Pan(shift) => out.push(Look::Pan(shift)),
            InputKind::Finish => self.outline.close(stage, out),
        }
    }

    fn snap<'a>(&self, stage: Stage<'a>) -> Snap<'a> {
        Snap { stage, is_on: self.is_snapping }
    }

    fn press(
        &mut self,
        button: PointerButton,
        input: &Input,
        stage: Stage,
        out: &mut Commands,
    ) -> Gesture {
        let Input { at, modifiers, now, .. } = *input;
        let (point, adds) = (stage.camera().to_world(at), modifiers.shift || modifiers.command);
        let pan = Gesture::Pan { last: at, click: Some(at), button };
        match (handle_at(stage, at), body_under(stage, at)) {
            _ if button != PointerButton::Primary => pan,
            _ if let Some(grip) = grip_at(stage, at) => Gesture::Measure(grip),
            _ if stage.view.tools.active.makes_a_part() => Gesture::Rig(Origin::at(stage, point)),
            _ if stage.view.tools.active != Tool::Select => self.press_to_draw(input, stage, out),
            (Some(placed), _) if stage.sight.part.is_some() => {
                Adjustment::begin(stage, placed.handle, now).map_or(Gesture::Idle, Gesture::Adjust)
            }
            (Some(placed), _) if !adds => {
                Reshape::begin(stage, placed, at, now).map_or(Gesture::Idle, Gesture::Reshape)
            }
            (_, Some(index)) => Gesture::Grab(Grab::begin(stage, index, at, adds, now, out)),
            _ if !adds && let Some(id) = part_under(stage, at) => {
                out.push(Look::SelectPart(id));
                Gesture::Idle
            }
            _ if modifiers.alt || stage.layout != Layout::Editing => pan,
            _ => {
                let kept = if adds { stage.view.selection.ids().to_vec() } else { Vec::new() };
                out.push(Look::Select(kept.clone()));
                Gesture::Band(point, kept)
            }
        }
    }

    /// Whichever tool is in hand, a drag that starts on a body takes that body, unless Alt is held.
    fn press_to_draw(&mut self, input: &Input, stage: Stage, out: &mut Commands) -> Gesture {
        let (at, point) = (input.at, stage.camera().to_world(input.at));
        let may_grab = !input.modifiers.alt && self.outline.corners.is_empty();
        match grabbed_by_a_tool(stage, at).filter(|_| may_grab) {
            Some(index) => {
                self.unless_grabbed = (!is_on_a_solid(stage, at)).then_some(point);
                Gesture::Grab(Grab::begin(stage, index, at, false, input.now, out))
            }
            None if stage.view.tools.active == Tool::Track => Gesture::Stroke(vec![point]),
            None => Gesture::Draw(point),
        }
    }

    fn drag(&mut self, input: &Input, stage: Stage, out: &mut Commands) {
        let (at, snap) = (input.at, self.snap(stage));
        let has_moved = self.last_dragged.replace(at) != Some(at);
        match &mut self.gesture {
            Gesture::Grab(grab) => grab.drag(snap, at, input.modifiers.shift, input.now, out),
            _ if !has_moved => {}
            Gesture::Pan { last, click, .. } => {
                if click.is_none_or(|start| start.distance(at) > DRAG) {
                    out.push(Look::Pan(at - *last));
                    (*last, *click) = (at, None);
                }
            }
            Gesture::Band(from, kept) => {
                let area = Aabb::spanning(*from, stage.camera().to_world(at));
                out.push(Look::Select(banded(stage, area).chain(kept.iter().copied()).collect()));
            }
            Gesture::Reshape(reshape) => out.offer(reshape.drag(snap, at)),
            Gesture::Measure(grip) => out.offer(grip.drag(snap, at)),
            Gesture::Adjust(adjustment) => out.offer(adjustment.drag(snap, at)),
            Gesture::Stroke(points) => points.push(stage.camera().to_world(at)),
            Gesture::Idle | Gesture::Draw(_) | Gesture::Rig(_) => {}
        }
    }

    fn release(&mut self, input: &Input, stage: Stage, out: &mut Commands) {
        let (at, snap) = (input.at, self.snap(stage));
        let gesture = match (std::mem::take(&mut self.gesture), self.unless_grabbed.take()) {
            (Gesture::Grab(grab), Some(from)) if grab.is_a_click() => Gesture::Draw(from),
            (gesture, _) => gesture,
        };
        match (gesture, stage.view.tools.active) {
            (Gesture::Pan { click: Some(_), button: PointerButton::Primary, .. }, _) => {
                out.push(Look::Select(Vec::new()))
            }
            (Gesture::Pan { click: Some(at), button: PointerButton::Secondary, .. }, _) => {
                self.aim_menu(stage, at, out)
            }
            (Gesture::Grab(grab), _)
                if grab.is_a_click()
                    && let Some(id) = part_under(stage, at) =>
            {
                out.push(Look::SelectPart(id))
            }
            (Gesture::Rig(origin), Tool::Join | Tool::Push) => match origin.part(snap, at) {
                Ok(part) => out.push(Build::Attach(part)),
                Err(refusal) => out.push(refusal),
            },
            (Gesture::Grab(grab), _) => grab.release(stage, at, input.now, out),
            (Gesture::Stroke(points), Tool::Track) => {
                let pieces = track::pieces(snap, &points);
                out.offer((!pieces.is_empty()).then_some(Build::Track(pieces)))
            }
            (Gesture::Draw(_), Tool::Track) => {}
            (Gesture::Draw(from), Tool::Scatter) => {
                out.offer(sketch::scattered(stage, from, at, input.now.to_bits()))
            }
            (Gesture::Draw(from), Tool::Polygon) if !self.outline.drags_out(stage, from, at) => {
                self.outline.add_corner(snap, at, out)
            }
            (Gesture::Draw(from), _) => out.offer(sketch::drawn(snap, from, at).map(Build::Draw)),
            _ => {}
        }
    }

    fn aim_menu(&mut self, stage: Stage, at: Pos2, out: &mut Commands) {
        let handle = handle_at(stage, at).map(|placed| placed.handle);
        let part = part_under(stage, at).filter(|_| handle.is_none());
        out.offer(part.map(Look::SelectPart));
        let body = body_under(stage, at).filter(|_| handle.is_none() && part.is_none());
        let new = body.filter(|&index| !stage.view.selection.contains(id_at(stage.world(), index)));
        out.offer(new.map(|index| Look::Select(track::whole(stage, index))));
        self.menu_target = MenuTarget {
            point: stage.camera().to_world(at),
            is_on_selection: body.is_some() || handle.is_some(),
            is_on_part: part.is_some() || handle.is_some(),
            vertex: if let Some(Handle::Vertex(k)) = handle { Some(k) } else { None },
            earlier: new.and(stage.sight.single()).map(|index| id_at(stage.world(), index)),
        };
    }

    /// Notes what the pointer rests on, and sets the cursor to suit.
    pub fn hover(&mut self, ui: &Ui, canvas: &Response, stage: Stage) {
        self.is_hovering =
            canvas.contains_pointer() && !self.is_in_a_gesture() && !self.events.menu_was_open;
        let (tool, anywhere) = (stage.view.tools.active, self.events.position);
        let anywhere = anywhere.filter(|_| self.is_hovering);
        let at = anywhere.filter(|_| tool == Tool::Select);
        self.hovered_grip = match self.gesture {
            Gesture::Measure(grip) => Some(grip),
            _ => at.and_then(|at| grip_at(stage, at)),
        };
        let at = at.filter(|_| self.hovered_grip.is_none());
        self.hovered_handle = match &self.gesture {
            Gesture::Reshape(reshape) => Some(reshape.handle),
            Gesture::Adjust(adjustment) => Some(adjustment.handle),
            _ => at.and_then(|at| handle_at(stage, at)).map(|placed| placed.handle),
        };
        let at = at.filter(|_| self.hovered_handle.is_none());
        self.hovered_part = at.and_then(|at| part_under(stage, at));
        let is_drawing = ui.input(|input| input.modifiers.alt) || !self.outline.corners.is_empty();
        self.hovered = match tool {
            Tool::Select => {
                at.filter(|_| self.hovered_part.is_none()).and_then(|at| body_under(stage, at))
            }
            _ if tool.makes_a_part() || is_drawing => None,
            _ => anywhere
                .filter(|&at| is_on_a_solid(stage, at))
                .and_then(|at| grabbed_by_a_tool(stage, at)),
        };
        if canvas.contains_pointer() {
            ui.ctx().set_cursor_icon(match self.gesture {
                Gesture::Pan { click: None, .. } | Gesture::Grab(_) => CursorIcon::Grabbing,
                _ if self.hovered_grip.is_some() => CursorIcon::Move,
                _ if self.hovered_part.is_some() => CursorIcon::PointingHand,
                _ if self.hovered.is_some() || self.hovered_handle.is_some() => CursorIcon::Grab,
                _ if stage.view.tools.active != Tool::Select => CursorIcon::Crosshair,
                _ => CursorIcon::Default,
            });
        }
    }

    pub fn marks(&self, stage: Stage) -> Marks {
        let mut marks = Marks {
            hovered: self.hovered,
            hovered_part: self.hovered_part,
            handles: handles::handles(stage),
            hovered_handle: self.hovered_handle,
            ..Marks::default()
        };
        let Some(at) = self.events.position else { return marks };
        let (camera, snap, tool) = (stage.camera(), self.snap(stage), stage.view.tools.active);
        let from = match &self.gesture {
            Gesture::Draw(from) => Some(*from),
            _ => (self.is_hovering && self.hovered.is_none()).then(|| camera.to_world(at)),
        };
        match (&self.gesture, from, tool) {
            (Gesture::Band(from, _), ..) | (Gesture::Draw(from), _, Tool::Scatter) => {
                marks.area = Some(Rect::from_two_pos(camera.to_screen(*from), at))
            }
            (Gesture::Reshape(reshape), ..) => marks.readout = Some((at, reshape.readout.clone())),
            (Gesture::Adjust(_), ..) => {
                marks.readout = stage.sight.part.map(|part| (at, parts::readout(stage, &part)))
            }
            (Gesture::Rig(origin), _, Tool::Join | Tool::Push) => {
                marks.part = origin.part(snap, at).ok();
                marks.hovered = marks.part.and_then(|part| part.bodies()[1]);
                marks.readout = marks.part.map(|part| (at, parts::readout(stage, &part)));
            }
            (_, from, Tool::Join | Tool::Push) => {
                marks.hovered = from.and_then(|from| rigging::solid_at(stage, from, None))
            }
            (Gesture::Stroke(points), ..) => marks.track = track::line(snap, points),
            (_, _, Tool::Select | Tool::Scatter | Tool::Track) => {}
            (_, from, Tool::Polygon)
                if from.is_none_or(|from| !self.outline.drags_out(stage, from, at)) =>
            {
                let corners = from.map_or_else(
                    || self.outline.corners.clone(),
                    |_| self.outline.corners_with(snap, at),
                );
                let is_convex = corners.len() < 3 || sketch::outlined(stage, &corners).is_ok();
                marks.outline = Some((corners, is_convex));
            }
            (_, Some(from), _) => {
                marks.preview = sketch::drawn(snap, from, at);
                let sized = marks.preview.as_ref().filter(|_| sketch::is_drag(stage, from, at));
                marks.readout =
                    sized.map(|body| (at, reshape::measures(body.shape(), body.angle())));
            }
            (_, None, _) => {}
        }
        let held = stage.world().held().map(|hold| stage.sight.figures[hold.index].position);
        let placed = held.or(marks.preview.as_ref().map(Body::position));
        if let Some(placed) = placed.filter(|_| stage.world().count() <= snap::MOST_TO_LINE_UP) {
            let others = stage.sight.figures.iter().map(|figure| figure.position);
            let level = others.filter(|&other| other != placed && other.cmpeq(placed).any());
            marks.guides = level.map(|other| [placed, other]).collect();
        }
        marks
    }
}
