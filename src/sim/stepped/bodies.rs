//! The bodies as one slice works on them.

use glam::DVec2;

use crate::geometry::extrema::largest;
use crate::geometry::query::RelativeMotion;
use crate::geometry::{Aabb, CompactFigure};
use crate::sim::model::{SolverBody, State, WarningKind};
use crate::sim::segments::{Crossing, Segments};
use crate::sim::tolerances::{LEFT_OVERLAP, RUNAWAY, rest_overlap};

/// A movement, a velocity or a change of one, with its turning part in radians. A fourth number makes
/// it one fetch of a vector's width. That is the body's inverse mass, unless a list says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(32))]
pub(super) struct Delta(pub [f64; 4]);

impl Delta {
    #[inline(always)]
    pub fn new(linear: DVec2, angular: f64, fourth: f64) -> Self {
        Self([linear.x, linear.y, angular, fourth])
    }

    #[inline(always)]
    pub fn linear(&self) -> DVec2 {
        DVec2::new(self.0[0], self.0[1])
    }

    #[inline(always)]
    pub fn angular(&self) -> f64 {
        self.0[2]
    }

    /// Whether a sweep has marked the body as bearing a load, with a minus on its inverse mass.
    #[inline(always)]
    pub fn is_loaded(&self) -> bool {
        self.0[3] < 0.0
    }

    #[inline(always)]
    pub fn forget_load(&mut self) {
        self.0[3] = self.0[3].abs();
    }

    #[inline(always)]
    pub fn size(&self) -> f64 {
        self.linear().abs().element_sum() + self.angular().abs()
    }

    #[inline(always)]
    pub fn set(&mut self, linear: DVec2, angular: f64) {
        *self = Self::new(linear, angular, self.0[3]);
    }

    #[inline(always)]
    pub fn add(&mut self, linear: DVec2, angular: f64) {
        self.set(self.linear() + linear, self.angular() + angular);
    }
}

/// The two measures of a figure that every sub-step asks for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    pub inner_radius: f64,
    pub corner_radius: f64,
}

impl Size {
    /// A bound on how far the outline goes along either axis, in a move or in a second.
    #[inline(always)]
    pub fn travel(&self, linear: DVec2, angular: f64) -> f64 {
        largest(linear) + angular.abs() * self.corner_radius
    }

    /// Whether a move takes the outline further than a share of the inner radius.
    #[inline(always)]
    pub fn is_exceeded(&self, moved: &Delta, share: f64) -> bool {
        self.travel(moved.linear(), moved.angular()) > share * self.inner_radius
    }
}

/// After the last body comes one that stands for the walls and the arena, and has no figure.
#[derive(Debug, Default)]
pub(super) struct Bodies {
    /// About their centroids, as they were when the slice began.
    pub figures: Vec<CompactFigure>,
    pub sizes: Vec<Size>,
    /// Velocities and inverse masses.
    pub dynamics: Vec<SolverBody>,
    /// Whether each has an inverse mass.
    pub moves: Vec<bool>,
    /// How far each has moved since the slice began.
    pub moved: Vec<Delta>,
    /// The change of velocity that its contacts gave each in the last sub-step.
    pub support: Vec<Delta>,
    /// Whether a contact bears a load on each. One that is not loaded is in free flight.
    pub loaded: Vec<bool>,
    /// The velocities that the contact solver works on.
    pub solved: Vec<Delta>,
    /// The mass and the moment of inertia, or zero where the inverse is.
    pub masses: Vec<[f64; 2]>,
    /// Whether its path in this slice was searched for impacts, and may be bent.
    pub followed: Vec<bool>,
    /// Whether every position is a centroid, and whether any body has a friction of its own.
    are_centred: bool,
    pub have_own_friction: bool,
}

impl Bodies {
    /// Takes up the bodies' motions from the world.
    pub fn load(&mut self, state: &State) {
        // An edit starts a new solver, so nothing else about them changes.
        if self.dynamics.is_empty() {
            self.measure(state);
        }
        let all = self.figures.iter_mut().zip(&mut self.dynamics).zip(&state.motions);
        for (index, ((figure, body), motion)) in all.enumerate() {
            if figure.angle().to_bits() != motion.angle.to_bits() {
                figure.turn_to(motion.angle);
            }
            figure.position = if self.are_centred {
                motion.position
            } else {
                state.bodies[index].centroid_at(motion)
            };
            if body.moves() {
                body.velocity = motion.velocity;
                body.spin = if state.settings.rotation { motion.spin.to_radians() } else { 0.0 };
            }
        }
    }

    fn measure(&mut self, state: &State) {
        for (index, given) in state.bodies.iter().enumerate() {
            let (figure, mut body) = (state.centred_figure(index), state.solver_body(index));
            let mass = if body.moves() { given.mass() } else { 0.0 };
            let inertia =
                if state.settings.rotation && body.moves() { given.inertia() } else { 0.0 };
            body.inverse_inertia = if inertia > 0.0 { inertia.recip() } else { 0.0 };
            let (inner_radius, corner_radius) = (figure.inner_radius(), figure.corner_radius());
            self.sizes.push(Size { inner_radius, corner_radius });
            self.figures.push(figure);
            self.dynamics.push(body);
            self.masses.push([mass, inertia]);
        }
        self.dynamics.push(SolverBody::default());
        self.masses.push([0.0; 2]);
        self.moves = self.dynamics.iter().map(SolverBody::moves).collect();
        self.are_centred = state.bodies.iter().all(|body| body.shape.centroid() == DVec2::ZERO);
        self.have_own_friction = state.bodies.iter().any(|body| body.friction.is_some());
    }

    /// Starts a slice.
    pub fn forget_moves(&mut self) {
        for shifts in [&mut self.moved, &mut self.support] {
            shifts.clear();
            let none = |body: &SolverBody| Delta::new(DVec2::ZERO, 0.0, body.inverse_mass);
            shifts.extend(self.dynamics.iter().map(none));
        }
        for flags in [&mut self.loaded, &mut self.followed] {
            flags.clear();
            flags.resize(self.dynamics.len(), false);
        }
    }

    /// The sum of mass times move.
    pub fn moment_of_moves(&self) -> DVec2 {
        let moving = self.dynamics.iter().zip(&self.moved).filter(|(body, _)| body.moves());
        moving.map(|(body, moved)| moved.linear() / body.inverse_mass).sum()
    }

    /// Bodies of wildly different sizes that cannot be parted can drive the sums to overflow.
    pub fn are_sound(&self) -> bool {
        let size = |(body, moved): (&SolverBody, &Delta)| {
            body.velocity.abs().element_sum() + body.spin.abs() + moved.size()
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
                angle += moved.angular().to_degrees();
                motion.spin = body.spin.to_degrees();
            }
            let start = figure.position;
            if !self.followed[index]
                && let Some(crossing) = segments.first_crossing(start, start + moved.linear())
            {
                let share = share_before(crossing, figure, moved.linear(), &self.figures);
                moved.set(moved.linear() * share, moved.angular());
                state.warn(time, WarningKind::TooFast);
            }
            // Nothing ends a slice in a wall.
            let mut centroid = start + moved.linear();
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
                    moved.add(inside - std::mem::replace(&mut centroid, inside), 0.0);
                }
            }
            let figure = &mut self.figures[index];
            figure.turn_to(angle);
            figure.position = if self.are_centred {
                (state.motions[index].position, state.motions[index].angle) = (centroid, angle);
                centroid
            } else {
                state.place(index, centroid, angle);
                state.bodies[index].centroid_at(&state.motions[index])
            };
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
