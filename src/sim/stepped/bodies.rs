//! The bodies as one slice works on them.

use glam::DVec2;

use crate::geometry::query::RelativeMotion;
use crate::geometry::{Aabb, CompactFigure};
use crate::sim::model::{SolverBody, State, WarningKind};
use crate::sim::segments::{Crossing, Segments};
use crate::sim::tolerances::RUNAWAY;

/// A movement or a change of velocity, with its turning part in radians.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Delta {
    pub linear: DVec2,
    pub angular: f64,
}

/// After the last body comes one that stands for the walls and the arena, and has no figure.
#[derive(Debug, Default)]
pub(super) struct Bodies {
    /// About their centroids, as they were when the slice began.
    pub figures: Vec<CompactFigure>,
    /// Velocities and inverse masses.
    pub dynamics: Vec<SolverBody>,
    /// How far each has moved since the slice began.
    pub moved: Vec<Delta>,
    /// The change of velocity that its contacts gave each in the last sub-step.
    pub support: Vec<Delta>,
}

/// A bound on the speed of a figure's outline due to its spin.
#[inline]
pub(super) fn corner_speed(figure: &CompactFigure, body: &SolverBody) -> f64 {
    body.spin.abs() * figure.corner_radius()
}

impl Bodies {
    pub fn load(&mut self, state: &State) {
        let count = state.bodies.len();
        self.figures.clear();
        self.figures.extend((0..count).map(|index| state.centred_figure(index)));
        self.dynamics.clear();
        self.dynamics.extend((0..count).map(|index| {
            let body = state.solver_body(index);
            if !(state.settings.rotation && body.moves()) {
                return body;
            }
            SolverBody {
                spin: state.motions[index].spin.to_radians(),
                inverse_inertia: state.bodies[index].inertia().recip(),
                ..body
            }
        }));
        self.dynamics.push(SolverBody::default());
        for shifts in [&mut self.moved, &mut self.support] {
            shifts.clear();
            shifts.resize(count + 1, Delta::default());
        }
    }

    /// Bodies of wildly different sizes that cannot be parted can drive the sums to overflow.
    pub fn are_sound(&self) -> bool {
        let size = |(body, moved): (&SolverBody, &Delta)| {
            (body.velocity.abs() + moved.linear.abs()).element_sum()
                + body.spin.abs()
                + moved.angular.abs()
        };
        self.dynamics.iter().zip(&self.moved).map(size).sum::<f64>() < RUNAWAY
    }

    /// Writes the end of the slice, which began at `time`, back to the world.
    pub fn store(&mut self, state: &mut State, segments: &Segments, time: f64) {
        for (index, figure) in self.figures.iter().enumerate() {
            let (body, moved) = (&self.dynamics[index], &mut self.moved[index]);
            if !body.moves() {
                continue;
            }
            let motion = &mut state.motions[index];
            motion.velocity = body.velocity;
            let mut angle = motion.angle;
            if state.settings.rotation {
                angle += moved.angular.to_degrees();
                motion.spin = body.spin.to_degrees();
            }
            let start = figure.position;
            if let Some(crossing) = segments.first_crossing(start, start + moved.linear) {
                moved.linear *= share_before(crossing, figure, moved.linear, &self.figures);
                state.warn(time, WarningKind::TooFast);
            }
            // Nothing ends a slice in a wall.
            let mut centroid = start + moved.linear;
            if !state
                .settings
                .encloses(&Aabb::around(centroid, DVec2::splat(figure.outer_radius())))
            {
                let turned =
                    CompactFigure::new(state.bodies[index].shape.centred(), centroid, angle);
                let inside = state.settings.confine(&turned.expand());
                moved.linear += inside - std::mem::replace(&mut centroid, inside);
            }
            state.place(index, centroid, angle);
        }
    }
}

/// The share of a move that a body can make before it touches the segment that it would cross. It
/// then bounces in the next slice. This happens when it gains speed within a slice, from a blow or
/// from gravity, that its contacts were not found for.
#[cold]
fn share_before(
    crossing: Crossing,
    figure: &CompactFigure,
    travel: DVec2,
    figures: &[CompactFigure],
) -> f64 {
    let segment = &figures[crossing.body];
    let motion = RelativeMotion::straight(segment.position - figure.position, -travel, 0.0);
    motion.time_of_impact(&figure.expand(), &segment.expand()).min(crossing.share / 2.0)
}
