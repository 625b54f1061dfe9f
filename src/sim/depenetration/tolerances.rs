//! The tolerances and limits of depenetration, each with its unit and its reason.

// ---- Pushing pairs apart ----

/// Each push goes this much further than it must, which settles a crowd in far fewer passes.
pub const OVERSHOOT: f64 = 1.3;
/// A share of the smaller inner radius, for each search so far: the gap that a push aims to leave.
pub const CLEARANCE: f64 = 1e-6;
/// A share of the smaller inner radius. `stepped` takes out an overlap up to this without a jolt, so
/// it is left as it lies.
pub const SETTLED_OVERLAP: f64 = 4e-3;
/// Passes over one list of pairs, between searches for new pairs.
pub const PASSES: usize = 8;

// ---- Giving up ----

/// Searches for pairs.
pub const ROUNDS: usize = 600;
/// The total overlap has to fall to this share of itself within [`PATIENCE`] searches.
pub const PROGRESS: f64 = 0.95;
pub const PATIENCE: usize = 24;
/// Pair and body visits: a base, which takes a few seconds, and so many for each body.
pub const WORK: usize = 40_000_000;
pub const WORK_PER_BODY: usize = 400;
/// Pair and body visits where the bodies have more area than the room. They only even the overlaps out.
pub const OVERFULL_WORK: usize = 2_000;
pub const OVERFULL_WORK_PER_BODY: usize = 50;
/// The visits that a search for pairs counts as, for each body.
pub const SEARCH_WORK: usize = 8;
/// The longest list of pairs: a base, and so many for each body. A tight packing has 4 for each.
pub const MOST_PAIRS: usize = 1_000_000;
pub const MOST_PAIRS_PER_BODY: usize = 12;

// ---- Spreading a heap ----

/// Up to so many buried bodies are left to the pushes, which move them least.
pub const FEW_BURIED: usize = 64;
/// The boxes over a body's centroid that are tried for one that buries it.
pub const BURIAL_TRIALS: usize = 32;
/// The share of the free area that spread bodies fill, where there is room. Pushes soon settle that.
pub const SPREAD_DENSITY: f64 = 0.5;
/// The factor by which the search for that room widens.
pub const WIDENING: f64 = 1.25;
/// A body that is this many times as wide as the spread ones is an obstacle, and not one of the crowd.
pub const OBSTACLE_SIZE: f64 = 4.0;
/// The least and the most points along each side of a region, by which its free area is measured.
pub const AREA_SAMPLES: [usize; 2] = [3, 48];

// ---- Pushing by hand ----

/// A share of the smaller inner radius: the overlap that a push may leave.
pub const PUSH_OVERLAP: f64 = 2e-3;
/// The searches that a push by hand may take for each stride, before it counts as blocked.
pub const PUSH_ROUNDS: usize = 12;
/// The strides of one push.
pub const PUSH_STRIDES: usize = 48;
/// A share of the thinnest body's inner radius: one stride, which then takes the hand past no centroid.
pub const PUSH_STRIDE: f64 = 0.8;
/// A share of the held body's size, below which a stride is not cut for the sake of thin bodies.
pub const LEAST_PUSH_STRIDE: f64 = 0.125;
/// A share of a stride. A blocked stride is halved until it is this short.
pub const FINEST_PUSH_STRIDE: f64 = 1.0 / 64.0;
/// The bodies nearest to the hand that one push takes account of.
pub const MOST_PUSHED: usize = 1500;
/// Pair and body visits in one push, which must end within a frame or two.
pub const PUSH_WORK: usize = 400_000;

// ---- Joints ----

/// The times that bodies may be parted, and then have their joints brought together again.
pub const JOINT_ROUNDS: usize = 100;
/// Visits to joints, in bringing them together once.
pub const ASSEMBLY_WORK: usize = 1_000_000;
/// A share of the slop of lasting contact. A joint that is off by less holds, and a move that is
/// smaller makes no overlap that matters.
pub const ASSEMBLED: f64 = 0.1;
