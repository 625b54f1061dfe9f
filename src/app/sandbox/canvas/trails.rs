//! The paths that bodies have taken.

use std::sync::Arc;

use egui::{Color32, Pos2, Stroke};
use glam::DVec2;

use super::pen::Pen;
use crate::app::sandbox::playback::{Fix, Sample, corner};
use crate::app::sandbox::stage::Stage;
use crate::lesson::Aid;
use crate::sim::Kind;

/// A trail fades in this many steps.
const PIECES: usize = 5;
/// Points: how far a path may stray from a line, and still be drawn as that line.
const STRAIGHT: f32 = 0.3;

/// The whole of each path, at full strength.
pub fn lasting(pen: &Pen, stage: Stage) {
    for (index, trail) in stage.lasting_trails() {
        let points = on_screen(pen, trail.into_iter());
        pen.painter
            .line(simplified(&points), Stroke::new(1.6, stage.tint(index).gamma_multiply(0.85)));
    }
}

/// The last few seconds of each path.
pub fn recent(pen: &Pen, stage: Stage) {
    let (world, samples, now) =
        (stage.world(), &stage.playback.recording().samples, stage.playback.playhead());
    let past = &samples[..samples.partition_point(|sample| sample.time <= now)];
    let recent =
        &past[past.partition_point(|sample| sample.time < now - stage.view.trail_seconds)..];
    // In the frame of the centre of mass, each point keeps its place relative to that centre.
    let centre =
        stage.view.shows(Aid::CentreOfMassFrame).then(|| stage.totals().centre_of_mass()).flatten();
    let drift = |sample: &Sample| centre.map_or(DVec2::ZERO, |now| now.0 - sample.centre_of_mass());
    let followed =
        recent.last().into_iter().flat_map(|sample| &*sample.bodies).map(|body| body.index);
    let moves =
        |index: usize| world.initial_bodies().get(index).is_some_and(|it| it.kind == Kind::Dynamic);
    for index in followed.filter(|&index| moves(index) && stage.has_trail(index)) {
        let fix = |sample: &Arc<Sample>| {
            let Fix { time, place, velocity } = sample.fix(index)?;
            let velocity = velocity - stage.view.frame_velocity();
            Some(Fix { time, place: place + drift(sample), velocity })
        };
        let fixes: Vec<Fix> = recent.iter().filter_map(fix).collect();
        let bend = |pair: &[Fix]| {
            [Some(pair[0].place), corner(pair[0], pair[1]).map(|it| it.1), Some(pair[1].place)]
        };
        let bends = fixes.windows(2).filter(|pair| pair[0].velocity != pair[1].velocity);
        // A straight stretch needs only its ends.
        let path = fixes.first().map(|first| first.place).into_iter();
        let ends = fixes.last().map(|last| last.place).into_iter();
        let ends = ends.chain([stage.sight.figure(index).centroid()]);
        fading(pen, path.chain(bends.flat_map(bend).flatten()).chain(ends), stage.tint(index));
    }
}

fn on_screen(pen: &Pen, path: impl Iterator<Item = DVec2>) -> Vec<Pos2> {
    let mut points: Vec<_> = path.map(|point| pen.camera.to_screen(point)).collect();
    points.dedup_by(|next, kept| next.distance(*kept) < 0.5);
    points
}

/// The same path with fewer points, by Reumann and Witkam's method: each stretch runs for as long as
/// the path goes on along the line of its first step.
fn simplified(points: &[Pos2]) -> Vec<Pos2> {
    let (mut kept, mut rest) = (Vec::from_iter(points.first().copied()), points);
    while let [start, next, ..] = *rest {
        let heading = (next - start).normalized();
        let goes_on = |step: &&[Pos2]| {
            heading.rot90().dot(step[1] - start).abs() < STRAIGHT
                && heading.dot(step[1] - step[0]) > 0.0
        };
        rest = &rest[1 + rest[1..].windows(2).take_while(goes_on).count()..];
        kept.push(rest[0]);
    }
    kept
}

/// A line that is faintest at its start.
pub fn fading(pen: &Pen, path: impl Iterator<Item = DVec2>, colour: Color32) {
    let points = on_screen(pen, path);
    let length = points.len().saturating_sub(1);
    for piece in (0..PIECES).filter(|_| length > 0) {
        let stretch = &points[piece * length / PIECES..=(piece + 1) * length / PIECES];
        let strength = 0.15 + 0.55 * (piece + 1) as f32 / PIECES as f32;
        pen.painter.line(simplified(stretch), Stroke::new(1.2, colour.gamma_multiply(strength)));
    }
}

#[cfg(test)]
mod tests {
    use egui::pos2;

    use super::*;

    #[test]
    fn a_simplified_path_keeps_its_ends_its_corners_and_its_turning_points() {
        let path = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (2, 3), (2, 2), (2, 1)];
        let path = path.map(|(x, y): (u8, u8)| pos2(x.into(), y.into()));
        assert_eq!(simplified(&path), [0, 2, 5, 7].map(|k| path[k]));
        assert_eq!((simplified(&path[..1]).len(), simplified(&[]).len()), (1, 0));
    }
}
