//! Finds what a call stands for: the text's own function, a library's, or a getter.

use super::library::Call;
use super::{Expr, Kind, Language, Machine, ReadResult, Type, Value};
use crate::lab::reader::engines::Spelling;
use crate::lab::reader::syntax::{Item, Purpose, RESULTS, Routine, builtin_scalar};
use crate::lab::reader::words::{self, is_among, plain};
use crate::text::excerpt;

/// Calls that only print or check, in lower case and without underscores.
const HARMLESS: &str = "print printf println puts fprintf eprintln printerr printt prints log logwarning logerror \
                        warn info debug trace tracelog sdllog dbg write writeline assert debugassert asserteq \
                        fill nofill stroke nostroke ellipse drawline drawray pushwarning pusherror";

#[derive(Clone, Copy)]
pub struct CallArgument<'a> {
    pub name: Option<&'a str>,
    pub value: Value<'a>,
    /// What a reference to it would refer to.
    pub expr: Option<&'a Expr<'a>>,
}

impl<'a> From<Value<'a>> for CallArgument<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { name: None, value, expr: None }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn arguments(&mut self, items: &'a [Item<'a>]) -> ReadResult<Vec<CallArgument<'a>>> {
        let mut all = Vec::new();
        for (at, (name, expr)) in items.iter().enumerate() {
            let spreads = |op| op == "..." || op == "*" && self.language == Language::Python;
            if let Kind::Unary(op, list) = &expr.kind
                && spreads(*op)
            {
                let list = self.eval(list)?;
                all.extend(self.items(list)?.into_iter().map(CallArgument::from));
                continue;
            }
            let value = self.eval(expr)?;
            if at + 1 == items.len() && self.type_of(value).name == RESULTS {
                all.extend(self.items(value)?.into_iter().map(CallArgument::from));
            } else {
                all.push(CallArgument {
                    name: *name,
                    value: self.first_result(value)?,
                    expr: Some(expr),
                });
            }
        }
        Ok(all)
    }

    pub(super) fn run_call(
        &mut self,
        callee: &'a Expr<'a>,
        items: &'a [Item<'a>],
    ) -> ReadResult<Value<'a>> {
        let is_statement = self.discarded == Some(self.graph.at);
        let name = callee.last_name().unwrap_or_default();
        if is_statement && is_among(&plain(name), HARMLESS) {
            return Ok(Value::Nothing);
        }
        if let Some(value) = self.special_form(callee, items)? {
            return Ok(value);
        } else if let Some(value) = self.kind_call(callee, items)? {
            return Ok(value);
        }
        let (callee, element) = match &callee.kind {
            Kind::Generic(inner, element) => (&**inner, element.name),
            _ => (callee, ""),
        };
        let object = match &callee.kind {
            Kind::Member(object, _) => Some(self.callee_object(object, name)?),
            Kind::Scoped(space, _) => Some(Value::Space(self.space(space).name)),
            _ => None,
        };
        let arguments = self.arguments(items)?;
        let found = match (&callee.kind, object) {
            (Kind::Scoped(space, _), _) => {
                self.call_static(self.space(space), name, element, &arguments)?
            }
            (_, Some(Value::Space(space))) => {
                self.call_static(Type::named(space), name, element, &arguments)?
            }
            (_, Some(object)) if name == "GetComponent" && !element.is_empty() => {
                Some(self.member(object, element)?)
            }
            (_, Some(object)) => self.call_method(object, name, &arguments)?,
            (Kind::Name(_), _) if self.local(name).is_none() => {
                self.call_bare(name, element, &arguments)?
            }
            _ => {
                let function = self.eval(callee)?;
                self.call_value(function, &arguments)?
            }
        };
        match found {
            Some(value) => Ok(value),
            None if is_statement => self.pass_over(name, object, &arguments),
            None if let Some(made) = self.result_constructor(object, name, &arguments) => Ok(made),
            None if let Some(unknown @ Value::Unknown(_)) = object => Ok(unknown),
            None => self.at(callee.span, |machine| Err(machine.undefined(name))),
        }
    }

    /// The calls that need their operands as they are written: `swap`, `append`, and a range's `contains`.
    fn special_form(
        &mut self,
        callee: &'a Expr<'a>,
        items: &'a [Item<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        let target = |expr: &'a Expr<'a>| match &expr.kind {
            Kind::Unary("&" | "ref", inner) => &**inner,
            _ => expr,
        };
        let is_defined =
            |name| self.program.routines.iter().any(|routine| routine.header.name == name);
        match (&callee.kind, items) {
            (_, [(_, a), (_, b)])
                if let Some(name @ ("swap" | "Swap" | "SWAP")) = callee.last_name()
                    && !is_defined(name)
                    && self.language.is_static() =>
            {
                let (a, b) = (target(a), target(b));
                let (first, second) = (self.eval(a)?, self.eval(b)?);
                self.assign(a, second)?;
                self.assign(b, first).map(|()| Some(Value::Nothing))
            }
            (Kind::Member(list, "append" | "push" | "push_back" | "add" | "Add"), [(_, item)])
                if let Kind::Name(name) = list.kind =>
            {
                Ok(self.append(name, item)?.then_some(Value::Nothing))
            }
            (Kind::Member(range, "contains"), [(_, item)])
                if let Kind::Range { from, to, inclusive } = &range.kind =>
            {
                let (from, to, item) = (self.eval(from)?, self.eval(to)?, self.eval(item)?);
                let (above, below) = (
                    self.binary("<=", from, item)?,
                    self.binary(if *inclusive { "<=" } else { "<" }, item, to)?,
                );
                self.binary("&", above, below).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// What stands before the dot of a call. An unknown name with a capital is a class.
    fn callee_object(&mut self, object: &'a Expr<'a>, method: &str) -> ReadResult<Value<'a>> {
        // As in `Game.Math.distance(…)`.
        let is_nested = |outer: &Expr| {
            matches!(outer.kind, Kind::Name(name) if name.starts_with(char::is_uppercase) && self.local(name).is_none())
                && self.language.has_only_doubles()
        };
        if let Some(name) = object.last_name()
            && (matches!(object.kind, Kind::Name(_))
                || matches!(&object.kind, Kind::Member(outer, _) if is_nested(outer)))
            && self.local(name).is_none()
            && self.program.variables.iter().all(|variable| variable.name != name)
            && self.program.routines.iter().all(|routine| {
                routine.header.name != name || routine.header.purpose != Purpose::Property
            })
            && (name.starts_with(char::is_uppercase)
                && name.contains(char::is_lowercase)
                && !words::names_measure(name)
                && !words::names_measure(method)
                || is_among(name, "vec2 utils util lume"))
        {
            return Ok(Value::Space(name));
        }
        self.eval(object)
    }

    /// An unknown call whose value is not used can be left out, if it is handed nothing to change.
    fn pass_over(
        &mut self,
        name: &str,
        object: Option<Value<'a>>,
        arguments: &[CallArgument<'a>],
    ) -> ReadResult<Value<'a>> {
        let may_change = |value: Value<'a>| match value {
            Value::Pointer(_) | Value::Either(_) => true,
            Value::Object(id) => {
                self.objects[id].input.is_none()
                    || self.objects[id].is_copy
                    || self.is_vector(value)
            }
            _ => false,
        };
        let is_reference = |given: &CallArgument| {
            matches!(given.expr, Some(Expr { kind: Kind::Unary("ref" | "out", _), .. }))
                || self.language == Language::Cpp
                    && matches!(given.expr, Some(Expr { kind: Kind::Name(_), .. }))
        };
        // Before any test, a call that is handed a shape may well be there to move it.
        let mut values = object.into_iter().chain(arguments.iter().map(|given| given.value));
        let is_preparing = self.within.is_empty()
            && self.exits.is_empty()
            && values.any(|value| {
                self.input_of(value)
                    .is_some_and(|input| !words::names_number(&self.inputs[input].name))
            });
        if is_preparing
            || object.is_some_and(may_change)
            || arguments.iter().any(|given| may_change(given.value) || is_reference(given))
        {
            return Err(self.undefined(name));
        }
        self.doubt(format!("`{}` is not defined here, so the call is left out", excerpt(name)));
        self.note_effect();
        Ok(Value::Nothing)
    }

    pub(super) fn call_value(
        &mut self,
        function: Value<'a>,
        arguments: &[CallArgument<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        match function {
            Value::Closure(routine, scope) => {
                self.invoke(routine, None, arguments, scope).map(Some)
            }
            // As after `local sqrt = math.sqrt`.
            Value::Space(name) => self.call_static(Type::named("Math"), name, "", arguments),
            _ => Ok(None),
        }
    }

    fn call_bare(
        &mut self,
        name: &'a str,
        element: &'a str,
        arguments: &[CallArgument<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        let (owner, this) = (self.frame.owner, self.this());
        let is_near = |routine: &Routine| {
            routine.header.owner.is_none()
                || routine.header.owner == owner && self.language.has_implicit_this()
        };
        let near = self.overload(name, arguments, |routine| {
            is_near(routine) && routine.header.purpose != Purpose::Constructor
        });
        if let Some(routine) = near {
            let header = &self.program.routines[routine].header;
            let is_method = header.receiver.is_none() && self.language.has_implicit_this();
            return self.invoke(routine, is_method.then_some(this), arguments, 0).map(Some);
        } else if let Some(value) = self.call_static(Type::default(), name, element, arguments)? {
            return Ok(Some(value));
        }
        let is_getter = arguments.is_empty() && self.language.has_implicit_this();
        if is_getter { self.call_method(this, name, arguments) } else { Ok(None) }
    }

    fn call_static(
        &mut self,
        space: Type<'a>,
        name: &'a str,
        element: &'a str,
        arguments: &[CallArgument<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        let values: Vec<_> = arguments.iter().map(|given| given.value).collect();
        let is_library = is_among(space.name, "Math Mathf MathF math std glm np numpy f32 f64")
            || self.is_vector_type(space);
        let own = self.overload(name, arguments, |routine| {
            let header = &routine.header;
            let is_theirs =
                header.owner == Some(space.name) || header.owner.is_none() && !is_library;
            !space.name.is_empty() && is_theirs && header.purpose != Purpose::Constructor
        });
        if let Some(routine) = own {
            return self.invoke(routine, None, arguments, 0).map(Some);
        }
        let ty = self.space(&Kind::Name(name).at(self.graph.at));
        let ty = Type { element: if element.is_empty() { ty.element } else { element }, ..ty };
        Ok(Some(match (name, &values[..]) {
            ("float", [Value::Text(text)]) if text.to_lowercase().contains("inf") => {
                let infinity = self.static_member(Type::named("math"), "inf")?;
                if text.starts_with('-') { self.negate(infinity)? } else { infinity }
            }
            ("isclose", &[a, b, ..]) if !is_among(space.name, "np numpy") => {
                let named = |name| {
                    arguments.iter().find(|given| given.name == Some(name)).map(|given| given.value)
                };
                self.is_close([a, b], named("rel_tol"), named("abs_tol"))?
            }
            ("static_cast", &[value]) => self.run_cast(value, Type::named(element))?,
            ("Some" | "make_optional", &[unknown @ Value::Unknown(_)]) => {
                self.record(Type::default(), [("value".into(), unknown)])
            }
            ("make_tuple" | "make_pair", _) => self.list(values),
            (
                "Some" | "Ok" | "Number" | "make_optional" | "tuple" | "list" | "array" | "asarray",
                &[value],
            ) => value,
            ("array" | "asarray", &[value, _])
                if arguments[1]
                    .expr
                    .and_then(Expr::last_name)
                    .is_some_and(|ty| is_among(ty, "float float64 double")) =>
            {
                value
            }
            (_, &[value]) if builtin_scalar(ty.name, self.language).is_some() => {
                self.run_cast(value, ty)?
            }
            ("from", &[value]) if builtin_scalar(space.name, self.language).is_some() => {
                self.run_cast(value, space)?
            }
            (_, []) if space.name == "numeric_limits" => self.static_member(space, name)?,
            ("new" | "create" | "from" | "default", _) if self.is_constructible(space) => {
                self.construct(space, arguments)?
            }
            ("of" | "ofNullable", &[value]) if space.name == "Optional" => value,
            ("empty", []) if space.name == "Optional" => Value::Nothing,
            _ if self.is_constructible(ty) => self.construct(ty, arguments)?,
            _ => {
                return self
                    .library_call(Call { space, ..Call::new(Spelling::Function, name, &values) });
            }
        }))
    }
}
