//! Text as it enters and leaves the program: files, names and numbers.

mod atomic;
mod file;
mod number;
mod typed;

use std::borrow::Cow;

pub(crate) use atomic::{AtomicFile, check_replaceable, exit_without_drafts, write_file};
pub(crate) use file::{StandIn, read, read_file, resolved, stand_in_for_the_disk};
pub(crate) use number::{
    brief, byte_size, counted, full, grouped, round_length, short, vector_without_rounding,
    with_unit, without_rounding,
};
pub(crate) use typed::{DoubtfulComma, narrowed, with_decimal_point};

/// The known word nearest to a misspelt one.
pub(crate) fn nearest_word<'a>(
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    let word = excerpt(word).to_lowercase();
    let likeness = |candidate: &&str| strsim::jaro_winkler(&word, candidate);
    known.into_iter().min_by(|a, b| likeness(b).total_cmp(&likeness(a)))
}

/// The FNV-1a hash. Unlike the standard library's it is the same in every release, so it can be stored.
pub(crate) fn fingerprint(text: &str) -> u64 {
    let mix = |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, mix)
}

/// The start of someone's text, short and plain enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    shortened(text, 60)
}

/// An [`excerpt`] of at most so many characters, and an ellipsis.
pub(crate) fn shortened(text: &str, longest: usize) -> String {
    let shown = printable(&text.chars().take(longest).collect::<String>());
    if text.chars().nth(longest).is_some() { shown + "…" } else { shown }
}

/// Spells out control characters, which a terminal would otherwise obey.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() { shown.extend(c.escape_default()) } else { shown.push(c) }
    }
    shown
}

/// A cell of a CSV with this `delimiter` that a spreadsheet shows as text, and never runs.
///
/// A spreadsheet that expects another delimiter heeds no quotes in the middle of a line. It would
/// begin a cell after each of its own delimiters and each line end, so those places are guarded too.
pub(crate) fn spreadsheet_text(text: &str, delimiter: char) -> Cow<'_, str> {
    const SIGNS: [char; 4] = ['=', '+', '-', '@'];
    if !text.contains(SIGNS) && !text.starts_with(['\t', '\r']) {
        return text.into();
    }
    let may_end_a_cell = |c: char| c != delimiter && ",;\t\r\n".contains(c);
    let mut guarded = String::new();
    for piece in text.split_inclusive(may_end_a_cell) {
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(SIGNS) || (guarded.is_empty() && piece.starts_with(['\t', '\r'])) {
            guarded.push('\'');
        }
        guarded.push_str(piece);
    }
    if guarded.len() == text.len() { text.into() } else { guarded.into() }
}

/// Text with a few random cuts, repeats and intrusions, for fuzzing a reader.
#[cfg(test)]
pub(crate) fn mangled(text: &str, rng: &mut impl rand::Rng) -> String {
    use rand::RngExt;
    let intruders = [
        "[", "]", "[[", "{", "}", "\"", "'''", "=", "#", "\n", "\r", ",", ".", "-", "0", "e308",
        "e-320", "nan", "inf", "圆", "\u{0}", " ",
    ];
    let mut text = text.to_owned();
    for _ in 0..rng.random_range(1..4) {
        let from = text.floor_char_boundary(rng.random_range(0..=text.len()));
        let to = text.floor_char_boundary(from + [0, 1, 3, 40][rng.random_range(0..4)]);
        let with = match rng.random_range(0..3) {
            0 => String::new(),
            1 => text[from..to].repeat(2),
            _ => intruders[rng.random_range(0..intruders.len())].into(),
        };
        text.replace_range(from..to, &with);
    }
    text
}

#[cfg(feature = "window")]
pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
