//! Eight numbers side by side, and moving them in and out of vector registers.
//!
//! A register holds two, four or eight, by the processor. Code that is written for one [`Register`]
//! runs on each in turn. Every lane gets the same additions and multiplications at any width, and
//! none is fused, so the results are the same bits.

use std::ops::{Deref, DerefMut};

use fearless_simd::f64x4;
use fearless_simd::prelude::*;

use super::bodies::Delta;

pub(super) const LANES: usize = 8;

/// One cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Lanes([f64; LANES]);

impl Deref for Lanes {
    type Target = [f64; LANES];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Lanes {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn lanes_of(mut mask: u8) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then_some(mask.trailing_zeros() as usize % LANES);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// A [`Delta`] in each lane.
#[derive(Clone, Copy)]
pub(super) struct WideDelta<S: Simd> {
    pub x: S::f64s,
    pub y: S::f64s,
    pub angular: S::f64s,
    pub fourth: S::f64s,
}

/// The run of lanes that fills one register.
#[derive(Clone, Copy)]
pub(super) struct Register<S: Simd> {
    simd: S,
    first_lane: usize,
}

impl<S: Simd> Register<S> {
    const WIDTH: usize = <S::f64s as SimdBase<S>>::LEN;
    /// How many of them cover the lanes.
    pub const COUNT: usize = LANES / Self::WIDTH;

    #[inline(always)]
    pub fn new(simd: S, number: usize) -> Self {
        Self { simd, first_lane: number * Self::WIDTH }
    }

    #[inline(always)]
    pub fn splat(self, value: f64) -> S::f64s {
        S::f64s::splat(self.simd, value)
    }

    #[inline(always)]
    pub fn load(self, lanes: &Lanes) -> S::f64s {
        S::f64s::from_slice(self.simd, &lanes[self.first_lane..][..Self::WIDTH])
    }

    #[inline(always)]
    pub fn store(self, lanes: &mut Lanes, values: S::f64s) {
        values.store_slice(&mut lanes[self.first_lane..][..Self::WIDTH]);
    }

    #[inline(always)]
    pub fn add(self, sums: &mut Lanes, terms: S::f64s) {
        self.store(sums, self.load(sums) + terms);
    }

    /// This register's part of a mask that has a bit for every lane.
    #[inline(always)]
    pub fn mask(self, bits: u8) -> S::mask64s {
        S::mask64s::from_bitmask(self.simd, u64::from(bits >> self.first_lane))
    }

    #[inline(always)]
    pub fn bits(self, mask: S::mask64s) -> u8 {
        (mask.to_bitmask() as u8) << self.first_lane
    }

    #[inline(always)]
    pub fn every_bit(self) -> u8 {
        (u8::MAX >> (LANES - Self::WIDTH)) << self.first_lane
    }

    /// Fetches each lane's body whole, and transposes them.
    #[inline(always)]
    pub fn gather(self, bodies: &[Delta], indices: &[u32; LANES]) -> WideDelta<S> {
        let mut rows = [[0.0; 4]; LANES];
        for lane in 0..Self::WIDTH {
            let body = &bodies[indices[self.first_lane + lane] as usize];
            f64x4::from_slice(self.simd, &body.0).store_slice(&mut rows[lane]);
        }
        let (rows, width) = (rows.as_flattened(), Self::WIDTH);
        let first = S::f64s::from_slice(self.simd, &rows[..width]);
        let second = S::f64s::from_slice(self.simd, &rows[width..2 * width]);
        let third = S::f64s::from_slice(self.simd, &rows[2 * width..3 * width]);
        let last = S::f64s::from_slice(self.simd, &rows[3 * width..4 * width]);
        let (low, high) = (first.deinterleave(second), third.deinterleave(last));
        let ((x, angular), (y, fourth)) = (low.0.deinterleave(high.0), low.1.deinterleave(high.1));
        WideDelta { x, y, angular, fourth }
    }

    /// The reverse of [`Register::gather`].
    #[inline(always)]
    pub fn scatter(self, bodies: &mut [Delta], indices: &[u32; LANES], wide: WideDelta<S>) {
        let (even, odd) = (wide.x.interleave(wide.angular), wide.y.interleave(wide.fourth));
        let (low, high) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        let (mut rows, width) = ([[0.0; 4]; LANES], Self::WIDTH);
        low.0.store_slice(&mut rows.as_flattened_mut()[..width]);
        low.1.store_slice(&mut rows.as_flattened_mut()[width..2 * width]);
        high.0.store_slice(&mut rows.as_flattened_mut()[2 * width..3 * width]);
        high.1.store_slice(&mut rows.as_flattened_mut()[3 * width..4 * width]);
        for lane in 0..Self::WIDTH {
            let body = &mut bodies[indices[self.first_lane + lane] as usize];
            f64x4::from_slice(self.simd, &rows[lane]).store_slice(&mut body.0);
        }
    }
}
