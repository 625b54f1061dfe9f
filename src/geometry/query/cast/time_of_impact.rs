//! The time of impact, as the library offers it.

use glam::DVec2;

use super::{NEVER, RelativeMotion};
use crate::geometry::query::minkowski::Difference;
use crate::geometry::query::tolerances::{ROUNDING, STANDOFF};
use crate::geometry::query::{meeting_point, nearest, proximity, relate};
use crate::geometry::{Convex, Epsilon, Figure, GeometryError, Relation};

/// Two to this power, and its reciprocal, are ordinary floats.
const LARGEST_EXPONENT: i32 = 1000;

/// When and where two moving figures first touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The time from now, in the units of the velocities.
    pub time: f64,
    /// Where they touch. Where two sides meet, it is midway along them.
    pub point: DVec2,
    /// The unit direction from the first figure to the second.
    pub normal: DVec2,
}

/// When two figures that move at steady velocities, without turning, first touch. `None` means
/// that they never do.
///
/// The time is solved for, not stepped to, so it is right to rounding at any speed and however thin
/// the figures are. Figures are closed, so a graze is a hit, and so is a miss by no more than
/// rounding. Figures that touch or overlap already hit at time 0, whichever way they are moving.
/// A velocity that is not finite is refused.
///
/// ```
/// use tangency::DVec2;
/// use tangency::geometry::{Figure, Shape, time_of_impact};
///
/// let bullet = Figure::circle(DVec2::ZERO, 0.5)?;
/// let plate = Shape::segment(DVec2::NEG_Y, DVec2::Y)?;
/// let plate = Figure::new(plate, DVec2::new(8.5, 0.0), 0.0)?;
///
/// let hit = time_of_impact(&bullet, DVec2::new(1000.0, 0.0), &plate, DVec2::ZERO)?.unwrap();
/// assert_eq!((hit.time, hit.point, hit.normal), (0.008, DVec2::new(8.5, 0.0), DVec2::X));
///
/// assert_eq!(time_of_impact(&bullet, DVec2::new(1000.0, 500.0), &plate, DVec2::ZERO)?, None);
/// # Ok::<(), tangency::geometry::GeometryError>(())
/// ```
pub fn time_of_impact(
    first: &Figure,
    first_velocity: DVec2,
    second: &Figure,
    second_velocity: DVec2,
) -> Result<Option<Hit>, GeometryError> {
    let mut speeds = [first_velocity, second_velocity].into_iter().flat_map(|v| v.to_array());
    if let Some(speed) = speeds.find(|speed| !speed.is_finite()) {
        return Err(GeometryError::Velocity(speed));
    }
    if relate(first, second, Epsilon::ZERO).relation != Relation::Separate {
        let near = proximity(first, second);
        return Ok(Some(Hit { time: 0.0, point: near.on_first, normal: near.normal }));
    }

    // Lengths and speeds are each scaled by a power of two, which changes no digit and keeps their
    // squares in range. Both are halved first, so that their differences cannot overflow.
    let half_offset = second.position() * 0.5 - first.position() * 0.5;
    let half_velocity = second_velocity * 0.5 - first_velocity * 0.5;
    if half_velocity == DVec2::ZERO {
        return Ok(None);
    }
    let reach = |figure: &Figure| figure.extents().max.max(-figure.extents().min);
    let length = exponent_of(half_offset.abs().max(reach(first)).max(reach(second)));
    let speed = exponent_of(half_velocity);
    let [a, b] = [first, second].map(|figure| {
        let shape = figure.shape().scaled(libm::scalbn(1.0, -length));
        Figure::placed(shape, DVec2::ZERO, figure.angle())
    });
    let offset = half_offset * libm::scalbn(2.0, -length);
    let motion = RelativeMotion::straight(offset, half_velocity * libm::scalbn(2.0, -speed), 0.0);

    let hit = first_touch(&motion, &a, &b).map(|hit| {
        let time = libm::scalbn(hit.time, length - speed);
        let point =
            first.position() + first_velocity * time + hit.point * libm::scalbn(1.0, length);
        Hit { time, point, ..hit }
    });
    Ok(hit)
}

fn exponent_of(vector: DVec2) -> i32 {
    libm::frexp(vector.abs().max_element()).1.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT)
}

/// The hit as the first figure sees it, from its own position.
fn first_touch(motion: &RelativeMotion, first: &Figure, second: &Figure) -> Option<Hit> {
    let difference = Difference::new(&Convex::of(first), &Convex::of(second));
    let radius = difference.radius;
    let size = motion.offset.length() + first.outer_radius() + second.outer_radius();
    let speed = motion.velocity.length();
    let heading = motion.velocity / speed;

    // The solvers' cast lets a graze pass, and a graze always begins at a corner.
    let graze = |corner: DVec2| {
        let to_corner = corner - motion.offset;
        let (ahead, miss) = (heading.dot(to_corner), heading.perp_dot(to_corner).abs());
        if ahead >= 0.0 && miss <= radius + size * ROUNDING { ahead / speed } else { NEVER }
    };
    let time =
        difference.corners().map(graze).fold(motion.cast_rounded(&difference).time, f64::min);
    (time < NEVER).then(|| {
        let there = motion.at(time);
        let standoff = (size * STANDOFF - radius).max(0.0).min(speed * time);
        let normal = nearest(first, &second.at(there - heading * standoff)).normal;
        Hit { time, point: meeting_point(first, &second.at(there), normal), normal }
    })
}
