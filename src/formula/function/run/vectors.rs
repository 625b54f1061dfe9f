//! Vectors, and the calls that the usual libraries have for them.

use super::calls::plain;
use super::{Language, Machine, Number, Outcome, Scalar, Type, Value};
use crate::formula::Op;
use crate::formula::function::words::{self, is_among};

const VECTOR_TYPES: &str = "vector2 vector3 vector2f vector3f vector2d vector2i vector3i vector2int vector3int vec2 vec3 \
                            vec3a vec2f vec2d dvec2 dvec3 ivec2 ivec3 float2 float3 double2 int2 pvector b2vec2 imvec2 \
                            cpvect c2v createvector vf2d fvector2d";
const AXES: [&str; 3] = ["x", "y", "z"];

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
    (Call::LengthSquared, 1, "lengthsquared lengthsqr lengthsq length2 len2 sqrmagnitude magnitudesquared magsq normsquared squarednorm squaredlength sqrlength"),
    (Call::Distance, 2, "distance dist dst distanceto"),
    (Call::DistanceSquared, 2, "distancesquared distancesqr distancesq distance2 dst2 dist2 distancesquaredto distancetosquared"),
    (Call::Dot, 2, "dot dotproduct"),
    (Call::Cross, 2, "cross crossproduct crs perpdot"),
    (Call::Operator("+"), 2, "add plus"),
    (Call::Operator("-"), 2, "sub subtract minus"),
    (Call::Operator("*"), 2, "mul mult multiply scale scl times multiplyscalar"),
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
    pub(super) fn is_vector_type(&self, ty: Type<'a>) -> bool {
        !ty.list && ty.name.len() > 2 && (is_among(&ty.name.to_lowercase(), VECTOR_TYPES) || ty.name == "Vector" && ty.element.is_empty())
    }

    pub(super) fn is_vector(&self, value: Value<'a>) -> bool {
        let mut value = self.pointee(value);
        while let Value::Either(at) = value {
            let (_, then, otherwise) = self.eithers[at];
            value = if matches!(then, Value::Object(_) | Value::Either(_)) { then } else { otherwise };
        }
        let Value::Object(id) = value else { return false };
        let (object, ty) = (&self.objects[id], self.type_of(value));
        let is_axis = |name: &str| is_among(name, "x y z X Y Z 0 1 2");
        let Some(at) = object.input else {
            return self.is_vector_type(ty) || object.fields.len() > 1 && object.fields.iter().all(|(name, _)| is_axis(name));
        };
        let input = &self.inputs[at];
        let has_operators = !matches!(self.language, Language::C | Language::Java | Language::JavaScript);
        self.is_vector_type(ty)
            || at != 0 && self.is_structured(at) && input.children.iter().all(|&child| is_axis(&self.inputs[child].name))
            || has_operators && ty.name.is_empty() && input.number.is_none() && input.children.is_empty() && words::names_vector(&input.name)
    }

    /// A vector's x, y, and z if it has one.
    pub(super) fn components(&mut self, vector: Value<'a>) -> Outcome<Vec<Number>> {
        let ty = self.type_of(vector);
        let fields: Vec<&str> = match self.pointee(vector) {
            Value::Number(number) => {
                self.learn_vector(number);
                return Err(self.beyond("a vector is needed here, and this is a number"));
            }
            Value::Object(id) => self.objects[id].fields.iter().map(|(name, _)| name.as_str()).collect(),
            _ => Vec::new(),
        };
        let is_built = self.input_of(vector).is_none();
        let has_z = ty.name.contains('3') || is_built && fields.len() == 3;
        let is_pair = fields.contains(&"0") || self.language == Language::Python && fields.is_empty() && !is_built && !self.program.text.contains("Vec") && !self.program.text.contains("_to(") && !self.program.text.contains(".length");
        let is_upper = self.language == Language::CSharp && [".X", ".Y", "Length()", "Squared("].iter().any(|sign| self.program.text.contains(sign));
        let names = if is_pair { ["0", "1", "2"] } else if is_upper { ["X", "Y", "Z"] } else { AXES };
        let mut numbers = Vec::new();
        for name in &names[..2 + usize::from(has_z)] {
            let value = self.member(vector, name)?;
            if let Some(input) = self.input_of(vector).filter(|_| self.language == Language::GdScript) {
                self.learn_type(input, Type::named("Vector2"));
            }
            let number = self.number(value)?;
            numbers.push(self.stored(number, ty));
        }
        Ok(numbers)
    }

    /// A number as a vector of this type holds it.
    fn stored(&mut self, number: Number, ty: Type<'a>) -> Number {
        let godot = (self.language == Language::GdScript).then_some(Scalar::F32);
        match self.component_scalar(ty).or(godot) {
            Some(Scalar::F32) if self.graph.formula.steps[number.step].precision == Some(crate::formula::Precision::F32) => Number { scalar: Scalar::F32, ..number },
            Some(scalar) => self.graph.convert(number, scalar),
            None => number,
        }
    }

    pub(super) fn vector(&mut self, ty: Type<'a>, numbers: &[Number]) -> Value<'a> {
        let ty = if self.is_vector_type(ty) || self.program.category(ty.name).is_some() { Type { name: ty.name, element: ty.element, ..Type::default() } } else { Type::default() };
        let fields: Vec<_> = AXES.iter().zip(numbers).map(|(axis, &number)| (axis.to_string(), self.stored(number, ty).into())).collect();
        self.record(ty, fields)
    }

    pub(super) fn new_vector(&mut self, ty: Type<'a>, values: &[Value<'a>]) -> Outcome<Value<'a>> {
        let mut numbers = Vec::new();
        for &value in values {
            if self.is_vector(value) || values.len() == 1 && self.input_of(value).is_some_and(|input| !words::names_number(&self.inputs[input].name)) {
                numbers.extend(self.components(value)?);
            } else {
                numbers.push(self.number(value)?);
            }
        }
        let filler = if let [only] = numbers[..] { only } else { self.whole(0) };
        let count = if ty.name.contains('2') { 2 } else if ty.name.contains('3') { 3 } else { numbers.len().max(2) };
        numbers.resize(count, filler);
        Ok(self.vector(ty, &numbers))
    }

    pub(super) fn vector_constant(&mut self, ty: Type<'a>, name: &str) -> Option<Value<'a>> {
        let up = if self.language == Language::GdScript { -1 } else { 1 };
        let both = match plain(name).as_str() {
            _ if !self.is_vector_type(ty) => return None,
            "zero" => [0, 0],
            "one" => [1, 1],
            "x" | "right" | "unitx" => [1, 0],
            "negx" | "left" => [-1, 0],
            "y" | "unity" => [0, 1],
            "negy" => [0, -1],
            "up" => [0, up],
            "down" => [0, -up],
            _ => return None,
        };
        let numbers = both.map(|value| self.whole(value));
        Some(self.vector(ty, &numbers))
    }

    /// The vector that `work` makes from the values' numbers on each axis. A lone number goes to all.
    pub(super) fn each_axis(&mut self, values: &[Value<'a>], mut work: impl FnMut(&mut Self, &[Number]) -> Outcome<Number>) -> Outcome<Value<'a>> {
        let types = values.iter().map(|&value| self.type_of(value));
        let ty = types.clone().find(|&ty| self.is_vector_type(ty) && !ty.name.ends_with(['i', 't'])).or_else(|| types.clone().find(|ty| self.program.category(ty.name).is_some())).unwrap_or_default();
        let mut all = Vec::new();
        for &value in values {
            all.push(match self.is_vector(value) {
                true => self.components(value)?,
                false => self.number(value).map(|number| vec![self.stored(number, ty)])?,
            });
        }
        let (zero, mut results) = (self.whole(0), Vec::new());
        for axis in 0..all.iter().map(Vec::len).max().unwrap_or(0).max(2) {
            let on_axis = |numbers: &Vec<Number>| if let [only] = numbers[..] { only } else { numbers.get(axis).copied().unwrap_or(zero) };
            results.push(work(self, &all.iter().map(on_axis).collect::<Vec<_>>())?);
        }
        Ok(self.vector(ty, &results))
    }

    /// What is added to a vector, or bounds one, is a vector too unless it is surely a number.
    fn expect_vectors(&mut self, values: &[Value<'a>]) -> Outcome<()> {
        for &value in values {
            if !self.is_vector(value) {
                let number = self.number(value)?;
                if self.learn_vector(number) {
                    return Err(self.beyond("a vector is needed here, and this is a number"));
                }
            }
        }
        Ok(())
    }

    pub(super) fn vector_operator(&mut self, op: &str, left: Value<'a>, right: Value<'a>) -> Outcome<Value<'a>> {
        let is_product = op == "@" || op == "*" && self.language == Language::Python && self.is_vector(left) && self.is_vector(right) && !self.program.text.contains("np.");
        match op {
            // In pygame, the product of two vectors is their dot product.
            _ if is_product => return self.dot(left, right).map(Into::into),
            "+" | "-" => self.expect_vectors(&[left, right])?,
            "*" | "/" => {}
            "==" | "!=" => {
                let equal = self.vectors_equal(left, right)?;
                return Ok(Value::truth(if op == "==" { equal } else { self.graph.not(equal) }));
            }
            _ => return Err(self.beyond(format!("the operator `{op}` cannot be run on a vector here"))),
        }
        self.each_axis(&[left, right], |machine, both| machine.on_numbers(op, both[0], both[1]))
    }

    fn is_unity(&self) -> bool {
        self.language == Language::CSharp && ["Mathf", "agnitude", ".x", "Unity", ".normalized", "Vector2.zero"].iter().any(|sign| self.program.text.contains(sign))
    }

    fn vectors_equal(&mut self, left: Value<'a>, right: Value<'a>) -> Outcome<usize> {
        if self.is_unity() {
            // Unity takes vectors within 1e-5 of each other for equal.
            let offset = self.vector_operator("-", left, right)?;
            let (square, limit) = (self.dot(offset, offset)?, self.library_number("9.99999944e-11", Scalar::F32));
            return Ok(self.compare(Op::Less, square, limit));
        }
        let pairs = self.components(left)?.into_iter().zip(self.components(right)?);
        Ok(pairs.fold(self.graph.boolean(true), |all, (a, b)| {
            let equal = self.compare(Op::Equal, a, b);
            self.graph.and(all, equal)
        }))
    }

    fn dot(&mut self, a: Value<'a>, b: Value<'a>) -> Outcome<Number> {
        let pairs = self.components(a)?.into_iter().zip(self.components(b)?);
        let products: Vec<_> = pairs.map(|(a, b)| self.arithmetic(Op::Multiply, a, b)).collect();
        Ok(products[1..].iter().fold(products[0], |sum, &product| self.arithmetic(Op::Add, sum, product)))
    }

    fn magnitude(&mut self, vector: Value<'a>) -> Outcome<Number> {
        let square = self.dot(vector, vector)?;
        Ok(self.operate(Op::Sqrt, &[square], square.scalar.max(Scalar::F32)))
    }

    /// Some libraries divide by the length and some multiply by its inverse; some leave zero alone.
    fn normalised(&mut self, vector: Value<'a>, name: &str) -> Outcome<Value<'a>> {
        use Language::{C, CSharp, Cpp, GdScript, Java, JavaScript, Lua, Python, Rust};
        let (length, zero, one) = (self.magnitude(vector)?, self.whole(0), self.whole(1));
        let least = if self.is_unity() { self.library_number("1e-5", Scalar::F32) } else { zero };
        let is_long = self.compare(Op::Greater, length, least);
        let is_raylib = name.starts_with("Vector");
        let is_guarded = match self.language {
            Cpp => is_raylib,
            Rust => name.ends_with("zero"),
            CSharp => self.is_unity(),
            Python => {
                let is_zero = self.graph.not(is_long);
                self.raise_if(is_zero).map(|()| false)?
            }
            C | Java | JavaScript | GdScript | Lua => true,
        };
        let inverse = matches!(self.language, C | Cpp | Rust | JavaScript).then(|| self.arithmetic(Op::Divide, one, length));
        self.each_axis(&[vector], |machine, numbers| {
            let scaled = match inverse {
                Some(inverse) => machine.arithmetic(Op::Multiply, numbers[0], inverse),
                None => machine.arithmetic(Op::Divide, numbers[0], length),
            };
            Ok(if is_guarded { machine.choose(is_long, scaled, zero) } else { scaled })
        })
    }

    /// A property that a library's vector or list has.
    pub(super) fn library_property(&mut self, object: Value<'a>, name: &str) -> Outcome<Option<Value<'a>>> {
        let is_count = is_among(name, "length Length Count") && (self.is_list(object) || self.language != Language::Python && !self.is_vector(object) && self.input_of(object).is_some_and(|input| input != 0 && !self.is_structured(input)));
        match name {
            _ if is_count => self.length(object).map(Some),
            "magnitude" | "sqrMagnitude" | "normalized" | "xy" => self.vector_call(Type::default(), name, &[object], false),
            "HasValue" => self.exists(object).map(|test| Some(Value::truth(test))),
            "Value" => Ok(Some(object)),
            _ => Ok(None),
        }
    }

    /// A call on vectors. For a method, the first value is its object.
    pub(super) fn vector_call(&mut self, space: Type<'a>, written: &str, values: &[Value<'a>], is_method: bool) -> Outcome<Option<Value<'a>>> {
        let full = plain(written);
        let prefix = ["vector2", "vector3", "vec2", "b2", "cpv", "c2"].into_iter().find(|prefix| full.starts_with(prefix));
        let name = &full[prefix.map_or(0, str::len)..];
        let mut values = values.to_vec();
        match (name, &values[..]) {
            ("splat", &[value]) => return self.number(value).map(|number| Some(self.vector(space, &[number; 2]))),
            ("zero", []) if prefix.is_some() => return Ok(self.vector_constant(Type::named("Vector2"), name)),
            // `a.dst(x, y)`
            (_, &[first, x, y]) if is_method && !self.is_vector(x) && is_among(name, "set add sub dst dst2 dot distance distancesq") => {
                values = vec![first, self.new_vector(self.type_of(first), &[x, y])?];
            }
            _ => {}
        }
        let Some(&(call, ..)) = CALLS.iter().find(|entry| entry.1 == values.len() && is_among(name, entry.2)) else { return Ok(None) };
        let (first, last) = (values[0], values[values.len() - 1]);
        let is_sure = values.iter().any(|&value| self.is_vector(value)) || self.is_vector_type(space) || prefix.is_some_and(|prefix| prefix.starts_with('v'));
        let is_body = self.input_of(first).is_some_and(|input| self.is_structured(input) || input == 0) && !self.is_vector(first);
        match call {
            Call::EachAxis | Call::Lerp | Call::Rotate if !is_sure => return Ok(None),
            Call::Copy if !is_sure && self.language == Language::Rust && name == "clone" => return self.coerce(first, Type::default()).map(Some),
            _ if is_body && !matches!(call, Call::Distance | Call::DistanceSquared) => return Ok(None),
            Call::Rotate if name == "rotate" && is_method && !matches!(self.language, Language::JavaScript | Language::Lua) => return Ok(None),
            Call::Operator("+" | "-") | Call::Distance | Call::DistanceSquared | Call::Set => drop((self.components(first)?, self.components(last)?)),
            Call::EachAxis => self.expect_vectors(&values)?,
            _ => drop(self.components(first)?),
        }
        if matches!(call, Call::Distance | Call::DistanceSquared) && !is_sure && !is_method && space.name.is_empty() {
            self.doubt(format!("`{written}` is not defined here, and is taken to measure from one x and y to another"));
        }
        let result = match call {
            Call::Length => self.magnitude(first)?.into(),
            Call::LengthSquared => self.dot(first, first)?.into(),
            Call::Distance | Call::DistanceSquared => {
                let pairs = self.components(first)?.into_iter().zip(self.components(last)?);
                let sides: Vec<_> = pairs.map(|(a, b)| self.arithmetic(Op::Subtract, a, b)).collect();
                let offset = self.vector(Type::default(), &sides);
                match call {
                    Call::Distance if space.name == "math" && self.language == Language::Python => self.operate(Op::Hypot, &sides[..2], Scalar::F64),
                    Call::Distance => self.magnitude(offset)?,
                    _ => self.dot(offset, offset)?,
                }
                .into()
            }
            Call::Dot => self.dot(first, last)?.into(),
            Call::Cross => {
                let (a, b, zero) = (self.components(first)?, self.components(last)?, self.whole(0));
                let [ahead, back] = [(a[0], b[1]), (a[1], b[0])].map(|(a, b)| self.arithmetic(Op::Multiply, a, b));
                let z = self.arithmetic(Op::Subtract, ahead, back);
                let is_spatial = a.len() == 3 || space.name.contains('3');
                if is_spatial { self.vector(self.type_of(first), &[zero, zero, z]) } else { z.into() }
            }
            Call::Operator(op) => self.each_axis(&values, |machine, both| machine.on_numbers(op, both[0], both[1]))?,
            Call::Compare(op) => {
                let pairs = self.components(first)?.into_iter().zip(self.components(last)?);
                let tests = pairs.map(|(a, b)| self.on_numbers(op, a, b).map(Value::from)).collect::<Outcome<_>>()?;
                self.list(tests)
            }
            Call::Normalise => self.normalised(first, written)?,
            Call::Negate => self.negate(first)?,
            Call::Copy | Call::Set => {
                let numbers = self.components(last)?;
                let is_flat = is_among(name, "truncate xy");
                self.vector(if is_flat { Type::default() } else { self.type_of(last) }, &numbers[..if is_flat { 2 } else { numbers.len() }])
            }
            Call::Perpendicular => {
                let numbers = self.components(first)?;
                let turned = if name == "orthogonal" { [numbers[1], self.negative(numbers[0])] } else { [self.negative(numbers[1]), numbers[0]] };
                self.vector(self.type_of(first), &turned)
            }
            Call::Rotate => {
                let (numbers, angle) = (self.components(first)?, self.number(last)?);
                let [sin, cos] = [Op::Sin, Op::Cos].map(|op| self.operate(op, &[angle], numbers[0].scalar.max(Scalar::F32)));
                let turned = [(Op::Subtract, cos, sin), (Op::Add, sin, cos)].map(|(op, of_x, of_y)| {
                    let [a, b] = [(numbers[0], of_x), (numbers[1], of_y)].map(|(a, b)| self.arithmetic(Op::Multiply, a, b));
                    self.arithmetic(op, a, b)
                });
                self.vector(self.type_of(first), &turned)
            }
            Call::Lerp | Call::EachAxis => {
                let space = if self.is_unity() { "Mathf" } else { "" };
                let name = name.trim_end_matches("imum").replace("clip", "clamp");
                self.each_axis(&values, |machine, numbers| {
                    let values: Vec<_> = numbers.iter().map(|&number| number.into()).collect();
                    let result = machine.maths_call(space, if name == "abs" && machine.language == Language::C { "fabsf" } else { &name }, &values)?;
                    machine.number(result.unwrap_or(Value::Nothing))
                })?
            }
            Call::Least | Call::Greatest => {
                let numbers = self.components(first)?;
                let pick = |a: Number, &b: &Number| self.extreme(call == Call::Least, [a, b], a.scalar, true, "");
                numbers[1..].iter().fold(numbers[0], pick).into()
            }
        };
        let may_change = is_method && matches!(call, Call::Operator(_) | Call::Normalise | Call::Negate | Call::Set | Call::Rotate);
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
        let is_unused = self.discarded.is_some_and(|statement| statement.start == self.graph.at.start);
        let is_known = self.language == Language::Java && (is_among(self.type_of(vector).name, "Vector2 Vector3 PVector") || is_among(name, "scl nor"));
        is_known || is_unused && !matches!(self.language, Language::Python | Language::GdScript | Language::Rust)
    }
}
