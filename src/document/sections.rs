//! Cuts a TOML file at its table headers.
//!
//! Each section is then parsed alone, so a file of a million bodies never stands in memory as one
//! tree, and a save can keep or replace a body's text without touching the rest.

use std::fmt::Display;
use std::ops::Range;

use toml_edit::{Document, Item};
use toml_parser::lexer::TokenKind;

use super::{Refusal, same_word, slips};
use crate::text::{byte_size, excerpt};

/// One table's text is parsed as a tree, which takes many times its size in memory.
const SECTION_BYTES: usize = 16 << 20;
/// How far into a section that is too large a slip is looked for.
const SLIP_BYTES: usize = 1 << 16;

/// One section of a file, parsed.
pub(crate) struct Section<'a> {
    text: &'a str,
    start: usize,
    pub(super) document: Document<&'a str>,
}

impl<'a> Section<'a> {
    pub fn parse(text: &'a str, span: Range<usize>) -> Result<Self, Refusal> {
        let (start, own) = (span.start, &text[span]);
        let invalid = |offset: usize, reason: &dyn Display| {
            let offset = text.floor_char_boundary(start + offset);
            let line_start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
            let line = excerpt(text[line_start..].lines().next().unwrap_or_default().trim());
            Refusal::at(text, offset, format!("`{line}` is not valid TOML: {reason}"))
        };
        let slip = |end| slips::find(own, end).map(|(offset, slip)| invalid(offset, &slip));
        if own.len() > SECTION_BYTES {
            // An unclosed bracket or quote makes the rest of a file one section.
            return Err(slip(SLIP_BYTES).unwrap_or_else(|| {
                let message = format!(
                    "one table is past the limit of {}; give each body a [[body]] table of its own",
                    byte_size(SECTION_BYTES as u64)
                );
                Refusal::at(text, start, message)
            }));
        }
        let document = Document::parse(own).map_err(|fault| {
            let offset = fault.span().map_or(0, |span| span.start);
            let reason = fault
                .message()
                .trim()
                .replace('\n', "; ")
                .replace("cannot recurse further", "nesting is past the limit of 80 levels");
            slip(offset + 1).unwrap_or_else(|| invalid(offset, &reason))
        })?;
        Ok(Self { text, start, document })
    }

    /// A top-level value, before any check of the other keys.
    pub fn peek(&self, name: &str) -> Option<&Item> {
        self.document.iter().find(|(key, _)| same_word(key, name)).map(|(_, item)| item)
    }

    /// The text of a key or a value.
    pub(super) fn source(&self, span: Option<Range<usize>>) -> Option<&str> {
        self.document.raw().get(span?)
    }

    pub(super) fn fault(&self, span: Option<Range<usize>>, message: String) -> Refusal {
        Refusal::at(self.text, self.start + span.map_or(0, |span| span.start), message)
    }
}

/// The part before the first header, which may be empty, and then each table. The comment lines
/// directly above a header belong to its table.
pub fn split(text: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let (mut depth, mut line_is_blank, mut line_has_comment) = (0_usize, true, false);
    // Where a table would begin if a header came now.
    let mut cut = 0;
    let starts = toml_parser::Source::new(text).lex().filter_map(move |token| {
        let opens_table =
            token.kind() == TokenKind::LeftSquareBracket && depth == 0 && line_is_blank;
        match token.kind() {
            TokenKind::Whitespace => return None,
            TokenKind::Comment => line_has_comment = true,
            TokenKind::Newline => {
                if !(line_is_blank && line_has_comment) {
                    cut = token.span().end();
                }
                (line_is_blank, line_has_comment) = (true, false);
            }
            kind => {
                line_is_blank = false;
                match kind {
                    TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => depth += 1,
                    TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                        depth = depth.saturating_sub(1)
                    }
                    _ => {}
                }
            }
        }
        opens_table.then_some(cut)
    });
    let mut from = 0;
    starts.chain([text.len()]).map(move |to| std::mem::replace(&mut from, to)..to)
}

/// Whether a file has a top-level key or table of this name.
pub fn mentions(text: &str, name: &str) -> bool {
    split(text)
        .any(|span| Section::parse(text, span).is_ok_and(|section| section.peek(name).is_some()))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_real_headers_cut() {
        let parts = [
            "a = [\n[1],\n]\nb = '''\n[x]\n'''\n# apart\n\n",
            "# above\n  [t]\nc = 1 # after\n",
            "[[u]]",
        ];
        let text = parts.concat();
        assert_eq!(super::split(&text).map(|span| &text[span]).collect::<Vec<_>>(), parts);
    }
}
