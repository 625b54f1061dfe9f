//! The impulses of contacts that are hit at the same instant.

use glam::DVec2;

use super::Jacobian;
use crate::sim::model::{Losses, Response, SolverBody};
use crate::sim::tolerances::{
    ACCEPTABLE_RESIDUAL, CONVERGED_RESIDUAL, FLAT_CURVATURE, IMPACT_ITERATIONS, IMPACT_WORK,
};

/// One contact of a simultaneous impact.
#[derive(Clone, Copy, Debug, Default)]
pub struct ImpactContact {
    pub jacobian: Jacobian,
    /// The normal speed at the moment of impact.
    pub speed: f64,
    pub restitution: f64,
    /// The caller's own number for this contact.
    pub id: u32,
    /// The result.
    pub impulse: f64,
    /// Whether it was solved together with others.
    pub shared: bool,
    /// The two bodies as they were.
    pub before: [SolverBody; 2],
    group: u32,
}

impl ImpactContact {
    pub fn new(jacobian: Jacobian, speed: f64, restitution: f64, id: usize) -> Self {
        Self { jacobian, speed, restitution, id: id as u32, ..Self::default() }
    }

    /// What was done at this contact, given the bodies as the impact left them.
    pub fn response(&self, bodies: &[SolverBody]) -> Response {
        let Self { jacobian, impulse, restitution, speed, before, shared, .. } = *self;
        Response {
            normal: jacobian.normal,
            impulse,
            friction_impulse: 0.0,
            levers: jacobian.r_cross_n,
            losses: Losses {
                restitution: (1.0 - restitution) * impulse * speed / 2.0,
                friction: 0.0,
            },
            restitution,
            speed,
            inverse_effective_mass: jacobian.inverse_effective_mass(bodies),
            before,
            after: jacobian.bodies.map(|index| bodies[index as usize]),
            shared,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Convergence {
    Converged,
    /// The impulses are only approximate. Even so they gain no energy, and lose none if the impact
    /// is elastic.
    OutOfIterations,
}

/// Working memory for simultaneous impacts.
#[derive(Debug, Default)]
pub struct ImpactSolver {
    /// A union–find forest over the bodies.
    parents: Vec<u32>,
    /// The bodies' masses, with velocities for trial impulses.
    trial: Vec<SolverBody>,
    rows: Vec<Row>,
    /// A running count of the contacts visited, by which callers bound their own loops.
    pub work: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Row {
    diagonal: f64,
    residual: f64,
    direction: f64,
    response: f64,
    free: bool,
}

impl ImpactSolver {
    /// Solves the contacts, reordering them, and applies their impulses.
    pub fn solve(
        &mut self,
        bodies: &mut [SolverBody],
        contacts: &mut [ImpactContact],
    ) -> Convergence {
        for contact in &mut *contacts {
            contact.before = contact.jacobian.bodies.map(|index| bodies[index as usize]);
        }
        if contacts.len() > 1 {
            self.sort_into_groups(bodies.len(), contacts);
        }
        self.work += contacts.len() as u64;
        let mut convergence = Convergence::Converged;
        for group in contacts.chunk_by_mut(|a, b| a.group == b.group) {
            if let [only] = group {
                only.impulse = (-(1.0 + only.restitution) * only.speed
                    / only.jacobian.inverse_effective_mass(bodies))
                .max(0.0);
            } else {
                convergence = convergence.max(self.solve_together(bodies, group));
            }
            for contact in &*group {
                debug_assert!(
                    contact.impulse >= 0.0 || contact.impulse.is_nan(),
                    "a contact can only push"
                );
                contact.jacobian.apply_impulse(bodies, contact.impulse);
            }
        }
        convergence
    }

    fn sort_into_groups(&mut self, count: usize, contacts: &mut [ImpactContact]) {
        fn root(parents: &mut [u32], mut index: u32) -> u32 {
            while parents[index as usize] != index {
                parents[index as usize] = parents[parents[index as usize] as usize];
                index = parents[index as usize];
            }
            index
        }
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

    /// Sets each row's `response` to A times the directions, and returns the curvature pᵀAp.
    fn respond(&mut self, bodies: &[SolverBody], group: &[ImpactContact]) -> f64 {
        for index in group.iter().flat_map(|contact| contact.jacobian.bodies) {
            self.trial[index as usize] =
                SolverBody { velocity: DVec2::ZERO, spin: 0.0, ..bodies[index as usize] };
        }
        group.iter().zip(&self.rows).for_each(|(contact, row)| {
            contact.jacobian.apply_impulse(&mut self.trial, row.direction)
        });
        let curvature = |(contact, row): (&ImpactContact, &mut Row)| {
            row.response = contact.jacobian.speed(&self.trial);
            row.direction * row.response
        };
        group.iter().zip(&mut self.rows).map(curvature).sum()
    }

    /// Conjugate gradients on the contacts that push, restarted whenever that set changes
    /// (Polyak's method), with the diagonal as preconditioner.
    fn solve_together(
        &mut self,
        bodies: &[SolverBody],
        group: &mut [ImpactContact],
    ) -> Convergence {
        self.trial.resize(bodies.len().max(self.trial.len()), SolverBody::default());
        self.rows.clear();
        self.rows.extend(group.iter_mut().map(|contact| {
            (contact.impulse, contact.shared) = (0.0, true);
            let residual = -(1.0 + contact.restitution) * contact.speed;
            Row {
                diagonal: contact.jacobian.inverse_effective_mass(bodies),
                residual,
                ..Row::default()
            }
        }));
        let norm = |rows: &[Row]| -> f64 {
            rows.iter().filter(|row| row.free).map(|row| row.residual.powi(2) / row.diagonal).sum()
        };
        let free_anew = |rows: &mut [Row], group: &[ImpactContact]| {
            for (row, contact) in rows.iter_mut().zip(group) {
                row.free = contact.impulse > 0.0 || row.residual > 0.0;
            }
            norm(rows)
        };
        let first = free_anew(&mut self.rows, group);
        let (mut current, mut carried) = (first, 0.0);
        for _ in
            0..(40 + 8 * group.len()).min(IMPACT_ITERATIONS).min(20 + IMPACT_WORK / group.len())
        {
            if current <= first * CONVERGED_RESIDUAL {
                break;
            }
            for row in &mut self.rows {
                row.direction = if row.free {
                    row.residual / row.diagonal + carried * row.direction
                } else {
                    0.0
                };
            }
            self.work += group.len() as u64;
            let curvature = self.respond(bodies, group);
            let scale: f64 = self.rows.iter().map(|row| row.direction.powi(2) * row.diagonal).sum();
            let room = |contact: &ImpactContact, row: &Row| {
                if row.direction < 0.0 { contact.impulse / -row.direction } else { f64::INFINITY }
            };
            let to_bound = group
                .iter()
                .zip(&self.rows)
                .map(|(contact, row)| room(contact, row))
                .fold(f64::INFINITY, f64::min);
            let step = if curvature > scale * FLAT_CURVATURE {
                to_bound.min(current / curvature)
            } else {
                to_bound
            };
            if !step.is_finite() {
                break;
            }
            for (contact, row) in group.iter_mut().zip(&mut self.rows) {
                contact.impulse = if room(contact, row) <= step {
                    0.0
                } else {
                    contact.impulse + step * row.direction
                };
                row.residual -= step * row.response;
            }
            let next = norm(&self.rows);
            let restart = step == to_bound || next <= first * CONVERGED_RESIDUAL;
            (current, carried) = if restart {
                (free_anew(&mut self.rows, group), 0.0)
            } else {
                (next, next / current)
            };
        }
        let converged = free_anew(&mut self.rows, group) <= first * ACCEPTABLE_RESIDUAL;
        self.conserve_energy(bodies, group);
        if converged { Convergence::Converged } else { Convergence::OutOfIterations }
    }

    /// Scales the impulses so that the iteration's error neither adds energy nor, in an elastic
    /// impact, loses any. Impulses s·λ change the energy by s·vnᵀλ + s²·λᵀAλ/2, and `neutral` is
    /// the s at which that is zero.
    fn conserve_energy(&mut self, bodies: &[SolverBody], group: &mut [ImpactContact]) {
        group.iter().zip(&mut self.rows).for_each(|(contact, row)| row.direction = contact.impulse);
        let curvature = self.respond(bodies, group);
        let neutral = -2.0
            * group.iter().map(|contact| contact.speed * contact.impulse).sum::<f64>()
            / curvature;
        let elastic = group.iter().all(|contact| contact.restitution == 1.0);
        if neutral.is_finite() && (elastic || neutral < 1.0) {
            group.iter_mut().for_each(|contact| contact.impulse *= neutral.max(0.0));
        }
    }
}
