//! Constants: the text's own, and those of the languages' libraries.

use super::{Expr, Frame, Kind, Language, Machine, Number, ReadResult, Scalar, Span, Type, Value};
use crate::formula::{Op, Precision, Typed};
use crate::lab::reader::syntax::Variable;
use crate::lab::reader::words::{self, Word, is_among};

impl<'a> Machine<'a> {
    /// The value that the text gives a variable, unless the variable is to be an input.
    pub(super) fn constant(&mut self, variable: &'a Variable<'a>) -> ReadResult<Option<Value<'a>>> {
        let Variable { name, span, owner, ty, value: Some(value) } = variable else {
            return Ok(None);
        };
        if let Some(&(_, cell)) = self.constants.iter().find(|(known, _)| known == span) {
            return Ok(Some(self.read(cell)));
        }
        let is_fixed =
            !name.contains(char::is_lowercase) && name.len() > 1 || words::names_tolerance(name);
        let is_plain = matches!(
            value,
            Ok(Expr { kind: Kind::Number(..) | Kind::Binary(..) | Kind::Unary(..), .. })
        );
        // A variable counts as a constant if its name says nothing of a body.
        let is_setting = owner.is_none() && !words::says(name, |word| word != Word::Filler);
        let is_constant = is_fixed || is_plain && (ty.constant || is_setting);
        let has_role = self.choices.roles.iter().any(|(path, _)| path == name);
        if has_role || !is_constant || is_plain && self.is_varied(name) {
            return Ok(None);
        }
        let value = value.as_ref().map_err(Clone::clone)?;
        let frame = std::mem::replace(&mut self.frame, Frame { owner: *owner, ..Frame::default() });
        let found = self
            .eval(value)
            .and_then(|found| self.coerce(found, *ty))
            .and_then(|found| self.named(name, found, value.span));
        self.frame = frame;
        let cell = self.cell(found?, *ty);
        self.constants.push((*span, cell));
        Ok(Some(self.read(cell)))
    }

    /// Whether a constant is a shape's size. Shapes of every size are tried, so that is an input.
    pub(super) fn is_varied(&mut self, name: &str) -> bool {
        let is_size = words::names_measure(name)
            && !words::says(name, |word| {
                matches!(word, Word::Degrees | Word::Radians | Word::Angle)
            });
        if is_size {
            self.doubt(format!(
                "`{name}` is taken for a size that varies, not for the value that it is given"
            ));
        }
        is_size
    }

    /// Notes the name that a value is given, for the trace and for finding the tolerance.
    pub(super) fn named(
        &mut self,
        name: &str,
        value: Value<'a>,
        span: Span,
    ) -> ReadResult<Value<'a>> {
        match value {
            Value::Number(mut number) => {
                if words::names_tolerance(name) {
                    let known = self.graph.known(number.step).filter(|&known| {
                        known != 0.0 && !number.scalar.is_whole()
                            || known > 0.0 && self.language == Language::GdScript
                    });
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
            Value::Object(id)
                if self.objects[id].input.is_none() && self.objects[id].fields.len() <= 3 =>
            {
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

    /// The constants of the languages' own libraries.
    pub(super) fn library_constant(&mut self, space: Type<'a>, name: &str) -> Option<Number> {
        let is_single = is_among(space.name, "f32 float Float Single Mathf MathF MathUtils")
            && !self.language.has_only_doubles()
            || space.element == "float"
            || name.starts_with("FLT_");
        let scalar = match () {
            () if is_single => Scalar::F32,
            () if space.name == "f64" => Scalar::F64,
            () if self.language == Language::Rust
                || name == "PI" && space.name.is_empty() && self.language.is_c_like() =>
            {
                self.usual_float()
            }
            () => Scalar::F64,
        };
        let (precision, bare) = (scalar.precision(), space.name.is_empty());
        let of = |single, double| if scalar == Scalar::F32 { single } else { double };
        let (text, is_tolerance) = match name {
            "PI" | "M_PI" => return Some(self.pi(scalar, 1.0)),
            "pi" | "Pi" if !bare || self.language == Language::Python => {
                return Some(self.pi(scalar, 1.0));
            }
            "TAU" | "TWO_PI" | "tau" => return Some(self.pi(scalar, 2.0)),
            "HALF_PI" | "M_PI_2" | "FRAC_PI_2" => return Some(self.pi(scalar, 0.5)),
            "Deg2Rad" | "DEG2RAD" | "degreesToRadians" => {
                let (pi, half_turn) = (self.pi(Scalar::F32, 1.0), self.whole(180));
                return Some(self.arithmetic(Op::Divide, pi, half_turn));
            }
            "INFINITY" | "Infinity" | "INF" | "inf" | "HUGE_VAL" | "huge" | "infinity"
            | "PositiveInfinity" | "POSITIVE_INFINITY" => {
                let scalar = if name == "INFINITY" && self.language.is_c_or_cpp() {
                    Scalar::F32
                } else {
                    scalar
                };
                return Some(Number {
                    step: self.graph.push(Op::Infinity, &[], precision),
                    scalar,
                });
            }
            "NEG_INFINITY" | "NegativeInfinity" | "NEGATIVE_INFINITY" => {
                let infinity =
                    Number { step: self.graph.push(Op::Infinity, &[], precision), scalar };
                return Some(self.negative(infinity));
            }
            "FLT_EPSILON" | "DBL_EPSILON" => (of("0x1p-23", "0x1p-52"), true),
            "EPSILON" | "epsilon"
                if is_among(space.name, "f32 f64 Number numeric_limits float_info") =>
            {
                (of("0x1p-23", "0x1p-52"), true)
            }
            // C#'s `Epsilon` is the least float above zero, as is Java's `MIN_VALUE`.
            "Epsilon" if is_among(space.name, "float double Single Double Mathf") => {
                (of("0x1p-149", "0x1p-1074"), true)
            }
            _ if is_among(space.name, "int Integer i32 Int32") || space.element == "int" => {
                return None;
            }
            "MIN_VALUE" if !bare => (of("0x1p-149", "0x1p-1074"), false),
            "min" if space.name == "numeric_limits" => (of("0x1p-126", "0x1p-1022"), false),
            "FLT_MIN" | "DBL_MIN" | "MIN_POSITIVE" => (of("0x1p-126", "0x1p-1022"), false),
            "FLT_MAX" | "DBL_MAX" => (of("0x1.fffffep127", "0x1.fffffffffffffp1023"), false),
            "MAX" | "MaxValue" | "MAX_VALUE" | "max"
                if is_among(
                    space.name,
                    "f32 f64 float double Float Double Single Number numeric_limits float_info",
                ) =>
            {
                (of("0x1.fffffep127", "0x1.fffffffffffffp1023"), false)
            }
            "MIN" | "MinValue" | "lowest" if !bare => {
                (of("-0x1.fffffep127", "-0x1.fffffffffffffp1023"), false)
            }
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
