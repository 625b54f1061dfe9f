//! Everything that happens in one instant, among bodies that touch.
//!
//! The contacts that are approaching are solved together, and that is repeated until none is: the
//! generalized reflections of Smith, Kaufman, Vouga, Tamstorf and Grinspun (2012). Solving pair by
//! pair would break symmetry, and solving all contacts at once would break Newton's cradle.

use glam::DVec2;

use super::cluster::{GROUND, ImpactCluster, Link, Member};
use super::storage::{Event, Exact};

use crate::geometry::query::{boundary_contacts, contact, gap_to_boundary};
use crate::sim::impact::{Convergence, ImpactContact};
use crate::sim::model::{BOUNDARIES, Encounter, Observer, Party, State, WarningKind};
use crate::sim::tolerances::{
    CLUSTER_WORK, COLLAPSE, ELASTIC_REST, LOSSY_REST, RATTLE, speed_noise,
};

impl Exact {
    /// Resolves the planned impact of a body, with all that it touches.
    pub(super) fn resolve_cluster(
        &mut self,
        index: usize,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Result<(), WarningKind> {
        let rattled = self.predictions[index].rattles >= self.most_rattles;
        if rattled && self.lossy {
            return Err(WarningKind::Collapse);
        }
        let mut cluster = std::mem::take(&mut self.cluster.0);
        self.gather(&mut cluster, index, rattled, state);
        // A body that is already at rest on its floor is handed over with no impact counted.
        self.check_for_lasting_contact(&cluster)?;
        let collapsed = if rattled {
            self.stop_wedge(&mut cluster, state, observer)
        } else {
            self.reflect(&mut cluster, state, observer)
        };

        for (member, body) in cluster.members.iter().zip(&cluster.bodies[1..]) {
            if body.velocity != member.now.velocity {
                self.count_rattle(
                    member.index,
                    self.trajectories[member.index].since,
                    cluster.fastest,
                );
                self.redirect(member.index, member.now.centre, body.velocity);
            }
            if rattled {
                self.predictions[member.index].rattles = 0;
            }
        }
        for member in &cluster.members {
            if member.index == index || self.trajectories[member.index].since == self.now {
                self.predict(member.index, state);
            }
        }
        self.check_for_lasting_contact(&cluster)?;
        self.cluster.0 = cluster;
        if collapsed { Err(WarningKind::Collapse) } else { Ok(()) }
    }

    /// Finds the cluster around a body. Its planned contact is part of it whatever the gap. For a
    /// body that has rattled too long, so is anything within a rattle.
    fn gather(&mut self, cluster: &mut ImpactCluster, start: usize, rattled: bool, state: &State) {
        cluster.clear(self.trajectories.len());
        cluster.add_member(&self.trajectories[start], self.body_now(start));
        let mut neighbours = std::mem::take(&mut self.neighbours.0);
        let mut slot = GROUND;
        while let Some(&Member { index, now: me, .. }) = cluster.members.get(slot as usize) {
            slot += 1;
            let planned = if index == start { self.predictions[start].next } else { Event::Review };
            let loose = if rattled { 2.0 * RATTLE * self.trajectories[index].radius } else { 0.0 };
            self.find_neighbours(index, &me, &mut neighbours);
            for other in neighbours.as_slice().iter().map(|&other| other as usize) {
                if (1..=slot).contains(&cluster.slot_of[other]) {
                    continue;
                }
                let them = self.body_now(other);
                let slop = me.relative_motion(&them, self.now).slop;
                let forced =
                    matches!(planned, Event::Body { index, .. } if index as usize == other);
                let span = self.trajectories[index].radius
                    + self.trajectories[other].radius
                    + 4.0 * slop
                    + loose;
                if forced || me.centre.distance_squared(them.centre) <= span * span {
                    let contact = contact(&self.figure(&me), &self.figure(&them), slop);
                    if forced || contact.gap <= 2.0 * slop + loose {
                        let slots = [
                            slot,
                            cluster.add_member(&self.trajectories[other], self.body_now(other)),
                        ];
                        let restitution = state.restitution(index, Some(other));
                        cluster.link(contact, slots, Party::Body(other), restitution);
                    }
                }
            }
            for number in 0..BOUNDARIES {
                let Some(boundary) = state.settings.boundary(number) else { continue };
                let (figure, forced) = (self.figure(&me), planned == Event::Boundary(number));
                let mut within = 2.0 * me.motion_of_boundary(&boundary, self.now).slop + loose;
                let gap = gap_to_boundary(&figure, &boundary);
                if forced {
                    within = within.max(gap);
                }
                if gap <= within {
                    let contacts = boundary_contacts(&figure, &boundary).into_iter();
                    for contact in contacts.filter(|contact| contact.gap <= within) {
                        cluster.link(
                            contact,
                            [slot, GROUND],
                            Party::Wall,
                            state.restitution(index, None),
                        );
                    }
                }
            }
        }
        self.neighbours.0 = neighbours;
    }

    /// Bounces until nothing approaches. Returns whether that took an inelastic collapse.
    fn reflect(
        &self,
        cluster: &mut ImpactCluster,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> bool {
        let (mut left, mut dwindled, mut lossy) = (cluster.most_impacts(), false, false);
        let limit = cluster.solver.work + CLUSTER_WORK + 4 * left;
        loop {
            let approach = cluster.choose_hits();
            if cluster.hits.is_empty() {
                return dwindled;
            }
            dwindled |= lossy && approach < cluster.fastest * COLLAPSE;
            lossy |= cluster.hits.iter().any(|hit| hit.restitution < 1.0);
            let Some(fewer) =
                left.checked_sub(cluster.hits.len() as u64).filter(|_| cluster.solver.work < limit)
            else {
                return self.stop_wedge(cluster, state, observer) || lossy;
            };
            left = fewer;
            self.solve_hits(cluster, state, observer);
            cluster.queue_links_of_struck();
        }
    }

    /// Takes away the least motion that leaves no contact approaching. Returns whether even that
    /// could not be solved, so that the cluster must count as collapsed.
    fn stop_wedge(
        &self,
        cluster: &mut ImpactCluster,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> bool {
        state.warn(self.origin + self.now, WarningKind::Wedged);
        // A corner takes part only if the body would still run into it, once the sides have acted.
        let mut included: Vec<bool> =
            cluster.links.iter().map(|link| link.contact.corner.is_none()).collect();
        loop {
            let links = cluster.links.iter().enumerate().filter(|&(k, _)| included[k]);
            let stop = |(k, link): (usize, &Link)| {
                ImpactContact::new(link.jacobian, link.jacobian.speed(&cluster.bodies), 0.0, k)
            };
            cluster.hits = links.map(stop).collect();
            if self.solve_hits(cluster, state, observer) == Convergence::OutOfIterations {
                return true;
            }
            let mut more = false;
            for (link, included) in cluster.links.iter().zip(&mut included) {
                if !*included && link.approach(&cluster.bodies) > 0.0 {
                    (*included, more) = (true, true);
                }
            }
            if !more {
                return false;
            }
        }
    }

    /// Solves the chosen hits together, and reports them.
    fn solve_hits(
        &self,
        cluster: &mut ImpactCluster,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> Convergence {
        let (time, moment) = (self.origin + self.now, self.moment());
        let convergence = cluster.solver.solve(&mut cluster.bodies, &mut cluster.hits);
        if convergence == Convergence::OutOfIterations {
            state.warn(time, WarningKind::Unconverged);
        }
        for hit in cluster.hits.iter().filter(|hit| hit.impulse > 0.0) {
            let link = &cluster.links[hit.id as usize];
            let (first, second, point) =
                (cluster.first_of(link).index, link.second, link.contact.point);
            let encounter = Encounter { time, moment, first, second, point };
            state.record_impact(encounter, &hit.response(&cluster.bodies), observer);
        }
        convergence
    }

    /// Fails with the reason to hand over, if any contact of the cluster is going to last.
    fn check_for_lasting_contact(&self, cluster: &ImpactCluster) -> Result<(), WarningKind> {
        cluster
            .links
            .iter()
            .find_map(|link| self.lasting_contact(cluster, link))
            .map_or(Ok(()), Err)
    }

    /// A contact lasts if a body is pressed against something fixed that it is barely moving to or
    /// from. Gravity can press it, and so can the curve of the arena as it slides round.
    fn lasting_contact(&self, cluster: &ImpactCluster, link: &Link) -> Option<WarningKind> {
        let [slot, other] = link.jacobian.bodies;
        if other != GROUND {
            return None;
        }
        let (contact, velocity) = (&link.contact, cluster.bodies[slot as usize].velocity);
        let weight = -contact.opening_speed(-self.gravity);
        let pressing = weight + contact.normal.perp_dot(velocity).powi(2) * contact.curvature;
        let noise = speed_noise(self.gravity, DVec2::ZERO);
        if pressing <= noise {
            return None;
        }
        let me = &cluster.first_of(link).now;
        let share = if link.restitution < 1.0 { LOSSY_REST } else { ELASTIC_REST };
        let lowest_bounce =
            share * self.figure(me).inner_radius() + 8.0 * me.relative_motion(me, self.now).slop;
        let kind = if weight > noise { WarningKind::Resting } else { WarningKind::Sliding };
        (contact.opening_speed(-velocity).powi(2) <= 2.0 * pressing * lowest_bounce).then_some(kind)
    }
}
