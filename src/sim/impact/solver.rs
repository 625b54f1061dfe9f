//! The impulses of contacts that are hit at the same instant.

use super::ImpactContact;
use super::rows::{Accuracy, ImpactRow, Rows};
use super::stronge::solve_alone;
use crate::sim::forest::root;
use crate::sim::model::{Losses, SolverBody};

/// Iterations times contacts, for one group.
const IMPACT_WORK: u64 = 4_000_000;
/// The times that the bounds on friction may be taken afresh, and how many of those go all the way.
const FRICTION_ROUNDS: usize = 200;
const PLAIN_FRICTION_ROUNDS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Convergence {
    #[default]
    Converged,
    /// The impulses are only approximate. Even so they gain no energy, and lose none if the impact
    /// is elastic and has no friction.
    OutOfIterations,
}

/// Working memory for simultaneous impacts.
#[derive(Debug, Default)]
pub struct ImpactSolver {
    /// A union–find forest over the bodies.
    parents: Vec<u32>,
    /// A row for each contact's normal and then, if any has friction, one for each tangent.
    rows: Rows,
}

impl ImpactSolver {
    /// A running count of the contacts visited, by which callers bound their own loops.
    pub fn work(&self) -> u64 {
        self.rows.work
    }

    /// Solves the contacts, reordering them, and applies their impulses.
    pub fn solve(
        &mut self,
        bodies: &mut [SolverBody],
        contacts: &mut [ImpactContact],
        accuracy: Accuracy,
    ) -> Convergence {
        for contact in &mut *contacts {
            contact.before = contact.jacobian.bodies.map(|index| bodies[index as usize]);
            contact.speed = contact.jacobian.speed(bodies);
        }
        if contacts.len() > 1 {
            self.sort_into_groups(bodies.len(), contacts);
        }
        self.rows.work += contacts.len() as u64;
        let mut convergence = Convergence::Converged;
        for group in contacts.chunk_by_mut(|a, b| a.group == b.group) {
            if let [only] = group {
                solve_alone(only, bodies);
            } else if !self.solve_together(bodies, group, accuracy) {
                convergence = Convergence::OutOfIterations;
            }
            for contact in &*group {
                debug_assert!(
                    contact.impulse >= 0.0 || contact.is_two_sided || contact.impulse.is_nan(),
                    "a contact can only push"
                );
                contact.jacobian.apply_impulse(bodies, contact.impulse);
                if contact.friction_impulse != 0.0 {
                    contact.tangent().apply_impulse(bodies, contact.friction_impulse);
                }
            }
        }
        convergence
    }

    fn sort_into_groups(&mut self, count: usize, contacts: &mut [ImpactContact]) {
        let parents = &mut self.parents;
        parents.resize(count.max(parents.len()), 0);
        contacts
            .iter()
            .flat_map(|contact| contact.jacobian.bodies)
            .for_each(|index| parents[index as usize] = index);
        for contact in
            contacts.iter().filter(|contact| contact.before.iter().all(SolverBody::moves))
        {
            let [a, b] = contact.jacobian.bodies.map(|index| root(parents, index));
            parents[a as usize] = b;
        }
        for contact in &mut *contacts {
            contact.group =
                root(parents, contact.jacobian.bodies[usize::from(!contact.before[0].moves())]);
        }
        contacts.sort_unstable_by_key(|contact| (contact.group, contact.id));
    }

    /// Says whether it converged.
    fn solve_together(
        &mut self,
        bodies: &[SolverBody],
        group: &mut [ImpactContact],
        accuracy: Accuracy,
    ) -> bool {
        let (count, rough) = (group.len(), group.iter().any(|contact| contact.friction > 0.0));
        let normal = |contact: &ImpactContact| {
            let least = if contact.is_two_sided { f64::NEG_INFINITY } else { 0.0 };
            ImpactRow::new(contact.jacobian, bodies, contact.restitution, [least, f64::INFINITY])
        };
        self.rows.list.clear();
        self.rows.list.extend(group.iter().map(normal));
        if rough {
            let tangent =
                |contact: &ImpactContact| ImpactRow::new(contact.tangent(), bodies, 0.0, [0.0; 2]);
            self.rows.list.extend(group.iter().map(tangent));
        }
        let mut converged = self.solve_rows(bodies, group, accuracy);
        let bounciest = group.iter().map(|contact| contact.restitution).fold(0.0, f64::max);
        if rough && bounciest > 0.0 && self.friction_work(bodies, count) > 0.0 {
            converged &= self.limit_rebound(bodies, group, bounciest, accuracy);
        }
        let lossless = !rough && group.iter().all(|contact| contact.restitution == 1.0);
        self.conserve_energy(bodies, lossless);

        // Where a slide reverses, the mean speed gives friction a share of the rebound's work.
        let rubs = self.friction_work(bodies, count) < 0.0;
        let (normals, tangents) = self.rows.list.split_at(count);
        for (k, contact) in group.iter_mut().enumerate() {
            let (pushed, rubbed) = (work_of(&normals[k]), tangents.get(k).map_or(0.0, work_of));
            contact.shared = true;
            contact.impulse = normals[k].impulse;
            contact.friction_impulse = tangents.get(k).map_or(0.0, |row| row.impulse);
            contact.losses = match (lossless, rubs) {
                (true, _) => Losses::default(),
                (_, true) => Losses { restitution: pushed, friction: rubbed },
                _ => Losses { restitution: pushed + rubbed, friction: 0.0 },
            };
        }
        converged
    }

    /// Coulomb's law bounds friction by the normal impulses, which are not known yet. So the bounds
    /// are taken from the last answer, again and again, until they stay put.
    fn solve_rows(
        &mut self,
        bodies: &[SolverBody],
        group: &[ImpactContact],
        mut accuracy: Accuracy,
    ) -> bool {
        let (limit, mut converged, mut shift) = (self.rows.work + IMPACT_WORK, false, 0.0);
        for round in 0..FRICTION_ROUNDS {
            // Where two contacts are all but one, a residual of next to nothing can throw the load
            // from either to the other in turn. The later rounds leave such a residual alone.
            if round == FRICTION_ROUNDS / 2 {
                accuracy.residual[0] = accuracy.residual[0].max(accuracy.residual[1] / 2.0);
            }
            converged = self.rows.minimise(bodies, limit, accuracy);
            // Going only half way damps the swings that a large friction can cause.
            let share = if round < PLAIN_FRICTION_ROUNDS { 1.0 } else { 0.5 };
            let (normals, tangents) = self.rows.list.split_at_mut(group.len());
            let (mut change, mut total) = (0.0, f64::MIN_POSITIVE);
            for ((normal, tangent), contact) in normals.iter().zip(tangents).zip(group) {
                let (old, new) = (tangent.bounds[1], contact.friction * normal.impulse);
                // A bound that the impulse is short of, and stays short of, changes nothing.
                if tangent.impulse.abs() >= old.min(new) {
                    change += (new - old).abs();
                }
                total += normal.impulse + tangent.impulse.abs();
                let bound = old + (new - old) * share;
                tangent.bounds = [-bound, bound];
            }
            shift = change / total;
            if !(shift > accuracy.friction[0] && self.rows.work < limit) {
                break;
            }
        }
        converged && shift <= accuracy.friction[1]
    }

    /// The work of the tangent rows. It leaves each row's `response` at that of the impulses.
    fn friction_work(&mut self, bodies: &[SolverBody], contacts: usize) -> f64 {
        self.rows.respond(bodies, |row| row.impulse);
        self.rows.list[contacts..].iter().map(work_of).sum()
    }

    /// Friction and Newton's restitution can gain energy together. So the impulses are drawn toward
    /// those of a dead stop, until they give back no more than e² of what that would take.
    fn limit_rebound(
        &mut self,
        bodies: &[SolverBody],
        group: &[ImpactContact],
        e: f64,
        accuracy: Accuracy,
    ) -> bool {
        let bouncing = self.rows.list.clone();
        self.rows.list.iter_mut().for_each(|row| row.wanted = -row.speed);
        let converged = self.solve_rows(bodies, group, accuracy);
        self.rows.respond(bodies, |row| row.impulse);

        // At a share s of the way from the stop to the bounce, the energy is stop + b·s + a·s².
        let (mut stop, mut a, mut b) = (0.0, 0.0, 0.0);
        for (row, bounce) in self.rows.list.iter().zip(&bouncing) {
            stop += work_of(row);
            a += (bounce.impulse - row.impulse) * (bounce.response - row.response) / 2.0;
            b += (bounce.impulse - row.impulse) * (row.speed + row.response);
        }
        let allowed = (-stop * e * e).max(0.0);
        let share = if a + b > allowed {
            ((b * b + 4.0 * a * allowed).sqrt() - b) / (2.0 * a)
        } else {
            1.0
        };
        for (row, bounce) in self.rows.list.iter_mut().zip(&bouncing) {
            row.impulse += (bounce.impulse - row.impulse)
                * if share.is_finite() { share.clamp(0.0, 1.0) } else { 0.0 };
        }
        converged
    }

    /// Scales the impulses so that the iteration's error neither adds energy nor, in a `lossless`
    /// impact, loses any. Impulses s·λ change the energy by s·vᵀλ + s²·λᵀAλ/2, and `neutral` is
    /// the s at which that is zero.
    fn conserve_energy(&mut self, bodies: &[SolverBody], lossless: bool) {
        let curvature = self.rows.respond(bodies, |row| row.impulse);
        let rows = &mut self.rows.list;
        let neutral =
            -2.0 * rows.iter().map(|row| row.speed * row.impulse).sum::<f64>() / curvature;
        if neutral.is_finite() && (lossless || neutral < 1.0) {
            rows.iter_mut().for_each(|row| row.impulse *= neutral.max(0.0));
        }
    }
}

/// An impulse times the mean of the speeds before and after, which is its change of the energy.
fn work_of(row: &ImpactRow) -> f64 {
    row.impulse * (row.speed + row.response / 2.0)
}
