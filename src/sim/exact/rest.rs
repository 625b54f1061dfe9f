//! Lasting contact: carrying what rests in balance, and knowing when to hand over.
//!
//! A body is in balance if its contacts can take away all the velocity that gravity gives it in a
//! short time. That is an impact with no restitution, so the law of impact answers it, friction
//! included. Such a body has a trajectory that stays put, until it is struck or loses its support.

use glam::DVec2;

use super::cluster::{GROUND, ImpactCluster, Link, Member};
use super::storage::Exact;
use crate::sim::impact::{ImpactContact, SweptRow, sweep_until};
use crate::sim::model::{SolverBody, State, WarningKind};
use crate::sim::tolerances::{
    BALANCE, BALANCE_ROUNDS, BALANCE_VISITS, COLLAPSE, ELASTIC_REST, LOSSY_REST, SETTLING,
    SLIDING_APPROACH, SLIDING_RATTLES, SMALL_CLUSTER, speed_noise,
};

impl Exact {
    /// The reason to hand over, if a contact of the cluster is pressed shut and barely bounces.
    pub(super) fn lasting_contact(&self, cluster: &ImpactCluster) -> Option<WarningKind> {
        let lasts = |link: &Link| {
            self.pressed_by_spin(cluster, link).or_else(|| self.pressed_on_ground(cluster, link))
        };
        cluster.links.iter().find_map(lasts)
    }

    /// The height up to which a member's bounce counts as rest.
    fn lowest_bounce(&self, member: &Member, lossy: bool) -> f64 {
        let (me, share) = (&member.now, if lossy { LOSSY_REST } else { ELASTIC_REST });
        share * self.figure(me).inner_radius() + 8.0 * me.relative_motion(me, self.now).slop
    }

    /// Gravity can press a body on something that stands still, and so can the curve of the arena.
    fn pressed_on_ground(&self, cluster: &ImpactCluster, link: &Link) -> Option<WarningKind> {
        let falling = |slot: u32| cluster.member(slot).filter(|member| !member.rests);
        let (member, fall) = match link.terms.slots.map(falling) {
            [Some(first), None] => (first, -self.gravity),
            [None, Some(second)] => (second, self.gravity),
            _ => return None,
        };
        let (contact, velocity) = (&link.contact, link.relative_velocity(&cluster.bodies));
        let weight = -contact.opening_speed(fall);
        let sliding = if member.now.round { member.now.velocity } else { velocity };
        let pressing = weight + contact.normal.perp_dot(sliding).powi(2) * contact.curvature;
        let noise = speed_noise(self.gravity, DVec2::ZERO);
        let lowest = || self.lowest_bounce(member, link.terms.material.restitution < 1.0);
        let kind = if weight > noise { WarningKind::Resting } else { WarningKind::Sliding };
        (pressing > noise && contact.opening_speed(velocity).powi(2) <= 2.0 * pressing * lowest())
            .then_some(kind)
    }

    /// Spin can press two bodies together too. It shows as a rattle far slower than the spin.
    fn pressed_by_spin(&self, cluster: &ImpactCluster, link: &Link) -> Option<WarningKind> {
        let members = || link.terms.slots.into_iter().filter_map(|slot| cluster.member(slot));
        let rims: f64 = members().map(|member| member.now.rim_speed()).sum();
        let rattles =
            members().all(|member| self.predictions[member.index].rattles >= SLIDING_RATTLES);
        (rattles && link.opening_speed(&cluster.bodies).abs() < rims * SLIDING_APPROACH)
            .then_some(WarningKind::Sliding)
    }

    /// Marks as resting, and stops, the members that are all but still and in balance. The others
    /// are left to fall.
    pub(super) fn settle(&self, cluster: &mut ImpactCluster, state: &mut State) {
        let lossy = cluster.links.iter().any(|link| link.terms.material.restitution < 1.0);
        let (weight, mut fastest) = (self.gravity.length(), 0.0_f64);
        for slot in 1..cluster.bodies.len() {
            let member = &cluster.members[slot - 1];
            let slow = SETTLING * (2.0 * weight * self.lowest_bounce(member, lossy)).sqrt();
            let rests = speed_of(&cluster.bodies[slot], member) < slow;
            fastest = fastest.max(if rests { slow } else { 0.0 });
            cluster.members[slot - 1].rests = rests;
        }
        // A fall this much faster than any of them lets friction stop what little they slide.
        let fall = self.gravity.normalize_or_zero() * (SETTLING * fastest);
        let stirs =
            |(member, body): (&Member, &SolverBody)| member.rests && speed_of(body, member) > 0.0;
        let any_stirs = cluster.members.iter().zip(&cluster.bodies[1..]).any(stirs);
        let balanced = (0..BALANCE_ROUNDS)
            .any(|_| holds(cluster, fall, 0.0) && (!any_stirs || holds(cluster, fall, 1.0)));
        for (member, body) in cluster.members.iter_mut().zip(&mut cluster.bodies[1..]) {
            member.rests &= balanced;
            if member.rests {
                state.ledger.contact -= body.energy();
                state.ledger.walls -= body.velocity / body.inverse_mass;
                (body.velocity, body.spin) = (DVec2::ZERO, 0.0);
            }
        }
    }

    /// Remembers where the resting members of a cluster touch, to be shown.
    pub(super) fn note_supports(&mut self, cluster: &ImpactCluster) {
        cluster.members.iter().for_each(|member| drop(self.supports.remove(&member.index)));
        let rests = |slot: u32| cluster.member(slot).is_none_or(|member| member.rests);
        for link in cluster.links.iter().filter(|link| link.terms.slots.into_iter().all(rests)) {
            let points = self.supports.entry(cluster.first_of(link).index).or_default();
            points.push((link.contact.point, link.contact.normal));
        }
    }

    /// The point and the normal of each contact of a body at rest.
    pub fn supports(&self) -> impl Iterator<Item = (DVec2, DVec2)> + '_ {
        self.supports.values().flatten().copied()
    }

    /// Enters in the books the momentum that has held the resting bodies up until `time`.
    pub(super) fn book_support(&mut self, time: f64, state: &mut State) {
        let (mass, since) = self.resting;
        state.ledger.walls -= self.gravity * (mass * (time - since));
        self.resting.1 = time;
    }
}

/// Whether dwindling impacts have left bodies in contact and on the move.
pub(super) fn moves_as_one(cluster: &ImpactCluster) -> bool {
    let slow = cluster.fastest * COLLAPSE;
    let moves = |slot: u32| {
        cluster
            .member(slot)
            .is_some_and(|member| speed_of(&cluster.bodies[slot as usize], member) > slow)
    };
    let joins = |link: &Link| {
        link.opening_speed(&cluster.bodies) < slow && link.terms.slots.into_iter().any(moves)
    };
    cluster.links.iter().any(joins)
}

fn speed_of(body: &SolverBody, member: &Member) -> f64 {
    body.velocity.length() + body.spin.abs() * member.now.radius
}

/// Whether the contacts stop every resting member, when each has the velocity `fall` and a `share`
/// of its own. Those that they do not stop are resting no longer.
fn holds(cluster: &mut ImpactCluster, fall: DVec2, share: f64) -> bool {
    let pushed = |body: &SolverBody| SolverBody {
        velocity: if body.moves() { fall + body.velocity * share } else { DVec2::ZERO },
        spin: body.spin * share,
        ..*body
    };
    let stops =
        |body: &SolverBody, member: &Member| speed_of(body, member) <= fall.length() * BALANCE;
    let mut bodies: Vec<SolverBody> = cluster.bodies.iter().map(pushed).collect();
    let rests = |slot: u32| slot == GROUND || cluster.members[slot as usize - 1].rests;
    let bears =
        |link: &Link| link.contact.corner.is_none() && link.terms.slots.into_iter().all(rests);
    let links = cluster.links.iter().enumerate().filter(|(_, link)| bears(link));
    let mut supports: Vec<_> = links.map(|(number, link)| link.hit(number, 0.0)).collect();
    if supports.len() <= SMALL_CLUSTER {
        cluster.solver.solve(&mut bodies, &mut supports);
    } else {
        let rows = |contact: &ImpactContact| {
            SweptRow::of_contact(contact.jacobian, contact.r_cross_t, contact.friction, &bodies)
        };
        let mut rows: Vec<SweptRow> = supports.iter().flat_map(rows).collect();
        let all_stop = |_: &[SweptRow], bodies: &[SolverBody]| {
            cluster
                .members
                .iter()
                .zip(&bodies[1..])
                .all(|(member, body)| !member.rests || stops(body, member))
        };
        sweep_until(&mut rows, &mut bodies, BALANCE_VISITS, all_stop);
    }
    let mut all = true;
    for (member, body) in cluster.members.iter_mut().zip(&bodies[1..]) {
        let stops = stops(body, member);
        all &= stops || !member.rests;
        member.rests &= stops;
    }
    all
}
