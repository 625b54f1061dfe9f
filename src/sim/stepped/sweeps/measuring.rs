//! The passes that change no body.

use fearless_simd::prelude::*;

use super::fetch::fetch_gaps;
use super::rows::{Ends, Row, lesser, positive};
use super::{Pass, Work};
use crate::sim::prefetch::fetch;
use crate::sim::stepped::bundle::{Bundle, Masks, Point, Seconds};
use crate::sim::stepped::lanes::Register;

/// Marks as impacts the contacts that may be. The fourth number of each velocity is the
/// approach up to which that body's contacts are sure to be lasting ones.
#[derive(Clone, Copy)]
pub(in crate::sim::stepped) struct Sift {
    pub h: f64,
    /// The length of the gravity vector.
    pub weight: f64,
}

impl Sift {
    #[inline(always)]
    fn is_fast<S: Simd>(speed: S::f64s, ends: &Ends<S>) -> S::mask64s {
        (-speed).simd_gt(lesser::<S>(ends.a.fourth, ends.b.fourth))
    }

    #[inline(always)]
    fn suspects<S: Simd>(
        self,
        register: Register<S>,
        (bundle, point): (&Bundle, &Point),
        [ends, moves]: [&Ends<S>; 2],
    ) -> u8 {
        let row = Row::normal(register, bundle, point);
        let (speed, gap) = (row.speed(ends), register.load(&point.gap) + row.speed(moves));
        // Squares of speeds: what would close the gap in two sub-steps, and the most that it can have.
        let needed =
            positive(register, gap * (0.5 / self.h) - register.load(&bundle.curving).abs());
        let landing = speed * speed + positive(register, gap) * (2.0 * self.weight);
        register.bits(Self::is_fast(speed, ends) & (needed * needed).simd_le(landing))
    }
}

impl Pass for Sift {
    #[inline(always)]
    fn fetch(self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_gaps(bundle, seconds);
        fetch(&bundle.curving);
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
        let ends = Ends::gather(register, bundle, work.velocities);
        let speed = Row::normal(register, bundle, &bundle.first).speed(&ends);
        if seconds.is_none() && !Self::is_fast(speed, &ends).any_true() {
            return;
        }
        let both = [&ends, &Ends::gather(register, bundle, work.moved)];
        masks.impacts[0] |= masks.used & self.suspects(register, (bundle, &bundle.first), both);
        if let Some(Seconds { point, .. }) = seconds {
            masks.impacts[1] |= masks.has_second & self.suspects(register, (bundle, point), both);
        }
    }
}

/// Adds to each gap what the moves have done to it.
#[derive(Clone, Copy)]
pub(in crate::sim::stepped) struct Widen;

impl Pass for Widen {
    #[inline(always)]
    fn fetch(self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_gaps(bundle, seconds);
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
        let moves = Ends::gather(register, bundle, work.moved);
        let opened = Row::normal(register, bundle, &bundle.first).speed(&moves);
        register.add(&mut bundle.first.gap, opened);
        if let Some(Seconds { point, .. }) = seconds {
            let opened = Row::normal(register, bundle, point).speed(&moves);
            register.add(&mut point.gap, opened);
        }
    }
}

/// Sums each friction impulse times the speed at which its contact slides.
#[derive(Clone, Copy)]
pub(in crate::sim::stepped) struct FrictionWork;

impl Pass for FrictionWork {
    #[inline(always)]
    fn fetch(self, bundle: &Bundle, _: Option<&Seconds>) {
        fetch(&bundle.places);
        fetch(&bundle.normal);
        fetch(&bundle.r_cross_t);
        fetch(&bundle.tangent_impulse);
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
        _: Option<&mut Seconds>,
        _: &mut Masks,
    ) {
        let ends = Ends::gather(register, bundle, work.velocities);
        let slide = Row::tangent(register, bundle).speed(&ends);
        register.add(&mut work.sums[0], register.load(&bundle.tangent_impulse) * slide);
    }
}
