//! Tables of pairs, however a spreadsheet or a logger saved them.

mod decimal;
mod header;
mod judge;
mod margins;
mod operand;
mod records;
mod row;
#[cfg(test)]
mod tests;
mod verdict;

pub(crate) use decimal::{Decimals, Mark};
pub(crate) use judge::{Fault, Options, Summary, Tally, Test, classify};
pub(crate) use margins::{Sums, row_of_totals, row_of_units};
pub(crate) use records::{DELIMITERS, Records};

pub(crate) const LARGEST_FILE: u64 = 512 << 20;
const MOST_ROWS: usize = 5_000_000;
const MOST_COLUMNS: usize = 1000;
/// How many lines of titles may stand above the header.
pub(crate) const MOST_TITLES: usize = 100;
