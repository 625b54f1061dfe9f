//! What an action or a control can set: in the world, in a body or in the lab.

use crate::sim::{BodyProperty, WorldProperty};

/// Something that an action or a control can set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Property {
    World(WorldProperty),
    Body(BodyProperty),
    /// Of the gas. Setting it scales every particle's velocity.
    Temperature,
    /// Of a body. Setting it makes a rigid body soft.
    Stiffness,
    Lab(LabProperty),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LabProperty {
    Precision,
    Epsilon,
    /// Both coordinates of the first shape. Setting it carries the pair.
    Offset,
    /// That of the first shape. Setting it scales the pair.
    Radius,
    /// The first shape's place along an axis, and its velocity in a swept test.
    Place(usize),
    Velocity(usize),
}

impl LabProperty {
    pub(super) const NAMED: [(Self, &str); 8] = [
        (Self::Precision, "precision"),
        (Self::Epsilon, "epsilon"),
        (Self::Offset, "offset"),
        (Self::Radius, "radius"),
        (Self::Place(0), "x"),
        (Self::Place(1), "y"),
        (Self::Velocity(0), "vx"),
        (Self::Velocity(1), "vy"),
    ];
}
