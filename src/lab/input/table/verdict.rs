//! Runs the test on a row, and finds the right verdict.

use std::borrow::Cow;

use glam::DVec2;

use super::header::{Header, VERTICES};
use super::operand::{Numbers, Operand};
use super::{Fault, Options, Test};
use crate::formula::row::EXTRAS;
use crate::formula::{FormulaError, Literal, Typed};
use crate::geometry::number::{Exact, Number, Rational};
use crate::geometry::{Epsilon, axis_of, relate};
use crate::lab::input::decimal::Decimals;
use crate::lab::input::place_of;
use crate::lab::reader::{Extra, Function};
use crate::lab::{
    Code, EPS, Field, INPUTS, Kind, Layout, Others, Question, Recipe, Subject, Written, fit,
    last_place, twice_area,
};
use crate::text::excerpt;

/// A row that has been read.
pub(super) struct Given<'a, 't> {
    pub line: usize,
    pub cells: &'a [Cow<'t, str>],
    pub inputs: &'a Numbers,
    /// The kind of each shape that has no vertices, and the coordinates of each that has.
    pub kinds: [Option<Kind>; 2],
    pub coordinates: &'a [Vec<f64>; 2],
    pub shapes: &'a [Operand; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Verdict {
    pub said: bool,
    pub wanted: Option<bool>,
}

/// The test as it was read for one layout of shapes.
struct Compiled {
    code: Code,
    asks: Option<Question>,
    /// The column of each extra input that has one.
    columns: Vec<Option<usize>>,
}

pub(super) struct Tester<'a> {
    options: &'a Options,
    test: &'a Test,
    compiled: Vec<(Layout, Compiled)>,
    row: Vec<f64>,
    scratch: Vec<f64>,
}

impl<'a> Tester<'a> {
    /// A formula's mistakes are found before any row is read.
    pub fn new(
        options: &'a Options,
        test: &'a Test,
        header: &Header,
    ) -> Result<Self, FormulaError> {
        let tester =
            Self { options, test, compiled: Vec::new(), row: Vec::new(), scratch: Vec::new() };
        if let Test::Formula(_) = test {
            tester.code(header, Layout::new([Kind::Circle; 2], options.origin))?;
        }
        Ok(tester)
    }

    /// The question of the first row. A function that cannot be read is refused even with no rows.
    pub fn finish(self) -> Result<Option<Question>, Fault> {
        if let (None, Test::Source(text, choices)) = (self.compiled.first(), self.test) {
            Function::read(text, choices).map_err(|fault| Fault::Test(fault, None))?;
        }
        Ok(self.compiled.first().and_then(|(_, compiled)| compiled.asks))
    }

    fn code(&self, header: &Header, layout: Layout) -> Result<Code, FormulaError> {
        match self.test {
            Test::Recipe(recipe) => {
                let kinds =
                    layout.kinds.map(|kind| if kind.is_rect() { Kind::Rect } else { Kind::Circle });
                Code::of_formula(&recipe.text(kinds, layout.origin), |_| true, &[], Others::None)
            }
            Test::Formula(text) => {
                let lower: Vec<_> = header.names.iter().map(|name| name.to_lowercase()).collect();
                let is_free = |&(column, name): &(usize, &String)| {
                    !INPUTS[..=EPS].contains(&name.as_str()) && !header.holds_vertices(column)
                };
                let named: Vec<_> =
                    lower.iter().enumerate().filter(is_free).map(|it| it.1.as_str()).collect();
                let offers = |input: usize| match Field::at(input) {
                    Some((shape, Field::Vertex(..))) => header.vertices[shape].is_some(),
                    Some(_) => header.columns[input].is_some(),
                    None => true,
                };
                Code::of_formula(text, offers, &named, Others::None)
            }
            Test::Source(text, choices) => {
                // A point is a circle with no radius too, and a segment a capsule.
                let widened = |which: [bool; 2]| {
                    let kinds = [0, 1].map(|shape| match (layout.kinds[shape], which[shape]) {
                        (Kind::Point, true) => Kind::Circle,
                        (Kind::Segment, true) => Kind::Capsule,
                        (kind, _) => kind,
                    });
                    Code::of_function(text, choices, &Layout { kinds, ..layout })
                };
                let others = [[true, false], [false, true], [true, true]];
                widened([false; 2]).or_else(|fault| {
                    others.into_iter().find_map(|it| widened(it).ok()).ok_or(fault)
                })
            }
        }
    }

    fn compile(&self, header: &Header, layout: Layout, line: usize) -> Result<Compiled, Fault> {
        let Options { precision, asks, is_summed_up, .. } = *self.options;
        let code = self.code(header, layout).map_err(|fault| {
            // The row is at fault only if the function can be read for other shapes.
            let is_readable = matches!(self.test, Test::Source(text, choices) if Function::read(text, choices).is_ok());
            Fault::Test(fault, is_readable.then_some(line))
        })?;
        let columns: Vec<_> =
            code.extras().iter().map(|extra| place_of(extra, &header.names)).collect();
        let has_value =
            |extra: &Extra| extra.default.is_some() || place_of(extra, &header.names).is_some();
        if let Some(extra) = code.deciding_extras().find(|extra| !has_value(extra)) {
            let name = excerpt(&extra.name);
            return Err(format!(
                "line {line}: the test reads `{name}`; give it a column of that name"
            )
            .into());
        }
        let inferred = || {
            if !code.is_swept()
                && code.deciding_extras().any(|extra| place_of(extra, &header.names).is_some())
            {
                return Some(Question::AsExact);
            }
            // The row's own point or upright box may be a special case of what the test is for.
            let kinds = [0, 1].map(|shape| match layout.kinds[shape] {
                Kind::Point if code.formula().inputs().any(|it| it == Field::Radius.of(shape)) => {
                    Kind::Circle
                }
                kind => kind,
            });
            let epsilon = code.literal().map(|literal| literal.value.clone()).unwrap_or_default();
            Some(
                fit(&Subject::of_code(&code, Layout { kinds, ..layout }, precision, &epsilon))
                    .ok()?
                    .asks,
            )
        };
        let can_infer = is_summed_up && columns.len() <= crate::formula::row::MOST_EXTRAS;
        let asks = asks.or_else(|| can_infer.then(inferred)?);
        Ok(Compiled { code, asks, columns })
    }

    /// Fills in the shapes' part of the row, and says what they are.
    fn lay_out(&mut self, given: &Given) -> Layout {
        let (row, precision) = (&mut self.row, self.options.precision);
        row.clear();
        row.extend(&given.inputs.stored);
        row.resize(EXTRAS, 0.0);
        let mut layout = Layout::new([Kind::Point; 2], self.options.origin);
        for shape in 0..2 {
            let [x, y, radius, _, _, angle] = Field::ALL.map(|field| row[field.of(shape)]);
            let placed = |&vertex: &[f64; 2]| match angle {
                0.0 => DVec2::new(x, y) + DVec2::from(vertex),
                _ => DVec2::new(x, y) + axis_of(angle).rotate(vertex.into()),
            };
            let mut points: Vec<DVec2> =
                given.coordinates[shape].as_chunks().0.iter().map(placed).collect();
            if twice_area(&points) < 0.0 {
                points[1..].reverse();
            }
            layout.kinds[shape] = match (given.kinds[shape], points.len()) {
                (Some(Kind::Rect), _) if angle != 0.0 => Kind::TurnedRect,
                (Some(Kind::Rect), _) => Kind::Rect,
                (_, 0 | 1) => {
                    if radius == 0.0 {
                        Kind::Point
                    } else {
                        Kind::Circle
                    }
                }
                (_, 2) => {
                    if radius == 0.0 {
                        Kind::Segment
                    } else {
                        Kind::Capsule
                    }
                }
                _ => Kind::Polygon,
            };
            layout.vertices[shape] = if points.len() > 1 { points.len() } else { 0 };
            for (input, number) in
                layout.coordinates(shape).zip(points.iter().flat_map(DVec2::to_array))
            {
                row[input.0] = precision.round(number);
            }
        }
        layout
    }

    pub fn judge(
        &mut self,
        given: &Given,
        header: &Header,
        decimals: &mut Decimals,
    ) -> Result<Verdict, Fault> {
        let (layout, line, options) = (self.lay_out(given), given.line, self.options);
        let place = match self.compiled.iter().position(|(known, _)| *known == layout) {
            Some(place) => place,
            None => {
                let compiled = self.compile(header, layout, line)?;
                self.compiled.push((layout, compiled));
                self.compiled.len() - 1
            }
        };
        let Compiled { code, asks, columns } = &self.compiled[place].1;
        if code.function().is_none() {
            check_sight(code, given.kinds, &layout)
                .map_err(|fault| format!("line {line}: {fault}"))?;
        }
        // A tolerance that is written in the test is run as written, and the test is held to it.
        let written: Option<&Typed> =
            code.literal().map(|it| options.replacing.as_ref().unwrap_or(&it.value));
        let mut typed = given.inputs.typed.clone();
        if let Some(written) = written {
            self.row[EPS] = code.stored_epsilon(written, options.precision);
            typed.get_mut(EPS).into_iter().for_each(|epsilon| *epsilon = written.exact().clone());
        }
        let needs_typed = options.as_typed && *asks == Some(Question::AsExact);
        if needs_typed && given.kinds.contains(&None) {
            return Err(format!(
                "line {line}: as-exact cannot take vertices as typed; leave out --as-typed"
            )
            .into());
        }
        typed.resize(if needs_typed { EXTRAS } else { typed.len() }, Exact::zero());
        for (extra, &column) in code.extras().iter().zip(columns) {
            let Some(column) = column else {
                self.row.push(options.precision.round(code.usual(extra)));
                typed.extend(needs_typed.then(|| Exact::of(code.usual(extra))));
                continue;
            };
            let place = || format!("line {line}, column {}", excerpt(&header.names[column]));
            let cell = decimals.plain(&given.cells[column], place);
            let read = Literal::parse(&cell).and_then(|literal| {
                typed.extend(needs_typed.then(|| literal.exact()).transpose()?);
                literal.stored(options.precision)
            });
            self.row.push(read.map_err(|fault| format!("{}: {fault}", place()))?);
        }
        if code.function().is_some_and(|it| !it.has_its_squares(&self.row)) {
            let reason =
                "the function has one size for both sides of a rectangle, so it needs a square";
            return Err(format!("line {line}: {reason}").into());
        }
        if code.takes_integers() && code.function().is_some_and(|it| !it.holds(&self.row)) {
            return Err(format!(
                "line {line}: the function takes integers, which cannot hold this row's numbers"
            )
            .into());
        }
        let wanted = asks.and_then(|asks| {
            let subject = Subject::of_code(code, layout, options.precision, &Typed::default());
            let last_place =
                || header.coordinates(given.cells).map(last_place).fold(f64::INFINITY, f64::min);
            let is_plain = asks.is_of_places() && asks != Question::PushesOut;
            if is_plain && !options.meant_to_touch {
                let typed = typed.get(EPS).filter(|_| code.is_tolerant());
                return wanted(asks, given.shapes, subject.held_to(&self.row), typed);
            }
            let written = Written {
                outlines: &given.shapes.each_ref().map(Operand::outline),
                inputs: if asks != Question::AsExact || needs_typed { &typed } else { &[] },
                meant_to_touch: options.meant_to_touch.then(last_place),
            };
            subject.wanted_of(asks, &self.row, &written)
        });
        Ok(Verdict {
            said: code.formula().run(&self.row, options.precision, &mut self.scratch),
            wanted,
        })
    }
}

fn wanted(
    asks: Question,
    shapes: &[Operand; 2],
    epsilon: f64,
    typed: Option<&Exact>,
) -> Option<bool> {
    let exactly = || {
        let epsilon = typed.map_or_else(|| Rational::of(epsilon), |typed| typed.clone().into());
        (shapes.each_ref().map(Operand::outline), epsilon)
    };
    if let [Operand::Figure(a), Operand::Figure(b)] = shapes {
        return asks.of_relation(relate(a, b, Epsilon::new(epsilon).ok()?), exactly);
    }
    let (outlines, epsilon) = exactly();
    asks.of_outlines(&outlines, &epsilon)
}

/// Refuses a formula that would take a row's shapes for something that they are not.
///
/// It can speak of a shape that has vertices through those, or through columns of the table's own,
/// but must not take that shape's x, y and r for a circle's.
fn check_sight(code: &Code, kinds: [Option<Kind>; 2], layout: &Layout) -> Result<(), String> {
    let fields = |shape| {
        code.formula().inputs().filter_map(Field::at).filter(move |it| it.0 == shape).map(|it| it.1)
    };
    for (shape, kind) in kinds.into_iter().enumerate() {
        let (n, vertices) = (shape + 1, VERTICES[shape]);
        let is_vertex = |field: Field| matches!(field, Field::Vertex(..));
        if kind.is_none() && !fields(shape).any(is_vertex) {
            if fields(shape).next().is_some() || code.extras().is_empty() {
                return Err(format!(
                    "shape {n} is given by {vertices}, which this test does not read; a formula has them as ax{n}, ay{n}, bx{n} and so on"
                ));
            }
            continue;
        }
        let is_missing = |field: &Field| match kind {
            Some(kind) => is_vertex(*field) || (field.is_size() && !kind.fields().contains(field)),
            None => *field != Field::Radius && !layout.offers(field.of(shape)),
        };
        let Some(field) = fields(shape).find(is_missing) else { continue };
        let name = match kind.unwrap_or(layout.kinds[shape]) {
            Kind::Rect => "rectangle".into(),
            Kind::Polygon => format!("polygon of {} vertices", layout.vertices[shape]),
            kind => kind.name().into(),
        };
        let advice = kinds[0].zip(kinds[1]).map(|kinds| {
            let fitting: Vec<_> = Recipe::fitting(kinds.into()).map(|recipe| recipe.name).collect();
            format!("; the recipes for this row are {}", fitting.join(", "))
        });
        let (input, advice) = (INPUTS[field.of(shape)], advice.unwrap_or_default());
        return Err(format!("the formula reads {input}, but shape {n} is a {name}{advice}"));
    }
    Ok(())
}
