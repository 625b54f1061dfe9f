//! The C preprocessor. A macro is put in place as text, so a missing bracket has its real effect.

use super::tokens::{Class, Token};
use super::tree::{ReadResult, Span};
use crate::lab::reader::Doubt;
use crate::lab::reader::words::is_among;
use crate::text::excerpt;

/// The tokens that macros may add up to, and how deeply they may nest.
const MOST_TOKENS: usize = 400_000;
const DEEPEST: usize = 32;
/// How far an `#if` is searched for a function.
const MOST_LINES_AHEAD: usize = 400;

struct Macro<'a> {
    name: &'a str,
    parameters: Option<Vec<&'a str>>,
    body: Vec<Token<'a>>,
}

#[derive(Default)]
struct Expander<'a> {
    macros: Vec<Macro<'a>>,
    /// The macros that are being expanded, which do not expand again.
    active: Vec<&'a str>,
    work: usize,
}

/// The arguments in the brackets that `tokens` starts with, and how many tokens that takes.
fn arguments<'t, 'a>(tokens: &'t [Token<'a>]) -> Option<(Vec<&'t [Token<'a>]>, usize)> {
    let (mut found, mut depth, mut from) = (Vec::new(), 0, 1);
    tokens.first().filter(|token| token.text == "(")?;
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        if depth == 0 || depth == 1 && token.text == "," {
            found.push(&tokens[from..at]);
            from = at + 1;
        }
        if depth == 0 {
            return Some((found, from));
        }
    }
    None
}

impl<'a> Expander<'a> {
    fn find(&self, name: &str) -> Option<&Macro<'a>> {
        self.macros.iter().rfind(|known| known.name == name)
    }

    fn define(&mut self, name: Token<'a>, mut body: &[Token<'a>]) {
        let adjoins = body.first().is_some_and(|token| token.span.start == name.span.end);
        let parameters = arguments(body).filter(|_| adjoins).map(|(names, length)| {
            body = &body[length..];
            names.iter().filter_map(|name| Some(name.first()?.text)).collect()
        });
        self.macros.push(Macro { name: name.text, parameters, body: body.to_vec() });
    }

    fn expand(&mut self, tokens: &[Token<'a>], depth: usize) -> ReadResult<Vec<Token<'a>>> {
        let (mut out, mut at) = (Vec::new(), 0);
        while let Some(&token) = tokens.get(at) {
            at += 1;
            self.work += 1 + self.macros.len() / 64;
            if self.work > MOST_TOKENS || depth > DEEPEST {
                let limits = format!("{MOST_TOKENS} tokens and a depth of {DEEPEST}");
                return Err(token.span.beyond(format!("the macros pass the limits of {limits}")));
            }
            let usable = token.class == Class::Name && !self.active.contains(&token.text);
            let Some(Macro { name, parameters, body }) = self.find(token.text).filter(|_| usable)
            else {
                out.push(token);
                continue;
            };
            let (name, parameters, body) = (*name, parameters.clone(), body.clone());
            let mut given = Vec::new();
            if parameters.is_some() {
                let Some((found, length)) = arguments(&tokens[at..]) else {
                    self.work += (tokens.len() - at).min(64 * DEEPEST);
                    out.push(token);
                    continue;
                };
                at += length;
                for argument in found {
                    given.push(self.expand(argument, depth + 1)?);
                }
            }
            let (span, mut replaced) = (token.span.to(tokens[at - 1].span), Vec::new());
            for part in body {
                let place = parameters.iter().flatten().position(|name| *name == part.text);
                match place.and_then(|place| given.get(place)) {
                    Some(argument) if replaced.len() <= MOST_TOKENS => replaced.extend(argument),
                    _ => replaced.push(Token { span, ..part }),
                }
            }
            self.active.push(name);
            out.extend(self.expand(&replaced, depth + 1)?);
            self.active.pop();
        }
        Ok(out)
    }
}

impl Expander<'_> {
    /// The value of the condition of an `#if`, in which a name that is no macro is 0.
    fn value(&self, tokens: &[Token], depth: usize) -> i64 {
        let outermost = |ops: &str| {
            let mut open = 0;
            tokens.iter().rposition(|token| {
                open += i32::from(token.text == ")") - i32::from(token.text == "(");
                open == 0 && is_among(token.text, ops)
            })
        };
        let inner = |tokens| if depth < DEEPEST / 4 { self.value(tokens, depth + 1) } else { 0 };
        if let Some(at) = ["||", "&&", "== !=", "< <= > >="].into_iter().find_map(outermost) {
            let (a, b) = (inner(&tokens[..at]), inner(&tokens[at + 1..]));
            return i64::from(match tokens[at].text {
                "||" => a != 0 || b != 0,
                "&&" => a != 0 && b != 0,
                "!=" => a != b,
                op => {
                    op.contains('=') && a == b
                        || op.starts_with('<') && a < b
                        || op.starts_with('>') && a > b
                }
            });
        }
        match tokens {
            [Token { text: "!", .. }, rest @ ..] => i64::from(inner(rest) == 0),
            [Token { text: "(", .. }, inside @ .., _] => inner(inside),
            [Token { text: "defined", .. }, name] | [Token { text: "defined", .. }, _, name, _] => {
                i64::from(self.find(name.text).is_some())
            }
            [Token { text: "true", .. }] => 1,
            [name] if let Some(found) = self.find(name.text) => match &found.body[..] {
                [] => 1,
                [one] => one.text.parse().unwrap_or(0),
                _ => 0,
            },
            [number] => number.text.parse().unwrap_or(0),
            _ => 0,
        }
    }
}

/// Whether the lines up to the end of an `#if` define a function, and have no other branch.
fn holds_only_definition(lines: &[&[Token]]) -> bool {
    let (mut depth, mut last, mut has_function) = (0, "", false);
    for line in lines.iter().take(MOST_LINES_AHEAD) {
        match line {
            [Token { text: "#", .. }, directive, ..] => match directive.text {
                "if" | "ifdef" | "ifndef" => depth += 1,
                "else" | "elif" if depth == 0 => return false,
                "endif" if depth == 0 => break,
                "endif" => depth -= 1,
                _ => {}
            },
            _ => {
                for token in *line {
                    has_function |= is_among(last, ") const") && is_among(token.text, "{ =>");
                    last = token.text;
                }
            }
        }
    }
    has_function
}

/// The tokens without directives, as a compiler that is given no definitions would see them. But
/// functions that only an undefined name hides are read, since they were pasted to be tested.
pub fn preprocess<'a>(tokens: &[Token<'a>], doubts: &mut Vec<Doubt>) -> ReadResult<Vec<Token<'a>>> {
    let (mut expander, mut out, mut pending) = (Expander::default(), Vec::new(), Vec::new());
    // For each open `#if`: whether this part is read, and whether an earlier one was.
    let mut open: Vec<(bool, bool)> = Vec::new();
    // For each open brace, whether it follows a function's header or a test.
    let (mut braces, mut last) = (Vec::new(), "");
    let lines: Vec<_> = tokens.chunk_by(|_, next| next.indent.is_none()).collect();
    for (at, &line) in lines.iter().enumerate() {
        let reading = open.last().is_none_or(|&(read, _)| read);
        let [Token { text: "#", .. }, directive, rest @ ..] = line else {
            for token in line.iter().filter(|token| reading || token.class == Class::End) {
                match token.text {
                    "{" => braces.push(
                        braces.last() == Some(&true) || is_among(last, ") const override noexcept"),
                    ),
                    "}" => drop(braces.pop()),
                    _ => {}
                }
                last = token.text;
                pending.push(*token);
            }
            continue;
        };
        out.extend(expander.expand(&std::mem::take(&mut pending), 0)?);
        let subject = rest.first().map_or("", |token| token.text);
        let mut holds = match directive.text {
            "ifdef" | "ifndef" => expander.find(subject).is_some() == (directive.text == "ifdef"),
            "if" | "elif" => expander.value(rest, 0) != 0,
            _ => true,
        };
        let is_undefined = |token: &Token| {
            token.class == Class::Name
                && !is_among(token.text, "defined false __cplusplus")
                && expander.find(token.text).is_none()
        };
        if reading && !holds && rest.iter().any(is_undefined) {
            holds = directive.text != "elif"
                && braces.last() != Some(&true)
                && holds_only_definition(&lines[at + 1..]);
            let span: Span = directive.span.to(line[line.len() - 1].span);
            let subject = excerpt(&rest.iter().map(|token| token.text).collect::<String>());
            let fate = if holds { "read" } else { "left out" };
            doubts.push(span.doubt(format!("the lines that hang on `{subject}` are {fate}")));
        }
        match (directive.text, rest) {
            ("define", [name, body @ ..]) if reading => expander.define(*name, body),
            ("undef", _) if reading => expander.macros.retain(|known| known.name != subject),
            ("if" | "ifdef" | "ifndef", _) => open.push((reading && holds, !reading || holds)),
            ("elif" | "else", _) if let Some((read, done)) = open.last_mut() => {
                *read = holds && !*done;
                *done |= holds;
            }
            ("endif", _) => drop(open.pop()),
            _ => {}
        }
    }
    out.extend(expander.expand(&pending, 0)?);
    Ok(out)
}
