//! The numbers that describe a pair, and where each stands in a row.

use crate::formula::row::{EPS, EXTRAS, MOST_EXTRAS, vertex};
use crate::geometry::{MAX_VERTICES, Shape, ShapeKind};

pub(crate) use crate::formula::Form as Kind;

/// One pair as a test is given it: the numbers of [`INPUTS`], then any extra inputs.
pub(crate) type Row = [f64; EXTRAS + MOST_EXTRAS];

pub(crate) const EMPTY_ROW: Row = [0.0; EXTRAS + MOST_EXTRAS];

/// What a formula can read: the fields of each shape, ε, and the vertices of each shape.
#[rustfmt::skip]
pub(crate) const INPUTS: [&str; EXTRAS] = [
    "x1", "y1", "r1", "w1", "h1", "angle1", "x2", "y2", "r2", "w2", "h2", "angle2", "eps",
    "ax1", "ay1", "bx1", "by1", "cx1", "cy1", "dx1", "dy1",
    "ex1", "ey1", "fx1", "fy1", "gx1", "gy1", "hx1", "hy1",
    "ax2", "ay2", "bx2", "by2", "cx2", "cy2", "dx2", "dy2",
    "ex2", "ey2", "fx2", "fy2", "gx2", "gy2", "hx2", "hy2",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    X,
    Y,
    Radius,
    Width,
    Height,
    Angle,
    /// A vertex's number and an axis. Vertices are in the world's coordinates.
    Vertex(usize, usize),
}

impl Field {
    /// The fields that are no vertex's.
    pub const ALL: [Self; 6] =
        [Self::X, Self::Y, Self::Radius, Self::Width, Self::Height, Self::Angle];

    /// This field of shape 0 or 1, as an index into [`INPUTS`].
    pub const fn of(self, shape: usize) -> usize {
        let place = match self {
            Self::X => 0,
            Self::Y => 1,
            Self::Radius => 2,
            Self::Width => 3,
            Self::Height => 4,
            Self::Angle => 5,
            Self::Vertex(k, axis) => return vertex(shape, k, axis),
        };
        Self::ALL.len() * shape + place
    }

    /// The shape and the field of an index into a row, unless it is ε or an extra input.
    pub fn at(input: usize) -> Option<(usize, Self)> {
        if input < EPS {
            return Some((input / Self::ALL.len(), Self::ALL[input % Self::ALL.len()]));
        }
        let place = input.checked_sub(vertex(0, 0, 0)).filter(|_| input < EXTRAS)?;
        Some((place / (2 * MAX_VERTICES), Self::Vertex(place / 2 % MAX_VERTICES, place % 2)))
    }

    pub fn is_size(self) -> bool {
        matches!(self, Self::Radius | Self::Width | Self::Height)
    }

    /// For a coordinate, the axis that it lies along.
    pub fn axis(self) -> Option<usize> {
        match self {
            Self::X => Some(0),
            Self::Y => Some(1),
            Self::Vertex(_, axis) => Some(axis),
            Self::Radius | Self::Width | Self::Height | Self::Angle => None,
        }
    }
}

impl Kind {
    pub(crate) fn of(shape: &Shape) -> Self {
        match shape.kind() {
            ShapeKind::Circle { .. } => Self::Circle,
            ShapeKind::Rect { .. } => Self::Rect,
            ShapeKind::Segment { .. } => Self::Segment,
            ShapeKind::Capsule { .. } => Self::Capsule,
            ShapeKind::Polygon(_) => Self::Polygon,
        }
    }

    /// The fields that come after any vertices.
    pub(crate) fn fields(self) -> &'static [Field] {
        use Field::{Angle, Height, Radius, Width, X, Y};
        match self {
            Self::Point => &[X, Y],
            Self::Circle => &[X, Y, Radius],
            Self::Rect => &[X, Y, Width, Height],
            Self::TurnedRect => &[X, Y, Width, Height, Angle],
            Self::Capsule => &[Radius],
            Self::Segment | Self::Polygon => &[],
        }
    }

    pub(crate) fn has_radius(self) -> bool {
        matches!(self, Self::Circle | Self::Capsule)
    }

    pub(crate) fn has_edges(self) -> bool {
        !matches!(self, Self::Point | Self::Circle)
    }

    /// Whether anything can lie inside it.
    pub(crate) fn has_area(self) -> bool {
        !matches!(self, Self::Point | Self::Segment)
    }

    /// Whether shape 0 or 1 is a circle or a rectangle, from which of its inputs are given.
    pub(crate) fn given(shape: usize, has: impl Fn(usize) -> bool) -> Result<Self, KindError> {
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

/// Why the numbers that are given for shape 0 or 1 make neither a circle nor a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub(crate) enum KindError {
    #[error("{} is missing; {}", INPUTS[field.of(*shape)], cure(*shape, *field))]
    Missing { shape: usize, field: Field },
    #[error("r{n} is given beside w{n} or h{n}; {}", cure(*shape, Field::Radius), n = shape + 1)]
    Both { shape: usize },
}

fn cure(shape: usize, missing: Field) -> String {
    let n = shape + 1;
    match missing {
        Field::Radius => format!("give r{n} for a circle, or w{n} and h{n} for a rectangle"),
        Field::Width | Field::Height => format!("a rectangle needs w{n} and h{n}"),
        Field::X | Field::Y | Field::Angle | Field::Vertex(..) => "it needs a number".into(),
    }
}
