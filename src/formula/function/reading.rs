//! Chooses among the ways to read a function, and builds the one that is chosen.

use super::assemble::{Layout, assemble, fuse, linear};
use super::graph::Graph;
use super::matching::{Match, matches};
use super::probe::{Probe, STRIDE};
use super::run::{Lessons, Returned, Run, run};
use super::signature::signature;
use super::syntax::{Header, Outcome, Program};
use super::tolerance::{Found, tolerances};
use super::{Anchor, Answer, Choices, Extra, ExtraKind, Function, Measure, Name, Role, Scalar, Sense, Tolerance, entry};
use crate::formula::{Form, Op, Origin, Precision, row};
use crate::text::excerpt;

/// How much better another anchor must fit the function's behaviour to be suggested.
const CLEARLY_BETTER: f64 = 0.04;
/// Even a test with a mistake in it fits better than this.
const POOR_FIT: f64 = 0.4;
const GOOD_FIT: f64 = 0.8;

fn measures(found: &Match, shape: usize) -> impl Iterator<Item = (usize, Measure)> {
    found.roles.iter().filter_map(move |&(input, role)| match role {
        Role::Shape(own, measure) if own == shape => Some((input, measure)),
        _ => None,
    })
}

fn vertex_count(found: &Match, shape: usize) -> usize {
    let counts = measures(found, shape).map(|(_, measure)| if let Measure::Vertex(k, _) = measure { k + 1 } else { 0 });
    counts.max().unwrap_or(0)
}

fn has_plain_position(found: &Match, shape: usize) -> bool {
    found.forms[shape].is_rect() && measures(found, shape).any(|(_, measure)| matches!(measure, Measure::Position(_)))
}

fn has_top(found: &Match) -> bool {
    (0..2).flat_map(|shape| measures(found, shape)).any(|(_, measure)| matches!(measure, Measure::Top | Measure::Bottom))
}

/// The paths of the lists, and of the counts, that say how many vertices a shape has.
fn counted_paths(run: &Run, found: &Match, shape: usize) -> Vec<String> {
    let ancestry = |input: usize| std::iter::successors(Some(input), |&at| run.inputs[at].parent);
    let roots: Vec<_> = measures(found, shape).filter_map(|(input, _)| ancestry(input).last()).collect();
    let is_own = |&at: &usize| match run.inputs[at].parent {
        // A count stands next to its list, and most often after it.
        None if run.inputs[at].number.is_some() => roots.contains(&(at - 1)) || roots.contains(&(at + 1)) && run.inputs[at - 1].children.is_empty(),
        _ => ancestry(at).last().is_some_and(|root| roots.contains(&root)),
    };
    let counted = (0..run.inputs.len()).filter(|&at| run.inputs[at].is_counted && found.forms[shape] == Form::Polygon);
    counted.filter(is_own).map(|at| run.inputs[at].path.clone()).collect()
}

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
            let [size, infinity] = [graph.push(Op::Abs, &[step], Precision::F64), graph.push(Op::Infinity, &[], Precision::F64)];
            graph.test(Op::Less, size, infinity)
        }
    }
}

/// The sense that a function's own way of saying "no hit" implies: infinity, -1, 0 or 1.
fn sentinel(graph: &Graph, step: usize) -> Option<Sense> {
    let steps = &graph.formula.steps;
    let (mut pending, mut senses) = (vec![step], Vec::new());
    // The choices may share branches, so only so many are looked at.
    for _ in 0..64 {
        let Some(at) = pending.pop() else { break };
        match (steps[at].op, graph.known(at)) {
            (Op::Select, _) => pending.extend(&steps[at].operands[1..]),
            (Op::Infinity, _) => senses.push(Sense::Finite),
            (_, Some(..0.0)) => senses.push(Sense::NotNegative),
            (_, Some(0.0)) => senses.push(Sense::NonZero),
            (_, Some(1.0)) => senses.push(Sense::BelowOne),
            _ => {}
        }
    }
    [Sense::Finite, Sense::NotNegative, Sense::BelowOne, Sense::NonZero].into_iter().find(|sense| senses.contains(sense))
}

/// The step of the verdict, and how it is had from what the function returns.
fn verdict(run: &mut Run, header: &Header, sense: Sense) -> (usize, Answer) {
    let graph = &mut run.graph;
    graph.at = header.span;
    let (verdict, answer) = match run.returned {
        Returned::Verdict(step) => (step, Answer::Verdict),
        Returned::Number(step) => (hit(graph, step, sense), Answer::Number { step, hit_when: sense }),
        Returned::Vector { exists, .. } if graph.known(exists).is_none() && !entry::pushes(header.name) => (exists, Answer::Verdict),
        Returned::Vector { steps, exists } => {
            let [x, y] = steps.map(|step| graph.nonzero(step));
            let pushes = graph.or(x, y);
            (graph.and(exists, pushes), Answer::Push { steps })
        }
    };
    let answers = run.raises.map(|raises| graph.not(raises));
    (answers.map_or(verdict, |answers| graph.and(answers, verdict)), answer)
}

/// One way to read a function, with how nearly it then behaves as a collision test.
#[derive(Clone, Copy)]
struct Trial {
    found: usize,
    layout: Layout,
    sense: Sense,
    fit: f64,
    /// How much better it must fit than the most usual reading.
    handicap: f64,
    /// Whether it says yes and no often enough to tell, and yet answers no question.
    is_erratic: bool,
}

/// Every reading that is worth telling apart, the more usual first.
fn trials(run: &mut Run, header: &Header, all: &[Match], choices: &Choices) -> Vec<Trial> {
    let senses = match (choices.hit_when, run.returned) {
        (Some(sense), _) => vec![sense],
        (None, Returned::Number(step)) => match sentinel(&run.graph, step).or(entry::sense(header.name)) {
            Some(sense @ (Sense::Finite | Sense::BelowOne)) => vec![sense],
            likely => likely.into_iter().chain([Sense::Positive, Sense::NotPositive, Sense::NonZero]).collect(),
        },
        _ => vec![Sense::NonZero],
    };
    let own = if choices.origin == Origin::Corner { Anchor::Corner } else { Anchor::Centre };
    let (mut trials, mut verdicts) = (Vec::new(), Vec::new());
    for (at, found) in all.iter().enumerate() {
        let probe = Probe::new(found, [0, 1].map(|shape| vertex_count(found, shape)), choices.origin);
        let mut anchors = vec![own];
        if (0..2).any(|shape| has_plain_position(found, shape)) {
            anchors.extend([Anchor::Corner, Anchor::Centre, Anchor::UpperCorner].into_iter().filter(|&anchor| anchor != own));
        }
        let ways_up = if has_top(found) { &[true, false][..] } else { &[true] };
        let layouts = anchors.iter().flat_map(|&anchor| ways_up.iter().map(move |&y_down| Layout { origin: choices.origin, anchor, y_down }));
        for (layout, (rank, &sense)) in layouts.flat_map(|layout| senses.iter().enumerate().map(move |sense| (layout, sense))) {
            let (step, _) = verdict(run, header, sense);
            let mut made = assemble(run, found, layout, Precision::F64, &[], &[step]);
            made.graph.formula.result = made.steps[step];
            made.graph.formula.run_rows(&probe.rows, STRIDE, Precision::F64, &mut verdicts);
            let fit = if senses.len() > 1 { probe.says_meet(&verdicts) } else { probe.fit(&verdicts) };
            let share = verdicts.iter().filter(|&&verdict| verdict).count() as f64 / verdicts.len() as f64;
            let is_erratic = fit < POOR_FIT && (0.05..0.95).contains(&share) && found.extras.is_empty();
            let handicap = found.handicap + CLEARLY_BETTER * f64::from(layout.anchor != own) + 0.2 * f64::from(rank > 0);
            trials.push(Trial { found: at, layout, sense, fit, handicap, is_erratic });
        }
    }
    trials
}

/// The reading that fits best. Behaviour overrules the names only where it leaves no doubt.
fn likeliest(trials: &[Trial]) -> Trial {
    let usual = trials[0];
    let is_credible = |trial: &&Trial| trial.fit >= if trial.found == 0 { POOR_FIT } else { GOOD_FIT };
    let score = |trial: &Trial| trial.fit - trial.handicap;
    trials.iter().filter(is_credible).fold(usual, |best, &trial| if score(&trial) > score(&best) { trial } else { best })
}

/// Whether the function adds a rectangle's whole width or height to its plain x or y.
fn adds_whole_size(run: &Run, found: &Match) -> bool {
    let steps = &run.graph.formula.steps;
    let role = |step: usize| found.roles.iter().find(|role| steps[step].op == Op::Input(role.0)).map(|role| role.1);
    steps.iter().filter(|step| step.op == Op::Add).any(|sum| match [role(sum.operands[0]), role(sum.operands[1])] {
        [Some(Role::Shape(shape, Measure::Position(axis))), size] => size == Some(Role::Shape(shape, Measure::Size(axis))),
        _ => false,
    })
}

/// The function's tolerances, and which of them ε drives.
fn driven(run: &Run, found: &Match, text: &str, verdict: usize, choices: &Choices) -> (Vec<Found>, Option<usize>) {
    let mut all = tolerances(&run.graph, text, verdict);
    let given = found.roles.iter().find(|role| role.1 == Role::Epsilon).map(|role| &run.inputs[role.0]);
    if let Some(input) = given {
        // ε is an input of the function's own, so its literals stay as they are.
        let by_default = input.default.clone().map(|(value, span)| Tolerance { text: input.path.clone(), spans: vec![span.range()], value });
        all = by_default.into_iter().map(|tolerance| Found { tolerance, constants: Vec::new(), is_guard: false }).collect();
    }
    let chosen = choices.tolerance.filter(|&chosen| chosen < all.len());
    let driven = chosen.or_else(|| all.iter().rposition(|found| !found.is_guard));
    (all, driven)
}

pub fn read<'a>(program: &'a Program<'a>, routine: usize, choices: &'a Choices) -> Outcome<Function> {
    let header = &program.routines[routine].header;
    let mut ran = run(program, routine, choices, Lessons::default())?;
    let mut all = matches(&ran, header, choices)?;
    let mut lessons = ran.lessons.clone();
    for shape in (0..2).filter(|&shape| choices.vertices[shape] > 0) {
        let count = choices.vertices[shape].clamp(3, row::MOST_VERTICES);
        lessons.counts.extend(counted_paths(&ran, &all[0], shape).into_iter().map(|path| (path, count)));
    }
    if lessons != ran.lessons {
        ran = run(program, routine, choices, lessons)?;
        all = matches(&ran, header, choices)?;
    }
    if let Some(&(input, _)) = all.iter().find_map(|found| found.extras.get(row::MOST_EXTRAS)) {
        let reason = format!("the function has more than the limit of {} inputs besides its shapes", row::MOST_EXTRAS);
        return Err(ran.inputs[input].span.beyond(reason));
    }
    let trials = trials(&mut ran, header, &all, choices);
    let (likeliest, usual) = (likeliest(&trials), trials[0]);
    let anchor = choices.anchor.filter(|&anchor| anchor != Anchor::MinMax).unwrap_or(usual.layout.anchor);
    let layout = Layout { anchor, y_down: choices.y_down.unwrap_or(likeliest.layout.y_down), ..likeliest.layout };
    let found = &all[likeliest.found];
    let mut function = build(program, header, &mut ran, found, Trial { layout, ..likeliest }, choices);
    // A test for resting on an edge says no to every plain pair, so only its sums can tell.
    let suggested = if likeliest.fit >= GOOD_FIT { Some(likeliest.layout.anchor) } else if adds_whole_size(&ran, found) { Some(Anchor::Corner) } else { (likeliest.fit >= POOR_FIT).then_some(likeliest.layout.anchor) };
    function.suggested_anchor = suggested.filter(|_| (0..2).any(|shape| has_plain_position(found, shape)));
    if let Some(suggested) = function.suggested_anchor.filter(|&suggested| suggested != anchor) {
        let name = |anchor| ["its centre", "its least corner", "its upper left corner, with y up", ""][anchor as usize];
        let message = format!("a rectangle's x and y are taken for {}, but the function behaves as if they were {}", name(anchor), name(suggested));
        function.doubts.push(header.span.doubt(message));
    }
    if likeliest.is_erratic {
        function.doubts.push(header.span.doubt("as it is read, the function's answers have little to do with whether the shapes meet; check how its names were matched"));
    }
    for (path, _) in choices.roles.iter().filter(|(path, _)| function.names.iter().all(|name| name.path != *path)) {
        function.doubts.push(header.span.doubt(format!("`{}` is given a role, but the function reads no such name", excerpt(path))));
    }
    Ok(function)
}

fn build(program: &Program, header: &Header, run: &mut Run, found: &Match, Trial { layout, sense, .. }: Trial, choices: &Choices) -> Function {
    let (result, mut answer) = verdict(run, header, sense);
    let role_of = |input: usize| found.roles.iter().find(|role| role.0 == input).map_or(Role::Extra, |role| role.1);
    let moves = [0, 1].map(|shape| {
        [0, 1].map(|axis| {
            let is_place = |measure| matches!(measure, Measure::Position(own) | Measure::Centre(own) | Measure::Min(own) | Measure::Max(own) if own == axis) || axis == 1 && matches!(measure, Measure::Top | Measure::Bottom);
            let mut places = measures(found, shape).filter(|&(_, measure)| is_place(measure));
            places.find_map(|(input, measure)| Some((run.changed.iter().find(|change| change.0 == input)?.1, measure)))
        })
    });
    let mut roots: Vec<_> = moves.iter().flatten().flatten().map(|&(step, _)| step).chain([result]).chain(run.raises).collect();
    if let Answer::Push { steps } = answer {
        roots.extend(steps);
    }
    let (tolerances, driven) = driven(run, found, program.text, result, choices);
    let numbers: Vec<_> = run.inputs.iter().enumerate().filter_map(|(at, input)| Some((role_of(at), input, input.number?))).collect();
    roots.extend(numbers.iter().map(|(.., number)| number.step));
    let mut made = assemble(run, found, layout, choices.precision, driven.map_or(&[], |at| &tolerances[at].constants), &roots);
    let steps = std::mem::take(&mut made.steps);
    let mut moved = [0, 1].map(|shape| {
        moves[shape].iter().any(Option::is_some).then(|| {
            [0, 1].map(|axis| match moves[shape][axis] {
                Some((step, measure)) => made.shifted(steps[step], linear(shape, measure, found.forms[shape], layout).unwrap_or_default(), -1.0),
                None => made.graph.push(Op::Input(row::position(shape, axis)), &[], choices.precision),
            })
        })
    });
    let name = |&(role, input, number): &(Role, &super::run::Input, super::graph::Number)| Name { path: input.path.clone(), span: input.span.range(), role, step: steps[number.step], scalar: number.scalar };
    let mut names: Vec<_> = numbers.iter().map(name).collect();
    names.sort_by_cached_key(|name| Role::all().position(|role| role == name.role));
    let (mut formula, mut result, mut raises) = (made.graph.formula, steps[result], run.raises.map(|step| steps[step]));
    let answers = match &mut answer {
        Answer::Verdict => &mut [][..],
        Answer::Number { step, .. } => std::slice::from_mut(step),
        Answer::Push { steps } => steps,
    };
    answers.iter_mut().for_each(|step| *step = steps[*step]);
    if choices.fused {
        let own = run.graph.formula.steps.iter().zip(&steps).filter(|(step, _)| step.op == Op::Multiply);
        let kept = names.iter_mut().map(|name| &mut name.step).chain(moved.iter_mut().flatten().flatten());
        let mut kept: Vec<_> = kept.chain(answers).chain(&mut raises).chain([&mut result]).collect();
        fuse(&mut formula, &own.map(|(_, &step)| step).collect::<Vec<_>>(), &mut kept);
    }
    formula.result = result;

    let shape_numbers = || names.iter().filter_map(|name| if let Role::Shape(shape, measure) = name.role { Some((name, shape, measure)) } else { None });
    let whole_numbers = shape_numbers().any(|(name, ..)| name.scalar.is_whole());
    let mut doubts = [&program.doubts[..], &run.doubts, &found.doubts].concat();
    if let Answer::Number { hit_when, .. } = answer && choices.hit_when.is_none() {
        doubts.push(header.span.doubt(format!("the function returns a number, and a hit is taken to be one that is {}", hit_when.name())));
    }
    if run.lessons.found_integers() {
        doubts.push(header.span.doubt("members whose types are not given are taken for integers, since they are stored in integers"));
    }
    let has_tolerance = formula.inputs().any(|input| input == row::EPS);
    let extra = |&(input, kind): &(usize, ExtraKind)| Extra { name: run.inputs[input].path.clone(), kind, default: run.inputs[input].default.as_ref().map(|default| default.0.value()) };
    let is_single = shape_numbers().any(|(name, ..)| name.scalar == Scalar::F32) && choices.precision == Precision::F64;
    Function {
        language: program.language,
        name: header.name.into(),
        entries: Vec::new(),
        forms: found.forms,
        squares: found.squares,
        vertices: [0, 1].map(|shape| (found.forms[shape] == Form::Polygon && counted_paths(run, found, shape).is_empty()).then(|| vertex_count(found, shape))),
        anchors: [0, 1].map(|shape| {
            let is_centred = measures(found, shape).all(|(_, measure)| !matches!(measure, Measure::Min(_) | Measure::Max(_) | Measure::Top | Measure::Bottom));
            let by_name = if is_centred { Anchor::Centre } else { Anchor::MinMax };
            found.forms[shape].is_rect().then_some(if has_plain_position(found, shape) { layout.anchor } else { by_name })
        }),
        suggested_anchor: None,
        suggested_precision: if is_single { Some(Precision::F32) } else { program.suggested_precision() },
        y_down: has_top(found).then_some(layout.y_down),
        whole_numbers,
        extras: found.extras.iter().map(extra).collect(),
        tolerances: tolerances.into_iter().map(|found| found.tolerance).collect(),
        driven,
        hint: if found.extras.is_empty() { entry::hint(header.name, has_tolerance) } else { Some("as-exact") },
        doubts,
        answer,
        moved,
        raises,
        signature: signature(program, header, &run.inputs, &names),
        stand_ins: shape_numbers().filter_map(|(name, shape, measure)| {
            let precision = if name.scalar == Scalar::F64 { Scalar::of(choices.precision) } else { name.scalar };
            Some((linear(shape, measure, found.forms[shape], layout)?, precision))
        }).collect(),
        names,
        formula,
    }
}
