//! Who is in each cell of the broad phase's grids, kept up to date as bodies cross the lines.

use std::ops::Range;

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

    #[inline(always)]
    pub fn retain(&mut self, mut keep: impl FnMut(u32) -> bool) {
        let (bodies, mut kept) = (&mut self.bodies[..self.count], 0);
        for k in 0..bodies.len() {
            let body = bodies[k];
            bodies[kept] = body;
            kept += usize::from(keep(body));
        }
        self.count = kept;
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

    /// A slot's bodies, if it has few, mixed with stale ones. It serves only for fetching ahead.
    #[inline]
    pub fn hint(&self, slot: usize) -> &[u32; INLINE] {
        &self.slots[slot].bodies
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
