//! Relates rows that have been read, and writes them out again with the answers.

use std::borrow::Cow;
use std::io::Write;

use rayon::prelude::*;

use super::header::Header;
use super::operand::Operand;
use super::verdict::Verdict;
use super::{Fault, Summary};
use crate::formula::is_plain;
use crate::geometry::number::{Exact, Number};
use crate::geometry::{Classification, Epsilon, gap, relate};
use crate::text::{full, spreadsheet_text};

/// Bytes that are written at a time.
const BUFFER: usize = 1 << 18;
/// The columns that hold the answers.
pub(super) const ADDED: [&str; 6] = ["relation", "inner", "gap", "verdict", "wanted", "flaw"];

pub(super) struct TableRow {
    pub line: usize,
    pub shapes: [Operand; 2],
    /// As it is stored and, under `--as-typed`, as it is written.
    pub epsilon: (f64, Option<Exact>),
    pub verdict: Verdict,
}

impl TableRow {
    /// The relation and the gap.
    fn relate(&self) -> (Classification, f64) {
        let (stored, typed) = &self.epsilon;
        if let [Operand::Figure(a), Operand::Figure(b)] = &self.shapes {
            let epsilon = Epsilon::new(*stored).expect("a row's ε is checked when it is read");
            return (relate(a, b, epsilon), gap(a, b));
        }
        let epsilon = typed.clone().unwrap_or_else(|| Exact::of(*stored));
        let [a, b] = self.shapes.each_ref().map(Operand::outline);
        (a.relate(&b, &epsilon.into()), a.gap(&b).to_f64())
    }
}

/// Some rows in a run, and all their cells, one row after another.
#[derive(Default)]
pub(super) struct Page<'a> {
    pub rows: Vec<TableRow>,
    pub cells: Vec<Cow<'a, str>>,
}

pub(super) struct Answers<W: Write> {
    output: csv::Writer<W>,
    /// For each column, whether it holds vertices.
    holds_vertices: Vec<bool>,
    /// How many of the [`ADDED`] columns there are.
    added: usize,
    summary: Summary,
}

/// A cell that a spreadsheet reads as a number stays one; any other stays text.
fn harmless(cell: &str) -> Cow<'_, str> {
    if is_plain(cell) {
        return cell.into();
    }
    let numeric = || cell.bytes().all(|byte| b"0123456789+-.,eE".contains(&byte));
    let number = || cell.parse::<f64>().is_ok() || cell.replace(',', ".").parse::<f64>().is_ok();
    match spreadsheet_text(cell, ',') {
        Cow::Owned(_) if numeric() && number() => cell.into(),
        safe => safe,
    }
}

impl<W: Write> Answers<W> {
    /// Writes the header.
    pub fn new(header: &Header, added: usize, output: W) -> csv::Result<Self> {
        let mut output = csv::WriterBuilder::new().buffer_capacity(BUFFER).from_writer(output);
        for name in &header.names {
            output.write_field(&*spreadsheet_text(name, ','))?;
        }
        output.write_record(&ADDED[..added])?;
        let holds_vertices = (0..header.names.len()).map(|at| header.holds_vertices(at)).collect();
        Ok(Self { output, holds_vertices, added, summary: Summary::default() })
    }

    pub fn finish(mut self) -> Result<Summary, Fault> {
        self.output.flush().map_err(Fault::Output)?;
        Ok(self.summary)
    }

    /// Writes and counts the page's rows, and leaves it empty.
    pub fn write(&mut self, page: &mut Page) -> csv::Result<()> {
        let related: Vec<_> = page.rows.par_iter().map(TableRow::relate).collect();
        let cells = page.cells.chunks(self.holds_vertices.len());
        for ((row, cells), (found, gap)) in page.rows.drain(..).zip(cells).zip(related) {
            self.write_row(cells, found, gap, &row.verdict)?;
            self.count(&row, found, gap);
        }
        page.cells.clear();
        Ok(())
    }

    fn write_row(
        &mut self,
        cells: &[Cow<str>],
        found: Classification,
        gap: f64,
        Verdict { said, wanted, flaw }: &Verdict,
    ) -> csv::Result<()> {
        for (cell, &is_numbers) in cells.iter().zip(&self.holds_vertices) {
            // Vertices have been read as numbers, and must read back so.
            let cell = if is_numbers { Cow::from(&**cell) } else { harmless(cell) };
            self.output.write_field(&*cell)?;
        }
        let word = |it: bool| if it { "true" } else { "false" };
        let (inner, wanted) = (found.inner.map_or("", |it| it.name()), wanted.map_or("", word));
        let flaw = flaw.as_deref().unwrap_or_default();
        let answers = [found.relation.name(), inner, &full(gap), word(*said), wanted, flaw];
        self.output.write_record(&answers[..self.added])
    }

    fn count(&mut self, row: &TableRow, found: Classification, gap: f64) {
        let Summary { relations, misses, false_hits, flaws, least_gap, .. } = &mut self.summary;
        relations[found.relation as usize] += 1;
        *least_gap = Some(gap.abs().min(least_gap.unwrap_or(f64::INFINITY)));
        let tally = match row.verdict {
            Verdict { wanted: Some(true), said: false, .. } => misses,
            Verdict { wanted: Some(false), said: true, .. } => false_hits,
            Verdict { flaw: Some(_), .. } => flaws,
            _ => return,
        };
        tally.count += 1;
        tally.first_line.get_or_insert(row.line);
    }
}
