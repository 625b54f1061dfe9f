//! Impulses for hundreds or thousands of contacts that press without bouncing.
//!
//! A sweep corrects each impulse in turn. Each sweep also goes on in the direction of the ones
//! before, so that a pile n bodies deep takes about n sweeps and not n². That is the nonsmooth
//! conjugate gradient method of Silcowitz, Niebe and Erleben (2010).

use super::Jacobian;
use crate::sim::model::SolverBody;
use crate::sim::tolerances::TO_ROUNDING;

/// One direction in which one contact pushes.
#[derive(Clone, Copy, Debug)]
pub struct SweptRow {
    pub jacobian: Jacobian,
    /// What is added to its speed. The impulse keeps the sum from being negative.
    pub bias: f64,
    /// For a tangent, which follows its normal in the list, the coefficient of friction.
    friction: Option<f64>,
    pub impulse: f64,
    /// The impulse that changes its speed by 1.
    mass: f64,
    /// The change of the impulse in the last sweep, and the direction in which the search is going.
    change: f64,
    direction: f64,
}

impl SweptRow {
    pub fn new(jacobian: Jacobian, bias: f64, bodies: &[SolverBody]) -> Self {
        let mass = jacobian.inverse_effective_mass(bodies).recip();
        Self { jacobian, bias, friction: None, impulse: 0.0, mass, change: 0.0, direction: 0.0 }
    }

    /// The normal and the tangent of a contact.
    pub fn of_contact(
        normal: Jacobian,
        r_cross_t: [f64; 2],
        friction: f64,
        bodies: &[SolverBody],
    ) -> [Self; 2] {
        let tangent = Self::new(normal.tangent(r_cross_t), 0.0, bodies);
        [Self::new(normal, 0.0, bodies), Self { friction: Some(friction), ..tangent }]
    }

    #[inline]
    pub fn speed(&self, bodies: &[SolverBody]) -> f64 {
        self.bias + self.jacobian.speed(bodies)
    }
}

/// Applies the impulses that the rows have, and improves them until `is_done`, until they no longer
/// change, or until so many rows have been visited. Returns the number of sweeps.
pub fn sweep_until(
    rows: &mut [SweptRow],
    bodies: &mut [SolverBody],
    most_visits: usize,
    is_done: impl Fn(&[SweptRow], &[SolverBody]) -> bool,
) -> usize {
    rows.iter().for_each(|row| row.jacobian.apply_impulse(bodies, row.impulse));
    let (mut first, mut last, mut sweeps) = (0.0, 0.0, 0);
    loop {
        let norm = sweep(rows, bodies);
        (first, sweeps) = (norm.max(first), sweeps + 1);
        if norm <= first * TO_ROUNDING.residual[0]
            || sweeps * (rows.len() + bodies.len() + 100) > most_visits
            || is_done(rows, bodies)
        {
            return sweeps;
        }
        let carried = if norm < last { norm / last } else { 0.0 };
        last = norm;
        for row in rows.iter_mut().filter(|row| row.direction != 0.0 || row.change != 0.0) {
            let further = carried * row.direction;
            let further = if row.friction.is_none() { further.max(-row.impulse) } else { further };
            row.jacobian.apply_impulse(bodies, further);
            (row.impulse, row.direction) = (row.impulse + further, further + row.change);
        }
    }
}

/// Returns the squared size of the changes.
fn sweep(rows: &mut [SweptRow], bodies: &mut [SolverBody]) -> f64 {
    let (mut norm, mut pressure) = (0.0, 0.0);
    for row in rows {
        let wanted = row.impulse - row.speed(bodies) * row.mass;
        let impulse = match row.friction {
            Some(friction) => wanted.max(-friction * pressure).min(friction * pressure),
            None => wanted.max(0.0),
        };
        (row.change, row.impulse, pressure) = (impulse - row.impulse, impulse, impulse);
        if row.change != 0.0 {
            row.jacobian.apply_impulse(bodies, row.change);
            norm += row.change * row.change / row.mass;
        }
    }
    norm
}
