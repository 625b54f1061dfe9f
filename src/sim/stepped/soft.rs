//! Following a [soft hit](SoftHit) from step to step.
//!
//! The force acts at the deepest point, and where a side lies nearly flat it is shared between the two
//! ends. The squeeze is the distance that the pair has closed along that force, added up step by step.
//! So the work of the force is the energy that it stores, even as a corner slips past another.

use glam::DVec2;

use super::attempt::Attempt;
use super::contacts::Contact;
use super::soft_pair::SoftPair;
use super::stage::TrialStep;
use super::tolerances::{DEEPEST, SOFT_PHASE};
use super::{ImpactInstant, Island, IslandBody, Pair};
use crate::geometry::query::time_to_fall;
use crate::sim::model::{
    ContactEntry, Encounter, Losses, Phase, Response, SoftHit, SolverBody, Source, WarningKind,
};

/// A hit whose force has risen and fallen so often without ending has become lasting contact, if it is
/// lossy or is squeezed by less than the slop.
const MOST_REBOUNDS: u32 = 4;
/// A share of a hit's speed. A lossy hit whose pair has slowed to this, and stays so, has become lasting
/// contact too, as when friction wedges it.
const STALLED: f64 = 1e-2;
/// A share of a step. An event of a hit that is so near has come.
const DUE: f64 = 1e-3;

/// How a soft pair is moving.
struct SoftMotion {
    /// The rate at which it opens, and the rate at which that changes.
    speed: f64,
    rate: f64,
    /// The times until it is deepest, and until its force ends.
    to_turn: f64,
    to_end: f64,
    /// The longest steps along the line of loading, and that of unloading.
    steps: [f64; 2],
}

impl Island {
    fn progress(&self, soft: &SoftPair) -> SoftMotion {
        let (compounds, hit) = (&self.rigging.compounds, &soft.hit);
        let (row, wholes) = (soft.row(&self.rigging.figures), compounds.wholes(&self.motions()));
        let jacobian = compounds.between_wholes(row).jacobian;
        let (speed, rate) = (jacobian.speed(&wholes), row.jacobian.speed(&self.accelerations()));
        // Among bodies that lie on each other, a hit that is small beside the rest needs fewer steps.
        let own = hit.speed * hit.speed / (2.0 * jacobian.inverse_effective_mass(&wholes));
        let lift =
            |body: &IslandBody| body.mass() * self.gravity * body.figure.inner_radius() / 1e3;
        let others = || self.kinetic_energy() + self.moving().map(lift).sum::<f64>();
        let share = if self.loads.is_empty() { 1.0 } else { (own / others()).min(1.0) };
        let phase = (SOFT_PHASE[0] / share.sqrt()).min(SOFT_PHASE[1]);
        let step = |squeeze: f64| {
            let frequency =
                (hit.loading(squeeze).1 * jacobian.inverse_effective_mass(&wholes)).sqrt();
            phase * frequency.recip().min((hit.flat - squeeze) / speed.abs())
        };
        let is_loading = speed < 0.0 && hit.squeeze >= hit.deepest;
        SoftMotion {
            speed,
            rate,
            to_turn: if is_loading && rate > 0.0 { -speed / rate } else { f64::INFINITY },
            to_end: if speed > 0.0 {
                time_to_fall(hit.left_to_unload(), -speed, -rate)
            } else {
                f64::INFINITY
            },
            steps: [step(hit.deepest), step(hit.loaded()) * hit.restitution],
        }
    }

    /// The longest step that its soft hits allow, and where they would cut it short.
    pub(super) fn longest_for_soft_hits(&self) -> [f64; 2] {
        let (mut longest, mut cut) = (f64::INFINITY, f64::INFINITY);
        for soft in &self.rigging.soft {
            let SoftMotion { speed, to_turn, to_end, steps: [loading, unloading], .. } =
                self.progress(soft);
            let is_loading = speed <= 0.0 && soft.hit.squeeze >= soft.hit.deepest;
            if !soft.unloads() || (is_loading && to_turn > unloading / 2.0) {
                (longest, cut) = (longest.min(loading), cut.min(to_turn * (1.0 - DUE / 2.0)));
            } else {
                (longest, cut) = (longest.min(unloading), cut.min(to_end + DUE * DUE * unloading));
            }
        }
        [longest, cut]
    }

    /// Begins the soft hit of a contact that approaches.
    pub(super) fn begin_soft_hit(&mut self, contact: &Contact, instant: &mut ImpactInstant) {
        let (pair, start) = (self.pairs[contact.pair], contact.start);
        let (state, compounds) = (&*instant.state, &self.rigging.compounds);
        let wholes = compounds.wholes(&self.motions());
        let jacobian = compounds.between_wholes(pair.row(&start)).jacobian;
        let speed = jacobian.speed(&wholes);
        let indices = [Some(pair.key.first as usize), pair.key.second().index()];
        let stiffness = state.stiffness(pair.key.first as usize, indices[1]).expect("it is soft");

        let is_soft =
            |side: &usize| indices[*side].is_some_and(|it| state.bodies[it].stiffness().is_some());
        let thickness = |side: usize| start.arms[side].dot(start.normal).abs();
        let mut flat = (0..2).filter(is_soft).map(thickness).sum::<f64>().max(pair.size);
        if contact.feature.is_between_corners() {
            flat = flat
                .min(pair.ends(&self.bodies).iter().map(|it| it.figure.expand().radius()).sum());
        }
        let hit = SoftHit {
            stiffness,
            restitution: pair.material.restitution,
            flat,
            began: instant.time,
            before: jacobian.bodies.map(|slot| wholes[slot as usize]),
            speed,
            ..SoftHit::default()
        };
        let mut soft = SoftPair {
            pair,
            hit,
            point: self.bodies[pair.slots[0] as usize].figure.position + start.arms[0],
            normal: start.normal,
            depth: 0.0,
        };
        // Lasting contact leaves a side that lies flat tilted by a few slops.
        let lean = soft.points(&self.figures(), &state.settings).map(|[a, b]| a.gap - b.gap);
        soft.hit.lean = lean.filter(|lean| lean.abs() <= DEEPEST * pair.slop).unwrap_or_default();
        self.squashes.push(soft.squash());
    }

    /// Reports each soft hit's force, and ends those that are over. Says whether any has ended.
    pub(super) fn review_soft_hits(&mut self, instant: &mut ImpactInstant) -> bool {
        let mut has_ended = false;
        for number in 0..self.rigging.soft.len() {
            let soft = self.rigging.soft[number];
            let (hit, SoftMotion { speed, rate, to_turn, steps, .. }) =
                (soft.hit, self.progress(&soft));
            let stir = speed.abs().max(rate.abs() * (instant.time - hit.began));
            let has_stalled = stir < STALLED * hit.speed.abs() && !soft.pair.material.is_lossless();
            let is_over = match soft.unloads() {
                true => hit.force() == 0.0 && (hit.deepest > 0.0 || speed >= 0.0),
                false => speed >= 0.0 || to_turn < DUE * steps[0] || hit.squeeze < hit.deepest,
            } || has_stalled
                || (hit.rebounds >= MOST_REBOUNDS
                    && (hit.restitution < 1.0 || hit.squeeze < soft.pair.slop));
            let mut force = soft.squash().force_at(instant.time).expect("it is a hit");
            instant.observer.soft_force(&force);
            if hit.is_stiffened() {
                instant.state.warn(instant.time, WarningKind::SquashedFlat);
            }
            if is_over {
                force.force = 0.0;
                instant.observer.soft_force(&force);
                self.end_soft_hit(&soft, instant);
                has_ended = true;
            }
        }
        has_ended
    }

    /// Leaves a dent, or makes a sticky pair one, and reports the hit.
    fn end_soft_hit(&mut self, soft: &SoftPair, instant: &mut ImpactInstant) {
        let SoftPair { pair: Pair { key, .. }, hit, point, .. } = *soft;
        let (compounds, state) = (&self.rigging.compounds, &mut *instant.state);
        for squash in self.squashes.iter_mut().filter(|squash| squash.key == key) {
            squash.phase = Phase::Dent;
        }
        state.ledger.sources.enter(Source::Springs, hit.energy(), DVec2::ZERO);
        state.ledger.restitution -= hit.energy();
        if hit.deepest == 0.0 {
            return;
        }
        let wholes = compounds.wholes(&self.motions());
        let jacobian = compounds.between_wholes(soft.row(&self.rigging.figures)).jacobian;
        let response = Response {
            normal: hit.impulse.normalize(),
            impulse: hit.impulse.length(),
            friction_impulse: hit.friction_impulse,
            levers: jacobian.r_cross_n,
            losses: Losses { restitution: -hit.loss() - hit.energy(), ..hit.losses },
            restitution: hit.restitution,
            speed: hit.speed,
            inverse_effective_mass: jacobian.inverse_effective_mass(&wholes),
            before: hit.before,
            after: jacobian.bodies.map(|slot| wholes[slot as usize]),
            shared: false,
        };
        let (first, second, moment) = (key.first as usize, key.second(), instant.moment);
        let encounter = Encounter { time: hit.began, moment, first, second, point };
        let softness = [instant.time - hit.began, hit.peak_force()];
        state.report_impact(encounter, &response, Some(softness), instant.observer);
        if soft.pair.sticks {
            self.weld(&soft.pair, instant);
        }
    }
}

impl Attempt<'_> {
    /// Brings a trial's soft hits to the end of the step, and enters what they have stored and lost.
    /// `motions` are its paths as they are there.
    pub(super) fn squeeze(
        &self,
        trial: &mut TrialStep,
        motions: &[SolverBody],
        entry: &mut ContactEntry,
    ) {
        for pair in &mut trial.soft {
            let (before, normal) = (pair.hit, pair.normal);
            let first = pair.row(&self.island.rigging.figures).jacobian.speed(&trial.paths);
            pair.locate(&trial.figures, before.deepest.max(-first * self.h), self.settings);
            let speed = (first + pair.row(&trial.figures).jacobian.speed(motions)) / 2.0;
            let squeeze = (before.squeeze - speed * self.h).max(0.0);
            let hit = &mut pair.hit;
            hit.is_opening = squeeze < before.squeeze;
            hit.rebounds += u32::from(hit.is_opening && !before.is_opening);
            (hit.squeeze, hit.deepest) = (squeeze, before.deepest.max(squeeze));
            hit.impulse += (normal * before.force() + pair.normal * hit.force()) * (self.h / 2.0);
            entry.sources.enter(Source::Springs, before.energy() - hit.energy(), DVec2::ZERO);
            entry.restitution += before.loss() - hit.loss();
        }
    }
}
