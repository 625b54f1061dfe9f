//! Names the slip that made a file invalid TOML.
//!
//! A parser reports where it gave up, which for an unclosed bracket is some later line, and takes
//! any stray character for the start of an unquoted string. This looks at the tokens for the
//! mistakes that people make when they type a file, or paste it from a page.

use toml_parser::lexer::TokenKind;

/// Full-width forms are ASCII, shifted by this much.
const FULL_WIDTH_SHIFT: u32 = 0xfee0;
/// Tokens. The search gives up on a longer statement, to bound its memory.
const LONGEST_STATEMENT: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(super) enum Slip {
    #[error("it has a no-break space (U+{:04X}); type a plain space instead", *.0 as u32)]
    NoBreakSpace(char),
    #[error("it has an invisible character (U+{:04X}); type the line again", *.0 as u32)]
    Invisible(char),
    #[error("it has the curly quote {0}; type a straight one, \"")]
    CurlyQuote(char),
    #[error("it has the Unicode minus or dash {} (U+{:04X}); type a plain -", .0, *.0 as u32)]
    Dash(char),
    #[error("it has the full-width character {0}; type a plain {1}")]
    FullWidth(char, char),
    #[error("a quote is opened here and never closed")]
    UnclosedQuote,
    #[error("the bracket {0} is opened here and never closed")]
    UnclosedBracket(char),
    #[error("the key has no value; write one after the =, or delete the line")]
    NoValue,
    #[error("a key needs = and then a value, as in radius = 1")]
    NoEquals,
    #[error("a number takes a decimal point, as in 1.5, and never a decimal comma or grouping")]
    DecimalComma,
    #[error("a list goes in square brackets, with commas between its entries, as in [1.5, 2]")]
    List,
    #[error("a number is written like 2, 0.5 or -1e-3, with no unit, suffix or bare point")]
    Number,
    #[error("a comment begins with #")]
    Comment,
    #[error("this is the fence of a Markdown code block; delete it, and the one at the end")]
    Fence,
    #[error("a line ends in a lone carriage return; save the file with LF or CRLF line ends")]
    CarriageReturn,
}

#[derive(Clone, Copy)]
struct Token<'a> {
    kind: TokenKind,
    text: &'a str,
    start: usize,
}

/// What a character outside a string or a comment was mistaken for.
fn look_alike(c: char) -> Option<Slip> {
    match c {
        '\u{a0}' | '\u{2007}' | '\u{202f}' => Some(Slip::NoBreakSpace(c)),
        '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => Some(Slip::Invisible(c)),
        _ if c.is_whitespace() && !c.is_ascii() => Some(Slip::Invisible(c)),
        '‘'..='‟' | '«' | '»' => Some(Slip::CurlyQuote(c)),
        '‐'..='―' | '−' => Some(Slip::Dash(c)),
        '！'..='～' => Some(Slip::FullWidth(c, char::from_u32(c as u32 - FULL_WIDTH_SHIFT)?)),
        _ => None,
    }
}

impl Token<'_> {
    /// A slip that shows in this token alone.
    fn slip(&self) -> Option<Slip> {
        let quote = match self.kind {
            TokenKind::Atom if self.text.starts_with("```") => return Some(Slip::Fence),
            TokenKind::Newline if self.text == "\r" => return Some(Slip::CarriageReturn),
            TokenKind::Atom => return self.text.chars().find_map(look_alike),
            TokenKind::BasicString => "\"",
            TokenKind::LiteralString => "'",
            TokenKind::MlBasicString => "\"\"\"",
            TokenKind::MlLiteralString => "'''",
            _ => return None,
        };
        if self.text[quote.len()..].ends_with(quote) {
            return None;
        }
        let last = self.text.trim_end().chars().next_back().and_then(look_alike);
        Some(last.filter(|slip| matches!(slip, Slip::CurlyQuote(_))).unwrap_or(Slip::UnclosedQuote))
    }
}

/// The first slip in a statement that begins before byte `end`, and where it is.
pub(super) fn find(text: &str, end: usize) -> Option<(usize, Slip)> {
    let tokens = toml_parser::Source::new(text).lex().map(|token| {
        let span = token.span();
        Token { kind: token.kind(), text: &text[span.start()..span.end()], start: span.start() }
    });
    let unclosed = |bracket: &Token| {
        Some((bracket.start, Slip::UnclosedBracket(bracket.text.chars().next()?)))
    };
    // The tokens of one header, or of one key and its value, and the brackets that are open.
    let (mut statement, mut open) = (Vec::<Token>::new(), Vec::<Token>::new());
    for token in tokens {
        if (token.start >= end && statement.is_empty()) || statement.len() > LONGEST_STATEMENT {
            break;
        }
        if let Some(slip) = token.slip() {
            return Some((token.start, slip));
        }
        let in_header = statement.first().is_some_and(|first| first.text == "[");
        match (token.kind, open.last()) {
            (TokenKind::Whitespace | TokenKind::Comment, _) => continue,
            (TokenKind::Eof, Some(bracket)) => return unclosed(bracket),
            (TokenKind::Newline, Some(bracket)) if in_header => return unclosed(bracket),
            (TokenKind::Newline, Some(_)) => continue,
            // A list holds no keys, so this one has run on into the next statement.
            (TokenKind::Equals, Some(bracket)) if bracket.text == "[" => return unclosed(bracket),
            (TokenKind::Newline | TokenKind::Eof, None) => {
                if let Some(slip) = misshapen(text, &statement) {
                    return Some((statement[0].start, slip));
                }
                statement.clear();
                continue;
            }
            (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket, _) => open.push(token),
            (TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket, _) => drop(open.pop()),
            _ => {}
        }
        statement.push(token);
    }
    None
}

/// A slip in the form of a statement whose quotes and brackets are all closed.
fn misshapen(text: &str, statement: &[Token]) -> Option<Slip> {
    let is_comment = |token: &Token| token.kind == TokenKind::Atom && token.text.starts_with("//");
    if statement.iter().any(is_comment) || statement.first()?.text.starts_with(';') {
        return Some(Slip::Comment);
    }
    if statement[0].text == "[" {
        return None;
    }
    let Some(equals) = statement.iter().position(|token| token.kind == TokenKind::Equals) else {
        return (statement[0].text != "]").then_some(Slip::NoEquals);
    };
    let tokens = &statement[equals + 1..];
    let Some(last) = tokens.last() else { return Some(Slip::NoValue) };
    let value = &text[tokens[0].start..last.start + last.text.len()];
    let numeric = |word: &str| {
        word.trim_start_matches(['-', '+', '.']).starts_with(|c: char| c.is_ascii_digit())
    };
    let valid = |word: &str| word.parse::<toml_edit::Value>().is_ok();
    if valid(value) || value.contains(['"', '\'', '=', '#']) {
        return None;
    }
    let words = || value.split([',', ';', ' ', '[', ']', '\n', '\r']).filter(|word| numeric(word));
    match value.chars().next()? {
        '(' | '{' => Some(Slip::List),
        '[' if has_decimal_comma(value) && value.contains(';') => Some(Slip::DecimalComma),
        '[' if !words().all(valid) => Some(Slip::Number),
        '[' => words().nth(1).map(|_| Slip::List),
        _ if !numeric(value) => None,
        _ if has_decimal_comma(value) => Some(Slip::DecimalComma),
        _ if value.contains(',') => Some(Slip::List),
        // A whole number too long for TOML is well formed, and the parser says what is wrong.
        _ if value.parse::<f64>().is_ok() && !value.contains('.') => None,
        _ => Some(Slip::Number),
    }
}

/// Whether a comma stands directly between two digits.
pub(super) fn has_decimal_comma(text: &str) -> bool {
    text.as_bytes().windows(3).any(|around| matches!(around, [b'0'..=b'9', b',', b'0'..=b'9']))
}

#[cfg(test)]
mod tests {
    use crate::document::Section;

    #[test]
    fn a_half_typed_line_is_refused_with_its_cause() {
        for (line, cause) in [
            ("radius\u{a0}= 1", "no-break space (U+00A0)"),
            ("radius =\u{a0}1", "no-break space"),
            ("\u{a0}\u{a0}radius = 1", "no-break space"),
            ("radius = 1\u{200b}", "invisible character (U+200B)"),
            ("shape = “circle”", "curly quote “"),
            ("shape = \"circle”", "curly quote ”"),
            ("position = [−1, 0]", "Unicode minus or dash − (U+2212)"),
            ("epsilon = 1e–4", "Unicode minus or dash –"),
            ("position = [1，2]", "full-width character ，; type a plain ,"),
            ("radius = 1,5", "decimal comma"),
            ("position = [1,5; 2,5]", "decimal comma"),
            ("shape = \"circle", "quote is opened here and never closed"),
            ("text = '''one", "quote is opened here and never closed"),
            ("position = [0, 0", "bracket [ is opened here"),
            ("vertices = [[0, 0], [1, 0]", "bracket [ is opened here"),
            ("[[body]", "bracket [ is opened here"),
            ("[world", "bracket [ is opened here"),
            ("pair = { x1 = 0", "bracket { is opened here"),
            ("radius =", "has no value"),
            ("radius =   # later", "has no value"),
            ("radius", "needs ="),
            ("radius: 1", "needs ="),
            ("position = (1, 2)", "square brackets"),
            ("position = 1, 2", "square brackets"),
            ("position = [1 2]", "commas between"),
            ("position = [1; 2]", "commas between"),
            ("radius = .5", "bare point"),
            ("position = [1., 2]", "bare point"),
            ("radius = 2 m", "no unit"),
            ("radius = 1.5f", "suffix"),
            ("radius = 1 // metres", "begins with #"),
            ("```toml", "Markdown"),
            ("radius = 1\rmass = 2", "carriage return"),
            ("shape = circle", "quoted"),
            ("name = 2", "duplicate key"),
        ] {
            // Look-alikes are harmless in strings and comments.
            let before = "name = \"“a” −\u{a0}[\" # ‘b’ \"\nlist = [\n  1,5,\n]\n";
            for end in ["", "\n", "\r\nmass = 1\r\n\n[[next]]\nradius = 1\n"] {
                let text = format!("{before}{line}{end}");
                let fault = Section::parse(&text, 0..text.len()).err().unwrap();
                assert!(fault.line == Some(5) && fault.message.contains(cause), "{text}: {fault}");
            }
        }
    }
}
