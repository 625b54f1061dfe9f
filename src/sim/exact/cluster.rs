//! The bodies that touch at one instant, and the contacts that link them.

use super::trajectory::{BodyNow, Trajectory};
use crate::geometry::query::tolerances::SAME_NORMAL;
use crate::geometry::query::{Contact, Join};
use crate::sim::impact::{ImpactContact, ImpactSolver, Jacobian};
use crate::sim::model::{Party, SolverBody};
use crate::sim::tolerances::{
    CLUSTER_IMPACTS, CLUSTER_IMPACTS_PER_CONTACT, NEAR, NEGLIGIBLE_APPROACH, speed_noise,
    squeeze_allowance,
};

/// The slot that stands for every wall and fixed body.
pub(super) const GROUND: u32 = 0;

#[derive(Debug)]
pub(super) struct Member {
    pub index: usize,
    pub now: BodyNow,
    /// The start of the list of its links.
    last_link: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Link {
    pub contact: Contact,
    /// What its first body touches.
    pub second: Party,
    pub jacobian: Jacobian,
    pub restitution: f64,
    /// For each of its two bodies, the next link in that body's list.
    earlier: [Option<u32>; 2],
    queued: bool,
}

impl Link {
    /// The speed at which the contact closes, or zero if that is no more than rounding.
    pub fn approach(&self, bodies: &[SolverBody]) -> f64 {
        let [a, b] = self.jacobian.bodies.map(|slot| bodies[slot as usize].velocity);
        Some(-self.contact.opening_speed(b - a))
            .filter(|&speed| speed > speed_noise(a, b))
            .unwrap_or(0.0)
    }

    /// Makes this link stand for a second contact too, with `contact` for the two together.
    fn merge(&mut self, contact: Contact, restitution: f64) {
        (self.contact, self.jacobian.normal) = (contact, contact.normal);
        self.restitution = self.restitution.max(restitution);
    }
}

/// A cluster of moving bodies that touch, with everything fixed that they touch.
#[derive(Debug, Default)]
pub(super) struct ImpactCluster {
    /// Member `k` has slot `k + 1` in `bodies`.
    pub members: Vec<Member>,
    pub bodies: Vec<SolverBody>,
    /// Each body's slot, or [`GROUND`] if it is not a member.
    pub slot_of: Vec<u32>,
    pub links: Vec<Link>,
    /// The links that may be approaching.
    queue: Vec<u32>,
    pub hits: Vec<ImpactContact>,
    pub solver: ImpactSolver,
    /// The fastest approach so far.
    pub fastest: f64,
}

impl ImpactCluster {
    pub fn clear(&mut self, bodies: usize) {
        self.slot_of.resize(bodies, GROUND);
        self.members.drain(..).for_each(|member| self.slot_of[member.index] = GROUND);
        self.bodies.clear();
        self.bodies.push(SolverBody::default());
        self.links.clear();
        self.queue.clear();
        self.fastest = 0.0;
    }

    pub fn add_member(&mut self, trajectory: &Trajectory, now: BodyNow) -> u32 {
        let index = now.index;
        if self.slot_of[index] == GROUND && trajectory.moves() {
            self.slot_of[index] = self.bodies.len() as u32;
            self.bodies.push(trajectory.solver_body(now.velocity));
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

    /// Adds a contact of the member in `slots[0]`.
    pub fn link(&mut self, mut contact: Contact, slots: [u32; 2], second: Party, restitution: f64) {
        if slots[1] == GROUND && contact.corner.is_some() {
            let near = NEAR * self.members[slots[0] as usize - 1].now.radius;
            let joins = |k: usize| {
                let other = &self.links[k];
                Some((
                    k,
                    other
                        .contact
                        .join(&contact, near)
                        .filter(|_| other.jacobian.bodies == slots)?,
                ))
            };
            let joined = self.links_of(slots[0]).find_map(joins);
            match joined {
                Some((k, Join::One(joined))) => return self.links[k].merge(joined, restitution),
                Some((k, Join::Two([one, other]))) => {
                    self.links[k].merge(one, restitution);
                    contact = other;
                }
                None => {}
            }
        }
        // Two tiles under one ball are one floor.
        let same_surface = |&k: &usize| {
            let other = &self.links[k].jacobian;
            other.bodies == slots && other.normal.distance(contact.normal) < SAME_NORMAL
        };
        let twin = self.links_of(slots[0]).find(same_surface);
        if let Some(twin) = twin.map(|k| &mut self.links[k]) {
            if contact.gap < twin.contact.gap {
                twin.second = second;
            } else {
                contact = twin.contact;
            }
            return twin.merge(contact, restitution);
        }
        let number = self.links.len() as u32;
        let earlier =
            slots.map(|slot| self.members[slot.checked_sub(1)? as usize].last_link.replace(number));
        let jacobian = Jacobian { bodies: slots, normal: contact.normal, r_cross_n: [0.0; 2] };
        self.links.push(Link { contact, second, jacobian, restitution, earlier, queued: true });
        self.queue.push(number);
    }

    /// The member that a link starts from.
    pub fn first_of(&self, link: &Link) -> &Member {
        &self.members[link.jacobian.bodies[0] as usize - 1]
    }

    /// Moves the approaching links from the queue to the hits. A corner is left in the queue
    /// while any side approaches, since the bounce off the side may take it clear.
    /// Returns the fastest approach among them.
    pub fn choose_hits(&mut self) -> f64 {
        let approach = |link: &Link| link.approach(&self.bodies);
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

    pub fn queue_links_of_struck(&mut self) {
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
    pub fn most_impacts(&self) -> u64 {
        let inverse_masses = || self.bodies[1..].iter().map(|body| body.inverse_mass);
        let ratio =
            inverse_masses().fold(0.0, f64::max) / inverse_masses().fold(f64::INFINITY, f64::min);
        CLUSTER_IMPACTS
            + CLUSTER_IMPACTS_PER_CONTACT * self.links.len() as u64
            + u64::from(squeeze_allowance(ratio))
    }
}
