//! Everything that happens in one instant, among bodies that touch.
//!
//! The contacts that are approaching are solved together, and that is repeated until none is: the
//! generalized reflections of Smith, Kaufman, Vouga, Tamstorf and Grinspun (2012). Solving pair by
//! pair would break symmetry, and solving all contacts at once would break Newton's cradle.

use glam::DVec2;

use super::contact::Contact;
use super::predict::BodyNow;
use super::{Event, Exact};
use crate::sim::impact::{ImpactContact, ImpactSolver, Jacobian};
use crate::sim::model::{Encounter, Observer, SolverBody, State, WarningKind};
use crate::sim::tolerances::{
    CLUSTER_IMPACTS, CLUSTER_IMPACTS_PER_CONTACT, CLUSTER_WORK, COLLAPSE, ELASTIC_REST, LOSSY_REST,
    NEGLIGIBLE_APPROACH, RATTLE, SAME_NORMAL, speed_noise, squeeze_allowance,
};

/// The slot that stands for every wall and fixed body.
const GROUND: u32 = 0;

#[derive(Debug)]
struct Member {
    index: usize,
    now: BodyNow,
    /// The start of the list of its links.
    last_link: Option<u32>,
}

#[derive(Debug)]
struct Link {
    contact: Contact,
    jacobian: Jacobian,
    restitution: f64,
    /// For each of its two bodies, the next link in that body's list.
    earlier: [Option<u32>; 2],
    queued: bool,
}

/// A cluster of moving bodies that touch, with everything fixed that they touch.
#[derive(Debug, Default)]
pub(super) struct ImpactCluster {
    /// Member `k` has slot `k + 1` in `bodies`.
    members: Vec<Member>,
    bodies: Vec<SolverBody>,
    /// Each body's slot, or [`GROUND`] if it is not a member.
    slot_of: Vec<u32>,
    links: Vec<Link>,
    /// The links that may be approaching.
    queue: Vec<u32>,
    hits: Vec<ImpactContact>,
    solver: ImpactSolver,
    /// The fastest approach so far.
    fastest: f64,
}

impl ImpactCluster {
    fn clear(&mut self, bodies: usize) {
        self.slot_of.resize(bodies, GROUND);
        self.members.drain(..).for_each(|member| self.slot_of[member.index] = GROUND);
        self.bodies.clear();
        self.bodies.push(SolverBody::default());
        self.links.clear();
        self.queue.clear();
        self.fastest = 0.0;
    }

    fn add_member(&mut self, exact: &Exact, index: usize) -> u32 {
        if self.slot_of[index] == GROUND && exact.trajectories[index].moves() {
            let now = exact.body_now(index);
            self.slot_of[index] = self.bodies.len() as u32;
            self.bodies.push(exact.trajectories[index].solver_body(now.velocity));
            self.members.push(Member { index, now, last_link: None });
        }
        self.slot_of[index]
    }

    fn links_of(&self, slot: u32) -> impl Iterator<Item = usize> + '_ {
        let first = slot.checked_sub(1).and_then(|member| self.members[member as usize].last_link);
        let earlier = move |&link: &u32| {
            let link = &self.links[link as usize];
            link.earlier[usize::from(link.jacobian.bodies[1] == slot)]
        };
        std::iter::successors(first, earlier).map(|link| link as usize)
    }

    fn link(&mut self, contact: Contact, slots: [u32; 2], restitution: f64) {
        let jacobian = Jacobian { bodies: slots, normal: contact.normal, r_cross_n: [0.0; 2] };
        // Two tiles under one ball are one floor.
        let same_surface = |&k: &usize| {
            let other = &self.links[k];
            other.jacobian.bodies == slots
                && other.jacobian.normal.distance(jacobian.normal) < SAME_NORMAL
        };
        let twin = self.links_of(slots[0]).find(same_surface);
        if let Some(twin) = twin.map(|k| &mut self.links[k]) {
            if contact.gap < twin.contact.gap {
                (twin.contact, twin.jacobian) = (contact, jacobian);
            }
            twin.restitution = twin.restitution.max(restitution);
            return;
        }
        let number = self.links.len() as u32;
        let earlier =
            slots.map(|slot| self.members[slot.checked_sub(1)? as usize].last_link.replace(number));
        self.links.push(Link { contact, jacobian, restitution, earlier, queued: true });
        self.queue.push(number);
    }

    /// Moves the approaching links from the queue to the hits. A corner is left in the queue
    /// while any side approaches, since the bounce off the side may take it clear.
    /// Returns the fastest approach among them.
    fn choose_hits(&mut self) -> f64 {
        let velocities =
            |link: &Link| link.jacobian.bodies.map(|slot| self.bodies[slot as usize].velocity);
        let approach = |link: &Link| {
            let [a, b] = velocities(link);
            Some(-link.contact.opening_speed(b - a))
                .filter(|&speed| speed > speed_noise(a, b))
                .unwrap_or(0.0)
        };
        let fastest =
            self.queue.iter().map(|&k| approach(&self.links[k as usize])).fold(0.0, f64::max);
        self.fastest = self.fastest.max(fastest);
        let approaching = |link: &Link| approach(link) > self.fastest * NEGLIGIBLE_APPROACH;
        let sides = self
            .queue
            .iter()
            .map(|&k| &self.links[k as usize])
            .any(|link| link.contact.corner.is_none() && approaching(link));
        self.hits.clear();
        self.queue.retain(|&k| {
            let link = &mut self.links[k as usize];
            link.queued = sides && link.contact.corner.is_some();
            if !link.queued && approaching(link) {
                self.hits.push(ImpactContact::new(
                    link.jacobian,
                    link.jacobian.speed(&self.bodies),
                    link.restitution,
                    k as usize,
                ));
            }
            link.queued
        });
        fastest
    }

    fn queue_links_of_struck(&mut self) {
        let mut queue = std::mem::take(&mut self.queue);
        let waiting = queue.len();
        for slot in self.hits.iter().flat_map(|hit| hit.jacobian.bodies) {
            queue.extend(self.links_of(slot).map(|k| k as u32));
        }
        let mut place = 0;
        queue.retain(|&k| {
            place += 1;
            place <= waiting || !std::mem::replace(&mut self.links[k as usize].queued, true)
        });
        self.queue = queue;
    }

    /// The impacts that this instant may take before it counts as a wedge.
    fn most_impacts(&self) -> u64 {
        let inverse_masses = || self.bodies[1..].iter().map(|body| body.inverse_mass);
        let ratio =
            inverse_masses().fold(0.0, f64::max) / inverse_masses().fold(f64::INFINITY, f64::min);
        CLUSTER_IMPACTS
            + CLUSTER_IMPACTS_PER_CONTACT * self.links.len() as u64
            + u64::from(squeeze_allowance(ratio))
    }
}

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
        let is_resting = |exact: &Self, cluster: &ImpactCluster| {
            cluster.links.iter().any(|link| exact.comes_to_rest(cluster, link))
        };
        // A body that is already at rest on its floor is handed over with no impact counted.
        if is_resting(self, &cluster) {
            return Err(WarningKind::Resting);
        }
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
                self.redirect(member.index, member.now.figure.centre, body.velocity);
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
        let resting = is_resting(self, &cluster);
        self.cluster.0 = cluster;
        match (resting, collapsed) {
            (true, _) => Err(WarningKind::Resting),
            (_, true) => Err(WarningKind::Collapse),
            _ => Ok(()),
        }
    }

    /// Finds the cluster around a body. Its planned contact is part of it whatever the gap. For a
    /// body that has rattled too long, so is anything within a rattle.
    fn gather(&mut self, cluster: &mut ImpactCluster, start: usize, rattled: bool, state: &State) {
        cluster.clear(self.trajectories.len());
        cluster.add_member(self, start);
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
                if forced || me.figure.centre.distance_squared(them.figure.centre) <= span * span {
                    let contact =
                        Contact::between((index, &me.figure), (other, &them.figure), slop);
                    if forced || contact.gap <= 2.0 * slop + loose {
                        let theirs = cluster.add_member(self, other);
                        cluster.link(
                            contact,
                            [slot, theirs],
                            state.restitution(index, Some(other)),
                        );
                    }
                }
            }
            let within = 2.0 * me.relative_motion(&BodyNow::wall_by(&me), self.now).slop + loose;
            for (side, (outward, place)) in
                state.settings.walls.iter().flat_map(|walls| walls.sides()).enumerate()
            {
                let gap = me.figure.gap_to_wall(outward, place);
                if planned == Event::Wall(side as u8) || gap <= within {
                    cluster.link(
                        Contact::with_wall(index, &me.figure, outward, gap),
                        [slot, GROUND],
                        state.restitution(index, None),
                    );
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
        let sides =
            cluster.links.iter().enumerate().filter(|(_, link)| link.contact.corner.is_none());
        cluster.hits = sides
            .map(|(k, link)| {
                ImpactContact::new(link.jacobian, link.jacobian.speed(&cluster.bodies), 0.0, k)
            })
            .collect();
        !self.solve_hits(cluster, state, observer)
    }

    /// Solves the chosen hits together, and reports them. Returns whether that was accurate.
    fn solve_hits(
        &self,
        cluster: &mut ImpactCluster,
        state: &mut State,
        observer: &mut dyn Observer,
    ) -> bool {
        let (time, moment) = (self.origin + self.now, self.moment());
        let converged = cluster.solver.solve(&mut cluster.bodies, &mut cluster.hits);
        if !converged {
            state.warn(time, WarningKind::Unconverged);
        }
        for hit in cluster.hits.iter().filter(|hit| hit.impulse > 0.0) {
            let Contact { first, second, point, .. } = cluster.links[hit.id as usize].contact;
            let encounter = Encounter { time, moment, first, second, point };
            state.record_impact(encounter, &hit.response(&cluster.bodies), observer);
        }
        converged
    }

    /// Whether gravity presses a body against something fixed that it is barely moving to or from.
    fn comes_to_rest(&self, cluster: &ImpactCluster, link: &Link) -> bool {
        let [slot, other] = link.jacobian.bodies;
        let pressing = -link.contact.opening_speed(-self.gravity);
        if other != GROUND || pressing <= speed_noise(self.gravity, DVec2::ZERO) {
            return false;
        }
        let me = &cluster.members[slot as usize - 1].now;
        let share = if link.restitution < 1.0 { LOSSY_REST } else { ELASTIC_REST };
        let lowest_bounce =
            share * me.figure.inner_radius() + 8.0 * me.relative_motion(me, self.now).slop;
        link.contact.opening_speed(-cluster.bodies[slot as usize].velocity).powi(2)
            <= 2.0 * pressing * lowest_bounce
    }
}
