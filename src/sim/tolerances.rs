//! Every tolerance of the solvers, with its unit and its reason. The world's ε is not among them:
//! it decides relations and never motion.

use glam::DVec2;

// ---- Rounding, for all solvers ----

/// Relative. The error that a coordinate or a velocity gathers from a handful of operations.
const ROUNDING: f64 = 16.0 * f64::EPSILON;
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

// ---- Parting overlapped bodies ----

/// Each push goes this much further than it must, which settles a crowd in far fewer passes.
pub const PARTING_OVERSHOOT: f64 = 1.3;
/// Passes over one list of pairs, between searches for new pairs.
pub const PARTING_PASSES: usize = 8;
/// Pair and body visits before parting gives up: a few seconds at most.
pub const PARTING_WORK: usize = 40_000_000;
/// Parting gives up when the total overlap has not fallen to this share in this many searches.
pub const PARTING_PROGRESS: (f64, usize) = (0.95, 24);
/// Searches for pairs before parting gives up.
pub const PARTING_ROUNDS: usize = 600;

// ---- The exact solver ----

/// Seconds. Touching bodies that would sink by a [`slop`] within this time collide at once.
pub const PROMPT: f64 = 1e-6;
/// A share of the fastest approach in one instant. Slower contacts are left out of it, so that
/// rounding cannot make one side of a symmetric scene take part and not the other.
pub const NEGLIGIBLE_APPROACH: f64 = 1e-11;
/// A share of the fastest approach. Lossy impacts that dwindle to this within an instant are an
/// inelastic collapse.
pub const COLLAPSE: f64 = 1e-8;
/// Radians. Two fixed surfaces that a body touches with normals this close are one surface. A
/// corner within a slop of a circle can be off by the root of the slop.
pub const SAME_NORMAL: f64 = 1e-5;
/// Shares of a body's size. An elastic or a lossy bounce that rises no higher has come to rest.
pub const ELASTIC_REST: f64 = 1e-9;
pub const LOSSY_REST: f64 = 1e-6;
/// A share of a body's size. An impact that follows the last one within this distance is a rattle.
pub const RATTLE: f64 = 1e-4;
/// Rattles in a row that mean a collapse in a lossy world, and a wedge in an elastic one.
pub const LOSSY_RATTLES: u32 = 500;
pub const ELASTIC_RATTLES: u32 = 500_000;
/// Impacts within one instant that mean a wedge: a base, and so many for each contact.
pub const INSTANT_IMPACTS: (u64, u64) = (20_000, 400);
/// The contacts that solving an instant's impacts may visit, beyond a few for each impact.
pub const INSTANT_WORK: u64 = 50_000_000;

/// Further impacts to allow before calling a wedge. A light body between a heavy one and a wall
/// rightly makes π·√ratio of them.
pub fn squeeze_allowance(mass_ratio: f64) -> u32 {
    (8.0 * mass_ratio.sqrt()).min(1e8) as u32
}

// ---- The stepped solver ----

/// A share of the smaller body's inner radius: the furthest a near pair may close in one slice of
/// a step. No centre can then cross a surface unseen.
pub const SLICE_TRAVEL: f64 = 1.0;
/// Radians: the furthest a rectangle near anything may turn in one slice, as contacts are linear.
pub const SLICE_TURN: f64 = 0.25;
/// The bodies and contacts that the slices of one step may visit, past which the step stops slicing and warns.
pub const SLICE_WORK: usize = 2_000_000;
/// The most slices that what is left of a step is cut into, so that each still moves the clock.
pub const MOST_SLICES: f64 = 1e14;
/// A sum of speeds and moves that no world within the limits reaches, and whose energy is finite.
pub const RUNAWAY: f64 = 1e80;
/// A share of the smaller inner radius. A path that cuts a corner by less is a miss, which is what
/// keeps seams between tiles from snagging.
pub const GRAZE: f64 = 2e-3;
/// The overlap that resting contacts are allowed, so that they stay closed: the lesser of a length
/// that reads as touching at the default ε, and a share of the smaller inner radius.
pub const REST_OVERLAP: (f64, f64) = (2e-5, 1e-4);
/// The share of an overlap that one sub-step removes.
pub const CORRECTION: f64 = 0.9;
/// Shares of the speed that gravity adds in a step. A contact that approaches more slowly rests
/// instead of bouncing: the first for gravity along its normal, the second in any direction, and
/// the third where there is no restitution.
pub const RESTING_SPEED: (f64, f64, f64) = (0.5, 1e-3, 3.0);
/// A share of the fastest approach in a sub-step, below which a chain of bounces is left to the
/// contact solver.
pub const SPENT_BOUNCE: f64 = 1e-9;
/// The same where there is no restitution, which the contact solver can finish without loss.
pub const SPENT_THUD: f64 = 0.05;
/// The contacts that the bounces of one sub-step may visit: a base, and so many for each contact.
pub const SUBSTEP_WORK: (u64, u64) = (20_000, 8);
/// A small scene takes more sweeps, until its impulses change by less than this share of their sum,
/// or it has visited so many contacts in the sub-step, or taken so many sweeps.
pub const SWEEPS: (f64, usize, usize) = (1e-7, 1500, 64);
/// Shares for each step: how far a contact's impulse is drawn toward its recent mean, and how far
/// that mean follows it.
pub const SETTLING: (f64, f64) = (0.12, 0.1);
/// With more contacts than this, a pair keeps its contacts from slice to slice until it has moved by
/// this share of the smaller inner radius. Their gaps are then off by its square.
pub const RECYCLING: (usize, f64) = (8_000, 5e-3);
