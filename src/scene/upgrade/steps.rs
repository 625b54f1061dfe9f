//! The steps of a format 1 lesson. They had no ids, their choices were plain text, and what a student
//! could move was guessed from the rest of the step.

use std::collections::HashMap;
use std::ops::Range;

use toml_edit::{Array, Item, Key, TableLike, Value};

use super::mentions;
use super::names::{Bodies, field_of};
use crate::document::{Section, same_word, split};
use crate::formula::plain_name;
use crate::text::fingerprint;

/// The keys whose values, one after another, told a step from the others.
const IDENTIFYING: [&str; 5] = ["text", "choices", "answer", "number", "goal"];
const TEXTS: [&str; 6] = ["text", "task", "watch", "hint", "explain", "say"];
const FORMULAS: [&str; 3] = ["goal", "number", "when"];
/// The quantities that say how things move or have moved, and not only where they are.
#[rustfmt::skip]
const OF_MOTION: [&str; 16] = [
    "time", "collisions", "vx", "vy", "speed", "px", "py", "spin", "angular_momentum", "paths",
    "energy", "kinetic", "potential", "spin_energy", "pressure", "spread",
];

/// A stretch of the file, and what is to stand there.
pub(super) type Replacement = (Range<usize>, String);

/// Gives the steps of one lesson their ids, in order. Stored progress of format 1 names each step by
/// its key, and finds it again by the same rule.
#[derive(Default)]
pub(crate) struct StepIds(HashMap<u64, usize>);

impl StepIds {
    /// Two steps may have had the same key.
    pub fn of_key(&mut self, key: &str) -> String {
        let hash = fingerprint(key) >> 24;
        let count = self.0.entry(hash).or_default();
        *count += 1;
        if *count == 1 { format!("step-{hash:010x}") } else { format!("step-{hash:010x}-{count}") }
    }
}

fn get<'a>(table: &'a dyn TableLike, name: &str) -> Option<&'a Item> {
    table.iter().find(|(key, _)| same_word(key, name)).map(|(_, item)| item)
}

/// A list's entries. One value alone counts as a list of one.
fn values(item: Option<&Item>) -> Vec<&Value> {
    match item.and_then(Item::as_value) {
        Some(Value::Array(list)) => list.iter().collect(),
        one => one.into_iter().collect(),
    }
}

fn texts<'a>(table: &'a dyn TableLike, name: &str) -> Vec<&'a str> {
    values(get(table, name)).into_iter().filter_map(Value::as_str).collect()
}

/// The tables under a key, each with whether it is written inline.
fn tables(item: Option<&Item>) -> Vec<(&dyn TableLike, bool)> {
    match item.and_then(Item::as_array_of_tables) {
        Some(headed) => headed.iter().map(|table| (table as _, false)).collect(),
        None => {
            let inline = values(item).into_iter().filter_map(Value::as_inline_table);
            inline.map(|table| (table as _, true)).collect()
        }
    }
}

/// The sections that may have a word in them, each with where it starts.
fn sections_with<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = (usize, Section<'a>)> {
    let likely = split(text).filter(move |span| mentions(&text[span.clone()], word));
    likely.filter_map(|span| Some((span.start, Section::parse(text, span).ok()?)))
}

fn bodies_of(text: &str) -> Bodies {
    let names = sections_with(text, "name").flat_map(|(_, section)| {
        let bodies = tables(section.peek("body")).into_iter();
        bodies.flat_map(|(body, _)| texts(body, "name")).map(plain_name).collect::<Vec<_>>()
    });
    Bodies(names.collect())
}

/// The body whose place a quantity is, if it is one's `x` or `y`.
fn placed_by(quantity: &str) -> Option<&str> {
    let (body, field) = quantity.trim().split_once('.')?;
    ["x", "y"].iter().any(|axis| same_word(field, axis)).then_some(body)
}

/// The bodies that could be dragged: those that a control or the solution places. It is `None` for a
/// step that does not show how it is meant to be done, in which everything was left free.
fn guessed_drag<'a>(step: &'a dyn TableLike, bodies: &Bodies) -> Option<Vec<&'a str>> {
    let (controls, solution) = (texts(step, "controls"), texts(step, "solution"));
    let is_control =
        |name: &str| controls.iter().any(|it| plain_name(it.trim()) == plain_name(name));
    let mut movable: Vec<&str> = controls.iter().copied().filter_map(placed_by).collect();
    for (name, _) in solution.iter().filter_map(|action| action.split_once('=')) {
        if !is_control(name.trim()) {
            movable.push(placed_by(name)?);
        }
    }
    movable.sort_by_key(|name| plain_name(name));
    movable.dedup_by_key(|name| plain_name(name));

    let goal = texts(step, "goal").concat();
    let named = bodies.quantities_in(&goal);
    let is_of_motion = |span: &Range<usize>| OF_MOTION.contains(&&*field_of(&goal[span.clone()]));
    let has_fields = !controls.is_empty() && named.iter().any(is_of_motion);
    let is_a_question = get(step, "number").is_some() && named.is_empty();
    (!solution.is_empty() || has_fields || is_a_question).then_some(movable)
}

/// The lines that format 2 needs, which are to stand before the step's first key.
fn new_keys(
    step: &dyn TableLike,
    section: &str,
    bodies: &Bodies,
    ids: &mut StepIds,
) -> Vec<String> {
    let squeezed = |name| {
        let typed = get(step, name).and_then(|it| it.as_str().or(section.get(it.span()?)));
        typed.unwrap_or_default().split_whitespace().collect::<String>()
    };
    let id = ids.of_key(&IDENTIFYING.map(squeezed).join("|"));
    let lacks = |name| get(step, name).is_none();
    let freedom = match guessed_drag(step, bodies) {
        _ if !lacks("drag") || !lacks("free") => None,
        Some(movable) if movable.is_empty() => None,
        Some(movable) => Some(format!("drag = {}", Array::from_iter(movable))),
        None => Some("free = true".into()),
    };
    lacks("id").then(|| format!("id = \"{id}\"")).into_iter().chain(freedom).collect()
}

/// The values of a step or of a miss that are written otherwise now.
fn reworded(table: &dyn TableLike, bodies: &Bodies) -> Vec<Replacement> {
    let mut replacements = Vec::new();
    for (key, item) in table.iter() {
        let is_among = |names: &[&str]| names.iter().any(|name| same_word(key, name));
        let convert = |old: &str| match () {
            _ if is_among(&FORMULAS) => bodies.converted(old),
            _ if is_among(&TEXTS) => bodies.converted_in_braces(old),
            _ if is_among(&["choices"]) => old.replace('{', "{{").replace('}', "}}"),
            _ => old.into(),
        };
        replacements.extend(values(Some(item)).into_iter().filter_map(|value| {
            let new = Some(convert(value.as_str()?)).filter(|new| value.as_str() != Some(new))?;
            Some((value.span()?, Value::from(new).to_string()))
        }));
    }
    replacements
}

/// The legend used to be on show in every step. One that is about a relation keeps it.
fn with_legend(step: &dyn TableLike) -> Option<Array> {
    let keys = ["goal", "text", "watch", "explain"];
    let is_about_one =
        keys.iter().flat_map(|key| texts(step, key)).any(|it| mentions(it, ".relation"));
    let shown = values(get(step, "show")).into_iter().map(|value| value.clone().decorated("", ""));
    is_about_one.then(|| Array::from_iter(shown.chain(["legend".into()])))
}

/// What makes a file's steps those of format 2, in the order of the file.
pub(super) fn replacements(text: &str) -> Vec<Replacement> {
    let (mut all, mut ids, mut bodies) = (Vec::new(), StepIds::default(), None);
    if !mentions(text, "step") {
        return all;
    }
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    for (start, section) in sections_with(text, "step") {
        let mut own = Vec::new();
        for (step, is_inline) in tables(section.peek("step")) {
            let bodies = bodies.get_or_insert_with(|| bodies_of(text));
            let keys = step.iter().filter_map(|(key, _)| step.key(key).and_then(Key::span));
            let Some(first) = keys.map(|span| span.start).min() else { continue };
            let between = if is_inline { ", " } else { newline };
            let mut lines = new_keys(step, &text[start..], bodies, &mut ids);
            match (with_legend(step), get(step, "show").and_then(Item::as_value)) {
                (Some(list), Some(old)) => own.extend(old.span().map(|at| (at, list.to_string()))),
                (Some(list), None) => lines.push(format!("show = {list}")),
                (None, _) => {}
            }
            own.push((first..first, lines.into_iter().map(|line| line + between).collect()));
            own.extend(reworded(step, bodies));
            for (miss, _) in tables(get(step, "misses")) {
                own.extend(reworded(miss, bodies));
            }
        }
        all.extend(own.into_iter().map(|(span, new)| (start + span.start..start + span.end, new)));
    }
    all.sort_by_key(|(span, _)| span.start);
    all
}
