//! The handles, and what a gesture in progress would do.

use egui::{Color32, Rect, Shape, Stroke, StrokeKind, Vec2};

use super::bodies::paint_for;
use super::drawing::Drawing;
use super::pen::Pen;
use crate::app::sandbox::pointer::{Handle, Marks, Placed, selection_bounds};
use crate::app::sandbox::stage::Stage;
use crate::geometry::Relation;

pub fn draw(pen: &Pen, stage: Stage, marks: &Marks) {
    let (theme, camera) = (pen.theme, &pen.camera);
    if let Some(bounds) = selection_bounds(stage).filter(|_| stage.sight.selected.len() > 1) {
        let rect = camera.screen_rect(&bounds).expand(8.0);
        let corners = [
            rect.left_top(),
            rect.right_top(),
            rect.right_bottom(),
            rect.left_bottom(),
            rect.left_top(),
        ];
        pen.painter.extend(Shape::dashed_line(&corners, Stroke::new(1.0, theme.muted), 4.0, 4.0));
    }
    for &[from, to] in &marks.guides {
        pen.line(from, to, (1.0, theme.accent.gamma_multiply(0.45)));
    }
    for placed in &marks.handles {
        handle(pen, stage, placed, marks.hovered_handle == Some(placed.handle));
    }
    if let Some(area) = marks.area {
        let fill = theme.accent.gamma_multiply(0.08);
        pen.painter.rect(area, 0, fill, (1.0, theme.accent), StrokeKind::Inside);
    }
    if let Some(body) = &marks.preview {
        let mut paint = paint_for(theme, body.kind, Relation::Separate);
        (paint.fill, paint.line) =
            (paint.fill.gamma_multiply(0.4), theme.accent.gamma_multiply(0.8));
        Drawing::one(pen.painter, camera, &body.figure(), 0.0, paint);
    }
    let track = marks.track.iter().map(|&joint| camera.to_screen(joint));
    pen.painter.line(track.collect(), Stroke::new(2.5, theme.accent));
    if let Some((corners, is_convex)) = &marks.outline {
        let colour = if *is_convex { theme.accent } else { theme.error };
        let places: Vec<_> = corners.iter().map(|&corner| camera.to_screen(corner)).collect();
        if places.len() >= 3 && *is_convex {
            let closing = Stroke::new(1.0, colour.gamma_multiply(0.5));
            pen.painter.add(Shape::convex_polygon(
                places.clone(),
                colour.gamma_multiply(0.12),
                closing,
            ));
        }
        pen.painter.line(places, Stroke::new(1.5, colour));
        for (k, &corner) in corners.iter().enumerate() {
            pen.dot(corner, colour);
            pen.tag(corner, (k + 1).to_string(), colour);
        }
    }
    if let Some((at, text)) = marks.readout.clone().filter(|(_, text)| !text.is_empty()) {
        pen.tag(camera.to_world(at + Vec2::new(6.0, -6.0)), text, theme.text);
    }
}

fn handle(pen: &Pen, stage: Stage, &Placed { handle, at, stem }: &Placed, is_hovered: bool) {
    let theme = pen.theme;
    let colour = match handle {
        Handle::Velocity if let Some(index) = stage.sight.single() => stage.tint(index),
        Handle::Arrow => theme.impulse,
        _ => theme.text,
    };
    let fill = if is_hovered { colour } else { theme.canvas };
    let outline = Stroke::new(1.5, colour);
    if let Some(stem) = stem {
        pen.painter.line_segment([stem, at], (1.0, colour.gamma_multiply(0.5)));
    }
    match handle {
        Handle::Size | Handle::Vertex(_) | Handle::End(_) => pen.painter.rect(
            Rect::from_center_size(at, Vec2::splat(7.0)),
            1,
            fill,
            outline,
            StrokeKind::Middle,
        ),
        Handle::Split(_) => pen.painter.circle(at, 2.5, fill, (1.0, colour)),
        Handle::Turn => pen.painter.circle(at, 4.5, fill, outline),
        Handle::Velocity | Handle::Arrow => {
            let fill: Color32 = if is_hovered { fill } else { colour.gamma_multiply(0.2) };
            pen.painter.circle(at, 6.0, fill, outline)
        }
    };
}
