//! Where the handles of the selection stand.

use egui::{Pos2, Vec2};
use glam::DVec2;

use crate::app::sandbox::parts::{Part, is_live};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::{Tool, flipped};
use crate::app::ui::FINGER;
use crate::geometry::{Aabb, Figure, MAX_VERTICES, ShapeKind};
use crate::sim::{JointKind, Kind};

/// Points: how near the pointer must be, and how far a handle stands off its body.
pub const GRIP: f32 = 8.0;
const STAND_OFF: f32 = 20.0;
/// Points: the furthest that the handle of a long arrow strays from its body's centre.
const FURTHEST: f32 = 170.0;
/// Points. On a smaller body, handles would leave nothing to drag it by.
const ROOM_FOR_VERTICES: f32 = 14.0;
const ROOM_TO_SPLIT: f32 = 44.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handle {
    Size,
    Turn,
    Velocity,
    Vertex(usize),
    /// Adds a vertex after this one.
    Split(usize),
    /// The first or the second end of a joint.
    End(usize),
    /// The tip of the arrow of a push or a burst.
    Arrow,
}

impl Handle {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Size => "Drag to resize.",
            Self::Turn => "Drag to turn. A switches steps of 15° on and off.",
            Self::Velocity => "Drag to set the velocity. Drag to the centre to stop the body.",
            Self::Vertex(_) => "Drag to move this vertex.",
            Self::Split(_) => "Drag outward to add a vertex.",
            Self::End(_) => "Drag to move this end of the joint.",
            Self::Arrow => "Drag to set its strength and its direction.",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Placed {
    pub handle: Handle,
    pub at: Pos2,
    /// Where a line joins it to its body.
    pub stem: Option<Pos2>,
}

/// The box around the selected bodies.
pub fn selection_bounds(stage: Stage) -> Option<Aabb> {
    let boxes = stage.sight.selected.iter().map(|&index| stage.sight.figures[index].bounds(0.0));
    boxes.reduce(Aabb::union)
}

/// Whether a drag from here could be meant for another body. One that the selection lies in, such
/// as a sensor, is only its background.
fn is_on_another(stage: Stage, place: Pos2, slack: f32) -> bool {
    let (sight, camera) = (stage.sight, stage.camera());
    let centre = sight.single().map(|index| sight.figure(index).centroid());
    sight.near(camera.to_world(place), camera.length(slack)).any(|(other, _)| {
        let is_background =
            centre.is_some_and(|centre| sight.figure(other).distance_to(centre) < 0.0);
        sight.selected.binary_search(&other).is_err() && !is_background
    })
}

/// The handle that a press here takes. It never takes a body's handle that is inside another body.
pub fn handle_at(stage: Stage, pointer: Pos2) -> Option<Placed> {
    // A finger reaches further, but not at the cost of the body that it is on.
    let is_on_a_body = stage.sight.pick(stage.camera().to_world(pointer), 0.0).is_some();
    let reach = if stage.view.is_touched && !is_on_a_body { FINGER / 2.0 } else { GRIP };
    let near = handles(stage).into_iter().filter(|placed| placed.at.distance(pointer) <= reach);
    near.min_by(|a, b| a.at.distance(pointer).total_cmp(&b.at.distance(pointer)))
        .filter(|_| stage.sight.part.is_some() || !is_on_another(stage, pointer, -0.5))
}

pub fn handles(stage: Stage) -> Vec<Placed> {
    let (sight, world) = (stage.sight, stage.world());
    let can_move = |&index: &usize| world.initial_bodies()[index].kind == Kind::Dynamic;
    // Nobody could catch the handle of a body in flight.
    let may_move = sight.part.is_some() || sight.selected.iter().any(can_move);
    let is_in_flight = stage.playback.is_playing() && may_move;
    if stage.view.tools.active != Tool::Select
        || world.held().is_some()
        || is_in_flight
        || !stage.rules.are_free()
        || stage.impact().is_some()
        || stage.view.rig.is_close_up()
    {
        return Vec::new();
    }
    if let Some(part) = &sight.part {
        return if is_live(part, world) { of_part(stage, part) } else { Vec::new() };
    }
    let mut layout = HandleLayout { stage, placed: Vec::new() };
    match (sight.single(), selection_bounds(stage)) {
        (Some(index), _) => layout.of_body(index),
        (None, Some(bounds)) => {
            let rect = stage.camera().screen_rect(&bounds).expand(GRIP);
            let sides = [
                (rect.center_top(), Vec2::UP),
                (rect.center_bottom(), Vec2::DOWN),
                (rect.right_center(), Vec2::RIGHT),
                (rect.left_center(), Vec2::LEFT),
            ];
            layout.first_free(
                Handle::Turn,
                sides.map(|(side, out)| (side + out * STAND_OFF, Some(side))),
            );
        }
        (None, None) => {}
    }
    layout.placed
}

fn of_part(stage: Stage, part: &Part) -> Vec<Placed> {
    let placed = |handle, at| Placed { handle, at, stem: None };
    let Part::Joint(joint) = part else {
        let arrow = stage.symbols().of(part).arrows.pop();
        return arrow.map(|[_, tip]| placed(Handle::Arrow, tip)).into_iter().collect();
    };
    let count = match joint.kind {
        JointKind::Weld => 0,
        JointKind::Pivot => 1,
        _ => 2,
    };
    let ends = joint.points(stage.world().poses()).into_iter().enumerate().take(count);
    ends.map(|(end, point)| placed(Handle::End(end), stage.camera().to_screen(point))).collect()
}

struct HandleLayout<'a> {
    stage: Stage<'a>,
    placed: Vec<Placed>,
}

impl HandleLayout<'_> {
    /// Takes the first place that no other body or handle has. In a crowd it takes the very first.
    fn first_free(
        &mut self,
        handle: Handle,
        places: impl IntoIterator<Item = (Pos2, Option<Pos2>)>,
    ) {
        let places: Vec<_> = places.into_iter().collect();
        let is_free = |(at, _): &&(Pos2, Option<Pos2>)| {
            self.stage.camera().rect.contains(*at)
                && self.placed.iter().all(|other| other.at.distance(*at) > 2.0 * GRIP)
                && !is_on_another(self.stage, *at, GRIP / 2.0)
        };
        if let Some(&(at, stem)) = places.iter().find(is_free).or(places.first()) {
            self.placed.push(Placed { handle, at, stem });
        }
    }

    /// Places just off the outline, on the sides nearest to the centre first.
    fn around(&self, figure: &Figure) -> Vec<(Pos2, Option<Pos2>)> {
        let (camera, centre) = (self.stage.camera(), figure.centroid());
        let depth = |out: &DVec2| figure.extent_along(*out) - out.dot(centre - figure.position());
        let mut sides = figure.normals().to_vec();
        if sides.is_empty() {
            sides = (3..11)
                .map(|k| DVec2::from_angle(f64::from(k) * std::f64::consts::FRAC_PI_4))
                .collect();
        } else {
            // Whole points, so that the sides of a square keep their order as it turns.
            let upper = |out: &DVec2| -figure.to_local(*out).y.round() as i64;
            sides.sort_by_key(|out| ((depth(out) * camera.scale).round() as i64, upper(out)));
        }
        let beside = |out: DVec2, shift: f32| {
            let stem = camera.to_screen(centre + out * depth(&out)) + flipped(out.perp()) * shift;
            (stem + flipped(out) * STAND_OFF, Some(stem))
        };
        let nearest =
            sides.iter().filter(|out| (depth(out) - depth(&sides[0])) * camera.scale < 60.0);
        let nearest: Vec<DVec2> = nearest.copied().collect();
        [0.0, 24.0, -24.0]
            .iter()
            .flat_map(|&shift| nearest.iter().map(move |&out| beside(out, shift)))
            .collect()
    }

    fn of_body(&mut self, index: usize) {
        let (figure, camera) = (self.stage.sight.figure(index), self.stage.camera());
        let centre = camera.to_screen(figure.centroid());
        // On a small body the handle stands clear, so that the body can still be dragged.
        let on_outline = |offset: DVec2| {
            let arm = camera.screen_vector(offset);
            (centre + arm.normalized() * arm.length().max(2.0 * GRIP), None)
        };
        let corners = [(1.0, -1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(DVec2::from);
        let around = self.around(&figure);
        match figure.shape().kind() {
            ShapeKind::Circle { radius } => self
                .first_free(Handle::Size, corners.map(|out| on_outline(out.normalize() * radius))),
            ShapeKind::Rect { size } => {
                let places = corners.map(|out| on_outline(figure.to_world(out * size / 2.0)));
                self.first_free(Handle::Size, places);
                self.first_free(Handle::Turn, around.clone());
            }
            ShapeKind::Segment { .. } => self.vertices(&figure),
            ShapeKind::Capsule { radius, .. } => {
                self.vertices(&figure);
                let sides: Vec<_> =
                    figure.normals().iter().map(|&out| on_outline(out * radius)).collect();
                self.first_free(Handle::Size, sides);
            }
            ShapeKind::Polygon(_) => {
                self.vertices(&figure);
                self.first_free(Handle::Turn, around.clone());
            }
        }
        let body = self.stage.world().body(index);
        if body.kind == Kind::Dynamic {
            // At the arrow's tip, or else as far along it as is free.
            let arrow = camera.screen_vector(self.stage.view.arrow(body.velocity()));
            let lengths =
                std::iter::successors(Some(arrow.length().min(FURTHEST)), |at| Some(at - GRIP));
            let along = lengths.take_while(|&at| at >= 2.0 * GRIP);
            let along = along.map(|at| (centre + arrow.normalized() * at, None));
            self.first_free(Handle::Velocity, along.chain(around));
        }
    }

    fn vertices(&mut self, figure: &Figure) {
        let (shape, camera) = (figure.shape(), self.stage.camera());
        if shape.centroid_radius() < camera.length(ROOM_FOR_VERTICES) {
            return;
        }
        let typed = shape.vertices().unwrap_or_default().iter();
        let places: Vec<Pos2> = typed
            .map(|&vertex| camera.to_screen(figure.position() + figure.to_world(vertex)))
            .collect();
        for (k, &at) in places.iter().enumerate() {
            self.placed.push(Placed { handle: Handle::Vertex(k), at, stem: None });
            let next = places[(k + 1) % places.len()];
            if (3..MAX_VERTICES).contains(&places.len()) && at.distance(next) > ROOM_TO_SPLIT {
                self.placed.push(Placed {
                    handle: Handle::Split(k),
                    at: at.lerp(next, 0.5),
                    stem: None,
                });
            }
        }
    }
}
