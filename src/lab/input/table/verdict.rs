//! Runs the test on a row, and finds the right verdict.

use std::borrow::Cow;

use glam::DVec2;

use super::header::{Header, VERTICES};
use super::operand::{Numbers, Operand};
use super::{Fault, Options};
use crate::formula::row::EXTRAS;
use crate::formula::{FormulaError, Literal};
use crate::geometry::axis_of;
use crate::geometry::number::{Exact, Number};
use crate::lab::input::decimal::Decimals;
use crate::lab::input::places_of_extras;
use crate::lab::{
    Code, EPS, Field, INPUTS, Judge, Kind, PairLayout, Question, Recipe, Source, Text, Written,
    last_place, twice_area,
};
use crate::text::excerpt;

/// A row that has been read.
pub(super) struct ParsedRow<'a, 't> {
    pub line: usize,
    pub cells: &'a [Cow<'t, str>],
    pub inputs: &'a Numbers,
    /// The kind of each shape that has no vertices, and the coordinates of each that has.
    pub kinds: [Option<Kind>; 2],
    pub coordinates: &'a [Vec<f64>; 2],
    pub shapes: &'a [Operand; 2],
}

#[derive(Default)]
pub(super) struct Verdict {
    pub said: bool,
    pub wanted: Option<bool>,
    /// What is wrong with a time, a depth, a normal, a push or a response.
    pub flaw: Option<String>,
}

pub(super) struct Tester<'a> {
    options: &'a Options,
    source: Source,
    /// The test for each layout of shapes so far, with the column of each extra input that has one.
    judges: Vec<(PairLayout, Judge, Vec<Option<usize>>)>,
    row: Vec<f64>,
    scratch: Vec<f64>,
}

impl<'a> Tester<'a> {
    /// A formula's mistakes are found before any row is read.
    pub fn new(
        options: &'a Options,
        source: &Source,
        header: &Header,
    ) -> Result<Self, FormulaError> {
        let names = header.names.iter().map(|name| name.to_lowercase()).enumerate();
        let is_free = |(column, name): &(usize, String)| {
            !INPUTS[..=EPS].contains(&name.as_str()) && !header.holds_vertices(*column)
        };
        let source =
            Source { named: names.filter(is_free).map(|it| it.1).collect(), ..source.clone() };
        let tester =
            Self { options, source, judges: Vec::new(), row: Vec::new(), scratch: Vec::new() };
        if let Text::Formula(_) = tester.source.text {
            tester.code(header, PairLayout::new([Kind::Circle; 2], options.origin))?;
        }
        Ok(tester)
    }

    fn has_a_question(&self) -> bool {
        self.options.is_summed_up || self.source.stated().is_some()
    }

    /// The question of the first row. A function that cannot be read is refused even with no rows.
    pub fn finish(self) -> Result<Option<Question>, Fault> {
        let Some((_, judge, _)) = self.judges.first() else {
            return self
                .source
                .function()
                .transpose()
                .map(|_| None)
                .map_err(|fault| Fault::Test(fault, None));
        };
        Ok(self.has_a_question().then_some(judge.asks))
    }

    /// The test for a row's shapes, and the shapes that it takes them for.
    fn code(
        &self,
        header: &Header,
        layout: PairLayout,
    ) -> Result<(Code, PairLayout), FormulaError> {
        // A recipe that does not fit a row is refused for that row, with the recipes that do.
        let offers = |input: usize| match Field::at(input)
            .filter(|_| !matches!(self.source.text, Text::Recipe(_)))
        {
            Some((shape, Field::Vertex(..))) => header.vertices[shape].is_some(),
            Some(_) => header.columns[input].is_some(),
            None => true,
        };
        // A point is a circle with no radius too, and a segment a capsule.
        let widened = |which: [bool; 2]| {
            let kinds = [0, 1].map(|shape| match (layout.kinds[shape], which[shape]) {
                (Kind::Point, true) => Kind::Circle,
                (Kind::Segment, true) => Kind::Capsule,
                (kind, _) => kind,
            });
            let layout = PairLayout { kinds, ..layout };
            Ok((self.source.code_offering(layout, self.options.precision, &offers)?, layout))
        };
        let reads_radius = |(code, _): &(Code, _)| {
            [0, 1].map(|shape| code.formula().inputs().any(|it| it == Field::Radius.of(shape)))
        };
        let others = [[true, false], [false, true], [true, true]];
        match widened([false; 2]) {
            Ok(own) if own.0.function().is_none() => widened(reads_radius(&own)),
            own => {
                own.or_else(|fault| others.into_iter().find_map(|it| widened(it).ok()).ok_or(fault))
            }
        }
    }

    fn add_judge(&mut self, header: &Header, layout: PairLayout, line: usize) -> Result<(), Fault> {
        let (code, taken_for) = self.code(header, layout).map_err(|fault| {
            // The row is at fault only if the function can be read for other shapes.
            Fault::Test(fault, matches!(self.source.function(), Some(Ok(_))).then_some(line))
        })?;
        let columns = places_of_extras(&code, &header.names);
        let column =
            |extra| code.extras().iter().zip(&columns).find(|it| it.0 == extra)?.1.as_ref();
        // A response hangs on masses that decide no verdict.
        let is_needed = |extra| {
            self.source.stated() == Some(Question::Responds)
                || code.deciding_extras().any(|it| it == extra)
        };
        if let Some(extra) = code
            .extras()
            .iter()
            .find(|&it| it.default.is_none() && column(it).is_none() && is_needed(it))
        {
            let name = excerpt(&extra.name);
            return Err(format!(
                "line {line}: the test reads `{name}`; give it a column of that name"
            )
            .into());
        }
        // Nothing is known of what a column of the table's own means.
        let reads_its_own =
            !code.is_swept() && code.deciding_extras().any(|extra| column(extra).is_some());
        let open = (reads_its_own || !self.has_a_question()).then_some(Question::AsExact);
        let judge =
            Judge::new(code, taken_for, self.options.precision, self.source.stated().or(open));
        self.judges.push((layout, judge, columns));
        Ok(())
    }

    /// Fills in the shapes' part of the row, and says what they are.
    fn lay_out(&mut self, given: &ParsedRow) -> PairLayout {
        let (row, precision) = (&mut self.row, self.options.precision);
        row.clear();
        row.extend(&given.inputs.stored);
        row.resize(EXTRAS, 0.0);
        let mut layout = PairLayout::new([Kind::Point; 2], self.options.origin);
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
                (_, 0 | 1) if radius == 0.0 => Kind::Point,
                (_, 0 | 1) => Kind::Circle,
                (_, 2) if radius == 0.0 => Kind::Segment,
                (_, 2) => Kind::Capsule,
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
        given: &ParsedRow,
        header: &Header,
        decimals: &mut Decimals,
    ) -> Result<Verdict, Fault> {
        let (layout, line, options) = (self.lay_out(given), given.line, self.options);
        let place =
            self.judges.iter().position(|known| known.0 == layout).unwrap_or(self.judges.len());
        if place == self.judges.len() {
            self.add_judge(header, layout, line)?;
        }
        let (_, judge, columns) = &self.judges[place];
        let (code, asks) = (&judge.code, self.has_a_question().then_some(judge.asks));
        if code.function().is_none() {
            check_sight(code, given.kinds, &layout)
                .map_err(|fault| format!("line {line}: {fault}"))?;
        }
        let mut typed = given.inputs.typed.clone();
        if code.literal().is_some() {
            let written = code.epsilon(options.epsilon.as_ref());
            self.row[EPS] = code.stored_epsilon(&written, options.precision);
            typed.get_mut(EPS).into_iter().for_each(|epsilon| *epsilon = written.exact().clone());
        }
        let needs_typed = options.as_typed && asks == Some(Question::AsExact);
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
        if let Some(why) = code.function().and_then(|it| it.why_not_given(&self.row)) {
            return Err(format!("line {line}: the function {why}").into());
        }
        let wanted = asks.and_then(|asks| {
            // The row has a shape's vertices only as they are rounded into the world.
            if !options.as_typed && !options.meant_to_touch && !given.kinds.contains(&None) {
                return judge.subject().wanted(asks, &self.row);
            }
            let last_place =
                || header.coordinates(given.cells).map(last_place).fold(f64::INFINITY, f64::min);
            let outlines = &given.shapes.each_ref().map(Operand::outline);
            let written = Written {
                outlines,
                inputs: &typed,
                meant_to_touch: options.meant_to_touch.then(last_place),
            };
            judge.subject().wanted_of(asks, &self.row, &written)
        });
        Ok(Verdict {
            said: code.formula().run(&self.row, options.precision, &mut self.scratch),
            wanted,
            flaw: judge.flaw(&self.row).map(|effect| effect.describe()),
        })
    }
}

/// Refuses a formula that would take a row's shapes for something that they are not.
///
/// It can speak of a shape that has vertices through those, or through columns of the table's own,
/// but must not take that shape's x, y and r for a circle's.
fn check_sight(code: &Code, kinds: [Option<Kind>; 2], layout: &PairLayout) -> Result<(), String> {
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
