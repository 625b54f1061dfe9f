//! Decimal commas and grouped thousands.
//!
//! Most numbers show which mark is which: `1,5`, `1.234,5`, `1,234,567`. One such as `1,234` does
//! not, and is read only if the rest of the file settles it.

use std::borrow::Cow;

use crate::formula::is_plain;
use crate::text::excerpt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

impl DecimalMark {
    fn sign(self) -> char {
        ['.', ','][self as usize]
    }

    fn other(self) -> Self {
        [Self::Comma, Self::Point][self as usize]
    }
}

const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

#[derive(Default)]
pub(super) struct Decimals {
    declared: Option<DecimalMark>,
    /// For each mark, whether some number has shown it to be the decimal one.
    proven: [bool; 2],
    /// For each mark, what is said of the first number in which it could be something else.
    doubtful: [Option<String>; 2],
}

/// Whether `whole` is an integer with its thousands set apart by `marks`.
fn is_grouped(whole: &str, marks: impl Fn(char) -> bool) -> bool {
    let mut groups = whole.trim_start_matches(['-', '+', '−']).split(marks);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && digits(group))
}

fn ambiguous(place: String, number: &str, or: &str) -> String {
    format!("{place}: `{}` is ambiguous: its mark may be a decimal mark or {or}", excerpt(number))
}

impl Decimals {
    pub fn new(declared: Option<DecimalMark>) -> Self {
        Self { declared, ..Self::default() }
    }

    /// Whether the user has said that the decimal mark is a comma.
    pub fn has_comma(&self) -> bool {
        self.declared == Some(DecimalMark::Comma)
    }

    /// A cell with a decimal point and no grouping. What is no number stays as it is.
    pub fn plain<'a>(&mut self, cell: &'a str, place: impl Fn() -> String) -> Cow<'a, str> {
        let three_places = cell.as_bytes().iter().rev().nth(3) == Some(&b'.');
        if self.declared.is_none() && !three_places && is_plain(cell) {
            self.proven[DecimalMark::Point as usize] |= cell.as_bytes().contains(&b'.');
            return cell.into();
        }
        // The apostrophe with which a spreadsheet marks text.
        let cell = cell.trim().trim_start_matches('\'');
        let last = cell.rfind(['.', ',']);
        let mark = self.declared.unwrap_or_else(|| {
            let Some(last) = last else { return DecimalMark::Point };
            let seen =
                if cell[last..].starts_with('.') { DecimalMark::Point } else { DecimalMark::Comma };
            let repeated = cell[..last].contains(seen.sign());
            let mark = if repeated { seen.other() } else { seen };
            if !repeated && is_grouped(cell, |c| c == seen.sign()) {
                self.doubtful[mark as usize]
                    .get_or_insert_with(|| ambiguous(place(), cell, "set thousands apart"));
            } else {
                self.proven[mark as usize] = true;
            }
            mark
        });
        let groups = |c| c == mark.other().sign() || SPACERS.contains(&c);
        let (whole, rest) = cell.split_at(cell.find(mark.sign()).unwrap_or(cell.len()));
        let grouped = whole.contains(groups);
        if (grouped && !is_grouped(whole, groups)) || (!grouped && mark == DecimalMark::Point) {
            // Under a declared comma, a stray point must not pass for a decimal one.
            return if mark == DecimalMark::Comma {
                cell.replace('.', "·").into()
            } else {
                cell.into()
            };
        }
        (whole.replace(groups, "") + &rest.replacen(mark.sign(), ".", 1)).into()
    }

    /// The numbers of a cell that holds several, each as [`Self::plain`] gives it. Spaces part
    /// them, and a comma or a semicolon before a space is dropped.
    pub fn plain_list(&mut self, cell: &str, place: impl Fn() -> String) -> Vec<String> {
        let words = cell.split_whitespace().map(|word| word.trim_end_matches([',', ';']));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        // `0,0 3,0 0,3 3,3` is four points to some, and to others four numbers.
        if self.declared.is_none() && words.iter().all(|word| word.matches(',').count() == 1) {
            let or = "part x from y, which a space must do";
            self.doubtful[DecimalMark::Comma as usize]
                .get_or_insert_with(|| ambiguous(place(), cell, or));
            return words
                .iter()
                .map(|word| word.trim_start_matches('\'').replace(',', "."))
                .collect();
        }
        words.iter().map(|word| self.plain(word, &place).into_owned()).collect()
    }

    /// Refuses the file if a number in it could have been meant another way.
    pub fn finish(self) -> Result<(), String> {
        let ([point, comma], [with_point, with_comma]) = (self.proven, self.doubtful);
        match with_comma.filter(|_| point || !comma).or(with_point.filter(|_| comma)) {
            None => Ok(()),
            Some(doubt) => Err(doubt),
        }
    }
}
