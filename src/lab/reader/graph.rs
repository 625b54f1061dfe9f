//! Builds a formula's steps. Equal steps are shared, and what is already known is folded, so that
//! a loop's counter stays a plain number.

use std::collections::HashMap;

use super::Scalar;
use super::syntax::Span;
use crate::formula::{Formula, FormulaError, Op, Precision, Step, Typed};

/// Every whole number up to this is an `f32`.
const LARGEST_FOLDED: f64 = 16_777_216.0;

/// A step, with the type that the language gives its value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Number {
    pub step: usize,
    pub scalar: Scalar,
}

impl Number {
    pub fn truth(step: usize) -> Self {
        Self { step, scalar: Scalar::Bool }
    }
}

/// Where the text writes a constant that may be a tolerance.
#[derive(Clone, Debug)]
pub struct Site {
    pub constant: usize,
    pub span: Span,
    /// The name that calls it a tolerance.
    pub name: Option<String>,
}

#[derive(Default)]
pub struct Graph {
    pub formula: Formula,
    pub sites: Vec<Site>,
    /// The text that is being run.
    pub at: Span,
    /// For each step, its value if that is a known whole number.
    known: Vec<Option<f64>>,
    /// For each step, whether it can be only 0 or 1.
    flags: Vec<bool>,
    /// For each step, the first of the `faults` that it is worked out from.
    unknowns: Vec<Option<usize>>,
    /// Why each thing that was left out could not be run.
    pub faults: Vec<FormulaError>,
    shared: HashMap<(Op, [usize; 3], Precision), usize>,
    wholes: HashMap<i64, usize>,
}

impl Graph {
    pub fn known(&self, step: usize) -> Option<f64> {
        self.known[step]
    }

    /// Why a step has no value, if it is worked out from something that could not be run.
    pub fn unknown(&self, step: usize) -> Option<&FormulaError> {
        self.unknowns[step].map(|at| &self.faults[at])
    }

    /// A step that stands for something that cannot be run.
    pub fn opaque(&mut self, fault: FormulaError) -> usize {
        let step = self.constant("0", Precision::F64);
        self.unknowns[step] = Some(self.faults.len());
        self.faults.push(fault);
        step
    }

    pub fn is_flag(&self, step: usize) -> bool {
        self.flags[step]
    }

    /// Adds a step as it is, unless there is one like it.
    pub fn push(&mut self, op: Op, used: &[usize], precision: Precision) -> usize {
        let mut operands = [0; 3];
        operands[..used.len()].copy_from_slice(used);
        *self.shared.entry((op, operands, precision)).or_insert_with(|| {
            let steps = &mut self.formula.steps;
            let selects = op == Op::Select;
            let boolean = op.is_test() || selects && used[1..].iter().all(|&at| steps[at].boolean);
            self.flags.push(boolean || selects && used[1..].iter().all(|&at| self.flags[at]));
            self.unknowns.push(used.iter().filter_map(|&at| self.unknowns[at]).min());
            self.known.push(if let Op::Boolean(truth) = op { Some(truth.into()) } else { None });
            let (span, precision) = (self.at.range(), Some(precision));
            steps.push(Step { op, operands, span, boolean, precision });
            steps.len() - 1
        })
    }

    /// Adds a step, or its value where the operands are known and nothing rounds.
    pub fn apply(&mut self, op: Op, used: &[usize], precision: Precision) -> usize {
        let operands = [0, 1, 2].map(|k| used.get(k).map_or(Some(0.0), |&at| self.known[at]));
        if let [Some(a), Some(b), Some(c)] = operands {
            let value = op.in_floats([a, b, c], Precision::F64);
            let is_exact = !op.is_inexact() || op == Op::Divide && value * b == a;
            let is_small = value.abs() <= LARGEST_FOLDED && value.fract() == 0.0;
            if op.is_test() {
                return self.boolean(value != 0.0);
            } else if is_exact && is_small && (value != 0.0 || value.is_sign_positive()) {
                return self.whole(value as i64);
            }
        }
        self.push(op, used, precision)
    }

    pub fn boolean(&mut self, truth: bool) -> usize {
        self.push(Op::Boolean(truth), &[], Precision::F64)
    }

    /// A whole number that both precisions hold.
    pub fn whole(&mut self, value: i64) -> usize {
        if let Some(&step) = self.wholes.get(&value) {
            return step;
        }
        let step = self.constant(&value.to_string(), Precision::F64);
        (self.known[step], self.flags[step]) = (Some(value as f64), matches!(value, 0 | 1));
        self.wholes.insert(value, step);
        step
    }

    /// A number of a library's own, which is never taken for the user's tolerance.
    pub fn constant(&mut self, text: &str, precision: Precision) -> usize {
        self.formula.constants.push(text.parse().unwrap_or_default());
        self.push(Op::Constant(self.formula.constants.len() - 1), &[], precision)
    }

    /// A number that the text writes at `span`.
    pub fn literal(&mut self, value: Typed, span: Span, precision: Precision) -> usize {
        let size = value.value().abs();
        if value.is_float() && size <= LARGEST_FOLDED && size.fract() == 0.0 {
            return self.whole(value.value() as i64);
        }
        self.sited(value, span, precision)
    }

    /// As [`Self::literal`], but never folded.
    pub fn sited(&mut self, value: Typed, span: Span, precision: Precision) -> usize {
        let constants = &mut self.formula.constants;
        let is_same = |site: &&Site| site.span == span && constants[site.constant] == value;
        let constant = self.sites.iter().find(is_same).map(|site| site.constant);
        let constant = constant.unwrap_or_else(|| {
            constants.push(value);
            self.sites.push(Site { constant: constants.len() - 1, span, name: None });
            constants.len() - 1
        });
        self.push(Op::Constant(constant), &[], precision)
    }

    /// Gives a name to the constant that this step holds, if it holds one.
    pub fn name_site(&mut self, step: usize, name: &str) {
        let step = &self.formula.steps[step];
        let op =
            if step.op == Op::Convert { self.formula.steps[step.operands[0]].op } else { step.op };
        if let Some(site) = self.sites.iter_mut().find(|site| Op::Constant(site.constant) == op) {
            site.name.get_or_insert_with(|| name.into());
        }
    }

    /// A comparison.
    pub fn test(&mut self, op: Op, a: usize, b: usize) -> usize {
        self.apply(op, &[a, b], Precision::F64)
    }

    pub fn not(&mut self, test: usize) -> usize {
        match self.formula.steps[test] {
            Step { op: Op::Not, operands, .. } => operands[0],
            _ => self.apply(Op::Not, &[test], Precision::F64),
        }
    }

    pub fn and(&mut self, a: usize, b: usize) -> usize {
        match (self.known[a], self.known[b]) {
            (Some(0.0), _) | (None, Some(1.0)) => a,
            (None, None) if a != b => self.test(Op::And, a, b),
            _ => b,
        }
    }

    pub fn or(&mut self, a: usize, b: usize) -> usize {
        match (self.known[a], self.known[b]) {
            (Some(1.0), _) | (None, Some(0.0)) => a,
            (None, None) if a != b => self.test(Op::Or, a, b),
            _ => b,
        }
    }

    pub fn select(&mut self, test: usize, then: usize, otherwise: usize) -> usize {
        let steps = &self.formula.steps;
        let of_tests = steps[then].boolean && steps[otherwise].boolean;
        match (self.known[test], self.known[then], self.known[otherwise]) {
            (Some(0.0), ..) => otherwise,
            (Some(_), ..) => then,
            _ if then == otherwise => then,
            (_, Some(1.0), _) if of_tests => self.or(test, otherwise),
            (_, _, Some(0.0)) if of_tests => self.and(test, then),
            (_, Some(_), _) if of_tests => {
                let fails = self.not(test);
                self.and(fails, otherwise)
            }
            (_, _, Some(_)) if of_tests => {
                let fails = self.not(test);
                self.or(fails, then)
            }
            _ => self.push(Op::Select, &[test, then, otherwise], Precision::F64),
        }
    }

    /// Whether a number is other than zero.
    pub fn nonzero(&mut self, step: usize) -> usize {
        if self.formula.steps[step].boolean {
            return step;
        }
        let zero = self.whole(0);
        self.test(Op::NotEqual, step, zero)
    }

    /// A whole number as an integer of this type holds it.
    pub fn wrap(&mut self, step: usize, scalar: Scalar) -> usize {
        scalar.width().map_or(step, |width| self.apply(Op::Wrap(width), &[step], Precision::F64))
    }

    pub fn convert(&mut self, number: Number, to: Scalar) -> Number {
        let Number { step, scalar: from } = number;
        let step = match (from, to) {
            _ if from == to => step,
            (_, Scalar::Bool) => self.nonzero(step),
            _ if to.is_whole() && !from.is_whole() => {
                let whole = self.apply(Op::Trunc, &[step], Precision::F64);
                // A float that no `int` holds has no one result: it saturates, or is undefined.
                if to < Scalar::Int { self.wrap(whole, to) } else { whole }
            }
            _ if to.is_whole() && !self.flags[step] => {
                let holds = from
                    .width()
                    .zip(to.width())
                    .is_some_and(|(from, to)| from.bits < to.bits && (to.signed || !from.signed));
                if holds { step } else { self.wrap(step, to) }
            }
            (Scalar::Untyped, Scalar::F32)
                if self.known[step].is_none()
                    && let op @ Op::Constant(_) = self.formula.steps[step].op =>
            {
                let at = std::mem::replace(&mut self.at, Span::of(&self.formula.steps[step].span));
                let step = self.push(op, &[], Precision::F32);
                self.at = at;
                step
            }
            (_, Scalar::F32) if !self.flags[step] => {
                self.apply(Op::Convert, &[step], Precision::F32)
            }
            _ => step,
        };
        Number { step, scalar: to }
    }
}

/// Whether the inputs reach a step only through comparisons, so that it has one of a few values.
pub(crate) fn is_a_choice(formula: &Formula, step: usize) -> bool {
    let mut choices = Vec::new();
    for step in &formula.steps[..=step] {
        choices.push(match step.op {
            Op::Input(_) => false,
            Op::Select => step.operands[1..].iter().all(|&at| choices[at]),
            op => op.is_test() || step.used().iter().all(|&at| choices[at]),
        });
    }
    choices[step]
}
