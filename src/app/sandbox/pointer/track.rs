//! Tracks: chains of fixed segments. One stroke draws a whole one, and one press takes it whole.

use glam::DVec2;

use super::snap::Snap;
use crate::app::sandbox::numbers::{rounded_to, tidy_sum};
use crate::app::sandbox::selection::{BodyId, id_at};
use crate::app::sandbox::stage::Stage;
use crate::geometry::{Shape, ShapeKind};
use crate::sim::{Body, Kind};

/// Points between the samples of a stroke, and the most samples.
const SPACING: f32 = 3.0;
const MOST_SAMPLES: f64 = 4000.0;
/// Each pass averages a sample with its neighbours. So many take out a hand's tremor, as a blur
/// over about 15 points would.
const SMOOTHING_PASSES: usize = 50;
/// Degrees that a track turns at each joint. A marble loses sin² of this of its energy there.
const BEND: f64 = 3.0;
/// Points. A shorter stroke is a slip of the hand.
const SHORTEST: f32 = 12.0;

/// Points at equal distances along a path, with both of its ends.
fn resampled(path: &[DVec2], spacing: f64) -> Vec<DVec2> {
    let (mut samples, mut ahead) = (Vec::new(), 0.0);
    for leg in path.windows(2) {
        let length = leg[0].distance(leg[1]);
        while ahead < length {
            samples.push(leg[0].lerp(leg[1], ahead / length));
            ahead += spacing;
        }
        ahead -= length;
    }
    // The last sample may be a hair from the end.
    samples.truncate(samples.len().saturating_sub(1).max(1));
    samples.extend(path.last());
    samples
}

/// The ends stay where they are.
fn smooth(samples: &mut [DVec2]) {
    for _ in 0..SMOOTHING_PASSES {
        let old = samples.to_vec();
        for (sample, around) in samples[1..].iter_mut().zip(old.windows(3)) {
            *sample = (around[0] + around[1] * 2.0 + around[2]) / 4.0;
        }
    }
}

/// The ends, and each sample at which the path has turned by a [`BEND`] since the last corner.
fn corners(samples: &[DVec2]) -> Vec<DVec2> {
    let (mut corners, mut heading) = (vec![samples[0]], samples[1] - samples[0]);
    for leg in samples[1..].windows(2) {
        let along = leg[1] - leg[0];
        if heading.perp_dot(along).atan2(heading.dot(along)).abs() >= BEND.to_radians() {
            corners.push(leg[0]);
            heading = along;
        }
    }
    corners.extend(samples.last());
    corners
}

/// The joints of the track that a stroke makes. Its ends join any vertex that they are near.
pub fn line(snap: Snap, stroke: &[DVec2]) -> Vec<DVec2> {
    let (camera, mut path) = (snap.stage.camera(), stroke.to_vec());
    let length: f64 = path.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
    if length < camera.length(SHORTEST) {
        return Vec::new();
    }
    for end in [0, path.len() - 1] {
        path[end] = snap.point(path[end], &[]);
    }
    let mut samples = resampled(&path, camera.length(SPACING).max(length / MOST_SAMPLES));
    if samples.len() < 2 {
        return Vec::new();
    }
    smooth(&mut samples);
    let mut line = corners(&samples);
    let (last, step) = (line.len() - 1, camera.length(0.01));
    for corner in &mut line[1..last] {
        *corner = corner.to_array().map(|x| rounded_to(x, step)).into();
    }
    line.dedup();
    line
}

/// The segments of that track.
pub fn pieces(snap: Snap, stroke: &[DVec2]) -> Vec<Body> {
    let model = snap.stage.view.tools.model(snap.stage.camera());
    let piece = |ends: &[DVec2]| {
        let half = tidy_sum(ends[1], -ends[0]) / 2.0;
        let shape = Shape::segment(-half + 0.0, half).ok()?;
        Some(model.clone()?.with_shape(shape).at(tidy_sum(ends[0], half)))
    };
    line(snap, stroke).windows(2).filter_map(piece).collect()
}

/// A body, and if it is a fixed segment all those that are joined to it end to end.
pub fn whole(stage: Stage, index: usize) -> Vec<BodyId> {
    let id = |index| id_at(stage.world(), index);
    let ends_of = |index: usize| {
        let is_fixed = stage.world().initial_bodies()[index].kind == Kind::Fixed;
        let figure = is_fixed.then(|| stage.sight.figure(index))?;
        let ShapeKind::Segment { ends } = figure.shape().kind() else { return None };
        Some(ends.map(|end| figure.position() + figure.to_world(end)))
    };
    let Some(own) = ends_of(index) else { return vec![id(index)] };
    let others = (0..stage.sight.figures.len()).filter(|&other| other != index);
    let mut others: Vec<_> = others.filter_map(|other| Some((other, ends_of(other)?))).collect();
    let (mut track, mut open_ends) = (vec![id(index)], own.to_vec());
    let reach = own[0].distance(own[1]) * 1e-6;
    while let Some(end) = open_ends.pop() {
        let joins = |(_, ends): &mut (usize, [DVec2; 2])| {
            ends.iter().any(|other| other.distance(end) <= reach)
        };
        for (piece, ends) in others.extract_if(.., joins) {
            track.push(id(piece));
            open_ends.extend(ends);
        }
    }
    track
}
