//! Relates each pair of a table or of a log, and runs a test on it, for `classify`.

mod answers;
mod header;
mod judge;
mod logged;
mod operand;
mod row;
#[cfg(test)]
pub(super) mod tests;
mod verdict;

pub(crate) use judge::{Fault, Options, Summary, Tally, classify};

pub(crate) const LARGEST_FILE: u64 = 512 << 20;
const MOST_ROWS: usize = 5_000_000;
