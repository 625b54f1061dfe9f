//! Cuts a TOML file at its table headers.
//!
//! Each section is then parsed alone, so a file of a million bodies never stands in memory as one
//! tree, and a save can keep or replace a body's text without touching the rest.

use std::ops::Range;

use toml_parser::lexer::TokenKind;

use super::fields::Section;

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
