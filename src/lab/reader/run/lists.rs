//! Lists, such as a polygon's vertices, and the calls on them.

use super::flow::MOST_ROUNDS;
use super::{Language, Machine, Number, ReadResult, Value};
use crate::formula::Op;
use crate::lab::reader::syntax::RESULTS;
use crate::lab::reader::words::{self, Word, plain};

impl<'a> Machine<'a> {
    /// Whether a value is a list rather than a vector or a shape.
    pub(super) fn is_list(&self, value: Value<'a>) -> bool {
        let Value::Object(id) = self.pointee(value) else { return false };
        let Some(input) = self.objects[id].input.map(|input| &self.inputs[input]) else {
            return self.objects[id].fields.first().is_none_or(|(name, _)| name == "0");
        };
        let is_polygon = words::words(&input.name)
            .iter()
            .any(|word| words::noun(word) == Some(crate::formula::Form::Polygon));
        input.ty.list
            || input.is_counted
            || words::is_among(
                input.ty.name,
                "vector Vec List IList ArrayList Array PackedVector2Array list array span Span",
            )
            || words::says(&input.name, |word| word == Word::Vertices)
            || is_polygon && input.ty.name.is_empty()
            || input.children.iter().any(|&child| self.inputs[child].name == "0")
    }

    /// Whether `+` joins this to another list, rather than adding them item by item.
    pub(super) fn is_plain_list(&self, value: Value<'a>) -> bool {
        self.is_list(value)
            && (!self.is_vector(value)
                || self.input_of(value).is_none() && !self.program.text.contains("np."))
    }

    pub(super) fn items(&mut self, list: Value<'a>) -> ReadResult<Vec<Value<'a>>> {
        let count = self.length(list)?;
        let count = self.count(count)?;
        if count as usize > MOST_ROUNDS {
            return Err(self.beyond(format!("this list is longer than the limit of {MOST_ROUNDS}")));
        }
        self.spend(count as usize)?;
        (0..count).map(|at| self.member(list, &at.to_string())).collect()
    }

    pub(super) fn length(&mut self, list: Value<'a>) -> ReadResult<Value<'a>> {
        let Value::Object(id) = self.pointee(list) else {
            if let Value::Unknown(_) = list {
                return Ok(list);
            }
            return Err(self.beyond("a list whose items depend on the shapes cannot be run here"));
        };
        let step = match self.objects[id].input {
            Some(input)
                if self.is_vector(list)
                    && !self.is_list(list)
                    && words::names_vector(&self.inputs[input].name) =>
            {
                self.graph.whole(2)
            }
            Some(input) => self.length_of(input),
            None => self.graph.whole(self.objects[id].fields.len() as i64),
        };
        Ok(Number { step, scalar: self.whole_scalar() }.into())
    }

    /// One of the values that a Lua call gives.
    pub(super) fn lua_result(&mut self, value: Value<'a>, at: usize) -> ReadResult<Value<'a>> {
        match value {
            Value::Either(either) => {
                self.on_both(either, |machine, value| machine.lua_result(value, at))
            }
            Value::Object(id) if self.objects[id].ty.name == RESULTS => Ok(self.objects[id]
                .field(&at.to_string())
                .map_or(Value::Nothing, |cell| self.read(cell))),
            Value::Object(id)
                if self.objects[id].input.is_some_and(|input| self.inputs[input].getter) =>
            {
                self.member(value, &at.to_string())
            }
            _ => Ok(if at == 0 { value } else { Value::Nothing }),
        }
    }

    /// Where one value is wanted, Lua drops a call's others.
    pub(super) fn first_result(&mut self, value: Value<'a>) -> ReadResult<Value<'a>> {
        match value {
            Value::Either(either) if self.language == Language::Lua => {
                self.on_both(either, Self::first_result)
            }
            Value::Object(id) if self.objects[id].ty.name == RESULTS => self.lua_result(value, 0),
            _ => Ok(value),
        }
    }

    /// A call that is about a list, which is its first value.
    pub(super) fn list_call(
        &mut self,
        name: &str,
        values: &[Value<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        let (zero, one) = (self.whole(0), self.whole(1));
        let is_list = values.first().is_some_and(|&first| self.is_list(first));
        let items = match (plain(name).as_str(), values) {
            ("range", &[to]) => self.range(zero.into(), to, one.into())?,
            ("range", &[from, to]) => self.range(from, to, one.into())?,
            ("range", &[from, to, step]) => self.range(from, to, step)?,
            ("len", &[list]) if is_list || self.language.is_indented() => {
                return self.length(list).map(Some);
            }
            ("size" | "count", &[list]) if is_list => return self.length(list).map(Some),
            ("get" | "at", &[list, index]) if is_list => {
                let key = self.key(list, index)?;
                return self.member(list, &key).map(Some);
            }
            (
                "iter" | "intoiter" | "copied" | "cloned" | "collect" | "toarray" | "tolist",
                &[list],
            ) => return Ok(Some(list)),
            (name @ ("ipairs" | "pairs" | "enumerate"), &[list]) => {
                let numbered = self.items(list)?.into_iter().zip(i64::from(name != "enumerate")..);
                let pair = |(item, at)| {
                    let fields = [("0".into(), self.whole(at).into()), ("1".into(), item)];
                    self.record(
                        super::Type::named(if name == "enumerate" { "" } else { RESULTS }),
                        fields,
                    )
                };
                numbered.map(pair).collect()
            }
            ("zip", &[a, b]) => {
                let pairs = self.items(a)?.into_iter().zip(self.items(b)?);
                pairs.map(|(a, b)| self.list(vec![a, b])).collect()
            }
            ("concat" | "chain", &[a, b]) => [self.items(a)?, self.items(b)?].concat(),
            ("push" | "pushback" | "append" | "add" | "insert", &[list, item])
                if is_list && self.input_of(list).is_none() =>
            {
                let count = self.items(list)?.len();
                if self.grows_by_chance(list) {
                    return Err(
                        self.beyond("a list whose length depends on the shapes cannot be run here")
                    );
                }
                return self
                    .set_member(list, &count.to_string(), item)
                    .map(|()| Some(Value::Nothing));
            }
            ("map" | "select", &[list, function @ Value::Closure(..)])
                if !matches!(list, Value::Either(_)) =>
            {
                self.mapped(list, function)?
            }
            ("filter" | "where", &[list, test @ Value::Closure(..)]) => {
                return self.filtered(list, test).map(Some);
            }
            (name @ ("any" | "some" | "all" | "every"), &[list, ref function @ ..])
                if function.len() <= 1 =>
            {
                let items = match function {
                    [function] => self.mapped(list, *function)?,
                    _ => self.items(list)?,
                };
                let is_any = matches!(name, "any" | "some");
                let mut result = self.graph.boolean(!is_any);
                for item in items {
                    let test = self.truthy(item)?;
                    result = if is_any {
                        self.graph.or(result, test)
                    } else {
                        self.graph.and(result, test)
                    };
                }
                return Ok(Some(Value::truth(result)));
            }
            ("sum", &[list]) if is_list => {
                let mut sum = None;
                for item in self.items(list)? {
                    let item = self.number(item)?;
                    sum = Some(sum.map_or(item, |sum| self.arithmetic(Op::Add, sum, item)));
                }
                return Ok(Some(sum.unwrap_or(zero).into()));
            }
            _ => return Ok(None),
        };
        Ok(Some(self.list(items)))
    }

    pub(super) fn mapped(
        &mut self,
        list: Value<'a>,
        function: Value<'a>,
    ) -> ReadResult<Vec<Value<'a>>> {
        let mut results = Vec::new();
        for (item, at) in self.items(list)?.into_iter().zip(0..) {
            let arguments = [item.into(), Value::from(self.whole(at)).into(), list.into()];
            let given = if self.language == Language::JavaScript { 3 } else { 1 };
            let result = self.call_value(function, &arguments[..given])?;
            results.push(result.ok_or_else(|| self.beyond("a function is needed here"))?);
        }
        Ok(results)
    }
}
