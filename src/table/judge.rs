//! Relates every row of a table, and writes the table out again with the answers.

use std::borrow::Cow;
use std::io::{self, Write};

use super::MOST_ROWS;
use super::decimal::Mark;
use super::header::Header;
use super::operand::Operand;
use super::row::RowReader;
use crate::formula::{FormulaError, Precision};
use crate::geometry::number::{Exact, Number};
use crate::geometry::{Batch, Classification, Epsilon, gap};
use crate::lab::{EPS, Origin, Question, Recipe};
use crate::text::{full, grouped, spreadsheet_text};

/// How many rows go to the vector kernel at a time.
const BATCH_ROWS: usize = 512;

pub(crate) enum Test {
    Formula(String),
    Recipe(&'static Recipe),
}

pub(crate) struct Options {
    /// The ε of rows that have none, as typed.
    pub epsilon: String,
    pub precision: Precision,
    pub as_typed: bool,
    pub origin: Origin,
    pub decimal: Option<Mark>,
    pub test: Option<Test>,
    pub asks: Question,
}

#[derive(Debug)]
pub(crate) enum Fault {
    Table(String),
    Formula(FormulaError),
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
    verdict: Option<bool>,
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
        reader: RowReader::new(options, header).map_err(Fault::Formula)?,
        rows: Vec::new(),
        waiting: Waiting::default(),
        output: csv::Writer::from_writer(output),
        summary: Summary::default(),
    };
    let added = &["relation", "inner", "gap", "verdict"][..3 + usize::from(options.test.is_some())];
    for name in &judge.reader.header.names {
        judge.output.write_field(&*spreadsheet_text(name))?;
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
    Ok(judge.summary)
}

/// A cell that a spreadsheet reads as a number stays one; any other stays text.
fn harmless(cell: &str) -> Cow<'_, str> {
    let numeric = || cell.bytes().all(|byte| b"0123456789+-.,eE".contains(&byte));
    let number = || cell.parse::<f64>().is_ok() || cell.replace(',', ".").parse::<f64>().is_ok();
    match spreadsheet_text(cell) {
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
        line: usize,
        mut cells: Vec<Cow<'a, str>>,
        delimiter: char,
    ) -> Result<(), String> {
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
            ));
        }
        cells.resize(width, "".into());
        let (shapes, verdict) = self.reader.read(line, &mut cells)?;
        let (found, gap) = self.relate(shapes);
        self.rows.push(Row { line, cells, found, gap, verdict });
        Ok(())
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
        let [a, b] = shapes.map(Operand::into_outline);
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
            let word = verdict.map(|verdict| if verdict { "true" } else { "false" });
            self.output.write_record(answers.into_iter().chain(word))?;

            self.summary.relations[found.relation as usize] += 1;
            let tally = match (verdict, self.options.asks.answer(found.relation)) {
                (Some(false), true) => &mut self.summary.misses,
                (Some(true), false) => &mut self.summary.false_hits,
                _ => continue,
            };
            tally.count += 1;
            tally.first_line.get_or_insert(line);
        }
        Ok(())
    }
}
