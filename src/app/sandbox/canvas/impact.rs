//! What the canvas shows of an impact: each body's velocity before and after, in its own colour.

use egui::text::LayoutJob;
use egui::{Align, Align2, FontId, Pos2, Rect, Stroke, TextFormat, Vec2, vec2};
use glam::DVec2;

use super::pen::Pen;
use crate::app::sandbox::balance::Balance;
use crate::app::sandbox::numbers::{short, signed};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::flipped;
use crate::app::ui::fonts;
use crate::geometry::{Aabb, Figure};
use crate::sim::Impact;

/// Points: the arrow of the fastest velocity, where there is room, and the normal's line each way.
const LONGEST_ARROW: f32 = 150.0;
const NORMAL: f32 = 90.0;
/// Points between the arrows before and after, where one would lie on the other.
const BESIDE: f32 = 7.0;
/// Points kept clear around the bodies for their labels, where the canvas can spare them.
const LABEL_ROOM: Vec2 = vec2(140.0, 24.0);

/// A fixed body is shown whole if it is no more than so many times as large as the moving one.
const LARGEST_SHOWN: f64 = 5.0;

/// The side of each body that moves, and its index.
fn moving(impact: &Impact) -> impl Iterator<Item = (usize, usize)> {
    let bodies = [Some(impact.first), impact.second.index()].into_iter().enumerate();
    bodies.filter_map(|(side, index)| {
        Some((side, index.filter(|_| impact.inverse_masses()[side] > 0.0)?))
    })
}

/// The figures that hit.
pub fn figures(stage: Stage, impact: &Impact) -> Vec<Figure> {
    [Some(impact.first), impact.second.index()]
        .into_iter()
        .flatten()
        .map(|index| stage.sight.figure(index))
        .collect()
}

/// The box that has to be seen, and the part of `clear` that leaves room for the labels around it.
pub fn room_for_impact(stage: Stage, impact: &Impact, clear: Rect) -> (Aabb, Rect) {
    // Of a floor or a long ramp, the point that was hit is enough.
    let moving = moving(impact).map(|(_, index)| stage.sight.figures[index].outer_radius());
    let largest = LARGEST_SHOWN * moving.fold(0.0, f64::max);
    let shown = figures(stage, impact)
        .into_iter()
        .filter(|figure| figure.shape().centroid_radius() <= largest);
    let boxes = shown.map(|figure| figure.bounds(0.0));
    let bodies = boxes.fold(Aabb::spanning(impact.point, impact.point), Aabb::union);
    (bodies, clear.shrink2(LABEL_ROOM.min(clear.size() * 0.25)))
}

pub fn draw(pen: &Pen, stage: Stage, impact: &Impact, clear: Rect) {
    let (theme, camera) = (pen.theme, &pen.camera);
    pen.dashes(impact.point, impact.normal, NORMAL, theme.muted.gamma_multiply(0.7));
    let centre = |index: usize| camera.to_screen(stage.sight.figure(index).centroid());

    let balance = Balance::of(stage, impact);
    // One scale for all, as large as keeps each arrow on the clear part of the canvas.
    let arrows = moving(impact).flat_map(|(side, index)| {
        [(index, -balance.velocities[side][0]), (index, balance.velocities[side][1])]
    });
    let scales =
        arrows.filter(|(_, velocity)| *velocity != DVec2::ZERO).map(|(index, velocity)| {
            let toward = flipped(velocity.normalize_or_zero());
            let fits = |&length: &f32| clear.contains(centre(index) + toward * length);
            let length = (5..=15).rev().map(|k| LONGEST_ARROW * k as f32 / 15.0).find(fits);
            f64::from(length.unwrap_or(LONGEST_ARROW / 3.0)) / velocity.length()
        });
    let scale = scales.fold(f64::MAX, f64::min);
    let is_straight = balance.convention().is_some();
    for (side, index) in moving(impact) {
        let [before, after] = balance.velocities[side].map(|v| flipped(v * scale));
        let retraces = before.normalized().dot(after.normalized()) < -0.95;
        let line = if is_straight { flipped(impact.normal) } else { before.normalized() };
        let beside = if is_straight || retraces { line.rot90() * BESIDE } else { Vec2::ZERO };
        // Before is above after, as in the label.
        let beside = if beside.y > 0.0 { -beside } else { beside };
        let (from, colour) = (centre(index), stage.tint(index));
        let arrows = [
            (
                [from + beside - before, from + beside],
                Stroke::new(2.0, colour.gamma_multiply(0.55)),
            ),
            ([from - beside, from - beside + after], Stroke::new(3.0, colour)),
        ];
        for ([tail, tip], stroke) in arrows {
            pen.edged_arrow([tail, tip], stroke);
            (0..=8).for_each(|k| {
                pen.keep_off(Rect::from_center_size(
                    tail.lerp(tip, k as f32 / 8.0),
                    Vec2::splat(6.0),
                ))
            });
        }
    }
    pen.dot(impact.point, theme.impulse);
    for (side, index) in moving(impact) {
        label(pen, stage, (impact, &balance), (side, index), clear);
    }
}

/// One block for a body, on its far side from the hit, with a line to the body.
fn label(
    pen: &Pen,
    stage: Stage,
    (impact, balance): (&Impact, &Balance),
    (side, index): (usize, usize),
    clear: Rect,
) {
    let (colour, figure) = (stage.tint(index), stage.sight.figure(index));
    let mut text = LayoutJob::default();
    let title =
        format!("{}, {} kg", stage.name(index), short(impact.inverse_masses()[side].recip(), 3));
    let line = |moment: usize| {
        let velocity = balance.spell(balance.velocities[side][moment], 3);
        let spin = balance
            .turns(side)
            .then(|| format!(", {} rad/s", signed(balance.spins[side][moment], 3)));
        format!("\n{} {velocity} m/s{}", ["before", "after"][moment], spin.unwrap_or_default())
    };
    for (piece, font, colour) in [
        (title, fonts::bold(12.5), colour),
        (line(0), FontId::proportional(12.5), pen.theme.muted),
        (line(1), FontId::proportional(12.5), pen.theme.text),
    ] {
        text.append(&piece, 0.0, TextFormat::simple(font, colour));
    }
    let (centre, body) =
        (pen.camera.to_screen(figure.centroid()), pen.camera.screen_rect(&figure.bounds(0.0)));
    let away = flipped(impact.normal) * if side == 0 { -1.0 } else { 1.0 };
    let mut ways: Vec<Vec2> =
        (0..9).filter(|&k| k != 4).map(|k| vec2((k % 3 - 1) as f32, (k / 3 - 1) as f32)).collect();
    ways.sort_by(|a, b| b.normalized().dot(away).total_cmp(&a.normalized().dot(away)));
    let anchor = |way: f32| [Align::Max, Align::Center, Align::Min][(way + 1.0) as usize];
    let place = |way: Vec2, distance: f32| -> (Pos2, Align2) {
        let reach = body.size() / 2.0 * if way.x * way.y == 0.0 { 1.0 } else { 0.6 }
            + Vec2::splat(distance);
        (body.center() + way * reach, Align2([anchor(way.x), anchor(way.y)]))
    };
    let (own_side, other_side) = ways.split_at(5);
    let places = [own_side, other_side].into_iter().flat_map(|ways| {
        [8.0, 22.0, 44.0, 80.0, 130.0]
            .into_iter()
            .flat_map(move |distance| ways.iter().map(move |&way| place(way, distance)))
    });
    // Where the canvas is too small for any of those, a corner of it will do.
    let corners = [Align2::LEFT_TOP, Align2::RIGHT_TOP, Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM];
    let corners = corners.map(|corner| (corner.pos_in_rect(&clear.shrink(1.0)), corner));
    let (places, text): (Vec<_>, _) =
        (places.chain(corners).collect(), pen.painter.layout_job(text));
    // If it can, the block keeps off the bodies of this moment's other impacts too.
    let kept_clear =
        stage.playback.impacts_on_show().iter().flat_map(|other| figures(stage, other)).collect();
    let careful = Pen { kept_clear, taken: pen.taken.clone(), ..*pen };
    if let Some(rect) = careful.place(&places, text.clone()).or_else(|| pen.place(&places, text)) {
        pen.keep_off(rect);
        let stroke = Stroke::new(1.0, colour.gamma_multiply(0.6));
        pen.painter.rect_stroke(rect, 4, stroke, egui::StrokeKind::Outside);
        pen.painter.line_segment([rect.clamp(centre), centre], stroke);
        pen.painter.circle_filled(centre, 2.5, colour);
    }
}
