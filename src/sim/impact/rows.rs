//! Impulses between bounds that bring some speeds as near as they can to what is wanted.
//!
//! With A for the matrix that turns impulses λ into changes of speed, and b for the changes that
//! are wanted, they minimise ½·λᵀAλ − bᵀλ. The velocities that result are unique, so neither the
//! order of the rows nor a redundant one matters.

use glam::DVec2;

use super::Jacobian;
use crate::sim::model::SolverBody;

/// How well a group of contacts is solved. Of each two figures, the iteration stops at the first,
/// and the answer counts as only approximate if it ends above the second.
#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    /// The share of the squared residual that is left.
    pub residual: [f64; 2],
    /// A share of the sum of the impulses: how far the bounds on friction still move.
    pub friction: [f64; 2],
}

pub const TO_ROUNDING: Accuracy = Accuracy { residual: [1e-28, 1e-12], friction: [1e-14, 1e-6] };

/// Relative to the diagonal. A direction with less curvature than this comes of a redundant contact.
const FLAT_CURVATURE: f64 = 1e-24;
/// Iterations for one group of contacts.
const IMPACT_ITERATIONS: usize = 2000;

/// One direction in which one contact pushes.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct ImpactRow {
    pub jacobian: Jacobian,
    /// The speed before any impulse.
    pub speed: f64,
    /// The change of speed that is wanted.
    pub wanted: f64,
    /// The least and the greatest impulse.
    pub bounds: [f64; 2],
    pub impulse: f64,
    /// The change of speed that the last call of [`Rows::respond`] found.
    pub response: f64,
    diagonal: f64,
    residual: f64,
    direction: f64,
    free: bool,
}

impl ImpactRow {
    pub fn new(
        jacobian: Jacobian,
        bodies: &[SolverBody],
        restitution: f64,
        bounds: [f64; 2],
    ) -> Self {
        let (speed, diagonal) = (jacobian.speed(bodies), jacobian.inverse_effective_mass(bodies));
        Self {
            jacobian,
            speed,
            wanted: -(1.0 + restitution) * speed,
            bounds,
            diagonal,
            ..Self::default()
        }
    }

    /// How far along its direction it can go before it meets a bound, and that bound.
    fn room(&self) -> (f64, f64) {
        let bound = self.bounds[usize::from(self.direction > 0.0)];
        let room = (bound - self.impulse) / self.direction;
        (if self.direction == 0.0 { f64::INFINITY } else { room }, bound)
    }
}

#[derive(Debug, Default)]
pub(super) struct Rows {
    pub list: Vec<ImpactRow>,
    /// The bodies' masses, with velocities for trial impulses.
    trial: Vec<SolverBody>,
    /// A running count of the rows visited.
    pub work: u64,
}

impl Rows {
    /// Sets each row's `response` to A times some impulses p, and returns the curvature pᵀAp.
    pub fn respond(&mut self, bodies: &[SolverBody], impulse: impl Fn(&ImpactRow) -> f64) -> f64 {
        self.trial.resize(bodies.len().max(self.trial.len()), SolverBody::default());
        self.work += self.list.len() as u64;
        for index in self.list.iter().flat_map(|row| row.jacobian.bodies) {
            self.trial[index as usize] =
                SolverBody { velocity: DVec2::ZERO, spin: 0.0, ..bodies[index as usize] };
        }
        for row in &self.list {
            row.jacobian.apply_impulse(&mut self.trial, impulse(row));
        }
        let curvature = |row: &mut ImpactRow| {
            row.response = row.jacobian.speed(&self.trial);
            impulse(row) * row.response
        };
        self.list.iter_mut().map(curvature).sum()
    }

    /// Conjugate gradients on the rows that are off their bounds, restarted whenever that set
    /// changes (Polyak's method), with the diagonal as preconditioner. It starts from the impulses
    /// that the rows have, and says whether it converged before the work reached `limit`.
    pub fn minimise(&mut self, bodies: &[SolverBody], limit: u64, accuracy: Accuracy) -> bool {
        let [converged, acceptable] = accuracy.residual;
        self.list
            .iter_mut()
            .for_each(|row| row.impulse = row.impulse.max(row.bounds[0]).min(row.bounds[1]));
        self.respond(bodies, |row| row.impulse);
        self.list.iter_mut().for_each(|row| row.residual = row.wanted - row.response);
        let scale: f64 = self.list.iter().map(|row| row.wanted.powi(2) / row.diagonal).sum();
        let (mut current, mut carried) = (self.free_anew(), 0.0);
        for _ in 0..(40 + 8 * self.list.len()).min(IMPACT_ITERATIONS) {
            if current <= scale * converged || self.work > limit {
                break;
            }
            for row in &mut self.list {
                row.direction = if row.free {
                    row.residual / row.diagonal + carried * row.direction
                } else {
                    0.0
                };
            }
            let curvature = self.respond(bodies, |row| row.direction);
            let steepest: f64 =
                self.list.iter().map(|row| row.direction.powi(2) * row.diagonal).sum();
            let to_bound = self.list.iter().map(|row| row.room().0).fold(f64::INFINITY, f64::min);
            let best = if curvature > steepest * FLAT_CURVATURE {
                current / curvature
            } else {
                f64::INFINITY
            };
            let step = best.min(to_bound);
            if !step.is_finite() {
                break;
            }
            for row in &mut self.list {
                let (room, bound) = row.room();
                row.impulse = if room <= step { bound } else { row.impulse + step * row.direction };
                row.residual -= step * row.response;
            }
            let next = self.norm();
            let restart = step == to_bound || next <= scale * converged;
            (current, carried) =
                if restart { (self.free_anew(), 0.0) } else { (next, next / current) };
        }
        self.free_anew() <= scale * acceptable
    }

    fn norm(&self) -> f64 {
        self.list.iter().filter(|row| row.free).map(|row| row.residual.powi(2) / row.diagonal).sum()
    }

    /// Frees every row but those that press on a bound.
    fn free_anew(&mut self) -> f64 {
        for row in &mut self.list {
            row.free = (row.impulse > row.bounds[0] || row.residual > 0.0)
                && (row.impulse < row.bounds[1] || row.residual < 0.0);
        }
        self.norm()
    }
}
