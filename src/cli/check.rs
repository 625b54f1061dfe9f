//! `tangency check`: searches for pairs that a test gets wrong.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::test::Runnable;
use super::{Failure, values};
use crate::formula::row::{EPS, EXTRAS};
use crate::formula::{Origin, Precision, Typed};
use crate::lab::reader::{Extra, ExtraKind};
use crate::lab::{
    Adapter, Example, Field, Finding, INPUTS, Kind, Layout, Plan, Recipe, Report, Subject,
    search_all,
};
use crate::text::{brief, grouped, printable};

/// A program that takes longer than this over its first pairs keeps the user waiting a minute.
const SLOW: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(after_help = "\
A program reads a pair a line on standard input: the numbers of shape 1, of shape 2, then epsilon.
It prints 1, 0, true or false for each. --adapter prints one to start from.

Exit status: 0 no mistake of logic was found; 3 one was; 2 the test could not be run.

Examples:
  tangency check --source overlap.cs --precision f32
  tangency check --shapes circle,rect --adapter c > my_test.c
  tangency check --shapes circle,rect --asks not-separate -- ./my_test")]
pub(super) struct Arguments {
    /// The tolerance of a test that has one [default: 1e-4, or the one in its text]
    #[arg(long, value_name = "E", value_parser = values::tolerance, allow_hyphen_values = true)]
    epsilon: Option<Typed>,
    /// Coordinates lie within ±X [default: 10000]
    #[arg(long, value_name = "X", value_parser = values::scale, allow_hyphen_values = true)]
    extent: Option<f64>,
    /// Radii and half sides are at most R [default: 100]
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
    /// Print a program to call your function from: c, csharp, python or rust
    #[arg(long, value_name = "LANGUAGE", value_parser = Adapter::named, conflicts_with = "test")]
    adapter: Option<Adapter>,
    #[command(flatten)]
    test: Runnable,
}

fn effort(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.01..=100.0).contains(share));
    share.ok_or("it must be a number from 0.01 to 100")
}

pub(super) fn run(mut arguments: Arguments) -> Result<(), Failure> {
    arguments.test.settle()?;
    let Arguments { test, extent, radius, seed, .. } = &arguments;
    if let Some(adapter) = arguments.adapter {
        let layout = Layout::new(test.shapes.unwrap_or_default(), test.origin());
        return Ok(write!(io::stdout(), "{}", adapter.text(&layout, test.precision()))?);
    }
    if !test.is_given() {
        return Err(Failure::Refused(
            "there is no test; give --source, --formula, --recipe, or -- and a program".into(),
        ));
    }
    let loaded = test.load(arguments.epsilon.as_ref())?;
    let start = Instant::now();
    let subjects = loaded.subjects()?;
    if !test.command.is_empty() && start.elapsed() > SLOW && arguments.effort >= 1.0 {
        writeln!(
            io::stderr(),
            "note: the program took {} s over its first few hundred pairs, and some 50,000 follow; --effort 0.1 sends a tenth of them",
            brief(start.elapsed().as_secs_f64(), 2)
        )?;
    }
    let asks = test.readable.asks.or(test.readable.recipe.map(Recipe::answers));
    let plan = Plan { effort: arguments.effort, ..Plan::within(*extent, *radius, asks, *seed) };
    let report = search_all(&subjects, &plan)?;
    let printed = match arguments.json {
        true => as_json(&report, &subjects[0], &plan).to_string(),
        false => as_text(&report, &subjects[0], &plan),
    };
    let written = writeln!(io::stdout(), "{printed}");
    if report.verdict == Finding::Logic { Err(Failure::Logic) } else { Ok(written?) }
}

/// An example's cells under `classify`'s columns. Only vertices have more than one number.
fn cells(Example { layout, row, .. }: &Example, subject: &Subject) -> Vec<(String, Vec<f64>)> {
    let mut cells = Vec::new();
    for (shape, kind) in layout.kinds.into_iter().enumerate() {
        let vertices: Vec<_> =
            layout.points(row, shape).iter().flat_map(|at| at.to_array()).collect();
        cells.extend(kind.has_vertices().then(|| (format!("vertices{}", shape + 1), vertices)));
        // A point is a circle with no radius.
        let fields = if kind == Kind::Point { Kind::Circle } else { kind }.fields().iter();
        cells.extend(
            fields
                .map(|field: &Field| (INPUTS[field.of(shape)].into(), vec![row[field.of(shape)]])),
        );
    }
    cells.extend(subject.is_tolerant.then(|| ("epsilon".into(), vec![row[EPS]])));
    let is_function = subject.code().is_some_and(|code| code.function().is_some());
    let extras = subject.code().into_iter().flat_map(|code| code.extras()).zip(&row[EXTRAS..]);
    let name = |extra: &Extra| match extra.kind {
        // A table and a log both tell whose velocity it is by these names.
        ExtraKind::Velocity { shape, axis: axis @ 0..2 } if is_function => {
            format!("v{}{}", ["x", "y"][axis], shape.unwrap_or(0) + 1)
        }
        _ => extra.name.clone(),
    };
    cells.extend(extras.map(|(extra, &value)| (name(extra), vec![value])));
    cells
}

fn listed(numbers: &[f64], precision: Precision) -> String {
    let text = |&number: &f64| {
        if precision.round(number) == number { precision } else { Precision::F64 }.shortest(number)
    };
    numbers.iter().map(text).collect::<Vec<_>>().join(" ")
}

fn as_json(report: &Report, subject: &Subject, plan: &Plan) -> Value {
    let example = |example: &Example| {
        let cell = |(name, numbers): (String, Vec<f64>)| match numbers[..] {
            [number] => (name, json!(number)),
            _ => (name, json!(listed(&numbers, Precision::F64))),
        };
        let mut object: Map<_, _> = cells(example, subject).into_iter().map(cell).collect();
        let Example { wanted, gap, shows, .. } = example;
        let answers = [
            ("verdict", json!(!wanted)),
            ("wanted", json!(wanted)),
            ("gap", json!(gap)),
            ("shows", json!(shows)),
        ];
        object.extend(answers.map(|(name, value)| (name.to_owned(), value)));
        object
    };
    json!({
        "verdict": report.verdict.name(),
        "asks": report.asks.flag(),
        "tried": report.tried,
        "examples": report.examples.iter().map(example).collect::<Vec<_>>(),
        "headline": report.headline,
        "notes": report.notes,
        "shapes": subject.layout.kinds.map(Kind::name),
        "precision": subject.precision.name(),
        "rect_origin": values::origin_name(subject.layout.origin),
        "epsilon": subject.held_to(&subject.base),
        "extent": plan.world.extent,
        "radius": plan.world.sizes[0],
    })
}

fn as_text(report: &Report, subject: &Subject, plan: &Plan) -> String {
    let mut lines = vec![format!("{}: {}", report.verdict.name(), report.headline)];
    lines.extend(
        report.origin.map(|origin| format!("Try --rect-origin {}.", values::origin_name(origin))),
    );
    for example in &report.examples {
        let cell = |(name, numbers): (String, Vec<f64>)| {
            format!("{name}={}", listed(&numbers, subject.precision))
        };
        let cells: Vec<_> = cells(example, subject).into_iter().map(cell).collect();
        let sort = if example.wanted { "A miss" } else { "A false hit" };
        lines.extend([
            String::new(),
            format!("{sort}: {}", example.shows),
            format!("  {}", cells.join(" ")),
        ]);
    }
    let Subject { layout, precision, .. } = subject;
    let by = match (layout.has_boxes(), layout.origin) {
        (false, _) => "",
        (true, Origin::Centre) => ", rectangles by their centres",
        (true, Origin::Corner) => ", rectangles by their least corners",
    };
    let ([a, b], [extent, radius]) = (
        layout.kinds.map(Kind::name),
        [plan.world.extent, plan.world.sizes[0]].map(|it| brief(it, 6)),
    );
    lines.push(String::new());
    lines.push(format!(
        "Asked “{}?” of {} pairs of {a} and {b} in {precision}{by}, within ±{extent} and of sizes up to {radius}.",
        report.asks.name(),
        grouped(report.tried as u64)
    ));
    lines.extend(report.notes.iter().cloned());
    if report.verdict == Finding::Rounding {
        lines.push("`tangency advise`, with the same test and your world's --extent and --radius, tries a cure.".into());
    }
    lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n")
}
