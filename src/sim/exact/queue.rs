//! The queue of events: one for each body, taken in order of time and then of index.
//!
//! Most predictions are overtaken before they come due, so most are never queued. Each body's time
//! stands in a plain array. Now and then one pass over it picks out the times before a horizon and
//! sorts them, and only a prediction that falls before that horizon goes into a heap.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The horizon is set so that about one body in this many has its event before it.
const SHARE: usize = 12;

/// A time and a body. The bits of a time that is not negative sort as the time does.
type Entry = (u64, u32);

#[derive(Clone, Debug)]
pub struct EventQueue {
    due: Vec<f64>,
    /// Sorted from the latest to the earliest.
    soon: Vec<Entry>,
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

    /// A body whose event is a few places down the queue, so that its data can be fetched early.
    #[inline]
    pub fn upcoming(&self, places: usize) -> Option<usize> {
        self.soon.iter().rev().nth(places).map(|&(_, body)| body as usize)
    }

    /// Where a body's time is kept.
    pub fn entry(&self, body: usize) -> &f64 {
        &self.due[body]
    }

    /// Returns `None` if nothing will ever happen.
    fn move_horizon(&mut self) -> Option<()> {
        let earliest = self
            .due
            .iter()
            .fold(f64::INFINITY, |least, &time| if time < least { time } else { least });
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
        self.soon.sort_unstable_by_key(|&(bits, body)| {
            Reverse(u128::from(bits) << 32 | u128::from(body))
        });
        Some(())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.due[..]) + (self.soon.len() + self.added.len()) * size_of::<Entry>()
    }
}
