//! Holds what a test gives back to the truth: a time of impact, a depth, a normal, a push, new velocities.
//!
//! These are judged for logic alone, so only on pairs that are well clear of any tie. Far from the
//! origin, a flaw counts only if the test has one in exact arithmetic too. Where a convention is open, such as which way a normal points, the test's
//! [`Conventions`] say which it keeps to.

mod contact;
mod conventions;
mod response;
mod usage;
mod words;

use glam::DVec2;

use super::code::Code;
use super::question::Question;
use super::reader::Meaning;
use super::subject::{Reply, Subject};
use contact::TrueContact;
pub(super) use contact::{EXCESS, SAME_NORMAL};
pub(crate) use conventions::Conventions;

/// What the test gives, beside the truth. Both are in the terms that are stated here, whatever its own are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Amount {
    /// A share of the [path](super::motion::Path).
    Time {
        given: f64,
        truth: f64,
    },
    Depth {
        given: f64,
        truth: f64,
    },
    /// From shape 1 to shape 2.
    Normal {
        given: DVec2,
        truth: DVec2,
    },
    /// The move of shape 1, less that of shape 2.
    Push {
        given: DVec2,
        truth: DVec2,
    },
    /// The truth is one right answer of many: that of an elastic hit.
    Velocities {
        before: [DVec2; 2],
        given: [DVec2; 2],
        truth: [DVec2; 2],
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flaw {
    /// A time, a depth or a normal is not the true one.
    Untrue,
    Deeper,
    Momentum,
    Energy,
    TooShort,
    TooLong,
    /// The shapes still approach.
    Approach,
    /// It acts on a pair that is parting, or that is apart.
    Parting,
    Apart,
    NotUnit,
    NotFinite,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effect {
    /// Which of the test's outputs it is, or the first of them.
    pub output: usize,
    pub amount: Amount,
    /// The test's own number is the amount times this.
    pub scale: f64,
    /// How far a length may be off.
    pub tolerance: f64,
    /// Whether the pair is so clear of a tie that a flaw would have been told.
    pub is_judged: bool,
    pub flaw: Option<Flaw>,
}

impl Subject<'_> {
    /// All that a reply gives which has a truth for this pair. Where logic cannot be told from
    /// rounding, there are no flaws.
    pub fn effects(
        &self,
        asks: Question,
        conventions: &Conventions,
        row: &[f64],
        reply: &Reply,
    ) -> Vec<Effect> {
        if reply.values.is_empty() || asks == Question::AsExact || !self.equal_sizes().hold(row) {
            return Vec::new();
        }
        let contact = TrueContact::of(self, asks, row);
        if contact.gap >= 0.0 && self.presumes_overlap(asks) {
            return Vec::new();
        }
        let compared = |reply: &Reply| self.compared(&contact, conventions, row, reply);
        let is_flawed = |all: &[Effect]| all.iter().any(|effect| effect.flaw.is_some());
        let is_of_logic = |code: &Code| is_flawed(&compared(&code.unrounded_reply(row)));
        let mut all = compared(reply);
        if !contact.is_clear
            || !contact.is_near && is_flawed(&all) && !self.code().is_some_and(is_of_logic)
        {
            all.iter_mut().for_each(|effect| (effect.is_judged, effect.flaw) = (false, None));
        }
        all
    }

    fn compared(
        &self,
        contact: &TrueContact,
        conventions: &Conventions,
        row: &[f64],
        reply: &Reply,
    ) -> Vec<Effect> {
        let usages = conventions.usages().filter(|_| reply.hit);
        let given = usages.filter_map(|(output, usage)| {
            Some(Effect { output, ..contact.judge(usage, *reply.values.get(output)?)? })
        });
        let mut all: Vec<Effect> = given.collect();
        let moves = self.changes(reply, Meaning::Place, |shape| self.layout.position(row, shape));
        if let Some((output, [first, second])) = moves {
            let moved = contact.judge_move(first.unwrap_or_default() - second.unwrap_or_default());
            all.extend(moved.map(|effect| Effect { output, ..effect }));
        }
        let before = |shape| self.motion.velocity(row, shape);
        if let Some((output, changes)) = self.changes(reply, Meaning::Velocity, before)
            && contact.asks == Question::Responds
        {
            all.push(Effect { output, ..response::judge(self, row, contact, changes) });
        }
        all
    }

    /// How each shape's place or velocity has changed, if the test sets it, and the first such output.
    fn changes(
        &self,
        reply: &Reply,
        meaning: fn(usize) -> Meaning,
        before: impl Fn(usize) -> DVec2,
    ) -> Option<(usize, [Option<DVec2>; 2])> {
        let outputs = self.test.outputs();
        let places = [0, 1].map(|shape| outputs.iter().position(|it| it.meaning == meaning(shape)));
        let change = |shape: usize| Some(*reply.values.get(places[shape]?)? - before(shape));
        Some((places[0].or(places[1])?, [0, 1].map(change)))
    }
}
