//! The overlays that can be turned on, one function each.

use egui::{Stroke, StrokeKind, vec2};
use glam::DVec2;

use super::pen::Pen;
use crate::app::sandbox::Sandbox;
use crate::app::sandbox::recording::Sample;
use crate::geometry::Aabb;
use crate::lesson::Aid;
use crate::sim::broad::HierarchicalGrid;
use crate::sim::{Kind, Totals};

/// An overlay draws no more marks than this, as more could not be read.
const MOST_MARKS: usize = 3000;
/// The seconds that a trail covers, and the most points in one.
const TRAIL: (f64, usize) = (4.0, 400);

/// Draws the overlays that lie under the bodies.
pub fn under(pen: &Pen, sandbox: &Sandbox, totals: Option<&Totals>) {
    if sandbox.aids.contains(&Aid::BroadPhase) {
        broad_phase(pen, sandbox);
    }
    if sandbox.aids.contains(&Aid::Trails) {
        trails(pen, sandbox, totals);
    }
}

/// Draws the overlays that lie over the bodies.
pub fn over(pen: &Pen, sandbox: &Sandbox, totals: Option<&Totals>) {
    let (world, canvas, on) = (sandbox.world(), &sandbox.canvas, |aid| sandbox.aids.contains(&aid));
    let view = pen.camera.visible();
    let visible = || {
        sandbox
            .sight
            .figures
            .iter()
            .enumerate()
            .filter(|(_, figure)| figure.bounds(0.0).meets(&view))
            .take(MOST_MARKS)
    };
    if on(Aid::Boxes) {
        for (_, figure) in visible() {
            pen.painter.rect_stroke(
                pen.camera.screen_rect(&figure.bounds(0.0)),
                0,
                (1.0, pen.theme.muted.gamma_multiply(0.7)),
                StrokeKind::Outside,
            );
        }
    }
    if on(Aid::Velocity) || on(Aid::Momentum) {
        for (index, figure) in
            visible().filter(|&(index, _)| world.cast()[index].kind == Kind::Dynamic)
        {
            let arrow =
                (world.motions()[index].velocity - canvas.frame_velocity) * canvas.arrow_time;
            if on(Aid::Momentum) {
                let from = pen.camera.to_screen(figure.centre);
                let to = from
                    + pen
                        .camera
                        .screen_vector(arrow * (world.cast()[index].mass() / canvas.usual_mass));
                super::pen::arrow(pen.painter, from, to, Stroke::new(3.5, pen.theme.momentum));
            }
            if on(Aid::Velocity) {
                pen.arrow(figure.centre, arrow, pen.theme.velocity);
            }
        }
    }
    if on(Aid::Contacts) {
        contacts(pen, sandbox, &view);
    }
    if let Some((centre, velocity)) = totals
        .and_then(Totals::centre_of_mass)
        .filter(|_| on(Aid::CentreOfMass) || on(Aid::CentreOfMassFrame))
    {
        let at = pen.camera.to_screen(centre);
        pen.arrow(centre, (velocity - canvas.frame_velocity) * canvas.arrow_time, pen.theme.text);
        pen.painter.circle(at, 6.5, pen.theme.canvas, (1.5, pen.theme.text));
        for arm in [vec2(6.5, 0.0), vec2(0.0, 6.5)] {
            pen.painter.line_segment([at - arm, at + arm], (1.5, pen.theme.text));
        }
        pen.tag(centre, "centre of mass".into(), pen.theme.text);
    }
}

/// The loaded contacts of `stepped`, and the impacts of the present moment.
fn contacts(pen: &Pen, sandbox: &Sandbox, view: &Aabb) {
    let world = sandbox.world();
    let loads = world.loads();
    let impacts = sandbox
        .recording
        .impacts
        .iter()
        .filter(|impact| impact.moment == world.time())
        .map(|impact| (impact.point, impact.normal));
    for (point, normal) in loads
        .chain(impacts)
        .filter(|&(point, _)| view.holds(&Aabb::spanning(point, point)))
        .take(MOST_MARKS)
    {
        let arm = normal * pen.camera.length(6.0);
        pen.line(point - arm, point + arm, (1.2, pen.theme.impulse));
        pen.painter.circle_filled(pen.camera.to_screen(point), 2.5, pen.theme.impulse);
    }
}

fn trails(pen: &Pen, sandbox: &Sandbox, totals: Option<&Totals>) {
    let (world, samples) = (sandbox.world(), &sandbox.recording.samples);
    let past =
        &samples[..samples.partition_point(|sample| sample.time <= sandbox.playback.playhead)];
    let recent = &past[past
        .partition_point(|sample| sample.time < world.time() - TRAIL.0)
        .max(past.len().saturating_sub(TRAIL.1))..];
    // In the frame of the centre of mass, each point keeps its place relative to that centre.
    let centre_now = totals
        .and_then(Totals::centre_of_mass)
        .filter(|_| sandbox.aids.contains(&Aid::CentreOfMassFrame));
    let drift = |sample: &Sample| {
        centre_now
            .zip(sample.totals.centre_of_mass())
            .map_or(DVec2::ZERO, |(now, then)| now.0 - then.0)
    };
    let followed =
        recent.last().into_iter().flat_map(|sample| &sample.bodies).map(|body| body.index);
    let crowded = world.count() > 200 && sandbox.selection().is_some();
    for index in followed
        .filter(|&index| index < world.count() && (!crowded || sandbox.selection() == Some(index)))
    {
        let points = recent
            .iter()
            .filter_map(|sample| Some(sample.body(index)?.figure.centre + drift(sample)));
        let mut points: Vec<_> = points
            .chain([sandbox.sight.figures[index].centre])
            .map(|point| pen.camera.to_screen(point))
            .collect();
        points.dedup_by(|next, kept| next.distance(*kept) < 1.5);
        // In a few pieces, each fainter than the next.
        let (pieces, length) = (5, points.len().saturating_sub(1));
        for piece in 0..pieces {
            let stretch = &points[piece * length / pieces..=(piece + 1) * length / pieces];
            let colour = pen.theme.accent.gamma_multiply(0.7 * (piece + 1) as f32 / pieces as f32);
            pen.painter.line(stretch.to_vec(), Stroke::new(1.5, colour));
        }
    }
}

/// The lines of each level's grid, and a link for each pair that is passed on.
fn broad_phase(pen: &Pen, sandbox: &Sandbox) {
    let (boxes, camera) = (&sandbox.sight.survey.boxes, &pen.camera);
    let (sweep, view) = (HierarchicalGrid::new(boxes), camera.visible());
    let extent =
        sandbox.world().settings().walls.map_or(camera.rect, |walls| camera.screen_rect(&walls));
    for (level, colour) in sweep.layout.levels.iter().zip(pen.theme.series.iter().cycle()) {
        let stroke = Stroke::new(1.0, colour.gamma_multiply(0.3));
        let in_view = |axis: usize| {
            level.lines[axis]
                .iter()
                .filter(move |line| (view.min[axis]..view.max[axis]).contains(line))
        };
        for &x in in_view(0) {
            pen.painter.vline(
                camera.to_screen(view.centre().with_x(x)).x,
                extent.y_range(),
                stroke,
            );
        }
        for &y in in_view(1) {
            pen.painter.hline(
                extent.x_range(),
                camera.to_screen(view.centre().with_y(y)).y,
                stroke,
            );
        }
    }
    let mut drawn = 0;
    let _ = sweep.visit(0..boxes.len(), |a, b| {
        let [a, b] = [a, b].map(|index| &boxes[index as usize]);
        if a.meets(&view) {
            pen.line(a.centre(), b.centre(), (2.5, pen.theme.impulse));
            drawn += 1;
        }
        if drawn < MOST_MARKS {
            std::ops::ControlFlow::Continue(())
        } else {
            std::ops::ControlFlow::Break(())
        }
    });
}
