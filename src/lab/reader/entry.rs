//! Which of a text's functions are collision tests, and what a name says that its test asks.

use std::collections::{HashMap, HashSet};

use super::Sense;
use super::syntax::{Program, Purpose, Routine};
use super::words::{is_among, noun, words};

/// The starts of the words that only collision tests are named with.
const SURE_TESTS: &str =
    "colli colis kollis inters overlap hit touch contain enclos tangen sweep swept raycast";
/// The starts of other words that they are named with.
const TESTS: &str = "inside within cover meet ray penetrat separat resolve push graz kiss vs aabb sat bounc contact impuls respon elastic beam";
/// A helper with such a word in its name only rules pairs out, and is not meant to be exact.
const BROAD_PHASE: &str =
    "broad rough quick coarse early maybe might may could can bounds bounding near axis";
/// Functions that run a program rather than answer a question.
const DRIVERS: &str =
    "main update draw setup start awake ready process init render tick loop run load";
const MOST_ENTRIES: usize = 200;

pub struct EntryPoint {
    pub routine: usize,
    /// Its name, with a number if another has that name too.
    pub name: String,
    pub rank: i32,
    /// Whether its name is that of a test: it has a word such as `overlap`, or names two shapes.
    pub is_named: bool,
    /// Whether its name can only be that of an exact test.
    pub is_sure: bool,
    /// Whether it may be a test, whatever its name.
    pub may_be_test: bool,
}

fn starts_any(words: &[String], starts: &str) -> bool {
    words.iter().any(|word| starts.split(' ').any(|start| word.starts_with(start)))
}

pub fn has_word(name: &str, starts: &str) -> bool {
    starts_any(&words(name), starts)
}

fn is_driver(routine: &Routine, words: &[String]) -> bool {
    let is_test = routine.header.parameters.is_empty() && starts_any(words, "test");
    let asks_of_many = words.iter().any(|word| is_among(word, "any all each every"));
    is_test || asks_of_many || words.last().is_some_and(|word| is_among(word, DRIVERS))
}

/// The functions that could be tested, in the order of the text.
pub fn entries(program: &Program) -> Vec<EntryPoint> {
    let plain = program.routines.iter().enumerate().filter(|(_, routine)| {
        routine.header.purpose == Purpose::Plain && !routine.header.name.starts_with("__")
    });
    let plain: Vec<_> =
        plain.map(|(at, routine)| (at, routine, words(routine.header.name))).collect();
    let answering = plain.iter().filter(|(_, routine, words)| {
        let header = &routine.header;
        !is_driver(routine, words) && !header.parameters.is_empty() && header.returns.name != "void"
    });
    let helpers: HashSet<_> = answering.flat_map(|(_, routine, _)| routine.helpers()).collect();
    let mut namesakes = HashMap::new();
    let entry = |(at, routine, words): &(usize, &Routine, Vec<String>)| {
        let header = &routine.header;
        let is_yes_or_no = header.returns.name.to_lowercase().contains("bool");
        let (decides, is_driver) = (routine.decides || is_yes_or_no, is_driver(routine, words));
        let is_sure = starts_any(words, SURE_TESTS);
        let is_named = is_sure
            || starts_any(words, TESTS)
            || decides && words.iter().filter(|word| noun(word).is_some()).count() > 1;
        let rank = 4 * i32::from(is_named)
            + 2 * i32::from(decides)
            + i32::from(is_yes_or_no)
            + i32::from(is_sure && hint(header.name, false) == Some("not-separate"))
            - 7 * i32::from(helpers.contains(header.name))
            - 12 * i32::from(is_driver)
            - 3 * i32::from(header.parameters.is_empty());
        let count: &mut usize = namesakes.entry(header.name.to_string()).or_default();
        *count += 1;
        EntryPoint {
            routine: *at,
            name: if *count == 1 { header.name.into() } else { format!("{}#{count}", header.name) },
            rank,
            is_named,
            is_sure: is_sure && !words.iter().any(|word| is_among(word, BROAD_PHASE)),
            may_be_test: !is_driver && (is_named || decides),
        }
    };
    let mut found: Vec<_> = plain.iter().map(entry).collect();
    // Of too many, those with the names of tests are kept.
    found.sort_by_key(|entry| !entry.is_named);
    found.truncate(MOST_ENTRIES);
    found.sort_by_key(|entry| entry.routine);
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

/// The question of motion that a function's name suggests.
pub fn motion_hint(name: &str) -> Option<&'static str> {
    [
        ("sweep-hits", "sweep swept ccd continuous"),
        ("ray-hits", "ray beam laser hitscan will ever when"),
        ("responds", "bounce rebound reflect deflect impulse elastic respon"),
    ]
    .into_iter()
    .find_map(|(question, starts)| has_word(name, starts).then_some(question))
}

/// Whether a name such as `touchesLeft` singles out a side.
pub fn names_a_side(name: &str) -> bool {
    let is_side = |word: &&String| is_among(word, "top bottom left right above below");
    words(name).iter().filter(is_side).count() == 1
}

/// Whether a function of this name returns a way out, rather than a point of contact.
pub fn pushes(name: &str) -> bool {
    has_word(name, "mtv push resol penetrat depenetrat separat translation correct")
}

/// Whether a name such as `checkHit` or `overlaps` promises to tell a hit from a miss.
pub fn decides(name: &str) -> bool {
    let verbs = "check detect test is are has do does if collide collides overlaps intersects hits";
    words(name).iter().any(|word| is_among(word, verbs))
}

/// Whether a function of this name works out new velocities.
pub fn responds(name: &str) -> bool {
    motion_hint(name) == Some("responds")
}

/// The numbers that most likely stand for a hit, if the name says.
pub fn sense(name: &str) -> Option<Sense> {
    if has_word(name, "dist gap separation clearance sdf") {
        Some(Sense::NotPositive)
    } else {
        has_word(name, "depth penetrat overlap area").then_some(Sense::Positive)
    }
}
