//! Builds a [`Function`] once it is settled how to read it.

use super::assemble::{RectLayout, assemble, fuse, linear};
use super::graph::Number;
use super::matching::{Derived, Match};
use super::outputs::{self, outputs};
use super::run::{Input, Run};
use super::signature::signature;
use super::syntax::{Header, Program};
use super::tolerance::{Found, tolerances};
use super::verdict::verdict;
use super::{
    Anchor, Answer, Choices, Doubt, Extra, ExtraKind, Function, Meaning, Measure, Name, Output,
    Role, Scalar, Sense, Tolerance, entry,
};
use crate::formula::{Form, Op, Precision, row};

/// The function's tolerances, and which of them ε drives.
fn driven(
    run: &Run,
    found: &Match,
    text: &str,
    verdict: usize,
    choices: &Choices,
) -> (Vec<Found>, Option<usize>) {
    let is_whole = |input: &Input| input.number.is_some_and(|number| number.scalar.is_whole());
    let reads_lengths = found.extras.is_empty() && !run.inputs.iter().any(is_whole);
    let mut all = tolerances(&run.graph, text, verdict, reads_lengths);
    let given =
        found.roles.iter().find(|role| role.1 == Role::Epsilon).map(|role| &run.inputs[role.0]);
    if let Some(input) = given {
        // ε is an input of the function's own, so its literals stay as they are.
        let by_default = input.default.clone().map(|(value, span)| Tolerance {
            text: input.path.clone(),
            spans: vec![span.range()],
            value,
        });
        all = by_default
            .into_iter()
            .map(|tolerance| Found { tolerance, constants: Vec::new(), is_guard: false })
            .collect();
    }
    let chosen = choices.tolerance.filter(|&chosen| chosen < all.len());
    let driven = chosen.or_else(|| all.iter().rposition(|found| !found.is_guard));
    (all, driven)
}

/// For each shape and axis, the step of the place that the function moves it to, and what that is.
fn moves(run: &Run, found: &Match) -> [[Option<(usize, Measure)>; 2]; 2] {
    [0, 1].map(|shape| {
        [0, 1].map(|axis| {
            let mut places = found.places(shape, axis);
            places.find_map(|(input, measure)| {
                Some((run.changed.iter().find(|change| change.0 == input)?.1, measure))
            })
        })
    })
}

fn doubts(
    program: &Program,
    header: &Header,
    run: &Run,
    found: &Match,
    answer: Answer,
    choices: &Choices,
) -> Vec<Doubt> {
    let mut doubts = [&program.doubts[..], &run.doubts, &found.doubts].concat();
    if let Answer::Number { hit_when, .. } = answer
        && choices.hit_when.is_none()
    {
        doubts.push(header.span.doubt(format!(
            "the function returns a number, and a hit is taken to be one that is {}",
            hit_when.name()
        )));
    }
    if run.facts.found_integers() {
        doubts.push(header.span.doubt("members whose types are not given are taken for integers, since they are stored in integers"));
    }
    doubts
}

pub fn build(
    program: &Program,
    header: &Header,
    run: &mut Run,
    found: &Match,
    (layout, sense): (RectLayout, Sense),
    choices: &Choices,
) -> Function {
    let (result, mut answer) = verdict(run, header, sense);
    let moves = moves(run, found);
    let mut roots: Vec<_> = moves
        .iter()
        .flatten()
        .flatten()
        .map(|&(step, _)| step)
        .chain([result])
        .chain(run.raises)
        .collect();
    if let Answer::Push { steps } = answer {
        roots.extend(steps);
    }
    let mut outputs = outputs(run, header.name);
    let motion_hint =
        entry::motion_hint(header.name).or(outputs::gives_velocities(run).then_some("responds"));
    if motion_hint == Some("responds") && answer == Answer::Verdict && run.changed.is_empty() {
        keep_velocities(run, found, result, &mut outputs);
    }
    // With no depth beside it, a segment's normal may be that of the side which the segment enters by.
    if found.forms.contains(&Form::Segment) && outputs.iter().all(|it| it.meaning != Meaning::Depth)
    {
        let normals = outputs.iter_mut().filter(|it| it.meaning == Meaning::Normal);
        let is_still = found.extras.is_empty();
        normals.filter(|_| is_still).for_each(|it| it.meaning = Meaning::Unknown);
    }
    let change = |(place, extra): (usize, &(usize, ExtraKind))| {
        Some((place, run.changed.iter().find(|change| change.0 == extra.0)?.1))
    };
    let mut changed: Vec<_> = found.extras.iter().enumerate().filter_map(change).collect();
    roots.extend(outputs.iter().flat_map(|it| it.steps).chain(changed.iter().map(|it| it.1)));
    let (tolerances, driven) = driven(run, found, program.text, result, choices);
    let numbers: Vec<_> = run
        .inputs
        .iter()
        .enumerate()
        .filter_map(|(at, input)| {
            Some((found.role(at).unwrap_or(Role::Extra), input, input.number?))
        })
        .collect();
    roots.extend(numbers.iter().map(|(.., number)| number.step));
    let mut made = assemble(
        run,
        found,
        layout,
        choices.precision,
        driven.map_or(&[], |at| &tolerances[at].constants),
        &roots,
    );
    let steps = std::mem::take(&mut made.steps);
    let mut moved = [0, 1].map(|shape| {
        moves[shape].iter().any(Option::is_some).then(|| {
            [0, 1].map(|axis| match moves[shape][axis] {
                Some((step, measure)) => made.shifted(
                    steps[step],
                    linear(shape, measure, found.forms[shape], layout).unwrap_or_default(),
                    -1.0,
                ),
                None => {
                    made.graph.push(Op::Input(row::position(shape, axis)), &[], choices.precision)
                }
            })
        })
    });
    let name = |&(role, input, number): &(Role, &Input, Number)| Name {
        path: input.path.clone(),
        span: input.span.range(),
        role,
        step: steps[number.step],
        scalar: number.scalar,
    };
    let mut names: Vec<_> = numbers.iter().map(name).collect();
    names.sort_by_cached_key(|name| Role::all().position(|role| role == name.role));
    let (mut formula, mut result, mut raises) =
        (made.graph.formula, steps[result], run.raises.map(|step| steps[step]));
    let answers = match &mut answer {
        Answer::Verdict => &mut [][..],
        Answer::Number { step, .. } => std::slice::from_mut(step),
        Answer::Push { steps } => steps,
    };
    let given = outputs.iter_mut().flat_map(|output| &mut output.steps);
    let mut answers: Vec<_> =
        answers.iter_mut().chain(given).chain(changed.iter_mut().map(|it| &mut it.1)).collect();
    answers.iter_mut().for_each(|step| **step = steps[**step]);
    if choices.fused {
        let own =
            run.graph.formula.steps.iter().zip(&steps).filter(|(step, _)| step.op == Op::Multiply);
        let kept =
            names.iter_mut().map(|name| &mut name.step).chain(moved.iter_mut().flatten().flatten());
        let mut kept: Vec<_> =
            kept.chain(answers).chain(&mut raises).chain([&mut result]).collect();
        fuse(&mut formula, &own.map(|(_, &step)| step).collect::<Vec<_>>(), &mut kept);
    }
    formula.result = result;

    let shape_numbers = || {
        names.iter().filter_map(|name| {
            if let Role::Shape(shape, measure) = name.role {
                Some((name, shape, measure))
            } else {
                None
            }
        })
    };
    let whole_numbers = shape_numbers().any(|(name, ..)| name.scalar.is_whole());
    let doubts = doubts(program, header, run, found, answer, choices);
    let has_tolerance = formula.inputs().any(|input| input == row::EPS);
    let extra = |&(input, kind): &(usize, ExtraKind)| {
        let Input { path, default, .. } = &run.inputs[input];
        let (name, default) = match (found.derivation(input), kind) {
            (Some(_), ExtraKind::Direction { axis }) => (["dirx", "diry"][axis].into(), None),
            (Some(_), ExtraKind::Velocity { shape: Some(shape), axis }) => {
                (format!("v{}{}", ["x", "y"][axis], shape + 1), None)
            }
            _ => (path.clone(), default.as_ref().map(|default| default.0.value())),
        };
        Extra { name, kind, default }
    };
    let place = |input: usize| names.iter().position(|name| name.path == run.inputs[input].path);
    let derived = |&(input, how): &(usize, Derived)| {
        let how = match how {
            Derived::End { start } => Derived::End { start: place(start)? },
            angle => angle,
        };
        Some((place(input)?, found.extras.iter().position(|extra| extra.0 == input)?, how))
    };
    let is_single = shape_numbers().any(|(name, ..)| name.scalar == Scalar::F32)
        && choices.precision == Precision::F64;
    Function {
        language: program.language,
        name: header.name.into(),
        entries: Vec::new(),
        forms: found.forms,
        equal_sizes: found.equal_sizes,
        vertices: [0, 1].map(|shape| {
            (found.forms[shape] == Form::Polygon && found.counted_paths(run, shape).is_empty())
                .then(|| found.vertex_count(shape))
        }),
        anchors: [0, 1].map(|shape| {
            let is_centred = found.measures(shape).all(|(_, measure)| {
                !matches!(
                    measure,
                    Measure::Min(_) | Measure::Max(_) | Measure::Top | Measure::Bottom
                )
            });
            let by_name = if is_centred { Anchor::Centre } else { Anchor::MinMax };
            found.forms[shape].is_rect().then_some(if found.has_plain_position(shape) {
                layout.anchor
            } else {
                by_name
            })
        }),
        suggested_anchor: None,
        guessed_anchor: None,
        suggested_precision: if is_single {
            Some(Precision::F32)
        } else {
            program.suggested_precision()
        },
        y_down: found.has_top().then_some(layout.y_down),
        whole_numbers,
        extras: found.extras.iter().map(extra).collect(),
        tolerances: tolerances.into_iter().map(|found| found.tolerance).collect(),
        driven,
        hint: entry::hint(header.name, has_tolerance),
        motion_hint,
        is_for_one_side: false,
        convention: found.convention,
        presumes_overlap: false,
        derived: found.derived.iter().filter_map(derived).collect(),
        doubts,
        answer,
        moved,
        outputs,
        changed,
        raises,
        signature: signature(program, header, run, &names),
        stand_ins: shape_numbers()
            .filter_map(|(name, shape, measure)| {
                let precision = if name.scalar == Scalar::F64 {
                    Scalar::of(choices.precision)
                } else {
                    name.scalar
                };
                Some((linear(shape, measure, found.forms[shape], layout)?, precision))
            })
            .collect(),
        names,
        formula,
    }
}

/// A response that returns no velocities for a pair leaves that pair's as they were.
fn keep_velocities(run: &mut Run, found: &Match, verdict: usize, outputs: &mut [Output]) {
    let velocity = |shape, axis| {
        let kind = ExtraKind::Velocity { shape: Some(shape), axis };
        Some(run.inputs[found.extras.iter().find(|extra| extra.1 == kind)?.0].number?.step)
    };
    let before: Vec<_> =
        (0..2).filter_map(|it| Some([velocity(it, 0)?, velocity(it, 1)?])).collect();
    let given: Vec<_> = outputs.iter_mut().filter(|it| it.is_open_vector()).collect();
    if given.len() == before.len() {
        for (output, before) in given.into_iter().zip(before) {
            output.steps = [0, 1].map(|it| run.graph.select(verdict, output.steps[it], before[it]));
        }
    }
}
