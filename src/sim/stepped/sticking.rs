//! Hits after which two bodies stay joined.

use glam::DVec2;

use super::contacts::Contact;
use super::{ImpactInstant, Island, Pair};
use crate::sim::model::{Encounter, Losses, Response, Source};

impl Island {
    /// Makes a pair one rigid body, and returns the energy that this took.
    pub(super) fn weld(&mut self, pair: &Pair, instant: &mut ImpactInstant) -> f64 {
        let [first, second] = pair.ends(&self.bodies).map(|body| body.index);
        instant.state.rig.stick(first, second);
        self.tensions.clear();
        let mut joined = self.clone();
        joined.rig_up(instant.state);
        let (mut motions, before) = (self.motions(), self.kinetic_energy());
        let momentum = joined.constrain(&mut motions, &[], instant);
        self.set_motions(&motions);
        let loss = self.kinetic_energy() - before;
        instant.state.ledger.sources.enter(Source::Sticking, loss, DVec2::ZERO);
        instant.state.ledger.sources.enter(Source::Joints, 0.0, momentum);
        loss
    }

    /// Welds the pair of a contact that approaches, and reports that as an impact.
    pub(super) fn stick(&mut self, contact: &Contact, instant: &mut ImpactInstant) {
        let (pair, start) = (self.pairs[contact.pair], contact.start);
        let compounds = self.rigging.compounds.clone();
        let (jacobian, wholes) = (
            compounds.between_wholes(pair.row(&start)).jacobian,
            compounds.wholes(&self.motions()),
        );
        let (speed, response) = (jacobian.speed(&wholes), jacobian.inverse_effective_mass(&wholes));
        let loss = self.weld(&pair, instant);
        let [before, after] = [wholes, compounds.wholes(&self.motions())]
            .map(|wholes| jacobian.bodies.map(|slot| wholes[slot as usize]));

        // The impulse is read off a side that no joint has pulled on.
        let gained =
            |side: usize| (after[side].velocity - before[side].velocity) / after[side].inverse_mass;
        let ends = self.rigging.joints.iter().flat_map(|joint| joint.slots);
        let is_jointed = ends.map(|slot| compounds.leader(slot)).any(|it| it == jacobian.bodies[1]);
        let on_second = if is_jointed { -gained(0) } else { gained(1) };
        let impulse = on_second.dot(start.normal);
        let response = Response {
            normal: start.normal,
            impulse,
            friction_impulse: start.normal.perp_dot(on_second),
            levers: jacobian.r_cross_n,
            losses: Losses { restitution: loss, friction: 0.0 },
            restitution: 0.0,
            speed,
            inverse_effective_mass: response,
            before,
            after,
            // Unless the hit is head on, the weld does more than the law for one contact would.
            shared: (impulse * response + speed).abs() > 1e-9 * speed.abs(),
        };
        let point = pair.ends(&self.bodies)[0].figure.position + start.arms[0];
        let (first, second) = (pair.key.first as usize, pair.key.second());
        let encounter =
            Encounter { time: instant.time, moment: instant.moment, first, second, point };
        instant.state.report_impact(encounter, &response, None, instant.observer);
    }
}
