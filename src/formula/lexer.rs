//! Cuts a formula into names, numbers and symbols.

use std::ops::Range;

use super::{FormulaError, Scope};
use crate::text::printable;

/// Longest first.
const SYMBOLS: [&str; 21] = [
    "||", "&&", "==", "!=", "<=", ">=", "<", ">", "+", "-", "*", "/", "!", "?", ":", "(", ")", ",",
    ";", "=", ".",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Name,
    Number,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

fn in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A name may have a path, as in `std::abs` and `f32::EPSILON`.
fn name_length(text: &str) -> usize {
    let mut length = 0;
    loop {
        length += text[length..].find(|c| !in_name(c)).unwrap_or(text.len() - length);
        match text[length..].strip_prefix("::") {
            Some(_) => length += 2,
            None => return length,
        }
    }
}

fn number_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let mut points = 0;
    let ends = |&at: &usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() != exponent,
        // A second point starts a method, as in `2.0.sqrt()`.
        b'.' => {
            points += 1;
            points > 1 || text[..at].ends_with("f32") || text[..at].ends_with("f64")
        }
        byte => !byte.is_ascii_alphanumeric() && byte != b'_',
    };
    (0..bytes.len()).find(ends).unwrap_or(bytes.len())
}

/// The tokens of `source`. The last is of the kind [`Kind::End`].
pub(super) fn tokens<'a>(
    source: &'a str,
    scope: &dyn Scope,
) -> Result<Vec<Token<'a>>, FormulaError> {
    let (mut found, mut rest) = (Vec::new(), source.trim_start());
    while let Some(first) = rest.chars().next() {
        let start = source.len() - rest.len();
        let (kind, length) = if rest.starts_with("//") {
            (None, rest.find('\n').unwrap_or(rest.len()))
        } else if let Some(comment) = rest.strip_prefix("/*") {
            let unclosed = || FormulaError::new("this comment has no `*/`", start..start + 2);
            (None, comment.find("*/").ok_or_else(unclosed)? + 4)
        } else if let Some(length) = scope.own_name(rest) {
            (Some(Kind::Name), length)
        } else if matches!(rest.as_bytes(), [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]) {
            (Some(Kind::Number), number_length(rest))
        } else if in_name(first) {
            (Some(Kind::Name), name_length(rest))
        } else if let Some(symbol) = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            (Some(Kind::Symbol), symbol.len())
        } else {
            let advice = match first {
                '^' | '²' => "write a square as a*a",
                '&' => "write && for and",
                '|' => "write || for or, and abs(a) for a magnitude",
                _ => "the operators are + - * / < <= > >= == != && || ! and ?:",
            };
            let message = format!("`{}` is not allowed; {advice}", printable(&first.to_string()));
            return Err(FormulaError::new(message, start..start + first.len_utf8()));
        };
        found.extend(kind.map(|kind| Token { kind, text: &rest[..length], start }));
        rest = rest[length..].trim_start();
    }
    found.push(Token { kind: Kind::End, text: "", start: source.trim_end().len() });
    Ok(found)
}
