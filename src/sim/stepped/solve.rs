//! The impulses that keep an island's contacts from closing, with Coulomb friction.
//!
//! [Sweeps](super::sweeps) do the work, and judge when it is done. They are slow only where a small
//! error at each contact adds up to a large one, as in a tall stack or under a great weight. There a
//! direct solve gives them a better start. That changes what the answer costs, and not what it must meet.

use glam::DVec2;

use super::attempt::Attempt;
use super::bundle::{ConstraintRow, UNBOUNDED};
use super::compounds::Compounds;
use super::factor::Factor;
use super::tolerances::{JOINT_ERROR, LEAST_SPEED};
use super::{interior, newton};
use crate::sim::model::SolverBody;

/// Products of blocks for each body. A direct solve that takes no more costs about as much as a few
/// sweeps. The second is for an island that is nearly still, where the sweeps' error shows as a sway.
const CHEAP: [usize; 2] = [2, 12];
/// A share of the error that is aimed for. A stack that bends has errors far larger than those of its contacts.
const FINISHED: f64 = 1e-4;
/// The sweeps that cost about as much as the interior-point method.
const SWEEPS_WORTH: usize = 1_000;
/// The sweeps that may go into finding whether bodies are in balance, and how often they may start. That
/// is asked only once.
const BALANCE_SWEEPS: usize = 20_000;
const BALANCE_TRIES: usize = 4;

impl Attempt<'_> {
    /// Has a `solver` work on the wholes of any compounds, and gives the parts the result.
    pub fn with_wholes<T>(
        &mut self,
        compounds: &Compounds,
        rows: &mut [ConstraintRow],
        bodies: &mut [SolverBody],
        solver: impl FnOnce(&mut Self, &mut [ConstraintRow], &mut [SolverBody]) -> T,
    ) -> T {
        if compounds.is_empty() {
            return solver(self, rows, bodies);
        }
        let mut between: Vec<ConstraintRow> =
            rows.iter().map(|row| compounds.between_wholes(*row)).collect();
        let mut wholes = compounds.wholes(bodies);
        let result = solver(self, &mut between, &mut wholes);
        for (row, solved) in rows.iter_mut().zip(between) {
            (row.impulse, row.lag) = (solved.impulse, solved.lag);
        }
        compounds.spread(&wholes, bodies);
        result
    }

    /// Improves the rows' impulses, which the bodies have had already. If they cannot be brought within
    /// their tolerances, it says so and changes nothing.
    pub fn solve(&mut self, rows: &mut [ConstraintRow], bodies: &mut [SolverBody]) -> bool {
        let (goal_share, refinements) = (self.goal_share(), self.refinements());
        if rows.is_empty() {
            return true;
        }
        // Joints make chains, on which sweeps are at their slowest and a direct solve at its cheapest.
        if !self.island.rigging.joints.is_empty()
            && let Some(mut factor) = Factor::plan(rows, bodies, CHEAP[1])
        {
            self.work += 16 * rows.len() as u64;
            let goal = JOINT_ERROR * FINISHED;
            let mut jumps = |rows: &mut [ConstraintRow], bodies: &mut [SolverBody]| {
                newton::jump(&mut factor, rows, bodies, 1.0, goal, refinements)
                    <= goal_share.max(goal)
            };
            let may_fight = self.island.rigging.has_loop || !self.island.loads.is_empty();
            if (may_fight && from_slack_joints(rows, bodies, &mut jumps)) || jumps(rows, bodies) {
                return true;
            }
        }
        let mut error = self.sweep(rows, bodies, goal_share, SWEEPS_WORTH);
        // Friction that lags is an error too, which the sweeps' own leaves out.
        let to_beat = if self.follow < 1.0 { error.max(goal_share) } else { error }.min(1.0);
        if to_beat > FINISHED * goal_share
            && let Some(mut factor) =
                Factor::plan(rows, bodies, CHEAP[usize::from(goal_share < LEAST_SPEED)])
        {
            error = newton::jump(
                &mut factor,
                rows,
                bodies,
                to_beat,
                FINISHED * goal_share,
                refinements,
            )
            .min(error);
        }
        if error <= 1.0 || (self.halt)() {
            return error <= 1.0;
        }
        self.work += (SWEEPS_WORTH * rows.len()) as u64;
        Factor::plan(rows, bodies, usize::MAX)
            .is_some_and(|mut factor| interior::solve(&mut factor, rows, bodies))
    }

    /// Contacts with friction mostly leave a body no freedom, and a direct solve then keeps its digits.
    fn refinements(&self) -> usize {
        if self.island.is_rigged() || self.settings.table_friction > 0.0 { 2 } else { 0 }
    }

    /// Brings the error down to a `tolerance` that is next to rounding, if that can be done.
    pub fn refine(
        &mut self,
        rows: &mut [ConstraintRow],
        bodies: &mut [SolverBody],
        tolerance: f64,
    ) {
        let usual: Vec<_> = rows
            .iter_mut()
            .map(|row| std::mem::replace(&mut row.tolerance, DVec2::splat(tolerance)))
            .collect();
        let refinements = self.refinements();
        let jumps = |rows: &mut [ConstraintRow], bodies: &mut [SolverBody], budget| {
            Factor::plan(rows, bodies, budget).is_some_and(|mut factor| {
                newton::jump(&mut factor, rows, bodies, 1.0, 1.0, refinements) <= 1.0
            })
        };
        if !jumps(rows, bodies, CHEAP[1]) && !self.sweep_to_coulomb(rows, bodies) {
            jumps(rows, bodies, usize::MAX);
        }
        rows.iter_mut().zip(usual).for_each(|(row, usual)| row.tolerance = usual);
    }

    /// Friction that lags could hold what should slide, so the sweeps start afresh while it does.
    fn sweep_to_coulomb(&mut self, rows: &mut [ConstraintRow], bodies: &mut [SolverBody]) -> bool {
        for _ in 0..BALANCE_TRIES {
            self.follow = 1.0;
            let error = self.sweep(rows, bodies, 1.0, BALANCE_SWEEPS);
            if error > 1.0 || self.follow == 1.0 {
                return error <= 1.0;
            }
        }
        false
    }
}

/// Runs a `solver` with the joints' impulses taken back, and keeps its answer if it succeeds.
///
/// Joints that hold a body several times over can pull against each other without moving anything.
/// Rounding feeds that stress, so it would grow without bound if each solve began from the last.
fn from_slack_joints(
    rows: &mut [ConstraintRow],
    bodies: &mut [SolverBody],
    solver: impl FnOnce(&mut [ConstraintRow], &mut [SolverBody]) -> bool,
) -> bool {
    let (mut slack, mut moved) = (rows.to_vec(), bodies.to_vec());
    for row in slack.iter_mut().filter(|row| row.bounds == UNBOUNDED) {
        let impulse = std::mem::take(&mut row.impulse);
        row.apply(&mut moved, -impulse);
    }
    let is_solved = solver(&mut slack, &mut moved);
    if is_solved {
        rows.copy_from_slice(&slack);
        bodies.copy_from_slice(&moved);
    }
    is_solved
}
