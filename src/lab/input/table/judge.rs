//! Relates every row of a table, and writes the table out again with the answers.

use std::borrow::Cow;
use std::io::{self, Write};

use super::MOST_ROWS;
use super::decimal::Mark;
use super::header::Header;
use super::margins::{Sums, TOTALS, row_of_totals, row_of_units};
use super::operand::Operand;
use super::row::RowReader;
use super::verdict::{Tester, Verdict};
use crate::formula::{FormulaError, Precision, Typed};
use crate::geometry::number::{Exact, Number};
use crate::geometry::{Batch, Classification, Epsilon, gap};
use crate::lab::reader::Choices;
use crate::lab::{EPS, Origin, Question, Recipe, last_place};
use crate::text::{full, grouped, spreadsheet_text};

/// How many rows go to the vector kernel at a time.
const BATCH_ROWS: usize = 512;

pub(crate) enum Test {
    Formula(String),
    Recipe(&'static Recipe),
    /// The text of a function.
    Source(String, Choices),
}

pub(crate) struct Options {
    /// The ε of rows that have none, as typed.
    pub epsilon: String,
    /// What takes the place of a tolerance that is written in the test.
    pub replacing: Option<Typed>,
    pub precision: Precision,
    pub as_typed: bool,
    pub origin: Origin,
    pub decimal: Option<Mark>,
    pub test: Option<Test>,
    /// With a question, the right verdict is added too.
    pub asks: Option<Question>,
    /// A summary holds the test to the question that fits best, if none is given.
    pub is_summed_up: bool,
    /// Whether a pair that is within rounding of touching is to be judged as if it touched.
    pub meant_to_touch: bool,
    /// Such a table has rectangles by their centres whatever `origin` is, and a column `line`.
    pub is_of_a_log: bool,
}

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

#[derive(Debug, Default)]
pub(crate) struct Summary {
    /// How many rows are in each relation.
    pub relations: [u64; 4],
    /// The verdicts that were wrongly false.
    pub misses: Tally,
    /// The verdicts that were wrongly true.
    pub false_hits: Tally,
    /// The question that they were held to.
    pub asks: Option<Question>,
    pub digits: Option<Digits>,
}

/// How finely a log's coordinates are written, beside what they have to tell apart.
#[derive(Debug)]
pub(crate) struct Digits {
    pub last_place: f64,
    pub largest: f64,
    pub least_gap: f64,
    pub epsilon: f64,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub count: u64,
    pub first_line: Option<usize>,
}

/// A row that has been read, and waits for its batch.
struct Row<'a> {
    line: usize,
    cells: Vec<Cow<'a, str>>,
    found: Classification,
    gap: f64,
    verdict: Option<Verdict>,
}

/// Rows of one ε whose relations are still to be found.
#[derive(Default)]
struct Waiting {
    shapes: [Batch; 2],
    rows: Vec<usize>,
    epsilon: f64,
}

struct Judge<'a, W: Write> {
    options: &'a Options,
    reader: RowReader<'a>,
    rows: Vec<Row<'a>>,
    waiting: Waiting,
    sums: Sums,
    /// How many rows so far have had a name in their first cell, and how many have not.
    named: [usize; 2],
    output: csv::Writer<W>,
    summary: Summary,
}

/// Writes the judged table to `output`. After a fault, what was written is to be thrown away.
pub(crate) fn classify(
    text: &str,
    options: &Options,
    output: impl Write,
) -> Result<Summary, Fault> {
    let lines = text.as_bytes().split(|byte| matches!(byte, b'\n' | b'\r'));
    if lines.filter(|line| !line.is_empty()).nth(MOST_ROWS + 1).is_some() {
        return Err(format!("has more than the limit of {} rows", grouped(MOST_ROWS as u64)).into());
    }
    let (header, mut records) = Header::find(text)?;
    let mut judge = Judge {
        options,
        reader: RowReader::new(options, header).map_err(|fault| Fault::Test(fault, None))?,
        rows: Vec::new(),
        waiting: Waiting::default(),
        sums: Sums::default(),
        named: [0; 2],
        output: csv::Writer::from_writer(output),
        summary: Summary::default(),
    };
    let answers = options.test.as_ref().map_or(0, |_| 1 + usize::from(options.asks.is_some()));
    let added = &["relation", "inner", "gap", "verdict", "wanted"][..3 + answers];
    for name in &judge.reader.header.names {
        judge.output.write_field(&*spreadsheet_text(name, ','))?;
    }
    judge.output.write_record(added)?;
    let mut cells = Vec::new();
    while let Some(line) = records.next_into(&mut cells)? {
        if !judge.skips(&cells) {
            judge.read(line, cells.clone(), records.delimiter)?;
        }
        if judge.rows.len() == BATCH_ROWS {
            judge.write()?;
        }
    }
    judge.write()?;
    judge.reader.decimals.finish()?;
    judge.output.flush().map_err(Fault::Output)?;
    Ok(Summary { asks: judge.reader.tester.map_or(Ok(None), Tester::finish)?, ..judge.summary })
}

/// A cell that a spreadsheet reads as a number stays one; any other stays text.
fn harmless(cell: &str) -> Cow<'_, str> {
    let numeric = || cell.bytes().all(|byte| b"0123456789+-.,eE".contains(&byte));
    let number = || cell.parse::<f64>().is_ok() || cell.replace(',', ".").parse::<f64>().is_ok();
    match spreadsheet_text(cell, ',') {
        Cow::Owned(_) if numeric() && number() => cell.into(),
        safe => safe,
    }
}

impl<'a, W: Write> Judge<'a, W> {
    /// Whether a row is empty, a comment, the end of a Markdown code block, or the header again.
    fn skips(&self, cells: &[Cow<str>]) -> bool {
        let alone = cells[1..].iter().all(|cell| cell.trim().is_empty());
        let first = &cells[0];
        // A spreadsheet's error values start with a hash too.
        let comment = first.starts_with('#') && !first.ends_with(['!', '?']) && first != "#N/A";
        let fence = first == "```";
        (alone && (comment || fence || first.trim_matches([' ', '\u{1a}']).is_empty()))
            || (first.starts_with("# ") && self.reader.header.is_read(0))
            || self.reader.header.is_repeated_by(cells)
    }

    fn read(
        &mut self,
        mut line: usize,
        mut cells: Vec<Cow<'a, str>>,
        delimiter: char,
    ) -> Result<(), Fault> {
        let width = self.reader.header.names.len();
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let hint = if delimiter == ',' {
                "; put quotes around a cell that holds a comma, or a decimal comma"
            } else {
                ""
            };
            return Err(format!(
                "line {line}: the row has {} cells and the header {width}{hint}",
                cells.len()
            )
            .into());
        }
        cells.resize(width, "".into());
        if self.options.is_of_a_log {
            let column = self.reader.header.names.iter().position(|name| name == "line");
            line = column.and_then(|column| cells[column].parse().ok()).unwrap_or(line);
        }
        let outcome = self.reader.read(line, &mut cells);
        if let Some(why) = self.why_no_pair(&cells, outcome.is_ok()) {
            return Err(format!("line {line}: {why}").into());
        }
        let (shapes, verdict) = outcome?;
        self.named[usize::from(cells[0].is_empty())] += 1;
        self.sums.add(&self.reader.inputs.stored[..EPS]);
        let (found, gap) = self.relate(shapes);
        if self.options.is_of_a_log {
            self.count_digits(&cells, gap);
        }
        self.rows.push(Row { line, cells, found, gap, verdict });
        Ok(())
    }

    /// What a row is instead, if it is of units or of totals.
    fn why_no_pair(&self, cells: &[Cow<str>], was_read: bool) -> Option<&'static str> {
        let RowReader { header, inputs, .. } = &self.reader;
        if was_read {
            // Under rows that all have names, a spreadsheet's sum is the one that has none.
            let is_nameless =
                cells[0].is_empty() && !header.is_read(0) && matches!(self.named, [(2..), 0]);
            let suspicion = row_of_totals(cells).or(is_nameless.then_some(TOTALS));
            return suspicion.filter(|_| self.sums.are_in(&inputs.stored[..EPS]));
        }
        let read = cells.iter().enumerate().filter(|&(column, _)| header.is_read(column));
        row_of_totals(cells).or_else(|| row_of_units(read.map(|(_, cell)| &**cell)))
    }

    fn count_digits(&mut self, cells: &[Cow<str>], gap: f64) {
        let RowReader { header, inputs, .. } = &self.reader;
        let (last_place, least_gap) = (f64::INFINITY, f64::INFINITY);
        let unknown = Digits { last_place, least_gap, largest: 0.0, epsilon: inputs.stored[EPS] };
        let digits = self.summary.digits.get_or_insert(unknown);
        for number in header.coordinates(cells) {
            digits.last_place = digits.last_place.min(self::last_place(number));
            digits.largest = digits.largest.max(number.parse().map_or(0.0, f64::abs));
        }
        digits.least_gap = digits.least_gap.min(gap.abs());
    }

    /// The relation and gap of the row in hand. A row that joins a batch is separate until the
    /// batch says otherwise.
    fn relate(&mut self, shapes: [Operand; 2]) -> (Classification, f64) {
        let stored = self.reader.inputs.stored[EPS];
        if let [Operand::Figure(a), Operand::Figure(b)] = &shapes {
            if self.waiting.epsilon != stored {
                self.settle();
                self.waiting.epsilon = stored;
            }
            self.waiting.shapes[0].push(*a);
            self.waiting.shapes[1].push(*b);
            self.waiting.rows.push(self.rows.len());
            return (Classification::SEPARATE, gap(a, b));
        }
        let epsilon =
            self.reader.inputs.typed.get(EPS).cloned().unwrap_or_else(|| Exact::of(stored));
        let [a, b] = shapes.each_ref().map(Operand::outline);
        (a.relate(&b, &epsilon.into()), a.gap(&b).to_f64())
    }

    fn settle(&mut self) {
        let Waiting { shapes: [firsts, seconds], rows, epsilon } = &mut self.waiting;
        let epsilon = Epsilon::new(*epsilon).expect("a row's ε is checked when it is read");
        firsts.pairwise(seconds, epsilon, |index, found| self.rows[rows[index]].found = found);
        firsts.clear();
        seconds.clear();
        rows.clear();
    }

    fn write(&mut self) -> Result<(), csv::Error> {
        self.settle();
        for Row { line, cells, found, gap, verdict } in self.rows.drain(..) {
            for (column, cell) in cells.iter().enumerate() {
                // Vertices have been read as numbers, and must read back so.
                let numbers = self.reader.header.holds_vertices(column);
                self.output.write_field(&*if numbers { cell.clone() } else { harmless(cell) })?;
            }
            let answers =
                [found.relation.name(), found.inner.map_or("", |inner| inner.name()), &full(gap)];
            let word =
                |verdict: Option<bool>| verdict.map_or("", |it| if it { "true" } else { "false" });
            let said = verdict.map(|verdict| word(Some(verdict.said)));
            let wanted = verdict.zip(self.options.asks).map(|(verdict, _)| word(verdict.wanted));
            self.output.write_record(answers.into_iter().chain(said).chain(wanted))?;

            self.summary.relations[found.relation as usize] += 1;
            let tally = match verdict {
                Some(Verdict { said: false, wanted: Some(true) }) => &mut self.summary.misses,
                Some(Verdict { said: true, wanted: Some(false) }) => &mut self.summary.false_hits,
                _ => continue,
            };
            tally.count += 1;
            tally.first_line.get_or_insert(line);
        }
        Ok(())
    }
}
