//! An impact's numbers as they are shown, and where its two bodies' momentum and energy went.

use glam::DVec2;

use super::numbers::{signed, without_rounding};
use super::stage::Stage;
use crate::measure::Readings;
use crate::sim::Impact;
use crate::text::vector_without_rounding;

/// A soft hit is followed in steps, which keep its energy to within this share.
const STEPPING_ERROR: f64 = 1e-4;

/// Each pair is before, then after. What there was before equals what there is after, plus the
/// parts that went elsewhere. No number here is only rounding.
pub struct Balance {
    /// Each body's velocity, and its spin in radians a second.
    pub velocities: [[DVec2; 2]; 2],
    pub spins: [[f64; 2]; 2],
    /// Each body's momentum and kinetic energy. They are zero for what cannot move.
    pub momenta: [[DVec2; 2]; 2],
    pub energies: [[f64; 2]; 2],
    pub angular: Option<Angular>,
    pub momentum: [DVec2; 2],
    /// What a wall or a fixed body took, if one was hit.
    pub momentum_to_fixed: Option<DVec2>,
    /// The energy of moving along, and of spinning.
    pub moving: [f64; 2],
    pub spinning: [f64; 2],
    /// The energy that restitution and friction took at this contact.
    pub restitution: f64,
    pub friction: f64,
    /// If the two stuck, what that took, in place of those.
    pub sticking: Option<f64>,
    /// What went through the two bodies' other contacts of the same instant.
    pub momentum_passed_on: DVec2,
    pub energy_passed_on: f64,
    /// The axis that all the motion is along, if there is one.
    axis: Option<usize>,
}

/// Angular momentum about the origin, as the table has it.
pub struct Angular {
    /// Each body's, before and after.
    pub bodies: [[f64; 2]; 2],
    /// What went to a fixed body, or through other contacts.
    pub elsewhere: f64,
}

impl Angular {
    /// There is none unless a body spins. Nor is there for a soft hit, as its bodies were elsewhere
    /// when it began.
    fn of(stage: Stage, impact: &Impact, motions: [[(DVec2, f64); 2]; 2]) -> Option<Self> {
        let spins = motions.as_flattened().iter().any(|&(_, spin)| spin != 0.0);
        if !spins || impact.duration().is_some() {
            return None;
        }
        // A step may have gone on for a while after the impact.
        let (since, rounding) = (stage.world().time() - impact.time, stage.rounding());
        let of_side = |side: usize, index: Option<usize>| {
            let Some(now) = index.filter(|_| impact.bodies()[0][side].moves()) else {
                return [(0.0, 0.0); 2];
            };
            let now = stage.readings(now);
            let centroid = now.centroid - impact.after[side] * since;
            motions[side].map(|(velocity, spin)| {
                let body = Readings { centroid, velocity, spin, ..now };
                let size = centroid.length() * body.momentum().length() + body.inertia * spin.abs();
                (rounding.angular_momentum(&body), size)
            })
        };
        let sides = [of_side(0, Some(impact.first)), of_side(1, impact.second.index())];
        let size = sides.as_flattened().iter().map(|&(_, size)| size).fold(0.0, f64::max);
        let bodies = sides.map(|side| side.map(|(value, _)| value));
        let rest: f64 = bodies.iter().map(|[before, after]| before - after).sum();
        let is_error = since != 0.0 && rest.abs() < size * STEPPING_ERROR;
        let elsewhere = if is_error { 0.0 } else { without_rounding(rest, size * rounding.unit) };
        Some(Self { bodies, elsewhere })
    }

    /// The pair's, before and after.
    pub fn total(&self) -> [f64; 2] {
        [0, 1].map(|moment| {
            let [first, second] = self.bodies.map(|body| body[moment]);
            without_rounding(first + second, first.abs())
        })
    }
}

impl Balance {
    pub fn of(stage: Stage, impact: &Impact) -> Self {
        let (world, rounding, moments) = (stage.world(), stage.rounding(), impact.bodies());
        let indices = [Some(impact.first), impact.second.index()];
        let sides = || (0..2).filter(|&side| moments[0][side].moves());
        let motions = [0, 1].map(|side| {
            moments.map(|pair| match indices[side] {
                Some(index) => rounding.motion(world, index, pair[side].velocity, pair[side].spin),
                None => Default::default(),
            })
        });
        let velocities = motions.map(|side| side.map(|(velocity, _)| velocity));
        let momenta = |moment: usize| {
            sides().map(move |side| velocities[side][moment] / moments[0][side].inverse_mass)
        };
        let scale =
            momenta(0).chain(momenta(1)).map(DVec2::length).fold(0.0, f64::max) * rounding.unit;
        let tidy = |momentum: DVec2| vector_without_rounding(momentum, scale);
        let momentum = [0, 1].map(|moment| tidy(momenta(moment).sum()));
        let on_second = impact.normal.rotate(DVec2::new(impact.impulse, impact.friction_impulse));
        let momentum_to_fixed = match moments[0].map(|body| body.moves()) {
            [true, true] => None,
            [true, false] => Some(tidy(on_second)),
            [false, _] => Some(tidy(-on_second)),
        };

        let energy = |moment: usize, of_side: &dyn Fn(usize, (DVec2, f64)) -> f64| {
            sides().map(|side| of_side(side, motions[side][moment])).sum::<f64>() / 2.0
        };
        let moving = |side: usize, (velocity, _): (DVec2, f64)| {
            velocity.length_squared() / moments[0][side].inverse_mass
        };
        let spinning = |side: usize, (_, spin): (DVec2, f64)| match moments[0][side].inverse_inertia
        {
            0.0 => 0.0,
            inverse => spin * spin / inverse,
        };
        // A loss is an impulse times a speed. What is passed on is the difference of two energies.
        let fastest = velocities.as_flattened().iter().map(|it| it.length()).fold(0.0, f64::max);
        let work = impact.impulse * fastest.max(impact.approach().0.abs()) * rounding.unit;
        let ([before, after], losses) = (impact.energy(), impact.losses);
        let rest = before - after + losses.restitution + losses.friction;
        let is_error =
            impact.duration().is_some() && rest.abs() < before.max(after) * STEPPING_ERROR;
        let rest = if is_error { 0.0 } else { rest };
        let is_own =
            |&[a, b]: &[usize; 2]| [[a, b], [b, a]].iter().any(|it| it.map(Some) == indices);
        let sticks = world.stuck_pairs().iter().any(is_own);
        let loss = |energy: f64| without_rounding(-energy, work);
        let is_along =
            |&axis: &usize| velocities.as_flattened().iter().all(|it| it[1 - axis] == 0.0);
        let each = |side: usize| {
            [0, 1].map(|moment| moments[0][side].moves().then_some(motions[side][moment]))
        };
        Self {
            velocities,
            momenta: [0, 1].map(|side| {
                each(side)
                    .map(|it| it.map_or(DVec2::ZERO, |it| it.0 / moments[0][side].inverse_mass))
            }),
            energies: [0, 1].map(|side| {
                each(side)
                    .map(|it| it.map_or(0.0, |it| (moving(side, it) + spinning(side, it)) / 2.0))
            }),
            angular: Angular::of(stage, impact, motions),
            spins: motions.map(|side| side.map(|(_, spin)| spin)),
            momentum,
            momentum_to_fixed,
            moving: [0, 1].map(|moment| energy(moment, &moving)),
            spinning: [0, 1].map(|moment| energy(moment, &spinning)),
            restitution: if sticks { 0.0 } else { loss(losses.restitution) },
            friction: if sticks { 0.0 } else { loss(losses.friction) },
            sticking: sticks.then(|| loss(losses.restitution + losses.friction)),
            momentum_passed_on: tidy(
                momentum[0] - momentum[1] - momentum_to_fixed.unwrap_or_default(),
            ),
            energy_passed_on: without_rounding(rest, before.max(after) * rounding.unit),
            axis: (0..2).find(is_along),
        }
    }

    /// Whether a body has any spin, before or after.
    pub fn turns(&self, side: usize) -> bool {
        self.spins[side] != [0.0; 2]
    }

    pub fn either_turns(&self) -> bool {
        self.turns(0) || self.turns(1)
    }

    /// Which way is positive, if only one axis is shown.
    pub fn convention(&self) -> Option<&'static str> {
        self.axis.map(|axis| ["right is +", "up is +"][axis])
    }

    /// The direction in which momentum is drawn: the axis of all the motion, or else the hit's
    /// `normal`, turned so that it points more to the right than to the left.
    pub fn direction(&self, normal: DVec2) -> DVec2 {
        let rightward = if (normal.x, normal.y) < (0.0, 0.0) { -normal } else { normal };
        self.axis.map_or(rightward, |axis| DVec2::AXES[axis])
    }

    /// A velocity or a momentum. Along one axis it is a signed number, as a textbook would have it.
    pub fn spell(&self, vector: DVec2, digits: usize) -> String {
        let part = |axis: usize| signed(vector[axis], digits);
        self.axis.map_or_else(|| format!("({}, {})", part(0), part(1)), part)
    }
}
