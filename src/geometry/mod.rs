//! Circles and rectangles, and how two of them relate.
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
mod figure;
pub(crate) mod number;
mod outline;
mod proximity;
mod relation;
mod shape;

pub use batch::Batch;
pub use figure::Figure;
pub use proximity::{Proximity, proximity};
pub use relation::{Classification, Epsilon, Inner, Relation, relate};
pub use shape::{GeometryError, Shape};

pub(crate) use aabb::Aabb;
pub(crate) use figure::axis_of;
pub(crate) use outline::{Length, Outline};
pub(crate) use proximity::{gap, meeting_point, nearest, reach, separating_axes, support};
pub(crate) use relation::relate_to_walls;
pub(crate) use shape::Form;
