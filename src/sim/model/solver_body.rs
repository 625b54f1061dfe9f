//! A body, as far as impulses are concerned.

use glam::DVec2;

/// Velocities and inverse masses. The default cannot be moved, and stands for a wall.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SolverBody {
    pub velocity: DVec2,
    /// Radians a second.
    pub spin: f64,
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
}

impl SolverBody {
    pub fn moves(&self) -> bool {
        self.inverse_mass > 0.0
    }

    pub fn energy(&self) -> f64 {
        let part = |speed_squared: f64, inverse: f64| {
            if inverse > 0.0 { speed_squared / (2.0 * inverse) } else { 0.0 }
        };
        part(self.velocity.length_squared(), self.inverse_mass)
            + part(self.spin * self.spin, self.inverse_inertia)
    }
}
