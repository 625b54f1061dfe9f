//! What a run reports: impacts and warnings.

use std::fmt;

use glam::DVec2;

use super::impulse::Mover;
use crate::text::brief;

/// What a body hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Party {
    /// The body with this index.
    Body(usize),
    /// One of the walls. The impact's normal says which.
    Wall,
}

impl Party {
    pub(crate) fn index(self) -> Option<usize> {
        match self {
            Self::Body(index) => Some(index),
            Self::Wall => None,
        }
    }
}

/// One impact. Where several are solved together, `before` and `after` span them all.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact {
    /// When it happened.
    pub time: f64,
    /// The index of one body.
    pub first: usize,
    /// What it hit.
    pub second: Party,
    /// Where they met.
    pub point: DVec2,
    /// The unit direction from the first to the second.
    pub normal: DVec2,
    /// The size of the impulse along the normal.
    pub impulse: f64,
    /// The velocities of the first and the second, before.
    pub before: [DVec2; 2],
    /// Their velocities after.
    pub after: [DVec2; 2],
    /// The pair before, and the pair after.
    pub(super) movers: [[Mover; 2]; 2],
    pub(crate) restitution: f64,
    /// For a contact that can turn its bodies: the normal speed, and its change for a unit impulse.
    pub(super) approach: Option<(f64, f64)>,
    /// Whether other contacts were solved together with this one.
    pub(crate) shared: bool,
    /// The earliest time at which a world can stand with this impact behind it.
    pub(crate) moment: f64,
}

impl Impact {
    /// An impact of these movers. The caller fills in when, where and how hard it was.
    #[inline]
    pub(super) fn of(first: usize, second: Party, before: [Mover; 2], after: [Mover; 2]) -> Self {
        Self {
            time: 0.0,
            first,
            second,
            point: DVec2::ZERO,
            normal: DVec2::ZERO,
            impulse: 0.0,
            before: [before[0].velocity, before[1].velocity],
            after: [after[0].velocity, after[1].velocity],
            movers: [before, after],
            restitution: 1.0,
            approach: None,
            shared: false,
            moment: 0.0,
        }
    }

    /// The pair's kinetic energy before and after, spin included.
    pub(crate) fn energy(&self) -> [f64; 2] {
        self.movers.map(|[a, b]| a.energy() + b.energy())
    }

    /// The normal speed before, and its change for a unit impulse.
    pub(crate) fn approach(&self) -> (f64, f64) {
        self.approach.unwrap_or_else(|| {
            (self.normal.dot(self.before[1] - self.before[0]), self.inverse_masses().iter().sum())
        })
    }

    /// Zero for what cannot move.
    pub(crate) fn inverse_masses(&self) -> [f64; 2] {
        self.movers[0].map(|mover| mover.inverse_mass)
    }
}

/// Follows a run, and can end it early.
pub(crate) trait Watch {
    fn impact(&mut self, impact: &Impact);

    /// Asked after each instant or step, with a rough count of the work done since the last time.
    fn has_had_enough(&mut self, _work: u64) -> bool {
        false
    }

    /// A body was moved out of an overlap by `shift`.
    fn parted(&mut self, _index: usize, _shift: DVec2) {}
}

impl<F: FnMut(&Impact)> Watch for F {
    fn impact(&mut self, impact: &Impact) {
        self(impact);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    // Why `exact` handed the world to `stepped`.
    Friction,
    Rotation,
    Resting,
    Collapse,
    Crowded,
    Stalled,
    // Guards that changed a result.
    Parted,
    Unparted,
    Wedged,
    Unconverged,
    TooFast,
    Heaped,
    Rattling,
    Overflow,
    Coarse,
    // Settings that have no effect.
    IdleSpin,
    TextbookIgnores,
}

impl Cause {
    pub fn hands_over(self) -> bool {
        (self as u8) <= Self::Stalled as u8
    }

    /// Whether a result is not what the physics would give.
    pub fn is_alarming(self) -> bool {
        !self.hands_over() && self != Self::Parted
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::Friction => "the scene has friction",
            Self::Rotation => "rotation is on",
            Self::Resting => "a body came to rest under gravity, which is lasting contact",
            Self::Collapse => "an inelastic collapse left bodies in lasting contact",
            Self::Crowded => "bodies overlap and have no room to part",
            Self::Stalled => "impacts came too fast for the clock to tell apart",
            Self::Parted => "overlapping bodies were moved apart, with their velocities unchanged",
            Self::Unparted => "some bodies overlap each other or a wall, and have no room to part",
            Self::Wedged => {
                "a wedged body would have bounced for ever, so its motion into the wedge was stopped, which loses energy"
            }
            Self::Unconverged => {
                "simultaneous impacts were solved only approximately, though no energy was gained"
            }
            Self::TooFast => {
                "bodies are too fast for this dt, so some impacts may be missed; use a smaller dt"
            }
            Self::Heaped => {
                "too many bodies are heaped on one spot, so they pass through each other"
            }
            Self::Rattling => {
                "there were more bounces in one step than can be followed, so the rest were absorbed, which loses energy"
            }
            Self::Overflow => {
                "sizes or masses are too far apart to compute with, so bodies were held still"
            }
            Self::Coarse => {
                "a body is too small for its distance from the origin, so its impacts may be missed"
            }
            Self::IdleSpin => "spin has no effect while rotation is off",
            Self::TextbookIgnores => "the textbook solver ignores friction and rotation",
        }
    }
}

/// Something that a run did on its own account, such as changing solver. Print it to read it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Warning {
    pub(crate) time: f64,
    pub(crate) cause: Cause,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lead =
            if self.cause.hands_over() { "exact handed over to stepped, because " } else { "" };
        write!(f, "at t = {} s: {lead}{}", brief(self.time, 6), self.cause.explanation())
    }
}
