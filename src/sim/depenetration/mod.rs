//! Moving solid bodies out of each other by position alone, which adds no speed.

mod assembly;
mod crowd;
mod push;
mod segments;
mod spread;
#[cfg(test)]
mod tests;
mod tolerances;

use glam::DVec2;

use super::broad::HierarchicalGrid;
use super::model::{Hold, Impact, Observer, State, WarningKind};
use assembly::assemble;
pub(super) use crowd::Outcome;
use crowd::{Crowd, Effort, move_centroid};
use push::push;
use segments::Segments;
use spread::spread_the_buried;
use tolerances::{
    JOINT_ROUNDS, OVERFULL_WORK, OVERFULL_WORK_PER_BODY, PUSH_ROUNDS, ROUNDS, SETTLED_OVERLAP,
    WORK, WORK_PER_BODY,
};

/// Separates every overlapping pair, and brings bodies inside the walls and the arena. Once time has
/// run, the slight overlaps of lasting contact are left.
pub(super) fn depenetrate(state: &mut State, observer: &mut dyn Observer) -> Outcome {
    state.is_heaped = false;
    // This runs again after each move of the hand, so a long search would make dragging slow.
    let has_failed = state.time > 0.0 && state.has_warned(WarningKind::NoRoom);
    let rounds = if state.held.is_some() || has_failed { PUSH_ROUNDS } else { ROUNDS };
    let Parting { outcome, has_moved, worst_joint } = part(state, rounds, observer);
    if has_moved {
        state.warn(state.time, WarningKind::Depenetrated);
    }
    worst_joint.into_iter().for_each(|joint| state.warn_of_joint(state.time, joint));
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

/// Moves the held body toward `to`, as far as its joints let it, and with it what they hold. A solid
/// one pushes others on the way, up to the hand's `velocity`.
pub(super) fn carry(state: &mut State, hold: Hold, to: DVec2, velocity: DVec2) {
    let before = state.rig.has_ties().then(|| state.motions.clone());
    match hold.solid {
        true => push(state, hold.index, to, velocity),
        false => state.motions[hold.index].position = to,
    }
    let Some(before) = before else { return };
    assemble(state, &before);
    if hold.solid && state.rig.partners(hold.index).next().is_some() {
        // The hand yields to whatever has stopped the bodies that it drags along.
        state.held = None;
        let _ = part(state, PUSH_ROUNDS, &mut |_: &Impact| {});
        state.held = Some(hold);
    }
}

struct Parting {
    outcome: Outcome,
    has_moved: bool,
    /// A joint that keeps pulling its bodies back into an overlap, or cannot be brought together.
    worst_joint: Option<usize>,
}

/// Parts the bodies and brings their joints together again, in turn, until both are done.
fn part(state: &mut State, rounds: usize, observer: &mut dyn Observer) -> Parting {
    let mut parting = Parting { outcome: Outcome::GaveUp, has_moved: false, worst_joint: None };
    let (segments, resting) = (Segments::of(state, None), state.time > 0.0);
    for _ in 0..JOINT_ROUNDS {
        let before = state.rig.has_ties().then(|| state.motions.clone());
        let mut crowd = Crowd::new(state, &segments, if resting { SETTLED_OVERLAP } else { 0.0 });
        parting.outcome = separate(&mut crowd, rounds, &|| observer.is_abandoned());
        for (index, figure) in crowd.figures.into_iter().enumerate() {
            if let Some(shift) = move_centroid(state, index, figure.position) {
                observer.depenetrated(index, shift);
                parting.has_moved = true;
            }
        }
        let Some(before) = before else { return parting };
        let assembly = assemble(state, &before);
        assembly.shifts.iter().for_each(|&(index, shift)| observer.depenetrated(index, shift));
        parting.worst_joint = assembly.worst_joint;
        if assembly.is_settled || parting.outcome == Outcome::GaveUp {
            return Parting {
                worst_joint: assembly.worst_joint.filter(|_| !assembly.holds),
                ..parting
            };
        }
    }
    Parting { outcome: Outcome::GaveUp, ..parting }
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
