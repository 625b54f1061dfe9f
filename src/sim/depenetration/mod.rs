//! Moving solid bodies out of each other by position alone, which adds no speed.

mod crowd;
mod push;
mod segments;
mod spread;
#[cfg(test)]
mod tests;
mod tolerances;

use super::broad::HierarchicalGrid;
use super::model::{Observer, State, WarningKind};
pub(super) use crowd::Outcome;
use crowd::{Crowd, Effort, move_centroid};
pub(super) use push::push;
use segments::Segments;
use spread::spread_the_buried;
use tolerances::{
    OVERFULL_WORK, OVERFULL_WORK_PER_BODY, PUSH_ROUNDS, ROUNDS, SETTLED_OVERLAP, WORK,
    WORK_PER_BODY,
};

/// Separates every overlapping pair, and brings bodies inside the walls and the arena. Once time has
/// run, the slight overlaps of lasting contact are left.
pub(super) fn depenetrate(state: &mut State, observer: &mut dyn Observer) -> Outcome {
    state.is_heaped = false;
    let (segments, resting) = (Segments::of(state, None), state.time > 0.0);
    let mut crowd = Crowd::new(state, &segments, if resting { SETTLED_OVERLAP } else { 0.0 });
    // This runs again after each move of the hand, so a long search would make dragging slow.
    let has_failed = resting && state.has_warned(WarningKind::NoRoom);
    let rounds = if state.held.is_some() || has_failed { PUSH_ROUNDS } else { ROUNDS };
    let outcome = separate(&mut crowd, rounds, &|| observer.is_abandoned());
    for (index, figure) in crowd.figures.into_iter().enumerate() {
        if let Some(shift) = move_centroid(state, index, figure.position) {
            observer.depenetrated(index, shift);
            state.warn(state.time, WarningKind::Depenetrated);
        }
    }
    if outcome == Outcome::GaveUp {
        state.warn(state.time, WarningKind::NoRoom);
        let bounds = |index: u32| state.centred_figure(index as usize).bounds(0.0);
        let boxes: Vec<_> = state.solids().into_iter().map(bounds).collect();
        if HierarchicalGrid::new(&boxes).sparse_pairs().is_none() {
            state.is_heaped = true;
            state.warn(state.time, WarningKind::Heaped);
        }
    }
    outcome
}

fn separate(crowd: &mut Crowd, rounds: usize, is_abandoned: &dyn Fn() -> bool) -> Outcome {
    let state = crowd.state;
    crowd.bring_inside((0..state.bodies.len()).filter(|&index| state.moves(index)));
    spread_the_buried(crowd, is_abandoned);
    let (base, each) = if state.is_overfull() {
        (OVERFULL_WORK, OVERFULL_WORK_PER_BODY)
    } else {
        (WORK, WORK_PER_BODY)
    };
    let work = base + each * crowd.solids.len();
    match crowd.settle(Effort { rounds, work, is_abandoned }) {
        Outcome::Separated if crowd.fits_boundaries() => Outcome::Separated,
        _ => Outcome::GaveUp,
    }
}
