//! What the canvas shows of the selected pair.

use egui::{Align2, FontId};
use glam::DVec2;

use super::drawing::Drawing;
use super::pen::{Pen, arrow};
use crate::app::platform::Paint;
use crate::app::sandbox::contact::Contact;
use crate::app::sandbox::numbers::short;
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::{Tool, flipped};
use crate::app::ui::fonts;
use crate::geometry::{Figure, Proximity, Relation, separating_axes};

/// Points: how far the normal is drawn each way.
const NORMAL: f32 = 30.0;
/// Points: the widest gap that is marked without being asked for.
const NEAR: f32 = 90.0;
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
        let first = stage.sight.figure(contact.first);
        // The band, and a line on its outer edge, which is what the other outline must cross.
        for (line, strength) in [(width, 0.13), (1.0, 0.6)] {
            let paint = Paint::outline(line, touching.gamma_multiply(strength));
            Drawing::one(pen.painter, camera, &first, width / 2.0, paint);
        }
    }
    let is_close_up = stage.view.rig.is_close_up();
    let (word, near) = contact.shown(is_close_up);
    let is_still = !stage.playback.is_playing() || stage.world().held().is_some();
    let is_chosen = stage.view.selection.partner.is_some() || stage.sight.single().is_none();
    // A line to whichever body is nearest would flicker in flight, and is clutter from afar.
    let is_near = near.gap.abs() < camera.length(NEAR) && stage.view.tools.active == Tool::Select;
    if !(is_close_up || is_chosen || (is_still && is_near)) {
        return;
    }
    let middle = (near.on_first + near.on_second) / 2.0;
    pen.line(near.on_first, near.on_second, (1.2, theme.text.gamma_multiply(0.8)));
    if is_close_up {
        name_both(pen, stage, contact, &near);
        if width >= MEASURED_BAND {
            measure_band(pen, &near, epsilon);
        }
    } else {
        let half_gap =
            camera.screen_vector(near.on_second - middle).length().min(camera.rect.width());
        pen.dashes(middle, near.normal, half_gap + NORMAL, theme.muted.gamma_multiply(0.7));
    }
    pen.dot(near.on_first, theme.text);
    pen.dot(near.on_second, theme.text);
    if is_still {
        pen.tag(middle, format!("{word} {} m", contact.spelt(near.gap, epsilon, 3)), theme.text);
    }
}

/// Some way along the outline from the contact, upward where there is a choice.
fn aside(pen: &Pen, near: &Proximity, share: f32) -> DVec2 {
    let along = near.normal.perp() * near.normal.perp().y.signum();
    along * pen.camera.length(pen.camera.rect.size().min_elem() * share)
}

/// An arrow each way from the outline to the edge of the band.
fn measure_band(pen: &Pen, near: &Proximity, epsilon: f64) {
    let (colour, from) =
        (pen.theme.relation(Relation::Touching), near.on_first + aside(pen, near, 0.22));
    for side in [-1.0, 1.0] {
        pen.arrow(from, near.normal * epsilon * side, colour);
    }
    for (side, sign) in [(0.5, "+"), (-0.5, "−")] {
        let at =
            pen.camera.to_screen(from + near.normal * epsilon * side + aside(pen, near, 0.025));
        pen.label(&[(at, Align2::CENTER_CENTER)], format!("{sign}ε"), fonts::bold(13.0), colour);
    }
}

/// Says whose outline each is, and where the second is if it is out of sight.
fn name_both(pen: &Pen, stage: Stage, contact: &Contact, near: &Proximity) {
    let other = stage.name_of(contact.neighbour);
    let (rect, font) = (pen.camera.rect, || FontId::proportional(12.5));
    let beside = |point: DVec2, toward: DVec2, text: String| {
        let at = pen.camera.to_screen(point + aside(pen, near, -0.2));
        let places =
            [40.0, 70.0, 100.0].map(|off| (at + flipped(toward) * off, Align2::CENTER_CENTER));
        pen.label(&places, text, font(), pen.theme.text);
    };
    // Each name stands inside its own body. Where one reaches out of the other, that is one side.
    let is_gap = *near == contact.near;
    let to_centre = stage.sight.figure(contact.first).centroid() - near.on_first;
    let inward = near.normal * if is_gap { -1.0 } else { near.normal.dot(to_centre).signum() };
    beside(near.on_first, inward, stage.name(contact.first));
    let from = pen.camera.to_screen(near.on_first);
    if rect.contains(pen.camera.to_screen(near.on_second)) {
        beside(near.on_second, if is_gap { -inward } else { inward }, other);
    } else if rect.contains(from) {
        let toward = flipped((near.on_second - near.on_first).normalize_or_zero());
        let tip = rect.shrink(50.0).clamp(from + toward * rect.size().min_elem() * 0.42);
        arrow(pen.painter, tip - toward * 20.0, tip, (3.0, pen.theme.text).into());
        let text = format!("{other} is {} m this way", short(near.gap.abs(), 3));
        let places = [26.0, -26.0, 90.0, -90.0]
            .map(|off| (tip + toward.rot90() * off, Align2::CENTER_CENTER));
        pen.label(&places, text, font(), pen.theme.text);
    }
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
