//! The lab's work on one test, laid open for `benches/check.rs`.

use std::hint::black_box;

use super::search::search;
use super::{Case, Change, Plan, standard_map};

/// A test that was pasted into the lab.
pub struct Pasted(Case);

impl Pasted {
    /// Reads a formula or a function, and takes its shapes.
    pub fn new(text: &str) -> Result<Self, String> {
        let mut case = Case::default();
        case.apply(Change::Paste(text.into())).map_err(|fault| fault.to_string())?;
        case.judge().map_err(|fault| fault.to_string())?;
        Ok(Self(case))
    }

    /// Searches as `tangency check` does, and gives the verdict and the number of pairs.
    pub fn check(&self) -> Option<(&'static str, usize)> {
        let report = search(&self.0.subject()?, &Plan::within(None, None, None, 0)).ok()?;
        Some((report.verdict.name(), report.tried))
    }

    /// Makes the 256×256 verdict map at the contact.
    pub fn map(&self) {
        black_box(standard_map(&self.0));
    }
}
