//! Why a name, a formula or an action of a lesson is refused.

use crate::formula::{FormulaError, LiteralError};
use crate::lab::{CaseError, UnknownRecipe};
use crate::sim::{Invalid, Problem};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum LessonError {
    #[error("no body is named `{name}`{}", suggestion(nearest.as_deref()))]
    NoSuchBody { name: String, nearest: Option<String> },
    #[error("{owner} has no `{name}`; it has {}", known.join(", "))]
    NoSuchQuantity { owner: &'static str, name: String, known: Vec<&'static str> },
    #[error("a name has at most three parts, as in ball.ring.gap")]
    LongName,
    #[error("the lesson has no `compare` solver")]
    NoGhost,
    #[error("the lesson has no `case` for the lab")]
    NoCase,
    #[error("the lab's test reads no such velocity of the first shape")]
    NoVelocity,
    #[error("there is no such overlay or plot; did you mean \"{nearest}\"?")]
    NoSuchAid { nearest: &'static str },
    #[error("an action is `NAME = NUMBER`, `play SECONDS`, `next impact` or `reset`")]
    NoSuchAction,
    #[error("`{0}` cannot be set")]
    ReadOnly(&'static str),
    #[error("a temperature must be above zero, and the gas must be moving already")]
    Temperature,
    #[error("this step is `without` that body")]
    LeftOut,
    #[error("the value is not a number")]
    NotANumber,
    #[error("the time {0}")]
    PlayTime(Problem),
    #[error("has a mistake in `{source_text}`: {fault}")]
    Formula { source_text: String, fault: FormulaError },
    #[error("has a {{ with no }}; write {{{{ for a plain brace")]
    UnclosedBrace,
    #[error(transparent)]
    World(#[from] Invalid),
    #[error(transparent)]
    Lab(#[from] CaseError),
    #[error(transparent)]
    Literal(#[from] LiteralError),
    #[error(transparent)]
    Recipe(#[from] UnknownRecipe),
}

fn suggestion(nearest: Option<&str>) -> String {
    nearest.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}
