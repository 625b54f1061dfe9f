//! A formula's verdict in exact arithmetic: either proven or unknown, never guessed.
//!
//! Floats that carry a bound on their error settle most rows. Fractions settle what is left, and
//! where a root or a sine is no fraction, ever narrower intervals do.

mod circular;
mod estimate;
mod fraction;
mod real;

use std::cmp::Ordering;

use estimate::Floats;
use real::Reals;

use super::{Formula, Op, Typed};
use crate::geometry::number::{Exact, Number};

/// The bits after the point that intervals are tried with. The last tells apart any sum of a few
/// roots of ordinary floats from zero.
const BITS: [usize; 3] = [256, 2048, 16_384];

/// The operations that the others are made of. `None` is a value that does not exist, or that this
/// arithmetic cannot find.
trait Arithmetic {
    type Value: Clone;

    fn float(&self, value: f64) -> Option<Self::Value>;
    fn typed(&self, number: &Typed) -> Option<Self::Value>;
    fn pi(&self) -> Self::Value;
    fn negate(&self, a: &Self::Value) -> Self::Value;
    fn add(&self, a: &Self::Value, b: &Self::Value) -> Option<Self::Value>;
    fn multiply(&self, a: &Self::Value, b: &Self::Value) -> Option<Self::Value>;
    fn divide(&self, a: &Self::Value, b: &Self::Value) -> Option<Self::Value>;
    fn sqrt(&self, a: &Self::Value) -> Option<Self::Value>;
    fn floor(&self, a: &Self::Value) -> Option<Self::Value>;
    fn sin_cos(&self, a: &Self::Value) -> Option<[Self::Value; 2]>;
    /// `Pow`, `Asin`, `Acos` or `Atan2`.
    fn other(&self, op: Op, a: &Self::Value, b: &Self::Value) -> Option<Self::Value>;
    fn sign(&self, a: &Self::Value) -> Option<Ordering>;
    fn compare(&self, a: &Self::Value, b: &Self::Value) -> Option<Ordering>;

    #[inline]
    fn abs(&self, a: &Self::Value) -> Option<Self::Value> {
        Some(if self.sign(a)?.is_lt() { self.negate(a) } else { a.clone() })
    }

    /// The lesser or the greater.
    #[inline]
    fn extreme(&self, which: Ordering, a: &Self::Value, b: &Self::Value) -> Option<Self::Value> {
        Some(if self.compare(a, b)? == which { a } else { b }.clone())
    }

    fn trunc(&self, a: &Self::Value) -> Option<Self::Value> {
        let whole = self.floor(&self.abs(a)?)?;
        Some(if self.sign(a)?.is_lt() { self.negate(&whole) } else { whole })
    }

    /// Any operation but an input or a constant. An operand that cannot matter may be unknown.
    #[inline]
    fn apply(&self, op: Op, [a, b, c]: [Option<&Self::Value>; 3]) -> Option<Self::Value> {
        let truth = |value: Option<&Self::Value>| Some(self.sign(value?)?.is_ne());
        let test = |holds: fn(Ordering) -> bool| self.float(holds(self.compare(a?, b?)?).into());
        match op {
            Op::Input(_) | Op::Constant(_) | Op::Convert | Op::Wrap(_) => a.cloned(),
            Op::Boolean(truth) => self.float(truth.into()),
            Op::Pi => Some(self.pi()),
            Op::Infinity => self.float(f64::INFINITY),
            Op::Negate => Some(self.negate(a?)),
            Op::Add => self.add(a?, b?),
            Op::Subtract => self.add(a?, &self.negate(b?)),
            Op::Multiply => self.multiply(a?, b?),
            Op::Divide => self.divide(a?, b?),
            Op::Fma => self.add(&self.multiply(a?, b?)?, c?),
            Op::Sqrt => self.sqrt(a?),
            Op::Hypot => self.sqrt(&self.add(&self.multiply(a?, a?)?, &self.multiply(b?, b?)?)?),
            Op::Abs => self.abs(a?),
            Op::Min | Op::Minimum => self.extreme(Ordering::Less, a?, b?),
            Op::Max | Op::Maximum => self.extreme(Ordering::Greater, a?, b?),
            Op::Clamp => {
                self.extreme(Ordering::Less, &self.extreme(Ordering::Greater, a?, b?)?, c?)
            }
            Op::Floor => self.floor(a?),
            Op::Trunc => self.trunc(a?),
            Op::Remainder => {
                let taken = self.multiply(&self.trunc(&self.divide(a?, b?)?)?, b?)?;
                self.add(a?, &self.negate(&taken))
            }
            Op::Sin => self.sin_cos(a?).map(|[sin, _]| sin),
            Op::Cos => self.sin_cos(a?).map(|[_, cos]| cos),
            Op::Tan => self.sin_cos(a?).and_then(|[sin, cos]| self.divide(&sin, &cos)),
            Op::Asin | Op::Acos => self.other(op, a?, a?),
            Op::Pow | Op::Atan2 => self.other(op, a?, b?),
            Op::Less => test(Ordering::is_lt),
            Op::LessOrEqual => test(Ordering::is_le),
            Op::Greater => test(Ordering::is_gt),
            Op::GreaterOrEqual => test(Ordering::is_ge),
            Op::Equal => test(Ordering::is_eq),
            Op::NotEqual => test(Ordering::is_ne),
            Op::Not => self.float((!truth(a)?).into()),
            Op::And | Op::Or => {
                let deciding = op == Op::Or;
                let [a, b] = [truth(a), truth(b)];
                let decided = a == Some(deciding) || b == Some(deciding);
                self.float(if decided { deciding } else { a.and(b)? }.into())
            }
            Op::Select => if truth(a)? { b } else { c }.cloned(),
        }
    }

    #[inline]
    fn verdict(
        &self,
        formula: &Formula,
        input: impl Fn(usize) -> Option<Self::Value>,
    ) -> Option<bool> {
        let mut values: Vec<Option<Self::Value>> = Vec::with_capacity(formula.result + 1);
        for step in &formula.steps[..=formula.result] {
            let value = match step.op {
                Op::Input(index) => input(index),
                Op::Constant(index) => self.typed(&formula.constants[index]),
                op => {
                    let operand = |k: usize| values.get(step.operands[k])?.as_ref();
                    self.apply(op, [operand(0), operand(1), operand(2)])
                }
            };
            values.push(value);
        }
        Some(self.sign(values[formula.result].as_ref()?)?.is_ne())
    }
}

/// One operation's result to more bits than a float has.
pub(super) fn closely(op: Op, operands: [&Exact; 3]) -> Option<Exact> {
    let reals = Reals::new(BITS[0]);
    let operands = operands.map(Reals::exact);
    reals.approximate(&reals.apply(op, operands.each_ref().map(Some))?)
}

impl Formula {
    /// The verdict on these floats if nothing were rounded. `None` says that there is none, as
    /// after a division by zero, or that it hangs on a tie which cannot be proven.
    pub fn exact_verdict(&self, inputs: &[f64]) -> Option<bool> {
        let input = |index: usize| Some(inputs[index]).filter(|value| value.is_finite());
        Floats
            .verdict(self, |index| Floats.float(input(index)?))
            .or_else(|| self.proven(|index| input(index).map(Exact::of)))
    }

    /// [`Self::exact_verdict`] for numbers that need not be floats.
    pub fn unrounded_verdict(&self, inputs: &[Exact]) -> Option<bool> {
        self.proven(|index| Some(inputs[index].clone()))
    }

    fn proven(&self, input: impl Fn(usize) -> Option<Exact>) -> Option<bool> {
        for bits in BITS {
            let reals = Reals::new(bits);
            let verdict = reals.verdict(self, |index| Some(Reals::exact(&input(index)?)));
            if verdict.is_some() || !reals.wants_more_bits() {
                return verdict;
            }
        }
        None
    }
}
