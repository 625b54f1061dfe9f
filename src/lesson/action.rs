//! What a lesson can do: to set a step up, to show its solution, and through its controls.

use super::property::{LabProperty, Property};
use super::quantity::{Owner, Quantity, body_named, word_value};
use super::readings::velocity_input;
use super::{LessonError, Situation};
use crate::formula::{Precision, Typed};
use crate::lab::{Change, Field, Recipe};
use crate::measure::particles;
use crate::sim::{Edit, limits};

/// The longest `play`, in seconds.
const LONGEST_PLAY: f64 = 3600.0;

#[derive(Clone, Debug)]
pub(crate) enum Action {
    Set(Quantity, f64),
    Recipe(&'static Recipe),
    Play(f64),
    NextImpact,
    Reset,
}

/// An action in terms that the window can carry out.
pub(crate) enum Effect {
    World(Edit),
    Lab(Change),
    Play(f64),
    NextImpact,
    Reset,
}

impl Action {
    /// Reads `cue.mass = 2`, `lab.recipe = distance`, `play 1.5`, `next impact` or `reset`.
    pub(super) fn parse(source: &str, start: &Situation) -> Result<Self, LessonError> {
        let number = |text: &str| text.trim().parse().ok().or_else(|| word_value(text.trim()));
        let words = source.trim().to_lowercase();
        let action = match (words.split_once('='), words.strip_prefix("play").and_then(number)) {
            (Some((name, recipe)), _) if name.trim() == "lab.recipe" => {
                Self::Recipe(Recipe::named(recipe.trim())?)
            }
            (Some((name, value)), _) => Self::Set(
                Quantity::parse(name, start)?,
                number(value).ok_or(LessonError::NotANumber)?,
            ),
            (_, Some(seconds)) => {
                limits::in_range(seconds, &(0.0..=LONGEST_PLAY)).map_err(LessonError::PlayTime)?;
                Self::Play(seconds)
            }
            _ if words == "reset" => Self::Reset,
            _ if words == "next impact" => Self::NextImpact,
            _ => return Err(LessonError::NoSuchAction),
        };
        match action.effect(start)? {
            Effect::World(edit) => start.world.check(&edit)?,
            Effect::Lab(change) => start.case.ok_or(LessonError::NoCase)?.clone().apply(change)?,
            Effect::Play(_) | Effect::NextImpact | Effect::Reset => {}
        }
        Ok(action)
    }

    pub fn effect(&self, situation: &Situation) -> Result<Effect, LessonError> {
        Ok(match self {
            Self::Set(quantity, value) => set(quantity, *value, situation)?,
            Self::Recipe(recipe) => Effect::Lab(Change::Recipe(recipe)),
            Self::Play(seconds) => Effect::Play(*seconds),
            Self::NextImpact => Effect::NextImpact,
            Self::Reset => Effect::Reset,
        })
    }
}

fn set(quantity: &Quantity, value: f64, situation: &Situation) -> Result<Effect, LessonError> {
    let (world, typed) = (situation.world, |value| Typed::of(value, Precision::F64));
    Ok(match (quantity.property(), &quantity.owner) {
        (Some(Property::World(property)), _) => {
            Effect::World(Edit::Configure(world.settings().with_property(property, value)?))
        }
        (Some(Property::Body(property)), Owner::Body(name, _)) => {
            let index = body_named(world, name)?;
            Effect::World(Edit::Set(index, world.body(index).with_property(property, value)?))
        }
        (Some(Property::Stiffness), Owner::Body(name, _)) => {
            let index = body_named(world, name)?;
            Effect::World(Edit::Set(index, world.body(index).with_stiffness(value)))
        }
        (Some(Property::Temperature), _) => {
            let factor = (value / quantity.value(situation)).sqrt();
            if !(factor > 0.0 && factor.is_finite()) {
                return Err(LessonError::Temperature);
            }
            let heated = particles(world).map(|index| {
                let body = world.body(index);
                (index, body.clone().with_velocity(body.velocity() * factor))
            });
            Effect::World(Edit::SetEach(heated.collect()))
        }
        (Some(Property::Lab(property)), _) => Effect::Lab(match property {
            LabProperty::Precision if value == 0.0 => Change::Precision(Precision::F32),
            LabProperty::Precision => Change::Precision(Precision::F64),
            LabProperty::Epsilon => Change::Epsilon(typed(value)?),
            LabProperty::Offset => Change::Carry(typed(value)?),
            LabProperty::Place(axis) => {
                Change::Number(0, [Field::X, Field::Y][axis], typed(value)?)
            }
            LabProperty::Velocity(axis) => {
                let input = situation.case.and_then(|case| velocity_input(case, axis));
                Change::Extra(input.ok_or(LessonError::NoVelocity)?.0.into(), typed(value)?)
            }
            LabProperty::Radius => {
                // Fifteen digits drop the quotient's rounding, so 0.3 / 0.1 scales by exactly 3.
                let factor = format!("{:.14e}", value / quantity.value(situation));
                Change::Scale(typed(factor.parse().unwrap_or(f64::NAN))?)
            }
        }),
        _ => return Err(LessonError::ReadOnly(quantity.field())),
    })
}
