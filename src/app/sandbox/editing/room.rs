//! Finding a clear place, inside the walls, for bodies that are pasted or duplicated.

use glam::DVec2;

use crate::app::sandbox::numbers::{rounded_to, tidy_sum};
use crate::geometry::{Aabb, Figure, Relation, ShapeKind, relate, relate_to_boundary};
use crate::sim::broad::HierarchicalGrid;
use crate::sim::{Body, Kind, Settings};

/// How many of its own widths away a group may land.
const REACH: i32 = 8;
/// The pitch of the places that are tried, as a share of the group's size.
const PITCH: f64 = 1.125;
/// A share of a segment's size. Two segments that are no further apart look like one.
const HIDDEN: f64 = 0.01;

#[derive(Clone, Copy)]
pub enum Landing {
    /// Where the text says, if that is in view and clear.
    AsTyped,
    Beside,
    At(DVec2),
}

/// Whether two segments share a stretch. They then only touch, but one hides the other.
fn lies_along(first: &Figure, second: &Figure) -> bool {
    let ends = |figure: &Figure| match figure.shape().kind() {
        ShapeKind::Segment { ends } => {
            Some(ends.map(|end| figure.position() + figure.to_world(end)))
        }
        _ => None,
    };
    let (Some(own), Some(others)) = (ends(first), ends(second)) else { return false };
    let near = first.outer_radius().min(second.outer_radius()) * HIDDEN;
    let is_on_both = |&end: &DVec2| first.distance_to(end).max(second.distance_to(end)) <= near;
    let shared: Vec<DVec2> = own.into_iter().chain(others).filter(is_on_both).collect();
    shared.iter().any(|end| end.distance(shared[0]) > 4.0 * near)
}

/// Moves the bodies as one to the nearest clear place, and says whether there was one.
pub fn find_room(
    bodies: Vec<Body>,
    (existing, settings): (&[Body], &Settings),
    view: Aabb,
    landing: Landing,
    is_abandoned: &dyn Fn() -> bool,
) -> (Vec<Body>, bool) {
    let bounds = bodies.iter().map(|body| body.figure().bounds(0.0)).reduce(Aabb::union);
    let Some(bounds) = bounds else { return (bodies, true) };
    // A thin ramp steps aside by more than its thickness.
    let pitch = bounds.size().max(DVec2::splat(bounds.size().max_element() / 5.0)) * PITCH;
    let tidy = |shift: DVec2| {
        DVec2::from(shift.to_array().map(|x| rounded_to(x, pitch.min_element() / 20.0)))
    };
    let wanted = match landing {
        Landing::At(point) => tidy(point - bounds.centre()),
        Landing::AsTyped if !bounds.meets(&view) => tidy(view.centre() - bounds.centre()),
        Landing::AsTyped | Landing::Beside => DVec2::ZERO,
    };
    let inside = settings.enclosure();
    let within_walls = |shift| inside.map_or(shift, |inside| inside.confine(&bounds, shift));

    let boxes: Vec<Aabb> = existing.iter().map(|body| body.figure().bounds(0.0)).collect();
    let grid = HierarchicalGrid::new(&boxes);
    let is_clear_of_walls = |figure: &Figure| {
        let relation = |boundary| relate_to_boundary(figure, &boundary, settings.epsilon);
        settings.boundaries().all(|boundary| relation(boundary) <= Relation::Touching)
    };
    let is_clear = |body: &Body, shift: DVec2| {
        let figure = body.figure().moved(shift);
        let is_in_the_way = |other: usize| {
            let (kind, other) = (existing[other].kind, existing[other].figure());
            let found = relate(&figure, &other, settings.epsilon);
            // A solid may lie in a sensor, but a sensor on its own original could not be seen.
            let passes = kind == Kind::Sensor && body.kind != Kind::Sensor;
            !passes
                && (found.relation > Relation::Touching
                    || found.inner.is_some()
                    || lies_along(&figure, &other))
        };
        !is_abandoned()
            && is_clear_of_walls(&figure)
            && !grid.meeting(&figure.bounds(figure.outer_radius() * HIDDEN)).any(is_in_the_way)
    };

    let mut steps: Vec<DVec2> = (-REACH..=REACH)
        .flat_map(|row| (-REACH..=REACH).map(move |column| DVec2::new(column.into(), row.into())))
        .map(|step| -step * pitch)
        .collect();
    // Among equals, the right comes before the left, and along before above.
    steps.sort_by(|a, b| a.length().total_cmp(&b.length()).then(a.y.abs().total_cmp(&b.y.abs())));
    let shifts: Vec<DVec2> =
        steps.into_iter().map(|step| within_walls(wanted + tidy(step))).collect();
    let in_view = |shift: &&DVec2| {
        view.holds(&Aabb::spanning(bounds.centre() + **shift, bounds.centre() + **shift))
    };
    let mut candidates =
        shifts.iter().filter(in_view).chain(shifts.iter().filter(|shift| !in_view(shift)));
    let clear = candidates.find(|&&shift| bodies.iter().all(|body| is_clear(body, shift))).copied();

    let smallest = bodies.iter().map(|body| body.figure().outer_radius()).fold(f64::MAX, f64::min);
    let shift = clear
        .unwrap_or_else(|| within_walls(wanted + DVec2::X * rounded_to(smallest, smallest / 10.0)));
    let moved = bodies.into_iter().map(|body| {
        let position = tidy_sum(body.position(), shift);
        body.at(position)
    });
    (moved.collect(), clear.is_some())
}
