//! A name for a number of the world, a body, a pair, or the lab.

use std::fmt;

use super::readings::{
    BODY, HIT, LAB, OfBody, OfHit, OfLab, OfPair, OfWorld, PAIR, PRECISIONS, RELATIONS, ReadingRow,
    Situation, Style, WORLD, YES_NO,
};
use super::{LabProperty, LessonError, Property};
use crate::formula::plain_name;
use crate::geometry::CompactFigure;
use crate::measure::{Magnitudes, Rounding};
use crate::sim::{Body, BodyProperty, World, WorldProperty};
use crate::text::{excerpt, grouped, nearest_word, short, with_unit, without_rounding};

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
            _ => short(value, 4),
        }
    }

    fn unit(self) -> &'static str {
        match self {
            Self::Length => "m",
            Self::Speed => "m/s",
            Self::Momentum => "kg·m/s",
            Self::Energy => "J",
            Self::AngularMomentum => "kg·m²/s",
            Self::Degrees(unit) | Self::Plain(unit) => unit,
            Self::Count | Self::Words(_) => "",
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Owner {
    World(OfWorld),
    Body(String, OfBody),
    /// The latest soft hit on a body.
    Hit(String, OfHit),
    Pair([String; 2], OfPair),
    Lab(OfLab),
}

/// Which world a quantity is read from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum WhichWorld {
    Now,
    Start,
    Ghost,
}

/// A name such as `time`, `cue.vx`, `ball.ring.gap`, `lab.epsilon` or `start.cue.x`.
#[derive(Clone, Debug)]
pub(crate) struct Quantity {
    pub(super) owner: Owner,
    field: &'static str,
    property: Option<Property>,
    pub(super) style: Style,
    source: WhichWorld,
}

impl PartialEq for Quantity {
    fn eq(&self, other: &Self) -> bool {
        let name = |it: &Self| (it.source, it.property, plain_name(&it.to_string()));
        name(self) == name(other)
    }
}

fn find<Read: Copy>(
    rows: &[ReadingRow<Read>],
    name: &str,
    owner: &'static str,
) -> Result<ReadingRow<Read>, LessonError> {
    rows.iter().find(|row| row.0.eq_ignore_ascii_case(name)).copied().ok_or_else(|| {
        let known = rows.iter().map(|row| row.0).collect();
        LessonError::NoSuchQuantity { owner, name: excerpt(name), known }
    })
}

fn named<T: Copy>(all: &[(T, &str)], name: &str) -> Option<T> {
    all.iter().find(|(_, known)| *known == name).map(|&(found, _)| found)
}

/// The index of the body with a name. In a lesson, `_` may stand for a space.
pub(crate) fn body_named(world: &World, name: &str) -> Result<usize, LessonError> {
    let (bodies, wanted) = (world.initial_bodies(), plain_name(name));
    let found =
        bodies.iter().position(|body| body.name().is_some_and(|own| plain_name(own) == wanted));
    found.ok_or_else(|| LessonError::NoSuchBody {
        name: excerpt(name),
        nearest: nearest_word(name, bodies.iter().filter_map(Body::name)).map(excerpt),
    })
}

impl Quantity {
    /// Reads a name, which must mean something in the lesson's starting situation.
    pub(super) fn parse(name: &str, start: &Situation) -> Result<Self, LessonError> {
        let parts: Vec<&str> = name.trim().split('.').collect();
        let (source, parts) = match &parts[..] {
            ["ghost", _, ..] if start.ghost.is_none() => {
                return Err(LessonError::NoGhost);
            }
            ["ghost", rest @ ..] if !rest.is_empty() => (WhichWorld::Ghost, rest),
            // A body may itself be named `start`.
            ["start", rest @ ..]
                if !rest.is_empty() && body_named(start.world, "start").is_err() =>
            {
                (WhichWorld::Start, rest)
            }
            all => (WhichWorld::Now, all),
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
            [one, field] if let Ok((name, style, read)) = find(HIT, field, "") => {
                (name, style, Owner::Hit(body(one)?, read))
            }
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
            Owner::World(_) if field == "temperature" => Some(Property::Temperature),
            Owner::World(_) => named(&WorldProperty::NAMED, field).map(Property::World),
            Owner::Body(..) if field == "stiffness" => Some(Property::Stiffness),
            Owner::Body(..) => named(&BodyProperty::NAMED, field).map(Property::Body),
            Owner::Lab(_) => named(&LabProperty::NAMED, field).map(Property::Lab),
            Owner::Hit(..) | Owner::Pair(..) => None,
        };
        let property = property.filter(|_| source == WhichWorld::Now);
        Ok(Self { owner, field, property, style, source })
    }

    /// NaN if what it belongs to has been deleted.
    pub fn value(&self, situation: &Situation) -> f64 {
        let read = || {
            let world = match self.source {
                WhichWorld::Now => situation.world,
                WhichWorld::Start => situation.start,
                WhichWorld::Ghost => situation.ghost?,
            };
            let body = |name| body_named(world, name).ok();
            Some(match &self.owner {
                Owner::World(read) => read(&Situation { world, ..*situation }),
                Owner::Body(name, read) => read(world, body(name)?),
                Owner::Hit(name, read) => {
                    let hits = situation.hits.filter(|_| self.source == WhichWorld::Now);
                    let index = body(name)?;
                    hits.and_then(|hits| hits.latest_on(index)).map_or(0.0, read)
                }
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

    pub fn unit(&self) -> &'static str {
        self.style.unit()
    }

    /// Whether it says how things move or have moved, and not only where they are.
    pub(super) fn is_of_motion(&self) -> bool {
        use Style::{AngularMomentum, Energy, Momentum, Speed};
        matches!(self.style, Speed | Momentum | Energy | AngularMomentum)
            || matches!(self.owner, Owner::Hit(..))
            || ["time", "collisions", "spread", "pressure", "spin", "paths"].contains(&self.field)
    }

    /// How large it could have been. A value far below that is only rounding.
    pub(super) fn scale(&self, situation: &Situation) -> f64 {
        let world = situation.world;
        let magnitudes = || -> Magnitudes {
            let rounding = Rounding::of(world);
            let own = match &self.owner {
                Owner::Body(name, _) => body_named(world, name).ok(),
                _ => None,
            };
            own.map_or(rounding.whole, |index| rounding.of_body(world, index))
        };
        let reach = |it: CompactFigure| it.position.length() + it.outer_radius();
        match self.style {
            Style::Length => situation.start.compact_figures().map(reach).fold(0.0, f64::max),
            Style::Speed => magnitudes().speed,
            Style::Momentum => magnitudes().momentum,
            Style::Energy => magnitudes().energy,
            Style::AngularMomentum => magnitudes().angular_momentum,
            Style::Degrees(_) => 360.0,
            Style::Plain(_) | Style::Count | Style::Words(_) => 0.0,
        }
    }

    /// Its name and its value, such as `cue vx is −1.5 m/s`.
    pub fn in_words(&self, situation: &Situation) -> String {
        let value = without_rounding(self.value(situation), self.scale(situation));
        format!("{self} is {}", with_unit(self.style.show(value), self.unit()))
    }

    /// The last part of the name.
    pub fn field(&self) -> &'static str {
        self.field
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let field = self.field.replace('_', " ").replace("epsilon", "ε");
        f.write_str(["", "starting ", "the outline's "][self.source as usize])?;
        match &self.owner {
            Owner::Body(name, _) | Owner::Hit(name, _) => write!(f, "{name} {field}"),
            Owner::Pair([first, second], _) => write!(f, "{first}–{second} {field}"),
            Owner::World(_) | Owner::Lab(_) => f.write_str(&field),
        }
    }
}
