//! What a lesson can do: to set a step up, to show its solution, and through its controls.

use super::quantity::{Owner, Quantity, Situation, Style, body_named, word_value};
use crate::lab::{Change, Precision, Recipe, Typed};
use crate::sim::{Edit, limits};
use crate::text::{excerpt, full};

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
    pub(super) fn parse(source: &str, start: &Situation) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse().ok().or_else(|| word_value(text.trim()));
        let words = source.trim().to_lowercase();
        let action = match (words.split_once('='), words.strip_prefix("play").and_then(number)) {
            (Some((name, recipe)), _) if name.trim() == "lab.recipe" => {
                Self::Recipe(Recipe::named(recipe.trim())?)
            }
            (Some((name, value)), _) => Self::Set(
                Quantity::parse(name, start)?,
                number(value).ok_or("the value is not a number")?,
            ),
            (_, Some(seconds)) => {
                limits::in_range(seconds, &(0.0..=LONGEST_PLAY))
                    .map_err(|problem| format!("the time {problem}"))?;
                Self::Play(seconds)
            }
            _ if words == "reset" => Self::Reset,
            _ if words == "next impact" => Self::NextImpact,
            _ => {
                return Err(
                    "an action is `NAME = NUMBER`, `play SECONDS`, `next impact` or `reset`".into(),
                );
            }
        };
        match action.effect(start)? {
            Effect::World(edit) => {
                start.world.check(&edit).map_err(|invalid| invalid.to_string())?
            }
            Effect::Lab(change) => start
                .case
                .ok_or("the lesson has no `case` for the lab")?
                .clone()
                .apply(change)
                .map_err(|fault| fault.to_string())?,
            _ => {}
        }
        Ok(action)
    }

    pub fn effect(&self, situation: &Situation) -> Result<Effect, String> {
        Ok(match self {
            Self::Set(quantity, value) => set(quantity, *value, situation)?,
            Self::Recipe(recipe) => Effect::Lab(Change::Recipe(recipe)),
            Self::Play(seconds) => Effect::Play(*seconds),
            Self::NextImpact => Effect::NextImpact,
            Self::Reset => Effect::Reset,
        })
    }
}

impl Quantity {
    /// The words that this quantity takes as values, if it is not a number.
    pub fn words(&self) -> Option<&'static [&'static str]> {
        if let Style::Words(words) = self.style { Some(words) } else { None }
    }
}

fn set(quantity: &Quantity, value: f64, situation: &Situation) -> Result<Effect, String> {
    let fixed = || format!("`{}` cannot be set", excerpt(quantity.field));
    let typed = |value: f64| full(value).parse::<Typed>().map_err(|fault| fault.to_string());
    Ok(match (&quantity.owner, quantity.field) {
        _ if quantity.of_ghost => return Err(fixed()),
        (Owner::World(_), field) => {
            Effect::World(Edit::Configure(situation.world.settings().with_field(field, value)?))
        }
        (Owner::Body(name, _), field) => {
            let index = body_named(situation.world, name)?;
            Effect::World(Edit::Set(index, situation.world.body(index).with_field(field, value)?))
        }
        (Owner::Lab(_), "epsilon") => Effect::Lab(Change::Epsilon(typed(value)?)),
        (Owner::Lab(_), "offset") => Effect::Lab(Change::Carry(typed(value)?)),
        (Owner::Lab(_), "radius") => {
            let factor =
                format!("{:.14e}", value / quantity.value(situation)).parse().unwrap_or(f64::NAN);
            Effect::Lab(Change::Scale(typed(factor)?))
        }
        (Owner::Lab(_), "precision") => Effect::Lab(Change::Precision(if value == 0.0 {
            Precision::F32
        } else {
            Precision::F64
        })),
        _ => return Err(fixed()),
    })
}
