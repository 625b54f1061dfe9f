//! A header and the rows under it, however a spreadsheet or a logger saved them.
//!
//! A row of units or of totals is refused, not skipped. Units may be other than those that the
//! columns are read in, and a total that was judged would be a pair that nobody gave.

use std::borrow::Cow;

use super::cells::{Cells, DELIMITERS, after_line_end};
use super::decimal::{DecimalMark, Decimals};
use crate::lab::reader::words::is_among;
use crate::text::excerpt;

/// How many lines of titles may stand above the header.
pub(super) const MOST_TITLES: usize = 100;
/// How spreadsheets label a row that sums up the rows above it.
const SUMMARIES: &str = "total totals subtotal sum average mean summe gesamt ergebnis gesamtergebnis \
    mittelwert somme moyenne suma soma promedio totale totaal razem итого всего 合计 总计 合計 평균 합계";
const TOTALS: &str = "this is a row of totals, not a pair; delete it";
const UNITS: &str = "this is a row of units, not of numbers; delete it, and give every length in one \
    unit and every angle in degrees";
/// A share of a sum: what a spreadsheet may have rounded off it.
const SHOWN_DIGITS: f64 = 1e-3;

/// How much a line's cells are like a header.
pub(super) enum Likeness {
    /// It names this many of the columns, and may be the header if no later line does better.
    Partly(usize),
    Wholly,
}

pub(super) enum NoHeader {
    /// After this many lines that are not empty.
    Among(usize),
    Fault(String),
}

pub(super) struct Sheet<'a> {
    /// The columns' names as written, and the line that they are on.
    pub names: Vec<String>,
    pub line: usize,
    pub decimals: Decimals,
    rows: Cells<'a>,
    /// The columns that each hold one number of a pair, with their sums so far.
    measures: Vec<(usize, f64)>,
    /// How many rows so far have had a name in their first cell, and how many have not.
    named: [usize; 2],
}

fn is_labelled_total(cells: &[Cow<str>]) -> bool {
    let label = cells.iter().find(|cell| !cell.is_empty()).map_or("", |cell| cell);
    let word = label.trim_end_matches([':', ' ']).rsplit(' ').next().unwrap_or_default();
    word.starts_with(char::is_alphabetic) && is_among(&word.to_lowercase(), SUMMARIES)
}

impl<'a> Sheet<'a> {
    /// Tries each line with each delimiter. `rate` is told whether that is a space.
    pub fn find(
        text: &'a str,
        mark: Option<DecimalMark>,
        rate: impl Fn(&[String], bool) -> Likeness,
    ) -> Result<Self, NoHeader> {
        let (mut rest, mut cells, mut titles) = (text, Vec::new(), 0);
        let (mut best, mut most_known, mut first_fault) = (None, 0, None);
        'lines: for line in 1.. {
            let (this, after) = rest.split_at(rest.find(['\n', '\r']).unwrap_or(rest.len()));
            let is_filled = this.contains(char::is_alphanumeric);
            // A sentence that mentions the columns is a title.
            let may_part = |&mark: &char| is_filled && (mark != ' ' || !this.contains([',', ';']));
            for delimiter in DELIMITERS.into_iter().filter(may_part) {
                let mut rows = Cells::new(rest, delimiter, line);
                if let Err(fault) = rows.next_into(&mut cells) {
                    first_fault.get_or_insert(fault);
                    continue;
                }
                let names: Vec<_> = cells.iter().map(|cell| cell.trim().to_string()).collect();
                match rate(&names, delimiter == ' ') {
                    Likeness::Partly(known) if known <= most_known => {}
                    Likeness::Partly(known) => {
                        (best, most_known) = (Some((names, line, rows)), known)
                    }
                    Likeness::Wholly => {
                        best = Some((names, line, rows));
                        break 'lines;
                    }
                }
            }
            titles += usize::from(is_filled);
            if after.is_empty() || titles > MOST_TITLES {
                break;
            }
            rest = after_line_end(after);
        }
        let (mut names, line, rows) =
            best.ok_or_else(|| first_fault.map_or(NoHeader::Among(titles), NoHeader::Fault))?;
        while names.last().is_some_and(String::is_empty) {
            names.pop();
        }
        let decimals = Decimals::new(mark);
        Ok(Self { names, line, decimals, rows, measures: Vec::new(), named: [0; 2] })
    }

    /// Says which columns each hold one number of a pair.
    pub fn measure(&mut self, columns: impl Iterator<Item = usize>) {
        self.measures = columns.map(|column| (column, 0.0)).collect();
    }

    fn measured<'c>(&self, cells: &'c [Cow<str>]) -> impl Iterator<Item = &'c str> {
        self.measures.iter().map(|it| cells.get(it.0).map_or("", |cell| cell))
    }

    /// Whether a row is empty, a comment, a rule or a fence of Markdown, or the header again.
    fn is_passed_over(&self, cells: &[Cow<str>]) -> bool {
        let first = &cells[0];
        // A spreadsheet's error values start with a hash too.
        let is_comment = first.starts_with('#') && !first.ends_with(['!', '?']) && first != "#N/A";
        let has_numbers =
            || self.measured(cells).any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
        let is_mark = |c: char| c.is_whitespace() || "-:=+`\u{1a}".contains(c);
        let is_name = |(name, cell): (&String, &Cow<str>)| name.eq_ignore_ascii_case(cell);
        is_comment && (cells[1..].iter().all(|cell| cell.trim().is_empty()) || !has_numbers())
            || first.starts_with("# ") && self.measures.iter().any(|it| it.0 == 0)
            || cells.iter().all(|cell| cell.chars().all(is_mark))
            || cells.len() >= self.names.len() && self.names.iter().zip(cells).all(is_name)
    }

    /// Reads the next row, with a cell for each column, and returns its line. The numbers of the pair
    /// are given a decimal point and no grouping.
    pub fn next_into(&mut self, cells: &mut Vec<Cow<'a, str>>) -> Result<Option<usize>, String> {
        let line = loop {
            match self.rows.next_into(cells)? {
                Some(_) if self.is_passed_over(cells) => {}
                Some(line) => break line,
                None => return Ok(None),
            }
        };
        let (width, count) = (self.names.len(), cells.len());
        if cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let hint = "; put quotes around a cell that holds a comma, or a decimal comma";
            let hint = if self.rows.delimiter == ',' { hint } else { "" };
            return Err(format!(
                "line {line}: the row has {count} cells and the header {width}{hint}"
            ));
        }
        cells.resize(width, "".into());
        for &(column, _) in &self.measures {
            let place = || format!("line {line}, column {}", excerpt(&self.names[column]));
            let plain = self.decimals.plain(&cells[column], place);
            if !std::ptr::eq(&*plain, &*cells[column]) {
                cells[column] = plain.into_owned().into();
            }
        }
        Ok(Some(line))
    }

    /// Refuses a row that looks like a total, if most of its numbers, zeros aside, are their columns'
    /// sums or means. Every row must come here. A caller that has read the `numbers` of the measured
    /// columns gives them, in order, to spare reading them again.
    pub fn refuse_total(
        &mut self,
        line: usize,
        cells: &[Cow<str>],
        numbers: impl IntoIterator<Item = f64>,
    ) -> Result<(), String> {
        // Under rows that all have names, a spreadsheet's sum is the one that has none.
        let is_nameless = cells[0].is_empty()
            && self.measures.iter().all(|it| it.0 != 0)
            && matches!(self.named, [(2..), 0]);
        let is_near = |a: f64, b: f64| (a - b).abs() <= SHOWN_DIGITS * b.abs();
        let rows = (self.named[0] + self.named[1]) as f64;
        let (mut numbers, mut filled, mut agreeing) = (numbers.into_iter(), 0, 0);
        for (column, sum) in &mut self.measures {
            let number = numbers.next().or_else(|| cells[*column].parse().ok());
            let Some(number) = number.filter(|&it| it != 0.0) else { continue };
            agreeing += usize::from(is_near(number, *sum) || is_near(number, *sum / rows));
            (filled, *sum) = (filled + 1, *sum + number);
        }
        self.named[usize::from(cells[0].is_empty())] += 1;
        match 2 * agreeing > filled && (is_nameless || is_labelled_total(cells)) {
            true => Err(format!("line {line}: {TOTALS}")),
            false => Ok(()),
        }
    }

    /// What a row that is no pair is instead, if it is of totals or of units.
    pub fn what_else(&self, cells: &[Cow<str>]) -> Option<&'static str> {
        let filled: Vec<_> = self.measured(cells).filter(|cell| !cell.is_empty()).collect();
        let is_unit = |cell: &&str| {
            let is_error = cell.starts_with('#') || cell.parse::<f64>().is_ok();
            !is_error && !cell.contains(|c: char| c.is_ascii_digit())
        };
        let is_units = filled.len() > 1 && filled.iter().all(is_unit);
        is_labelled_total(cells).then_some(TOTALS).or(is_units.then_some(UNITS))
    }
}
