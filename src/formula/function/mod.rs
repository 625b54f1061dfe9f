//! Reads a collision function in a programming language, and compiles it to a [`Formula`].
#![allow(dead_code, unused_imports)]

mod choices;
mod findings;
mod language;

pub(crate) use choices::{Anchor, Choices, Measure, Role, Sense};
pub(crate) use findings::*;
pub(crate) use language::Language;

use super::{Form, Formula, FormulaError, Op, Precision, Typed, row};

/// The longest text of a function and its helpers, in characters.
pub(crate) const LONGEST_SOURCE: usize = 200_000;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// Reads a [`row`], and gives the verdict.
    pub formula: Formula,
    pub language: Language,
    pub name: String,
    /// The functions in the text that could be tested.
    pub entries: Vec<String>,
    pub forms: [Form; 2],
    /// How many vertices a polygon must have; `None` for any number.
    pub vertices: [Option<usize>; 2],
    /// How each rectangle was read.
    pub anchors: [Option<Anchor>; 2],
    /// What the function's behaviour says of its rectangles, whatever was chosen.
    pub suggested_anchor: Option<Anchor>,
    /// The precision of the floats that the text declares.
    pub suggested_precision: Option<Precision>,
    /// `None` when the function has no top or bottom.
    pub y_down: Option<bool>,
    /// Whether it takes integers.
    pub whole_numbers: bool,
    pub names: Vec<Name>,
    /// The inputs from [`row::EXTRAS`] on.
    pub extras: Vec<Extra>,
    pub tolerances: Vec<Tolerance>,
    /// The one of them whose place [`row::EPS`] takes.
    pub driven: Option<usize>,
    /// The question that its name suggests.
    pub hint: Option<&'static str>,
    pub doubts: Vec<Doubt>,
    pub answer: Answer,
    /// For each shape that the function moves, the steps that hold the row's new x and y.
    pub moved: [Option<[usize; 2]>; 2],
    /// The step that is true when the function throws rather than answers.
    pub raises: Option<usize>,
    pub signature: Signature,
}

/// Whether the text has a function's header, as a formula or a log does not.
pub(crate) fn is_function(_text: &str) -> bool {
    false
}

impl Function {
    pub fn read(text: &str, _choices: &Choices) -> Result<Self, FormulaError> {
        Err(FormulaError::new("no function is found here", 0..text.len()))
    }

    /// The value that the text gives the tolerance whose place ε takes.
    pub fn epsilon(&self) -> Option<&Typed> {
        self.driven.map(|index| &self.tolerances[index].value)
    }

    pub fn has_tolerance(&self) -> bool {
        self.formula.inputs().any(|input| input == row::EPS)
    }

    /// Whether the function's own numbers stand for this row with no rounding.
    pub fn holds(&self, _row: &[f64], _values: &mut Vec<f64>) -> bool {
        true
    }
}
