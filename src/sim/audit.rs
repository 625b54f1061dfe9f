//! Warning when a fixed-step solver's own error has grown large, whatever its cause.

use glam::DVec2;

use super::model::{State, WarningKind};
use super::tolerances::{SOLVER_ERROR, slop};

/// What an audit needs that only an edit can change.
pub(super) struct Audit {
    /// The energy that would lift every body by its inner radius. A scene at rest has that in play.
    weight: f64,
    /// With a restitution of 1, lasting contact has no right to any energy.
    is_bouncy: bool,
}

impl Audit {
    pub fn of(state: &State) -> Self {
        let lift =
            |index: usize| state.bodies[index].mass() * state.centred_figure(index).inner_radius();
        let gravity = state.settings.gravity;
        let falling =
            (0..state.bodies.len()).filter(|&index| gravity != DVec2::ZERO && state.moves(index));
        Self {
            weight: gravity.length() * falling.map(lift).sum::<f64>(),
            is_bouncy: state.is_bouncy(),
        }
    }

    pub fn check(&self, state: &mut State) {
        if state.has_warned(WarningKind::SolverError) {
            return;
        }
        let totals = state.totals();
        state.ledger.peak = state.ledger.peak.max(totals.kinetic);
        let [.., (_, unexplained)] = state.accounts(&totals);
        let contact = state.ledger.contact;
        let error = unexplained.energy + if self.is_bouncy { contact } else { contact.max(0.0) };
        let allowed =
            SOLVER_ERROR * (state.ledger.peak + self.weight) + slop(totals.potential.abs(), 0.0);
        if error.abs() > allowed {
            state.warn(state.time, WarningKind::SolverError);
        }
    }
}
