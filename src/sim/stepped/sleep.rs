//! Putting a settled pile to sleep, so that its steps cost nothing until the next edit.
//!
//! Speeds are measured against √(g·r), where r is a body's inner radius, so that the test is the same
//! at every scale and under any gravity.

use super::bodies::Bodies;
use super::impacts::Impacts;
use crate::sim::model::State;
use crate::sim::tolerances::{
    SLEEP_DELAY, SLEEP_GAIN, SLEEP_MEAN_SPEED, SLEEP_SPEED, SLEEPING_BODIES,
};

#[derive(Clone, Debug)]
pub(super) enum Sleep {
    Awake,
    /// Everything has been slow since the bodies had these speeds, and may sleep at that time.
    Drowsy {
        speeds: Vec<f64>,
        until: f64,
    },
    /// The bodies have this mass in all.
    Asleep {
        mass: f64,
    },
}

impl Sleep {
    /// Looks at the world at the end of a step, at time `now`, and stops it if it has settled.
    pub fn watch(&mut self, bodies: &Bodies, impacts: &Impacts, now: f64, state: &mut State) {
        let Some(latest) = speeds_if_slow(bodies, impacts, state) else {
            return *self = Self::Awake;
        };
        match self {
            Self::Drowsy { until, .. } if now < *until => {}
            // What is starting to topple or to slide is slow too, but it gathers speed.
            Self::Drowsy { speeds, .. }
                if latest.iter().zip(&*speeds).all(|(now, then)| now - then < SLEEP_GAIN) =>
            {
                *self = Self::Asleep { mass: stop(state) };
            }
            _ => {
                let largest = moving(bodies).map(|index| bodies.sizes[index].inner_radius);
                let fall_time =
                    (largest.fold(0.0, f64::max) / state.settings.gravity.length()).sqrt();
                *self = Self::Drowsy { speeds: latest, until: now + SLEEP_DELAY * fall_time };
            }
        }
    }

    pub fn bytes(&self) -> usize {
        if let Self::Drowsy { speeds, .. } = self { size_of_val(&speeds[..]) } else { 0 }
    }
}

fn moving(bodies: &Bodies) -> impl Iterator<Item = usize> {
    (0..bodies.sizes.len()).filter(|&index| bodies.dynamics[index].moves())
}

/// The speed of each moving body's rim, if there are many, and all are supported and slow.
fn speeds_if_slow(bodies: &Bodies, impacts: &Impacts, state: &State) -> Option<Vec<f64>> {
    let weight = state.settings.gravity.length();
    let speed = |index: usize| {
        let (body, figure) = (&bodies.dynamics[index], &bodies.figures[index]);
        let speed = body.velocity.length().max(body.spin.abs() * figure.outer_radius());
        Some(speed / (weight * bodies.sizes[index].inner_radius).sqrt())
            .filter(|&speed| speed < SLEEP_SPEED && impacts.is_pressed(index))
    };
    let speeds: Vec<f64> = moving(bodies).map(speed).collect::<Option<_>>()?;
    let is_slow = speeds.iter().sum::<f64>() < SLEEP_MEAN_SPEED * speeds.len() as f64;
    (is_slow && speeds.len() >= SLEEPING_BODIES).then_some(speeds)
}

/// Takes away what motion is left, enters that in the books, and returns the mass that was stopped.
fn stop(state: &mut State) -> f64 {
    let (before, mut mass) = (state.totals(), 0.0);
    for index in 0..state.bodies.len() {
        if state.moves(index) {
            mass += state.bodies[index].mass();
            let motion = &mut state.motions[index];
            motion.velocity = glam::DVec2::ZERO;
            // With rotation off, a spin is kept for when it is turned on.
            motion.spin = if state.settings.rotation { 0.0 } else { motion.spin };
        }
    }
    let after = state.totals();
    state.ledger.contact += after.kinetic - before.kinetic;
    state.ledger.walls += after.momentum - before.momentum;
    mass
}
