//! Where a figure touches a wall or the arena. The boundary is the second of the pair.
//!
//! A wall has one normal. The arena curves round a figure, and can touch each corner of its core
//! with a different one.

use arrayvec::ArrayVec;
use glam::DVec2;

use super::{Contact, Manifold, ManifoldPoint, facing_side};
use crate::geometry::query::{RelativeMotion, nearest_to_boundary};
use crate::geometry::{Arena, Boundary, Core, Figure, MAX_VERTICES, unit};

/// One corner of a core, inside the arena.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ArenaCorner {
    /// From the arena's centre to the corner.
    pub place: DVec2,
    /// The distance from the centre at which the corner, with its radius, touches the wall.
    pub room: f64,
}

impl ArenaCorner {
    /// For the corner that lies `offset` from a figure's `position`, and is rounded by `radius`.
    #[inline]
    pub fn new(arena: &Arena, position: DVec2, offset: DVec2, radius: f64) -> Self {
        Self { place: position - arena.centre + offset, room: arena.radius - radius }
    }

    #[inline]
    pub fn gap(&self) -> f64 {
        self.room - self.place.length()
    }

    /// The normal where the corner is nearest to the wall.
    #[inline]
    pub fn normal(&self) -> DVec2 {
        unit(self.place)
    }

    /// How far the wall has curved in from its tangent, at a distance `along` that tangent.
    pub fn sagitta(&self, along: f64) -> f64 {
        let square = (along * along).min(self.room * self.room);
        if self.room > 0.0 {
            square / (self.room + (self.room * self.room - square).sqrt())
        } else {
            0.0
        }
    }

    /// The normal where the corner hits the wall, if at this velocity it does so within `duration`.
    pub fn normal_of_hit(&self, velocity: DVec2, duration: f64) -> Option<DVec2> {
        let motion = RelativeMotion::straight(self.place, velocity, 0.0);
        let time = motion.time_out_of_circle(self.room);
        (time < duration).then(|| unit(motion.at(time)))
    }
}

/// Each place where a figure may touch a boundary now, however wide the gap.
pub(crate) fn boundary_contacts(
    figure: &Figure,
    boundary: &Boundary,
) -> ArrayVec<Contact, MAX_VERTICES> {
    let Boundary::Arena(arena) = boundary else {
        return ArrayVec::from_iter([Contact::from(nearest_to_boundary(figure, boundary))]);
    };
    let contact = |offset: DVec2| {
        let corner = ArenaCorner::new(arena, figure.position(), offset, figure.radius());
        let normal = corner.normal();
        Contact {
            gap: corner.gap(),
            point: figure.position() + offset + normal * figure.radius(),
            normal,
            corner: None,
            curvature: if corner.room > 0.0 { corner.room.recip() } else { 0.0 },
        }
    };
    figure.offsets().into_iter().map(contact).collect()
}

/// Calls `found` with the one manifold that a figure has with a wall, or with one for each corner
/// against the arena. Those hold only where the figure is now, since the wall curves.
#[inline]
pub(crate) fn boundary_manifolds(
    figure: &Figure,
    boundary: &Boundary,
    mut found: impl FnMut(Manifold),
) {
    match boundary {
        Boundary::Wall(wall) => {
            let normal = wall.normal;
            let clearance = wall.offset - normal.dot(figure.position());
            let point = |corner: DVec2| {
                let arm = corner + normal * figure.radius();
                Some(ManifoldPoint { arms: [arm, DVec2::ZERO], gap: clearance - normal.dot(arm) })
            };
            let [from, to] = facing_side(figure, normal);
            let second = if matches!(figure.core(), Core::Point) { None } else { point(to) };
            found(Manifold { normal, points: [point(from), second], between_corners: false });
        }
        Boundary::Arena(_) => {
            for Contact { gap, point, normal, .. } in boundary_contacts(figure, boundary) {
                let arms = [point - figure.position(), DVec2::ZERO];
                let points = [Some(ManifoldPoint { arms, gap }), None];
                found(Manifold { normal, points, between_corners: false });
            }
        }
    }
}
