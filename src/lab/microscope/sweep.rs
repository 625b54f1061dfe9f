//! Where a swept test's shapes go, and how near they come.

use glam::DVec2;

use crate::formula::row::EXTRAS;
use crate::geometry::gap;
use crate::lab::motion::Path;
use crate::lab::{Case, Change, Question, Typed, round_number};

/// Each round leaves two thirds of the path, so these leave 1e-14 of it.
const ROUNDS: usize = 80;
/// A velocity that is dragged is kept to about this share of its length.
const VELOCITY_GRAIN: f64 = 0.02;

impl Case {
    /// How the shapes move in the step that the test looks at, if it is a swept test.
    pub(super) fn path(&self) -> Option<Path> {
        let judge = self.judge().ok()?;
        let is_swept =
            judge.asks.is_swept() || judge.asks == Question::AsExact && judge.code.is_swept();
        is_swept.then(|| judge.subject().path(judge.asks, &self.row()))
    }

    /// How far each shape moves. A ray is followed until it is past the other shape.
    pub fn paths(&self) -> [DVec2; 2] {
        let Some(path) = self.path().filter(|path| path.vector().is_finite()) else {
            return [DVec2::ZERO; 2];
        };
        let [first, second] = self.pair().figures(self.precision());
        let past =
            first.centroid().distance(second.centroid()) + 2.5 * self.pair().largest_radius();
        let share =
            if self.asks().is_ray() { (past / path.vector().length()).min(1.0) } else { 1.0 };
        path.velocities.map(|velocity| velocity * path.span * share)
    }

    /// The changes that give a shape about this velocity, or a ray about this direction.
    pub fn steer(&self, shape: usize, velocity: DVec2) -> Vec<Change> {
        let Some(code) = self.judge().ok().map(|judge| &judge.code) else { return Vec::new() };
        let number = |axis: usize| match code.motion.is_direction {
            true => {
                Typed::of(self.precision().round(velocity.try_normalize()?[axis]), self.precision())
                    .ok()
            }
            false if velocity == DVec2::ZERO => Some(Typed::default()),
            false => round_number(velocity[axis], VELOCITY_GRAIN * velocity.length()),
        };
        let change = |axis: usize| {
            let extra = &code.extras()[code.motion.velocity_inputs(shape)[axis]? - EXTRAS];
            Some(Change::Extra(extra.name.clone(), number(axis)?))
        };
        (0..2).filter_map(change).collect()
    }

    /// The first shape's path as the second sees it. It is zero unless the test is swept.
    pub fn relative_path(&self) -> DVec2 {
        let [first, second] = self.paths();
        first - second
    }

    /// How far along its relative path the first shape is when the gap is least, and that gap.
    pub fn closest_approach(&self) -> Option<(DVec2, f64)> {
        let path = Some(self.relative_path()).filter(|&path| path != DVec2::ZERO)?;
        let [first, second] = self.pair().figures(self.precision());
        let gap_at = |share: f64| gap(&first.moved(share * path), &second);
        // The gap of two convex shapes is convex along a line, so a ternary search finds its least.
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..ROUNDS {
            let third = (high - low) / 3.0;
            if gap_at(low + third) <= gap_at(high - third) {
                high -= third;
            } else {
                low += third;
            }
        }
        Some((low * path, gap_at(low))).filter(|(_, gap)| gap.is_finite())
    }
}
