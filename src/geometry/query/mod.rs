//! The questions that are asked of a pair. Each is answered in one place, for every shape.
//!
//! | file | question | arithmetic |
//! | --- | --- | --- |
//! | `relation` | separate, touching, overlapping or contained? | exact |
//! | `distance` | how wide is the gap, and how far does one reach out of the other? | exact |
//! | `nearest` | at which points, and along which normal? | floats |
//! | `axes` | which directions could part them? | floats |
//! | `cast` | when will they hit? | floats |
//! | `manifold` | where, and which way, will they push each other? | floats |
//!
//! The exact questions are put to an [`Outline`], and measured as a `Length`.

mod axes;
mod cast;
mod distance;
mod length;
mod manifold;
mod minkowski;
mod nearest;
mod outline;
mod relation;
#[cfg(test)]
mod tests;
pub(crate) mod tolerances;

pub use cast::{Hit, time_of_impact};
pub use nearest::{Proximity, proximity};
pub use relation::{Classification, Epsilon, Inner, Relation, relate};

pub(crate) use axes::{box_axes, separating_axes};

pub(crate) use cast::{Cast, Forecast, NEVER, RelativeMotion, time_to_fall};
pub(crate) use distance::{gap, reach};
pub(crate) use manifold::{
    Contact, Feature, Heading, Join, Manifold, ManifoldPoint, boundary_contacts, boundary_manifold,
    contact, manifold,
};
pub(crate) use nearest::{
    furthest_reach, gap_to_boundary, meeting_point, nearest, nearest_to_boundary,
};
pub(crate) use outline::Outline;
pub(crate) use relation::{Band, relate_to_boundary};

pub(super) use relation::{CLEAR_FACTOR, CLEAR_FLOOR, relate_near};
