//! The search of a case's test, and of every other test in its text.

use super::{Case, Change};
use crate::formula::row::EXTRAS;
use crate::formula::{LiteralError, Typed};
use crate::geometry::number::{Exact, Number};
use crate::lab::reader::{Choices, tests_in};
use crate::lab::search::{Example, Finding, Plan, SearchReport, search};
use crate::lab::{Pair, Subject, WorldScale};

/// A test's name, and what its search found or why it cannot be run.
pub(crate) type Surveyed = (String, Result<Finding, String>);

impl Case {
    /// Searches round pairs, and pairs of up to this one's size and distance from the origin.
    pub fn search(&self, cancel: &dyn Fn() -> bool) -> Option<SearchReport> {
        let (subject, own) = (Subject { cancel: Some(cancel), ..self.subject()? }, self.world());
        let (source, size) = (self.source(), own.sizes[0].max(own.sizes[1]));
        let guessed_anchor = source.guessed_anchor(subject.code()?, self.pair.layout());
        let world = WorldScale::new(own.extent.max(4.0 * size), [size; 2]);
        let plan = Plan { asks: source.stated(), world, unit: 1.0, seed: 0, effort: 1.0 };
        search(&Subject { guessed_anchor, ..subject }, &plan).ok()
    }

    /// Every collision test in the text, unless the case's own is the only one.
    pub fn survey(&self, cancel: &dyn Fn() -> bool) -> Option<Vec<Surveyed>> {
        let choices = Choices { entry: None, ..self.choices.clone() };
        let names = tests_in(&self.text, &choices).ok().filter(|names| names.len() > 1);
        let searched = |name: String| {
            let mut case = self.clone();
            let changes = [Change::Log(None), Change::Entry(Some(name.clone()))];
            let loaded = changes.into_iter().try_for_each(|change| case.apply(change));
            let finding = match (loaded, case.judge()) {
                (Err(fault), _) => Err(fault.to_string()),
                (_, Err(fault)) => Err(fault.to_string()),
                _ => Ok(case.search(cancel)?.verdict),
            };
            Some((name, finding))
        };
        names.into_iter().flatten().map(searched).collect()
    }

    /// The change that shows a failing pair. Its decimals are the shortest with which it still fails.
    pub fn showing(&self, example: &Example) -> Change {
        let extras = self.extras();
        let written = |write: &dyn Fn(f64) -> Result<Typed, LiteralError>| {
            let values = extras.iter().zip(&example.row[EXTRAS..]);
            let extras =
                values.filter_map(|(extra, &value)| Some((extra.0.into(), write(value).ok()?)));
            let pair = Pair::of_row(example.layout, &example.row, write).ok()?;
            Some(Change::Pair(pair.with_extras(extras.collect()).into()))
        };
        let still_fails = |change: &Change| {
            let mut case = Self { meant_to_touch: false, ..self.clone() };
            case.apply(change.clone()).is_ok()
                && (case.verdict() == Some(!case.wanted()) || case.has_a_flaw())
        };
        let short = written(&|value| Typed::of(value, self.precision)).filter(still_fails);
        let full = || written(&|value| Typed::exactly(&Exact::of(value)));
        short.or_else(full).unwrap_or_else(|| Change::Pair(self.pair.clone().into()))
    }
}
