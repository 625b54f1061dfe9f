//! The rows that a spreadsheet has around its data: units above it, and totals below.
//!
//! Neither is skipped. Units may be other than those that the columns are read in, and a total that
//! was judged would be a pair that nobody gave.

use std::borrow::Cow;

/// How spreadsheets label a row that sums up the rows above it.
const SUMMARIES: &str = "total totals subtotal sum average mean summe gesamt ergebnis gesamtergebnis \
    mittelwert somme moyenne suma soma promedio totale totaal razem итого всего 合计 总计 合計 평균 합계";
pub(super) const TOTALS: &str = "this is a row of totals, not a pair; delete it";
/// A share of a sum: what a spreadsheet may have rounded off it.
const SHOWN_DIGITS: f64 = 1e-3;

/// What is said of a row that has words, and no number, in each column where a number belongs.
pub(crate) fn row_of_units<'c>(cells: impl Iterator<Item = &'c str>) -> Option<&'static str> {
    let filled: Vec<_> = cells.filter(|cell| !cell.is_empty()).collect();
    let is_unit = |cell: &&str| {
        let is_error = cell.starts_with('#') || cell.parse::<f64>().is_ok();
        !is_error && !cell.contains(|c: char| c.is_ascii_digit())
    };
    (filled.len() > 1 && filled.iter().all(is_unit)).then_some(
        "this is a row of units, not of numbers; delete it, and give every length in one unit and \
         every angle in degrees",
    )
}

/// What is said of a row whose first filled cell is a word such as "Total".
pub(crate) fn row_of_totals(cells: &[Cow<str>]) -> Option<&'static str> {
    let label = cells.iter().find(|cell| !cell.is_empty())?;
    let word = label.trim_end_matches([':', ' ']).rsplit(' ').next()?;
    let word = word.starts_with(char::is_alphabetic).then(|| word.to_lowercase())?;
    let is_summary = SUMMARIES.split(' ').any(|summary| summary == word);
    is_summary.then_some(TOTALS)
}

/// The sum of each column so far, which tells a total from a pair that is only named like one.
#[derive(Default)]
pub(crate) struct Sums {
    columns: Vec<f64>,
    rows: f64,
}

impl Sums {
    pub fn add(&mut self, row: &[f64]) {
        self.columns.resize(row.len().max(self.columns.len()), 0.0);
        self.columns.iter_mut().zip(row).for_each(|(sum, number)| *sum += number);
        self.rows += 1.0;
    }

    /// Whether most of a row's numbers, zeros aside, are their columns' sums or means.
    pub fn are_in(&self, row: &[f64]) -> bool {
        let is_near = |a: f64, b: f64| (a - b).abs() <= SHOWN_DIGITS * b.abs();
        let numbers = || row.iter().zip(&self.columns).filter(|(number, _)| **number != 0.0);
        let agreeing =
            numbers().filter(|&(&it, &sum)| is_near(it, sum) || is_near(it, sum / self.rows));
        self.rows > 0.0 && 2 * agreeing.count() > numbers().count()
    }
}
