//! One direction in which a contact pushes.

use glam::DVec2;

use crate::sim::model::SolverBody;

/// How the velocities of two bodies make up the speed of a contact along one direction, and so
/// how an impulse along that direction changes them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Jacobian {
    pub bodies: [u32; 2],
    /// A unit vector from the first body to the second.
    pub normal: DVec2,
    /// For each body, r × n, where r leads from its centre to the contact.
    pub r_cross_n: [f64; 2],
}

impl Jacobian {
    #[inline(always)]
    pub fn indices(&self) -> (usize, usize) {
        (self.bodies[0] as usize, self.bodies[1] as usize)
    }

    /// The entries of the two bodies in a list.
    #[inline(always)]
    pub fn ends<'a, T>(&self, list: &'a [T]) -> (&'a T, &'a T) {
        (&list[self.bodies[0] as usize], &list[self.bodies[1] as usize])
    }

    /// The rate at which the contact opens.
    #[inline(always)]
    pub fn speed(&self, bodies: &[SolverBody]) -> f64 {
        let (a, b) = self.ends(bodies);
        self.normal.dot(b.velocity - a.velocity)
            + (self.r_cross_n[1] * b.spin - self.r_cross_n[0] * a.spin)
    }

    /// The change of [`Jacobian::speed`] for a unit impulse.
    #[inline]
    pub fn inverse_effective_mass(&self, bodies: &[SolverBody]) -> f64 {
        let (a, b) = self.ends(bodies);
        let turning = self.r_cross_n[0].powi(2) * a.inverse_inertia
            + self.r_cross_n[1].powi(2) * b.inverse_inertia;
        (a.inverse_mass + b.inverse_mass) * self.normal.length_squared() + turning
    }

    /// The change of this speed for a unit impulse along another line between the same bodies, as
    /// far as it comes of their turning.
    #[inline]
    pub fn lever_coupling(&self, other: &Self, bodies: &[SolverBody]) -> f64 {
        let (a, b) = self.ends(bodies);
        self.r_cross_n[0] * other.r_cross_n[0] * a.inverse_inertia
            + self.r_cross_n[1] * other.r_cross_n[1] * b.inverse_inertia
    }

    /// The line along the normal turned anticlockwise, t, given r × t for each body.
    #[inline(always)]
    pub fn tangent(&self, r_cross_t: [f64; 2]) -> Self {
        Self { normal: self.normal.perp(), r_cross_n: r_cross_t, ..*self }
    }

    #[inline(always)]
    pub fn apply_impulse(&self, bodies: &mut [SolverBody], impulse: f64) {
        for (side, impulse) in [(0, -impulse), (1, impulse)] {
            let body = &mut bodies[self.bodies[side] as usize];
            body.velocity += self.normal * (impulse * body.inverse_mass);
            body.spin += self.r_cross_n[side] * (impulse * body.inverse_inertia);
        }
    }
}
