//! Two shapes as typed, and what they become when stored.

mod arrange;
mod error;
mod field;
mod layout;
mod parts;

pub(crate) use arrange::{Side, round_number};
pub(crate) use error::{CaseError, NumberProblem};
pub(crate) use field::{EMPTY_ROW, Field, INPUTS, Kind, KindError, Row};
pub(crate) use layout::{PairLayout, twice_area};
pub(crate) use parts::TypedShape;

use crate::formula::row::{EPS, EXTRAS};
use crate::formula::{LiteralError, Origin, Precision, Typed};
use crate::geometry::number::{Exact, Number, Rational};
use crate::geometry::{Classification, Figure, Outline};
use crate::text::excerpt;

/// The largest magnitude of a number in a case. It leaves room to move a shape in `f32`.
pub(super) const LARGEST: f64 = 1e30;

/// Which numbers a truth is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reading {
    Typed,
    Stored(Precision),
}

impl Reading {
    pub const ALL: [Self; 3] =
        [Self::Typed, Self::Stored(Precision::F64), Self::Stored(Precision::F32)];

    pub fn name(self) -> &'static str {
        match self {
            Self::Typed => "as typed",
            Self::Stored(Precision::F64) => "in f64",
            Self::Stored(Precision::F32) => "in f32",
        }
    }

    pub(super) fn of(self, number: &Typed) -> Exact {
        match self {
            Self::Typed => number.exact().clone(),
            Self::Stored(precision) => Exact::of(number.stored(precision)),
        }
    }
}

/// How a pair relates in one [`Reading`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Truth {
    /// With no tolerance.
    pub exactly: Classification,
    /// With the case's ε.
    pub within_epsilon: Classification,
    pub gap: f64,
    /// The lesser of the two shapes' reaches out of each other: zero when they touch inside.
    pub reach: f64,
}

impl Truth {
    /// Whether the pair is nearer to touching from the inside than from the outside.
    pub fn is_inner(&self) -> bool {
        self.reach.abs() < self.gap.abs()
    }

    /// How far the pair is from the nearer kind of tangency.
    pub fn clearance(&self) -> f64 {
        if self.is_inner() { self.reach } else { self.gap }
    }
}

/// Two shapes. Sizes are never negative, polygons are convex and anticlockwise, and the fields
/// that a shape does not have are zero.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Pair {
    layout: PairLayout,
    /// In the order of [`INPUTS`]. The place of ε is not used.
    numbers: Vec<Typed>,
    /// Named numbers that go with the pair, such as velocities.
    extras: Vec<(String, Typed)>,
    /// Whether a rectangle is stored as two corners, so that its far corner is rounded and not its
    /// size.
    by_corners: bool,
}

/// Refuses a number that input `index` cannot take.
pub(super) fn check(index: usize, number: &Typed) -> Result<(), CaseError> {
    let signed = Field::at(index).is_some_and(|(_, field)| !field.is_size());
    let problem = if number.value().abs() > LARGEST {
        NumberProblem::TooLarge(excerpt(number.text()))
    } else if !signed && number.exact().signum().is_lt() {
        NumberProblem::Negative(excerpt(number.text()))
    } else {
        return Ok(());
    };
    Err(CaseError::Number { input: index, problem })
}

impl Pair {
    fn blank(layout: PairLayout) -> Self {
        let numbers = vec![Typed::default(); EXTRAS];
        Self { layout, numbers, extras: Vec::new(), by_corners: false }
    }

    /// The pair of a row, with each number as `write` types it.
    pub(super) fn of_row(
        layout: PairLayout,
        row: &[f64],
        write: impl Fn(f64) -> Result<Typed, LiteralError>,
    ) -> Result<Self, CaseError> {
        let mut pair = Self::blank(layout);
        for input in layout.used() {
            pair.set(input, write(row[input])?)?;
        }
        pair.check_outlines()?;
        Ok(pair)
    }

    /// Adds named numbers. One that is past the lab's limit is left out, and so counts as not given.
    pub fn with_extras(mut self, extras: Vec<(String, Typed)>) -> Self {
        for (name, number) in extras.into_iter().filter(|(_, it)| it.value().abs() <= LARGEST) {
            self.set_extra(&name, number);
        }
        self
    }

    pub(super) fn set_extra(&mut self, name: &str, number: Typed) {
        let name = name.trim().to_lowercase().replace(char::is_control, " ");
        match self.extras.iter_mut().find(|(known, _)| *known == name) {
            Some((_, value)) => *value = number,
            None => self.extras.push((name, number)),
        }
    }

    /// The named numbers. Their names are in lower case.
    pub fn extras(&self) -> &[(String, Typed)] {
        &self.extras
    }

    pub fn extra(&self, name: &str) -> Option<&Typed> {
        let name = name.to_lowercase();
        self.extras.iter().find(|(known, _)| *known == name).map(|(_, number)| number)
    }

    pub fn layout(&self) -> PairLayout {
        self.layout
    }

    pub fn kinds(&self) -> [Kind; 2] {
        self.layout.kinds
    }

    /// The indices into [`INPUTS`] of the fields that these shapes have.
    pub fn used(&self) -> impl Iterator<Item = usize> + use<> {
        self.layout.used()
    }

    pub fn number(&self, index: usize) -> &Typed {
        &self.numbers[index]
    }

    /// An angle makes a rectangle a turned one. A vertex may spoil a polygon: see
    /// [`Self::check_outlines`].
    pub(super) fn set(&mut self, index: usize, number: Typed) -> Result<(), CaseError> {
        check(index, &number)?;
        if let Some((shape, Field::Angle)) = Field::at(index)
            && self.layout.kinds[shape] == Kind::Rect
        {
            if number.exact().is_zero() {
                return Ok(());
            }
            self.layout.kinds[shape] = Kind::TurnedRect;
        }
        if !self.used().any(|used| used == index) {
            return Err(CaseError::Number { input: index, problem: NumberProblem::Unused });
        }
        self.numbers[index] = number;
        Ok(())
    }

    /// A number that has this value already keeps its spelling.
    pub(super) fn set_exactly(&mut self, index: usize, value: &Exact) -> Result<(), CaseError> {
        if self.numbers[index].exact().compare(value).is_eq() {
            return Ok(());
        }
        let number = Typed::exactly(value).map_err(NumberProblem::Unwritable);
        self.set(index, number.map_err(|problem| CaseError::Number { input: index, problem })?)
    }

    /// Refuses a polygon that is not convex, and lists a clockwise one the other way round.
    pub(super) fn check_outlines(&mut self) -> Result<(), CaseError> {
        for shape in (0..2).filter(|&shape| self.layout.kinds[shape] == Kind::Polygon) {
            let exact = self.exact(Reading::Typed);
            let outline = self.layout.exact_outline(&exact, shape);
            outline.map_err(|fault| CaseError::Outline { shape, fault })?;
            let (first, count) = (Field::Vertex(0, 0).of(shape), 2 * self.layout.vertices[shape]);
            let points = exact[first..][..count].as_chunks::<2>().0;
            let edges = points.iter().zip(points.iter().cycle().skip(1));
            let area = edges.map(|([x, y], [u, v])| x.mul(v).sub(&y.mul(u)));
            if area.fold(Exact::zero(), |sum, part| sum.add(&part)).signum().is_lt() {
                self.numbers[first + 2..first + count].as_chunks_mut::<2>().0.reverse();
            }
        }
        Ok(())
    }

    pub(super) fn store_by_corners(&mut self, by_corners: bool) {
        self.by_corners = by_corners && self.layout.origin == Origin::Corner;
    }

    /// Gives rectangles by another of their points. The shapes stay where they are.
    pub(super) fn set_origin(&mut self, origin: Origin) -> Result<(), CaseError> {
        if std::mem::replace(&mut self.layout.origin, origin) == origin {
            return Ok(());
        }
        for shape in (0..2).filter(|&shape| self.layout.kinds[shape].is_rect()).collect::<Vec<_>>()
        {
            let half =
                [Field::Width, Field::Height].map(|side| self.exact_of(side, shape).halved());
            self.translate(
                shape,
                &half.map(|it| if origin == Origin::Corner { it.neg() } else { it }),
            )?;
        }
        Ok(())
    }

    fn exact_of(&self, field: Field, shape: usize) -> &Exact {
        self.numbers[field.of(shape)].exact()
    }

    /// The shapes' numbers as floats, with zero for ε and the extra inputs.
    pub fn stored(&self, precision: Precision) -> Row {
        let mut row = EMPTY_ROW;
        self.used().for_each(|input| row[input] = self.numbers[input].stored(precision));
        for shape in (0..2).filter(|&shape| self.by_corners && self.layout.kinds[shape].is_rect()) {
            for (start, side) in [(Field::X, Field::Width), (Field::Y, Field::Height)] {
                let end = self.exact_of(start, shape).add(self.exact_of(side, shape));
                row[side.of(shape)] =
                    (precision.round(end.to_f64()) - row[start.of(shape)]).max(0.0);
            }
        }
        row
    }

    pub fn figures(&self, precision: Precision) -> [Figure; 2] {
        let row = self.stored(precision);
        [0, 1].map(|shape| self.layout.figure(&row, shape))
    }

    /// The numbers of [`INPUTS`], with zero for ε.
    pub(super) fn exact(&self, reading: Reading) -> Vec<Exact> {
        match reading {
            Reading::Typed => self.numbers.iter().map(|number| number.exact().clone()).collect(),
            Reading::Stored(precision) => {
                self.stored(precision)[..EXTRAS].iter().copied().map(Exact::of).collect()
            }
        }
    }

    pub(super) fn outlines(&self, reading: Reading) -> [Outline<Rational>; 2] {
        if let Reading::Stored(precision) = reading {
            let row = self.stored(precision);
            return [0, 1].map(|shape| self.layout.outline(&row, shape));
        }
        let exact = self.exact(reading);
        [0, 1].map(|shape| self.layout.exact_outline(&exact, shape).expect("a polygon is convex"))
    }

    pub(super) fn truth(&self, reading: Reading, epsilon: &Typed) -> Truth {
        let [a, b] = self.outlines(reading);
        Truth {
            exactly: a.relate(&b, &Rational::zero()),
            within_epsilon: a.relate(&b, &reading.of(epsilon).into()),
            gap: a.gap(&b).to_f64(),
            reach: a.reach(&b).to_f64().min(b.reach(&a).to_f64()),
        }
    }

    /// Each shape's radius, or half its longer side.
    pub fn sizes(&self) -> [f64; 2] {
        self.layout.sizes(&self.stored(Precision::F64))
    }

    /// The mean of the two sizes.
    pub fn size(&self) -> f64 {
        self.sizes().iter().sum::<f64>() / 2.0
    }

    pub fn largest_radius(&self) -> f64 {
        let [a, b] = self.sizes();
        a.max(b)
    }

    /// The largest magnitude of a coordinate.
    pub fn extent(&self) -> f64 {
        self.layout.extent(&self.stored(Precision::F64))
    }

    /// The value of the last decimal place that any coordinate is written to. A logger that drops
    /// trailing zeros shows its precision only in its longest number.
    pub fn last_place(&self) -> f64 {
        let coordinates = self.layout.coordinates(0).chain(self.layout.coordinates(1));
        coordinates
            .map(|(input, _)| last_place(self.numbers[input].text()))
            .fold(f64::INFINITY, f64::min)
    }
}

/// The value of the last decimal place that a number is written to. A hex float is written in full.
pub(crate) fn last_place(number: &str) -> f64 {
    let text = number.to_lowercase();
    let (digits, tens) = text.split_once('e').unwrap_or((&text, "0"));
    let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
    let place = 10_f64.powi(tens.parse::<i32>().unwrap_or(0).saturating_sub(places));
    if text.contains('x') { 0.0 } else { place }
}

const _: () = assert!(EPS == 2 * Field::ALL.len());
