//! Undo and redo. Each entry is the world as it stood, its time included.

use std::collections::VecDeque;
use std::sync::Arc;

use crate::sim::World;

/// The oldest entries are dropped beyond this many bytes, though never the last few.
const BOUND: usize = 256 << 20;
const ALWAYS_KEPT: usize = 3;

struct Entry {
    world: World,
    revision: u64,
    bytes: usize,
}

#[derive(Default)]
pub struct UndoStack {
    past: VecDeque<Entry>,
    future: VecDeque<Entry>,
    /// Names the present state of the edits.
    pub revision: u64,
    revisions_made: u64,
    /// The drag or slider that made the last entry. Its further edits share that entry.
    gesture: Option<egui::Id>,
}

impl UndoStack {
    pub fn continues(&self, gesture: Option<egui::Id>) -> bool {
        gesture.is_some() && gesture == self.gesture
    }

    pub fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Notes that an edit was made. `before` is the world before it, unless it continues a gesture.
    pub fn edited(&mut self, before: Option<World>, gesture: Option<egui::Id>) {
        if let Some(world) = before {
            self.remember(world);
        }
        self.future.clear();
        self.revisions_made += 1;
        (self.revision, self.gesture) = (self.revisions_made, gesture);
    }

    /// Keeps a world to come back to, without counting as an edit.
    pub fn remember(&mut self, world: World) {
        self.future.clear();
        self.gesture = None;
        push(&mut self.past, world, self.revision);
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// Swaps the present for the last world, or with `forward` for the next.
    pub fn step(&mut self, present: &World, forward: bool) -> Option<World> {
        let (from, to) = if forward {
            (&mut self.future, &mut self.past)
        } else {
            (&mut self.past, &mut self.future)
        };
        let entry = from.pop_back()?;
        push(to, present.snapshot(), self.revision);
        (self.revision, self.gesture) = (entry.revision, None);
        Some(entry.world)
    }
}

fn push(entries: &mut VecDeque<Entry>, world: World, revision: u64) {
    let shared = entries.back().is_some_and(|last| Arc::ptr_eq(last.world.cast(), world.cast()));
    let bytes = world.bytes() + if shared { 0 } else { world.cast_bytes() };
    entries.push_back(Entry { world, revision, bytes });
    while entries.len() > ALWAYS_KEPT
        && entries.iter().map(|entry| entry.bytes).sum::<usize>() > BOUND
    {
        entries.pop_front();
    }
}
