//! Rows of cells.
//!
//! The `csv` crate's parser undoes the quotes. It is fed a cell at a time, so that two things can be
//! added: spaces may stand before a quoted cell, and a quote that is never closed is refused rather
//! than taking in the rest of the file.

use std::borrow::Cow;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

const MOST_COLUMNS: usize = 1000;

/// A space stands for any run of spaces.
pub(super) const DELIMITERS: [char; 5] = [',', ';', '\t', '|', ' '];

pub(super) struct Cells<'a> {
    rest: &'a str,
    pub delimiter: char,
    /// The number of the line that `rest` starts on.
    line: usize,
    parser: Reader,
    /// Room for the cell in hand, without its quotes.
    unquoted: Vec<u8>,
}

fn trimmed(cell: &str) -> &str {
    cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
}

impl<'a> Cells<'a> {
    pub fn new(text: &'a str, delimiter: char, line: usize) -> Self {
        let parser = ReaderBuilder::new().delimiter(delimiter as u8).build();
        Self { rest: text, delimiter, line, parser, unquoted: vec![0; 256] }
    }

    /// Reads the next row that is not blank into `cells`, and returns the line that it starts on.
    pub fn next_into(&mut self, cells: &mut Vec<Cow<'a, str>>) -> Result<Option<usize>, String> {
        cells.clear();
        while self.skip_spaces().starts_with(['\n', '\r']) {
            (self.rest, self.line) = (after_line_end(self.rest), self.line + 1);
        }
        if self.rest.is_empty() {
            return Ok(None);
        }
        let line = self.line;
        while cells.len() < MOST_COLUMNS {
            let (cell, is_last) = self.cell()?;
            cells.push(cell);
            if is_last {
                return Ok(Some(line));
            }
        }
        Err(format!("line {line}: more cells than the limit of {MOST_COLUMNS} columns"))
    }

    fn skip_spaces(&mut self) -> &'a str {
        let is_space = |c| c == ' ' || c == '\u{feff}' || (c == '\t' && c != self.delimiter);
        self.rest = self.rest.trim_start_matches(is_space);
        self.rest
    }

    /// The next cell, and whether it ends its row.
    fn cell(&mut self) -> Result<(Cow<'a, str>, bool), String> {
        let text = self.skip_spaces();
        if text.starts_with('"') {
            return self.quoted_cell(text);
        }
        let ends = [self.delimiter as u8, b'\n', b'\r'];
        let length = text.bytes().position(|byte| ends.contains(&byte)).unwrap_or(text.len());
        let is_last = self.pass(length);
        Ok((trimmed(&text[..length]).into(), is_last))
    }

    /// Goes past a cell of some length and the mark after it, and says whether the row has ended.
    fn pass(&mut self, length: usize) -> bool {
        let rest = &self.rest[length..];
        let in_row = rest.strip_prefix(self.delimiter);
        self.rest = in_row.unwrap_or_else(|| after_line_end(rest));
        self.line += usize::from(in_row.is_none());
        in_row.is_none()
    }

    fn quoted_cell(&mut self, text: &'a str) -> Result<(Cow<'a, str>, bool), String> {
        let (mut read, mut written) = (0, 0);
        loop {
            let room = &mut self.unquoted[written..];
            let (result, taken, given) = self.parser.read_field(&text.as_bytes()[read..], room);
            (read, written) = (read + taken, written + given);
            match result {
                ReadFieldResult::Field { .. } | ReadFieldResult::End => break,
                ReadFieldResult::OutputFull => self.unquoted.resize(2 * written, 0),
                ReadFieldResult::InputEmpty => {}
            }
        }
        let (line, delimiter) = (self.line, self.delimiter);
        let source = text[..read].strip_suffix([delimiter, '\n', '\r']).unwrap_or(&text[..read]);
        let (is_last, quoted) = (self.pass(source.len()), &source[1..]);
        let is_closed = |inner: &&str| !inner.replace("\"\"", "").contains('"');
        match trimmed(quoted).strip_suffix('"').filter(is_closed) {
            Some(_) => {
                self.line += quoted.matches('\n').count();
                let after = quoted.len() - quoted.rfind('"').map_or(0, |quote| quote + 1);
                let cell = String::from_utf8_lossy(&self.unquoted[..written - after]);
                Ok((cell.into_owned().into(), is_last))
            }
            // Quotes that are only part of a cell's words are kept.
            None if quoted.contains('"') && !quoted.contains(['\n', '\r', delimiter]) => {
                Ok((trimmed(source).into(), is_last))
            }
            None => Err(format!(
                "line {line}: a quote is opened here and not closed at the end of its cell"
            )),
        }
    }
}

/// Skips the LF, CRLF or CR that `text` starts with.
pub(super) fn after_line_end(text: &str) -> &str {
    let text = text.strip_prefix('\r').unwrap_or(text);
    text.strip_prefix('\n').unwrap_or(text)
}
