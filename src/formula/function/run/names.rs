//! Variables, members and constants: reading them, declaring them, and assigning to them.

use super::{Cell, Expr, Frame, Kind, Language, Machine, Number, Object, Outcome, Scalar, Type, Value};
use crate::formula::function::syntax::{Category, Purpose, Variable, builtin_scalar};
use crate::formula::function::words::{self, Word, is_among};
use crate::formula::{Op, Passing, Precision, Typed};

/// Namespaces and modules that hold maths.
const SPACES: &str = "Math Mathf MathF math std glm np numpy pygame pg System UnityEngine Number Float \
                      Double Single MathUtils MathHelper FastMath StrictMath sys Debug console Console \
                      love p5 Phaser THREE vector Vector table Integer Int32 Geometry2D Geometry logging logger Log";

impl<'a> Machine<'a> {
    pub(super) fn local(&self, name: &str) -> Option<Cell> {
        let mut scopes = std::iter::successors(Some(self.frame.scope), |&at| self.scopes[at].parent);
        scopes.find_map(|at| self.scopes[at].names.iter().rfind(|(known, _)| *known == name).map(|&(_, cell)| cell))
    }

    pub(super) fn this(&self) -> Value<'a> {
        self.local("this").map_or(self.receiver, |cell| self.read(cell))
    }

    /// The type or the namespace that stands before `::`.
    pub(super) fn space(&self, expr: &Expr<'a>) -> Type<'a> {
        let name = expr.last_name().unwrap_or_default();
        let name = if name == "Self" { self.frame.owner.unwrap_or(name) } else { name };
        let element = if let Kind::Generic(_, element) = expr.kind { element.name } else { "" };
        self.program.resolved(Type { name, element, ..Type::default() })
    }

    /// The object that a bare name is a member of.
    fn holder(&self, name: &str) -> Value<'a> {
        let is_global = self.program.variable(None, name).is_some() && self.language != Language::GdScript;
        if self.language.has_implicit_this() && !is_global { self.this() } else { self.receiver }
    }

    pub(super) fn name(&mut self, name: &'a str) -> Outcome<Value<'a>> {
        if let Some(cell) = self.local(name) {
            return Ok(self.widened_value(self.read(cell)));
        } else if matches!(name, "this" | "self") {
            return Ok(self.this());
        }
        let program = self.program;
        let variable = program.variable(self.frame.owner, name).or_else(|| program.variable(None, name));
        let routine = program.routines.iter().position(|routine| routine.header.name == name);
        let is_owner = program.routines.iter().any(|routine| routine.header.owner == Some(name))
            || program.variables.iter().any(|variable| variable.owner == Some(name));
        if let Some(value) = variable.map_or(Ok(None), |variable| self.constant(variable))? {
            return Ok(value);
        } else if is_owner && (variable.is_none() || name.starts_with(char::is_uppercase) || self.frame.owner == Some(name)) {
            return Ok(Value::Space(name));
        } else if variable.is_none() {
            let is_type = program.category(name).is_some()
                || self.is_vector_type(Type::named(name))
                || builtin_scalar(name, self.language).is_some();
            if let Some(number) = self.library_constant(Type::default(), name) {
                return Ok(number.into());
            } else if self.language.is_c_or_cpp() && program.variants.contains(&name) {
                return Ok(Value::Text(name));
            } else if is_type || is_among(name, SPACES) {
                return Ok(Value::Space(name));
            } else if let Some(routine) = routine.filter(|&at| program.routines[at].header.purpose != Purpose::Property) {
                return Ok(Value::Closure(routine, 0));
            }
        }
        self.member(self.holder(name), name)
    }

    /// The value that the text gives a variable, unless the variable is to be an input.
    fn constant(&mut self, variable: &'a Variable<'a>) -> Outcome<Option<Value<'a>>> {
        let Variable { name, span, owner, ty, value: Some(value) } = variable else { return Ok(None) };
        if let Some(&(_, cell)) = self.constants.iter().find(|(known, _)| known == span) {
            return Ok(Some(self.read(cell)));
        }
        let is_fixed = !name.contains(char::is_lowercase) && name.len() > 1 || words::names_tolerance(name);
        let is_plain = matches!(value, Ok(Expr { kind: Kind::Number(..) | Kind::Binary(..) | Kind::Unary(..), .. }));
        if self.choices.roles.iter().any(|(path, _)| path == name) {
            return Ok(None);
        } else if is_plain && (is_fixed || ty.constant) && self.is_varied(name) {
            return Ok(None);
        } else if !is_fixed && (words::names_measure(name) || !ty.constant || !is_plain) {
            return Ok(None);
        }
        let value = value.as_ref().map_err(Clone::clone)?;
        let frame = std::mem::replace(&mut self.frame, Frame { owner: *owner, ..Frame::default() });
        let found = self.eval(value).and_then(|found| self.coerce(found, *ty)).and_then(|found| self.named(name, found, value.span));
        self.frame = frame;
        let cell = self.cell(found?, *ty);
        self.constants.push((*span, cell));
        Ok(Some(self.read(cell)))
    }

    /// Whether a constant is a shape's size. Shapes of every size are tried, so that is an input.
    pub(super) fn is_varied(&mut self, name: &str) -> bool {
        let is_size = words::names_measure(name) && !words::says(name, |word| matches!(word, Word::Degrees | Word::Radians | Word::Angle));
        if is_size {
            self.doubt(format!("`{name}` is taken for a size that varies, not for the value that it is given"));
        }
        is_size
    }

    /// Notes the name that a value is given, for the trace and for finding the tolerance.
    fn named(&mut self, name: &str, value: Value<'a>, span: super::Span) -> Outcome<Value<'a>> {
        match value {
            Value::Number(mut number) => {
                if words::names_tolerance(name) {
                    let known = self.graph.known(number.step).filter(|&known| known != 0.0 && !number.scalar.is_whole() || known > 0.0 && self.language == Language::GdScript);
                    if let Some(Ok(typed)) = known.map(|known| Typed::of(known, Precision::F64)) {
                        number.scalar = number.scalar.max(Scalar::Untyped);
                        number.step = self.graph.sited(typed, span, number.scalar.precision());
                    }
                    self.graph.name_site(number.step, name);
                }
                if self.graph.known(number.step).is_none() {
                    self.graph.formula.bindings.push((name.into(), number.step));
                }
                return Ok(number.into());
            }
            Value::Object(id) if self.objects[id].input.is_none() && self.objects[id].fields.len() <= 3 => {
                for (field, cell) in &self.objects[id].fields {
                    if let Value::Number(number) = self.read(*cell) {
                        self.graph.formula.bindings.push((format!("{name}.{field}"), number.step));
                    }
                }
            }
            _ => {}
        }
        Ok(value)
    }

    pub(super) fn static_member(&mut self, space: Type<'a>, name: &'a str) -> Outcome<Value<'a>> {
        let program = self.program;
        let variable = program.variable(Some(space.name), name).or_else(|| program.variable(None, name));
        if program.category(space.name) == Some(Category::Enum) {
            return Ok(Value::Text(name));
        } else if let Some(variable) = variable {
            return self.constant(variable)?.map_or_else(|| self.member(self.receiver, name), Ok);
        } else if let Some(number) = self.library_constant(space, name) {
            return Ok(number.into());
        } else if let Some(vector) = self.vector_constant(space, name) {
            return Ok(vector);
        } else if words::names_tolerance(name) {
            return self.member(self.receiver, name);
        }
        Ok(if name == "nullopt" { Value::Nothing } else { Value::Space(name) })
    }

    pub(super) fn member(&mut self, object: Value<'a>, name: &str) -> Outcome<Value<'a>> {
        let id = match self.pointee(object) {
            Value::Object(id) => id,
            Value::Either(at) => return self.on_present(at, |machine, object| machine.member(object, name)),
            Value::Space(space) if let Some(name) = self.program.word(name) => {
                return self.static_member(Type::named(space), name);
            }
            Value::Number(number) if name == "Value" => return Ok(number.into()),
            Value::Number(number) => {
                self.learn_vector(number);
                return Err(self.undefined(name));
            }
            _ if !self.running => return Ok(Value::Unset),
            _ => return Err(self.beyond(format!("there is nothing here to read `{}` from", crate::text::excerpt(name)))),
        };
        let object = Value::Object(id);
        if let Some(cell) = self.field(id, name) {
            return Ok(self.widened_value(self.read(cell)));
        } else if let Some(routine) = self.method(object, name, &[], true) {
            return self.invoke(routine, Some(object), &[], 0);
        }
        let owner = Some(self.type_of(object).name).filter(|name| !name.is_empty());
        if let Some(variable) = self.program.variable(owner, name).filter(|_| owner.is_some() || object == self.receiver)
            && let Some(value) = self.constant(variable)?
        {
            return Ok(value);
        } else if let Some(value) = self.library_property(object, name)? {
            return Ok(value);
        }
        match self.objects[id].input {
            Some(input) => self.input_field(id, input, name).map(|cell| self.read(cell)),
            None if self.language.has_only_doubles() && self.objects[id].ty.name.is_empty() && self.language != Language::Python => Ok(Value::Nothing),
            None => Err(self.undefined(name)),
        }
    }

    /// A vector's items are its x and y, and a pair's are its `first` and `second`.
    fn field(&self, id: usize, name: &str) -> Option<Cell> {
        let object = &self.objects[id];
        let twins = [("0", "x"), ("1", "y"), ("2", "z"), ("0", "first"), ("1", "second"), ("0", "Item1"), ("1", "Item2"), ("w", "width"), ("h", "height")];
        object.field(name).or_else(|| {
            let others = twins.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).filter(|(own, _)| own.eq_ignore_ascii_case(name));
            others.filter(|_| object.input.is_none()).find_map(|(_, other)| object.field(other))
        })
    }

    /// The name of the item at an index.
    pub(super) fn key(&mut self, list: Value<'a>, index: Value<'a>) -> Outcome<String> {
        if let Value::Text(name) = index {
            return Ok(name.into());
        }
        let mut at = self.count(index)? - i64::from(self.language == Language::Lua);
        if at < 0 && self.language.is_indented() {
            at += self.items(list)?.len() as i64;
        }
        if at < 0 { Err(self.beyond("this index is before the start of its list")) } else { Ok(at.to_string()) }
    }

    /// The cell that an expression names, if it names one that is already there or is an input.
    pub(super) fn place(&mut self, expr: &'a Expr<'a>) -> Outcome<Option<Cell>> {
        let (object, name) = match &expr.kind {
            Kind::Name(name) if let Some(cell) = self.local(name) => return Ok(Some(cell)),
            Kind::Name(name) => (self.holder(name), name.to_string()),
            Kind::Member(object, name) if object.is_path() => (self.eval(object)?, name.to_string()),
            Kind::Index(list, index) if expr.is_path() => {
                let (list, index) = (self.eval(list)?, self.eval(index)?);
                (list, self.key(list, index)?)
            }
            Kind::Unary("ref" | "out" | "in", inner) => return self.at(expr.span, |machine| machine.place(inner)),
            Kind::Unary("*", pointer) if pointer.is_path() => {
                return Ok(if let Value::Pointer(cell) = self.eval(pointer)? { Some(cell) } else { None });
            }
            _ => return Ok(None),
        };
        Ok(if let Value::Object(id) = self.pointee(object) { self.field(id, &name) } else { None })
    }

    /// Gives a name a cell in the present scope, or in that of the whole function.
    pub(super) fn bind(&mut self, name: &'a str, cell: Cell, hoisted: bool) {
        let scope = if hoisted { self.frame.outermost } else { self.frame.scope };
        self.scopes[scope].names.push((name, cell));
    }

    /// Declares the names in a pattern.
    pub(super) fn declare(&mut self, pattern: &'a Expr<'a>, mut ty: Type<'a>, value: Value<'a>, hoisted: bool) -> Outcome<()> {
        let Kind::Name(name) = pattern.kind else {
            return self.unpack(pattern, value, |machine, part, item| machine.declare(part, Type::default(), item, hoisted));
        };
        let value = self.coerce(value, ty)?;
        if let Some(input) = self.input_of(value) {
            self.inputs[input].alias.get_or_insert(name);
        }
        let is_inferred = ["auto", "var"].contains(&ty.name) || self.language == Language::Rust;
        if let (Value::Number(number), true) = (value, is_inferred && self.language != Language::Rust) {
            ty = Type::named(["bool", "int", "long", "", "f32", "double"][number.scalar as usize]);
        }
        if hoisted {
            // The variable outlives the branch that it is first given a value in.
            let known = self.scopes[self.frame.outermost].names.iter().rfind(|(known, _)| *known == name);
            let cell = known.map(|&(_, cell)| cell).unwrap_or_else(|| self.cell(self.blank(), ty));
            self.bind(name, cell, true);
            self.writes.insert(cell, value);
        } else {
            let cell = self.cell(value, ty);
            self.bind(name, cell, false);
        }
        Ok(())
    }

    /// What a variable or a field holds before it is given a value.
    fn blank(&self) -> Value<'a> {
        if self.language.is_static() || self.language == Language::Python { Value::Unset } else { Value::Nothing }
    }

    /// Hands each part of a pattern its part of the value.
    fn unpack(
        &mut self,
        pattern: &'a Expr<'a>,
        value: Value<'a>,
        mut take: impl FnMut(&mut Self, &'a Expr<'a>, Value<'a>) -> Outcome<()>,
    ) -> Outcome<()> {
        let Kind::Record(_, parts) = &pattern.kind else {
            return Err(pattern.span.beyond("this cannot be assigned to here"));
        };
        let mut items = Vec::new();
        for (at, (field, part)) in parts.iter().enumerate() {
            let key = field.map_or(at.to_string(), String::from);
            items.push(self.at(part.span, |machine| match value {
                _ if machine.language == Language::Lua => machine.lua_result(value, at),
                _ => machine.member(value, &key),
            })?);
        }
        parts.iter().zip(items).try_for_each(|((_, part), item)| {
            let item = self.named(part.last_name().unwrap_or("_"), item, part.span)?;
            self.at(part.span, |machine| take(machine, part, item))
        })
    }

    pub(super) fn run_declaration(&mut self, pattern: &'a Expr<'a>, ty: Type<'a>, value: Option<&'a Expr<'a>>, hoisted: bool) -> Outcome<()> {
        let name = pattern.last_name();
        let Some(expr) = value else {
            let is_struct = self.language.is_c_like() && self.language != Language::Java;
            let value = match self.scalar_of(ty)? {
                Some(scalar) if self.language == Language::GdScript => Number { step: self.graph.whole(0), scalar }.into(),
                None if is_struct && ty.passing == Passing::Value => self.construct(ty, &[])?,
                _ => self.blank(),
            };
            return self.declare(pattern, ty, value, hoisted);
        };
        let mut value = self.eval(expr)?;
        if let Some(name) = name {
            if self.language == Language::Cpp && ty.passing == Passing::MutableReference && let Some(cell) = self.place(expr)? {
                self.bind(name, cell, false);
                return Ok(());
            }
            value = self.first_result(value)?;
            value = self.coerce(value, ty)?;
            value = self.named(name, value, expr.span)?;
        }
        self.declare(pattern, ty, value, hoisted)
    }

    pub(super) fn run_assignment(&mut self, op: Option<&'a str>, target: &'a Expr<'a>, expr: &'a Expr<'a>) -> Outcome<Value<'a>> {
        let before = op.map(|_| self.eval(target)).transpose()?;
        let mut value = self.eval(expr)?;
        if let (Some(op), Some(before)) = (op, before) {
            if self.language == Language::Cpp && self.own_operator(&format!("{op}="), &[before, value])?.is_some() {
                return Ok(before);
            }
            value = self.binary(op, before, value)?;
        } else if let Kind::Name(name) = target.kind {
            value = self.first_result(value)?;
            value = self.named(name, value, expr.span)?;
        }
        self.assign(target, value).map(|()| value)
    }

    pub(super) fn assign(&mut self, target: &'a Expr<'a>, value: Value<'a>) -> Outcome<()> {
        let (object, name) = match &target.kind {
            Kind::Record(..) => return self.unpack(target, value, Self::assign),
            Kind::Name(_) if self.language == Language::Python => {
                return self.declare(target, Type::default(), value, true);
            }
            Kind::Name(name) if let Some(cell) = self.local(name) => return self.write(cell, value),
            Kind::Name(name) if !self.language.has_implicit_this() && self.program.variable(None, name).is_none() => {
                return self.declare(target, Type::default(), value, true);
            }
            Kind::Name(name) => (self.holder(name), name.to_string()),
            Kind::Member(object, name) => (self.eval(object)?, name.to_string()),
            Kind::Index(list, index) => {
                let (list, index) = (self.eval(list)?, self.eval(index)?);
                (list, self.key(list, index)?)
            }
            Kind::Unary("*", pointer) if let Value::Pointer(cell) = self.eval(pointer)? => return self.write(cell, value),
            _ => return Err(target.span.beyond("this cannot be assigned to here")),
        };
        self.at(target.span, |machine| machine.set_member(object, &name, value))
    }

    pub(super) fn set_member(&mut self, object: Value<'a>, name: &str, value: Value<'a>) -> Outcome<()> {
        let id = match self.pointee(object) {
            Value::Object(id) => id,
            Value::Either(at) => {
                return self.on_present(at, |machine, object| machine.set_member(object, name, value).map(|()| Value::Nothing)).map(drop);
            }
            _ => return Err(self.beyond("this cannot be assigned to here")),
        };
        let Object { ty, input, .. } = self.objects[id];
        let cell = match (self.field(id, name), input) {
            (Some(cell), _) => cell,
            (None, Some(input)) => self.input_field(id, input, name)?,
            (None, None) => {
                let declared = self.program.variable(Some(ty.name), name).map(|variable| variable.ty);
                let item = Type::named(if ty.list { ty.name } else { "" });
                let cell = self.cell(self.blank(), declared.unwrap_or(item));
                self.objects[id].fields.push((name.into(), cell));
                cell
            }
        };
        // A number that is stored in an input or in a library's vector takes its type.
        let held = self.cells[cell].initial;
        let held = self.input_of(held).and_then(|input| self.inputs[input].number).map(|number| number.scalar);
        let value = match (value, held.or(self.component_scalar(ty))) {
            (Value::Number(number), Some(scalar)) if number.scalar != Scalar::Bool => self.graph.convert(number, scalar).into(),
            _ => value,
        };
        self.write(cell, value)
    }

    /// The constants of the languages' own libraries.
    fn library_constant(&mut self, space: Type<'a>, name: &str) -> Option<Number> {
        let is_single = is_among(space.name, "f32 float Float Single Mathf MathF MathUtils") && !self.language.has_only_doubles()
            || space.element == "float"
            || name.starts_with("FLT_");
        let scalar = match () {
            () if is_single => Scalar::F32,
            () if space.name == "f64" => Scalar::F64,
            () if self.language == Language::Rust || name == "PI" && space.name.is_empty() && self.language.is_c_like() => self.usual_float(),
            () => Scalar::F64,
        };
        let (precision, bare) = (scalar.precision(), space.name.is_empty());
        let of = |single, double| if scalar == Scalar::F32 { single } else { double };
        let (text, is_tolerance) = match name {
            "PI" | "M_PI" => return Some(self.pi(scalar, 1.0)),
            "pi" | "Pi" if !bare || self.language == Language::Python => return Some(self.pi(scalar, 1.0)),
            "TAU" | "TWO_PI" | "tau" => return Some(self.pi(scalar, 2.0)),
            "HALF_PI" | "M_PI_2" | "FRAC_PI_2" => return Some(self.pi(scalar, 0.5)),
            "Deg2Rad" | "DEG2RAD" | "degreesToRadians" => {
                let (pi, half_turn) = (self.pi(Scalar::F32, 1.0), self.whole(180));
                return Some(self.arithmetic(Op::Divide, pi, half_turn));
            }
            "INFINITY" | "Infinity" | "INF" | "inf" | "HUGE_VAL" | "huge" | "infinity" | "PositiveInfinity" | "POSITIVE_INFINITY" => {
                let scalar = if name == "INFINITY" && self.language.is_c_or_cpp() { Scalar::F32 } else { scalar };
                return Some(Number { step: self.graph.push(Op::Infinity, &[], precision), scalar });
            }
            "NEG_INFINITY" | "NegativeInfinity" | "NEGATIVE_INFINITY" => {
                let infinity = Number { step: self.graph.push(Op::Infinity, &[], precision), scalar };
                return Some(self.negative(infinity));
            }
            "FLT_EPSILON" | "DBL_EPSILON" => (of("0x1p-23", "0x1p-52"), true),
            "EPSILON" | "epsilon" if is_among(space.name, "f32 f64 Number numeric_limits float_info") => (of("0x1p-23", "0x1p-52"), true),
            // C#'s `Epsilon` is the least float above zero, as is Java's `MIN_VALUE`.
            "Epsilon" if is_among(space.name, "float double Single Double Mathf") => (of("0x1p-149", "0x1p-1074"), true),
            _ if is_among(space.name, "int Integer i32 Int32") || space.element == "int" => return None,
            "MIN_VALUE" if !bare => (of("0x1p-149", "0x1p-1074"), false),
            "min" if space.name == "numeric_limits" => (of("0x1p-126", "0x1p-1022"), false),
            "FLT_MIN" | "DBL_MIN" | "MIN_POSITIVE" => (of("0x1p-126", "0x1p-1022"), false),
            "FLT_MAX" | "DBL_MAX" => (of("0x1.fffffep127", "0x1.fffffffffffffp1023"), false),
            "MAX" | "MaxValue" | "MAX_VALUE" | "max" if is_among(space.name, "f32 f64 float double Float Double Single Number numeric_limits float_info") => {
                (of("0x1.fffffep127", "0x1.fffffffffffffp1023"), false)
            }
            "MIN" | "MinValue" | "lowest" if !bare => (of("-0x1.fffffep127", "-0x1.fffffffffffffp1023"), false),
            _ => return None,
        };
        if !is_tolerance {
            return Some(Number { step: self.graph.constant(text, precision), scalar });
        }
        let step = self.graph.sited(text.parse().ok()?, self.graph.at, precision);
        self.graph.name_site(step, &self.program.text[self.graph.at.range()]);
        Some(Number { step, scalar })
    }

    pub(super) fn pi(&mut self, scalar: Scalar, times: f64) -> Number {
        let precision = scalar.precision();
        let mut step = self.graph.push(Op::Pi, &[], precision);
        if times != 1.0 {
            let times = self.graph.constant(&times.to_string(), precision);
            step = self.graph.push(Op::Multiply, &[step, times], precision);
        }
        Number { step, scalar }
    }
}
