//! Why a pair could not be made, or a case changed.

use super::field::KindError;
use super::{INPUTS, LARGEST};
use crate::formula::LiteralError;
use crate::geometry::OutlineError;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum CaseError {
    #[error(transparent)]
    Columns(#[from] KindError),
    /// `input` is an index into [`INPUTS`].
    #[error("{} {problem}", INPUTS[*input])]
    Number { input: usize, problem: NumberProblem },
    #[error(transparent)]
    Literal(#[from] LiteralError),
    #[error("in shape {}, {fault}", shape + 1)]
    Outline { shape: usize, fault: OutlineError },
    #[error("a polygon takes no radius, which rounds only a point or a segment")]
    RoundedPolygon,
    #[error("no position near this one makes the shapes tangent; move shape 2 and try again")]
    NoTangent,
    #[error("{0} is past the lab's limit of {LARGEST:e}")]
    LargeExtra(String),
    #[error("a pair is scaled by a number above zero")]
    Scale,
    #[error("neither shape fits inside the other")]
    NeitherFits,
    #[error("the {what} is longer than the limit of {limit} characters")]
    TooLong { what: &'static str, limit: usize },
    #[error("the log is larger than the limit of {}", crate::text::byte_size(*.0 as u64))]
    LargeLog(usize),
    #[error("the recipe {0} is for other shapes")]
    UnfitRecipe(&'static str),
}

/// It prints as the rest of a sentence that begins with the number's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum NumberProblem {
    #[error("is {0}, past the lab's limit of {LARGEST:e}")]
    TooLarge(String),
    #[error("must be zero or more, not {0}")]
    Negative(String),
    #[error("does not belong to these shapes")]
    Unused,
    #[error("cannot be written down: {0}")]
    Unwritable(LiteralError),
}
