//! Operators, by each language's own precedence.

use super::{Class, Expr, Kind, Parser, Purpose, RESULTS, ReadResult, Span, Type, builtin_scalar};
use crate::lab::reader::Language::{self, CSharp, GdScript, JavaScript, Lua, Python, Rust};

/// How tightly operators bind. Those between are numbered in [`infix`].
const NOT: u8 = 5;
const COMPARISON: u8 = 10;
const PREFIX: u8 = 17;

/// An infix operator in C's spelling, and how tightly it binds.
fn infix(text: &str, language: Language) -> Option<(&str, u8)> {
    let wordy = matches!(language, Python | GdScript | Lua);
    let like_c = language.is_c_like() || language == JavaScript;
    let bits = if like_c { 6 } else { 11 };
    let equality = if like_c { 9 } else { COMPARISON };
    Some(match text {
        "??" => (text, 2),
        "||" => (text, 3),
        "or" if wordy || language.is_c_or_cpp() => ("||", 3),
        "&&" => (text, 4),
        "and" if wordy || language.is_c_or_cpp() => ("&&", 4),
        "^" if language == Lua => ("**", PREFIX + 1),
        "|" => (text, bits),
        "^" => (text, bits + 1),
        "&" => (text, bits + 2),
        "==" | "===" => ("==", equality),
        "is" if matches!(language, Python | CSharp) => ("==", equality),
        "!=" | "!==" | "~=" => ("!=", equality),
        "<" | "<=" | ">" | ">=" => (text, COMPARISON),
        "in" if language.is_indented() => (text, COMPARISON),
        "<<" | ">>" => (text, 14),
        ".." if language == Lua => (text, 14),
        "+" | "-" => (text, 15),
        "*" | "/" | "%" | "//" => (text, 16),
        "@" if language == Python => (text, 16),
        "**" => (text, PREFIX + 1),
        _ => return None,
    })
}

fn is_comparison(op: &str) -> bool {
    matches!(op, "<" | "<=" | ">" | ">=" | "==" | "!=")
}

/// `target += 1` for `++`.
fn increment<'a>(op: &'a str, target: Expr<'a>, span: Span) -> Expr<'a> {
    let one = Kind::Number("1", span).at(span);
    Kind::Assign(Some(&op[1..]), target.into(), one.into()).at(span)
}

impl<'a> Parser<'a> {
    /// An expression, which may be an assignment where the language allows that.
    pub(super) fn expression(&mut self) -> ReadResult<Expr<'a>> {
        self.nested(|parser| {
            let target = parser.conditional()?;
            let in_statement = matches!(parser.language, Python | GdScript | Lua);
            if in_statement && !(parser.language == Python && parser.text() == ":=") {
                Ok(target)
            } else {
                parser.assignment(target, Self::expression)
            }
        })
    }

    /// An assignment to `target` if one follows, and otherwise `target` itself.
    pub(super) fn assignment(
        &mut self,
        target: Expr<'a>,
        read_value: fn(&mut Self) -> ReadResult<Expr<'a>>,
    ) -> ReadResult<Expr<'a>> {
        let op = match self.text() {
            "=" | ":=" => None,
            op @ ("+=" | "-=" | "*=" | "/=" | "%=" | "|=" | "&=" | "**=" | "//=") => {
                op.strip_suffix('=')
            }
            _ => return Ok(target),
        };
        self.take();
        let value = self.nested(read_value)?;
        // A method that a JavaScript constructor gives to its object.
        if let (Kind::Member(object, name), Kind::Lambda(index)) = (&target.kind, &value.kind)
            && object.last_name() == Some("this")
        {
            let header = &mut self.program.routines[*index].header;
            (header.name, header.span, header.purpose) = (name, target.span, Purpose::Plain);
        }
        let span = target.span.to(value.span);
        Ok(Kind::Assign(op, target.into(), value.into()).at(span))
    }

    /// Expressions parted by commas, which make a tuple.
    pub(super) fn tuple(&mut self) -> ReadResult<Expr<'a>> {
        let first = self.expression()?;
        if self.text() != "," {
            return Ok(first);
        }
        let (start, mut items) = (first.span, vec![first]);
        while self.accept(",") {
            items.push(self.expression()?);
        }
        let ty = Type::named(if self.language == Lua { RESULTS } else { "" });
        Ok(Kind::Record(ty, items.into_iter().map(|item| (None, item)).collect())
            .at(self.since(start)))
    }

    fn conditional(&mut self) -> ReadResult<Expr<'a>> {
        let first = self.operators(0)?;
        let start = first.span;
        let kind = if self.language.is_indented() && !self.line_ended() && self.accept("if") {
            let test = self.operators(0)?;
            self.expect("else")?;
            Kind::If(test.into(), first.into(), Some(self.expression()?.into()))
        } else if self.accept("?") {
            let then = self.expression()?;
            self.expect(":")?;
            Kind::If(first.into(), then.into(), Some(self.expression()?.into()))
        } else if self.language == Rust && matches!(self.text(), ".." | "..=") {
            let inclusive = self.take().text == "..=";
            Kind::Range { from: first.into(), to: self.operators(0)?.into(), inclusive }
        } else {
            return Ok(first);
        };
        Ok(kind.at(self.since(start)))
    }

    /// The operator that comes next, with how tightly it binds and how many tokens it has.
    fn operator(&self) -> Option<(&'a str, u8, usize)> {
        let [first, second] = [self.peek(0), self.peek(1)];
        let (text, tokens) = match (first.text, second.text) {
            ("<", "<") if first.home.end == second.home.start => ("<<", 2),
            (">", ">") if first.home.end == second.home.start => (">>", 2),
            ("is", "not") => ("!=", 2),
            (text, _) => (text, 1),
        };
        let (op, strength) = infix(text, self.language).filter(|_| !self.line_ended())?;
        Some((op, strength, tokens))
    }

    pub(super) fn operators(&mut self, weakest: u8) -> ReadResult<Expr<'a>> {
        self.nested(|parser| {
            let mut left = parser.prefix()?;
            // The right side of the last comparison, which Python's `a < b < c` compares again.
            let mut compared: Option<Expr> = None;
            loop {
                if weakest <= PREFIX
                    && matches!(parser.language, Rust | JavaScript | GdScript | CSharp)
                    && parser.accept("as")
                {
                    parser.deepen()?;
                    let (ty, start) = (parser.cast_type()?, left.span);
                    left = Kind::Cast(ty, left.into()).at(parser.since(start));
                    continue;
                }
                if weakest <= COMPARISON && parser.at_type_test() {
                    parser.deepen()?;
                    left = parser.type_test(left)?;
                    continue;
                }
                let Some((op, strength, tokens)) = parser.operator().filter(|op| op.1 >= weakest)
                else {
                    return Ok(left);
                };
                parser.deepen()?;
                parser.go_to(parser.next + tokens);
                let right = parser.operators(if op == "**" { strength } else { strength + 1 })?;
                let chains = parser.language == Python && is_comparison(op);
                let goes_on = chains && parser.operator().is_some_and(|next| is_comparison(next.0));
                if goes_on && parser.program.text[right.span.range()].contains(['<', '>', '=']) {
                    return Err(right
                        .span
                        .beyond("a comparison within a chain of them cannot be run here"));
                }
                left = match std::mem::replace(&mut compared, goes_on.then(|| right.clone())) {
                    Some(middle) => Expr::binary("&&", left, Expr::binary(op, middle, right)),
                    None => Expr::binary(op, left, right),
                };
            }
        })
    }

    /// Whether `instanceof` comes next, or an `is` that a type follows.
    fn at_type_test(&self) -> bool {
        let named = self.peek(1 + usize::from(self.peek(1).text == "not"));
        let has_is = matches!(self.language, CSharp | GdScript);
        self.text() == "instanceof"
            || self.text() == "is" && has_is && named.class == Class::Name && named.text != "null"
    }

    fn type_test(&mut self, value: Expr<'a>) -> ReadResult<Expr<'a>> {
        self.take();
        let (is_negated, start, mut ty) = (self.accept("not"), value.span, Type::default());
        self.type_name(&mut ty).ok_or_else(|| self.unexpected("a type"))?;
        let binds =
            self.language.is_c_like() && self.at_name(0) && !matches!(self.text(), "and" | "or");
        let name = binds.then(|| self.pattern().map(Box::new)).transpose()?;
        let test = Kind::IsA(value.into(), ty, name).at(self.since(start));
        Ok(if is_negated { Kind::Unary("!", test.into()).at(self.since(start)) } else { test })
    }

    /// In Rust's `a as f32 < b`, the `<` opens no generics.
    fn cast_type(&mut self) -> ReadResult<Type<'a>> {
        match builtin_scalar(self.text(), self.language) {
            Some(_) => Ok(Type::named(self.take().text)),
            None => self.annotation(),
        }
    }

    /// Reads `(float)` if a cast comes next.
    fn cast(&mut self) -> Option<Type<'a>> {
        self.attempt(|parser| {
            (parser.language.is_c_like() && parser.accept("(")).then_some(())?;
            let ty = parser.leading_type().filter(|_| parser.accept(")"))?;
            let next = parser.peek(0);
            let is_scalar = ty.name == "long double"
                || builtin_scalar(parser.program.resolved(ty).name, parser.language).is_some();
            let is_operand = matches!(next.class, Class::Name | Class::Number)
                && infix(next.text, parser.language).is_none()
                || matches!(next.text, "(" | "{");
            (is_scalar || is_operand).then_some(ty)
        })
    }

    fn prefix(&mut self) -> ReadResult<Expr<'a>> {
        let (token, language) = (self.peek(0), self.language);
        if let Some(ty) = self.cast() {
            let operand = self.operators(PREFIX + 1)?;
            return Ok(Kind::Cast(ty, operand.into()).at(self.since(token.span)));
        }
        // Compilers to JavaScript write `undefined` so.
        if language == JavaScript && token.text == "void" && self.peek(1).text == "0" {
            self.go_to(self.next + 2);
            return Ok(Kind::Nothing.at(self.since(token.span)));
        }
        if language == JavaScript && self.accept("typeof") {
            let (name, operand) =
                (Kind::Name("typeof").at(token.span), self.operators(PREFIX + 1)?);
            return Ok(Kind::Call(name.into(), vec![(None, operand)]).at(self.since(token.span)));
        }
        let (op, strength) = match token.text {
            "not" | "!" if language.is_indented() => ("!", NOT),
            "not" if language == Lua || language.is_c_or_cpp() => ("!", PREFIX + 1),
            "ref" | "out" | "in" if language == CSharp && self.at_name(1) => {
                (token.text, PREFIX + 1)
            }
            "-" | "+" | "!" | "*" | "&" | "#" | "..." | "++" | "--" | "~" => {
                (token.text, PREFIX + 1)
            }
            _ => return self.postfix(),
        };
        self.take();
        if op == "&" {
            self.accept("mut");
        } else if op == "out" && self.at_name(1) {
            self.take();
        }
        let operand = self.operators(strength)?;
        let span = token.span.to(operand.span);
        Ok(match op {
            "++" | "--" => increment(op, operand, span),
            _ => Kind::Unary(op, operand.into()).at(span),
        })
    }

    fn postfix(&mut self) -> ReadResult<Expr<'a>> {
        let (mut value, language) = (self.operand()?, self.language);
        while !self.line_ended() {
            let (start, token, next) = (value.span, self.peek(0), self.peek(1));
            let member = match token.text {
                "." => true,
                "->" => language.is_c_or_cpp(),
                ":" => language == Lua && self.peek(2).text == "(",
                _ => false,
            };
            // `a?.b`, and TypeScript's `a!`.
            let optional = token.text == "?" && next.text == "." && language != Rust;
            if optional || token.text == "!" && language == JavaScript && token.indent.is_none() {
                self.take();
                continue;
            }
            let kind = match token.text {
                _ if member => {
                    self.take();
                    Kind::Member(value.into(), self.name()?.text)
                }
                "::" => {
                    self.take();
                    match self.generics() {
                        Some(element) => Kind::Generic(value.into(), Type::named(element)),
                        None => Kind::Scoped(value.into(), self.name()?.text),
                    }
                }
                "(" => {
                    self.take();
                    Kind::Call(value.into(), self.list(")", Self::argument)?)
                }
                "[" if let Some(indices) = self.slice() => {
                    let item = |&at| {
                        Kind::Index(value.clone().into(), Kind::Number(at, start).at(start).into())
                            .at(start)
                    };
                    Kind::list(indices.iter().map(item).collect())
                }
                "[" => {
                    self.take();
                    let index = self.expression()?;
                    self.expect("]")?;
                    Kind::Index(value.into(), index.into())
                }
                "++" | "--" if token.indent.is_none() => {
                    self.take();
                    let change = increment(token.text, value.clone(), self.since(start));
                    return Ok(Kind::Before(value.into(), change.into()).at(self.since(start)));
                }
                "<" if let Some(element) = self.generic_arguments(&value) => {
                    Kind::Generic(value.into(), Type::named(element))
                }
                "{" if let Some(name) =
                    value.last_name().filter(|name| self.opens_record(name)) =>
                {
                    Kind::Record(Type::named(name), self.braced_items()?)
                }
                "?" if language == Rust => {
                    let span = self.take().span;
                    let none = Kind::Return(Some(Kind::Nothing.at(span).into())).at(span);
                    Kind::Binary("??", value.into(), none.into())
                }
                _ => break,
            };
            self.deepen()?;
            value = kind.at(self.since(start));
        }
        Ok(value)
    }

    /// Reads Python's `[from:to]` with small literal bounds, and gives its indices.
    fn slice(&mut self) -> Option<&'static [&'static str]> {
        const INDICES: &[&str] = &["0", "1", "2", "3", "4", "5", "6", "7", "8"];
        let is_path = self.language == Python && self.tokens[self.next - 1].class == Class::Name;
        self.attempt(|parser| {
            (is_path && parser.accept("[")).then_some(())?;
            let from = if parser.text() == ":" { 0 } else { parser.take().text.parse().ok()? };
            let to: usize = parser.accept(":").then(|| parser.take().text.parse().ok())??;
            INDICES.get(from..to).filter(|_| parser.accept("]"))
        })
    }

    fn generic_arguments(&mut self, of: &Expr) -> Option<&'a str> {
        of.last_name().filter(|_| self.language.is_c_like())?;
        self.attempt(|parser| {
            parser.generics().filter(|_| matches!(parser.text(), "(" | "::" | "{"))
        })
    }

    /// Whether the brace after this name opens a struct's literal rather than a block.
    fn opens_record(&self, name: &str) -> bool {
        let is_type = name.starts_with(char::is_uppercase);
        match self.peek(2).text {
            _ if self.language != Rust => self.language.is_c_or_cpp(),
            ":" | "," => is_type,
            "}" => is_type && name.contains(char::is_lowercase),
            _ => false,
        }
    }
}
