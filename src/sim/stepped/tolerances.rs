//! The tolerances of lasting contact, each with its unit and its reason. A *slop* is a pair's
//! [`contact_slop`](crate::sim::tolerances::contact_slop), and a body's *size* is its inner radius.

// ---- How well contacts are solved ----

/// A share of the island's fastest speed. A contact's error of speed stays below this, as well as below
/// a slop in a step, so that slow motion is as accurate as fast.
pub const SPEED_ERROR: f64 = 1e-3;
/// Slops in `dt`. However slow an island is, a speed below this is not resolved.
pub const LEAST_SPEED: f64 = 1e-2;
/// A share of the speed that gravity gives in a step. Bodies that start still, and whose contacts
/// leave them less than this, are in balance.
pub const BALANCE: f64 = 1e-9;
/// A share of the sum of Coulomb's bounds on friction, by which the friction that is found may be off.
pub const FRICTION_ERROR: f64 = 0.05;
/// Slops. A step is solved again about its own end until no gap is further than this from its aim.
pub const GAP_ERROR: f64 = 1.5;
/// Slops. No step may leave a pair deeper than this.
pub const DEEPEST: f64 = 3.0;
/// Slops. A round body that moves may sink this far onto a corner, which is further than onto a side.
pub const SEAM: f64 = 1.5;
/// Slops. A step is solved again until no joint is further than this from its aim. A larger error would
/// show in the energy of a swing.
pub const JOINT_ERROR: f64 = 1e-3;
/// A share of the island's kinetic energy. A step that adds more is not trusted.
pub const ENERGY_GAIN: f64 = 2e-4;
/// A share of the smaller size. A deeper overlap had no room to part, and is only kept from growing.
pub const JAMMED: f64 = 0.1;

// ---- How long a step is ----

/// A share of the smaller size. No pair would sink in deeper than this in a step even with no
/// contact to stop it, so no centroid can get past a surface.
pub const TRAVEL: f64 = 0.8;
/// A share of a body's size. It looks this much further than it expects to go.
pub const SKIN: f64 = 0.25;
/// Radians that a loaded contact may turn in a step. The smaller limit holds if all of the island's
/// kinetic energy goes through the contact, and it grows toward the larger as less does. The error of
/// energy goes as the square of the turn.
pub const TURN: [f64; 2] = [0.03, 0.3];
/// A share of the island's kinetic energy. A step ends at a hit, or at the end of a slide, that
/// holds this much. Lesser ones are taken together, and may be early by a step.
pub const TIMED_SHARE: f64 = 0.25;
/// Radians of an oscillation in a step: of a swing or a spring. The energy then wavers by
/// a quarter of its square.
pub const FINE_PHASE: f64 = 0.005;
/// Radians of a soft hit in a step; its errors cancel between its two halves. The smaller limit holds if
/// the hit has all of its island's energy, and it grows toward the larger as the hit has less.
pub const SOFT_PHASE: [f64; 2] = [0.015, 0.15];
/// Radians in a step of the fastest oscillation that there could be, if it holds no energy. Past 2 the
/// oscillation would grow.
pub const STABLE_PHASE: f64 = 0.5;

// ---- Rest ----

/// A multiple of √(size/g), which makes it half a second for a ball 1 m across. An island whose
/// bodies have each kept within a slop of one place for this long is at rest.
pub const REST_DELAY: f64 = 2.25;
