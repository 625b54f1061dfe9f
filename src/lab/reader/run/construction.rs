//! Makes objects: by a literal, by the text's own constructor, or as a well-known library does.

use super::calls::CallArgument;
use super::{Language, Machine, Number, Object, ReadResult, Scalar, Type, Value};
use crate::lab::reader::syntax::{Category, Item, Purpose, RESULTS, Routine};
use crate::lab::reader::words::{is_among, plain, words};
use crate::text::excerpt;

impl<'a> Machine<'a> {
    /// Whether a call of this name makes an object.
    pub(super) fn is_constructible(&self, ty: Type<'a>) -> bool {
        self.program.category(ty.name).is_some_and(|category| category != Category::Enum)
            || self.is_vector_type(ty)
            || self.rectangle_type(ty).is_some()
            || ty.name == "Circle" && self.known_type(ty).is_some()
    }

    pub(super) fn run_record(
        &mut self,
        ty: Type<'a>,
        items: &'a [Item<'a>],
    ) -> ReadResult<Value<'a>> {
        let ty = if ty.name == "Self" { Type::named(self.frame.owner.unwrap_or("")) } else { ty };
        let given = self.arguments(items)?;
        let fields = given
            .iter()
            .enumerate()
            .map(|(at, given)| (given.name.map_or(at.to_string(), String::from), given.value));
        if ty.name == RESULTS {
            return Ok(self.record(ty, fields));
        }
        self.literal(ty, fields.collect())
    }

    /// An object with these fields. Those that have only a number go in the order of the type's own.
    pub(super) fn literal(
        &mut self,
        ty: Type<'a>,
        items: Vec<(String, Value<'a>)>,
    ) -> ReadResult<Value<'a>> {
        let ty = Type { passing: <_>::default(), ..self.program.resolved(ty) };
        let is_positional = items.first().is_none_or(|(name, _)| name == "0");
        if ty.list
            || ty.name.is_empty()
            || is_among(ty.name, "auto array vector List") && self.language.is_c_like()
        {
            let item = Type::named(if ty.list { ty.name } else { ty.element });
            let mut fields = Vec::new();
            for (name, value) in items {
                fields.push((name, self.coerce(value, item)?));
            }
            return Ok(self.record(Type { list: !ty.name.is_empty(), ..item }, fields));
        } else if is_positional {
            let arguments: Vec<_> = items.into_iter().map(|(_, value)| value.into()).collect();
            return self.construct(ty, &arguments);
        }
        self.filled(ty, items)
    }

    /// An object whose other fields are zero, or what their declarations say.
    fn filled(&mut self, ty: Type<'a>, items: Vec<(String, Value<'a>)>) -> ReadResult<Value<'a>> {
        let mut fields = Vec::new();
        for variable in
            self.program.variables.iter().filter(|variable| variable.owner == Some(ty.name))
        {
            let value = match (&variable.value, self.scalar_of(variable.ty)?) {
                (Some(_), _) if variable.ty.constant => continue,
                (Some(Ok(value)), _) => self.eval(value)?,
                (_, Some(Scalar::Bool)) => Value::truth(self.graph.boolean(false)),
                (_, Some(scalar)) => Number { step: self.graph.whole(0), scalar }.into(),
                _ if self.is_vector_type(variable.ty) && variable.ty.name != ty.name => {
                    self.deeper(|machine| machine.construct(variable.ty, &[]))?
                }
                _ => Value::Unset,
            };
            let value = self.coerce(value, variable.ty)?;
            fields.push((variable.name.into(), self.cell(value, variable.ty)));
        }
        let object = self.object(Object { ty, fields, ..Object::default() });
        for (name, value) in items {
            self.set_member(object, &name, value)?;
        }
        Ok(object)
    }

    pub(super) fn construct(
        &mut self,
        ty: Type<'a>,
        arguments: &[CallArgument<'a>],
    ) -> ReadResult<Value<'a>> {
        let (ty, program) = (self.program.resolved(ty), self.program);
        let values: Vec<_> = arguments.iter().map(|given| given.value).collect();
        let constructor = program.routines.iter().find(|routine| {
            routine.header.purpose == Purpose::Constructor && routine.header.owner == Some(ty.name)
        });
        let constructor = constructor.map_or(ty.name, |routine| routine.header.name);
        let is_own = |routine: &Routine| match routine.header.purpose {
            Purpose::Constructor => routine.header.owner == Some(ty.name),
            _ => self.language == Language::JavaScript && routine.header.name == ty.name,
        };
        if let Some(routine) = self.overload(constructor, arguments, is_own).filter(|_| !ty.list) {
            let object = self.filled(ty, Vec::new())?;
            return self.invoke(routine, Some(object), arguments, 0).map(|_| object);
        }
        match values[..] {
            [] if self.scalar_of(ty)?.is_some() => {
                let zero = self.whole(0);
                return self.run_cast(zero.into(), ty);
            }
            [value] if self.scalar_of(ty)?.is_some() => return self.run_cast(value, ty),
            [] if is_among(ty.name, "optional") => return Ok(Value::Nothing),
            [value]
                if is_among(ty.name, "optional")
                    || !ty.name.is_empty()
                        && self.type_of(value).name == ty.name
                        && self.language.is_c_or_cpp() =>
            {
                return self.coerce(value, Type::default());
            }
            _ => {}
        }
        let declared = program.variables.iter().filter(|variable| {
            variable.owner == Some(ty.name) && !(variable.ty.constant && variable.value.is_some())
        });
        let mut names: Vec<_> = declared.map(|variable| variable.name).collect();
        if ty.list
            || is_among(ty.name, "pair tuple array vector List ArrayList")
                && self.language.is_c_like()
        {
            let fields = values.into_iter().enumerate().map(|(at, value)| (at.to_string(), value));
            return Ok(self.record(
                Type { list: true, ..Type::named(if ty.list { ty.name } else { "" }) },
                fields,
            ));
        } else if names.is_empty() && self.is_vector_type(ty) {
            return self.new_vector(ty, &values);
        } else if self.rectangle_type(ty).is_some() {
            return self.new_rectangle(ty, &values);
        } else if names.is_empty() && is_among(ty.name, "Rect Rectangle") && values.len() == 4 {
            names = vec!["x", "y", "width", "height"];
        } else if names.is_empty()
            && is_among(ty.name, "Point Point2D PointF SDL_Point")
            && values.len() == 2
        {
            names = vec!["x", "y"];
        } else if ty.name == "Circle" && values.len() == 3 && self.known_type(ty).is_some() {
            names = vec!["x", "y", if self.language == Language::Rust { "r" } else { "radius" }];
        }
        let fields = self.field_names(&names, arguments);
        self.filled(ty, fields.into_iter().zip(values).collect())
    }

    /// The fields that a constructor's arguments go to. Where its type is not `declared`, a yes or no
    /// is taken to say whether there is a hit, and any other argument is named by its variable.
    fn field_names(&self, declared: &[&str], arguments: &[CallArgument<'a>]) -> Vec<String> {
        let is_truth = |it: &CallArgument| {
            matches!(it.value, Value::Number(Number { scalar: Scalar::Bool, .. }))
        };
        let flag = arguments.iter().position(is_truth);
        let is_number = |it: &CallArgument<'a>| match self.input_of(it.value) {
            Some(input) => self.is_number_input(input),
            None => matches!(it.value, Value::Number(_)),
        };
        let is_vector = flag.is_none() && arguments.len() == 2 && arguments.iter().all(is_number);
        let mut names: Vec<String> = Vec::new();
        for (at, given) in arguments.iter().enumerate() {
            let variable = given
                .expr
                .and_then(|expr| expr.last_name())
                .filter(|name| !names.iter().any(|it| it == name));
            names.push(match given.name.or(declared.get(at).copied()) {
                Some(name) => name.into(),
                None if flag == Some(at) => "hit".into(),
                None if is_vector => at.to_string(),
                None => variable.map_or(format!("argument{}", at + 1), String::from),
            });
        }
        names
    }

    /// An undefined call that plainly makes a result, such as `Contact::new(…)` or `Hit.none()`.
    pub(super) fn result_constructor(
        &mut self,
        object: Option<Value<'a>>,
        name: &'a str,
        arguments: &[CallArgument<'a>],
    ) -> Option<Value<'a>> {
        let all = words(name);
        let Type { name: returns, element, .. } = self.frame.returns;
        let is_type = [returns, element].contains(&name)
            || name.starts_with(char::is_uppercase)
                && (self.language.is_indented() || self.language == Language::Rust);
        let ty = match object {
            Some(Value::Space(_))
                if is_among(&plain(name), "none miss empty nohit nocollision") =>
            {
                return Some(Value::Nothing);
            }
            Some(Value::Space(_)) | None if is_type => name,
            Some(Value::Space(space)) if is_among(&plain(name), "new create of make") => space,
            None if all.len() > 1 && is_among(&all[0], "new make create") => name,
            _ => return None,
        };
        self.doubt(format!(
            "`{}` is not defined here, and is taken only to store what it is given",
            excerpt(name)
        ));
        let fields = self.field_names(&[], arguments);
        let values = arguments.iter().map(|given| given.value);
        // Nothing says what it does with two numbers, so they make no vector.
        let fields = fields.into_iter().map(|name| {
            if name.len() == 1 && !name.contains(char::is_lowercase) {
                format!("argument{name}")
            } else {
                name
            }
        });
        Some(self.record(Type::named(ty), fields.zip(values)))
    }
}
