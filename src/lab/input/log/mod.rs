//! Reads pairs of shapes from a game's log, as engines and `printf` print them.
//!
//! `records` cuts the text into lines or rows, `items` finds the numbers and the words before
//! them, `facts` says what each is, and `assemble` makes two shapes of those. What can be read in
//! two ways is a [`LogError`] that lists the [`Answer`]s which would settle it.

mod assemble;
mod bare;
mod columns;
mod commas;
mod doubt;
mod facts;
mod items;
mod names;
mod records;
mod shape;
#[cfg(test)]
mod tests;
mod vertices;
mod whole;

pub(super) use doubt::DIRECTIVE;
pub(crate) use doubt::{Answer, LogError};
pub(super) use shape::written;
pub(crate) use whole::{Digits, LARGEST_LOG, Log};

use super::DecimalMark;
use super::decimal::Decimals;
use crate::formula::Typed;
use crate::lab::TypedShape;

const MARKS: [Answer; 2] = [Answer::DecimalComma, Answer::DecimalPoint];

/// One pair, and what was logged beside it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frame {
    /// The line that it starts on, from 1.
    pub line: usize,
    /// The game's own count of frames.
    pub number: Option<u64>,
    pub shapes: [TypedShape; 2],
    pub epsilon: Option<Typed>,
    /// What the game's test said.
    pub verdict: Option<bool>,
    /// Other named numbers, in lower case: `vx1` to `vy2`, `dt`, and the rest as they were logged.
    pub extras: Vec<(String, Typed)>,
    /// How a rectangle's plain x and y were taken, if the log left room for another way.
    pub assumed: Option<Answer>,
    /// Whether the shapes are in the other order than the log's.
    pub is_swapped: bool,
}

impl Frame {
    fn swapped(mut self) -> Self {
        self.shapes.reverse();
        for (name, _) in &mut self.extras {
            if let Some(axis) =
                ["vx", "vy"].into_iter().find(|axis| name.len() == 3 && name.starts_with(axis))
            {
                *name = format!("{axis}{}", if name.ends_with('1') { 2 } else { 1 });
            }
        }
        Self { is_swapped: !self.is_swapped, ..self }
    }
}

/// Hands each frame to `take` in turn, and returns notes on what was left out.
pub(crate) fn read(
    text: &str,
    answers: &[Answer],
    take: &mut dyn FnMut(Frame) -> Result<(), LogError>,
) -> Result<Vec<String>, LogError> {
    let (text, answers) = (records::cleaned(text), doubt::Answers::new(answers, text));
    let swaps = answers.among(&[Answer::InOrder, Answer::Swapped]) == Some(Answer::Swapped);
    let take = &mut |frame: Frame| take(if swaps { frame.swapped() } else { frame });
    let mark = answers
        .among(&MARKS)
        .map(|it| if it == MARKS[0] { DecimalMark::Comma } else { DecimalMark::Point });
    let (notes, decimals) = match columns::find(&text, mark) {
        Some(mut sheet) => (columns::read(&mut sheet, &answers, take)?, sheet.decimals),
        None => {
            let mut decimals = Decimals::new(mark);
            (records::read(&text, &answers, &mut decimals, take)?, decimals)
        }
    };
    if let Err(doubt) = decimals.finish() {
        answers.ask(&format!("{doubt}. Which mark do decimals have?"), &MARKS)?;
    }
    Ok(notes)
}
