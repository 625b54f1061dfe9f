//! What the numbers of a row mean.

use glam::DVec2;

use super::field::{Field, Kind};
use crate::formula::{Origin, Precision};
use crate::geometry::number::{Exact, Number, Rational, Scalar};
use crate::geometry::{Angle, Figure, Outline, OutlineError, Points, Shape};

/// The vertices of a polygon when nothing says how many.
const USUAL_VERTICES: usize = 4;
const CHECKED: &str = "a row's numbers are checked when they are read or drawn";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PairLayout {
    pub kinds: [Kind; 2],
    /// How many vertices each shape has in the row.
    pub vertices: [usize; 2],
    /// The point of a rectangle that its x and y give.
    pub origin: Origin,
}

impl PairLayout {
    pub fn new(kinds: [Kind; 2], origin: Origin) -> Self {
        let vertices = kinds.map(|kind| match kind {
            Kind::Polygon => USUAL_VERTICES,
            _ => 2 * usize::from(kind.has_vertices()),
        });
        Self { kinds, vertices, origin }
    }

    /// A shape's fields, in the order in which a program is given them.
    pub fn fields(&self, shape: usize) -> impl Iterator<Item = Field> + use<> {
        let vertices = (0..2 * self.vertices[shape]).map(|k| Field::Vertex(k / 2, k % 2));
        vertices.chain(self.kinds[shape].fields().iter().copied())
    }

    /// The indices of both shapes' fields.
    pub fn used(&self) -> impl Iterator<Item = usize> + use<> {
        let layout = *self;
        (0..2).flat_map(move |shape| layout.fields(shape).map(move |field| field.of(shape)))
    }

    /// The indices of the fields that are lengths, as an angle is not.
    pub fn lengths(&self) -> impl Iterator<Item = usize> + use<> {
        self.used().filter(|&input| !matches!(Field::at(input), Some((_, Field::Angle))))
    }

    /// The index and the axis of each number that changes when a shape moves.
    pub fn coordinates(&self, shape: usize) -> impl Iterator<Item = (usize, usize)> + use<> {
        self.fields(shape).filter_map(move |field| Some((field.of(shape), field.axis()?)))
    }

    /// The indices of the point by which a shape is moved: its x and y, or its first vertex.
    pub fn handle(&self, shape: usize) -> [usize; 2] {
        match self.kinds[shape].has_vertices() {
            true => [0, 1].map(|axis| Field::Vertex(0, axis).of(shape)),
            false => [Field::X.of(shape), Field::Y.of(shape)],
        }
    }

    pub fn position(&self, row: &[f64], shape: usize) -> DVec2 {
        self.handle(shape).map(|input| row[input]).into()
    }

    /// The middle of a shape, or the mean of its vertices.
    pub fn centre(&self, row: &[f64], shape: usize) -> DVec2 {
        match self.points(row, shape)[..] {
            [] if self.kinds[shape].is_rect() && self.origin == Origin::Corner => {
                self.position(row, shape) + self.half_size(row, shape)
            }
            [] => self.position(row, shape),
            ref points => points.iter().sum::<DVec2>() / points.len() as f64,
        }
    }

    /// Moves a shape's handle to a point. Each of its coordinates is then rounded.
    pub fn place(&self, row: &mut [f64], shape: usize, to: DVec2, precision: Precision) {
        let from = self.position(row, shape);
        for (input, axis) in self.coordinates(shape) {
            row[input] = precision.round(to[axis] + (row[input] - from[axis]));
        }
    }

    /// Whether a formula may read an input. An upright rectangle has an angle too, of zero.
    pub fn offers(&self, input: usize) -> bool {
        Field::at(input).is_none_or(|(shape, field)| {
            (field == Field::Angle && self.kinds[shape].is_rect())
                || self.fields(shape).any(|own| own == field)
        })
    }

    pub fn by_other_origin(self) -> Self {
        let origin = if self.origin == Origin::Centre { Origin::Corner } else { Origin::Centre };
        Self { origin, ..self }
    }

    /// The size of the largest numbers that a test of the pair may work with.
    pub fn scale(&self, row: &[f64]) -> f64 {
        self.extent(row) + self.sizes(row).iter().sum::<f64>()
    }

    pub fn has_boxes(&self) -> bool {
        self.kinds.iter().any(|kind| kind.is_rect())
    }

    pub fn is_turned(&self, row: &[f64]) -> bool {
        (0..2).any(|shape| row[Field::Angle.of(shape)] != 0.0)
    }

    /// The largest magnitude of a coordinate.
    pub fn extent(&self, row: &[f64]) -> f64 {
        let coordinates = self.coordinates(0).chain(self.coordinates(1));
        coordinates.map(|(input, _)| row[input].abs()).fold(0.0, f64::max)
    }

    /// Half the width and half the height of a shape, before any turn.
    pub fn half_size(&self, row: &[f64], shape: usize) -> DVec2 {
        let [_, _, radius, width, height, _] = Field::ALL.map(|field| row[field.of(shape)]);
        let points = self.points(row, shape);
        let bound = |pick: fn(DVec2, DVec2) -> DVec2| points.iter().copied().reduce(pick);
        let span = bound(DVec2::max).zip(bound(DVec2::min)).map(|(high, low)| high - low);
        span.unwrap_or(DVec2::new(width, height)) / 2.0 + radius
    }

    /// Each shape's radius, or half its longer side.
    pub fn sizes(&self, row: &[f64]) -> [f64; 2] {
        [0, 1].map(|shape| self.half_size(row, shape).max_element())
    }

    /// The size of the smaller shape that is no point; zero for two points.
    pub fn least_size(&self, row: &[f64]) -> f64 {
        self.sizes(row).into_iter().filter(|&size| size > 0.0).reduce(f64::min).unwrap_or(0.0)
    }

    pub fn points(&self, row: &[f64], shape: usize) -> Points {
        let point = |k| DVec2::from([0, 1].map(|axis| row[Field::Vertex(k, axis).of(shape)]));
        (0..self.vertices[shape]).map(point).collect()
    }

    /// Whether no shape has collapsed, and each polygon is convex and anticlockwise.
    pub fn is_sound(&self, row: &[f64]) -> bool {
        (0..2).all(|shape| {
            let fits = |field: Field| {
                let number = row[field.of(shape)];
                number.is_finite() && (number > 0.0 || !field.is_size())
            };
            self.fields(shape).all(fits)
                && match self.points(row, shape)[..] {
                    [] => true,
                    [a, b] => a != b,
                    ref all => {
                        is_plainly_convex(all)
                            || (Shape::polygon(all).is_ok() && twice_area(all) > 0.0)
                    }
                }
        })
    }

    /// Whether no polygon has three vertices in a line, which few tests of a polygon allow for.
    pub fn is_strictly_convex(&self, row: &[f64]) -> bool {
        (0..2).all(|shape| self.vertices[shape] < 3 || is_plainly_convex(&self.points(row, shape)))
    }

    /// A shape of a row. One with vertices stands at the origin; the centre of a rectangle that is
    /// given by its corner is rounded to `f64`.
    pub fn figure(&self, row: &[f64], shape: usize) -> Figure {
        let [x, y, radius, width, height, angle] = Field::ALL.map(|field| row[field.of(shape)]);
        let (kind, position) = (self.kinds[shape], DVec2::new(x, y));
        if kind.has_vertices() {
            return Figure::placed(hull(self.points(row, shape), radius), DVec2::ZERO, 0.0);
        }
        if !kind.is_rect() {
            return Figure::placed(Shape::circle(radius).expect(CHECKED), position, 0.0);
        }
        let centre = match self.origin {
            Origin::Centre => position,
            Origin::Corner => position + DVec2::new(width, height) / 2.0,
        };
        Figure::placed(Shape::rect(width, height).expect(CHECKED), centre, angle)
    }

    /// [`Self::figure`] in another arithmetic, in which a centre need not be rounded.
    pub fn outline<N: Scalar>(&self, row: &[f64], shape: usize) -> Outline<N> {
        let [x, y, radius, width, height, angle] = Field::ALL.map(|field| row[field.of(shape)]);
        match self.kinds[shape] {
            Kind::Point | Kind::Circle => Outline::circle([x, y].map(N::of), N::of(radius)),
            Kind::Rect | Kind::TurnedRect => {
                self.rect([x, y].map(N::of), [width, height].map(N::of), Angle::of(angle))
            }
            Kind::Polygon if is_plainly_convex(&self.points(row, shape)) => {
                let corners =
                    self.points(row, shape).iter().map(|at| at.to_array().map(N::of)).collect();
                Outline::hull(corners, N::zero(), [N::zero(), N::zero()], Angle::ZERO)
            }
            Kind::Segment | Kind::Capsule | Kind::Polygon => Outline::of(&self.figure(row, shape)),
        }
    }

    /// [`Self::outline`] for numbers that are no floats.
    pub fn exact_outline(
        &self,
        row: &[Exact],
        shape: usize,
    ) -> Result<Outline<Rational>, OutlineError> {
        let [x, y, radius, width, height, _] =
            Field::ALL.map(|field| Rational::from(row[field.of(shape)].clone()));
        Ok(match self.kinds[shape] {
            Kind::Point | Kind::Circle => Outline::circle([x, y], radius),
            Kind::Rect | Kind::TurnedRect => {
                self.rect([x, y], [width, height], Angle::of_exact(&row[Field::Angle.of(shape)]))
            }
            Kind::Segment | Kind::Capsule | Kind::Polygon => {
                let numbers = &row[Field::Vertex(0, 0).of(shape)..][..2 * self.vertices[shape]];
                let origin = [Rational::zero(), Rational::zero()];
                Outline::of_vertices(numbers.as_chunks().0, radius, origin, Angle::ZERO)?
            }
        })
    }

    fn rect<N: Scalar>(&self, position: [N; 2], size: [N; 2], angle: Angle) -> Outline<N> {
        let half = size.map(|side| side.halved());
        let centre = match self.origin {
            Origin::Centre => position,
            Origin::Corner => [0, 1].map(|k| position[k].add(&half[k])),
        };
        Outline::rect(centre, half, angle)
    }
}

/// Whether every vertex is to the left of every other edge by more than rounding could explain.
/// This spares most polygons a check in exact arithmetic.
fn is_plainly_convex(points: &[DVec2]) -> bool {
    let count = points.len();
    (0..count).all(|start| {
        let from = |k: usize| points[(start + k) % count] - points[start];
        (2..count).all(|k| {
            let (edge, other) = (from(1), from(k));
            let doubt = 8.0 * f64::EPSILON * edge.abs().element_sum() * other.abs().element_sum();
            edge.perp_dot(other) > doubt + f64::MIN_POSITIVE
        })
    })
}

/// Positive for points that go round anticlockwise.
pub(crate) fn twice_area(points: &[DVec2]) -> f64 {
    points.windows(2).map(|edge| (edge[0] - points[0]).perp_dot(edge[1] - points[0])).sum()
}

/// Storing a polygon can merge two vertices or dent a side. Such a vertex is left out.
pub(super) fn hull(mut points: Points, radius: f64) -> Shape {
    while points.len() > 2 {
        match Shape::polygon(&points) {
            Ok(shape) => return shape,
            Err(crate::geometry::GeometryError::Outline(fault)) => {
                points.remove(fault.vertex().expect(CHECKED));
            }
            Err(fault) => unreachable!("{fault}: {CHECKED}"),
        }
    }
    Shape::capsule(points[0], points[1], radius).expect(CHECKED)
}
