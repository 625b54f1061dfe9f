//! The handles that resize, turn and launch the selected body.

use egui::{Pos2, Stroke, Vec2, vec2};
use glam::DVec2;

use super::Canvas;
use super::camera::flipped;
use super::pen::Pen;
use crate::geometry::{Figure, Form, Shape};
use crate::sim::{Body, Kind};

/// Points: how near the pointer must be, how far a handle stands off, and the least size.
const GRIP: f32 = 8.0;
const STAND_OFF: f32 = 22.0;
const SMALLEST: f32 = 2.0;
/// Degrees. A turn snaps to multiples of the first when it is within the second.
const TURN_SNAP: (f64, f64) = (15.0, 2.5);

#[derive(Clone, Copy, PartialEq)]
pub enum Handle {
    Size,
    Turn,
    Velocity,
}

impl Handle {
    pub fn hint(self) -> &'static str {
        match self {
            Self::Size => "Drag to resize.",
            Self::Turn => "Drag to turn. It snaps to 15°; Alt turns that off.",
            Self::Velocity => "Drag to set the velocity. Drag to the centre to stop the body.",
        }
    }
}

impl Canvas {
    /// The body's handles, and where they are.
    fn handles(&self, body: &Body, figure: &Figure) -> Vec<(Handle, Pos2)> {
        let camera = &self.camera;
        let (centre, radius) = (
            camera.to_screen(figure.centre),
            camera.screen_vector(DVec2::X * figure.outer_radius()).x,
        );
        let corner = if figure.is_round() {
            DVec2::new(1.0, -1.0) * figure.radius * 0.5_f64.sqrt()
        } else {
            figure.corners()[3]
        };
        // On a small body the handle stands clear, so that the body can still be dragged.
        let outward = camera.screen_vector(corner);
        let mut handles = vec![(
            Handle::Size,
            centre
                + if radius < 2.0 * GRIP {
                    flipped(corner.normalize()) * 2.0 * GRIP
                } else {
                    outward
                },
        )];
        if !figure.is_round() {
            let up = figure.axis.perp();
            handles.push((
                Handle::Turn,
                centre + camera.screen_vector(up * figure.half().y) + flipped(up) * STAND_OFF,
            ));
        }
        if body.kind == Kind::Dynamic {
            let arrow = camera.screen_vector(body.velocity() * self.arrow_time);
            let parked = vec2(-1.0, -1.0).normalized() * (radius + STAND_OFF * 0.7);
            handles.push((
                Handle::Velocity,
                centre + if arrow.length() < 2.0 * GRIP { parked } else { arrow },
            ));
        }
        handles
    }

    pub(super) fn handle_at(&self, body: &Body, figure: &Figure, pointer: Pos2) -> Option<Handle> {
        self.handles(body, figure)
            .into_iter()
            .rfind(|(_, place)| place.distance(pointer) <= GRIP)
            .map(|(handle, _)| handle)
    }

    /// The body with a handle dragged to `pointer`.
    pub(super) fn drag_handle(
        &self,
        handle: Handle,
        body: Body,
        pointer: Pos2,
        snapping: bool,
    ) -> Body {
        let offset = self.camera.to_world(pointer) - body.position();
        let least = self.camera.length(SMALLEST);
        match handle {
            Handle::Size => {
                let size = (body.figure().unturn(offset).abs().max(DVec2::splat(least)) * 2.0)
                    .to_array()
                    .map(|side| self.tidy(side));
                let shape = match body.shape().form() {
                    Form::Circle(_) => Shape::circle(self.tidy(offset.length().max(least))),
                    Form::Rect(_) => Shape::rect(size[0], size[1]),
                };
                Body { shape: shape.unwrap_or(body.shape()).into(), ..body }
            }
            Handle::Turn => {
                let degrees = f64::atan2(-offset.x, offset.y).to_degrees();
                let round = (degrees / TURN_SNAP.0).round() * TURN_SNAP.0;
                body.with_angle(
                    if snapping && (round - degrees).abs() < TURN_SNAP.1 {
                        round
                    } else {
                        (degrees * 10.0).round() / 10.0
                    } + 0.0,
                )
            }
            Handle::Velocity => {
                let grip = self.camera.length(if snapping { GRIP / 2.0 } else { 0.0 });
                let offset =
                    DVec2::select(offset.abs().cmplt(DVec2::splat(grip)), DVec2::ZERO, offset);
                let step = self.camera.length(1.0) / self.arrow_time;
                body.with_velocity(
                    (offset / self.arrow_time)
                        .to_array()
                        .map(|speed| super::rounded_to(speed, step))
                        .into(),
                )
            }
        }
    }

    pub(super) fn draw_handles(&self, pen: &Pen, body: &Body, figure: &Figure) {
        let (theme, centre) = (pen.theme, self.camera.to_screen(figure.centre));
        for (handle, place) in self.handles(body, figure) {
            let colour = if handle == Handle::Velocity { theme.velocity } else { theme.text };
            let outline = Stroke::new(1.5, colour);
            let fill = if self.hovered_handle == Some(handle) { colour } else { theme.canvas };
            match handle {
                Handle::Size => drop(pen.painter.rect(
                    egui::Rect::from_center_size(place, Vec2::splat(8.0)),
                    1,
                    fill,
                    outline,
                    egui::StrokeKind::Middle,
                )),
                Handle::Turn => {
                    pen.painter.line_segment(
                        [place, place + (centre - place).normalized() * STAND_OFF],
                        (1.0, theme.muted),
                    );
                    pen.painter.circle(place, 4.5, fill, outline);
                }
                Handle::Velocity => {
                    pen.arrow(figure.centre, body.velocity() * self.arrow_time, colour);
                    pen.painter.circle(
                        place,
                        6.0,
                        if fill == colour { fill } else { colour.gamma_multiply(0.2) },
                        outline,
                    );
                }
            }
        }
    }
}
