//! The formula language: C-like bindings and one expression, compiled to straight-line steps.
//!
//! The lab runs it on a pair's numbers, and lessons on their quantities. Each brings a [`Scope`]
//! that says what the names mean. The lab's reader compiles a function in a programming language to
//! the same steps.

mod evaluate;
mod exact;
mod lexer;
mod literal;
mod parser;
mod precision;
pub(crate) mod row;
mod scope;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(crate) use literal::{Literal, LiteralError, Typed, is_plain};
pub use precision::Precision;
pub use row::{Form, Origin};
pub(crate) use scope::{Inputs, Meaning, Scope, dotted_name_length, plain_name};

/// The longest formula, in characters.
pub(crate) const LONGEST: usize = 10_000;

/// A mistake in a formula, and the bytes of its text that are at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub(crate) struct FormulaError {
    pub message: String,
    pub span: Range<usize>,
    /// A function's names, when giving them roles could mend the fault.
    pub names: Vec<String>,
}

impl FormulaError {
    pub fn new(message: impl Into<String>, span: Range<usize>) -> Self {
        Self { message: message.into(), span, names: Vec::new() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    // Only a function has the rest.
    Pi,
    Infinity,
    /// Rounds to the step's precision.
    Convert,
    Trunc,
    Floor,
    /// Overflows as an integer of this width does.
    Wrap(Width),
    /// What division leaves, with the sign of the dividend.
    Remainder,
    /// As `Min` and `Max`, but not a number if either operand is not.
    Minimum,
    Maximum,
    Pow,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan2,
}

/// The bits of an integer type, up to 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Width {
    pub bits: u8,
    pub signed: bool,
}

impl Width {
    /// What is left of a whole number when it is stored in these bits.
    pub fn wrap(self, value: f64) -> f64 {
        let spare = 64 - self.bits;
        let kept = (value as i64) << spare;
        if self.signed { (kept >> spare) as f64 } else { (kept as u64 >> spare) as f64 }
    }
}

/// Operators that bind no more tightly than this give true or false.
const TIGHTEST_TEST: u8 = 4;

/// Each infix operator with its spelling and how tightly it binds.
pub(crate) const INFIX: [(&str, Op, u8); 12] = [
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
            Self::Input(_) | Self::Constant(_) | Self::Boolean(_) | Self::Pi | Self::Infinity => 0,
            Self::Negate | Self::Sqrt | Self::Abs | Self::Not => 1,
            Self::Convert | Self::Trunc | Self::Floor | Self::Wrap(_) => 1,
            Self::Sin | Self::Cos | Self::Tan | Self::Asin | Self::Acos => 1,
            Self::Clamp | Self::Fma | Self::Select => 3,
            _ => 2,
        }
    }

    /// Whether the operation gives true or false, whatever its operands are.
    pub fn is_test(self) -> bool {
        matches!(self, Self::Boolean(_) | Self::Not)
            || self.infix().is_some_and(|(_, strength)| strength <= TIGHTEST_TEST)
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
    /// What the result is rounded to, where a function's types fix that. Otherwise it is the
    /// precision that the formula is run in.
    pub precision: Option<Precision>,
}

impl Step {
    /// The input that it reads, if it is one.
    pub fn input(&self) -> Option<usize> {
        if let Op::Input(index) = self.op { Some(index) } else { None }
    }

    /// The operands that the operation has.
    pub fn used(&self) -> &[usize] {
        &self.operands[..self.op.arity()]
    }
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

/// For each step, whether any of the `roots` is worked out from it.
pub fn feeding(steps: &[Step], roots: impl IntoIterator<Item = usize>) -> Vec<bool> {
    feeding_through(steps, roots, |at| steps[at].used().iter().copied())
}

/// The same, following only the `operands` that are given for each step.
pub fn feeding_through<I: IntoIterator<Item = usize>>(
    steps: &[Step],
    roots: impl IntoIterator<Item = usize>,
    operands: impl Fn(usize) -> I,
) -> Vec<bool> {
    let mut feeds = vec![false; steps.len()];
    roots.into_iter().for_each(|root| feeds[root] = true);
    for at in (0..steps.len()).rev() {
        if feeds[at] {
            operands(at).into_iter().for_each(|operand| feeds[operand] = true);
        }
    }
    feeds
}

impl Formula {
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
        self.steps.iter().filter_map(Step::input)
    }
}
