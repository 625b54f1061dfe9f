//! Lists all that a function gives back, once it is known which of its inputs are velocities.

use super::motion::Motion;
use super::reader::{Function, Meaning, Output};
use crate::formula::row::EXTRAS;
use crate::formula::{Formula, Op, Step};

/// A function's new places and velocities, and then what else it gives back.
pub(super) fn outputs(function: &mut Function, motion: &Motion) -> Vec<Output> {
    let (mut all, mut given) = (Vec::new(), function.outputs.clone());
    let vector = |name: String, meaning, steps| Output { name, meaning, steps, is_vector: true };
    for shape in 0..2 {
        let name = |what: &str| format!("the new {what} of shape {}", shape + 1);
        all.extend(
            function.moved[shape].map(|steps| vector(name("place"), Meaning::Place(shape), steps)),
        );
        let inputs = motion.velocity_inputs(shape);
        let changed = inputs.map(|at| function.changed.iter().find(|it| Some(EXTRAS + it.0) == at));
        if changed != [None; 2] {
            let steps = [0, 1].map(|axis| match changed[axis] {
                Some(change) => change.1,
                None => step_of(
                    &mut function.formula,
                    inputs[axis].map_or(Op::Boolean(false), Op::Input),
                ),
            });
            all.push(vector(name("velocity"), Meaning::Velocity(shape), steps));
        }
    }
    // A function such as `reflect` returns the velocities that it has worked out.
    let movers: Vec<usize> = (0..2).filter(|&shape| motion.moves(shape)).collect();
    let is_open = |output: &&mut Output| output.is_vector && output.meaning == Meaning::Unknown;
    let mut vectors: Vec<_> = given.iter_mut().filter(is_open).collect();
    if function.motion_hint == Some("responds")
        && function.changed.is_empty()
        && vectors.len() == movers.len()
    {
        vectors
            .iter_mut()
            .zip(movers)
            .for_each(|(it, shape)| it.meaning = Meaning::Velocity(shape));
    }
    [all, given].concat()
}

/// Adds a step with no operands.
fn step_of(formula: &mut Formula, op: Op) -> usize {
    formula.steps.push(Step { op, operands: [0; 3], span: 0..0, boolean: false, precision: None });
    formula.steps.len() - 1
}
