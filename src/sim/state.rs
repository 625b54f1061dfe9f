//! What all three solvers read and write.

use std::sync::Arc;

use glam::DVec2;

use super::impulse::Mover;
use super::measures::Ledger;
use super::{Body, Cause, Kind, Motion, Settings, Warning};
use crate::geometry::Figure;

/// A body in the user's hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Hold {
    pub index: usize,
    /// Whether it pushes others, or passes through them.
    pub solid: bool,
}

#[derive(Clone, Debug)]
pub(super) struct State {
    pub settings: Settings,
    /// Each body with the motion it starts from. Copies of a world share the list.
    pub bodies: Arc<Vec<Body>>,
    /// Each body's motion now.
    pub motions: Vec<Motion>,
    pub held: Option<Hold>,
    pub time: f64,
    pub collisions: u64,
    pub warnings: Vec<Warning>,
    pub ledger: Ledger,
}

impl State {
    /// The kind that a body acts as for now.
    pub fn role(&self, index: usize) -> Kind {
        match (self.held, self.bodies[index].kind) {
            (Some(hold), Kind::Dynamic | Kind::Fixed) if hold.index == index && hold.solid => {
                Kind::Fixed
            }
            (Some(hold), _) if hold.index == index => Kind::Sensor,
            (_, kind) => kind,
        }
    }

    pub fn moves(&self, index: usize) -> bool {
        self.role(index) == Kind::Dynamic
    }

    /// The bodies that can hit each other.
    pub fn solids(&self) -> Vec<u32> {
        let solid =
            |&index: &u32| self.settings.collide && self.role(index as usize) != Kind::Sensor;
        (0..self.bodies.len() as u32).filter(solid).collect()
    }

    #[inline]
    pub fn figure(&self, index: usize) -> Figure {
        let motion = &self.motions[index];
        Figure::placed(self.bodies[index].shape, motion.position, motion.angle)
    }

    /// A body as the impulse law sees it, not turning.
    pub fn mover(&self, index: usize) -> Mover {
        if !self.moves(index) {
            return Mover::default();
        }
        let inverse_mass = self.bodies[index].mass().recip();
        Mover { velocity: self.motions[index].velocity, inverse_mass, ..Mover::default() }
    }

    /// The restitution between a body and another, or a wall.
    #[inline]
    pub fn restitution(&self, a: usize, b: Option<usize>) -> f64 {
        combine(
            self.settings.restitution,
            self.bodies[a].restitution,
            b.and_then(|b| self.bodies[b].restitution),
        )
    }

    #[inline]
    pub fn friction(&self, a: usize, b: Option<usize>) -> f64 {
        combine(
            self.settings.friction,
            self.bodies[a].friction,
            b.and_then(|b| self.bodies[b].friction),
        )
    }

    pub fn has_friction(&self) -> bool {
        self.settings.friction > 0.0 || self.bodies.iter().any(|body| body.friction > Some(0.0))
    }

    /// Records the first time that each cause arises.
    pub fn warn(&mut self, time: f64, cause: Cause) {
        if self.warnings.iter().all(|warning| warning.cause != cause) {
            self.warnings.push(Warning { time, cause });
        }
    }

    /// The nearest centre at which a figure is inside the walls. One too large is centred.
    pub fn inside_walls(&self, figure: &Figure) -> DVec2 {
        let Some(walls) = self.settings.walls else { return figure.centre };
        let room = walls.grown(-figure.extent());
        DVec2::select(
            room.min.cmple(room.max),
            figure.centre.max(room.min).min(room.max),
            walls.centre(),
        )
    }
}

/// A body's own value replaces the world's, and two own values meet at their geometric mean.
fn combine(world: f64, a: Option<f64>, b: Option<f64>) -> f64 {
    match (a, b) {
        (Some(a), Some(b)) => (a * b).sqrt(),
        _ => a.or(b).unwrap_or(world),
    }
}

/// Working memory that a copy of its owner does not need.
#[derive(Debug, Default)]
pub(super) struct Scratch<T>(pub T);

impl<T: Default> Clone for Scratch<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}
