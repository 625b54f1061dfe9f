//! Finds what a method call stands for: the text's own method, a library's, or a getter or a setter.

use super::calls::CallArgument;
use super::library::Call;
use super::{Language, Machine, ReadResult, Type, Value};
use crate::lab::reader::engines::Spelling;
use crate::lab::reader::words::{self, is_among};

impl<'a> Machine<'a> {
    pub(super) fn call_method(
        &mut self,
        object: Value<'a>,
        name: &'a str,
        arguments: &[CallArgument<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        let values: Vec<_> =
            std::iter::once(object).chain(arguments.iter().map(|given| given.value)).collect();
        match (name, &values[1..]) {
            ("is_some" | "has_value", []) => {
                return self.exists(object).map(|test| Some(Value::truth(test)));
            }
            ("is_none", []) => return self.binary("==", object, Value::Nothing).map(Some),
            ("unwrap" | "into" | "value" | "as_ref", []) => return Ok(Some(object)),
            ("unwrap_or" | "value_or" | "orElse", &[other]) => {
                let test = self.exists(object)?;
                return Ok(Some(self.merge(test, object, other)));
            }
            ("try_normalize", []) => {
                let square = self.dot(object, object)?;
                let has_length = self.graph.nonzero(square.step);
                let unit = self.call_method(object, "normalize", &[])?;
                return Ok(unit.map(|unit| self.merge(has_length, unit, Value::Nothing)));
            }
            ("then", &[Value::Closure(routine, scope)]) => {
                let test = self.truthy(object)?;
                return self
                    .branch(test, |machine, holds| {
                        if holds {
                            machine.invoke(routine, None, &[], scope)
                        } else {
                            Ok(Value::Nothing)
                        }
                    })
                    .map(Some);
            }
            ("then_some", &[value]) => {
                return self
                    .truthy(object)
                    .map(|test| Some(self.merge(test, value, Value::Nothing)));
            }
            _ => {}
        }
        if let Some(routine) = self.method(object, name, arguments, false) {
            let is_method = self.program.routines[routine].header.receiver.is_some()
                || !matches!(self.language, Language::Lua | Language::Rust)
                    && !self.is_extension(routine, arguments.len());
            let all: Vec<_> =
                std::iter::once(object.into()).chain(arguments.iter().copied()).collect();
            return if is_method {
                self.invoke(routine, Some(object), arguments, 0)
            } else {
                self.invoke(routine, None, &all, 0)
            }
            .map(Some);
        } else if self.is_plain_centre(object, name) && arguments.is_empty() {
            return self.accessor(object, name, &[]);
        } else if let Some(value) = self.library_call(Call::new(Spelling::Method, name, &values))? {
            return Ok(Some(value));
        } else if (name, arguments.len(), self.language) == ("clone", 0, Language::Rust) {
            return self.coerce(object, Type::default()).map(Some);
        }
        // p5 and Processing keep their maths in the sketch, as in `this.dist(…)`.
        let is_sketch = self.input_of(object).is_some_and(|input| {
            let name = &self.inputs[input].name;
            input == 0
                || is_among(name, "p p5 sketch app applet parent") && !self.is_structured(input)
        });
        let call = Call::new(Spelling::Function, name, &values[1..]);
        if is_sketch
            && !arguments.is_empty()
            && values[1..].iter().all(|&value| !self.is_vector(value))
            && is_among(name, "dist mag sq sqrt abs min max constrain lerp pow sin cos")
            && let Some(value) = self.library_call(call)?
        {
            self.doubt(format!(
                "`{name}` is not defined here, and is taken for the usual maths of that name"
            ));
            return Ok(Some(value));
        }
        self.accessor(object, name, &values[1..])
    }

    /// A getter or a setter that the text does not define stands for a member.
    fn accessor(
        &mut self,
        object: Value<'a>,
        name: &'a str,
        values: &[Value<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        use words::Word::*;
        let all = words::words(name);
        let first = all.first().map_or("", String::as_str);
        let is_known =
            words::says(name, |word| word != Filler) && !is_among(first, "move update reset set");
        let holds_shape = is_among(
            all.last().map_or("", String::as_str),
            "bounds rect box aabb hitbox collider shape body circle transform rectangle bbox point",
        );
        if !values.is_empty() || !(is_known || holds_shape) || self.discarded == Some(self.graph.at)
        {
            if let ("set", [value], Some(rest)) = (first, values, name.get(3..))
                && self.input_of(object).is_some()
                && words::names_measure(name)
            {
                let getter = name.replacen('s', "g", 1).replacen('S', "G", 1);
                let is_read = |input: usize| {
                    self.inputs[input]
                        .children
                        .iter()
                        .any(|&child| self.inputs[child].name == getter)
                };
                let member = if self.input_of(object).is_some_and(is_read) {
                    getter
                } else {
                    rest.trim_start_matches('_').to_lowercase()
                };
                return self.set_member(object, &member, *value).map(|()| Some(Value::Nothing));
            }
            return Ok(None);
        }
        if let Value::Object(id) = self.pointee(object)
            && self.objects[id].input.is_none()
        {
            let field = all.last().and_then(|last| self.objects[id].field(last));
            return Ok(field.map(|cell| self.read(cell)));
        }
        let value = self.member(object, name)?;
        if let Some(input) = self.input_of(value) {
            self.inputs[input].getter = true;
        }
        Ok(Some(value))
    }
}
