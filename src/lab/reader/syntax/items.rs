//! Definitions in C, C++, C#, Java and Rust, and what all the languages' definitions share.

use super::{
    Category, Class, Expr, Header, Kind, Parser, Purpose, ReadResult, Token, Type, Variable,
};
use crate::lab::reader::Language::{self, CSharp, Rust};

const MODIFIERS: [&str; 25] = [
    "public",
    "private",
    "protected",
    "internal",
    "static",
    "inline",
    "extern",
    "virtual",
    "override",
    "explicit",
    "friend",
    "abstract",
    "sealed",
    "partial",
    "unsafe",
    "final",
    "readonly",
    "constexpr",
    "synchronized",
    "typedef",
    "default",
    "FORCEINLINE",
    "__forceinline",
    "mutable",
    "strictfp",
];

/// The class or struct whose members are being read.
pub(super) type Owner<'a> = Option<&'a str>;

impl<'a> Parser<'a> {
    /// Reads the definitions before token `end`.
    pub(super) fn items(&mut self, owner: Owner<'a>, end: usize) {
        while self.next < end {
            let start = self.next;
            let read = self.nested(|parser| {
                Ok(match parser.language {
                    Rust => parser.rust_item(owner),
                    Language::JavaScript => parser.javascript_item(owner),
                    Language::Lua => parser.lua_item(),
                    Language::Python | Language::GdScript => parser.indented_item(owner),
                    _ => parser.c_item(owner),
                })
            });
            if !matches!(read, Ok(Some(()))) {
                self.go_to(self.next.max(start + 1));
            }
        }
    }

    /// Reads the definitions in the next braces, if they come before any semicolon.
    pub(super) fn members(&mut self, owner: Owner<'a>) -> Option<()> {
        while !matches!(self.text(), "{" | ";" | "") {
            self.skip();
        }
        let close = self.closers[self.next];
        self.accept("{").then_some(())?;
        self.items(owner, close);
        self.go_to(close + 1);
        Some(())
    }

    /// Reads a function from its parameters on. After a fault, reading goes on past its body.
    pub(super) fn function(&mut self, mut header: Header<'a>) -> Option<()> {
        let (from, indent) = (self.next, self.line_indent());
        let takes_none = header.purpose == Purpose::Property && self.text() != "(";
        let parameters = if takes_none { Ok(()) } else { self.parameters(&mut header) };
        let braced = !self.language.is_indented() && self.language != Language::Lua;
        if braced && parameters.is_err() {
            self.next = from;
            self.skip();
            self.accept_all(&["const", "noexcept", "override"]);
        }
        let mut body = parameters.and_then(|()| self.member_initialisers());
        if matches!(self.text(), "where" | "->" | ":") && braced {
            while !matches!(self.text(), "{" | ";" | "") {
                self.skip();
            }
        }
        if braced && !matches!(self.text(), "{" | "=>") {
            return None;
        }
        let opening = self.next;
        let body = body.as_mut().map_err(|fault| fault.clone()).and_then(|statements| {
            let body = self.body()?;
            let span = body.span;
            statements.push(body);
            Ok(Kind::Sequence(std::mem::take(statements)).at(span))
        });
        if body.is_err() {
            self.next = opening;
            self.skip();
            while !braced && self.peek(0).indent.is_none_or(|next| next > indent) {
                self.take();
            }
        }
        self.define(header, body, opening);
        Some(())
    }

    /// C++'s `: x(x), y(y)`, as assignments.
    fn member_initialisers(&mut self) -> ReadResult<Vec<Expr<'a>>> {
        let mut assignments = Vec::new();
        while self.language.is_c_like() && (self.accept(":") || self.accept(",")) {
            let name = self.name()?;
            let mut value = match self.initialiser(&mut Type::default())? {
                Some(Expr { kind: Kind::New(_, items) | Kind::Record(_, items), .. }) => items,
                _ => {
                    return Err(name
                        .span
                        .beyond("one constructor's call of another cannot be run here"));
                }
            };
            let value = match value.len() {
                1 => value.remove(0).1,
                _ => Kind::Record(Type::default(), value).at(name.span),
            };
            let target = Kind::Member(Kind::Name("this").at(name.span).into(), name.text);
            assignments
                .push(Kind::Assign(None, target.at(name.span).into(), value.into()).at(name.span));
        }
        Ok(assignments)
    }

    /// Reads a variable from after its name.
    pub(super) fn variable(&mut self, name: Token<'a>, owner: Owner<'a>, mut ty: Type<'a>) {
        let value = self.initialiser(&mut ty).transpose();
        self.program.variables.push(Variable {
            name: name.text,
            span: name.span,
            owner,
            ty,
            value,
        });
    }

    fn c_item(&mut self, owner: Owner<'a>) -> Option<()> {
        let modifiers = self.accept_all(&MODIFIERS);
        let has = |word: &str| modifiers.contains(&word);
        match self.text() {
            "[" => self.skip(),
            "@" => self.go_to(self.next + 2),
            "template" => {
                self.take();
                self.generics()?;
            }
            "using" if self.peek(2).text == "=" => {
                let name = self.peek(1).text;
                self.go_to(self.next + 3);
                let meaning = self.leading_type()?;
                self.program.aliases.push((name, meaning));
            }
            "using" | "import" | "package" | "namespace" => {
                while !matches!(self.take().text, ";" | "{" | "") {}
            }
            "class" | "struct" | "record" | "interface" | "enum" | "union" if self.at_class() => {
                return self.c_class(has("typedef"));
            }
            _ if has("typedef") => {
                let meaning = self.leading_type()?;
                let name = self.name().ok()?.text;
                self.program.aliases.push((name, meaning));
            }
            _ => {
                let constant =
                    has("constexpr") || has("static") && (has("final") || has("readonly"));
                return self.c_member(owner, has("static") || has("friend"), constant);
            }
        }
        Some(())
    }

    /// Whether `struct` starts a definition here, rather than naming a type.
    fn at_class(&self) -> bool {
        !self.language.is_c_or_cpp()
            || (1..16).map(|at| self.peek(at).text).find(|text| ["{", "(", ";", "="].contains(text))
                == Some("{")
    }

    fn c_class(&mut self, is_typedef: bool) -> Option<()> {
        let words = self.accept_all(&["class", "struct", "record", "interface", "enum", "union"]);
        let category = match () {
            () if words.contains(&"enum") => Category::Enum,
            () if words.contains(&"struct") || self.language.is_c_or_cpp() => Category::Struct,
            () => Category::Class,
        };
        let mut name = self.attempt(|parser| parser.name().ok()).map_or("", |name| name.text);
        if is_typedef && self.text() == "{" {
            let tag = std::mem::replace(&mut name, self.after_brackets().text);
            self.program.aliases.extend((!tag.is_empty()).then_some((tag, Type::named(name))));
        }
        self.program.types.push((name, category));
        if category == Category::Enum && self.text() == "{" {
            let inside = self.tokens[self.next..self.closers[self.next]].windows(2);
            self.program.variants.extend(
                inside.filter(|pair| matches!(pair[0].text, "{" | ",")).map(|pair| pair[1].text),
            );
        }
        self.generics();
        // A record's parameters are its fields.
        if self.accept("(") {
            for field in self.list(")", Self::parameter).ok()? {
                let (field, span, ty) = (field.pattern.last_name()?, field.pattern.span, field.ty);
                self.program.variables.push(Variable {
                    name: field,
                    span,
                    owner: Some(name),
                    ty,
                    value: None,
                });
            }
        }
        self.members(Some(name))
    }

    /// A function, a property, or some variables.
    fn c_member(&mut self, owner: Owner<'a>, is_static: bool, constant: bool) -> Option<()> {
        let mut returns = self.leading_type()?;
        let mut header =
            Header { owner, is_static: is_static && owner.is_some(), returns, ..Header::default() };
        if self.text() == "(" {
            let name = self.tokens[self.next - 1];
            let qualified = self.next > 2 && self.tokens[self.next - 2].text == "::";
            (owner == Some(name.text) || qualified).then_some(())?;
            (header.name, header.span, header.owner) = (name.text, name.span, Some(name.text));
            return self.function(Header {
                purpose: Purpose::Constructor,
                returns: Type::default(),
                ..header
            });
        }
        // A macro that was not pasted, as in `RLAPI bool …`.
        while self.at_name(0)
            && self.text() != "operator"
            && (self.at_name(1) || matches!(self.peek(1).text, "*" | "&"))
        {
            returns = self.leading_type()?;
            header.returns = returns;
        }
        let mut name = self.name().ok()?;
        while self.language.is_c_or_cpp() && {
            self.generics();
            self.accept("::")
        } {
            header.owner = Some(name.text);
            name = self.name().ok()?;
        }
        if name.text == "operator" {
            name = Some(self.take()).filter(|symbol| symbol.class == Class::Symbol)?;
            header.purpose = Purpose::Operator;
        }
        (header.name, header.span) = (name.text, name.span);
        match self.text() {
            "(" | "<" => return self.function(header),
            "=>" => return self.function(Header { purpose: Purpose::Property, ..header }),
            "{" if self.language == CSharp => {
                let (open, close) = (self.next, self.closers[self.next]);
                let getter = (open..close).find(|&at| self.tokens[at].text == "get")?;
                self.go_to(getter + 1);
                let computed = self.function(Header { purpose: Purpose::Property, ..header });
                self.go_to(close + 1);
                if computed.is_some() {
                    return computed;
                }
            }
            _ => {}
        }
        // A constant that a constructor sets is a field like any other.
        returns.constant |= constant;
        self.variable(name, owner, returns);
        while self.accept(",") {
            self.accept("*");
            let name = self.name().ok()?;
            self.variable(name, owner, returns);
        }
        Some(())
    }

    fn rust_item(&mut self, owner: Owner<'a>) -> Option<()> {
        let keyword = self.take().text;
        match keyword {
            "fn" => {
                let name = self.name().ok()?;
                return self.function(Header {
                    name: name.text,
                    span: name.span,
                    owner,
                    ..Header::default()
                });
            }
            "const" | "static" if self.peek(1).text == ":" => {
                let name = self.take();
                self.variable(name, owner, Type { constant: true, ..Type::default() });
            }
            "type" if self.peek(1).text == "=" && owner.is_none() => {
                let name = self.take().text;
                self.take();
                let meaning = self.annotation().ok()?;
                self.program.aliases.push((name, meaning));
            }
            "impl" | "trait" => {
                self.generics();
                let mut name = self.annotation().ok()?.name;
                if self.accept("for") {
                    name = self.annotation().ok()?.name;
                }
                return self.members(Some(name));
            }
            "enum" => {
                let name = self.name().ok()?.text;
                self.program.types.push((name, Category::Enum));
            }
            "struct" => return self.rust_struct(),
            _ => {}
        }
        Some(())
    }

    fn rust_struct(&mut self) -> Option<()> {
        let name = self.name().ok()?.text;
        self.program.types.push((name, Category::Struct));
        self.generics();
        self.accept("{").then_some(())?;
        let fields = self.list("}", |parser| {
            while matches!(parser.text(), "#" | "[" | "pub" | "(") {
                parser.skip();
            }
            let field = parser.name()?;
            parser.variable(field, Some(name), Type::default());
            Ok(())
        });
        fields.ok().map(drop)
    }
}
