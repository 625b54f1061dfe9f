//! Every tolerance of the solvers, with its unit and its reason. The world's ε is not among them:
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

// ---- Simultaneous impacts ----

/// How well a group of contacts is solved. Of each two figures, the iteration stops at the first,
/// and the answer counts as only approximate if it ends above the second.
#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    /// The share of the squared residual that is left.
    pub residual: [f64; 2],
    /// A share of the sum of the impulses: how far the bounds on friction still move.
    pub friction: [f64; 2],
}
pub const TO_ROUNDING: Accuracy = Accuracy { residual: [1e-28, 1e-12], friction: [1e-14, 1e-6] };
/// What `stepped` asks of a group of more than [`SMALL_GROUP`] contacts.
pub const ROUGHLY: Accuracy = Accuracy { residual: [1e-6, 1e-4], friction: [3e-3, 1e-2] };
pub const SMALL_GROUP: usize = 8;
/// Relative to the diagonal. A direction with less curvature than this comes of a redundant contact.
pub const FLAT_CURVATURE: f64 = 1e-24;
/// Iterations for one group of contacts.
pub const IMPACT_ITERATIONS: usize = 2000;
/// Iterations times contacts, for one group.
pub const IMPACT_WORK: u64 = 4_000_000;
/// The times that the bounds on friction may be taken afresh, and how many of those go all the way.
pub const FRICTION_ROUNDS: usize = 200;
pub const PLAIN_FRICTION_ROUNDS: usize = 8;

// ---- The books ----

/// A share of the energy in play: the error at which a run warns.
pub const SOLVER_ERROR: f64 = 0.01;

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
/// A multiple of [`speed_noise`]. A pair that leaves a bounce faster than this is surely flying apart.
pub const PARTED: f64 = 1e6;
/// A share of a body's size. Bodies this near may be touching, and the grids allow for it.
pub const NEAR: f64 = 1e-6;

/// Degrees. Beyond this, an angle is reported without its whole turns.
pub const MOST_WINDING: f64 = 1e9;
/// The neighbours and contacts that an ordinary event visits.
pub const WORK_PER_EVENT: u64 = 64;
/// A share of the fastest approach in an instant. A spin that moves the rim more slowly is rounding.
pub const SPIN_NOISE: f64 = 1e-13;
/// A multiple of the speed of the lowest bounce. A body that is slower may be put to rest.
pub const SETTLING: f64 = 30.0;
/// A share of a trial fall. A body that its contacts slow to less than this is in balance.
pub const BALANCE: f64 = 1e-9;
/// The contacts that may be visited to find how a large stack bears its weight.
pub const BALANCE_VISITS: usize = 20_000_000;
/// The same for one body on its supports.
pub const LONE_BALANCE_VISITS: usize = 20_000;
/// The sine of the angle within which a surface is upright, and bears no weight at the start.
pub const UPRIGHT: f64 = 0.01;
/// The times that the test of balance is made again, without the bodies that failed it.
pub const BALANCE_ROUNDS: usize = 3;
/// So many rattles in a row, at less than this share of the rims' speed, mean that spin is
/// pressing two bodies together.
pub const SLIDING_RATTLES: u32 = 64;
pub const SLIDING_APPROACH: f64 = 1e-4;

/// Further impacts to allow before calling a wedge. A light body between a heavy one and a wall
/// rightly makes π·√ratio of them.
pub fn squeeze_allowance(mass_ratio: f64) -> u32 {
    (8.0 * mass_ratio.sqrt()).min(1e8) as u32
}

// ---- The stepped solver ----

/// A share of the least inner radius, which g·h² stays below where that can be afforded, and the
/// share at which a run warns. h is the length of a sub-step.
pub const SUBSTEP_SAG: f64 = 1e-3;
pub const COARSEST_SAG: f64 = 0.1;
/// Radians. The same for how far a lasting contact turns in a sub-step.
pub const SUBSTEP_TURN: f64 = 0.03;
pub const COARSEST_TURN: f64 = 0.5;
/// The bodies and contacts that a step may visit in sub-steps beyond the usual number.
pub const SUBSTEP_VISITS: usize = 20_000;
/// A share of a body's inner radius. Less room than this in the arena shortens sub-steps no further.
pub const LEAST_ROOM: f64 = 0.1;
/// A share of a body's inner radius: the furthest that it looks for contacts which are not closing.
pub const LOOK_AROUND: f64 = 0.5;
/// A share of a body's inner radius. A supported body that goes further in a sub-step could outrun
/// its contacts, so its path is searched for impacts.
pub const ALERT_TRAVEL: f64 = 0.1;
/// The neighbours and contacts that the impacts of a step may visit: a base, and so many for each
/// body in each sub-step.
pub const STEP_WORK: u64 = 50_000_000;
/// The base once a run has passed that, so that it goes on at a usable speed.
pub const HURRIED_STEP_WORK: u64 = STEP_WORK / 25;
pub const STEP_WORK_PER_BODY: u64 = 1_000;
/// A share of the smaller inner radius. Bodies that found no room and overlap by more are tangled.
pub const TANGLED_OVERLAP: f64 = 0.01;
/// A scene is a jumble if more bodies than this are tangled, and more than one in this many.
pub const JUMBLED: usize = 8;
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

/// Shares of a contact's give, which is how far its impulse would part its two bodies in a sub-step.
///
/// A deep pile's impulses are far from solved in one sub-step, and its contacts open and close a
/// little. If each were drawn shut at once, the pile would shake itself for ever. So a contact may
/// hover by the first share, up to the resting overlap. In a scene that is too large to have its
/// overlaps taken out, it may also sag by the second.
pub const HOVER: f64 = 0.1;
pub const SAG: f64 = 1.0;
/// A multiple of the resting overlap: the most give that counts.
pub const MOST_GIVE: f64 = 1000.0;
/// The share of an overlap that one sub-step removes.
pub const CORRECTION: f64 = 0.9;
/// Multiples of g·h along a normal. A slower approach is lasting contact, for a supported body and
/// for an elastic one in flight.
pub const RESTING: f64 = 2.0;
pub const FREE_RESTING: f64 = 0.25;
/// Multiples of g·h that are added in any direction for a supported body: always, and for each
/// unit of (1 − e)², since there is then less to lose by resting.
pub const SIDEWAYS_RESTING: f64 = 0.01;
pub const LOSSY_RESTING: f64 = 2.0;
/// The same where both bodies are in a stack.
pub const STACKED_RESTING: f64 = 4.0;
/// What is added to [`LOSSY_RESTING`] for each unit of a body's agitation above [`CALM`]. One hit leaves a
/// body calm.
pub const AGITATED_RESTING: f64 = 200.0;
pub const CALM: f64 = 0.06;
/// The share by which each sub-step moves a body's agitation.
pub const AGITATION_RATE: f64 = 0.03;
/// Seconds. With little or no gravity, an approach is lasting if it would take this long, or a
/// sub-step if that is longer, to sink in by the resting overlap.
pub const CREEP_TIME: f64 = 1.0 / 720.0;
/// In a cluster of up to so many contacts, a hit that is so many times as fast as a lasting
/// approach is followed down to speeds that many times as slow.
pub const SMALL_CLUSTER: usize = 64;
pub const HARD_HIT: f64 = 32.0;
/// The contact solver takes approaches this many times as fast as those that impacts let pass, so
/// that none falls between the two.
pub const CLAIM_MARGIN: f64 = 1.25;
/// A multiple of the speed at which a chord of the arena meets the wall. It is no impact.
pub const CURVING_SLACK: f64 = 4.0;
/// A multiple of the resting overlap. A supported body slips past a corner that it cuts by less.
pub const SEAM: f64 = 5.0;
/// Rattles in a row, within one sub-step, that mean a body is being pressed against something.
pub const SUBSTEP_RATTLES: u32 = 16;
/// A share of the fastest approach in an instant, for each unit of (1 − e)². What is left of a lossy
/// chain of bounces below this is finished by the contact solver.
pub const SPENT_BOUNCE: f64 = 0.01;
/// A share of a body's inner radius: the most that such a remainder may sink in within a sub-step.
pub const MOST_SINKING: f64 = 2e-3;
/// Scenes with up to this many bodies have their overlaps taken out at the end of each step.
pub const PROJECTED_BODIES: usize = 4_000;
/// Multiples of the resting overlap. One between the first and the last is cut to the second.
pub const PROJECTED_OVERLAP: f64 = 4.5;
pub const LEFT_OVERLAP: f64 = 3.5;
pub const TANGLED_ALLOWANCES: f64 = 1e5;
/// The contacts that this may visit, in each of the rounds for which contacts are found.
pub const PROJECTION_VISITS: [usize; 4] = [4_000_000, 1_000_000, 500_000, 500_000];
/// How readily that turns a body, as a share of what its inertia gives. Tall stacks that bend
/// freely take far more sweeps.
pub const PROJECTED_TURNING: f64 = 0.1;
/// A scene that needs so many sweeps for it gets the most sub-steps, for so many steps.
pub const STRAINED_SWEEPS: usize = 150;
pub const STRAINED_STEPS: u32 = 30;
/// A share of g·h. A contact that changes its speed by less bears no load.
pub const LEAST_LOAD: f64 = 1e-9;
/// A share of the sum of the impulses. A small scene takes extra sweeps over its contacts until
/// they change by less than this.
pub const SWEEP_TOLERANCE: f64 = 1e-7;
/// The contacts that the extra sweeps of one sub-step may visit.
pub const SWEEP_WORK: usize = 1500;
pub const MOST_SWEEPS: usize = 64;
/// Shares for each sub-step of one sweep, and the most at one time: how far a contact's impulse is
/// drawn toward its recent mean, and how far that mean follows the impulse.
pub const IMPULSE_DAMPING: f64 = 0.02;
pub const MOST_IMPULSE_DAMPING: f64 = 0.5;
pub const MEAN_IMPULSE_RATE: f64 = 0.0125;
pub const MOST_MEAN_IMPULSE_RATE: f64 = 0.15;
/// A factor on those shares where a side lies on a side. A short stack rocks faster than a pile bobs.
pub const ROCKING_DAMPING: f64 = 3.0;
/// A pair that barely moves keeps its contacts within a step, and from step to step in a scene with
/// more contacts than this.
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
pub const AABB_MARGIN: f64 = 0.3;
/// The steps of its travel that it holds, too.
pub const AABB_STEPS: f64 = 3.0;

/// Shares of √(g·r), which is 2.2 m/s for a ball 1 m across. A pile may sleep when no body is faster
/// than the first, their mean is below the second, and none has gained the third during the delay.
/// The first is the largest since nothing resists rolling, and a loose ball in a hollow never stops.
pub const SLEEP_SPEED: f64 = 5e-3;
pub const SLEEP_MEAN_SPEED: f64 = 5e-5;
pub const SLEEP_GAIN: f64 = 1e-4;
/// A multiple of √(r/g) for the largest body, which makes it a second for that ball.
pub const SLEEP_DELAY: f64 = 4.5;
/// Fewer moving bodies cost little, and never sleep.
pub const SLEEPING_BODIES: usize = 100;

/// With more near pairs than this, bodies are heaped, and a fixed-step solver lets them pass
/// through each other.
pub fn most_pairs(bodies: usize) -> usize {
    200_000 + 24 * bodies
}
