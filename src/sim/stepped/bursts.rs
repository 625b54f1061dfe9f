//! Bursts: impulses that add a given energy.
//!
//! A unit impulse of burst i changes the velocities by Δᵢ, through whatever welds, joints and floors
//! there are. With impulses J, its work is Jᵢ·(vᵀMΔᵢ + ½·Σₖ Jₖ·ΔₖᵀMΔᵢ). All the bursts of one
//! instant are solved together for their energies, so their order does not matter.

use glam::DVec2;

use super::bundle::ConstraintRow;
use super::contacts::Contact;
use super::tolerances::DEEPEST;
use super::{ImpactInstant, Island, Pair};
use crate::geometry::{axis_of, nearest};
use crate::sim::model::{Burst, Phase, SolverBody, Source, Squash};

/// The rounds in which each burst is solved as if the others were right.
const MOST_ROUNDS: usize = 500;

/// What a unit impulse of one burst does.
struct BurstResponse {
    energy: f64,
    changes: Vec<SolverBody>,
}

/// aᵀMb for two lists of the same bodies' velocities.
fn inner(a: &[SolverBody], b: &[SolverBody]) -> f64 {
    let over = |product: f64, inverse: f64| if inverse > 0.0 { product / inverse } else { 0.0 };
    let own = |(a, b): (&SolverBody, &SolverBody)| {
        over(a.velocity.dot(b.velocity), a.inverse_mass) + over(a.spin * b.spin, a.inverse_inertia)
    };
    a.iter().zip(b).map(own).sum()
}

impl Island {
    /// Lets bodies that overlapped while they were joined pass out of each other.
    pub(super) fn let_pass(&mut self) {
        let passing = |pair: &Pair| {
            let [a, b] = pair.ends(&self.bodies).map(|body| body.figure.expand());
            let is_new = pair.key.boundary().is_none() && pair.dent.1 == 0.0;
            let near =
                is_new.then(|| nearest(&a, &b)).filter(|it| it.gap < -DEEPEST * pair.slop)?;
            let (point, normal, depth) = (near.on_first, near.normal, -near.gap);
            Some(Squash { key: pair.key, point, normal, depth, phase: Phase::Passing })
        };
        let passing: Vec<Squash> = self.pairs.iter().filter_map(passing).collect();
        self.squashes.extend(passing);
    }

    /// Sets off those of the instant's bursts whose bodies are in this island.
    pub(super) fn burst(&mut self, contacts: &[Contact], instant: &mut ImpactInstant) {
        // What a body rests on takes its recoil, as rails do a gun's.
        let is_support = |contact: &&Contact| {
            let pair = &self.pairs[contact.pair];
            !pair.key.both_move && contact.start.gap <= pair.slop
        };
        let supports: Vec<ConstraintRow> = contacts
            .iter()
            .filter(is_support)
            .map(|it| self.pairs[it.pair].row(&it.start))
            .collect();
        let effects: Vec<BurstResponse> = instant
            .bursts
            .iter()
            .filter_map(|burst| self.effect(burst, &supports, instant))
            .collect();

        let mut motions = self.motions();
        let speeds: Vec<f64> = effects.iter().map(|it| inner(&motions, &it.changes)).collect();
        let couplings: Vec<Vec<f64>> = (effects.iter())
            .map(|own| effects.iter().map(|other| inner(&own.changes, &other.changes)).collect())
            .collect();
        let mut impulses = vec![0.0; effects.len()];
        for _ in 0..MOST_ROUNDS {
            let last = impulses.clone();
            for (i, (effect, row)) in effects.iter().zip(&couplings).enumerate() {
                impulses[i] = 0.0;
                let speed =
                    speeds[i] + row.iter().zip(&impulses).map(|(a, j)| a * j).sum::<f64>() / 2.0;
                let root = (speed * speed + 2.0 * row[i] * effect.energy).sqrt();
                impulses[i] = if speed > 0.0 {
                    2.0 * effect.energy / (root + speed)
                } else {
                    (root - speed) / row[i]
                };
            }
            if impulses == last {
                break;
            }
        }

        let (before, mut momentum) = (self.kinetic_energy(), DVec2::ZERO);
        for (effect, impulse) in effects.iter().zip(impulses) {
            for (motion, change) in
                motions.iter_mut().zip(&effect.changes).filter(|it| it.0.moves())
            {
                motion.velocity += change.velocity * impulse;
                motion.spin += change.spin * impulse;
                momentum += change.velocity * (impulse / change.inverse_mass);
            }
        }
        self.set_motions(&motions);
        instant.state.ledger.sources.enter(
            Source::Bursts,
            self.kinetic_energy() - before,
            momentum,
        );
    }

    /// `None` if the burst is another island's, or if nothing is free to move.
    fn effect(
        &self,
        burst: &Burst,
        supports: &[ConstraintRow],
        instant: &mut ImpactInstant,
    ) -> Option<BurstResponse> {
        let slots = burst.bodies.map(|index| self.slot_of(index).unwrap_or(0));
        if slots == [0; 2] || burst.energy == 0.0 {
            return None;
        }
        let [first, second] = [0, 1].map(|side| match slots[side] {
            0 => instant.state.poses().frame(burst.bodies[side]).0,
            slot => self.bodies[slot as usize].figure.position,
        });
        let apart = (second - first).try_normalize().unwrap_or(DVec2::X);
        let row =
            ConstraintRow::between(slots, [DVec2::ZERO; 2], burst.direction.map_or(apart, axis_of));
        let still = |body: &SolverBody| SolverBody { velocity: DVec2::ZERO, spin: 0.0, ..*body };
        let mut changes: Vec<SolverBody> = self.motions().iter().map(still).collect();
        row.apply(&mut changes, DVec2::X);
        let unheld = inner(&changes, &changes);
        self.constrain(&mut changes, supports, instant);
        if inner(&changes, &changes) <= 1e-20 * unheld {
            instant.state.warn(instant.time, crate::sim::model::WarningKind::BurstHeld);
            return None;
        }
        Some(BurstResponse { energy: burst.energy, changes })
    }
}
