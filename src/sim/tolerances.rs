//! The tolerances that the solvers share, each with its unit and its reason. The world's ε is not among them:
//! it decides relations and never motion. Those of the casts and the manifolds are in
//! [`crate::geometry::query::tolerances`].

use glam::DVec2;

use crate::geometry::extrema::largest;
use crate::geometry::query::tolerances::ROUNDING;

// ---- Rounding, for all solvers ----

/// A share of a body's size. It covers positions that were typed or turned far from where the
/// bodies meet, whose error is that of the larger numbers.
const PLACEMENT: f64 = 1e-12;

/// A length: surfaces this near are touching, and a path that sinks no deeper is a miss. `scale`
/// is the largest coordinate or size involved, and `size` that of the smaller body.
#[inline]
pub fn slop(scale: f64, size: f64) -> f64 {
    ROUNDING * scale + PLACEMENT * size
}

/// A speed: an approach below this, between bodies with these velocities, is only rounding.
#[inline]
pub fn speed_noise(a: DVec2, b: DVec2) -> f64 {
    ROUNDING * largest(a.abs() + b.abs())
}

/// A share of a body's size. With more [`slop`] than this, its impacts cannot be trusted.
pub const COARSE: f64 = 0.01;

/// The size by which a pair's tolerances are measured: the smaller of two inner radii. A segment
/// has none, and leaves it to the other body.
#[inline]
pub fn pair_size(a: f64, b: f64) -> f64 {
    let smaller = a.min(b);
    if smaller > 0.0 { smaller } else { a.max(b) }
}

/// A share of a segment's length. A path that passes this near an end crosses the segment, so that
/// rounding opens no crack at a joint.
pub const JOINT: f64 = 1e-9;

// ---- Keeping a body inside the arena ----

/// Pushes that go just as far as they must. One is enough for a circle.
pub const EXACT_PUSHES: usize = 8;
/// Later pushes go this many times as far, so that a body that barely fits is soon found room.
pub const CONFINING_OVERSHOOT: f64 = 1.9;
/// Pushes before giving up.
pub const CONFINING_PUSHES: usize = 400;

// ---- The books ----

/// A share of the energy in play: the error at which a run warns.
pub const SOLVER_ERROR: f64 = 0.01;

// ---- Impacts ----

/// A share of the fastest approach in one instant. Slower contacts are left out of it, so that
/// rounding cannot make one side of a symmetric scene take part and not the other.
pub const NEGLIGIBLE_APPROACH: f64 = 1e-11;
/// A share of the fastest approach. Lossy impacts that dwindle to this within an instant are an
/// inelastic collapse.
pub const COLLAPSE: f64 = 1e-8;
/// A share of a body's size. An impact that follows the last one within this distance is a rattle.
pub const RATTLE: f64 = 1e-4;
/// A share of a body's size. Bodies this near may be touching, and the grids allow for it.
pub const NEAR: f64 = 1e-6;
/// The neighbours and contacts that an ordinary event visits.
pub const WORK_PER_EVENT: u64 = 64;

/// Further impacts to allow before calling a wedge. A light body between a heavy one and a wall
/// rightly makes π·√ratio of them.
pub fn squeeze_allowance(mass_ratio: f64) -> u32 {
    (8.0 * (mass_ratio.sqrt() - 1.0)).min(1e8) as u32
}

// ---- Lasting contact ----

/// A length. Surfaces in lasting contact are within this of each other, give or take the error of a
/// step, and the other tolerances of `stepped` derive from it. Three of it read as touching at the
/// default ε.
const CONTACT_SLOP: f64 = 3e-5;
/// A share of the smaller inner radius, which limits that slop for small bodies.
const CONTACT_SLOP_SHARE: f64 = 3e-4;

/// The slop of lasting contact where the smaller inner radius is `size`. It is never less than the
/// rounding of coordinates as large as `scale`.
#[inline]
pub fn contact_slop(scale: f64, size: f64) -> f64 {
    CONTACT_SLOP.min(CONTACT_SLOP_SHARE * size).max(16.0 * slop(scale, size))
}

/// With more near pairs than this, bodies are heaped, and a fixed-step solver lets them pass
/// through each other.
pub fn most_pairs(bodies: usize) -> usize {
    200_000 + 24 * bodies
}
