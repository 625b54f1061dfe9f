//! Convex shapes, and how two of them relate.
//!
//! [`relate`] gives the answer that exact arithmetic gives, for every finite input. A float
//! calculation with a proven error bound goes first, and big integers settle what it leaves open.
//!
//! ```
//! use tangency::DVec2;
//! use tangency::geometry::{Epsilon, Figure, Relation, proximity, relate};
//!
//! let small = Figure::circle(DVec2::ZERO, 0.1)?;
//! let large = Figure::circle(DVec2::new(0.3, 0.0), 0.2)?;
//!
//! // Stored as f64, the two radii add up to a little more than the distance.
//! assert_eq!(relate(&small, &large, Epsilon::ZERO).relation, Relation::Overlapping);
//! assert_eq!(relate(&small, &large, Epsilon::new(1e-9)?).relation, Relation::Touching);
//! assert_eq!(proximity(&small, &large).gap, -2.7755575615628914e-17);
//! # Ok::<(), tangency::geometry::GeometryError>(())
//! ```

mod aabb;
mod batch;
mod boundary;
mod compact;
mod convex;
mod error;
pub(crate) mod extrema;
mod figure;
mod hull;
mod measures;
pub(crate) mod number;
mod points;
pub(crate) mod query;
mod rotation;
mod shape;

pub use batch::Batch;
pub use error::GeometryError;
pub use error::OutlineError;
pub use figure::Figure;
pub use hull::Polygon;
pub use points::MAX_VERTICES;
pub use query::{
    Classification, Epsilon, Hit, Inner, Proximity, Relation, proximity, relate, time_of_impact,
};
pub use shape::{Shape, ShapeKind};

pub(crate) use aabb::Aabb;
pub(crate) use boundary::Arena;
pub(crate) use boundary::{Boundary, HalfPlane};
pub(crate) use compact::{CompactFigure, CompactShape};
pub(crate) use convex::Convex;
pub(crate) use points::Points;
pub(crate) use query::{
    Outline, furthest_reach, gap, nearest, nearest_to_boundary, reach, relate_to_boundary,
    separating_axes,
};
pub(crate) use rotation::{Angle, axis_of, unit};
pub(crate) use shape::Core;
