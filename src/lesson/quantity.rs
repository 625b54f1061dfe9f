//! The numbers that a lesson can read: of the world, a body, a pair, or the lab.

use std::fmt;

use glam::DVec2;

use super::{LabProperty, LessonError, Property};
use crate::formula::Precision;
use crate::geometry::{Inner, gap, nearest, relate, separating_axes};
use crate::lab::{Case, Field, Reading};
use crate::sim::{Body, BodyProperty, Kind, World, WorldProperty};
use crate::text::{brief, excerpt, grouped, nearest_word};

/// A point within this share of a body's size from a corner is at the corner.
const AT_CORNER: f64 = 1e-9;

/// What a lesson is looking at.
#[derive(Clone, Copy)]
pub(crate) struct Situation<'a> {
    pub world: &'a World,
    /// The same world under the second solver.
    pub ghost: Option<&'a World>,
    pub case: Option<&'a Case>,
    /// The pairs that the broad phase last passed on.
    pub tested: u64,
}

/// How a number is put into words.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    Number,
    Count,
    /// The number is an index into these.
    Words(&'static [&'static str]),
}

const RELATIONS: Style = Style::Words(&["separate", "touching", "overlapping", "contained"]);
const YES_NO: Style = Style::Words(&["no", "yes"]);
const PRECISIONS: Style = Style::Words(&["f32", "f64"]);
use Style::{Count, Number};

type Row<Read> = (&'static str, Style, Read);
type OfWorld = fn(&Situation) -> f64;
type OfBody = fn(&Body) -> f64;
type OfPair = fn(&World, usize, usize) -> f64;
type OfLab = fn(&Case) -> f64;

const WORLD: &[Row<OfWorld>] = &[
    ("time", Number, |s| s.world.time()),
    ("collisions", Count, |s| s.world.collisions() as f64),
    ("energy", Number, |s| s.world.energy()),
    ("kinetic", Number, |s| s.world.totals().kinetic),
    ("px", Number, |s| s.world.momentum().x),
    ("py", Number, |s| s.world.momentum().y),
    ("spread", Number, |s| spread_of_speeds(s.world)),
    ("count", Count, |s| s.world.count() as f64),
    ("pairs", Count, |s| (s.world.count() * s.world.count().saturating_sub(1) / 2) as f64),
    ("tested", Count, |s| s.tested as f64),
    ("epsilon", Number, |s| s.world.settings().epsilon.get()),
    ("restitution", Number, |s| s.world.settings().restitution),
    ("friction", Number, |s| s.world.settings().friction),
    ("gravity", Number, |s| 0.0 - s.world.settings().gravity.y),
    ("dt", Number, |s| s.world.settings().dt),
];

const BODY: &[Row<OfBody>] = &[
    ("x", Number, |b| b.position().x),
    ("y", Number, |b| b.position().y),
    ("vx", Number, |b| b.velocity().x),
    ("vy", Number, |b| b.velocity().y),
    ("speed", Number, |b| b.velocity().length()),
    ("px", Number, |b| b.mass() * b.velocity().x),
    ("py", Number, |b| b.mass() * b.velocity().y),
    ("kinetic", Number, |b| b.mass() * b.velocity().length_squared() / 2.0),
    ("mass", Number, Body::mass),
    ("angle", Number, Body::angle),
    ("spin", Number, Body::spin),
    ("radius", Number, |b| Some(b.shape().rounding()).filter(|&r| r > 0.0).unwrap_or(f64::NAN)),
    ("width", Number, |b| b.shape().size().map_or(f64::NAN, |size| size.x)),
    ("height", Number, |b| b.shape().size().map_or(f64::NAN, |size| size.y)),
];

const PAIR: &[Row<OfPair>] = &[
    ("relation", RELATIONS, |w, a, b| {
        f64::from(relate(&w.figure(a), &w.figure(b), w.settings().epsilon).relation as u8)
    }),
    ("inside", YES_NO, |w, a, b| {
        let inner = relate(&w.figure(a), &w.figure(b), w.settings().epsilon).inner;
        f64::from(matches!(inner, Some(Inner::First | Inner::Both)))
    }),
    ("gap", Number, |w, a, b| gap(&w.figure(a), &w.figure(b))),
    ("distance", Number, |w, a, b| w.figure(a).position().distance(w.figure(b).position())),
    ("d2", Number, |w, a, b| w.figure(a).position().distance_squared(w.figure(b).position())),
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

const LAB: &[Row<OfLab>] = &[
    ("verdict", YES_NO, |c| c.verdict().map_or(f64::NAN, f64::from)),
    ("wanted", YES_NO, |c| f64::from(c.wanted())),
    ("tolerant", YES_NO, |c| f64::from(c.is_tolerant())),
    ("precision", PRECISIONS, |c| f64::from(c.precision() == Precision::F64)),
    ("epsilon", Number, |c| c.epsilon().value()),
    ("typed", RELATIONS, |c| f64::from(c.truth(Reading::Typed).exactly.relation as u8)),
    ("stored", RELATIONS, |c| f64::from(stored(c).exactly.relation as u8)),
    ("gap", Number, |c| stored(c).gap),
    ("spacing", Number, Case::spacing),
    ("advice", Number, |c| c.bound().map_or(f64::NAN, |bound| bound.epsilon)),
    ("offset", Number, |c| c.number(0, Field::X).value()),
    ("radius", Number, |c| c.number(0, Field::Radius).value()),
];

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

/// The number that a word such as `touching` or `yes` stands for.
pub(super) fn word_value(word: &str) -> Option<f64> {
    [RELATIONS, YES_NO, PRECISIONS].into_iter().find_map(|style| match style {
        Style::Words(words) => words
            .iter()
            .position(|known| known.eq_ignore_ascii_case(word))
            .map(|index| index as f64),
        _ => None,
    })
}

impl Style {
    pub fn show(self, value: f64) -> String {
        match self {
            _ if !value.is_finite() => "–".into(),
            Self::Words(words) => words[value as usize].into(),
            Self::Count => grouped(value as u64),
            Self::Number => brief(value, 4),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Owner {
    World(OfWorld),
    Body(String, OfBody),
    Pair([String; 2], OfPair),
    Lab(OfLab),
}

/// A name such as `time`, `cue.vx`, `ball.ring.gap`, `lab.epsilon` or `ghost.cue.x`.
#[derive(Clone, Debug)]
pub(crate) struct Quantity {
    pub(super) owner: Owner,
    field: &'static str,
    property: Option<Property>,
    pub(super) style: Style,
    of_ghost: bool,
}

fn find<Read: Copy>(
    rows: &[Row<Read>],
    name: &str,
    owner: &'static str,
) -> Result<Row<Read>, LessonError> {
    rows.iter().find(|row| row.0.eq_ignore_ascii_case(name)).copied().ok_or_else(|| {
        let known = rows.iter().map(|row| row.0).collect();
        LessonError::NoSuchQuantity { owner, name: excerpt(name), known }
    })
}

fn named<T: Copy>(all: &[(T, &str)], name: &str) -> Option<T> {
    all.iter().find(|(_, known)| *known == name).map(|&(found, _)| found)
}

/// The index of the body with a name. In a lesson, `_` may stand for a space.
pub(super) fn body_named(world: &World, name: &str) -> Result<usize, LessonError> {
    let plain = |name: &str| name.to_lowercase().replace(' ', "_");
    let (bodies, wanted) = (world.initial_bodies(), plain(name));
    let found = bodies.iter().position(|body| body.name().is_some_and(|own| plain(own) == wanted));
    found.ok_or_else(|| LessonError::NoSuchBody {
        name: excerpt(name),
        nearest: nearest_word(name, bodies.iter().filter_map(Body::name)).map(excerpt),
    })
}

impl Quantity {
    /// Reads a name, which must mean something in the lesson's starting situation.
    pub(super) fn parse(name: &str, start: &Situation) -> Result<Self, LessonError> {
        let parts: Vec<&str> = name.trim().split('.').collect();
        let (of_ghost, parts) = match &parts[..] {
            ["ghost", _, ..] if start.ghost.is_none() => {
                return Err(LessonError::NoGhost);
            }
            ["ghost", rest @ ..] if !rest.is_empty() => (true, rest),
            all => (false, all),
        };
        let body = |name: &str| body_named(start.world, name).map(|_| name.to_owned());
        let (field, style, owner) = match *parts {
            [field] => find(WORLD, field, "the world")
                .map(|(name, style, read)| (name, style, Owner::World(read)))?,
            ["lab", _] if start.case.is_none() => {
                return Err(LessonError::NoCase);
            }
            ["lab", field] => find(LAB, field, "the lab")
                .map(|(name, style, read)| (name, style, Owner::Lab(read)))?,
            [one, field] => {
                let (one, (name, style, read)) = (body(one)?, find(BODY, field, "a body")?);
                (name, style, Owner::Body(one, read))
            }
            [first, second, field] => {
                let (pair, (name, style, read)) =
                    ([body(first)?, body(second)?], find(PAIR, field, "a pair")?);
                (name, style, Owner::Pair(pair, read))
            }
            _ => return Err(LessonError::LongName),
        };
        let property = match owner {
            Owner::World(_) => named(&WorldProperty::NAMED, field).map(Property::World),
            Owner::Body(..) => named(&BodyProperty::NAMED, field).map(Property::Body),
            Owner::Lab(_) => named(&LabProperty::NAMED, field).map(Property::Lab),
            Owner::Pair(..) => None,
        };
        Ok(Self { owner, field, property: property.filter(|_| !of_ghost), style, of_ghost })
    }

    /// NaN if what it belongs to has been deleted.
    pub fn value(&self, situation: &Situation) -> f64 {
        let read = || {
            let world = if self.of_ghost { situation.ghost? } else { situation.world };
            let body = |name| body_named(world, name).ok();
            Some(match &self.owner {
                Owner::World(read) => read(&Situation { world, ..*situation }),
                Owner::Body(name, read) => read(&world.body(body(name)?)),
                Owner::Pair([a, b], read) => read(world, body(a)?, body(b)?),
                Owner::Lab(read) => read(situation.case?),
            })
        };
        read().unwrap_or(f64::NAN)
    }

    /// What setting this quantity changes, if it can be set.
    pub fn property(&self) -> Option<Property> {
        self.property
    }

    /// The words that this quantity takes as values, if it is not a number.
    pub fn words(&self) -> Option<&'static [&'static str]> {
        if let Style::Words(words) = self.style { Some(words) } else { None }
    }

    /// The last part of the name.
    pub fn field(&self) -> &'static str {
        self.field
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.owner {
            Owner::Body(name, _) => write!(f, "{name} {}", self.field),
            _ => f.write_str(self.field),
        }
    }
}
