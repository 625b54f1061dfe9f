//! Where a figure touches a wall or the arena. The boundary is the second of the pair.
//!
//! A wall has one normal. The arena curves round a figure, and can touch each corner of its core
//! with a different one.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::Contact;
use super::edge::facing_side;
use super::feature::{Axis, Feature, Manifold};
use crate::geometry::query::nearest_to_boundary;
use crate::geometry::{Boundary, Core, Figure, MAX_VERTICES, unit};

/// Each place where a figure may touch a boundary now, however wide the gap.
pub(crate) fn boundary_contacts(
    figure: &Figure,
    boundary: &Boundary,
) -> ArrayVec<Contact, MAX_VERTICES> {
    let Boundary::Arena(arena) = boundary else {
        return ArrayVec::from_iter([Contact::from(nearest_to_boundary(figure, boundary))]);
    };
    // The distance from the centre at which a corner, with its radius, touches the wall.
    let room = arena.radius - figure.radius();
    let contact = |offset: DVec2| {
        let place = figure.position() - arena.centre + offset;
        let normal = unit(place);
        Contact {
            gap: room - place.length(),
            point: figure.position() + offset + normal * figure.radius(),
            normal,
            corner: None,
            curvature: if room > 0.0 { room.recip() } else { 0.0 },
        }
    };
    figure.offsets().into_iter().map(contact).collect()
}

/// Fills `found` with the ends of the side that faces a wall, or with every corner in the arena.
pub(crate) fn boundary_manifold(figure: &Figure, boundary: &Boundary, found: &mut Manifold) {
    let (corners, anchor, radius, axis) = match *boundary {
        Boundary::Wall(wall) => {
            let count = if matches!(figure.core(), Core::Point) { 1 } else { 2 };
            let ends = facing_side(figure, wall.normal).into_iter().take(count).collect();
            (ends, wall.normal * wall.offset, 0.0, Axis::Side { owner: 1, normal: wall.normal })
        }
        Boundary::Arena(arena) => (figure.offsets(), arena.centre, -arena.radius, Axis::Arena),
    };
    found.clear();
    found.extend(corners.into_iter().map(|corner| Feature {
        anchors: [figure.to_local(corner), anchor],
        radii: [figure.radius(), radius],
        axis,
    }));
}
