//! Picks one of the text's own functions for a call, and runs it in place.

use std::mem::replace;

use super::calls::CallArgument;
use super::{Cell, Frame, Jump, Language, Machine, ReadResult, Scalar, Scope, Type, Value};
use crate::lab::reader::Passing;
use crate::lab::reader::syntax::{Purpose, Routine};
use crate::lab::reader::words;
use crate::text::excerpt;

impl<'a> Machine<'a> {
    /// Whether this is a C# extension method, whose first parameter takes the object.
    pub(super) fn is_extension(&self, routine: usize, arguments: usize) -> bool {
        let header = &self.program.routines[routine].header;
        self.language == Language::CSharp
            && header.is_static
            && header.parameters.len() == arguments + 1
    }

    /// The text's own method, or property, of this name.
    pub(super) fn method(
        &self,
        object: Value<'a>,
        name: &str,
        arguments: &[CallArgument<'a>],
        is_property: bool,
    ) -> Option<usize> {
        let (class, routines) = (self.type_of(object).name, &self.program.routines);
        let input = self.input_of(object).map(|input| &self.inputs[input]);
        let is_kind = |routine: &Routine| match routine.header.purpose {
            Purpose::Property => is_property,
            Purpose::Plain => !is_property,
            _ => false,
        };
        let own = self.overload(name, arguments, |routine| {
            is_kind(routine) && routine.header.owner == Some(class)
        });
        let is_theirs = |routine: &Routine| match routine.header.owner {
            // A method that was pasted without its class.
            None => {
                routine.header.receiver.is_some()
                    || self.language.has_implicit_this()
                        && self.language != Language::C
                        && input.is_some_and(|input| input.parent.is_none())
                    || object == self.receiver
            }
            // A base class, or a class that the object's type does not name.
            Some(_) if !class.is_empty() => {
                self.program.category(class).is_some()
                    && self.program.variable(Some(class), name).is_none()
            }
            Some(_) if words::names_measure(name) => {
                input.is_none_or(|input| input.parent.is_none())
                    && (!is_property || self.program.types.len() == 1)
            }
            Some(_) => true,
        };
        let named = routines.iter().filter(|routine| routine.header.name == name);
        let has_one_owner =
            named.clone().all(|a| named.clone().take(1).all(|b| a.header.owner == b.header.owner));
        let extension = || {
            (0..routines.len()).find(|&at| {
                routines[at].header.name == name
                    && !is_property
                    && self.is_extension(at, arguments.len())
            })
        };
        own.or_else(|| {
            self.overload(name, arguments, |routine| {
                has_one_owner && is_kind(routine) && is_theirs(routine) && !routine.header.is_static
            })
        })
        .or_else(extension)
    }

    /// The routine of this name whose parameters fit the arguments best.
    pub(super) fn overload(
        &self,
        name: &str,
        arguments: &[CallArgument<'a>],
        is_eligible: impl Fn(&Routine<'a>) -> bool,
    ) -> Option<usize> {
        let fit = |routine: &Routine<'a>| {
            let parameters = &routine.header.parameters;
            let needed = parameters.iter().filter(|parameter| parameter.default.is_none()).count();
            let is_overloadable = self.language.is_c_like() || self.language == Language::Rust;
            if is_overloadable && !(needed..=parameters.len()).contains(&arguments.len()) {
                return None;
            }
            let mut scores = parameters
                .iter()
                .zip(arguments)
                .map(|(parameter, given)| self.fit(parameter.ty, given.value));
            if is_overloadable {
                scores.try_fold(0, |sum, score| Some(sum + score?))
            } else {
                Some(0)
            }
        };
        let all = self.program.routines.iter().enumerate().rev();
        let all = all.filter(|(_, routine)| {
            routine.header.name == name
                && routine.header.purpose != Purpose::Local
                && is_eligible(routine)
        });
        // One that is being run is most likely not the one that is meant.
        all.filter_map(|(at, routine)| Some((at, (!self.active.contains(&at), fit(routine)?))))
            .max_by_key(|&(_, score)| score)
            .map(|(at, _)| at)
    }

    /// How well a value suits a parameter's type, if it can at all.
    fn fit(&self, ty: Type<'a>, value: Value<'a>) -> Option<usize> {
        let (wanted, own) = (self.scalar_of(ty).ok().flatten(), self.type_of(value));
        let scalar = match self.pointee(value) {
            Value::Number(number) => Some(number.scalar),
            _ => self.scalar_of(own).ok().flatten(),
        };
        let ty = self.program.resolved(ty);
        let is_struct = self.program.category(ty.name).is_some() || self.is_vector_type(ty);
        match (wanted, scalar) {
            (Some(wanted), Some(scalar)) => Some(if wanted == scalar {
                4
            } else if wanted > scalar {
                2 + usize::from(wanted < Scalar::F64)
            } else {
                0
            }),
            (Some(wanted), None) => (!self.is_vector(value) && own.name.is_empty()
                || ty.passing == Passing::Pointer)
                .then_some(1 + usize::from(wanted == self.usual_float())),
            (None, Some(_)) => (!is_struct).then_some(1),
            (None, None) if ty.name == own.name => Some(4),
            (None, None) => {
                Some(if self.is_vector_type(ty) == self.is_vector(value) { 3 } else { 0 })
            }
        }
    }

    /// Runs the text's own definition of an operator, if it has one for these operands.
    pub(super) fn own_operator(
        &mut self,
        op: &str,
        operands: &[Value<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        let is_object = |value: &Value<'a>| {
            self.program.category(self.type_of(*value).name).is_some() || self.is_vector(*value)
        };
        if !operands.iter().any(is_object) {
            return Ok(None);
        }
        let word = match (op, operands.len()) {
            ("-", 1) => "neg",
            ("+", _) => "add",
            ("-", _) => "sub",
            ("*", _) => "mul",
            ("/", _) if self.language == Language::Python => "truediv",
            ("/", _) => "div",
            _ => "eq",
        };
        let name = match self.language {
            _ if self.language.is_c_like() => op.into(),
            _ if word == "eq" => return Ok(None),
            Language::Python => format!("__{word}__"),
            Language::Lua => format!("__{word}"),
            Language::Rust => word.into(),
            _ => return Ok(None),
        };
        let all: Vec<_> = operands.iter().map(|&value| CallArgument::from(value)).collect();
        let class = self.type_of(operands[0]).name;
        let is_method = |routine: &Routine| {
            routine.header.receiver.is_some()
                || routine.header.owner.is_some()
                    && !routine.header.is_static
                    && self.language.is_c_like()
        };
        let is_own = |routine: &Routine| {
            is_method(routine)
                && is_object(&operands[0])
                && (class.is_empty() || routine.header.owner == Some(class))
        };
        if let Some(routine) = self.overload(&name, &all[1..], is_own) {
            return self.invoke(routine, Some(operands[0]), &all[1..], 0).map(Some);
        }
        let free = self.overload(&name, &all, |routine| {
            !is_method(routine) && self.language != Language::Rust
        });
        free.map(|routine| self.invoke(routine, None, &all, 0)).transpose()
    }

    /// Inlines a routine that sees the scope `seen`.
    pub(super) fn invoke(
        &mut self,
        routine: usize,
        this: Option<Value<'a>>,
        arguments: &[CallArgument<'a>],
        seen: usize,
    ) -> ReadResult<Value<'a>> {
        let header = &self.program.routines[routine].header;
        if self.active.contains(&routine) {
            return Err(self.beyond(format!(
                "`{}` calls itself, which cannot be run here",
                excerpt(header.name)
            )));
        }
        // `Class.method(object, …)`
        let (this, arguments) = match (this, header.receiver, arguments) {
            (None, Some(_), [first, rest @ ..]) if arguments.len() > header.parameters.len() => {
                (Some(first.value), rest)
            }
            (None, Some(_), _) => (header.owner.map(Value::Space), arguments),
            _ => (this, arguments),
        };
        let mut cells = Vec::new();
        for (at, parameter) in header.parameters.iter().enumerate() {
            let named = arguments
                .iter()
                .find(|given| given.name.is_some() && given.name == parameter.pattern.last_name());
            let given = named.or(arguments.get(at).filter(|given| given.name.is_none()));
            let is_shared = parameter.ty.passing == Passing::MutableReference
                || parameter.ty.passing == Passing::Pointer && self.language == Language::CSharp;
            let shared = match given
                .and_then(|given| given.expr)
                .filter(|_| is_shared && self.language != Language::Rust)
            {
                Some(expr) => self.place(expr)?,
                None => None,
            };
            let value = match (given, &parameter.default) {
                (Some(given), _) => given.value,
                (None, Some(default)) => self.eval(default)?,
                (None, None) => Value::Nothing,
            };
            cells.push((shared, value));
        }
        self.run_routine(routine, this, &cells, seen)
    }

    /// Runs a routine's body. Each parameter is given a cell to share, or else a value.
    pub(super) fn run_routine(
        &mut self,
        routine: usize,
        this: Option<Value<'a>>,
        given: &[(Option<Cell>, Value<'a>)],
        seen: usize,
    ) -> ReadResult<Value<'a>> {
        let Routine { header, body, .. } = &self.program.routines[routine];
        let body = body.as_ref().map_err(Clone::clone)?;
        self.spend(self.program.routines.len() / 16)?;
        self.scopes.push(Scope { names: Vec::new(), parent: Some(seen) });
        let scope = self.scopes.len() - 1;
        let owner = if header.purpose == Purpose::Local { self.frame.owner } else { header.owner };
        let returns = if header.returns.name == "Self" {
            Type::named(owner.unwrap_or(""))
        } else {
            header.returns
        };
        let frame = Frame {
            scope,
            outermost: scope,
            owner,
            returns,
            tests_from: self.within.len(),
            exits_from: self.exits.len(),
        };
        let caller = replace(&mut self.frame, frame);
        self.active.push(routine);
        if let Some(this) = this {
            let cell = self.cell(this, Type::default());
            self.bind("this", cell, false);
            self.bind(header.receiver.unwrap_or("this"), cell, false);
        }
        for (parameter, &(shared, value)) in header.parameters.iter().zip(given) {
            match (shared, parameter.pattern.last_name()) {
                (Some(cell), Some(name)) => {
                    // A variable that `out var` declares gets its type here.
                    if self.cells[cell].ty.name.is_empty() {
                        self.cells[cell].ty = Type { passing: Passing::Value, ..parameter.ty };
                    }
                    self.bind(name, cell, false);
                }
                _ => self.declare(&parameter.pattern, parameter.ty, value, false)?,
            }
        }
        let value = self.eval(body)?;
        let value = self.at(body.span, |machine| machine.coerce(value, returns))?;
        let value = self.land(Jump::Return, frame.exits_from, value);
        if self.exits.len() > frame.exits_from {
            return Err(header
                .span
                .fault("this function has a `break` or a `continue` outside any loop"));
        }
        self.active.pop();
        self.frame = caller;
        Ok(value)
    }
}
