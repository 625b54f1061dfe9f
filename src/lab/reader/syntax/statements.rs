//! Statements and blocks.

use super::{Expr, Header, Kind, Parser, Purpose, ReadResult, Type};
use crate::lab::reader::Language::{CSharp, Cpp, GdScript, JavaScript, Lua, Python, Rust};

impl<'a> Parser<'a> {
    /// A function's body. Its value is what the function gives if it runs to its end.
    pub(super) fn body(&mut self) -> ReadResult<Expr<'a>> {
        if (self.accept("=>") || self.accept("->")) && self.text() != "{" {
            return self.expression();
        }
        let block = self.block()?;
        if self.language == Lua {
            self.expect("end")?;
        }
        Ok(block)
    }

    /// The statements that a header, an `if` or a loop governs.
    pub(super) fn block(&mut self) -> ReadResult<Expr<'a>> {
        let start = self.peek(0).span;
        let mut statements = Vec::new();
        if self.language == Lua {
            while !matches!(self.text(), "end" | "else" | "elseif" | "") {
                statements.push(self.statement()?);
            }
        } else if self.language.is_indented() {
            let outer = self.line_indent();
            self.expect(":")?;
            let indent = self.peek(0).indent;
            if indent.is_some_and(|indent| indent <= outer) {
                return Err(self.peek(0).span.fault("an indented block is expected here"));
            }
            // With no indent, the block is the rest of the line.
            while !self.at_end() && (self.peek(0).indent == indent || !self.line_ended()) {
                statements.push(self.statement()?);
                if !self.line_ended() && self.tokens[self.next - 1].text != ";" {
                    return Err(self.unexpected("the end of the line"));
                }
            }
            if self.peek(0).indent.is_some_and(|next| next > outer) {
                return Err(self.peek(0).span.fault("this line's indentation fits no block"));
            }
        } else if self.text() == "{" || self.language == Rust {
            return self.braced_block();
        } else {
            statements.push(self.statement()?);
        }
        statements.push(Kind::Nothing.at(start));
        let kind = if self.language == Python { Kind::Sequence } else { Kind::Block };
        Ok(kind(statements).at(self.since(start)))
    }

    /// The indentation of the line that the next token is on.
    pub(super) fn line_indent(&self) -> usize {
        self.tokens[..=self.next].iter().rev().find_map(|token| token.indent).unwrap_or(0)
    }

    pub(super) fn braced_block(&mut self) -> ReadResult<Expr<'a>> {
        let (start, mut statements) = (self.peek(0).span, Vec::new());
        self.expect("{")?;
        while self.text() != "}" && !self.at_end() {
            statements.push(self.statement()?);
        }
        // Only in Rust does a block have a value: its last expression, if no semicolon follows.
        if self.language != Rust || self.tokens[self.next - 1].text == ";" {
            statements.push(Kind::Nothing.at(start));
        }
        self.expect("}")?;
        Ok(Kind::Block(statements).at(self.since(start)))
    }

    pub(super) fn statement(&mut self) -> ReadResult<Expr<'a>> {
        let start = self.next;
        self.whole_statement().or_else(|fault| self.pass_statement(start, fault))
    }

    fn whole_statement(&mut self) -> ReadResult<Expr<'a>> {
        self.nested(|parser| {
            let statement = parser.bare_statement()?;
            let ended = parser.accept(";")
                || parser.peek(0).indent.is_some()
                || matches!(parser.text(), "}" | "else")
                || matches!(parser.tokens[parser.next.saturating_sub(1)].text, "}" | ";");
            if ended || parser.language == Lua {
                Ok(statement)
            } else {
                Err(parser.unexpected("an operator, or the end of the statement"))
            }
        })
    }

    fn bare_statement(&mut self) -> ReadResult<Expr<'a>> {
        let (token, language) = (self.peek(0), self.language);
        let is_keyword = !matches!(self.peek(1).text, "=" | ".");
        let kind = match token.text {
            ";" => Kind::Nothing,
            "{" if !language.is_indented() => return self.braced_block(),
            "if" => return self.conditional_statement(),
            "for" | "foreach" | "while" => return self.repetition(),
            "do" if language == Lua => {
                self.take();
                return self.body();
            }
            "switch" if language.is_c_like() || language == JavaScript => return self.switch(),
            "try" if is_keyword && language != Lua => return self.try_statement(),
            "match" if language == Rust => return self.operand(),
            "let" if language == Rust && self.at_let_else() => self.let_else()?,
            "match" | "do" | "goto" | "repeat" | "loop" | "with" if is_keyword => {
                return Err(token.span.beyond(format!("`{}` cannot be run here", token.text)));
            }
            "return" => {
                self.take();
                let own_line = self.peek(0).indent.is_some() && language == JavaScript;
                let bare = matches!(self.text(), ";" | "}" | "end" | "else" | "elseif" | "");
                let has_value = !(bare || own_line || self.line_ended());
                Kind::Return(has_value.then(|| self.tuple().map(Box::new)).transpose()?)
            }
            "break" | "continue" => {
                if self.take().text == "break" {
                    Kind::Break
                } else {
                    Kind::Continue
                }
            }
            "std" | "cout" | "cerr"
                if language.is_c_or_cpp()
                    && [0, 2].iter().any(|&at| matches!(self.peek(at).text, "cout" | "cerr")) =>
            {
                while !matches!(self.text(), ";" | "") {
                    self.skip();
                }
                Kind::Nothing
            }
            "throw" | "raise" | "pass" | "assert" | "using" | "use" | "import" | "from"
            | "global"
                if is_keyword && language != Lua =>
            {
                self.skip();
                while self.text() != ";" && self.text() != "}" && self.peek(0).indent.is_none() {
                    self.skip();
                }
                if matches!(token.text, "throw" | "raise") { Kind::Throw } else { Kind::Nothing }
            }
            _ => return self.simple_statement(),
        };
        Ok(kind.at(self.since(token.span)))
    }

    /// A declaration, an assignment or a call.
    pub(super) fn simple_statement(&mut self) -> ReadResult<Expr<'a>> {
        if let Some(declaration) =
            self.local_function()?.map_or_else(|| self.declaration(), |found| Ok(Some(found)))?
        {
            return Ok(declaration);
        }
        let start = self.peek(0).span;
        if !matches!(self.language, Python | GdScript | Lua) {
            let mut parts = vec![self.expression()?];
            while self.accept(",") {
                parts.push(self.expression()?);
            }
            return Ok(if parts.len() == 1 {
                parts.remove(0)
            } else {
                Kind::Sequence(parts).at(self.since(start))
            });
        }
        let target = self.tuple()?;
        if self.language == Python && self.accept(":") {
            self.annotation()?;
        }
        self.assignment(target, Self::simple_statement)
    }

    /// A named function inside another.
    fn local_function(&mut self) -> ReadResult<Option<Expr<'a>>> {
        let found = self.attempt(|parser| {
            let mut returns = Type::default();
            parser.accept("local");
            if parser.language == CSharp {
                returns = parser.leading_type()?;
            } else if !["function", "def", "fn"].contains(&parser.take().text) {
                return None;
            }
            let name = parser.name().ok().filter(|_| parser.text() == "(")?;
            matches!(parser.after_brackets().text, "{" | "=>")
                .then_some(())
                .or((parser.language != CSharp).then_some(()))?;
            Some(Header {
                name: name.text,
                span: name.span,
                purpose: Purpose::Local,
                returns,
                ..Header::default()
            })
        });
        let Some(mut header) = found else { return Ok(None) };
        self.parameters(&mut header)?;
        let (from, name, span) = (self.next, header.name, header.span);
        let body = self.body()?;
        let closure = Kind::Lambda(self.define(header, Ok(body), from)).at(span);
        Ok(Some(Expr::declaration(name, closure, span)))
    }

    /// Reads the keyword or the type that starts a declaration, if one comes next.
    pub(super) fn declaration_start(&mut self) -> Option<Type<'a>> {
        self.attempt(|parser| {
            if !parser.language.is_c_like() {
                let word = parser.take().text;
                let ty = Type { constant: word == "const", ..Type::default() };
                let keywords =
                    if parser.language == Lua { &["local"][..] } else { &["let", "const", "var"] };
                return (keywords.contains(&word) && parser.language != Python).then_some(ty);
            }
            let ty = parser.leading_type()?;
            let unpacks = matches!((ty.name, parser.text()), ("auto", "[") | ("var", "("));
            let follows = ["=", ";", ",", "(", "{", "[", ":", "in", "=>"];
            (unpacks || parser.at_name(0) && follows.contains(&parser.peek(1).text)).then_some(ty)
        })
    }

    /// What a declared name is given: `= value`, or in C++ `(…)` or `{…}`.
    pub(super) fn initialiser(&mut self, ty: &mut Type<'a>) -> ReadResult<Option<Expr<'a>>> {
        let start = self.peek(0).span;
        while self.text() == "[" {
            ty.list = true;
            self.skip();
        }
        let inferred = self.text() == ":=" || self.text() == ":" && self.peek(1).text == "=";
        if inferred {
            ty.name = "auto";
            self.accept(":");
        } else if self.accept(":") {
            *ty = Type { constant: ty.constant, ..self.annotation()? };
        }
        let kind = match self.text() {
            "=" | ":=" => {
                self.take();
                return if self.language == Lua { self.tuple() } else { self.expression() }
                    .map(Some);
            }
            "{" if self.language.is_c_or_cpp() => Kind::Record(*ty, self.braced_items()?),
            "(" if self.language.is_c_or_cpp() => {
                self.take();
                Kind::New(*ty, self.list(")", Self::argument)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(kind.at(self.since(start))))
    }

    fn declaration(&mut self) -> ReadResult<Option<Expr<'a>>> {
        let (start, hoisted) =
            (self.peek(0).span, self.language == JavaScript && self.text() == "var");
        let Some(mut ty) = self.declaration_start() else { return Ok(None) };
        let mut declared = Vec::new();
        loop {
            let mut pattern = self.pattern()?;
            if self.language == Lua && self.text() == "," {
                pattern = self.more_names(pattern)?;
            }
            let mut own = ty;
            let value = self.initialiser(&mut own)?.map(Box::new);
            let span = self.since(pattern.span);
            declared
                .push(Kind::Declare { pattern: pattern.into(), ty: own, value, hoisted }.at(span));
            if !self.accept(",") {
                return Ok(Some(Kind::Sequence(declared).at(self.since(start))));
            }
            ty.passing = <_>::default();
            self.type_suffixes(&mut ty);
        }
    }

    /// The pattern `first, second, …`.
    pub(super) fn more_names(&mut self, first: Expr<'a>) -> ReadResult<Expr<'a>> {
        let (start, mut names) = (first.span, vec![first]);
        while self.accept(",") {
            names.push(self.pattern()?);
        }
        Ok(if names.len() == 1 { names.remove(0) } else { Kind::list(names).at(self.since(start)) })
    }

    pub(super) fn condition(&mut self) -> ReadResult<Expr<'a>> {
        if self.language == Rust && self.text() == "let" {
            return self.let_condition();
        }
        if !self.language.is_c_like() && self.language != JavaScript {
            return self.expression();
        }
        self.accept("constexpr");
        self.expect("(")?;
        let mut parts = Vec::new();
        // C++ may declare a variable here, and test that or something after it.
        let start = self.next;
        let declares =
            self.language == Cpp && self.declaration_start().is_some() && self.peek(1).text == "=";
        let name = Kind::Name(self.text()).at(self.peek(0).span);
        self.next = start;
        if declares {
            parts.extend(self.declaration()?);
        }
        parts.push(if declares && !self.accept(";") { name } else { self.expression()? });
        self.expect(")")?;
        let span = self.since(self.tokens[start].span);
        Ok(if declares { Kind::Sequence(parts).at(span) } else { parts.remove(0) })
    }

    /// Reads from `if`, `elif` or `elseif` on.
    pub(super) fn conditional_statement(&mut self) -> ReadResult<Expr<'a>> {
        self.deepen()?;
        let token = self.take();
        let test = self.condition()?;
        if self.language == Lua {
            self.expect("then")?;
        }
        let then = self.block()?;
        let is_mine = !self.language.is_indented() || self.peek(0).indent == token.indent;
        let otherwise = match self.text() {
            "elif" | "elseif" if is_mine => Some(self.conditional_statement()?),
            "else" if is_mine => {
                self.take();
                Some(match self.language {
                    Lua => self.body()?,
                    Rust if self.text() == "if" => self.conditional_statement()?,
                    _ => self.block()?,
                })
            }
            _ if self.language == Lua => self.expect("end").map(|()| None)?,
            _ => None,
        };
        Ok(Kind::If(test.into(), then.into(), otherwise.map(Box::new)).at(self.since(token.span)))
    }
}
