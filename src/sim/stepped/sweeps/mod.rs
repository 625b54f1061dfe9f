//! The passes over the bundles: sequential impulses, in vector lanes.
//!
//! A lane with nothing to do gets an impulse of exactly zero. So it makes no difference to the result
//! whether a register is passed over, or how many lanes it has.

mod fetch;
mod impulses;
mod measuring;
mod rows;
mod solving;
mod warm_start;

use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::DVec2;

pub(super) use measuring::{FrictionWork, Sift, Widen};
pub(super) use solving::{FirstSweep, LaterSweep};
pub(super) use warm_start::WarmStart;

use super::bodies::Delta;
use super::bundle::{Bundle, Masks, Seconds};
use super::constraints::Constraints;
use super::lanes::{Lanes, Register};
use super::processor::{Cut, Processor};

/// How many bundles ahead a sweep asks for memory.
const AHEAD: usize = 3;

/// The velocities of the bodies, and their moves. A list that a pass does not use may be empty.
pub(super) type Lists<'a> = (&'a mut [Delta], &'a mut [Delta]);

/// The [`Lists`] of a section, and two sums that a pass may add to.
pub(super) struct Work<'a> {
    velocities: &'a mut [Delta],
    moved: &'a mut [Delta],
    sums: [Lanes; 2],
}

pub(super) trait Pass: Copy + Sync {
    /// Whether a bundle can be passed over.
    #[inline(always)]
    fn skips(self, masks: &Masks) -> bool {
        masks.used == 0
    }

    /// Asks for the parts of a coming bundle that a visit will read.
    fn fetch(self, bundle: &Bundle, seconds: Option<&Seconds>);

    /// Visits one register of a bundle. `seconds` is `None` if no lane has two contacts.
    fn visit<S: Simd>(
        self,
        work: &mut Work,
        register: Register<S>,
        bundle: &mut Bundle,
        seconds: Option<&mut Seconds>,
        masks: &mut Masks,
    );
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

/// A run of bundles.
type Section<'a> = (&'a mut [Bundle], &'a mut [Seconds], &'a mut [Masks]);

impl Constraints {
    /// Takes a pass over every bundle, and returns its sums.
    pub fn sweep(
        &mut self,
        processor: &mut Processor,
        direction: Direction,
        pass: impl Pass,
        (velocities, moved): Lists,
    ) -> DVec2 {
        let level = processor.level;
        let over = |section: Section, lists: Lists| dispatch!(level, simd => sweep_section(simd, section, direction, pass, lists));
        let all: Section = (&mut self.bundles, &mut self.seconds, &mut self.masks);
        let [first_half, second_half, end] = self.sections;
        if first_half == end {
            return over(all, (velocities, moved));
        }
        let [all, tail] = all.cut(end);
        let [all, second] = all.cut(second_half);
        let [head, first] = all.cut(first_half);
        let (before, after) =
            if direction == Direction::Forward { (head, tail) } else { (tail, head) };

        let sums = over(before, (velocities, moved));
        let [lower, upper] = (&mut *velocities, &mut *moved).cut(processor.middle);
        let parts = [(first, lower), (second, upper)];
        let [lower, upper] = processor.each(parts, |(section, lists)| over(section, lists));
        sums + lower + upper + over(after, (velocities, moved))
    }
}

#[inline(always)]
fn sweep_section<S: Simd>(
    simd: S,
    (bundles, seconds, masks): Section,
    direction: Direction,
    pass: impl Pass,
    (velocities, moved): Lists,
) -> DVec2 {
    let mut work = Work { velocities, moved, sums: Default::default() };
    let count = bundles.len();
    for place in 0..count {
        let (number, coming) = match direction {
            Direction::Forward => (place, place + AHEAD),
            Direction::Backward => (count - 1 - place, (count - 1 - place).wrapping_sub(AHEAD)),
        };
        if masks.get(coming).is_some_and(|masks| !pass.skips(masks)) {
            pass.fetch(&bundles[coming], seconds.get(coming));
        }
        let (bundle, masks) = (&mut bundles[number], &mut masks[number]);
        if pass.skips(masks) {
            continue;
        }
        for register in 0..Register::<S>::COUNT {
            let seconds = (masks.has_second != 0).then(|| &mut seconds[number]);
            pass.visit(&mut work, Register::new(simd, register), bundle, seconds, masks);
        }
    }
    DVec2::from(work.sums.map(|lanes| lanes.iter().sum()))
}
