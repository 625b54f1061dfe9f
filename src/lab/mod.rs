//! The epsilon lab: where a floating-point test of tangency goes wrong, and which ε would do.

mod advice;
mod arrange;
mod case;
mod case_file;
mod diagnosis;
mod error;
mod examples;
mod export;
mod formula;
mod literal;
mod microscope;
mod pair;
mod paste;
mod precision;
mod rates;
mod recipe;
mod trace;

pub(crate) use advice::{Advice, advise};
pub(crate) use arrange::{Side, round_number};
#[cfg(test)]
pub(crate) use case::random_change;
pub(crate) use case::{Case, Change};
pub(crate) use case_file::LARGEST_CASE;
pub(crate) use diagnosis::{Diagnosis, diagnose};
pub(crate) use error::{CaseError, KindError};
pub(crate) use examples::EXAMPLES;
pub(crate) use export::Language;
pub(crate) use formula::{Formula, FormulaError};
pub(crate) use literal::{Literal, LiteralError, Typed, is_plain};
#[cfg(feature = "bench")]
pub(crate) use microscope::standard_map;
pub(crate) use microscope::{Contours, Lens, Outcome, VerdictMap};
pub(crate) use pair::{EPS, Field, INPUTS, Kind, Pair, Reading, Truth, figure, outline};
pub(crate) use paste::read_pasted;
pub(crate) use precision::Precision;
pub(crate) use rates::{Rates, Sampler, TRIALS};
pub(crate) use recipe::{Origin, Question, Recipe};
pub(crate) use trace::{Hazard, TraceLine, trace};
