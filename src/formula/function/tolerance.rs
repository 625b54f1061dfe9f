//! Finds the constants that a function allows as an error.

use super::Tolerance;
use super::graph::{Graph, Site, feeding};
use crate::formula::{Op, Step};

/// A number with no telling name is a tolerance if it is this small,
const SURELY: f64 = 1e-3;
/// or this small and never a factor.
const PERHAPS: f64 = 0.1;

pub struct Found {
    pub tolerance: Tolerance,
    /// The indices of the formula's constants that it stands for.
    pub constants: Vec<usize>,
    /// Whether it only keeps a division away from zero.
    pub is_guard: bool,
}

/// The step, less any change of sign or of type, and less a square root.
fn core(steps: &[Step], step: usize) -> usize {
    let inner = |&at: &usize| {
        matches!(steps[at].op, Op::Abs | Op::Negate | Op::Convert | Op::Sqrt)
            .then(|| steps[at].operands[0])
    };
    std::iter::successors(Some(step), inner).take(8).last().unwrap_or(step)
}

/// The tolerances in the comparisons that decide the `verdict`, in the order in which they are met.
/// A slop that is only added to a push is none.
pub fn tolerances(graph: &Graph, text: &str, verdict: usize) -> Vec<Found> {
    let steps = &graph.formula.steps;
    let decides = feeding(steps, [verdict]);
    let is_comparison = |&at: &usize| {
        decides[at]
            && matches!(steps[at].op, Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual)
    };
    let compared = feeding(steps, (0..steps.len()).filter(is_comparison));
    let mut is_divisor = vec![false; steps.len()];
    let mut users = vec![Vec::new(); graph.formula.constants.len()];
    for (at, step) in steps.iter().enumerate().filter(|(_, step)| step.op.arity() > 1) {
        is_divisor[core(steps, step.operands[1])] |= step.op == Op::Divide;
        for &operand in step.used().iter().filter(|_| compared[at]) {
            if let Op::Constant(constant) = steps[core(steps, operand)].op {
                users[constant].push(step);
            }
        }
    }
    let mut found: Vec<Found> = Vec::new();
    for Site { constant, span, name } in &graph.sites {
        let (value, users) = (&graph.formula.constants[*constant], &users[*constant]);
        let is_factor =
            users.iter().any(|step| matches!(step.op, Op::Multiply | Op::Divide | Op::Pow));
        let is_small = value.value() <= SURELY || value.value() <= PERHAPS && !is_factor;
        if users.is_empty() || value.value() <= 0.0 || name.is_none() && !is_small {
            continue;
        }
        let is_guard = users.iter().all(|step| {
            step.op.is_test() && step.used().iter().any(|&at| is_divisor[core(steps, at)])
        });
        let text = name.clone().unwrap_or_else(|| text[span.range()].into());
        let is_same = |known: &&mut Found| {
            known.tolerance.text == text
                && known.tolerance.value == *value
                && known.is_guard == is_guard
        };
        match found.iter_mut().find(is_same) {
            Some(known) => {
                known.tolerance.spans.push(span.range());
                known.constants.push(*constant);
            }
            None => {
                let tolerance = Tolerance { text, spans: vec![span.range()], value: value.clone() };
                found.push(Found { tolerance, constants: vec![*constant], is_guard });
            }
        }
    }
    found
}
