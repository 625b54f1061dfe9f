//! What the canvas shows of the selected pair.

use egui::{Align2, FontId, Vec2};

use super::drawing::Drawing;
use super::pen::{Pen, arrow};
use crate::app::platform::Paint;
use crate::app::sandbox::contact::{Contact, Neighbour};
use crate::app::sandbox::numbers::short;
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::flipped;
use crate::geometry::{Figure, Proximity, Relation, separating_axes};

/// Points: how far the normal is drawn each way.
const NORMAL: f32 = 30.0;
/// Points between the shapes and the axis that their shadows fall on.
const SHADOW_DISTANCE: f32 = 28.0;
/// Points: the widest ε band that is drawn, and the narrowest that is measured.
const WIDEST_BAND: f64 = 1e5;
const MEASURED_BAND: f32 = 40.0;

/// The nearest points, the normal, and the band within ε of the first shape's outline.
pub fn draw(pen: &Pen, stage: Stage, contact: &Contact) {
    let (camera, theme, epsilon) = (&pen.camera, pen.theme, stage.sight.epsilon().get());
    let (width, touching) = (
        (2.0 * epsilon * camera.scale).min(WIDEST_BAND) as f32,
        theme.relation(Relation::Touching),
    );
    if width >= 1.0 {
        let tint = Paint::outline(width, touching.gamma_multiply(0.16));
        Drawing::one(pen.painter, camera, &stage.sight.figure(contact.first), width / 2.0, tint);
    }
    let is_close_up = stage.view.rig.is_close_up();
    let (word, near) = contact.shown(is_close_up);
    let is_still = !stage.playback.is_playing() || stage.world().held().is_some();
    // In flight, a line to whichever body is nearest would only flicker.
    if !is_still && stage.view.selection.partner.is_none() && stage.sight.single().is_some() {
        return;
    }
    let middle = (near.on_first + near.on_second) / 2.0;
    if is_close_up {
        if width >= MEASURED_BAND {
            measure_band(pen, &near, epsilon);
        }
        point_to_neighbour(pen, stage, contact, &near);
    } else {
        let half_gap =
            camera.screen_vector(near.on_second - middle).length().min(camera.rect.width());
        pen.dashes(middle, near.normal, half_gap + NORMAL, theme.muted.gamma_multiply(0.7));
    }
    pen.line(near.on_first, near.on_second, (1.2, theme.text.gamma_multiply(0.8)));
    pen.dot(near.on_first, theme.text);
    pen.dot(near.on_second, theme.text);
    if is_still {
        pen.tag(middle, format!("{word} {} m", contact.spelt(near.gap, epsilon, 3)), theme.text);
    }
}

/// An arrow each way from the outline to the edge of the band.
fn measure_band(pen: &Pen, near: &Proximity, epsilon: f64) {
    let colour = pen.theme.relation(Relation::Touching);
    let beside = near.normal.perp() * pen.camera.length(pen.camera.rect.size().min_elem() * 0.22);
    let from = near.on_first + beside * near.normal.perp().y.signum();
    for side in [-1.0, 1.0] {
        pen.arrow(from, near.normal * epsilon * side, colour);
    }
    pen.tag(from + near.normal * epsilon, format!("ε = {} m", short(epsilon, 3)), colour);
}

/// Says where the other outline is, if it is out of sight.
fn point_to_neighbour(pen: &Pen, stage: Stage, contact: &Contact, near: &Proximity) {
    let (rect, from) = (pen.camera.rect, pen.camera.to_screen(near.on_first));
    if rect.contains(pen.camera.to_screen(near.on_second)) || !rect.contains(from) {
        return;
    }
    let name = match contact.neighbour {
        Neighbour::Body(index) => stage.name(index),
        Neighbour::Wall => "the wall".into(),
    };
    let toward = flipped((near.on_second - near.on_first).normalize_or_zero());
    let tip = rect.shrink(50.0).clamp(from + toward * rect.size().min_elem() * 0.42);
    arrow(pen.painter, tip - toward * 20.0, tip, (2.0, pen.theme.text).into());
    let text = format!("{name} is {} m this way", short(near.gap.abs(), 3));
    let sides = [Align2::RIGHT_BOTTOM, Align2::LEFT_BOTTOM, Align2::RIGHT_TOP, Align2::LEFT_TOP];
    let places = sides.map(|side| (tip - side.to_sign() * Vec2::splat(8.0), side));
    pen.label(&places, text, FontId::proportional(12.5), pen.theme.text);
}

/// The axis that parts two shapes most, or overlaps them least, with both shadows on it.
pub fn separating_axis(pen: &Pen, pair @ [first, second]: [&Figure; 2]) {
    let axes = separating_axes(first, second);
    let Some(best) = axes.max_by(|a, b| a.separation.total_cmp(&b.separation)) else { return };
    let (camera, along, start) = (&pen.camera, best.normal, first.position());
    // The line lies on the side of the pair that is nearer to the middle of the view.
    let to_middle = camera.centre - (first.centroid() + second.centroid()) / 2.0;
    let across = along.perp() * along.perp().dot(to_middle).signum();
    let beyond =
        pair.map(|figure| across.dot(figure.position() - start) + figure.extent_along(across));
    let origin = start + across * (beyond[0].max(beyond[1]) + camera.length(SHADOW_DISTANCE));
    pen.dashes(origin, along, camera.rect.size().length(), pen.theme.muted);
    for (k, figure) in pair.into_iter().enumerate() {
        let (colour, line) =
            (pen.theme.series[k * 3], origin + across * camera.length(6.0 * k as f32 - 3.0));
        let ends = [-along, along].map(|direction| figure.position() + figure.support(direction));
        let shadows = ends.map(|end| line + along * along.dot(end - origin));
        for (end, shadow) in ends.into_iter().zip(shadows) {
            pen.line(end, shadow, (1.0, colour.gamma_multiply(0.45)));
        }
        pen.line(shadows[0], shadows[1], (5.0, colour));
    }
    let words = if best.separation > 0.0 { "shadows apart by" } else { "shadows overlap by" };
    let place = first.extent_along(along) + best.separation / 2.0;
    let text = format!("{words} {} m", short(best.separation.abs(), 3));
    pen.tag(origin + along * place + across * camera.length(16.0), text, pen.theme.text);
}
