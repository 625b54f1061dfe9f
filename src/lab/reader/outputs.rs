//! Tells from their names what the numbers are that a function gives back.

use super::run::{Input, Returned, Run};
use super::words::{Word, is_among, says, words};
use super::{Meaning, Output, entry};
use crate::formula::{Formula, Op};

/// The most outputs that are held to a truth.
pub(crate) const MOST_OUTPUTS: usize = 12;

/// Whether the function reads a mass, and gives back vectors that may be new velocities.
pub fn gives_velocities(run: &Run) -> bool {
    let is_mass = |it: &Input| it.number.is_some() && says(&it.name, |word| word == Word::Mass);
    run.inputs.iter().any(is_mass)
        && run.changed.is_empty()
        && outputs(run, "").iter().any(Output::is_open_vector)
}

impl Output {
    pub(super) fn is_open_vector(&self) -> bool {
        self.is_vector && self.meaning == Meaning::Unknown
    }
}

/// The variable that holds a step, or one side of a choice that it makes.
fn variable(formula: &Formula, step: usize, depth: usize) -> Option<&str> {
    let bound = formula.bindings.iter().find(|binding| binding.1 == step);
    let sides = match formula.steps[step].op {
        Op::Constant(_) | Op::Infinity => return None,
        Op::Select if depth < 6 => &formula.steps[step].operands[1..],
        _ => &[],
    };
    let inner = || sides.iter().find_map(|&side| variable(formula, side, depth + 1));
    bound.map(|binding| &*binding.0).or_else(inner)
}

/// If `path` is a vector's x, the vector's name and the step of its y.
fn vector(path: &str, all: &[(String, usize)]) -> Option<(String, usize)> {
    let own = path.rfind('.').map_or(0, |dot| dot + 1);
    let mut places = path.char_indices().rev().take_while(|&(at, _)| at >= own);
    places.find_map(|(at, letter)| {
        // On the ground of a 3D world, z takes the place of y.
        let others = match letter {
            'x' => "yz",
            'X' => "YZ",
            '0' if at == own && at + 1 == path.len() => "1",
            _ => return None,
        };
        let (before, after) = (&path[..at], &path[at + 1..]);
        let place = others.chars().find_map(|other| {
            all.iter().position(|known| known.0 == format!("{before}{other}{after}"))
        })?;
        Some((format!("{}{after}", before.trim_end_matches(['.', '_'])), place))
    })
}

/// What a name leaves no doubt of.
fn meaning(name: &str, is_vector: bool) -> Meaning {
    let all = words(name.rsplit('.').next().unwrap_or(name));
    let has = |known: &str| all.iter().any(|word| is_among(word, known));
    let is_other = has("far exit leave max tmax tfar last end remaining sq squared area 1 2");
    match is_vector {
        true if has("normal norm") || all == ["n"] => Meaning::Normal,
        true if has("mtv mtd push correction") => Meaning::Push,
        false if has("depth penetration") && !is_other => Meaning::Depth,
        false if has("t time toi fraction tmin tnear enter entry") && !is_other => Meaning::Time,
        _ => Meaning::Unknown,
    }
}

/// What the function called `function` returns or writes, other than changes to its inputs.
pub fn outputs(run: &Run, function: &str) -> Vec<Output> {
    let (formula, mut all, mut taken) = (&run.graph.formula, Vec::new(), Vec::new());
    for (path, step) in run.outputs.iter().filter(|output| !formula.steps[output.1].boolean) {
        if let Some((name, place)) = vector(path, &run.outputs) {
            taken.extend([path, &run.outputs[place].0]);
            let meaning = match name.is_empty() {
                true if entry::pushes(function) => Meaning::Push,
                true => meaning(function, true),
                false => meaning(&name, true),
            };
            let steps = [*step, run.outputs[place].1];
            all.push(Output { name, meaning, steps, is_vector: true });
        }
    }
    let is_open = |(path, step): &&(String, usize)| {
        !taken.contains(&path) && !run.graph.is_flag(*step) && !path.ends_with(['z', 'Z'])
    };
    for (path, step) in run.outputs.iter().filter(is_open) {
        let is_returned = path.is_empty() && matches!(run.returned, Returned::Number(_));
        let held_by = variable(formula, *step, 0).unwrap_or_default();
        let names = match path.parse::<usize>().is_ok() || path.is_empty() {
            true => [held_by, if is_returned { function } else { "" }],
            false => [path.as_str(), ""],
        };
        let mut meanings = names.into_iter().map(|name| meaning(name, false));
        let meaning = meanings.find(|&it| it != Meaning::Unknown).unwrap_or(Meaning::Unknown);
        if run.graph.known(*step).is_none() {
            all.push(Output { name: path.clone(), meaning, steps: [*step; 2], is_vector: false });
        }
    }
    // Four are kept free for new places and velocities.
    all.sort_by_key(|output| output.meaning == Meaning::Unknown);
    all.truncate(MOST_OUTPUTS - 4);
    all
}

/// The steps of what will be held to a truth, so that the inputs which feed them have to be known.
/// `is_velocity` says that of an input.
pub fn judged_steps(run: &Run, is_velocity: impl Fn(usize) -> bool) -> Vec<usize> {
    let responds = gives_velocities(run);
    let is_judged = |it: &Output| it.meaning != Meaning::Unknown || responds && it.is_vector;
    let named = outputs(run, "").into_iter().filter(is_judged);
    let changes = run.changed.iter().filter(|change| is_velocity(change.0));
    named.flat_map(|output| output.steps).chain(changes.map(|change| change.1)).collect()
}
