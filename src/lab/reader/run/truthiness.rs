//! Which values each language takes for true, and which for null.

use super::library::Call;
use super::values::Value;
use super::{Machine, Number, ReadResult, Scalar};
use crate::lab::reader::Language;
use crate::lab::reader::engines::Spelling;

impl<'a> Machine<'a> {
    /// Whether the language takes the value for true.
    pub(super) fn truthy(&mut self, value: Value<'a>) -> ReadResult<usize> {
        let truth = match value {
            Value::Number(number)
                if self.language == Language::Lua && number.scalar != Scalar::Bool =>
            {
                true
            }
            Value::Number(number)
                if self.language == Language::JavaScript && !self.graph.is_flag(number.step) =>
            {
                // Neither zero nor NaN.
                let size =
                    self.graph.apply(crate::formula::Op::Abs, &[number.step], <_>::default());
                let zero = self.graph.whole(0);
                return Ok(self.graph.test(crate::formula::Op::Greater, size, zero));
            }
            Value::Number(Number { step, .. }) | Value::Unknown(step) => {
                return Ok(self.graph.nonzero(step));
            }
            Value::Either(at) => {
                let truth =
                    self.on_both(at, |machine, value| machine.truthy(value).map(Value::truth))?;
                return Ok(self.number(truth)?.step);
            }
            // In Godot and pygame, a zero vector is false.
            Value::Object(id)
                if self.language.is_indented()
                    && !self.is_list(value)
                    && (self.is_vector_type(self.type_of(value))
                        || self.objects[id].input.is_none() && self.is_vector(value))
                    && let Some(truth) =
                        self.table_call(Call::new(Spelling::Function, "bool", &[value]))? =>
            {
                return self.truthy(truth);
            }
            Value::Object(id) if let Some(input) = self.objects[id].input => {
                return self.input_truth(input);
            }
            Value::Object(id) if self.language.is_indented() => !self.objects[id].fields.is_empty(),
            Value::Text(text) => !text.is_empty(),
            Value::Space(name) => return Err(self.undefined(name)),
            Value::Unset | Value::Nothing => false,
            Value::Object(_) | Value::Pointer(_) | Value::Closure(..) => true,
        };
        Ok(self.graph.boolean(truth))
    }

    /// Whether the value is other than null.
    pub(super) fn exists(&mut self, value: Value<'a>) -> ReadResult<usize> {
        if let Value::Either(at) = value {
            let truth =
                self.on_both(at, |machine, value| machine.exists(value).map(Value::truth))?;
            return Ok(self.number(truth)?.step);
        } else if let Value::Unknown(_) = value {
            return self.truthy(value);
        }
        Ok(self.graph.boolean(!matches!(value, Value::Nothing | Value::Unset)))
    }
}
