//! The numbers of a pair of shapes, in the order in which a test is given them.
//!
//! | indices | hold |
//! | --- | --- |
//! | 0 to 5 | the first shape's x, y, radius, width, height, and angle in degrees |
//! | 6 to 11 | the same of the second |
//! | [`EPS`] | ε |
//! | [`vertex`] | each shape's vertices, in the world's coordinates and anticlockwise |
//! | from [`EXTRAS`] | whatever else the test reads, such as velocities |

pub(crate) const MOST_VERTICES: usize = 8;
pub(crate) const EPS: usize = 12;
pub(crate) const EXTRAS: usize = vertex(2, 0, 0);
/// The most extra inputs, which keeps a whole row within 64 numbers.
pub(crate) const MOST_EXTRAS: usize = 64 - EXTRAS;

pub(crate) const fn position(shape: usize, axis: usize) -> usize {
    6 * shape + axis
}

pub(crate) const fn radius(shape: usize) -> usize {
    6 * shape + 2
}

pub(crate) const fn size(shape: usize, axis: usize) -> usize {
    6 * shape + 3 + axis
}

pub(crate) const fn angle(shape: usize) -> usize {
    6 * shape + 5
}

pub(crate) const fn vertex(shape: usize, k: usize, axis: usize) -> usize {
    EPS + 1 + 2 * (MOST_VERTICES * shape + k) + axis
}

/// A kind of shape that a test can be about, with the numbers that the test is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Form {
    /// x and y.
    Point,
    /// x, y and the radius.
    #[default]
    Circle,
    /// x, y, the width and the height.
    Rect,
    /// As a rectangle, and then its angle in degrees.
    TurnedRect,
    /// x and y of each end.
    Segment,
    /// As a segment, and then the radius.
    Capsule,
    /// x and y of each vertex, anticlockwise.
    Polygon,
}

impl Form {
    pub(crate) const ALL: [Self; 7] = [
        Self::Point,
        Self::Circle,
        Self::Rect,
        Self::TurnedRect,
        Self::Segment,
        Self::Capsule,
        Self::Polygon,
    ];

    pub(crate) fn name(self) -> &'static str {
        ["point", "circle", "rect", "turned-rect", "segment", "capsule", "polygon"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let found =
            Self::ALL.into_iter().find(|form| form.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| format!("a shape is one of {}", Self::ALL.map(Self::name).join(", ")))
    }

    pub(crate) fn is_rect(self) -> bool {
        matches!(self, Self::Rect | Self::TurnedRect)
    }

    /// Whether the shape is given by its vertices rather than by a position.
    pub(crate) fn has_vertices(self) -> bool {
        matches!(self, Self::Segment | Self::Capsule | Self::Polygon)
    }
}

/// The point of a rectangle that a row's x and y give.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The centre.
    #[default]
    Centre,
    /// The least corner, before the rectangle is turned about its centre.
    Corner,
}
