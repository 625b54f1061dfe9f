//! The method of beginners' tutorials, with its faults kept.
//!
//! It moves everything, and then looks for overlaps. So it sees a hit up to a step late, leaves
//! the overlap in place, misses whatever a body jumps over, and pushes rectangles along the line
//! of their centres rather than off their sides.

use glam::DVec2;

use super::broad::Sweep;
use super::impulse::{Mover, bounce};
use super::state::State;
use super::world::Span;
use super::{Impact, Party, Watch};
use crate::geometry::{Classification, Epsilon, Relation, nearest, relate};

/// Takes one step, and returns a rough count of the work.
pub(super) fn step(state: &mut State, span: Span, watch: &mut dyn Watch) -> u64 {
    let movers: Vec<usize> = (0..state.bodies.len()).filter(|&index| state.moves(index)).collect();
    for &index in &movers {
        let motion = &mut state.motions[index];
        motion.velocity += state.settings.gravity * span.length;
        motion.position += motion.velocity * span.length;
    }

    let solids = state.solids();
    let figures: Vec<_> = solids.iter().map(|&index| state.figure(index as usize)).collect();
    let mut pairs =
        Sweep::new(&figures.iter().map(|figure| figure.bounds(0.0)).collect::<Vec<_>>()).pairs();
    pairs.sort_unstable();
    for &(a, b) in &pairs {
        let (first, second) = (&figures[a as usize], &figures[b as usize]);
        if overlap(relate(first, second, Epsilon::ZERO)) {
            let normal = (second.centre - first.centre).try_normalize().unwrap_or(DVec2::X);
            let (a, b) = (solids[a as usize] as usize, solids[b as usize] as usize);
            hit(state, (a, Party::Body(b)), (nearest(first, second).on_first, normal), span, watch);
        }
    }

    for &index in &movers {
        let figure = state.figure(index);
        for (outward, place) in state.settings.walls.into_iter().flat_map(|walls| walls.sides()) {
            let clearance = place - outward.dot(figure.centre);
            if clearance < figure.extent_along(outward) {
                hit(
                    state,
                    (index, Party::Wall),
                    (figure.centre + outward * clearance, outward),
                    span,
                    watch,
                );
            }
        }
    }
    (1 + state.bodies.len() + pairs.len()) as u64
}

fn overlap(found: Classification) -> bool {
    found.relation > Relation::Touching || found.inner.is_some()
}

/// Applies j = −(1 + e)·vn / (1/m₁ + 1/m₂), unless the pair is separating.
fn hit(
    state: &mut State,
    (first, second): (usize, Party),
    (point, normal): (DVec2, DVec2),
    span: Span,
    watch: &mut dyn Watch,
) {
    let before =
        [state.mover(first), second.index().map_or(Mover::default(), |index| state.mover(index))];
    let speed = normal.dot(before[1].velocity - before[0].velocity);
    if speed >= 0.0 {
        return;
    }
    let (restitution, mut after) = (state.restitution(first, second.index()), before);
    let impulse = bounce(&mut after, normal, restitution);
    for ((index, mover), sign) in
        [Some(first), second.index()].into_iter().zip(after).zip([1.0, -1.0])
    {
        match index.filter(|_| mover.moves()) {
            Some(index) => state.motions[index].velocity = mover.velocity,
            None => state.ledger.walls += normal * (impulse * sign),
        }
    }
    state.ledger.impact(restitution, impulse, speed);
    state.collisions += 1;
    let (time, moment) = (span.end, span.end);
    watch.impact(&Impact {
        time,
        moment,
        point,
        normal,
        impulse,
        restitution,
        ..Impact::of(first, second, before, after)
    });
}
