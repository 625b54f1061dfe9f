//! Each intermediate value of a formula, with what rounding did to it.

use std::ops::Range;

use super::Case;
use crate::formula::row::{EPS, EXTRAS};
use crate::formula::{Formula, Op, feeding_through};
use crate::geometry::number::{Exact, Number};
use crate::lab::pair::INPUTS;

/// A difference that loses this many leading bits of inexact operands is marked.
const CANCELLED_BITS: i32 = 7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Hazard {
    /// So many leading bits cancelled, which magnifies the errors that the operands had.
    Cancellation(i32),
    /// Adding ε changed nothing.
    EpsilonVanished,
    /// Adding ε gave the very next float, so that no float lies strictly between.
    EpsilonOneStep,
    /// The result is infinite or no number.
    NotFinite,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TraceLine {
    /// The input's name, or the step's text with the name that it is bound to.
    pub text: String,
    pub span: Range<usize>,
    pub is_input: bool,
    pub value: f64,
    pub boolean: bool,
    /// What storing this input, or rounding this one step, added.
    pub rounding: f64,
    /// The value minus what it would be if nothing had ever been rounded.
    pub error: Option<f64>,
    pub hazard: Option<Hazard>,
}

/// Which steps the verdict came from. A branch that was not taken is left out, as its values may
/// mean nothing, such as the root of a negative number.
fn steps_run(formula: &Formula, values: &[f64]) -> Vec<bool> {
    feeding_through(&formula.steps, [formula.result], |at| {
        let step = &formula.steps[at];
        let [a, b, c] = step.operands;
        match step.op {
            Op::Select => vec![a, if values[a] == 0.0 { c } else { b }],
            Op::And | Op::Or if (values[a] != 0.0) == (step.op == Op::Or) => vec![a],
            _ => step.used().to_vec(),
        }
    })
}

/// The inputs that the test reads, then its steps in order.
pub(crate) fn trace(case: &Case) -> Vec<TraceLine> {
    let Ok(judge) = case.judge() else { return Vec::new() };
    let (formula, mut values) = (judge.code.formula(), Vec::new());
    formula.run(&case.row(), case.precision(), &mut values);
    let ideal = formula.unrounded(&case.exact_inputs(case.reading()));
    let is_run = steps_run(formula, &values);
    let names = judge.code.function().map_or(&[][..], |function| &function.names);
    let exact = |step: usize| values[step].is_finite().then(|| Exact::of(values[step]));
    let noisy = formula.steps.iter().any(|step| step.op.is_inexact());
    let error = |step: usize| {
        let operands = [&exact(step)?, ideal[step].as_ref()?, &Exact::zero()];
        Some(Op::Subtract.exactly(operands, noisy)?.to_f64())
    };

    let (mut inputs, mut steps, mut from_epsilon) = (Vec::new(), Vec::new(), Vec::new());
    for (index, step) in formula.steps.iter().enumerate() {
        let (used, value) = (&step.operands[..step.op.arity()], values[index]);
        let scaled = matches!(step.op, Op::Multiply | Op::Divide | Op::Negate | Op::Convert);
        let from = step.op == Op::Input(EPS) || (scaled && used.iter().any(|&at| from_epsilon[at]));
        from_epsilon.push(from);
        if !is_run[index] {
            continue;
        }
        let precision = step.precision.unwrap_or(case.precision());
        let mut line = TraceLine {
            text: String::new(),
            span: step.span.clone(),
            is_input: false,
            value,
            boolean: step.boolean,
            rounding: error(index).unwrap_or(0.0),
            error: error(index),
            hazard: (!value.is_finite()).then_some(Hazard::NotFinite),
        };
        // A function's name is an input, whatever steps make it out of the row.
        if let Some(place) = names.iter().position(|name| name.step == index) {
            inputs.push((
                place,
                TraceLine { text: names[place].path.clone(), is_input: true, ..line },
            ));
            continue;
        }
        match step.op {
            Op::Input(input) if input != EPS && !names.is_empty() => continue,
            Op::Input(input) => {
                let name = INPUTS
                    .get(input)
                    .copied()
                    .unwrap_or_else(|| &judge.code.extras()[input - EXTRAS].name);
                inputs.push((
                    names.len() + input,
                    TraceLine { text: name.into(), is_input: true, ..line },
                ));
                continue;
            }
            Op::Convert if value == values[used[0]] => continue,
            Op::Constant(_) | Op::Boolean(_) if line.rounding == 0.0 => continue,
            Op::Constant(_) => {}
            op => {
                let operand = |k| used.get(k).map_or(Some(Exact::zero()), |&at| exact(at));
                let unrounded = || op.exactly([&operand(0)?, &operand(1)?, &operand(2)?], false);
                line.rounding =
                    exact(index).zip(unrounded()).map_or(0.0, |(a, b)| a.sub(&b).to_f64());
            }
        }
        if matches!(step.op, Op::Add | Op::Subtract) && value.is_finite() {
            let [a, b] = [used[0], used[1]];
            let (large, small) = if values[a].abs() >= values[b].abs() { (a, b) } else { (b, a) };
            let (size, result) = (values[large].abs(), value.abs());
            let lost = match result {
                0.0 => precision.bits(),
                _ => libm::frexp(size).1 - libm::frexp(result).1,
            };
            let inexact = size > 0.0 && [a, b].iter().any(|&at| error(at) != Some(0.0));
            let epsilon = from_epsilon[small] && values[small] != 0.0;
            line.hazard = if epsilon && result == size {
                Some(Hazard::EpsilonVanished)
            } else if epsilon && [-1, 1].iter().any(|&way| result == precision.step(size, way)) {
                Some(Hazard::EpsilonOneStep)
            } else {
                (inexact && lost >= CANCELLED_BITS).then_some(Hazard::Cancellation(lost))
            };
        }
        let words = case
            .formula_text()
            .get(step.span.clone())
            .unwrap_or_default()
            .split_whitespace()
            .take(60);
        line.text = words.collect::<Vec<_>>().join(" ");
        if let Some((name, _)) = formula.bindings.iter().find(|(_, bound)| *bound == index) {
            line.text = format!("{name} = {}", line.text);
        }
        steps.extend((!line.text.is_empty()).then_some(line));
    }
    inputs.sort_by_key(|(input, _)| *input);
    inputs.dedup_by_key(|(input, _)| *input);
    inputs.into_iter().map(|(_, line)| line).chain(steps).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::{Change, EXAMPLES};

    fn line(case: &Case, text: &str) -> TraceLine {
        trace(case).into_iter().find(|line| line.text == text).unwrap()
    }

    #[test]
    fn storage_error_survives_an_exact_subtraction() {
        let case = EXAMPLES[0].case();
        assert!((line(&case, "x1").rounding - (f64::from(10000.1_f32) - 10000.1)).abs() < 1e-11);
        let dx = line(&case, "dx = x1 - x2");
        assert_eq!((dx.rounding, dx.hazard), (0.0, Some(Hazard::Cancellation(8))));
        assert!((dx.error.unwrap() - (dx.value + 32.16)).abs() < 1e-12);
    }

    #[test]
    fn an_epsilon_that_is_lost_in_a_sum_is_marked() {
        let mut case = EXAMPLES[2].case();
        case.apply(Change::Formula("r = r1 + r2; x2*x2 + y2*y2 < r*r + eps".into())).unwrap();
        assert_eq!(line(&case, "r*r + eps").hazard, Some(Hazard::EpsilonOneStep));
        case.apply(Change::Scale("10".parse().unwrap())).unwrap();
        assert_eq!(line(&case, "r*r + eps").hazard, Some(Hazard::EpsilonVanished));
        case.apply(Change::Scale("0.01".parse().unwrap())).unwrap();
        assert_eq!(line(&case, "r*r + eps").hazard, None);
    }
}
