//! Where a pair touches, or is about to.
//!
//! [`contact`] is for shapes that touch now. [`manifold`] is for a solver that takes steps: it
//! gives a plane that the pair may not cross for a while. Taken where the shapes are now, that
//! plane would stop a body that is only going to pass by, and snag one on every seam of a tiled
//! floor. So it is taken where they will hit, or where they will be nearest.

mod boundaries;
mod boxes;
mod circles;
mod clip;
mod contact;
mod hulls;
mod joints;

use glam::DVec2;

use super::RelativeMotion;

use super::tolerances::CREEP;
use crate::geometry::{Core, Figure};
pub(crate) use boundaries::{ArenaCorner, boundary_contacts, boundary_manifolds};
pub(crate) use contact::{Contact, Join, contact, easiest_contact};
pub(crate) use hulls::manifold_above;
pub(crate) use joints::{Ground, Grounds};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ManifoldPoint {
    /// From each figure's position to the contact.
    pub arms: [DVec2; 2],
    /// The gap now, along the normal.
    pub gap: f64,
}

/// A normal and up to two points. With no points, the pair is passing by.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manifold {
    /// From the first figure to the second.
    pub normal: DVec2,
    pub points: [Option<ManifoldPoint>; 2],
    /// Whether the normal runs between two corners of the cores, and is not that of a side.
    pub between_corners: bool,
}

/// The manifold of a pair for the coming `duration` of a straight motion. The figures' own
/// positions play no part.
#[inline(always)]
pub(crate) fn manifold(
    first: &Figure,
    second: &Figure,
    motion: &RelativeMotion,
    duration: f64,
) -> Manifold {
    match (first.core(), second.core()) {
        (Core::Point, Core::Point) => {
            circles::of_circles([first.radius(), second.radius()], motion, duration)
        }
        (Core::Box(_), Core::Point) | (Core::Point, Core::Box(_)) => {
            circles::of_circle_and_box(first, second, motion, duration)
        }
        (Core::Box(_), Core::Box(_)) => boxes::of_boxes(first, second, motion, duration),
        (Core::Hull(_), _) | (_, Core::Hull(_)) => {
            manifold_above(first, second, motion, duration, &Grounds::default())
        }
    }
}

/// Whether a pair moves so little that looking ahead would only follow rounding.
#[inline(always)]
fn creeps(motion: &RelativeMotion, duration: f64) -> bool {
    motion.velocity.abs().max_element() * duration < motion.slop * CREEP
}

/// The ends of the core's side that faces a direction most squarely, from the figure's position.
/// For a point, both are that point.
#[inline]
fn facing_side(figure: &Figure, direction: DVec2) -> [DVec2; 2] {
    match figure.core() {
        Core::Point => [DVec2::ZERO; 2],
        Core::Box(size) => {
            let local = figure.to_local(direction);
            let (u, v) = (figure.axis() * (size.x * 0.5), figure.axis().perp() * (size.y * 0.5));
            let (middle, along) = if local.x.abs() > local.y.abs() {
                (u * local.x.signum(), v)
            } else {
                (v * local.y.signum(), u)
            };
            [middle - along, middle + along]
        }
        Core::Hull(_) => {
            let (corners, normals) = (figure.offsets(), figure.normals());
            let facing = |k: &usize| normals[*k].dot(direction);
            let side = (0..normals.len()).max_by(|a, b| facing(a).total_cmp(&facing(b)));
            side.map_or([corners[0]; 2], |k| [corners[k], corners[(k + 1) % corners.len()]])
        }
    }
}
