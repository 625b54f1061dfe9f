//! The epsilon lab: where a floating-point test of tangency goes wrong, and which ε would do.

mod advice;
mod arrange;
mod case;
mod case_file;
mod diagnosis;
mod error;
mod examples;
mod export;
mod microscope;
mod pair;
mod paste;
mod rates;
mod recipe;
mod trace;

// A case is described in these terms, so its users find them here too.
pub(crate) use crate::formula::{Formula, FormulaError, Precision, Typed};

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
#[cfg(feature = "bench")]
pub(crate) use microscope::standard_map;
pub(crate) use microscope::{Contours, Lens, Outcome, VerdictMap};
pub(crate) use pair::{EPS, Field, INPUTS, Kind, Pair, Reading, Truth, figure, outline};
pub(crate) use paste::read_pasted;
pub(crate) use rates::{Rates, Sampler, TRIALS};
pub(crate) use recipe::{Origin, Question, Recipe, UnknownRecipe};
pub(crate) use trace::{Hazard, TraceLine, trace};
