//! The grid, the walls, the scale bar and the clock.

use egui::{Align2, FontId, Rect, Stroke, StrokeKind, pos2, vec2};
use glam::DVec2;

use super::drawing::Drawing;
use super::pen::Pen;
use crate::app::platform::Paint;
use crate::geometry::Arena;
use crate::sim::Settings;
use crate::text::{brief, round_length};

/// Points: the greatest length of the scale bar, and the thickness of a wall.
const BAR: f32 = 130.0;
const WALL: f32 = 2.5;

/// `grid` is how strongly the grid is drawn, from 0 to 1.
pub fn draw(pen: &Pen, settings: &Settings, grid: f32) {
    let (camera, theme) = (&pen.camera, pen.theme);
    let inside = settings
        .walls
        .map_or(camera.rect, |walls| camera.screen_rect(&walls))
        .intersect(camera.rect.expand(WALL));
    let clipped = pen.painter.with_clip_rect(inside);
    let around = |arena: Arena, margin: f32, paint: Paint| {
        let mut drawing = Drawing::new(camera, 1);
        drawing.disc(arena.centre, arena.radius + camera.length(margin), paint);
        drawing.paint(&clipped);
    };
    if let Some(arena) = settings.arena {
        pen.painter.rect_filled(camera.rect, 0, theme.outside);
        around(arena, 0.0, Paint::solid(theme.canvas));
    } else if !inside.is_positive() {
        pen.painter.rect_filled(camera.rect, 0, theme.outside);
    } else {
        // Four strips, so that no pixel is filled twice.
        let Rect { min, max } = camera.rect;
        let strips = [
            Rect::from_x_y_ranges(min.x..=max.x, min.y..=inside.top()),
            Rect::from_x_y_ranges(min.x..=max.x, inside.bottom()..=max.y),
            Rect::from_x_y_ranges(min.x..=inside.left(), inside.y_range()),
            Rect::from_x_y_ranges(inside.right()..=max.x, inside.y_range()),
        ];
        for strip in strips.into_iter().filter(Rect::is_positive) {
            pen.painter.rect_filled(strip.expand(0.5), 0, theme.outside);
        }
        pen.painter.rect_filled(inside, 0, theme.canvas);
    }

    let (view, spacing) = (camera.visible(), camera.grid_spacing());
    for (axis, along) in [(0, 1), (1, 0)].into_iter().filter(|_| grid > 0.0) {
        let first = (view.min[axis] / spacing).floor();
        for k in (0..=(view.size()[axis] / spacing) as u32 + 1).map(|k| first + f64::from(k)) {
            let (mut from, mut to) = (view.min, view.max);
            (from[axis], to[axis]) = (k * spacing, k * spacing);
            if let Some(Arena { centre, radius }) = settings.arena {
                let off = (from[axis] - centre[axis]).abs();
                let half_chord = ((radius - off).max(0.0) * (radius + off)).sqrt();
                from[along] = from[along].max(centre[along] - half_chord);
                to[along] = to[along].min(centre[along] + half_chord);
            }
            if from[along] < to[along] {
                let colour = theme.grid.gamma_multiply(if k % 5.0 == 0.0 { 1.0 } else { grid });
                let ends = [from, to].map(|end| camera.to_screen(end));
                clipped.line_segment(ends, Stroke::new(1.0, colour));
            }
        }
    }
    if let Some(arena) = settings.arena {
        around(arena, WALL, Paint::outline(WALL, theme.wall));
    }
    if settings.walls.is_some() && inside.is_positive() {
        pen.painter.rect_stroke(inside, 0, (WALL, theme.wall), StrokeKind::Outside);
    }
}

/// The scale at the foot of the canvas, and beside it the `time` if that is given.
pub fn scale_bar(pen: &Pen, time: Option<String>) {
    let camera = &pen.camera;
    let length = round_length(camera.length(BAR));
    let left = camera.rect.left_bottom() + vec2(14.0, -10.0);
    let right = left + camera.screen_vector(DVec2::X * length);
    let outline = vec![pos2(left.x, left.y - 5.0), left, right, pos2(right.x, right.y - 5.0)];
    pen.painter.line(outline, Stroke::new(1.2, pen.theme.muted));
    let label = |at: egui::Pos2, text: String, colour| {
        pen.label(&[(at, Align2::LEFT_CENTER)], text, FontId::proportional(12.0), colour);
    };
    label(right + vec2(4.0, -3.0), format!("{} m", brief(length, 1)), pen.theme.muted);
    if let Some(time) = time {
        label(left + vec2(-5.0, -24.0), format!("t = {time}"), pen.theme.text);
    }
}
