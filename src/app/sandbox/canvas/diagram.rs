//! The momentum diagram: each body's momentum, tip to tail, and their sum.

use egui::{Align2, Color32, FontId, Pos2, Rect, Stroke, StrokeKind, Vec2, vec2};
use glam::DVec2;

use super::pen::{Pen, arrow};
use crate::app::sandbox::numbers::{short, without_rounding};
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::flipped;
use crate::app::ui::fonts;
use crate::sim::Kind;
use crate::text::{round_length, shortened, vector_without_rounding};

const CARD: Vec2 = vec2(236.0, 176.0);
/// Points kept around the arrows for their labels, and between arrows that lie along one line.
const LABEL_ROOM: Vec2 = vec2(34.0, 20.0);
const ROW: f32 = 30.0;
/// With more bodies than the first, the arrows have no labels, and than the second, no heads.
const MOST_LABELS: usize = 6;
const MOST_ARROWS: usize = 40;

pub fn card(canvas: Rect) -> Rect {
    Align2::RIGHT_BOTTOM.align_size_within_rect(CARD, canvas.shrink(8.0))
}

pub fn draw(canvas: &Pen, stage: Stage) {
    let (world, theme, card) = (stage.world(), stage.theme, card(canvas.camera.rect));
    canvas.painter.rect(card, 8, theme.canvas, (1.0, theme.border), StrokeKind::Inside);
    let (title, font) = ("Momentum, tip to tail, in kg·m/s", FontId::proportional(12.0));
    canvas.painter.text(card.min + vec2(10.0, 8.0), Align2::LEFT_TOP, title, font, theme.muted);

    let moving = (0..world.count()).filter(|&k| world.initial_bodies()[k].kind == Kind::Dynamic);
    let momentum =
        |index: usize| stage.velocity_in_frame(index) * world.initial_bodies()[index].mass();
    let parts: Vec<(usize, DVec2)> =
        moving.map(|index| (index, momentum(index))).filter(|it| it.1 != DVec2::ZERO).collect();
    let scale =
        parts.iter().map(|(_, momentum)| momentum.length()).sum::<f64>() * stage.rounding().unit;
    let mut tips = vec![DVec2::ZERO];
    parts.iter().for_each(|(_, momentum)| tips.push(tips[tips.len() - 1] + *momentum));
    let total = vector_without_rounding(tips[tips.len() - 1], scale);
    let [low, high] =
        [DVec2::min, DVec2::max].map(|end| tips.iter().copied().fold(DVec2::ZERO, end));

    let mut pen = Pen { taken: Default::default(), kept_clear: Vec::new(), ..*canvas };
    pen.camera.rect = card.with_min_y(card.top() + 24.0).shrink(2.0);
    let area = pen.camera.rect.shrink2(LABEL_ROOM);
    let room = DVec2::new(area.width().into(), area.height().into());
    // The scale moves in jumps, so that the arrows keep their lengths from frame to frame.
    let most = (room / (high - low)).min_element().min(1e100);
    let step = round_length(most) / 2.0;
    let points = (most / step).floor() * step;
    let place = |tip: DVec2| area.center() + flipped((tip - (low + high) / 2.0) * points);
    // Arrows along one line are stepped apart, or they would hide each other.
    let flat = |axis: usize| without_rounding((high - low)[axis], scale) == 0.0;
    let across = if flat(1) {
        Vec2::DOWN
    } else if flat(0) {
        Vec2::RIGHT * 2.0
    } else {
        Vec2::ZERO
    };
    let rows = parts.len().min(MOST_ARROWS) as f32;
    let row = |k: usize| across * (k as f32 - rows / 2.0) * ROW.min(area.height() / rows.max(1.0));

    let spell = |momentum: DVec2, digits| {
        let axis = (0..2).find(|&axis| flat(1 - axis));
        short(axis.map_or(momentum.length(), |axis| momentum[axis]), digits)
    };

    let mut arrows: Vec<([Pos2; 2], Color32, String)> = Vec::new();
    if parts.len() > MOST_ARROWS {
        let corners = tips.iter().step_by(tips.len() / 1000 + 1).chain([&total]);
        pen.painter.line(corners.map(|&tip| place(tip)).collect(), (1.0, theme.muted));
    } else {
        arrows.extend(parts.iter().enumerate().map(|(k, &(index, momentum))| {
            let text = format!("{} {}", shortened(&stage.name(index), 10), spell(momentum, 3));
            let colour = stage.tint(index);
            ([tips[k], tips[k + 1]].map(|tip| place(tip) + row(k)), colour, text)
        }));
    }
    let sum = format!("total {}", spell(total, 4));
    let last = row(parts.len().min(MOST_ARROWS));
    arrows.push(([DVec2::ZERO, total].map(|tip| place(tip) + last), theme.text, sum));
    for &([tail, tip], colour, _) in &arrows {
        arrow(pen.painter, tail, tip, Stroke::new(2.5, colour));
    }
    let labelled = if parts.len() > MOST_LABELS { 1 } else { arrows.len() };
    for (ends, colour, text) in arrows.into_iter().rev().take(labelled) {
        label(&pen, ends, colour, text, if flat(1) { card.center_bottom() } else { area.center() });
    }
}

/// Beside an arrow, on the side that is away from `inside` if there is room.
fn label(pen: &Pen, [tail, tip]: [Pos2; 2], colour: Color32, text: String, inside: Pos2) {
    let text = pen.painter.layout_no_wrap(text, fonts::bold(11.5), colour);
    let (half, middle) = (text.size() / 2.0 + vec2(6.0, 3.0), tail.lerp(tip, 0.5));
    let across = if tail == tip { Vec2::UP } else { (tip - tail).normalized().rot90() };
    let outward = across * across.dot(middle - inside).signum();
    let (clear, within) = (half.dot(outward.abs()) + 1.0, pen.camera.rect.shrink2(half));
    let places = [1.0, -1.0, 2.0, -2.0]
        .map(|side| (within.clamp(middle + outward * clear * side), Align2::CENTER_CENTER));
    pen.place(&places, text);
}
