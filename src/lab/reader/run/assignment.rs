//! Declarations and assignments.

use super::{Cell, Expr, Kind, Language, Machine, Number, Object, ReadResult, Scalar, Type, Value};
use crate::lab::reader::Passing;

/// A type's name for each [`Scalar`], in its order.
const SCALAR_NAMES: [&str; 11] =
    ["bool", "i8", "u8", "i16", "u16", "int", "u32", "long", "", "f32", "double"];

impl<'a> Machine<'a> {
    /// The cell that an expression names, if it names one that is already there or is an input.
    pub(super) fn place(&mut self, expr: &'a Expr<'a>) -> ReadResult<Option<Cell>> {
        let (object, name) = match &expr.kind {
            Kind::Name(name) if let Some(cell) = self.local(name) => return Ok(Some(cell)),
            Kind::Name(name) => (self.holder(name), name.to_string()),
            Kind::Member(object, name) if object.is_path() => {
                (self.eval(object)?, name.to_string())
            }
            Kind::Index(list, index) if expr.is_path() => {
                let (list, index) = (self.eval(list)?, self.eval(index)?);
                (list, self.key(list, index)?)
            }
            Kind::Unary("ref" | "out" | "in", inner) => {
                return self.at(expr.span, |machine| machine.place(inner));
            }
            Kind::Unary("*", pointer) if pointer.is_path() => {
                return Ok(if let Value::Pointer(cell) = self.eval(pointer)? {
                    Some(cell)
                } else {
                    None
                });
            }
            _ => return Ok(None),
        };
        Ok(if let Value::Object(id) = self.pointee(object) { self.field(id, &name) } else { None })
    }

    /// Gives a name a cell in the present scope, or in that of the whole function.
    pub(super) fn bind(&mut self, name: &'a str, cell: Cell, hoisted: bool) {
        let scope = if hoisted { self.frame.outermost } else { self.frame.scope };
        self.scopes[scope].names.push((name, cell));
    }

    /// Declares the names in a pattern.
    pub(super) fn declare(
        &mut self,
        pattern: &'a Expr<'a>,
        mut ty: Type<'a>,
        value: Value<'a>,
        hoisted: bool,
    ) -> ReadResult<()> {
        let Kind::Name(name) = pattern.kind else {
            return self.unpack(pattern, value, |machine, part, item| {
                machine.declare(part, Type::default(), item, hoisted)
            });
        };
        let value = self.coerce(value, ty)?;
        if let Some(input) = self.input_of(value) {
            self.inputs[input].alias.get_or_insert(name);
        }
        let is_inferred = ["auto", "var"].contains(&ty.name) || self.language == Language::Rust;
        if let (Value::Number(number), true) =
            (value, is_inferred && self.language != Language::Rust)
        {
            ty = Type::named(SCALAR_NAMES[number.scalar as usize]);
        }
        if hoisted {
            // The variable outlives the branch that it is first given a value in.
            let known =
                self.scopes[self.frame.outermost].names.iter().rfind(|(known, _)| *known == name);
            let cell = known.map(|&(_, cell)| cell).unwrap_or_else(|| self.cell(self.blank(), ty));
            self.bind(name, cell, true);
            self.writes.insert(cell, value);
        } else {
            let cell = self.cell(value, ty);
            self.bind(name, cell, false);
        }
        Ok(())
    }

    /// What a variable or a field holds before it is given a value.
    fn blank(&self) -> Value<'a> {
        if self.language.is_static() || self.language == Language::Python {
            Value::Unset
        } else {
            Value::Nothing
        }
    }

    /// Hands each part of a pattern its part of the value.
    fn unpack(
        &mut self,
        pattern: &'a Expr<'a>,
        value: Value<'a>,
        mut take: impl FnMut(&mut Self, &'a Expr<'a>, Value<'a>) -> ReadResult<()>,
    ) -> ReadResult<()> {
        let Kind::Record(_, parts) = &pattern.kind else {
            return Err(pattern.span.beyond("this cannot be assigned to here"));
        };
        let mut items = Vec::new();
        for (at, (field, part)) in parts.iter().enumerate() {
            let key = field.map_or(at.to_string(), String::from);
            items.push(self.at(part.span, |machine| match value {
                _ if machine.language == Language::Lua => machine.lua_result(value, at),
                _ => machine.member(value, &key),
            })?);
        }
        parts.iter().zip(items).try_for_each(|((_, part), item)| {
            let item = self.named(part.last_name().unwrap_or("_"), item, part.span)?;
            self.at(part.span, |machine| take(machine, part, item))
        })
    }

    pub(super) fn run_declaration(
        &mut self,
        pattern: &'a Expr<'a>,
        ty: Type<'a>,
        value: Option<&'a Expr<'a>>,
        hoisted: bool,
    ) -> ReadResult<()> {
        let name = pattern.last_name();
        let Some(expr) = value else {
            let is_struct = self.language.is_c_like() && self.language != Language::Java;
            let value = match self.scalar_of(ty)? {
                Some(scalar) if self.language == Language::GdScript => {
                    Number { step: self.graph.whole(0), scalar }.into()
                }
                None if is_struct && ty.passing == Passing::Value => self.construct(ty, &[])?,
                _ => self.blank(),
            };
            return self.declare(pattern, ty, value, hoisted);
        };
        let mut value = self.eval(expr)?;
        if let Some(name) = name {
            if self.language == Language::Cpp
                && ty.passing == Passing::MutableReference
                && let Some(cell) = self.place(expr)?
            {
                self.bind(name, cell, false);
                return Ok(());
            }
            value = self.first_result(value)?;
            value = self.coerce(value, ty)?;
            value = self.named(name, value, expr.span)?;
        }
        self.declare(pattern, ty, value, hoisted)
    }

    pub(super) fn run_assignment(
        &mut self,
        op: Option<&'a str>,
        target: &'a Expr<'a>,
        expr: &'a Expr<'a>,
    ) -> ReadResult<Value<'a>> {
        let before = op.map(|_| self.eval(target)).transpose()?;
        let mut value = self.eval(expr)?;
        if let (Some(op), Some(before)) = (op, before) {
            if self.language == Language::Cpp
                && self.own_operator(&format!("{op}="), &[before, value])?.is_some()
            {
                return Ok(before);
            }
            value = self.binary(op, before, value)?;
        } else if let Kind::Name(name) = target.kind {
            value = self.first_result(value)?;
            value = self.named(name, value, expr.span)?;
        }
        self.assign(target, value).map(|()| value)
    }

    pub(super) fn assign(&mut self, target: &'a Expr<'a>, value: Value<'a>) -> ReadResult<()> {
        let (object, name) = match &target.kind {
            Kind::Record(..) => return self.unpack(target, value, Self::assign),
            Kind::Name(_) if self.language == Language::Python => {
                return self.declare(target, Type::default(), value, true);
            }
            Kind::Name(name) if let Some(cell) = self.local(name) => {
                return self.write(cell, value);
            }
            Kind::Name(name)
                if !self.language.has_implicit_this()
                    && self.program.variable(None, name).is_none() =>
            {
                return self.declare(target, Type::default(), value, true);
            }
            Kind::Name(name) => (self.holder(name), name.to_string()),
            Kind::Member(object, name) => (self.eval(object)?, name.to_string()),
            Kind::Index(list, index) => {
                let (list, index) = (self.eval(list)?, self.eval(index)?);
                (list, self.key(list, index)?)
            }
            Kind::Unary("*", pointer) if let Value::Pointer(cell) = self.eval(pointer)? => {
                return self.write(cell, value);
            }
            _ => return Err(target.span.beyond("this cannot be assigned to here")),
        };
        self.at(target.span, |machine| machine.set_member(object, &name, value))
    }

    pub(super) fn set_member(
        &mut self,
        object: Value<'a>,
        name: &str,
        value: Value<'a>,
    ) -> ReadResult<()> {
        let id = match self.pointee(object) {
            Value::Object(id) => id,
            Value::Unknown(_) => {
                self.note_effect();
                return Ok(());
            }
            Value::Either(at) => {
                return self
                    .on_present(at, |machine, object| {
                        machine.set_member(object, name, value).map(|()| Value::Nothing)
                    })
                    .map(drop);
            }
            _ => return Err(self.beyond("this cannot be assigned to here")),
        };
        if self.set_property(Value::Object(id), name, value)? {
            return Ok(());
        }
        let Object { ty, input, .. } = self.objects[id];
        let cell = match (self.field(id, name), input) {
            (Some(cell), _) => cell,
            (None, Some(input)) => self.input_field(id, input, name)?,
            (None, None) => {
                let declared =
                    self.program.variable(Some(ty.name), name).map(|variable| variable.ty);
                let item = Type::named(if ty.list { ty.name } else { "" });
                let cell = self.cell(self.blank(), declared.unwrap_or(item));
                self.objects[id].fields.push((name.into(), cell));
                cell
            }
        };
        // A number that is stored in an input or in a library's vector takes its type.
        let held = self.cells[cell].initial;
        let held = self
            .input_of(held)
            .and_then(|input| self.inputs[input].number)
            .map(|number| number.scalar);
        let value = match (value, held.or(self.component_scalar(ty))) {
            (Value::Number(number), Some(scalar)) if number.scalar != Scalar::Bool => {
                self.graph.convert(number, scalar).into()
            }
            _ => value,
        };
        self.write(cell, value)
    }
}
