//! The four relations, and the one function that decides between them.

use std::cell::LazyCell;
use std::fmt;

use super::Outline;
use super::length::Length;
use crate::geometry::number::{Bounded, Number, Rational, Scalar};
use crate::geometry::{Boundary, Figure, GeometryError};

/// How two closed shapes relate, from the weakest relation to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// The gap is above ε.
    #[default]
    Separate,
    /// The outlines meet to within ε, from the outside or from the inside.
    Touching,
    /// Each shape has a part inside the other and a part outside.
    Overlapping,
    /// One shape lies inside the other, more than ε from its outline.
    Contained,
}

impl Relation {
    pub(crate) const ALL: [Self; 4] =
        [Self::Separate, Self::Touching, Self::Overlapping, Self::Contained];

    pub(crate) fn name(self) -> &'static str {
        ["separate", "touching", "overlapping", "contained"][self as usize]
    }
}

impl fmt::Display for Relation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// Which shape of a pair is inside the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Inner {
    /// The first is inside the second.
    First,
    /// The second is inside the first.
    Second,
    /// They coincide to within ε.
    Both,
}

impl Inner {
    pub(crate) fn name(self) -> &'static str {
        ["1", "2", "both"][self as usize]
    }
}

/// The answer for one pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Classification {
    /// The relation.
    pub relation: Relation,
    /// The shape inside, when one is contained or touches from the inside.
    pub inner: Option<Inner>,
}

impl Classification {
    pub(crate) const SEPARATE: Self = Self { relation: Relation::Separate, inner: None };

    /// The table of relations, read from its first line down. `reaches` gives the first shape's
    /// reach out of the second and then the second's, or `None` if they are not known.
    #[inline]
    pub(crate) fn of(gap: Band, reaches: impl FnOnce() -> Option<[Band; 2]>) -> Option<Self> {
        let (relation, inner) = match gap {
            Band::Above => (Relation::Separate, None),
            Band::Within => (Relation::Touching, None),
            Band::Below => match reaches()? {
                [Band::Below, _] => (Relation::Contained, Some(Inner::First)),
                [_, Band::Below] => (Relation::Contained, Some(Inner::Second)),
                [Band::Within, Band::Within] => (Relation::Touching, Some(Inner::Both)),
                [Band::Within, Band::Above] => (Relation::Touching, Some(Inner::First)),
                [Band::Above, Band::Within] => (Relation::Touching, Some(Inner::Second)),
                [Band::Above, Band::Above] => (Relation::Overlapping, None),
            },
        };
        Some(Self { relation, inner })
    }
}

/// Where a length lies against the closed band from −ε to ε.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Band {
    Below,
    Within,
    Above,
}

impl Band {
    /// `None` when the arithmetic cannot tell.
    #[inline]
    fn of<N: Number>(length: &Length<N>, epsilon: &N) -> Option<Self> {
        Some(if length.compare(epsilon)?.is_gt() {
            Self::Above
        } else if length.compare(&epsilon.neg())?.is_lt() {
            Self::Below
        } else {
            Self::Within
        })
    }
}

/// The tolerance ε: how near two outlines must be to count as touching. The default is 1e-4.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Epsilon(f64);

impl Epsilon {
    /// Only a gap of exactly zero touches.
    pub const ZERO: Self = Self(0.0);

    /// Refuses a negative or non-finite value.
    pub fn new(value: f64) -> Result<Self, GeometryError> {
        if value.is_finite() && value >= 0.0 {
            Ok(Self(value))
        } else {
            Err(GeometryError::Epsilon(value))
        }
    }

    /// The tolerance as a length.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl Default for Epsilon {
    fn default() -> Self {
        Self(1e-4)
    }
}

/// The squared distance of two positions is certainly above the squared sum of two radii and ε when
/// it is computed to be above `sum² · CLEAR_FACTOR + CLEAR_FLOOR`. The left side has a relative
/// error of at most 4u and the right of 7u, with u = 2⁻⁵³; the floor covers underflow. A left side
/// that overflows is truly above any finite right side, and an infinite right side passes nothing.
pub(in crate::geometry) const CLEAR_FACTOR: f64 = 1.0 + 8.0 * f64::EPSILON;
pub(in crate::geometry) const CLEAR_FLOOR: f64 = 1e-300;

/// Classifies a pair as exact arithmetic on its stored numbers would.
#[inline]
pub fn relate(first: &Figure, second: &Figure, epsilon: Epsilon) -> Classification {
    let sum = first.outer_radius() + second.outer_radius() + epsilon.0;
    if first.position().distance_squared(second.position()) > sum * sum * CLEAR_FACTOR + CLEAR_FLOOR
    {
        return Classification::SEPARATE;
    }
    relate_near(first, second, epsilon)
}

/// [`relate`] without its quick way out for distant pairs.
pub(in crate::geometry) fn relate_near(
    first: &Figure,
    second: &Figure,
    epsilon: Epsilon,
) -> Classification {
    fn operands<N: Scalar>(pair: [&Figure; 2], epsilon: Epsilon) -> (Outline<N>, Outline<N>, N) {
        (Outline::of(pair[0]), Outline::of(pair[1]), N::of(epsilon.0))
    }
    let (a, b, rough) = &operands::<Bounded>([first, second], epsilon);
    let exact = LazyCell::new(|| Box::new(operands::<Rational>([first, second], epsilon)));
    // Only the measure that floats leave open is worked out exactly.
    classify(|measure| {
        a.band(b, measure, rough).unwrap_or_else(|| {
            let (a, b, epsilon) = &**exact;
            a.band(b, measure, epsilon).expect(DECIDED)
        })
    })
}

/// One of the three lengths that decide a relation.
#[derive(Clone, Copy)]
enum Measure {
    Gap,
    ReachOfFirst,
    ReachOfSecond,
}

#[inline]
fn classify(band: impl Fn(Measure) -> Band) -> Classification {
    let reaches = || Some([Measure::ReachOfFirst, Measure::ReachOfSecond].map(&band));
    Classification::of(band(Measure::Gap), reaches).expect(DECIDED)
}

/// The exact relation of a figure to a boundary's solid. Where the figure is in the solid, the gap
/// is minus the depth of its deepest point.
pub(crate) fn relate_to_boundary(
    figure: &Figure,
    boundary: &Boundary,
    epsilon: Epsilon,
) -> Relation {
    Outline::of(figure)
        .classify_boundary(boundary, &Bounded::of(epsilon.0))
        .or_else(|| Outline::of(figure).classify_boundary(boundary, &Rational::of(epsilon.0)))
        .expect(DECIDED)
        .relation
}

const DECIDED: &str = "exact arithmetic knows every sign";

impl Outline<Rational> {
    pub fn relate(&self, other: &Self, epsilon: &Rational) -> Classification {
        classify(|measure| self.band(other, measure, epsilon).expect(DECIDED))
    }
}

impl<N: Scalar> Outline<N> {
    #[inline]
    fn band(&self, other: &Self, measure: Measure, epsilon: &N) -> Option<Band> {
        let length = match measure {
            Measure::Gap => self.gap_up_to(other, Some(epsilon)),
            Measure::ReachOfFirst => self.reach_up_to(other, Some(epsilon)),
            Measure::ReachOfSecond => other.reach_up_to(self, Some(epsilon)),
        };
        Band::of(&length, epsilon)
    }

    /// A boundary has no end, so its own reach out of a figure is above any ε.
    fn classify_boundary(&self, boundary: &Boundary, epsilon: &N) -> Option<Classification> {
        let band = |length: Length<N>| Band::of(&length, epsilon);
        match boundary {
            Boundary::Wall(wall) => {
                let [gap, reach] = self.measure_wall(wall);
                Classification::of(band(gap)?, || Some([band(reach)?, Band::Above]))
            }
            // The solid is what a disc is not, so the gap and the reach trade places and signs.
            // No point is further from the solid than the disc's centre.
            Boundary::Arena(arena) => {
                let disc = Self::circle(arena.centre.to_array().map(N::of), N::of(arena.radius));
                Classification::of(band(self.reach(&disc).neg())?, || {
                    let at_centre = band(Length::plain(disc.radius.clone()))?;
                    Some([band(self.gap(&disc).neg())?.min(at_centre), Band::Above])
                })
            }
        }
    }
}
