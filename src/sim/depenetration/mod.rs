//! Moving solid bodies out of each other by position alone, which adds no speed.

mod crowd;
mod push;

use super::model::{Observer, State, WarningKind};
use super::segments::Segments;
use super::tolerances::{DEPENETRATION_ROUNDS, PUSH_ROUNDS, SETTLED_OVERLAP};
pub(super) use crowd::Outcome;
use crowd::{Crowd, move_centroid};
pub(super) use push::push;

/// Separates every overlapping pair, and brings bodies inside the walls and the arena. With
/// `resting`, the slight overlaps of a pile are left.
pub(super) fn depenetrate(
    state: &mut State,
    resting: bool,
    observer: &mut dyn Observer,
) -> Outcome {
    let segments = Segments::of(state, None);
    let mut crowd = Crowd::new(state, &segments, if resting { SETTLED_OVERLAP } else { 0.0 });
    // This runs again after each move of the hand, so a long search would make dragging slow.
    let has_failed = resting && state.has_warned(WarningKind::NoRoom);
    let rounds =
        if state.held.is_some() || has_failed { PUSH_ROUNDS } else { DEPENETRATION_ROUNDS };
    let outcome = match crowd.settle(rounds) {
        Outcome::Separated if crowd.fits_boundaries() => Outcome::Separated,
        _ => Outcome::GaveUp,
    };
    for (index, figure) in crowd.figures.into_iter().enumerate() {
        if let Some(shift) = move_centroid(state, index, figure.position) {
            observer.depenetrated(index, shift);
            state.warn(state.time, WarningKind::Depenetrated);
        }
    }
    if outcome == Outcome::GaveUp {
        state.warn(state.time, WarningKind::NoRoom);
    }
    outcome
}
