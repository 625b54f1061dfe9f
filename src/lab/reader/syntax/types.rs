//! Types, patterns and lists of parameters.

use super::{Class, Expr, Header, Kind, Parameter, Parser, ReadResult, Type};
use crate::lab::reader::words::is_among;
use crate::lab::reader::{Language, Passing, Scalar};

const QUALIFIERS: [&str; 16] = [
    "const",
    "constexpr",
    "final",
    "static",
    "volatile",
    "register",
    "struct",
    "enum",
    "typename",
    "readonly",
    "ref",
    "out",
    "in",
    "this",
    "params",
    "restrict",
];
/// Words that start a statement or an expression, and never a type.
const RESERVED: [&str; 14] = [
    "return", "else", "if", "for", "while", "do", "new", "throw", "case", "switch", "delete",
    "goto", "operator", "await",
];
/// The most tokens in a type's angle brackets. It bounds the cost of finding that `<` compares.
const LONGEST_GENERICS: usize = 40;

/// The kind of number that a type's name stands for.
pub fn builtin_scalar(name: &str, language: Language) -> Option<Scalar> {
    Some(match name {
        "bool" | "boolean" | "Boolean" | "_Bool" | "BOOL" | "SDL_bool" => Scalar::Bool,
        "float" | "int" | "number" if language.has_only_doubles() => Scalar::F64,
        "float" if language == Language::GdScript => Scalar::F64,
        "int" if language == Language::GdScript => Scalar::Long,
        "float" | "f32" | "Float" | "Single" | "GLfloat" | "float32" | "real_t" => Scalar::F32,
        "double" | "f64" | "Double" | "GLdouble" | "float64" | "qreal" => Scalar::F64,
        "byte" if language == Language::Java => Scalar::I8,
        _ if name.len() < 2 => return None,
        _ => return INTEGERS.iter().find(|row| is_among(name, row.1)).map(|row| row.0),
    })
}

const INTEGERS: [(Scalar, &str); 7] = [
    (Scalar::I8, "i8 s8 int8_t int8 Sint8 sbyte"),
    (Scalar::U8, "u8 uint8_t uint8 Uint8 byte"),
    (Scalar::I16, "short i16 s16 int16_t int16 Sint16 Int16"),
    (Scalar::U16, "u16 uint16_t uint16 Uint16 UInt16 ushort"),
    (Scalar::Int, "int i32 s32 int32_t int32 Integer Int32 Sint32"),
    (Scalar::U32, "u32 uint32_t uint32 Uint32 UInt32 uint"),
    (
        Scalar::Long,
        "long i64 isize int64_t int64 Long Int64 size_t usize ulong u64 uint64_t Uint64",
    ),
];

/// Whether this is an unsigned type of 64 bits, which no `f64` can follow below zero.
fn is_unsigned(name: &str) -> bool {
    is_among(name, "size_t usize ulong u64 uint64_t Uint64")
}

impl<'a> Parser<'a> {
    /// Passes over `<…>`, and gives the first type in it.
    pub(super) fn generics(&mut self) -> Option<&'a str> {
        self.attempt(|parser| {
            parser.accept("<").then_some(())?;
            let (mut depth, mut first) = (1, "");
            for _ in 0..LONGEST_GENERICS {
                // As in TypeScript's `Readonly<{ x: number }>`.
                if parser.language == Language::JavaScript && parser.text() == "{" {
                    parser.skip();
                }
                let token = parser.take();
                match token.text {
                    "<" => depth += 1,
                    ">" if depth == 1 => return Some(first),
                    ">" => depth -= 1,
                    "," | "::" | "." | "*" | "&" | "[" | "]" | "?" | ":" | "=" => {}
                    "+" | "(" | ")" if parser.language == Language::Rust => {}
                    _ if !matches!(token.class, Class::Name | Class::Number) => return None,
                    name if first.is_empty() && parser.text() != "::" => first = name,
                    _ => {}
                }
            }
            None
        })
    }

    /// A type's name with its namespaces and its generics.
    pub(super) fn type_name(&mut self, ty: &mut Type<'a>) -> Option<()> {
        ty.name = self.name().ok().filter(|token| !RESERVED.contains(&token.text))?.text;
        loop {
            ty.element = self.generics().unwrap_or(ty.element);
            if !matches!(self.text(), "::" | ".") || !self.at_name(1) {
                ty.unsigned |= is_unsigned(ty.name);
                return Some(());
            }
            self.take();
            match self.take().text {
                // As in Java's `Point2D.Float`.
                element @ ("Float" | "Double") => ty.element = element,
                name => ty.name = name,
            }
        }
    }

    /// A type that stands before a name, as in C.
    pub(super) fn leading_type(&mut self) -> Option<Type<'a>> {
        self.attempt(|parser| {
            let words = parser.accept_all(&QUALIFIERS);
            let has = |any: &[&str]| words.iter().any(|word| any.contains(word));
            let mut ty =
                Type { constant: has(&["const", "constexpr", "final"]), ..Type::default() };
            if has(&["ref", "out"]) {
                ty.passing =
                    if has(&["out"]) { Passing::Pointer } else { Passing::MutableReference };
            }
            let sizes = parser.accept_all(&["unsigned", "signed", "long", "short", "int", "char"]);
            if !sizes.is_empty() {
                ty.unsigned = sizes.contains(&"unsigned");
                let widths = [
                    ("long", "long", "long"),
                    ("short", "short", "uint16_t"),
                    ("char", "int8_t", "uint8_t"),
                ];
                let found = widths.into_iter().find(|width| sizes.contains(&width.0));
                let (_, signed, unsigned) = found.unwrap_or(("", "int", "uint32_t"));
                ty.name = if ty.unsigned { unsigned } else { signed };
                if parser.accept("double") {
                    ty.name = "long double";
                }
            } else if parser.text() == "("
                && parser.language == Language::CSharp
                && parser.at_name(1)
            {
                // A tuple.
                let close = parser.closers[parser.next];
                let inside = &parser.tokens[parser.next + 1..close.max(parser.next + 1)];
                let plain =
                    inside.iter().all(|token| token.class == Class::Name || token.text == ",");
                (plain && inside.iter().any(|token| token.text == ",")).then(|| parser.skip())?;
            } else {
                parser.type_name(&mut ty)?;
            }
            parser.type_suffixes(&mut ty);
            Some(ty)
        })
    }

    pub(super) fn type_suffixes(&mut self, ty: &mut Type<'a>) {
        loop {
            match (self.text(), self.peek(1).text) {
                ("const" | "restrict", _) => ty.constant = true,
                ("*", _) if self.language.is_c_or_cpp() => ty.passing = Passing::Pointer,
                ("&" | "&&", _) if self.language.is_c_or_cpp() => {
                    ty.passing =
                        if ty.constant { Passing::Reference } else { Passing::MutableReference };
                }
                ("?", _) if self.language == Language::CSharp && self.peek(2).text != ":" => {}
                ("[", "]") => ty.list = true,
                _ => return,
            }
            self.skip();
        }
    }

    /// A type that stands after a colon or an arrow.
    pub(super) fn annotation(&mut self) -> ReadResult<Type<'a>> {
        self.nested(|parser| {
            let mut ty = Type::default();
            if parser.accept("&") {
                let mutable = parser.accept("mut");
                ty.passing = if mutable { Passing::MutableReference } else { Passing::Reference };
            }
            parser.accept_all(&["impl", "dyn", "readonly"]);
            match (parser.text(), parser.peek(0).class) {
                ("[", _) if parser.at_name(1) => {
                    (ty.name, ty.list) = (parser.peek(1).text, true);
                    parser.skip();
                }
                ("(" | "[" | "{", _) => parser.skip(),
                (quoted, Class::Text) => {
                    ty.name = quoted.trim_matches(['"', '\'']);
                    parser.take();
                }
                _ => parser.type_name(&mut ty).ok_or_else(|| parser.unexpected("a type"))?,
            }
            while parser.text() == "[" && parser.peek(0).indent.is_none() {
                ty.list |= parser.peek(1).text == "]";
                ty.element = if ty.list { ty.element } else { parser.peek(1).text };
                parser.skip();
            }
            // TypeScript's and Python's unions, which Rust's closures must not be taken for.
            if parser.language != Language::Rust && parser.accept_all(&["|", "&"]).len() == 1 {
                let other = parser.annotation()?;
                if builtin_scalar(ty.name, parser.language).is_some() {
                    ty = Type { element: other.name, ..Type::default() };
                }
            }
            Ok(ty)
        })
    }

    /// A name, or brackets that take a value apart.
    pub(super) fn pattern(&mut self) -> ReadResult<Expr<'a>> {
        self.nested(|parser| {
            parser.accept_all(&["&", "mut", "ref"]);
            let start = parser.peek(0).span;
            let capital = parser.text().starts_with(char::is_uppercase);
            if parser.language == Language::Rust
                && capital
                && matches!(parser.peek(1).text, "{" | "(")
            {
                parser.take();
            }
            let close = match parser.text() {
                "(" => ")",
                "[" => "]",
                "{" => "}",
                _ => return parser.name().map(|name| Kind::Name(name.text).at(name.span)),
            };
            parser.take();
            let items = parser.list(close, |parser| match (close, parser.peek(1).text) {
                _ if parser.accept("..") => Ok(None),
                ("}", ":") => {
                    let field = parser.take().text;
                    parser.take();
                    Ok(Some((Some(field), parser.pattern()?)))
                }
                ("}", _) => parser.pattern().map(|name| Some((name.last_name(), name))),
                _ => Ok(Some((None, parser.pattern()?))),
            })?;
            Ok(Kind::Record(Type::default(), items.into_iter().flatten().collect())
                .at(parser.since(start)))
        })
    }

    pub(super) fn parameter(&mut self) -> ReadResult<Parameter<'a>> {
        let mut ty = Type::default();
        let is_bare = matches!(self.peek(1).text, "," | ")");
        if self.language.is_c_like() && !is_bare {
            ty = self.leading_type().ok_or_else(|| self.unexpected("a type"))?;
        } else if self.text() == "&" {
            ty.passing = Passing::Reference;
        }
        if self.at_name(1) {
            self.accept_all(&["public", "private", "protected", "readonly"]);
        }
        let pattern = self.pattern()?;
        while self.text() == "[" {
            ty.list = true;
            self.skip();
        }
        self.accept("?");
        if self.accept(":") {
            ty = self.annotation()?;
        }
        let has_default = self.accept("=") || self.accept(":=");
        Ok(Parameter { pattern, ty, default: has_default.then(|| self.expression()).transpose()? })
    }

    /// Reads `(…)` and a type after it into a header.
    pub(super) fn parameters(&mut self, header: &mut Header<'a>) -> ReadResult<()> {
        self.generics();
        self.expect("(")?;
        self.attempt(|parser| (parser.accept("void") && parser.text() == ")").then_some(()));
        // Python's `*`, `/`, `*args` and `**options` hold no shape.
        let all = self.list(")", |parser| {
            if matches!(parser.text(), "*" | "/" | "**") {
                while !matches!(parser.text(), "," | ")" | "") {
                    parser.skip();
                }
                Ok(None)
            } else {
                parser.parameter().map(Some)
            }
        })?;
        header.parameters = all.into_iter().flatten().collect();
        let first = header.parameters.first().and_then(|first| first.pattern.last_name());
        let is_method =
            self.language == Language::Python && header.owner.is_some() && !header.is_static;
        if first.is_some() && (is_method || first == Some("self") && !self.language.is_c_like()) {
            header.parameters.remove(0);
            header.receiver = first;
        }
        self.accept_all(&["const", "noexcept", "override", "final", "mutable"]);
        if self.accept("throws") {
            self.leading_type();
        }
        if self.language.is_c_like() && self.accept("->") {
            header.returns = self.leading_type().unwrap_or_default();
        } else if self.accept("->") || self.language == Language::JavaScript && self.accept(":") {
            header.returns = self.annotation()?;
        }
        Ok(())
    }
}
