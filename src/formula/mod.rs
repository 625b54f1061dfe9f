//! The formula language: C-like bindings and one expression, compiled to straight-line steps.
//!
//! The lab runs it on a pair's numbers, and lessons on their quantities. Each brings a [`Scope`]
//! that says what the names mean.

mod evaluate;
mod lexer;
mod literal;
mod parser;
mod precision;
mod scope;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use literal::{Literal, LiteralError, Typed, is_plain};
pub(crate) use precision::Precision;
pub(crate) use scope::{Meaning, Scope};

/// The longest formula, in characters.
pub(crate) const LONGEST: usize = 10_000;

/// A mistake in a formula, and the bytes of its text that are at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct FormulaError {
    pub message: String,
    pub span: Range<usize>,
}

impl FormulaError {
    fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    /// The input at this index, as the [`Scope`] numbered it.
    Input(usize),
    /// The number at this index of [`Formula::constants`].
    Constant(usize),
    Boolean(bool),
    Negate,
    Add,
    Subtract,
    Multiply,
    Divide,
    Sqrt,
    Abs,
    Min,
    Max,
    Clamp,
    Hypot,
    Fma,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    Not,
    And,
    Or,
    Select,
}

/// Operators that bind no more tightly than this give true or false.
const TIGHTEST_TEST: u8 = 4;

/// Each infix operator with its spelling and how tightly it binds.
const INFIX: [(&str, Op, u8); 12] = [
    ("||", Op::Or, 1),
    ("&&", Op::And, 2),
    ("==", Op::Equal, 3),
    ("!=", Op::NotEqual, 3),
    ("<", Op::Less, 4),
    ("<=", Op::LessOrEqual, 4),
    (">", Op::Greater, 4),
    (">=", Op::GreaterOrEqual, 4),
    ("+", Op::Add, 5),
    ("-", Op::Subtract, 5),
    ("*", Op::Multiply, 6),
    ("/", Op::Divide, 6),
];

impl Op {
    pub fn arity(self) -> usize {
        match self {
            Self::Input(_) | Self::Constant(_) | Self::Boolean(_) => 0,
            Self::Negate | Self::Sqrt | Self::Abs | Self::Not => 1,
            Self::Clamp | Self::Fma | Self::Select => 3,
            _ => 2,
        }
    }

    /// The spelling and the binding strength of an infix operator.
    pub fn infix(self) -> Option<(&'static str, u8)> {
        INFIX.iter().find(|entry| entry.1 == self).map(|&(symbol, _, strength)| (symbol, strength))
    }
}

/// One operation. Its operands are earlier steps; unused ones are zero.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub op: Op,
    pub operands: [usize; 3],
    pub span: Range<usize>,
    /// Whether the value is true or false, held as 1 or 0, rather than a number.
    pub boolean: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Formula {
    pub steps: Vec<Step>,
    pub constants: Vec<Typed>,
    /// Each bound name with its step, in the order written.
    pub bindings: Vec<(String, usize)>,
    /// The step that gives the result.
    pub result: usize,
}

impl Formula {
    /// Compiles a condition that may read the lower-case `names`. An empty name is never matched.
    pub fn parse(source: &str, names: &[&str]) -> Result<Self, FormulaError> {
        Self::condition(source, &mut scope::Inputs(names))
    }

    /// Compiles a formula whose result is true or false.
    pub fn condition(source: &str, scope: &mut dyn Scope) -> Result<Self, FormulaError> {
        let (formula, span) = parser::parse(source, scope)?;
        if !formula.steps[formula.result].boolean {
            let message = "this is a number; a formula ends in a comparison, such as `d2 <= r*r`";
            return Err(FormulaError::new(message, span));
        }
        Ok(formula)
    }

    /// Compiles a formula whose result may be a number too.
    pub fn value(source: &str, scope: &mut dyn Scope) -> Result<Self, FormulaError> {
        Ok(parser::parse(source, scope)?.0)
    }

    /// The inputs that the formula reads, each once.
    pub fn inputs(&self) -> impl Iterator<Item = usize> {
        self.steps.iter().filter_map(|step| match step.op {
            Op::Input(index) => Some(index),
            _ => None,
        })
    }
}
