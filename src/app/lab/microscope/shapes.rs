//! The pair's shapes as polygons on the screen, filled and outlined.

use egui::{Color32, Mesh, Pos2, Shape, Stroke};
use glam::DVec2;

use super::camera::Projection;
use crate::app::lab::panel::shape_colour;
use crate::app::ui::Theme;
use crate::lab::{Case, Lens};

/// The cosine of a turn beyond which a corner is not mitred.
const SHARP: f32 = -0.5;

/// All that a shape passes over on a path, as a convex polygon on the screen.
pub(super) fn on_screen(
    case: &Case,
    lens: &Lens,
    projection: Projection,
    shape: usize,
    path: DVec2,
) -> Vec<Pos2> {
    let polygon = lens.silhouette(case, shape, path, projection.radius(), 0.01 * projection.scale);
    let mut points: Vec<Pos2> = polygon.into_iter().map(|at| projection.to_screen(at)).collect();
    points.dedup_by(|a, b| a.distance(*b) < 1.0);
    while points.len() > 1 && points[0].distance(points[points.len() - 1]) < 1.0 {
        points.pop();
    }
    points
}

/// Each shape's fill and outline. Under the map, the fills are faint.
pub(super) fn shapes(
    case: &Case,
    lens: &Lens,
    projection: Projection,
    theme: &Theme,
) -> Vec<Shape> {
    let (mut fills, mut outlines) = (Vec::new(), Vec::new());
    for shape in 0..2 {
        // Close up, the second shape keeps still, and the first is the track that it leaves.
        let track =
            if shape == 0 && projection.is_close { case.relative_path() } else { DVec2::ZERO };
        let (points, colour) =
            (on_screen(case, lens, projection, shape, track), shape_colour(theme, shape));
        let fill = colour.gamma_multiply(if projection.is_close { 0.09 } else { 0.16 });
        fills.push(filled(&points, fill));
        outlines.extend(outline(&points, Stroke::new(1.8, colour)));
    }
    [fills, outlines].concat()
}

/// The inside of a convex polygon. egui's own polygons and loops have mitred corners, which on a
/// thin shape such as a segment reach off the screen.
pub(super) fn filled(points: &[Pos2], colour: Color32) -> Shape {
    let mut mesh = Mesh::default();
    points.iter().for_each(|&point| mesh.colored_vertex(point, colour));
    (2..points.len() as u32).for_each(|k| mesh.add_triangle(0, k - 1, k));
    Shape::mesh(mesh)
}

/// A convex polygon's sides. They are joined unless a corner is sharp.
pub(super) fn outline(points: &[Pos2], stroke: Stroke) -> Vec<Shape> {
    let corner = |k: usize| points[k % points.len()];
    let side = |k: usize| corner(k + 1) - corner(k);
    let is_sharp = |k: usize| side(k).normalized().dot(side(k + 1).normalized()) < SHARP;
    match *points {
        [only] => vec![Shape::circle_filled(only, 3.0, stroke.color)],
        [from, to] => vec![Shape::line_segment([from, to], stroke)],
        _ if !(0..points.len()).any(is_sharp) => vec![Shape::closed_line(points.into(), stroke)],
        _ => (0..points.len())
            .map(|k| Shape::line_segment([corner(k), corner(k + 1)], stroke))
            .collect(),
    }
}
