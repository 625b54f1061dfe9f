//! Numbers, their types, and the operators on them.

use super::{Expr, Kind, Language, Machine, Number, ReadResult, Scalar, Span, Type, Value};
use crate::formula::{INFIX, Op, Precision, Typed};
use crate::lab::reader::Passing;
use crate::lab::reader::syntax::builtin_scalar;
use crate::lab::reader::tolerance::PIXELS;
use crate::lab::reader::words::{form_named, is_among, names_tolerance};
use crate::text::excerpt;

impl<'a> Machine<'a> {
    /// The type of a literal such as `2`.
    pub(super) fn whole_scalar(&self) -> Scalar {
        match self.language {
            language if language.has_only_doubles() => Scalar::F64,
            Language::GdScript => Scalar::Long,
            _ => Scalar::Int,
        }
    }

    /// The type of a float that the text gives no type.
    pub(super) fn usual_float(&self) -> Scalar {
        match (self.language, self.program.precision) {
            (Language::GdScript, _) => Scalar::F64,
            (language, _) if language.has_only_doubles() => Scalar::F64,
            // These languages would not narrow a double without a cast.
            (Language::Rust, Some(precision))
            | (Language::Java | Language::CSharp, Some(precision @ Precision::F32)) => {
                Scalar::of(precision)
            }
            _ => Scalar::of(self.choices.precision),
        }
    }

    /// The kind of number that a type stands for, if it is one.
    pub(super) fn scalar_of(&self, ty: Type<'a>) -> ReadResult<Option<Scalar>> {
        let ty = self.program.resolved(ty);
        let is_foreign = ty.name == "long double"
            || is_among(
                ty.name,
                "decimal BigDecimal Decimal Fraction half f16 __int128 i128 fixed fixed_t Fixed Fix64",
            );
        if is_foreign && self.program.category(ty.name).is_none() {
            return Err(self.beyond(format!("arithmetic in `{}` cannot be run here", ty.name)));
        }
        Ok(builtin_scalar(ty.name, self.language).filter(|_| !ty.list))
    }

    /// An engine stores a script's numbers in 32 bits, and the script computes with them in 64.
    pub(super) fn widened(&self, number: Number) -> Number {
        match (self.language, number.scalar) {
            (Language::Python, Scalar::Int | Scalar::F32) | (Language::GdScript, Scalar::F32) => {
                Number { scalar: Scalar::F64, ..number }
            }
            (Language::GdScript, Scalar::Int) => Number { scalar: Scalar::Long, ..number },
            _ => number,
        }
    }

    pub(super) fn widened_value(&self, value: Value<'a>) -> Value<'a> {
        if let Value::Number(number) = value { self.widened(number).into() } else { value }
    }

    pub(super) fn number_literal(&mut self, text: &str, home: Span) -> ReadResult<Number> {
        let lower = text.to_ascii_lowercase().replace('_', "");
        let is_hex = lower.starts_with("0x");
        let suffixes =
            ["f32", "f64", "i32", "i64", "usize", "u32", "ull", "ul", "ll", "f", "d", "l", "u"];
        let has_suffix = !is_hex || lower.contains('p');
        let suffix =
            suffixes.into_iter().find(|suffix| has_suffix && lower.ends_with(suffix)).unwrap_or("");
        let digits = &lower[..lower.len() - suffix.len()];
        let is_float = digits.contains(['.', if is_hex { 'p' } else { 'e' }]);
        if is_float && suffix == "l" {
            return Err(self.beyond("arithmetic in `long double` cannot be run here"));
        } else if !is_float && !is_hex && digits.len() > 1 && digits.starts_with('0') {
            return Err(self.beyond("a number in base eight or two cannot be read here"));
        }
        let value: Typed = digits.parse().map_err(|_| {
            self.beyond(format!("`{}` cannot be read as a number here", excerpt(text)))
        })?;
        let scalar = match suffix {
            "f" | "f32" => Scalar::F32,
            "d" | "f64" => Scalar::F64,
            _ if is_float && self.language == Language::Rust => Scalar::Untyped,
            _ if is_float => Scalar::F64,
            "u" | "u32" => Scalar::U32,
            "" | "i32" if value.value() <= f64::from(i32::MAX) => self.whole_scalar(),
            _ => self.whole_scalar().max(Scalar::Long),
        };
        // A macro's number is written in one place, and used by its name in another.
        let used_as = &self.program.text[self.graph.at.range()];
        let is_macro = home != self.graph.at
            && used_as.len() < 64
            && used_as.chars().all(|c| c.is_alphanumeric() || c == '_');
        if is_macro && self.is_varied(used_as) {
            let size = self.member(self.receiver, used_as)?;
            return self.number(size);
        }
        let step = self.graph.literal(value, home, scalar.precision());
        if is_macro && names_tolerance(used_as) {
            self.graph.name_site(step, used_as);
        }
        Ok(Number { step, scalar })
    }

    /// A small whole literal that is added to a computed float, or compared with one. It may be a
    /// tolerance of a pixel or two, so it gets a step of its own for ε to take the place of.
    pub(super) fn margin(
        &mut self,
        op: &str,
        other: Value<'a>,
        written: &Expr,
        value: Value<'a>,
    ) -> Option<Number> {
        let (Value::Number(other), &Kind::Number(_, home), Value::Number(number)) =
            (other, &written.kind, value)
        else {
            return None;
        };
        let size = self.graph.known(number.step).filter(|size| (1.0..=PIXELS).contains(size))?;
        let is_computed = self.graph.known(other.step).is_none()
            && !matches!(self.graph.formula.steps[other.step].op, Op::Input(_) | Op::Select);
        if !is_among(op, "+ - < <= > >=") || !is_computed || other.scalar < Scalar::F32 {
            return None;
        }
        let (typed, scalar) =
            (Typed::of(size, Precision::F64).ok()?, number.scalar.max(other.scalar));
        Some(Number { step: self.graph.sited(typed, home, scalar.precision()), scalar })
    }

    /// A conversion that the language makes unasked.
    pub(super) fn cast(
        &mut self,
        value: Value<'a>,
        ty: Type<'a>,
        scalar: Scalar,
    ) -> ReadResult<Number> {
        if scalar == Scalar::Bool {
            return self.truthy(value).map(Number::truth);
        }
        let number = self.number(value)?;
        if scalar.is_whole() && !number.scalar.is_whole() && self.language.is_c_like() {
            self.learn_whole(number);
        }
        self.convert(number, ty, scalar)
    }

    fn convert(&mut self, number: Number, ty: Type<'a>, scalar: Scalar) -> ReadResult<Number> {
        let may_be_negative = self.graph.known(number.step).is_none_or(|known| known < 0.0);
        if ty.unsigned && scalar == Scalar::Long && may_be_negative {
            return Err(self.beyond("unsigned arithmetic in 64 bits cannot be run here"));
        }
        Ok(self.graph.convert(number, scalar))
    }

    pub(super) fn run_written_cast(
        &mut self,
        ty: Type<'a>,
        operand: &'a Expr<'a>,
    ) -> ReadResult<Value<'a>> {
        let is_checked = matches!(self.language, Language::CSharp | Language::GdScript)
            && self.graph.at.start == operand.span.start;
        if is_checked && form_named(ty.name).is_some() {
            return self.downcast(operand, ty.name);
        }
        let value = self.eval(operand)?;
        self.run_cast(value, ty)
    }

    /// A conversion that the text asks for.
    pub(super) fn run_cast(&mut self, value: Value<'a>, ty: Type<'a>) -> ReadResult<Value<'a>> {
        let ty = self.program.resolved(ty);
        match self.scalar_of(ty)?.filter(|_| ty.passing != Passing::Pointer) {
            _ if self.language == Language::JavaScript => Ok(value),
            Some(Scalar::Bool) => self.truthy(value).map(Value::truth),
            Some(scalar) => {
                let mut number = self.number(value)?;
                if self.language == Language::Python && ty.name == "int" {
                    number.step = self.graph.apply(Op::Trunc, &[number.step], Precision::F64);
                }
                self.convert(number, ty, scalar).map(Into::into)
            }
            None => self.coerce(value, ty),
        }
    }

    /// An operation whose operands and result are all of one type.
    pub(super) fn operate(&mut self, op: Op, operands: &[Number], scalar: Scalar) -> Number {
        let scalar = if scalar == Scalar::Untyped { self.usual_float() } else { scalar };
        let used: Vec<_> =
            operands.iter().map(|&number| self.graph.convert(number, scalar).step).collect();
        Number { step: self.graph.apply(op, &used, scalar.precision()), scalar }
    }

    pub(super) fn arithmetic(&mut self, op: Op, a: Number, b: Number) -> Number {
        let scalar = match (a.scalar.min(b.scalar), a.scalar.max(b.scalar)) {
            // Rust promotes nothing, so the other operand is of the same type, or a literal.
            (narrow, wide)
                if self.language == Language::Rust
                    && narrow > Scalar::Bool
                    && wide <= Scalar::Int =>
            {
                narrow
            }
            (_, wide) => wide.max(Scalar::Int),
        };
        let known = [a, b].map(|number| self.graph.known(number.step));
        if let ([Some(a), Some(b)], Op::Divide) = (known, op)
            && scalar.is_whole()
            && b != 0.0
        {
            return Number { step: self.graph.whole((a / b) as i64), scalar };
        }
        let mut result = self.operate(op, &[a, b], scalar);
        if scalar.is_whole() && op == Op::Divide {
            result = self.operate(Op::Trunc, &[result], scalar);
        } else if matches!(op, Op::Add | Op::Subtract | Op::Multiply) {
            result.step = self.graph.wrap(result.step, scalar);
        }
        result
    }

    pub(super) fn negative(&mut self, number: Number) -> Number {
        match self.graph.known(number.step) {
            _ if number.scalar == Scalar::U32 => {
                let zero = self.whole(0);
                self.arithmetic(Op::Subtract, zero, number)
            }
            Some(known) if known != 0.0 || number.scalar.is_whole() => {
                Number { step: self.graph.whole(-known as i64), ..number }
            }
            _ => self.operate(Op::Negate, &[number], number.scalar.max(Scalar::Int)),
        }
    }

    pub(super) fn compare(&mut self, op: Op, a: Number, b: Number) -> usize {
        let scalar = match a.scalar.max(b.scalar).max(Scalar::Int) {
            // C# compares an `int` with a `uint` as two `long`s.
            Scalar::U32 if self.language == Language::CSharp => Scalar::Long,
            scalar => scalar,
        };
        let [a, b] = [a, b].map(|number| self.graph.convert(number, scalar).step);
        self.graph.test(op, a, b)
    }

    /// A square is one product, and a square root one root, as a well-rounded `pow` gives them.
    pub(super) fn power(&mut self, base: Number, exponent: Number, scalar: Scalar) -> Number {
        let steps = &self.graph.formula.steps;
        let is_half = matches!(steps[exponent.step].op, Op::Constant(at) if self.graph.formula.constants[at].value() == 0.5);
        match self.graph.known(exponent.step) {
            Some(2.0) => self.operate(Op::Multiply, &[base, base], scalar),
            _ if is_half => self.operate(Op::Sqrt, &[base], scalar),
            _ => self.operate(Op::Pow, &[base, exponent], scalar),
        }
    }

    /// C's remainder, and the test that it lacks the sign of the divisor, which a script's has.
    fn remainder(&mut self, a: Number, b: Number) -> (Number, usize) {
        let (rest, zero) = (self.operate(Op::Remainder, &[a, b], Scalar::F64), self.whole(0));
        let [below, by_negative] = [rest, b].map(|number| self.compare(Op::Less, number, zero));
        let differs = self.graph.test(Op::NotEqual, below, by_negative);
        let is_some = self.graph.nonzero(rest.step);
        (rest, self.graph.and(is_some, differs))
    }

    /// Python's `//` goes by the remainder, so that `1 // 0.1` is 9 though `1 / 0.1` rounds to 10.
    fn floor_quotient(&mut self, a: Number, b: Number) -> Number {
        let (rest, wraps) = self.remainder(a, b);
        let whole = self.arithmetic(Op::Subtract, a, rest);
        let quotient = self.arithmetic(Op::Divide, whole, b);
        let quotient = self.arithmetic(Op::Subtract, quotient, Number::truth(wraps));
        if self.graph.known(quotient.step).is_some() {
            return quotient;
        }
        let half = self.library_number("0.5", Scalar::F64);
        let raised = self.arithmetic(Op::Add, quotient, half);
        self.operate(Op::Floor, &[raised], Scalar::F64)
    }

    pub(super) fn on_numbers(&mut self, op: &str, a: Number, b: Number) -> ReadResult<Number> {
        let scalar = a.scalar.max(b.scalar);
        if matches!(op, "/" | "//" | "%")
            && (self.language == Language::Python || scalar.is_whole())
        {
            let zero = self.graph.whole(0);
            let by_zero = self.graph.test(Op::Equal, b.step, zero);
            self.raise_if(by_zero)?;
        }
        let of_truths = [a, b].iter().all(|number| self.graph.formula.steps[number.step].boolean);
        Ok(match op {
            "&" if of_truths => Number::truth(self.graph.and(a.step, b.step)),
            "|" if of_truths => Number::truth(self.graph.or(a.step, b.step)),
            "^" if of_truths => Number::truth(self.graph.test(Op::NotEqual, a.step, b.step)),
            "|" if self.language == Language::JavaScript
                && self.graph.known(b.step) == Some(0.0) =>
            {
                self.operate(Op::Trunc, &[a], scalar)
            }
            "**" => self.power(a, b, scalar),
            "//" if self.language == Language::Python => self.floor_quotient(a, b),
            "//" => {
                let quotient = self.operate(Op::Divide, &[a, b], scalar);
                self.operate(Op::Floor, &[quotient], scalar)
            }
            "%" if matches!(self.language, Language::Python | Language::Lua) => {
                let (rest, wraps) = self.remainder(a, b);
                let wrapped = self.arithmetic(Op::Add, rest, b);
                self.choose(wraps, wrapped, rest)
            }
            "%" => self.operate(Op::Remainder, &[a, b], scalar),
            ">>" | "<<"
                if let Some(bits @ 0.0..=24.0) = self.graph.known(b.step)
                    && (scalar.is_whole() || self.language == Language::JavaScript) =>
            {
                let (whole, factor) =
                    (self.operate(Op::Trunc, &[a], scalar), self.whole(1 << bits as u32));
                if op == "<<" {
                    return Ok(self.arithmetic(Op::Multiply, whole, factor));
                }
                let quotient = self.operate(Op::Divide, &[whole, factor], scalar);
                self.operate(Op::Floor, &[quotient], scalar)
            }
            _ => match INFIX.iter().find(|entry| entry.0 == op) {
                Some(&(_, op, _)) if op.is_test() => Number::truth(self.compare(op, a, b)),
                Some(&(_, op, _)) => self.arithmetic(op, a, b),
                None => {
                    return Err(
                        self.beyond(format!("the operator `{op}` cannot be run on numbers here"))
                    );
                }
            },
        })
    }
}
