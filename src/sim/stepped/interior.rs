//! A direct solve for contacts on which sweeps are stuck, such as a heap under a million times its weight.
//!
//! In the plane, Coulomb's cone has two edges, n ± μ·t. So a contact is two impulses that can only
//! push, each of which is zero unless the speed along its edge is. An interior-point method (Mehrotra,
//! 1992) keeps all of those impulses and speeds positive, and brings their products down together. It
//! takes some twenty direct solves, whatever the masses. The speeds include μ·|slide|, taken from the
//! last iteration, or else a contact that slides would lift off (De Saxcé and Feng, 1998).

use glam::{DVec2, DVec3};

use super::bundle::{ConstraintRow, ONE_SIDED, UNBOUNDED};
use super::factor::{Factor, JacobianRow};
use crate::sim::model::SolverBody;

const MOST_ITERATIONS: usize = 50;
/// The iterations in which the slides are taken afresh. They may never settle, and the rest must.
const SLIDING_ITERATIONS: usize = 30;
/// The share of the way to zero that any impulse or speed may go in one iteration.
const DAMPING: f64 = 0.99;

/// One edge of a contact's cone.
struct ConeEdge {
    line: JacobianRow,
    /// What is added to the line's speed.
    bias: f64,
    /// The impulse, and the speed as this method has it. The true one comes to agree with that.
    impulse: f64,
    speed: f64,
    /// The true speed less that.
    mismatch: f64,
    /// The changes of the impulse and the speed that are being tried.
    change: (f64, f64),
}

/// Replaces the rows' impulses if it comes within their tolerances, and says whether it has.
///
/// A row with no bounds is two contacts that face each other, with a little play between them. One with
/// two bounds keeps the impulse that it has.
pub(super) fn solve(
    factor: &mut Factor,
    rows: &mut [ConstraintRow],
    bodies: &mut [SolverBody],
) -> bool {
    if rows.iter().all(|row| row.bounds == ONE_SIDED) {
        return solve_contacts(factor, rows, bodies);
    }
    let sides = |row: &ConstraintRow| match row.bounds {
        ONE_SIDED => &[1.0][..],
        UNBOUNDED => &[1.0, -1.0],
        _ => &[],
    };
    let face = |row: &ConstraintRow, side: f64| {
        if row.bounds == ONE_SIDED {
            return *row;
        }
        let mut contact = ConstraintRow { bias: side * row.bias + row.tolerance.x / 4.0, ..*row };
        contact.jacobian.normal *= side;
        contact.jacobian.r_cross_n = row.jacobian.r_cross_n.map(|lever| lever * side);
        ConstraintRow { impulse: DVec2::X * (side * row.impulse.x).max(0.0), ..contact }
    };
    let mut contacts: Vec<ConstraintRow> =
        rows.iter().flat_map(|row| sides(row).iter().map(|&side| face(row, side))).collect();
    let is_solved = !contacts.is_empty() && solve_contacts(factor, &mut contacts, bodies);
    let mut solved = contacts.iter();
    for row in rows.iter_mut().filter(|row| is_solved && !sides(row).is_empty()) {
        let own = sides(row).iter().zip(&mut solved);
        (row.impulse, row.lag) = (own.map(|(&side, it)| it.impulse * side).sum(), 0.0);
    }
    is_solved
}

fn solve_contacts(
    factor: &mut Factor,
    rows: &mut [ConstraintRow],
    bodies: &mut [SolverBody],
) -> bool {
    let mut free = bodies.to_vec();
    rows.iter().for_each(|row| row.apply(&mut free, -row.impulse));
    let scale = rows
        .iter()
        .map(|row| row.tolerance.x.max(-row.jacobian.speed(&free) - row.bias))
        .fold(0.0, f64::max);
    let edge = |row: &ConstraintRow, side: f64| ConeEdge {
        line: JacobianRow::of(row, DVec2::new(1.0, side * row.friction), bodies),
        bias: row.bias,
        impulse: row.impulse.x + scale / row.jacobian.inverse_effective_mass(bodies),
        speed: scale,
        mismatch: 0.0,
        change: (0.0, 0.0),
    };
    let mut edges: Vec<ConeEdge> =
        rows.iter().flat_map(|row| [edge(row, 1.0), edge(row, -1.0)]).collect();
    let free: Vec<DVec3> = free.iter().map(|body| body.velocity.extend(body.spin)).collect();
    let mut velocities = free.clone();

    for iteration in 0.. {
        let mut is_solved = iteration > 0;
        for (pair, row) in edges.chunks_mut(2).zip(&*rows) {
            let speeds = [0, 1].map(|k| pair[k].line.speed(&velocities));
            for (edge, speed) in pair.iter_mut().zip(speeds) {
                if (1..SLIDING_ITERATIONS).contains(&iteration) {
                    edge.bias = row.bias + (speeds[0] - speeds[1]).abs() / 2.0;
                }
                edge.mismatch = speed + edge.bias - edge.speed;
                let slack =
                    edge.speed.min(edge.impulse * row.jacobian.inverse_effective_mass(bodies));
                is_solved &= edge.mismatch.abs() + slack < row.tolerance.x / 2.0;
            }
        }
        if is_solved {
            break;
        }
        if iteration == MOST_ITERATIONS {
            return false;
        }
        iterate(factor, &mut edges, &free, &mut velocities, bodies);
    }
    for (row, pair) in rows.iter_mut().zip(edges.chunks(2)) {
        // No impulse ever quite gets to zero. Many small ones may share a load, so the speed decides.
        let (left, right) = (pair[0].impulse, pair[1].impulse);
        let is_open = pair[0].speed.min(pair[1].speed) > row.tolerance.x / 2.0;
        row.lag = 0.0;
        row.impulse = if is_open {
            DVec2::ZERO
        } else {
            DVec2::new(left + right, (left - right) * row.friction)
        };
    }
    // The velocities are taken from the impulses, so that momentum is kept to rounding.
    for (body, velocity) in bodies.iter_mut().zip(free) {
        (body.velocity, body.spin) = (velocity.truncate(), velocity.z);
    }
    rows.iter().for_each(|row| row.apply(bodies, row.impulse));
    true
}

/// One step toward products of zero, and a correction that keeps them in line with each other.
fn iterate(
    factor: &mut Factor,
    edges: &mut [ConeEdge],
    free: &[DVec3],
    velocities: &mut [DVec3],
    bodies: &[SolverBody],
) {
    let masses = factor.reset(bodies);
    let mut unbalanced: Vec<DVec3> =
        (0..free.len()).map(|k| masses[k] * (free[k] - velocities[k])).collect();
    for edge in &mut *edges {
        edge.line.push(&mut unbalanced, edge.impulse);
        factor.add(&edge.line, &edge.line, edge.impulse / edge.speed);
        edge.change = (0.0, 0.0);
    }
    factor.eliminate();
    let mean_product = |edges: &[ConeEdge], share: f64| {
        let product = |edge: &ConeEdge| {
            (edge.impulse + share * edge.change.0) * (edge.speed + share * edge.change.1)
        };
        edges.iter().map(product).sum::<f64>() / edges.len() as f64
    };
    let aim_at = |edges: &mut [ConeEdge], product: f64| {
        let wanted =
            |edge: &ConeEdge| product - edge.impulse * edge.speed - edge.change.0 * edge.change.1;
        let mut changes = unbalanced.clone();
        for edge in &*edges {
            edge.line
                .push(&mut changes, (wanted(edge) - edge.impulse * edge.mismatch) / edge.speed);
        }
        factor.solve(&mut changes);
        let mut steepest = 1.0_f64;
        for edge in edges {
            let speed = edge.line.speed(&changes) + edge.mismatch;
            edge.change = ((wanted(edge) - edge.impulse * speed) / edge.speed, speed);
            steepest =
                steepest.max((-edge.change.0 / edge.impulse).max(-speed / edge.speed) / DAMPING);
        }
        (changes, steepest.recip())
    };
    let (now, (_, share)) = (mean_product(edges, 0.0), aim_at(edges, 0.0));
    let progress = mean_product(edges, share) / now;
    let (changes, share) = aim_at(edges, now * progress * progress * progress);
    for edge in edges {
        (edge.impulse, edge.speed) =
            (edge.impulse + share * edge.change.0, edge.speed + share * edge.change.1);
    }
    velocities.iter_mut().zip(changes).for_each(|(velocity, change)| *velocity += change * share);
}
