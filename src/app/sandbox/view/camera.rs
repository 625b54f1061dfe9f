//! From the world to the screen and back.

use egui::{Pos2, Rect, Vec2, vec2};
use glam::DVec2;

use crate::geometry::Aabb;
use crate::text::round_length;

/// Points on the screen for each unit of the world.
const LEAST_SCALE: f64 = 1e-30;
const MOST_SCALE: f64 = 1e33;
/// Points. A shape larger than this is cut down before it is drawn, as the shader works in `f32`.
pub const HUGE: f64 = 2e5;
/// Points: the widest spacing of the grid.
const GRID: f32 = 55.0;
/// Points kept clear when fitting: around the scene, and above it for the legend.
const FIT_MARGIN: f32 = 20.0;
pub const LEGEND_HEIGHT: f32 = 34.0;
/// The most of a small canvas that the margin takes at each side.
const FIT_MARGIN_SHARE: f32 = 0.035;

#[derive(Clone, Copy, PartialEq)]
pub struct Camera {
    pub rect: Rect,
    pub centre: DVec2,
    pub scale: f64,
    /// The points at the top that a fitted scene keeps clear of.
    pub headroom: f32,
    /// What to keep in view as the canvas changes size, until someone pans or zooms.
    fitted: Option<Aabb>,
}

pub fn flipped(v: DVec2) -> Vec2 {
    vec2(v.x as f32, -v.y as f32)
}

impl Camera {
    pub fn fitting(region: Aabb) -> Self {
        let mut camera = Self {
            rect: Rect::NOTHING,
            centre: DVec2::ZERO,
            scale: 1.0,
            headroom: LEGEND_HEIGHT,
            fitted: Some(region),
        };
        camera.resize(Rect::from_min_size(Pos2::ZERO, vec2(900.0, 700.0)));
        camera
    }

    pub fn fit(&mut self, region: Aabb) {
        self.fitted = Some(region);
        self.resize(self.rect);
    }

    pub fn resize(&mut self, rect: Rect) {
        self.rect = rect;
        if let Some(region) = self.fitted {
            let margin = FIT_MARGIN.min(rect.size().min_elem() * FIT_MARGIN_SHARE);
            let room = (rect.size() - vec2(0.0, self.headroom) - Vec2::splat(2.0 * margin))
                .max(Vec2::splat(10.0));
            self.scale = (DVec2::new(room.x.into(), room.y.into()) / region.size())
                .min_element()
                .clamp(LEAST_SCALE, MOST_SCALE);
            self.centre = region.centre() + DVec2::Y * self.length(self.headroom / 2.0);
        }
    }

    /// Follows something that has moved by `shift`.
    pub fn follow(&mut self, shift: DVec2) {
        self.centre += shift;
        self.fitted =
            self.fitted.map(|region| Aabb { min: region.min + shift, max: region.max + shift });
    }

    /// Drags the picture by some points.
    pub fn pan(&mut self, by: Vec2) {
        self.centre -= self.world_vector(by);
        self.fitted = None;
    }

    /// Zooms, and keeps the world's point under `anchor` there.
    pub fn zoom(&mut self, factor: f64, anchor: Pos2) {
        *self = self.showing(self.to_world(anchor), anchor, self.scale * factor);
    }

    /// The camera that shows a point of the world at a place on the screen.
    pub fn showing(mut self, point: DVec2, place: Pos2, scale: f64) -> Self {
        // A point on the screen stays several floats wide.
        let deepest = (0.25 / (point.abs().max_element() * f64::EPSILON)).min(MOST_SCALE);
        self.scale = scale.min(deepest).max(LEAST_SCALE);
        self.centre = point - self.world_vector(place - self.rect.center());
        Self { fitted: None, ..self }
    }

    pub fn is_fitted(&self) -> bool {
        self.fitted.is_some()
    }

    /// The distance between the lines of the grid.
    pub fn grid_spacing(&self) -> f64 {
        round_length(self.length(GRID))
    }

    /// A length on the screen, in the world's units.
    pub fn length(&self, points: f32) -> f64 {
        f64::from(points) / self.scale
    }

    pub fn world_vector(&self, points: Vec2) -> DVec2 {
        DVec2::new(self.length(points.x), -self.length(points.y))
    }

    pub fn to_world(self, position: Pos2) -> DVec2 {
        self.centre + self.world_vector(position - self.rect.center())
    }

    /// Far points are drawn nearer, in the same direction, so that they fit an `f32`.
    #[inline]
    pub fn to_screen(self, point: DVec2) -> Pos2 {
        self.rect.center() + self.screen_vector(point - self.centre)
    }

    #[inline]
    pub fn screen_vector(&self, vector: DVec2) -> Vec2 {
        let points = vector * self.scale;
        let longest = points.abs().max_element();
        flipped(if longest > 8.0 * HUGE { points * (8.0 * HUGE / longest) } else { points })
    }

    pub fn visible(&self) -> Aabb {
        Aabb::spanning(self.to_world(self.rect.min), self.to_world(self.rect.max))
    }

    /// What a picture of another shape has to hold: what was fitted, or else all that is in view.
    pub fn subject(&self) -> Aabb {
        let with_margin = |it: Aabb| it.grown(DVec2::splat(it.size().min_element() * 0.04));
        self.fitted.map_or_else(|| self.visible(), with_margin)
    }

    /// The part of a box that is in view, or a little beyond it.
    pub fn screen_rect(&self, bounds: &Aabb) -> Rect {
        let view = self.visible().grown(DVec2::splat(self.length(50.0)));
        let [min, max] =
            [bounds.min, bounds.max].map(|corner| self.to_screen(corner.clamp(view.min, view.max)));
        Rect::from_two_pos(min, max)
    }
}
