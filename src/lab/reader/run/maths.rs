//! The maths functions, with the type and the treatment of NaN that each language gives them.

use super::{Language, Machine, Number, ReadResult, Scalar, Value};
use crate::formula::Op;
use crate::lab::reader::words::{is_among, plain};

const KNOWN: &str = "sqrt abs min max clamp hypot pow powi sq sqr square sin cos tan sincos asin acos atan atan2 \
                     floor ceil ceiling trunc truncate round sign signum copysign fma muladd fusedmultiplyadd \
                     mod recip radians toradians degtorad deg2rad rad degrees todegrees radtodeg fround \
                     isnan isfinite";

pub fn is_known(name: &str) -> bool {
    usual_name(name).is_some()
}

/// The function's usual name, and whether a suffix said that it is for 32-bit floats.
fn usual_name(name: &str) -> Option<(String, bool)> {
    let plain = match plain(name).as_str() {
        "constrain" | "clip" => "clamp".into(),
        "minimum" | "maximum" => name[..3].to_lowercase(),
        plain => plain.to_string(),
    };
    let name =
        ["sdl", "b2", "cpf"].iter().find_map(|prefix| plain.strip_prefix(prefix)).unwrap_or(&plain);
    let stems = [
        Some((name, false)),
        name.strip_suffix(['f', 'i']).map(|stem| (stem, name.ends_with('f'))),
        name.strip_suffix("float").map(|stem| (stem, true)),
    ];
    stems.into_iter().flatten().find_map(|(stem, is_single)| {
        let stem = if is_among(stem, "fabs fmin fmax fmod") { &stem[1..] } else { stem };
        is_among(stem, KNOWN).then(|| (stem.into(), is_single))
    })
}

impl<'a> Machine<'a> {
    /// Whether this is C++ in which a bare name of maths is C's, with no overloads.
    fn has_only_cmath(&self) -> bool {
        let text = self.program.text;
        let mut includes = text.lines().filter(|line| line.trim_start().starts_with("#include"));
        // A header of the user's own, or of a library, may well bring the overloads in.
        self.language == Language::Cpp
            && text.contains("<cmath>")
            && !["namespace std", "using std::"].iter().any(|words| text.contains(words))
            && !includes.any(|line| {
                line.contains(".h") && !line.contains("<std") || line.contains("<stdlib.h>")
            })
    }

    /// The type that a function such as `sqrt` computes in.
    fn real_scalar(
        &mut self,
        space: &str,
        name: &str,
        is_single: bool,
        numbers: &[Number],
    ) -> Scalar {
        let widest = numbers.iter().map(|number| number.scalar).max().unwrap_or(Scalar::F64);
        let text = self.program.text;
        match self.language {
            Language::C | Language::Cpp if is_single => Scalar::F32,
            Language::Cpp if space.is_empty() && widest == Scalar::F32 && self.has_only_cmath() => {
                self.doubt(format!("with only <cmath>, `{name}` is read as GCC has it, in double; `std::{name}` is in float everywhere"));
                Scalar::F64
            }
            Language::Cpp if numbers.iter().all(|number| number.scalar == Scalar::F32) => {
                Scalar::F32
            }
            Language::CSharp if space != "Math" => widest.max(Scalar::F32),
            Language::Java
                if !is_among(space, "Math StrictMath") && !text.contains("import static") =>
            {
                widest.max(Scalar::F32)
            }
            Language::Rust if space == "f64" => Scalar::F64,
            Language::Rust if widest > Scalar::Untyped => widest,
            Language::Rust => self.usual_float(),
            _ => Scalar::F64,
        }
    }

    pub(super) fn maths_call(
        &mut self,
        space: &str,
        written: &str,
        values: &[Value<'a>],
    ) -> ReadResult<Option<Value<'a>>> {
        let Some((name, is_single)) = usual_name(written) else { return Ok(None) };
        let values = match values {
            &[list]
                if is_among(&name, "min max") && (self.is_list(list) || self.is_vector(list)) =>
            {
                self.items(list)?
            }
            _ => values.to_vec(),
        };
        let numbers =
            values.iter().map(|&value| self.number(value)).collect::<ReadResult<Vec<_>>>()?;
        let Some(own) = numbers.iter().map(|number| number.scalar.max(Scalar::Int)).max() else {
            return Ok(None);
        };
        // `fabs` and `fmin` are C's, for floats; `abs` and `min` keep their operands' type.
        let is_libm = self.language.is_c_or_cpp()
            && plain(written).trim_start_matches("sdl").starts_with('f');
        let keeps_type =
            !is_libm && is_among(&name, "abs min max clamp sq sqr square sign signum powi");
        let scalar =
            if keeps_type { own } else { self.real_scalar(space, written, is_single, &numbers) };
        let (zero, one) = (self.whole(0), self.whole(1));
        let single = [
            ("sqrt", Op::Sqrt),
            ("sin", Op::Sin),
            ("cos", Op::Cos),
            ("tan", Op::Tan),
            ("asin", Op::Asin),
            ("acos", Op::Acos),
            ("floor", Op::Floor),
            ("trunc", Op::Trunc),
            ("truncate", Op::Trunc),
            ("abs", Op::Abs),
        ];
        let result = match (name.as_str(), &numbers[..]) {
            ("abs", &[a])
                if self.language == Language::C && written == "abs" && !scalar.is_whole() =>
            {
                self.doubt(
                    "in C, `abs` takes an integer, so it drops the fraction; `fabsf` keeps it",
                );
                self.operate(Op::Abs, &[a], Scalar::Int)
            }
            ("abs", &[a])
                if written == "abs"
                    && space.is_empty()
                    && !scalar.is_whole()
                    && self.has_only_cmath() =>
            {
                self.doubt("with only <cmath>, a bare `abs` is read as GCC has it: it takes an integer, and drops the fraction; `std::abs` keeps it");
                self.operate(Op::Abs, &[a], Scalar::Int)
            }
            (name, &[a]) if let Some(&(_, op)) = single.iter().find(|entry| entry.0 == name) => {
                if op == Op::Sqrt
                    && self.language == Language::Python
                    && !is_among(space, "np numpy")
                    && !self.is_sum_of_squares(a.step)
                {
                    let is_negative = self.compare(Op::Less, a, zero);
                    self.raise_if(is_negative)?;
                }
                self.operate(op, &[a], scalar)
            }
            ("min" | "max", &[first, ref rest @ ..]) if !rest.is_empty() => {
                let is_ieee = is_libm || self.language == Language::Rust;
                rest.iter().fold(first, |a, &b| {
                    self.extreme(name == "min", [a, b], scalar, is_ieee, space)
                })
            }
            ("clamp", &[value, low, high]) => self.clamp(value, low, high),
            ("hypot", &[a, b]) => self.hypot(a, b, scalar),
            ("pow", &[base, exponent]) => self.power(
                base,
                exponent,
                if self.language == Language::Rust { own } else { scalar },
            ),
            ("powi", &[base, exponent])
                if let Some(times @ 1.0..=3.0) = self.graph.known(exponent.step) =>
            {
                (1..times as usize)
                    .fold(base, |power, _| self.arithmetic(Op::Multiply, power, base))
            }
            ("sq" | "sqr" | "square", &[a]) => self.arithmetic(Op::Multiply, a, a),
            ("sincos", &[angle]) => {
                let both = [Op::Sin, Op::Cos].map(|op| self.operate(op, &[angle], scalar).into());
                return Ok(Some(self.list(both.to_vec())));
            }
            ("atan", &[slope]) => self.operate(Op::Atan2, &[slope, one], scalar),
            ("atan2" | "atan", &[y, x]) => self.operate(Op::Atan2, &[y, x], scalar),
            ("ceil" | "ceiling", &[a]) => [Op::Negate, Op::Floor, Op::Negate]
                .into_iter()
                .fold(a, |a, op| self.operate(op, &[a], scalar)),
            ("round", &[a]) => self.round(a, scalar),
            // A float of Rust's has a sign even at zero.
            ("signum", &[a]) if self.language == Language::Rust && !scalar.is_whole() => {
                let signed = self.copy_sign(one, a, scalar);
                let is_nan = self.compare(Op::NotEqual, a, a);
                self.choose(is_nan, a, signed)
            }
            ("sign" | "signum", &[a]) => {
                let minus_one = self.whole(-1);
                let (below, above) =
                    (self.compare(Op::Less, a, zero), self.compare(Op::Greater, a, zero));
                let upper = self.choose(above, one, zero);
                let sign = self.choose(below, minus_one, upper);
                self.graph
                    .convert(sign, if scalar == Scalar::Untyped { Scalar::F64 } else { scalar })
            }
            ("copysign", &[size, sign]) => self.copy_sign(size, sign, scalar),
            ("fma" | "muladd" | "fusedmultiplyadd", &[_, _, _]) => self.operate(
                Op::Fma,
                &numbers,
                if self.language == Language::Java { own } else { scalar },
            ),
            ("mod", &[_, _]) => self.operate(Op::Remainder, &numbers, scalar),
            ("recip", &[a]) => self.operate(Op::Divide, &[one, a], scalar),
            (
                "radians" | "toradians" | "degtorad" | "deg2rad" | "rad" | "degrees" | "todegrees"
                | "radtodeg",
                &[angle],
            ) => {
                let mut ratio = [self.pi(scalar, 1.0), self.whole(180)];
                if is_among(&name, "degrees todegrees radtodeg") {
                    ratio.reverse();
                }
                let factor = self.operate(Op::Divide, &ratio, scalar);
                self.operate(Op::Multiply, &[angle, factor], scalar)
            }
            ("fround", &[a]) => {
                Number { scalar: Scalar::F64, ..self.graph.convert(a, Scalar::F32) }
            }
            ("isnan", &[a]) => Number::truth(self.compare(Op::NotEqual, a, a)),
            ("isfinite", &[a]) => Number::truth(self.is_finite(a)),
            _ => return Ok(None),
        };
        let gives = match (self.language, name.as_str()) {
            (Language::Java, "round") if own <= Scalar::F32 => Scalar::Int,
            (Language::Java, "round") => Scalar::Long,
            (Language::CSharp, "sign") => Scalar::Int,
            (Language::GdScript, _) if written.ends_with('i') => Scalar::Long,
            _ => result.scalar,
        };
        Ok(Some(self.graph.convert(result, gives).into()))
    }

    pub(super) fn library_number(&mut self, text: &str, scalar: Scalar) -> Number {
        Number { step: self.graph.constant(text, scalar.precision()), scalar }
    }

    pub(super) fn is_finite(&mut self, number: Number) -> usize {
        let size = self.operate(Op::Abs, &[number], number.scalar);
        let infinity = self.graph.push(Op::Infinity, &[], <_>::default());
        self.graph.test(Op::Less, size.step, infinity)
    }

    /// Whether a step is plainly never below zero.
    fn is_sum_of_squares(&self, step: usize) -> bool {
        let steps = &self.graph.formula.steps;
        let is_square = |&at: &usize| {
            steps[at].op == Op::Multiply && steps[at].operands[0] == steps[at].operands[1]
        };
        steps[step].op == Op::Add && steps[step].used().iter().all(is_square)
    }

    /// The libraries differ in which operand they give when one is NaN.
    pub(super) fn extreme(
        &mut self,
        is_min: bool,
        [a, b]: [Number; 2],
        scalar: Scalar,
        is_ieee: bool,
        space: &str,
    ) -> Number {
        let pick = |min, max| if is_min { min } else { max };
        let spreads_nan = matches!(self.language, Language::Java | Language::JavaScript)
            || is_among(space, "Math MathF")
            || space == "Mathf" && self.libraries.has("Godot");
        if is_ieee || scalar.is_whole() {
            self.operate(pick(Op::Min, Op::Max), &[a, b], scalar)
        } else if spreads_nan && self.language != Language::Lua {
            self.operate(pick(Op::Minimum, Op::Maximum), &[a, b], scalar)
        } else {
            let keeps_first =
                matches!(self.language, Language::Cpp | Language::Python | Language::Lua);
            let [kept, other] = if keeps_first { [a, b] } else { [b, a] };
            let wins = self.compare(pick(Op::Less, Op::Greater), other, kept);
            self.choose(wins, other, kept)
        }
    }

    pub(super) fn clamp(&mut self, value: Number, low: Number, high: Number) -> Number {
        let (below, above) =
            (self.compare(Op::Less, value, low), self.compare(Op::Greater, value, high));
        let capped = self.choose(above, high, value);
        self.choose(below, low, capped)
    }

    fn copy_sign(&mut self, size: Number, sign: Number, scalar: Scalar) -> Number {
        let (zero, one) = (self.whole(0), self.whole(1));
        let size = self.operate(Op::Abs, &[size], scalar);
        let inverse = self.operate(Op::Divide, &[one, sign], scalar);
        let [below, inverse_below] = [sign, inverse].map(|it| self.compare(Op::Less, it, zero));
        let (below, negated) = (self.graph.or(below, inverse_below), self.negative(size));
        self.choose(below, negated, size)
    }

    pub(super) fn hypot(&mut self, a: Number, b: Number, scalar: Scalar) -> Number {
        if self.language != Language::JavaScript {
            return self.operate(Op::Hypot, &[a, b], scalar);
        }
        // V8 divides by the longer side first.
        let sides = [a, b].map(|side| self.operate(Op::Abs, &[side], scalar));
        let longer = self.operate(Op::Maximum, &sides, scalar);
        let shares = sides.map(|side| self.operate(Op::Divide, &[side, longer], scalar));
        let squares = shares.map(|share| self.operate(Op::Multiply, &[share, share], scalar));
        let sum = self.operate(Op::Add, &squares, scalar);
        let root = self.operate(Op::Sqrt, &[sum], scalar);
        let length = self.arithmetic(Op::Multiply, root, longer);
        let is_some = self.graph.nonzero(longer.step);
        self.choose(is_some, length, longer)
    }

    /// To the nearest whole number. A half goes up, away from zero or to even, by language.
    fn round(&mut self, number: Number, scalar: Scalar) -> Number {
        let (zero, one, two, half) =
            (self.whole(0), self.whole(1), self.whole(2), self.library_number("0.5", scalar));
        let below = self.operate(Op::Floor, &[number], scalar);
        let (rest, above) =
            (self.arithmetic(Op::Subtract, number, below), self.arithmetic(Op::Add, below, one));
        let tie_goes_up = match self.language {
            Language::Java | Language::JavaScript => self.graph.boolean(true),
            Language::Python | Language::CSharp => {
                let odd = self.operate(Op::Remainder, &[below, two], scalar);
                self.graph.nonzero(odd.step)
            }
            _ => self.compare(Op::Greater, number, zero),
        };
        let [is_past, is_tie] = [Op::Greater, Op::Equal].map(|op| self.compare(op, rest, half));
        let by_tie = self.graph.and(is_tie, tie_goes_up);
        let goes_up = self.graph.or(is_past, by_tie);
        self.choose(goes_up, above, below)
    }

    /// A library's own relative tolerance, which ε may take the place of.
    pub(super) fn library_tolerance(&mut self, text: &str, scalar: Scalar) -> Number {
        let step =
            self.graph.sited(text.parse().unwrap_or_default(), self.graph.at, scalar.precision());
        Number { step, scalar }
    }

    /// Python's `math.isclose`.
    pub(super) fn is_close(
        &mut self,
        [a, b]: [Value<'a>; 2],
        share: Option<Value<'a>>,
        least: Option<Value<'a>>,
    ) -> ReadResult<Value<'a>> {
        let both = [self.number(a)?, self.number(b)?];
        let share = match (share, least) {
            (Some(share), _) => self.number(share)?,
            (None, Some(_)) => self.library_number("1e-9", Scalar::F64),
            (None, None) => {
                self.doubt("ε is this call's `rel_tol`, a share of the numbers that it compares");
                self.library_tolerance("1e-9", Scalar::F64)
            }
        };
        let least = match least {
            Some(least) => self.number(least)?,
            None => self.whole(0),
        };
        let sizes = both.map(|number| self.operate(Op::Abs, &[number], Scalar::F64));
        let size = self.operate(Op::Max, &sizes, Scalar::F64);
        let relative = self.arithmetic(Op::Multiply, share, size);
        let allowed = self.operate(Op::Max, &[relative, least], Scalar::F64);
        let difference = self.operate(Op::Subtract, &both, Scalar::F64);
        let difference = self.operate(Op::Abs, &[difference], Scalar::F64);
        Ok(Value::truth(self.compare(Op::LessOrEqual, difference, allowed)))
    }
}
