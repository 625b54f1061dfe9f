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

// FORWARD: until the solvers and the window use the whole of the new interface.
#![allow(dead_code, unused_imports)]

mod aabb;
mod batch;
mod boundary;
mod compact;
mod error;
mod figure;
mod hull;
mod measures;
pub(crate) mod number;
pub(crate) mod query;
mod rotation;
mod shape;

pub use batch::Batch;
pub use error::GeometryError;
pub use error::OutlineError;
pub use figure::Figure;
pub use hull::Polygon;
pub use query::{
    Classification, Epsilon, Hit, Inner, Proximity, Relation, proximity, relate, time_of_impact,
};
pub use shape::{MAX_VERTICES, Shape, ShapeKind};

pub(crate) use aabb::Aabb;
pub(crate) use boundary::Arena;
pub(crate) use boundary::{Boundary, HalfPlane};
pub(crate) use compact::{CompactFigure, CompactShape};
pub(crate) use hull::Hull;
pub(crate) use query::{
    Outline, SeparatingAxis, box_axes, furthest_reach, gap, meeting_point, nearest,
    nearest_to_boundary, reach, relate_to_boundary,
};
pub(crate) use rotation::{Angle, axis_of, unit};
pub(crate) use shape::{Core, Points};

// FORWARD: to `box_axes`. The name then goes to `query::separating_axes`, which takes any pair.
pub(crate) use query::box_axes as separating_axes;
// FORWARD: to `ShapeKind` or `Core`.
pub(crate) use shape::Form;

// FORWARD: to `Figure::support`.
pub(crate) fn support(figure: &Figure, direction: glam::DVec2) -> glam::DVec2 {
    figure.support(direction)
}

// FORWARD: to `relate_to_boundary`.
pub(crate) fn relate_to_walls(figure: &Figure, walls: &Aabb, epsilon: Epsilon) -> Relation {
    let relations =
        walls.walls().map(|it| relate_to_boundary(figure, &Boundary::Wall(it), epsilon));
    relations.into_iter().max().unwrap_or_default()
}
