//! How the processor is used: its vector instructions, and a second core for a large scene.
//!
//! The bodies are cut into two halves by their numbers, and each half's work touches nothing of the
//! other's. Whether and where they are cut depends on the scene alone. So the results are the same
//! bits whether the halves are worked on side by side or one after the other.

use fearless_simd::Level;

use super::second_core::SecondCore;

/// With fewer bodies, a second core gains about a tenth. That is not worth the seam between the halves,
/// across which a load passes more slowly.
const LARGE: usize = 12_000;

pub(super) struct Processor {
    pub level: Level,
    /// The first body of the second half. A small scene is all second half.
    pub middle: usize,
    second_core: Option<SecondCore>,
}

impl Processor {
    /// For one step of so many bodies.
    pub fn new(level: Level, bodies: usize, threads: usize) -> Self {
        let middle = if bodies < LARGE { 0 } else { bodies / 2 };
        let second_core = (middle > 0 && threads > 1).then(SecondCore::start).flatten();
        Self { level, middle, second_core }
    }

    pub fn has_second_core(&self) -> bool {
        self.second_core.is_some()
    }

    /// Works on each of two parts.
    pub fn each<Part: Send, Outcome: Send>(
        &mut self,
        parts: [Part; 2],
        work: impl Fn(Part) -> Outcome + Sync,
    ) -> [Outcome; 2] {
        let ([mut first, mut second], [mut one, mut other]) = (parts.map(Some), [None, None]);
        let work: &(dyn Fn(Part) -> Outcome + Sync) = &work;
        let mut do_first = || one = first.take().map(work);
        let mut do_second = || other = second.take().map(work);
        if let Some(core) = &mut self.second_core {
            core.run_both(&mut do_first, &mut do_second);
        } else {
            do_first();
            do_second();
        }
        [one, other].map(|outcome| outcome.expect("both parts have been worked on"))
    }

    /// Cuts some lists that have an item for each body, and works on each half. The work is also
    /// given the number of its first body.
    pub fn by_halves<Lists: Cut + Send, Outcome: Send>(
        &mut self,
        lists: Lists,
        work: impl Fn(usize, Lists) -> Outcome + Sync,
    ) -> [Outcome; 2] {
        let [first, second] = lists.cut(self.middle);
        self.each([(0, first), (self.middle, second)], |(start, lists)| work(start, lists))
    }
}

/// A list, or several, that can be cut in two.
pub(super) trait Cut: Sized {
    fn cut(self, place: usize) -> [Self; 2];
}

impl<T> Cut for &[T] {
    fn cut(self, place: usize) -> [Self; 2] {
        self.split_at(place.min(self.len())).into()
    }
}

impl<T> Cut for &mut [T] {
    fn cut(self, place: usize) -> [Self; 2] {
        self.split_at_mut(place.min(self.len())).into()
    }
}

impl<A: Cut, B: Cut> Cut for (A, B) {
    fn cut(self, place: usize) -> [Self; 2] {
        let ([a, later_a], [b, later_b]) = (self.0.cut(place), self.1.cut(place));
        [(a, b), (later_a, later_b)]
    }
}

impl<A: Cut, B: Cut, C: Cut> Cut for (A, B, C) {
    fn cut(self, place: usize) -> [Self; 2] {
        ((self.0, self.1), self.2).cut(place).map(|((a, b), c)| (a, b, c))
    }
}
