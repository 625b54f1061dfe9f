//! The single numbers of a body or a world that panels and lessons set.

use super::{Body, Field, Invalid, Problem, Settings, limits};
use crate::geometry::{Epsilon, Shape, ShapeKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BodyProperty {
    X,
    Y,
    Vx,
    Vy,
    Mass,
    Angle,
    Spin,
    Radius,
    Width,
    Height,
}

impl BodyProperty {
    pub const NAMED: [(Self, &str); 10] = [
        (Self::X, "x"),
        (Self::Y, "y"),
        (Self::Vx, "vx"),
        (Self::Vy, "vy"),
        (Self::Mass, "mass"),
        (Self::Angle, "angle"),
        (Self::Spin, "spin"),
        (Self::Radius, "radius"),
        (Self::Width, "width"),
        (Self::Height, "height"),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorldProperty {
    Epsilon,
    Restitution,
    Friction,
    /// The downward part of gravity.
    Gravity,
    Dt,
}

impl WorldProperty {
    pub const NAMED: [(Self, &str); 5] = [
        (Self::Epsilon, "epsilon"),
        (Self::Restitution, "restitution"),
        (Self::Friction, "friction"),
        (Self::Gravity, "gravity"),
        (Self::Dt, "dt"),
    ];
}

impl Body {
    /// The body with one number changed. A size is checked here, since a shape cannot hold a bad
    /// one. The rest are checked when the body joins a world.
    pub(crate) fn with_property(self, property: BodyProperty, value: f64) -> Result<Self, Invalid> {
        let (position, velocity) = (self.position(), self.velocity());
        match property {
            BodyProperty::X => Ok(self.at(position.with_x(value))),
            BodyProperty::Y => Ok(self.at(position.with_y(value))),
            BodyProperty::Vx => Ok(self.with_velocity(velocity.with_x(value))),
            BodyProperty::Vy => Ok(self.with_velocity(velocity.with_y(value))),
            BodyProperty::Mass => Ok(self.with_mass(value)),
            BodyProperty::Angle => Ok(self.with_angle(value)),
            BodyProperty::Spin => Ok(self.with_spin(value)),
            BodyProperty::Radius => self.resized(Field::Radius, value),
            BodyProperty::Width => self.resized(Field::Width, value),
            BodyProperty::Height => self.resized(Field::Height, value),
        }
    }

    fn resized(self, field: Field, size: f64) -> Result<Self, Invalid> {
        let shape = match (field, self.shape().kind()) {
            (Field::Radius, ShapeKind::Circle { .. }) => Shape::circle(size),
            (Field::Radius, ShapeKind::Capsule { ends: [a, b], .. }) => Shape::capsule(a, b, size),
            (Field::Width, ShapeKind::Rect { size: old }) => Shape::rect(size, old.y),
            (Field::Height, ShapeKind::Rect { size: old }) => Shape::rect(old.x, size),
            _ => return Err(field.has(Problem::NotOfThisShape)),
        };
        limits::within(field, &[size], &limits::SIZE)?;
        Ok(self.with_shape(shape.expect("a size within the limits makes a shape")))
    }
}

impl Settings {
    /// The settings with one number changed. Only ε is checked here.
    pub(crate) fn with_property(
        self,
        property: WorldProperty,
        value: f64,
    ) -> Result<Self, Invalid> {
        Ok(match property {
            WorldProperty::Epsilon => {
                limits::within(Field::Epsilon, &[value], &limits::EPSILON)?;
                self.with_epsilon(Epsilon::new(value).expect("a value within the limits is an ε"))
            }
            WorldProperty::Restitution => self.with_restitution(value),
            WorldProperty::Friction => self.with_friction(value),
            // Subtracting from zero gives 0 for 0, where negating would give −0.
            WorldProperty::Gravity => self.with_gravity(self.gravity.with_y(0.0 - value)),
            WorldProperty::Dt => self.with_dt(value),
        })
    }
}
