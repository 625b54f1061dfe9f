//! Putting an island's hits to the law of impact.

use glam::DVec2;

use super::bundle::{ConstraintRow, UNBOUNDED};
use super::contacts::Contact;
use super::hits::{Hit, slowest_bounce};
use super::tolerances::{LEAST_SPEED, SPEED_ERROR};
use super::{ImpactInstant, Island, IslandBody};
use crate::geometry::query;
use crate::sim::impact::{
    Accuracy, Ending, GROUND, ImpactCluster, Jacobian, LinkKind, Member, TO_ROUNDING, Terms,
};
use crate::sim::model::{Settings, SolverBody, Source, WarningKind};
use crate::sim::tolerances::NEGLIGIBLE_APPROACH;

/// For hits that are early anyway. What it leaves approaching, the step stops.
const ROUGHLY: Accuracy = Accuracy { residual: [1e-4, 1.0], friction: [3e-2, 1.0] };
/// A share of an instant's fastest approach, for each unit of (1 − e)². What is left of a chain of lossy
/// bounces below this is lasting contact. It is for timed hits, and for early ones.
const SPENT: [f64; 2] = [0.01, 0.3];

impl Island {
    /// Bounces the hits that are due, or those that come `early` in a step of that length. They pass
    /// through all that touches.
    pub(super) fn bounce(
        &mut self,
        contacts: &mut [Contact],
        hits: &[Hit],
        early: Option<f64>,
        instant: &mut ImpactInstant,
    ) {
        let settings = instant.state.settings;
        let slots = self.enlist(&self.motions(), instant);
        let cluster = &mut *instant.cluster;
        let (motions, fastest, mut hits) = (self.motions(), self.fastest(), hits.iter().peekable());
        for contact in contacts.iter().filter(|contact| self.pairs[contact.pair].bounces()) {
            let (pair, start) = (&self.pairs[contact.pair], &contact.start);
            while hits.next_if(|hit| hit.pair < contact.pair).is_some() {}
            let hit = hits.peek().filter(|hit| hit.pair == contact.pair);
            let jacobian = pair.row(start).jacobian;
            let pressing = contact.force.x * jacobian.inverse_effective_mass(&motions);
            let slowest = slowest_bounce(pair, pressing, fastest, settings.dt);
            let slowest = match (early, hit) {
                (Some(length), Some(hit)) if hit.bounces_early(length) => {
                    slowest.max((start.gap - pair.slop) / length)
                }
                (_, Some(_)) if start.gap <= pair.slop => slowest,
                // An approach that is not a hit is a graze, or is too weak to bounce.
                (_, None) if start.gap <= pair.slop => slowest.max(-2.0 * jacobian.speed(&motions)),
                _ => continue,
            };
            let spent =
                SPENT[usize::from(early.is_some())] * (1.0 - pair.material.restitution).powi(2);
            let terms = Terms {
                slots: pair.slots.map(|slot| slots[slot as usize]),
                first: pair.key.first as usize,
                second: pair.key.second(),
                material: pair.material,
                slowest,
                negligible: if hit.is_some() { 0.0 } else { spent }.max(NEGLIGIBLE_APPROACH),
            };
            let (gap, normal) = (start.gap, start.normal);
            let point = self.bodies[pair.slots[0] as usize].figure.position + start.arms[0];
            let point = point + normal * if pair.key.both_move { gap / 2.0 } else { 0.0 };
            cluster
                .link(query::Contact { gap, point, normal, corner: None, curvature: 0.0 }, terms);
        }
        self.tie(&slots, cluster, settings.dt);

        let accuracy = if early.is_some() { ROUGHLY } else { TO_ROUNDING };
        if cluster.reflect(accuracy, instant.observer) == Ending::Wedged {
            instant.state.warn(instant.time, WarningKind::Wedged);
        }
        cluster.report(instant.time, instant.moment, instant.state, instant.observer);
        let mut motions = motions;
        self.read_back(&slots, cluster, &mut motions);
        self.set_motions(&motions);
        self.unload_what_parts(contacts, &settings);
    }

    /// Makes each moving body or compound a member of the cluster. Returns each body's slot there.
    fn enlist(&self, motions: &[SolverBody], instant: &mut ImpactInstant) -> Vec<u32> {
        let (compounds, cluster) = (&self.rigging.compounds, &mut *instant.cluster);
        let wholes = compounds.wholes(motions);
        cluster.clear(instant.state.bodies.len());
        let enlist = |slot: u32| {
            let leader = compounds.leader(slot);
            let (IslandBody { index, figure, .. }, arm) =
                (&self.bodies[leader as usize], compounds.arm(leader));
            let member = Member {
                index: *index,
                centre: figure.position - arm,
                radius: figure.outer_radius() + arm.length(),
                round: figure.circle_radius().is_some()
                    && !compounds.holds(leader)
                    && !self.squashes.iter().any(|squash| squash.key.involves(*index)),
            };
            let whole = wholes[leader as usize];
            if whole.moves() { cluster.add_member(member, whole) } else { GROUND }
        };
        (0..self.bodies.len() as u32).map(enlist).collect()
    }

    fn read_back(&self, slots: &[u32], cluster: &ImpactCluster, motions: &mut [SolverBody]) {
        let wholes: Vec<_> = slots.iter().map(|&slot| cluster.bodies[slot as usize]).collect();
        self.rigging.compounds.spread(&wholes, motions);
    }

    /// The rows that an impact passes through, each with the speed from which it starts one itself.
    fn taut_rows(&self, dt: f64) -> impl Iterator<Item = (ConstraintRow, f64)> {
        let fastest = self.fastest();
        self.joint_rows(&self.rigging.figures).filter_map(move |(number, _, row, gap)| {
            let slop = self.rigging.joints[number].slop;
            let slowest = 4.0 * (SPEED_ERROR * fastest).max(LEAST_SPEED * slop / dt);
            (row.bounds == UNBOUNDED || gap <= slop).then_some((row, slowest))
        })
    }

    fn tie(&self, slots: &[u32], cluster: &mut ImpactCluster, dt: f64) {
        self.taut_rows(dt).for_each(|(row, slowest)| self.tie_row(&row, slowest, slots, cluster));
    }

    fn tie_row(
        &self,
        row: &ConstraintRow,
        slowest: f64,
        slots: &[u32],
        cluster: &mut ImpactCluster,
    ) {
        let ConstraintRow { jacobian, r_cross_t, bounds, .. } =
            self.rigging.compounds.between_wholes(*row);
        let kind =
            if bounds == UNBOUNDED { LinkKind::TwoSidedJoint } else { LinkKind::OneSidedJoint };
        let bodies = jacobian.bodies.map(|slot| slots[slot as usize]);
        cluster.tie(kind, Jacobian { bodies, ..jacobian }, r_cross_t, slowest);
    }

    /// Takes from some `motions` the least that lets the welds, the joints and some `supports` hold.
    /// Returns the momentum that fixed things gave.
    pub(super) fn constrain(
        &self,
        motions: &mut [SolverBody],
        supports: &[ConstraintRow],
        instant: &mut ImpactInstant,
    ) -> DVec2 {
        let slots = self.enlist(motions, instant);
        self.tie(&slots, instant.cluster, instant.state.settings.dt);
        supports.iter().for_each(|row| self.tie_row(row, 0.0, &slots, instant.cluster));
        instant.cluster.stop(TO_ROUNDING);
        self.read_back(&slots, instant.cluster, motions);
        instant.cluster.of_joints.momentum
    }

    /// Deals with motion that a weld or a joint does not allow, as at the start or when a rope snaps
    /// taut. That is an impact with no bounce.
    pub(super) fn tighten(&mut self, contacts: &mut [Contact], instant: &mut ImpactInstant) {
        let (mut motions, before) = (self.motions(), self.kinetic_energy());
        self.rigging.compounds.fuse(&mut motions);
        let loss = motions.iter().map(SolverBody::energy).sum::<f64>() - before;
        if loss < -NEGLIGIBLE_APPROACH * before {
            instant.state.ledger.sources.enter(Source::Joints, loss, DVec2::ZERO);
            self.set_motions(&motions);
        }
        let is_jerked = |(row, slowest): (ConstraintRow, f64)| {
            let speed = row.jacobian.speed(&motions);
            speed.abs() > slowest && (row.bounds == UNBOUNDED || self.is_snap(&row, speed))
        };
        if self.taut_rows(instant.state.settings.dt).any(is_jerked) {
            self.bounce(contacts, &[], None, instant);
        }
    }

    /// Takes the load off each contact that is now flying apart. A body with none left falls.
    fn unload_what_parts(&mut self, contacts: &mut [Contact], settings: &Settings) {
        let (motions, mut is_loaded) = (self.motions(), vec![false; self.bodies.len()]);
        for contact in contacts.iter_mut().filter(|contact| contact.force.x > 0.0) {
            let pair = &self.pairs[contact.pair];
            let jacobian = pair.row(&contact.start).jacobian;
            let pressing = contact.force.x * jacobian.inverse_effective_mass(&motions);
            if jacobian.speed(&motions) > (2.0 * pressing * pair.slop).sqrt() {
                contact.force = DVec2::ZERO;
            } else {
                pair.slots.into_iter().for_each(|slot| is_loaded[slot as usize] = true);
            }
        }
        self.rigging.held.iter().for_each(|&slot| is_loaded[slot as usize] = true);
        for (body, is_loaded) in self.bodies.iter_mut().zip(is_loaded) {
            if body.motion.moves() && !is_loaded {
                body.acceleration = (settings.pull_on(body.motion.velocity), 0.0);
            }
        }
    }
}
