//! Gaussian elimination on a sparse matrix with a 3×3 block for each body, and one for each pair that
//! is linked.
//!
//! Eliminating a body links all of its neighbours to each other, so the body with the fewest goes
//! first: the minimum degree ordering. A tower, a chain or an arch then gains no links at all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DMat3, DVec2, DVec3};

use super::bundle::ConstraintRow;
use crate::sim::model::SolverBody;

/// One direction at a contact. For each of its two bodies it has the slot, and how that body's
/// velocity and spin make up the speed, which is zero for what cannot move or turn.
#[derive(Clone, Copy)]
pub(super) struct JacobianRow([(usize, DVec3); 2]);

impl JacobianRow {
    /// The `direction` is in terms of the row's normal and its tangent.
    #[inline(always)]
    pub fn of(row: &ConstraintRow, direction: DVec2, bodies: &[SolverBody]) -> Self {
        let end = |side: usize, sign: f64| {
            let slot = row.jacobian.bodies[side] as usize;
            let lever =
                direction.dot(DVec2::new(row.jacobian.r_cross_n[side], row.r_cross_t[side]));
            let lever = if bodies[slot].inverse_inertia > 0.0 { lever } else { 0.0 };
            let block = row.jacobian.normal.rotate(direction).extend(lever);
            (slot, if bodies[slot].moves() { block * sign } else { DVec3::ZERO })
        };
        Self([end(0, -1.0), end(1, 1.0)])
    }

    pub fn speed(&self, velocities: &[DVec3]) -> f64 {
        self.0.iter().map(|&(slot, block)| block.dot(velocities[slot])).sum()
    }

    pub fn push(&self, momenta: &mut [DVec3], impulse: f64) {
        self.0.iter().for_each(|&(slot, block)| momenta[slot] += block * impulse);
    }
}

/// A sparse factorisation, whose rows and columns are in the order of elimination.
pub(super) struct Factor {
    /// For each body, its place in that order.
    ranks: Vec<usize>,
    /// Where each column's list of later neighbours begins, and those lists.
    starts: Vec<usize>,
    neighbours: Vec<usize>,
    /// For each of those, the block below the diagonal and its mirror image above.
    blocks: Vec<[DMat3; 2]>,
    diagonal: Vec<DMat3>,
}

impl Factor {
    /// Plans the elimination, unless it would take more than `budget` products of blocks for each body.
    pub fn plan(rows: &[ConstraintRow], bodies: &[SolverBody], budget: usize) -> Option<Self> {
        let (count, budget) = (bodies.len(), budget.saturating_mul(bodies.len()));
        let pairs = rows
            .chunk_by(|a, b| a.jacobian.bodies == b.jacobian.bodies)
            .map(|rows| rows[0].jacobian.indices());
        let links = pairs.filter(|&(_, b)| bodies[b].moves());
        if least_cost(links.clone(), count) > budget {
            return None;
        }
        let mut lists = vec![Vec::new(); count];
        for (a, b) in links {
            lists[a].push(b);
            lists[b].push(a);
        }
        // A pair may have a joint as well as contacts, or contacts at several of its parts.
        for list in lists.iter_mut().filter(|list| list.len() > 1) {
            list.sort_unstable();
            list.dedup();
        }
        let mut queue: BinaryHeap<_> =
            (0..count).map(|body| Reverse((lists[body].len(), body))).collect();
        let (mut ranks, mut starts, mut neighbours) =
            (vec![usize::MAX; count], vec![0], Vec::new());
        let mut cost = 0;
        while let Some(Reverse((degree, body))) = queue.pop() {
            if ranks[body] != usize::MAX || degree != lists[body].len() {
                continue;
            }
            ranks[body] = starts.len() - 1;
            // The bodies that are left have no fewer neighbours now, and are unlikely to lose many.
            if cost + degree * degree * (count - ranks[body]) / 2 > budget {
                return None;
            }
            cost += degree * degree;
            let own = std::mem::take(&mut lists[body]);
            for &other in &own {
                let list = &mut lists[other];
                list.retain(|next| *next != body && !own.contains(next));
                list.extend(own.iter().filter(|&&next| next != other));
                queue.push(Reverse((list.len(), other)));
            }
            neighbours.extend(own);
            starts.push(neighbours.len());
        }
        neighbours.iter_mut().for_each(|body| *body = ranks[*body]);
        starts.windows(2).for_each(|ends| neighbours[ends[0]..ends[1]].sort_unstable());
        let (blocks, diagonal) =
            (vec![[DMat3::ZERO; 2]; neighbours.len()], vec![DMat3::ZERO; count]);
        Some(Self { ranks, starts, neighbours, blocks, diagonal })
    }

    /// Starts from the matrix of the bodies' masses, and returns its diagonal.
    pub fn reset(&mut self, bodies: &[SolverBody]) -> Vec<DVec3> {
        let mass = |inverse: f64| if inverse > 0.0 { inverse.recip() } else { 1.0 };
        let masses = |body: &SolverBody| {
            DVec2::splat(mass(body.inverse_mass)).extend(mass(body.inverse_inertia))
        };
        let masses: Vec<DVec3> = bodies.iter().map(masses).collect();
        self.blocks.fill([DMat3::ZERO; 2]);
        for (&rank, &entries) in self.ranks.iter().zip(&masses) {
            self.diagonal[rank] = DMat3::from_diagonal(entries);
        }
        masses
    }

    /// Adds a contact that pushes along one line with `stiffness` times the speed along another.
    #[inline]
    pub fn add(&mut self, pushed: &JacobianRow, read: &JacobianRow, stiffness: f64) {
        let moving =
            |line: &JacobianRow| line.0.into_iter().filter(|(_, block)| *block != DVec3::ZERO);
        for (slot, block) in moving(pushed) {
            moving(read).for_each(|row| self.add_product((slot, block * stiffness), row));
        }
    }

    #[inline]
    fn add_product(&mut self, (i, column): (usize, DVec3), (j, row): (usize, DVec3)) {
        let (i, j) = (self.ranks[i], self.ranks[j]);
        let product = DMat3::from_cols(column * row.x, column * row.y, column * row.z);
        if i == j {
            self.diagonal[i] += product;
        } else {
            let start = self.starts[i.min(j)];
            let place = self.neighbours[start..].iter().position(|&later| later == i.max(j));
            self.blocks[start + place.expect("they are linked")][usize::from(i < j)] += product;
        }
    }

    /// Turns the matrix into its factors.
    pub fn eliminate(&mut self) {
        for pivot in 0..self.diagonal.len() {
            let (lu, own) =
                (decompose(self.diagonal[pivot]), self.starts[pivot]..self.starts[pivot + 1]);
            self.diagonal[pivot] = lu;
            for [_, above] in &mut self.blocks[own.clone()] {
                *above = DMat3::from_cols(
                    divide(above.x_axis, &lu),
                    divide(above.y_axis, &lu),
                    divide(above.z_axis, &lu),
                );
            }
            for first in own.clone() {
                let (i, [below, above]) = (self.neighbours[first], self.blocks[first]);
                self.diagonal[i] -= below * above;
                let mut place = self.starts[i];
                for second in first + 1..own.end {
                    while self.neighbours[place] != self.neighbours[second] {
                        place += 1;
                    }
                    let [further_below, further_above] = self.blocks[second];
                    self.blocks[place][0] -= further_below * above;
                    self.blocks[place][1] -= below * further_above;
                }
            }
        }
    }

    /// Turns changes of momentum into the changes of velocity that they make.
    pub fn solve(&self, vector: &mut [DVec3]) {
        let mut x = vec![DVec3::ZERO; vector.len()];
        self.ranks.iter().zip(&*vector).for_each(|(&rank, &value)| x[rank] = value);
        for pivot in 0..x.len() {
            let own = divide(x[pivot], &self.diagonal[pivot]);
            x[pivot] = own;
            for place in self.starts[pivot]..self.starts[pivot + 1] {
                x[self.neighbours[place]] -= self.blocks[place][0] * own;
            }
        }
        for pivot in (0..x.len()).rev() {
            let own = self.starts[pivot]..self.starts[pivot + 1];
            let known: DVec3 =
                own.map(|place| self.blocks[place][1] * x[self.neighbours[place]]).sum();
            x[pivot] -= known;
        }
        self.ranks.iter().zip(vector).for_each(|(&rank, value)| *value = x[rank]);
    }
}

/// About the fewest products of blocks that can eliminate some linked bodies. It is far quicker to find
/// than an ordering, and rules out most piles.
///
/// A body with n links to later ones takes n² products. Those with one link go first, one after
/// another, and the rest cost least if all have as many.
fn least_cost(links: impl Iterator<Item = (usize, usize)>, count: usize) -> usize {
    // For each body, how many neighbours it has, and their numbers combined by exclusive or.
    let (mut bodies, mut left) = (vec![(0_usize, 0); count], 0_usize);
    for (a, b) in links {
        (bodies[a], bodies[b]) =
            ((bodies[a].0 + 1, bodies[a].1 ^ b), (bodies[b].0 + 1, bodies[b].1 ^ a));
        left += 1;
    }
    let all = left;
    for mut body in 0..count {
        while let (1, neighbour) = bodies[body] {
            bodies[neighbour] = (bodies[neighbour].0 - 1, bodies[neighbour].1 ^ body);
            (bodies[body].0, body, left) = (0, neighbour, left - 1);
        }
    }
    let linked = bodies.iter().filter(|body| body.0 > 0).count();
    all - left + left.saturating_mul(left) / linked.max(1)
}

/// A block's LU decomposition, packed: L below the diagonal, U above it, and the reciprocals of U's
/// pivots on it. A block is far stiffer one way than another. Its inverse would keep no digit of the stiff
/// way, and the errors would grow from each link of a chain to the next.
#[inline]
fn decompose(DMat3 { x_axis: mut a, y_axis: mut b, z_axis: mut c }: DMat3) -> DMat3 {
    a.x = a.x.recip();
    (a.y, a.z) = (a.y * a.x, a.z * a.x);
    b.y = (b.y - a.y * b.x).recip();
    b.z = (b.z - a.z * b.x) * b.y;
    c.y -= a.y * c.x;
    c.z = (c.z - a.z * c.x - b.z * c.y).recip();
    DMat3::from_cols(a, b, c)
}

/// The vector that a block turns into `v`, from the block's [decomposition](decompose).
#[inline]
fn divide(mut v: DVec3, &DMat3 { x_axis: a, y_axis: b, z_axis: c }: &DMat3) -> DVec3 {
    v.y -= a.y * v.x;
    v.z = (v.z - a.z * v.x - b.z * v.y) * c.z;
    v.y = (v.y - c.y * v.z) * b.y;
    v.x = (v.x - b.x * v.y - c.x * v.z) * a.x;
    v
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tail_costs_a_product_a_link_and_does_not_hide_the_cost_of_a_mesh() {
        let chain = |from: usize, to: usize| (from..to).map(|k| (k, k + 1));
        assert_eq!(least_cost(chain(0, 99), 100), 99);
        let mesh = || (0..5).flat_map(|a| (a + 1..5).map(move |b| (a, b)));
        assert_eq!(least_cost(mesh(), 5), 20);
        assert_eq!(least_cost(mesh().chain(chain(4, 99)), 100), 20 + 95);
    }

    #[test]
    fn a_block_that_is_stiff_one_way_keeps_its_digits_that_way() {
        let way = DVec3::new(0.6, -0.8, 0.37);
        let stiff = DMat3::from_cols(way * way.x, way * way.y, way * way.z) * 1e9;
        let block = DMat3::from_diagonal(DVec3::new(1.0, 1.0, 0.09)) + stiff;
        let momentum = way * 0.7e9;
        let residual = block * divide(momentum, &decompose(block)) - momentum;
        assert!(residual.length() < 1e-14 * momentum.length(), "{residual}");
    }
}
