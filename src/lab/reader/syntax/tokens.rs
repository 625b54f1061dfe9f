//! Cuts text into tokens. Nothing fails here: a stray character is a symbol that no rule takes.

use super::tree::Span;
use crate::lab::reader::Language::{self, GdScript, JavaScript, Lua, Python, Rust};

/// Longest first. `>>` is two tokens, since it also closes two generics.
const SYMBOLS: [&str; 30] = [
    "===", "!==", "..=", "...", "**=", "//=", "||", "&&", "==", "!=", "~=", "<=", ">=", "+=", "-=",
    "*=", "/=", "%=", "|=", "&=", "++", "--", "->", "=>", "::", ":=", "**", "//", "..", "??",
];
/// The columns that a tab indents by.
const TAB: usize = 4;
/// A quote that is not closed within this many characters opens no string.
const LONGEST_STRING: usize = 500;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Name,
    Number,
    Text,
    Symbol,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub class: Class,
    pub text: &'a str,
    /// Where it takes effect: for a macro's token, where the macro is used.
    pub span: Span,
    /// Where it is written.
    pub home: Span,
    /// Its column, if it is the first on a line that continues no other.
    pub indent: Option<usize>,
}

fn in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$')
}

fn name_length(text: &str) -> usize {
    text.find(|c| !in_name(c)).unwrap_or(text.len())
}

fn line_length(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// The length of `text` up to and with the first `end` that follows `start`.
fn enclosed(text: &str, start: &str, end: &str) -> Option<usize> {
    let rest = text.strip_prefix(start)?;
    Some(rest.find(end).map_or(text.len(), |at| start.len() + at + end.len()))
}

/// With no language, whatever is a comment in any of them.
fn comment_length(text: &str, language: Option<Language>) -> Option<usize> {
    let line = |start: &str| text.starts_with(start).then(|| line_length(text));
    let slashes = || line("//").or_else(|| enclosed(text, "/*", "*/"));
    let long_dashes = || enclosed(text, "--[[", "]]");
    // The fence of a block of code that was copied from a web page.
    line("```").or_else(|| match language {
        Some(Python | GdScript) => line("#"),
        Some(Lua) => long_dashes().or_else(|| line("--")),
        Some(_) => slashes(),
        None => slashes().or_else(|| line("#")).or_else(long_dashes).or_else(|| line("-- ")),
    })
}

fn string_length(text: &str) -> Option<usize> {
    let long = ["\"\"\"", "'''", "`"].iter().find_map(|quote| enclosed(text, quote, quote));
    long.or_else(|| {
        let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        let mut escaped = true;
        let mut line = text.char_indices().take(LONGEST_STRING).take_while(|&(_, c)| c != '\n');
        let (end, _) = line.find(|&(at, c)| {
            let ends = c == quote && !escaped;
            escaped = c == '\\' && !escaped && at > 0;
            ends
        })?;
        Some(end + 1)
    })
}

fn number_length(text: &str, language: Option<Language>) -> usize {
    let bytes = text.as_bytes();
    let exponent = if matches!(bytes, [b'0', b'x' | b'X', ..]) { b'p' } else { b'e' };
    let ends = |&at: &usize| match bytes[at] {
        b'+' | b'-' => bytes[at - 1].to_ascii_lowercase() != exponent,
        b'.' => {
            let next = bytes.get(at + 1).copied().unwrap_or(b' ');
            let method = language == Some(Rust) && next.is_ascii_alphabetic();
            next == b'.' || method || text[..at].contains('.')
        }
        byte => !byte.is_ascii_alphanumeric() && byte != b'_',
    };
    (0..bytes.len()).find(ends).unwrap_or(bytes.len())
}

/// The class and the length of the token that `rest` starts with. No class is for a lifetime.
fn next_token(rest: &str, after_dot: bool, language: Option<Language>) -> (Option<Class>, usize) {
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let (class, length) = match (rest.as_bytes(), language) {
        // The field of a tuple, as in `a.0.x`.
        _ if after_dot && digits > 0 => (Class::Name, digits),
        ([b'0'..=b'9', ..], _) => (Class::Number, number_length(rest, language)),
        ([b'.', b'0'..=b'9', ..], _) if language != Some(Rust) => {
            (Class::Number, number_length(rest, language))
        }
        ([b'\'', _, next, ..], Some(Rust)) if *next != b'\'' => {
            return (None, 1 + name_length(&rest[1..]));
        }
        ([b'#', b'_' | b'A'..=b'Z' | b'a'..=b'z', ..], Some(JavaScript)) => {
            (Class::Name, 1 + name_length(&rest[1..]))
        }
        _ if let Some(length) = string_length(rest) => (Class::Text, length),
        _ if name_length(rest) > 0 => (Class::Name, name_length(rest)),
        _ => {
            let symbol = SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol));
            let single = rest.chars().next().map_or(0, char::len_utf8);
            (Class::Symbol, symbol.map_or(single, |symbol| symbol.len()))
        }
    };
    (Some(class), length)
}

/// The last token is of the class [`Class::End`].
pub fn tokens(text: &str, language: Option<Language>) -> Vec<Token<'_>> {
    let mut found: Vec<Token> = Vec::new();
    let (mut at, mut indent, mut brackets) = (0, Some(0), 0_usize);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let continued = rest.strip_prefix('\\').map(|after| after.trim_start_matches([' ', '\t']));
        if let Some(after) = continued.filter(|after| after.starts_with(['\n', '\r'])) {
            at = text.len() - after.len() + if after.starts_with("\r\n") { 2 } else { 1 };
        } else if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200b}') {
            indent = match first {
                '\n' | '\r' => Some(0),
                '\t' => indent.map(|column| column + TAB),
                _ => indent.map(|column| column + usize::from(first.is_whitespace())),
            };
            at += first.len_utf8();
        } else if let Some(length) = comment_length(rest, language) {
            at += length;
        } else {
            let after_dot = found.last().is_some_and(|token| token.text == ".");
            let (class, length) = next_token(rest, after_dot, language);
            let span = Span { start: at, end: at + length };
            let joined = brackets > 0 && language.is_some_and(Language::is_indented);
            let indent = indent.take().filter(|_| !joined);
            match first {
                '(' | '[' | '{' => brackets += 1,
                ')' | ']' | '}' => brackets = brackets.saturating_sub(1),
                _ => {}
            }
            let text = &rest[..length];
            found.extend(class.map(|class| Token { class, text, span, home: span, indent }));
            at += length;
        }
    }
    let span = found.last().map(|token| token.span).unwrap_or_default();
    found.push(Token { class: Class::End, text: "", span, home: span, indent: Some(0) });
    found
}
