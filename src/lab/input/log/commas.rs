//! A comma between two digits may part two numbers, mark decimals, or set thousands apart.
//! This tells the first from the others, which [`Decimals`] tells apart.

use std::borrow::Cow;

use super::names::Name;
use crate::lab::input::decimal::Decimals;

/// What stands between the numbers of a list, where a bare comma cannot.
const LIST_MARKS: [&str; 5] = [", ", "; ", ". ", ";", "\t"];

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// A mark between two runs of digits, with the text before the first and after the second.
struct MarkInDigits<'a> {
    before: &'a str,
    after: &'a str,
}

/// Those in a time of day are left out, since they say nothing about the numbers.
fn marks(record: &str, mark: char) -> impl Iterator<Item = MarkInDigits<'_>> {
    record.match_indices(mark).filter_map(|(at, _)| {
        let (left, right) = (&record[..at], &record[at + 1..]);
        let before = left.trim_end_matches(is_digit).trim_end_matches('-');
        let after = right.trim_start_matches(is_digit);
        let is_time = before.strip_suffix(':').is_some_and(|hours| hours.ends_with(is_digit));
        (left.ends_with(is_digit) && right.starts_with(is_digit) && !is_time)
            .then_some(MarkInDigits { before, after })
    })
}

impl MarkInDigits<'_> {
    /// What follows the number, if the comma is in one.
    fn after_decimals(&self) -> &str {
        let decimals = self.after.strip_prefix('.').filter(|it| it.starts_with(is_digit));
        decimals.map_or(self.after, |decimals| decimals.trim_start_matches(is_digit))
    }

    /// As in `1,2,3` and `1.5,2`.
    fn must_part(&self) -> bool {
        self.after
            .strip_prefix(',')
            .is_some_and(|next| !next.starts_with(|c: char| c == ' ' || c.is_alphabetic()))
            || self.before.ends_with('.')
    }

    /// As in `(1,5, 2)`, `r=0,5` and `(1.5, 2) 0,5`, where two numbers would make no sense.
    fn seems_within_a_number(&self) -> bool {
        let next = LIST_MARKS.iter().find_map(|mark| self.after_decimals().strip_prefix(mark));
        let previous = LIST_MARKS.iter().find_map(|mark| self.before.strip_suffix(mark));
        let tuple = self.before.trim_end().strip_suffix(')').and_then(|it| it.rsplit('(').next());
        next.is_some_and(|next| next.starts_with(|c| is_digit(c) || c == '-'))
            || previous.is_some_and(|previous| previous.ends_with(is_digit))
            || tuple.is_some_and(|tuple| tuple.contains(", ") && tuple.contains('.'))
            || self.is_named_as_one()
    }

    fn is_named_as_one(&self) -> bool {
        let word = self.before.trim_end().strip_suffix(['=', ':']).unwrap_or_default().trim_end();
        Name::of(word.rsplit([' ', '{', '(', ',']).next().unwrap_or_default()).is_one_number()
    }
}

/// The record with a point for each decimal comma, and without commas between thousands.
pub(super) fn with_plain_numbers<'a>(
    record: &'a str,
    line: usize,
    decimals: &mut Decimals,
) -> Cow<'a, str> {
    let mut commas: Vec<_> = marks(record, ',').collect();
    // An engine may print its vectors with points, while the game's own numbers follow the locale.
    if commas.iter().any(MarkInDigits::must_part) {
        commas.retain(|it| !it.must_part() && it.is_named_as_one());
    } else if marks(record, '.').next().is_some() {
        commas.retain(|it| {
            it.seems_within_a_number()
                || it.before.ends_with(['=', ':', ' ']) && decimals.has_comma()
        });
    } else if !decimals.has_comma() && !commas.iter().any(MarkInDigits::seems_within_a_number) {
        return record.into();
    }
    let (mut plain, mut done) = (String::new(), 0);
    for comma in commas {
        let (start, end) =
            (comma.before.len().max(done), record.len() - comma.after_decimals().len());
        plain += &record[done..start];
        plain += &decimals.plain(&record[start..end], || format!("line {line}"));
        done = end;
    }
    (plain + &record[done..]).into()
}
