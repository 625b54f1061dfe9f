//! Each intermediate value of a formula, with what rounding did to it.

use super::{Case, EPS, Formula, INPUTS, Reading};
use crate::formula::Op;
use crate::geometry::number::{Exact, Number};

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
    pub value: f64,
    pub boolean: bool,
    /// What storing this input, or rounding this one step, added.
    pub rounding: f64,
    /// The value minus what it would be if nothing had ever been rounded.
    pub error: Option<f64>,
    pub hazard: Option<Hazard>,
}

/// The inputs that the formula reads, then its steps in order.
pub(crate) fn trace(case: &Case, formula: &Formula) -> Vec<TraceLine> {
    let (precision, mut values) = (case.precision(), Vec::new());
    formula.run(&case.inputs(), precision, &mut values);
    let ideal = formula.unrounded(&case.exact_inputs(Reading::Typed));
    let exact = |step: usize| values[step].is_finite().then(|| Exact::of(values[step]));
    let noisy = formula.steps.iter().any(|step| step.op.is_inexact());
    let error = |step: usize| {
        let operands = [&exact(step)?, ideal[step].as_ref()?, &Exact::zero()];
        Some(Op::Subtract.exactly(operands, noisy)?.to_f64())
    };

    let (mut inputs, mut steps, mut from_epsilon) = (Vec::new(), Vec::new(), Vec::new());
    for (index, step) in formula.steps.iter().enumerate() {
        let (used, value) = (&step.operands[..step.op.arity()], values[index]);
        let scaled = matches!(step.op, Op::Multiply | Op::Divide | Op::Negate);
        let from = step.op == Op::Input(EPS) || (scaled && used.iter().any(|&at| from_epsilon[at]));
        from_epsilon.push(from);
        let mut line = TraceLine {
            text: String::new(),
            value,
            boolean: step.boolean,
            rounding: error(index).unwrap_or(0.0),
            error: error(index),
            hazard: (!value.is_finite()).then_some(Hazard::NotFinite),
        };
        match step.op {
            Op::Input(input) => {
                inputs.push((input, TraceLine { text: INPUTS[input].into(), ..line }));
                continue;
            }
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
        let words = case.formula_text()[step.span.clone()].split_whitespace().take(60);
        line.text = words.collect::<Vec<_>>().join(" ");
        if let Some((name, _)) = formula.bindings.iter().find(|(_, bound)| *bound == index) {
            line.text = format!("{name} = {}", line.text);
        }
        steps.push(line);
    }
    inputs.sort_by_key(|(input, _)| *input);
    inputs.into_iter().map(|(_, line)| line).chain(steps).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lab::{Change, EXAMPLES};

    fn line(case: &Case, text: &str) -> TraceLine {
        trace(case, &case.formula().unwrap()).into_iter().find(|line| line.text == text).unwrap()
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
        assert_eq!(line(&case, "r*r + eps").hazard, Some(Hazard::EpsilonOneStep));
        case.apply(Change::Scale("10".parse().unwrap())).unwrap();
        assert_eq!(line(&case, "r*r + eps").hazard, Some(Hazard::EpsilonVanished));
        case.apply(Change::Scale("0.01".parse().unwrap())).unwrap();
        assert_eq!(line(&case, "r*r + eps").hazard, None);
    }
}
