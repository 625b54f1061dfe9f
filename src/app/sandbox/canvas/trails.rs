//! The paths that bodies have taken.

use egui::{Color32, Stroke};
use glam::DVec2;

use super::pen::Pen;
use crate::app::sandbox::playback::Sample;
use crate::app::sandbox::stage::Stage;
use crate::app::ui::Theme;
use crate::lesson::Aid;
use crate::scene::Shading;
use crate::sim::Kind;

/// Among more bodies than this, only the selected one has a trail.
const CROWD: usize = 200;
/// A trail fades in this many steps.
const PIECES: usize = 5;

/// A body's centroid and velocity at one time.
#[derive(Clone, Copy)]
struct Fix {
    time: f64,
    place: DVec2,
    velocity: DVec2,
}

/// Where a body bounced between two samples: where its path on from the one meets its path back
/// from the other. Without it, a trail would cut each corner.
fn corner(before: Fix, after: Fix) -> Option<DVec2> {
    let (span, change) = (after.time - before.time, before.velocity - after.velocity);
    let wait =
        change.dot(after.place - before.place - after.velocity * span) / change.length_squared();
    (0.0..=span).contains(&wait).then(|| before.place + before.velocity * wait)
}

pub fn draw(pen: &Pen, stage: Stage) {
    let (world, samples, now) =
        (stage.world(), &stage.playback.recording().samples, stage.playback.playhead());
    let past = &samples[..samples.partition_point(|sample| sample.time <= now)];
    let recent =
        &past[past.partition_point(|sample| sample.time < now - stage.view.trail_seconds)..];
    // In the frame of the centre of mass, each point keeps its place relative to that centre.
    let centre =
        stage.view.shows(Aid::CentreOfMassFrame).then(|| stage.totals().centre_of_mass()).flatten();
    let drift = |sample: &Sample| {
        centre.zip(sample.totals.centre_of_mass()).map_or(DVec2::ZERO, |(now, then)| now.0 - then.0)
    };
    let only = stage.sight.single().filter(|_| world.count() > CROWD);
    let followed =
        recent.last().into_iter().flat_map(|sample| &*sample.bodies).map(|body| body.index);
    for index in followed.filter(|&index| only.is_none_or(|only| only == index)) {
        let Some(body) =
            world.initial_bodies().get(index).filter(|body| body.kind == Kind::Dynamic)
        else {
            continue;
        };
        let fix = |sample: &Sample| {
            let then = sample.body(index)?;
            let velocity = then.velocity - stage.view.frame_velocity();
            Some(Fix { time: sample.time, place: then.centroid + drift(sample), velocity })
        };
        let fixes: Vec<Fix> = recent.iter().filter_map(fix).collect();
        let path = fixes
            .windows(2)
            .filter(|pair| pair[0].velocity != pair[1].velocity)
            .flat_map(|pair| [Some(pair[0].place), corner(pair[0], pair[1]), Some(pair[1].place)])
            .flatten();
        // A straight stretch needs only its ends.
        let path = fixes.first().map(|first| first.place).into_iter().chain(path);
        let ends = fixes
            .last()
            .map(|last| last.place)
            .into_iter()
            .chain([stage.sight.figure(index).centroid()]);
        let own = body.colour.filter(|_| stage.view.shading == Shading::Colour);
        let colour = own.map_or(pen.theme.accent, Theme::own);
        fading(pen, path.chain(ends), colour);
    }
}

/// A line that is faintest at its start.
pub fn fading(pen: &Pen, path: impl Iterator<Item = DVec2>, colour: Color32) {
    let mut points: Vec<_> = path.map(|point| pen.camera.to_screen(point)).collect();
    points.dedup_by(|next, kept| next.distance(*kept) < 0.5);
    let length = points.len().saturating_sub(1);
    for piece in (0..PIECES).filter(|_| length > 0) {
        let stretch = &points[piece * length / PIECES..=(piece + 1) * length / PIECES];
        let strength = 0.15 + 0.55 * (piece + 1) as f32 / PIECES as f32;
        pen.painter.line(stretch.to_vec(), Stroke::new(1.2, colour.gamma_multiply(strength)));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trail_goes_into_the_corner_of_a_bounce() {
        let fix = |time, place: [f64; 2], velocity: [f64; 2]| Fix {
            time,
            place: place.into(),
            velocity: velocity.into(),
        };
        let before = fix(0.0, [0.0, 1.0], [2.0, -4.0]);
        assert_eq!(corner(before, fix(1.0, [2.0, 3.0], [2.0, 4.0])), Some(DVec2::new(0.5, 0.0)));
        assert_eq!(corner(before, fix(1.0, [2.0, -3.0], [2.0, -4.0])), None);
    }
}
