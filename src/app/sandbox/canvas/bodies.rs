//! The bodies, with their ghosts, sparks and names.

use egui::{Align2, Color32, Stroke};
use glam::DVec2;

use super::camera::Camera;
use super::pen::Pen;
use crate::app::platform::{Pattern, Sprite, paint_sprites};
use crate::app::sandbox::Sandbox;
use crate::app::ui::{Theme, fonts};
use crate::geometry::{Aabb, Figure, Relation};
use crate::lesson::Aid;
use crate::sim::{Body, Kind, World};
use crate::text::{brief, excerpt};

/// Points. A body with a smaller inner radius is a plain dot, as it has no room for more.
const DETAILED: f32 = 3.5;
const MOST_LABELS: usize = 60;
/// Among more bodies than this, a label does not look for a clear place.
const CROWD: usize = 100;
/// Points: how far the rays of an impact's spark reach.
const SPARK: f32 = 9.0;

/// How a body of some kind looks in some relation.
pub fn look(theme: &Theme, kind: Kind, relation: Relation) -> Sprite {
    let (colour, (width, pattern)) = (theme.relation(relation), Theme::cue(relation));
    let fill = match kind {
        Kind::Dynamic => colour.gamma_multiply(if theme.dark { 0.34 } else { 0.26 }),
        Kind::Fixed => theme.wall.lerp_to_gamma(colour, 0.15).gamma_multiply(0.6),
        Kind::Sensor => colour.gamma_multiply(0.1),
    };
    Sprite::styled(fill, Stroke::new(width, colour), pattern)
}

/// A sprite for each body in view.
pub fn sprites(
    world: &World,
    figures: &[Figure],
    relations: &[Relation],
    camera: &Camera,
    theme: &Theme,
) -> Vec<Sprite> {
    let looks = [Kind::Dynamic, Kind::Fixed, Kind::Sensor]
        .map(|kind| Relation::ALL.map(|relation| look(theme, kind, relation)));
    let dots = Relation::ALL.map(|relation| {
        Sprite::styled(
            theme.relation(relation).gamma_multiply(0.85),
            Stroke::new(0.0, theme.relation(relation)),
            Pattern::Plain,
        )
    });
    let (view, detailed) = (camera.visible(), camera.length(DETAILED));
    let (middle, reach) = (view.centre(), view.size() / 2.0 + camera.length(2.0));
    let mut sprites = Vec::with_capacity(figures.len());
    for (index, (figure, &relation)) in figures.iter().zip(relations).enumerate() {
        if ((figure.centre - middle).abs() - figure.extent()).cmple(reach).all() {
            let is_dot = figure.radius + figure.size.max_element() / 2.0 < detailed;
            let look = if is_dot {
                dots[relation as usize]
            } else {
                looks[world.cast()[index].kind as usize][relation as usize]
            };
            sprites.push(camera.sprite(figure, look));
        }
    }
    sprites
}

fn outline(colour: Color32, width: f32) -> Sprite {
    Sprite::styled(Color32::TRANSPARENT, Stroke::new(width, colour), Pattern::Plain)
}

pub fn draw(pen: &Pen, sandbox: &Sandbox) {
    let (world, sight, camera, theme) = (sandbox.world(), &sandbox.sight, &pen.camera, pen.theme);
    let mut all = sprites(world, &sight.figures, &sight.survey.relations, camera, theme);
    let view = camera.visible();

    if world.settings().rotation {
        let turning = sight.figures.iter().enumerate().filter(|(_, figure)| {
            figure.radius > camera.length(DETAILED) && figure.bounds(0.0).meets(&view)
        });
        all.extend(turning.filter(|&(index, _)| world.cast()[index].kind == Kind::Dynamic).map(
            |(index, figure)| {
                let axis = crate::geometry::axis_of(world.motions()[index].angle);
                let spoke = Figure {
                    centre: figure.centre + axis * figure.radius * 0.55,
                    axis,
                    size: DVec2::new(figure.radius * 0.8, camera.length(1.5)),
                    ..Figure::point(DVec2::ZERO)
                };
                let colour = theme.relation(sight.survey.relations[index]);
                camera.sprite(
                    &spoke,
                    Sprite::styled(colour, Stroke::new(0.0, colour), Pattern::Plain),
                )
            },
        ));
    }
    if let Some((_, ghost)) = sandbox.ghost() {
        let moving = ghost
            .figures()
            .zip(ghost.cast().iter())
            .filter(|(figure, body)| body.kind == Kind::Dynamic && figure.bounds(0.0).meets(&view));
        all.extend(moving.map(|(figure, _)| {
            camera.sprite(&figure, outline(theme.text.gamma_multiply(0.75), 1.3))
        }));
    }
    let rings =
        [(sandbox.canvas.hovered, 0.3), (sandbox.partner, 0.5), (sandbox.selection(), 0.95)];
    for (figure, strength) in rings
        .into_iter()
        .filter_map(|(index, strength)| Some((sight.figures.get(index?)?, strength)))
    {
        let around = Figure { radius: figure.radius + camera.length(4.0), ..*figure };
        all.push(camera.sprite(&around, outline(theme.text.gamma_multiply(strength), 1.3)));
    }
    paint_sprites(pen.painter, all);
    sparks(pen, sandbox);
}

/// A few short rays from each recent impact. They are no shape that a body could have.
fn sparks(pen: &Pen, sandbox: &Sandbox) {
    for flash in &sandbox.recording.flashes {
        let Some(figure) = sandbox.sight.figures.get(flash.body) else { continue };
        let size = ((figure.inner_radius() * pen.camera.scale) as f32).min(SPARK);
        if size < DETAILED {
            continue;
        }
        let (at, age) = (pen.camera.to_screen(flash.point), flash.age as f32);
        let stroke = Stroke::new(1.3, pen.theme.flash.gamma_multiply(1.0 - age * age));
        for ray in 0..6 {
            let arm = egui::Vec2::angled((ray as f32 + 0.25) * std::f32::consts::TAU / 6.0) * size;
            pen.painter.line_segment([at + arm * age, at + arm * (0.5 + 0.5 * age)], stroke);
        }
    }
}

/// Names, and values if they are on. A body that is named after a relation is labelled with the
/// relation that it has now.
pub fn label(pen: &Pen, sandbox: &Sandbox) {
    let (world, sight, camera) = (sandbox.world(), &sandbox.sight, &pen.camera);
    let view = camera.visible();
    // An impact brings labels of its own.
    let values = sandbox.aids.contains(&Aid::Values) && sandbox.impacts_on_show().is_empty();
    let large_enough = |figure: &Figure| figure.outer_radius() > camera.length(DETAILED);
    let visible = sight
        .figures
        .iter()
        .enumerate()
        .filter(|(_, figure)| large_enough(figure) && figure.bounds(0.0).meets(&view));
    let labelled = visible.filter(|&(index, _)| {
        world.cast()[index].name.is_some() || (values && world.cast()[index].kind == Kind::Dynamic)
    });
    for (index, figure) in labelled.take(MOST_LABELS) {
        let (body, relation) = (world.body(index), sight.survey.relations[index]);
        let rect = camera.screen_rect(&figure.bounds(camera.length(6.0)));
        let (above, below) = (
            (rect.center_top(), Align2::CENTER_BOTTOM),
            (rect.center_bottom(), Align2::CENTER_TOP),
        );
        // A label that stood on a neighbour would seem to be the neighbour's. That of a body which
        // never moves keeps its place, or it would jump at each passer-by.
        let dodges = body.kind == Kind::Dynamic && world.count() <= CROWD;
        let is_clear = |(at, _): (egui::Pos2, Align2), down: f32| {
            let point = camera.to_world(at + egui::vec2(0.0, down));
            let on = |(other, body): (&Figure, &Body)| {
                body.kind == Kind::Dynamic && other.bounds(0.0).holds(&Aabb::spanning(point, point))
            };
            !dodges || !sight.figures.iter().zip(world.cast().iter()).any(on)
        };
        let clear = [(above, is_clear(above, -9.0)), (below, is_clear(below, 9.0))];
        let clear: Vec<_> =
            clear.into_iter().filter_map(|(place, is)| is.then_some(place)).collect();
        let for_name = [&clear[..], &[above, below]].concat();
        match body.name() {
            Some(name) if Relation::ALL.iter().any(|known| known.name() == name) => {
                pen.label(
                    &for_name,
                    relation.name().into(),
                    fonts::bold(13.5),
                    pen.theme.relation(relation),
                );
            }
            Some(name) => pen.label(
                &for_name,
                excerpt(name),
                egui::FontId::proportional(12.5),
                pen.theme.text,
            ),
            None => {}
        }
        if values && body.kind == Kind::Dynamic {
            let speed = (body.velocity() - sandbox.canvas.frame_velocity).length();
            let text = format!("{} kg\n{} m/s", brief(body.mass(), 3), brief(speed, 3));
            let places: Vec<_> = clear.into_iter().rev().collect();
            pen.label(&places, text, egui::FontId::proportional(11.5), pen.theme.muted);
        }
    }
}
