//! Vector operations that give the same bits at any width of register.

use fearless_simd::prelude::*;

/// The most numbers that a register holds, on any processor.
pub const LANES: usize = 8;

/// The numbers that a register holds on this one.
#[inline(always)]
pub fn width<S: Simd>() -> usize {
    <S::f64s as SimdBase<S>>::LEN
}

/// Unlike `max`, it treats zeros of either sign alike on every processor.
#[inline(always)]
pub fn greater<S: Simd>(a: S::f64s, b: S::f64s) -> S::f64s {
    a.simd_gt(b).select(a, b)
}

#[inline(always)]
pub fn lesser<S: Simd>(a: S::f64s, b: S::f64s) -> S::f64s {
    a.simd_lt(b).select(a, b)
}

/// The first numbers of some pairs, and the second ones.
#[inline(always)]
pub fn unzip<S: Simd>(simd: S, pairs: &[[f64; 2]; LANES]) -> [S::f64s; 2] {
    let (numbers, width) = (pairs.as_flattened(), width::<S>());
    S::f64s::from_slice(simd, &numbers[..width])
        .deinterleave(S::f64s::from_slice(simd, &numbers[width..2 * width]))
        .into()
}

/// The reverse of [`unzip`].
#[inline(always)]
pub fn zip<S: Simd>(firsts: S::f64s, seconds: S::f64s) -> [[f64; 2]; LANES] {
    let (mut pairs, width) = ([[0.0; 2]; LANES], width::<S>());
    let (low, high) = firsts.interleave(seconds);
    low.store_slice(&mut pairs.as_flattened_mut()[..width]);
    high.store_slice(&mut pairs.as_flattened_mut()[width..2 * width]);
    pairs
}
