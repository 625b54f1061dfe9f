//! From figures in the world to sprites on the screen, at any zoom.
//!
//! The shaders work in `f32`, so a figure far larger than the screen is first cut down, in `f64`,
//! to a smaller one with the same outline near the view.

use egui::{Painter, Rect, Vec2, vec2};
use glam::DVec2;

use crate::app::platform::{Paint, Pattern, PolygonSprite, Sprite};
use crate::app::sandbox::painting::Layer;
use crate::app::sandbox::view::{Camera, HUGE, flipped};
use crate::geometry::{Aabb, CompactFigure, Figure, ShapeKind};

/// Points. No body is drawn with a smaller radius than this.
const TINY: f32 = 0.7;
/// Points: how much thicker than an outline a segment is drawn, on each side.
const SEGMENT: f32 = 0.5;
/// Points: how far from a segment its hatching, or its second outline, reaches.
const SEGMENT_PATTERN: f32 = 7.0;
/// Points: how far past the view a huge polygon is cut off.
const POLYGON_MARGIN: f32 = 5e3;
/// The most times over that one drawing paints the view. Each layer costs the graphics card as much
/// as a whole picture, and a heap of huge bodies would have thousands.
const MOST_LAYERS: f32 = 64.0;
/// Square points. A dot this small is drawn however many layers there are.
const DOT_AREA: f32 = 50.0;

/// A box with a radius, in the world.
#[derive(Clone, Copy)]
struct RoundedBox {
    centre: DVec2,
    axis: DVec2,
    half: DVec2,
    radius: f64,
}

pub struct Drawing<'a> {
    camera: &'a Camera,
    sprites: Vec<Sprite>,
    polygons: Vec<PolygonSprite>,
    /// The area that has been painted, in square points, with that of the drawings under this one.
    pub painted: f32,
    /// Whether something was not drawn, as there were too many layers.
    pub is_partial: bool,
}

impl<'a> Drawing<'a> {
    pub fn new(camera: &'a Camera, room: usize) -> Self {
        Self {
            camera,
            sprites: Vec::with_capacity(room),
            polygons: Vec::new(),
            painted: 0.0,
            is_partial: false,
        }
    }

    /// Whether to paint this area is to paint the view too many times over.
    pub fn is_full(&self, painted: f32) -> bool {
        painted > MOST_LAYERS * self.camera.rect.area()
    }

    /// Whether a sprite of this size may still be drawn. If so it is counted.
    #[inline(always)]
    fn admits(&mut self, size: Vec2) -> bool {
        let (area, view) = (size.x * size.y, self.camera.rect.area());
        if area > DOT_AREA {
            self.is_partial |= self.is_full(self.painted);
            self.painted += area.min(view);
        }
        area <= DOT_AREA || !self.is_partial
    }

    /// Paints one figure by itself.
    pub fn one(painter: &Painter, camera: &Camera, figure: &Figure, margin: f32, paint: Paint) {
        let mut drawing = Drawing::new(camera, 1);
        drawing.figure(figure, margin, paint);
        drawing.paint(painter);
    }

    pub fn paint(self, painter: &Painter) {
        self.into_layer().paint(painter, Vec2::ZERO);
    }

    pub fn into_layer(self) -> Layer {
        Layer { polygons: self.polygons.into(), sprites: self.sprites.into() }
    }

    #[inline(always)]
    pub fn disc(&mut self, centre: DVec2, radius: f64, paint: Paint) {
        // A gas is nearly all dots, which are neither cut down nor counted.
        let dot = ((radius * self.camera.scale) as f32).max(TINY);
        if 4.0 * dot * dot <= DOT_AREA {
            return self.sprites.push(Sprite::disc(self.camera.to_screen(centre), dot, paint));
        }
        self.rounded(RoundedBox { centre, axis: DVec2::X, half: DVec2::ZERO, radius }, paint);
    }

    #[inline(always)]
    pub fn body(&mut self, figure: &CompactFigure, paint: Paint) {
        match figure.circle_radius() {
            Some(radius) => self.disc(figure.position, radius, paint),
            None => self.figure(&figure.expand(), 0.0, paint),
        }
    }

    /// A line of some width, with round ends.
    pub fn line(&mut self, from: DVec2, to: DVec2, radius: f64, paint: Paint) {
        let (axis, half) =
            ((to - from).try_normalize().unwrap_or(DVec2::X), DVec2::X * from.distance(to) / 2.0);
        self.rounded(RoundedBox { centre: (from + to) / 2.0, axis, half, radius }, paint);
    }

    /// A figure, grown all round by `margin` points.
    pub fn figure(&mut self, figure: &Figure, margin: f32, mut paint: Paint) {
        let (centre, grown) = (figure.position(), self.camera.length(margin));
        let ends = |ends: [DVec2; 2]| ends.map(|end| centre + figure.to_world(end));
        match figure.shape().kind() {
            ShapeKind::Circle { radius } => self.disc(centre, radius + grown, paint),
            ShapeKind::Rect { size } => {
                let half = (size / 2.0).max(DVec2::splat(self.camera.length(TINY)));
                self.rounded(RoundedBox { centre, axis: figure.axis(), half, radius: grown }, paint)
            }
            ShapeKind::Segment { ends: local } => {
                let [from, to] = ends(local);
                if margin > 0.0 {
                    return self.line(from, to, grown, paint);
                }
                // It has no inside, so its pattern goes around it, and the rest is all outline.
                if paint.pattern != Pattern::Plain {
                    let around = Paint::new(
                        egui::Color32::TRANSPARENT,
                        (0.0, paint.line).into(),
                        paint.pattern,
                    );
                    self.line(from, to, self.camera.length(SEGMENT_PATTERN), around);
                }
                let half_width = SEGMENT + paint.line_width / 2.0;
                (paint.fill, paint.line_width) = (egui::Color32::TRANSPARENT, half_width + 1.0);
                self.line(from, to, self.camera.length(half_width), paint)
            }
            ShapeKind::Capsule { ends: local, radius } => {
                let [from, to] = ends(local);
                self.line(from, to, radius + grown, paint)
            }
            ShapeKind::Polygon(_)
                if figure.shape().centroid_radius() < self.camera.length(TINY) =>
            {
                self.disc(figure.centroid(), grown, paint)
            }
            ShapeKind::Polygon(_) => self.polygon(figure, margin, paint),
        }
    }

    fn rounded(&mut self, shape: RoundedBox, paint: Paint) {
        let camera = self.camera;
        let is_huge = (shape.radius + 2.0 * shape.half.max_element()) * camera.scale > HUGE;
        let RoundedBox { centre, axis, half, radius } =
            if is_huge { self.cut_down(shape) } else { shape };
        let (half, radius) = (half * camera.scale, (radius * camera.scale) as f32);
        let half = vec2(half.x as f32, half.y as f32);
        let radius = if half.y == 0.0 { radius.max(TINY) } else { radius };
        if self.admits((half + Vec2::splat(radius)) * 2.0) {
            let (centre, axis) = (camera.to_screen(centre), flipped(axis));
            self.sprites.push(Sprite { centre, axis, half, radius, paint });
        }
    }

    #[cold]
    #[inline(never)]
    fn cut_down(&self, shape: RoundedBox) -> RoundedBox {
        let (most, offset) = (HUGE / self.camera.scale, self.camera.centre - shape.centre);
        let local = DVec2::new(shape.axis.dot(offset), shape.axis.perp_dot(offset));
        let [low, high] =
            [-most, most].map(|far| (local + far / 4.0).clamp(-shape.half, shape.half));
        let centre = shape.centre + shape.axis.rotate((low + high) / 2.0);
        let core = RoundedBox { centre, half: (high - low) / 2.0, ..shape };
        if shape.radius <= most {
            return core;
        }
        let from_core = shape.axis.rotate(local - local.clamp(-shape.half, shape.half));
        let outward = from_core.try_normalize().unwrap_or(DVec2::X);
        let inward = (shape.radius - most).min(from_core.length());
        RoundedBox { centre: centre + outward * inward, radius: most, ..core }
    }

    fn polygon(&mut self, figure: &Figure, margin: f32, paint: Paint) {
        let camera = self.camera;
        let around = camera.visible().grown(DVec2::splat(camera.length(POLYGON_MARGIN + margin)));
        let mut vertices = figure.vertices().to_vec();
        if !around.holds(&figure.bounds(0.0)) {
            vertices = clipped(vertices, &around);
        }
        while vertices.len() > PolygonSprite::VERTICES {
            vertices.remove(least_needed(&vertices, camera.centre));
        }
        let places: Vec<_> = vertices.iter().map(|&vertex| camera.to_screen(vertex)).collect();
        let quad =
            Rect::from_points(&places).expand(margin).intersect(camera.rect.expand(POLYGON_MARGIN));
        if places.len() >= 3
            && quad.intersects(camera.rect)
            && self.admits(quad.intersect(camera.rect).size())
        {
            let vertex = |k: usize| -> Vec2 { places[k.min(places.len() - 1)] - quad.center() };
            let (centre, half, vertices) =
                (quad.center(), quad.size() / 2.0, std::array::from_fn(vertex));
            self.polygons.push(PolygonSprite { centre, half, vertices, radius: margin, paint });
        }
    }
}

/// The part of a convex polygon that is inside a box, by Sutherland and Hodgman's method.
fn clipped(mut vertices: Vec<DVec2>, within: &Aabb) -> Vec<DVec2> {
    for wall in within.walls() {
        let beyond = |point: DVec2| wall.normal.dot(point) - wall.offset;
        let edges = vertices.iter().zip(vertices.iter().cycle().skip(1));
        let kept = edges.flat_map(|(&a, &b)| {
            let crosses = (beyond(a) > 0.0) != (beyond(b) > 0.0);
            let crossing = crosses.then(|| a + (b - a) * (beyond(a) / (beyond(a) - beyond(b))));
            [(beyond(a) <= 0.0).then_some(a), crossing]
        });
        vertices = kept.flatten().collect();
    }
    vertices
}

/// The vertex whose loss changes nothing near `viewer`: the one whose ear is furthest from it.
fn least_needed(vertices: &[DVec2], viewer: DVec2) -> usize {
    let count = vertices.len();
    let distance = |k: &usize| {
        let ear = [count - 1, 0, 1].map(|step| vertices[(k + step) % count]);
        let ear = crate::geometry::Shape::polygon(&ear);
        ear.map_or(f64::INFINITY, |ear| Figure::placed(ear, DVec2::ZERO, 0.0).distance_to(viewer))
    };
    (0..count).max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Shape;

    #[test]
    fn a_capsule_keeps_its_outline_to_a_pixel_all_the_way_round() {
        let shape = Shape::capsule(DVec2::NEG_X, DVec2::X, 0.5).unwrap();
        let figure = Figure::new(shape, DVec2::new(3.0, 4.0), 17.0).unwrap();
        let on_side = [0.0, 0.9, 0.99, 0.999].map(|x| DVec2::new(x, 0.5));
        let on_end = [1.56, 1.5, 0.3].map(|angle| DVec2::X + DVec2::from_angle(angle) * 0.5);
        for (local, scale) in on_side
            .into_iter()
            .chain(on_end)
            .flat_map(|at| [1e2, 1e6, 1e9].map(|scale| (at, scale)))
        {
            let camera = Camera::fitting(figure.bounds(0.0));
            let camera = camera.showing(
                figure.position() + figure.to_world(local),
                camera.rect.center(),
                scale,
            );
            let mut drawing = Drawing::new(&camera, 1);
            drawing.figure(&figure, 0.0, Paint::solid(egui::Color32::WHITE));
            let Sprite { centre, axis, half, radius, .. } = drawing.sprites[0];
            let offset = camera.rect.center() - centre;
            let beyond = vec2(offset.dot(axis), offset.dot(axis.rot90())).abs() - half;
            assert!((beyond.max(Vec2::ZERO).length() - radius).abs() < 0.1, "{local} at {scale}");
        }
    }

    #[test]
    fn a_heap_of_huge_bodies_paints_the_view_only_so_many_times_over() {
        let camera = Camera::fitting(Aabb::from_array([-1.0, -1.0, 1.0, 1.0]));
        let drawn = |radius: f64| {
            let mut drawing = Drawing::new(&camera, 0);
            let paint = Paint::solid(egui::Color32::WHITE);
            (0..100_000).for_each(|_| drawing.disc(DVec2::ZERO, radius, paint));
            (drawing.sprites.len(), drawing.is_partial)
        };
        assert_eq!([drawn(1e-3), drawn(1e3)], [(100_000, false), (65, true)]);
    }

    #[test]
    fn a_polygon_keeps_its_edge_to_a_pixel_at_any_zoom() {
        let corners: Vec<_> =
            (0..8).map(|k| DVec2::from_angle(0.3 + f64::from(k) * 0.785) * 7.0).collect();
        let figure =
            Figure::new(Shape::polygon(&corners).unwrap(), DVec2::new(3.0, 4.0), 17.0).unwrap();
        let on_edge = figure.vertices()[2].lerp(figure.vertices()[3], 0.37);
        for scale in (0..40).map(|k| 2_f64.powi(k)) {
            let camera = Camera::fitting(figure.bounds(0.0));
            let camera = camera.showing(on_edge, camera.rect.center(), scale);
            let mut drawing = Drawing::new(&camera, 0);
            drawing.figure(&figure, 0.0, Paint::solid(egui::Color32::WHITE));
            let sprite = drawing.polygons[0];
            let point = camera.rect.center() - sprite.centre;
            let off = |k: usize| {
                let (a, b) = (sprite.vertices[k], sprite.vertices[(k + 1) % 8]);
                if a == b { f32::MAX } else { (b - a).normalized().rot90().dot(point - a).abs() }
            };
            assert!((0..8).any(|k| off(k) < 0.05), "at scale {scale}");
        }
    }
}
