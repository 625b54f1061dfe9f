//! What the canvas shows of the selected pair, and of an impact.

use egui::Stroke;
use glam::DVec2;

use super::pen::Pen;
use crate::app::platform::{Pattern, Sprite, paint_sprites};
use crate::geometry::{Epsilon, Figure, Relation, proximity, separating_axes};
use crate::sim::Impact;
use crate::text::brief;

/// Points: how far the normal is drawn each way, and the length of the impulse's arrow.
const NORMAL: f32 = 44.0;
const IMPULSE: f32 = 46.0;
/// The cosine of the angle below which two arrows hide each other, and the points each then moves.
const RETRACING: f64 = 0.97;
const BESIDE: f32 = 8.0;
/// Points between the shapes and the axis that their shadows fall on.
const SHADOW_DISTANCE: f32 = 28.0;

/// The nearest points, the normal, and the band within ε of the first shape's outline.
pub fn draw(pen: &Pen, [first, second]: [&Figure; 2], epsilon: Epsilon, labelled: bool) {
    let (camera, theme, near) = (&pen.camera, pen.theme, proximity(first, second));
    let width = (2.0 * epsilon.get() * camera.scale).min(1e5) as f32;
    if width >= 1.0 {
        let tint = Stroke::new(width, theme.relation(Relation::Touching).gamma_multiply(0.22));
        let band = Figure { radius: first.radius + epsilon.get(), ..*first };
        paint_sprites(
            pen.painter,
            vec![
                camera.sprite(
                    &band,
                    Sprite::styled(egui::Color32::TRANSPARENT, tint, Pattern::Plain),
                ),
            ],
        );
    }
    let middle = (near.on_first + near.on_second) / 2.0;
    let half_gap = camera.screen_vector(near.on_second - middle).length().min(camera.rect.width());
    pen.dashes(middle, near.normal, half_gap + NORMAL, theme.muted);
    pen.line(near.on_first, near.on_second, (1.5, theme.text));
    pen.dot(near.on_first, theme.text);
    pen.dot(near.on_second, theme.text);
    if labelled {
        pen.tag(middle, format!("gap {} m", brief(near.gap, 3)), theme.text);
    }
}

/// The axis that parts two rectangles most, or overlaps them least, with both shadows on it.
pub fn separating_axis(pen: &Pen, pair @ [first, second]: [&Figure; 2]) {
    let axes = separating_axes(first, second);
    let Some(best) = axes.iter().max_by(|a, b| a.separation.total_cmp(&b.separation)) else {
        return;
    };
    let (camera, along) = (&pen.camera, best.normal);
    // The line lies on the side of the pair that is nearer to the middle of the view.
    let across = along.perp()
        * along
            .perp()
            .dot(camera.visible().centre() - (first.centre + second.centre) / 2.0)
            .signum();
    let beyond =
        pair.map(|figure| across.dot(figure.centre - first.centre) + figure.extent_along(across));
    let origin =
        first.centre + across * (beyond[0].max(beyond[1]) + camera.length(SHADOW_DISTANCE));
    pen.dashes(origin, along, camera.rect.size().length(), pen.theme.muted);
    for (k, figure) in pair.into_iter().enumerate() {
        let (colour, line) =
            (pen.theme.series[k * 3], origin + across * camera.length(6.0 * k as f32 - 3.0));
        let ends = [-along, along]
            .map(|direction| figure.centre + crate::geometry::support(figure, direction));
        let shadows = ends.map(|end| line + along * along.dot(end - origin));
        ends.into_iter()
            .zip(shadows)
            .for_each(|(end, shadow)| pen.line(end, shadow, (1.0, colour.gamma_multiply(0.45))));
        pen.line(shadows[0], shadows[1], (5.0, colour));
    }
    let (words, place) = (
        if best.separation > 0.0 { "shadows apart by" } else { "shadows overlap by" },
        first.extent_along(along) + best.separation / 2.0,
    );
    pen.tag(
        origin + along * place + across * camera.length(16.0),
        format!("{words} {} m", brief(best.separation.abs(), 3)),
        pen.theme.text,
    );
}

/// The normal, each body's velocity before and after, and the impulse on each.
pub fn impact(pen: &Pen, impact: &Impact, centres: [Option<DVec2>; 2], arrow_time: f64) {
    let theme = pen.theme;
    pen.dashes(impact.point, impact.normal, 3.0 * NORMAL, theme.muted);
    for side in (0..2).filter(|&side| impact.inverse_masses()[side] > 0.0) {
        let Some(centre) = centres[side] else { continue };
        let (before, after) = (impact.before[side] * arrow_time, impact.after[side] * arrow_time);
        // A body that goes back the way it came has its arrows side by side, or one would hide the other.
        let retraces = before.normalize_or_zero().dot(after.normalize_or_zero()) < -RETRACING;
        let apart = if retraces { pen.camera.length(BESIDE) } else { 0.0 };
        let beside = before.normalize_or_zero().perp() * apart;
        pen.arrow(centre + beside - before, before, theme.muted);
        pen.arrow(centre - beside, after, theme.velocity);
        pen.arrow(
            impact.point,
            impact.normal * pen.camera.length(if side == 0 { -IMPULSE } else { IMPULSE }),
            theme.impulse,
        );
        let speed = |velocity: DVec2| brief(velocity.length(), 3);
        if before != DVec2::ZERO {
            pen.tag(
                centre + beside - before,
                format!("before {} m/s", speed(impact.before[side])),
                theme.muted,
            );
        }
        pen.tag(
            centre - beside + after,
            format!("after {} m/s", speed(impact.after[side])),
            theme.velocity,
        );
    }
    pen.dot(impact.point, theme.impulse);
    pen.tag(impact.point, format!("j = {} N·s", brief(impact.impulse, 3)), theme.impulse);
}
