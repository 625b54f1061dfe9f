//! What `check` writes besides a report: an adapter, or a failing test.

use std::io::{self, Write};
use std::path::Path;

use super::Failure;
use super::test::{Loaded, Runnable};
use crate::lab::reader::{ImpliedMiss, Language};
use crate::lab::{
    Adapter, Example, ExportedTest, Finding, Judge, PairLayout, Protocol, SearchReport, Subject,
    wrong_by_either_sign,
};
use crate::text::{self, printable};

/// Prints an adapter. With a source it calls that, or else says why it is left to be filled in.
pub(super) fn adapter(adapter: Adapter, test: &Runnable) -> Result<(), Failure> {
    let (readable, mut errors) = (&test.readable, io::stderr());
    let layout = PairLayout::new(test.shapes.unwrap_or_default(), test.origin());
    let mut protocol = Protocol { layout, precision: test.precision(), asks: readable.asks };
    if readable.source.is_some() {
        let why = match test.load(&readable.text()?, None, None) {
            Ok(loaded) => {
                let subject = loaded.subjects()?[0];
                let code = subject.code().expect("a source has code").clone();
                let judge = Judge::new(code, subject.layout, subject.precision, loaded.stated);
                protocol = Protocol {
                    layout: judge.layout,
                    precision: judge.precision,
                    asks: Some(judge.asks),
                };
                match adapter.calling(&judge) {
                    Ok(text) => return Ok(write!(io::stdout(), "{text}")?),
                    Err(why) => why,
                }
            }
            Err(Failure::Refused(why)) if test.shapes.is_none() => {
                let hint = "With --shapes, an adapter is printed for you to fill in.";
                return Err(Failure::Refused(format!("{why}\n{hint}")));
            }
            Err(_) => "it cannot be read".into(),
        };
        writeln!(errors, "note: the call of the function is left for you to fill in, as {why}")?;
    }
    Ok(write!(io::stdout(), "{}", adapter.text(&protocol))?)
}

/// A test of the most telling pair that a report has. A formula's is in Rust for a file that ends in
/// `.rs`, and otherwise in C++.
fn test_of(report: &SearchReport, subject: &Subject, path: &Path) -> Result<String, &'static str> {
    let examples = &report.examples;
    let example =
        if report.verdict == Finding::Rounding { examples.last() } else { examples.first() };
    let Example { row, wanted, effect, shows, .. } = example.ok_or("no wrong pair was found")?;
    let asks = report.asks;
    let plainer = effect.and_then(|effect| wrong_by_either_sign(subject, asks, &effect));
    let (row, effect) = plainer.as_ref().map_or((row, *effect), |it| (&it.0, Some(it.1)));
    let wanted = if effect.is_some() { subject.wanted(asks, row) } else { Some(*wanted) };
    let fault = effect.map_or_else(|| shows.clone(), |effect| effect.describe());
    let notes = vec![
        format!("Asked \"{}?\": {fault}.", asks.name()),
        "This test fails until the code is mended.".into(),
    ];
    let is_rust = path.extension().is_some_and(|it| it == "rs");
    let trial = ExportedTest {
        subject,
        asks,
        row,
        wanted,
        effects: effect.as_slice(),
        asserts_parting: false,
    };
    let test = trial.test(if is_rust { Language::Rust } else { Language::Cpp }, notes);
    test.ok_or_else(|| match subject.code().and_then(|code| code.function()) {
        Some(function) if let Some(why) = function.why_no_call() => why,
        Some(function) if let Some(miss) = &function.signature.implied_miss => match miss {
            ImpliedMiss::SamePlace => "its only sign of a miss is that a place is unchanged",
            _ => {
                "an empty list or a tuple of nulls is read as a miss only in Python and JavaScript"
            }
        },
        _ => "the text is no function whose answer a caller can see",
    })
}

/// Writes that test to a file, or for `-` prints it. Says whether the report is still to be printed.
pub(super) fn failing_test(
    report: &SearchReport,
    loaded: &Loaded,
    path: &Path,
) -> Result<bool, Failure> {
    match test_of(report, report.subject(&loaded.subjects()?), path) {
        Ok(test) if path == Path::new("-") => {
            return Ok(write!(io::stdout(), "{test}").map(|()| false)?);
        }
        Ok(test) => text::write_file(path, test.as_bytes()).map_err(|fault| {
            Failure::Failed(format!("cannot write {}: {fault}", printable(&path.to_string_lossy())))
        })?,
        Err(why) => writeln!(io::stderr(), "note: no test is exported, as {why}")?,
    }
    Ok(true)
}
