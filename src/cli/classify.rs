//! `tangency classify`: the relation of every pair in a table.

use std::io::{self, IsTerminal, Seek, Write};
use std::path::PathBuf;

use super::test::{Readable, tell_doubts};
use super::{Failure, values};
use crate::formula::{Origin, Precision, Typed};
use crate::geometry::Relation;
use crate::lab::input::DecimalMark;
use crate::lab::input::log::Answer;
use crate::lab::input::table::{self, Fault, Options, Summary, Tally};
use crate::lab::{Source, usual_epsilon};
use crate::text::{self, grouped, printable};

/// Output waits until every row is known to be good: this much in memory, the rest on disk.
const HELD_IN_MEMORY: usize = 64 << 20;

#[derive(clap::Args)]
#[command(after_help = "\
Columns, in any order: x1,y1 with r1 (a circle) or w1,h1 and optionally angle1 (a rectangle); the
same with 2; optionally epsilon. Other columns pass through. The output adds relation, inner, gap
and, with a test, verdict. With --asks or a recipe it adds wanted, the right verdict.

vertices1 holds x y x y ...: a point, a segment or a convex polygon. With it, x1, y1 and angle1 are
optional, and r1 rounds a point into a circle or a segment into a capsule.

Recipes for circles: distance, equal, squared-window, squared-band, relative, inner-distance,
intersects, intersects-skin, penetrates, inside, encloses, enclosed. With rectangles: circle-box and
box-box, each also with -distance, -skin or -penetrates.

Example:
  tangency classify pairs.csv --precision f32 --formula 'hypot(x1-x2, y1-y2) <= r1 + r2'")]
pub(super) struct ClassifyArguments {
    /// The table of pairs, or the log; - reads standard input
    #[arg(value_name = "PAIRS.csv")]
    table: PathBuf,
    /// The tolerance for rows that have none, and in place of one in the test's text [default: 1e-4]
    #[arg(long, value_name = "E", value_parser = values::tolerance, allow_hyphen_values = true)]
    epsilon: Option<Typed>,
    /// How the numbers are stored and a formula is computed
    #[arg(long, value_name = "f32|f64", default_value = "f64", value_parser = Precision::named)]
    precision: Precision,
    /// Relate the decimals as written, unrounded
    #[arg(long)]
    as_typed: bool,
    /// Whether a rectangle's x, y is its centre or its least corner [default: centre]
    #[arg(long, value_name = "centre|corner", value_parser = values::origin)]
    rect_origin: Option<Origin>,
    /// Read a game's log, and pass over its lines that have no shapes
    #[arg(long)]
    log: bool,
    /// The decimal mark, for a table that leaves it in doubt
    #[arg(long, value_name = "point|comma", value_parser = mark)]
    decimal: Option<DecimalMark>,
    /// Sum up on standard error even when that is no terminal
    #[arg(long)]
    summary: bool,
    /// Want the verdict for touching where a pair is within rounding of that; implies --summary
    #[arg(long, requires = "test")]
    meant_to_touch: bool,
    #[command(flatten)]
    test: Readable,
}

fn mark(name: &str) -> Result<DecimalMark, &'static str> {
    match &*name.to_lowercase() {
        "point" | "." => Ok(DecimalMark::Point),
        "comma" | "," => Ok(DecimalMark::Comma),
        _ => Err("the decimal mark is point or comma"),
    }
}

pub(super) fn run(arguments: ClassifyArguments) -> Result<(), Failure> {
    let code = arguments.test.text()?;
    let options = arguments.options(&code)?;
    let (name, source) = match arguments.table.to_str() {
        Some("-") => ("standard input".into(), text::read(io::stdin().lock(), table::LARGEST_FILE)),
        _ => (
            printable(&arguments.table.to_string_lossy()),
            text::read_file(&arguments.table, table::LARGEST_FILE),
        ),
    };
    let refused = |fault: &dyn std::fmt::Display| Failure::Refused(format!("{name}: {fault}"));
    let source = source.map_err(|fault| refused(&fault))?;
    let mut held = tempfile::spooled_tempfile(HELD_IN_MEMORY);
    let summary = table::classify(&source, &options, &mut held).map_err(|fault| match fault {
        Fault::Table(message) => refused(&message),
        Fault::Test(fault, line) => match (arguments.test.refusal(&code, &fault), line) {
            (Failure::Refused(message), Some(line)) => refused(&format!("line {line}: {message}")),
            (failure, _) => failure,
        },
        Fault::Output(fault) => {
            Failure::Failed(format!("cannot hold the output in a temporary file: {fault}"))
        }
    })?;
    held.rewind()?;
    let mut output = io::stdout().lock();
    io::copy(&mut io::BufReader::with_capacity(1 << 18, held), &mut output)?;
    output.flush()?;
    for note in summary.notes.iter().cloned().chain(too_few_digits(&summary, &options)) {
        writeln!(io::stderr(), "note: {}", printable(&note))?;
    }
    if options.is_summed_up {
        writeln!(io::stderr(), "{}", summed_up(&summary, &options))?;
    }
    Ok(())
}

impl ClassifyArguments {
    /// A table's rectangles are as the flag says. A log says for itself what its own are, so the test
    /// gets them as it wants. Tells of what was guessed.
    fn origin(&self, source: &Source) -> io::Result<Origin> {
        let function = source.function().and_then(Result::ok);
        function.as_ref().map(tell_doubts).transpose()?;
        let given = self.rect_origin.unwrap_or_default();
        let Ok(declared) = source.declared() else { return Ok(given) };
        let layout = declared.shapes.layouts(given)[0];
        let own = source.origin(layout, self.precision).unwrap_or(given);
        if self.log && self.rect_origin.is_none() {
            return Ok(own);
        }
        let has_plain_x = function.is_none_or(|function| function.suggested_anchor.is_some());
        if own != given && has_plain_x {
            writeln!(
                io::stderr(),
                "note: the test seems to want --rect-origin {}",
                values::origin_name(own)
            )?;
        }
        Ok(given)
    }

    /// `code` is the text of the formula or of the source.
    fn options(&self, code: &str) -> Result<Options, Failure> {
        if self.epsilon.as_ref().is_some_and(|it| !it.stored(self.precision).is_finite()) {
            return Err(Failure::Refused(format!(
                "--epsilon is past the limit of {}",
                self.precision
            )));
        }
        let test = self.test.source(code);
        let origin = test.as_ref().map(|source| self.origin(source)).transpose()?;
        Ok(Options {
            epsilon: self.epsilon.clone(),
            precision: self.precision,
            as_typed: self.as_typed,
            origin: origin.or(self.rect_origin).unwrap_or_default(),
            decimal: self.decimal,
            test,
            meant_to_touch: self.meant_to_touch,
            is_summed_up: self.summary || self.meant_to_touch || io::stderr().is_terminal(),
            log: self.log.then(|| self.answers()),
        })
    }

    /// What the flags say about things that a log can leave in doubt.
    fn answers(&self) -> Vec<Answer> {
        let origin = self
            .rect_origin
            .map(|it| if it == Origin::Corner { Answer::Corner } else { Answer::Centre });
        let mark = self.decimal.map(|it| {
            if it == DecimalMark::Comma { Answer::DecimalComma } else { Answer::DecimalPoint }
        });
        origin.into_iter().chain(mark).collect()
    }
}

fn too_few_digits(summary: &Summary, options: &Options) -> Option<String> {
    let (digits, least_gap) = summary.digits.as_ref().zip(summary.least_gap)?;
    let epsilon = digits.epsilon.unwrap_or(usual_epsilon(options.epsilon.as_ref()).value());
    digits.warning(options.precision, epsilon, least_gap - epsilon)
}

fn summed_up(summary: &Summary, options: &Options) -> String {
    let rows = grouped(summary.relations.iter().sum());
    let counts = Relation::ALL
        .map(|relation| format!("{} {relation}", grouped(summary.relations[relation as usize])));
    let relations = format!("pairs: {rows} ({})", counts.join(", "));
    let Some(asks) = summary.asks else { return relations };
    let tally = |Tally { count, first_line }| match first_line {
        None => "0".into(),
        Some(line) => format!("{} (the first on line {line})", grouped(count)),
    };
    let flaws = (summary.flaws.count > 0)
        .then(|| format!("\n  flaws in what it gives back: {}", tally(summary.flaws)));
    let flaws = flaws.unwrap_or_default();
    format!(
        "{relations}{}\nasked \"{}?\"{} in {}, the test disagrees on {} of {rows}\n  misses: {}\n  false hits: {}{flaws}",
        if options.meant_to_touch {
            "\nthose within rounding of touching count as touching"
        } else {
            ""
        },
        asks.name(),
        if options.asks().is_none() { ", which fits best," } else { "" },
        options.precision,
        grouped(summary.misses.count + summary.false_hits.count + summary.flaws.count),
        tally(summary.misses),
        tally(summary.false_hits),
    )
}
