//! The values that a world accepts. Within them, no product in any solver overflows.

use std::ops::RangeInclusive;

use super::{Body, Settings};
use crate::geometry::{Aabb, Form};
use crate::text::{full, grouped};

pub(crate) const BODIES: usize = 2_000_000;
const NAME_CHARACTERS: usize = 1000;

type Range = RangeInclusive<f64>;
/// Coordinates, velocities, angles, spins and gravity.
const MAGNITUDE: Range = -1e30..=1e30;
pub(crate) const SIZE: Range = 1e-30..=1e30;
pub(crate) const SPEED: Range = 0.0..=1e30;
const MASS: Range = 1e-70..=1e70;
const RESTITUTION: Range = 0.0..=1.0;
const FRICTION: Range = 0.0..=1e6;
const DT: Range = 1e-9..=1e3;
pub(crate) const EPSILON: Range = 0.0..=1e30;
pub(crate) const TIME: Range = 0.0..=1e12;

/// A value that a world does not accept. The message names the field and what would do.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{field} {problem}")]
pub struct Invalid {
    pub(crate) field: &'static str,
    pub(crate) problem: String,
}

pub(crate) fn within(field: &'static str, values: &[f64], range: &Range) -> Result<(), Invalid> {
    let Some(&value) = values.iter().find(|value| !range.contains(value)) else { return Ok(()) };
    let (low, high) = (full(*range.start()), full(*range.end()));
    let kind = if *range.start() > 0.0 { "a number above zero" } else { "a finite number" };
    let problem = format!("must be {kind}, within the limits {low} to {high}, not {}", full(value));
    Err(Invalid { field, problem })
}

pub(crate) fn check_box(field: &'static str, area: &Aabb) -> Result<(), Invalid> {
    within(field, &area.to_array(), &MAGNITUDE)?;
    if area.min.cmplt(area.max).all() {
        return Ok(());
    }
    let problem = "must be [xmin, ymin, xmax, ymax], with each minimum below its maximum".into();
    Err(Invalid { field, problem })
}

pub(crate) fn check_count(count: usize) -> Result<(), Invalid> {
    if count <= BODIES {
        return Ok(());
    }
    Err(Invalid {
        field: "count",
        problem: format!("takes the scene past the limit of {} bodies", grouped(BODIES as u64)),
    })
}

pub(crate) fn check_body(body: &Body) -> Result<(), Invalid> {
    match body.shape.form() {
        Form::Circle(radius) => within("radius", &[radius], &SIZE)?,
        Form::Rect(size) => within("size", &size.to_array(), &SIZE)?,
    }
    within("position", &body.position().to_array(), &MAGNITUDE)?;
    within("velocity", &body.velocity().to_array(), &MAGNITUDE)?;
    within("angle", &[body.angle()], &MAGNITUDE)?;
    within("spin", &[body.spin()], &MAGNITUDE)?;
    within("mass", body.mass.as_slice(), &MASS)?;
    within("restitution", body.restitution.as_slice(), &RESTITUTION)?;
    within("friction", body.friction.as_slice(), &FRICTION)?;
    if body.name().is_some_and(|name| name.chars().nth(NAME_CHARACTERS).is_some()) {
        let problem =
            format!("is longer than the limit of {} characters", grouped(NAME_CHARACTERS as u64));
        return Err(Invalid { field: "name", problem });
    }
    Ok(())
}

pub(crate) fn check_settings(settings: &Settings) -> Result<(), Invalid> {
    within("epsilon", &[settings.epsilon.get()], &EPSILON)?;
    within("gravity", &settings.gravity.to_array(), &MAGNITUDE)?;
    within("restitution", &[settings.restitution], &RESTITUTION)?;
    within("friction", &[settings.friction], &FRICTION)?;
    within("dt", &[settings.dt], &DT)?;
    settings.walls.as_ref().map_or(Ok(()), |walls| check_box("walls", walls))
}
