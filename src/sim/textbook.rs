//! The method of beginners' tutorials, with its faults kept.
//!
//! It moves everything, and then looks for overlaps. So it sees a hit up to a step late, leaves
//! the overlap in place, misses whatever a body jumps over, and pushes rectangles along the line
//! of their centres rather than off their sides.

use glam::DVec2;

use super::broad::HierarchicalGrid;
use super::impact::bounce;
use super::model::{Encounter, Observer, Party, SolverBody, State, Step};
use crate::geometry::{Classification, Epsilon, Relation, nearest, relate};

/// Takes one step, and returns a rough count of the work.
pub(super) fn step(state: &mut State, step: Step, observer: &mut dyn Observer) -> u64 {
    let moving: Vec<usize> = (0..state.bodies.len()).filter(|&index| state.moves(index)).collect();
    for &index in &moving {
        let motion = &mut state.motions[index];
        motion.velocity += state.settings.gravity * step.length;
        motion.position += motion.velocity * step.length;
    }

    let solids = state.solids();
    let figures: Vec<_> = solids.iter().map(|&index| state.figure(index as usize)).collect();
    let mut pairs =
        HierarchicalGrid::new(&figures.iter().map(|figure| figure.bounds(0.0)).collect::<Vec<_>>())
            .pairs();
    pairs.sort_unstable();
    for &(a, b) in &pairs {
        let (first, second) = (&figures[a as usize], &figures[b as usize]);
        if overlap(relate(first, second, Epsilon::ZERO)) {
            let normal = (second.centre - first.centre).try_normalize().unwrap_or(DVec2::X);
            let (a, b) = (solids[a as usize] as usize, solids[b as usize] as usize);
            hit(
                state,
                (a, Party::Body(b)),
                (nearest(first, second).on_first, normal),
                step,
                observer,
            );
        }
    }

    for &index in &moving {
        let figure = state.figure(index);
        for (outward, place) in state.settings.walls.into_iter().flat_map(|walls| walls.sides()) {
            let clearance = place - outward.dot(figure.centre);
            if clearance < figure.extent_along(outward) {
                hit(
                    state,
                    (index, Party::Wall),
                    (figure.centre + outward * clearance, outward),
                    step,
                    observer,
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
    step: Step,
    observer: &mut dyn Observer,
) {
    let before = [
        state.solver_body(first),
        second.index().map_or(SolverBody::default(), |index| state.solver_body(index)),
    ];
    let speed = normal.dot(before[1].velocity - before[0].velocity);
    if speed >= 0.0 {
        return;
    }
    let response = bounce(before, normal, 1.0, state.restitution(first, second.index()));
    for (index, body) in [Some(first), second.index()].into_iter().zip(response.after) {
        if let Some(index) = index.filter(|_| body.moves()) {
            state.motions[index].velocity = body.velocity;
        }
    }
    let encounter = Encounter { time: step.end, moment: step.end, first, second, point };
    state.record_impact(encounter, &response, observer);
}
