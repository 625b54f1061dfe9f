//! One body of an island.

use glam::DVec2;

use super::tolerances::{JOINT_ERROR, LEAST_SPEED, REST_DELAY, SKIN};
use crate::geometry::{CompactFigure, Figure};
use crate::sim::model::{Settings, SolverBody};
use crate::sim::tolerances::contact_slop;

#[derive(Clone, Debug)]
pub(in crate::sim) struct IslandBody {
    /// Its place in the world's list.
    pub index: usize,
    /// About its centroid.
    pub figure: CompactFigure,
    pub motion: SolverBody,
    /// How its velocity and its spin were last changing. It serves only to foresee hits.
    pub(super) acceleration: (DVec2, f64),
    /// How far its outline may go in this step, and so how far it has looked for pairs.
    pub reach: f64,
    /// The longest step that its island should try next.
    pub pace: f64,
    /// The fastest lossy hit of its island's last step. In a crowd, any body may be sent off so fast.
    pub kick: f64,
    /// Whether it has a lasting contact, and so is not in flight.
    pub is_held: bool,
    /// For how many `dt` in a row its island could not be followed.
    pub stalled_for: u32,
    /// The steps a second that the joints of its island are [allowed](super::swing).
    pub(super) swing_rate: f64,
    /// The time in which those swing by a radian. A slow swing must not be taken for rest.
    pub(super) swing_time: f64,
    rest_timer: RestTimer,
}

/// The place that a body has kept to, and for how long.
#[derive(Clone, Copy, Debug)]
struct RestTimer {
    position: DVec2,
    angle: f64,
    duration: f64,
}

impl IslandBody {
    /// A body in flight, with the acceleration `pull`.
    pub fn new(index: usize, figure: CompactFigure, motion: SolverBody, pull: DVec2) -> Self {
        Self {
            index,
            rest_timer: RestTimer {
                position: figure.position,
                angle: figure.angle(),
                duration: 0.0,
            },
            figure,
            motion,
            acceleration: (if motion.moves() { pull } else { DVec2::ZERO }, 0.0),
            reach: 0.0,
            pace: f64::INFINITY,
            kick: 0.0,
            is_held: false,
            stalled_for: 0,
            swing_rate: 0.0,
            swing_time: 0.0,
        }
    }

    /// What stands for the walls and the arena.
    pub fn ground() -> Self {
        let origin = Figure::point(DVec2::ZERO).into();
        Self::new(usize::MAX, origin, SolverBody::default(), DVec2::ZERO)
    }

    pub fn mass(&self) -> f64 {
        self.motion.inverse_mass.recip()
    }

    /// A bound on the speed that spin gives to its outline.
    #[inline]
    pub fn rim_speed(&self) -> f64 {
        self.motion.spin.abs() * self.figure.corner_radius()
    }

    /// A bound on the speed of its outline.
    #[inline]
    pub fn outline_speed(&self) -> f64 {
        self.motion.velocity.length() + self.rim_speed()
    }

    /// A bound on the speed of any point of it. Unlike its outline, those of a spinning circle move.
    #[inline]
    pub(super) fn speed(&self) -> f64 {
        self.motion.velocity.length() + self.motion.spin.abs() * self.figure.outer_radius()
    }

    #[inline]
    pub fn slop(&self) -> f64 {
        contact_slop(self.figure.position.abs().max_element(), self.figure.inner_radius())
    }

    /// Whether it follows a parabola on a rough table, if nothing touches it.
    pub fn slides_exactly(&self, settings: &Settings) -> bool {
        let turns = self.rim_speed() * settings.dt > JOINT_ERROR * LEAST_SPEED * self.slop();
        settings.gravity == DVec2::ZERO && !turns
    }

    /// Sets its reach for a step of up to this length.
    pub fn look_ahead(&mut self, length: f64, gravity: f64) {
        let size = self.figure.inner_radius();
        let travel = (self.outline_speed() + gravity * length) * length;
        self.reach = SKIN * size + travel + size.min(self.kick * length) + 4.0 * self.slop();
    }

    /// Where it is after some time at a steady velocity and spin.
    #[inline]
    pub(super) fn moved(&self, velocity: DVec2, spin: f64, time: f64) -> CompactFigure {
        let mut figure = self.figure.clone();
        figure.position += velocity * time;
        if spin != 0.0 {
            figure.turn_to(figure.angle() + (spin * time).to_degrees());
        }
        figure
    }

    /// Where it will be, and how it will move, if its acceleration stays as it is.
    #[inline]
    pub(super) fn foreseen(&self, time: f64) -> (CompactFigure, SolverBody) {
        let (linear, angular) = self.acceleration;
        let after = |time: f64| SolverBody {
            velocity: self.motion.velocity + linear * time,
            spin: self.motion.spin + angular * time,
            ..self.motion
        };
        let mean = after(time / 2.0);
        (self.moved(mean.velocity, mean.spin, time), after(time))
    }

    /// Undoes the rounding of a step in which it was in balance.
    pub(super) fn stay_as(&mut self, before: &Self) {
        (self.figure, self.motion) = (before.figure.clone(), before.motion);
        self.rest_timer.duration = f64::INFINITY;
    }

    /// Notes whether it has kept still through a step of this length.
    pub(super) fn watch(&mut self, length: f64) {
        let turned = (self.figure.angle() - self.rest_timer.angle).to_radians().abs();
        let moved = self.figure.position.distance(self.rest_timer.position);
        if moved + turned * self.figure.outer_radius() > self.slop()
            || self.rest_timer.duration == f64::INFINITY
        {
            self.stir();
        } else {
            self.rest_timer.duration += length;
        }
    }

    /// Forgets that it has been keeping still.
    pub fn stir(&mut self) {
        self.rest_timer =
            RestTimer { position: self.figure.position, angle: self.figure.angle(), duration: 0.0 };
    }

    /// Whether it is in balance, or has kept still for so long that any motion left is only error.
    pub fn is_at_rest(&self, gravity: f64) -> bool {
        self.rest_timer.duration
            >= REST_DELAY * (self.figure.inner_radius() / gravity).sqrt().max(self.swing_time)
    }
}
