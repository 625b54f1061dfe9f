//! Who is in each cell of the broad phase's grids, kept up to date as bodies cross the lines.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::sim::prefetch::fetch_at;

/// One less than a power of two, so that it also serves as a mask.
const INLINE: usize = 3;

/// Up to [`INLINE`] bodies. With more, `bodies[0]` is the index of a crowd that lists them all.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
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
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn sort(&mut self) {
        self.bodies[..self.count].sort_unstable();
    }

    #[inline(always)]
    pub fn retain(&mut self, keeps: impl Fn(usize) -> bool) {
        let (bodies, mut kept) = (&mut self.bodies[..self.count], 0);
        for place in 0..bodies.len() {
            let body = bodies[place];
            bodies[kept] = body;
            kept += usize::from(keeps(body as usize));
        }
        self.count = kept;
    }

    /// Puts `N` of a `filler` after the list, so that its last batch is whole.
    #[inline(always)]
    pub fn pad<const N: usize>(&mut self, filler: u32) {
        self.make_room(N);
        self.bodies[self.count..][..N].fill(filler);
    }

    #[inline(always)]
    pub fn batch<const N: usize>(&self, start: usize) -> &[u32; N] {
        self.bodies[start..].first_chunk().expect("the list is padded")
    }

    #[inline(always)]
    fn make_room(&mut self, more: usize) {
        if self.bodies.len() < self.count + more {
            self.grow(self.count + more);
        }
    }

    #[cold]
    fn grow(&mut self, count: usize) {
        self.bodies.resize(2 * count, 0);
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

    /// Lists the bodies in the nine slots around the `middle` one, all but one `body` that is in it.
    #[inline(always)]
    pub fn gather_around(&self, middle: usize, stride: usize, body: u32, into: &mut Neighbours) {
        into.clear();
        let block = &self.slots[middle - stride - 1..][..2 * stride + 3];
        let row = |number: usize| -> &[Slot; 3] {
            block[number * stride..].first_chunk().expect("a ring of cells surrounds the grid")
        };
        let ([a, b, c], [d, own, e], [f, g, h]) = (row(0), row(1), row(2));
        if [a, b, c, d, own, e, f, g, h].iter().fold(0, |all, slot| all | slot.count) as usize
            > INLINE
        {
            return self.gather_crowds(middle, stride, body, into);
        }
        into.make_room(9 * INLINE + 1);
        let (room, mut filled) = (&mut into.bodies[..9 * INLINE + 1], 0);
        let [first, second, third] = own.bodies;
        let rest = Slot {
            bodies: [
                select_unpredictable(first == body, second, first),
                select_unpredictable((first == body) | (second == body), third, second),
                0,
            ],
            count: own.count - 1,
        };
        for &Slot { bodies: [first, second, third], count } in [a, b, c, d, &rest, e, f, g, h] {
            // The count is copied too, and then overwritten, as four numbers are one move.
            room[filled..][..4].copy_from_slice(&[first, second, third, count]);
            filled += count as usize & INLINE;
        }
        into.count = filled;
    }

    #[inline(never)]
    fn gather_crowds(&self, middle: usize, stride: usize, body: u32, into: &mut Neighbours) {
        for centre in [middle - stride, middle, middle + stride] {
            self.gather(centre - 1..centre + 2, into);
        }
        if let Some(place) = into.as_slice().iter().position(|&other| other == body) {
            into.bodies.copy_within(place + 1..into.count, place);
            into.count -= 1;
        }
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
