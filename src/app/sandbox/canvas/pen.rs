//! Lines, arrows and labels, given in the world's coordinates.

use std::cell::RefCell;
use std::sync::Arc;

use egui::{Align2, Color32, FontId, Galley, Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::DVec2;

use crate::app::sandbox::view::{Camera, flipped};
use crate::app::ui::Theme;
use crate::geometry::{Figure, nearest};

pub struct Pen<'a> {
    pub painter: &'a Painter,
    pub camera: Camera,
    pub theme: &'a Theme,
    /// Where labels stand already.
    pub taken: RefCell<Vec<Rect>>,
    /// Bodies that no label may cover.
    pub kept_clear: Vec<Figure>,
}

/// An arrow between two points on the screen. One that is too short to see is left out.
pub fn arrow(painter: &Painter, from: Pos2, to: Pos2, stroke: Stroke) {
    let length = from.distance(to);
    if length > 1.5 {
        let (along, head) = ((to - from) / length, (4.0 + 2.5 * stroke.width).min(length * 0.7));
        let (neck, across) = (to - along * head, along.rot90() * head * 0.45);
        painter.line_segment(
            [from, if stroke.color.is_opaque() { neck + along } else { neck }],
            stroke,
        );
        painter.add(Shape::convex_polygon(
            vec![to, neck - across, neck + across],
            stroke.color,
            Stroke::NONE,
        ));
    }
}

impl Pen<'_> {
    pub fn arrow(&self, from: DVec2, vector: DVec2, colour: Color32) {
        let from = self.camera.to_screen(from);
        self.edged_arrow(
            [from, from + self.camera.screen_vector(vector)],
            Stroke::new(2.0, colour),
        );
    }

    /// An arrow on the screen, with an edge that shows it on a body of its own colour.
    pub fn edged_arrow(&self, [from, to]: [Pos2; 2], stroke: Stroke) {
        let edge = Stroke::new(stroke.width + 1.6, self.theme.canvas.gamma_multiply(0.7));
        arrow(self.painter, from, to + (to - from).normalized() * 2.0, edge);
        arrow(self.painter, from, to, stroke);
    }

    pub fn line(&self, from: DVec2, to: DVec2, stroke: impl Into<Stroke>) {
        self.painter
            .line_segment([from, to].map(|point| self.camera.to_screen(point)), stroke.into());
    }

    /// A dashed line through a point, `reach` points each way.
    pub fn dashes(&self, through: DVec2, direction: DVec2, reach: f32, colour: Color32) {
        let (middle, arm) = (self.camera.to_screen(through), flipped(direction) * reach);
        self.painter.extend(Shape::dashed_line(
            &[middle - arm, middle + arm],
            Stroke::new(1.0, colour),
            5.0,
            4.0,
        ));
    }

    pub fn dot(&self, point: DVec2, colour: Color32) {
        let at = self.camera.to_screen(point);
        self.painter.circle(at, 3.5, colour, (1.5, self.theme.canvas));
        self.keep_off(Rect::from_center_size(at, vec2(8.0, 8.0)));
    }

    /// Keeps later labels off a part of the screen.
    pub fn keep_off(&self, rect: Rect) {
        self.taken.borrow_mut().push(rect);
    }

    fn is_free(&self, rect: &Rect) -> bool {
        let size = self.camera.world_vector(rect.size()).abs();
        let patch = Figure::rect(self.camera.to_world(rect.center()), size, 0.0);
        let covers = |body: &Figure| patch.is_ok_and(|patch| nearest(&patch, body).gap < 0.0);
        self.camera.rect.contains_rect(*rect)
            && self.taken.borrow().iter().all(|other| !other.intersects(*rect))
            && !self.kept_clear.iter().any(covers)
    }

    /// Text on a patch of the canvas's colour. It takes the first of `places` that is free, each a
    /// point and the part of the label that goes there, and is left out if none is.
    pub fn label(&self, places: &[(Pos2, Align2)], text: String, font: FontId, colour: Color32) {
        self.place(places, self.painter.layout_no_wrap(text, font, self.theme.ink(colour)));
    }

    /// [`Pen::label`] for text that is laid out already. Returns where it went.
    pub fn place(&self, places: &[(Pos2, Align2)], text: Arc<Galley>) -> Option<Rect> {
        let padding = vec2(5.0, 2.0);
        let mut rects =
            places.iter().map(|(at, anchor)| anchor.anchor_size(*at, text.size() + 2.0 * padding));
        let rect = rects.find(|rect| self.is_free(rect))?;
        self.painter.rect_filled(rect, 4, self.theme.canvas.gamma_multiply(0.8));
        self.painter.galley(rect.min + padding, text, self.theme.text);
        self.keep_off(rect);
        Some(rect)
    }

    /// A small label on any free side of a point.
    pub fn tag(&self, point: DVec2, text: String, colour: Color32) {
        let at = self.camera.to_screen(point);
        let sides =
            [Align2::LEFT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_BOTTOM, Align2::RIGHT_TOP];
        let places = [8.0, 22.0, 40.0]
            .map(|off| sides.map(|side| (at - side.to_sign() * off, side)))
            .concat();
        self.label(&places, text, FontId::proportional(12.0), colour);
    }
}
