//! Vectors: telling them from numbers, and their arithmetic.

use super::library::Call;
use super::{Language, Machine, Number, ReadResult, Scalar, Type, Value};
use crate::formula::Op;
use crate::lab::reader::engines::{Spelling, is_vector_name};
use crate::lab::reader::words::{self, is_among};

const AXES: [&str; 3] = ["x", "y", "z"];

impl<'a> Machine<'a> {
    pub(super) fn is_vector_type(&self, ty: Type<'a>) -> bool {
        !ty.list && is_vector_name(ty.name) && (ty.name != "Vector" || ty.element.is_empty())
    }

    pub(super) fn is_vector(&self, value: Value<'a>) -> bool {
        let mut value = self.pointee(value);
        if self.varying(value).is_some() {
            return false;
        }
        while let Value::Either(at) = value {
            let (_, then, otherwise) = self.eithers[at];
            value =
                if matches!(then, Value::Object(_) | Value::Either(_)) { then } else { otherwise };
        }
        let Value::Object(id) = value else { return false };
        let (object, ty) = (&self.objects[id], self.type_of(value));
        let is_axis = |name: &str| is_among(name, "x y z X Y Z 0 1 2");
        if self.rectangle_type(ty).is_some() {
            return false;
        }
        let Some(at) = object.input else {
            return self.is_vector_type(ty)
                || object.fields.len() > 1 && object.fields.iter().all(|(name, _)| is_axis(name));
        };
        let input = &self.inputs[at];
        let has_operators =
            !matches!(self.language, Language::C | Language::Java | Language::JavaScript);
        self.is_vector_type(ty)
            || at != 0
                && self.is_structured(at)
                && input.children.iter().all(|&child| is_axis(&self.inputs[child].name))
            || has_operators
                && ty.name.is_empty()
                && input.number.is_none()
                && input.children.is_empty()
                && words::names_vector(&input.name)
    }

    /// A vector's x, y, and z if it has one.
    pub(super) fn components(&mut self, vector: Value<'a>) -> ReadResult<Vec<Number>> {
        let ty = self.type_of(vector);
        let fields: Vec<&str> = match self.pointee(vector) {
            Value::Number(number) => {
                self.learn_vector(number);
                return Err(self.beyond("a vector is needed here, and this is a number"));
            }
            Value::Object(id) => {
                self.objects[id].fields.iter().map(|(name, _)| name.as_str()).collect()
            }
            _ => Vec::new(),
        };
        let is_built = self.input_of(vector).is_none();
        let has_z = ty.name.contains('3')
            || is_built && fields.len() == 3 && is_among(fields[2], "z Z 2")
            || self.facts.has_z && !is_built && !ty.name.contains('2');
        let is_pair = fields.contains(&"0")
            || self.language == Language::Python
                && fields.is_empty()
                && !is_built
                && !self.program.text.contains("Vec")
                && !self.program.text.contains("_to(")
                && !self.program.text.contains(".length");
        let is_upper = self.language == Language::CSharp
            && [".X", ".Y", "Length()", "Squared("]
                .iter()
                .any(|sign| self.program.text.contains(sign));
        let names = if is_pair {
            ["0", "1", "2"]
        } else if is_upper {
            ["X", "Y", "Z"]
        } else {
            AXES
        };
        let mut numbers = Vec::new();
        for name in &names[..2 + usize::from(has_z)] {
            let value = self.member(vector, name)?;
            if let Some(input) =
                self.input_of(vector).filter(|_| self.language == Language::GdScript)
            {
                self.learn_type(input, Type::named("Vector2"));
            }
            let number = self.number(value)?;
            numbers.push(self.stored(number, ty));
        }
        Ok(numbers)
    }

    /// A number as a vector of this type holds it.
    pub(super) fn stored(&mut self, number: Number, ty: Type<'a>) -> Number {
        let godot = (self.language == Language::GdScript).then_some(Scalar::F32);
        match self.component_scalar(ty).or(godot) {
            _ if number.scalar == Scalar::Bool => number,
            Some(Scalar::F32)
                if self.graph.formula.steps[number.step].precision
                    == Some(crate::formula::Precision::F32) =>
            {
                Number { scalar: Scalar::F32, ..number }
            }
            Some(scalar) => self.graph.convert(number, scalar),
            None => number,
        }
    }

    pub(super) fn vector(&mut self, ty: Type<'a>, numbers: &[Number]) -> Value<'a> {
        let ty = if self.is_vector_type(ty) || self.program.category(ty.name).is_some() {
            Type { name: ty.name, element: ty.element, ..Type::default() }
        } else {
            Type::default()
        };
        let depth = ty.name.contains('3').then(|| self.whole(0));
        let fields: Vec<_> = AXES
            .iter()
            .zip(numbers.iter().chain(&depth))
            .map(|(axis, &number)| (axis.to_string(), self.stored(number, ty).into()))
            .collect();
        self.record(ty, fields)
    }

    pub(super) fn new_vector(
        &mut self,
        ty: Type<'a>,
        values: &[Value<'a>],
    ) -> ReadResult<Value<'a>> {
        let mut numbers = Vec::new();
        for &value in values {
            if self.is_vector(value)
                || values.len() == 1
                    && self
                        .input_of(value)
                        .is_some_and(|input| !words::names_number(&self.inputs[input].name))
            {
                numbers.extend(self.components(value)?);
            } else {
                numbers.push(self.number(value)?);
            }
        }
        let filler = if let [only] = numbers[..] { only } else { self.whole(0) };
        let count = if ty.name.contains('2') {
            2
        } else if ty.name.contains('3') {
            3
        } else {
            numbers.len().max(2)
        };
        numbers.resize(count, filler);
        Ok(self.vector(ty, &numbers))
    }

    /// Gives a vector the numbers of another, and returns the first.
    pub(super) fn store_vector(
        &mut self,
        vector: Value<'a>,
        value: Value<'a>,
    ) -> ReadResult<Value<'a>> {
        for (axis, number) in AXES.into_iter().zip(self.components(value)?) {
            self.set_member(vector, axis, number.into())?;
        }
        Ok(vector)
    }

    /// The vector that `work` makes from the values' numbers on each axis. A lone number goes to all.
    pub(super) fn each_axis(
        &mut self,
        values: &[Value<'a>],
        mut work: impl FnMut(&mut Self, &[Number]) -> ReadResult<Number>,
    ) -> ReadResult<Value<'a>> {
        let types = values.iter().map(|&value| self.type_of(value));
        let ty = types
            .clone()
            .find(|&ty| self.is_vector_type(ty) && !ty.name.ends_with(['i', 't']))
            .or_else(|| types.clone().find(|ty| self.program.category(ty.name).is_some()))
            .unwrap_or_default();
        let mut all = Vec::new();
        for &value in values {
            all.push(match self.is_vector(value) {
                true => self.components(value)?,
                false => self.number(value).map(|number| vec![self.stored(number, ty)])?,
            });
        }
        let (zero, mut results) = (self.whole(0), Vec::new());
        for axis in 0..all.iter().map(Vec::len).max().unwrap_or(0).max(2) {
            let on_axis = |numbers: &Vec<Number>| {
                if let [only] = numbers[..] {
                    only
                } else {
                    numbers.get(axis).copied().unwrap_or(zero)
                }
            };
            results.push(work(self, &all.iter().map(on_axis).collect::<Vec<_>>())?);
        }
        Ok(self.vector(ty, &results))
    }

    /// What is added to a vector, or bounds one, is a vector too unless it is surely a number.
    pub(super) fn expect_vectors(&mut self, values: &[Value<'a>]) -> ReadResult<()> {
        for &value in values {
            if !self.is_vector(value) {
                let number = self.number(value)?;
                if self.learn_vector(number) {
                    return Err(self.beyond("a vector is needed here, and this is a number"));
                }
            }
        }
        Ok(())
    }

    pub(super) fn vector_operator(
        &mut self,
        op: &str,
        left: Value<'a>,
        right: Value<'a>,
    ) -> ReadResult<Value<'a>> {
        let is_equality = matches!(op, "==" | "!=");
        // A tuple or a list has the language's operators, not an engine's.
        let is_engines = !self.is_list(left)
            && [left, right].iter().all(|&it| !self.is_open(it) || self.is_vector(it) || op == "/");
        let both = [left, right];
        let call = Call::new(Spelling::Operator, if is_equality { "==" } else { op }, &both);
        let found = if is_engines { self.table_call(call)? } else { None };
        match op {
            _ if is_equality => {
                let equal = match found {
                    Some(equal) => self.truthy(equal)?,
                    None => self.vectors_equal(left, right)?,
                };
                return Ok(Value::truth(if op == "==" { equal } else { self.graph.not(equal) }));
            }
            _ if let Some(value) = found => return Ok(value),
            "@" => return self.dot(left, right).map(Into::into),
            "+" | "-" => self.expect_vectors(&both)?,
            // An array that is divided by zero throws nothing.
            "/" if self.libraries.has("NumPy") => {
                return self.each_axis(&both, |machine, all| {
                    Ok(machine.arithmetic(Op::Divide, all[0], all[1]))
                });
            }
            "*" | "/" => {}
            _ => {
                return Err(
                    self.beyond(format!("the operator `{op}` cannot be run on a vector here"))
                );
            }
        }
        self.each_axis(&[left, right], |machine, both| machine.on_numbers(op, both[0], both[1]))
    }

    fn vectors_equal(&mut self, left: Value<'a>, right: Value<'a>) -> ReadResult<usize> {
        let pairs = self.components(left)?.into_iter().zip(self.components(right)?);
        Ok(pairs.fold(self.graph.boolean(true), |all, (a, b)| {
            let equal = self.compare(Op::Equal, a, b);
            self.graph.and(all, equal)
        }))
    }

    pub(super) fn dot(&mut self, a: Value<'a>, b: Value<'a>) -> ReadResult<Number> {
        let pairs = self.components(a)?.into_iter().zip(self.components(b)?);
        let products: Vec<_> = pairs.map(|(a, b)| self.arithmetic(Op::Multiply, a, b)).collect();
        Ok(products[1..]
            .iter()
            .fold(products[0], |sum, &product| self.arithmetic(Op::Add, sum, product)))
    }

    /// A number for two flat vectors, and otherwise a vector.
    pub(super) fn cross(&mut self, a: Value<'a>, b: Value<'a>) -> ReadResult<Value<'a>> {
        let (mut u, mut v, zero) = (self.components(a)?, self.components(b)?, self.whole(0));
        let is_flat = u.len() < 3;
        u.resize(3, zero);
        v.resize(3, zero);
        let mut about = |(i, j): (usize, usize)| {
            let [ahead, back] =
                [(u[i], v[j]), (u[j], v[i])].map(|(a, b)| self.arithmetic(Op::Multiply, a, b));
            self.arithmetic(Op::Subtract, ahead, back)
        };
        if is_flat {
            return Ok(about((0, 1)).into());
        }
        let numbers = [(1, 2), (2, 0), (0, 1)].map(about);
        Ok(self.vector(self.type_of(a), &numbers))
    }

    pub(super) fn vector_difference(
        &mut self,
        a: Value<'a>,
        b: Value<'a>,
    ) -> ReadResult<Vec<Number>> {
        let pairs = self.components(a)?.into_iter().zip(self.components(b)?);
        Ok(pairs.map(|(a, b)| self.arithmetic(Op::Subtract, a, b)).collect())
    }
}
