//! Chooses among the ways to read a function, by trying each.

use super::assemble::{RectLayout, assemble};
use super::build::build;
use super::engines::Libraries;
use super::graph::is_a_choice;
use super::matching::{Match, matches};
use super::probe::{Probe, STRIDE};
use super::run::{InputFacts, Returned, Run, run};
use super::syntax::{Header, Program, ReadResult};
use super::verdict::{sentinel, verdict};
use super::{Anchor, Choices, Function, ImpliedMiss, Measure, Role, Sense, entry};
use crate::formula::{Op, Origin, Precision, Step, row};
use crate::text::excerpt;

/// How much better another anchor must fit the function's behaviour to be suggested.
const CLEARLY_BETTER: f64 = 0.04;
/// Even a test with a mistake in it fits better than this.
const POOR_FIT: f64 = 0.4;
const GOOD_FIT: f64 = 0.8;
const NEAR_PERFECT_FIT: f64 = 0.98;
/// How many of a function's labels are tried as its miss.
const MOST_LABELS: usize = 12;

/// One way to read a function, with how nearly it then behaves as a collision test.
#[derive(Clone, Copy)]
struct ReadingTrial {
    found: usize,
    layout: RectLayout,
    sense: Sense,
    fit: f64,
    /// How much better it must fit than the most usual reading.
    handicap: f64,
    /// Below this fit, it is not taken in place of the most usual reading.
    least_fit: f64,
    /// Whether it says yes and no often enough to tell, and yet answers no question.
    is_erratic: bool,
    presumes_overlap: bool,
}

/// The step that is as long as the overlap is deep, in a function that may count on its caller for
/// the hit test. One that returns yes or no, or is named for a test, may not.
fn depth(run: &mut Run, header: &Header, found: &Match) -> Option<usize> {
    if entry::decides(header.name) || found.is_moving() {
        return None;
    }
    let graph = &mut run.graph;
    let parts = match run.returned {
        Returned::Number(step) if is_a_choice(&graph.formula, step) => return None,
        Returned::Number(step) => [step, graph.whole(0)],
        Returned::Vector { steps, exists } if graph.known(exists).is_some() => steps,
        // What it returns may be only the side that it pushes to, whatever the pair.
        Returned::Verdict(step)
            if run.is_verdict_by_change
                || graph.known(step).is_some() && !run.changed.is_empty() =>
        {
            [0, 1].map(|axis| {
                (0..2).fold(graph.whole(0), |sum, shape| {
                    let change = found.places(shape, axis).find_map(|(input, _)| {
                        let new = run.changed.iter().find(|change| change.0 == input)?.1;
                        Some([new, run.inputs[input].number?.step])
                    });
                    // With the sum so far taken from each move, this ends as one move less the other.
                    let moved = match change {
                        Some(both) => graph.push(Op::Subtract, &both, Precision::F64),
                        None => graph.whole(0),
                    };
                    graph.push(Op::Subtract, &[moved, sum], Precision::F64)
                })
            })
        }
        _ => return None,
    };
    Some(graph.push(Op::Hypot, &parts, Precision::F64))
}

/// Every reading that is worth telling apart, the more usual first. `is_still` has every velocity zero.
fn trials(
    run: &mut Run,
    header: &Header,
    all: &[Match],
    choices: &Choices,
    is_still: bool,
) -> Vec<ReadingTrial> {
    let senses = match (choices.hit_when, run.returned) {
        (Some(sense), _) => vec![sense],
        (None, Returned::Number(step)) => {
            match sentinel(&run.graph, step).or(entry::sense(header.name)) {
                Some(sense @ (Sense::Finite | Sense::BelowOne)) => vec![sense],
                likely => likely
                    .into_iter()
                    .chain([Sense::Positive, Sense::NotPositive, Sense::NonZero])
                    .collect(),
            }
        }
        _ => vec![Sense::NonZero],
    };
    let own = if choices.origin == Origin::Corner { Anchor::Corner } else { Anchor::Centre };
    let (mut trials, mut verdicts) = (Vec::new(), Vec::new());
    for (at, found) in all.iter().enumerate() {
        let probe = Probe::new(found, choices.origin, is_still);
        let depth = depth(run, header, found).filter(|_| choices.hit_when.is_none());
        let mut anchors = vec![own];
        if (0..2).any(|shape| found.has_plain_position(shape)) {
            anchors.extend(
                [Anchor::Corner, Anchor::Centre, Anchor::UpperCorner]
                    .into_iter()
                    .filter(|&anchor| anchor != own),
            );
        }
        let ways_up = if found.has_top() { &[true, false][..] } else { &[true] };
        let layouts = anchors.iter().flat_map(|&anchor| {
            ways_up.iter().map(move |&y_down| RectLayout { origin: choices.origin, anchor, y_down })
        });
        for (layout, (rank, &sense)) in
            layouts.flat_map(|layout| senses.iter().enumerate().map(move |sense| (layout, sense)))
        {
            let (step, _) = verdict(run, header, sense);
            let depth = depth.filter(|_| rank == 0);
            let roots = Vec::from_iter(depth.into_iter().chain([step]));
            let mut made = assemble(run, found, layout, Precision::F64, &[], &roots);
            made.graph.formula.result = made.steps[step];
            made.graph.formula.run_rows(&probe.rows, STRIDE, Precision::F64, &mut verdicts);
            let is_signed = senses.len() > 1 || run.facts.miss.is_some();
            let mut fit = match () {
                // A ray that starts inside a shape hits it whichever way its angle turns.
                _ if found.is_aimed() => probe.says_enters(&verdicts),
                _ if is_signed => probe.says_meet(&verdicts),
                _ => probe.fit(&verdicts),
            };
            // With no hit test, the verdicts tell nothing of the reading, but the depths do.
            let formula = &made.graph.formula;
            let presumes_overlap = depth.is_some() && probe.is_always_a_hit(formula, &verdicts);
            if let Some(depth) = depth.filter(|_| presumes_overlap) {
                fit = fit.max(probe.share_of_true_depths(formula, made.steps[depth]));
            }
            let share =
                verdicts.iter().filter(|&&verdict| verdict).count() as f64 / verdicts.len() as f64;
            let is_erratic =
                fit < POOR_FIT && (0.05..0.95).contains(&share) && found.extras.is_empty();
            let handicap = found.handicap
                + CLEARLY_BETTER * f64::from(layout.anchor != own)
                + 0.2 * f64::from(rank > 0);
            let least_fit = match at {
                0 => POOR_FIT,
                // No name says which way a ray's angle turns, so only behaviour can.
                _ if found.is_aimed() && found.roles == all[0].roles => POOR_FIT / 2.0,
                _ => GOOD_FIT,
            };
            trials.push(ReadingTrial {
                found: at,
                layout,
                sense,
                fit,
                handicap,
                least_fit,
                is_erratic,
                presumes_overlap,
            });
        }
    }
    trials
}

/// The reading that fits best. Behaviour overrules the names only where it leaves no doubt.
fn likeliest(trials: &[ReadingTrial]) -> ReadingTrial {
    let usual = trials[0];
    let is_credible = |trial: &&ReadingTrial| trial.fit >= trial.least_fit;
    let score = |trial: &ReadingTrial| trial.fit - trial.handicap;
    trials
        .iter()
        .filter(is_credible)
        .fold(usual, |best, &trial| if score(&trial) > score(&best) { trial } else { best })
}

/// A vector that is never zero may be a shape's new place, and not a push. A hit is then a place that
/// has changed. Where that fits, `run` is given this verdict.
fn trials_as_place(
    run: &mut Run,
    header: &Header,
    all: &[Match],
    choices: &Choices,
) -> Option<Vec<ReadingTrial>> {
    let returned @ Returned::Vector { steps, exists } = run.returned else { return None };
    for shape in 0..2 {
        let place = |axis| Some(run.inputs[all[0].place(shape, axis)?.0].number?.step);
        let (Some(x), Some(y)) = (place(0), place(1)) else { continue };
        let [x, y] =
            [(steps[0], x), (steps[1], y)].map(|(new, old)| run.graph.test(Op::NotEqual, new, old));
        let moves = run.graph.or(x, y);
        run.returned = Returned::Verdict(run.graph.and(exists, moves));
        let found = trials(run, header, all, choices, false);
        if likeliest(&found).fit >= POOR_FIT {
            run.implied_miss = Some(ImpliedMiss::SamePlace);
            return Some(found);
        }
    }
    run.returned = returned;
    None
}

/// Whether the function sums a rectangle's plain x or y and its width or height: the `whole` of
/// that, or any part. One that does neither does not take them for a corner.
fn adds_size(run: &Run, found: &Match, whole: bool) -> bool {
    let steps = &run.graph.formula.steps;
    let role = |step: usize| {
        found.roles.iter().find(|role| steps[step].op == Op::Input(role.0)).map(|role| role.1)
    };
    let is_sum = |step: &&Step| step.op == Op::Add || step.op == Op::Subtract && !whole;
    let roles = |step: usize| {
        let within = if whole { &[][..] } else { steps[step].used() };
        within.iter().copied().chain([step]).filter_map(role)
    };
    steps.iter().filter(is_sum).any(|sum| {
        roles(sum.operands[0]).any(|place| match place {
            Role::Shape(shape, Measure::Position(axis)) => {
                roles(sum.operands[1]).any(|size| size == Role::Shape(shape, Measure::Size(axis)))
            }
            _ => false,
        })
    })
}

pub struct Reading {
    pub function: Function,
    /// How nearly its answers are those of some question about two shapes, from 0 to 1.
    pub fit: f64,
    /// The kinds of shape that its tests of types were answered by.
    pub kinds: Vec<String>,
}

pub fn read<'a>(
    program: &'a Program<'a>,
    libraries: &'a Libraries,
    routine: usize,
    kinds: &[&str],
    choices: &'a Choices,
) -> ReadResult<Reading> {
    let header = &program.routines[routine].header;
    let mut facts = InputFacts::default();
    facts.kinds.extend(kinds.iter().map(|&kind| kind.into()));
    let mut ran = run(program, libraries, routine, choices, facts)?;
    let mut all = matches(&ran, header, choices)?;
    let mut facts = ran.facts.clone();
    for shape in (0..2).filter(|&shape| choices.vertices[shape] > 0) {
        let count = choices.vertices[shape].clamp(3, row::MOST_VERTICES);
        facts
            .counts
            .extend(all[0].counted_paths(&ran, shape).into_iter().map(|path| (path, count)));
    }
    if facts != ran.facts {
        ran = run(program, libraries, routine, choices, facts)?;
        all = matches(&ran, header, choices)?;
    }
    if let Some(&(input, _)) = all.iter().find_map(|found| found.extras.get(row::MOST_EXTRAS)) {
        let reason = format!(
            "the function has more than the limit of {} inputs besides its shapes",
            row::MOST_EXTRAS
        );
        return Err(ran.inputs[input].span.beyond(reason));
    }
    let mut tried = trials(&mut ran, header, &all, choices, false);
    // A label such as `"n"`, or a code such as 4, shows that it is the miss only by when it is given.
    let is_always_a_hit =
        matches!(ran.returned, Returned::Verdict(step) if ran.graph.known(step).is_some());
    let is_open = is_always_a_hit || matches!(ran.returned, Returned::Number(_));
    if is_open && choices.hit_when.is_none() && likeliest(&tried).fit < GOOD_FIT {
        let mut least = if is_always_a_hit { 0.0 } else { GOOD_FIT };
        let labels = ran.labels.clone().into_iter().filter(|label| !entry::names_a_side(label));
        for label in labels.take(MOST_LABELS) {
            let mut facts = ran.facts.clone();
            facts.miss = Some(label);
            let Ok(mut other) = run(program, libraries, routine, choices, facts) else {
                continue;
            };
            let Ok(found) = matches(&other, header, choices) else { continue };
            let trials = trials(&mut other, header, &found, choices, false);
            if likeliest(&trials).fit > least {
                least = likeliest(&trials).fit;
                (ran, all, tried) = (other, found, trials);
            }
        }
    }
    if likeliest(&tried).fit < POOR_FIT {
        tried = trials_as_place(&mut ran, header, &all, choices).unwrap_or(tried);
    }
    // A test that only looks a step ahead is no sweep, but shows its anchor when nothing moves.
    if likeliest(&tried).fit < GOOD_FIT && all[0].has_velocity() {
        let still = trials(&mut ran, header, &all, choices, true);
        if likeliest(&still).fit >= GOOD_FIT {
            tried = still;
        }
    }
    let (likeliest, usual) = (likeliest(&tried), tried[0]);
    let anchor =
        choices.anchor.filter(|&anchor| anchor != Anchor::MinMax).unwrap_or(usual.layout.anchor);
    let layout = RectLayout {
        anchor,
        y_down: choices.y_down.unwrap_or(likeliest.layout.y_down),
        ..likeliest.layout
    };
    let found = &all[likeliest.found];
    let mut function = build(program, header, &mut ran, found, (layout, likeliest.sense), choices);
    // A test for resting on an edge says no to every plain pair, so only its sums can tell.
    let suggested = if likeliest.fit >= GOOD_FIT {
        Some(likeliest.layout.anchor)
    } else if adds_size(&ran, found, true) {
        Some(Anchor::Corner)
    } else if !adds_size(&ran, found, false) {
        None
    } else {
        (likeliest.fit >= POOR_FIT).then_some(likeliest.layout.anchor)
    };
    function.suggested_anchor =
        suggested.filter(|_| (0..2).any(|shape| found.has_plain_position(shape)));
    if let Some(suggested) = function.suggested_anchor.filter(|&suggested| suggested != anchor) {
        let name = |anchor| {
            ["its centre", "its least corner", "its upper left corner, with y up", ""]
                [anchor as usize]
        };
        let message = format!(
            "a rectangle's x and y are taken for {}, but the function behaves as if they were {}",
            name(anchor),
            name(suggested)
        );
        function.doubts.push(header.span.doubt(message));
    }
    for input in ran.inputs.iter() {
        let Some(used) = input.library else { continue };
        function.suggested_anchor.get_or_insert(Anchor::Corner);
        let (ty, engine) = (excerpt(input.ty.name), used.engine.name);
        let message = format!("`{ty}` is taken for {engine}'s, whose x and y are its least corner");
        let is_new = function.doubts.iter().all(|doubt| doubt.message != message);
        if is_new && (!used.is_certain || likeliest.fit < NEAR_PERFECT_FIT) {
            function.doubts.push(input.span.doubt(message));
        }
    }
    for shape in (0..2).filter(|&shape| found.forms[shape].is_rect()) {
        if found.measures(shape).any(|(input, _)| ran.inputs[input].measure.is_some()) {
            function.anchors[shape] = Some(Anchor::Corner);
        } else if found.has_plain_position(shape) {
            function.guessed_anchor = Some(anchor);
        }
    }
    if let Some(miss) = &ran.facts.miss {
        let message = format!("the answer `{}` stands for a miss", excerpt(miss));
        function.doubts.push(header.span.doubt(message));
    }
    function.presumes_overlap = likeliest.presumes_overlap;
    function.is_for_one_side = likeliest.fit < GOOD_FIT && entry::names_a_side(header.name);
    if likeliest.is_erratic && !function.is_for_one_side {
        function.doubts.push(header.span.doubt("as it is read, the function's answers have little to do with whether the shapes meet; check how its names were matched"));
    }
    for (path, _) in choices
        .roles
        .iter()
        .filter(|(path, _)| function.names.iter().all(|name| name.path != *path))
    {
        function.doubts.push(header.span.doubt(format!(
            "`{}` is given a role, but the function reads no such name",
            excerpt(path)
        )));
    }
    Ok(Reading { function, fit: likeliest.fit, kinds: ran.kinds })
}
