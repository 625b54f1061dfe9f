//! The overlays that can be turned on, one function each.

use egui::{Stroke, StrokeKind, vec2};

use super::pen::Pen;
use super::trails;
use crate::app::sandbox::stage::{Layout, Stage};
use crate::geometry::Aabb;
use crate::lesson::Aid;
use crate::sim::Kind;
use crate::sim::Survey;

/// An overlay draws no more marks than this, as more could not be read.
const MOST_MARKS: usize = 3000;
/// While a scene of so few bodies is being set up, each shows its velocity.
const FEW: usize = 12;

/// Draws the overlays that lie under the bodies.
pub fn under(pen: &Pen, stage: Stage) {
    if stage.shows_broad_phase() {
        broad_phase(pen, stage);
    }
    if stage.view.shows(Aid::Trails) && !stage.view.shows(Aid::LastingTrails) {
        trails::recent(pen, stage);
    }
}

/// Draws the overlays that lie over the bodies.
pub fn over(pen: &Pen, stage: Stage) {
    let (world, on, frame) =
        (stage.world(), |aid| stage.view.shows(aid), stage.view.frame_velocity());
    let view = pen.camera.visible();
    let visible = || {
        stage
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
    let is_setting_up =
        stage.layout == Layout::Editing && world.time() == 0.0 && !stage.playback.is_playing();
    let shows_all = on(Aid::Velocity) || (is_setting_up && world.count() <= FEW);
    let selected = stage.sight.single().filter(|_| stage.layout != Layout::Picture);
    // An impact has arrows of its own, and close up there is no centre in sight.
    let has_arrows = stage.impact().is_none() && !stage.view.rig.is_close_up();
    let moving = visible().map(|(index, _)| index).filter(|_| shows_all || on(Aid::Momentum));
    for index in
        moving.filter(|&index| Some(index) != selected).chain(selected).filter(|_| has_arrows)
    {
        let (body, centre) = (&world.initial_bodies()[index], stage.sight.figure(index).centroid());
        if body.kind != Kind::Dynamic {
            continue;
        }
        let arrow = stage.view.arrow(world.motions()[index].velocity - frame);
        if on(Aid::Momentum) {
            let from = pen.camera.to_screen(centre);
            let to = from
                + pen.camera.screen_vector(arrow * (body.mass() / stage.view.scales.usual_mass));
            // Broad and pale, so that a velocity's arrow shows on top of it.
            let stroke = Stroke::new(6.0, stage.tint(index).gamma_multiply(0.55));
            super::pen::arrow(pen.painter, from, to, stroke);
        }
        if shows_all || (selected == Some(index) && !on(Aid::Momentum)) {
            pen.arrow(centre, arrow, stage.tint(index));
        }
    }
    if on(Aid::Contacts) {
        contacts(pen, stage, &view);
    }
    let shows_centre = on(Aid::CentreOfMass) || on(Aid::CentreOfMassFrame);
    if let Some((centre, velocity)) =
        shows_centre.then(|| stage.totals().centre_of_mass()).flatten()
    {
        let at = pen.camera.to_screen(centre);
        pen.arrow(centre, stage.view.arrow(velocity - frame), pen.theme.text);
        pen.painter.circle(at, 6.5, pen.theme.canvas, (1.5, pen.theme.text));
        for arm in [vec2(6.5, 0.0), vec2(0.0, 6.5)] {
            pen.painter.line_segment([at - arm, at + arm], (1.5, pen.theme.text));
        }
        pen.tag(centre, "centre of mass".into(), pen.theme.text);
    }
}

/// The lasting contacts, and the impacts of the present moment.
fn contacts(pen: &Pen, stage: Stage, view: &Aabb) {
    let world = stage.world();
    let loads = world.loads();
    let impacts = stage
        .playback
        .recording()
        .impacts
        .iter()
        .filter(|impact| impact.moment == world.timestamp())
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

/// The lines of each level's grid, and a link for each pair that is passed on.
fn broad_phase(pen: &Pen, stage: Stage) {
    let (Survey { boxes, grid, .. }, camera) = (&stage.sight.survey, &pen.camera);
    let view = camera.visible();
    let extent =
        stage.world().settings().walls.map_or(camera.rect, |walls| camera.screen_rect(&walls));
    for (level, colour) in grid.layout.levels.iter().zip(pen.theme.series.iter().cycle()) {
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
    let pairs = grid.sparse_pairs().into_iter().flatten();
    let pairs = pairs.map(|(a, b)| [a, b].map(|index| &boxes[index as usize]));
    for [a, b] in pairs.filter(|[a, _]| a.meets(&view)).take(MOST_MARKS) {
        pen.line(a.centre(), b.centre(), (2.5, pen.theme.impulse));
    }
}
