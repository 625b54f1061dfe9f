//! What operators work on: names, literals, records and closures.

use super::{Class, Expr, Header, Item, Kind, Parser, Purpose, ReadResult, Type};
use crate::lab::reader::Language::{CSharp, GdScript, Java, JavaScript, Lua, Python, Rust};

/// The method that a comprehension calls. No text is likely to define it.
const MAPPED: &str = "__map__";

impl<'a> Parser<'a> {
    pub(super) fn operand(&mut self) -> ReadResult<Expr<'a>> {
        let (token, language) = (self.peek(0), self.language);
        if let Some(closure) = self.closure()? {
            return Ok(closure);
        }
        let kind = match token.text {
            "if" if language == Rust => return self.conditional_statement(),
            "{" | "unsafe" if language == Rust => {
                self.accept("unsafe");
                return self.braced_block();
            }
            "match" if language == Rust => return self.nested(Self::match_expression),
            "switch" => {
                while !matches!(self.text(), "{" | "") {
                    self.skip();
                }
                self.skip();
                Kind::Unparsed(token.span.beyond("`switch` cannot be run here; `if` can").into())
            }
            "{" => Kind::Record(Type::default(), self.braced_items()?),
            "[" => {
                self.take();
                let mut items = self.list("]", Self::comprehension)?;
                let is_mapped = |item: &Expr| {
                    language == Python
                        && matches!(&item.kind, Kind::Call(callee, _) if callee.last_name() == Some(MAPPED))
                };
                match items.pop_if(|last| is_mapped(last)) {
                    Some(mapped) => mapped.kind,
                    None => Kind::list(items),
                }
            }
            "(" => {
                self.take();
                let mut items = self.list(")", Self::argument)?;
                match items.len() {
                    1 => items.remove(0).1.kind,
                    _ if language.is_c_or_cpp() || language == JavaScript => {
                        Kind::Sequence(items.into_iter().map(|(_, item)| item).collect())
                    }
                    _ => Kind::Record(Type::default(), items),
                }
            }
            "new" if language.is_c_like() || language == JavaScript => self.construction()?,
            "::" if self.at_name(1) => {
                self.take();
                Kind::Name(self.take().text)
            }
            _ if matches!(token.class, Class::Symbol | Class::End) => {
                return Err(self.unexpected("a name, a number or `(`"));
            }
            _ => return self.word(),
        };
        Ok(kind.at(self.since(token.span)))
    }

    fn word(&mut self) -> ReadResult<Expr<'a>> {
        let token = self.take();
        let next = self.peek(0);
        let kind = match (token.class, token.text) {
            (Class::Number, text) => Kind::Number(text, token.home),
            (Class::Text, text) => Kind::Text(text.trim_matches(['"', '\'', '`'])),
            // A string with a prefix, as in `f"…"`.
            _ if next.class == Class::Text && next.home.start == token.home.end => {
                Kind::Text(self.take().text)
            }
            (_, "true" | "True" | "TRUE" | "SDL_TRUE") => Kind::Truth(true),
            (_, "false" | "False" | "FALSE" | "SDL_FALSE") => Kind::Truth(false),
            (_, "null" | "nil" | "None" | "NULL" | "nullptr" | "undefined") => Kind::Nothing,
            (_, name) if self.language == Rust && next.text == "!" => {
                self.take();
                if name == "vec" {
                    return self.nested(Self::operand);
                }
                self.skip();
                match name {
                    "panic" | "unreachable" | "todo" | "unimplemented" => Kind::Throw,
                    _ => Kind::Call(Kind::Name(name).at(token.span).into(), Vec::new()),
                }
            }
            (_, name) => Kind::Name(name),
        };
        Ok(kind.at(self.since(token.span)))
    }

    /// What follows `new`.
    fn construction(&mut self) -> ReadResult<Kind<'a>> {
        self.take();
        let mut ty = if self.at_name(0) { self.leading_type() } else { None }.unwrap_or_default();
        while self.text() == "[" {
            ty.list = true;
            self.skip();
        }
        let arguments = if self.accept("(") { self.list(")", Self::argument)? } else { Vec::new() };
        Ok(match self.text() {
            "{" if arguments.is_empty() => Kind::Record(ty, self.braced_items()?),
            // C#'s `new Hit(a) { Depth = d }` makes the object, and then sets its members.
            "{" if self.language == CSharp => {
                let span = self.peek(0).span;
                let object = || Box::new(Kind::Name("new object").at(span));
                let made = Expr::declaration("new object", Kind::New(ty, arguments).at(span), span);
                let sets = self.braced_items()?.into_iter().map(|(name, value)| {
                    let member = Kind::Member(object(), name.unwrap_or_default()).at(span);
                    Kind::Assign(None, member.into(), value.into()).at(span)
                });
                Kind::Block([made].into_iter().chain(sets).chain([*object()]).collect())
            }
            _ if ty.list || ty.name.is_empty() => Kind::Record(ty, arguments),
            _ => Kind::New(ty, arguments),
        })
    }

    /// Takes `name` and `mark` if they come next.
    fn label(&mut self, mark: &str) -> Option<&'a str> {
        let class = self.peek(0).class;
        (matches!(class, Class::Name | Class::Text) && self.peek(1).text == mark).then(|| {
            let name = self.take().text.trim_matches(['"', '\'']);
            self.take();
            name
        })
    }

    pub(super) fn argument(&mut self) -> ReadResult<Item<'a>> {
        let name = match self.language {
            Python => self.label("="),
            CSharp => self.label(":"),
            _ => None,
        };
        Ok((name, self.comprehension()?))
    }

    /// An expression, or Python's `value for name in list if test`, which maps a closure over the list.
    fn comprehension(&mut self) -> ReadResult<Expr<'a>> {
        let (from, value) = (self.next, self.expression()?);
        if self.language != Python || !self.accept("for") {
            return Ok(value);
        }
        let first = self.pattern()?;
        let (pattern, start) = (self.more_names(first)?, value.span);
        self.expect("in")?;
        let mut list = self.operators(0)?;
        let test = self.accept("if").then(|| self.operators(0)).transpose()?;
        if matches!(self.text(), "if" | "for") {
            return Err(self
                .peek(0)
                .span
                .beyond("a comprehension of two lists cannot be run here"));
        }
        let span = self.since(start);
        let calls = test.map(|test| ("__filter__", test)).into_iter().chain([(MAPPED, value)]);
        for (method, body) in calls {
            let parameters = vec![pattern.clone().into()];
            let header = Header { span, purpose: Purpose::Local, parameters, ..Header::default() };
            let closure = Kind::Lambda(self.define(header, Ok(body), from)).at(span);
            let callee = Kind::Member(list.into(), method).at(span);
            list = Kind::Call(callee.into(), vec![(None, closure)]).at(span);
        }
        Ok(list)
    }

    pub(super) fn braced_items(&mut self) -> ReadResult<Vec<Item<'a>>> {
        self.expect("{")?;
        self.list("}", |parser| {
            let designated = parser.accept(".");
            let equals = designated || matches!(parser.language, Lua | CSharp | GdScript);
            let colon = if parser.language == Lua { None } else { parser.label(":") };
            let name = colon.or_else(|| parser.label("=").filter(|_| equals));
            let value = parser.expression()?;
            // `{ x, y }` is short for `{ x: x, y: y }`.
            let short = matches!(parser.language, JavaScript | Rust).then(|| value.last_name());
            Ok((name.or(short.flatten()), value))
        })
    }

    /// Whether an arrow function starts here.
    pub(super) fn at_arrow(&self) -> bool {
        let arrow = match self.language {
            JavaScript | CSharp => "=>",
            Java => "->",
            _ => return false,
        };
        if self.text() != "(" {
            return self.at_name(0) && self.peek(1).text == arrow;
        }
        // TypeScript's return type may stand before the arrow.
        let after = self.closers[self.next] + 1 - self.next;
        let ends = |token: &&str| [";", ",", ")", "(", "=", ""].contains(token);
        let mut rest =
            (after..after + 16).map(|at| self.peek(at).text).take_while(|text| !ends(text));
        self.peek(after).text == arrow
            || self.peek(after).text == ":" && rest.any(|text| text == arrow)
    }

    /// Reads a function with no name, if one comes next.
    pub(super) fn closure(&mut self) -> ReadResult<Option<Expr<'a>>> {
        let (token, language) = (self.peek(0), self.language);
        let mut header = Header { span: token.span, purpose: Purpose::Local, ..Header::default() };
        match token.text {
            "function" | "func" if matches!(language, JavaScript | Lua | GdScript) => {
                self.take();
                self.attempt(|parser| parser.name().ok());
                self.parameters(&mut header)?;
            }
            "[" if language.is_c_or_cpp() && self.after_brackets().text == "(" => {
                self.skip();
                self.parameters(&mut header)?;
            }
            "lambda" if language == Python => {
                self.take();
                let names = self.list(":", Self::pattern)?;
                header.parameters = names.into_iter().map(Into::into).collect();
                return self.finish_closure(header, Self::expression);
            }
            "|" | "||" if language == Rust => {
                if self.take().text == "|" {
                    header.parameters = self.list("|", Self::parameter)?;
                }
                if self.accept("->") {
                    header.returns = self.annotation()?;
                }
                return self.finish_closure(header, Self::expression);
            }
            "(" if self.at_arrow() && language == Java => {
                self.take();
                header.parameters = self.list(")", Self::parameter)?;
            }
            "(" if self.at_arrow() => self.parameters(&mut header)?,
            _ if self.at_arrow() => header.parameters.push(self.pattern()?.into()),
            _ => return Ok(None),
        }
        self.finish_closure(header, Self::body)
    }

    fn finish_closure(
        &mut self,
        header: Header<'a>,
        read_body: fn(&mut Self) -> ReadResult<Expr<'a>>,
    ) -> ReadResult<Option<Expr<'a>>> {
        let (from, start) = (self.next, header.span);
        let body = self.nested(read_body)?;
        Ok(Some(Kind::Lambda(self.define(header, Ok(body), from)).at(self.since(start))))
    }
}
