//! From the world to the screen and back.

use egui::{Pos2, Rect, Vec2, vec2};
use glam::DVec2;

use crate::app::platform::Sprite;
use crate::geometry::{Aabb, Figure};

/// Points on the screen for each unit of the world.
const SCALES: (f64, f64) = (1e-30, 1e33);
/// Points. A shape larger than this is cut down before it is drawn, as the shader works in `f32`.
const HUGE: f64 = 2e5;
/// Points. No body is drawn smaller than this.
const TINY: f32 = 0.7;
/// Points kept clear when fitting: around the scene, and above it for the legend.
const FIT_MARGIN: (f32, f32) = (20.0, 34.0);

#[derive(Clone, Copy)]
pub struct Camera {
    pub rect: Rect,
    centre: DVec2,
    pub scale: f64,
    /// What to keep in view as the canvas changes size, until someone pans or zooms.
    fitted: Option<Aabb>,
}

pub fn flipped(v: DVec2) -> Vec2 {
    vec2(v.x as f32, -v.y as f32)
}

impl Camera {
    pub fn fitting(region: Aabb) -> Self {
        let mut camera =
            Self { rect: Rect::NOTHING, centre: DVec2::ZERO, scale: 1.0, fitted: Some(region) };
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
            let room = (rect.size() - vec2(0.0, FIT_MARGIN.1) - Vec2::splat(2.0 * FIT_MARGIN.0))
                .max(Vec2::splat(10.0));
            self.scale = (DVec2::new(room.x.into(), room.y.into()) / region.size())
                .min_element()
                .clamp(SCALES.0, SCALES.1);
            self.centre = region.centre() + DVec2::Y * self.length(FIT_MARGIN.1 / 4.0);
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
        let fixed = self.to_world(anchor);
        // A point on the screen stays several floats wide.
        let deepest = (0.25 / (fixed.abs().max_element() * f64::EPSILON)).min(SCALES.1);
        self.scale = (self.scale * factor).min(deepest).max(SCALES.0);
        self.centre = fixed - self.world_vector(anchor - self.rect.center());
        self.fitted = None;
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

    /// The part of a box that is in view, or a little beyond it.
    pub fn screen_rect(&self, bounds: &Aabb) -> Rect {
        let view = self.visible().grown(DVec2::splat(self.length(50.0)));
        let [min, max] =
            [bounds.min, bounds.max].map(|corner| self.to_screen(corner.clamp(view.min, view.max)));
        Rect::from_two_pos(min, max)
    }

    /// Gives a look the place and the size of a figure.
    #[inline]
    pub fn sprite(&self, figure: &Figure, look: Sprite) -> Sprite {
        let huge = (figure.radius + figure.size.max_element()) * self.scale > HUGE;
        let figure = if huge { self.cut_down(figure) } else { *figure };
        let (half, radius) = (figure.half() * self.scale, (figure.radius * self.scale) as f32);
        let mut sprite = look;
        sprite.centre = self.to_screen(figure.centre);
        sprite.axis = flipped(figure.axis);
        (sprite.half, sprite.radius) = if figure.is_round() {
            (Vec2::ZERO, radius.max(TINY))
        } else {
            (vec2(half.x as f32, half.y as f32).max(Vec2::splat(TINY)), radius)
        };
        sprite
    }

    /// A smaller figure with the same outline near the view.
    #[cold]
    fn cut_down(&self, figure: &Figure) -> Figure {
        let (most, offset) = (HUGE / self.scale, self.centre - figure.centre);
        let local = figure.unturn(offset);
        let (low, high) = (
            (local - most / 4.0).clamp(-figure.half(), figure.half()),
            (local + most / 4.0).clamp(-figure.half(), figure.half()),
        );
        let core = Figure {
            centre: figure.centre + figure.axis.rotate((low + high) / 2.0),
            size: high - low,
            ..*figure
        };
        if figure.radius <= most {
            return core;
        }
        let from_core = self.centre - core.centre;
        let outward = from_core.try_normalize().unwrap_or(DVec2::X);
        let inward = (figure.radius - most).min(from_core.length());
        Figure { centre: core.centre + outward * inward, radius: most, ..core }
    }
}
