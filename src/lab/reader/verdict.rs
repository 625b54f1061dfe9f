//! Turns what a function returns into a yes or a no.

use super::graph::{Graph, is_a_choice};
use super::run::{Returned, Run};
use super::syntax::Header;
use super::{Answer, Sense, entry};
use crate::formula::{Op, Precision};

/// Whether a returned number stands for a hit.
fn hit(graph: &mut Graph, step: usize, sense: Sense) -> usize {
    let zero = graph.whole(0);
    match sense {
        Sense::Positive => graph.test(Op::Greater, step, zero),
        Sense::NotNegative => graph.test(Op::GreaterOrEqual, step, zero),
        Sense::Negative => graph.test(Op::Less, step, zero),
        Sense::NotPositive => graph.test(Op::LessOrEqual, step, zero),
        Sense::NonZero => graph.nonzero(step),
        Sense::BelowOne => {
            let one = graph.whole(1);
            graph.test(Op::Less, step, one)
        }
        Sense::Finite => {
            let [size, infinity] = [
                graph.push(Op::Abs, &[step], Precision::F64),
                graph.push(Op::Infinity, &[], Precision::F64),
            ];
            graph.test(Op::Less, size, infinity)
        }
    }
}

/// The sense that a function's own way of saying "no hit" implies: infinity, -1, 0 or 1.
pub fn sentinel(graph: &Graph, step: usize) -> Option<Sense> {
    let steps = &graph.formula.steps;
    // Among codes, 1 is a side that was hit, and not the end of a step.
    let is_code = is_a_choice(&graph.formula, step);
    let (mut pending, mut senses) = (vec![step], Vec::new());
    // The choices may share branches, so only so many are looked at.
    for _ in 0..64 {
        let Some(at) = pending.pop() else { break };
        match (steps[at].op, graph.known(at)) {
            (Op::Select, _) => pending.extend(&steps[at].operands[1..]),
            (Op::Infinity, _) => senses.push(Sense::Finite),
            (_, Some(..0.0)) => senses.push(Sense::NotNegative),
            (_, Some(0.0)) => senses.push(Sense::NonZero),
            (_, Some(1.0)) if !is_code => senses.push(Sense::BelowOne),
            _ => {}
        }
    }
    [Sense::Finite, Sense::NotNegative, Sense::BelowOne, Sense::NonZero]
        .into_iter()
        .find(|sense| senses.contains(sense))
}

/// The step of the verdict, and how it is had from what the function returns.
pub fn verdict(run: &mut Run, header: &Header, sense: Sense) -> (usize, Answer) {
    let graph = &mut run.graph;
    graph.at = header.span;
    let (verdict, answer) = match run.returned {
        Returned::Verdict(step) => (step, Answer::Verdict),
        Returned::Number(step) => {
            (hit(graph, step, sense), Answer::Number { step, hit_when: sense })
        }
        Returned::Vector { exists, .. }
            if graph.known(exists).is_none() && !entry::pushes(header.name) =>
        {
            (exists, Answer::Verdict)
        }
        Returned::Vector { steps, exists } => {
            let [x, y] = steps.map(|step| graph.nonzero(step));
            let pushes = graph.or(x, y);
            (graph.and(exists, pushes), Answer::Push { steps })
        }
    };
    let answers = run.raises.map(|raises| graph.not(raises));
    (answers.map_or(verdict, |answers| graph.and(answers, verdict)), answer)
}
