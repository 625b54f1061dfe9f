//! The ways to make a pair, and to turn one of its shapes into another kind.

use super::error::CaseError;
use super::{Field, Kind, Pair, PairLayout, round_number};
use crate::formula::{Origin, Precision, Typed};
use crate::geometry::number::{Exact, Number};
use crate::geometry::{Figure, MAX_VERTICES, OutlineError};

/// The share of its size to which the vertices of a newly made polygon are rounded.
const VERTEX_GRAIN: f64 = 0.01;

/// One shape, as typed.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TypedShape {
    Circle {
        centre: [Typed; 2],
        radius: Typed,
    },
    /// `angle` is in degrees.
    Rect {
        position: [Typed; 2],
        origin: Origin,
        size: [Typed; 2],
        angle: Typed,
    },
    /// A point, a segment or a polygon. A radius rounds the first two.
    Hull {
        vertices: Vec<[Typed; 2]>,
        radius: Option<Typed>,
    },
}

impl Pair {
    /// Rectangles are given by their corners if any of the parts is.
    pub fn of(parts: [TypedShape; 2]) -> Result<Self, CaseError> {
        let by_corner =
            |part: &TypedShape| matches!(part, TypedShape::Rect { origin: Origin::Corner, .. });
        let origin = if parts.iter().any(by_corner) { Origin::Corner } else { Origin::Centre };
        let mut pair = Self::blank(PairLayout::new([Kind::Point; 2], origin));
        for (shape, part) in parts.into_iter().enumerate() {
            pair.set_part(shape, part)?;
        }
        pair.check_outlines()?;
        Ok(pair)
    }

    /// The pair whose decimals are the shortest that store as these two figures.
    pub fn from_figures(figures: [&Figure; 2]) -> Result<Self, CaseError> {
        let part = |figure: &Figure| -> Result<TypedShape, CaseError> {
            let typed = |value| Typed::of(value, Precision::F64);
            let (x, y) = (typed(figure.position().x)?, typed(figure.position().y)?);
            let r = typed(figure.radius())?;
            if let Some(size) = figure.shape().size() {
                let (w, h, angle) = (typed(size.x)?, typed(size.y)?, typed(figure.angle())?);
                return Ok(TypedShape::Rect {
                    position: [x, y],
                    origin: Origin::Centre,
                    size: [w, h],
                    angle,
                });
            }
            if !Kind::of(&figure.shape()).has_vertices() {
                return Ok(TypedShape::Circle { centre: [x, y], radius: r });
            }
            let vertices = figure.vertices().into_iter().map(|at| Ok([typed(at.x)?, typed(at.y)?]));
            let vertices = vertices.collect::<Result<_, CaseError>>()?;
            Ok(TypedShape::Hull { vertices, radius: (figure.radius() > 0.0).then_some(r) })
        };
        Self::of([part(figures[0])?, part(figures[1])?])
    }

    fn clear(&mut self, shape: usize, kind: Kind, vertices: usize) {
        self.layout
            .fields(shape)
            .for_each(|field| self.numbers[field.of(shape)] = Typed::default());
        (self.layout.kinds[shape], self.layout.vertices[shape]) = (kind, vertices);
    }

    fn set_part(&mut self, shape: usize, part: TypedShape) -> Result<(), CaseError> {
        let (kind, count, numbers) = match part {
            TypedShape::Circle { centre: [x, y], radius } => (Kind::Circle, 0, vec![x, y, radius]),
            TypedShape::Rect { position: [mut x, mut y], origin, size: [w, h], angle } => {
                if origin != self.layout.origin {
                    x = Typed::exactly(&x.exact().sub(&w.exact().halved()))?;
                    y = Typed::exactly(&y.exact().sub(&h.exact().halved()))?;
                }
                let kind = if angle.exact().is_zero() { Kind::Rect } else { Kind::TurnedRect };
                (kind, 0, vec![x, y, w, h, angle])
            }
            TypedShape::Hull { vertices, radius } => {
                let (kind, count) = match (vertices.len(), &radius) {
                    (1, None) => (Kind::Point, 0),
                    (1, Some(_)) => (Kind::Circle, 0),
                    (2, None) => (Kind::Segment, 2),
                    (2, Some(_)) => (Kind::Capsule, 2),
                    (3.., Some(r)) if !r.exact().is_zero() => {
                        return Err(CaseError::RoundedPolygon);
                    }
                    (count @ 3..=MAX_VERTICES, _) => (Kind::Polygon, count),
                    (count, _) => {
                        return Err(CaseError::Outline {
                            shape,
                            fault: OutlineError::Count(count),
                        });
                    }
                };
                (kind, count, vertices.into_iter().flatten().chain(radius).collect())
            }
        };
        self.clear(shape, kind, count);
        let mut fields = self.layout.fields(shape).zip(numbers);
        fields.try_for_each(|(field, number)| self.set(field.of(shape), number))
    }

    /// Turns a shape into one of another kind, of about its size and in its place. A point takes
    /// the other shape's size. `vertices` is the count for a polygon.
    pub(in crate::lab) fn set_kind(
        &mut self,
        shape: usize,
        kind: Kind,
        vertices: usize,
    ) -> Result<(), CaseError> {
        let old = self.layout.kinds[shape];
        if old == kind && (kind != Kind::Polygon || vertices == self.layout.vertices[shape]) {
            return Ok(());
        }
        if old.is_rect() && kind.is_rect() {
            self.numbers[Field::Angle.of(shape)] = Typed::default();
            self.layout.kinds[shape] = kind;
            return Ok(());
        }
        let (centre, sizes) = (self.centre(shape), self.sizes());
        let rough = [sizes[shape], sizes[1 - shape], 1.0].into_iter().find(|&size| size > 0.0);
        let rough = rough.unwrap_or(1.0);
        let rounded = |length: f64| {
            round_number(length, rough * VERTEX_GRAIN).unwrap_or_default().exact().clone()
        };
        let size = match old {
            Kind::Circle => self.exact_of(Field::Radius, shape).clone(),
            Kind::Rect | Kind::TurnedRect => self.exact_of(Field::Width, shape).halved(),
            _ => rounded(rough),
        };
        let count =
            if kind == Kind::Polygon { vertices } else { 2 * usize::from(kind.has_vertices()) };
        self.clear(shape, kind, count);
        for field in self.layout.fields(shape) {
            let value = match field {
                Field::X | Field::Y | Field::Angle => Exact::zero(),
                Field::Radius if kind == Kind::Capsule => size.halved(),
                Field::Radius => size.clone(),
                Field::Width | Field::Height => size.add(&size),
                Field::Vertex(k, axis) => {
                    // Two segments along one line are a rare pair, so the second slants.
                    let slant = if count == 2 && shape == 1 { 60.0 } else { 0.0 };
                    let turn = slant + 360.0 * k as f64 / count as f64;
                    rounded(rough * crate::geometry::axis_of(turn)[axis])
                }
            };
            self.set_exactly(field.of(shape), &value)?;
        }
        self.move_centre(shape, &centre)
    }
}

impl TypedShape {
    /// Shape 0 or 1 as a circle or a rectangle, from numbers in the order of [`super::INPUTS`].
    pub fn given(given: &[Option<Typed>], shape: usize, origin: Origin) -> Result<Self, CaseError> {
        let kind = Kind::given(shape, |input| given[input].is_some())?;
        let [x, y, r, w, h, angle] =
            Field::ALL.map(|field| given[field.of(shape)].clone().unwrap_or_default());
        Ok(match kind {
            Kind::Circle => Self::Circle { centre: [x, y], radius: r },
            _ => Self::Rect { position: [x, y], origin, size: [w, h], angle },
        })
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::geometry::{Shape, gap};

    #[test]
    fn a_pair_arrives_with_every_bit_of_its_angles() {
        let figures = [100.0 / 3.0, -330.000_000_000_000_06]
            .map(|angle| Figure::rect(DVec2::new(0.1, 0.2), DVec2::new(2.0, 1.0), angle).unwrap());
        let back = Pair::from_figures(figures.each_ref()).unwrap().figures(Precision::F64);
        assert_eq!(back.map(|figure| figure.angle()), figures.map(|figure| figure.angle()));
    }

    #[test]
    fn shapes_with_vertices_arrive_where_they_stood() {
        let clockwise = [[0.0, 0.0], [0.0, 3.0], [3.0, 0.0]].map(DVec2::from);
        let figures = [
            Figure::placed(Shape::polygon(&clockwise).unwrap(), DVec2::new(1.0, 2.0), 90.0),
            Figure::placed(
                Shape::capsule(DVec2::ZERO, DVec2::X, 1.0).unwrap(),
                DVec2::X * 5.0,
                0.0,
            ),
        ];
        let pair = Pair::from_figures(figures.each_ref()).unwrap();
        let [a, b] = pair.figures(Precision::F64);
        assert_eq!(gap(&a, &b), gap(&figures[0], &figures[1]));
        assert!(pair.layout().is_sound(&pair.stored(Precision::F64)));
    }
}
