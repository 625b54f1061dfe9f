//! Reads a collision function in a programming language, and compiles it to a [`Formula`].
//!
//! `syntax` parses the text, `entry` picks the function, `run` turns it into steps on unknown
//! inputs, `matching` says which number of which shape each input is, `reading` settles what the
//! names leave open, and `build` makes the formula.

mod assemble;
mod build;
mod choices;
mod entry;
mod findings;
mod graph;
mod language;
mod matching;
mod probe;
mod reading;
mod run;
mod signature;
mod syntax;
#[cfg(test)]
mod tests;
mod tolerance;
mod verdict;
mod words;

pub(crate) use choices::{Anchor, Choices, Measure, Role, Sense};
pub(crate) use findings::*;
pub(crate) use language::Language;

use crate::formula::{Form, Formula, FormulaError, Precision, row};
use crate::text::excerpt;

/// The longest text of a function and its helpers, in characters.
pub(crate) const LONGEST_SOURCE: usize = 200_000;
/// How many more functions are tried when several look equally like the test.
const MOST_RIVALS: usize = 8;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    /// Reads a [`row`], and gives the verdict.
    pub formula: Formula,
    pub language: Language,
    pub name: String,
    /// The functions in the text that could be tested.
    pub entries: Vec<String>,
    pub forms: [Form; 2],
    /// Whether a rectangle has one size for both sides, so that only a square [`Self::holds`].
    pub squares: [bool; 2],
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
    /// How each number of a shape that it is handed comes from a row, and the type that holds it.
    stand_ins: Vec<(assemble::Linear, Scalar)>,
}

/// Whether the text has a function's header, as a formula or a log does not.
pub(crate) fn is_function(text: &str) -> bool {
    !matches!(syntax::detect(&text[..text.floor_char_boundary(LONGEST_SOURCE)]), Ok(None))
}

impl Function {
    pub fn read(text: &str, choices: &Choices) -> Result<Self, FormulaError> {
        if let Some((past, _)) = text.char_indices().nth(LONGEST_SOURCE) {
            let message =
                format!("the text is longer than the limit of {LONGEST_SOURCE} characters");
            return Err(FormulaError::new(message, past..text.len()));
        }
        let whole = syntax::Span::of(&(0..text.len()));
        let none = || {
            whole.beyond("no function is found here; paste one with its header, such as `bool hit(Circle a, Circle b) { … }`")
        };
        let detected = match choices.language {
            Some(language) => syntax::Detected { language, certain: true },
            None => syntax::detect(text)?.ok_or_else(none)?,
        };
        let program = syntax::parse(text, detected.language)?;
        let entries = entry::entries(&program);
        let names: Vec<_> = entries.iter().map(|entry| entry.name.clone()).collect();
        let listed =
            || names.iter().take(12).map(|name| excerpt(name)).collect::<Vec<_>>().join(", ");
        let top = entries.iter().map(|entry| entry.rank).max().ok_or_else(none)?;
        let mut likely = entries.iter().filter(|entry| {
            choices.entry.as_ref().map_or(entry.rank == top, |name| *name == entry.name)
        });
        let Some(first) = likely.next() else {
            let name = excerpt(choices.entry.as_deref().unwrap_or_default());
            return Err(
                whole.fault(format!("there is no function `{name}` here; there are {}", listed()))
            );
        };
        let rivals: Vec<_> = likely.take(MOST_RIVALS).collect();
        let mut function = reading::read(&program, first.routine, choices).or_else(|fault| {
            // Of several tests, the one for the shapes that are asked about is meant.
            let fitting = rivals.iter().filter(|_| choices.forms.is_some());
            fitting
                .into_iter()
                .find_map(|entry| reading::read(&program, entry.routine, choices).ok())
                .ok_or(fault)
        })?;
        if !rivals.is_empty() {
            let message = format!(
                "`{}` is the function that is tested, of {}",
                excerpt(&function.name),
                listed()
            );
            function.doubts.push(program.routines[first.routine].header.span.doubt(message));
        }
        if !detected.certain
            && detected.language == Language::C
            && program.calls_double_maths()
            && function.suggested_precision == Some(Precision::F32)
        {
            let message = "this is read as C, where `sqrt` and `fabs` work in double; in C++ they would work in float";
            function.doubts.push(program.routines[first.routine].header.span.doubt(message));
        }
        // Only a call of `abs` makes an uncertain text C++.
        if !detected.certain && detected.language == Language::Cpp && !function.whole_numbers {
            let message =
                "this is read as C++; in C, `abs` takes an integer, and drops the fraction";
            function.doubts.push(program.routines[first.routine].header.span.doubt(message));
        }
        Ok(Self { entries: names, ..function })
    }

    pub fn has_its_squares(&self, row: &[f64]) -> bool {
        (0..2).all(|shape| {
            !self.squares[shape] || row[row::size(shape, 0)] == row[row::size(shape, 1)]
        })
    }

    /// Whether the function's own numbers stand for this row with no rounding.
    pub fn holds(&self, row: &[f64]) -> bool {
        self.has_its_squares(row)
            && self.stand_ins.iter().all(|&(linear, scalar)| {
                linear.exactly(row).is_some_and(|value| match scalar {
                    Scalar::Int => value == f64::from(value as i32),
                    _ if scalar.is_whole() => value.fract() == 0.0,
                    _ => value == scalar.precision().round(value),
                })
            })
    }
}
