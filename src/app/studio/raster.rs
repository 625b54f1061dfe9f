//! Draws egui's meshes and the canvas's sprites into memory, as the shaders draw them to the window.

use std::collections::HashMap;
use std::ops::Range;

use egui::epaint::{Primitive, Vertex};
use egui::{
    ClippedPrimitive, Color32, ColorImage, ImageData, Pos2, Rect, TextureId, TexturesDelta, Vec2,
    vec2,
};
use glam::Vec4;

use crate::app::platform::{Paint, Pattern, PolygonSprite, Sprite, Sprites};

#[derive(Default)]
pub struct Raster {
    textures: HashMap<TextureId, ColorImage>,
}

/// The picture in progress. Lengths here are pixels, and a pixel's place is its centre.
struct Target<'a> {
    image: &'a mut ColorImage,
    clip: Rect,
    /// The pixels in a point.
    scale: f32,
}

/// From 0 to 255, with alpha multiplied in.
fn channels(colour: Color32) -> Vec4 {
    Vec4::from_array(colour.to_array().map(f32::from))
}

/// The pixels whose centres lie from `low` up to, but not at, `high`. So two triangles that share a
/// side share no pixel.
fn between(low: f32, high: f32) -> Range<usize> {
    (low - 0.5).ceil() as usize..(high - 0.5).ceil() as usize
}

impl Raster {
    pub fn update_textures(&mut self, delta: &mut TexturesDelta) {
        for (id, changes) in delta.set.drain() {
            for change in changes {
                let ImageData::Color(patch) = &change.image;
                let Some(([x, y], texture)) = change.pos.zip(self.textures.get_mut(&id)) else {
                    self.textures.insert(id, ColorImage::clone(patch));
                    continue;
                };
                let width = texture.width();
                for (row, pixels) in patch.pixels().chunks(patch.width().max(1)).enumerate() {
                    texture.pixels_mut()[(y + row) * width + x..][..pixels.len()]
                        .copy_from_slice(pixels);
                }
            }
        }
        delta.free.clear();
    }

    pub fn draw(
        &self,
        primitives: &[ClippedPrimitive],
        size: [u32; 2],
        scale: f32,
        background: Color32,
    ) -> ColorImage {
        let mut image = ColorImage::filled(size.map(|side| side as usize), background);
        let whole = Rect::from_min_size(Pos2::ZERO, vec2(size[0] as f32, size[1] as f32));
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let mut target =
                Target { image: &mut image, clip: whole.intersect(*clip_rect * scale), scale };
            match primitive {
                Primitive::Mesh(mesh) => {
                    let Some(texture) = self.textures.get(&mesh.texture_id) else { continue };
                    for corners in mesh.indices.as_chunks::<3>().0 {
                        target.triangle(corners.map(|k| mesh.vertices[k as usize]), texture);
                    }
                }
                Primitive::Callback(shapes) => {
                    if let Some(Sprites::<Sprite> { list, shift }) = shapes.callback.downcast_ref()
                    {
                        for sprite in list.iter() {
                            target.sprite(&Sprite { centre: sprite.centre + *shift, ..*sprite });
                        }
                    }
                    if let Some(Sprites::<PolygonSprite> { list, shift }) =
                        shapes.callback.downcast_ref()
                    {
                        for it in list.iter() {
                            target.polygon(&PolygonSprite { centre: it.centre + *shift, ..*it });
                        }
                    }
                }
                Primitive::Clear(_) => {}
            }
        }
        image
    }
}

/// Bilinear, from 0 to 1.
fn texel(texture: &ColorImage, uv: Vec2) -> Vec4 {
    let (width, height) = (texture.width(), texture.height());
    let place = (uv * vec2(width as f32, height as f32) - Vec2::splat(0.5)).max(Vec2::ZERO);
    let at = |right: usize, down: usize| {
        let (x, y) =
            ((place.x as usize + right).min(width - 1), (place.y as usize + down).min(height - 1));
        channels(texture.pixels()[y * width + x])
    };
    let row = |down| at(0, down).lerp(at(1, down), place.x.fract());
    row(0).lerp(row(1), place.y.fract()) / 255.0
}

impl Target<'_> {
    /// Lays a colour over each pixel of a row from `left` to `right`.
    fn span(&mut self, y: usize, [left, right]: [f32; 2], colour_at: impl Fn(Pos2) -> Vec4) {
        let width = self.image.width();
        let row = &mut self.image.pixels_mut()[y * width..][..width];
        for x in between(left.max(self.clip.left()), right.min(self.clip.right())) {
            let over = colour_at(Pos2::new(x as f32 + 0.5, y as f32 + 0.5));
            if over != Vec4::ZERO {
                let mixed = over + channels(row[x]) * (1.0 - over.w / 255.0) + 0.5;
                row[x] = Color32::from_rgb(mixed.x as u8, mixed.y as u8, mixed.z as u8);
            }
        }
    }

    fn rows(&self, top: f32, bottom: f32) -> Range<usize> {
        between(top.max(self.clip.top()), bottom.min(self.clip.bottom()))
    }

    fn triangle(&mut self, mut corners: [Vertex; 3], texture: &ColorImage) {
        corners.sort_by(|a, b| a.pos.y.total_cmp(&b.pos.y));
        let [a, b, c] = corners.map(|corner| corner.pos * self.scale);
        let cross = |p: Vec2, q: Vec2| p.x * q.y - p.y * q.x;
        let (area, colours) = (cross(b - a, c - a), corners.map(|corner| channels(corner.color)));
        let uvs = corners.map(|corner| corner.uv.to_vec2());
        let plain = (uvs[0] == uvs[1] && uvs[1] == uvs[2]).then(|| texel(texture, uvs[0]));
        let flat = plain.filter(|_| colours[0] == colours[1] && colours[1] == colours[2]);
        let colour_at = |at: Pos2| {
            if let Some(texel) = flat {
                return colours[0] * texel;
            }
            let [s, t] = [cross(at - a, c - a) / area, cross(b - a, at - a) / area];
            let uv = || uvs[0] + (uvs[1] - uvs[0]) * s + (uvs[2] - uvs[0]) * t;
            let colour = colours[0] + (colours[1] - colours[0]) * s + (colours[2] - colours[0]) * t;
            colour * plain.unwrap_or_else(|| texel(texture, uv()))
        };
        for y in self.rows(a.y, c.y).filter(|_| area != 0.0) {
            let level = y as f32 + 0.5;
            let x_on = |p: Pos2, q: Pos2| p.x + (q.x - p.x) * (level - p.y) / (q.y - p.y);
            let (long, short) = (x_on(a, c), if level < b.y { x_on(a, b) } else { x_on(b, c) });
            self.span(y, [long.min(short), long.max(short)], colour_at);
        }
    }

    /// Shades each pixel within `half` points of a centre, given its offset from that in pixels.
    fn quad(&mut self, centre: Pos2, half: Vec2, colour_at: impl Fn(Vec2) -> Vec4) {
        let (centre, half) = (centre * self.scale, half * self.scale + Vec2::splat(0.5));
        for y in self.rows(centre.y - half.y, centre.y + half.y) {
            self.span(y, [centre.x - half.x, centre.x + half.x], |at| colour_at(at - centre));
        }
    }

    /// As `sprite.frag`.
    fn sprite(&mut self, &Sprite { centre, axis, half, radius, paint }: &Sprite) {
        let across = vec2(-axis.y, axis.x);
        let reach = axis.abs() * half.x + across.abs() * half.y + Vec2::splat(radius);
        let (scale, half, radius) = (self.scale, half * self.scale, radius * self.scale);
        self.quad(centre, reach, |offset| {
            let local = vec2(offset.dot(axis), offset.dot(across));
            let (beyond, outside) = (local.abs() - half, (local.abs() - half).max(Vec2::ZERO));
            let depth = radius - outside.length_sq().sqrt() - beyond.max_elem().min(0.0);
            let dash = || {
                if beyond.min_elem() >= 0.0 {
                    let slope = (outside.y - outside.x) / (outside.x + outside.y).max(0.001);
                    return (0.5 + slope * (0.674 - 0.174 * slope.abs()))
                        * dashes(1.571 * radius, scale);
                }
                let side = usize::from(beyond.x > beyond.y);
                (local[side] / half[side].max(0.001) + 1.0) * 0.5 * dashes(2.0 * half[side], scale)
            };
            look(&paint, scale, local, depth, dash)
        });
    }

    /// As `polygon.frag`.
    fn polygon(&mut self, polygon: &PolygonSprite) {
        let (scale, vertices) = (self.scale, polygon.vertices.map(|vertex| vertex * self.scale));
        self.quad(polygon.centre, polygon.half, |local| {
            let (mut nearest, mut sides) = ([f32::MAX, 0.0, 0.0], [false; 2]);
            for (k, &from) in vertices.iter().enumerate() {
                let (along, offset) = (vertices[(k + 1) % vertices.len()] - from, local - from);
                let share = (offset.dot(along) / along.length_sq().max(1e-12)).clamp(0.0, 1.0);
                let left = along.x * offset.y - along.y * offset.x;
                sides = [sides[0] || left < 0.0, sides[1] || left > 0.0];
                let away = (offset - along * share).length_sq();
                if away < nearest[0] {
                    nearest = [away, share, along.length_sq()];
                }
            }
            // A point inside is on the same side of every edge.
            let inward = if sides == [true; 2] { -1.0 } else { 1.0 };
            let depth = polygon.radius * scale + inward * nearest[0].sqrt();
            look(&polygon.paint, scale, local, depth, || {
                nearest[1] * dashes(nearest[2].sqrt(), scale)
            })
        });
    }
}

fn dashes(span: f32, scale: f32) -> f32 {
    (span / (12.0 * scale)).round().max(1.0)
}

/// As `look.glsl`: `depth` is how far inside the outline the pixel is, and `dash` counts dashes.
fn look(paint: &Paint, scale: f32, local: Vec2, depth: f32, dash: impl Fn() -> f32) -> Vec4 {
    if depth <= -0.5 {
        return Vec4::ZERO;
    }
    let (unit, fract) = (|x: f32| x.clamp(0.0, 1.0), |x: f32| x - x.floor());
    let width = paint.line_width * scale;
    let mut ink = unit(width - depth + 0.5);
    match paint.pattern {
        Pattern::Halo => {
            return channels(paint.line) * unit(depth / width.max(0.001)).powi(2) * ink;
        }
        Pattern::Ringed => ink = ink.max(0.8 * unit(1.0 - (depth - width - 2.5 * scale).abs())),
        Pattern::Plain | Pattern::Hatched => {}
    }
    if paint.dashed && ink > 0.0 {
        ink *= 1.0 - unit(((fract(dash() + 0.5) - 0.5).abs() - 0.31) * 12.0 * scale + 0.5);
    }
    if paint.pattern == Pattern::Hatched {
        let stripe = (fract((local.x + local.y) / (10.0 * scale)) - 0.5).abs() * 7.0 * scale;
        ink = ink.max(0.45 * unit(1.0 - stripe));
    }
    channels(paint.fill).lerp(channels(paint.line), ink) * unit(depth + 0.5)
}
