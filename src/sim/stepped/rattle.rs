//! One step of an island, by the RATTLE method of molecular dynamics (Andersen, 1983).
//!
//! ```text
//!   v½ = v₀ + g·h/2 + J₀ᵀ·λ₁/m     λ₁ leaves no gap negative at x₁: see `places`
//!   x₁ = x₀ + v½·h
//!   v₁ = v½ + g·h/2 + J₁ᵀ·λ₂/m     λ₂ leaves no closed contact closing: see `velocities`
//! ```
//!
//! J₀ and J₁ are the contacts' directions at the two ends. A body under a steady force moves by the
//! mean of its velocities, which is exact, and one that slides round a curve keeps its energy.

use glam::DVec2;

use super::attempt::Attempt;
use super::outcome::StepOutcome;
use super::pace::GROWTH;
use super::{Halt, Island, IslandBody};
use crate::sim::model::{ContactEntry, Settings, SolverBody, WarningKind};

/// The times that a step which cannot be trusted may be tried again, shorter.
const MOST_RETRIES: u32 = 16;

impl Island {
    /// Takes a step of this length, or a shorter one if that cannot be trusted.
    pub fn step(&self, length: f64, settings: &Settings, halt: &Halt) -> StepOutcome {
        let mut attempt = Attempt::new(self, length, self.pace, settings, halt);
        for retries in 0..MOST_RETRIES {
            let (h, pace) = (attempt.h, attempt.pace);
            let (trial, mut doubt) = attempt.solve_places();
            let is_sound = doubt.is_none() && !attempt.turns_too_far(&trial);
            let missed = is_sound.then(|| attempt.before_missed_event(&trial)).flatten();
            if (is_sound && missed.is_none()) || halt() {
                let outcome = attempt.solve_velocities(trial);
                if (outcome.doubt.is_none() && h * outcome.swing_rate <= GROWTH) || halt() {
                    return StepOutcome { retries, ..outcome };
                }
                doubt = outcome.doubt;
            }
            // If a solve has failed, the likeliest cause is an overlap that has no room to part.
            let blames_push = attempt.pushes_out
                && doubt.is_some_and(|doubt| doubt != WarningKind::TooFast)
                && self.pairs.iter().any(|pair| pair.gap < -pair.slop);
            let (h, pace) = match missed {
                Some(length) => (length, pace),
                None if blames_push => (h, pace),
                None => (h / 2.0, h / 2.0),
            };
            attempt = Attempt {
                work: attempt.work,
                pushes_out: attempt.pushes_out && !blames_push,
                ..Attempt::new(self, h, pace, settings, halt)
            };
        }
        attempt.pushes_out = false;
        StepOutcome { retries: MOST_RETRIES, ..attempt.take_regardless() }
    }

    /// The first part of a `step`. It is a shorter step, so it keeps the same laws.
    pub fn part_of(
        &self,
        step: &StepOutcome,
        length: f64,
        settings: &Settings,
        halt: &Halt,
    ) -> StepOutcome {
        if let Some(doubt) = step.doubt.filter(|_| step.is_held_still) {
            return self.hold_still(length, doubt, settings);
        }
        let attempt = Attempt::new(self, length, step.pace, settings, halt);
        let whole = Attempt { pushes_out: step.pushes_out, ..attempt }.take_regardless();
        match whole.doubt {
            Some(_) if !halt() && !self.is_rigged() => {
                self.in_pieces(length, settings, halt).unwrap_or(whole)
            }
            _ => whole,
        }
    }

    /// Covers a length in as many steps as can be trusted, if a few will do.
    fn in_pieces(&self, length: f64, settings: &Settings, halt: &Halt) -> Option<StepOutcome> {
        let (mut island, mut left, mut entry) = (self.clone(), length, ContactEntry::default());
        for _ in 0..MOST_RETRIES {
            let piece = Some(island.step(left, settings, halt)).filter(|it| it.doubt.is_none())?;
            entry.add(&piece.entry);
            if piece.length == left {
                return Some(StepOutcome { length, entry, ..piece });
            }
            (island.bodies, island.loads, left) = (piece.bodies, piece.loads, left - piece.length);
            island.survey(settings);
        }
        None
    }

    /// A bound on how far a body's outline strays, within a `step`, from the path that is given for it.
    /// A [part](Self::part_of) of the step may end before a hit that the whole takes early, so the body
    /// may keep its first velocity for nearly all of it.
    pub fn stray(&self, slot: usize, step: &StepOutcome) -> f64 {
        let (body, path) = (&self.bodies[slot], &step.paths[slot]);
        let from_path = |end: &SolverBody| {
            end.velocity.distance(path.velocity)
                + (end.spin - path.spin).abs() * body.figure.corner_radius()
        };
        from_path(&body.motion).max(from_path(&step.bodies[slot].motion)) * step.length
    }

    /// A step in which nothing moves, for an island that cannot be followed.
    pub fn hold_still(&self, length: f64, doubt: WarningKind, settings: &Settings) -> StepOutcome {
        let still =
            |body: &IslandBody| SolverBody { velocity: DVec2::ZERO, spin: 0.0, ..body.motion };
        let momentum = -self.weight(settings.gravity) * length;
        StepOutcome {
            length,
            bodies: self.bodies.clone(),
            paths: self.bodies.iter().map(still).collect(),
            loads: self.loads.clone(),
            tensions: self.tensions.clone(),
            squashes: self.squashes.clone(),
            entry: ContactEntry { momentum, ..ContactEntry::default() },
            slides: true,
            doubt: Some(doubt),
            is_held_still: true,
            ..StepOutcome::default()
        }
    }

    /// Whether a `step` had to be so short that it got nowhere.
    pub fn crawls(&self, step: &StepOutcome, dt: f64) -> bool {
        step.pace < dt / 256.0
            && self.rigging.soft.is_empty()
            && step.pace < self.longest_for_springs() / 256.0
            && self.moving().all(|body| body.speed() * step.pace < body.slop() / 16.0)
    }

    pub(super) fn fastest(&self) -> f64 {
        self.moving().map(IslandBody::speed).fold(0.0, f64::max)
    }
}

impl Attempt<'_> {
    /// Takes the step even if it is inaccurate. But rather than let a body through a surface or gain
    /// energy, it holds them all still.
    fn take_regardless(mut self) -> StepOutcome {
        let (trial, early) = self.solve_places();
        let outcome = self.solve_velocities(trial);
        let doubts = || early.into_iter().chain(outcome.doubt);
        match doubts().find(|&doubt| doubt != WarningKind::Unconverged) {
            Some(doubt) => StepOutcome {
                pace: self.pace,
                work: self.work,
                ..self.island.hold_still(self.h, doubt, self.settings)
            },
            None => StepOutcome { doubt: doubts().next(), ..outcome },
        }
    }
}
