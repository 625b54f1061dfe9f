//! `switch` and `try`, and passing over a statement that cannot be parsed.

use super::{Expr, Kind, Parser, ReadResult};
use crate::formula::FormulaError;
use crate::lab::reader::Language;
use crate::lab::reader::words::is_among;

/// The variable that says whether a `switch` has come to its case. No text can name it.
const MATCHED: &str = "case matched";

impl<'a> Parser<'a> {
    /// Passes over the statement at token `start`. Its fault then matters only if the answer hangs on it.
    pub(super) fn pass_statement(
        &mut self,
        start: usize,
        fault: FormulaError,
    ) -> ReadResult<Expr<'a>> {
        let at_fault = std::mem::replace(&mut self.next, start);
        let (first, indent) = (self.peek(0), self.line_indent());
        let has_block =
            is_among(first.text, "if for foreach while do switch match try loop using with");
        let goes_on = |parser: &Self| {
            is_among(parser.text(), "else elif catch except finally")
                || first.text == "do" && parser.text() == "while"
        };
        let mut is_over = false;
        while !is_over && !self.at_end() && !is_among(self.text(), "} ) ]") {
            let taken = self.text();
            self.skip();
            let next_line = self.peek(0).indent.filter(|&next| next <= indent);
            is_over = !goes_on(self)
                && match self.language {
                    language if language.is_indented() => next_line.is_some(),
                    Language::JavaScript if next_line.is_some() && self.text() != "{" => true,
                    _ => taken == ";" || taken == "{" && has_block,
                };
        }
        // With a bracket or a keyword astray, nothing says where the statement ends.
        let is_lost = self.next == start
            || self.at_end() && !self.language.is_indented()
            || is_among(self.text(), ") ]");
        if is_lost || self.next < at_fault || self.language == Language::Lua {
            return Err(fault);
        }
        Ok(Kind::Unparsed(fault.into()).at(self.since(first.span)))
    }

    /// A `switch`, as a loop of one round in which each case runs once it or an earlier one has matched.
    pub(super) fn switch(&mut self) -> ReadResult<Expr<'a>> {
        let span = self.take().span;
        let subject = self.condition()?;
        let refusal = || span.beyond("this `switch` cannot be run here; `if` can");
        let inside = &self.tokens[self.next..=self.closers[self.next].max(self.next)];
        if inside.iter().any(|token| matches!(token.text, "continue" | "goto")) {
            return Err(refusal());
        }
        self.expect("{")?;
        let matched = || Kind::Name(MATCHED).at(span);
        let declaration = Expr::declaration(MATCHED, Kind::Truth(false).at(span), span);
        let (mut body, mut is_last) = (vec![declaration], false);
        while !self.accept("}") {
            let test = match self.take().text {
                "case" if !is_last => Expr::binary("==", subject.clone(), self.operators(0)?),
                "default" => Kind::Truth(true).at(span),
                _ => return Err(refusal()),
            };
            is_last = matches!(test.kind, Kind::Truth(_));
            self.expect(":").map_err(|_| refusal())?;
            let either = Expr::binary("||", matched(), test);
            body.push(Kind::Assign(None, matched().into(), either.into()).at(span));
            let mut statements = Vec::new();
            while !matches!(self.text(), "case" | "default" | "}" | "") {
                statements.push(self.statement()?);
            }
            statements.push(Kind::Nothing.at(span));
            body.push(
                Kind::If(matched().into(), Kind::Sequence(statements).at(span).into(), None)
                    .at(span),
            );
        }
        body.push(Kind::Break.at(span));
        let (test, body) = (Kind::Truth(true).at(span).into(), Kind::Block(body).at(span).into());
        Ok(Kind::While { test, advance: None, body }.at(self.since(span)))
    }

    /// A `try` with one handler, which is taken to catch whatever is thrown.
    pub(super) fn try_statement(&mut self) -> ReadResult<Expr<'a>> {
        let (indent, span) = (self.peek(0).indent, self.take().span);
        let body = self.block()?;
        let refusal = || span.beyond("this `try` cannot be run here");
        if !is_among(self.take().text, "catch except") {
            return Err(refusal());
        }
        while !matches!(self.text(), "{" | ":" | "") {
            self.skip();
        }
        let handler = self.block()?;
        let has_else =
            self.text() == "else" && self.language.is_indented() && self.peek(0).indent == indent;
        if is_among(self.text(), "catch except finally") || has_else {
            return Err(refusal());
        }
        Ok(Kind::Try(body.into(), handler.into()).at(self.since(span)))
    }
}
