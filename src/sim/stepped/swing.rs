//! How long a step may be where there are joints.
//!
//! A spring has a stiffness. So has a joint under tension, against being turned: F/L, as a pendulum
//! has. A step must be short beside the period of the stiffest, or it is unstable. And it must be far
//! shorter beside that of the motion that there is, or the energy wavers. Rayleigh's quotient gives
//! that frequency: ω² = vᵀKv / vᵀMv. Steps that keep one length let no error of energy add up, so they
//! shorten at once but lengthen slowly.

use glam::DVec2;

use super::Island;
use super::attempt::Attempt;
use super::bundle::ConstraintRow;
use super::joints::JointSpan;
use super::stage::TrialStep;
use super::tolerances::{FINE_PHASE, STABLE_PHASE, TIMED_SHARE};
use crate::geometry::query::time_to_fall;
use crate::sim::model::{JointKind, SolverBody};

/// The share by which the frequency that is allowed for may fall in a step, and the share once it is
/// [`FAR_TOO_HIGH`] times what is needed, or where energy is not kept anyway.
const DECAY: [f64; 2] = [1e-4, 1e-2];
const FAR_TOO_HIGH: f64 = 32.0;
/// A share of the time until a rope is taut. A step that is cut there does not overshoot.
const SHORT_OF: f64 = 0.999;

impl Island {
    /// The longest step in which every spring and damper is followed closely, even with no energy.
    pub(super) fn longest_for_springs(&self) -> f64 {
        let (rigging, wholes) = (&self.rigging, self.rigging.compounds.wholes(&self.motions()));
        let springs = rigging.joints.iter().filter(|joint| joint.is(JointKind::Spring));
        let rates = springs.map(|spring| {
            let row = rigging.compounds.between_wholes(spring.along(&rigging.figures).0);
            let response = row.jacobian.inverse_effective_mass(&wholes);
            (spring.joint.stiffness * response).sqrt().max(spring.joint.damping * response)
        });
        STABLE_PHASE / 4.0 / rates.fold(0.0, f64::max)
    }

    /// Whether a rope that lengthens at this speed holds a good share of the island's energy in that.
    /// The snap is then an impact. Lesser ones are left to the step.
    pub(super) fn is_snap(&self, row: &ConstraintRow, speed: f64) -> bool {
        let (compounds, motions) = (&self.rigging.compounds, self.motions());
        let row = compounds.between_wholes(*row);
        let response = row.jacobian.inverse_effective_mass(&compounds.wholes(&motions));
        speed < 0.0 && speed * speed > TIMED_SHARE / 16.0 * self.kinetic_energy() * response
    }

    /// Ends a step just before a slack rope snaps taut.
    pub(super) fn cut_at_snap(&self, mut length: f64) -> f64 {
        let (motions, rates, figures) =
            (self.motions(), self.accelerations(), &self.rigging.figures);
        for rope in self.rigging.joints.iter().filter(|joint| joint.is(JointKind::Rope)) {
            let ((row, gap), span) = (rope.along(figures), rope.span(figures).offset.length());
            if gap > rope.slop / 16.0 {
                let (speed, across) = (row.jacobian.speed(&motions), row.tangent().speed(&motions));
                let rate = row.jacobian.speed(&rates) - across * across / span.max(gap);
                let time = time_to_fall(gap, speed, rate);
                if SHORT_OF * time < length && self.is_snap(&row, speed + rate * time) {
                    length = SHORT_OF * time;
                }
            }
        }
        length
    }
}

impl Attempt<'_> {
    /// The steps a second that the joints call for, going by a trial and their rows of the second stage.
    pub(super) fn swing_rate(&self, trial: &TrialStep, second_stage: &[ConstraintRow]) -> f64 {
        let rigging = &self.island.rigging;
        if rigging.joints.is_empty() {
            return 0.0;
        }
        let (compounds, figures) = (&rigging.compounds, &rigging.figures);
        let mut tensions = vec![0.0; rigging.joints.len()];
        let stages = trial.joint_rows().iter().zip(second_stage);
        for ((number, ..), (first, second)) in self.island.joint_rows(figures).zip(stages) {
            // A lasting force is in both stages. A jerk, or the mending of an error, is not.
            let [a, b] = [first.impulse.x, second.impulse.x];
            let lasting = if a * b > 0.0 { a.abs().min(b.abs()) } else { 0.0 };
            tensions[number] += (lasting * 2.0 / self.h).powi(2);
        }
        let (wholes, mut is_joined) = (compounds.wholes(&trial.paths), vec![false; figures.len()]);
        // vᵀKv, the greatest ω², and an energy too small to matter.
        let (mut v_k_v, mut stiffest, mut least) = (0.0, 0.0_f64, 0.0);
        for (joint, tension) in rigging.joints.iter().zip(tensions) {
            let (JointSpan { arms, offset }, (row, gap)) =
                (joint.span(figures), joint.along(figures));
            let (row, spring) = (compounds.between_wholes(row), joint.joint.stiffness);
            let tension =
                if joint.is(JointKind::Spring) { spring * gap.abs() } else { tension.sqrt() };
            let mut own = 0.0;
            if joint.joint.kind.has_length() {
                let stiffness = tension / offset.length().max(joint.slop).max(gap.abs());
                own += stiffness * row.tangent().inverse_effective_mass(&wholes);
                v_k_v += stiffness * row.tangent().speed(&wholes).powi(2);
            }
            if joint.is(JointKind::Spring) {
                v_k_v += spring * row.jacobian.speed(&wholes).powi(2);
            }
            for (slot, arm) in joint.slots.into_iter().zip(arms) {
                let leader = compounds.leader(slot) as usize;
                let stiffness = tension * (arm + compounds.arm(slot)).length();
                own += stiffness * wholes[leader].inverse_inertia;
                v_k_v += stiffness * wholes[leader].spin.powi(2);
                is_joined[leader] = true;
            }
            (stiffest, least) = (stiffest.max(own), least + tension * joint.slop);
        }
        let joined = wholes.iter().zip(&is_joined).filter(|it| *it.1).map(|it| it.0);
        let moving = 2.0 * inner_energy(joined) + least;
        let usual = if moving > 0.0 { (v_k_v / moving).sqrt() } else { 0.0 };
        (usual / FINE_PHASE).max(stiffest.sqrt() / STABLE_PHASE)
    }

    /// The steps a second to allow for after a step that called for this `rate`.
    pub(super) fn next_swing_rate(&self, rate: f64) -> f64 {
        if self.island.rigging.joints.is_empty() {
            return 0.0;
        }
        let allowed = self.island.moving().map(|body| body.swing_rate).fold(0.0, f64::max);
        let is_lossy = self.settings.table_friction > 0.0
            || self.island.rigging.joints.iter().any(|joint| joint.joint.damping > 0.0)
            || self.island.pairs.iter().any(|pair| !pair.material.is_lossless());
        let decay = DECAY[usize::from(is_lossy || allowed > FAR_TOO_HIGH * rate)];
        rate.max(allowed * (1.0 - decay))
    }
}

/// The kinetic energy of some bodies, seen from their centre of mass unless one of them is fixed.
fn inner_energy<'a>(bodies: impl Iterator<Item = &'a SolverBody> + Clone) -> f64 {
    let mass: f64 = bodies.clone().map(|body| body.inverse_mass.recip()).sum();
    let share = |body: &SolverBody| body.velocity / (body.inverse_mass * mass);
    let drift = if mass.is_finite() { bodies.clone().map(share).sum() } else { DVec2::ZERO };
    bodies.map(|body| SolverBody { velocity: body.velocity - drift, ..*body }.energy()).sum()
}
