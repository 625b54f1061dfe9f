//! The C preprocessor. A macro is put in place as text, so a missing bracket has its real effect.

use super::tokens::{Class, Token};
use super::tree::{Outcome, Span};
use crate::lab::reader::Doubt;
use crate::text::excerpt;

/// The tokens that macros may add up to, and how deeply they may nest.
const MOST_TOKENS: usize = 400_000;
const DEEPEST: usize = 32;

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

    fn expand(&mut self, tokens: &[Token<'a>], depth: usize) -> Outcome<Vec<Token<'a>>> {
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

/// The tokens without directives, as a compiler that is given no definitions would see them.
pub fn preprocess<'a>(tokens: &[Token<'a>], doubts: &mut Vec<Doubt>) -> Outcome<Vec<Token<'a>>> {
    let (mut expander, mut out, mut pending) = (Expander::default(), Vec::new(), Vec::new());
    // For each open `#if`: whether this part is read, and whether an earlier one was.
    let mut open: Vec<(bool, bool)> = Vec::new();
    for line in tokens.chunk_by(|_, next| next.indent.is_none()) {
        let reading = open.last().is_none_or(|&(read, _)| read);
        let [Token { text: "#", .. }, directive, rest @ ..] = line else {
            if reading || line[0].class == Class::End {
                pending.extend(line);
            }
            continue;
        };
        out.extend(expander.expand(&std::mem::take(&mut pending), 0)?);
        let subject = rest.first().map_or("", |token| token.text);
        let holds = match directive.text {
            "ifdef" | "ifndef" => expander.find(subject).is_some() == (directive.text == "ifdef"),
            "if" | "elif" => matches!(subject, "1" | "true" | "!"),
            _ => true,
        };
        let span: Span = directive.span.to(line[line.len() - 1].span);
        if reading && !holds && !matches!(subject, "0" | "false" | "__cplusplus") {
            let subject = excerpt(&rest.iter().map(|token| token.text).collect::<String>());
            doubts.push(span.doubt(format!("the lines that hang on `{subject}` are left out")));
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
