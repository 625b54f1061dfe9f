//! The passes that correct the impulses.

use fearless_simd::prelude::*;

use super::fetch::{fetch_for_solving, fetch_points};
use super::impulses::{impulses, solve};
use super::rows::{Ends, Row, lesser, positive};
use super::{Pass, Work};
use crate::sim::prefetch::fetch;
use crate::sim::stepped::bundle::{Bundle, Masks, Point, Seconds};
use crate::sim::stepped::lanes::Register;
use crate::sim::tolerances::{CORRECTION, MOST_GIVE};

/// The first sweep of a sub-step. It also sets how fast each contact may close, and removes overlap.
/// Its sums are those of mass times shift.
#[derive(Clone, Copy)]
pub(in crate::sim::stepped) struct FirstSweep {
    /// The length of the sub-step.
    pub h: f64,
    /// The shares of [`HOVER`](crate::sim::tolerances::HOVER) and
    /// [`SAG`](crate::sim::tolerances::SAG) that the scene gets.
    pub hover: f64,
    pub sag: f64,
}

impl FirstSweep {
    /// A contact that is still open may close, but no further. Returns the depth to be removed.
    #[inline(always)]
    fn closing_and_depth<S: Simd>(
        self,
        register: Register<S>,
        (bundle, point): (&Bundle, &Point),
        moves: &Ends<S>,
        impacts: u8,
    ) -> (S::f64s, S::f64s) {
        let gap = register.load(&point.gap) + Row::normal(register, bundle, point).speed(moves);
        let (Self { h, hover, sag }, allowance) = (self, register.load(&bundle.allowance));
        let give = register.load(&point.impulse) * (moves.a.fourth + moves.b.fourth) * h;
        let opening = positive(register, gap - lesser::<S>(give * hover, allowance));
        let closing = opening * h.recip() - register.load(&bundle.curving);
        let depth = -gap - allowance - lesser::<S>(give, allowance * MOST_GIVE) * sag;
        let (is_impact, never) = (register.mask(impacts), register.splat(f64::INFINITY));
        (is_impact.select(never, closing), is_impact.select(-never, depth))
    }

    /// Removes, by position alone, the overlap that the coming drift will not.
    #[inline(always)]
    fn correct<S: Simd>(
        self,
        work: &mut Work,
        register: Register<S>,
        (bundle, seconds): (&Bundle, Option<&Seconds>),
        (ends, mut moves): (&Ends<S>, Ends<S>),
        depths: [S::f64s; 2],
    ) {
        let zero = register.splat(0.0);
        let first = Row::normal(register, bundle, &bundle.first);
        let mut excess =
            [(positive(register, first.speed(ends)) * self.h - depths[0]) * CORRECTION, zero];
        if let Some(Seconds { point, .. }) = seconds {
            let opening = positive(register, Row::normal(register, bundle, point).speed(ends));
            excess[1] = (opening * self.h - depths[1]) * CORRECTION;
        }
        let shifts = impulses(register, (bundle, seconds), [zero; 2], excess);
        first.apply_impulse(&mut moves, shifts[0]);
        if let Some(Seconds { point, .. }) = seconds {
            Row::normal(register, bundle, point).apply_impulse(&mut moves, shifts[1]);
        }
        moves.scatter(register, bundle, work.moved);
        // The shifts of two moving bodies cancel in the sum.
        let shift = shifts[0] + shifts[1];
        let net = ends.b.fourth.simd_gt(0.0).select(shift, zero)
            - ends.a.fourth.simd_gt(0.0).select(shift, zero);
        register.add(&mut work.sums[0], first.x * net);
        register.add(&mut work.sums[1], first.y * net);
    }
}

impl Pass for FirstSweep {
    #[inline(always)]
    fn fetch(self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_for_solving(bundle, seconds);
        fetch_points(bundle, seconds, |point| fetch(&point.gap));
        fetch(&bundle.allowance);
        fetch(&bundle.curving);
    }

    #[inline(always)]
    fn visit<S: Simd>(
        self,
        work: &mut Work,
        register: Register<S>,
        bundle: &mut Bundle,
        mut seconds: Option<&mut Seconds>,
        masks: &mut Masks,
    ) {
        let moves = Ends::gather(register, bundle, work.moved);
        let mut ends = Ends::gather(register, bundle, work.velocities);
        let (closing, depth) =
            self.closing_and_depth(register, (bundle, &bundle.first), &moves, masks.impacts[0]);
        register.store(&mut bundle.first.closing, closing);
        let mut depths = [depth, register.splat(0.0)];
        if let Some(Seconds { point, .. }) = seconds.as_deref_mut() {
            let (closing, depth) =
                self.closing_and_depth(register, (bundle, point), &moves, masks.impacts[1]);
            register.store(&mut point.closing, closing);
            depths[1] = depth;
        }
        if solve(register, (bundle, seconds.as_deref_mut(), masks), &mut ends).is_some() {
            ends.scatter(register, bundle, work.velocities);
        }
        if (depths[0].simd_gt(0.0) | depths[1].simd_gt(0.0)).any_true() {
            self.correct(work, register, (bundle, seconds.as_deref()), (&ends, moves), depths);
        }
    }
}

/// Its first sum is by how much the impulses changed.
#[derive(Clone, Copy)]
pub(in crate::sim::stepped) struct LaterSweep {
    /// A sweep back takes only the bundles with a load, and marks the bodies that bear it with a
    /// minus on their inverse mass. Bodies that fall side by side press on each other by rounding alone,
    /// so a load that changes a speed by less than this is none.
    pub least_load: Option<f64>,
}

impl Pass for LaterSweep {
    #[inline(always)]
    fn fetch(self, bundle: &Bundle, seconds: Option<&Seconds>) {
        fetch_for_solving(bundle, seconds);
    }

    #[inline(always)]
    fn skips(self, masks: &Masks) -> bool {
        self.least_load.is_some() && masks.loaded == 0
    }

    #[inline(always)]
    fn visit<S: Simd>(
        self,
        work: &mut Work,
        register: Register<S>,
        bundle: &mut Bundle,
        mut seconds: Option<&mut Seconds>,
        masks: &mut Masks,
    ) {
        let mut ends = Ends::gather(register, bundle, work.velocities);
        let marks = [ends.a.fourth, ends.b.fourth];
        (ends.a.fourth, ends.b.fourth) = (marks[0].abs(), marks[1].abs());
        let Some(change) = solve(register, (bundle, seconds.as_deref_mut(), masks), &mut ends)
        else {
            return;
        };
        register.add(&mut work.sums[0], change);
        let (least, point) = (self.least_load.unwrap_or(f64::INFINITY), &bundle.first);
        let mut bears = register.load(&point.impulse).simd_gt(register.load(&point.mass) * least);
        if let Some(Seconds { point, .. }) = seconds {
            bears |= register.load(&point.impulse).simd_gt(register.load(&point.mass) * least);
        }
        ends.a.fourth = bears.select(-ends.a.fourth, marks[0]);
        ends.b.fourth = bears.select(-ends.b.fourth, marks[1]);
        ends.scatter(register, bundle, work.velocities);
    }
}
