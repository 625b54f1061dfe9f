//! A log that is a table. Each cell is read as if its column's name stood before it.

use std::borrow::Cow;

use super::assemble::{Shortfall, assemble};
use super::bare::PLACES;
use super::doubt::{Answers, DIRECTIVE};
use super::facts::Dictionary;
use super::items::Items;
use super::names::{Name, Quantity};
use super::{Answer, Frame, LogError};
use crate::formula::Literal;
use crate::lab::input::table::{
    DELIMITERS, Decimals, MOST_TITLES, Mark, Records, Sums, row_of_totals, row_of_units,
};
use crate::text::excerpt;

/// A longer cell is no column's name.
const LONGEST_NAME: usize = 64;

pub(super) struct Columns<'a> {
    names: Vec<Cow<'a, str>>,
    rows: Records<'a>,
}

/// Whether cells are the names of columns that can hold two shapes.
fn is_header(cells: &[Cow<str>]) -> bool {
    let is_name = |cell: &Cow<str>| {
        cell.len() <= LONGEST_NAME
            && !cell.contains(['=', ':', '{'])
            && Literal::parse(cell).is_err()
    };
    if !cells.iter().all(is_name) {
        return false;
    }
    let names: Vec<_> = cells.iter().map(|cell| Name::of(cell)).collect();
    let is_place = |name: &&Name| match name.quantity {
        None => name.axis == Some(0),
        Some(quantity) => PLACES.contains(&quantity) && name.axis.is_none_or(|axis| axis == 0),
    };
    let known = names.iter().filter(|name| name.quantity.is_some() || name.axis.is_some()).count();
    let is_terse =
        names.iter().filter(is_place).all(|name| name.parts.len() <= 4 && !name.has("at"));
    names.iter().filter(is_place).count() >= 2
        && is_terse
        && (known >= 6 || 2 * known > cells.len())
}

impl<'a> Columns<'a> {
    pub fn find(text: &'a str) -> Option<Self> {
        let mut rest = text;
        for (index, line) in text.split_inclusive('\n').enumerate().take(MOST_TITLES) {
            // A sentence that mentions the columns is a title.
            let parts = |&mark: &char| mark != ' ' || !line.contains([',', ';', '(']);
            for delimiter in DELIMITERS.into_iter().filter(parts) {
                let (mut rows, mut names) = (Records::new(line, delimiter, index + 1), Vec::new());
                if rows.next_into(&mut names).is_ok() && is_header(&names) {
                    let rows = Records::new(&rest[line.len()..], delimiter, index + 2);
                    return Some(Self { names, rows });
                }
            }
            rest = &rest[line.len()..];
        }
        None
    }

    pub fn read(
        mut self,
        answers: &Answers,
        take: &mut dyn FnMut(Frame) -> Result<(), LogError>,
    ) -> Result<Vec<String>, LogError> {
        let marks = &[Answer::DecimalComma, Answer::DecimalPoint];
        let mark = |answer| if answer == Answer::DecimalComma { Mark::Comma } else { Mark::Point };
        let mut decimals = Decimals::new(answers.among(marks).map(mark));
        let meanings: Vec<_> = self.names.iter().map(|name| Name::of(name)).collect();
        let (mut dictionary, mut cells, mut frames) = (Dictionary::default(), Vec::new(), 0);
        let mut sums = Sums::default();
        while let Some(line) = self.rows.next_into(&mut cells).map_err(LogError::new)? {
            let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1);
            let is_comment = cells[0].starts_with(&DIRECTIVE[..1]);
            let is_rule = cells.iter().all(|cell| cell.chars().all(|c| "-:=+ ".contains(c)));
            if filled < 2 || is_comment || is_rule || cells == self.names {
                continue;
            }
            if filled > self.names.len() {
                let problem =
                    format!("the row has {filled} cells and its header {}", self.names.len());
                return Err(LogError::new(problem).on(line));
            }
            let places = cells.iter().zip(&meanings).filter(|(_, meaning)| meaning.axis.is_some());
            let places: Vec<&str> = places.map(|(cell, _)| &**cell).collect();
            let number = |cell: &&str| cell.replace(',', ".").parse().unwrap_or_default();
            let numbers: Vec<f64> = places.iter().map(number).collect();
            let totals =
                row_of_totals(&cells).filter(|_| sums.are_in(&numbers) || places.contains(&""));
            if let Some(why) = totals.or_else(|| row_of_units(places.into_iter())) {
                return Err(LogError::new(why).on(line));
            }
            sums.add(&numbers);
            let mut plain = Vec::new();
            for ((cell, name), meaning) in cells.iter().zip(&self.names).zip(&meanings) {
                let place = || format!("line {line}, column {}", excerpt(name));
                let is_scalar = meaning.axis.is_some()
                    || matches!(
                        meaning.quantity,
                        Some(Quantity::Radius | Quantity::Angle | Quantity::Epsilon)
                    );
                let text = if is_scalar { decimals.plain(cell, place) } else { Cow::from(&**cell) };
                if is_scalar && !text.is_empty() && meaning.quantity != Some(Quantity::Other) {
                    Literal::parse(&text)
                        .map_err(|it| LogError::new(format!("{}: {it}", place())))?;
                }
                // Whatever else a column holds is read only if it is one number, with either mark.
                let is_known = meaning.quantity.is_some_and(|it| it != Quantity::Other);
                let text = if is_scalar || is_known { text } else { cell.replace(',', ".").into() };
                let is_read = is_scalar || is_known || Literal::parse(&text).is_ok();
                plain.extend(is_read.then_some((name, text)));
            }
            let mut items = Items::default();
            plain.iter().for_each(|(name, cell)| items.add_cell(name, cell));
            let facts = dictionary.facts(&items).map_err(|fault| fault.on(line))?;
            match assemble(facts, line, answers) {
                Ok(frame) => take(frame)?,
                Err(Shortfall::Nothing) => continue,
                Err(Shortfall::Part(fault) | Shortfall::Fault(fault)) => return Err(fault.on(line)),
            }
            frames += 1;
        }
        if let Err(doubt) = decimals.finish() {
            let doubt = doubt.split("; say which").next().unwrap_or_default();
            answers.ask(&format!("{doubt}. Which mark do decimals have?"), marks)?;
        }
        if frames == 0 {
            return Err(LogError::new("the table has a header and no rows"));
        }
        Ok(Vec::new())
    }
}
