//! The greater and the lesser of two floats, for the solvers' inner loops.
//!
//! Each is one instruction, where `f64::max` and `f64::min` take several to care for NaN. These give
//! the second number if either is NaN.

use glam::DVec2;

#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// The greater magnitude of a vector's two parts.
#[inline(always)]
pub(crate) fn largest(vector: DVec2) -> f64 {
    greater(vector.x.abs(), vector.y.abs())
}
