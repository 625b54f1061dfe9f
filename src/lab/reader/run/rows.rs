//! Works out what a row of an engine's table says. Its arithmetic is C's, whatever the text's is.

use super::library::Call;
use super::{Expr, Kind, Machine, Number, ReadResult, Scalar, Type, Value};
use crate::formula::{INFIX, Op};
use crate::lab::reader::engines::{Engine, EngineRow, Spelling, Takes};

/// A row while it is run.
struct Running<'a> {
    row: &'static EngineRow,
    /// Its parameters and variables.
    names: Vec<(&'static str, Value<'a>)>,
    /// The type of the vectors that it makes.
    vector: Type<'a>,
}

impl<'a> Running<'a> {
    fn value(&self, name: &str) -> Value<'a> {
        self.names.iter().rfind(|known| known.0 == name).map_or(Value::Unset, |known| known.1)
    }

    /// The rectangle, and which of its four numbers, that `r.x` and its like stand for.
    fn side(&self, expr: &Expr) -> Option<(Value<'a>, usize)> {
        let Kind::Member(object, side) = &expr.kind else { return None };
        let name = object.last_name().filter(|name| Takes::of(name) == Takes::Rectangle)?;
        Some((self.value(name), ["x", "y", "w", "h"].iter().position(|it| it == side)?))
    }
}

impl<'a> Machine<'a> {
    pub(super) fn run_row(
        &mut self,
        engine: &'static Engine,
        row: &'static EngineRow,
        space: Type<'a>,
        values: &[Value<'a>],
    ) -> ReadResult<Value<'a>> {
        let own = Type::named(engine.vectors.split(' ').next().unwrap_or(""));
        let types = values.iter().map(|&value| self.type_of(value));
        let vector = types.chain([space]).find(|&ty| self.is_vector_type(ty)).unwrap_or(own);
        let has_shapes = row.parameters.iter().any(|name| Takes::of(name) != Takes::Number);
        let mut running = Running { row, names: Vec::new(), vector };
        for (&name, &given) in row.parameters.iter().zip(values) {
            let value = match Takes::of(name) {
                Takes::Number => {
                    let number = self.number(given)?;
                    match engine.numbers {
                        Some(scalar) => self.graph.convert(number, scalar),
                        None if has_shapes && number.scalar > Scalar::F32 => {
                            self.stored(number, vector)
                        }
                        None => number,
                    }
                    .into()
                }
                Takes::Vector => self.components(given).map(|_| given)?,
                Takes::Rectangle => {
                    self.take_for_rectangle(given, engine);
                    given
                }
                Takes::Place | Takes::Circle | Takes::Record => given,
            };
            running.names.push((name, value));
        }
        let mut value = Value::Nothing;
        for expr in &row.meaning {
            value = self.term(&mut running, expr)?;
        }
        Ok(value)
    }

    /// `work` on numbers, or on each axis if a value is a vector.
    fn lifted(
        &mut self,
        values: &[Value<'a>],
        mut work: impl FnMut(&mut Self, &[Number]) -> Number,
    ) -> ReadResult<Value<'a>> {
        let number = |value: &Value| if let Value::Number(it) = value { Some(*it) } else { None };
        match values.iter().map(number).collect::<Option<Vec<_>>>() {
            Some(numbers) => Ok(work(self, &numbers).into()),
            None => self.each_axis(values, |machine, numbers| Ok(work(machine, numbers))),
        }
    }

    fn term(
        &mut self,
        running: &mut Running<'a>,
        expr: &'static Expr<'static>,
    ) -> ReadResult<Value<'a>> {
        self.spend(1)?;
        match &expr.kind {
            Kind::Name(name) => Ok(running.value(name)),
            Kind::Number(text, _) => Ok(match text.parse() {
                Ok(whole) => Number { step: self.graph.whole(whole), scalar: Scalar::Int },
                Err(_) => self.library_number(text, Scalar::Untyped),
            }
            .into()),
            Kind::Assign(_, name, value) => {
                let value = self.term(running, value)?;
                running.names.push((name.last_name().unwrap_or_default(), value));
                Ok(value)
            }
            Kind::Member(..) if let Some((rectangle, at)) = running.side(expr) => {
                self.side(rectangle, at).map(Into::into)
            }
            Kind::Member(object, name) => {
                let object = self.term(running, object)?;
                match ["x", "y"].iter().position(|axis| axis == name) {
                    Some(axis) => Ok(self.components(object)?[axis].into()),
                    None if matches!(*name, "r" | "radius") => {
                        let radius = self.member(object, name)?;
                        self.number(radius).map(Into::into)
                    }
                    None => match self.own_row(Call::new(Spelling::Property, name, &[object]))? {
                        Some(value) => Ok(value),
                        None => self.member(object, name),
                    },
                }
            }
            Kind::Unary(op, operand) => {
                let value = self.term(running, operand)?;
                self.lifted(&[value], |machine, all| match *op {
                    "!" => Number::truth(machine.graph.not(all[0].step)),
                    _ => machine.negative(all[0]),
                })
            }
            Kind::Binary(op, left, right) => {
                let both = [self.term(running, left)?, self.term(running, right)?];
                self.row_operator(op, both)
            }
            Kind::If(test, then, Some(otherwise)) => {
                let test = self.term(running, test)?;
                let arms = [self.term(running, then)?, self.term(running, otherwise)?];
                self.lifted(&[test, arms[0], arms[1]], |machine, all| {
                    let holds = machine.graph.nonzero(all[0].step);
                    machine.choose(holds, all[1], all[2])
                })
            }
            Kind::Call(callee, items) => {
                let name = callee.last_name().unwrap_or_default();
                let mut values = Vec::new();
                if let Kind::Member(object, _) = &callee.kind {
                    values.push(self.term(running, object)?);
                }
                for (_, item) in items {
                    values.push(self.term(running, item)?);
                }
                let found = match (name, &items[..]) {
                    _ if values.len() > items.len() => {
                        self.own_row(Call::new(Spelling::Method, name, &values))?
                    }
                    ("set", [(_, target), _])
                        if let Some((rectangle, at)) = running.side(target) =>
                    {
                        Some(self.set_side(rectangle, at, values[1])?)
                    }
                    // A second tolerance is that of the overload for doubles.
                    ("tolerance", all @ [_, ..]) => {
                        let is_double = |(_, value): &(_, Value)| matches!(value, Value::Number(it) if it.scalar == Scalar::F64);
                        // A member whose type is not given may be held in 64 bits, and yet be a float.
                        let has_doubles = self.program.text.contains("double")
                            && running.names.iter().any(is_double);
                        let last = has_doubles.then_some(all.len() - 1);
                        match all[last.unwrap_or(0)].1.kind {
                            Kind::Number(text, _) => {
                                Some(self.library_tolerance(text, Scalar::Untyped).into())
                            }
                            _ => None,
                        }
                    }
                    _ => self.primitive(running, name, &values)?,
                };
                found.ok_or_else(|| self.undefined(name))
            }
            _ => Err(self.beyond("this call cannot be run here")),
        }
    }

    /// A row that another row calls.
    fn own_row(&mut self, call: Call<'_, 'a>) -> ReadResult<Option<Value<'a>>> {
        let found = self.row(call);
        found.map(|(used, row)| self.run_row(used.engine, row, call.space, call.values)).transpose()
    }

    fn row_operator(&mut self, symbol: &str, both: [Value<'a>; 2]) -> ReadResult<Value<'a>> {
        let op =
            INFIX.iter().find(|entry| entry.0 == symbol).map_or(Op::Remainder, |entry| entry.1);
        if op.is_test() && both.iter().all(|value| !matches!(value, Value::Number(_))) {
            let pairs = self.components(both[0])?.into_iter().zip(self.components(both[1])?);
            let tests = pairs.map(|(a, b)| Value::truth(self.compare(op, a, b))).collect();
            return Ok(self.list(tests));
        }
        self.lifted(&both, |machine, all| match op {
            Op::And => Number::truth(machine.graph.and(all[0].step, all[1].step)),
            Op::Or => Number::truth(machine.graph.or(all[0].step, all[1].step)),
            _ if op.is_test() => Number::truth(machine.compare(op, all[0], all[1])),
            _ => machine.arithmetic(op, all[0], all[1]),
        })
    }

    /// The calls that rows are made of. Any other is one of the usual table's.
    fn primitive(
        &mut self,
        running: &Running<'a>,
        name: &str,
        values: &[Value<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        let ops = [
            ("sqrt", Op::Sqrt, Scalar::F32),
            ("sin", Op::Sin, Scalar::F32),
            ("cos", Op::Cos, Scalar::F32),
            ("abs", Op::Abs, Scalar::Int),
            ("floor", Op::Floor, Scalar::Int),
            ("min", Op::Min, Scalar::Int),
            ("max", Op::Max, Scalar::Int),
        ];
        let casts = [
            ("int", Scalar::Int, "IVec2"),
            ("float", Scalar::F32, "Vec2"),
            ("double", Scalar::F64, "DVec2"),
        ];
        let mut numbers =
            || values.iter().map(|&it| self.number(it)).collect::<ReadResult<Vec<_>>>();
        Ok(Some(match (name, values) {
            ("vec", [_, _, ..]) => {
                let numbers = numbers()?;
                let is_flattened = numbers.len() == 2 && running.row.names[0].0 == "xy";
                self.vector(if is_flattened { Type::default() } else { running.vector }, &numbers)
            }
            ("point", _) => {
                let numbers: Vec<_> = numbers()?.into_iter().map(|it| self.widened(it)).collect();
                self.vector(Type::default(), &numbers)
            }
            ("hypot", _) => {
                let sides = numbers()?;
                self.hypot(sides[0], sides[1], Scalar::F64).into()
            }
            ("rect", _) => self.new_rectangle(self.type_of(running.value("r")), values)?,
            ("vec", &[vector]) => {
                let numbers = self.components(vector)?;
                self.vector(running.vector, &numbers)
            }
            ("axes", &[vector]) => {
                let count = self.components(vector)?.len();
                self.whole(count as i64).into()
            }
            ("dot", &[a, b]) => self.dot(a, b)?.into(),
            ("cross", &[a, b]) => self.cross(a, b)?,
            ("set", &[vector, value]) => self.store_vector(vector, value)?,
            ("throws", &[test]) => {
                let test = self.truthy(test)?;
                self.raise_if(test).map(|()| Value::Nothing)?
            }
            ("refused", []) => return Err(self.beyond(running.row.remark)),
            _ if let Some(&(_, op, least)) = ops.iter().find(|entry| entry.0 == name) => self
                .lifted(values, |machine, all| {
                    machine.operate(
                        op,
                        all,
                        all.iter().map(|it| it.scalar).fold(least, Scalar::max),
                    )
                })?,
            (_, &[value]) if let Some(&(_, scalar, ty)) = casts.iter().find(|it| it.0 == name) => {
                match value {
                    Value::Number(number) => self.graph.convert(number, scalar).into(),
                    _ => {
                        let all = self.components(value)?.into_iter();
                        let all: Vec<_> = all.map(|it| self.graph.convert(it, scalar)).collect();
                        self.vector(Type::named(ty), &all)
                    }
                }
            }
            _ => {
                let row = self.row_in(Engine::usual(), Call::new(Spelling::Function, name, values));
                return row
                    .map(|row| self.run_row(Engine::usual(), row, running.vector, values))
                    .transpose();
            }
        }))
    }
}
