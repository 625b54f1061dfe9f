//! Takes a table through its reader, and on to the answers.

use std::io::{self, Write};

use super::MOST_ROWS;
use super::answers::{Answers, Page};
use super::header::Header;
use super::logged::Logged;
use super::row::RowReader;
use super::verdict::Tester;
use crate::formula::{FormulaError, Precision, Typed};
use crate::lab::input::Mark;
use crate::lab::input::decimal::Decimals;
use crate::lab::input::log::{Answer, Digits};
use crate::lab::{Origin, Question, Source};
use crate::text::grouped;

/// Enough to be worth waking a thread for, and few enough to stay in the cache.
const ROWS_IN_A_PAGE: usize = 2048;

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

    /// How many columns the answers take.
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

/// Writes the judged table to `output`. After a fault, what was written is to be thrown away.
pub(crate) fn classify(
    text: &str,
    options: &Options,
    output: impl Write + Send,
) -> Result<Summary, Fault> {
    if has_too_many_rows(text.as_bytes()) {
        return Err(format!("has more than the limit of {} rows", grouped(MOST_ROWS as u64)).into());
    }
    if let Some(answers) = &options.log {
        let log = Logged::read(text, answers).map_err(|fault| fault.to_string())?;
        let (mut rows, mut decimals) = (log.rows(options.origin), Decimals::new(Some(Mark::Point)));
        let judge = Judge::new(options, Header::named(log.names()), output)?;
        let judge = judge.answer_all(move |reader, page| {
            let Some((line, shown, mut stored)) = rows.next() else { return Ok(false) };
            page.rows.push(reader.read(line, &mut stored, &mut decimals)?);
            page.cells.extend(shown);
            Ok(true)
        })?;
        return Ok(Summary { digits: Some(log.digits), notes: log.notes, ..judge.finish()? });
    }
    let ((header, mut sheet), mut cells) = (Header::find(text, options.decimal)?, Vec::new());
    let judge = Judge::new(options, header, output)?.answer_all(|reader, page| {
        let Some(line) = sheet.next_into(&mut cells)? else { return Ok(false) };
        page.rows.push(reader.read(line, &mut cells, &mut sheet.decimals).map_err(|fault| {
            sheet.what_else(&cells).map_or(fault, |what| format!("line {line}: {what}").into())
        })?);
        page.cells.append(&mut cells);
        Ok(true)
    })?;
    let hint = "say which with --decimal comma or --decimal point";
    sheet.decimals.finish().map_err(|doubt| format!("{doubt}; {hint}"))?;
    judge.finish()
}

fn has_too_many_rows(text: &[u8]) -> bool {
    let is_line_end = |byte: &u8| matches!(byte, b'\n' | b'\r');
    // Counting is far quicker than splitting, and settles it for most files.
    text.iter().filter(|byte| is_line_end(byte)).count() > MOST_ROWS
        && text.split(is_line_end).filter(|line| !line.is_empty()).nth(MOST_ROWS + 1).is_some()
}

struct Judge<'a, W: Write> {
    reader: RowReader<'a>,
    answers: Answers<W>,
}

impl<'a, W: Write + Send> Judge<'a, W> {
    fn new(options: &'a Options, header: Header, output: W) -> Result<Self, Fault> {
        let answers = Answers::new(&header, options.added(), output)?;
        let reader = RowReader::new(options, header).map_err(|fault| Fault::Test(fault, None))?;
        Ok(Self { reader, answers })
    }

    /// Answers one page while the next is read. `read_row` adds a row, or says that none is left.
    fn answer_all<'t>(
        mut self,
        mut read_row: impl FnMut(&mut RowReader<'a>, &mut Page<'t>) -> Result<bool, Fault>,
    ) -> Result<Self, Fault> {
        let (mut page, mut next) = (Page::default(), Page::default());
        loop {
            let mut written = Ok(());
            let has_more = rayon::in_place_scope(|scope| {
                if !page.rows.is_empty() {
                    scope.spawn(|_| written = self.answers.write(&mut page));
                }
                while next.rows.len() < ROWS_IN_A_PAGE {
                    if !read_row(&mut self.reader, &mut next)? {
                        return Ok(false);
                    }
                }
                Ok::<_, Fault>(true)
            })?;
            written?;
            if !has_more {
                self.answers.write(&mut next)?;
                return Ok(self);
            }
            std::mem::swap(&mut page, &mut next);
        }
    }

    fn finish(self) -> Result<Summary, Fault> {
        let summary = self.answers.finish()?;
        Ok(Summary { asks: self.reader.tester.map_or(Ok(None), Tester::finish)?, ..summary })
    }
}
