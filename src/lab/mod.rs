//! The epsilon lab: where a floating-point test of tangency goes wrong, and which ε would do.

mod advice;
mod formula;
mod literal;
mod pair;
mod precision;
mod recipe;

pub(crate) use advice::advise;
pub(crate) use formula::{Formula, FormulaError};
pub(crate) use literal::{Literal, Typed};
pub(crate) use pair::{EPS, Field, INPUTS, Kind, figure, outline};
pub(crate) use precision::Precision;
pub(crate) use recipe::{Origin, Question, Recipe};
