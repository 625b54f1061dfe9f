//! The syntax that all the languages are read into. A statement is an expression with no value.

use std::ops::Range;

use crate::formula::{FormulaError, Precision};
use crate::lab::reader::{Doubt, Language, Passing};

/// Bytes of the text. Unlike a `Range`, it is `Copy`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn of(range: &Range<usize>) -> Self {
        Self { start: range.start, end: range.end }
    }

    /// The least span that covers both.
    pub fn to(self, other: Self) -> Self {
        Self { start: self.start.min(other.start), end: self.end.max(other.end) }
    }

    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn doubt(self, message: impl Into<String>) -> Doubt {
        Doubt { message: message.into(), span: self.range() }
    }

    /// A fault that the user can mend in the text, or by a choice.
    pub fn fault(self, message: impl Into<String>) -> FormulaError {
        FormulaError::new(message, self.range())
    }

    /// A fault in code that may be sound, but that only its own compiler can run.
    pub fn beyond(self, reason: impl AsRef<str>) -> FormulaError {
        let route = "To test the code as it is compiled, use `tangency check -- ./my_test`, \
                     with an `--adapter` in c, csharp, java, javascript, lua, python or rust";
        self.fault(format!("{}. {route}", reason.as_ref()))
    }
}

pub type ReadResult<T> = Result<T, FormulaError>;

/// The type of a list with no brackets in Lua, such as a function's several results.
pub const RESULTS: &str = "several results";

/// A type as written. The name is empty where the text gives none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Type<'a> {
    /// Without its namespace.
    pub name: &'a str,
    /// The first type in its brackets, as in `Vector2<float>`.
    pub element: &'a str,
    pub passing: Passing,
    /// Whether this is an array of what `name` says.
    pub list: bool,
    pub constant: bool,
    pub unsigned: bool,
}

impl<'a> Type<'a> {
    pub fn named(name: &'a str) -> Self {
        Self { name, ..Self::default() }
    }
}

#[derive(Clone, Debug)]
pub struct Expr<'a> {
    pub kind: Kind<'a>,
    pub span: Span,
}

pub type Child<'a> = Box<Expr<'a>>;

/// An argument of a call, or an item of a record, with its name if it is given one.
pub type Item<'a> = (Option<&'a str>, Expr<'a>);

#[derive(Clone, Debug)]
pub enum Kind<'a> {
    /// With where it is written, which for a macro's number is not where it is used.
    Number(&'a str, Span),
    Truth(bool),
    Nothing,
    Text(&'a str),
    Name(&'a str),
    Member(Child<'a>, &'a str),
    /// `a::b`
    Scoped(Child<'a>, &'a str),
    /// `a<T>`
    Generic(Child<'a>, Type<'a>),
    Index(Child<'a>, Child<'a>),
    Call(Child<'a>, Vec<Item<'a>>),
    /// Operators are in C's spelling, with `**` and `//` from Python.
    Unary(&'a str, Child<'a>),
    Binary(&'a str, Child<'a>, Child<'a>),
    Cast(Type<'a>, Child<'a>),
    /// `value instanceof Type`, with the name that it is then given.
    IsA(Child<'a>, Type<'a>, Option<Child<'a>>),
    /// Text that the parser could not take in, and why.
    Unparsed(Box<FormulaError>),
    /// A body, and the handler of whatever it throws.
    Try(Child<'a>, Child<'a>),
    /// A tuple, a list, a table, or a struct's literal.
    Record(Type<'a>, Vec<Item<'a>>),
    /// A call of a constructor.
    New(Type<'a>, Vec<Item<'a>>),
    Range {
        from: Child<'a>,
        to: Child<'a>,
        inclusive: bool,
    },
    /// An index into the program's routines.
    Lambda(usize),
    /// The operator of `+=` and its like, the target, and the value.
    Assign(Option<&'a str>, Child<'a>, Child<'a>),
    /// `i++`: gives the value of the first, after doing the second.
    Before(Child<'a>, Child<'a>),
    /// The pattern is a name or a record of patterns. JavaScript's `var` is hoisted.
    Declare {
        pattern: Child<'a>,
        ty: Type<'a>,
        value: Option<Child<'a>>,
        hoisted: bool,
    },
    /// Gives the value of its last expression.
    Sequence(Vec<Expr<'a>>),
    /// A sequence with variables of its own.
    Block(Vec<Expr<'a>>),
    If(Child<'a>, Child<'a>, Option<Child<'a>>),
    While {
        test: Child<'a>,
        advance: Option<Child<'a>>,
        body: Child<'a>,
    },
    Each {
        pattern: Child<'a>,
        over: Child<'a>,
        body: Child<'a>,
    },
    Return(Option<Child<'a>>),
    Throw,
    Break,
    Continue,
}

impl<'a> Kind<'a> {
    pub fn at(self, span: Span) -> Expr<'a> {
        Expr { kind: self, span }
    }

    pub fn list(items: Vec<Expr<'a>>) -> Self {
        Self::Record(Type::default(), items.into_iter().map(|item| (None, item)).collect())
    }
}

impl<'a> Expr<'a> {
    pub fn binary(op: &'a str, left: Self, right: Self) -> Self {
        let span = left.span.to(right.span);
        Kind::Binary(op, left.into(), right.into()).at(span)
    }

    /// Declares a variable with no type.
    pub fn declaration(name: &'a str, value: Self, span: Span) -> Self {
        let (pattern, value) = (Kind::Name(name).at(span).into(), Some(value.into()));
        Kind::Declare { pattern, ty: Type::default(), value, hoisted: false }.at(span)
    }

    /// Whether this only names something, so that reading it twice does no harm.
    pub fn is_path(&self) -> bool {
        match &self.kind {
            Kind::Name(_) | Kind::Number(..) => true,
            Kind::Member(inner, _) | Kind::Unary("*", inner) => inner.is_path(),
            Kind::Index(a, b) | Kind::Binary(_, a, b) => a.is_path() && b.is_path(),
            _ => false,
        }
    }

    /// The last name of `a`, `a.b` or `a::b`.
    pub fn last_name(&self) -> Option<&'a str> {
        match &self.kind {
            Kind::Name(name) | Kind::Member(_, name) | Kind::Scoped(_, name) => Some(name),
            Kind::Generic(inner, _) => inner.last_name(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Parameter<'a> {
    pub pattern: Expr<'a>,
    pub ty: Type<'a>,
    pub default: Option<Expr<'a>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    #[default]
    Plain,
    /// Read like a field.
    Property,
    Constructor,
    /// Named by its symbol.
    Operator,
    /// A closure, or a function inside another.
    Local,
}

/// What stands before a function's body.
#[derive(Clone, Debug, Default)]
pub struct Header<'a> {
    pub name: &'a str,
    pub span: Span,
    pub owner: Option<&'a str>,
    pub is_static: bool,
    pub purpose: Purpose,
    /// The name of a first parameter that stands for the object, which is not among the others.
    pub receiver: Option<&'a str>,
    pub parameters: Vec<Parameter<'a>>,
    pub returns: Type<'a>,
}

#[derive(Clone, Debug)]
pub struct Routine<'a> {
    pub header: Header<'a>,
    /// A fault here matters only if the routine is run.
    pub body: ReadResult<Expr<'a>>,
    /// The names that a bracket follows in the body.
    pub calls: Vec<&'a str>,
    /// Whether the body compares anything, or names true or false.
    pub decides: bool,
    /// A type, a variant or a string of the body's for each kind of shape that it names.
    pub kinds: Vec<&'a str>,
}

impl<'a> Routine<'a> {
    /// The names that it calls, but for its own, which its overloads share.
    pub fn helpers(&self) -> impl Iterator<Item = &'a str> {
        self.calls.iter().copied().filter(|&name| name != self.header.name)
    }
}

/// A global, a constant, or a field.
#[derive(Clone, Debug)]
pub struct Variable<'a> {
    pub name: &'a str,
    pub span: Span,
    pub owner: Option<&'a str>,
    pub ty: Type<'a>,
    pub value: Option<ReadResult<Expr<'a>>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Class,
    /// Copied when it is assigned.
    Struct,
    Enum,
}

#[derive(Clone, Debug)]
pub struct Program<'a> {
    pub text: &'a str,
    pub language: Language,
    /// The one type of float that the text names, if it names only one.
    pub precision: Option<Precision>,
    /// Whether it names a type of float, or writes a fraction.
    pub has_floats: bool,
    pub routines: Vec<Routine<'a>>,
    pub variables: Vec<Variable<'a>>,
    pub types: Vec<(&'a str, Category)>,
    /// The variants of C's enums, which need no prefix.
    pub variants: Vec<&'a str>,
    pub aliases: Vec<(&'a str, Type<'a>)>,
    pub doubts: Vec<Doubt>,
}

impl<'a> Program<'a> {
    /// The same word, borrowed from the text.
    pub fn word(&self, word: &str) -> Option<&'a str> {
        self.text.find(word).map(|at| &self.text[at..at + word.len()])
    }

    /// The precision that a program like this stores its shapes in.
    pub fn suggested_precision(&self) -> Option<Precision> {
        match self.language {
            Language::GdScript => Some(Precision::F32),
            language if language.has_only_doubles() => Some(Precision::F64),
            _ => self.precision,
        }
    }

    /// Whether it calls maths that C has only for doubles, and C++ for floats too.
    pub fn calls_double_maths(&self) -> bool {
        let mut calls = self.routines.iter().flat_map(|routine| &routine.calls);
        calls.any(|name| {
            ["sqrt", "fabs", "pow", "hypot", "sin", "cos", "fmin", "fmax"].contains(name)
        })
    }

    pub fn category(&self, name: &str) -> Option<Category> {
        self.types.iter().find(|(known, _)| *known == name).map(|&(_, category)| category)
    }

    pub fn variable(&self, owner: Option<&str>, name: &str) -> Option<&Variable<'a>> {
        self.variables.iter().find(|variable| variable.owner == owner && variable.name == name)
    }

    /// The type that a `typedef` stands for, or else the type itself.
    pub fn resolved(&self, ty: Type<'a>) -> Type<'a> {
        self.aliases.iter().rev().fold(ty, |ty, &(alias, meaning)| match alias == ty.name {
            true => Type { passing: ty.passing, list: ty.list || meaning.list, ..meaning },
            false => ty,
        })
    }
}

impl<'a> From<Expr<'a>> for Parameter<'a> {
    fn from(pattern: Expr<'a>) -> Self {
        Self { pattern, ty: Type::default(), default: None }
    }
}
