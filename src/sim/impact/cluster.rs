//! The bodies that touch at one instant, and the contacts that link them.

use glam::DVec2;

use super::{Convergence, ImpactContact, ImpactSolver, Jacobian};
use crate::geometry::extrema::largest;
use crate::geometry::query::tolerances::{ROUNDING, SAME_NORMAL};
use crate::geometry::query::{Contact, Join};
use crate::sim::model::{Account, Material, Party, Response, SolverBody};
use crate::sim::tolerances::{NEAR, speed_noise};

/// The slot that stands for every wall and fixed body.
pub const GROUND: u32 = 0;

/// As much of a body's place and shape as the levers of its contacts need.
#[derive(Clone, Copy, Debug)]
pub struct Member {
    pub index: usize,
    /// The centroid.
    pub centre: DVec2,
    /// The outer radius.
    pub radius: f64,
    pub round: bool,
}

impl Member {
    /// r × n, where r leads from its centroid to a contact. A hit that is central to within the
    /// rounding of the places turns nothing.
    #[inline]
    pub fn lever(&self, contact: &Contact) -> f64 {
        let lever = (contact.point - self.centre).perp_dot(contact.normal);
        let scale = largest(self.centre) + self.radius;
        if !self.round && lever.abs() > scale * ROUNDING / 4.0 { lever } else { 0.0 }
    }
}

/// What two bodies' contacts have in common.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub slots: [u32; 2],
    /// The index of the first body, and what it touches.
    pub first: usize,
    pub second: Party,
    pub material: Material,
    /// An approach is no impact up to this speed, nor up to this share of the instant's fastest.
    pub slowest: f64,
    pub negligible: f64,
}

/// What a link stands for. A joint takes part in every solve, never bounces, and is no impact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LinkKind {
    Contact,
    /// A taut rope.
    OneSidedJoint,
    TwoSidedJoint,
}

#[derive(Debug)]
pub struct Link {
    pub kind: LinkKind,
    pub contact: Contact,
    pub terms: Terms,
    pub jacobian: Jacobian,
    /// For each body, r × t.
    r_cross_t: [f64; 2],
    /// For each of its two bodies, the next link in that body's list.
    earlier: [Option<u32>; 2],
    queued: bool,
    /// How often it has been hit in this instant.
    pub(super) strikes: u32,
}

impl Link {
    pub fn is_elastic(&self) -> bool {
        self.terms.material.restitution == 1.0
    }

    pub fn is_lossless(&self) -> bool {
        self.terms.material.is_lossless()
    }

    /// The velocity of the second body's point of contact, as the first's sees it.
    pub fn relative_velocity(&self, bodies: &[SolverBody]) -> DVec2 {
        let (a, b) = self.jacobian.ends(bodies);
        let turning = |[of_a, of_b]: [f64; 2]| of_b * b.spin - of_a * a.spin;
        let spun = DVec2::new(turning(self.jacobian.r_cross_n), turning(self.r_cross_t));
        b.velocity - a.velocity + self.jacobian.normal.rotate(spun)
    }

    /// The rate at which the contact opens.
    pub fn opening_speed(&self, bodies: &[SolverBody]) -> f64 {
        match self.contact.corner {
            Some(_) => self.contact.opening_speed(self.relative_velocity(bodies)),
            None => self.jacobian.speed(bodies),
        }
    }

    /// The speed at which the contact closes, or zero if that is no more than rounding.
    pub fn approach(&self, bodies: &[SolverBody]) -> f64 {
        let ((a, b), levers) = (self.jacobian.ends(bodies), self.jacobian.r_cross_n);
        let noise = speed_noise(a.velocity, b.velocity)
            + ROUNDING * ((levers[0] * a.spin).abs() + (levers[1] * b.spin).abs());
        let opening = self.opening_speed(bodies);
        let speed = if self.kind == LinkKind::TwoSidedJoint { opening.abs() } else { -opening };
        Some(speed).filter(|&speed| speed > noise).unwrap_or(0.0)
    }

    /// This link as the law of impact takes it. `number` is its place in the cluster.
    pub fn hit(&self, number: usize, restitution: f64) -> ImpactContact {
        let friction = self.terms.material.friction;
        let mut hit =
            ImpactContact::new(number, self.jacobian, self.r_cross_t, restitution, friction);
        hit.is_two_sided = self.kind == LinkKind::TwoSidedJoint;
        hit
    }
}

/// One impact of the instant, by the number of its link.
#[derive(Debug)]
pub(super) struct LinkImpact {
    pub link: usize,
    /// None if it is no hit, but only friction that a rough solve has left. That is just booked.
    pub point: Option<DVec2>,
    pub response: Response,
}

/// A cluster of moving bodies that touch, with everything fixed that they touch.
#[derive(Debug, Default)]
pub struct ImpactCluster {
    /// Member `k` has slot `k + 1` in `bodies`.
    pub members: Vec<Member>,
    pub bodies: Vec<SolverBody>,
    /// Each body's slot, or [`GROUND`] if it is not a member.
    slot_of: Vec<u32>,
    pub links: Vec<Link>,
    /// For each member, the start of the list of its links.
    last_links: Vec<Option<u32>>,
    /// The links that may be approaching.
    queue: Vec<u32>,
    pub(super) hits: Vec<ImpactContact>,
    /// The links that take part in every solve, in order.
    pub(super) held: Vec<usize>,
    /// The bodies as the instant found them.
    pub(super) start: Vec<SolverBody>,
    pub(super) reports: Vec<LinkImpact>,
    /// The energy that the joints have taken, and the momentum that their fixed ends have given.
    pub of_joints: Account,
    /// The greatest impulse that a joint has given.
    pub(super) strongest_pull: f64,
    pub convergence: Convergence,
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
        self.last_links.clear();
        self.queue.clear();
        self.held.clear();
        self.reports.clear();
        (self.of_joints, self.strongest_pull) = Default::default();
        (self.fastest, self.convergence) = (0.0, Convergence::Converged);
    }

    /// Returns the body's slot.
    pub fn add_member(&mut self, member: Member, body: SolverBody) -> u32 {
        if self.slot_of[member.index] == GROUND && body.moves() {
            self.slot_of[member.index] = self.bodies.len() as u32;
            self.bodies.push(body);
            self.members.push(member);
            self.last_links.push(None);
        }
        self.slot_of[member.index]
    }

    /// The member in a slot, unless that is [`GROUND`].
    pub fn member(&self, slot: u32) -> Option<&Member> {
        self.members.get(slot.checked_sub(1)? as usize)
    }

    /// The member that a link starts from.
    pub fn first_of(&self, link: &Link) -> &Member {
        &self.members[link.terms.slots[0] as usize - 1]
    }

    /// A body's slot, or [`GROUND`] if it is not a member.
    pub fn slot_of(&self, index: usize) -> u32 {
        self.slot_of[index]
    }

    pub(super) fn links_of(&self, slot: u32) -> impl Iterator<Item = usize> + '_ {
        let earlier = move |&link: &u32| {
            let link = &self.links[link as usize];
            link.earlier[usize::from(link.terms.slots[1] == slot)]
        };
        let first = slot.checked_sub(1).and_then(|member| self.last_links[member as usize]);
        std::iter::successors(first, earlier).map(|link| link as usize)
    }

    /// The Jacobian of a contact, and r × t for each body.
    fn aim(&self, contact: &Contact, slots: [u32; 2]) -> (Jacobian, [f64; 2]) {
        let normal = contact.normal;
        let levers = |side: usize, toward: f64| match self.member(slots[side]) {
            Some(now) if self.bodies[slots[side] as usize].inverse_inertia > 0.0 => {
                let along = if now.round {
                    toward * (now.radius + if slots[1] == GROUND { 0.0 } else { contact.gap / 2.0 })
                } else {
                    (contact.point - now.centre).dot(normal)
                };
                (now.lever(contact), along)
            }
            _ => (0.0, 0.0),
        };
        let (first, second) = (levers(0, 1.0), levers(1, -1.0));
        (Jacobian { bodies: slots, normal, r_cross_n: [first.0, second.0] }, [first.1, second.1])
    }

    /// Makes a link stand for a second contact too, with `contact` for the two together.
    fn merge(&mut self, number: usize, contact: Contact, with: Material) {
        let (jacobian, r_cross_t) = self.aim(&contact, self.links[number].terms.slots);
        let link = &mut self.links[number];
        (link.contact, link.jacobian, link.r_cross_t) = (contact, jacobian, r_cross_t);
        let own = &mut link.terms.material;
        (own.restitution, own.friction) =
            (own.restitution.max(with.restitution), own.friction.max(with.friction));
    }

    /// Adds a contact of the member in the first of the slots.
    pub fn link(&mut self, mut contact: Contact, terms: Terms) {
        let Terms { slots, material, .. } = terms;
        let near = NEAR * self.members[slots[0] as usize - 1].radius;
        let of_this_pair = |k: &usize| self.links[*k].terms.slots == slots;
        if slots[1] == GROUND && contact.corner.is_some() {
            let joins = |k: usize| Some((k, self.links[k].contact.join(&contact, near)?));
            let joined = self.links_of(slots[0]).filter(of_this_pair).find_map(joins);
            match joined {
                Some((k, Join::One(joined))) => return self.merge(k, joined, material),
                Some((k, Join::Two([one, other]))) => {
                    self.merge(k, one, material);
                    contact = other;
                }
                None => {}
            }
        }
        // Two tiles under one ball are one floor.
        let (jacobian, r_cross_t) = self.aim(&contact, slots);
        let same_place = |&k: &usize| {
            let other = &self.links[k].jacobian;
            other.bodies == slots
                && other.normal.distance(contact.normal) < SAME_NORMAL
                && (0..2)
                    .all(|side| (other.r_cross_n[side] - jacobian.r_cross_n[side]).abs() < near)
        };
        let twin = self.links_of(slots[0]).find(same_place);
        if let Some(k) = twin {
            let twin = &mut self.links[k];
            if contact.gap < twin.contact.gap {
                (twin.terms.first, twin.terms.second) = (terms.first, terms.second);
            } else {
                contact = twin.contact;
            }
            return self.merge(k, contact, material);
        }
        let number = self.links.len() as u32;
        let earlier =
            slots.map(|slot| self.last_links[slot.checked_sub(1)? as usize].replace(number));
        let (kind, queued, strikes) = (LinkKind::Contact, true, 0);
        self.links.push(Link {
            kind,
            contact,
            terms,
            jacobian,
            r_cross_t,
            earlier,
            queued,
            strikes,
        });
        self.queue.push(number);
    }

    /// Adds one row of a joint, after all the contacts. Its own motion starts an impact if that is
    /// faster than `slowest`.
    pub fn tie(&mut self, kind: LinkKind, jacobian: Jacobian, r_cross_t: [f64; 2], slowest: f64) {
        let (number, Jacobian { bodies: slots, normal, .. }) = (self.links.len(), jacobian);
        let Member { index: first, centre: point, .. } = self.members[slots[0] as usize - 1];
        let material = Material { restitution: 0.0, friction: 0.0 };
        self.links.push(Link {
            kind,
            contact: Contact { gap: 0.0, point, normal, corner: None, curvature: 0.0 },
            terms: Terms { slots, first, second: Party::Wall, material, slowest, negligible: 0.0 },
            jacobian,
            r_cross_t,
            earlier: [None; 2],
            queued: true,
            strikes: 0,
        });
        self.queue.push(number as u32);
        self.held.push(number);
    }

    /// Moves the approaching links from the queue to the hits. A corner is left in the queue
    /// while any side approaches, since the bounce off the side may take it clear.
    /// Returns the fastest approach among them.
    pub(super) fn choose_hits(&mut self) -> f64 {
        let queued = || self.queue.iter().map(|&k| &self.links[k as usize]);
        let fastest = queued().map(|link| link.approach(&self.bodies)).fold(0.0, f64::max);
        self.fastest = self.fastest.max(fastest);
        let approaching = |link: &Link| {
            let Terms { slowest, negligible, .. } = link.terms;
            link.approach(&self.bodies) > slowest.max(self.fastest * negligible)
        };
        let sides = queued().any(|link| link.contact.corner.is_none() && approaching(link));
        self.hits.clear();
        self.queue.retain(|&k| {
            let link = &mut self.links[k as usize];
            link.queued = sides && link.contact.corner.is_some();
            if !link.queued && approaching(link) {
                self.hits.push(link.hit(k as usize, link.terms.material.restitution));
            }
            link.queued
        });
        fastest
    }

    pub(super) fn queue_links_of_struck(&mut self) {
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

    pub(super) fn queue_every_link(&mut self) {
        self.links.iter_mut().for_each(|link| (link.queued, link.strikes) = (true, 0));
        self.queue.clear();
        self.queue.extend(0..self.links.len() as u32);
    }
}
