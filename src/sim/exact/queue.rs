//! The queue of events: one for each body, taken in order of time and then of index.
//!
//! Most predictions are overtaken before they come due, so most are never queued. Each body's time
//! stands in a plain array. Now and then one pass over it picks out the times before a horizon and
//! sorts them, and only a prediction that falls before that horizon goes into a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8, mask32x8, u32x8};

use crate::geometry::extrema::lesser;
use crate::sim::model::Scratch;

/// The horizon is set so that about one body in this many has its event before it.
const SHARE: usize = 24;
/// So few events are quicker to sort by comparing them.
const FEW: usize = 100;
/// Blocks of eight times that are picked through between two checks for room in the list.
const BLOCKS_AT_ONCE: usize = 256;

/// They sort by time, and then by body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Entry {
    /// The bits of a time that is not negative sort as the time does.
    bits: u64,
    body: u32,
    /// For the radix sort. It rises as the time falls.
    key: u32,
}

pub enum Front {
    /// The time and the body of the next event. It stays until the body is given another time.
    Due(f64, usize),
    /// Look again. Each of the [upcoming](EventQueue::upcoming) events is one place nearer.
    MovedUp,
    /// Look again.
    Changed,
    /// Nothing will ever happen.
    Empty,
}

#[derive(Clone, Debug)]
pub struct EventQueue {
    due: Vec<f64>,
    /// Sorted from the latest to the earliest.
    soon: Vec<Entry>,
    spare: Scratch<Vec<Entry>>,
    picked: Scratch<Vec<u32>>,
    added: BinaryHeap<Reverse<Entry>>,
    horizon: f64,
    width: f64,
    taken: usize,
}

impl EventQueue {
    pub fn new(bodies: usize) -> Self {
        let due = vec![f64::INFINITY; bodies];
        Self {
            due,
            soon: Vec::new(),
            spare: Scratch::default(),
            picked: Scratch::default(),
            added: BinaryHeap::new(),
            horizon: 0.0,
            width: 1e-3,
            taken: 0,
        }
    }

    pub fn time_of(&self, body: usize) -> f64 {
        self.due[body]
    }

    #[inline]
    pub fn set(&mut self, body: usize, time: f64) {
        debug_assert!(time.is_sign_positive() && !time.is_nan(), "times are sorted by their bits");
        self.due[body] = time;
        if time < self.horizon {
            self.added.push(Reverse(Entry { bits: time.to_bits(), body: body as u32, key: 0 }));
        }
    }

    /// Looks at the earliest entry, and drops it if its body has been given another time.
    #[inline(always)]
    pub fn front(&mut self, level: Level) -> Front {
        let (soon, added) = (self.soon.last().copied(), self.added.peek().map(|entry| entry.0));
        let from_soon = soon.is_some_and(|soon| added.is_none_or(|added| soon <= added));
        let overgrown = self.added.len() > 2 * self.due.len() + 64;
        let Some(Entry { bits, body, .. }) =
            if from_soon { soon } else { added }.filter(|_| !overgrown)
        else {
            return self.move_horizon(level).map_or(Front::Empty, |()| Front::Changed);
        };
        if self.due[body as usize].to_bits() == bits {
            return Front::Due(f64::from_bits(bits), body as usize);
        }
        self.taken += 1;
        if from_soon {
            self.soon.pop();
            Front::MovedUp
        } else {
            self.added.pop();
            Front::Changed
        }
    }

    /// The bodies whose events are so many places down the queue, so that their data can be fetched
    /// early. The places are in rising order.
    #[inline(always)]
    pub fn upcoming<const N: usize>(&self, places: [usize; N]) -> Option<[usize; N]> {
        let last = self.soon.len().checked_sub(1).filter(|&last| last >= places[N - 1])?;
        Some(places.map(|place| self.soon[last - place].body as usize))
    }

    /// Where a body's time is kept.
    pub fn entry(&self, body: usize) -> &f64 {
        &self.due[body]
    }

    /// Returns `None` if nothing will ever happen.
    #[inline(never)]
    fn move_horizon(&mut self, level: Level) -> Option<()> {
        // In a busy world the next events follow straight on, and the earliest need not be sought.
        let is_busy = self.taken > FEW && self.soon.is_empty() && self.added.is_empty();
        let earliest = if is_busy { self.horizon } else { least(&self.due) };
        if earliest == f64::INFINITY {
            return None;
        }
        let wanted = (self.due.len() / SHARE + 16) as f64;
        let factor = (wanted / std::mem::take(&mut self.taken).max(1) as f64).clamp(0.25, 2.0);
        self.width = (self.width * factor).clamp(1e-200, 1e200);
        self.horizon = (earliest + self.width).next_up();
        self.added.clear();
        let count = dispatch!(level, simd => self.pick(simd));
        self.sort_picked(count, earliest);
        Some(())
    }

    /// Lists the bodies that are due before the horizon, and counts them.
    #[inline(always)]
    fn pick<S: Simd>(&mut self, simd: S) -> usize {
        let ((blocks, rest), picked) = (self.due.as_chunks::<8>(), &mut self.picked.0);
        let mut last = [f64::INFINITY; 8];
        last[..rest.len()].copy_from_slice(rest);
        let (mut bodies, mut count) = (u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]), 0);
        let horizon = f64x8::splat(simd, self.horizon);
        for part in blocks.chunks(BLOCKS_AT_ONCE).chain([&[last][..]]) {
            picked.resize(picked.len().max(count + 8 * part.len()), 0);
            let picked = &mut picked[..];
            for times in part {
                let early = f64x8::from_slice(simd, times).simd_lt(horizon).to_bitmask();
                let packed = bodies.compress(mask32x8::from_bitmask(simd, early));
                packed.store_slice(&mut picked[count..count + 8]);
                (bodies, count) = (bodies + 8, count + early.count_ones() as usize);
            }
        }
        count
    }

    /// A radix sort in two passes, on where each time falls between `earliest` and the horizon. The
    /// few that then tie are sorted by comparing them.
    fn sort_picked(&mut self, count: usize, earliest: f64) {
        let digit_bits = ((count + 1).ilog2() + 7) / 2;
        let (base, horizon) = (1_u32 << digit_bits, self.horizon);
        let scale = (f64::from(base * base) / (horizon - earliest)).min(f64::MAX);
        let entry = |&body: &u32| {
            let time = self.due[body as usize];
            let key = (((horizon - time) * scale) as u32).min(base * base - 1);
            Entry { bits: time.to_bits(), body, key }
        };
        self.soon.clear();
        self.soon.extend(self.picked.0[..count].iter().map(entry));
        if count <= FEW {
            return self.soon.sort_unstable_by_key(|&entry| Reverse(entry));
        }
        let digit =
            |entry: &Entry, pass: u32| (entry.key >> (pass * digit_bits) & (base - 1)) as usize;
        let mut starts = [0, 1].map(|_| vec![0_u32; base as usize]);
        for entry in &self.soon {
            starts[0][digit(entry, 0)] += 1;
            starts[1][digit(entry, 1)] += 1;
        }
        self.spare.0.resize(count, Entry::default());
        for (pass, starts) in (0..).zip(&mut starts) {
            starts.iter_mut().fold(0, |sum, start| sum + std::mem::replace(start, sum));
            let sorted = &mut self.spare.0[..];
            for entry in &self.soon {
                let next = &mut starts[digit(entry, pass)];
                (sorted[*next as usize], *next) = (*entry, *next + 1);
            }
            std::mem::swap(&mut self.soon, &mut self.spare.0);
        }
        for tied in self.soon.chunk_by_mut(|a, b| a.key == b.key).filter(|tied| tied.len() > 1) {
            tied.sort_unstable_by_key(|&entry| Reverse(entry));
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.due[..]) + (self.soon.len() + self.added.len()) * size_of::<Entry>()
    }
}

/// Eight running minima, so that no comparison waits for the one before.
fn least(times: &[f64]) -> f64 {
    let ((chunks, rest), mut lanes) = (times.as_chunks::<8>(), [f64::INFINITY; 8]);
    for chunk in chunks {
        lanes = std::array::from_fn(|lane| lesser(lanes[lane], chunk[lane]));
    }
    lanes.iter().chain(rest).copied().fold(f64::INFINITY, lesser)
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn peek(queue: &mut EventQueue) -> Option<(f64, usize)> {
        match queue.front(Level::new()) {
            Front::Due(time, body) => Some((time, body)),
            Front::MovedUp | Front::Changed => peek(queue),
            Front::Empty => None,
        }
    }

    #[test]
    fn events_come_in_order_of_time_and_then_of_index() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for (start, spread) in [(0.0, 1.0), (0.0, 1e-300), (1e9, 1e-5), (1.0, 0.0), (0.0, 1e200)] {
            let time = |k| start + spread * if k % 3 == 0 { 0.5 } else { rng.random::<f64>() };
            let mut events: Vec<(f64, usize)> = (0..9_000).map(time).zip(0..).collect();
            let mut queue = EventQueue::new(events.len());
            events.iter().for_each(|&(time, body)| queue.set(body, time));
            events.sort_by(|a, b| a.partial_cmp(b).unwrap());
            for event in events {
                assert_eq!(peek(&mut queue), Some(event));
                queue.set(event.1, f64::INFINITY);
            }
            assert_eq!(peek(&mut queue), None);
        }
    }
}
