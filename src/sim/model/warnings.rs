//! What a run did on its own account: a change of solver, or a guard that changed a result.

use std::fmt;

use crate::text::brief;

/// What a [`Warning`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// `exact` handed over, as the scene has friction.
    Friction,
    /// `exact` handed over, as rotation is on.
    Rotation,
    /// `exact` handed over, as a body came to rest under gravity.
    Resting,
    /// `exact` handed over, as a body slides round the wall of the arena.
    Sliding,
    /// `exact` handed over, as lossy impacts would have gone on without end.
    Collapse,
    /// `exact` handed over, as overlapping bodies could not be moved apart.
    Crowded,
    /// `exact` handed over, as impacts came too fast for the clock to tell apart.
    Stalled,
    /// Overlapping bodies were moved apart, with their velocities unchanged.
    Depenetrated,
    /// Overlapping bodies had no room to be moved apart.
    NoRoom,
    /// A wedged body would have bounced for ever, and was stopped.
    Wedged,
    /// Simultaneous impacts were solved only approximately.
    Unconverged,
    /// Bodies were too fast for the step, so impacts may have been missed.
    TooFast,
    /// So many bodies were on one spot that they passed through each other.
    Heaped,
    /// One step had more bounces than can be followed, and the rest were absorbed.
    TooManyBounces,
    /// A step's arithmetic overflowed, and the step was dropped.
    Overflow,
    /// A body is too small for floats to place it at its distance from the origin.
    TooSmall,
    /// A body has a spin, but rotation is off.
    IdleSpin,
    /// The scene has friction or rotation, which `textbook` ignores.
    TextbookIgnores,
}

impl WarningKind {
    /// Whether this is a reason why `exact` handed the world to `stepped`.
    pub fn hands_over(self) -> bool {
        use WarningKind::*;
        matches!(self, Friction | Rotation | Resting | Sliding | Collapse | Crowded | Stalled)
    }

    /// Whether a result is not what the physics would give.
    pub(crate) fn is_alarming(self) -> bool {
        !self.hands_over() && self != Self::Depenetrated
    }

    pub(crate) fn explanation(self) -> &'static str {
        match self {
            Self::Friction => "the scene has friction",
            Self::Rotation => "rotation is on",
            Self::Resting => "a body came to rest under gravity, which is lasting contact",
            Self::Sliding => "a body slides round the arena, which is lasting contact",
            Self::Collapse => "an inelastic collapse left bodies in lasting contact",
            Self::Crowded => "bodies overlap and have no room to part",
            Self::Stalled => "impacts came too fast for the clock to tell apart",
            Self::Depenetrated => {
                "overlapping bodies were moved apart, with their velocities unchanged"
            }
            Self::NoRoom => "some bodies overlap each other or a wall, and have no room to part",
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
            Self::TooManyBounces => {
                "there were more bounces in one step than can be followed, so the rest were absorbed, which loses energy"
            }
            Self::Overflow => {
                "sizes or masses are too far apart to compute with, so bodies were held still"
            }
            Self::TooSmall => {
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
    pub(super) time: f64,
    pub(super) kind: WarningKind,
}

impl Warning {
    /// What it is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The simulated time at which it first arose.
    pub fn time(&self) -> f64 {
        self.time
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lead =
            if self.kind.hands_over() { "exact handed over to stepped, because " } else { "" };
        write!(f, "at t = {} s: {lead}{}", brief(self.time, 6), self.kind.explanation())
    }
}
