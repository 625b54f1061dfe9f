//! Relates each pair of a table or of a log, and runs a test on it, for `classify`.

mod answers;
mod fault;
mod header;
mod judge;
mod logged;
mod operand;
mod options;
mod row;
mod summary;
#[cfg(test)]
pub(super) mod tests;
mod verdict;

pub(crate) use fault::Fault;
pub(crate) use judge::classify;
pub(crate) use options::Options;
pub(crate) use summary::{Summary, Tally};

pub(crate) const LARGEST_FILE: u64 = 512 << 20;
const MOST_ROWS: usize = 5_000_000;
