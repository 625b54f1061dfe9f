//! The calls that the usual libraries have for vectors.

use super::calls::plain;
use super::vectors::AXES;
use super::{Language, Machine, Number, Outcome, Scalar, Type, Value};
use crate::formula::Op;
use crate::lab::reader::words::is_among;

#[derive(Clone, Copy, PartialEq)]
enum Call {
    Length,
    LengthSquared,
    Distance,
    DistanceSquared,
    Dot,
    Cross,
    Operator(&'static str),
    /// Gives a list of tests, one for each axis.
    Compare(&'static str),
    Normalise,
    Negate,
    Copy,
    Set,
    Perpendicular,
    Rotate,
    Lerp,
    /// The maths function of the same name, on each axis.
    EachAxis,
    Least,
    Greatest,
}

/// Each call with how many values it takes, and its names in lower case without underscores.
const CALLS: [(Call, usize, &str); 26] = [
    (Call::Length, 1, "length len magnitude mag norm getlength"),
    (
        Call::LengthSquared,
        1,
        "lengthsquared lengthsqr lengthsq length2 len2 sqrmagnitude magnitudesquared magsq normsquared squarednorm squaredlength sqrlength squaredmagnitude getlengthsquared",
    ),
    (Call::Distance, 2, "distance dist dst distanceto distancebetween getdistance"),
    (
        Call::DistanceSquared,
        2,
        "distancesquared distsquared distsq distancesqr distancesq distance2 dst2 dist2 distancesquaredto distancetosquared squareddistance sqrdistance",
    ),
    (Call::Dot, 2, "dot dotproduct"),
    (Call::Cross, 2, "cross crossproduct crs perpdot"),
    (Call::Operator("+"), 2, "add plus"),
    (Call::Operator("-"), 2, "sub subtract minus"),
    (Call::Operator("*"), 2, "mul mulvs mult multiply scale scl times multiplyscalar"),
    (Call::Operator("/"), 2, "div divide dividescalar"),
    (Call::Compare("<"), 2, "cmplt lessthan"),
    (Call::Compare("<="), 2, "cmple lessthanequal"),
    (Call::Compare(">"), 2, "cmpgt greaterthan"),
    (Call::Compare(">="), 2, "cmpge greaterthanequal"),
    (Call::Normalise, 1, "normalize normalized normalise nor normalizeorzero"),
    (Call::Negate, 1, "negate neg"),
    (Call::Copy, 1, "copy cpy clone truncate xy"),
    (Call::Set, 2, "set"),
    (Call::Perpendicular, 1, "perp perpendicular orthogonal"),
    (Call::Rotate, 2, "rotated rotate rotaterad"),
    (Call::Lerp, 3, "lerp"),
    (Call::EachAxis, 1, "abs floor sign signum"),
    (Call::EachAxis, 2, "min max minimum maximum"),
    (Call::EachAxis, 3, "clamp clip"),
    (Call::Least, 1, "minelement"),
    (Call::Greatest, 1, "maxelement"),
];

impl<'a> Machine<'a> {
    /// A property that a library's vector or list has.
    pub(super) fn library_property(
        &mut self,
        object: Value<'a>,
        name: &str,
    ) -> Outcome<Option<Value<'a>>> {
        let is_count = is_among(name, "length Length Count")
            && (self.is_list(object)
                || self.language != Language::Python
                    && !self.is_vector(object)
                    && self
                        .input_of(object)
                        .is_some_and(|input| input != 0 && !self.is_structured(input)));
        match name {
            _ if is_count => self.length(object).map(Some),
            _ if is_among(&plain(name), "magnitude sqrmagnitude normalized xy") => {
                self.vector_call(Type::default(), name, &[object], false)
            }
            "HasValue" => self.exists(object).map(|test| Some(Value::truth(test))),
            "Value" => Ok(Some(object)),
            _ => Ok(None),
        }
    }

    /// A call on vectors. For a method, the first value is its object.
    pub(super) fn vector_call(
        &mut self,
        space: Type<'a>,
        written: &str,
        values: &[Value<'a>],
        is_method: bool,
    ) -> Outcome<Option<Value<'a>>> {
        let full = plain(written);
        let prefix = ["vector2", "vector3", "vec2", "b2", "cpv", "c2"]
            .into_iter()
            .find(|prefix| full.starts_with(prefix));
        let name = &full[prefix.map_or(0, str::len)..];
        let mut values = values.to_vec();
        match (name, &values[..]) {
            ("splat", &[value]) => {
                return self.number(value).map(|number| Some(self.vector(space, &[number; 2])));
            }
            ("zero", []) if prefix.is_some() => {
                return Ok(self.vector_constant(Type::named("Vector2"), name));
            }
            ("asdvec2" | "asvec2", &[vector]) => {
                let (ty, scalar) =
                    if name == "asvec2" { ("Vec2", Scalar::F32) } else { ("DVec2", Scalar::F64) };
                let numbers = self.components(vector)?.into_iter();
                let numbers: Vec<_> = numbers.map(|it| self.graph.convert(it, scalar)).collect();
                return Ok(Some(self.vector(Type::named(ty), &numbers)));
            }
            ("closestpoint", &[aabb, point]) if self.type_of(aabb).name == "Aabb2d" => {
                let bounded = [point, self.member(aabb, "min")?, self.member(aabb, "max")?];
                bounded.iter().try_for_each(|&vector| self.components(vector).map(drop))?;
                return self.vector_call(Type::named("Vec2"), "clamp", &bounded, true);
            }
            // `a.dst(x, y)`
            (_, &[first, x, y])
                if is_method
                    && !self.is_vector(x)
                    && is_among(name, "set add sub dst dst2 dot distance distancesq") =>
            {
                values = vec![first, self.new_vector(self.type_of(first), &[x, y])?];
            }
            _ => {}
        }
        let Some(&(call, ..)) =
            CALLS.iter().find(|entry| entry.1 == values.len() && is_among(name, entry.2))
        else {
            return Ok(None);
        };
        let (first, last) = (values[0], values[values.len() - 1]);
        let is_sure = values.iter().any(|&value| self.is_vector(value))
            || self.is_vector_type(space)
            || prefix.is_some_and(|prefix| prefix.starts_with('v'));
        let is_body =
            self.input_of(first).is_some_and(|input| self.is_structured(input) || input == 0)
                && !self.is_vector(first);
        match call {
            Call::EachAxis | Call::Lerp | Call::Rotate if !is_sure => return Ok(None),
            Call::Copy if !is_sure && self.language == Language::Rust && name == "clone" => {
                return self.coerce(first, Type::default()).map(Some);
            }
            _ if is_body && !matches!(call, Call::Distance | Call::DistanceSquared) => {
                return Ok(None);
            }
            Call::Rotate
                if name == "rotate"
                    && is_method
                    && !matches!(self.language, Language::JavaScript | Language::Lua) =>
            {
                return Ok(None);
            }
            Call::Operator("+" | "-") | Call::Distance | Call::DistanceSquared | Call::Set => {
                drop((self.components(first)?, self.components(last)?))
            }
            Call::EachAxis => self.expect_vectors(&values)?,
            _ => drop(self.components(first)?),
        }
        if matches!(call, Call::Distance | Call::DistanceSquared)
            && !is_sure
            && !is_method
            && space.name.is_empty()
        {
            self.doubt(format!("`{written}` is not defined here, and is taken to measure from one x and y to another"));
        }
        let result = match call {
            Call::Length => self.magnitude(first)?.into(),
            Call::LengthSquared => self.dot(first, first)?.into(),
            Call::Distance | Call::DistanceSquared => {
                let pairs = self.components(first)?.into_iter().zip(self.components(last)?);
                let sides: Vec<_> =
                    pairs.map(|(a, b)| self.arithmetic(Op::Subtract, a, b)).collect();
                let offset = self.vector(Type::default(), &sides);
                match call {
                    Call::Distance if space.name == "math" && self.language == Language::Python => {
                        self.operate(Op::Hypot, &sides[..2], Scalar::F64)
                    }
                    Call::Distance => self.magnitude(offset)?,
                    _ => self.dot(offset, offset)?,
                }
                .into()
            }
            Call::Dot => self.dot(first, last)?.into(),
            Call::Cross => {
                let (a, b, zero) = (self.components(first)?, self.components(last)?, self.whole(0));
                let [ahead, back] =
                    [(a[0], b[1]), (a[1], b[0])].map(|(a, b)| self.arithmetic(Op::Multiply, a, b));
                let z = self.arithmetic(Op::Subtract, ahead, back);
                let is_spatial = a.len() == 3 || space.name.contains('3');
                if is_spatial {
                    self.vector(self.type_of(first), &[zero, zero, z])
                } else {
                    z.into()
                }
            }
            Call::Operator(op) => {
                self.each_axis(&values, |machine, both| machine.on_numbers(op, both[0], both[1]))?
            }
            Call::Compare(op) => {
                let pairs = self.components(first)?.into_iter().zip(self.components(last)?);
                let tests = pairs
                    .map(|(a, b)| self.on_numbers(op, a, b).map(Value::from))
                    .collect::<Outcome<_>>()?;
                self.list(tests)
            }
            Call::Normalise => self.normalised(first, written)?,
            Call::Negate => self.negate(first)?,
            Call::Copy | Call::Set => {
                let numbers = self.components(last)?;
                let is_flat = is_among(name, "truncate xy");
                self.vector(
                    if is_flat { Type::default() } else { self.type_of(last) },
                    &numbers[..if is_flat { 2 } else { numbers.len() }],
                )
            }
            Call::Perpendicular => {
                let numbers = self.components(first)?;
                let turned = if name == "orthogonal" {
                    [numbers[1], self.negative(numbers[0])]
                } else {
                    [self.negative(numbers[1]), numbers[0]]
                };
                self.vector(self.type_of(first), &turned)
            }
            Call::Rotate => {
                let (numbers, angle) = (self.components(first)?, self.number(last)?);
                let [sin, cos] = [Op::Sin, Op::Cos]
                    .map(|op| self.operate(op, &[angle], numbers[0].scalar.max(Scalar::F32)));
                let turned =
                    [(Op::Subtract, cos, sin), (Op::Add, sin, cos)].map(|(op, of_x, of_y)| {
                        let [a, b] = [(numbers[0], of_x), (numbers[1], of_y)]
                            .map(|(a, b)| self.arithmetic(Op::Multiply, a, b));
                        self.arithmetic(op, a, b)
                    });
                self.vector(self.type_of(first), &turned)
            }
            Call::Lerp | Call::EachAxis => {
                let space = if self.is_unity() { "Mathf" } else { "" };
                let name = name.trim_end_matches("imum").replace("clip", "clamp");
                self.each_axis(&values, |machine, numbers| {
                    let values: Vec<_> = numbers.iter().map(|&number| number.into()).collect();
                    let result = machine.maths_call(
                        space,
                        if name == "abs" && machine.language == Language::C {
                            "fabsf"
                        } else {
                            &name
                        },
                        &values,
                    )?;
                    machine.number(result.unwrap_or(Value::Nothing))
                })?
            }
            Call::Least | Call::Greatest => {
                let numbers = self.components(first)?;
                let pick = |a: Number, &b: &Number| {
                    self.extreme(call == Call::Least, [a, b], a.scalar, true, "")
                };
                numbers[1..].iter().fold(numbers[0], pick).into()
            }
        };
        let may_change = is_method
            && matches!(
                call,
                Call::Operator(_) | Call::Normalise | Call::Negate | Call::Set | Call::Rotate
            );
        if may_change && (call == Call::Set || self.changes_its_vector(first, name)) {
            for (axis, number) in AXES.into_iter().zip(self.components(result)?) {
                self.set_member(first, axis, number.into())?;
            }
            return Ok(Some(first));
        }
        Ok(Some(self.widened_value(result)))
    }

    /// Whether a method such as `sub` changes its vector. In libGDX and Processing it does, and
    /// elsewhere it must if its result is not used.
    fn changes_its_vector(&self, vector: Value<'a>, name: &str) -> bool {
        let is_unused =
            self.discarded.is_some_and(|statement| statement.start == self.graph.at.start);
        let is_known = self.language == Language::Java
            && (is_among(self.type_of(vector).name, "Vector2 Vector3 PVector")
                || is_among(name, "scl nor"));
        is_known
            || is_unused
                && !matches!(self.language, Language::Python | Language::GdScript | Language::Rust)
    }
}
