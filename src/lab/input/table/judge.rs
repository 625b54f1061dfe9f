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
use crate::geometry::{Classification, Epsilon, gap, relate};
use crate::lab::input::Mark;
use crate::lab::input::decimal::Decimals;
use crate::lab::input::log::{Answer, Digits};
use crate::lab::{EPS, Origin, Question, Source};
use crate::text::{full, grouped, spreadsheet_text};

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

struct Judge<'a, W: Write> {
    options: &'a Options,
    reader: RowReader<'a>,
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
            let read = judge.reader.read(line, &mut stored, &mut decimals)?;
            judge.write(line, &shown, read)?;
        }
        let summary = judge.finish()?;
        return Ok(Summary { digits: Some(log.digits), notes: log.notes, ..summary });
    }
    let (header, mut sheet) = Header::find(text, options.decimal)?;
    let (mut judge, mut cells) = (Judge::new(options, header, output)?, Vec::new());
    while let Some(line) = sheet.next_into(&mut cells)? {
        let read = judge.reader.read(line, &mut cells, &mut sheet.decimals).map_err(|fault| {
            sheet.what_else(&cells).map_or(fault, |what| format!("line {line}: {what}").into())
        })?;
        judge.write(line, &cells, read)?;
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
        Ok(Self { options, reader, output, summary: Summary::default() })
    }

    fn finish(mut self) -> Result<Summary, Fault> {
        self.output.flush().map_err(Fault::Output)?;
        Ok(Summary { asks: self.reader.tester.map_or(Ok(None), Tester::finish)?, ..self.summary })
    }

    /// The relation and the gap of the row in hand.
    fn relate(&self, shapes: &[Operand; 2]) -> (Classification, f64) {
        let (stored, typed) = (self.reader.inputs.stored[EPS], self.reader.inputs.typed.get(EPS));
        if let [Operand::Figure(a), Operand::Figure(b)] = shapes {
            let epsilon = Epsilon::new(stored).expect("a row's ε is checked when it is read");
            return (relate(a, b, epsilon), gap(a, b));
        }
        let epsilon = typed.cloned().unwrap_or_else(|| Exact::of(stored));
        let [a, b] = shapes.each_ref().map(Operand::outline);
        (a.relate(&b, &epsilon.into()), a.gap(&b).to_f64())
    }

    /// Writes the row in hand with its answers, and counts it.
    fn write(
        &mut self,
        line: usize,
        cells: &[Cow<str>],
        (shapes, Verdict { said, wanted, flaw }): ([Operand; 2], Verdict),
    ) -> Result<(), csv::Error> {
        for (column, cell) in cells.iter().enumerate() {
            // Vertices have been read as numbers, and must read back so.
            let is_numbers = self.reader.header.holds_vertices(column);
            self.output.write_field(&*if is_numbers {
                Cow::from(&**cell)
            } else {
                harmless(cell)
            })?;
        }
        let (found, gap) = self.relate(&shapes);
        let word = |it: bool| if it { "true" } else { "false" };
        let (inner, wanted_word) =
            (found.inner.map_or("", |it| it.name()), wanted.map_or("", word));
        let flaw_words = flaw.as_deref().unwrap_or_default();
        let answers =
            [found.relation.name(), inner, &full(gap), word(said), wanted_word, flaw_words];
        self.output.write_record(&answers[..self.options.added()])?;

        let Summary { relations, misses, false_hits, flaws, least_gap, .. } = &mut self.summary;
        relations[found.relation as usize] += 1;
        *least_gap = Some(gap.abs().min(least_gap.unwrap_or(f64::INFINITY)));
        let tally = match wanted {
            Some(true) if !said => misses,
            Some(false) if said => false_hits,
            _ if flaw.is_some() => flaws,
            _ => return Ok(()),
        };
        tally.count += 1;
        tally.first_line.get_or_insert(line);
        Ok(())
    }
}
