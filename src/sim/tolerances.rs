//! Every tolerance of the solvers, with its unit and its reason. The world's ε is not among them:
//! it decides relations and never motion. Those of the casts and the manifolds are in
//! [`crate::geometry::query::tolerances`].

use glam::DVec2;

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
    ROUNDING * (a.abs() + b.abs()).max_element()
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

// ---- Simultaneous impacts ----

/// The iteration stops when its squared residual has fallen by this factor.
pub const CONVERGED_RESIDUAL: f64 = 1e-28;
/// With a larger share of the squared residual left at the end, the answer is only approximate.
pub const ACCEPTABLE_RESIDUAL: f64 = 1e-12;
/// Relative to the diagonal. A direction with less curvature than this comes of a redundant contact.
pub const FLAT_CURVATURE: f64 = 1e-24;
/// Iterations for one group of contacts.
pub const IMPACT_ITERATIONS: usize = 2000;
/// Iterations times contacts, for one group.
pub const IMPACT_WORK: usize = 4_000_000;

// ---- The exact solver ----

/// A share of the fastest approach in one instant. Slower contacts are left out of it, so that
/// rounding cannot make one side of a symmetric scene take part and not the other.
pub const NEGLIGIBLE_APPROACH: f64 = 1e-11;
/// A share of the fastest approach. Lossy impacts that dwindle to this within an instant are an
/// inelastic collapse.
pub const COLLAPSE: f64 = 1e-8;
/// Shares of a body's size. An elastic or a lossy bounce that rises no higher has come to rest.
pub const ELASTIC_REST: f64 = 1e-9;
pub const LOSSY_REST: f64 = 1e-6;
/// A share of a body's size. An impact that follows the last one within this distance is a rattle.
pub const RATTLE: f64 = 1e-4;
/// Rattles in a row that mean a collapse in a lossy world, and a wedge in an elastic one.
pub const LOSSY_RATTLES: u32 = 500;
pub const ELASTIC_RATTLES: u32 = 500_000;
/// Impacts within one instant that mean a wedge: a base, and so many for each contact.
pub const CLUSTER_IMPACTS: u64 = 20_000;
pub const CLUSTER_IMPACTS_PER_CONTACT: u64 = 400;
/// The contacts that solving an instant's impacts may visit, beyond a few for each impact.
pub const CLUSTER_WORK: u64 = 50_000_000;
/// Events at one reading of the clock that mean it has stalled: a base, and so many for each body.
pub const STALLED_EVENTS: usize = 100_000;
pub const STALLED_EVENTS_PER_BODY: usize = 64;
/// A share of a body's size. Bodies this near may be touching, and the grids allow for it.
pub const NEAR: f64 = 1e-6;

/// Further impacts to allow before calling a wedge. A light body between a heavy one and a wall
/// rightly makes π·√ratio of them.
pub fn squeeze_allowance(mass_ratio: f64) -> u32 {
    (8.0 * mass_ratio.sqrt()).min(1e8) as u32
}

// ---- The stepped solver ----

/// A share of the smaller body's inner radius: the furthest a near pair may close in one slice of
/// a step. No centre can then cross a surface unseen.
pub const SLICE_TRAVEL: f64 = 1.0;
/// Radians: the furthest a body near anything may turn in one slice, as contacts are linear. It also
/// limits how far round the arena a body near its wall may go.
pub const SLICE_TURN: f64 = 0.25;
/// A share of a body's inner radius. Less room than this in the arena shortens its slices no further.
pub const LEAST_ROOM: f64 = 0.1;
/// The bodies and contacts that the slices of one step may visit, past which the step stops slicing and warns.
pub const SLICE_WORK: usize = 2_000_000;
/// The most slices that what is left of a step is cut into, so that each still moves the clock.
pub const MOST_SLICES: f64 = 1e14;
/// A sum of speeds and moves that no world within the limits reaches, and whose energy is finite.
pub const RUNAWAY: f64 = 1e80;
/// A share of the smaller inner radius. A path that cuts a corner by less is a miss, which is what
/// keeps seams between tiles from snagging.
pub const GRAZE: f64 = 2e-3;
/// A length: the overlap that resting contacts are allowed, so that they stay closed. It reads as
/// touching at the default ε.
const REST_OVERLAP: f64 = 2e-5;
/// A share of the smaller inner radius, which limits that overlap for small bodies.
const REST_OVERLAP_SHARE: f64 = 1e-4;

/// A length: the overlap that is left alone where the smaller inner radius is `size`.
#[inline]
pub fn rest_overlap(size: f64) -> f64 {
    REST_OVERLAP.min(REST_OVERLAP_SHARE * size)
}

/// The share of an overlap that one sub-step removes.
pub const CORRECTION: f64 = 0.9;
/// A share of the speed that gravity adds along a contact's normal in a step. A contact that
/// approaches more slowly rests instead of bouncing.
pub const RESTING_SPEED: f64 = 0.5;
/// The same for the speed that gravity adds in any direction, which covers upright contacts.
pub const SIDEWAYS_RESTING_SPEED: f64 = 1e-3;
/// The same where there is no restitution, and so nothing to lose by resting.
pub const INELASTIC_RESTING_SPEED: f64 = 3.0;
/// A share of the fastest approach in a sub-step, below which a chain of bounces is left to the
/// contact solver.
pub const SPENT_BOUNCE: f64 = 1e-9;
/// The same where there is no restitution, which the contact solver can finish without loss.
pub const SPENT_THUD: f64 = 0.05;
/// The contacts that the bounces of one sub-step may visit: a base, and so many for each contact.
pub const SUBSTEP_WORK: u64 = 20_000;
pub const SUBSTEP_WORK_PER_CONTACT: u64 = 8;
/// A share of the sum of the impulses. A small scene takes extra sweeps over its contacts until
/// they change by less than this.
pub const SWEEP_TOLERANCE: f64 = 1e-7;
/// The contacts that the extra sweeps of one sub-step may visit.
pub const SWEEP_WORK: usize = 1500;
pub const MOST_SWEEPS: usize = 64;
/// A share for each step: how far a contact's impulse is drawn toward its recent mean.
pub const IMPULSE_DAMPING: f64 = 0.12;
/// A share for each step: how far that mean follows the impulse.
pub const MEAN_IMPULSE_RATE: f64 = 0.1;
/// With more contacts than this, a pair that barely moves keeps its contacts from slice to slice.
pub const RECYCLING_CONTACTS: usize = 8_000;
/// A share of the smaller inner radius: how far such a pair may move. Its gaps are then off by the
/// square of this.
pub const RECYCLING_DRIFT: f64 = 5e-3;
/// The cosine of the angle within which two fixed surfaces under one body are one surface.
pub const SAME_SURFACE: f64 = 1.0 - 1e-12;
/// The cosine of the angle by which a contact's normal may turn and still keep its impulses.
pub const SAME_CONTACT: f64 = 0.9;
/// The least determinant, as a share of the greatest possible, at which the two contacts of a pair
/// count as two.
pub const INDEPENDENT: f64 = 1e-5;
/// A share of the inner radius, by which a body's fat AABB is larger than it needs to be.
pub const AABB_MARGIN: f64 = 0.15;
/// Pairs for each body, past which a heap that could not be moved apart passes through itself.
pub const MOST_PAIRS_PER_BODY: usize = 200;
