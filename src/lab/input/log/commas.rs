//! A comma between two digits may part two numbers, mark decimals, or set thousands apart.

use std::borrow::Cow;

use super::doubt::Answers;
use super::names::{Name, Quantity};
use super::{Answer, LogError};

/// What stands between the numbers of a list, where a bare comma cannot.
const LIST_MARKS: [&str; 5] = [", ", "; ", ". ", ";", "\t"];

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// A mark between two runs of digits, with the text before the first and after the second.
struct Mark<'a> {
    at: usize,
    before: &'a str,
    digits_after: usize,
    after: &'a str,
}

/// Those in a time of day are left out, since they say nothing about the numbers.
fn marks(record: &str, mark: char) -> impl Iterator<Item = Mark<'_>> {
    record.match_indices(mark).filter_map(|(at, _)| {
        let (left, right) = (&record[..at], &record[at + 1..]);
        let before = left.trim_end_matches(is_digit).trim_end_matches('-');
        let after = right.trim_start_matches(is_digit);
        let is_time = before.strip_suffix(':').is_some_and(|hours| hours.ends_with(is_digit));
        (left.ends_with(is_digit) && right.starts_with(is_digit) && !is_time).then_some(Mark {
            at,
            before,
            digits_after: right.len() - after.len(),
            after,
        })
    })
}

impl Mark<'_> {
    /// As in `1,2,3` and `1.5,2`.
    fn must_part(&self) -> bool {
        self.after
            .strip_prefix(',')
            .is_some_and(|next| !next.starts_with(|c: char| c == ' ' || c.is_alphabetic()))
            || self.before.ends_with('.')
    }

    /// As in `(1,5, 2)` and `r=0,5`, where two numbers would make no sense.
    fn seems_within_a_number(&self) -> bool {
        let after = self.after.strip_prefix('.').filter(|it| it.starts_with(is_digit));
        let after = after.map_or(self.after, |decimals| decimals.trim_start_matches(is_digit));
        let next = LIST_MARKS.iter().find_map(|mark| after.strip_prefix(mark));
        let previous = LIST_MARKS.iter().find_map(|mark| self.before.strip_suffix(mark));
        let word = self.before.trim_end().strip_suffix(['=', ':']).unwrap_or_default().trim_end();
        let name = Name::of(word.rsplit([' ', '{', '(', ',']).next().unwrap_or_default());
        next.is_some_and(|next| next.starts_with(|c| is_digit(c) || c == '-'))
            || previous.is_some_and(|previous| previous.ends_with(is_digit))
            || name.axis.is_some()
            || name.quantity == Some(Quantity::Radius)
    }
}

/// The record with a point for each decimal comma, and without commas between thousands.
pub(super) fn with_plain_numbers<'a>(
    record: &'a str,
    answers: &Answers,
) -> Result<Cow<'a, str>, LogError> {
    let commas: Vec<_> = marks(record, ',').collect();
    let choices = &[Answer::DecimalComma, Answer::DecimalPoint];
    let is_declared = answers.among(choices) == Some(Answer::DecimalComma);
    if commas.iter().any(Mark::must_part)
        || !is_declared && !commas.iter().any(Mark::seems_within_a_number)
    {
        return Ok(record.into());
    }
    let has_point = marks(record, '.').next().is_some();
    let question = "A comma in a number may set thousands apart. Which mark do decimals have?";
    let replacement = match commas.iter().all(|comma| comma.digits_after == 3) {
        true if has_point || answers.ask(question, choices)? == Answer::DecimalPoint => "",
        false if has_point => return Ok(record.into()),
        _ => ".",
    };
    let mut plain = record.to_owned();
    commas.iter().rev().for_each(|comma| plain.replace_range(comma.at..=comma.at, replacement));
    Ok(plain.into())
}
