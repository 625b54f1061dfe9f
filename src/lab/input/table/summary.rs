//! The counts of a judged table's relations and wrong verdicts.

use crate::lab::Question;
use crate::lab::input::log::Digits;

#[derive(Debug, Default)]
pub(crate) struct Summary {
    /// How many rows are in each relation.
    pub relations: [u64; 4],
    /// The verdicts that were wrongly false.
    pub misses: Tally,
    /// The verdicts that were wrongly true.
    pub false_hits: Tally,
    /// The rows for which it gave a wrong time, depth, normal, push or response.
    pub flaws: Tally,
    /// The question that they were held to.
    pub asks: Option<Question>,
    /// The gap that is nearest to zero, in size.
    pub least_gap: Option<f64>,
    /// How finely a log is written, and what was left out of it or assumed.
    pub digits: Option<Digits>,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub count: u64,
    pub first_line: Option<usize>,
}
