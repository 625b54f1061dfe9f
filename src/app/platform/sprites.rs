//! Shapes drawn as instanced quads with a distance-field shader.

use std::sync::Arc;

use egui::{Color32, Pos2, Stroke, Vec2};

/// A mark inside a shape, so that colour is never the only cue.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(u8)]
pub enum Pattern {
    Plain,
    Hatched,
    Ringed,
    /// No fill, and a line that fades outward to nothing.
    Halo,
}

/// A fill and an outline, which is drawn inside the shape's true edge. The layout is the shaders'.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Paint {
    pub line_width: f32,
    pub fill: Color32,
    pub line: Color32,
    pub pattern: Pattern,
    pub dashed: bool,
    padding: [u8; 2],
}

impl Paint {
    pub fn new(fill: Color32, line: Stroke, pattern: Pattern) -> Self {
        Self {
            line_width: line.width,
            fill,
            line: line.color,
            pattern,
            dashed: false,
            padding: [0; 2],
        }
    }

    pub fn outline(width: f32, colour: Color32) -> Self {
        Self::new(Color32::TRANSPARENT, Stroke::new(width, colour), Pattern::Plain)
    }

    pub fn solid(colour: Color32) -> Self {
        Self::new(colour, Stroke::new(0.0, colour), Pattern::Plain)
    }
}

/// A box with a radius, in points on the screen. The layout is the shader's.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Sprite {
    pub centre: Pos2,
    pub axis: Vec2,
    pub half: Vec2,
    pub radius: f32,
    pub paint: Paint,
}

impl Sprite {
    pub fn disc(centre: Pos2, radius: f32, paint: Paint) -> Self {
        Self { centre, axis: Vec2::X, half: Vec2::ZERO, radius, paint }
    }
}

/// A convex polygon with a radius, drawn within an upright box. The layout is the shader's.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PolygonSprite {
    pub centre: Pos2,
    pub half: Vec2,
    /// From the box's centre. The last is repeated to fill the list.
    pub vertices: [Vec2; Self::VERTICES],
    pub radius: f32,
    pub paint: Paint,
}

impl PolygonSprite {
    pub const VERTICES: usize = 8;
}

/// Sprites of either kind, to be drawn in one call.
pub struct Sprites<S> {
    pub list: Arc<Vec<S>>,
    /// Points that are added to each centre.
    pub shift: Vec2,
}

/// Draws sprites in their turn among the painter's other shapes.
pub fn paint_sprites(painter: &egui::Painter, sprites: Vec<Sprite>) {
    paint_shifted(painter, &sprites.into(), Vec2::ZERO);
}

/// The same for a list that may be drawn again, elsewhere.
pub fn paint_shifted<S: Send + Sync + 'static>(
    painter: &egui::Painter,
    list: &Arc<Vec<S>>,
    shift: Vec2,
) {
    if !list.is_empty() {
        let callback = Arc::new(Sprites { list: Arc::clone(list), shift });
        painter.add(egui::PaintCallback { rect: painter.clip_rect(), callback });
    }
}
