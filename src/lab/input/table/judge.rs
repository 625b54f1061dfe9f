//! Relates every row of a table, and writes the table out again with the answers.

use std::borrow::Cow;
use std::io::{self, Write};

use super::MOST_ROWS;
use super::header::Header;
use super::logged::Logged;
use super::operand::Operand;
use super::row::RowReader;
use super::verdict::{Tester, Verdict};
use crate::formula::{FormulaError, Precision, Typed};
use crate::geometry::number::{Exact, Number};
use crate::geometry::{Batch, Classification, Epsilon, gap};
use crate::lab::input::Mark;
use crate::lab::input::decimal::Decimals;
use crate::lab::input::log::{Answer, Digits};
use crate::lab::{EPS, Origin, Question, Source};
use crate::text::{full, grouped, spreadsheet_text};

/// How many rows go to the vector kernel at a time.
const BATCH_ROWS: usize = 512;
/// The columns that hold the answers.
pub(super) const ADDED: [&str; 6] = ["relation", "inner", "gap", "verdict", "wanted", "flaw"];

pub(crate) struct Options {
    /// The ε of rows that have none. It also takes the place of a tolerance that is written in the test.
    pub epsilon: Option<Typed>,
    pub precision: Precision,
    pub as_typed: bool,
    pub origin: Origin,
    pub decimal: Option<Mark>,
    /// If it states a question, the right verdict is added too.
    pub test: Option<Source>,
    /// A summary holds the test to the question that fits best, if none is given.
    pub is_summed_up: bool,
    /// Whether a pair that is within rounding of touching is to be judged as if it touched.
    pub meant_to_touch: bool,
    /// For a log, the answers to what it may leave in doubt.
    pub log: Option<Vec<Answer>>,
}

impl Options {
    pub fn asks(&self) -> Option<Question> {
        self.test.as_ref()?.stated()
    }

    /// How many of the [`ADDED`] columns there are.
    fn added(&self) -> usize {
        match self.asks() {
            None => 3 + usize::from(self.test.is_some()),
            Some(asks)
                if asks.is_swept() || matches!(asks, Question::PushesOut | Question::Responds) =>
            {
                6
            }
            Some(_) => 5,
        }
    }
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
    /// The rows for which it gave a wrong time, depth, normal, push or response.
    pub flaws: Tally,
    /// The question that they were held to.
    pub asks: Option<Question>,
    /// The gap that is nearest to zero, in size.
    pub least_gap: Option<f64>,
    /// How finely a log is written, and what was left out of it or assumed.
    pub digits: Option<Digits>,
    pub notes: Vec<String>,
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
    if let Some(answers) = &options.log {
        let log = Logged::read(text, answers).map_err(|fault| fault.to_string())?;
        let mut judge = Judge::new(options, Header::named(log.names()), output)?;
        let mut decimals = Decimals::new(Some(Mark::Point));
        for (line, shown, mut stored) in log.rows(options.origin) {
            judge.read(line, &mut stored, &mut decimals)?;
            judge.keep(shown)?;
        }
        let summary = judge.finish()?;
        return Ok(Summary { digits: Some(log.digits), notes: log.notes, ..summary });
    }
    let (header, mut sheet) = Header::find(text, options.decimal)?;
    let (mut judge, mut cells) = (Judge::new(options, header, output)?, Vec::new());
    while let Some(line) = sheet.next_into(&mut cells)? {
        judge.read(line, &mut cells, &mut sheet.decimals).map_err(|fault| {
            sheet.what_else(&cells).map_or(fault, |what| format!("line {line}: {what}").into())
        })?;
        judge.keep(cells.clone())?;
    }
    let hint = "say which with --decimal comma or --decimal point";
    sheet.decimals.finish().map_err(|doubt| format!("{doubt}; {hint}"))?;
    judge.finish()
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
    /// Writes the header.
    fn new(options: &'a Options, header: Header, output: W) -> Result<Self, Fault> {
        let mut output = csv::Writer::from_writer(output);
        for name in &header.names {
            output.write_field(&*spreadsheet_text(name, ','))?;
        }
        output.write_record(&ADDED[..options.added()])?;
        let reader = RowReader::new(options, header).map_err(|fault| Fault::Test(fault, None))?;
        let (rows, waiting, summary) = Default::default();
        Ok(Self { options, reader, rows, waiting, output, summary })
    }

    /// Takes in a pair, whose cells [`Self::keep`] is given next.
    fn read(
        &mut self,
        line: usize,
        cells: &mut [Cow<str>],
        decimals: &mut Decimals,
    ) -> Result<(), Fault> {
        let (shapes, verdict) = self.reader.read(line, cells, decimals)?;
        let (found, gap) = self.relate(shapes);
        self.summary.least_gap =
            Some(gap.abs().min(self.summary.least_gap.unwrap_or(f64::INFINITY)));
        self.rows.push(Row { line, cells: Vec::new(), found, gap, verdict });
        Ok(())
    }

    /// Holds the cells that are to be written for the pair in hand.
    fn keep(&mut self, cells: Vec<Cow<'a, str>>) -> Result<(), csv::Error> {
        self.rows.last_mut().expect("a pair has been read").cells = cells;
        if self.rows.len() == BATCH_ROWS { self.write() } else { Ok(()) }
    }

    fn finish(mut self) -> Result<Summary, Fault> {
        self.write()?;
        self.output.flush().map_err(Fault::Output)?;
        Ok(Summary { asks: self.reader.tester.map_or(Ok(None), Tester::finish)?, ..self.summary })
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
            let Verdict { said, wanted, flaw } = verdict.unwrap_or_default();
            let word = |it: bool| if it { "true" } else { "false" };
            let (inner, gap) = (found.inner.map_or("", |inner| inner.name()), full(gap));
            let answers = [
                found.relation.name(),
                inner,
                &gap,
                word(said),
                wanted.map_or("", word),
                flaw.as_deref().unwrap_or_default(),
            ];
            self.output.write_record(&answers[..self.options.added()])?;

            let Summary { relations, misses, false_hits, flaws, .. } = &mut self.summary;
            relations[found.relation as usize] += 1;
            let tally = match wanted {
                Some(true) if !said => misses,
                Some(false) if said => false_hits,
                _ if flaw.is_some() => flaws,
                _ => continue,
            };
            tally.count += 1;
            tally.first_line.get_or_insert(line);
        }
        Ok(())
    }
}
