//! Contacts side by side in vector lanes.
//!
//! No two contacts of a bundle share a moving body. Each lane gets the same additions and
//! multiplications on any processor, and none is fused, so the results are the same bits.

use fearless_simd::f64x2;
use fearless_simd::prelude::*;
use glam::DVec2;

use crate::sim::impact::Jacobian;
use crate::sim::lanes::{LANES, greater, lesser, unzip, width, zip};
use crate::sim::model::SolverBody;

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

/// The two directions of a contact.
const NORMAL: usize = 0;
const TANGENT: usize = 1;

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
    /// Whether any lane has friction. If not, the tangents are passed over.
    is_rough: bool,
}

/// What a sweep is to do, and what it has found so far.
pub(super) struct Sweep<S: Simd> {
    /// The share of their last change by which the impulses go on.
    pub momentum: f64,
    /// The share of the way to Coulomb's that the bounds on friction go.
    pub follow: f64,
    /// For each lane, the greatest error in tolerances, and how far the sweep has gone on in the
    /// direction of those before it.
    pub error: S::f64s,
    pub agreement: Lanes,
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
        self.is_rough |= row.friction != 0.0 || row.impulse.y != 0.0;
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

    /// Gives each contact the impulses that it would need if the others stayed as they are.
    ///
    /// It takes as many lanes at a time as a register holds, so that its numbers stay in registers.
    #[inline(always)]
    pub fn relax<S: Simd>(
        &mut self,
        simd: S,
        bodies: &mut [Velocity],
        bounds: Option<&Bounds>,
        sweep: &mut Sweep<S>,
    ) {
        let width = width::<S>();
        for part in 0..LANES / width {
            let at = Register { simd, first: part * width };
            let slots = self.bodies;
            let mut ends = [at.gather(bodies, &slots[0]), at.gather(bodies, &slots[1])];
            self.correct::<S, NORMAL>(at, &mut ends, bounds, sweep);
            if self.is_rough {
                self.correct::<S, TANGENT>(at, &mut ends, bounds, sweep);
            }
            at.scatter(bodies, &slots[0], ends[0]);
            at.scatter(bodies, &slots[1], ends[1]);
        }
    }

    /// Corrects the impulses in one direction. The velocities have had the sweep's momentum already.
    #[inline(always)]
    fn correct<S: Simd, const K: usize>(
        &mut self,
        at: Register<S>,
        [a, b]: &mut [[S::f64s; 3]; 2],
        bounds: Option<&Bounds>,
        sweep: &mut Sweep<S>,
    ) {
        let (x, y) = (at.load(&self.normal[0]), at.load(&self.normal[1]));
        let (x, y) = if K == NORMAL { (x, y) } else { (-y, x) };
        let (lever_a, lever_b) = (at.load(&self.levers[K][0]), at.load(&self.levers[K][1]));
        let speed = (x * (b[0] - a[0]) + y * (b[1] - a[1])) + (lever_b * b[2] - lever_a * a[2]);
        let (last, mass) = (at.load(&self.impulse[K]), at.load(&self.mass[K]));
        let old = last + (last - at.load(&self.last[K])) * sweep.momentum;
        let new = if K == NORMAL {
            let wanted = old - (speed + at.load(&self.bias)) * mass;
            match bounds {
                None => greater::<S>(wanted, S::f64s::splat(at.simd, 0.0)),
                Some([least, most]) => {
                    lesser::<S>(greater::<S>(wanted, at.load(least)), at.load(most))
                }
            }
        } else {
            let pressing = at.load(&self.pressing) * (1.0 - sweep.follow)
                + at.load(&self.impulse[NORMAL]) * sweep.follow;
            at.store(pressing, &mut self.pressing);
            let bound = at.load(&self.friction) * pressing;
            lesser::<S>(greater::<S>(old - speed * mass, -bound), bound)
        };
        at.store(last, &mut self.last[K]);
        at.store(new, &mut self.impulse[K]);
        self.push(at, 0, a, [x, y, lever_a], old - new);
        self.push(at, 1, b, [x, y, lever_b], new - old);

        let step = (new - old) * at.load(&self.weight[K]);
        sweep.error = greater::<S>(step.abs(), sweep.error);
        at.store(at.load(&sweep.agreement) + step * (new - last), &mut sweep.agreement);
    }

    /// Gives an impulse to the bodies on one side of the contacts.
    #[inline(always)]
    fn push<S: Simd>(
        &self,
        at: Register<S>,
        side: usize,
        body: &mut [S::f64s; 3],
        [x, y, lever]: [S::f64s; 3],
        impulse: S::f64s,
    ) {
        let inverse_mass = at.load(&self.inverse_mass[side]);
        body[0] += x * inverse_mass * impulse;
        body[1] += y * inverse_mass * impulse;
        body[2] += lever * at.load(&self.inverse_inertia[side]) * impulse;
    }
}

/// As many of a bundle's lanes as one register holds, from the `first`.
#[derive(Clone, Copy)]
struct Register<S> {
    simd: S,
    first: usize,
}

impl<S: Simd> Register<S> {
    #[inline(always)]
    fn load(self, lanes: &Lanes) -> S::f64s {
        S::f64s::from_slice(self.simd, &lanes[self.first..][..width::<S>()])
    }

    #[inline(always)]
    fn store(self, values: S::f64s, lanes: &mut Lanes) {
        values.store_slice(&mut lanes[self.first..][..width::<S>()]);
    }

    /// Fetches each lane's body, and transposes them into x, y and spin.
    #[inline(always)]
    fn gather(self, bodies: &[Velocity], slots: &[u32; LANES]) -> [S::f64s; 3] {
        let (mut linear, mut spins) = ([[0.0; 2]; LANES], [0.0; LANES]);
        for lane in 0..width::<S>() {
            let Velocity(body) = &bodies[slots[self.first + lane] as usize];
            f64x2::from_slice(self.simd, &body[..2]).store_slice(&mut linear[lane]);
            spins[lane] = body[2];
        }
        let [x, y] = unzip(self.simd, &linear);
        [x, y, S::f64s::from_slice(self.simd, &spins[..width::<S>()])]
    }

    /// The reverse of [`Register::gather`].
    #[inline(always)]
    fn scatter(self, bodies: &mut [Velocity], slots: &[u32; LANES], [x, y, spin]: [S::f64s; 3]) {
        let linear = zip::<S>(x, y);
        for lane in 0..width::<S>() {
            let Velocity(body) = &mut bodies[slots[self.first + lane] as usize];
            f64x2::from_slice(self.simd, &linear[lane]).store_slice(&mut body[..2]);
            body[2] = spin.as_slice()[lane];
        }
    }
}
