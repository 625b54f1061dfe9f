//! Every quantity that a lesson can name: its unit, and how it is read.

use glam::DVec2;

use crate::formula::Precision;
use crate::formula::row::EXTRAS;
use crate::geometry::{Inner, gap, nearest, relate, separating_axes};
use crate::lab::{Case, Field, Reading};
use crate::measure::{Floor, Gas, Pressure, Readings, angle_between};
use crate::sim::{Kind, World};

/// A point within this share of a body's size from a corner is at the corner.
const AT_CORNER: f64 = 1e-9;

/// A soft hit, as far as it has gone.
#[derive(Clone, Copy)]
pub(crate) struct SoftHit {
    pub duration: f64,
    pub peak_force: f64,
}

/// Whoever has watched the run. A world itself does not remember its hits.
pub(crate) trait SoftHits {
    /// The last that has begun on the body with this index.
    fn latest_on(&self, body: usize) -> Option<SoftHit>;
}

/// What a lesson is looking at.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub world: &'a World,
    /// The same world at time zero.
    pub start: &'a World,
    /// The same world under the second solver.
    pub ghost: Option<&'a World>,
    pub case: Option<&'a Case>,
    pub hits: Option<&'a dyn SoftHits>,
    /// The pairs that the broad phase last passed on.
    pub tested: u64,
    /// The number that the student has just given.
    pub answer: Option<f64>,
}

impl<'a> Situation<'a> {
    pub fn at_the_start(world: &'a World) -> Self {
        Self { world, start: world, ghost: None, case: None, hits: None, tested: 0, answer: None }
    }
}

/// What kind of number a quantity is, which decides how it is put into words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    Length,
    Speed,
    Momentum,
    Energy,
    AngularMomentum,
    Degrees(&'static str),
    /// A number in this unit that is never taken for mere rounding.
    Plain(&'static str),
    Count,
    /// The number is an index into these.
    Words(&'static [&'static str]),
}

pub(super) const RELATIONS: Style = Words(&["separate", "touching", "overlapping", "contained"]);
pub(super) const YES_NO: Style = Words(&["no", "yes"]);
pub(super) const PRECISIONS: Style = Words(&["f32", "f64"]);
pub(super) const NUMBER: Style = Plain("");
use Style::{AngularMomentum, Count, Degrees, Energy, Length, Momentum, Plain, Speed, Words};

pub(super) type ReadingRow<Read> = (&'static str, Style, Read);
pub(super) type OfWorld = fn(&Situation) -> f64;
pub(super) type OfBody = fn(&World, usize) -> f64;
pub(super) type OfHit = fn(SoftHit) -> f64;
pub(super) type OfPair = fn(&World, usize, usize) -> f64;
pub(super) type OfLab = fn(&Case) -> f64;

pub(super) const WORLD: &[ReadingRow<OfWorld>] = &[
    ("time", Plain("s"), |s| s.world.time()),
    ("collisions", Count, |s| s.world.collisions() as f64),
    ("energy", Energy, |s| Floor::of(s.world).energy(&s.world.totals())),
    ("kinetic", Energy, |s| s.world.totals().kinetic),
    ("moving_energy", Energy, |s| of_moving_bodies(s.world, Readings::moving_energy)),
    ("spin_energy", Energy, |s| of_moving_bodies(s.world, Readings::spin_energy)),
    ("potential", Energy, |s| Floor::of(s.world).total_potential(&s.world.totals())),
    ("elastic", Energy, |s| s.world.totals().elastic),
    ("energy_from_origin", Energy, |s| s.world.energy()),
    ("px", Momentum, |s| s.world.momentum().x),
    ("py", Momentum, |s| s.world.momentum().y),
    ("angular_momentum", AngularMomentum, |s| s.world.angular_momentum()),
    ("temperature", Plain("J"), |s| Gas::of(s.world).whole().temperature()),
    ("pressure", Plain("N/m"), |s| {
        Pressure::since_the_start(s.world, &Gas::of(s.world)).map_or(f64::NAN, |it| it.value)
    }),
    ("spread", NUMBER, |s| spread_of_speeds(s.world)),
    ("count", Count, |s| s.world.count() as f64),
    ("pairs", Count, |s| (s.world.count() * s.world.count().saturating_sub(1) / 2) as f64),
    ("tested", Count, |s| s.tested as f64),
    ("epsilon", Plain("m"), |s| s.world.settings().epsilon.get()),
    ("restitution", NUMBER, |s| s.world.settings().restitution),
    ("friction", NUMBER, |s| s.world.settings().friction),
    ("gravity", Plain("m/s²"), |s| 0.0 - s.world.settings().gravity.y),
    ("dt", Plain("s"), |s| s.world.settings().dt),
    ("answer", NUMBER, |s| s.answer.unwrap_or(f64::NAN)),
];

pub(super) const BODY: &[ReadingRow<OfBody>] = &[
    ("x", Length, |w, k| w.motions()[k].position.x),
    ("y", Length, |w, k| w.motions()[k].position.y),
    ("vx", Speed, |w, k| w.motions()[k].velocity.x),
    ("vy", Speed, |w, k| w.motions()[k].velocity.y),
    ("speed", Speed, |w, k| w.motions()[k].velocity.length()),
    ("px", Momentum, |w, k| Readings::of(w, k).momentum().x),
    ("py", Momentum, |w, k| Readings::of(w, k).momentum().y),
    ("kinetic", Energy, |w, k| Readings::of(w, k).kinetic()),
    ("moving_energy", Energy, |w, k| Readings::of(w, k).moving_energy()),
    ("spin_energy", Energy, |w, k| Readings::of(w, k).spin_energy()),
    ("potential", Energy, |w, k| Floor::of(w).potential(&Readings::of(w, k))),
    ("angular_momentum", AngularMomentum, |w, k| Readings::of(w, k).angular_momentum()),
    ("inertia", Plain("kg·m²"), |w, k| Readings::of(w, k).inertia),
    ("mass", Plain("kg"), |w, k| w.body(k).mass()),
    ("stiffness", Plain("N/m"), |w, k| w.body(k).stiffness().unwrap_or(f64::NAN)),
    ("angle", Degrees("°"), |w, k| w.motions()[k].angle),
    ("spin", Degrees("°/s"), |w, k| w.motions()[k].spin),
    ("radius", Plain("m"), |w, k| {
        Some(w.body(k).shape().rounding()).filter(|&r| r > 0.0).unwrap_or(f64::NAN)
    }),
    ("width", Plain("m"), |w, k| w.body(k).shape().size().map_or(f64::NAN, |size| size.x)),
    ("height", Plain("m"), |w, k| w.body(k).shape().size().map_or(f64::NAN, |size| size.y)),
];

pub(super) const HIT: &[ReadingRow<OfHit>] = &[
    ("hit_time", Plain("s"), |hit| hit.duration),
    ("peak_force", Plain("N"), |hit| hit.peak_force),
];

pub(super) const PAIR: &[ReadingRow<OfPair>] = &[
    ("relation", RELATIONS, |w, a, b| {
        f64::from(relate(&w.figure(a), &w.figure(b), w.settings().epsilon).relation as u8)
    }),
    ("inside", YES_NO, |w, a, b| {
        let inner = relate(&w.figure(a), &w.figure(b), w.settings().epsilon).inner;
        f64::from(matches!(inner, Some(Inner::First | Inner::Both)))
    }),
    ("gap", Length, |w, a, b| gap(&w.figure(a), &w.figure(b))),
    ("distance", Length, |w, a, b| w.figure(a).position().distance(w.figure(b).position())),
    ("d2", Plain("m²"), |w, a, b| w.figure(a).position().distance_squared(w.figure(b).position())),
    ("paths", Degrees("°"), |w, a, b| {
        angle_between(w.motions()[a].velocity, w.motions()[b].velocity).unwrap_or(f64::NAN)
    }),
    ("boxes", YES_NO, |w, a, b| f64::from(w.figure(a).bounds(0.0).meets(&w.figure(b).bounds(0.0)))),
    ("axes", Count, |w, a, b| {
        let axes = separating_axes(&w.figure(a), &w.figure(b));
        axes.filter(|axis| axis.separation > 0.0).count() as f64
    }),
    ("corner", YES_NO, |w, a, b| {
        let (point, second) = (nearest(&w.figure(a), &w.figure(b)).on_second, w.figure(b));
        let is_there = |corner: &DVec2| point.distance(*corner) < AT_CORNER * second.outer_radius();
        f64::from(second.radius() == 0.0 && second.vertices().iter().any(is_there))
    }),
];

fn stored(case: &Case) -> crate::lab::Truth {
    case.truth(Reading::Stored(case.precision()))
}

pub(super) const LAB: &[ReadingRow<OfLab>] = &[
    ("verdict", YES_NO, |c| c.verdict().map_or(f64::NAN, f64::from)),
    ("wanted", YES_NO, |c| f64::from(c.wanted())),
    ("tolerant", YES_NO, |c| f64::from(c.is_tolerant())),
    ("precision", PRECISIONS, |c| f64::from(c.precision() == Precision::F64)),
    ("epsilon", NUMBER, |c| c.epsilon().value()),
    ("typed", RELATIONS, |c| f64::from(c.truth(Reading::Typed).exactly.relation as u8)),
    ("stored", RELATIONS, |c| f64::from(stored(c).exactly.relation as u8)),
    ("gap", NUMBER, |c| stored(c).gap),
    ("spacing", NUMBER, Case::spacing),
    ("advice", NUMBER, |c| c.bound().map_or(f64::NAN, |bound| bound.epsilon)),
    ("offset", NUMBER, |c| c.number(0, Field::X).value()),
    ("radius", NUMBER, |c| c.number(0, Field::Radius).value()),
    ("x", NUMBER, |c| c.number(0, Field::X).value()),
    ("y", NUMBER, |c| c.number(0, Field::Y).value()),
    ("vx", NUMBER, |c| velocity_input(c, 0).map_or(f64::NAN, |(_, value)| value)),
    ("vy", NUMBER, |c| velocity_input(c, 1).map_or(f64::NAN, |(_, value)| value)),
];

/// The test's name for the first shape's velocity along an axis, and its value, if the test reads it.
pub(super) fn velocity_input(case: &Case, axis: usize) -> Option<(&str, f64)> {
    let input = case.judge().ok()?.subject().motion.velocity_inputs(0)[axis]?;
    let (name, value, _) = *case.extras().get(input - EXTRAS)?;
    Some((name, value.value()))
}

/// The sum of a reading over the dynamic bodies.
fn of_moving_bodies(world: &World, reading: fn(&Readings) -> f64) -> f64 {
    let moving = (0..world.count()).filter(|&k| world.initial_bodies()[k].kind == Kind::Dynamic);
    moving.map(|k| reading(&Readings::of(world, k))).fold(0.0, |sum, each| sum + each)
}

/// The standard deviation of the speeds over their mean. For a Maxwell–Boltzmann gas in the plane
/// it is √(4/π − 1) = 0.523.
fn spread_of_speeds(world: &World) -> f64 {
    let moving = world
        .initial_bodies()
        .iter()
        .zip(world.motions())
        .filter(|(body, _)| body.kind == Kind::Dynamic);
    let speeds: Vec<f64> = moving.map(|(_, motion)| motion.velocity.length()).collect();
    let mean = speeds.iter().sum::<f64>() / speeds.len() as f64;
    (speeds.iter().map(|speed| (speed - mean).powi(2)).sum::<f64>() / speeds.len() as f64).sqrt()
        / mean
}
