//! Looking at the islands, which changes nothing in them.

use glam::DVec2;

use super::{Islands, TrackedIsland};
use crate::sim::model::{ContactEntry, Observer, Squash, State};
use crate::sim::stepped::{IslandBody, Load};

impl Islands {
    /// Writes every body's motion at a time to the world, with what the books have yet to be told.
    pub(super) fn show(&self, time: f64, state: &mut State, observer: &dyn Observer) {
        self.exact.show(time, state);
        let (weight, since) = self.resting;
        let mut entry =
            ContactEntry { momentum: -weight * (time - since), ..ContactEntry::default() };
        entry.sources.add(&self.exact.rubbed_until(time));
        let mut squashes = Vec::new();
        if self.exact.has_sticky_or_soft
            || !state.rig.mechanism.bursts.is_empty()
            || !state.rig.squashes.is_empty()
        {
            let resting = self.tracked().filter(|tracked| tracked.step.is_none());
            squashes.extend(resting.flat_map(|tracked| &tracked.island.squashes));
        }
        for &(_, number) in &self.due {
            let Some(TrackedIsland { island, step: Some(step) }) = &self.tracked[number as usize]
            else {
                continue;
            };
            if time - step.start <= 4.0 * f64::EPSILON * time {
                place(&island.bodies, state);
                squashes.extend(&island.squashes);
                continue;
            }
            let shorter = step.cut_short(island, time, state, observer);
            let outcome = shorter.as_ref().unwrap_or(&step.outcome);
            entry.add(&outcome.entry);
            place(&outcome.bodies, state);
            squashes.extend(&outcome.squashes);
        }
        squashes.sort_by_key(|squash: &Squash| squash.key);
        (state.ledger.pending, state.rig.squashes) = (entry, squashes);
    }

    /// A body's mean acceleration over the step that it is taking, unless it is in flight.
    pub fn acceleration(&self, index: usize) -> Option<DVec2> {
        let TrackedIsland { island, step } =
            self.tracked[self.exact.island_of(index)? as usize].as_ref()?;
        let (Some(step), slot) = (step, island.slot_of(index)? as usize) else {
            return Some(DVec2::ZERO);
        };
        let gained =
            step.outcome.bodies[slot].motion.velocity - island.bodies[slot].motion.velocity;
        Some(gained / step.outcome.length)
    }

    fn tracked(&self) -> impl Iterator<Item = &TrackedIsland> {
        self.tracked.iter().flatten()
    }

    /// What each lasting contact bears.
    pub fn loads(&self) -> impl Iterator<Item = &Load> {
        self.tracked().flat_map(|tracked| &tracked.island.loads)
    }

    /// Whether a body is moving in lasting contact.
    pub fn is_stepping(&self) -> bool {
        self.tracked().filter_map(|tracked| tracked.step.as_ref()).any(|step| step.outcome.slides)
    }

    pub fn takes_no_steps(&self) -> bool {
        self.due.is_empty()
    }

    /// How many bodies are at rest.
    pub fn resting_bodies(&self) -> usize {
        let resting = self.tracked().filter(|tracked| tracked.step.is_none());
        resting.map(|tracked| tracked.island.moving().count()).sum()
    }

    pub fn bytes(&self) -> usize {
        let bytes = |tracked: &TrackedIsland| {
            tracked.island.bytes() * if tracked.step.is_some() { 2 } else { 1 }
        };
        self.exact.bytes()
            + size_of_val(&self.tracked[..])
            + self.tracked().map(bytes).sum::<usize>()
    }
}

fn place(bodies: &[IslandBody], state: &mut State) {
    for IslandBody { index, figure, motion, .. } in bodies.iter().filter(|it| it.motion.moves()) {
        let position = figure.position - state.bodies[*index].centroid_offset(figure.angle());
        let shown = &mut state.motions[*index];
        let velocity: DVec2 = motion.velocity;
        (shown.position, shown.angle, shown.velocity) = (position, figure.angle(), velocity);
        if motion.inverse_inertia > 0.0 {
            shown.spin = motion.spin.to_degrees();
        }
    }
}
