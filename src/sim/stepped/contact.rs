//! A contact, taken by itself. The solver keeps them in [bundles](super::bundle).

use glam::DVec2;

use super::bodies::Delta;
use crate::sim::impact::Jacobian;
use crate::sim::model::SolverBody;
use crate::sim::tolerances::INDEPENDENT;

/// One point at which two bodies may push each other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contact {
    pub jacobian: Jacobian,
    /// For each body, r × t, where the tangent t is the normal turned anticlockwise.
    pub r_cross_t: [f64; 2],
    /// The gap at the start of the slice.
    pub gap: f64,
    /// The speed at which the curve of the arena closes it, beyond what the Jacobian gives.
    pub curving: f64,
    /// The impulse that changes the normal speed by 1, and the same for the tangent.
    pub mass: f64,
    pub tangent_mass: f64,
    /// The impulses of the last sub-step.
    pub impulse: f64,
    pub tangent_impulse: f64,
    /// The recent means of those two.
    pub mean_impulses: [f64; 2],
    pub friction: f64,
    /// Set on the first of a pair's two contacts.
    pub block: Option<Block>,
    /// The overlap that is left alone.
    pub allowance: f64,
}

/// How the two contacts of one pair act on each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    /// The change of either's speed for a unit impulse at the other.
    pub coupling: f64,
    /// 1 / (1 − coupling² · mass₁ · mass₂), which inverts the pair's 2×2 system.
    pub gain: f64,
}

/// `None` if the two push in much the same way, as they do when nothing can turn.
#[inline]
pub(super) fn block_of(
    first: &Contact,
    second: &Contact,
    dynamics: &[SolverBody],
) -> Option<Block> {
    let (a, b) = first.jacobian.ends(dynamics);
    let coupling =
        a.inverse_mass + b.inverse_mass + first.jacobian.lever_coupling(&second.jacobian, dynamics);
    let independence = 1.0 - coupling * coupling * first.mass * second.mass;
    (independence > INDEPENDENT).then(|| Block { coupling, gain: independence.recip() })
}

impl Contact {
    /// Sets the direction, the arms from the two centroids, and the masses that follow from them.
    #[inline(always)]
    pub fn aim(&mut self, normal: DVec2, arms: [DVec2; 2], dynamics: &[SolverBody]) {
        self.jacobian.normal = normal;
        self.jacobian.r_cross_n = [arms[0].perp_dot(normal), arms[1].perp_dot(normal)];
        self.r_cross_t = [arms[0].dot(normal), arms[1].dot(normal)];
        self.mass = self.jacobian.inverse_effective_mass(dynamics).recip();
        self.tangent_mass = self.tangent().inverse_effective_mass(dynamics).recip();
    }

    #[inline(always)]
    pub fn tangent(&self) -> Jacobian {
        Jacobian { normal: self.jacobian.normal.perp(), r_cross_n: self.r_cross_t, ..self.jacobian }
    }

    /// The gap once the bodies have moved.
    #[inline(always)]
    pub fn gap_after(&self, moved: &[Delta]) -> f64 {
        let (Jacobian { normal, r_cross_n, .. }, (a, b)) =
            (self.jacobian, self.jacobian.ends(moved));
        self.gap
            + normal.dot(b.linear() - a.linear())
            + (r_cross_n[1] * b.angular() - r_cross_n[0] * a.angular())
    }

    /// From the centroid of the first body, or of the second, to the contact.
    pub fn arm(&self, side: usize) -> DVec2 {
        let Jacobian { normal, r_cross_n, .. } = self.jacobian;
        normal * self.r_cross_t[side] - normal.perp() * r_cross_n[side]
    }
}
