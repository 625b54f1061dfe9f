//! The pass that carries the impulses over from one slice to the next.

use fearless_simd::prelude::*;

use super::fetch::{fetch_points, fetch_rows};
use super::rows::{Ends, Row};
use super::{Pass, Work};
use crate::sim::prefetch::fetch;
use crate::sim::stepped::bundle::{Bundle, Masks, Seconds};
use crate::sim::stepped::lanes::{Lanes, Register};

/// Draws each impulse toward its mean, scales it, and adds what it does to its bodies' velocities.
#[derive(Clone, Copy)]
pub(in crate::sim::stepped) struct WarmStart {
    /// The factor for a new length of sub-step.
    pub scale: f64,
    /// For constraints of one point, and for those of two: the share of the way that an impulse goes to
    /// its mean, and the share that the mean follows it.
    pub shares: [[f64; 2]; 2],
}

impl WarmStart {
    /// Returns the new impulse. A contact that is not `active` is left as it is.
    #[inline(always)]
    fn apply<S: Simd>(
        self,
        register: Register<S>,
        (impulses, means): (&mut Lanes, &mut Lanes),
        [drawn, following]: [S::f64s; 2],
        active: S::mask64s,
    ) -> S::f64s {
        let (impulse, mean) = (register.load(impulses), register.load(means));
        let surplus = impulse - mean;
        let new = active.select((impulse - surplus * drawn) * self.scale, impulse);
        register.store(impulses, new);
        register.store(means, active.select((mean + surplus * following) * self.scale, mean));
        new
    }
}

impl Pass for WarmStart {
    #[inline(always)]
    fn fetch(self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_rows(bundle, seconds);
        fetch_points(bundle, seconds, |point| fetch(&point.mean_impulse));
        fetch(&bundle.mean_tangent_impulse);
    }

    #[inline(always)]
    fn skips(self, masks: &Masks) -> bool {
        masks.loaded == 0
    }

    #[inline(always)]
    fn visit<S: Simd>(
        self,
        work: &mut Work,
        register: Register<S>,
        bundle: &mut Bundle,
        seconds: Option<&mut Seconds>,
        masks: &mut Masks,
    ) {
        let ([point, side], is_side) = (self.shares, register.mask(masks.has_second));
        let shares = [
            is_side.select(register.splat(side[0]), register.splat(point[0])),
            is_side.select(register.splat(side[1]), register.splat(point[1])),
        ];
        let mut ends = Ends::gather(register, bundle, work.velocities);
        let active = register.load(&bundle.first.impulse).simd_gt(0.0)
            | register.load(&bundle.tangent_impulse).simd_ne(0.0);
        let first = (&mut bundle.first.impulse, &mut bundle.first.mean_impulse);
        let impulse = self.apply(register, first, shares, active);
        Row::normal(register, bundle, &bundle.first).apply_impulse(&mut ends, impulse);
        let friction = (&mut bundle.tangent_impulse, &mut bundle.mean_tangent_impulse);
        let impulse = self.apply(register, friction, shares, active);
        Row::tangent(register, bundle).apply_impulse(&mut ends, impulse);
        if let Some(Seconds { point, .. }) = seconds {
            let active = register.load(&point.impulse).simd_gt(0.0);
            let second = (&mut point.impulse, &mut point.mean_impulse);
            let impulse = self.apply(register, second, shares, active);
            Row::normal(register, bundle, point).apply_impulse(&mut ends, impulse);
        }
        ends.scatter(register, bundle, work.velocities);
    }
}
