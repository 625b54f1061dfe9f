//! The tolerances of the casts and the manifolds, each with its unit and its reason.
//!
//! The main one is the caller's: the [`slop`](super::RelativeMotion::slop), within which surfaces
//! count as touching. Most of those here are shares of it.

/// Relative. The error that a coordinate or a velocity gathers from a handful of operations.
pub const ROUNDING: f64 = 16.0 * f64::EPSILON;
/// Seconds. Touching shapes that would sink by the slop within this time collide at once.
pub const PROMPT: f64 = 1e-6;
/// The strides that one search for a hit between turning shapes may take, before it reports how far
/// it has got.
pub const STRIDES: usize = 24;
/// Radians. Two normals this close are one normal. A corner within a slop of a circle can be off by
/// the root of the slop.
pub const SAME_NORMAL: f64 = 1e-5;
/// The cosine of the angle within which two sides face each other.
pub const ROUGHLY_PARALLEL: f64 = 0.9;
/// A share of a pair's size. The normal of an impact between sharp shapes is taken this far before
/// it, where it is still plain which side of a segment the other shape is on.
pub const STANDOFF: f64 = 1e-9;
