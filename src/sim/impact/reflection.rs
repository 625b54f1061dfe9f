//! Everything that happens in one instant, among bodies that touch.
//!
//! The contacts that are approaching are solved together, and that is repeated until none is: the
//! generalized reflections of Smith, Kaufman, Vouga, Tamstorf and Grinspun (2012). Solving pair by
//! pair would break symmetry, and solving all contacts at once would break Newton's cradle.
//!
//! In an exact fit the reflections never end, as each wall sends the body straight into the other.
//! Such contacts are one two-sided constraint. They are *held*: the instant is begun again, and they
//! take part in every solve, approaching or not.

use super::cluster::{GROUND, ImpactCluster, Link, LinkImpact, LinkKind};
use super::{Accuracy, Convergence, ImpactContact, Terms};
use crate::geometry::query::tolerances::SAME_NORMAL;
use crate::sim::model::{Account, Encounter, Observer, SolverBody, Source, State};
use crate::sim::tolerances::{COLLAPSE, NEGLIGIBLE_APPROACH, squeeze_allowance};

/// The hits that one contact may take in an instant before it is held, beyond what the masses call for.
const MOST_STRIKES: u32 = 400;
/// No ratio of masses calls for more than this. Holding the contacts then gives much the same answer.
const MOST_SQUEEZES: u32 = 100_000;
/// The contacts that one try at an instant may visit.
const MOST_WORK: u64 = 50_000_000;
/// The contacts that a try may visit once it has lost energy, and so is likely to be a collapse: a base,
/// and so many for each link.
const MOST_LOSSY_WORK: [u64; 2] = [100_000, 2_000];
/// A share of the kinetic energy. Impacts that add more have gone wrong.
const MOST_GAIN: f64 = 1e-9;
/// A multiple of the most momentum that the bodies could have. A joint's impulse that is greater comes of a jam.
const MOST_LEVERAGE: f64 = 1e6;
/// A share of the kinetic energy. Joints do no work, so more than this comes of a jam too.
const MOST_JOINT_WORK: f64 = 1e-2;
/// The tries at an instant, each of which holds more contacts.
const TRIES: usize = 4;

/// How an instant's impacts came to an end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// Nothing approaches any more.
    Parted,
    /// Lossy impacts dwindled without end, which is an inelastic collapse.
    Collapsed,
    /// A body moves into a fit that leaves it no way to go.
    Wedged,
}

impl ImpactCluster {
    /// Bounces until nothing approaches.
    pub fn reflect(&mut self, accuracy: Accuracy, observer: &dyn Observer) -> Ending {
        self.start.clone_from(&self.bodies);
        for _ in 0..TRIES {
            let held = self.held.len();
            match self.try_to_reflect(accuracy, observer) {
                Some(ending) if !self.has_jammed() => return ending,
                Some(_) => {
                    self.begin_again();
                    return Ending::Collapsed;
                }
                None if self.held.len() == held => break,
                None => self.begin_again(),
            }
        }
        self.begin_again();
        if self.links.iter().all(Link::is_lossless) { Ending::Wedged } else { Ending::Collapsed }
    }

    /// Friction that jams can call for impulses so large that their rounding is all that is left.
    fn has_jammed(&self) -> bool {
        let energy = |bodies: &[SolverBody]| bodies.iter().map(SolverBody::energy).sum::<f64>();
        let (before, after) = (energy(&self.start), energy(&self.bodies));
        let mass = || self.start[1..].iter().map(|body| body.inverse_mass.recip()).sum::<f64>();
        let is_sound = after <= before * (1.0 + MOST_GAIN)
            && self.of_joints.energy <= before * MOST_JOINT_WORK
            && (self.strongest_pull == 0.0
                || self.strongest_pull <= MOST_LEVERAGE * (2.0 * before * mass()).sqrt());
        !is_sound
    }

    /// `None` if it found contacts that must be held.
    fn try_to_reflect(&mut self, accuracy: Accuracy, observer: &dyn Observer) -> Option<Ending> {
        let (mut ending, mut lossy, mut most_strikes) = (Ending::Parted, false, None);
        let start = self.solver.work();
        let most_lossy_work = MOST_LOSSY_WORK[0] + MOST_LOSSY_WORK[1] * self.links.len() as u64;
        loop {
            let approach = self.choose_hits();
            if self.hits.is_empty() || observer.is_abandoned() {
                return Some(ending);
            }
            if lossy && approach < self.fastest * COLLAPSE {
                ending = Ending::Collapsed;
            }
            let mut strikes = 0;
            for hit in 0..self.hits.len() {
                let number = self.hits[hit].id as usize;
                let link = &mut self.links[number];
                link.strikes += 1;
                (strikes, lossy) = (strikes.max(link.strikes), lossy || !link.is_lossless());
                if link.strikes == 1 && self.hold_with_opposite(number) {
                    return None;
                }
            }
            let is_endless = strikes > MOST_STRIKES
                && strikes > *most_strikes.get_or_insert_with(|| self.most_strikes());
            if is_endless
                || self.solver.work() - start > if lossy { most_lossy_work } else { MOST_WORK }
            {
                let is_repeated = |link: &Link| link.strikes > 1;
                if self.links.iter().any(|link| is_repeated(link) && !link.is_elastic()) {
                    return Some(Ending::Collapsed);
                }
                self.held.extend((0..self.links.len()).filter(|&k| is_repeated(&self.links[k])));
                self.held.sort_unstable();
                self.held.dedup();
                return None;
            }
            self.hits.retain(|hit| self.held.binary_search(&(hit.id as usize)).is_err());
            let held = self.held.iter().map(|&k| (k, &self.links[k]));
            self.hits.extend(held.map(|(k, link)| link.hit(k, link.terms.material.restitution)));
            self.solve_hits(accuracy);
            self.queue_links_of_struck();
        }
    }

    /// Holds a link that has a body between two fixed surfaces, with the others that do. Says
    /// whether that is news.
    fn hold_with_opposite(&mut self, number: usize) -> bool {
        let Link { terms, contact, .. } = &self.links[number];
        let is_along = |link: &Link, sign: f64| {
            link.terms.slots[1] == GROUND
                && link.contact.corner.is_none()
                && link.contact.normal.distance(contact.normal * sign) < SAME_NORMAL
        };
        let own = || self.links_of(terms.slots[0]).map(|k| (k, &self.links[k]));
        let is_new = terms.slots[1] == GROUND
            && own().any(|(_, link)| is_along(link, -1.0))
            && is_along(&self.links[number], 1.0)
            && !self.held.contains(&number);
        if is_new {
            let fit = own().filter(|(_, link)| is_along(link, 1.0) || is_along(link, -1.0));
            let fit: Vec<usize> = fit.map(|(k, _)| k).collect();
            self.held.extend(fit);
            self.held.sort_unstable();
            self.held.dedup();
        }
        is_new
    }

    fn most_strikes(&self) -> u32 {
        MOST_STRIKES + self.squeezes().min(MOST_SQUEEZES)
    }

    /// The further impacts in a row that the range of the members' masses may call for.
    pub fn squeezes(&self) -> u32 {
        let inverse_masses = || self.bodies[1..].iter().map(|body: &SolverBody| body.inverse_mass);
        squeeze_allowance(
            inverse_masses().fold(0.0, f64::max) / inverse_masses().fold(f64::INFINITY, f64::min),
        )
    }

    fn begin_again(&mut self) {
        self.bodies.clone_from(&self.start);
        self.reports.clear();
        (self.of_joints, self.strongest_pull) = Default::default();
        self.convergence = Convergence::Converged;
        self.queue_every_link();
    }

    /// Takes away the least motion that leaves no contact approaching.
    pub fn stop(&mut self, accuracy: Accuracy) {
        // A corner takes part only if the body would still run into it, once the sides have acted.
        let mut included: Vec<bool> =
            self.links.iter().map(|link| link.contact.corner.is_none()).collect();
        let mut has_more = true;
        while std::mem::take(&mut has_more) && self.convergence == Convergence::Converged {
            let links = self.links.iter().enumerate().filter(|&(k, _)| included[k]);
            self.hits = links.map(|(number, link)| link.hit(number, 0.0)).collect();
            self.solve_hits(accuracy);
            for (link, included) in self.links.iter().zip(&mut included) {
                if !*included && link.approach(&self.bodies) > 0.0 {
                    (*included, has_more) = (true, true);
                }
            }
        }
    }

    /// Solves the chosen hits together, and notes what each did.
    fn solve_hits(&mut self, accuracy: Accuracy) {
        let convergence = self.solver.solve(&mut self.bodies, &mut self.hits, accuracy);
        self.convergence = self.convergence.max(convergence);
        let is_contact =
            |hit: &ImpactContact| self.links[hit.id as usize].kind == LinkKind::Contact;
        // The points of a side that lands flat are one impact.
        let one_side = |a: &ImpactContact, b: &ImpactContact| {
            let are_contacts = is_contact(a) && is_contact(b);
            let (a, b) = (&a.jacobian, &b.jacobian);
            are_contacts && a.bodies == b.bodies && a.normal.distance(b.normal) < SAME_NORMAL
        };
        for points in self.hits.chunk_by(one_side) {
            if let [joint] = points
                && !is_contact(joint)
            {
                self.strongest_pull = self.strongest_pull.max(joint.impulse.abs());
                self.of_joints.energy += joint.losses.restitution + joint.losses.friction;
                if joint.jacobian.bodies[1] == GROUND {
                    self.of_joints.momentum -= joint.jacobian.normal * joint.impulse;
                }
                continue;
            }
            let impulse: f64 = points.iter().map(|hit| hit.impulse).sum();
            let change = impulse * points[0].jacobian.inverse_effective_mass(&self.bodies);
            // A held contact that has nothing to do is left with an impulse of rounding.
            let is_hit = change
                > if self.held.is_empty() { 0.0 } else { self.fastest * NEGLIGIBLE_APPROACH };
            if is_hit || points.iter().any(|hit| hit.friction_impulse != 0.0) {
                let weighted = |hit: &ImpactContact| {
                    self.links[hit.id as usize].contact.point * (hit.impulse / impulse)
                };
                self.reports.push(LinkImpact {
                    link: points[0].id as usize,
                    point: is_hit.then(|| points.iter().map(weighted).sum()),
                    response: ImpactContact::response(points, &self.bodies),
                });
            }
        }
    }

    /// Counts, books and reports the impacts that have been solved.
    pub fn report(&mut self, time: f64, moment: f64, state: &mut State, to: &mut dyn Observer) {
        for LinkImpact { link, point, response } in &self.reports {
            let Some(point) = point else {
                state.ledger.enter_impact(response);
                continue;
            };
            let Terms { first, second, .. } = self.links[*link].terms;
            let encounter = Encounter { time, moment, first, second, point: *point };
            state.record_impact(encounter, response, to);
        }
        self.reports.clear();
        if self.links.last().is_some_and(|link| link.kind != LinkKind::Contact) {
            let Account { energy, momentum } = std::mem::take(&mut self.of_joints);
            state.ledger.sources.enter(Source::Joints, energy, momentum);
        }
    }
}
