//! `tangency classify`: the relation of every pair in a table.

use std::io::{self, IsTerminal, Seek, Write};
use std::path::PathBuf;

use super::Failure;
use crate::formula::{FormulaError, Literal, Precision};
use crate::geometry::Relation;
use crate::lab::{Origin, Question, Recipe};
use crate::table::{self, Fault, Mark, Options, Summary, Tally, Test};
use crate::text::{self, excerpt, grouped, printable};

/// Output waits until every row is known to be good: this much in memory, the rest on disk.
const HELD_IN_MEMORY: usize = 64 << 20;

#[derive(clap::Args)]
#[command(after_help = "\
Columns, in any order: x1,y1 with r1 (a circle) or w1,h1 and optionally angle1 (a rectangle); the
same with 2; optionally epsilon. Other columns pass through. The output adds relation, inner, gap
and, with a formula or a recipe, verdict.

vertices1 holds x y x y ...: a point, a segment or a convex polygon. With it, x1, y1 and angle1 are
optional, and r1 rounds a point into a circle or a segment into a capsule.

Recipes for circles: distance, equal, squared-window, squared-band, relative, inner-distance,
intersects, inside. With rectangles: circle-box, circle-box-distance, box-box, box-box-distance.

Example:
  tangency classify pairs.csv --precision f32 --formula 'hypot(x1-x2, y1-y2) <= r1 + r2'")]
pub(super) struct Arguments {
    /// The table of pairs; - reads standard input
    #[arg(value_name = "PAIRS.csv")]
    table: PathBuf,
    /// The tolerance for rows that have none
    #[arg(long, value_name = "E", default_value = "1e-4", allow_hyphen_values = true)]
    epsilon: String,
    /// How the numbers are stored and a formula is computed
    #[arg(long, value_name = "f32|f64", default_value = "f64", value_parser = Precision::named)]
    precision: Precision,
    /// Relate the decimals as written, unrounded
    #[arg(long)]
    as_typed: bool,
    /// Whether a rectangle's x, y is its centre or its least corner
    #[arg(long, value_name = "centre|corner", default_value = "centre", value_parser = origin)]
    rect_origin: Origin,
    /// Add the verdict of a C-like formula over the row's columns and eps
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, group = "test")]
    formula: Option<String>,
    /// Add the verdict of a built-in formula
    #[arg(long, value_name = "NAME", value_parser = Recipe::named, group = "test")]
    recipe: Option<&'static Recipe>,
    /// What the formula asks, for the summary: touching (the default), not-separate or contained
    #[arg(long, value_name = "QUESTION", value_parser = Question::named, requires = "test")]
    asks: Option<Question>,
    /// The decimal mark, for a table that leaves it in doubt
    #[arg(long, value_name = "point|comma", value_parser = mark)]
    decimal: Option<Mark>,
    /// Sum up on standard error even when that is no terminal
    #[arg(long)]
    summary: bool,
}

fn origin(name: &str) -> Result<Origin, &'static str> {
    match &*name.to_lowercase() {
        "centre" | "center" => Ok(Origin::Centre),
        "corner" => Ok(Origin::Corner),
        _ => Err("the origin is centre or corner"),
    }
}

fn mark(name: &str) -> Result<Mark, &'static str> {
    match &*name.to_lowercase() {
        "point" | "." => Ok(Mark::Point),
        "comma" | "," => Ok(Mark::Comma),
        _ => Err("the decimal mark is point or comma"),
    }
}

pub(super) fn run(arguments: Arguments) -> Result<(), Failure> {
    let options =
        arguments.options().map_err(|fault| Failure::Refused(format!("--epsilon: {fault}")))?;
    let (name, source) = match arguments.table.to_str() {
        Some("-") => ("standard input".into(), text::read(io::stdin().lock(), table::LARGEST_FILE)),
        _ => (
            printable(&arguments.table.to_string_lossy()),
            text::read_file(&arguments.table, table::LARGEST_FILE),
        ),
    };
    let source = source.map_err(|fault| Failure::Refused(format!("{name}: {fault}")))?;
    let mut held = tempfile::spooled_tempfile(HELD_IN_MEMORY);
    let summary = table::classify(&source, &options, &mut held).map_err(|fault| match fault {
        Fault::Table(message) => Failure::Refused(format!("{name}: {message}")),
        Fault::Formula(fault) => {
            Failure::Refused(underlined(arguments.formula.as_deref().unwrap_or_default(), &fault))
        }
        Fault::Output(fault) => {
            Failure::Failed(format!("cannot hold the output in a temporary file: {fault}"))
        }
    })?;
    held.rewind()?;
    let mut output = io::stdout().lock();
    io::copy(&mut held, &mut output)?;
    output.flush()?;
    if arguments.summary || io::stderr().is_terminal() {
        writeln!(io::stderr(), "{}", summed_up(&summary, &options))?;
    }
    Ok(())
}

impl Arguments {
    fn options(&self) -> Result<Options, Box<dyn std::error::Error>> {
        let epsilon = Literal::parse(&self.epsilon)?;
        epsilon.stored(self.precision)?;
        if self.as_typed {
            epsilon.exact()?;
        }
        if epsilon.is_negative() {
            return Err(format!("it must be zero or more, not {}", excerpt(&self.epsilon)).into());
        }
        Ok(Options {
            epsilon: self.epsilon.clone(),
            precision: self.precision,
            as_typed: self.as_typed,
            origin: self.rect_origin,
            decimal: self.decimal,
            test: self.formula.clone().map(Test::Formula).or(self.recipe.map(Test::Recipe)),
            asks: self.asks.or(self.recipe.map(|recipe| recipe.asks)).unwrap_or(Question::Touching),
        })
    }
}

/// A formula's mistake, with the text around it and a row of carets.
fn underlined(source: &str, fault: &FormulaError) -> String {
    const CONTEXT: usize = 30;
    let flat =
        |text: &str| text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect::<Vec<_>>();
    let (before, after) = (flat(&source[..fault.span.start]), flat(&source[fault.span.start..]));
    let lead = &before[before.len().saturating_sub(CONTEXT)..];
    let shown: String = lead.iter().chain(after.iter().take(2 * CONTEXT)).collect();
    let carets = "^".repeat(source[fault.span.clone()].chars().count().clamp(1, 2 * CONTEXT));
    format!(
        "--formula, character {}: {fault}\n  {shown}\n  {}{carets}",
        before.len() + 1,
        " ".repeat(lead.len())
    )
}

fn summed_up(summary: &Summary, options: &Options) -> String {
    let rows = grouped(summary.relations.iter().sum());
    let counts = Relation::ALL
        .map(|relation| format!("{} {relation}", grouped(summary.relations[relation as usize])));
    let relations = format!("pairs: {rows} ({})", counts.join(", "));
    if options.test.is_none() {
        return relations;
    }
    let tally = |Tally { count, first_line }| match first_line {
        None => "0".into(),
        Some(line) => format!("{} (the first on line {line})", grouped(count)),
    };
    format!(
        "{relations}\nasked \"{}?\" in {}, the formula disagrees on {} of {rows}\n  misses: {}\n  false hits: {}",
        options.asks.name(),
        options.precision,
        grouped(summary.misses.count + summary.false_hits.count),
        tally(summary.misses),
        tally(summary.false_hits),
    )
}
