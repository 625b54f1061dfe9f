//! The converter from format 1, in which rotation was off unless a file turned it on. Nothing else
//! knows that format 1 existed.

use std::ops::Range;

use toml_edit::Item;

use super::FORMAT;
use super::write::with_rotation_off;
use crate::document::{Refusal, Section, same_word, split};

/// The lines, numbered from 1, that a text has beyond those of its file.
#[derive(Clone, Debug, Default)]
pub(super) struct AddedLines(Range<usize>);

impl AddedLines {
    /// Makes a refusal name the line of the file.
    pub fn discount(&self, refusal: Refusal) -> Refusal {
        let in_file = |line: usize| line - (line.clamp(self.0.start, self.0.end) - self.0.start);
        Refusal { line: refusal.line.map(in_file), ..refusal }
    }
}

/// The same scene in the present format, unless it is not of format 1. Faults are left to the reader.
pub(super) fn upgrade(text: &str) -> Option<(String, AddedLines)> {
    let head = split(text).next()?;
    let section = Section::parse(text, head.clone()).ok()?;
    let number = section.peek("format").filter(|format| format.as_integer() == Some(1))?.span()?;

    let world = split(text).find_map(|span| {
        // Parsing each of a million bodies twice would double the time to open them.
        let may_be =
            text[span.clone()].as_bytes().windows(5).any(|it| it.eq_ignore_ascii_case(b"world"));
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
    let newlines = |text: &str| text.matches('\n').count();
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
    Some((upgraded, AddedLines(first..first + added)))
}
