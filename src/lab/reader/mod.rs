//! Reads a collision function in a programming language, and compiles it to a [`Formula`].
//!
//! `syntax` parses the text, `entry` picks the function, `run` turns it into steps on unknown
//! inputs, `matching` says which number of which shape each input is, `reading` settles what the
//! names leave open, and `build` makes the formula.

mod assemble;
mod build;
mod choices;
mod engines;
mod entry;
mod findings;
mod graph;
mod language;
mod logic;
mod matching;
mod outputs;
mod probe;
mod reading;
mod run;
mod signature;
mod source;
mod syntax;
#[cfg(test)]
mod tests;
mod tolerance;
mod verdict;
pub(crate) mod words;

pub(crate) use choices::{Anchor, Choices, Measure, Role, Sense};
pub(crate) use findings::*;
pub(crate) use graph::is_a_choice;
pub(crate) use language::Language;
pub(crate) use matching::Derived;
pub(crate) use outputs::MOST_OUTPUTS;
pub(crate) use signature::Declared;
use source::ParsedSource;

use crate::formula::{Form, Formula, FormulaError, Precision};

/// The longest text of a function and its helpers, in characters.
pub(crate) const LONGEST_SOURCE: usize = 200_000;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// Reads a [`row`](crate::formula::row), and gives the verdict.
    pub formula: Formula,
    pub language: Language,
    pub name: String,
    /// The functions in the text that could be tested.
    pub entries: Vec<String>,
    pub forms: [Form; 2],
    pub equal_sizes: EqualSizes,
    /// How many vertices a polygon must have; `None` for any number.
    pub vertices: [Option<usize>; 2],
    /// How each rectangle was read.
    pub anchors: [Option<Anchor>; 2],
    /// What the function's behaviour says of its rectangles, whatever was chosen.
    pub suggested_anchor: Option<Anchor>,
    /// How a rectangle's plain x and y were read, where no type says what they are.
    pub guessed_anchor: Option<Anchor>,
    /// The precision of the floats that the text declares.
    pub suggested_precision: Option<Precision>,
    /// `None` when the function has no top or bottom.
    pub y_down: Option<bool>,
    /// Whether it takes integers.
    pub whole_numbers: bool,
    pub names: Vec<Name>,
    /// The inputs from [`EXTRAS`](crate::formula::row::EXTRAS) on.
    pub extras: Vec<Extra>,
    pub tolerances: Vec<Tolerance>,
    /// The one of them whose place ε takes.
    pub driven: Option<usize>,
    /// The question that its name suggests.
    pub hint: Option<&'static str>,
    /// The question of motion that its name suggests.
    pub motion_hint: Option<&'static str>,
    /// Whether it is named for one side of a shape, as `hitsTop` is, and is no whole test.
    pub is_for_one_side: bool,
    /// A guess, as a clause, that would hide a slip if it were wrong.
    pub convention: Option<&'static str>,
    /// Whether it has no hit test of its own, and gives a depth or a push however far apart the
    /// shapes are.
    pub presumes_overlap: bool,
    /// For an angle or a second position that is worked out from the `extras`: its place in `names`,
    /// the place of the first of those extras, and how. A `start` is a place in `names` too.
    pub derived: Vec<(usize, usize, Derived)>,
    pub doubts: Vec<Doubt>,
    pub answer: Answer,
    /// For each shape that the function moves, the steps that hold the row's new x and y.
    pub moved: [Option<[usize; 2]>; 2],
    /// What else it returns or writes.
    pub outputs: Vec<Output>,
    /// For each extra input that it changes, its place among them and the step of its new value.
    pub changed: Vec<(usize, usize)>,
    /// The step that is true when the function throws rather than answers.
    pub raises: Option<usize>,
    pub signature: Signature,
    /// How each number of a shape that it is handed comes from a row, and the type that holds it.
    stand_ins: Vec<(assemble::Linear, Scalar)>,
}

/// Whether the text has a function's header or an `if` statement, as a formula or a log does not.
pub(crate) fn is_function(text: &str) -> bool {
    let text = &text[..text.floor_char_boundary(LONGEST_SOURCE)];
    !matches!(syntax::detect(text), Ok(None)) || syntax::has_if_statement(text)
}

/// The names of all the collision tests in a text, likeliest first, as [`Choices::entry`] takes them.
/// A test that cannot be run is among them, so that its refusal is seen.
pub(crate) fn tests_in(text: &str, choices: &Choices) -> Result<Vec<String>, FormulaError> {
    Ok(ParsedSource::parse(text, choices)?.tests(choices))
}

impl Function {
    /// Reads the function that is chosen, or else the likeliest test in the text.
    pub fn read(text: &str, choices: &Choices) -> Result<Self, FormulaError> {
        ParsedSource::parse(text, choices)?.read(choices)
    }

    /// Why it cannot be given the pair in a row, if it cannot.
    pub fn why_not_given(&self, row: &[f64]) -> Option<&'static str> {
        match self.equal_sizes.hold(row) {
            false if self.equal_sizes.radii => {
                Some("has one radius for both circles, so it needs equal ones")
            }
            false => Some("has one size for both sides of a rectangle, so it needs a square"),
            true if self.whole_numbers && !self.holds(row) => {
                Some("takes integers, which cannot hold these numbers")
            }
            true => None,
        }
    }

    /// Whether the function's own numbers stand for this row with no rounding.
    pub fn holds(&self, row: &[f64]) -> bool {
        self.equal_sizes.hold(row)
            && self.stand_ins.iter().all(|&(linear, scalar)| {
                linear.exactly(row).is_some_and(|value| match scalar {
                    _ if let Some(width) = scalar.width() => value == width.wrap(value),
                    _ if scalar.is_whole() => value.fract() == 0.0,
                    _ => value == scalar.precision().round(value),
                })
            })
    }
}
