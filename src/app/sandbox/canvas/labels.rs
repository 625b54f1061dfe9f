//! The names, captions and values beside the bodies.

use egui::{Align2, FontId, Pos2, vec2};

use super::pen::Pen;
use crate::app::sandbox::charts;
use crate::app::sandbox::numbers::short;
use crate::app::sandbox::stage::Stage;
use crate::app::ui::fonts;
use crate::lesson::Aid;
use crate::sim::Kind;
use crate::text::excerpt;

const MOST_LABELS: usize = 60;
/// Among more bodies than this, a label does not look for a clear place.
const CROWD: usize = 100;
/// In a caption, this stands for the body's relation as it is now.
const RELATION: &str = "{relation}";

/// `detailed` are the bodies that are large enough on the screen to be labelled.
pub fn draw(pen: &Pen, stage: Stage, detailed: &[usize]) {
    let (world, sight, camera) = (stage.world(), stage.sight, &pen.camera);
    let (view, bodies, scene) =
        (camera.visible(), world.initial_bodies(), &stage.document.start.scene);
    // The bodies of an impact have labels of their own.
    let hit = stage
        .impact()
        .map(|impact| [Some(impact.first), impact.second.index()])
        .unwrap_or_default();
    let values = stage.view.shows(Aid::Values) && stage.impact().is_none();
    // A body that has a line or a row is named in its colour, so that the two can be matched.
    let is_measuring = stage.view.is_measuring() || stage.view.shows(Aid::MomentumDiagram);
    let tint =
        |index: usize| (is_measuring && sight.measured.contains(&index)).then(|| stage.tint(index));
    let is_read = [Aid::Gas, Aid::PressurePlot].into_iter().any(|aid| stage.view.shows(aid));
    let piston = charts::piston(stage).filter(|_| is_measuring && is_read).map(|it| it.index);
    let has_label = |index: usize| {
        let body = &bodies[index];
        let has_text = body.name().is_some()
            || scene.caption(body).is_some()
            || tint(index).is_some()
            || piston == Some(index);
        !hit.contains(&Some(index)) && (has_text || (values && body.kind == Kind::Dynamic))
    };
    let labelled = detailed
        .iter()
        .map(|&index| (index, &sight.figures[index]))
        .filter(|&(index, figure)| figure.bounds(0.0).meets(&view) && has_label(index));
    for (index, figure) in labelled.take(MOST_LABELS) {
        let (body, relation) = (world.body(index), sight.survey.relations[index]);
        let rect = camera.screen_rect(&figure.bounds(camera.length(6.0)));
        let (above, below) = (
            (rect.center_top(), Align2::CENTER_BOTTOM),
            (rect.center_bottom(), Align2::CENTER_TOP),
        );
        // A label that stood on a neighbour would seem to be the neighbour's. That of a body which
        // is still keeps its place, or it would jump at each passer-by.
        let dodges = world.count() <= CROWD
            && (body.velocity().length() > 0.0 || !stage.playback.is_playing());
        let is_clear = |(at, _): (Pos2, Align2), down: f32| {
            let mut under = sight.near(camera.to_world(at + vec2(0.0, down)), camera.length(4.0));
            !dodges || !under.any(|(other, _)| bodies[other].kind == Kind::Dynamic)
        };
        let clear = [(above, -9.0), (below, 9.0)]
            .into_iter()
            .filter(|&(place, down)| is_clear(place, down));
        let clear: Vec<_> = clear.map(|(place, _)| place).collect();
        let places = [&clear[..], &[above, below]].concat();
        match scene.caption(&body).or(body.name()).filter(|text| !text.is_empty()) {
            _ if let Some(tint) = tint(index) => {
                pen.label(&places, stage.name(index), fonts::bold(12.5), tint)
            }
            Some(caption) if body.name() != Some(caption) && caption.contains(RELATION) => {
                let text = excerpt(&caption.replace(RELATION, relation.name()));
                pen.label(&places, text, fonts::bold(13.5), pen.theme.relation(relation));
            }
            Some(text) => {
                pen.label(&places, excerpt(text), FontId::proportional(12.5), pen.theme.text)
            }
            None if piston == Some(index) => {
                let beside = [(rect.right_center(), Align2::LEFT_CENTER)];
                let places = [&beside[..], &places].concat();
                pen.label(&places, stage.name(index), FontId::proportional(12.5), pen.theme.text)
            }
            None => {}
        }
        if values && body.kind == Kind::Dynamic {
            let speed = stage.velocity_in_frame(index).length();
            let text = format!("{} kg\n{} m/s", short(body.mass(), 3), short(speed, 3));
            let places: Vec<_> = clear.into_iter().rev().collect();
            pen.label(&places, text, FontId::proportional(11.5), pen.theme.muted);
        }
    }
}
