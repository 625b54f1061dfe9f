//! One shape before it is stored, in more bits than an `f64` has.

use arrayvec::ArrayVec;

use crate::formula::Origin;
use crate::geometry::MAX_VERTICES;
use crate::geometry::number::{Number, Scalar, Wide, dot};
use crate::lab::pair::{Field, PairLayout, Row};

pub(super) type Vector = [Wide; 2];

pub(super) fn along(from: Vector, direction: Vector, length: Wide) -> Vector {
    [0, 1].map(|k| from[k].add(&direction[k].mul(&length)))
}

pub(super) fn between(from: Vector, to: Vector) -> Vector {
    [0, 1].map(|k| to[k].sub(&from[k]))
}

/// A vector that is not zero, at length 1. One Newton step doubles the bits of a float's root.
pub(super) fn unit(vector: Vector) -> Vector {
    let square = dot(&vector, &vector);
    let rough = Wide::of(square.high.sqrt());
    let length = rough.add(&square.divide(&rough)).halved();
    vector.map(|part| part.divide(&length))
}

/// A shape about its own centre.
pub(super) struct LocalShape {
    /// The corners of its core, in order around it.
    pub corners: ArrayVec<Vector, MAX_VERTICES>,
    pub radius: Wide,
    /// Half the sides of a rectangle, and its angle.
    pub half: Vector,
    pub angle: f64,
}

impl LocalShape {
    /// The corner that lies furthest in a direction.
    pub fn support(&self, direction: Vector) -> Vector {
        let further = |a: Vector, b| if dot(&between(a, b), &direction).high > 0.0 { b } else { a };
        self.corners.iter().copied().reduce(further).expect("a core has a corner")
    }

    /// The ends of an edge, and the unit normal that points away from the shape's centre.
    pub fn edge(&self, k: usize) -> (Vector, Vector, Vector) {
        let (start, end) = (self.corners[k], self.corners[(k + 1) % self.corners.len()]);
        let [x, y] = unit(between(start, end));
        let inward = |corner: &Vector| dot(&between(start, *corner), &[y, x.neg()]).high;
        let wrong_way =
            self.corners.len() > 2 && self.corners.iter().map(inward).sum::<f64>() > 0.0;
        (start, end, if wrong_way { [y.neg(), x] } else { [y, x.neg()] })
    }

    /// Puts the shape into a row, with its centre at a point and each number as `store` keeps it.
    pub fn write(
        &self,
        layout: &PairLayout,
        shape: usize,
        centre: Vector,
        row: &mut Row,
        store: impl Fn(f64) -> f64,
    ) {
        let position = match layout.origin {
            Origin::Centre => centre,
            Origin::Corner => between(self.half, centre),
        };
        for field in layout.fields(shape) {
            let number = match field {
                Field::X => position[0].high,
                Field::Y => position[1].high,
                Field::Radius => self.radius.high,
                Field::Width => 2.0 * self.half[0].high,
                Field::Height => 2.0 * self.half[1].high,
                Field::Angle => self.angle,
                Field::Vertex(k, axis) => centre[axis].add(&self.corners[k][axis]).high,
            };
            // Adding zero turns −0 into 0.
            row[field.of(shape)] = store(number) + 0.0;
        }
    }
}
