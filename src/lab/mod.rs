//! The epsilon lab: where a test of two shapes goes wrong, why, and what would mend it.
//!
//! A [`Subject`] is any test: pairs in, verdicts out. `load` makes one from a text, `draw` makes
//! pairs for it, `wanted` gives their right verdicts, and `effect` judges what else it gives back. The
//! search, the rates and the advice are built on those. A [`Case`]
//! is one pair under one test, as the window edits it.

mod advice;
#[cfg(feature = "bench")]
pub mod bench;
mod case;
mod code;
mod draw;
mod effect;
mod exchange;
mod export;
mod fit;
pub(crate) mod input;
mod judge;
mod load;
mod microscope;
mod motion;
mod outputs;
mod pair;
mod program;
mod question;
mod rates;
pub(crate) mod reader;
mod recipe;
mod search;
mod shapes;
mod subject;
mod truth;
mod wanted;

// A case is described in these terms, so its users find them here too.
pub(crate) use crate::formula::row::EPS;
pub(crate) use crate::formula::{Origin, Precision, Typed};

pub(crate) use advice::{Advice, Cure, advise, bound};
#[cfg(test)]
pub(crate) use case::random_change;
pub(crate) use case::{
    BUGS, Blame, Case, Change, Diagnosis, EXAMPLES, Extremes, Hazard, LARGEST_CASE, Moment,
    Surveyed, Timeline, Tone, TraceLine, diagnose, trace,
};
pub(crate) use code::{Code, usual_epsilon};
pub(crate) use draw::WorldScale;
pub(crate) use effect::{Amount, Effect, Flaw};
pub(crate) use exchange::Exchange;
pub(crate) use export::{Adapter, ExportedTest, Protocol, call, wrong_by_either_sign};
pub(crate) use fit::fit;
pub(crate) use judge::Judge;
pub(crate) use load::{Source, Text};
#[cfg(feature = "bench")]
pub(crate) use microscope::standard_map;
pub(crate) use microscope::{Contours, Lens, Line, MarkSource, VectorMark};
pub(crate) use pair::{
    CaseError, Field, INPUTS, Kind, KindError, Pair, PairLayout, Reading, Row, Side, Truth,
    TypedShape, last_place, round_number, twice_area,
};
pub(crate) use program::Program;
pub use question::Question;
pub(crate) use rates::{Rates, Sampler, TRIALS};
pub(crate) use recipe::{Recipe, UnknownRecipe};
pub(crate) use search::{Example, Finding, Plan, SCALES, SearchReport, search_all};
pub(crate) use shapes::Shapes;
pub(crate) use subject::{Halt, Subject, Test};
pub(crate) use truth::TestOutcome;
pub(crate) use wanted::Written;
