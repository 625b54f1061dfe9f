//! The law of impact, for one contact or for several at once.
//!
//! A contact whose normal speed vn is negative is approaching. One contact alone gets
//!
//! ```text
//! j = −(1 + e)·vn / (1/m₁ + 1/m₂ + (r₁×n)²/I₁ + (r₂×n)²/I₂)
//! ```
//!
//! Contacts that share a body get the least impulses λ ≥ 0 after which each leaves at −e·vn or
//! faster. With A for the matrix that turns impulses into normal speeds, that is the minimum of
//! ½·λᵀAλ + (1 + e)·vnᵀλ. The velocities it gives are unique, so neither the order of the contacts
//! nor a redundant one matters.

use glam::DVec2;

use super::state::State;
use super::{Impact, Party};

/// The iteration stops when its squared residual has fallen by this factor.
const CONVERGED: f64 = 1e-28;
/// With a larger squared residual than this at the end, the answer is only approximate.
const ACCEPTABLE: f64 = 1e-12;
/// A direction with less curvature than this, relative to the diagonal, is a redundancy.
const FLAT: f64 = 1e-24;
const MOST_ITERATIONS: usize = 2000;
/// Iterations times contacts, for one group.
const MOST_WORK: usize = 4_000_000;

/// A body, as far as impulses are concerned. The default cannot be moved.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mover {
    pub velocity: DVec2,
    /// Radians a second.
    pub spin: f64,
    pub inverse_mass: f64,
    pub inverse_inertia: f64,
}

impl Mover {
    pub fn moves(&self) -> bool {
        self.inverse_mass > 0.0
    }

    pub fn energy(&self) -> f64 {
        let part = |speed_squared: f64, inverse: f64| {
            if inverse > 0.0 { speed_squared / (2.0 * inverse) } else { 0.0 }
        };
        part(self.velocity.length_squared(), self.inverse_mass)
            + part(self.spin * self.spin, self.inverse_inertia)
    }
}

/// The line along which a contact pushes two movers apart.
#[derive(Clone, Copy, Debug, Default)]
pub struct Line {
    pub movers: [u32; 2],
    /// A unit vector from the first mover to the second.
    pub normal: DVec2,
    /// For each mover, r × n, where r leads from its centre to the contact.
    pub levers: [f64; 2],
}

impl Line {
    #[inline(always)]
    pub fn indices(&self) -> (usize, usize) {
        (self.movers[0] as usize, self.movers[1] as usize)
    }

    /// The entries of the two movers in a list.
    #[inline(always)]
    pub fn ends<'a, T>(&self, list: &'a [T]) -> (&'a T, &'a T) {
        (&list[self.movers[0] as usize], &list[self.movers[1] as usize])
    }

    /// The rate at which the contact opens.
    #[inline(always)]
    pub fn speed(&self, movers: &[Mover]) -> f64 {
        let (a, b) = self.ends(movers);
        self.normal.dot(b.velocity - a.velocity)
            + (self.levers[1] * b.spin - self.levers[0] * a.spin)
    }

    /// The change of [`Line::speed`] for a unit impulse.
    #[inline]
    pub fn give(&self, movers: &[Mover]) -> f64 {
        let (a, b) = self.ends(movers);
        let turning =
            self.levers[0].powi(2) * a.inverse_inertia + self.levers[1].powi(2) * b.inverse_inertia;
        (a.inverse_mass + b.inverse_mass) * self.normal.length_squared() + turning
    }

    /// The momentum that a unit impulse adds to the world: none unless one side is fixed.
    pub fn outside_share(&self, movers: &[Mover]) -> DVec2 {
        let [a, b] = self.movers.map(|index| f64::from(u8::from(movers[index as usize].moves())));
        self.normal * (b - a)
    }

    #[inline(always)]
    pub fn push(&self, movers: &mut [Mover], impulse: f64) {
        for (side, impulse) in [(0, -impulse), (1, impulse)] {
            let mover = &mut movers[self.movers[side] as usize];
            mover.velocity += self.normal * (impulse * mover.inverse_mass);
            mover.spin += self.levers[side] * (impulse * mover.inverse_inertia);
        }
    }
}

/// The law for two bodies that do not turn. `direction` leads from the first to the second and
/// need not be a unit vector. Returns the impulse as a multiple of it.
#[inline]
pub fn bounce([a, b]: &mut [Mover; 2], direction: DVec2, restitution: f64) -> f64 {
    let change =
        -(1.0 + restitution) * direction.dot(b.velocity - a.velocity) / direction.length_squared();
    let give = a.inverse_mass + b.inverse_mass;
    a.velocity -= direction * (change * (a.inverse_mass / give));
    b.velocity += direction * (change * (b.inverse_mass / give));
    change / give
}

/// One contact of a simultaneous impact.
#[derive(Clone, Copy, Debug, Default)]
pub struct Strike {
    pub line: Line,
    /// The normal speed at the moment of impact.
    pub speed: f64,
    pub restitution: f64,
    /// The caller's own number for this contact.
    pub tag: u32,
    /// The result.
    pub impulse: f64,
    /// Whether it was solved together with others.
    pub shared: bool,
    /// The two movers as they were.
    pub before: [Mover; 2],
    group: u32,
}

impl Strike {
    pub fn new(line: Line, speed: f64, restitution: f64, tag: usize) -> Self {
        Self { line, speed, restitution, tag: tag as u32, ..Self::default() }
    }

    /// Enters the energy that restitution took, and the momentum that a fixed side gave.
    pub(super) fn book(&self, movers: &[Mover], state: &mut State) {
        state.ledger.walls += self.line.outside_share(movers) * self.impulse;
        state.ledger.impact(self.restitution, self.impulse, self.speed);
    }

    /// The impact, apart from its time and place.
    pub fn report(&self, first: usize, second: Party, movers: &[Mover]) -> Impact {
        let Self { impulse, restitution, shared, line, .. } = *self;
        let after = line.movers.map(|index| movers[index as usize]);
        Impact {
            impulse,
            restitution,
            shared,
            normal: line.normal,
            approach: Some((self.speed, line.give(movers))),
            ..Impact::of(first, second, self.before, after)
        }
    }
}

/// Working memory for simultaneous impacts.
#[derive(Debug, Default)]
pub struct Striker {
    /// A union–find forest over the movers.
    parents: Vec<u32>,
    /// The movers' masses, with velocities for trial impulses.
    trial: Vec<Mover>,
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

impl Striker {
    /// Solves the strikes, reordering them, and applies their impulses. Returns `false` if the
    /// answer is only approximate. Even then it gains no energy, and loses none if it is elastic.
    pub fn strike(&mut self, movers: &mut [Mover], strikes: &mut [Strike]) -> bool {
        for strike in &mut *strikes {
            strike.before = strike.line.movers.map(|index| movers[index as usize]);
        }
        if strikes.len() > 1 {
            self.sort_into_groups(movers.len(), strikes);
        }
        self.work += strikes.len() as u64;
        let mut converged = true;
        for group in strikes.chunk_by_mut(|a, b| a.group == b.group) {
            if let [only] = group {
                only.impulse =
                    (-(1.0 + only.restitution) * only.speed / only.line.give(movers)).max(0.0);
            } else {
                converged &= self.solve_together(movers, group);
            }
            group.iter().for_each(|strike| strike.line.push(movers, strike.impulse));
        }
        converged
    }

    fn sort_into_groups(&mut self, count: usize, strikes: &mut [Strike]) {
        fn root(parents: &mut [u32], mut index: u32) -> u32 {
            while parents[index as usize] != index {
                parents[index as usize] = parents[parents[index as usize] as usize];
                index = parents[index as usize];
            }
            index
        }
        let parents = &mut self.parents;
        parents.resize(count.max(parents.len()), 0);
        strikes
            .iter()
            .flat_map(|strike| strike.line.movers)
            .for_each(|index| parents[index as usize] = index);
        for strike in strikes.iter().filter(|strike| strike.before.iter().all(Mover::moves)) {
            let [a, b] = strike.line.movers.map(|index| root(parents, index));
            parents[a as usize] = b;
        }
        for strike in &mut *strikes {
            strike.group =
                root(parents, strike.line.movers[usize::from(!strike.before[0].moves())]);
        }
        strikes.sort_unstable_by_key(|strike| (strike.group, strike.tag));
    }

    /// Sets each row's `response` to A times the directions, and returns the curvature pᵀAp.
    fn respond(&mut self, movers: &[Mover], group: &[Strike]) -> f64 {
        for index in group.iter().flat_map(|strike| strike.line.movers) {
            self.trial[index as usize] =
                Mover { velocity: DVec2::ZERO, spin: 0.0, ..movers[index as usize] };
        }
        group
            .iter()
            .zip(&self.rows)
            .for_each(|(strike, row)| strike.line.push(&mut self.trial, row.direction));
        let curvature = |(strike, row): (&Strike, &mut Row)| {
            row.response = strike.line.speed(&self.trial);
            row.direction * row.response
        };
        group.iter().zip(&mut self.rows).map(curvature).sum()
    }

    /// Conjugate gradients on the contacts that push, restarted whenever that set changes
    /// (Polyak's method), with the diagonal as preconditioner.
    fn solve_together(&mut self, movers: &[Mover], group: &mut [Strike]) -> bool {
        self.trial.resize(movers.len().max(self.trial.len()), Mover::default());
        self.rows.clear();
        self.rows.extend(group.iter_mut().map(|strike| {
            (strike.impulse, strike.shared) = (0.0, true);
            let residual = -(1.0 + strike.restitution) * strike.speed;
            Row { diagonal: strike.line.give(movers), residual, ..Row::default() }
        }));
        let norm = |rows: &[Row]| -> f64 {
            rows.iter().filter(|row| row.free).map(|row| row.residual.powi(2) / row.diagonal).sum()
        };
        let free_anew = |rows: &mut [Row], group: &[Strike]| {
            for (row, strike) in rows.iter_mut().zip(group) {
                row.free = strike.impulse > 0.0 || row.residual > 0.0;
            }
            norm(rows)
        };
        let first = free_anew(&mut self.rows, group);
        let (mut current, mut carried) = (first, 0.0);
        for _ in 0..(40 + 8 * group.len()).min(MOST_ITERATIONS).min(20 + MOST_WORK / group.len()) {
            if current <= first * CONVERGED {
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
            let curvature = self.respond(movers, group);
            let scale: f64 = self.rows.iter().map(|row| row.direction.powi(2) * row.diagonal).sum();
            let room = |strike: &Strike, row: &Row| {
                if row.direction < 0.0 { strike.impulse / -row.direction } else { f64::INFINITY }
            };
            let to_bound = group
                .iter()
                .zip(&self.rows)
                .map(|(strike, row)| room(strike, row))
                .fold(f64::INFINITY, f64::min);
            let step =
                if curvature > scale * FLAT { to_bound.min(current / curvature) } else { to_bound };
            if !step.is_finite() {
                break;
            }
            for (strike, row) in group.iter_mut().zip(&mut self.rows) {
                strike.impulse = if room(strike, row) <= step {
                    0.0
                } else {
                    strike.impulse + step * row.direction
                };
                row.residual -= step * row.response;
            }
            let next = norm(&self.rows);
            let restart = step == to_bound || next <= first * CONVERGED;
            (current, carried) = if restart {
                (free_anew(&mut self.rows, group), 0.0)
            } else {
                (next, next / current)
            };
        }
        let converged = free_anew(&mut self.rows, group) <= first * ACCEPTABLE;
        self.hold_energy(movers, group);
        converged
    }

    /// Impulses s·λ change the energy by s·vnᵀλ + s²·λᵀAλ/2. At the solution of an elastic impact
    /// that is zero for s = 1, and taking the s that makes it so leaves no trace of the iteration.
    fn hold_energy(&mut self, movers: &[Mover], group: &mut [Strike]) {
        group.iter().zip(&mut self.rows).for_each(|(strike, row)| row.direction = strike.impulse);
        let curvature = self.respond(movers, group);
        let neutral = -2.0 * group.iter().map(|strike| strike.speed * strike.impulse).sum::<f64>()
            / curvature;
        let elastic = group.iter().all(|strike| strike.restitution == 1.0);
        if neutral.is_finite() && (elastic || neutral < 1.0) {
            group.iter_mut().for_each(|strike| strike.impulse *= neutral.max(0.0));
        }
    }
}
