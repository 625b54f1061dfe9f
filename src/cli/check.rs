//! `tangency check`: searches for pairs that a test gets wrong.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::findings::Findings;
use super::test::{Loaded, Runnable};
use super::{Failure, export, values};
use crate::formula::Typed;
use crate::lab::reader::tests_in;
use crate::lab::{Adapter, Finding, Plan, SearchReport, search_all};
use crate::text::{brief, printable};

/// A program that takes longer than this over its first pairs keeps the user waiting a minute.
const SLOW: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
// An adapter is written for a question, with no test to ask it of.
#[command(mut_arg("asks", |asks| asks.requires(clap::builder::Resettable::Reset)))]
#[command(after_help = "\
A program reads a pair a line on standard input: the numbers of shape 1, of shape 2, then epsilon.
It prints 1, 0, true or false for each. --adapter prints one to start from.

Exit status: 0 it is sound; 3 it is wrong; 4 its logic could not be checked; 2 it could not be run.

Examples:
  tangency check --source overlap.cs --precision f32
  tangency check --source overlap.py --export test_overlap.py
  tangency check --shapes circle,rect --adapter c > my_test.c
  tangency check --shapes circle,rect --asks not-separate -- ./my_test")]
pub(super) struct CheckArguments {
    /// The tolerance of a test that has one [default: 1e-4, or the one in its text]
    #[arg(long, value_name = "E", value_parser = values::tolerance, allow_hyphen_values = true)]
    epsilon: Option<Typed>,
    /// Coordinates lie within ±X [default: 10000, or 4 times --radius if that is more]
    #[arg(long, value_name = "X", value_parser = values::scale, allow_hyphen_values = true)]
    extent: Option<f64>,
    /// Radii and half sides are at most R [default: 100, or a quarter of --extent if that is less]
    #[arg(long, value_name = "R", value_parser = values::scale, allow_hyphen_values = true)]
    radius: Option<f64>,
    /// Draw other pairs
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    /// The share of the usual number of pairs to try, from 0.01 to 100
    #[arg(long, value_name = "SHARE", default_value = "1", value_parser = effort)]
    effort: f64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write a test of the most telling wrong pair to FILE, or print it in place of the report
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-", conflicts_with_all = ["command", "adapter"])]
    export: Option<PathBuf>,
    /// Print a program to call your function from: c, csharp, java, javascript, lua, python or rust.
    /// With --source, the call is filled in
    #[arg(long, value_name = "LANGUAGE", value_parser = Adapter::named, conflicts_with_all = ["formula", "recipe", "command"])]
    adapter: Option<Adapter>,
    #[command(flatten)]
    test: Runnable,
}

fn effort(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.01..=100.0).contains(share));
    share.ok_or("it must be a number from 0.01 to 100")
}

/// The report on one test, ready to print.
struct Checked {
    loaded: Loaded,
    report: SearchReport,
    json: Value,
    lines: Vec<String>,
}

pub(super) fn run(arguments: CheckArguments) -> Result<(), Failure> {
    let test = &arguments.test;
    if let Some(adapter) = arguments.adapter {
        return export::adapter(adapter, test);
    }
    if !test.is_given() {
        return Err(Failure::Refused(
            "there is no test; give --source, --formula, --recipe, or -- and a program".into(),
        ));
    }
    let text = test.readable.text()?;
    let (mut checked, mut refused) = (Vec::new(), Vec::new());
    for function in functions(test, &text)? {
        match check(&arguments, &text, function.as_deref()) {
            Ok(one) => checked.push(one),
            Err(Failure::Refused(reason)) => refused.push((function.unwrap_or_default(), reason)),
            Err(failure) => return Err(failure),
        }
    }
    checked.sort_by_key(|one| std::cmp::Reverse(one.report.verdict));
    let Some(worst) = checked.first() else {
        let reasons: Vec<_> = refused.into_iter().map(|(_, reason)| reason).collect();
        return Err(Failure::Refused(reasons.join("\n")));
    };
    let printed = match arguments.json {
        true => as_json(&checked, &refused).to_string(),
        false => as_text(&checked, &refused),
    };
    let is_printed = match &arguments.export {
        Some(path) => export::failing_test(&worst.report, &worst.loaded, path)?,
        None => true,
    };
    let written = if is_printed { writeln!(io::stdout(), "{printed}") } else { Ok(()) };
    match worst.report.verdict {
        Finding::Logic | Finding::Unstable => Err(Failure::Wrong),
        Finding::Unchecked => Err(Failure::Unchecked),
        Finding::Rounding | Finding::Right => Ok(written?),
    }
}

/// The name of each function that is to be checked. Any other test has none.
fn functions(test: &Runnable, text: &str) -> Result<Vec<Option<String>>, Failure> {
    let readable = &test.readable;
    if readable.source.is_none() || readable.function.is_some() {
        return Ok(vec![readable.function.clone()]);
    }
    let names = tests_in(text, &readable.choices(test.precision(), test.origin()));
    Ok(names.map_err(|fault| readable.refusal(text, &fault))?.into_iter().map(Some).collect())
}

fn check(
    arguments: &CheckArguments,
    text: &str,
    function: Option<&str>,
) -> Result<Checked, Failure> {
    let &CheckArguments { ref test, extent, radius, seed, effort, .. } = arguments;
    let (loaded, start) = (test.load(text, function, arguments.epsilon.as_ref())?, Instant::now());
    let subjects = loaded.subjects()?;
    if !test.command.is_empty() && start.elapsed() > SLOW && effort >= 1.0 {
        writeln!(
            io::stderr(),
            "note: the program took {} s over its first few hundred pairs, and some 50,000 follow; --effort 0.1 sends a tenth of them",
            brief(start.elapsed().as_secs_f64(), 2)
        )?;
    }
    let plan = &Plan { effort, ..Plan::within(extent, radius, loaded.stated, seed) };
    let report = search_all(&subjects, plan)?;
    let findings = Findings { function, report: &report, subject: report.subject(&subjects), plan };
    let (json, lines) = (findings.as_json(), findings.as_lines());
    Ok(Checked { loaded, report, json, lines })
}

/// The report of the worst, which also holds them all.
fn as_json(checked: &[Checked], refused: &[(String, String)]) -> Value {
    let not_run =
        |(name, reason): &(_, _)| json!({ "function": name, "verdict": null, "reason": reason });
    let all = checked.iter().map(|one| one.json.clone()).chain(refused.iter().map(not_run));
    let mut object = checked[0].json.clone();
    object["functions"] = all.collect();
    object
}

/// Of several reports, the worst comes first, and those that are sound have only their headlines.
fn as_text(checked: &[Checked], refused: &[(String, String)]) -> String {
    let is_alone = checked.len() + refused.len() == 1;
    let shown = |one: &Checked| {
        let count = if one.report.verdict.is_sound() && !is_alone { 1 } else { one.lines.len() };
        one.lines[..count].iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
    };
    let not_run =
        |(name, reason): &(String, String)| format!("not run: `{}`: {reason}", printable(name));
    let (sound, unsound): (Vec<_>, Vec<_>) =
        checked.iter().partition(|one| one.report.verdict.is_sound());
    let parts = unsound
        .into_iter()
        .map(shown)
        .chain(refused.iter().map(not_run))
        .chain(sound.into_iter().map(shown));
    parts.collect::<Vec<_>>().join("\n\n")
}
