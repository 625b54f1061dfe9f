//! Finds the row of an engine's table that a call stands for.

use super::{Language, Machine, ReadResult, Type, Value};
use crate::formula::Form;
use crate::lab::reader::engines::{Engine, EngineRow, Spelling, Takes, Used};
use crate::lab::reader::words::{self, is_among, plain};

/// What the functions of libraries in C start with.
const PREFIXES: [&str; 6] = ["vector2", "vector3", "vec2", "b2", "cpv", "c2"];

/// A call as the text writes it. For a method, the first value is its object.
#[derive(Clone, Copy)]
pub struct Call<'c, 'a> {
    pub spelling: Spelling,
    pub space: Type<'a>,
    pub name: &'c str,
    pub values: &'c [Value<'a>],
}

impl<'c, 'a> Call<'c, 'a> {
    pub fn new(spelling: Spelling, name: &'c str, values: &'c [Value<'a>]) -> Self {
        Self { spelling, space: Type::default(), name, values }
    }
}

/// A [`plain`] name, less a prefix such as raylib's `Vector2`.
fn unprefixed(name: &str) -> &str {
    PREFIXES.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(name)
}

impl<'a> Machine<'a> {
    /// Whether nothing yet says if this input is a number, a vector or something else.
    pub(super) fn is_open(&self, value: Value<'a>) -> bool {
        self.input_of(value).is_some_and(|at| {
            let input = &self.inputs[at];
            let is_plain = matches!(self.scalar_of(input.ty), Ok(None)) && input.number.is_none();
            at != 0 && is_plain && !self.is_structured(at) && self.rectangle(value).is_none()
        })
    }

    /// How surely a value is what a row's parameter takes, if it can be at all.
    fn suits(&self, engine: &Engine, call: Call<'_, 'a>, takes: Takes, at: usize) -> Option<usize> {
        let value = call.values[at];
        let (ty, is_vector) = (self.type_of(value), self.is_vector(value));
        let is_own = self.program.category(ty.name).is_some();
        let is_object = matches!(self.pointee(value), Value::Object(_));
        let is_number = self.input_of(value).map_or(!is_object, |input| {
            !self.is_structured(input) && input != 0 && self.rectangle(value).is_none()
        });
        match takes {
            Takes::Vector | Takes::Place if is_vector => {
                let is_theirs = engine.vectors.is_empty() || is_among(ty.name, engine.vectors);
                let fits = !is_own && (is_theirs || !self.is_vector_type(ty));
                (fits || engine.is_usual()).then_some(2)
            }
            Takes::Vector | Takes::Place if self.is_open(value) => {
                let name = self.input_of(value).map_or("", |input| &self.inputs[input].name);
                (!words::names_number(name) && !is_own).then_some(0)
            }
            Takes::Vector => None,
            Takes::Place => {
                (is_object && !is_number && self.rectangle(value).is_none()).then_some(0)
            }
            Takes::Rectangle if self.rectangle(value).is_some() => engine
                .types
                .iter()
                .any(|known| known.names.eq_ignore_ascii_case(ty.name))
                .then_some(2),
            Takes::Rectangle => {
                // An input with no type is a rectangle if the call can be nothing else.
                let is_plain = match call.spelling {
                    Spelling::Function => true,
                    Spelling::Method => engine.is_sign(call.name),
                    _ => false,
                };
                (is_plain && ty.name.is_empty() && self.input_of(value).is_some()).then_some(0)
            }
            Takes::Circle | Takes::Record => {
                let is_round = words::form_named(ty.name) == Some(Form::Circle);
                let known = self.known_type(ty).filter(|(_, known)| known.fields.is_empty());
                known.filter(|_| is_round == (takes == Takes::Circle)).map(|_| 2)
            }
            Takes::Number => (is_number && !is_vector).then_some(1),
        }
    }

    /// The rows of a table that have the call's name and spelling, whatever its values are.
    fn namesakes(&self, engine: &'static Engine, call: Call<'_, 'a>) -> Vec<&'static EngineRow> {
        let full = plain(call.name);
        let name = if engine.is_usual() { unprefixed(&full) } else { &full };
        let is_like = |row: &&EngineRow| {
            let is_method = call.spelling == Spelling::Method && engine.is_usual();
            let is_in_space = match row.space {
                "" => true,
                "Vector" => self.is_vector_type(call.space),
                space => {
                    space == call.space.name
                        || call.space.name.is_empty() && row.spelling != Spelling::Constant
                }
            };
            (row.spelling == call.spelling || is_method && row.spelling == Spelling::Function)
                && row.parameters.len() == call.values.len()
                && row.defines(name)
                && (row.spelling != Spelling::Property
                    || !engine.is_written_in(self.language)
                    || row.names.iter().any(|it| it.0 == call.name))
                && is_in_space
        };
        engine.rows.iter().filter(is_like).collect()
    }

    /// The row of this table that suits the call best.
    pub(super) fn row_in(
        &self,
        engine: &'static Engine,
        call: Call<'_, 'a>,
    ) -> Option<&'static EngineRow> {
        let scored = self.namesakes(engine, call).into_iter().rev().filter_map(|row| {
            let each = row.parameters.iter().enumerate();
            let scores = each.map(|(at, name)| self.suits(engine, call, Takes::of(name), at));
            Some((scores.sum::<Option<usize>>()?, row))
        });
        scored.max_by_key(|&(score, _)| score).map(|(_, row)| row)
    }

    pub(super) fn row(&self, call: Call<'_, 'a>) -> Option<(Used, &'static EngineRow)> {
        let mut all = self.libraries.0.iter();
        all.find_map(|&used| Some((used, self.row_in(used.engine, call)?)))
    }

    /// Runs the row that a call stands for, if there is one.
    pub(super) fn table_call(&mut self, call: Call<'_, 'a>) -> ReadResult<Option<Value<'a>>> {
        let Some((Used { engine, is_certain }, row)) = self.row(call) else { return Ok(None) };
        let name = call.name;
        if !is_certain && engine.is_optional() {
            self.doubt(format!(
                "the calls that are not defined here are taken for {}'s",
                engine.name
            ));
        }
        let is_measure = ["dist", "getdist"].iter().any(|start| plain(name).starts_with(start));
        let is_bare = call.spelling == Spelling::Function && call.space.name.is_empty();
        if engine.is_usual() && is_bare && is_measure && name.len() > "dist".len() {
            self.doubt(format!(
                "`{name}` is not defined here, and is taken to measure from one x and y to another"
            ));
        }
        let result = self.run_row(engine, row, call.space, call.values)?;
        if !row.remark.is_empty() {
            self.doubt(row.remark);
        }
        if engine.is_usual() && call.spelling == Spelling::Method && self.is_vector(result) {
            return self.usual_change(call, result).map(Some);
        }
        Ok(Some(self.widened_value(result)))
    }

    /// A method of an unknown library must change its vector if its result is not used.
    fn usual_change(&mut self, call: Call<'_, 'a>, result: Value<'a>) -> ReadResult<Value<'a>> {
        let (vector, name) = (call.values[0], call.name);
        let is_unused = self.discarded.is_some_and(|it| it.start == self.graph.at.start);
        let may_change =
            !is_among(&plain(name), "copy cpy clone set normalized rotated perp plus minus times")
                && !matches!(self.language, Language::Python | Language::GdScript | Language::Rust);
        if may_change && is_unused {
            return self.store_vector(vector, result);
        } else if may_change && self.input_of(vector).is_some() {
            self.doubt(format!(
                "`{name}` is taken to give a new vector, and to leave its own as it is"
            ));
        }
        Ok(result)
    }

    /// A call that the text does not define: of a list, a table's row, or maths.
    pub(super) fn library_call(&mut self, call: Call<'_, 'a>) -> ReadResult<Option<Value<'a>>> {
        let Call { space, name, values, spelling } = call;
        if values.first().is_some_and(|&first| self.varying(first).is_some()) {
            return self.varying_call(call).map(Some);
        } else if let Some(value) = self.list_call(name, values)? {
            return Ok(Some(value));
        } else if let (true, "dist", &[a, b]) = (space.name == "math", name, values) {
            let offset = self.vector_difference(a, b)?;
            return self.maths_call("math", "hypot", &[offset[0].into(), offset[1].into()]);
        }
        let full = plain(name);
        let is_for_vectors = self.is_vector_type(space) || full.starts_with("vector");
        let is_lifted = values.iter().any(|&value| self.is_vector(value) && !self.is_list(value))
            || values.len() > 1 && values.iter().any(|&value| self.is_vector(value));
        if let Some(value) = self.table_call(call)? {
            return Ok(Some(value));
        } else if is_for_vectors && is_among(unprefixed(&full), "abs min max clamp") {
            values.iter().try_for_each(|&value| self.components(value).map(drop))?;
            return self.on_each_axis(call);
        } else if is_lifted {
            return self.on_each_axis(call);
        }
        // In Rust, maths is written as methods; but a `min()` of nothing is a corner.
        let is_corner = values.len() == 1 && is_among(name, "min max");
        if (spelling == Spelling::Function || self.language == Language::Rust && !is_corner)
            && let Some(value) = self.maths_call(space.name, name, values)?
        {
            return Ok(Some(value));
        }
        self.learn_from_rows(call).map(|()| None)
    }

    /// A function of numbers, called on vectors.
    fn on_each_axis(&mut self, call: Call<'_, 'a>) -> ReadResult<Option<Value<'a>>> {
        let full = plain(call.name);
        let name = match unprefixed(&full) {
            "abs" if self.language == Language::C => "fabsf",
            name => name,
        };
        let zeros = vec![Value::from(self.whole(0)); call.values.len()];
        let space = if self.is_vector_type(call.space) { Type::default() } else { call.space };
        let of_numbers = Call { space, ..Call::new(Spelling::Function, name, &zeros) };
        let is_bound = is_among(name, "min max minimum maximum clamp clip");
        let is_known = self.row(of_numbers).is_some() || super::maths::is_known(name);
        if !is_known || is_bound && call.values.len() == 1 {
            return self.learn_from_rows(call).map(|()| None);
        } else if is_bound {
            self.expect_vectors(call.values)?;
        }
        let result = self.each_axis(call.values, |machine, numbers| {
            let values: Vec<_> = numbers.iter().map(|&number| number.into()).collect();
            let found = machine.library_call(Call { values: &values, ..of_numbers })?;
            let value = found.ok_or_else(|| machine.undefined(call.name))?;
            machine.number(value)
        });
        result.map(Some)
    }

    /// Where a row would fit if a number were a vector, notes that for the next run.
    fn learn_from_rows(&mut self, call: Call<'_, 'a>) -> ReadResult<()> {
        let all = self.libraries.0.iter();
        let rows: Vec<_> = all.flat_map(|used| self.namesakes(used.engine, call)).collect();
        for (at, &value) in call.values.iter().enumerate() {
            let is_vector = |row: &&EngineRow| {
                matches!(Takes::of(row.parameters[at]), Takes::Vector | Takes::Place)
            };
            if matches!(value, Value::Number(_)) && !rows.is_empty() && rows.iter().all(is_vector) {
                self.components(value)?;
            }
        }
        Ok(())
    }

    /// A property that a library's vector, rectangle or list has.
    pub(super) fn library_property(
        &mut self,
        object: Value<'a>,
        name: &str,
    ) -> ReadResult<Option<Value<'a>>> {
        let is_count = is_among(name, "length Length Count")
            && (self.is_list(object)
                || self.language != Language::Python
                    && !self.is_vector(object)
                    && self.is_open(object));
        match name {
            _ if is_count => self.length(object).map(Some),
            "HasValue" => self.exists(object).map(|test| Some(Value::truth(test))),
            "Value" => Ok(Some(object)),
            _ if self.is_plain_centre(object, name) => Ok(None),
            _ => self.table_call(Call::new(Spelling::Property, name, &[object])),
        }
    }
}
