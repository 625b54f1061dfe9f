//! Contacts side by side in vector lanes.
//!
//! No two contacts of a bundle share a moving body. Each lane gets the same additions and
//! multiplications on any processor, and none is fused, so the results are the same bits.

use fearless_simd::prelude::*;
use fearless_simd::{f64x4, f64x8};
use glam::DVec2;

use crate::sim::impact::Jacobian;
use crate::sim::model::SolverBody;

const LANES: usize = 8;

/// The bounds of an impulse that can only push, and of one that can push or pull.
pub(super) const ONE_SIDED: [f64; 2] = [0.0, f64::INFINITY];
pub(super) const UNBOUNDED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// One contact, or one direction of a joint, as the solver takes it.
#[derive(Clone, Copy, Debug)]
pub(super) struct ConstraintRow {
    pub jacobian: Jacobian,
    /// For each body, r × t, where the tangent t is the normal turned anticlockwise.
    pub r_cross_t: [f64; 2],
    pub friction: f64,
    /// What is added to the normal speed. The impulse keeps the sum from being negative.
    pub bias: f64,
    /// The least and the greatest normal impulse. Only a row that is [`ONE_SIDED`] has friction.
    pub bounds: [f64; 2],
    /// Along the normal, and along the tangent.
    pub impulse: DVec2,
    /// How much more than the normal impulse the bound on friction is reckoned from. See [`super::sweeps`].
    pub lag: f64,
    /// The errors of speed that will do, along the normal and the tangent.
    pub tolerance: DVec2,
}

impl ConstraintRow {
    /// A contact with no friction, no bias and no impulse.
    #[inline(always)]
    pub fn new(jacobian: Jacobian, r_cross_t: [f64; 2]) -> Self {
        let (impulse, tolerance) = (DVec2::ZERO, DVec2::ZERO);
        Self {
            jacobian,
            r_cross_t,
            friction: 0.0,
            bias: 0.0,
            bounds: ONE_SIDED,
            impulse,
            lag: 0.0,
            tolerance,
        }
    }

    /// Along a direction, between the points at the ends of two arms.
    pub fn between(bodies: [u32; 2], arms: [DVec2; 2], normal: DVec2) -> Self {
        let r_cross_n = arms.map(|arm| arm.perp_dot(normal));
        Self::new(Jacobian { bodies, normal, r_cross_n }, arms.map(|arm| arm.dot(normal)))
    }

    /// A couple between two bodies. Its speed is their relative spin times `radius`.
    pub fn turning(bodies: [u32; 2], radius: f64) -> Self {
        Self::new(Jacobian { bodies, normal: DVec2::ZERO, r_cross_n: [radius; 2] }, [radius; 2])
    }

    /// The momentum that an impulse gives to the bodies that move. It is zero unless the second is fixed.
    pub fn momentum(&self, impulse: DVec2, bodies: &[SolverBody]) -> DVec2 {
        if self.jacobian.ends(bodies).1.moves() {
            DVec2::ZERO
        } else {
            -self.jacobian.normal.rotate(impulse)
        }
    }

    #[inline(always)]
    pub fn tangent(&self) -> Jacobian {
        self.jacobian.tangent(self.r_cross_t)
    }

    #[inline(always)]
    pub fn apply(&self, bodies: &mut [SolverBody], impulse: DVec2) {
        if impulse != DVec2::ZERO {
            self.jacobian.apply_impulse(bodies, impulse.x);
            self.tangent().apply_impulse(bodies, impulse.y);
        }
    }
}

/// A body's velocity and spin, padded to the width of a register.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(super) struct Velocity(pub [f64; 4]);

type Lanes = [f64; LANES];

/// Where there are two of a thing, the first is for the normal and the second for the tangent, or
/// they are for the two bodies.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(super) struct Bundle {
    normal: [Lanes; 2],
    levers: [[Lanes; 2]; 2],
    inverse_mass: [Lanes; 2],
    inverse_inertia: [Lanes; 2],
    /// The impulse that changes the speed by 1.
    mass: [Lanes; 2],
    /// The error, in tolerances, that a change of the impulse by 1 reveals.
    weight: [Lanes; 2],
    bias: Lanes,
    friction: Lanes,
    /// The normal impulse that the bound on friction is reckoned from.
    pressing: Lanes,
    impulse: [Lanes; 2],
    /// The impulses after the last sweep.
    last: [Lanes; 2],
    bodies: [[u32; LANES]; 2],
}

/// The least and the greatest normal impulse of each lane.
pub(super) type Bounds = [Lanes; 2];

/// The bounds of each bundle, or none if every row is one-sided.
pub(super) fn pack_bounds(
    rows: &[ConstraintRow],
    places: &[(usize, usize)],
    bundles: usize,
) -> Vec<Bounds> {
    if rows.iter().rev().all(|row| row.bounds == ONE_SIDED) {
        return Vec::new();
    }
    let mut bounds = vec![Bounds::default(); bundles];
    for (row, &(bundle, lane)) in rows.iter().zip(places) {
        [bounds[bundle][0][lane], bounds[bundle][1][lane]] = row.bounds;
    }
    bounds
}

/// Packs rows into bundles, and gives the bundle and the lane of each.
///
/// Each row takes the first *colour* that neither of its bodies has had, as in Box2D, and a colour's
/// rows are bundled together. Its bundles need not wait for each other, which the processor exploits.
pub(super) fn pack(
    rows: &[ConstraintRow],
    bodies: &[SolverBody],
) -> (Vec<Bundle>, Vec<(usize, usize)>) {
    // For each body: a bit for each of the first 64 colours that it has had, and the next beyond those.
    let (mut used, mut counts) = (vec![(0_u64, 64); bodies.len()], Vec::<usize>::new());
    let mut colour = |row: &ConstraintRow| {
        let (a, b) = row.jacobian.indices();
        let first = (used[a].0 | used[b].0).trailing_ones() as usize;
        let colour = if first < 64 { first } else { used[a].1.max(used[b].1) };
        for body in [a, b].into_iter().filter(|&body| bodies[body].moves()) {
            match colour {
                ..64 => used[body].0 |= 1 << colour,
                _ => used[body].1 = colour + 1,
            }
        }
        counts.resize(counts.len().max(colour + 1), 0);
        counts[colour] += 1;
        (colour, counts[colour] - 1)
    };
    let mut places: Vec<(usize, usize)> = rows.iter().map(&mut colour).collect();
    let total =
        counts.iter_mut().fold(0, |sum, count| sum + std::mem::replace(count, sum).div_ceil(LANES));
    let mut bundles = vec![Bundle::default(); total];
    for (row, place) in rows.iter().zip(&mut places) {
        *place = (counts[place.0] + place.1 / LANES, place.1 % LANES);
        bundles[place.0].fill(place.1, row, bodies);
    }
    (bundles, places)
}

impl Bundle {
    #[inline(always)]
    fn fill(&mut self, lane: usize, row: &ConstraintRow, bodies: &[SolverBody]) {
        for (k, line) in [row.jacobian, row.tangent()].into_iter().enumerate() {
            let (body, response) = (line.bodies[k], line.inverse_effective_mass(bodies));
            self.bodies[k][lane] = body;
            self.inverse_mass[k][lane] = bodies[body as usize].inverse_mass;
            self.inverse_inertia[k][lane] = bodies[body as usize].inverse_inertia;
            self.normal[k][lane] = row.jacobian.normal[k];
            [self.levers[k][0][lane], self.levers[k][1][lane]] = line.r_cross_n;
            (self.mass[k][lane], self.weight[k][lane]) =
                (response.recip(), response / row.tolerance[k]);
            (self.impulse[k][lane], self.last[k][lane]) = (row.impulse[k], row.impulse[k]);
        }
        (self.bias[lane], self.friction[lane]) = (row.bias, row.friction);
        self.pressing[lane] = row.impulse.x + row.lag;
    }

    /// Gives a lane's row what the sweeps have found.
    pub fn hand_back(&self, lane: usize, row: &mut ConstraintRow) {
        row.impulse = DVec2::from(self.impulse.map(|lanes| lanes[lane]));
        row.lag = self.pressing[lane] - row.impulse.x;
    }

    /// How far the bounds on friction are from Coulomb's where that matters, and the sum of Coulomb's.
    pub fn friction_error(&self) -> DVec2 {
        let error = |lane: usize| {
            let [used, bound] =
                [self.pressing, self.impulse[0]].map(|it| self.friction[lane] * it[lane]);
            let rubbing = self.impulse[1][lane].abs();
            DVec2::new(
                if rubbing >= used.min(bound) { (bound - rubbing).abs() } else { 0.0 },
                bound,
            )
        };
        (0..LANES).map(error).sum()
    }

    /// Goes on by a `share` of the last change of the impulses, and returns them. The caller does the
    /// same for the velocities.
    #[inline(always)]
    pub fn extrapolate<S: Simd>(&mut self, simd: S, share: f64) -> [f64x8<S>; 2] {
        let mut guesses = [f64x8::splat(simd, 0.0); 2];
        for (k, guess) in guesses.iter_mut().enumerate() {
            let now = f64x8::from_slice(simd, &self.impulse[k]);
            *guess = now + (now - f64x8::from_slice(simd, &self.last[k])) * share;
            now.store_slice(&mut self.last[k]);
            guess.store_slice(&mut self.impulse[k]);
        }
        guesses
    }

    /// Gives each contact the impulses that it would need if the others stayed as they are. Its bound on
    /// friction goes the share `follow` of the way to Coulomb's.
    #[inline(always)]
    pub fn relax<S: Simd>(
        &mut self,
        simd: S,
        bodies: &mut [Velocity],
        follow: f64,
        bounds: Option<&Bounds>,
    ) {
        let load = |lanes: &Lanes| f64x8::from_slice(simd, lanes);
        let mut a = gather(simd, bodies, &self.bodies[0]);
        let mut b = gather(simd, bodies, &self.bodies[1]);
        let (x, y, zero) = (load(&self.normal[0]), load(&self.normal[1]), f64x8::splat(simd, 0.0));
        for (k, (x, y)) in [(x, y), (-y, x)].into_iter().enumerate() {
            let (lever_a, lever_b) = (load(&self.levers[k][0]), load(&self.levers[k][1]));
            let speed = (x * (b[0] - a[0]) + y * (b[1] - a[1])) + (lever_b * b[2] - lever_a * a[2]);
            let (old, mass) = (load(&self.impulse[k]), load(&self.mass[k]));
            let new = if k == 0 {
                let wanted = old - (speed + load(&self.bias)) * mass;
                match bounds {
                    None => greater(wanted, zero),
                    Some([least, most]) => -greater(-greater(wanted, load(least)), -load(most)),
                }
            } else {
                let pressing =
                    load(&self.pressing) * (1.0 - follow) + load(&self.impulse[0]) * follow;
                pressing.store_slice(&mut self.pressing);
                let bound = load(&self.friction) * pressing;
                -greater(-greater(old - speed * mass, -bound), -bound)
            };
            new.store_slice(&mut self.impulse[k]);
            for (body, side, lever, change) in
                [(&mut a, 0, lever_a, old - new), (&mut b, 1, lever_b, new - old)]
            {
                let inverse_mass = load(&self.inverse_mass[side]);
                body[0] += x * inverse_mass * change;
                body[1] += y * inverse_mass * change;
                body[2] += lever * load(&self.inverse_inertia[side]) * change;
            }
        }
        scatter(simd, bodies, &self.bodies[0], a);
        scatter(simd, bodies, &self.bodies[1], b);
    }

    /// Takes in the greatest error that this sweep has shown, in tolerances, and how far it went on in
    /// the direction of the ones before.
    #[inline(always)]
    pub fn measure<S: Simd>(
        &self,
        simd: S,
        guesses: [f64x8<S>; 2],
        error: &mut f64x8<S>,
        agreement: &mut f64x8<S>,
    ) {
        let load = |lanes: &Lanes| f64x8::from_slice(simd, lanes);
        for (k, guess) in guesses.into_iter().enumerate() {
            let (now, weight) = (load(&self.impulse[k]), load(&self.weight[k]));
            let step = (now - guess) * weight;
            *error = greater(step.abs(), *error);
            *agreement += step * (now - load(&self.last[k]));
        }
    }
}

/// Unlike `max`, it treats zeros of either sign alike on every processor.
#[inline(always)]
fn greater<S: Simd>(a: f64x8<S>, b: f64x8<S>) -> f64x8<S> {
    a.simd_gt(b).select(a, b)
}

/// Fetches each lane's body whole, and transposes them into x, y and spin.
#[inline(always)]
fn gather<S: Simd>(simd: S, bodies: &[Velocity], slots: &[u32; LANES]) -> [f64x8<S>; 3] {
    let body = |lane: usize| f64x4::from_slice(simd, &bodies[slots[lane] as usize].0);
    let (first, second) = (body(0).combine(body(1)), body(2).combine(body(3)));
    let (third, last) = (body(4).combine(body(5)), body(6).combine(body(7)));
    let (low, high) = (first.deinterleave(second), third.deinterleave(last));
    let ((x, spin), (y, _)) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
    [x, y, spin]
}

/// The reverse of [`gather`].
#[inline(always)]
fn scatter<S: Simd>(simd: S, bodies: &mut [Velocity], slots: &[u32; LANES], lanes: [f64x8<S>; 3]) {
    let [x, y, spin] = lanes;
    let (even, odd) = (x.interleave(spin), y.interleave(f64x8::splat(simd, 0.0)));
    let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    for (slots, two) in slots.chunks_exact(2).zip([low.0, low.1, high.0, high.1]) {
        let (first, second) = two.split();
        first.store_slice(&mut bodies[slots[0] as usize].0);
        second.store_slice(&mut bodies[slots[1] as usize].0);
    }
}
