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
/// Radians. A normal this close to that of a side comes from the side, and not from a corner.
pub const SIDE_NORMAL: f64 = 1e-9;
/// A multiple of a manifold's duration. A near miss is followed this far ahead, so that the
/// duration cannot end just short of a corner.
pub const LOOK_AHEAD: f64 = 2.0;
/// A share of the slop. A pair that moves less than this in the duration is taken where it is.
pub const CREEP: f64 = 0.5;
/// A share of the slop. A round outline that would sink deeper than this is taken to hit. The full
/// slop would hide the whole rise of a short segment in a gentle curve.
pub const ROUND_GRAZE: f64 = 0.075;
/// A share of the slop, by which a side of the second shape must be clearer than one of the first
/// to be chosen. A resting pair with near-parallel sides then keeps to one of them.
pub const AXIS_BIAS: f64 = 0.05;
/// The cosine of the angle within which two sides count as nearly parallel.
pub const NEARLY_PARALLEL: f64 = 0.999;
/// The cosine of the angle within which a side of a fixed shape holds up what touches it.
pub const ROUGHLY_PARALLEL: f64 = 0.9;
/// A share of a pair's size. The normal of an impact between sharp shapes is taken this far before
/// it, where it is still plain which side of a segment the other shape is on.
pub const STANDOFF: f64 = 1e-9;
