//! Who is in each cell of the broad phase's grids, kept up to date as bodies cross the lines.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::sim::prefetch::fetch_at;

/// One less than a power of two, so that it also serves as a mask.
const INLINE: usize = 3;

/// Up to [`INLINE`] bodies. With more, `bodies[0]` is the index of a crowd that lists them all.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    bodies: [u32; INLINE],
    count: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Cells {
    slots: Vec<Slot>,
    crowds: Vec<Vec<u32>>,
    unused_crowds: Vec<u32>,
}

/// A list of bodies that is filled without a branch for each.
#[derive(Debug, Default)]
pub struct Neighbours {
    bodies: Vec<u32>,
    count: usize,
}

impl Neighbours {
    pub fn clear(&mut self) {
        self.count = 0;
    }

    pub fn as_slice(&self) -> &[u32] {
        &self.bodies[..self.count]
    }

    pub fn as_mut_slice(&mut self) -> &mut [u32] {
        &mut self.bodies[..self.count]
    }

    /// The list, and after it `N` of a `filler`.
    #[inline(always)]
    pub fn padded<const N: usize>(&mut self, filler: u32) -> &mut [u32] {
        self.make_room(N);
        self.bodies[self.count..][..N].fill(filler);
        &mut self.bodies[..self.count + N]
    }

    #[inline(always)]
    pub fn truncate(&mut self, count: usize) {
        self.count = count;
    }

    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if self.bodies.len() < self.count + more {
            self.bodies.resize(2 * (self.count + more), 0);
        }
    }
}

impl Cells {
    pub fn new(slots: usize) -> Self {
        Self { slots: vec![Slot::default(); slots], ..Self::default() }
    }

    pub fn insert(&mut self, slot: usize, body: u32) {
        let slot = &mut self.slots[slot];
        let count = slot.count as usize;
        if count == INLINE {
            let crowd = self.unused_crowds.pop().unwrap_or_else(|| {
                self.crowds.push(Vec::new());
                self.crowds.len() as u32 - 1
            });
            self.crowds[crowd as usize].extend(slot.bodies);
            slot.bodies[0] = crowd;
        }
        if count < INLINE {
            slot.bodies[count] = body;
        } else {
            self.crowds[slot.bodies[0] as usize].push(body);
        }
        slot.count += 1;
    }

    /// Removes a body that is in the slot.
    pub fn remove(&mut self, slot: usize, body: u32) {
        let slot = &mut self.slots[slot];
        slot.count -= 1;
        if (slot.count as usize) < INLINE {
            let last = slot.bodies[slot.count as usize];
            slot.bodies
                .iter_mut()
                .for_each(|other| *other = if *other == body { last } else { *other });
            return;
        }
        let crowd = &mut self.crowds[slot.bodies[0] as usize];
        crowd.retain(|&other| other != body);
        if let Ok(few) = crowd[..].try_into() {
            self.unused_crowds.push(slot.bodies[0]);
            slot.bodies = few;
            crowd.clear();
        }
    }

    /// Appends the bodies in a run of slots.
    #[inline(always)]
    pub fn gather(&self, run: Range<usize>, into: &mut Neighbours) {
        let slots = &self.slots[run];
        into.make_room(INLINE * slots.len());
        let mut filled = into.count;
        for slot in slots {
            let count = slot.count as usize;
            if count <= INLINE {
                into.bodies[filled..filled + INLINE].copy_from_slice(&slot.bodies);
            } else {
                into.make_room(filled + count + INLINE * slots.len());
                into.bodies[filled..filled + count]
                    .copy_from_slice(&self.crowds[slot.bodies[0] as usize]);
            }
            filled += count;
        }
        into.count = filled;
    }

    /// The same for three slots, in which there is seldom a crowd.
    #[inline(always)]
    pub fn gather_three(&self, first: usize, into: &mut Neighbours) {
        let slots: &[Slot; 3] =
            self.slots[first..].first_chunk().expect("a ring of cells surrounds the grid");
        if (slots[0].count | slots[1].count | slots[2].count) as usize > INLINE {
            return self.gather_crowds(first..first + 3, into);
        }
        into.make_room(4 * INLINE);
        let (room, mut filled) = (&mut into.bodies[into.count..][..4 * INLINE], 0);
        for slot in slots {
            room[filled..filled + INLINE].copy_from_slice(&slot.bodies);
            filled += slot.count as usize & INLINE;
        }
        into.count += filled;
    }

    #[cold]
    fn gather_crowds(&self, run: Range<usize>, into: &mut Neighbours) {
        self.gather(run, into);
    }

    #[inline(always)]
    pub fn fetch(&self, run: Range<usize>) {
        fetch_at(&self.slots, run.start);
        fetch_at(&self.slots, run.end - 1);
    }

    /// Visits most of the bodies in a run of slots, with `stand_in` for those that are not there. It
    /// serves only for fetching ahead.
    #[inline(always)]
    pub fn hint(&self, run: Range<usize>, stand_in: u32, visit: impl Fn(u32)) {
        for slot in self.slots.get(run).unwrap_or_default() {
            visit(select_unpredictable(slot.count > 0, slot.bodies[0], stand_in));
            visit(select_unpredictable(slot.count > 1, slot.bodies[1], stand_in));
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
            + self
                .crowds
                .iter()
                .map(|crowd| size_of_val(crowd) + size_of_val(&crowd[..]))
                .sum::<usize>()
    }
}
