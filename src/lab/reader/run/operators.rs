//! The operators, on whatever their operands turn out to be.

use super::{Expr, Kind, Language, Machine, ReadResult, Span, Type, Value};
use crate::lab::reader::words::{is_among, plain, words};

impl<'a> Machine<'a> {
    pub(super) fn run_unary(
        &mut self,
        op: &'a str,
        operand: &'a Expr<'a>,
    ) -> ReadResult<Value<'a>> {
        if op == "out"
            && let Kind::Name(name) = operand.kind
            && self.local(name).is_none()
        {
            self.declare(operand, Type::default(), Value::Unset, true)?;
        }
        let value = self.eval(operand)?;
        match (op, value) {
            ("!", _) => self.truthy(value).map(|test| Value::truth(self.graph.not(test))),
            ("-", _) => self.negate(value),
            ("*", Value::Pointer(cell)) => Ok(self.read(cell)),
            ("+" | "*" | "ref" | "out" | "in", _) => Ok(value),
            ("&", _) => {
                let cell = self.place(operand)?;
                Ok(Value::Pointer(cell.unwrap_or_else(|| self.cell(value, Type::default()))))
            }
            ("#", _) => self.length(value),
            _ => Err(self.beyond(format!("the operator `{op}` cannot be run here"))),
        }
    }

    pub(super) fn negate(&mut self, value: Value<'a>) -> ReadResult<Value<'a>> {
        if let Value::Unknown(_) = value {
            return Ok(value);
        } else if let Some(result) = self.own_operator("-", &[value])? {
            return Ok(result);
        } else if self.is_vector(value) {
            return self.each_axis(&[value], |machine, numbers| Ok(machine.negative(numbers[0])));
        }
        self.number(value).map(|number| self.negative(number).into())
    }

    pub(super) fn run_binary(
        &mut self,
        op: &'a str,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    ) -> ReadResult<Value<'a>> {
        if matches!(op, "==" | "!=")
            && let Some(holds) = self.kind_test(left, right)?
        {
            return Ok(Value::truth(self.graph.boolean(holds == (op == "=="))));
        }
        let is_filter = |it: &Expr| {
            let name = if let Kind::Call(callee, _) = &it.kind {
                callee.last_name()
            } else {
                it.last_name()
            };
            words(name.unwrap_or(""))
                .iter()
                .any(|word| is_among(word, "mask layer layers category"))
        };
        if op == "&" && is_filter(left) && is_filter(right) {
            self.doubt("the layers are taken to let the shapes collide");
            return Ok(self.whole(1).into());
        }
        let leftmost = |it: &&'a Expr<'a>| {
            if let Kind::Binary(_, left, _) = &it.kind { Some(&**left) } else { None }
        };
        if op == "^"
            && let Some(Expr {
                kind: Kind::Number(power @ ("2" | "2.0" | "2.0f" | "0.5"), _),
                span,
            }) = std::iter::successors(Some(right), leftmost).last()
        {
            let fix = if *power == "0.5" { "a square root" } else { "`x * x`" };
            return Err(Span { start: left.span.end, end: span.end.max(left.span.end) }.fault(format!(
                "this is most likely the bug: in {}, `^` is exclusive or, so `x ^ {power}` is not a power; write {fix}",
                self.language.name()
            )));
        }
        let (first, second) = (self.eval(left)?, self.eval(right)?);
        let second = self.margin(op, first, right, second).map_or(second, Value::from);
        self.binary(op, first, second)
    }

    pub(super) fn binary(
        &mut self,
        op: &str,
        left: Value<'a>,
        right: Value<'a>,
    ) -> ReadResult<Value<'a>> {
        let (left, right) = (self.first_result(left)?, self.first_result(right)?);
        if let Some(unknown) = [left, right].into_iter().find(|it| matches!(it, Value::Unknown(_)))
        {
            return Ok(unknown);
        } else if let Some(result) = self.own_operator(op, &[left, right])? {
            return Ok(result);
        } else if matches!(op, "==" | "!=")
            && let Some(equal) = self.same(left, right)?
        {
            return Ok(Value::truth(if op == "==" { equal } else { self.graph.not(equal) }));
        } else if op == "+"
            && self.language.is_indented()
            && [left, right].iter().all(|&it| self.is_plain_list(it) || self.varying(it).is_some())
        {
            return self.joined(left, right);
        } else if self.is_vector(left) || self.is_vector(right) {
            return self.vector_operator(op, left, right);
        }
        let (a, b) = (self.number(left)?, self.number(right)?);
        self.on_numbers(op, a, b).map(Into::into)
    }

    /// Whether two values are equal, unless they are numbers.
    fn same(&mut self, left: Value<'a>, right: Value<'a>) -> ReadResult<Option<usize>> {
        let is_body = |machine: &Self, value| {
            let input = machine.input_of(value).filter(|&at| {
                !machine.is_vector(value)
                    || machine.facts.bodies.contains(&machine.inputs[at].path)
                    || machine.language.has_only_doubles() && machine.language != Language::Python
            });
            let is_typed = !machine.type_of(value).name.is_empty()
                && matches!(machine.scalar_of(machine.type_of(value)), Ok(None));
            input.is_some_and(|input| {
                input == 0
                    || machine.is_structured(input)
                    || is_typed && machine.inputs[input].parent.is_none()
            })
        };
        let equal = match (left, right) {
            (Value::Nothing, other) | (other, Value::Nothing) => {
                let exists = self.exists(other)?;
                return Ok(Some(self.graph.not(exists)));
            }
            (Value::Either(at), word @ (Value::Text(_) | Value::Space(_))) => {
                let equal = self.on_both(at, |machine, value| machine.binary("==", value, word))?;
                return self.truthy(equal).map(Some);
            }
            (Value::Text(a) | Value::Space(a), Value::Text(b) | Value::Space(b)) => a == b,
            (Value::Text(_), _) | (_, Value::Text(_)) => {
                return Err(self.beyond("a test of a name or a kind cannot be run here; paste the branch for one pair of shapes"));
            }
            // Two bodies are taken to be free to collide.
            _ if let [Some(a), Some(b)] = [left, right].map(|it| self.input_of(it))
                && [a, b].iter().all(|&at| {
                    is_among(&plain(&self.inputs[at].name), "id getid uid owner team parent")
                }) =>
            {
                a == b
            }
            _ if is_body(self, left) || is_body(self, right) => {
                self.input_of(left) == self.input_of(right)
            }
            _ => {
                if let [Some(a), Some(b)] = [left, right].map(|it| self.input_of(it)) {
                    (self.inputs[a].is_compared, self.inputs[b].is_compared) = (true, true);
                }
                return Ok(None);
            }
        };
        Ok(Some(self.graph.boolean(equal)))
    }
}
