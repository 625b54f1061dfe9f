//! The converter from format 1, in which rotation was off unless a file turned it on, and a lesson's
//! steps left more unsaid. Nothing else in a scene or a lesson knows that format 1 existed.

mod names;
mod steps;

use toml_edit::Item;

use super::FORMAT;
use super::write::with_rotation_off;
use crate::document::{Refusal, Section, same_word, split};
pub(crate) use steps::StepIds;

/// One change to a text, which began on the line `first` and turned `old` line ends into `new`.
#[derive(Clone, Copy, Debug)]
struct Shift {
    first: usize,
    old: usize,
    new: usize,
}

/// How the lines of a converted text differ from those of its file, change by change.
#[derive(Clone, Debug, Default)]
pub(super) struct AddedLines(Vec<Shift>);

impl AddedLines {
    /// Makes a refusal name the line of the file.
    pub fn discount(&self, refusal: Refusal) -> Refusal {
        let undo = |line: usize, &Shift { first, old, new }: &Shift| match line > first + new {
            true => line - new + old,
            false => line.min(first + old),
        };
        let in_file = |line| self.0.iter().rev().fold(line, undo);
        Refusal { line: refusal.line.map(in_file), ..refusal }
    }
}

fn newlines(text: &str) -> usize {
    text.matches('\n').count()
}

/// Whether a word is anywhere in a text, in any letter case. Parsing each of a million bodies to learn
/// that it is no table of that name would double the time to open them.
fn mentions(text: &str, word: &str) -> bool {
    text.as_bytes().windows(word.len()).any(|it| it.eq_ignore_ascii_case(word.as_bytes()))
}

/// The same scene in the present format, unless it is not of format 1. Faults are left to the reader.
pub(super) fn upgrade(text: &str) -> Option<(String, AddedLines)> {
    let (scene, shift) = upgrade_the_scene(text)?;
    let (mut upgraded, mut shifts) = (String::new(), vec![shift]);
    let (mut copied, mut line) = (0, 1);
    for (span, replacement) in steps::replacements(&scene) {
        let (before, new) = (&scene[copied..span.start], newlines(&replacement));
        line += newlines(before);
        shifts.push(Shift { first: line, old: newlines(&scene[span.clone()]), new });
        upgraded.extend([before, &replacement]);
        (copied, line) = (span.end, line + new);
    }
    Some((if copied == 0 { scene } else { upgraded + &scene[copied..] }, AddedLines(shifts)))
}

/// Turns rotation off, and changes the number of the format.
fn upgrade_the_scene(text: &str) -> Option<(String, Shift)> {
    let head = split(text).next()?;
    let section = Section::parse(text, head.clone()).ok()?;
    let number = section.peek("format").filter(|format| format.as_integer() == Some(1))?.span()?;

    let world = split(text).find_map(|span| {
        let may_be = mentions(&text[span.clone()], "world");
        let section = may_be.then(|| Section::parse(text, span.clone()).ok())??;
        let keys = section.peek("world").map(Item::as_table_like)?;
        Some((span, keys.is_none_or(|keys| keys.iter().any(|(key, _)| same_word(key, "rotation")))))
    });
    let (span, replacement) = match world {
        Some((_, true)) => (head.end..head.end, String::new()),
        Some((span, false)) => (span.clone(), with_rotation_off(&text[span]).ok()?),
        None => {
            let gap = if text[head.clone()].ends_with('\n') { "" } else { "\n" };
            (head.end..head.end, format!("{gap}[world]\nrotation = false\n\n"))
        }
    };
    let (old, new) = (text[span.clone()].lines(), replacement.lines());
    let first =
        1 + newlines(&text[..span.start]) + old.zip(new).take_while(|(a, b)| a == b).count();
    let added = newlines(&replacement).saturating_sub(newlines(&text[span.clone()]));

    let mut upgraded = [&text[..span.start], &replacement, &text[span.end..]].concat();
    // A world that stands in the head may have moved the number.
    let number = match span.start < head.end {
        true => Section::parse(&upgraded, split(&upgraded).next()?).ok()?.peek("format")?.span()?,
        false => number,
    };
    upgraded.replace_range(number, &FORMAT.to_string());
    Some((upgraded, Shift { first, old: 0, new: added }))
}
