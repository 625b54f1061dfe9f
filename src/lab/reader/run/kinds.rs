//! Tests of what kind of thing an input is, such as `instanceof`. Each input is given one kind for
//! the run: the one that is chosen, or else the first that the function asks about.

use super::{Expr, Kind, Machine, ReadResult, Type, Value};
use crate::lab::reader::syntax::Item;
use crate::lab::reader::words::{form_named, is_among, words};
use crate::text::excerpt;

/// The kind that an expression names: a string, a type or a variant.
fn kind_named<'a>(expr: &Expr<'a>) -> Option<&'a str> {
    match &expr.kind {
        Kind::Text(text) => Some(text),
        Kind::Record(_, items) => kind_named(&items.first()?.1),
        _ => expr.last_name(),
    }
}

impl<'a> Machine<'a> {
    /// Whether the thing that the text calls `subject` is of a kind.
    fn has_kind(&mut self, subject: &str, value: Value<'a>, kind: &'a str) -> ReadResult<bool> {
        let input = self.input_of(value);
        let own = Some(self.type_of(value).name).filter(|name| form_named(name).is_some());
        let is_number = matches!(value, Value::Number(_));
        let form = form_named(kind);
        match own {
            _ if is_among(kind, "undefined nil function string str") => return Ok(false),
            _ if is_number => return Ok(is_among(kind, "number int float Number")),
            Some(own) if form.is_some() => {
                return Ok(form_named(own) == form);
            }
            _ if input.is_none() => {
                return Err(self.beyond("this test of a type cannot be run here"));
            }
            _ => {}
        }
        let path = input.map_or(subject, |input| &self.inputs[input].path).to_string();
        let is_about = |known: &&(String, String)| {
            known.0 == path && form_named(&known.1).is_some() == form.is_some()
        };
        if let Some((_, known)) = self.kinds.iter().find(is_about) {
            return Ok(if form.is_some() { form_named(known) == form } else { known == kind });
        }
        let shapes = self.kinds.iter().filter(|known| form_named(&known.1).is_some()).count();
        let chosen = self.facts.kinds.get(shapes).filter(|_| form.is_some());
        let taken = chosen.map_or(kind, String::as_str).to_string();
        if !is_among(kind, "number object table") {
            self.doubt(format!(
                "`{}` is taken to be `{}`",
                excerpt(if path.is_empty() { subject } else { &path }),
                excerpt(&taken)
            ));
        }
        let holds = form_named(&taken) == form;
        self.kinds.push((path, taken));
        Ok(holds)
    }

    /// `value instanceof Kind` and its like. Where that holds, the input is known to be of the type.
    pub(super) fn is_a(
        &mut self,
        expr: &'a Expr<'a>,
        kind: &'a str,
    ) -> ReadResult<(Value<'a>, bool)> {
        let value = self.eval(expr)?;
        if let Value::Unknown(step) = value {
            self.known_step(step)?;
        }
        let holds = self.has_kind(&self.program.text[expr.span.range()], value, kind)?;
        if let Some(input) =
            self.input_of(value).filter(|_| holds && kind.starts_with(char::is_uppercase))
        {
            let ty = &mut self.inputs[input].ty;
            if form_named(ty.name).is_none() {
                *ty = Type { name: kind, element: "", ..*ty };
            }
        }
        Ok((value, holds))
    }

    /// `dynamic_cast` and `as`, which give null for another kind.
    pub(super) fn downcast(&mut self, expr: &'a Expr<'a>, kind: &'a str) -> ReadResult<Value<'a>> {
        self.is_a(expr, kind).map(|(value, holds)| if holds { value } else { Value::Nothing })
    }

    /// `typeof a == "number"`, or `a.kind == CIRCLE`. `None` for any other comparison.
    pub(super) fn kind_test(
        &mut self,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    ) -> ReadResult<Option<bool>> {
        let Some(kind) = kind_named(right) else { return Ok(None) };
        let (name, arguments) = match &left.kind {
            Kind::Call(callee, arguments) => (callee.last_name(), &arguments[..]),
            _ => (left.last_name(), &[][..]),
        };
        if let (Some("typeof" | "type"), [(_, subject)]) = (name, arguments) {
            return self.is_a(subject, kind).map(|(_, holds)| Some(holds));
        }
        let is_tag =
            words(name.unwrap_or("")).iter().any(|word| is_among(word, "type kind shape tag form"));
        let is_constant = matches!(right.kind, Kind::Text(_))
            || !kind.starts_with(char::is_lowercase)
            || kind.contains('_');
        if !is_tag || !is_constant || form_named(kind).is_none() || !arguments.is_empty() {
            return Ok(None);
        }
        let value = self.eval(left)?;
        let subject = &self.program.text[left.span.range()];
        self.input_of(value).map(|_| self.has_kind(subject, value, kind)).transpose()
    }

    /// The calls that test a type or cast to one.
    pub(super) fn kind_call(
        &mut self,
        callee: &'a Expr<'a>,
        items: &'a [Item<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        match (&callee.kind, callee.last_name().unwrap_or(""), items) {
            (_, "isinstance", [(_, subject), (_, kind)]) if let Some(kind) = kind_named(kind) => {
                let (_, holds) = self.is_a(subject, kind)?;
                Ok(Some(Value::truth(self.graph.boolean(holds))))
            }
            (
                Kind::Generic(_, ty),
                "dynamic_cast" | "dynamic_pointer_cast" | "Cast",
                [(_, subject)],
            ) => self.downcast(subject, ty.name).map(Some),
            (_, "static_pointer_cast" | "const_cast" | "move", [(_, subject)])
                if self.language.is_c_or_cpp()
                    && !matches!(callee.kind, Kind::Name("move") | Kind::Member(..)) =>
            {
                self.eval(subject).map(Some)
            }
            _ => Ok(None),
        }
    }
}
