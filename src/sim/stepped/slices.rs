//! How long a slice may be, so that nothing tunnels.
//!
//! A near pair allows a stride: the time in which it closes by a share of the smaller body. A pair
//! that cannot hit for longer than that allows the longer time, so a bullet crosses empty space in
//! one slice, and takes a short one to bounce.

use glam::DVec2;

use super::Bodies;
use super::pairs::{Other, Pairs, corner_speed};
use crate::geometry::{Aabb, Figure, nearest};
use crate::sim::flight::RelativeMotion;
use crate::sim::model::SolverBody;
use crate::sim::tolerances::{GRAZE, SLICE_TRAVEL, SLICE_TURN};

type Moving<'a> = (&'a Figure, &'a SolverBody);

/// The longest slice, up to `horizon`, that every pair allows.
pub(super) fn safe_time(pairs: &Pairs, bodies: &Bodies, horizon: f64, walls: Option<Aabb>) -> f64 {
    let body = |index: usize| (&bodies.figures[index], &bodies.dynamics[index]);
    let smallest =
        (0..bodies.figures.len()).map(|index| size(body(index))).fold(f64::INFINITY, f64::min);
    if pairs.speculative_distance < smallest * SLICE_TURN {
        return horizon;
    }
    pairs.list.iter().fold(horizon, |safe, pair| match (pair.parties(), walls) {
        ((a, Other::Body(b)), _) => safe.min(for_bodies(body(a), body(b), safe)),
        ((a, Other::Wall(side)), Some(walls)) => safe.min(for_wall(body(a), walls.sides()[side])),
        (_, None) => safe,
    })
}

/// A body that cannot move cannot tunnel, however thin it is.
fn size((figure, body): Moving) -> f64 {
    if body.moves() { figure.inner_radius() } else { f64::INFINITY }
}

fn turning_time((figure, body): Moving) -> f64 {
    if figure.is_round() { f64::INFINITY } else { SLICE_TURN / body.spin.abs() }
}

fn for_wall(moving @ (figure, body): Moving, (outward, place): (DVec2, f64)) -> f64 {
    let closing = outward.dot(body.velocity).max(0.0) + corner_speed(figure, body);
    let stride = (SLICE_TRAVEL * size(moving) / closing).min(turning_time(moving));
    stride.max(figure.gap_to_wall(outward, place) / closing)
}

fn for_bodies(a: Moving, b: Moving, enough: f64) -> f64 {
    let (size, velocity) = (size(a).min(size(b)), b.1.velocity - a.1.velocity);
    let corners = corner_speed(a.0, a.1) + corner_speed(b.0, b.1);
    let closing = velocity.length() + corners;
    let stride = (SLICE_TRAVEL * size / closing).min(turning_time(a)).min(turning_time(b));
    if stride >= enough {
        return stride;
    }
    let flight = RelativeMotion::straight(b.0.centre - a.0.centre, velocity, GRAZE * size);
    let span = a.0.outer_radius() + b.0.outer_radius();
    stride.max(if corners * enough < flight.slop {
        flight.between(a.0, b.0)
    } else if flight.offset.length() > span {
        flight.until_circle(span)
    } else {
        nearest(a.0, b.0).gap / closing
    })
}
