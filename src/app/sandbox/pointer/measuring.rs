//! Dragging the ruler and the protractor, whose points cling to what is worth measuring from.

use egui::Pos2;
use glam::DVec2;

use super::handles::GRIP;
use super::snap::Snap;
use crate::app::sandbox::command::Look;
use crate::app::sandbox::stage::Stage;
use crate::app::sandbox::view::Instrument;
use crate::geometry::{Figure, nearest, nearest_to_boundary};

/// Points: how near a landmark must be to attract, and a line to be taken hold of.
const REACH: f32 = 9.0;
const LINE_GRIP: f32 = 5.0;
/// Of a heap, only so many bodies attract.
const MOST_ATTRACTING: usize = 200;

/// A hold on an instrument.
#[derive(Clone, Copy)]
pub struct Grip {
    instrument: Instrument,
    /// One of its points, or else a line.
    point: Option<usize>,
    /// From the pointer to the instrument's first point.
    offset: DVec2,
}

fn nearest_on_line([a, b]: [DVec2; 2], point: DVec2) -> DVec2 {
    let share = (point - a).dot(b - a) / a.distance_squared(b);
    if share.is_finite() { a.lerp(b, share.clamp(0.0, 1.0)) } else { a }
}

impl Grip {
    /// A line does not take a press that `is_on_a_body`.
    pub fn at(stage: Stage, pointer: Pos2, is_on_a_body: bool) -> Option<Self> {
        let (camera, place) = (stage.camera(), stage.camera().to_world(pointer));
        let grips = stage.view.instruments().flat_map(|(instrument, points)| {
            let grip = move |point| Self { instrument, point, offset: points[0] - place };
            let ends = points.iter().enumerate().map(move |(k, end)| (grip(Some(k)), *end, GRIP));
            let lines = points[1..]
                .iter()
                .filter(move |_| !is_on_a_body)
                .map(move |&end| (grip(None), nearest_on_line([points[0], end], place), LINE_GRIP));
            ends.chain(lines)
        });
        let near = grips.filter(|&(_, at, reach)| at.distance(place) <= camera.length(reach));
        near.map(|(grip, ..)| grip).min_by_key(|grip| grip.point.is_none())
    }

    pub fn hint(self) -> &'static str {
        match (self.instrument, self.point) {
            (_, None) | (Instrument::Protractor, Some(0)) => "Drag to move it.",
            _ => "Drag to measure. It clings to centres, corners, outlines and trails.",
        }
    }

    pub fn drag(self, snap: Snap, pointer: Pos2) -> Option<Look> {
        let (stage, place) = (snap.stage, snap.stage.camera().to_world(pointer));
        let (_, old) = stage.view.instruments().find(|(it, _)| *it == self.instrument)?;
        let target = snap.is_on.then(|| landmark(stage, place)).flatten().unwrap_or(place);
        let carried = |to: DVec2| old.iter().map(|&point| to + (point - old[0])).collect();
        let points = match (self.instrument, self.point) {
            (_, None) => carried(place + self.offset),
            (Instrument::Protractor, Some(0)) => carried(target),
            (_, Some(k)) => [&old[..k], &[target], &old[k + 1..]].concat(),
        };
        Some(Look::Lay(self.instrument, points))
    }
}

/// A centre or a corner near a place, or failing that the nearest point of an outline or a trail.
fn landmark(stage: Stage, place: DVec2) -> Option<DVec2> {
    let (reach, probe) = (stage.camera().length(REACH), Figure::point(place));
    let near = stage.sight.near(place, reach).take(MOST_ATTRACTING);
    let figures: Vec<Figure> = near.map(|(index, _)| stage.sight.figure(index)).collect();
    let paths = stage.lasting_trails();
    let closest = |points: &mut dyn Iterator<Item = DVec2>| {
        let near = points.filter(|point| point.distance(place) <= reach);
        near.min_by(|a, b| a.distance(place).total_cmp(&b.distance(place)))
    };
    let of_bodies = figures.iter().flat_map(|it| [&it.vertices()[..], &[it.centroid()]].concat());
    let of_paths = paths.values().flatten().copied();
    let impact = stage.impact().map(|impact| impact.point);
    closest(&mut of_bodies.chain(of_paths).chain(impact)).or_else(|| {
        let outlines = figures.iter().map(|figure| nearest(&probe, figure).on_second);
        let walls = stage.world().settings().boundaries();
        let walls = walls.map(|wall| nearest_to_boundary(&probe, &wall).on_second);
        let legs = paths.values().flat_map(|path| path.windows(2));
        let trails = legs.map(|leg| nearest_on_line([leg[0], leg[1]], place));
        closest(&mut outlines.chain(walls).chain(trails))
    })
}
