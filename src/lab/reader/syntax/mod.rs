//! One tolerant parser for all the languages.
//!
//! It passes over whatever it cannot read between definitions, and keeps a fault in a function's
//! body with that function. So a whole file can be pasted, and only the code that runs must be read.

mod detect;
mod expressions;
mod fragments;
mod items;
mod loops;
mod macros;
mod operands;
mod patterns;
mod recovery;
mod scripts;
mod statements;
mod tokens;
mod tree;
mod types;

pub use detect::{Detected, detect, detect_fragment, has_if_statement};
pub use fragments::parse_fragment;
pub use tokens::{Class, Token, tokens};
pub use tree::*;
pub use types::builtin_scalar;

use crate::formula::{FormulaError, Precision};
use crate::lab::reader::words::form_named;
use crate::lab::reader::{Language, Scalar};
use crate::text::excerpt;

/// How deeply brackets, blocks and chains of operators may nest.
const DEEPEST: usize = 150;

struct Parser<'a> {
    tokens: Vec<Token<'a>>,
    /// For each opening bracket, the token that closes it, or else the last token.
    closers: Vec<usize>,
    next: usize,
    depth: usize,
    language: Language,
    program: Program<'a>,
}

pub fn parse(text: &str, language: Language) -> ReadResult<Program<'_>> {
    let mut parser = parser(text, language)?;
    parser.items(None, parser.tokens.len() - 1);
    Ok(parser.program)
}

/// Reads expressions that semicolons part, as a row of an engine's table has them.
pub fn expressions(text: &str) -> ReadResult<Vec<Expr<'_>>> {
    let (mut parser, mut found) = (parser(text, Language::JavaScript)?, Vec::new());
    while !parser.at_end() {
        found.push(parser.expression()?);
        if !parser.at_end() {
            parser.expect(";")?;
        }
    }
    Ok(found)
}

fn parser(text: &str, language: Language) -> ReadResult<Parser<'_>> {
    let (mut tokens, mut doubts) = (tokens(text, Some(language)), Vec::new());
    if language.is_c_like() {
        tokens = macros::preprocess(&tokens, &mut doubts)?;
    }
    let (mut closers, mut open) = (vec![tokens.len() - 1; tokens.len()], Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "(" | "[" | "{" => open.push(at),
            ")" | "]" | "}" if let Some(opener) = open.pop() => closers[opener] = at,
            _ => {}
        }
    }
    let names = |scalar| {
        let is_literal = |token: &Token| {
            token.class == Class::Number
                && scalar == Scalar::F32
                && !token.text.starts_with("0x")
                && (token.text.ends_with(['f', 'F']) || token.text.ends_with("f32"))
        };
        tokens
            .iter()
            .any(|token| builtin_scalar(token.text, language) == Some(scalar) || is_literal(token))
    };
    let (single, double) = (names(Scalar::F32), names(Scalar::F64));
    let calls_single =
        |token: &Token| ["sqrtf", "hypotf", "fabsf", "fminf", "fmaxf"].contains(&token.text);
    let single = single || !double && tokens.iter().any(calls_single);
    let has_fraction =
        tokens.iter().any(|token| token.class == Class::Number && token.text.contains('.'));
    // A helper may well give the square of a distance between integers as a double.
    let holds_floats = tokens.windows(3).any(|next| {
        matches!(builtin_scalar(next[0].text, language), Some(Scalar::F32 | Scalar::F64))
            && !(next[1].class == Class::Name && next[2].text == "(")
    });
    let program = Program {
        precision: (single != double).then_some(if single {
            Precision::F32
        } else {
            Precision::F64
        }),
        has_floats: single || holds_floats || has_fraction,
        text,
        language,
        routines: Vec::new(),
        variables: Vec::new(),
        types: Vec::new(),
        variants: Vec::new(),
        aliases: Vec::new(),
        doubts,
    };
    Ok(Parser { tokens, closers, next: 0, depth: 0, language, program })
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> Token<'a> {
        self.tokens[(self.next + ahead).min(self.tokens.len() - 1)]
    }

    fn text(&self) -> &'a str {
        self.peek(0).text
    }

    fn at_name(&self, ahead: usize) -> bool {
        self.peek(ahead).class == Class::Name
    }

    fn at_end(&self) -> bool {
        self.peek(0).class == Class::End
    }

    /// Whether the line has ended, in a language where that ends a statement.
    fn line_ended(&self) -> bool {
        self.language.is_indented() && self.peek(0).indent.is_some()
    }

    fn take(&mut self) -> Token<'a> {
        let token = self.peek(0);
        self.go_to(self.next + 1);
        token
    }

    fn go_to(&mut self, at: usize) {
        self.next = at.min(self.tokens.len() - 1);
    }

    fn accept(&mut self, text: &str) -> bool {
        let found = self.text() == text;
        self.next += usize::from(found);
        found
    }

    /// Takes any run of these words, and says which they were.
    fn accept_all(&mut self, words: &[&str]) -> Vec<&'a str> {
        std::iter::from_fn(|| words.contains(&self.text()).then(|| self.take().text)).collect()
    }

    fn expect(&mut self, text: &str) -> ReadResult<()> {
        if self.accept(text) { Ok(()) } else { Err(self.unexpected(&format!("`{text}`"))) }
    }

    fn name(&mut self) -> ReadResult<Token<'a>> {
        if self.at_name(0) { Ok(self.take()) } else { Err(self.unexpected("a name")) }
    }

    /// The token after the brackets that open here.
    fn after_brackets(&self) -> Token<'a> {
        self.peek(self.closers[self.next] + 1 - self.next)
    }

    /// Passes over a token, or over all of the brackets that it opens.
    fn skip(&mut self) {
        let opens = matches!(self.text(), "(" | "[" | "{");
        self.go_to(if opens { self.closers[self.next] } else { self.next } + 1);
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next.saturating_sub(1)].span)
    }

    fn unexpected(&self, wanted: &str) -> FormulaError {
        let (token, language) = (self.peek(0), self.language.name());
        if token.class == Class::End {
            return token.span.fault(format!("the text ends where {wanted} is expected"));
        }
        let found = excerpt(token.text);
        token.span.beyond(format!(
            "the lab cannot follow this as {language}: it looks for {wanted}, and finds `{found}`"
        ))
    }

    /// Counts one more level of nesting, until the enclosing [`Self::nested`] ends.
    fn deepen(&mut self) -> ReadResult<()> {
        self.depth += 1;
        if self.depth > DEEPEST {
            let reason = format!("this is nested deeper than the limit of {DEEPEST}");
            return Err(self.peek(0).span.beyond(reason));
        }
        Ok(())
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> ReadResult<T>) -> ReadResult<T> {
        let depth = self.depth;
        let outcome = self.deepen().and_then(|()| read(self));
        self.depth = depth;
        outcome
    }

    /// Reads something that may not be there, and takes no token if it is not.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.next;
        let found = read(self);
        if found.is_none() {
            self.next = start;
        }
        found
    }

    /// Reads things parted by commas, and then `close`.
    fn list<T>(
        &mut self,
        close: &str,
        mut read: impl FnMut(&mut Self) -> ReadResult<T>,
    ) -> ReadResult<Vec<T>> {
        let mut found = Vec::new();
        while !self.accept(close) {
            found.push(read(self)?);
            if !self.accept(",") {
                return self.expect(close).map(|()| found);
            }
        }
        Ok(found)
    }

    /// Adds a routine whose body began at token `from`, and gives its index.
    fn define(&mut self, header: Header<'a>, body: ReadResult<Expr<'a>>, from: usize) -> usize {
        let tokens = &self.tokens[from.min(self.next)..self.next];
        let called =
            tokens.windows(2).filter(|pair| pair[0].class == Class::Name && pair[1].text == "(");
        let deciding = ["<", "<=", ">", ">=", "==", "===", "true", "false", "True", "False"];
        let mut kinds = Vec::new();
        let is_kind = |token: &&Token| {
            token.class == Class::Text || token.text.starts_with(char::is_uppercase)
        };
        for name in tokens.iter().filter(is_kind).map(|token| token.text.trim_matches(['"', '\'']))
        {
            let form = form_named(name).filter(|_| !name.contains(' '));
            if form.is_some() && kinds.iter().all(|known: &&str| form_named(known) != form) {
                kinds.push(name);
            }
        }
        self.program.routines.push(Routine {
            kinds,
            header,
            body,
            calls: called.map(|pair| pair[0].text).collect(),
            decides: tokens.iter().any(|token| deciding.contains(&token.text)),
        });
        self.program.routines.len() - 1
    }
}
