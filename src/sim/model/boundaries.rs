//! The walls and the arena of a world, as one numbered list of boundaries.

use glam::DVec2;

use super::Settings;
use crate::geometry::{Aabb, Arena, Boundary, Figure, nearest_to_boundary};
use crate::sim::tolerances::{CONFINING_OVERSHOOT, CONFINING_PUSHES, EXACT_PUSHES, slop};

/// Boundaries 0 to 3 are the walls, in the order of [`Aabb::walls`], and the arena is the last.
pub(in crate::sim) const BOUNDARIES: u8 = 5;

/// The largest length that goes into a gap to this boundary, beyond those of the body itself.
#[inline]
pub(in crate::sim) fn boundary_scale(boundary: &Boundary) -> f64 {
    match boundary {
        Boundary::Wall(_) => 0.0,
        Boundary::Arena(arena) => arena.centre.abs().max_element() + arena.radius,
    }
}

impl Settings {
    #[inline]
    pub(in crate::sim) fn boundary(&self, number: u8) -> Option<Boundary> {
        if number == BOUNDARIES - 1 {
            return self.arena.map(Boundary::Arena);
        }
        self.walls.map(|walls| Boundary::Wall(walls.walls()[usize::from(number)]))
    }

    pub(crate) fn boundaries(&self) -> impl Iterator<Item = Boundary> + '_ {
        (0..BOUNDARIES).filter_map(|number| self.boundary(number))
    }

    /// Whether a box is clear of every boundary.
    #[inline]
    pub(in crate::sim) fn encloses(&self, bounds: &Aabb) -> bool {
        self.walls.is_none_or(|walls| walls.holds(bounds))
            && self.arena.is_none_or(|arena| arena_holds(&arena, bounds))
    }

    /// The boundaries that a box reaches into, with their numbers.
    #[inline]
    pub(in crate::sim) fn boundaries_meeting(
        &self,
        bounds: &Aabb,
    ) -> impl Iterator<Item = (u8, Boundary)> + use<'_> {
        let walls = self.walls.unwrap_or(Aabb::EVERYWHERE);
        let (below, above) = (bounds.min.cmplt(walls.min), bounds.max.cmpgt(walls.max));
        let arena = self.arena.is_some_and(|arena| !arena_holds(&arena, bounds));
        let meets = [below.x, below.y, above.x, above.y, arena];
        let numbers = (0..BOUNDARIES).filter(move |&number| meets[usize::from(number)]);
        numbers.filter_map(|number| Some((number, self.boundary(number)?)))
    }

    /// The box round the space that the walls and the arena leave free. If they leave none, it is
    /// the box round both.
    pub(crate) fn enclosure(&self) -> Option<Aabb> {
        self.walls.into_iter().chain(self.arena.map(|arena| arena.bounds())).reduce(|a, b| {
            let both = a.intersection(b);
            if both.min.cmplt(both.max).all() { both } else { a.union(b) }
        })
    }

    /// A position, near its own, at which a figure is inside the walls and the arena. One that is
    /// too large is centred, so a caller who needs to know that it fits must measure it there.
    pub(in crate::sim) fn confine(&self, figure: &Figure) -> DVec2 {
        let extents = figure.extents();
        let inside_walls =
            |position| self.walls.map_or(position, |walls| walls.confine(&extents, position));
        let mut position = inside_walls(figure.position());
        let Some(arena) = self.arena else { return position };

        // Pushing one corner in may push another out, so the deepest is pushed until none is.
        let boundary = Boundary::Arena(arena);
        let deepest = |position: DVec2| nearest_to_boundary(&figure.at(position), &boundary);
        for push in 0..CONFINING_PUSHES {
            let near = deepest(position);
            if near.gap >= -slop(boundary_scale(&boundary), 0.0) / 4.0 {
                return position;
            }
            let factor = if push < EXACT_PUSHES { 1.0 } else { CONFINING_OVERSHOOT };
            position = inside_walls(position + near.normal * (near.gap * factor));
        }
        let centred = inside_walls(arena.centre - extents.centre());
        if deepest(centred).gap >= deepest(position).gap { centred } else { position }
    }
}

#[inline]
fn arena_holds(arena: &Arena, bounds: &Aabb) -> bool {
    let furthest = (arena.centre - bounds.min).max(bounds.max - arena.centre);
    furthest.length_squared() < arena.radius * arena.radius
}
