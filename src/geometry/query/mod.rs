//! The questions that are asked of a pair. Each is answered in one place, for every shape.
//!
//! | file | question | arithmetic |
//! | --- | --- | --- |
//! | `relation` | separate, touching, overlapping or contained? | exact |
//! | `distance` | how wide is the gap, and how far does one reach out of the other? | exact |
//! | `nearest` | at which points, and along which normal? | floats |
//! | `axes` | which directions could part them? | floats |
//!
//! The exact questions are put to an [`Outline`], and measured as a `Length`.

mod axes;
mod distance;
mod length;
mod nearest;
mod outline;
mod relation;
#[cfg(test)]
mod tests;

pub use nearest::{Proximity, proximity};
pub use relation::{Classification, Epsilon, Inner, Relation, relate};

pub(crate) use axes::separating_axes;
pub(crate) use axes::{SeparatingAxis, box_axes};
pub(crate) use distance::{gap, reach};
pub(crate) use nearest::{furthest_reach, meeting_point, nearest, nearest_to_boundary};
pub(crate) use outline::Outline;
pub(crate) use relation::{Band, relate_to_boundary};

pub(super) use nearest::toward;
pub(super) use relation::{CLEAR_FACTOR, CLEAR_FLOOR, relate_near};
