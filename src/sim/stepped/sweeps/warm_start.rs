//! The pass that carries the impulses over from one slice to the next.

use fearless_simd::prelude::*;

use super::fetch::{fetch_points, fetch_rows};
use super::rows::{Ends, Row};
use super::{Pass, Work};
use crate::sim::prefetch::fetch;
use crate::sim::stepped::bundle::{Bundle, Masks, Seconds};
use crate::sim::stepped::lanes::{Lanes, Register};

/// Draws each impulse toward its mean, scales it, and adds what it does to its bodies' velocities.
/// The fields are the factor for a new length of sub-step, the share of the way that an impulse goes to
/// its mean, and the share that the mean follows it.
#[derive(Clone, Copy)]
pub(in crate::sim::stepped) struct WarmStart {
    pub scale: f64,
    pub drawn: f64,
    pub following: f64,
}

impl WarmStart {
    /// Returns the new impulse. A contact that is not `active` is left as it is.
    #[inline(always)]
    fn apply<S: Simd>(
        self,
        register: Register<S>,
        (impulses, means): (&mut Lanes, &mut Lanes),
        active: S::mask64s,
    ) -> S::f64s {
        let (impulse, mean) = (register.load(impulses), register.load(means));
        let surplus = impulse - mean;
        let new = active.select((impulse - surplus * self.drawn) * self.scale, impulse);
        register.store(impulses, new);
        register.store(means, active.select((mean + surplus * self.following) * self.scale, mean));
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
        _: &mut Masks,
    ) {
        let mut ends = Ends::gather(register, bundle, work.velocities);
        let active = register.load(&bundle.first.impulse).simd_gt(0.0)
            | register.load(&bundle.tangent_impulse).simd_ne(0.0);
        let first = (&mut bundle.first.impulse, &mut bundle.first.mean_impulse);
        let impulse = self.apply(register, first, active);
        Row::normal(register, bundle, &bundle.first).apply_impulse(&mut ends, impulse);
        let friction = (&mut bundle.tangent_impulse, &mut bundle.mean_tangent_impulse);
        let impulse = self.apply(register, friction, active);
        Row::tangent(register, bundle).apply_impulse(&mut ends, impulse);
        if let Some(Seconds { point, .. }) = seconds {
            let active = register.load(&point.impulse).simd_gt(0.0);
            let second = (&mut point.impulse, &mut point.mean_impulse);
            let impulse = self.apply(register, second, active);
            Row::normal(register, bundle, point).apply_impulse(&mut ends, impulse);
        }
        ends.scatter(register, bundle, work.velocities);
    }
}
