//! The laws of one world.

use std::fmt;

use glam::DVec2;

use crate::geometry::{Aabb, Epsilon};

/// A method of moving the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solver {
    /// Jumps from impact to impact. It hands the world to `Stepped` when the scene needs friction,
    /// rotation or lasting contact.
    #[default]
    Exact,
    /// Fixed steps, with friction, rotation and resting contact.
    Stepped,
    /// The method of beginners' tutorials, faults included.
    Textbook,
}

impl Solver {
    pub(crate) const NAMED: [(Self, &str); 3] =
        [(Self::Exact, "exact"), (Self::Stepped, "stepped"), (Self::Textbook, "textbook")];

    pub(crate) fn name(self) -> &'static str {
        Self::NAMED[self as usize].1
    }
}

impl fmt::Display for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A world's settings. The default is elastic and frictionless, with no gravity and no walls. The
/// values are checked when a [`World`](super::World) is made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub(crate) solver: Solver,
    pub(crate) epsilon: Epsilon,
    pub(crate) gravity: DVec2,
    pub(crate) restitution: f64,
    pub(crate) friction: f64,
    pub(crate) rotation: bool,
    pub(crate) collide: bool,
    pub(crate) dt: f64,
    pub(crate) walls: Option<Aabb>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            solver: Solver::Exact,
            epsilon: Epsilon::default(),
            gravity: DVec2::ZERO,
            restitution: 1.0,
            friction: 0.0,
            rotation: false,
            collide: true,
            dt: 1.0 / 60.0,
            walls: None,
        }
    }
}

impl Settings {
    /// Chooses the solver.
    #[must_use]
    pub fn with_solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }

    /// Sets the tolerance of relations. It never changes motion.
    #[must_use]
    pub fn with_epsilon(self, epsilon: Epsilon) -> Self {
        Self { epsilon, ..self }
    }

    /// Sets the acceleration of every dynamic body. Y points up.
    #[must_use]
    pub fn with_gravity(self, gravity: DVec2) -> Self {
        Self { gravity, ..self }
    }

    /// Sets the share of the approach speed that a bounce returns, from 0 to 1.
    #[must_use]
    pub fn with_restitution(self, restitution: f64) -> Self {
        Self { restitution, ..self }
    }

    /// Sets Coulomb's coefficient of friction.
    #[must_use]
    pub fn with_friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Lets bodies turn.
    #[must_use]
    pub fn with_rotation(self, rotation: bool) -> Self {
        Self { rotation, ..self }
    }

    /// With `false`, bodies pass through each other and bounce off the walls only.
    #[must_use]
    pub fn with_collide(self, collide: bool) -> Self {
        Self { collide, ..self }
    }

    /// Sets the step of the fixed-step solvers.
    #[must_use]
    pub fn with_dt(self, dt: f64) -> Self {
        Self { dt, ..self }
    }

    /// The settings with one number changed, by the name that panels and lessons know it by.
    /// `gravity` is its downward part.
    pub(crate) fn with_field(self, field: &str, value: f64) -> Result<Self, String> {
        Ok(match field {
            "epsilon" => self.with_epsilon(Epsilon::new(value).map_err(|fault| fault.to_string())?),
            "restitution" => self.with_restitution(value),
            "friction" => self.with_friction(value),
            "gravity" => self.with_gravity(self.gravity.with_y(0.0 - value)),
            "dt" => self.with_dt(value),
            _ => return Err(format!("`{field}` cannot be set")),
        })
    }

    /// Encloses the world in a box with these least and greatest corners.
    #[must_use]
    pub fn with_walls(self, min: DVec2, max: DVec2) -> Self {
        Self { walls: Some(Aabb { min, max }), ..self }
    }
}
