//! Rust's `match`, `if let` and `let … else`, as tests and declarations.

use super::{Class, Expr, Kind, Parser, ReadResult, Span, Token, Type};
use crate::lab::reader::words::{Word, form_named, names_measure, says};

/// The variable that holds what is matched. No text can name it.
const SUBJECT: &str = "matched value";
const PLACES: [&str; 8] = ["0", "1", "2", "3", "4", "5", "6", "7"];

/// What a pattern asks of a value, and the names that it then declares.
#[derive(Clone, Default)]
struct Pattern<'a> {
    tests: Vec<Expr<'a>>,
    bindings: Vec<Expr<'a>>,
}

impl<'a> Pattern<'a> {
    fn test(&self, span: Span) -> Expr<'a> {
        let all = self.tests.iter().cloned().reduce(|all, test| Expr::binary("&&", all, test));
        all.unwrap_or(Kind::Truth(true).at(span))
    }

    /// The declarations, and then `last`.
    fn before(&self, last: Expr<'a>) -> Vec<Expr<'a>> {
        self.bindings.iter().cloned().chain([last]).collect()
    }
}

fn member<'a>(of: &Expr<'a>, name: &'a str, span: Span) -> Expr<'a> {
    Kind::Member(of.clone().into(), name).at(span)
}

impl<'a> Parser<'a> {
    /// Reads a pattern that `subject` may not fit.
    fn refutable(&mut self, subject: &Expr<'a>, found: &mut Pattern<'a>) -> ReadResult<()> {
        self.nested(|parser| {
            parser.accept_all(&["&", "mut", "ref"]);
            let token = parser.peek(0);
            let compared = |op, value| Expr::binary(op, subject.clone(), value);
            match token.text {
                "_" | ".." => drop(parser.take()),
                "(" => {
                    parser.take();
                    let mut places = PLACES.iter();
                    parser.list(")", |parser| {
                        let place = places.next().filter(|_| parser.text() != "..");
                        let place = place.ok_or_else(|| parser.unexpected("a pattern"))?;
                        parser.refutable(&member(subject, place, token.span), found)
                    })?;
                }
                "Some" => {
                    parser.take();
                    found.tests.push(compared("!=", Kind::Nothing.at(token.span)));
                    parser.expect("(")?;
                    parser.refutable(subject, found)?;
                    parser.expect(")")?;
                }
                text if token.class != Class::Name
                    || matches!(text, "true" | "false" | "None")
                    || text.len() > 1
                        && !text.contains(char::is_lowercase)
                        && parser.peek(1).text != "::"
                        && parser.peek(1).text != "(" =>
                {
                    // No operator that binds as loosely as `|` is taken in.
                    found.tests.push(compared("==", parser.operators(14)?));
                }
                text if text.starts_with(char::is_uppercase) || parser.peek(1).text == "::" => {
                    parser.variant(subject, found)?;
                }
                name => {
                    parser.take();
                    found.bindings.push(Expr::declaration(name, subject.clone(), token.span));
                }
            }
            Ok(())
        })
    }

    /// Reads the pattern for a variant's field. A size is read even if its variable is then forgotten.
    fn field(
        &mut self,
        subject: &Expr<'a>,
        name: Token<'a>,
        found: &mut Pattern<'a>,
    ) -> ReadResult<()> {
        let unary =
            |op| Kind::Unary(op, member(subject, name.text, name.span).into()).at(name.span);
        if says(name.text, |word| matches!(word, Word::Radius | Word::Diameter | Word::Side(_))) {
            found.bindings.push(unary("-"));
        }
        // It is bound by reference, so that a change to it reaches the shape.
        self.refutable(&unary("&"), found)
    }

    /// `Shape::Circle(…)` and its like. What a variant holds is taken for members of the subject.
    fn variant(&mut self, subject: &Expr<'a>, found: &mut Pattern<'a>) -> ReadResult<()> {
        let mut name = self.take();
        while self.accept("::") {
            name = self.name()?;
        }
        let (span, has_data) = (name.span, matches!(self.text(), "(" | "{"));
        found.tests.push(match has_data || form_named(name.text).is_some() {
            true => Kind::IsA(subject.clone().into(), Type::named(name.text), None).at(span),
            false => Expr::binary("==", subject.clone(), Kind::Text(name.text).at(span)),
        });
        if self.accept("{") {
            self.list("}", |parser| {
                parser.accept_all(&["mut", "ref"]);
                let name = parser.peek(0);
                if parser.peek(1).text == ":" {
                    parser.go_to(parser.next + 2);
                }
                parser.field(subject, name, found)
            })?;
        } else if has_data {
            let is_alone =
                self.tokens[self.next..self.closers[self.next]].iter().all(|it| it.text != ",");
            self.take();
            self.list(")", |parser| {
                parser.accept_all(&["mut", "ref"]);
                // An item has no name of its own, so it goes by its variable's.
                let name = parser.peek(0);
                match is_alone && !names_measure(name.text) {
                    true => parser.refutable(subject, found),
                    false => parser.field(subject, name, found),
                }
            })?;
        }
        Ok(())
    }

    /// Reads from `let` on, in an `if let` or a `while let`.
    pub(super) fn let_condition(&mut self) -> ReadResult<Expr<'a>> {
        let (span, mut pattern) = (self.take().span, Pattern::default());
        self.refutable(&Kind::Name(SUBJECT).at(span), &mut pattern)?;
        self.expect("=")?;
        let subject = Expr::declaration(SUBJECT, self.expression()?, span);
        let binds = Kind::Sequence(pattern.before(Kind::Truth(true).at(span))).at(span);
        let fits = Expr::binary("&&", pattern.test(span), binds);
        Ok(Kind::Sequence(vec![subject, fits]).at(self.since(span)))
    }

    /// Whether the `let` that comes next has an `else` of its own.
    pub(super) fn at_let_else(&mut self) -> bool {
        let start = self.next;
        while !matches!(self.text(), ";" | "if" | "else" | "}" | "") {
            self.skip();
        }
        let found = self.text() == "else";
        self.next = start;
        found
    }

    pub(super) fn let_else(&mut self) -> ReadResult<Kind<'a>> {
        let fits = self.let_condition()?;
        let span = fits.span;
        self.expect("else")?;
        Ok(Kind::If(Kind::Unary("!", fits.into()).at(span).into(), self.block()?.into(), None))
    }

    fn arm_body(&mut self) -> ReadResult<Expr<'a>> {
        let start = self.peek(0).span;
        let kind = match self.text() {
            "{" => return self.braced_block(),
            "return" | "break" | "continue" => match self.take().text {
                "return" if matches!(self.text(), "," | "}") => Kind::Return(None),
                "return" => Kind::Return(Some(self.expression()?.into())),
                "break" => Kind::Break,
                _ => Kind::Continue,
            },
            _ => return self.expression(),
        };
        Ok(kind.at(self.since(start)))
    }

    /// A `match`, as a chain of `if`s with one for each alternative of each arm.
    pub(super) fn match_expression(&mut self) -> ReadResult<Expr<'a>> {
        let span = self.take().span;
        let value = self.expression()?;
        let (subject, mut arms) = (Kind::Name(SUBJECT).at(value.span), Vec::new());
        self.expect("{")?;
        while !self.accept("}") {
            let mut patterns = Vec::new();
            while self.accept("|") || patterns.is_empty() {
                self.deepen()?;
                let mut pattern = Pattern::default();
                self.refutable(&subject, &mut pattern)?;
                patterns.push(pattern);
            }
            let guard = self.accept("if").then(|| self.expression()).transpose()?;
            self.expect("=>")?;
            let body = self.arm_body()?;
            self.accept(",");
            // Each alternative has a copy of the body, which must not multiply from match to match.
            let text = &self.program.text[body.span.range()];
            if patterns.len() > 1 && text.contains("match") {
                return Err(
                    span.beyond("a `match` in an arm with several patterns cannot be run here")
                );
            }
            arms.extend(patterns.into_iter().map(|it| (it, guard.clone(), body.clone())));
        }
        let mut chain = None;
        for (pattern, guard, body) in arms.into_iter().rev() {
            let (at, mut test) = (body.span, pattern.test(span));
            if let Some(guard) = guard {
                test = Expr::binary("&&", test, Kind::Block(pattern.before(guard)).at(span));
            }
            let body = Kind::Block(pattern.before(body)).at(at);
            chain = Some(match chain {
                // The last arm takes whatever is left. Its test is run to learn the subject's kind.
                None => Kind::Sequence(vec![test, body]).at(at),
                Some(rest) => {
                    Kind::If(test.into(), body.into(), Some(Box::new(rest))).at(self.since(span))
                }
            });
        }
        let whole = [Expr::declaration(SUBJECT, value, span)].into_iter().chain(chain);
        Ok(Kind::Block(whole.collect()).at(self.since(span)))
    }
}
