//! What the user may decide about a function, where the reader would otherwise infer it.

use std::fmt;
use std::str::FromStr;

use super::Language;
use crate::formula::row::MOST_VERTICES;
use crate::formula::{Form, Origin, Precision};
use crate::text::excerpt;

/// `None` leaves a choice to the reader.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Choices {
    /// How the numbers are stored where the text gives them no type.
    pub precision: Precision,
    /// What a rectangle's x and y are in the rows that the formula will be given.
    pub origin: Origin,
    /// What they are in the function.
    pub anchor: Option<Anchor>,
    /// Whether `top` is the least y.
    pub y_down: Option<bool>,
    pub language: Option<Language>,
    /// The function to test, when the text has several.
    pub entry: Option<String>,
    /// Whether a product and the sum that takes it round only once.
    pub fused: bool,
    pub forms: Option<[Form; 2]>,
    /// The vertices of a polygon that the function loops over; 0 for a default.
    pub vertices: [usize; 2],
    /// Meanings for names, by their paths as written.
    pub roles: Vec<(String, Role)>,
    /// Which of the function's tolerances ε takes the place of.
    pub tolerance: Option<usize>,
    pub hit_when: Option<Sense>,
}

/// What a function means by a rectangle's plain x and y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    Centre,
    /// The least x and the least y.
    Corner,
    /// The least x and the greatest y.
    UpperCorner,
    /// It has no plain x and y, but names that say what they are.
    MinMax,
}

impl Anchor {
    pub fn of(origin: Origin) -> Self {
        if origin == Origin::Centre { Self::Centre } else { Self::Corner }
    }

    /// The point by which a row gives the rectangles of a test with this anchor.
    pub fn origin(self) -> Origin {
        if self == Self::Centre { Origin::Centre } else { Origin::Corner }
    }
}

/// Which of the numbers that a function returns stand for a hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Positive,
    NotNegative,
    Negative,
    NotPositive,
    Finite,
    NonZero,
    /// A share of a step, which is 1 when nothing is in the way.
    BelowOne,
}

impl Sense {
    pub const ALL: [Self; 7] = [
        Self::Positive,
        Self::NotNegative,
        Self::Negative,
        Self::NotPositive,
        Self::Finite,
        Self::NonZero,
        Self::BelowOne,
    ];

    pub fn name(self) -> &'static str {
        [
            "above zero",
            "zero or more",
            "below zero",
            "zero or less",
            "finite",
            "not zero",
            "below one",
        ][self as usize]
    }
}

/// One number of a shape. An axis is 0 for x and 1 for y.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Measure {
    /// A plain x or y, which for a rectangle goes by its [`Anchor`].
    Position(usize),
    Centre(usize),
    Min(usize),
    Max(usize),
    Top,
    Bottom,
    Size(usize),
    Half(usize),
    Radius,
    Diameter,
    Radians,
    Degrees,
    /// A vertex and an axis.
    Vertex(usize, usize),
    /// Along an axis, the way from a segment's start to its end.
    Span(usize),
}

impl Measure {
    /// The axis along which it says where a whole shape is.
    pub fn axis_of_place(self) -> Option<usize> {
        match self {
            Self::Position(axis) | Self::Centre(axis) | Self::Min(axis) | Self::Max(axis) => {
                Some(axis)
            }
            Self::Top | Self::Bottom => Some(1),
            _ => None,
        }
    }

    pub fn all() -> impl Iterator<Item = Self> {
        let paired = [Self::Position, Self::Centre, Self::Min, Self::Max, Self::Size, Self::Half];
        let single =
            [Self::Top, Self::Bottom, Self::Radius, Self::Diameter, Self::Radians, Self::Degrees];
        let vertices = (0..MOST_VERTICES).flat_map(|k| [Self::Vertex(k, 0), Self::Vertex(k, 1)]);
        paired
            .into_iter()
            .flat_map(|measure| [measure(0), measure(1)])
            .chain(single)
            .chain(vertices)
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (axes, sizes) = (["x", "y"], ["width", "height"]);
        match *self {
            Self::Position(axis) => f.write_str(axes[axis]),
            Self::Centre(axis) => write!(f, "centre-{}", axes[axis]),
            Self::Min(axis) => write!(f, "min-{}", axes[axis]),
            Self::Max(axis) => write!(f, "max-{}", axes[axis]),
            Self::Top => f.write_str("top"),
            Self::Bottom => f.write_str("bottom"),
            Self::Size(axis) => f.write_str(sizes[axis]),
            Self::Half(axis) => write!(f, "half-{}", sizes[axis]),
            Self::Radius => f.write_str("radius"),
            Self::Diameter => f.write_str("diameter"),
            Self::Radians => f.write_str("radians"),
            Self::Degrees => f.write_str("degrees"),
            Self::Span(axis) => write!(f, "span-{}", axes[axis]),
            Self::Vertex(k, axis) => write!(f, "vertex{k}-{}", axes[axis]),
        }
    }
}

/// What a name in a function stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A number of shape 0 or 1.
    Shape(usize, Measure),
    Epsilon,
    /// An input that is no part of a shape.
    Extra,
    /// Always zero, as a z coordinate is.
    Zero,
    /// Always one, as a flag such as `active` or a scale is.
    One,
}

impl Role {
    pub fn all() -> impl Iterator<Item = Self> {
        let of = |shape| Measure::all().map(move |measure| Self::Shape(shape, measure));
        of(0).chain(of(1)).chain([Self::Epsilon, Self::Extra, Self::Zero, Self::One])
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Shape(shape, measure) => write!(f, "{measure}{}", shape + 1),
            Self::Epsilon => f.write_str("eps"),
            Self::Extra => f.write_str("extra"),
            Self::Zero => f.write_str("zero"),
            Self::One => f.write_str("one"),
        }
    }
}

impl FromStr for Role {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::all().find(|role| role.to_string() == text.trim()).ok_or_else(|| {
            format!(
                "`{}` is not a role; write one such as x1, radius2, half-width1, min-y2, top1, \
                 vertex0-x2, degrees1, eps, extra, zero or one",
                excerpt(text)
            )
        })
    }
}
