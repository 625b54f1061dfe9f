//! The queue of events: one for each body, taken in order of time and then of index.
//!
//! Most predictions are overtaken before they come due, so most are never queued. Each body's time
//! stands in a plain array. Now and then one pass over it picks out the times before a horizon and
//! sorts them, and only a prediction that falls before that horizon goes into a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::geometry::extrema::lesser;
use crate::sim::model::Scratch;

/// The horizon is set so that about one body in this many has its event before it.
const SHARE: usize = 12;
/// So few events are quicker to sort by comparing them.
const FEW: usize = 100;

/// A time and a body. The bits of a time that is not negative sort as the time does.
type Entry = (u64, u32);

#[derive(Clone, Debug)]
pub struct EventQueue {
    due: Vec<f64>,
    /// Sorted from the latest to the earliest.
    soon: Vec<Entry>,
    spare: Scratch<Vec<Entry>>,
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
            added: BinaryHeap::new(),
            horizon: 0.0,
            width: 1e-3,
            taken: 0,
        }
    }

    /// Forgets every event, for a short run from time zero to `end`.
    pub fn restart(&mut self, end: f64) {
        self.due.fill(f64::INFINITY);
        self.soon.clear();
        self.added.clear();
        self.horizon = end.next_up();
    }

    pub fn time_of(&self, body: usize) -> f64 {
        self.due[body]
    }

    #[inline]
    pub fn set(&mut self, body: usize, time: f64) {
        debug_assert!(time.is_sign_positive() && !time.is_nan(), "times are sorted by their bits");
        self.due[body] = time;
        if time < self.horizon {
            self.added.push(Reverse((time.to_bits(), body as u32)));
        }
    }

    /// The next event. It stays until its body is given another time.
    #[inline]
    pub fn peek(&mut self) -> Option<(f64, usize)> {
        loop {
            let (soon, added) = (self.soon.last().copied(), self.added.peek().map(|entry| entry.0));
            let from_soon = soon.is_some_and(|soon| added.is_none_or(|added| soon <= added));
            let overgrown = self.added.len() > 2 * self.due.len() + 64;
            let Some((bits, body)) = if from_soon { soon } else { added }.filter(|_| !overgrown)
            else {
                self.move_horizon()?;
                continue;
            };
            if self.due[body as usize].to_bits() == bits {
                return Some((f64::from_bits(bits), body as usize));
            }
            self.taken += 1;
            if from_soon {
                self.soon.pop();
            } else {
                self.added.pop();
            }
        }
    }

    /// The bodies whose events are so many places down the queue, so that their data can be fetched
    /// early. The places are in rising order.
    #[inline(always)]
    pub fn upcoming<const N: usize>(&self, places: [usize; N]) -> Option<[usize; N]> {
        let last = self.soon.len().checked_sub(1).filter(|&last| last >= places[N - 1])?;
        Some(places.map(|place| self.soon[last - place].1 as usize))
    }

    /// Where a body's time is kept.
    pub fn entry(&self, body: usize) -> &f64 {
        &self.due[body]
    }

    /// Returns `None` if nothing will ever happen.
    fn move_horizon(&mut self) -> Option<()> {
        let earliest = least(&self.due);
        if earliest == f64::INFINITY {
            return None;
        }
        let wanted = (self.due.len() / SHARE + 16) as f64;
        let factor = (wanted / std::mem::take(&mut self.taken).max(1) as f64).clamp(0.25, 2.0);
        self.width = (self.width * factor).clamp(1e-200, 1e200);
        self.horizon = (earliest + self.width).next_up();

        self.added.clear();
        self.soon.clear();
        for (block, times) in self.due.chunks(64).enumerate() {
            let mut early = times
                .iter()
                .enumerate()
                .fold(0_u64, |bits, (k, &time)| bits | u64::from(time < self.horizon) << k);
            while early != 0 {
                let k = early.trailing_zeros() as usize;
                self.soon.push((times[k].to_bits(), (block * 64 + k) as u32));
                early &= early - 1;
            }
        }
        if self.soon.len() > FEW {
            self.sort_many(earliest);
        } else {
            self.soon.sort_unstable_by_key(|&entry| Reverse(entry));
        }
        Some(())
    }

    /// A radix sort in two passes, on where each time falls between `earliest` and the horizon. The
    /// few that then tie are sorted by comparing them.
    fn sort_many(&mut self, earliest: f64) {
        let digit_bits = (self.soon.len().ilog2() + 7) / 2;
        let (base, horizon) = (1_usize << digit_bits, self.horizon);
        let scale = ((base * base) as f64 / (horizon - earliest)).min(f64::MAX);
        let key = |entry: &Entry| {
            (((horizon - f64::from_bits(entry.0)) * scale) as u32 as usize).min(base * base - 1)
        };
        let digit = |key: usize, pass: u32| key >> (pass * digit_bits) & (base - 1);
        let mut starts = [vec![0_u32; base + 1], vec![0; base + 1]];
        for key in self.soon.iter().map(key) {
            starts[0][digit(key, 0) + 1] += 1;
            starts[1][digit(key, 1) + 1] += 1;
        }
        self.spare.0.resize(self.soon.len(), (0, 0));
        for (pass, starts) in (0..).zip(&mut starts) {
            (1..base).for_each(|k| starts[k] += starts[k - 1]);
            for entry in &self.soon {
                let next = &mut starts[digit(key(entry), pass)];
                (self.spare.0[*next as usize], *next) = (*entry, *next + 1);
            }
            std::mem::swap(&mut self.soon, &mut self.spare.0);
        }
        for tied in self.soon.chunk_by_mut(|a, b| key(a) == key(b)).filter(|tied| tied.len() > 1) {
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
                assert_eq!(queue.peek(), Some(event));
                queue.set(event.1, f64::INFINITY);
            }
            assert_eq!(queue.peek(), None);
        }
    }
}
