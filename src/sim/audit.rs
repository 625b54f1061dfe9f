//! Warning when a fixed-step solver's own error has grown large, whatever its cause.

use glam::DVec2;

use super::model::{State, WarningKind};
use super::tolerances::{SOLVER_ERROR, slop};

/// What an audit needs that only an edit can change. It is found when it is first needed.
#[derive(Default)]
pub(super) struct Audit {
    /// The energy that would lift every body by its inner radius. A scene at rest has that in play.
    weight: Option<f64>,
    /// With a restitution of 1, lasting contact has no right to any energy.
    is_bouncy: Option<bool>,
}

fn weight(state: &State) -> f64 {
    let lift = |index: usize| state.bodies[index].mass() * state.bodies[index].shape.inner_radius();
    let gravity = state.settings.gravity;
    let falling =
        (0..state.bodies.len()).filter(|&index| gravity != DVec2::ZERO && state.moves(index));
    gravity.length() * falling.map(lift).sum::<f64>()
}

impl Audit {
    pub fn check(&mut self, state: &mut State) {
        if state.has_warned(WarningKind::SolverError) {
            return;
        }
        let totals = state.totals();
        state.ledger.peak = state.ledger.peak.max(totals.kinetic);
        let [.., (_, unexplained)] = state.accounts(&totals);
        let contact = state.ledger.contact;
        let is_bouncy = *self.is_bouncy.get_or_insert_with(|| state.is_bouncy());
        let error = unexplained.energy + if is_bouncy { contact } else { contact.max(0.0) };
        let allowed = SOLVER_ERROR * state.ledger.peak + slop(totals.potential.abs(), 0.0);
        if error.abs() > allowed
            && error.abs()
                > allowed + SOLVER_ERROR * *self.weight.get_or_insert_with(|| weight(state))
        {
            state.warn(state.time, WarningKind::SolverError);
        }
    }
}
