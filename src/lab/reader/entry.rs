//! Which of a text's functions is the collision test, and what its name says that it asks.

use super::Sense;
use super::syntax::{Program, Purpose, Routine};
use super::words::{is_among, words};

/// The starts of the words that collision tests are named with.
const TESTS: &str = "colli colis kollis inters overlap hit touch contain inside within enclos cover tangen meet \
                     sweep swept ray penetrat separat resolve push graz kiss vs aabb sat";
/// Functions that run a program rather than answer a question.
const DRIVERS: &str =
    "main update draw setup start awake ready process init render tick loop run load";
const MOST_ENTRIES: usize = 200;

pub struct Entry {
    pub routine: usize,
    /// Its name, with a number if another has that name too.
    pub name: String,
    pub rank: i32,
}

fn has_word(name: &str, starts: &str) -> bool {
    words(name).iter().any(|word| starts.split(' ').any(|start| word.starts_with(start)))
}

fn is_driver(routine: &Routine) -> bool {
    let header = &routine.header;
    let is_test = header.parameters.is_empty() && has_word(header.name, "test");
    let asks_of_many = words(header.name).iter().any(|word| is_among(word, "any all each every"));
    is_test || asks_of_many || words(header.name).last().is_some_and(|word| is_among(word, DRIVERS))
}

/// The functions that could be tested, in the order of the text.
pub fn entries(program: &Program) -> Vec<Entry> {
    let plain = program.routines.iter().enumerate().filter(|(_, routine)| {
        routine.header.purpose == Purpose::Plain && !routine.header.name.starts_with("__")
    });
    let mut plain: Vec<_> = plain.collect();
    // Of too many, those with the names of tests are kept.
    plain.sort_by_cached_key(|(_, routine)| !has_word(routine.header.name, TESTS));
    plain.truncate(MOST_ENTRIES);
    plain.sort_by_key(|&(at, _)| at);
    let mut found: Vec<Entry> = Vec::new();
    for &(at, routine) in &plain {
        let header = &routine.header;
        let is_helper = plain.iter().any(|&(other, caller)| {
            other != at
                && !is_driver(caller)
                && !caller.header.parameters.is_empty()
                && caller.header.returns.name != "void"
                && caller.calls.contains(&header.name)
                && caller.header.name != header.name
        });
        let is_yes_or_no = header.returns.name.to_lowercase().contains("bool");
        let rank = 4 * i32::from(has_word(header.name, TESTS))
            + 2 * i32::from(routine.decides || is_yes_or_no)
            + i32::from(is_yes_or_no)
            + i32::from(hint(header.name, false) == Some("not-separate"))
            - 7 * i32::from(is_helper)
            - 12 * i32::from(is_driver(routine))
            - 3 * i32::from(header.parameters.is_empty());
        let namesakes = found
            .iter()
            .filter(|entry| program.routines[entry.routine].header.name == header.name)
            .count();
        let name = if namesakes == 0 {
            header.name.into()
        } else {
            format!("{}#{}", header.name, namesakes + 1)
        };
        found.push(Entry { routine: at, name, rank });
    }
    found
}

/// The question that a name suggests.
pub fn hint(name: &str, has_tolerance: bool) -> Option<&'static str> {
    let negations = "no not non never without free clear avoid avoids miss misses cant doesnt";
    if words(name).iter().any(|word| is_among(word, negations)) {
        return None;
    }
    [
        (
            "touching",
            has_word(name, "tangen kiss graz") || has_tolerance && has_word(name, "touch contact"),
        ),
        ("encloses", has_word(name, "contains enclos cover surround")),
        ("inside", has_word(name, "inside within contained")),
        ("not-separate", has_word(name, "colli inters overlap hit touch meet")),
    ]
    .into_iter()
    .find_map(|(question, fits)| fits.then_some(question))
}

/// Whether a function of this name returns a way out, rather than a point of contact.
pub fn pushes(name: &str) -> bool {
    has_word(name, "mtv push resol penetrat depenetrat separat translation correct")
}

/// The numbers that most likely stand for a hit, if the name says.
pub fn sense(name: &str) -> Option<Sense> {
    if has_word(name, "dist gap separation clearance sdf") {
        Some(Sense::NotPositive)
    } else {
        has_word(name, "depth penetrat overlap area").then_some(Sense::Positive)
    }
}
