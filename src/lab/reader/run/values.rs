//! The values of a running function, and the cells that hold them.

use super::{Machine, Number, ReadResult, Scalar, Type};
use crate::lab::reader::syntax::Category;
use crate::lab::reader::{Language, Passing};

/// An index into the machine's cells.
pub type Cell = usize;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value<'a> {
    /// What a variable holds before it is given a value.
    Unset,
    Nothing,
    Number(Number),
    /// A string, or an enum's variant.
    Text(&'a str),
    Object(usize),
    Pointer(Cell),
    /// A routine and the scope that it sees.
    Closure(usize, usize),
    /// One of two unlike values, by a test on the shapes.
    Either(usize),
    /// A namespace, a module or a type.
    Space(&'a str),
    /// What could not be worked out, with the step that stands for it as a number.
    Unknown(usize),
}

#[derive(Clone, Copy)]
pub struct Slot<'a> {
    /// What the cell holds until it is written.
    pub initial: Value<'a>,
    pub ty: Type<'a>,
    /// The input that the cell holds for the caller, who will see it change.
    pub input: Option<usize>,
}

#[derive(Clone, Default)]
pub struct Object<'a> {
    pub ty: Type<'a>,
    /// The items of a list are named `0`, `1` and so on.
    pub fields: Vec<(String, Cell)>,
    /// The input that this is, or is a copy of. Its fields are found as they are read, and it may
    /// yet turn out to be a number.
    pub input: Option<usize>,
    pub is_copy: bool,
    /// How many tests stood around the code that made it.
    pub depth: usize,
    /// Holds an unknown once code that was left out may have changed it.
    pub spoilt: Option<Cell>,
}

impl Object<'_> {
    /// A vector's `x` is also its `X`.
    pub fn field(&self, name: &str) -> Option<Cell> {
        let is_same =
            |known: &str| known == name || name.len() == 1 && known.eq_ignore_ascii_case(name);
        self.fields.iter().find(|(known, _)| is_same(known)).map(|&(_, cell)| cell)
    }
}

impl From<Number> for Value<'_> {
    fn from(number: Number) -> Self {
        Self::Number(number)
    }
}

impl Value<'_> {
    pub fn truth(step: usize) -> Self {
        Number::truth(step).into()
    }
}

impl<'a> Machine<'a> {
    pub(super) fn cell(&mut self, initial: Value<'a>, ty: Type<'a>) -> Cell {
        self.cells.push(Slot { initial, ty, input: None });
        self.cells.len() - 1
    }

    pub(super) fn read(&self, cell: Cell) -> Value<'a> {
        self.writes.get(&cell).copied().unwrap_or(self.cells[cell].initial)
    }

    pub(super) fn write(&mut self, cell: Cell, value: Value<'a>) -> ReadResult<()> {
        let Slot { ty, input, .. } = self.cells[cell];
        let value = self.coerce(value, ty)?;
        if input.is_some() {
            self.note_effect();
        }
        self.writes.insert(cell, value);
        Ok(())
    }

    /// Notes that the function does something which its caller can see.
    pub(super) fn note_effect(&mut self) {
        self.writes.insert(self.effect, Value::truth(self.graph.boolean(true)));
    }

    pub(super) fn object(&mut self, object: Object<'a>) -> Value<'a> {
        self.objects.push(Object { depth: self.within.len(), ..object });
        Value::Object(self.objects.len() - 1)
    }

    pub(super) fn record(
        &mut self,
        ty: Type<'a>,
        fields: impl IntoIterator<Item = (String, Value<'a>)>,
    ) -> Value<'a> {
        let fields =
            fields.into_iter().map(|(name, value)| (name, self.cell(value, Type::default())));
        let fields = fields.collect();
        self.object(Object { ty, fields, ..Object::default() })
    }

    pub(super) fn list(&mut self, items: Vec<Value<'a>>) -> Value<'a> {
        let fields = items.into_iter().enumerate().map(|(at, item)| (at.to_string(), item));
        self.record(Type::default(), fields)
    }

    pub(super) fn whole(&mut self, value: i64) -> Number {
        Number { step: self.graph.whole(value), scalar: self.whole_scalar() }
    }

    /// What a pointer points at, or any other value as it is.
    pub(super) fn pointee(&self, value: Value<'a>) -> Value<'a> {
        (0..4).fold(
            value,
            |value, _| if let Value::Pointer(cell) = value { self.read(cell) } else { value },
        )
    }

    /// The input that a value is, as it was handed over.
    pub(super) fn input_of(&self, value: Value<'a>) -> Option<usize> {
        if let Value::Object(id) = self.pointee(value) { self.objects[id].input } else { None }
    }

    pub(super) fn type_of(&self, value: Value<'a>) -> Type<'a> {
        let mut value = self.pointee(value);
        while let Value::Either(at) = value {
            let (_, then, otherwise) = self.eithers[at];
            value = if matches!(then, Value::Nothing) { otherwise } else { then };
        }
        match value {
            Value::Object(id) => {
                self.objects[id].input.map_or(self.objects[id].ty, |input| self.inputs[input].ty)
            }
            _ => Type::default(),
        }
    }

    /// `then` where the test holds, and `otherwise` elsewhere.
    pub(super) fn merge(
        &mut self,
        test: usize,
        then: Value<'a>,
        otherwise: Value<'a>,
    ) -> Value<'a> {
        let is_truth = |number: Number| number.scalar == Scalar::Bool;
        match (self.graph.known(test), then, otherwise) {
            (Some(0.0), ..) => otherwise,
            (Some(_), ..) => then,
            _ if then == otherwise => then,
            (_, Value::Number(a), Value::Unset) if is_truth(a) => {
                Value::truth(self.graph.and(test, a.step))
            }
            (_, Value::Unset, Value::Number(b)) if is_truth(b) => {
                let fails = self.graph.not(test);
                Value::truth(self.graph.and(fails, b.step))
            }
            (_, Value::Unset, only) | (_, only, Value::Unset) => only,
            (_, Value::Number(a), Value::Number(b))
                if is_truth(a) == is_truth(b) || self.language.is_static() =>
            {
                self.choose(test, a, b).into()
            }
            _ => {
                self.eithers.push((test, then, otherwise));
                Value::Either(self.eithers.len() - 1)
            }
        }
    }

    pub(super) fn choose(&mut self, test: usize, a: Number, b: Number) -> Number {
        let scalar = a.scalar.max(b.scalar);
        let [a, b] = [a, b].map(|number| self.graph.convert(number, scalar).step);
        Number { step: self.graph.select(test, a, b), scalar }
    }

    /// Applies `work` to both sides of an [`Value::Either`].
    pub(super) fn on_both(
        &mut self,
        either: usize,
        mut work: impl FnMut(&mut Self, Value<'a>) -> ReadResult<Value<'a>>,
    ) -> ReadResult<Value<'a>> {
        let (test, then, otherwise) = self.eithers[either];
        self.deeper(|machine| {
            machine
                .branch(test, |machine, holds| work(machine, if holds { then } else { otherwise }))
        })
    }

    /// As [`Self::on_both`], for work that the code does only once it has seen that there is a value.
    pub(super) fn on_present(
        &mut self,
        either: usize,
        mut work: impl FnMut(&mut Self, Value<'a>) -> ReadResult<Value<'a>>,
    ) -> ReadResult<Value<'a>> {
        self.on_both(either, |machine, value| match value {
            Value::Nothing => Ok(Value::Unset),
            Value::Number(Number { step, scalar: Scalar::Bool })
                if machine.graph.known(step) == Some(0.0) =>
            {
                Ok(Value::Unset)
            }
            _ => work(machine, value),
        })
    }

    pub(super) fn number(&mut self, value: Value<'a>) -> ReadResult<Number> {
        let found = match self.pointee(value) {
            Value::Number(number) => return Ok(number),
            Value::Unknown(step) => return Ok(Number { step, scalar: self.usual_float() }),
            Value::Object(id) if let Some(unknown) = self.spoilt(id) => {
                return self.number(unknown);
            }
            Value::Object(id) if let Some(input) = self.objects[id].input => {
                return self.leaf(input);
            }
            Value::Either(at) => {
                let value =
                    self.on_present(at, |machine, value| machine.number(value).map(Into::into))?;
                return self.deeper(|machine| machine.number(value));
            }
            _ if !self.running => return Ok(self.whole(0)),
            Value::Unset | Value::Nothing => "something that has no value",
            Value::Text(name) | Value::Space(name) => return Err(self.undefined(name)),
            Value::Closure(..) => "a function",
            Value::Object(_) | Value::Pointer(_) => "a vector, a list or an object",
        };
        Err(self.beyond(format!("a number is needed here, and this gives {found}")))
    }

    /// The value as a variable, a parameter or a field of this type holds it.
    pub(super) fn coerce(&mut self, value: Value<'a>, ty: Type<'a>) -> ReadResult<Value<'a>> {
        let ty = self.program.resolved(ty);
        let is_enforced = self.language.is_static() || self.language == Language::GdScript;
        let scalar = self.scalar_of(ty)?.filter(|_| is_enforced);
        match (value, scalar) {
            (Value::Either(at), _) => self.on_both(at, |machine, value| machine.coerce(value, ty)),
            (Value::Unset | Value::Nothing, _) | (Value::Text(_), Some(Scalar::Int)) => Ok(value),
            _ if ty.passing == Passing::Pointer && self.language.is_c_or_cpp() => Ok(value),
            (Value::Pointer(_), _) if self.language == Language::Rust => Ok(value),
            (_, Some(scalar)) => self.cast(value, ty, scalar).map(Into::into),
            (Value::Object(id), None) => {
                let Object { ty: own, input, .. } = self.objects[id];
                let is_named =
                    !ty.name.is_empty() && !ty.list && !["auto", "var"].contains(&ty.name);
                let is_struct = is_named
                    && (self.is_vector_type(ty) || self.program.category(ty.name).is_some());
                if let Some(input) = input.filter(|_| is_struct) {
                    self.learn_type(input, ty);
                } else if input.is_none()
                    && own.name.is_empty()
                    && !own.list
                    && is_named
                    && self.language.is_c_like()
                {
                    let fields = self.objects[id].fields.clone();
                    let items =
                        fields.into_iter().map(|(name, cell)| (name, self.read(cell))).collect();
                    return self.deeper(|machine| machine.literal(ty, items));
                }
                if ty.passing == Passing::Value { self.copied(value) } else { Ok(value) }
            }
            _ => Ok(value),
        }
    }

    /// A copy of the value where the language copies it, and otherwise the value itself.
    fn copied(&mut self, value: Value<'a>) -> ReadResult<Value<'a>> {
        let Value::Object(id) = value else { return Ok(value) };
        let ty = self.type_of(value);
        let is_copied = match self.language {
            Language::C | Language::Cpp | Language::Rust => {
                !ty.list || self.language == Language::Rust
            }
            Language::CSharp | Language::GdScript => {
                self.is_vector(value)
                    || ty.name.starts_with("Rect") && self.program.category(ty.name).is_none()
                    || self.program.category(ty.name) == Some(Category::Struct)
            }
            _ => false,
        };
        if !is_copied {
            return Ok(value);
        }
        if let Some(unknown) = self.spoilt(id) {
            return Ok(unknown);
        }
        let mut copy = Object { is_copy: true, spoilt: None, ..self.objects[id].clone() };
        for (_, cell) in &mut copy.fields {
            let (field, ty) = (self.read(*cell), self.cells[*cell].ty);
            let is_own = ty.passing == Passing::Value;
            let field = if is_own { self.deeper(|machine| machine.copied(field))? } else { field };
            *cell = self.cell(field, ty);
        }
        Ok(self.object(copy))
    }
}
