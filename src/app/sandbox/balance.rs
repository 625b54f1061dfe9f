//! Where the momentum and the energy of an impact's two bodies went.

use glam::DVec2;

use crate::sim::Impact;

/// A share of the whole. A smaller part is what an iteration left, and is taken for none.
const NEGLIGIBLE: f64 = 1e-9;

/// Each pair is before, then after. What there was before equals what there is after, plus the
/// parts that went elsewhere.
pub struct Balance {
    pub momentum: [DVec2; 2],
    /// What a wall or a fixed body took, if one was hit.
    pub momentum_to_fixed: Option<DVec2>,
    /// The energy of moving along, and of spinning.
    pub moving: [f64; 2],
    pub spinning: [f64; 2],
    /// The energy that restitution and friction took at this contact.
    pub restitution: f64,
    pub friction: f64,
    /// What went through the two bodies' other contacts of the same instant.
    pub momentum_passed_on: DVec2,
    pub energy_passed_on: f64,
    /// Whether each body has any spin, before or after.
    pub spins: [bool; 2],
}

impl Balance {
    pub fn of(impact: &Impact) -> Self {
        let moments = impact.bodies();
        let sides = || (0..2).filter(|&side| moments[0][side].moves());
        let each = |moment: usize| sides().map(move |side| moments[moment][side]);
        let momenta = |moment| each(moment).map(|body| body.velocity / body.inverse_mass);
        let momentum = [0, 1].map(|moment| momenta(moment).sum::<DVec2>());
        let on_second = impact.normal.rotate(DVec2::new(impact.impulse, impact.friction_impulse));
        let momentum_to_fixed = match moments[0].map(|body| body.moves()) {
            [true, true] => None,
            [true, false] => Some(on_second),
            [false, _] => Some(-on_second),
        };
        let passed_on = momentum[0] - momentum[1] - momentum_to_fixed.unwrap_or_default();
        let most_momentum = momenta(0).chain(momenta(1)).map(DVec2::length).fold(0.0, f64::max);

        let [before, after] = impact.energy();
        let energy = |part: f64| significant(part, before.max(after));
        let spin_energies = moments.map(|pair| {
            pair.map(|body| match body.inverse_inertia {
                0.0 => 0.0,
                inverse => energy(body.spin * body.spin / (2.0 * inverse)),
            })
        });
        let moving = |moment| {
            each(moment).map(|body| body.velocity.length_squared() / (2.0 * body.inverse_mass))
        };
        let losses = impact.losses;
        Self {
            momentum,
            momentum_to_fixed,
            moving: [0, 1].map(|moment| energy(moving(moment).sum())),
            spinning: spin_energies.map(|[first, second]| first + second),
            restitution: energy(-losses.restitution),
            friction: energy(-losses.friction),
            momentum_passed_on: passed_on.to_array().map(|p| significant(p, most_momentum)).into(),
            energy_passed_on: energy(before - after + losses.restitution + losses.friction),
            spins: [0, 1].map(|side| spin_energies.iter().any(|pair| pair[side] > 0.0)),
        }
    }
}

/// Zero for a part that is negligible beside the whole.
pub fn significant(part: f64, whole: f64) -> f64 {
    if part.abs() > whole * NEGLIGIBLE { part } else { 0.0 }
}
