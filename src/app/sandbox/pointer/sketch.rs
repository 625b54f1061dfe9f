//! What the drawing tools make of a click or a drag.

use egui::Pos2;
use glam::DVec2;

use super::snap::Snap;
use crate::app::sandbox::command::Build;
use crate::app::sandbox::numbers::{rounded_to, tidy_sum};
use crate::app::sandbox::stage::Stage;
use crate::geometry::{Aabb, GeometryError, Shape, ShapeKind, axis_of};
use crate::scene::fill::Fill;
use crate::sim::Body;

/// Points. A shorter drag is a click.
const SHORTEST_DRAG: f32 = 6.0;
/// The most of its area that a scatter covers, and in points its largest body.
const SCATTER_DENSITY: f64 = 0.18;
const LARGEST_SCATTERED: f32 = 26.0;

pub fn is_drag(stage: Stage, from: DVec2, pointer: Pos2) -> bool {
    stage.camera().to_screen(from).distance(pointer) >= SHORTEST_DRAG
}

/// The body that the active tool makes. A click repeats the last one, and a drag sizes a new one.
pub fn drawn(snap: Snap, from: DVec2, pointer: Pos2) -> Option<Body> {
    let camera = snap.stage.camera();
    let (model, to) = (snap.stage.view.tools.model(camera)?, camera.to_world(pointer));
    if !is_drag(snap.stage, from, pointer) {
        let position = snap.body(model.figure().at(from), &[]);
        return Some(model.at(position));
    }
    let start = snap.point(from, &[]);
    let half_line = || tidy_sum(snap.end(start, to, &[]), -start) / 2.0;
    let (shape, offset) = match model.shape().kind() {
        ShapeKind::Circle { .. } => (Shape::circle(snap.size(start.distance(to))), DVec2::ZERO),
        ShapeKind::Rect { .. } => {
            let diagonal = snap.point(to, &[]) - start;
            let size = DVec2::new(snap.size(diagonal.x.abs()), snap.size(diagonal.y.abs()));
            (Shape::rect(size.x, size.y), size * diagonal.signum() / 2.0)
        }
        ShapeKind::Segment { .. } | ShapeKind::Capsule { .. } if half_line() == DVec2::ZERO => {
            return None;
        }
        ShapeKind::Segment { .. } => (Shape::segment(-half_line() + 0.0, half_line()), half_line()),
        ShapeKind::Capsule { radius, .. } => {
            (Shape::capsule(-half_line() + 0.0, half_line(), radius), half_line())
        }
        ShapeKind::Polygon(polygon) => {
            let corner = tidy_sum(snap.end(start, to, &[]), -start);
            let sides = polygon.vertices().len();
            let vertex = |k: usize| axis_of(360.0 * k as f64 / sides as f64).rotate(corner) + 0.0;
            (Shape::polygon(&(0..sides).map(vertex).collect::<Vec<_>>()), DVec2::ZERO)
        }
    };
    let (shape, centre) = (shape.ok()?, tidy_sum(start, offset));
    // A line keeps its ends where they were put, and so does a shape that joins another.
    let is_line = matches!(shape.kind(), ShapeKind::Segment { .. } | ShapeKind::Capsule { .. });
    let stays = is_line || [from, to].into_iter().any(|end| snap.vertex(end, &[]).is_some());
    Some(model.with_shape(shape).at(if stays { centre } else { snap.lined_up(centre, &[]) }))
}

/// The polygon with these corners, whose position is a round number near its middle.
pub fn outlined(stage: Stage, corners: &[DVec2]) -> Result<Body, GeometryError> {
    let middle = corners.iter().sum::<DVec2>() / corners.len().max(1) as f64;
    let position = middle.to_array().map(|x| rounded_to(x, stage.camera().length(3.0))).into();
    let vertices: Vec<DVec2> =
        corners.iter().map(|&corner| tidy_sum(corner, DVec2::ZERO - position)).collect();
    let shape = Shape::polygon(&vertices)?;
    let model =
        stage.view.tools.model(stage.camera()).unwrap_or_else(|| Body::new(shape, position));
    Ok(model.with_shape(shape).at(position))
}

/// A scatter over the area that was dragged out, or after a click over the view.
pub fn scattered(stage: Stage, from: DVec2, pointer: Pos2, seed: u64) -> Option<Build> {
    let (camera, options) = (stage.camera(), &stage.view.tools.scatter);
    let is_area = (camera.to_screen(from) - pointer).abs().min_elem() >= SHORTEST_DRAG;
    let area =
        if is_area { Aabb::spanning(from, camera.to_world(pointer)) } else { camera.visible() };
    let room =
        stage.world().settings().enclosure().map_or(area, |inside| inside.intersection(area));
    let room = room.size().max(DVec2::splat(camera.length(1.0)));
    let width = (room.x * room.y * SCATTER_DENSITY / options.count as f64).sqrt();
    let width = width.min(camera.length(LARGEST_SCATTERED));
    let width = rounded_to(width, width / 10.0);
    let shape = if options.round {
        Shape::circle(options.size.unwrap_or(width / 2.0))
    } else {
        Shape::rect(options.size.unwrap_or(width), options.size.unwrap_or(width))
    };
    let model = stage.view.tools.model(camera)?.with_shape(shape.ok()?);
    let fill = Fill { count: options.count, area, model, speed: options.speed, seed };
    Some(Build::Scatter(fill, options.size.is_none()))
}
