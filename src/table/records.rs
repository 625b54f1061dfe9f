//! Splits text into rows of cells.
//!
//! Unlike a general CSV reader, this one allows spaces around a quoted cell, and refuses a quote
//! that is never closed rather than taking the rest of the file for one cell.

use std::borrow::Cow;

use super::MOST_COLUMNS;

/// A space stands for any run of spaces.
pub(crate) const DELIMITERS: [char; 5] = [',', ';', '\t', '|', ' '];

#[derive(Clone)]
pub(crate) struct Records<'a> {
    rest: &'a str,
    pub delimiter: char,
    /// The number of the line that `rest` starts on.
    line: usize,
}

impl<'a> Records<'a> {
    pub fn new(text: &'a str, delimiter: char, line: usize) -> Self {
        Self { rest: text, delimiter, line }
    }

    /// Reads the next row into `cells`, trimmed, and returns the line that it starts on.
    pub fn next_into(&mut self, cells: &mut Vec<Cow<'a, str>>) -> Result<Option<usize>, String> {
        cells.clear();
        if self.rest.is_empty() {
            return Ok(None);
        }
        let line = self.line;
        loop {
            if cells.len() == MOST_COLUMNS {
                return Err(format!(
                    "line {line}: more cells than the limit of {MOST_COLUMNS} columns"
                ));
            }
            cells.push(self.cell()?);
            match self.rest.strip_prefix(self.delimiter) {
                Some(rest) => self.rest = rest,
                None => break,
            }
        }
        self.rest = after_line_end(self.rest);
        self.line += 1;
        Ok(Some(line))
    }

    fn cell(&mut self) -> Result<Cow<'a, str>, String> {
        let delimiter = self.delimiter;
        self.rest = self.rest.trim_start_matches(|c| c == ' ' || (c == '\t' && c != delimiter));
        let Some(quoted) = self.rest.strip_prefix('"') else { return Ok(self.plain().into()) };
        let mut length = 0;
        loop {
            let Some(quote) = quoted[length..].find('"') else {
                return Err(format!("line {}: a quote is opened here and never closed", self.line));
            };
            length += quote;
            if !quoted[length + 1..].starts_with('"') {
                break;
            }
            length += 2;
        }
        let (inner, whole) = (&quoted[..length], self.rest);
        self.rest = &quoted[length + 1..];
        if !self.plain().is_empty() {
            if inner.contains(['\n', '\r', delimiter]) {
                return Err(format!(
                    "line {}: a quote is opened here and not closed at the end of its cell",
                    self.line
                ));
            }
            return Ok(whole[..whole.len() - self.rest.len()].trim().into());
        }
        self.line += inner.matches('\n').count();
        Ok(if inner.contains('"') { inner.replace("\"\"", "\"").into() } else { inner.into() })
    }

    /// Takes everything up to the next delimiter or line end.
    fn plain(&mut self) -> &'a str {
        let ends = |byte| byte == self.delimiter as u8 || byte == b'\n' || byte == b'\r';
        let (cell, rest) =
            self.rest.split_at(self.rest.bytes().position(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'))
    }
}

/// Skips the LF, CRLF or CR that `text` starts with.
pub(super) fn after_line_end(text: &str) -> &str {
    let text = text.strip_prefix('\r').unwrap_or(text);
    text.strip_prefix('\n').unwrap_or(text)
}
