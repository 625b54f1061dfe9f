//! How long a slice may be, so that nothing tunnels.
//!
//! A near pair allows a stride: the time in which it closes by a share of the smaller body. A pair
//! that cannot hit for longer than that allows the longer time, so a bullet crosses empty space in
//! one slice, and takes a short one to bounce.

use super::bodies::{Bodies, Delta, corner_speed};
use super::contact::Contact;
use super::pairs::{Other, Pairs};
use crate::geometry::query::{RelativeMotion, gap_to_boundary};
use crate::geometry::{Boundary, CompactFigure, nearest};
use crate::sim::model::{Settings, SolverBody, State};
use crate::sim::tolerances::{GRAZE, LEAST_ROOM, SLICE_TRAVEL, SLICE_TURN, pair_size};

/// What the contacts of a slice are found from.
pub(super) struct Slice<'a> {
    pub bodies: &'a Bodies,
    pub state: &'a State,
    pub length: f64,
    /// The contacts of the last slice.
    pub old: &'a [Contact],
    /// How far each body moved in the last slice, or nothing if no contacts are to be recycled.
    pub last_moves: &'a [Delta],
}

impl Slice<'_> {
    /// The motion of one body as another sees it, and the smaller inner radius.
    #[inline(always)]
    pub fn motion_of(&self, a: usize, b: usize) -> (RelativeMotion, f64) {
        let Bodies { figures, dynamics, .. } = self.bodies;
        let size = pair_size(figures[a].inner_radius(), figures[b].inner_radius());
        let (offset, velocity) = (
            figures[b].position - figures[a].position,
            dynamics[b].velocity - dynamics[a].velocity,
        );
        (RelativeMotion::straight(offset, velocity, GRAZE * size), size)
    }
}

type Moving<'a> = (&'a CompactFigure, &'a SolverBody);

/// The longest slice, up to `horizon`, that every pair allows.
pub(super) fn safe_time(pairs: &Pairs, bodies: &Bodies, horizon: f64, settings: &Settings) -> f64 {
    let body = |index: usize| (&bodies.figures[index], &bodies.dynamics[index]);
    let smallest =
        (0..bodies.figures.len()).map(|index| size(body(index))).fold(f64::INFINITY, f64::min);
    if pairs.speculative_distance < smallest * SLICE_TURN {
        return horizon;
    }
    pairs.list.iter().fold(horizon, |safe, pair| match pair.parties() {
        (a, Other::Body(b)) => safe.min(for_bodies(body(a), body(b), safe)),
        (a, Other::Boundary(number)) => settings
            .boundary(number)
            .map_or(safe, |boundary| safe.min(for_boundary(body(a), &boundary))),
    })
}

/// A body that cannot move cannot tunnel, however thin it is.
fn size((figure, body): Moving) -> f64 {
    if body.moves() { figure.inner_radius() } else { f64::INFINITY }
}

fn turning_time((figure, body): Moving) -> f64 {
    if figure.circle_radius().is_some() { f64::INFINITY } else { SLICE_TURN / body.spin.abs() }
}

fn for_boundary(moving @ (figure, body): Moving, boundary: &Boundary) -> f64 {
    let (speed, travel) = match boundary {
        Boundary::Wall(wall) => {
            (wall.normal.dot(body.velocity).max(0.0), SLICE_TRAVEL * size(moving))
        }
        // The wall curves toward a body whichever way it goes, and faster the less room it has.
        Boundary::Arena(arena) => {
            let room = (arena.radius - size(moving)).max(size(moving) * LEAST_ROOM);
            (body.velocity.length(), (SLICE_TRAVEL * size(moving)).min(SLICE_TURN * room))
        }
    };
    let closing = speed + corner_speed(figure, body);
    let stride = (travel / closing).min(turning_time(moving));
    stride.max(gap_to_boundary(&figure.expand(), boundary) / closing)
}

fn for_bodies(a: Moving, b: Moving, enough: f64) -> f64 {
    let (size, velocity) = (size(a).min(size(b)), b.1.velocity - a.1.velocity);
    let corners = corner_speed(a.0, a.1) + corner_speed(b.0, b.1);
    let closing = velocity.length() + corners;
    let stride = (SLICE_TRAVEL * size / closing).min(turning_time(a)).min(turning_time(b));
    if stride >= enough {
        return stride;
    }
    let motion = RelativeMotion::straight(b.0.position - a.0.position, velocity, GRAZE * size);
    let span = a.0.outer_radius() + b.0.outer_radius();
    stride.max(if corners * enough < motion.slop {
        motion.time_of_impact(&a.0.expand(), &b.0.expand())
    } else if motion.offset.length() > span {
        motion.time_to_circle(span)
    } else {
        nearest(&a.0.expand(), &b.0.expand()).gap / closing
    })
}
