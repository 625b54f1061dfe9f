//! Two shapes as typed, and what they become when stored.

use glam::DVec2;

use super::error::NumberProblem;
use super::{CaseError, KindError, Origin, Precision, Typed};
use crate::geometry::number::{Exact, Number, Rational};
use crate::geometry::{Angle, Classification, Figure, Outline, Shape, ShapeKind};
use crate::text::excerpt;

/// The largest magnitude of a number in a case. It leaves room to move a shape in `f32`.
pub(super) const LARGEST: f64 = 1e30;

/// What a formula can read: the fields of the first shape, those of the second, and ε.
pub(crate) const INPUTS: [&str; 13] =
    ["x1", "y1", "r1", "w1", "h1", "angle1", "x2", "y2", "r2", "w2", "h2", "angle2", "eps"];
pub(crate) const EPS: usize = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Kind {
    #[default]
    Circle,
    Rect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    X,
    Y,
    Radius,
    Width,
    Height,
    Angle,
}

impl Field {
    pub const ALL: [Self; 6] =
        [Self::X, Self::Y, Self::Radius, Self::Width, Self::Height, Self::Angle];

    /// This field of shape 0 or 1, as an index into [`INPUTS`].
    pub const fn of(self, shape: usize) -> usize {
        6 * shape + self as usize
    }

    /// The shape and the field of an index into [`INPUTS`], unless it is ε.
    pub fn at(input: usize) -> Option<(usize, Self)> {
        (input < EPS).then(|| (input / 6, Self::ALL[input % 6]))
    }

    pub fn is_size(self) -> bool {
        matches!(self, Self::Radius | Self::Width | Self::Height)
    }
}

impl Kind {
    /// The kind of a shape, if the lab can hold it.
    pub fn of(shape: &Shape) -> Option<Self> {
        match shape.kind() {
            ShapeKind::Circle { .. } => Some(Self::Circle),
            ShapeKind::Rect { .. } => Some(Self::Rect),
            ShapeKind::Segment { .. } | ShapeKind::Capsule { .. } | ShapeKind::Polygon(_) => None,
        }
    }

    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::Circle => &[Field::X, Field::Y, Field::Radius],
            Self::Rect => &[Field::X, Field::Y, Field::Width, Field::Height, Field::Angle],
        }
    }

    /// The kind of shape 0 or 1, from which of its inputs are given.
    pub fn given(shape: usize, has: impl Fn(usize) -> bool) -> Result<Self, KindError> {
        let [x, y, r, w, h, _] = Field::ALL.map(|field| has(field.of(shape)));
        let missing = |field| Err(KindError::Missing { shape, field });
        match (x, y, r, w, h) {
            (false, ..) => missing(Field::X),
            (_, false, ..) => missing(Field::Y),
            (.., true, false, false) => Ok(Self::Circle),
            (.., false, true, true) => Ok(Self::Rect),
            (.., true, _, _) => Err(KindError::Both { shape }),
            (.., true, _) => missing(Field::Height),
            (.., true) => missing(Field::Width),
            _ => missing(Field::Radius),
        }
    }
}

/// Shape 0 or 1 of a row of finite inputs, in which unused fields are zero.
pub(crate) fn figure(inputs: &[f64], shape: usize) -> Figure {
    let [x, y, radius, width, height, angle] = Field::ALL.map(|field| inputs[field.of(shape)]);
    let round = width == 0.0 && height == 0.0;
    let shape = if round { Shape::circle(radius) } else { Shape::rect(width, height) };
    Figure::placed(shape.expect("a size is checked when it is read"), DVec2::new(x, y), angle)
}

/// [`figure`] without rounding.
pub(crate) fn outline(inputs: &[Exact], shape: usize, origin: Origin) -> Outline<Rational> {
    let [x, y, radius, width, height, angle] = Field::ALL.map(|field| &inputs[field.of(shape)]);
    let (round, half) = (width.is_zero() && height.is_zero(), [width.halved(), height.halved()]);
    let centre = match origin {
        Origin::Centre => [x.clone(), y.clone()],
        Origin::Corner => [x.add(&half[0]), y.add(&half[1])],
    };
    let [centre, half] = [centre, half].map(|pair| pair.map(Rational::from));
    if round {
        Outline::circle(centre, radius.clone().into())
    } else {
        Outline::rect(centre, half, Angle::of_exact(angle))
    }
}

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

/// Two shapes. Sizes are never negative, and the fields that a shape does not have are zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pair {
    kinds: [Kind; 2],
    numbers: [Typed; EPS],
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
    /// A pair from the numbers that are given, in the order of [`INPUTS`].
    pub fn new(given: &[Option<Typed>]) -> Result<Self, CaseError> {
        let has = |index: usize| given[index].is_some();
        let mut pair =
            Self { kinds: [Kind::given(0, has)?, Kind::given(1, has)?], ..Self::default() };
        for index in pair.used() {
            pair.set(index, given[index].clone().unwrap_or_default())?;
        }
        Ok(pair)
    }

    /// The pair whose decimals are the shortest that store as these two figures.
    pub fn from_figures(figures: [&Figure; 2]) -> Result<Self, CaseError> {
        let mut pair = Self::default();
        for (shape, figure) in figures.into_iter().enumerate() {
            pair.kinds[shape] = Kind::of(&figure.shape()).ok_or(CaseError::HasVertices)?;
            let (centre, size) = (figure.position(), figure.shape().size().unwrap_or_default());
            let values = [centre.x, centre.y, figure.radius(), size.x, size.y, figure.angle()];
            for &field in pair.kinds[shape].fields() {
                let number = Typed::of(values[field as usize], Precision::F64);
                pair.set(field.of(shape), number?)?;
            }
        }
        Ok(pair)
    }

    pub fn kinds(&self) -> [Kind; 2] {
        self.kinds
    }

    /// The indices into [`INPUTS`] of the fields that these shapes have.
    pub fn used(&self) -> impl Iterator<Item = usize> + use<> {
        let kinds = self.kinds;
        (0..2).flat_map(move |shape| kinds[shape].fields().iter().map(move |field| field.of(shape)))
    }

    pub fn number(&self, index: usize) -> &Typed {
        &self.numbers[index]
    }

    pub(super) fn set(&mut self, index: usize, number: Typed) -> Result<(), CaseError> {
        if !self.used().any(|used| used == index) {
            return Err(CaseError::Number { input: index, problem: NumberProblem::Unused });
        }
        check(index, &number)?;
        self.numbers[index] = number;
        Ok(())
    }

    pub(super) fn set_exactly(&mut self, index: usize, value: &Exact) -> Result<(), CaseError> {
        let number = Typed::exactly(value).map_err(NumberProblem::Unwritable);
        self.set(index, number.map_err(|problem| CaseError::Number { input: index, problem })?)
    }

    /// Turns a circle into the square around it, or a rectangle into a circle of its width.
    pub(super) fn set_kind(&mut self, shape: usize, kind: Kind) -> Result<(), CaseError> {
        if std::mem::replace(&mut self.kinds[shape], kind) == kind {
            return Ok(());
        }
        let [radius, width, _, _] = [Field::Radius, Field::Width, Field::Height, Field::Angle]
            .map(|field| std::mem::take(&mut self.numbers[field.of(shape)]));
        if kind == Kind::Circle {
            return self.set_exactly(Field::Radius.of(shape), &width.exact().halved());
        }
        let side = radius.exact().add(radius.exact());
        self.set_exactly(Field::Width.of(shape), &side)?;
        self.set_exactly(Field::Height.of(shape), &side)
    }

    pub fn stored(&self, precision: Precision) -> [f64; EPS] {
        self.numbers.each_ref().map(|number| number.stored(precision))
    }

    pub fn figures(&self, precision: Precision) -> [Figure; 2] {
        let inputs = self.stored(precision);
        [0, 1].map(|shape| figure(&inputs, shape))
    }

    pub(super) fn exact(&self, reading: Reading) -> [Exact; EPS] {
        self.numbers.each_ref().map(|number| reading.of(number))
    }

    pub(super) fn outlines(&self, reading: Reading) -> [Outline<Rational>; 2] {
        let inputs = self.exact(reading);
        [0, 1].map(|shape| outline(&inputs, shape, Origin::Centre))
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

    /// Each shape's radius, where half its longer side is a rectangle's.
    fn radii(&self) -> [f64; 2] {
        let figures = self.figures(Precision::F64);
        figures.map(|f| f.shape().size().map_or(f.radius(), |size| size.max_element() * 0.5))
    }

    /// The mean of the two radii.
    pub fn size(&self) -> f64 {
        self.radii().iter().sum::<f64>() / 2.0
    }

    pub fn largest_radius(&self) -> f64 {
        let [a, b] = self.radii();
        a.max(b)
    }

    /// The largest magnitude of a coordinate.
    pub fn extent(&self) -> f64 {
        let [a, b] = self.figures(Precision::F64);
        a.position().abs().max(b.position().abs()).max_element()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_arrives_with_every_bit_of_its_angles() {
        let figures = [100.0 / 3.0, -330.000_000_000_000_06]
            .map(|angle| Figure::rect(DVec2::new(0.1, 0.2), DVec2::new(2.0, 1.0), angle).unwrap());
        let back = Pair::from_figures(figures.each_ref()).unwrap().figures(Precision::F64);
        assert_eq!(back.map(|figure| figure.angle()), figures.map(|figure| figure.angle()));
    }

    #[test]
    fn a_shape_with_vertices_is_refused() {
        let capsule = Shape::capsule(DVec2::ZERO, DVec2::X, 1.0).unwrap();
        let figures = [Figure::point(DVec2::ZERO), Figure::placed(capsule, DVec2::ZERO, 0.0)];
        assert_eq!(Pair::from_figures(figures.each_ref()), Err(CaseError::HasVertices));
    }
}
