//! Loops.

use super::{Expr, Kind, Parser, ReadResult};
use crate::lab::reader::Language::{GdScript, JavaScript, Lua};

impl<'a> Parser<'a> {
    fn loop_body(&mut self) -> ReadResult<Box<Expr<'a>>> {
        if self.language == Lua {
            self.expect("do").and_then(|()| self.body())
        } else {
            self.block()
        }
        .map(Box::new)
    }

    pub(super) fn repetition(&mut self) -> ReadResult<Expr<'a>> {
        let token = self.take();
        let kind = if token.text == "while" {
            Kind::While { test: self.condition()?.into(), advance: None, body: self.loop_body()? }
        } else if self.language.is_c_like() || self.language == JavaScript {
            self.bracketed_loop()?
        } else {
            let first = self.pattern()?;
            let pattern = self.more_names(first)?.into();
            if self.language == GdScript && self.accept(":") {
                self.annotation()?;
            }
            let over = if self.language == Lua && self.accept("=") {
                let from = self.expression()?.into();
                self.expect(",")?;
                Kind::Range { from, to: self.expression()?.into(), inclusive: true }
                    .at(self.since(token.span))
            } else {
                self.expect("in")?;
                self.expression()?
            };
            Kind::Each { pattern, over: over.into(), body: self.loop_body()? }
        };
        Ok(kind.at(self.since(token.span)))
    }

    /// `(start; test; advance)` or `(name : list)`, and the body.
    fn bracketed_loop(&mut self) -> ReadResult<Kind<'a>> {
        let span = self.tokens[self.next - 1].span;
        self.expect("(")?;
        let each = self.attempt(|parser| {
            parser.declaration_start()?;
            let pattern = parser.pattern().ok()?;
            let marks = if parser.language == JavaScript { &["of"][..] } else { &[":", "in"] };
            marks.contains(&parser.take().text).then_some(pattern)
        });
        if let Some(pattern) = each {
            let over = self.expression()?.into();
            self.expect(")")?;
            return Ok(Kind::Each { pattern: pattern.into(), over, body: self.loop_body()? });
        }
        let mut part = |close: &str, empty: Kind<'a>| {
            let found =
                if self.text() == close { empty.at(span) } else { self.simple_statement()? };
            self.expect(close).map(|()| found)
        };
        let start = part(";", Kind::Nothing)?;
        let (test, advance) = (part(";", Kind::Truth(true))?, part(")", Kind::Nothing)?);
        let repeat = Kind::While {
            test: test.into(),
            advance: Some(advance.into()),
            body: self.loop_body()?,
        };
        Ok(Kind::Block(vec![start, repeat.at(self.since(span))]))
    }
}
