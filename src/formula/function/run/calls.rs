//! Calls: finding what is called, and inlining the text's own functions.

use std::mem::replace;

use super::{Cell, Expr, Frame, Jump, Kind, Language, Machine, Outcome, Scope, Type, Value};
use crate::formula::Passing;
use crate::formula::function::syntax::{Item, Purpose, RESULTS, Routine, builtin_scalar};
use crate::formula::function::words::{self, is_among};
use crate::text::excerpt;

/// Calls that only print or check, in lower case and without underscores.
const HARMLESS: &str = "print printf println puts fprintf eprintln printerr printt prints log logwarning logerror \
                        warn info debug trace tracelog sdllog dbg write writeline assert debugassert asserteq \
                        fill nofill stroke nostroke ellipse drawline drawray pushwarning pusherror";

#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub name: Option<&'a str>,
    pub value: Value<'a>,
    /// What a reference to it would refer to.
    pub expr: Option<&'a Expr<'a>>,
}

impl<'a> From<Value<'a>> for Given<'a> {
    fn from(value: Value<'a>) -> Self {
        Self { name: None, value, expr: None }
    }
}

/// A name in lower case and without underscores, so that every style of it is the same.
pub fn plain(name: &str) -> String {
    name.to_lowercase().replace('_', "")
}

impl<'a> Machine<'a> {
    pub(super) fn arguments(&mut self, items: &'a [Item<'a>]) -> Outcome<Vec<Given<'a>>> {
        let mut all = Vec::new();
        for (at, (name, expr)) in items.iter().enumerate() {
            let spreads = |op| op == "..." || op == "*" && self.language == Language::Python;
            if let Kind::Unary(op, list) = &expr.kind && spreads(*op) {
                let list = self.eval(list)?;
                all.extend(self.items(list)?.into_iter().map(Given::from));
                continue;
            }
            let value = self.eval(expr)?;
            if at + 1 == items.len() && self.type_of(value).name == RESULTS {
                all.extend(self.items(value)?.into_iter().map(Given::from));
            } else {
                all.push(Given { name: *name, value: self.first_result(value)?, expr: Some(expr) });
            }
        }
        Ok(all)
    }

    pub(super) fn run_call(&mut self, callee: &'a Expr<'a>, items: &'a [Item<'a>]) -> Outcome<Value<'a>> {
        let is_statement = self.discarded == Some(self.graph.at);
        let name = callee.last_name().unwrap_or_default();
        if is_statement && is_among(&plain(name), HARMLESS) {
            return Ok(Value::Nothing);
        }
        if let Some(value) = self.special_form(callee, items)? {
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
            (Kind::Scoped(space, _), _) => self.call_static(self.space(space), name, element, &arguments)?,
            (_, Some(Value::Space(space))) => self.call_static(Type::named(space), name, element, &arguments)?,
            (_, Some(object)) => self.call_method(object, name, &arguments)?,
            (Kind::Name(_), _) if self.local(name).is_none() => self.call_bare(name, element, &arguments)?,
            _ => {
                let function = self.eval(callee)?;
                self.call_value(function, &arguments)?
            }
        };
        match found {
            Some(value) => Ok(value),
            None if is_statement => self.pass_over(name, object, &arguments),
            None => self.at(callee.span, |machine| Err(machine.undefined(name))),
        }
    }

    /// The calls that need their operands as they are written: `swap`, and a range's `contains`.
    fn special_form(&mut self, callee: &'a Expr<'a>, items: &'a [Item<'a>]) -> Outcome<Option<Value<'a>>> {
        let target = |expr: &'a Expr<'a>| match &expr.kind {
            Kind::Unary("&" | "ref", inner) => &**inner,
            _ => expr,
        };
        let is_defined = |name| self.program.routines.iter().any(|routine| routine.header.name == name);
        match (&callee.kind, items) {
            (_, [(_, a), (_, b)]) if callee.last_name() == Some("swap") && !is_defined("swap") && self.language.is_static() => {
                let (a, b) = (target(a), target(b));
                let (first, second) = (self.eval(a)?, self.eval(b)?);
                self.assign(a, second)?;
                self.assign(b, first).map(|()| Some(Value::Nothing))
            }
            (Kind::Member(range, "contains"), [(_, item)]) if let Kind::Range { from, to, inclusive } = &range.kind => {
                let (from, to, item) = (self.eval(from)?, self.eval(to)?, self.eval(item)?);
                let (above, below) = (self.binary("<=", from, item)?, self.binary(if *inclusive { "<=" } else { "<" }, item, to)?);
                self.binary("&", above, below).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// What stands before the dot of a call. An unknown name with a capital is a class.
    fn callee_object(&mut self, object: &'a Expr<'a>, method: &str) -> Outcome<Value<'a>> {
        if let Kind::Name(name) = object.kind
            && self.local(name).is_none()
            && self.program.variables.iter().all(|variable| variable.name != name)
            && self.program.routines.iter().all(|routine| routine.header.name != name || routine.header.purpose != Purpose::Property)
            && (name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && !words::names_measure(name) && !words::names_measure(method)
                || is_among(name, "vec2 utils util lume"))
        {
            return Ok(Value::Space(name));
        }
        self.eval(object)
    }

    /// An unknown call whose value is not used can be left out, if it is handed nothing to change.
    fn pass_over(&mut self, name: &str, object: Option<Value<'a>>, arguments: &[Given<'a>]) -> Outcome<Value<'a>> {
        let may_change = |value: Value<'a>| match value {
            Value::Pointer(_) | Value::Either(_) => true,
            Value::Object(id) => self.objects[id].input.is_none() || self.objects[id].is_copy || self.is_vector(value),
            _ => false,
        };
        let is_reference = |given: &Given| {
            matches!(given.expr, Some(Expr { kind: Kind::Unary("ref" | "out", _), .. }))
                || self.language == Language::Cpp && matches!(given.expr, Some(Expr { kind: Kind::Name(_), .. }))
        };
        if object.is_some_and(may_change) || arguments.iter().any(|given| may_change(given.value) || is_reference(given)) {
            return Err(self.undefined(name));
        }
        self.doubt(format!("`{}` is not defined here, so the call is left out", excerpt(name)));
        self.note_effect();
        Ok(Value::Nothing)
    }

    pub(super) fn call_value(&mut self, function: Value<'a>, arguments: &[Given<'a>]) -> Outcome<Option<Value<'a>>> {
        match function {
            Value::Closure(routine, scope) => self.invoke(routine, None, arguments, scope).map(Some),
            // As after `local sqrt = math.sqrt`.
            Value::Space(name) => self.call_static(Type::named("Math"), name, "", arguments),
            _ => Ok(None),
        }
    }

    fn call_bare(&mut self, name: &'a str, element: &'a str, arguments: &[Given<'a>]) -> Outcome<Option<Value<'a>>> {
        let (owner, this) = (self.frame.owner, self.this());
        let is_near = |routine: &Routine| routine.header.owner.is_none() || routine.header.owner == owner && self.language.has_implicit_this();
        let near = self.overload(name, arguments, |routine| is_near(routine) && routine.header.purpose != Purpose::Constructor);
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

    fn call_static(&mut self, space: Type<'a>, name: &'a str, element: &'a str, arguments: &[Given<'a>]) -> Outcome<Option<Value<'a>>> {
        let values: Vec<_> = arguments.iter().map(|given| given.value).collect();
        let is_library = is_among(space.name, "Math Mathf MathF math std glm np numpy f32 f64") || self.is_vector_type(space);
        let own = self.overload(name, arguments, |routine| {
            let header = &routine.header;
            let is_theirs = header.owner == Some(space.name) || header.owner.is_none() && !is_library;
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
                let named = |name| arguments.iter().find(|given| given.name == Some(name)).map(|given| given.value);
                self.is_close([a, b], named("rel_tol"), named("abs_tol"))?
            }
            ("static_cast", &[value]) => self.run_cast(value, Type::named(element))?,
            ("Some" | "Ok" | "Number" | "make_optional" | "tuple" | "list" | "array" | "asarray", &[value]) => value,
            (_, &[value]) if builtin_scalar(ty.name, self.language).is_some() => self.run_cast(value, ty)?,
            ("from", &[value]) if builtin_scalar(space.name, self.language).is_some() => self.run_cast(value, space)?,
            (_, []) if space.name == "numeric_limits" => self.static_member(space, name)?,
            ("new" | "create" | "from" | "default", _) if self.program.category(space.name).is_some() || self.is_vector_type(space) => {
                self.construct(space, arguments)?
            }
            _ if self.is_constructible(ty) => self.construct(ty, arguments)?,
            _ => return self.call_library(space, name, &values),
        }))
    }

    fn call_library(&mut self, space: Type<'a>, name: &str, values: &[Value<'a>]) -> Outcome<Option<Value<'a>>> {
        if let Some(value) = self.list_call(name, values)? {
            return Ok(Some(value));
        } else if let Some(value) = self.vector_call(space, name, values, false)? {
            return Ok(Some(value));
        }
        self.maths_call(space.name, name, values)
    }

    fn call_method(&mut self, object: Value<'a>, name: &'a str, arguments: &[Given<'a>]) -> Outcome<Option<Value<'a>>> {
        let values: Vec<_> = std::iter::once(object).chain(arguments.iter().map(|given| given.value)).collect();
        match (name, &values[1..]) {
            ("is_some" | "has_value", []) => return self.exists(object).map(|test| Some(Value::truth(test))),
            ("is_none", []) => return self.binary("==", object, Value::Nothing).map(Some),
            ("unwrap" | "into" | "value" | "as_ref", []) => return Ok(Some(object)),
            ("then", &[Value::Closure(routine, scope)]) => {
                let test = self.truthy(object)?;
                return self.branch(test, |machine, holds| if holds { machine.invoke(routine, None, &[], scope) } else { Ok(Value::Nothing) }).map(Some);
            }
            ("then_some", &[value]) => return self.truthy(object).map(|test| Some(self.merge(test, value, Value::Nothing))),
            _ => {}
        }
        if let Some(routine) = self.method(object, name, arguments, false) {
            let is_method = self.program.routines[routine].header.receiver.is_some()
                || !matches!(self.language, Language::Lua | Language::Rust) && !self.is_extension(routine, arguments.len());
            let all: Vec<_> = std::iter::once(object.into()).chain(arguments.iter().copied()).collect();
            return if is_method { self.invoke(routine, Some(object), arguments, 0) } else { self.invoke(routine, None, &all, 0) }.map(Some);
        } else if let Some(value) = self.list_call(name, &values)? {
            return Ok(Some(value));
        } else if let Some(value) = self.vector_call(Type::default(), name, &values, true)? {
            return Ok(Some(value));
        } else if self.language == Language::Rust && !words::says(name, |word| matches!(word, words::Word::Min | words::Word::Max) && arguments.is_empty())
            && let Some(value) = self.maths_call("", name, &values)?
        {
            return Ok(Some(value));
        }
        self.accessor(object, name, &values[1..])
    }

    /// A getter or a setter that the text does not define stands for a member.
    fn accessor(&mut self, object: Value<'a>, name: &'a str, values: &[Value<'a>]) -> Outcome<Option<Value<'a>>> {
        use words::Word::*;
        let all = words::words(name);
        let first = all.first().map_or("", String::as_str);
        let is_known = words::says(name, |word| word != Filler) && !is_among(first, "move update reset set");
        let holds_shape = is_among(all.last().map_or("", String::as_str), "bounds rect box aabb hitbox collider shape body circle transform rectangle bbox");
        if !values.is_empty() || !(is_known || holds_shape) || self.discarded == Some(self.graph.at) {
            if let ("set", [value], Some(rest)) = (first, values, name.get(3..)) && self.input_of(object).is_some() && words::names_measure(name) {
                let getter = name.replacen('s', "g", 1).replacen('S', "G", 1);
                let is_read = |input: usize| self.inputs[input].children.iter().any(|&child| self.inputs[child].name == getter);
                let member = if self.input_of(object).is_some_and(is_read) { getter } else { rest.trim_start_matches('_').to_lowercase() };
                return self.set_member(object, &member, *value).map(|()| Some(Value::Nothing));
            }
            return Ok(None);
        }
        if let Value::Object(id) = self.pointee(object) && self.objects[id].input.is_none() {
            let field = all.last().and_then(|last| self.objects[id].field(last));
            return Ok(field.map(|cell| self.read(cell)));
        }
        let value = self.member(object, name)?;
        if let Some(input) = self.input_of(value) {
            self.inputs[input].getter = true;
        }
        Ok(Some(value))
    }

    /// Whether this is a C# extension method, whose first parameter takes the object.
    fn is_extension(&self, routine: usize, arguments: usize) -> bool {
        let header = &self.program.routines[routine].header;
        self.language == Language::CSharp && header.is_static && header.parameters.len() == arguments + 1
    }

    /// The text's own method, or property, of this name.
    pub(super) fn method(&self, object: Value<'a>, name: &str, arguments: &[Given<'a>], is_property: bool) -> Option<usize> {
        let (class, routines) = (self.type_of(object).name, &self.program.routines);
        let input = self.input_of(object).map(|input| &self.inputs[input]);
        let is_kind = |routine: &Routine| match routine.header.purpose {
            Purpose::Property => is_property,
            Purpose::Plain => !is_property,
            _ => false,
        };
        let own = self.overload(name, arguments, |routine| is_kind(routine) && routine.header.owner == Some(class));
        let is_theirs = |routine: &Routine| match routine.header.owner {
            // A method that was pasted without its class.
            None => routine.header.receiver.is_some() || self.language.has_implicit_this() && self.language != Language::C && input.is_some_and(|input| input.parent.is_none()) || object == self.receiver,
            // A base class, or a class that the object's type does not name.
            Some(_) if !class.is_empty() => self.program.category(class).is_some() && self.program.variable(Some(class), name).is_none(),
            Some(_) if words::names_measure(name) => input.is_none_or(|input| input.parent.is_none()) && (!is_property || self.program.types.len() == 1),
            Some(_) => true,
        };
        let named = routines.iter().filter(|routine| routine.header.name == name);
        let has_one_owner = named.clone().all(|a| named.clone().take(1).all(|b| a.header.owner == b.header.owner));
        let extension = || (0..routines.len()).find(|&at| routines[at].header.name == name && !is_property && self.is_extension(at, arguments.len()));
        own.or_else(|| self.overload(name, arguments, |routine| has_one_owner && is_kind(routine) && is_theirs(routine) && !routine.header.is_static))
            .or_else(extension)
    }

    /// The routine of this name whose parameters fit the arguments best.
    pub(super) fn overload(&self, name: &str, arguments: &[Given<'a>], is_eligible: impl Fn(&Routine<'a>) -> bool) -> Option<usize> {
        let fit = |routine: &Routine<'a>| {
            let parameters = &routine.header.parameters;
            let needed = parameters.iter().filter(|parameter| parameter.default.is_none()).count();
            let is_overloadable = self.language.is_c_like() || self.language == Language::Rust;
            if is_overloadable && !(needed..=parameters.len()).contains(&arguments.len()) {
                return None;
            }
            let mut scores = parameters.iter().zip(arguments).map(|(parameter, given)| self.fit(parameter.ty, given.value));
            if is_overloadable { scores.try_fold(0, |sum, score| Some(sum + score?)) } else { Some(0) }
        };
        let all = self.program.routines.iter().enumerate().rev();
        let all = all.filter(|(_, routine)| routine.header.name == name && routine.header.purpose != Purpose::Local && is_eligible(routine));
        // One that is being run is most likely not the one that is meant.
        all.filter_map(|(at, routine)| Some((at, (!self.active.contains(&at), fit(routine)?)))).max_by_key(|&(_, score)| score).map(|(at, _)| at)
    }

    /// How well a value suits a parameter's type, if it can at all.
    fn fit(&self, ty: Type<'a>, value: Value<'a>) -> Option<usize> {
        let (wanted, own) = (self.scalar_of(ty).ok().flatten(), self.type_of(value));
        let scalar = match self.pointee(value) {
            Value::Number(number) => Some(number.scalar),
            _ => self.scalar_of(own).ok().flatten(),
        };
        let ty = self.program.resolved(ty);
        let is_struct = self.program.category(ty.name).is_some() || self.is_vector_type(ty);
        match (wanted, scalar) {
            (Some(wanted), Some(scalar)) => Some(if wanted == scalar { 4 } else if wanted > scalar { 2 + usize::from(wanted < super::Scalar::F64) } else { 0 }),
            (Some(wanted), None) => (!self.is_vector(value) && own.name.is_empty() || ty.passing == Passing::Pointer).then_some(1 + usize::from(wanted == self.usual_float())),
            (None, Some(_)) => (!is_struct).then_some(1),
            (None, None) if ty.name == own.name => Some(4),
            (None, None) => Some(if self.is_vector_type(ty) == self.is_vector(value) { 3 } else { 0 }),
        }
    }

    /// Runs the text's own definition of an operator, if it has one for these operands.
    pub(super) fn own_operator(&mut self, op: &str, operands: &[Value<'a>]) -> Outcome<Option<Value<'a>>> {
        let is_object = |value: &Value<'a>| self.program.category(self.type_of(*value).name).is_some() || self.is_vector(*value);
        if !operands.iter().any(is_object) {
            return Ok(None);
        }
        let word = match (op, operands.len()) {
            ("-", 1) => "neg",
            ("+", _) => "add",
            ("-", _) => "sub",
            ("*", _) => "mul",
            ("/", _) if self.language == Language::Python => "truediv",
            ("/", _) => "div",
            _ => "eq",
        };
        let name = match self.language {
            _ if self.language.is_c_like() => op.into(),
            _ if word == "eq" => return Ok(None),
            Language::Python => format!("__{word}__"),
            Language::Lua => format!("__{word}"),
            Language::Rust => word.into(),
            _ => return Ok(None),
        };
        let all: Vec<_> = operands.iter().map(|&value| Given::from(value)).collect();
        let class = self.type_of(operands[0]).name;
        let is_method = |routine: &Routine| routine.header.receiver.is_some() || routine.header.owner.is_some() && !routine.header.is_static && self.language.is_c_like();
        let is_own = |routine: &Routine| is_method(routine) && is_object(&operands[0]) && (class.is_empty() || routine.header.owner == Some(class));
        if let Some(routine) = self.overload(&name, &all[1..], is_own) {
            return self.invoke(routine, Some(operands[0]), &all[1..], 0).map(Some);
        }
        let free = self.overload(&name, &all, |routine| !is_method(routine) && self.language != Language::Rust);
        free.map(|routine| self.invoke(routine, None, &all, 0)).transpose()
    }

    /// Inlines a routine that sees the scope `seen`.
    pub(super) fn invoke(&mut self, routine: usize, this: Option<Value<'a>>, arguments: &[Given<'a>], seen: usize) -> Outcome<Value<'a>> {
        let header = &self.program.routines[routine].header;
        if self.active.contains(&routine) {
            return Err(self.beyond(format!("`{}` calls itself, which cannot be run here", excerpt(header.name))));
        }
        // `Class.method(object, …)`
        let (this, arguments) = match (this, header.receiver, arguments) {
            (None, Some(_), [first, rest @ ..]) if arguments.len() > header.parameters.len() => (Some(first.value), rest),
            (None, Some(_), _) => (header.owner.map(Value::Space), arguments),
            _ => (this, arguments),
        };
        let mut cells = Vec::new();
        for (at, parameter) in header.parameters.iter().enumerate() {
            let named = arguments.iter().find(|given| given.name.is_some() && given.name == parameter.pattern.last_name());
            let given = named.or(arguments.get(at).filter(|given| given.name.is_none()));
            let is_shared = parameter.ty.passing == Passing::MutableReference || parameter.ty.passing == Passing::Pointer && self.language == Language::CSharp;
            let shared = match given.and_then(|given| given.expr).filter(|_| is_shared && self.language != Language::Rust) {
                Some(expr) => self.place(expr)?,
                None => None,
            };
            let value = match (given, &parameter.default) {
                (Some(given), _) => given.value,
                (None, Some(default)) => self.eval(default)?,
                (None, None) => Value::Nothing,
            };
            cells.push((shared, value));
        }
        self.run_routine(routine, this, &cells, seen)
    }

    /// Runs a routine's body. Each parameter is given a cell to share, or else a value.
    pub(super) fn run_routine(&mut self, routine: usize, this: Option<Value<'a>>, given: &[(Option<Cell>, Value<'a>)], seen: usize) -> Outcome<Value<'a>> {
        let Routine { header, body, .. } = &self.program.routines[routine];
        let body = body.as_ref().map_err(Clone::clone)?;
        self.spend(self.program.routines.len() / 16)?;
        self.scopes.push(Scope { names: Vec::new(), parent: Some(seen) });
        let scope = self.scopes.len() - 1;
        let owner = if header.purpose == Purpose::Local { self.frame.owner } else { header.owner };
        let returns = if header.returns.name == "Self" { Type::named(owner.unwrap_or("")) } else { header.returns };
        let frame = Frame { scope, outermost: scope, owner, returns, tests_from: self.within.len(), exits_from: self.exits.len() };
        let caller = replace(&mut self.frame, frame);
        self.active.push(routine);
        if let Some(this) = this {
            let cell = self.cell(this, Type::default());
            self.bind("this", cell, false);
            self.bind(header.receiver.unwrap_or("this"), cell, false);
        }
        for (parameter, &(shared, value)) in header.parameters.iter().zip(given) {
            match (shared, parameter.pattern.last_name()) {
                (Some(cell), Some(name)) => {
                    // A variable that `out var` declares gets its type here.
                    if self.cells[cell].ty.name.is_empty() {
                        self.cells[cell].ty = Type { passing: Passing::Value, ..parameter.ty };
                    }
                    self.bind(name, cell, false);
                }
                _ => self.declare(&parameter.pattern, parameter.ty, value, false)?,
            }
        }
        let value = self.eval(body)?;
        let value = self.at(body.span, |machine| machine.coerce(value, returns))?;
        let value = self.land(Jump::Return, frame.exits_from, value);
        if self.exits.len() > frame.exits_from {
            return Err(header.span.fault("this function has a `break` or a `continue` outside any loop"));
        }
        self.active.pop();
        self.frame = caller;
        Ok(value)
    }
}
