//! Statements with no function around them, such as the bare `if (…)` of a tutorial.

use std::mem::replace;

use super::{Expr, Header, Kind, Parser, Program, parser};
use crate::lab::reader::Language;
use crate::lab::reader::words::{is_among, names_measure};

/// Whether an expression is made of literals alone.
fn is_literal(expr: &Expr) -> bool {
    match &expr.kind {
        Kind::Number(..) | Kind::Text(_) => true,
        Kind::Unary("-", inner) => is_literal(inner),
        Kind::Record(_, items) | Kind::New(_, items) | Kind::Call(_, items) => {
            !items.is_empty() && items.iter().all(|item| is_literal(&item.1))
        }
        _ => false,
    }
}

/// Has an `if` return true where it holds. One that holds only another `if` leaves that to the other.
fn return_from(test: &mut Expr) {
    let Kind::If(_, then, _) = &mut test.kind else { return };
    let span = then.span;
    if let Kind::Block(statements) | Kind::Sequence(statements) = &mut then.kind {
        if let [inner @ Expr { kind: Kind::If(_, _, None), .. }, _] = &mut statements[..] {
            return return_from(inner);
        }
        statements.push(Kind::Return(Some(Kind::Truth(true).at(span).into())).at(span));
    }
}

impl<'a> Parser<'a> {
    /// Whether a statement only sets up a shape for the example. The shape is then an input.
    fn sets_up(&self, statement: &Expr) -> bool {
        let (target, value) = match &statement.kind {
            Kind::Sequence(parts) => return parts.iter().all(|part| self.sets_up(part)),
            Kind::Declare { pattern, value, .. } => (pattern, value.as_ref()),
            Kind::Assign(None, target, value) => (target, Some(value)),
            _ => return false,
        };
        let Kind::Name(name) = target.kind else { return false };
        let writes = self
            .tokens
            .windows(2)
            .filter(|pair| pair[0].text == name && is_among(pair[1].text, "= += -= *= /="));
        let is_shape = |value: &Expr| {
            is_literal(value)
                && (names_measure(name)
                    || !matches!(value.kind, Kind::Number(..) | Kind::Unary(..)))
        };
        writes.count() == usize::from(value.is_some()) && value.is_none_or(|value| is_shape(value))
    }
}

/// The text as the body of a function. Unless it returns, its answer is its last `if` or its last value.
pub fn parse_fragment(text: &str, language: Language) -> Option<Program<'_>> {
    let (mut parser, mut statements) = (parser(text, language).ok()?, Vec::new());
    let span = parser.peek(0).span;
    let mut fault = None;
    while !parser.at_end() && fault.is_none() {
        match parser.statement() {
            Ok(statement) if parser.sets_up(&statement) => {}
            Ok(statement) => statements.push(statement),
            Err(found) => fault = Some(found),
        }
    }
    let tokens = &parser.tokens;
    let returns = tokens
        .windows(2)
        .any(|pair| pair[0].text == "return" && pair[1].indent.is_none() && pair[1].text != ";");
    tokens.iter().find(|token| is_among(token.text, "< <= > >= == ==="))?;
    let last_if = statements.iter().rposition(|statement| matches!(statement.kind, Kind::If(..)));
    match last_if {
        _ if returns || fault.is_some() => statements.push(Kind::Nothing.at(span)),
        Some(at)
            if !statements[at..]
                .iter()
                .any(|it| matches!(it.kind, Kind::Sequence(_) | Kind::Assign(..))) =>
        {
            return_from(&mut statements[at]);
            let guess = "there is no function here, so a hit is taken to be when this `if` holds";
            parser.program.doubts.push(statements[at].span.doubt(guess));
            statements.push(Kind::Truth(false).at(span));
        }
        _ => {
            let last = statements.last_mut()?;
            if let Kind::Sequence(parts) = &mut last.kind
                && let Some(Expr { kind: Kind::Declare { value: Some(value), .. }, .. }) =
                    parts.last_mut()
            {
                *last = replace(value, Kind::Nothing.at(span));
            }
        }
    }
    let body = fault.map_or(Ok(Kind::Block(statements).at(parser.since(span))), Err);
    parser.define(Header { name: "fragment", span, ..Header::default() }, body, 0);
    Some(parser.program)
}
