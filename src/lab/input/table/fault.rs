//! Why a table was not judged to its end.

use std::io;

use crate::formula::FormulaError;

#[derive(Debug)]
pub(crate) enum Fault {
    Table(String),
    /// With the line whose shapes the test was read for.
    Test(FormulaError, Option<usize>),
    Output(io::Error),
}

impl From<String> for Fault {
    fn from(message: String) -> Self {
        Self::Table(message)
    }
}

impl From<csv::Error> for Fault {
    fn from(fault: csv::Error) -> Self {
        Self::Output(fault.into())
    }
}
