//! Takes a table through its reader, and on to the answers.

use std::io::Write;

use super::MOST_ROWS;
use super::answers::{Answers, Page};
use super::fault::Fault;
use super::header::Header;
use super::logged::Logged;
use super::options::Options;
use super::row::RowReader;
use super::summary::Summary;
use super::verdict::Tester;
use crate::lab::input::DecimalMark;
use crate::lab::input::decimal::Decimals;
use crate::text::grouped;

/// Enough to be worth waking a thread for, and few enough to stay in the cache.
const ROWS_IN_A_PAGE: usize = 2048;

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
        let (mut rows, mut decimals) =
            (log.rows(options.origin), Decimals::new(Some(DecimalMark::Point)));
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
        let row = reader.read(line, &mut cells, &mut sheet.decimals);
        sheet.refuse_total(line, &cells, reader.numbers(&cells).take_while(|_| row.is_ok()))?;
        page.rows.push(row.map_err(|fault| {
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
    // Counting is far quicker than splitting, and settles it for most files. A count that fits in a
    // byte is made in vector lanes.
    let ends = |run: &[u8]| run.iter().map(|byte| u8::from(is_line_end(byte))).sum::<u8>();
    text.chunks(128).map(|run| usize::from(ends(run))).sum::<usize>() > MOST_ROWS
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
