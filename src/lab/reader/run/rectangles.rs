//! The engines' own rectangles, whose x and y are known to be their least corner.

use super::library::Call;
use super::{Machine, Number, ReadResult, Scalar, Type, Value};
use crate::lab::reader::Measure;
use crate::lab::reader::engines::{Engine, KnownType, Spelling, Used};
use crate::lab::reader::words::{self, Word};

/// The member of a rectangle that a path such as `size.x` starts with.
fn head(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

impl<'a> Machine<'a> {
    /// What a library says of a type, unless the text has its own of that name.
    pub(super) fn known_type(&self, ty: Type<'a>) -> Option<(Used, &'static KnownType)> {
        let is_own =
            self.program.category(ty.name).is_some() || self.facts.foreign.contains(ty.name);
        self.libraries.known_type(ty.name).filter(|_| !is_own && !ty.list)
    }

    pub(super) fn rectangle_type(&self, ty: Type<'a>) -> Option<(Used, &'static KnownType)> {
        self.known_type(ty).filter(|(_, known)| !known.fields.is_empty())
    }

    pub(super) fn rectangle(&self, value: Value<'a>) -> Option<&'static KnownType> {
        self.rectangle_type(self.type_of(value)).map(|(_, known)| known)
    }

    pub(super) fn take_for_rectangle(&mut self, value: Value<'a>, engine: &Engine) {
        if let (Some(input), Some(name)) = (self.input_of(value), engine.rectangle()) {
            self.learn_type(input, Type::named(name));
        }
    }

    /// Notes that a member of an input is read. One that the engine's rectangle lacks shows that
    /// the type only shares its name.
    pub(super) fn note_member(&mut self, input: usize, name: &str) {
        let ty = self.inputs[input].ty;
        let Some((used, known)) = self.rectangle_type(ty) else { return };
        let is_field = |at: usize| head(known.fields[at]) == name;
        for at in (2..4).filter(|&at| is_field(at)) {
            self.facts.sized.insert((self.inputs[input].path.clone(), at));
        }
        let is_guess = !used.is_certain || self.inputs[input].is_type_guessed;
        if is_guess && !(0..4).any(is_field) && !words::says(name, |word| word == Word::Centre) {
            self.facts.foreign.insert(ty.name.into());
        }
    }

    /// How many of its width and its height the function reads of an input.
    fn sides_read(&self, input: usize) -> usize {
        let path = &self.inputs[input].path;
        (2..4).filter(|&at| self.facts.sized.contains(&(path.clone(), at))).count()
    }

    /// Whether this is the centre of a rectangle that only places a point or a circle. Such a centre
    /// is an input of its own, and is not worked out from a size that the shape does not have.
    pub(super) fn is_plain_centre(&self, object: Value<'a>, name: &str) -> bool {
        self.rectangle(object).is_some()
            && words::says(name, |word| word == Word::Centre)
            && self.input_of(object).is_some_and(|input| self.sides_read(input) < 2)
    }

    /// The object that holds a rectangle's x, y, width or height, and its name there.
    fn side_holder(
        &mut self,
        rectangle: Value<'a>,
        at: usize,
    ) -> ReadResult<(Value<'a>, &'static str)> {
        let known =
            self.rectangle(rectangle).ok_or_else(|| self.beyond("a rectangle is needed here"))?;
        match known.fields[at].split_once('.') {
            Some((holder, name)) => Ok((self.member(rectangle, holder)?, name)),
            None => Ok((rectangle, known.fields[at])),
        }
    }

    /// A rectangle's x, y, width or height, in the type that the engine computes with.
    pub(super) fn side(&mut self, rectangle: Value<'a>, at: usize) -> ReadResult<Number> {
        let (holder, name) = self.side_holder(rectangle, at)?;
        let value = self.member(holder, name)?;
        let number = self.number(value)?;
        Ok(Number {
            scalar: self.component_scalar(self.type_of(rectangle)).unwrap_or(number.scalar),
            ..number
        })
    }

    pub(super) fn set_side(
        &mut self,
        rectangle: Value<'a>,
        at: usize,
        value: Value<'a>,
    ) -> ReadResult<Value<'a>> {
        let (holder, name) = self.side_holder(rectangle, at)?;
        self.set_member(holder, name, value).map(|()| Value::Nothing)
    }

    /// Assigns to a property such as `right`, which moves the rectangle. False for a plain member.
    pub(super) fn set_property(
        &mut self,
        object: Value<'a>,
        name: &str,
        value: Value<'a>,
    ) -> ReadResult<bool> {
        if self.rectangle(object).is_none() || self.is_plain_centre(object, name) {
            return Ok(false);
        } else if self.table_call(Call::new(Spelling::Setter, name, &[object, value]))?.is_some() {
            return Ok(true);
        }
        match self.row(Call::new(Spelling::Property, name, &[object])) {
            Some(_) => Err(self.beyond(format!("an assignment to `{name}` cannot be run here"))),
            None => Ok(false),
        }
    }

    /// Makes a rectangle of four numbers, or of a corner and a size.
    pub(super) fn new_rectangle(
        &mut self,
        ty: Type<'a>,
        values: &[Value<'a>],
    ) -> ReadResult<Value<'a>> {
        let (ty, mut numbers) =
            (Type { name: ty.name, element: ty.element, ..Type::default() }, Vec::new());
        for &value in values {
            match values.len() {
                2 => numbers.extend(self.components(value)?),
                _ => numbers.push(self.number(value)?),
            }
        }
        if values.is_empty() {
            numbers = vec![self.whole(0); 4];
        }
        let fields = self.rectangle_type(ty).map(|(_, known)| &known.fields);
        let Some(fields) = fields.filter(|_| numbers.len() == 4) else {
            return Err(self.undefined(ty.name));
        };
        for number in &mut numbers {
            let scalar = self.component_scalar(ty).unwrap_or(number.scalar);
            if scalar == Scalar::Int && !number.scalar.is_whole() {
                self.learn_whole(*number);
            }
            *number = self.graph.convert(*number, scalar);
        }
        let members: Vec<_> = if fields[0].contains('.') {
            let vector =
                Type::named(if numbers[0].scalar == Scalar::Int { "Vector2i" } else { "Vector2" });
            [0, 2]
                .map(|at| (head(fields[at]).into(), self.vector(vector, &numbers[at..at + 2])))
                .into()
        } else {
            fields.iter().zip(numbers).map(|(&name, number)| (name.into(), number.into())).collect()
        };
        Ok(self.record(ty, members))
    }

    /// Marks the x and y of each known rectangle that is used as one.
    pub(super) fn mark_corners(&mut self) {
        for input in 0..self.inputs.len() {
            let found = self.rectangle_type(self.inputs[input].ty);
            let Some((used, known)) = found.filter(|_| self.sides_read(input) > 0) else {
                continue;
            };
            for axis in 0..2 {
                let child = |parent: usize, name: &str| {
                    let mut children = self.inputs[parent].children.iter().copied();
                    children.find(|&at| self.inputs[at].name.eq_ignore_ascii_case(name))
                };
                if let Some(leaf) = known.fields[axis].split('.').try_fold(input, child) {
                    self.inputs[leaf].measure = Some(Measure::Min(axis));
                }
            }
            let is_certain = used.is_certain && !self.inputs[input].is_type_guessed;
            self.inputs[input].library = Some(Used { is_certain, ..used });
        }
    }
}
