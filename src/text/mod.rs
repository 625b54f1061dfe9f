//! Text as it enters and leaves the program: files, names and numbers.

mod file;
mod number;

use std::borrow::Cow;

pub(crate) use file::{AtomicFile, ReadError, read, read_file, write_file};
pub(crate) use number::{brief, full, grouped};

/// The known word nearest to a misspelt one.
pub(crate) fn nearest_word<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = excerpt(word).to_lowercase();
    let likeness = |candidate: &&str| strsim::jaro_winkler(&word, candidate);
    known.into_iter().min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

/// The start of someone's text, short and plain enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 60;
    let shown = printable(&text.chars().take(LONGEST).collect::<String>());
    if text.chars().nth(LONGEST).is_some() { shown + "…" } else { shown }
}

/// Spells out control characters, which a terminal would otherwise obey.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// A CSV cell that a spreadsheet shows as text, never runs as a formula.
pub(crate) fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let runs =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if runs { format!("'{text}").into() } else { text.into() }
}
