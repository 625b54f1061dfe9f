//! The bodies as one slice works on them.

use glam::DVec2;

use crate::geometry::query::RelativeMotion;
use crate::geometry::{Aabb, CompactFigure};
use crate::sim::model::{SolverBody, State, WarningKind};
use crate::sim::segments::{Crossing, Segments};
use crate::sim::tolerances::{LEFT_OVERLAP, RUNAWAY, rest_overlap};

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
    /// Whether a contact bears a load on each. One that is not loaded is in free flight.
    pub loaded: Vec<bool>,
    /// The velocities before the contact solver last acted.
    pub before: Vec<SolverBody>,
    /// Whether its path in this slice was searched for impacts, and may be bent.
    pub followed: Vec<bool>,
}

/// A bound on the speed of a figure's outline due to its spin.
#[inline]
pub(super) fn corner_speed(figure: &CompactFigure, body: &SolverBody) -> f64 {
    body.spin.abs() * figure.corner_radius()
}

/// Whether any of some moves takes an outline further than a share of its inner radius.
pub(super) fn any_exceeds(moves: &[Delta], bodies: &Bodies, share: f64) -> bool {
    bodies.figures.iter().zip(moves).any(|(figure, moved)| {
        moved.linear.abs().max_element() + moved.angular.abs() * figure.corner_radius()
            > share * figure.inner_radius()
    })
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
        self.forget_moves();
    }

    /// Starts a slice.
    pub fn forget_moves(&mut self) {
        for shifts in [&mut self.moved, &mut self.support] {
            shifts.clear();
            shifts.resize(self.dynamics.len(), Delta::default());
        }
        for flags in [&mut self.loaded, &mut self.followed] {
            flags.clear();
            flags.resize(self.dynamics.len(), false);
        }
    }

    /// The sum of mass times move.
    pub fn moment_of_moves(&self) -> DVec2 {
        let moving = self.dynamics.iter().zip(&self.moved).filter(|(body, _)| body.moves());
        moving.map(|(body, moved)| moved.linear / body.inverse_mass).sum()
    }

    /// Whether any outline has moved by more than a share of its inner radius.
    pub fn have_moved(&self, share: f64) -> bool {
        any_exceeds(&self.moved, self, share)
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

    /// Writes the end of the slice, which began at `time`, back to the world, and moves the
    /// figures there.
    pub fn store(&mut self, state: &mut State, segments: &Segments, time: f64) {
        for index in 0..self.figures.len() {
            let figure = &self.figures[index];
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
            if !self.followed[index]
                && let Some(crossing) = segments.first_crossing(start, start + moved.linear)
            {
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
                // Lifting a body that is about to bounce would give it energy.
                let is_slight =
                    inside.distance(centroid) < rest_overlap(figure.inner_radius()) * LEFT_OVERLAP;
                if self.loaded[index] || !self.followed[index] || !is_slight {
                    state.ledger.enter_lift(
                        (inside - centroid) / body.inverse_mass,
                        state.settings.gravity,
                    );
                    moved.linear += inside - std::mem::replace(&mut centroid, inside);
                }
            }
            state.place(index, centroid, angle);
            self.figures[index] = state.centred_figure(index);
        }
    }
}

/// The share of a move that a body can make before it touches the segment that it would cross.
/// It comes to this when a load squeezes the body harder than the contact solver can hold it.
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
