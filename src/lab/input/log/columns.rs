//! A log that is a table. Each cell is read as if its column's name stood before it.

use std::borrow::Cow;

use super::assemble::{Shortfall, assemble};
use super::bare::PLACES;
use super::doubt::Answers;
use super::facts::Dictionary;
use super::items::Items;
use super::names::{Name, Quantity};
use super::{Frame, LogError};
use crate::formula::Literal;
use crate::lab::input::DecimalMark;
use crate::lab::input::sheet::{Likeness, Sheet};
use crate::text::excerpt;

/// A longer cell is no column's name.
const LONGEST_NAME: usize = 64;

/// Whether cells are the names of columns that can hold two shapes.
fn is_header(cells: &[String], is_spaced: bool) -> bool {
    let is_name = |cell: &String| {
        let is_value = cell.contains(['=', ':', '{']) || is_spaced && cell.contains('(');
        cell.len() <= LONGEST_NAME && !is_value && Literal::parse(cell).is_err()
    };
    if !cells.iter().all(is_name) {
        return false;
    }
    let names: Vec<_> = cells.iter().map(|cell| Name::of(cell)).collect();
    let is_place = |name: &&Name| match name.quantity {
        None => name.axis == Some(0),
        Some(quantity) => PLACES.contains(&quantity) && name.axis.is_none_or(|axis| axis == 0),
    };
    let places: Vec<_> = names.iter().filter(is_place).collect();
    let known = names.iter().filter(|name| name.quantity.is_some() || name.axis.is_some()).count();
    let is_terse = places.iter().all(|name| name.parts.len() <= 4 && !name.has("at"));
    places.len() >= 2 && is_terse && (known >= 6 || 2 * known > cells.len())
}

pub(super) fn find(text: &str, mark: Option<DecimalMark>) -> Option<Sheet<'_>> {
    let rate = |cells: &[String], is_spaced| match is_header(cells, is_spaced) {
        true => Likeness::Wholly,
        false => Likeness::Partly(0),
    };
    Sheet::find(text, mark, rate).ok()
}

pub(super) fn read(
    sheet: &mut Sheet,
    answers: &Answers,
    take: &mut dyn FnMut(Frame) -> Result<(), LogError>,
) -> Result<Vec<String>, LogError> {
    let meanings: Vec<_> = sheet.names.iter().map(|name| Name::of(name)).collect();
    sheet.measure((0..meanings.len()).filter(|&column| meanings[column].is_one_number()));
    let (mut dictionary, mut cells, mut frames) = (Dictionary::default(), Vec::new(), 0);
    while let Some(line) = sheet.next_into(&mut cells).map_err(LogError::new)? {
        sheet.refuse_total(line, &cells, []).map_err(LogError::new)?;
        // The game may print other lines between the rows.
        if cells[1..].iter().all(|cell| cell.is_empty()) {
            continue;
        }
        let refusal =
            |fault| sheet.what_else(&cells).map_or(fault, |it| LogError::new(it).on(line));
        let mut plain = Vec::new();
        for ((cell, name), meaning) in cells.iter().zip(&sheet.names).zip(&meanings) {
            if let Some(fault) =
                Literal::parse(cell).err().filter(|_| meaning.is_one_number() && !cell.is_empty())
            {
                return Err(refusal(LogError::new(format!(
                    "line {line}, column {}: {fault}",
                    excerpt(name)
                ))));
            }
            // Whatever else a column holds is read only if it is one number, with either mark.
            let is_known =
                meaning.is_one_number() || meaning.quantity.is_some_and(|it| it != Quantity::Other);
            let text: Cow<str> =
                if is_known { Cow::Borrowed(cell) } else { cell.replace(',', ".").into() };
            plain.extend((is_known || Literal::parse(&text).is_ok()).then_some((name, text)));
        }
        let mut items = Items::default();
        plain.iter().for_each(|(name, cell)| items.add_cell(name, cell));
        match assemble(dictionary.facts(&items).map_err(|fault| fault.on(line))?, line, answers) {
            Ok(frame) => take(frame)?,
            Err(Shortfall::Nothing) => continue,
            Err(Shortfall::Part(fault) | Shortfall::Fault(fault)) => {
                return Err(refusal(fault.on(line)));
            }
        }
        frames += 1;
    }
    if frames == 0 {
        Err(LogError::new("the table has a header and no rows"))
    } else {
        Ok(Vec::new())
    }
}
