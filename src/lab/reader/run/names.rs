//! Looks up variables and members.

use super::library::Call;
use super::{Cell, Expr, Kind, Language, Machine, ReadResult, Type, Value};
use crate::lab::reader::engines::Spelling;
use crate::lab::reader::syntax::{Category, Purpose, Variable, builtin_scalar};
use crate::lab::reader::words::{self, Word, is_among};
use crate::text::excerpt;

/// Namespaces and modules that hold maths.
const SPACES: &str = "Math Mathf MathF math std glm np numpy pygame pg System UnityEngine Number Float \
                      Double Single MathUtils MathHelper FastMath StrictMath sys Debug console Console \
                      love p5 Phaser THREE vector Vector table Integer Int32 Geometry2D Geometry logging logger Log";

/// Whether an undefined name is most likely a variant such as `SIDE_NONE` or `HIT_LEFT`.
fn names_outcome(name: &str) -> bool {
    let outcomes =
        "none no miss hit collision collided side left right top bottom up down inside outside";
    !name.contains(char::is_lowercase)
        && words::words(name).iter().any(|word| is_among(word, outcomes))
        && !words::says(name, |word| {
            matches!(
                word,
                Word::Radius | Word::Side(_) | Word::Axis(_) | Word::Tolerance | Word::Clear
            )
        })
        && !name.contains("SIZE")
}

impl<'a> Machine<'a> {
    pub(super) fn local(&self, name: &str) -> Option<Cell> {
        let mut scopes =
            std::iter::successors(Some(self.frame.scope), |&at| self.scopes[at].parent);
        scopes.find_map(|at| {
            self.scopes[at].names.iter().rfind(|(known, _)| *known == name).map(|&(_, cell)| cell)
        })
    }

    pub(super) fn this(&self) -> Value<'a> {
        self.local("this").map_or(self.receiver, |cell| self.read(cell))
    }

    /// The type or the namespace that stands before `::`.
    pub(super) fn space(&self, expr: &Expr<'a>) -> Type<'a> {
        let name = expr.last_name().unwrap_or_default();
        let name = if name == "Self" { self.frame.owner.unwrap_or(name) } else { name };
        let element = if let Kind::Generic(_, element) = expr.kind { element.name } else { "" };
        self.program.resolved(Type { name, element, ..Type::default() })
    }

    /// The object that a bare name is a member of.
    pub(super) fn holder(&self, name: &str) -> Value<'a> {
        let is_global =
            self.program.variable(None, name).is_some() && self.language != Language::GdScript;
        if self.language.has_implicit_this() && !is_global { self.this() } else { self.receiver }
    }

    pub(super) fn name(&mut self, name: &'a str) -> ReadResult<Value<'a>> {
        if let Some(cell) = self.local(name) {
            return Ok(self.widened_value(self.read(cell)));
        } else if matches!(name, "this" | "self") {
            return Ok(self.this());
        }
        let program = self.program;
        let variable =
            program.variable(self.frame.owner, name).or_else(|| program.variable(None, name));
        let routine = program.routines.iter().position(|routine| routine.header.name == name);
        let is_owner = program.routines.iter().any(|routine| routine.header.owner == Some(name))
            || program.variables.iter().any(|variable| variable.owner == Some(name));
        let is_import = |variable: &&Variable| {
            let text = |value: &Expr| &program.text[value.span.range()];
            matches!(&variable.value, Some(Ok(value)) if text(value).starts_with("require"))
        };
        if variable.filter(is_import).is_some() {
            return Ok(Value::Space(name));
        } else if let Some(value) = variable.map_or(Ok(None), |variable| self.constant(variable))? {
            return Ok(value);
        } else if is_owner
            && (variable.is_none()
                || name.starts_with(char::is_uppercase)
                || self.frame.owner == Some(name))
        {
            return Ok(Value::Space(name));
        } else if variable.is_none() {
            let is_type = program.category(name).is_some()
                || self.is_vector_type(Type::named(name))
                || builtin_scalar(name, self.language).is_some();
            if let Some(number) = self.library_constant(Type::default(), name) {
                return Ok(number.into());
            } else if self.language.is_c_or_cpp() && program.variants.contains(&name)
                || names_outcome(name)
            {
                return Ok(Value::Text(name));
            } else if is_type || is_among(name, SPACES) {
                return Ok(Value::Space(name));
            } else if let Some(routine) =
                routine.filter(|&at| program.routines[at].header.purpose != Purpose::Property)
            {
                return Ok(Value::Closure(routine, 0));
            }
        }
        self.member(self.holder(name), name)
    }

    pub(super) fn static_member(
        &mut self,
        space: Type<'a>,
        name: &'a str,
    ) -> ReadResult<Value<'a>> {
        let program = self.program;
        let variable =
            program.variable(Some(space.name), name).or_else(|| program.variable(None, name));
        if program.category(space.name) == Some(Category::Enum) {
            return Ok(Value::Text(name));
        } else if let Some(variable) = variable {
            return self.constant(variable)?.map_or_else(|| self.member(self.receiver, name), Ok);
        } else if let Some(value) =
            self.table_call(Call { space, ..Call::new(Spelling::Constant, name, &[]) })?
        {
            return Ok(value);
        } else if let Some(number) = self.library_constant(space, name) {
            return Ok(number.into());
        } else if words::names_tolerance(name) {
            return self.member(self.receiver, name);
        }
        Ok(if name == "nullopt" { Value::Nothing } else { Value::Space(name) })
    }

    pub(super) fn member(&mut self, object: Value<'a>, name: &str) -> ReadResult<Value<'a>> {
        let id = match self.pointee(object) {
            Value::Object(id) if let Some(unknown) = self.spoilt(id) => return Ok(unknown),
            Value::Object(id) => id,
            unknown @ Value::Unknown(_) => return Ok(unknown),
            Value::Either(at) => {
                return self.on_present(at, |machine, object| machine.member(object, name));
            }
            Value::Space(space) if let Some(name) = self.program.word(name) => {
                return self.static_member(Type::named(space), name);
            }
            Value::Number(number) if name == "Value" => return Ok(number.into()),
            Value::Number(number) => {
                self.learn_vector(number);
                return Err(self.undefined(name));
            }
            _ if !self.running => return Ok(Value::Unset),
            _ => {
                return Err(
                    self.beyond(format!("there is nothing here to read `{}` from", excerpt(name)))
                );
            }
        };
        let object = Value::Object(id);
        if let Some(cell) = self.field(id, name) {
            return Ok(self.widened_value(self.read(cell)));
        } else if let Some(routine) = self.method(object, name, &[], true) {
            return self.invoke(routine, Some(object), &[], 0);
        }
        let owner = Some(self.type_of(object).name).filter(|name| !name.is_empty());
        if let Some(variable) = self
            .program
            .variable(owner, name)
            .filter(|_| owner.is_some() || object == self.receiver)
            && let Some(value) = self.constant(variable)?
        {
            return Ok(value);
        } else if let Some(value) = self.library_property(object, name)? {
            return Ok(value);
        }
        match self.objects[id].input {
            Some(input) => self.input_field(id, input, name).map(|cell| self.read(cell)),
            None if self.language.has_only_doubles()
                && self.objects[id].ty.name.is_empty()
                && self.language != Language::Python =>
            {
                Ok(Value::Nothing)
            }
            None => {
                self.facts.has_z |= is_among(name, "2 z") && self.is_vector(object);
                Err(self.undefined(name))
            }
        }
    }

    /// A vector's items are its x and y, and a pair's are its `first` and `second`.
    pub(super) fn field(&self, id: usize, name: &str) -> Option<Cell> {
        let object = &self.objects[id];
        let twins = [
            ("0", "x"),
            ("1", "y"),
            ("2", "z"),
            ("0", "first"),
            ("1", "second"),
            ("0", "Item1"),
            ("1", "Item2"),
            ("w", "width"),
            ("h", "height"),
        ];
        object.field(name).or_else(|| {
            let others = twins
                .iter()
                .flat_map(|&(a, b)| [(a, b), (b, a)])
                .filter(|(own, _)| own.eq_ignore_ascii_case(name));
            others.filter(|_| object.input.is_none()).find_map(|(_, other)| object.field(other))
        })
    }

    /// The name of the item at an index.
    pub(super) fn key(&mut self, list: Value<'a>, index: Value<'a>) -> ReadResult<String> {
        if let Value::Text(name) = index {
            return Ok(name.into());
        }
        let mut at = self.count(index)? - i64::from(self.language == Language::Lua);
        if at < 0 && self.language.is_indented() {
            at += self.items(list)?.len() as i64;
        }
        if at < 0 {
            Err(self.beyond("this index is before the start of its list"))
        } else {
            Ok(at.to_string())
        }
    }
}
