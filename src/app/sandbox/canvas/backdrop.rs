//! The grid, the walls and the scale bar.

use egui::{Align2, FontId, Rect, Stroke, StrokeKind, pos2, vec2};
use glam::DVec2;

use super::pen::Pen;
use crate::geometry::Aabb;
use crate::text::{brief, round_length};

/// Points: the least spacing of the grid, and the greatest length of the scale bar.
const GRID: f32 = 24.0;
const BAR: f32 = 130.0;

pub fn draw(pen: &Pen, walls: Option<Aabb>) {
    let (camera, theme) = (&pen.camera, pen.theme);
    let inside = walls.map_or(camera.rect, |walls| camera.screen_rect(&walls));
    // Four strips, so that no pixel is filled twice.
    let Rect { min, max } = camera.rect;
    for strip in [
        Rect::from_x_y_ranges(min.x..=max.x, min.y..=inside.top()),
        Rect::from_x_y_ranges(min.x..=max.x, inside.bottom()..=max.y),
        Rect::from_x_y_ranges(min.x..=inside.left(), inside.y_range()),
        Rect::from_x_y_ranges(inside.right()..=max.x, inside.y_range()),
    ] {
        if strip.is_positive() {
            pen.painter.rect_filled(strip.expand(0.5), 0, theme.outside);
        }
    }
    pen.painter.rect_filled(inside, 0, theme.canvas);

    let (view, spacing) = (camera.visible(), round_length(camera.length(GRID * 2.5)));
    let painter = pen.painter.with_clip_rect(inside);
    for axis in 0..2 {
        let first = (view.min[axis] / spacing).floor();
        for k in (0..=(view.size()[axis] / spacing) as u32 + 1).map(|k| first + f64::from(k)) {
            let mut point = view.centre();
            point[axis] = k * spacing;
            let place = camera.to_screen(point)[axis];
            let stroke = Stroke::new(
                1.0,
                theme.grid.gamma_multiply(if k % 5.0 == 0.0 { 1.0 } else { 0.45 }),
            );
            if axis == 0 {
                painter.vline(place, camera.rect.y_range(), stroke)
            } else {
                painter.hline(camera.rect.x_range(), place, stroke)
            };
        }
    }
    if walls.is_some() {
        pen.painter.rect_stroke(inside, 0, (2.5, theme.wall), StrokeKind::Outside);
    }
}

pub fn scale_bar(pen: &Pen) {
    let camera = &pen.camera;
    let length = round_length(camera.length(BAR));
    let left = camera.rect.left_bottom() + vec2(14.0, -10.0);
    let right = left + camera.screen_vector(DVec2::X * length);
    let outline = vec![pos2(left.x, left.y - 5.0), left, right, pos2(right.x, right.y - 5.0)];
    pen.painter.line(outline, Stroke::new(1.2, pen.theme.muted));
    let place = (right + vec2(4.0, -3.0), Align2::LEFT_CENTER);
    pen.label(
        &[place],
        format!("{} m", brief(length, 1)),
        FontId::proportional(11.5),
        pen.theme.muted,
    );
}
