//! Shapes drawn as instanced quads with a distance-field shader.

use std::sync::Arc;

use egui::{Color32, Pos2, Stroke, Vec2};

/// A mark inside a shape, so that colour is never the only cue.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pattern {
    Plain,
    Hatched,
    Ringed,
}

/// One circle or rectangle, in points on the screen. The layout is the shader's.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sprite {
    pub centre: Pos2,
    pub axis: Vec2,
    pub half: Vec2,
    pub radius: f32,
    line_width: f32,
    fill: Color32,
    line: Color32,
    pattern: f32,
}

impl Sprite {
    /// A look, with no size yet. The outline is drawn inside the shape's true edge.
    pub fn styled(fill: Color32, line: Stroke, pattern: Pattern) -> Self {
        Self {
            centre: Pos2::ZERO,
            axis: Vec2::X,
            half: Vec2::ZERO,
            radius: 0.0,
            line_width: line.width,
            fill,
            line: line.color,
            pattern: f32::from(pattern as u8),
        }
    }
}

/// Draws sprites in one call, in their turn among the painter's other shapes.
pub fn paint_sprites(painter: &egui::Painter, sprites: Vec<Sprite>) {
    if !sprites.is_empty() {
        painter.add(egui::PaintCallback { rect: painter.clip_rect(), callback: Arc::new(sprites) });
    }
}
