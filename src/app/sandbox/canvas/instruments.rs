//! The ruler and the protractor, with their readings.

use egui::{Align2, Pos2, Rect, Stroke, Vec2};
use glam::DVec2;

use super::pen::Pen;
use crate::app::sandbox::numbers::short;
use crate::app::sandbox::stage::{Layout, Stage};
use crate::app::sandbox::view::flipped;
use crate::app::ui::fonts;
use crate::measure::angle_between;
use crate::text::round_length;

/// Points: the widest spacing of the ruler's ticks, and the radius of the protractor's arc.
const TICKS: f32 = 24.0;
const ARC: f32 = 46.0;
const MOST_TICKS: f64 = 2000.0;
/// Among so few bodies, each one's centre is marked to measure from.
const MOST_CENTRES: usize = 24;

pub fn draw(pen: &Pen, stage: Stage) {
    let is_measuring = stage.view.instruments().next().is_some() && stage.layout != Layout::Picture;
    if is_measuring && stage.sight.figures.len() <= MOST_CENTRES {
        for figure in stage.sight.figures.iter() {
            let centre = pen.camera.to_screen(figure.expand().centroid());
            pen.painter.circle(centre, 2.5, pen.theme.text, (1.0, pen.theme.canvas));
        }
    }
    for (_, points) in stage.view.instruments() {
        for &point in points {
            pen.keep_off(Rect::from_center_size(pen.camera.to_screen(point), Vec2::splat(14.0)));
        }
        points[1..].iter().for_each(|&end| pen.line(points[0], end, (1.6, pen.theme.text)));
        match *points {
            [from, to] => ruler(pen, from, to),
            [vertex, first, second] => protractor(pen, vertex, [first - vertex, second - vertex]),
            _ => {}
        }
        let radius = if stage.layout == Layout::Picture { 2.5 } else { 5.5 };
        for &point in points {
            let (at, theme) = (pen.camera.to_screen(point), pen.theme);
            pen.painter.circle(at, radius, theme.canvas.gamma_multiply(0.5), (1.6, theme.text));
        }
    }
}

/// A reading, as near to `from` in a direction as there is room.
fn reading(pen: &Pen, from: Pos2, toward: Vec2, text: String) {
    let places = [22.0, 40.0, -26.0, 60.0, -50.0, 85.0].map(|distance| {
        (pen.camera.rect.shrink(34.0).clamp(from + toward * distance), Align2::CENTER_CENTER)
    });
    pen.label(&places, text, fonts::bold(13.5), pen.theme.text);
}

fn ruler(pen: &Pen, from: DVec2, to: DVec2) {
    let (length, along) = (from.distance(to), (to - from).try_normalize().unwrap_or(DVec2::X));
    let up = along.perp() * along.x.signum();
    let step = round_length(pen.camera.length(TICKS));
    for k in 0..=(length / step).min(MOST_TICKS) as u32 {
        let (at, size) = (from + along * (step * f64::from(k)), if k % 5 == 0 { 8.0 } else { 4.0 });
        pen.line(at, at - up * pen.camera.length(size), (1.0, pen.theme.text));
    }
    let middle = pen.camera.to_screen(from.lerp(to, 0.5));
    reading(pen, middle, flipped(up), format!("{} m", short(length, 4)));
}

fn protractor(pen: &Pen, vertex: DVec2, arms: [DVec2; 2]) {
    let Some(degrees) = angle_between(arms[0], arms[1]) else { return };
    let (centre, turn) = (pen.camera.to_screen(vertex), arms[0].perp_dot(arms[1]).signum());
    let toward = |part: f64| {
        flipped(DVec2::from_angle(turn * part.to_radians()).rotate(arms[0].normalize()))
    };
    let (stroke, shares) = (Stroke::new(1.2, pen.theme.text), (0..=32).map(f64::from));
    pen.painter.line(shares.map(|k| centre + toward(degrees * k / 32.0) * ARC).collect(), stroke);
    for tick in (10..degrees as u32).step_by(10).map(|part| toward(part.into())) {
        pen.painter.line_segment([centre + tick * (ARC - 5.0), centre + tick * ARC], stroke);
    }
    let middle = toward(degrees / 2.0);
    reading(pen, centre + middle * (ARC + 8.0), middle, format!("{degrees:.1}°"));
}
